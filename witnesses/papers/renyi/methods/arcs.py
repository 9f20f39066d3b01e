"""Clipping for any potential of one or two variables, by quadrature over the auxiliary draw (r, ζ).

Far in the tail the estimator passes the clipping level only on short intervals of time, and only
beyond some least |ζ|. Both are located before anything is summed, so the result keeps its relative
accuracy however small it is.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import CONFIRM, REFINE, SEARCH, Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics import lattice
from lemmalab.witnesses.numerics.wide import Wide
from lemmalab.witnesses.papers.renyi.methods.clipping import (
    AbstractMethod,
    Clipping,
    Observable,
    polar,
    whole_line,
)

_REACH = 6.5
"""Of the noise beyond its onset, in standard deviations."""
_PROBES = np.array([0, *2.0 ** np.arange(13)])
_SPLIT = 4
_FINEST = {1: REFINE + 3, 2: REFINE}
"""The highest level of resolution, by dimension."""
_BATCH = 2**14
_Field = Callable[[Floats], Floats]
"""A function of points whose first axis is the coordinate."""


class _Resolution(NamedTuple):
    panels: int
    """Parabolas in time, before those near the clipping level are split."""
    splits: int
    noise_nodes: int
    sections: int
    """Trial points in each round of the search for the onset."""
    directions: int
    """Of the noise, in the plane."""

    @staticmethod
    def of(level: int, panels: int) -> _Resolution:
        """For a gradient that `panels` parabolas follow roughly."""
        if level < REFINE:
            return (_Resolution(panels, 1, 16, 8, 16), _Resolution(2 * panels, 2, 32, 12, 32))[level]
        factor = 2 ** (level - REFINE)
        return _Resolution(max(32, 2 * panels) * factor, 2, 48 * factor, 16 * factor, 48 * factor)

    def halved(self) -> _Resolution:
        return _Resolution(
            self.panels // 2, self.splits, self.noise_nodes // 2, self.sections * 2 // 3, self.directions // 2
        )


class ArcMethod(AbstractMethod):
    name = "quadrature over the clipped part of the arc"

    def __init__(self, height: _Field, slope: _Field, level: float, dimension: int) -> None:
        """`height` is f at h + √η·u less its tangent at x₊, and `slope` its gradient in u."""
        super().__init__(level)
        self._height, self._slope, self._dimension = height, slope, dimension
        self.divisions, self.max_nodes = ((32,), 1000) if dimension == 1 else ((16, 12), 4000)

    def _directions(self, count: int) -> Floats:
        """Unit vectors, as columns. A line has only two."""
        angles = np.linspace(0, 2 * np.pi, 2 if self._dimension == 1 else count, endpoint=False)
        return np.array([np.cos(angles), np.sin(angles)])[: self._dimension]

    @cached_property
    def _scale(self) -> float:
        """About the least radius at which anything is clipped."""
        radii = 2.0 ** np.arange(1, 12.5, 0.5)
        rays = self._directions(16)[:, :, None, None] * np.outer(np.linspace(0, 1, 17), radii)
        slopes = np.nan_to_num(np.linalg.norm(self._slope(rays), axis=0)).max(axis=(0, 1))
        reached = radii[radii * slopes > self.level]
        if not len(reached):
            raise NoMethod(f"nothing is clipped within {radii.max():.0f} standard deviations of the proposal")
        return float(reached[0])

    @cached_property
    def _panels(self) -> int:
        """Enough to follow the gradient along an arc that is just long enough to be clipped."""
        for panels in 2 ** np.arange(3, 10):
            # Two spacings, since one can fall in step with a periodic gradient.
            steps = np.outer([0.5, 0.37], np.arange(-2 * panels, 2 * panels)) * self._scale / panels
            slopes = self._slope(self._directions(16)[:, :, None, None] * steps)
            if not np.abs(np.diff(slopes, 3)).max() > 0.5 * np.abs(slopes).max():
                return int(panels)
        raise NoMethod("the gradient of f varies too fast along the arcs that reach the clipping level")

    def chart(self, cube: Floats) -> tuple[Floats, Floats]:
        if self._dimension == 1:
            u, log_density = whole_line(cube[:, 0], self._scale)
            return u[None], log_density
        u, jacobian = polar(cube, self._scale, 0, 2 * np.pi)
        return u, np.log(jacobian / (2 * np.pi)) - (u * u).sum(axis=0) / 2

    def average(self, observable: Observable, effort: Effort) -> Quantity:
        """The plane costs a hundred times more than the line, so it gets the two lowest levels, and later."""
        if self._dimension == 2:
            effort = replace(effort, level=CONFIRM if effort.level > REFINE else SEARCH)
        return super().average(observable, effort)

    def _gaussian_mean(self, function: Callable[[Floats], Wide]) -> Quantity:
        def integrand(cube: Floats) -> tuple[Wide, Wide]:
            u, log_densities = whole_line(cube.T, 4)
            values = function(u).times_exp(log_densities.sum(axis=0))
            return values, values.times(1e-13)

        with np.errstate(all="ignore"):
            ball = lattice.integrate(integrand, (256,) if self._dimension == 1 else (64, 64), 1e-10)
        return Quantity.enclosed(ball, self.name, Grade.NUMERICAL)

    @cached_property
    def mean_at_centre(self) -> float:
        return float(self._gaussian_mean(lambda u: Wide.of(self._height(u))))

    def mean(self, u: Floats) -> Floats:
        """m, in closed form: the estimator is the derivative of −height along the arc."""
        return self.mean_at_centre - self._height(u)

    def log_normalizer(self) -> Quantity:
        return elementary.log(self._gaussian_mean(lambda u: Wide(np.ones_like(u[0]), self.mean(u))))

    def clipping(self, points: Floats, effort: Effort) -> Clipping:
        resolution = _Resolution.of(min(effort.level, _FINEST[self._dimension]), self._panels)
        fine, coarse = (self._log_excess(points, each) for each in (resolution, resolution.halved()))
        return Clipping.of(self.mean(points), fine, coarse, 1e-6)

    def _log_excess(self, points: Floats, resolution: _Resolution) -> Floats:
        """ln T₊ and ln T₋, from one ray of the noise for each sign, direction and point."""
        directions = self._directions(resolution.directions)
        tails, rays, owners = np.indices((2, directions.shape[1], points.shape[1])).reshape(3, -1)

        def excess(rows: lattice.Nodes, distances: Floats) -> Floats:
            lengths = np.broadcast_to(distances, (len(rows), distances.shape[-1]))
            row, values = np.repeat(rows, lengths.shape[1]), lengths.flatten()
            for start in range(0, len(row), size := _BATCH // resolution.panels):
                own, part = row[start : start + size], values[start : start + size]
                noise = directions[:, rays[own]] * part
                part[:] = self._excess_over_time(
                    1 - 2 * tails[own], points[:, owners[own]], noise, resolution
                )
            return values.reshape(lengths.shape)

        onsets = _onsets(excess, len(tails), resolution.sections)
        rows = np.flatnonzero(np.isfinite(onsets))
        distances, weights = self._radial_rule(onsets[rows, None], resolution.noise_nodes)
        logs = np.full(len(tails), -np.inf)
        logs[rows] = np.log((weights * excess(rows, distances)).sum(axis=1)) - onsets[rows] ** 2 / 2
        by_direction = logs.reshape(2, directions.shape[1], -1) - np.log(directions.shape[1])
        return np.logaddexp.reduce(by_direction, axis=1)  # type: ignore[no-any-return]

    def _radial_rule(self, onsets: Floats, count: int) -> tuple[Floats, Floats]:
        """For |ζ| beyond each onset, evenly spaced in √(ζ² − onset²). The weights omit exp(−onset²/2)."""
        beyond, spacing = np.linspace(0, _REACH, count, endpoint=False, retstep=True)
        distances, weights = np.hypot(onsets, beyond), spacing * np.exp(-(beyond**2) / 2)
        if self._dimension == 1:
            return distances, weights * np.where(distances > 0, beyond / distances, 0.5) * np.sqrt(2 / np.pi)
        # The first node carries Euler and Maclaurin's correction.
        return distances, weights * np.maximum(beyond, spacing / 12)

    def _excess_over_time(
        self, sign: lattice.Nodes, u: Floats, zeta: Floats, resolution: _Resolution
    ) -> Floats:
        """∫(±W − B)₊ dr for each column, by parabolas that are split where they near 0."""
        totals, owners = np.zeros(len(sign)), np.arange(len(sign))
        panels, width = resolution.panels, np.pi / 2
        for splits_left in range(resolution.splits, -1, -1):
            angles = np.linspace(0, width, 2 * panels + 1)
            sine, cosine, start = np.sin(angles), np.cos(angles), np.stack([u, zeta], axis=-1)
            position, velocity = start @ [sine, cosine], start @ [cosine, -sine]
            rise = np.einsum("ijk,ijk->jk", velocity, self._slope(position))
            over = -np.pi / 2 * sign[:, None] * rise - self.level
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
            starts = (slice(None), near[0], 2 * near[1])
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
