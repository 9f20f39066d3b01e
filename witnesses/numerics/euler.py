"""Euler's scheme in numpy, for what the compiled kernel does not do.

The caller supplies the increments, so they may be quadrature nodes, and any number of paths with different
steps may share them. Long runs of one chain or of one coupled pair belong to the kernel.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats


class Walker(NamedTuple):
    """A path that takes so many steps in each cell of a common grid, by Euler's method or by Heun's."""

    position: Floats
    substeps: int = 1
    is_heun: bool = False


@dataclass(frozen=True)
class EulerScheme:
    drift: Callable[[Floats], Floats]
    noise: Callable[[Floats, Floats], Floats]
    """σ(x)·dW, from the positions and the increments."""

    def step(self, position: Floats, span: float, increment: Floats, is_heun: bool = False) -> Floats:
        """The increment broadcasts against the position."""
        slope = self.drift(position)
        moved = position + span * slope + self.noise(position, increment)
        return moved + span / 2 * (self.drift(moved) - slope) if is_heun else moved

    def run(
        self, walkers: list[Walker], spans: Sequence[float], draw: Callable[[float], Floats]
    ) -> list[Walker]:
        """Across cells of these lengths, on one Brownian path. `draw` gives its increment over a time."""
        finest = max(walker.substeps for walker in walkers)
        with np.errstate(all="ignore"):
            for span in spans:
                increments = [draw(span / finest) for _ in range(finest)]
                walkers = [self._across_cell(walker, increments, span) for walker in walkers]
        return walkers

    def _across_cell(self, walker: Walker, increments: Sequence[Floats], span: float) -> Walker:
        position, share = walker.position, len(increments) // walker.substeps
        for first in range(0, share * walker.substeps, share):
            increment = sum(increments[first + 1 : first + share], increments[first])
            position = self.step(position, span / walker.substeps, increment, walker.is_heun)
        return walker._replace(position=position)
