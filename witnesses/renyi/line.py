"""Clipping for any potential of one variable, by quadrature over the auxiliary draw (r, ζ).

Far in the tail the estimator passes the clipping level only on short intervals of time, and only
beyond some least |ζ|. Both are located before anything is summed, so the result keeps its relative
accuracy however small it is.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses import elementary
from lemmalab.witnesses.arrays import Floats
from lemmalab.witnesses.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.quantity import Grade, Quantity
from lemmalab.witnesses.renyi import lattice
from lemmalab.witnesses.renyi.clipping import AbstractMethod, Clipping, whole_line
from lemmalab.witnesses.renyi.wide import Wide

_REACH = 6.5
"""Of the noise beyond its onset, in standard deviations."""
_PROBES = np.array([0, *2.0 ** np.arange(13)])
_SPLIT = 4
_BATCH = 2**16


class _Resolution(NamedTuple):
    panels: int
    """Parabolas in time, before those near the clipping level are split."""
    splits: int
    noise_nodes: int
    sections: int
    """Trial points in each round of the search for the onset."""

    @staticmethod
    def of(effort: Effort, panels: int) -> _Resolution:
        """For a gradient that `panels` parabolas follow roughly."""
        if effort.level < REFINE:
            return (_Resolution(panels, 1, 16, 8), _Resolution(2 * panels, 2, 32, 12))[effort.level]
        factor = 2 ** min(effort.level - REFINE, 3)
        return _Resolution(max(32, 2 * panels) * factor, 2, 48 * factor, 16 * factor)

    def halved(self) -> _Resolution:
        return _Resolution(self.panels // 2, self.splits, self.noise_nodes // 2, self.sections * 2 // 3)


class LineMethod(AbstractMethod):
    name = "quadrature over the clipped part of the arc"
    divisions = (32,)
    max_nodes = 1000

    def __init__(
        self, height: Callable[[Floats], Floats], slope: Callable[[Floats], Floats], level: float
    ) -> None:
        """`height` is f at h + √η·u less its tangent at x₊, and `slope` its derivative in u."""
        super().__init__(level)
        self._height, self._slope = height, slope

    @cached_property
    def _scale(self) -> float:
        """About the least radius at which anything is clipped."""
        radii = 2.0 ** np.arange(1, 12.5, 0.5)[:, None]
        slopes = np.nan_to_num(np.abs(self._slope(radii * np.linspace(-1, 1, 33)))).max(axis=1)
        reached = radii[radii[:, 0] * slopes > self.level]
        if not len(reached):
            raise NoMethod(f"nothing is clipped within {radii.max():.0f} standard deviations of the proposal")
        return float(reached[0, 0])

    @cached_property
    def _panels(self) -> int:
        """Enough to follow the gradient along an arc that is just long enough to be clipped."""
        for panels in 2 ** np.arange(3, 10):
            # Two spacings, since one can fall in step with a periodic gradient.
            steps = np.outer([0.5, 0.37], np.arange(-2 * panels, 2 * panels))
            slopes = self._slope(self._scale / panels * steps)
            if not np.abs(np.diff(slopes, 3)).max() > 0.5 * np.abs(slopes).max():
                return int(panels)
        raise NoMethod("the gradient of f varies too fast along the arcs that reach the clipping level")

    def chart(self, cube: Floats) -> tuple[Floats, Floats]:
        u, log_density = whole_line(cube[:, 0], self._scale)
        return u[None], log_density

    def _gaussian_mean(self, function: Callable[[Floats], Wide]) -> Quantity:
        def integrand(cube: Floats) -> tuple[Wide, Wide]:
            u, log_density = whole_line(cube[:, 0], 4)
            values = function(u).times_exp(log_density)
            return values, values.times(1e-13)

        with np.errstate(all="ignore"):
            return Quantity.enclosed(lattice.integrate(integrand, (256,), 1e-10), self.name, Grade.NUMERICAL)

    @cached_property
    def mean_at_centre(self) -> float:
        return float(self._gaussian_mean(lambda u: Wide.of(self._height(u))))

    def mean(self, u: Floats) -> Floats:
        """m, in closed form: the estimator is the derivative of −height along the arc."""
        return self.mean_at_centre - self._height(u)

    def log_normalizer(self) -> Quantity:
        return elementary.log(self._gaussian_mean(lambda u: Wide(np.ones_like(u), self.mean(u))))

    def clipping(self, points: Floats, effort: Effort) -> Clipping:
        resolution = _Resolution.of(effort, self._panels)
        fine, coarse = (self._log_excess(points[0], each) for each in (resolution, resolution.halved()))
        return Clipping.of(self.mean(points[0]), fine, coarse, 1e-6)

    def _log_excess(self, points: Floats, resolution: _Resolution) -> Floats:
        """ln T₊ and ln T₋. The nodes in ζ are evenly spaced in √(ζ² − onset²)."""
        sign, side, u = (grid.ravel() for grid in np.meshgrid([1.0, -1], [1.0, -1], points, indexing="ij"))

        def excess(rows: lattice.Nodes, distances: Floats) -> Floats:
            arcs = np.array(
                np.broadcast_arrays(sign[rows, None], u[rows, None], side[rows, None] * distances)
            )
            batches = np.array_split(arcs.reshape(3, -1), arcs.size * resolution.panels // _BATCH + 1, axis=1)
            return np.hstack([self._excess_over_time(batch, resolution) for batch in batches]).reshape(
                arcs.shape[1:]
            )

        onsets = _onsets(excess, len(u), resolution.sections)
        rows = np.flatnonzero(np.isfinite(onsets))
        beyond, spacing = np.linspace(0, _REACH, resolution.noise_nodes, endpoint=False, retstep=True)
        distances = np.hypot(onsets[rows, None], beyond)
        jacobian = np.where(distances > 0, beyond / distances, 0.5)
        weights = spacing * jacobian * np.exp(-(beyond**2) / 2) / np.sqrt(2 * np.pi)
        logs = np.full(len(u), -np.inf)
        logs[rows] = np.log((weights * excess(rows, distances)).sum(axis=1)) - onsets[rows] ** 2 / 2
        return np.logaddexp.reduce(logs.reshape(2, 2, -1), axis=1)  # type: ignore[no-any-return]

    def _excess_over_time(self, arcs: Floats, resolution: _Resolution) -> Floats:
        """∫(±W − B)₊ dr for the columns (±1, u, ζ), by parabolas that are split where they near 0."""
        totals, owners = np.zeros(arcs.shape[1]), np.arange(arcs.shape[1])
        sign, u, zeta = arcs
        panels, width = resolution.panels, np.pi / 2
        for splits_left in range(resolution.splits, -1, -1):
            angles = np.linspace(0, width, 2 * panels + 1)
            sine, cosine = np.sin(angles), np.cos(angles)
            position = np.outer(u, sine) + np.outer(zeta, cosine)
            velocity = np.outer(u, cosine) - np.outer(zeta, sine)
            over = -np.pi / 2 * sign[:, None] * velocity * self._slope(position) - self.level
            left, middle, right = over[:, :-2:2], over[:, 1::2], over[:, 2::2]
            bend = (left + right) / 2 - middle
            swing = np.abs(right - left) / 2 + 2 * np.abs(bend)
            areas = np.where(middle > swing, middle + bend / 3, 0)
            near = np.nonzero(np.abs(middle) <= swing)
            if not splits_left:
                areas[near] = _mean_positive_part(middle[near], (right - left)[near] / 2, bend[near])
            width /= panels
            totals += np.bincount(owners, areas.sum(axis=1) * width * 2 / np.pi, len(totals))
            # The rest of an arc is the arc that starts from its present position and velocity.
            starts = (near[0], 2 * near[1])
            sign, owners, u, zeta = sign[near[0]], owners[near[0]], velocity[starts], position[starts]
            panels = _SPLIT
        return totals


def _mean_positive_part(constant: Floats, linear: Floats, square: Floats) -> Floats:
    """Of the parabolas with these coefficients, over [−1, 1]."""
    root = np.sqrt(np.maximum(linear**2 - 4 * square * constant, 0))
    half = -(linear + np.copysign(root, linear)) / 2
    zeros = np.sort(np.clip(np.nan_to_num([constant / half, half / square]), -1, 1), axis=0)
    cuts = np.pad(zeros, ((1, 1), (0, 0)), constant_values=((-1, 1), (0, 0)))
    primitive = cuts * (constant + cuts * (linear / 2 + cuts * square / 3))
    return np.maximum(np.diff(primitive, axis=0), 0).sum(axis=0) / 2  # type: ignore[no-any-return]


def _onsets(excess: Callable[[lattice.Nodes, Floats], Floats], count: int, sections: int) -> Floats:
    """For each row, a distance just below the least with an excess, or ∞ if there is none."""
    active = excess(np.arange(count), _PROBES) > 0
    high = _PROBES[active.argmax(axis=1)]
    low = np.where(active.any(axis=1), 0, np.inf)
    while len(rows := np.flatnonzero(high**2 - low**2 > 4 / sections)):
        trials = np.linspace(low[rows], high[rows], sections + 2, axis=1)
        active = np.pad(excess(rows, trials[:, 1:-1]) > 0, ((0, 0), (0, 1)), constant_values=True)
        first, each = active.argmax(axis=1), np.arange(len(rows))
        low[rows], high[rows] = trials[each, first], trials[each, first + 1]
    return low
