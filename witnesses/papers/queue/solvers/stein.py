"""The Stein solution: f with 𝒜f = h − μ(h) and μ(f) = 0."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial import legendre
from scipy.interpolate import PPoly
from scipy.special import roots_jacobi

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.meshes import cut, even_edges, interpolant, refined, spread
from lemmalab.witnesses.numerics.quadrature import panel_rule
from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.solvers import galerkin
from lemmalab.witnesses.papers.queue.solvers.bulk import stationary_bulk
from lemmalab.witnesses.papers.queue.solvers.galerkin import Galerkin
from lemmalab.witnesses.symbolic.formula import Formula

_MAX_NODES = 16
_HERMITE_REACH = 5
"""Deviations beyond which a Hermite series is not to be trusted."""


class AbstractSolution(ABC):
    @abstractmethod
    def derivative(self, points: Floats, axes: tuple[int, ...] = ()) -> Floats:
        """f, or its partial derivative along one or two 0-based axes."""

    def taylor_remainder(self, points: Floats, jumps: Floats) -> Floats:
        """f(w + δ) less its second-order expansion at w."""
        remainder = self.derivative(points + jumps) - self.derivative(points)
        for i in range(points.shape[-1]):
            remainder -= self.derivative(points, (i,)) * jumps[..., i]
            for j in range(points.shape[-1]):
                remainder -= self.derivative(points, (i, j)) * jumps[..., i] * jumps[..., j] / 2
        return remainder


def method(model: QueueModel) -> str:
    return "collocation of the Stein equation" if model.dimension == 1 else galerkin.METHOD


def solution(model: QueueModel, h: Formula, points: Floats, resolution: int) -> AbstractSolution:
    """A solution whose grid covers the points. Nearby requests share one."""
    bulk = stationary_bulk(model)
    offsets = points - bulk.mean
    along = offsets.sum(axis=-1) / bulk.deviation
    squares = (offsets @ np.linalg.inv(bulk.covariance) * offsets).sum(axis=-1)
    across = math.sqrt(max((squares - along**2).max(), 0)) if model.dimension > 1 else 0
    deviations = 4.0 ** math.ceil(math.log(max(np.abs(along).max(), 2 * across, 4), 4))
    return _solution(model, h, deviations, max(1, math.ceil(across / _HERMITE_REACH)), resolution)


@lru_cache(maxsize=32)
def _solution(
    model: QueueModel, h: Formula, deviations: float, widening: int, resolution: int
) -> AbstractSolution:
    """The grid reaches that many deviations of s, and is that many times wider than μ across."""
    if model.dimension == 1:
        return _LineSolution(model, h, deviations, resolution)
    bulk = stationary_bulk(model)
    outwards = bulk.covariance.sum(axis=1) / bulk.deviation
    covariance = widening**2 * bulk.covariance - (widening**2 - 1) * np.outer(outwards, outwards)
    path = bulk.mean + np.outer([-deviations, deviations, 0], outwards)
    return _GalerkinSolution(Galerkin(replace(bulk, path=path, covariance=covariance), resolution), h)


@cache
def _radau(count: int) -> tuple[Floats, Floats]:
    """Nodes in (0, 1], and the matrix that integrates values there from 0 to each."""
    nodes = np.append(roots_jacobi(count - 1, 1, 0)[0], 1)
    integrals = legendre.legval(nodes, legendre.legint(np.eye(count), lbnd=-1)).T
    return (nodes + 1) / 2, integrals @ np.linalg.inv(legendre.legvander(nodes, count - 1)) / 2


class _LineSolution(AbstractSolution):
    """One phase. σ²u′/2 + gu = h − μ(h), for u = f′, is stable only from each side towards the mode."""

    def __init__(self, model: QueueModel, h: Formula, deviations: float, resolution: int) -> None:
        self._model, self._h, self._count = model, h, 8 + 2 * resolution
        if self._count > _MAX_NODES:
            raise TooLarge("the Stein equation is solved to rounding already")
        mode = float(-model.beta / (model.alpha if model.beta < 0 else 1))
        edges = refined(
            cut(self._edges(deviations, resolution), [0, mode]),
            lambda totals: h.floats(totals[..., None]),
            self._count,
        )
        nodes, weights = panel_rule(edges, self._count)
        potential = -nodes * (model.offset + model.drift(nodes[:, None])[:, 0]) / model.noise[0, 0]
        weights *= np.exp(potential.min() - potential)
        self.mean = float(np.average(h.floats(nodes[:, None]), weights=weights))
        left, slope = self._sweep(edges[edges <= mode])
        right, _ = self._sweep(edges[edges >= mode][::-1])
        radau = _radau(self._count)[0]
        pieces = (
            interpolant(edges[edges <= mode], radau, left),
            interpolant(edges[edges >= mode], 1 - radau, right[::-1]),
        )
        second = PPoly(np.hstack([piece.c for piece in pieces]), edges)
        first = second.antiderivative()
        first.c[-1] += slope - first(mode)
        value = first.antiderivative()
        value.c[-1] -= np.average(value(nodes), weights=weights)
        self._derivatives = value, first, second

    def _edges(self, deviations: float, resolution: int) -> Floats:
        bulk = stationary_bulk(self._model)
        low, high = bulk.extent(9 + resolution / 3)
        width = min(bulk.scale(0), bulk.scale(1))
        even = even_edges(low, high, max(width, (high - low) / 100))
        outer = bulk.deviation * np.cumsum(1.3 ** np.arange(3 + math.log(deviations, 1.3)))
        return cut(
            np.concatenate([low - outer[::-1], even, high + outer]),
            np.outer([-1, 1], width * 2.0 ** np.arange(-1, 5)).flat,
        )

    def _sweep(self, edges: Floats) -> tuple[Floats, float]:
        """u′ at each panel's Radau nodes, and u at the last edge."""
        nodes, integration = _radau(self._count)
        points, widths = spread(edges, nodes)[..., None], np.diff(edges)
        drift, source = self._model.drift(points), self._h.floats(points)[..., None] - self.mean
        system = self._model.noise / 2 * np.eye(self._count) + drift * widths[:, None, None] * integration
        forced, free = np.moveaxis(np.linalg.solve(system, np.concatenate([source, -drift], axis=-1)), -1, 0)
        slopes = [float(source.flat[0] / drift.flat[0])]
        for push, gain in zip(
            widths * (forced @ integration[-1]), widths * (free @ integration[-1]), strict=True
        ):
            slopes.append(slopes[-1] * (1 + gain) + push)
        return forced + free * np.array(slopes[:-1])[:, None], slopes[-1]

    def derivative(self, points: Floats, axes: tuple[int, ...] = ()) -> Floats:
        return np.asarray(self._derivatives[len(axes)](points[..., 0]))


