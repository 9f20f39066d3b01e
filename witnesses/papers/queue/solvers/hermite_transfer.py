"""The chain's step for one to five phases, on Hermite moments across.

Given s, a step is affine in the Hermite variables u, and moves s by a multiple of u₁ alone. Given the
new total too, the new u is Gaussian, so its moments are known. The kernel in s is banded.
Its mean is a part from the old state plus a part from the new total. Far out each is large, and
shifting moments by one and then the other would cancel, so both are taken from a nearby anchor.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import expm

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.transfer import TooLarge, normal_density
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity
from lemmalab.witnesses.papers.queue.solvers.hermite_frame import HermiteDensity, HermiteFrame
from lemmalab.witnesses.papers.queue.solvers.transfer import MAX_ENTRIES, TOO_FINE, AbstractTransfer, Stepper

_BAND = 9.5
"""Deviations of one step's noise."""


class _Sources(NamedTuple):
    """For each, the mean of the new total, and its anchor."""

    means: Floats
    anchors: Floats


class HermiteTransfer(AbstractTransfer):
    """Masses are indexed by total and Hermite polynomial. A step lands on a row of moments for each mean."""

    def __init__(self, bulk: Bulk, step: float, reach: float, resolution: int) -> None:
        super().__init__(bulk, step, reach, resolution)
        self._reach = reach
        self._across = across = HermiteFrame(bulk, self.covariance, resolution)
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
        self._prepare()

    def _prepare(self) -> None:
        """The landing of a node is that of its total at u = 0, plus a linear function of u."""
        basis = self._across.basis
        nodes, projection = basis.projection
        centres = self._across.states(self.totals, np.zeros((1, basis.variables)))[:, 0]
        means, variables = self._landing(centres)
        pushes, moves = self._landing(self._across.states(self.totals[:1], nodes)[0])
        anchors, pushes = self._anchors(means), pushes.reshape(self._firsts, -1)[:, 0] - means[0]
        self._nodes = _Sources(np.add.outer(means, pushes).ravel(), np.repeat(anchors, self._firsts))
        self._shifts = basis.shifts(variables + self._from_total(anchors))
        before, after = (
            part.reshape(self._firsts, -1, basis.size)
            for part in (projection, basis(moves - variables[0]) @ self._blur)
        )
        self._split = np.hstack(list(before.mT @ after))

    def _landing(self, states: Floats) -> tuple[Floats, Floats]:
        """The mean of the new total, and the old state's part of the mean of the new u."""
        images = self.moved(states)
        means = images.sum(axis=-1)
        return means, self._across.straight(images) - np.outer(means, self._lean)

    def _from_total(self, totals: Floats) -> Floats:
        """The new total's part of the mean of the new u."""
        bent = np.outer(self._across.ramp(totals)[0], self._across.bend)
        return np.asarray(np.outer(totals, self._lean) - bent)

    def _anchors(self, means: Floats) -> Floats:
        steepness = np.linalg.norm(self._lean) + np.linalg.norm(self._across.bend) or 1
        return np.asarray(np.round(means * steepness) / steepness)

    def _from_point(self, start: Floats) -> tuple[_Sources, Floats]:
        means, variables = self._landing(start[None])
        return _Sources(means, means), self._across.basis(variables + self._from_total(means)) @ self._blur

    def _rows(self, masses: Floats) -> Floats:
        size = self._across.basis.size
        split = (masses.reshape(-1, size) @ self._split).reshape(-1, self._firsts, size)
        return np.reshape(split @ self._shifts, (-1, size))

    def _line(self, totals: Floats, sources: _Sources) -> sparse.csc_array:
        """The density of each source's new total at these totals, which are sorted."""
        reach = _BAND * self.deviations[0]
        starts, stops = np.searchsorted(totals, [sources.means - reach, sources.means + reach])
        bounds = np.append(0, np.cumsum(counts := stops - starts))
        places = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], counts)
        values = normal_density(totals[places] - np.repeat(sources.means, counts), self.deviations[0])
        return sparse.csc_array((values, places, bounds), (len(totals), len(counts)))

    def _arrival(self, totals: Floats, sources: _Sources) -> Stepper:
        """From the rows of the sources to the densities of the moments at the totals."""
        line = self._line(totals, sources)
        if not self._across.basis.variables:
            return lambda masses: line @ masses
        places, counts = line.indices.astype(np.int64), np.diff(line.indptr)
        anchors, groups = np.unique(sources.anchors, return_inverse=True)
        # One row for each total and each anchor that reaches it.
        pairs, rows = np.unique(places * len(anchors) + np.repeat(groups, counts), return_inverse=True)
        places, groups = np.divmod(pairs, len(anchors))
        if len(pairs) * self._across.basis.size**2 > 2 * MAX_ENTRIES:
            raise TooLarge(TOO_FINE)
        kernel = sparse.csc_array((line.data, rows, line.indptr), (len(pairs), len(counts)))
        shifts = self._across.basis.shifts(
            self._from_total(totals[places]) - self._from_total(anchors[groups])
        )
        gather = sparse.csc_array(
            (np.ones(len(pairs)), places, np.arange(len(pairs) + 1)), (len(totals), len(pairs))
        )
        return lambda moments: gather @ ((kernel @ moments)[:, None] @ shifts)[:, 0]

    def first(self, start: Floats) -> Floats:
        sources, rows = self._from_point(start)
        return (self.weights[:, None] * self._arrival(self.totals, sources)(rows)).ravel()

    def stepper(self) -> Stepper:
        arrival = self._arrival(self.totals, self._nodes)
        return lambda masses: (self.weights[:, None] * arrival(self._rows(masses))).ravel()

    def band(self) -> sparse.csc_array | None:
        if self._across.basis.variables:
            return None
        return sparse.csc_array(sparse.diags_array(self.weights) @ self._line(self.totals, self._nodes))

    def total(self, masses: Floats) -> float:
        return self._across.total_mass(masses)

    def density(self, start: Floats, masses: Floats | None) -> tuple[AbstractDensity, float]:
        sources, rows = self._from_point(start) if masses is None else (self._nodes, self._rows(masses))

        def profile(totals: Floats) -> Floats:
            return np.asarray(self._arrival(totals, sources)(rows) / rows[:, 0].sum())

        density = HermiteDensity(self._across, profile, self.edges, self.count, self._reach)
        return density, self.leak(sources.means[:, None], rows[:, 0])
