"""Functions of one variable on a uniform grid, on which an Euler step is a matrix."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.polynomial import polynomial

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numerics.euler import EulerScheme
from lemmalab.witnesses.numerics.panels import resolved
from lemmalab.witnesses.numerics.quadrature import hermite_rule, panel_rule
from lemmalab.witnesses.papers.multilevel.averages import Model
from lemmalab.witnesses.symbolic.formula import Formula

_OFFSETS = np.geomspace(1e-9, 1e9, 600)
_SCAN = np.concatenate([-_OFFSETS[::-1], _OFFSETS])
_PANEL_ORDER = 10
# The trapezoid rule misses a normal density's mass by 2·exp(−2π²·jump²).
_RESOLVED_JUMP = 1.25
_STENCIL = np.arange(-6, 7)
_LAGRANGE = np.array(
    [
        polynomial.polyfromroots(others := _STENCIL[_STENCIL != node]) / np.prod(node - others)
        for node in _STENCIL
    ]
).T


@dataclass(frozen=True)
class Resolution:
    points: int

    @property
    def depth(self) -> float:
        """The grid ends where the density has fallen by e^−depth."""
        return min(4 + self.points / 3.5, 34)

    @property
    def tolerance(self) -> float:
        return max(float(np.exp(-self.depth)), 1e-13)

    @property
    def settling(self) -> float:
        """The relative change at which a recursion counts as settled."""
        return float(self.tolerance**0.6)


def on_line(formula: Formula, points: Floats | float) -> Floats:
    return formula.floats(np.reshape(points, (-1, 1))).reshape(np.shape(points))


def _stencil_shares(offsets: Floats) -> Floats:
    """The interpolation weights, along a new last axis, at these distances from the stencil's middle."""
    shares: Floats = np.vander(offsets.ravel(), len(_STENCIL), increasing=True) @ _LAGRANGE
    return shares.reshape(*offsets.shape, -1)


@lru_cache(maxsize=32)
def _normal_rule(count: int) -> tuple[Floats, Floats]:
    nodes, weights = hermite_rule(count)
    kept = weights > 1e-17
    return nodes[kept], weights[kept] / weights[kept].sum()


@lru_cache(maxsize=32)
def _wells(drift: Formula) -> tuple[float, float]:
    """The least and the greatest zero of a drift that points inward beyond them."""
    centre = 0.0
    for _ in range(2):
        points = centre + _SCAN
        values = on_line(drift, points)
        outward, inward = np.flatnonzero(values <= 0), np.flatnonzero(values >= 0)
        if not (len(outward) and len(inward) and outward[0] > 0 and inward[-1] < len(points) - 1):
            raise NoMethod("the backward recursion needs a drift that points inward far out")
        low, high = (
            float(np.interp(0, -values[index : index + 2], points[index : index + 2]))
            for index in (outward[0] - 1, inward[-1])
        )
        centre = (low + high) / 2
    return low, high


def _reach(model: Model, well: float, side: int, depth: float, step: float) -> float:
    """How far beyond a well the scheme goes, but for a chance of about e^−depth."""
    points = well + side * _OFFSETS
    pull, noise = -side * on_line(model.drift, points), on_line(model.noise, points)
    with np.errstate(all="ignore"):
        # A long step weakens the pull by the factor that it has on an Ornstein–Uhlenbeck process.
        slope = 2 * pull * np.maximum(1 - step * pull / _OFFSETS / 2, 0.05) / noise**2
    potential = np.cumsum(np.nan_to_num(slope, posinf=1e100).clip(0) * np.gradient(_OFFSETS))
    if not potential[-1] > depth:
        raise NoMethod("the tails of the invariant law are too heavy for a grid")
    return max(float(np.interp(depth, potential, _OFFSETS)), abs(noise[0]) * (2 * depth * step) ** 0.5)


def support(model: Model, depth: float, step: float, start: float | None) -> tuple[float, float]:
    """An interval that holds the paths from `start`, or the invariant law."""
    low, high = _wells(model.drift)
    start = low if start is None else start
    jump = start + step * float(on_line(model.drift, start))
    # The stencil needs room beyond the start.
    below, above = (1.3 * max(distance, 0) for distance in (low - min(start, jump), max(start, jump) - high))
    return (
        low - float(np.hypot(below, _reach(model, low, -1, depth, step))),
        high + float(np.hypot(above, _reach(model, high, 1, depth, step))),
    )