class _GalerkinSolution(AbstractSolution):
    def __init__(self, grid: Galerkin, h: Formula) -> None:
        self._frame = grid.frame
        factors, law = grid.pinned(grid.bulk.mean.sum())
        source = grid.coefficients(h.floats)
        source[:: grid.basis.size] -= law @ source
        coefficients = factors.solve(source)
        coefficients[:: grid.basis.size] -= law @ coefficients
        self._profile = grid.interpolated(coefficients)

    def derivative(self, points: Floats, axes: tuple[int, ...] = ()) -> Floats:
        frame, totals = self._frame, points.sum(axis=-1)
        _, slope, curvature = frame.ramp(totals)[..., None]
        bent = np.tensordot(frame.bend, frame.basis.derivatives, 1).T
        # The Hermite coefficients and their derivatives in s. Each axis uses up the highest.
        jets = [self._profile(totals, order) for order in range(len(axes) + 1)]
        for axis in axes:
            across = np.tensordot(frame.jacobian[1:, axis], frame.basis.derivatives, 1).T
            jets = [
                jets[order + 1] + jet @ across - (slope * jet + order * curvature * jets[0]) @ bent
                for order, jet in enumerate(jets[:-1])
            ]
        return np.asarray((jets[0] * frame.basis(frame.variables(points))).sum(axis=-1))
