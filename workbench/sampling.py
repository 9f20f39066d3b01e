"""Draw from the clipped rejection sampler, and set what it did beside what the theorems promise."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from flint import ctx

from lemmalab.inputs.files import located, table_of
from lemmalab.running.cores import available_cores
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.witnesses.domains.instances import plain, read_instance
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod, Undecided
from lemmalab.witnesses.numerics.matrices import as_floats
from lemmalab.witnesses.papers.renyi import guarantees
from lemmalab.witnesses.papers.renyi.fidelity import IdealLaw, clipping_distance, matched
from lemmalab.witnesses.papers.renyi.oracle import oracle_of, proposal_of
from lemmalab.witnesses.papers.renyi.sampler import Sampler

MAX_COORDINATES = 10**9
"""Of all the points together, which is 8 GB."""
MAX_NUMBERS = 10**12
"""Gaussian numbers that a run may need on average, which is several hours of one core."""
FARTHEST, FARTHEST_WITH_XP = 0.02, 0.1
"""From the ideal law, in total variation. A model that sets `xp` too asks for that very clipped law."""
_REQUIRED, _OPTIONAL = ("f", "eta", "B", "x0"), ("xp", "beta", "ell", "d")


@dataclass(frozen=True)
class Sample:
    """The points, one to a row, with the work that they took. Bounds are text, as they may leave a double."""

    points: Floats
    attempts: int
    gradient_queries: int
    acceptance_rate: float
    acceptance_bound: str
    """The theorem's lower bound on the chance that an attempt is accepted."""
    queries_per_point: float
    queries_bound: str
    """The theorem's upper bound on the mean number of gradient queries for one point."""
    clipped_share: float
    """Of the queries."""
    distance: float
    """An estimate of the total variation between the points' law and the ideal one."""
    proposal_variance: float
    """`eta`, unless the proposal was matched to the curvature of f."""
    renyi: guarantees.Guarantee | None
    """None unless the model gives the order `ell`."""
    seconds: float

    def as_json(self) -> dict[str, Any]:
        """All but the points and the time, so that a seed reproduces it."""
        summary = {field.name: getattr(self, field.name) for field in fields(self)}
        del summary["points"], summary["seconds"]
        count, dimension = self.points.shape
        return {"n": count, "dimension": dimension, **summary, "renyi": self.renyi and self.renyi._asdict()}


def sample(
    model: Mapping[str, Any] | Path | str,
    n: int,
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Sample:
    """Draw `n` independent points of the clipped law, which is close to exp(−f(x) − ‖x − x0‖²/(2·eta)).

    `model` is a model file or a mapping with its keys: the formula `f` in x1…xd, the step `eta`, the
    clipping level `B`, the centre `x0` and the reference point `xp`, by default the proximal point.
    A model whose clipped law is far from the ideal one is refused. With the order `ell`, and if wanted a
    Lipschitz constant `beta` of the gradient, the result also has the Rényi guarantee.
    It depends on `seed` and not on `jobs`.
    """
    for name, value, least in (("n", n, 1), ("seed", seed, 0), ("jobs", 1 if jobs is None else jobs, 1)):
        if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"{name}: expected a whole number of at least {least}, not {value!r}")
    with table_of(model) as keys:
        instance = _instance(keys)
        try:
            ideal = _ideal_law(instance)
            if "xp" not in keys:
                instance["xp"] = [repr(coordinate) for coordinate in ideal.proximal_point().tolist()]
            sampler = _sampler(instance, int(n))
            guarantee = guarantees.renyi_guarantee(instance) if "ell" in instance else None
            is_fixed = "xp" in keys or (guarantee is not None and guarantee.holds)
            if not is_fixed and clipping_distance(sampler) > FARTHEST / 2:
                sampler = matched(sampler)
            distance = _distance(sampler, ideal, has_reference="xp" in keys)
            started = time.perf_counter()
            draws = sampler.draw_in_parallel(int(n), seed, jobs or available_cores(), progress)
        except (NoMethod, Undecided) as error:
            raise InputError(str(error)) from None
        seconds = time.perf_counter() - started
    return Sample(
        points=draws.points,
        attempts=draws.attempts,
        gradient_queries=draws.queries,
        acceptance_rate=n / draws.attempts,
        acceptance_bound=guarantees.least_acceptance(instance),
        queries_per_point=draws.queries / n,
        queries_bound=guarantees.greatest_cost(instance),
        clipped_share=draws.clipped_queries / max(draws.queries, 1),
        distance=distance,
        proposal_variance=sampler.deviation**2,
        renyi=guarantee,
        seconds=seconds,
    )


def _instance(keys: Mapping[str, Any]) -> dict[str, Any]:
    reject_unknown_keys(keys, [*_REQUIRED, *_OPTIONAL])
    if missing := [key for key in _REQUIRED if key not in keys]:
        raise InputError(f"{', '.join(missing)}: missing; a sampler needs {', '.join(_REQUIRED)}")
    instance: dict[str, Any] = plain({**keys, "xp": keys.get("xp", keys["x0"])})
    return instance


def _ideal_law(instance: Mapping[str, Any]) -> IdealLaw:
    with ctx.workprec(Effort().precision):
        values = read_instance(instance, guarantees.COMPARISON.readers)
        for key in ("eta", "B"):
            if values[key].sign() != 1:
                raise InputError(f"{key}: must be positive, but is {instance[key]}")
        start, step = (
            as_floats(tuple(values["x0"])),
            proposal_of(*(values[key] for key in ("f", "eta", "x0", "x0"))).deviation ** 2,
        )
    if not len(start):
        raise InputError("x0: give at least one coordinate")
    with located("f"):
        return IdealLaw(values["f"], step, start)


def _distance(sampler: Sampler, ideal: IdealLaw, has_reference: bool) -> float:
    missed = ideal.mass_out_of_reach(sampler)
    distance = missed + (1 - missed) * clipping_distance(sampler)
    if distance <= (FARTHEST_WITH_XP if has_reference else FARTHEST):
        return distance
    cause = (
        "the ideal law has a mode that the proposal does not reach"
        if 2 * missed > distance
        else "too much is clipped"
    )
    remedy = "leave out xp, to use the proximal point, or take" if has_reference else "take"
    raise InputError(
        f"eta: {cause}, so the points would be about {distance:.2g} from the ideal law in total variation; "
        f"{remedy} a smaller eta{'' if 2 * missed > distance else ' or a larger B'}"
    )


def _sampler(instance: Mapping[str, Any], count: int) -> Sampler:
    with ctx.workprec(Effort().precision):
        values = read_instance(instance, guarantees.COMPARISON.readers)
        oracle = oracle_of(*(values[key] for key in ("f", "eta", "B", "x0", "xp")))
        if any(slope.origin.junk for slope in oracle.proposal.slope):
            raise InputError("xp: the gradient of f is undefined there")
        sampler = oracle.sampler
    if count * len(sampler.centre) > MAX_COORDINATES:
        raise InputError(f"n: at most {MAX_COORDINATES:.0e} coordinates fit in one sample; draw several")
    if count * sampler.numbers_per_point > MAX_NUMBERS:
        raise InputError(
            f"B: a point takes about exp(B) attempts, so this run would need over {MAX_NUMBERS:.0e} random "
            "numbers; take B near 1, and a smaller eta if too many queries are then clipped"
        )
    return sampler
