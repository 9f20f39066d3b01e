"""Functions of one variable as piecewise Chebyshev series, refined where they are rough.

Every panel is handled in one array operation, which is what lets a search afford a kink or a
sign change: scipy's adaptive rules call the function one point at a time.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import chebyshev

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod

Curve = Callable[[Floats], Floats]

_DEGREE = 20
# The nodes include both ends, so that no kink can hide between a node and an edge.
_NODES = chebyshev.chebpts2(_DEGREE + 1)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, _DEGREE)).T
_SCAN = chebyshev.chebpts2(4 * _DEGREE + 1)
"""Where a series is searched for changes of sign."""
_PIECES = 4
_MAX_DEPTH = 16
"""Splits into 4 pieces, which narrow the panel at a kink to 2e-10 of its first width."""
_MAX_PANELS = 4000
_STENCIL = 7
"""Values round the largest one that `peak` fits a polynomial to."""


@cache
def _to_primitive(terms: int) -> Floats:
    return np.asarray(chebyshev.chebint(np.eye(terms), lbnd=-1).T)


@dataclass(frozen=True)
class Panels:
    """A function on [edges[0], edges[-1]]. Outside, it keeps its values at the ends."""

    edges: Floats
    series: Floats

    def __call__(self, points: Floats) -> Floats:
        inside = np.clip(points, self.edges[0], self.edges[-1])
        index = np.minimum(np.searchsorted(self.edges, inside, side="right"), len(self.series)) - 1
        left, right = self.edges[index], self.edges[index + 1]
        angles = np.arccos(np.clip((2 * inside - left - right) / (right - left), -1, 1))
        values: Floats = (
            self.series[index] * np.cos(angles[..., None] * np.arange(self.series.shape[1]))
        ).sum(-1)
        return values

    @cached_property
    def primitive(self) -> Panels:
        series = self.series @ _to_primitive(self.series.shape[1]) * (np.diff(self.edges) / 2)[:, None]
        series[1:, 0] += np.cumsum(series.sum(axis=1))[:-1]
        return Panels(self.edges, series)

    @property
    def integral(self) -> float:
        return float(self.primitive.series[-1].sum())

    @property
    def absolute_integral(self) -> float:
        """The changes of the primitive between the zeros, whose errors count only by their squares."""
        points = (self.edges[:-1, None] + np.diff(self.edges)[:, None] * (_SCAN + 1) / 2).ravel()
        values = (self.series @ chebyshev.chebvander(_SCAN, self.series.shape[1] - 1).T).ravel()
        before = np.flatnonzero((values[:-1] > 0) != (values[1:] > 0))
        low, high, rise = points[before], points[before + 1], values[before + 1] - values[before]
        zeros = low - values[before] * (high - low) / rise
        for _ in range(2):
            zeros = np.clip(zeros - self(zeros) * (high - low) / rise, low, high)
        return float(np.abs(np.diff(self.primitive(np.union1d(zeros, self.edges)))).sum())

    @property
    def mass_bound(self) -> float:
        """At least the integral of the absolute value."""
        return float(np.abs(self.series).sum(axis=1) @ np.diff(self.edges))


def interpolated(curve: Curve, edges: Floats) -> Panels:
    """On panels that are known to resolve it."""
    return Panels(edges, curve(edges[:-1, None] + np.diff(edges)[:, None] * (_NODES + 1) / 2) @ _TO_SERIES)


def resolved(curve: Curve, edges: Floats, tolerance: float, scale: float | None = None) -> Panels:
    """Split panels until each one's error, integrated, is under tolerance × scale.

    The scale defaults to the integral of |curve|. Past a limit on the number of panels the result
    is returned as it is: callers compare two resolutions, which is what exposes it.
    """
    lefts, widths = edges[:-1], np.diff(edges)
    kept: list[tuple[Floats, Floats]] = []
    for depth in range(_MAX_DEPTH + 1):
        values = curve(lefts[:, None] + widths[:, None] * (_NODES + 1) / 2)
        if not np.isfinite(values).all():
            raise NoMethod("a function is not finite, in doubles, where the law lives")
        if scale is None:
            scale = float(np.abs(values).mean(axis=1) @ widths)
        series = values @ _TO_SERIES
        tail = np.abs(series[:, -3:]).max(axis=1)
        rough = (tail * widths > tolerance * scale) & (tail > 2e-15 * np.abs(values).max(axis=1))
        if depth == _MAX_DEPTH or rough.sum() * _PIECES > _MAX_PANELS:
            rough[:] = False
        kept.append((lefts[~rough], series[~rough]))
        if not rough.any():
            break
        widths = widths[rough] / _PIECES
        lefts = (lefts[rough, None] + widths[:, None] * np.arange(_PIECES)).ravel()
        widths = np.repeat(widths, _PIECES)
    lefts, series = (np.concatenate(parts) for parts in zip(*kept, strict=True))
    order = np.argsort(lefts)
    return Panels(np.append(lefts[order], edges[-1]), series[order])


def gibbs_density(slope: Curve, log_weight: Curve, edges: Floats, tolerance: float) -> Panels:
    """The probability density ∝ exp(log_weight + ∫ slope)."""
    # An error in the exponent is a relative error in the density, and the exponent spans tens of units.
    potential = resolved(slope, edges, tolerance / 50).primitive

    def height(points: Floats) -> Floats:
        return potential(points) + log_weight(points)

    top = height(np.union1d(potential.edges, np.linspace(edges[0], edges[-1], 65))).max()
    density = resolved(lambda points: np.exp(height(points) - top), potential.edges, tolerance)
    return Panels(density.edges, density.series / density.integral)


def peak(values: Floats) -> float:
    """The maximum of a smooth function from its values at equal distances."""
    first = int(np.clip(values.argmax() - _STENCIL // 2, 0, max(len(values) - _STENCIL, 0)))
    near = values[first : first + _STENCIL]
    curve = np.polynomial.Polynomial.fit(np.arange(len(near)), near, len(near) - 1)
    roots = curve.deriv().roots().astype(complex)
    turns = np.clip(roots[np.abs(roots.imag) < 1e-9].real, 0, len(near) - 1)
    return float(max([near.max(), *curve(turns)]))