@dataclass(frozen=True)
class Grid:
    model: Model
    low: float
    high: float
    resolution: Resolution

    @cached_property
    def points(self) -> Floats:
        return np.linspace(self.low, self.high, self.resolution.points)

    def reading(self, places: Floats, weights: Floats) -> Floats:
        """Rows that read a function at the places, and add up their last axis with the weights.

        The stencil is local, so what is wrong at the two ends stays there.
        """
        size, shape = self.resolution.points, places.shape[:-1]
        position = np.clip((places - self.low) / (self.high - self.low), 0, 1) * (size - 1)
        if not np.isfinite(position).all():
            raise NoMethod("the drift or the noise is not finite, in doubles, where the law lives")
        nearest = position.round()
        shares = _stencil_shares(position - nearest) * weights[..., None]
        rows = np.arange(math.prod(shape)).reshape(*shape, 1, 1)
        targets = rows * size + np.clip(nearest.astype(int)[..., None] + _STENCIL, 0, size - 1)
        return (
            np.bincount(targets.ravel(), shares.ravel(), rows.size * size).astype(float).reshape(*shape, size)
        )

    def at(self, place: float) -> Floats:
        return self.reading(np.array([place]), np.ones(1))

    @cached_property
    def test(self) -> Floats:
        """f averaged against each point's interpolation weight. Adaptive panels close in on its kinks.

        A smooth density is close to its interpolant, so its mean of these values is its mean of f.
        """
        spacing, size, margin = self.points[1] - self.low, self.resolution.points, len(_STENCIL) // 2

        def curve(positions: Floats) -> Floats:
            return on_line(self.model.test, self.low + spacing * positions)

        cells = np.arange(-margin - 0.5, size + margin, dtype=np.float64)
        edges = resolved(curve, cells, self.resolution.tolerance / 100).edges
        positions, weights = panel_rule(edges, _PANEL_ORDER)
        nearest = positions.round()
        shares = _stencil_shares(positions - nearest) * (curve(positions) * weights)[:, None]
        targets = (nearest.astype(int)[:, None] + _STENCIL + 2 * margin).clip(0)
        return np.bincount(targets.ravel(), shares.ravel()).astype(float)[2 * margin : 2 * margin + size]

    def _moved(self, places: Floats, step: float, normals: Floats) -> Floats:
        drift, noise = self.model.drift, self.model.noise
        scheme = EulerScheme(partial(on_line, drift), lambda points, shocks: on_line(noise, points) * shocks)
        return scheme.step(places, step, step**0.5 * normals)

    def _jumps(self, step: float) -> Floats:
        """One standard deviation of a step from each point, in grid spacings."""
        jumps: Floats = (
            np.abs(on_line(self.model.noise, self.points)) * step**0.5 / (self.points[1] - self.low)
        )
        return jumps

    def transition(self, step: float) -> Floats:
        """The step's own density on the grid where the grid resolves it, and Gauss–Hermite elsewhere."""
        nodes, weights = _normal_rule(8 + self.resolution.points // 8)
        matrix = self.reading(self._moved(self.points[:, None], step, nodes), weights)
        jumps = self._jumps(step)
        wide = jumps > _RESOLVED_JUMP
        centres = (self._moved(self.points[wide], step, np.zeros(1)) - self.low) / (self.points[1] - self.low)
        exponents = ((np.arange(len(jumps)) - centres[:, None]) / jumps[wide, None]) ** 2 / 2
        densities = np.exp(exponents.min(axis=1, keepdims=True) - exponents)
        matrix[wide] = densities / densities.sum(axis=1, keepdims=True)
        return matrix

    def coupled(self, step: float) -> tuple[Floats, Floats, Floats]:
        """Values of a cell's increment: their chances, then for each two half steps and one whole step."""
        jump = min(np.quantile(self._jumps(step), 0.75), self.resolution.points / 8)
        count = 4 + self.resolution.points // 16 + math.ceil(3 * jump)
        (nodes, weights), (bridge, bridge_weights) = _normal_rule(count), _normal_rule(2 + count // 3)
        points, total = self.points[:, None], nodes[:, None, None]
        middle = self._moved(points, step / 2, (total + bridge) / 2**0.5)
        fine = self.reading(self._moved(middle, step / 2, (total - bridge) / 2**0.5), bridge_weights)
        return weights, fine, self.reading(self._moved(points, step, total), np.ones(1))


@lru_cache(maxsize=16)
def grid_for(model: Model, resolution: Resolution, step: float, start: float | None) -> Grid:
    """A long tail or a far start would leave the wells within a stencil of the other end."""
    (low, high), wells = support(model, resolution.depth, step, start), _wells(model.drift)
    room = (high - low) * len(_STENCIL) * 0.7 / resolution.points
    return Grid(model, min(low, wells[0] - room), max(high, wells[1] + room), resolution)
