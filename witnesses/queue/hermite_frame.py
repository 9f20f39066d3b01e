"""Laws as functions of the total s times Hermite polynomials across, for up to four phases."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from lemmalab.witnesses.arrays import Floats
from lemmalab.witnesses.langevin.quadrature import panel_rule
from lemmalab.witnesses.queue.density import AbstractDensity, Frame, TooLarge, noise_frame
from lemmalab.witnesses.queue.hermite import hermite_basis
from lemmalab.witnesses.queue.intervals import cut
from lemmalab.witnesses.queue.model import QueueModel

# By dimension: the degree at resolution 0, and its growth per resolution.
_DEGREES = {1: (0, 0), 2: (8, 4), 3: (4, 2), 4: (3, 1)}
_WIDENING = 1.15


class HermiteFrame:
    """Variables u across that are white under a Gaussian a little wider than the one given.

    They are turned so that the drift of s depends on u₁ alone.
    """

    def __init__(self, model: QueueModel, mean: Floats, covariance: Floats, resolution: int) -> None:
        if model.dimension not in _DEGREES:
            raise TooLarge(f"the queue's equations are solved for up to {max(_DEGREES)} phases")
        degree, growth = _DEGREES[model.dimension]
        self.model, self.mean, self.covariance = model, mean, covariance
        self.basis = hermite_basis(model.dimension - 1, degree + growth * resolution)
        self._frame = Frame.decorrelating(covariance)
        matrix = self._frame.matrix
        factor = np.linalg.cholesky(_WIDENING * matrix[1:] @ covariance @ matrix[1:].T)
        pull = model.jacobians[0].sum(axis=0) @ np.linalg.inv(matrix)[:, 1:] @ factor
        self._factor = factor @ np.linalg.qr(pull[:, None], mode="complete")[0]
        self.jacobian = np.vstack([matrix[:1], np.linalg.solve(self._factor, matrix[1:])])
        """∂(s, u)/∂x."""

    def variables(self, points: Floats) -> Floats:
        return np.asarray((points - self.mean) @ self.jacobian[1:].T)

    def states(self, totals: Floats, variables: Floats) -> Floats:
        return self._frame.grid(totals, self._frame.matrix[1:] @ self.mean + variables @ self._factor.T)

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
        deviations = np.sqrt(np.diag(rows @ frame.covariance @ rows.T))
        self.edges = [
            edges,
            *(rows @ frame.mean)[:, None] + np.outer(deviations, np.linspace(-reach, reach, 9)),
        ]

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
