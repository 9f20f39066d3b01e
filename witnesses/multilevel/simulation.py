"""Moments from independent runs of the compiled estimator."""

import math
import zlib
from functools import lru_cache

import numpy as np

from lemmalab.witnesses.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.euler.diffusion import Diffusion, ExplosionError
from lemmalab.witnesses.euler.occupation import replicate_level
from lemmalab.witnesses.euler.paths import coupled_end_states
from lemmalab.witnesses.langevin.sampling import allowance, sample_mean
from lemmalab.witnesses.langevin.states import Floats, Point, as_floats
from lemmalab.witnesses.multilevel.averages import Average, Model
from lemmalab.witnesses.quantity import Grade, Quantity

SIMULATED = "independent runs of the estimator"
_FEWEST_RUNS = 256
_RUNS = 2048
_WORK = 6e6
"""Updates of a coordinate that the search may spend on an instance."""


@lru_cache(maxsize=16)
def _compiled(model: Model) -> Diffusion:
    noise = model.noise.entries.tolist() if model.noise.shape else float(model.noise.expression)
    return Diffusion(list(model.drift.entries), noise, [model.test.expression])


def _run_count(steps: float, model: Model, effort: Effort) -> int:
    work, cost = _WORK * 4**effort.level, steps * max(model.dimension, 1)
    if cost * _FEWEST_RUNS > work * (32 if effort.level >= REFINE else 1):
        raise NoMethod(
            f"no formula applies, and one run of {steps:.2g} Euler steps is too long to repeat: "
            "take a larger ε or a shorter horizon, or an affine model"
        )
    return int(min(max(work / cost, _FEWEST_RUNS), _RUNS * 4**effort.level))


@lru_cache(maxsize=4)
def runs(model: Model, averages: tuple[Average, ...], effort: Effort) -> Floats:
    """Copies of the sum of the levels. Each level has a Brownian motion of its own."""
    count = _run_count(
        sum(each.window.size * (each.stride + each.corrected) for each in averages), model, effort
    )
    total, purpose = np.zeros(count), zlib.crc32(repr(averages).encode())
    for index, average in enumerate(averages):
        if average.stride != 1 + average.corrected:
            raise NoMethod("the estimator reads a scheme at every step, or a correcting pair at every other")
        window = average.window
        times = float(window.cell), float(window.opening), float(window.closing)
        start, generator = as_floats(average.start), effort.generator(purpose, index)
        try:
            copies = replicate_level(_compiled(model), start, *times, count, generator, average.corrected)
        except ExplosionError as error:
            raise NoMethod(str(error)) from None
        total += copies[:, 0]
    return total


def pairs(model: Model, start: Point, step: float, steps: int, effort: Effort) -> tuple[Floats, Floats]:
    """Copies of the schemes with half this step and with this step, on one path."""
    count = _run_count(30 * steps, model, effort)
    generator = effort.generator(steps, zlib.crc32(repr(step).encode()))
    try:
        return coupled_end_states(_compiled(model), as_floats(start), step, steps, count, generator)
    except ExplosionError as error:
        raise NoMethod(str(error)) from None


def mean_of(sample: Floats, effort: Effort) -> Quantity:
    return sample_mean(sample, effort) + allowance(1e-13 * float(np.abs(sample).max()), SIMULATED)


def mean_square(sample: Floats, effort: Effort) -> Quantity:
    """Widened, as a sample that misses the long tail of the squares understates its own error."""
    squares = sample**2
    mean, width = (
        float(squares.mean()),
        effort.z * float(squares.std(ddof=1)) / math.sqrt(len(sample) - effort.z**2),
    )
    if not (mean > 0 and math.isfinite(width)):
        raise NoMethod("the runs do not differ, or they leave the range of a double")
    return Quantity.estimated(
        mean, mean * math.expm1(1.2 * width / mean + 1e-9), SIMULATED, Grade.STATISTICAL
    )


def variance_of(sample: Floats, effort: Effort) -> Quantity:
    return mean_square((sample - sample.mean()) * math.sqrt(len(sample) / (len(sample) - 1)), effort)
