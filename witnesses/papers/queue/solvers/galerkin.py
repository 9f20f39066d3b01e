"""The diffusion's generator as a sparse matrix, for up to five phases.

The drift has one kink, at s = 0, and is linear across. So s gets Lobatto spectral elements with
an edge at 0, and the other directions get Hermite polynomials, in which linear terms couple only
neighbours. A function is a vector of coefficients, and a law the functional that averages it.
"""

import math
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.polynomial import legendre
from scipy import sparse
from scipy.interpolate import PPoly, pade
from scipy.sparse.linalg import SuperLU, splu

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.meshes import cut, even_edges, interpolant, spread
from lemmalab.witnesses.numerics.transfer import TooLarge
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk
from lemmalab.witnesses.papers.queue.solvers.density import Field
from lemmalab.witnesses.papers.queue.solvers.hermite_frame import HermiteDensity, HermiteFrame

METHOD = "spectral Galerkin solution of the Kolmogorov equation"
# By dimension: the degree in s at resolution 0, and its growth per resolution.
_DEGREES = {1: (8, 2), 2: (6, 2), 3: (5, 1), 4: (5, 1), 5: (5, 1)}
_MAX_DEGREE = 16
_MAX_WORK = 1.5e9
_MAX_PANELS = 400
_PANEL_WIDTH = 2.2


@cache
def _lobatto(degree: int) -> tuple[Floats, Floats, Floats]:
    """Nodes and weights on [0, 1], and the matrix that differentiates values there."""
    top = legendre.Legendre.basis(degree)
    nodes = np.concatenate([[-1], top.deriv().roots(), [1]])
    slopes = legendre.legval(nodes, legendre.legder(np.eye(degree + 1))).T
    derivative = 2 * slopes @ np.linalg.inv(legendre.legvander(nodes, degree))
    np.fill_diagonal(derivative, derivative.diagonal() - derivative.sum(axis=1))
    return (nodes + 1) / 2, 1 / (degree * (degree + 1) * top(nodes) ** 2), derivative


def _edges(bulk: Bulk, reach: float, stretch: float) -> Floats:
    low, high = bulk.extent(reach)
    idle, busy = (_PANEL_WIDTH * stretch * bulk.scale(regime) for regime in (0, 1))
    if (min(high, 0) - min(low, 0)) / idle + (max(high, 0) - max(low, 0)) / busy > _MAX_PANELS:
        raise TooLarge("the law spans too many deviations for the grid")
    if low >= 0 or high <= 0:
        return even_edges(low, high, busy if low >= 0 else idle)
    left, right = even_edges(min(low, -idle), 0, idle), even_edges(0, max(high, busy), busy)
    # Fast phases leave a layer on each side of the kink.
    return cut(np.union1d(left, right), [left[-2] / 3, right[1] / 3])


