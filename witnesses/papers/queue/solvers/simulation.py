"""Monte Carlo for the laws that no grid holds: means, local errors and brackets by coupling."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import erf

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import sample_mean
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.transport import coupling_bracket
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.observables import drift_formulas
from lemmalab.witnesses.papers.queue.solvers.density import Field
from lemmalab.witnesses.papers.queue.solvers.laws import Law
from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.paths import coupled_end_states, end_states

_FEWEST_PATHS = 512
_MOST_PATHS = 1 << 22
_WORK = 6e6
"""Coordinate steps at level 0."""
_MAX_WORK = 2e10
_BURN_IN = 14
"""Relaxation times."""


@lru_cache(maxsize=16)
def _diffusion(model: QueueModel) -> Diffusion:
    return Diffusion(drift_formulas(model), model.sigma.tolist())


def _paths(model: QueueModel, steps: float, effort: Effort) -> int:
    work = model.dimension * (steps + 20)
    count = int(np.clip(_WORK * 4**effort.level / work, _FEWEST_PATHS, _MOST_PATHS / model.dimension))
    if count * work > min(_MAX_WORK, 30 * _WORK * 4**effort.level):
        raise NoMethod(
            "the simulation would take too many steps; a larger step or a shorter time is within reach"
        )
    return count


def _burn_in(model: QueueModel) -> float:
    return _BURN_IN / model.slowest_rate


def _fine_step(model: QueueModel, effort: Effort) -> float:
    return 1 / (float(model.fastest_rate) * (8 << effort.level))


def _schedule(law: Law, effort: Effort) -> tuple[Floats, float, int]:
    """A start, a step and a number of steps that reach the law."""
    start = law.bulk.mean if law.start is None else np.array(law.start)
    time = _burn_in(law.model) if law.start is None else law.time
    if law.step is not None:
        return start, law.step, round(time / law.step)
    steps = max(16, math.ceil(time / _fine_step(law.model, effort)))
    return start, time / steps, steps


def samples(law: Law, count: int, effort: Effort) -> Floats:
    """Of a law of the chain."""
    return end_states(_diffusion(law.model), *_schedule(law, effort), count, effort.generator(1))


def mean(law: Law, function: Field, effort: Effort) -> Quantity:
    """Under an invariant law each path is observed again every relaxation time, and counts once."""
    start, step, steps = _schedule(law, effort)
    count, looks = _paths(law.model, steps * (3 if law.step is None else 1), effort), 1
    if law.start is None:
        looks = _BURN_IN * min(count // _FEWEST_PATHS, 64 * 2**effort.level)
        count = max(_FEWEST_PATHS, count * _BURN_IN // looks // 2)
    diffusion, rng = _diffusion(law.model), effort.generator()
    fine, coarse, sums = start, start, np.zeros((2, count))
    for gap in [steps] + [math.ceil(steps / _BURN_IN)] * (looks - 1):
        if law.step is None:
            fine, coarse = coupled_end_states(diffusion, coarse, step, gap, count, rng, 2, fine)
        else:
            fine = coarse = end_states(diffusion, fine, step, gap, count, rng)
        sums += function(np.array([fine, coarse])) / looks
    name = "simulation, extrapolated in the step" if law.step is None else "simulation of the chain"
    return sample_mean(2 * sums[0] - sums[1], effort, name, abs(float((sums[0] - sums[1]).mean())))


def probability(law: Law, indicator: Field, effort: Effort) -> Quantity:
    """Under a law of the chain. The error allows for an event that was never seen."""
    hits = indicator(samples(law, _paths(law.model, _schedule(law, effort)[2], effort) // 16, effort))
    return sample_mean(hits, effort, "simulation of the chain", effort.z**2 / len(hits))


def local_error_moment(law: Law, power: int, effort: Effort) -> Quantity:
    """One step against many small ones on the same Brownian path."""
    model, start = law.model, np.array(law.start)
    substeps = math.ceil(32 * 2**effort.level * power * (1 + law.time * float(model.fastest_rate)))
    count = _paths(model, substeps, effort)
    fine, coarse = coupled_end_states(
        _diffusion(model), start, law.time, 1, count, effort.generator(), substeps
    )
    errors = np.linalg.norm(fine - coarse, axis=1)
    rounding = 2**-52 * substeps * np.abs(coarse).max() / errors.mean()
    relative_bias = power * ((1 + law.time * float(model.fastest_rate)) / substeps + rounding)
    values = errors**power
    return sample_mean(values, effort, "simulation on a finer step", relative_bias * float(values.mean()))


def _coupled(first: Law, second: Law, effort: Effort) -> tuple[Floats, Floats, float]:
    """Pairs on one Brownian path, and the relative bias of their distance. `second` is invariant."""
    model = first.model
    start, step, steps = _schedule(first, effort)
    diffusion, rng = _diffusion(model), effort.generator()
    if first.step != second.step:
        substeps = 8 * 2**effort.level
        count = _paths(model, steps * substeps, effort)
        fine, coarse = coupled_end_states(diffusion, start, step, steps, count, rng, substeps)
        return coarse, fine, 2 / substeps
    _, settling_step, settling_steps = _schedule(second, effort)
    count = _paths(model, 2 * steps + settling_steps, effort)
    settled = end_states(diffusion, second.bulk.mean, settling_step, settling_steps, count, rng)
    far, near = coupled_end_states(diffusion, start, step, steps, count, rng, 1, settled)
    rates = float(model.fastest_rate) * (1 + first.time * model.slowest_rate)
    return near, far, 0.0 if first.step else max(step, settling_step) * rates


def _gaps(
    points: Floats, others: Floats, tests: list[Field], effort: Effort, bias: float = 0.0
) -> list[Quantity]:
    return [sample_mean(test(points) - test(others), effort, "coupling", bias) for test in tests]


def _tests(first: Law, second: Law) -> list[Field]:
    """1-Lipschitz functions that see a shift and a change of spread, chosen before the draw."""
    centre = second.bulk.mean
    shift = first.bulk.mean - centre
    direction = shift if shift.any() else np.ones(len(centre))
    return [
        lambda x: (x - centre - shift / 2) @ direction / np.linalg.norm(direction),
        lambda x: np.linalg.norm(x - centre, axis=-1) - math.sqrt(np.trace(second.bulk.covariance)),
    ]


def wasserstein(first: Law, second: Law, effort: Effort) -> Quantity:
    """Below the mean distance of a coupling, and above the gap that a test function shows."""
    points, others, bias = _coupled(first, second, effort)
    lengths = np.linalg.norm(points - others, axis=1) + 2**-50 * np.abs(points).max()
    slack = bias * float(lengths.mean())
    gaps = _gaps(points, others, _tests(first, second), effort, slack)
    return coupling_bracket(gaps, sample_mean(lengths, effort, "coupling", slack), "synchronous coupling")


def chain_total_variation(first: Law, second: Law, effort: Effort) -> Quantity:
    """After k − 1 coupled steps the last one is two Gaussians, whose distance is known."""
    model, step = first.model, float(first.step or 0)
    points, others, _ = _coupled(Law(model, step, first.start, first.time - step), second, effort)
    means = [x + step * model.drift(x) for x in (points, others)]
    gaps = np.linalg.norm(np.linalg.solve(model.sigma, (means[0] - means[1]).T), axis=0)
    upper = sample_mean(2 * erf(gaps / math.sqrt(8 * step)), effort, "coupling", 2**-45)
    noise = math.sqrt(step) * effort.generator(2).standard_normal(points.shape) @ model.sigma.T
    tests = [_squashed(test) for test in _tests(first, second)]
    return coupling_bracket(
        _gaps(means[0] + noise, means[1] + noise, tests, effort), upper, "synchronous coupling"
    )


def _squashed(test: Field) -> Field:
    return lambda x: np.tanh(4 * test(x))
