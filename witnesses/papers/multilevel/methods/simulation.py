"""Moments from independent runs of the compiled estimator, which is imported only when it is needed."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import allowance, sample_mean
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics.euler import EulerScheme, Walker
from lemmalab.witnesses.numerics.matrices import Point, as_floats
from lemmalab.witnesses.papers.multilevel.averages import Average, Model

if TYPE_CHECKING:
    from lemmalab.witnesses.simulation.diffusion import Diffusion

SIMULATED = "independent runs of the estimator"
_FEWEST_RUNS = 256
_RUNS = 2048
_WORK = 6e6
"""Updates of a coordinate that the search may spend on an instance."""


@lru_cache(maxsize=16)
def _compiled(model: Model) -> Diffusion:
    from lemmalab.witnesses.simulation.diffusion import Diffusion

    noise = model.noise.entries.tolist() if model.noise.shape else float(model.noise.expression)
    return Diffusion(list(model.drift.entries), noise, [model.test.expression])


@contextmanager
def _giving_up_on_explosions() -> Iterator[None]:
    from lemmalab.witnesses.simulation.diffusion import ExplosionError

    try:
        yield
    except ExplosionError as error:
        raise NoMethod(str(error)) from None


def steps_of(averages: Sequence[Average]) -> float:
    """The Euler steps in one run."""
    return sum(each.window.size * (each.stride + each.corrected) for each in averages)


def _run_count(steps: float, model: Model, effort: Effort) -> int:
    work, cost = _WORK * 4**effort.level, steps * max(model.dimension, 1)
    if cost * _FEWEST_RUNS > work * (32 if effort.level >= REFINE else 1):
        raise NoMethod(
            f"no formula applies, and one run of {steps:.2g} Euler steps is too long to repeat: "
            "take a larger ε or a shorter horizon, or a model that is shown to contract"
        )
    return int(min(max(work / cost, _FEWEST_RUNS), _RUNS * 4**effort.level))


@lru_cache(maxsize=16)
def _runs(model: Model, averages: tuple[Average, ...], effort: Effort) -> Floats:
    """Copies of the sum of the levels. Each level has a Brownian motion of its own."""
    from lemmalab.witnesses.simulation.occupation import replicate_level

    count = _run_count(steps_of(averages), model, effort)
    total, purpose = np.zeros(count), zlib.crc32(repr(averages).encode())
    for index, average in enumerate(averages):
        if average.stride != 1 + average.corrected:
            raise NoMethod("the estimator reads a scheme at every step, or a correcting pair at every other")
        window = average.window
        times = float(window.cell), float(window.opening), float(window.closing)
        start, generator = as_floats(average.start), effort.generator(purpose, index)
        with _giving_up_on_explosions():
            copies = replicate_level(_compiled(model), start, *times, count, generator, average.corrected)
        total += copies[:, 0]
    return total


def pairs(model: Model, start: Point, step: float, steps: int, effort: Effort) -> tuple[Floats, Floats]:
    """Copies of the schemes with half this step and with this step, on one path."""
    from lemmalab.witnesses.simulation.paths import coupled_end_states

    count = _run_count(30 * steps, model, effort)
    generator = effort.generator(steps, zlib.crc32(repr(step).encode()))
    with _giving_up_on_explosions():
        return coupled_end_states(_compiled(model), as_floats(start), step, steps, count, generator)


def transient(model: Model, average: Average, settling: float, effort: Effort) -> Quantity:
    """The mean of an uncorrected average less π^γ(f), as its gap to a settled scheme on the same path.

    A scheme counts as settled, and the two as merged, after the time `settling`.
    """
    step, cells, generator = float(average.step), average.window.cells(), effort.generator()
    burn_in = math.ceil(settling / step)
    followed = min(cells.first + cells.span, cells.first + burn_in // average.stride) + 1
    # numpy is slower than the compiled kernel, which reads no scheme at every other step.
    count = _run_count(10 * (burn_in + 2 * followed * average.stride), model, effort)

    def jumps(points: Floats, shocks: Floats) -> Floats:
        noise = model.noise.floats(points)
        return (noise @ shocks[..., None])[..., 0] if model.noise.shape else noise[..., None] * shocks

    def draw(span: float) -> Floats:
        return generator.normal(scale=span**0.5, size=(count, model.dimension))

    def advanced(points: Floats, steps: int) -> Floats:
        return EulerScheme(model.drift.floats, jumps).run([Walker(points)], [step] * steps, draw)[0].position

    starts = np.tile(as_floats(average.start), (count, 1))
    pair = advanced(np.stack([starts, advanced(starts, burn_in)]), cells.first * average.stride)
    total, rounding = np.zeros(count), 0.0
    for index in range(followed - cells.first):
        values, weight = model.test.floats(pair), float(cells.weight(index))
        total += weight * (values[0] - values[1])
        rounding += 1e-14 * abs(weight) * float(np.abs(values).max())
        pair = advanced(pair, average.stride)
    return sample_mean(total, effort) + allowance(rounding + 1e-5 * float(np.abs(total).mean()), SIMULATED)


def mean(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    sample = _runs(model, tuple(averages), effort)
    return sample_mean(sample, effort) + allowance(1e-13 * float(np.abs(sample).max()), SIMULATED)


def variance(model: Model, averages: Sequence[Average], effort: Effort) -> Quantity:
    sample = _runs(model, tuple(averages), effort)
    return mean_square((sample - sample.mean()) * math.sqrt(len(sample) / (len(sample) - 1)), effort)


@np.errstate(all="ignore")
def mean_square(sample: Floats, effort: Effort) -> Quantity:
    """Widened, as a sample that misses the long tail of the squares understates its own error."""
    squares = sample**2
    centre = float(squares.mean())
    width = effort.z * float(squares.std(ddof=1)) / math.sqrt(len(sample) - effort.z**2)
    if not (centre > 0 and math.isfinite(width)):
        raise NoMethod("the runs do not differ, or they leave the range of a double")
    error = centre * math.expm1(1.2 * width / centre + 1e-9)
    return Quantity.estimated(centre, error, SIMULATED, Grade.STATISTICAL)
