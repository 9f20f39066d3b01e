"""The chain's step for one to four phases, on Hermite moments across.

Given s, a step is affine in the Hermite variables u, and moves s by a multiple of u₁ alone. Given the
new total too, the new u is Gaussian, so its moments are known. The kernel in s is banded.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import expm

from lemmalab.witnesses.arrays import Floats
from lemmalab.witnesses.queue.bulk import Bulk
from lemmalab.witnesses.queue.density import AbstractDensity, TooLarge
from lemmalab.witnesses.queue.hermite_frame import HermiteDensity, HermiteFrame
from lemmalab.witnesses.queue.transfer import MAX_ENTRIES, TOO_FINE, AbstractTransfer, Stepper, normal_density

_BAND = 9.5
"""Deviations of one step's noise."""


class HermiteTransfer(AbstractTransfer):
    """Masses are indexed by total and Hermite polynomial. A step lands on a row of moments for each mean."""

    def __init__(self, bulk: Bulk, step: float, reach: float, resolution: int) -> None:
        super().__init__(bulk, step, reach, resolution)
        self._reach = reach
        self._across = across = HermiteFrame(self.model, bulk.mean, self.covariance, resolution)
        basis = across.basis
        self._firsts = len(np.unique(basis.projection[0][:, :1], axis=0))
        sources, band = len(self.totals) * self._firsts, 5 * self.count
        if max(len(self.totals) * basis.size**2, sources * band) > MAX_ENTRIES:
            raise TooLarge(TOO_FINE)
        self.work = 10 * sources * basis.size * (band + basis.size)
        noise = step * across.jacobian @ self.model.noise @ across.jacobian.T
        self._lean = noise[1:, 0] / noise[0, 0]
        """The regression of the noise of u on that of s."""
        residual = noise[1:, 1:] - np.outer(self._lean, noise[1:, 0])
        self._blur = expm((np.tensordot(residual, basis.derivatives, 1) @ basis.derivatives).sum(axis=0) / 2)
        self._prepare(bulk.mean.sum())

    def _prepare(self, centre: float) -> None:
        """The landing of a node is that of its total at u = 0, plus a linear function of u."""
        self._centre, basis = centre, self._across.basis
        nodes, projection = basis.projection
        means, variables = self._landing(
            self._across.states(self.totals, np.zeros((1, basis.variables)))[:, 0]
        )
        pushes, moves = self._landing(self._across.states(self.totals[:1], nodes)[0])
        self._means = np.add.outer(means, pushes.reshape(self._firsts, -1)[:, 0] - means[0]).ravel()
        self._shifts = basis.shifts(variables)
        before, after = (
            part.reshape(self._firsts, -1, basis.size)
            for part in (projection, basis(moves - variables[0]) @ self._blur)
        )
        self._split = np.hstack(list(before.mT @ after))

    def _landing(self, states: Floats) -> tuple[Floats, Floats]:
        """The mean of the new total, and that of the new u were the total to land at the centre."""
        images = self.moved(states)
        means = images.sum(axis=-1)
        return means, self._across.variables(images) + np.outer(self._centre - means, self._lean)

    def _from_point(self, start: Floats) -> tuple[Floats, Floats]:
        means, variables = self._landing(start[None])
        return means, self._across.basis(variables) @ self._blur

    def _rows(self, masses: Floats) -> Floats:
        size = self._across.basis.size
        split = (masses.reshape(-1, size) @ self._split).reshape(-1, self._firsts, size)
        return np.reshape(split @ self._shifts, (-1, size))

    def _arrival(self, totals: Floats, means: Floats) -> Stepper:
        """From the rows of these means to the densities of the moments at the totals, which are sorted."""
        reach = _BAND * self.deviations[0]
        starts, stops = np.searchsorted(totals, [means - reach, means + reach])
        bounds = np.append(0, np.cumsum(stops - starts))
        places = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], stops - starts)
        values = normal_density(totals[places] - np.repeat(means, stops - starts), self.deviations[0])
        kernel = sparse.csc_array((values, places, bounds), (len(totals), len(means)))
        shifts = self._across.basis.shifts(np.outer(totals - self._centre, self._lean))
        return lambda rows: ((kernel @ rows)[:, None] @ shifts)[:, 0]

    def first(self, start: Floats) -> Floats:
        means, rows = self._from_point(start)
        return (self.weights[:, None] * self._arrival(self.totals, means)(rows)).ravel()

    def stepper(self) -> Stepper:
        arrival = self._arrival(self.totals, self._means)
        return lambda masses: (self.weights[:, None] * arrival(self._rows(masses))).ravel()

    def total(self, masses: Floats) -> float:
        return self._across.total_mass(masses)

    def density(self, start: Floats, masses: Floats | None) -> tuple[AbstractDensity, float]:
        means, rows = self._from_point(start) if masses is None else (self._means, self._rows(masses))

        def profile(totals: Floats) -> Floats:
            return np.asarray(self._arrival(totals, means)(rows) / rows[:, 0].sum())

        density = HermiteDensity(self._across, profile, self.edges, self.count, self._reach)
        return density, self.leak(means[:, None], rows[:, 0])
