"""Laws as functions of the total s times Hermite polynomials across, for up to five phases."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from scipy.special import ndtr

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.hermite import hermite_basis
from lemmalab.witnesses.numerics.meshes import cut, even_edges
from lemmalab.witnesses.numerics.quadrature import panel_rule
from lemmalab.witnesses.numerics.transfer import TooLarge, normal_density
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity, Frame, noise_frame

# By dimension: the degree at resolution 0, and its growth per resolution.
_DEGREES = {1: (0, 0), 2: (8, 4), 3: (4, 2), 4: (3, 1), 5: (2, 1)}
_WIDENING = 1.15
_RAMP_WIDTH = 0.4
"""In deviations of s."""


def _smooth_ramp(totals: Floats, width: float) -> tuple[Floats, Floats, Floats]:
    """E(s + width·Z)⁺ for a standard normal Z, and its first two derivatives."""
    slopes, curvatures = ndtr(totals / width), normal_density(totals, width)
    return totals * slopes + width**2 * curvatures, slopes, curvatures


class HermiteFrame:
    """Variables u across that are white, given s, under a Gaussian a little wider than the one given.

    Their origin follows the law's mean given s, which has one slope in each regime: it bends along a
    smooth ramp. They are turned so that the drift of s depends on u₁ alone.
    """

    def __init__(self, bulk: Bulk, covariance: Floats, resolution: int) -> None:
        model = bulk.model
        self.model, self.mean, self.covariance = model, bulk.mean, covariance
        if model.dimension not in _DEGREES:
            raise TooLarge(f"the queue's equations are solved for up to {max(_DEGREES)} phases")
        degree, growth = _DEGREES[model.dimension]
        self.basis = hermite_basis(model.dimension - 1, degree + growth * resolution)
        added = covariance - bulk.covariance
        self._frame, busy = (Frame.decorrelating(each + added) for each in bulk.regime_covariances)
        matrix, rows = self._frame.matrix, Frame.decorrelating(covariance).matrix[1:]
        factor = np.linalg.cholesky(_WIDENING * rows @ covariance @ rows.T)
        pull = model.jacobians[0].sum(axis=0) @ np.linalg.inv(matrix)[:, 1:] @ factor
        self._factor = factor @ np.linalg.qr(pull[:, None], mode="complete")[0]
        self.jacobian = np.vstack([matrix[:1], np.linalg.solve(self._factor, matrix[1:])])
        """∂(s, u)/∂x, apart from the bend."""
        self.bend = np.linalg.solve(self._factor, busy.slope - self._frame.slope)
        """u = straight(x) − bend·ramp(s)."""
        self._width = _RAMP_WIDTH * bulk.deviation
        self._mean_ramp = _smooth_ramp(self.mean.sum(), math.hypot(self._width, bulk.deviation))[0]

    def ramp(self, totals: Floats) -> Floats:
        """Its values, which have mean 0 under the bulk, and its first two derivatives."""
        values, slopes, curvatures = _smooth_ramp(totals, self._width)
        return np.array([values - self._mean_ramp, slopes, curvatures])

    def straight(self, points: Floats) -> Floats:
        return np.asarray((points - self.mean) @ self.jacobian[1:].T)

    def variables(self, points: Floats) -> Floats:
        bent: Floats = np.multiply.outer(self.ramp(points.sum(axis=-1))[0], self.bend)
        return self.straight(points) - bent

    def states(self, totals: Floats, variables: Floats) -> Floats:
        """Indexed by total and by row of `variables`."""
        straight = variables + np.outer(self.ramp(totals)[0], self.bend)[:, None]
        return self._frame.grid(totals, self._frame.matrix[1:] @ self.mean + straight @ self._factor.T)

    def total_mass(self, moments: Floats) -> float:
        """Of a law, from its moments at each total in turn."""
        return float(moments[:: self.basis.size].sum())


class HermiteDensity(AbstractDensity):
    def __init__(
        self,
        frame: HermiteFrame,
        profile: Callable[[Floats], Floats],
        edges: Floats,
        count: int,
        reach: float,
    ) -> None:
        """`profile` gives each moment's density at sorted totals, and `count` nodes resolve it on a panel."""
        self._frame, self._profile, self._count = frame, profile, count
        rows = noise_frame(frame.model).matrix[1:]
        centres, deviations = rows @ frame.mean, np.sqrt(np.diag(rows @ frame.covariance @ rows.T))
        ridge = frame.states(edges, np.zeros((1, len(rows))))[:, 0] @ rows.T
        lows = np.minimum(centres - reach * deviations, ridge.min(axis=0))
        highs = np.maximum(centres + reach * deviations, ridge.max(axis=0))
        self.edges = [edges, *map(even_edges, lows, highs, deviations * reach / 3.9)]

    def on_grid(self, totals: Floats, across: Floats) -> Floats:
        frame = self._frame
        if not frame.basis.variables:
            return self._profile(totals)
        variables = frame.variables(noise_frame(frame.model).grid(totals, across)).clip(-40, 40)
        gaussian = np.exp(-(variables**2 + math.log(math.tau)).sum(axis=-1) / 2)
        series = [
            frame.basis(row) @ moments for row, moments in zip(variables, self._profile(totals), strict=True)
        ]
        return np.asarray(gaussian * series * abs(np.linalg.det(frame.jacobian)))

    def quadrature(self, cuts: Iterable[float]) -> tuple[Floats, Floats]:
        totals, weights = panel_rule(cut(self.edges[0], cuts), self._count)
        nodes, projection = self._frame.basis.projection
        return self._frame.states(totals, nodes), weights[:, None] * self._profile(totals) @ projection.T
