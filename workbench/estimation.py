"""The mean of a function under the invariant law of a diffusion."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lemmalab.inputs.files import table_of
from lemmalab.inputs.models import Model, read_model
from lemmalab.running.cores import available_cores
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.witnesses.simulation.estimator.prescribed import prescribed_estimate
from lemmalab.witnesses.simulation.estimator.results import Estimate
from lemmalab.witnesses.simulation.estimator.single import euler_average
from lemmalab.witnesses.simulation.estimator.tuned import tuned_estimate
from lemmalab.witnesses.simulation.modes.landscape import Landscape
from lemmalab.witnesses.simulation.runner import Runner


def estimate(
    model: Mapping[str, Any] | Path | str,
    *,
    eps: float = 0.01,
    schedule: str = "tuned",
    theorem: str | None = None,
    step: float | None = None,
    horizon: float | None = None,
    plain: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = unwatched,
    announce: Callable[[str], None] | None = None,
) -> Estimate:
    """Estimate π(f) to a root-mean-square error of `eps`.

    `model` is a model file or a mapping with its keys. In a mapping, `b`, `grad_U` and `f` may be numba
    functions of the state, and the first two then also receive the arrays in `data`.

    With `step` the result is one Euler average, over `horizon` if that is given. `announce` is told a
    theorem's schedule, and the cost of a run that will take minutes, before it starts. `plain` turns off
    preconditioning and control variates. The result depends on `seed` and not on `jobs`.
    """
    _check_options(eps, schedule, theorem, step, horizon, seed, jobs)
    runner = Runner(seed, jobs or available_cores(), progress, announce)
    with table_of(model) as keys:
        read = read_model(keys)
        landscape = read.landscape(float(eps), seed)
        if step is not None:
            result = euler_average(
                read.diffusion, landscape, float(step), horizon and float(horizon), float(eps), runner
            )
        elif schedule == "tuned":
            result = tuned_estimate(read.diffusion, landscape, float(eps), runner, plain)
        else:
            result = _by_theorem(read, landscape, eps, theorem, runner, announce)
    return replace(result, names=read.names)


def _by_theorem(
    model: Model,
    landscape: Landscape,
    eps: float,
    theorem: str | None,
    runner: Runner,
    announce: Callable[[str], None] | None,
) -> Estimate:
    from lemmalab.inputs.theorem_schedules import theorem_schedule  # it loads the catalogue

    chosen = theorem_schedule(model, eps, theorem)
    if announce:
        announce(chosen.summary)
    result = prescribed_estimate(model.diffusion, model.start, landscape, chosen.schedule, runner)
    return replace(result, method=f"Theorem {chosen.theorem}")


def _check_options(
    eps: float,
    schedule: str,
    theorem: str | None,
    step: float | None,
    horizon: float | None,
    seed: int,
    jobs: int | None,
) -> None:
    reject_unknown_keys([schedule], ["tuned", "theorem"], "schedule")
    for name, value in {"eps": eps, "step": step, "horizon": horizon, "jobs": jobs}.items():
        if value is not None and not 1e-150 < value < 1e150:
            raise InputError(f"{name}: give a positive number, between 1e-150 and 1e150")
    if seed < 0:
        raise InputError("seed: give a whole number, 0 or more")
    if horizon is not None and step is None:
        raise InputError("horizon: it is the length of one Euler average, so give a step as well")
    if step is not None and schedule == "theorem":
        raise InputError("step: the theorem's schedule sets its own steps; leave out one or the other")
    if theorem is not None and schedule != "theorem":
        raise InputError("theorem: it applies to the schedule 'theorem' only")
