"""A law that a deterministic solver has computed at one resolution."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.estimates import Convergence, from_resolutions
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.papers.queue.model import QueueModel

Field = Callable[[Floats], Floats]
"""A real function of points whose last axis is the state."""

_ROUNDING = 1e-11


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates s = e′x and `across` = (x₁, …, x_{d−1}) − slope·s. The kink of g is then s = 0."""

    slope: Floats

    @staticmethod
    def decorrelating(covariance: Floats) -> "Frame":
        return Frame(covariance.sum(axis=1)[:-1] / covariance.sum())

    @property
    def matrix(self) -> Floats:
        size = len(self.slope) + 1
        return np.vstack([np.ones(size), np.eye(size)[:-1] - self.slope[:, None]])

    def grid(self, totals: Floats, across: Floats) -> Floats:
        """States indexed by total and by row of `across`."""
        leading = across + np.outer(totals, self.slope)[:, None]
        last = totals[:, None] - leading.sum(axis=-1)
        return np.concatenate([leading, last[..., None]], axis=-1)


def noise_frame(model: QueueModel) -> Frame:
    """The frame in which the noise of s is independent of the rest. Densities are compared in it."""
    return Frame.decorrelating(model.noise)


class AbstractDensity(ABC):
    edges: list[Floats]
    """For each axis of the noise frame, panels that cover the law and resolve it."""

    @abstractmethod
    def on_grid(self, totals: Floats, across: Floats) -> Floats:
        """The density at `noise_frame(model).grid(totals, across)`."""

    @abstractmethod
    def quadrature(self, cuts: Iterable[float]) -> tuple[Floats, Floats]:
        """States and weights for a function that is smooth except at the totals `cuts`."""


def at_resolutions(
    solve: Callable[[int], float], level: int, name: str, *, size: float = 0, runs: int = 2
) -> Quantity:
    """The value at resolution `level` + 1, with its error from coarser ones.

    `size` is that of the terms that cancel in the value, and sets the rounding error. A method that
    converges slowly asks for three runs, since two of its values may agree by chance.
    """
    values = [solve(level + 1 - drop) for drop in range(min(runs, level + 2))][::-1]
    if not np.isfinite(values).all():
        raise TooLarge(f"{name} overflowed")
    return from_resolutions(values, name, _ROUNDING * max(size, abs(values[-1]), 1e-280), Convergence.FAST)
