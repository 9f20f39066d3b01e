"""The chain's step for two phases, on an even grid across. In the noise frame its kernel is a product."""

from collections.abc import Iterable

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.meshes import cut, even_edges
from lemmalab.witnesses.numerics.quadrature import panel_rule
from lemmalab.witnesses.numerics.transfer import TooLarge, plane_step
from lemmalab.witnesses.papers.queue.solvers.bulk import Bulk
from lemmalab.witnesses.papers.queue.solvers.density import AbstractDensity
from lemmalab.witnesses.papers.queue.solvers.transfer import MAX_ENTRIES, TOO_FINE, AbstractTransfer, Stepper


class PlaneTransfer(AbstractTransfer):
    def __init__(self, bulk: Bulk, step: float, reach: float, resolution: int) -> None:
        super().__init__(bulk, step, reach, resolution)
        low, high = self.box[1]
        self.across = even_edges(low, high, self.lengths[1] * (0.9 - 0.05 * min(resolution, 6)))[:, None]
        nodes = len(self.totals) * len(self.across)
        if nodes * (len(self.totals) + len(self.across)) > MAX_ENTRIES:
            raise TooLarge(TOO_FINE)
        self.work = nodes * (nodes + 20 * len(self.totals))
        self.cell = float(self.across[1, 0] - self.across[0, 0])
        self._means = self._images(self.frame.grid(self.totals, self.across).reshape(-1, 2))

    def _images(self, states: Floats) -> Floats:
        return self.moved(states) @ self.frame.matrix.T

    def _on_nodes(self, means: Floats) -> Stepper:
        """From masses that jump about these means to the masses on the nodes."""
        density = plane_step((self.totals, self.across[:, 0]), means, self.deviations)
        return lambda masses: (self.cell * self.weights[:, None] * density(masses)).ravel()

    def first(self, start: Floats) -> Floats:
        return self._on_nodes(self._images(start[None]))(np.ones(1))

    def stepper(self) -> Stepper:
        return self._on_nodes(self._means)

    def total(self, masses: Floats) -> float:
        return float(masses.sum())

    def density(self, start: Floats, masses: Floats | None) -> tuple[AbstractDensity, float]:
        means, masses = (self._images(start[None]), np.ones(1)) if masses is None else (self._means, masses)
        return _Mixture(self, means, masses), self.leak(means, masses)


class _Mixture(AbstractDensity):
    """Of the Gaussians that one step leaves."""

    def __init__(self, grid: PlaneTransfer, means: Floats, masses: Floats) -> None:
        self._grid, kept = grid, np.abs(masses) > 1e-30
        self._means, self._masses = means[kept], masses[kept] / masses.sum()
        low, high = grid.box[1]
        self.edges = [grid.edges, np.linspace(low, high, (len(grid.across) + 9) // 5)]

    def on_grid(self, totals: Floats, across: Floats) -> Floats:
        if len(self._means) * (len(totals) + len(across)) > 4 * MAX_ENTRIES:
            raise TooLarge("the laws are too far apart for one grid")
        return plane_step((totals, across[:, 0]), self._means, self._grid.deviations)(self._masses)

    def quadrature(self, cuts: Iterable[float]) -> tuple[Floats, Floats]:
        grid = self._grid
        totals, weights = panel_rule(cut(grid.edges, cuts), grid.count)
        masses = grid.cell * weights[:, None] * self.on_grid(totals, grid.across)
        return grid.frame.grid(totals, grid.across), masses
