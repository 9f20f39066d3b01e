"""What clipping removes from the estimator W, and the interface of the methods that compute it.

Points are standardised: x = h + √η·u, so that u is a standard Gaussian under the proposal q. With
T± = E(±W − B)₊ over the auxiliary draw, the bias of the clipped mean is D = m − m_B = T₊ − T₋ and the
mean excess is V = T₊ + T₋. Neither is ever formed as a difference of means.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, Effort
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics import lattice
from lemmalab.witnesses.numerics.quadrature import fejer_rules
from lemmalab.witnesses.numerics.wide import Wide


class Local(NamedTuple):
    """m, D and V at some points."""

    mean: Floats
    bias: Wide
    excess: Wide

    @property
    def clipped_mean(self) -> Floats:
        return self.mean - self.bias.floats


class Leading(NamedTuple):
    """exp(tilt·m) times a power of D, if signed, or else of V."""

    order: int
    signed: bool
    tilt: float

    def values(self, at: Local) -> Wide:
        base = at.bias if self.signed else at.excess
        return Wide(base.mantissa**self.order, self.order * base.exponent + self.tilt * at.mean)


class Observable(NamedTuple):
    """A function of (m, D, V) to average under q. The other fields tell a sampling method where to look."""

    function: Callable[[Local], Wide]
    leading: Leading | None = None
    """It is nearly a multiple of this where clipping is rare. None if it does not vanish with V."""
    growth: float = 0.0
    """It grows like exp(growth · m) where nearly everything is clipped."""


class Clipping(NamedTuple):
    """A method's result at some points."""

    mean: Floats
    log_excess: Floats
    balance: Floats
    """D/V."""
    error: Floats
    """Of D and of V, relative to V."""

    @staticmethod
    def of(mean: Floats, fine: Floats, coarse: Floats, error: float) -> Clipping:
        """From ln T₊ and ln T₋, as two rows, at two resolutions."""
        log_excess = np.logaddexp(*fine)
        unit = np.where(np.isneginf(log_excess), 0, log_excess)
        shares = np.exp(fine - unit)
        gap = np.abs(shares - np.exp(np.minimum(coarse - unit, 50))).sum(axis=0)
        return Clipping(mean, log_excess, shares[0] - shares[1], gap + error)

    def local(self, level: float, shift: int = 0) -> Local:
        """The values moved by `shift` times their error, as far as |m_B| ≤ B allows."""
        balance = self.balance + shift * self.error
        excess = np.exp(self.log_excess)
        allowed = np.clip(balance, (self.mean - level) / excess, (self.mean + level) / excess)
        balance = np.where(excess > 1e-9 * level, allowed, balance)
        total = np.maximum(1 + shift * self.error, np.abs(balance))
        return Local(self.mean, Wide(balance, self.log_excess), Wide(total, self.log_excess))

    def observed(self, function: Callable[[Local], Wide], level: float) -> tuple[Wide, Wide]:
        """The function's values and their errors."""
        value, *moved = (function(self.local(level, shift)) for shift in (0, -1, 1))
        unit = np.maximum.reduce([each.log_size for each in (value, *moved)])
        unit = np.where(np.isneginf(unit), 0, unit)
        gaps = [np.abs(each.over_exp(unit) - value.over_exp(unit)) for each in moved]
        return value, Wide(np.maximum(*gaps), unit)


def tolerance(effort: Effort, axes: int = 1) -> float:
    """The bound on the relative error that the outer quadrature aims for. The error is far below it."""
    if effort.level < REFINE:
        return (0.15, 5e-3 * axes**2)[effort.level]
    return (1e-4, 1e-3)[axes - 1] / 4.0 ** min(effort.level - REFINE, 3)


class AbstractMethod(ABC):
    """Computes the clipping of one potential, and averages functions of it under the proposal."""

    name: str
    divisions: tuple[int, ...]
    """The first lattice on the cube that `chart` maps."""
    max_nodes = lattice.MAX_NODES

    def __init__(self, level: float) -> None:
        self.level = level
        self._known: dict[int, dict[bytes, Floats]] = {}

    @abstractmethod
    def clipping(self, points: Floats, effort: Effort) -> Clipping:
        """At the columns of `points`."""

    @abstractmethod
    def chart(self, cube: Floats) -> tuple[Floats, Floats]:
        """The points that rows of the unit cube stand for, and the log density of q on the cube."""

    @property
    @abstractmethod
    def mean_at_centre(self) -> float:
        """m(h)."""

    @abstractmethod
    def log_normalizer(self) -> Quantity:
        """ln E_q exp(m), which must be finite."""

    def average(self, observable: Observable, effort: Effort) -> Quantity:
        def integrand(cube: Floats) -> tuple[Wide, Wide]:
            points, log_density = self.chart(cube)
            values, errors = self._remembered(points, effort).observed(observable.function, self.level)
            return values.times_exp(log_density), errors.times_exp(log_density)

        with np.errstate(all="ignore"):
            ball = lattice.integrate(
                integrand, self.divisions, tolerance(effort, len(self.divisions)), self.max_nodes
            )
        return Quantity.enclosed(ball, self.name, Grade.NUMERICAL)

    def _remembered(self, points: Floats, effort: Effort) -> Clipping:
        """Finer lattices hold the coarser ones, and different observables share most nodes."""
        known = self._known.setdefault(effort.level, {})
        keys = [point.tobytes() for point in points.T]
        missing = [place for place, key in enumerate(keys) if key not in known]
        for start in range(0, len(missing), 512):
            batch = missing[start : start + 512]
            rows = np.column_stack(self.clipping(points[:, batch], effort))
            known.update(zip((keys[place] for place in batch), rows, strict=True))
        return Clipping(*np.array([known[key] for key in keys]).T)


def whole_line(t: Floats, scale: float) -> tuple[Floats, Floats]:
    """A chart of a standard Gaussian coordinate. It has no window, so no mass can lie outside."""
    slope = np.tan(np.pi * (t - 0.5))
    u = scale * slope
    return u, np.log(np.pi * scale * (1 + slope**2)) - (u * u + np.log(2 * np.pi)) / 2


def half_line(t: Floats, scale: float) -> tuple[Floats, Floats]:
    """A chart of a radius that is flat at 0, and its derivative."""
    sine, cosine = np.sin(np.pi / 2 * t), np.cos(np.pi / 2 * t)
    return 2 * scale * sine**3 / cosine, np.pi * scale * sine**2 * (3 + (sine / cosine) ** 2)


def polar(cube: Floats, scale: float, start: float, width: float) -> tuple[Floats, Floats]:
    """A chart of a sector of the plane that is flat at its edges: the points, and the Jacobian."""
    (radius, jacobian), turn = half_line(cube[:, 0], scale), 2 * np.pi * cube[:, 1]
    angle = start + width * (turn - np.sin(turn)) / (2 * np.pi)
    return radius * np.array([np.cos(angle), np.sin(angle)]), jacobian * radius * width * (1 - np.cos(turn))


@cache
def arc_rule(divisions: int) -> tuple[Floats, Floats]:
    """Fejér's second rule for the time r: the angles πr/2, and the weights of it and of its half."""
    nodes, weights = fejer_rules(divisions)
    return np.pi / 2 * nodes, weights