class Galerkin:
    def __init__(self, bulk: Bulk, resolution: int) -> None:
        self.model = model = bulk.model
        self.frame = HermiteFrame(bulk, bulk.covariance, resolution)
        degree, growth = _DEGREES[model.dimension]
        self.basis, self.degree = self.frame.basis, degree + growth * resolution
        self.reach = 7.5 + resolution / 2
        self.bulk, self.edges = bulk, _edges(bulk, self.reach, 1 - resolution % 2 / 10)
        panels = len(self.edges) - 1
        if self.degree > _MAX_DEGREE or panels * self.degree**2 * self.basis.size**3 > _MAX_WORK:
            raise TooLarge("the grid for the Kolmogorov equation would be too large")
        self.node_index = self.degree * np.arange(panels)[:, None] + np.arange(self.degree + 1)
        self.totals = np.append(spread(self.edges, _lobatto(self.degree)[0][:-1]), self.edges[-1])

    @cached_property
    def mass(self) -> Floats:
        weights = np.outer(np.diff(self.edges), _lobatto(self.degree)[1])
        return np.bincount(self.node_index.ravel(), weights.ravel()).astype(float)

    def _assembled(self, local: Floats) -> sparse.coo_array:
        """The panels' matrices, summed and divided by the mass."""
        rows, columns = np.broadcast_arrays(self.node_index[:, :, None], self.node_index[:, None])
        return sparse.coo_array(((local / self.mass[rows]).ravel(), (rows.ravel(), columns.ravel())))

    @cached_property
    def drift_terms(self) -> tuple[Floats, Floats]:
        """g at the nodes with u = 0, and ∂g/∂u, which is the same in both regimes."""
        centres = self.frame.states(self.totals, np.zeros((1, self.basis.variables)))[:, 0]
        return self.model.drift(centres), -self.model.jacobians[0] @ np.linalg.inv(self.frame.jacobian)[:, 1:]

    @cached_property
    def generator(self) -> sparse.csc_array:
        _, weights, derivative = _lobatto(self.degree)
        widths = np.diff(self.edges)[:, None, None]
        first = self._assembled(weights[:, None] * derivative * np.ones_like(widths))
        second = self._assembled(-derivative.T * weights @ derivative / widths)
        central, linear = (
            self.drift_terms[0] @ self.frame.jacobian.T,
            self.frame.jacobian @ self.drift_terms[1],
        )
        noise = self.frame.jacobian @ self.model.noise @ self.frame.jacobian.T / 2
        lower, position = self.basis.derivatives, self.basis.positions
        terms = [(first * central[:, :1] + noise[0, 0] * second, np.eye(self.basis.size))]
        if self.basis.variables:
            outer = np.tensordot(linear[1:], position, 1) + np.tensordot(noise[1:, 1:], lower, 1)
            terms += [
                (first, np.tensordot(linear[0], position, 1) + 2 * np.tensordot(noise[0, 1:], lower, 1)),
                (sparse.eye_array(len(self.totals)), (outer @ lower).sum(axis=0)),
                *zip(map(sparse.diags_array, central.T[1:]), lower, strict=True),
                *self._bending(first, central[:, 0], linear[0], noise[0]),
            ]
        return sparse.csc_array(sum(sparse.kron(along, across, format="csc") for along, across in terms))

    def _bending(
        self, first: sparse.coo_array, central: Floats, linear: Floats, noise: Floats
    ) -> list[tuple[Any, Floats]]:
        """What Itô's formula adds for the frame's bend, given the drift of s and half its covariances."""
        _, slope, curvature = self.frame.ramp(self.totals)
        lower = self.basis.derivatives
        bent = np.tensordot(self.frame.bend, lower, 1)
        across = np.tensordot(linear, self.basis.positions, 1) + 2 * np.tensordot(noise[1:], lower, 1)
        return [
            (sparse.diags_array(slope * central + curvature * noise[0]), -bent),
            (sparse.diags_array(slope), -across @ bent),
            (first * slope[:, None], -2 * noise[0] * bent),
            (sparse.diags_array(slope**2), noise[0] * bent @ bent),
        ]

    def interpolated(self, coefficients: Floats) -> PPoly:
        """Hermite coefficients as functions of s."""
        by_node = coefficients.reshape(len(self.totals), self.basis.size)
        return interpolant(self.edges, _lobatto(self.degree)[0], by_node[self.node_index])

    def coefficients(self, function: Field) -> Floats:
        nodes, projection = self.basis.projection
        return (function(self.frame.states(self.totals, nodes)) @ projection).ravel()

    def point_mass(self, point: Floats) -> Floats:
        panel = np.searchsorted(self.edges, point.sum(), side="right") - 1
        local = np.append(
            (point.sum() - self.edges[panel]) / np.diff(self.edges)[panel], _lobatto(self.degree)[0]
        )
        values = legendre.legvander(2 * local - 1, self.degree)
        along = np.zeros(len(self.totals))
        along[self.node_index[panel]] = np.linalg.solve(values[1:].T, values[0])
        return np.outer(along, self.basis(self.frame.variables(point[None]))).ravel()

    def density(self, law: Floats) -> HermiteDensity:
        profile = self.interpolated(law / np.repeat(self.mass, self.basis.size) / self.frame.total_mass(law))

        def inside(totals: Floats) -> Floats:
            return np.asarray(np.nan_to_num(profile(totals, extrapolate=False)))

        return HermiteDensity(self.frame, inside, self.edges, self.degree + 2, self.reach)

    def pinned(self, total: float) -> tuple[SuperLU, Floats]:
        """The generator made regular at a likely total, factorised, and the invariant law."""
        pin = np.zeros(self.generator.shape[0])
        pin[np.abs(self.totals - total).argmin() * self.basis.size] = 1
        factors = splu(sparse.csc_array(self.generator - sparse.diags_array(pin)))
        law = factors.solve(pin, trans="T")
        return factors, law / self.frame.total_mass(law)

    def time_steps(self) -> int:
        """Enough to damp the start's sharpness, and to move under a deviation at a time."""
        moves = np.abs(np.diff(self.bulk.path.sum(axis=1))).sum() / self.bulk.deviation
        return self.degree + math.ceil(float(moves) * self.degree / 8)


@cache
def _pade_fractions() -> list[tuple[complex, complex]]:
    """Poles and residues of the (4, 5) Padé approximant of exp, one of each conjugate pair."""
    above, below = pade([1 / math.factorial(order) for order in range(10)], 5)
    poles = [pole for pole in below.roots if pole.imag >= 0]
    return [(pole, (2 if pole.imag else 1) * above(pole) / below.deriv()(pole)) for pole in poles]


def evolved(generator: sparse.csc_array, law: Floats, time: float, steps: int) -> Floats:
    """law·exp(time·generator), by an L-stable scheme of order 9."""
    scaled, unit = generator * (time / steps), sparse.eye_array(len(law), format="csc")
    solvers = [(splu(scaled - complex(pole) * unit), residue) for pole, residue in _pade_fractions()]
    for _ in range(steps):
        law = np.real(sum(residue * factors.solve(law + 0j, trans="T") for factors, residue in solvers))
    return law
