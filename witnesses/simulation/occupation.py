"""The multilevel occupation measure (7) of Egéa and Panloup, exactly as stated."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, size_of
from lemmalab.witnesses.simulation.paths import Paths, blocks


class Level(NamedTuple):
    cell: float
    horizon: float
    coupled: bool

    @property
    def substeps(self) -> int:
        return 2 if self.coupled else 0

    @property
    def fine_step(self) -> float:
        return self.cell / 2 if self.coupled else self.cell


def level_of(rank: int, step: float, horizon: float) -> Level:
    """Level 0 runs at `step`. Level r couples step/2^r to twice that, which is the length of its cells."""
    return Level(step / 2 ** max(rank - 1, 0), horizon, coupled=rank > 0)


@dataclass(frozen=True)
class Schedule:
    """γ₀, τ and T₀ … T_R."""

    step: float
    warm_start: float
    horizons: tuple[float, ...]

    @property
    def levels(self) -> list[Level]:
        return [level_of(rank, self.step, horizon) for rank, horizon in enumerate(self.horizons)]

    @property
    def cost(self) -> float:
        """The number of Euler steps, not rounded."""
        return sum((level.substeps + 1) * level.horizon / level.cell for level in self.levels)


def window(start: float, end: float) -> Iterator[tuple[int, float]]:
    """Runs of cells from cell 0, each as how many they are and the weight of one in the average.

    The ends are counted in cells. As in Lean, a reversed window is averaged forwards, an empty one gives 0,
    and negative times read cell 0.
    """
    start, end = sorted((start, end))
    if start == end:
        return
    first, last = max(math.floor(start), 0), max(math.ceil(end) - 1, 0)
    yield first, 0.0
    if first >= last:
        yield 1, 1.0
        return
    yield 1, (first + 1 - start) / (end - start)
    yield last - first - 1, 1 / (end - start)
    yield 1, (end - last) / (end - start)


def window_average(paths: Paths, start: float, end: float) -> Floats:
    """The average of what is observed between two times, counted in cells from now: a row for each path."""
    average = paths.observe(0)
    for cells, weight in window(start, end):
        if weight:
            average += weight * paths.observe(cells)
        else:
            paths.skip(cells)
    return average


def replicate_level(
    model: Diffusion,
    start: ArrayLike,
    step: float,
    warm_start: float,
    horizon: float,
    count: int,
    rng: np.random.Generator,
    coupled: bool = False,
) -> Floats:
    """Independent copies of one term of (7), with cells of length `step`: copy × test function."""
    averages = np.empty((count, size_of(model.observables)))
    for paths, numbers in blocks(model, start, step, count, rng, Level(step, horizon, coupled).substeps):
        averages[numbers] = window_average(paths, warm_start / step, horizon / step)
    return averages
