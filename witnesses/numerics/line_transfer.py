"""The transfer operator of the Euler scheme along one coordinate, by Nyström's method.

A law is a set of weighted Gauss–Legendre nodes on panels a few noise deviations wide, split further
where the drift is rough. One more exact step turns the nodes into a smooth density. The panels
follow the law as it moves, so a far start or a tiny σ costs no more nodes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Protocol

import numpy as np
from flint import arb
from scipy import sparse
from scipy.linalg import solve_banded

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numerics.panels import Panels, resolved
from lemmalab.witnesses.numerics.quadrature import panel_rule
from lemmalab.witnesses.numerics.transfer import fixed_masses_of_matrix

_REACH = 9.5
"""Of one step, in deviations. The kernel has fallen to 1e-20 there."""
_NEGLIGIBLE = 1e-19
"""A weight, against the largest."""
_MAX_DENSE = 2000
"""Nodes, for squaring the matrix."""
_ITERATION_COST, _GRID_COST = 15_000, 600_000
"""The overhead of one step and of one new grid, counted in multiplications."""


class Line(Protocol):
    """A coordinate that is a Markov chain under Euler's scheme, such as the radius under a radial drift."""

    @property
    def sigma(self) -> float: ...

    @property
    def floor(self) -> float:
        """The least value that it takes."""

    @property
    def bulk(self) -> tuple[float, float]:
        """An interval that holds the diffusion's invariant law."""

    def velocity(self, points: Floats) -> Floats: ...

    def image(self, points: Floats, step: float) -> Floats:
        """Where a step without noise leads."""

    def landing(self, images: Floats, deviation: float) -> Floats:
        """About where a step with noise lands."""

    def kernel(self, targets: Floats, images: Floats, deviation: float) -> Floats:
        """The density of a step."""

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class Resolution:
    """Consecutive grades differ in every respect, so that their difference measures the error."""

    grade: int

    @property
    def order(self) -> int:
        return 10 + 2 * self.grade

    @property
    def tolerance(self) -> float:
        return max(10.0 ** (-7 - 1.5 * self.grade), 1e-15)

    @property
    def panels(self) -> int:
        return 5 + 2 * self.grade

    @property
    def max_entries(self) -> int:
        return (400_000, 2_000_000, 10_000_000)[min(self.grade // 2, 2)]

    @property
    def work(self) -> float:
        """Multiplications allowed for following one law through time."""
        return 5e7 * 16.0 ** min(self.grade // 2, 2)


@dataclass(frozen=True)
class Atoms:
    """Weighted points. The first column of weights is the law; others are carried along with it."""

    nodes: Floats
    weights: Floats


@dataclass(frozen=True)
class Operator:
    line: Line
    step: float
    resolution: Resolution

    @property
    def deviation(self) -> float:
        return self.line.sigma * float(np.sqrt(self.step))

    def kernel(self, sources: Floats, targets: Floats) -> Any:
        """The density of a step from each source at each of the sorted targets, as a sparse matrix."""
        images = self.line.image(sources, self.step)
        landings, reach = self.line.landing(images, self.deviation), _REACH * self.deviation
        first = np.searchsorted(targets, landings - reach)
        counts = np.searchsorted(targets, landings + reach) - first
        pointers = np.append(0, np.cumsum(counts))
        rows = np.arange(pointers[-1]) + np.repeat(first - pointers[:-1], counts)
        values = self.line.kernel(targets[rows], np.repeat(images, counts), self.deviation)
        return sparse.csc_array((values, rows, pointers), shape=(len(targets), len(sources)))

    def reach(self, atoms: Atoms) -> tuple[float, float]:
        """An interval that holds the law one step later, but for a negligible mass."""
        sizes = np.abs(atoms.weights[:, 0])
        kept = sizes > _NEGLIGIBLE * sizes.max()
        landings = self.line.landing(self.line.image(atoms.nodes[kept], self.step), self.deviation)
        if not np.isfinite(landings).all():
            raise NoMethod("the scheme leaves the range of doubles")
        margins = self.deviation * np.sqrt(2 * np.log(sizes[kept] / sizes.max() / _NEGLIGIBLE))
        return max(float((landings - margins).min()), self.line.floor), float((landings + margins).max())

    def density(self, atoms: Atoms, edges: Floats | None = None) -> Panels:
        """The density one step later. Signed weights need their edges given."""

        def curve(points: Floats) -> Floats:
            values: Floats = self.kernel(atoms.nodes, points.ravel()) @ atoms.weights[:, 0]
            return values.reshape(points.shape)

        if edges is None:
            edges = np.linspace(*self.reach(atoms), self.resolution.panels + 1)
        return resolved(
            curve, edges, self.resolution.tolerance, float(np.abs(atoms.weights).sum(axis=0).max())
        )

    @cached_property
    def invariant_density(self) -> Panels:
        return self.density(self.equilibrium[1])

    def trajectory(self, start: float, columns: int = 1) -> Iterator[Atoms]:
        """The law after 0, 1, 2… steps. The caller may change the weights between steps."""
        atoms, grid, work = Atoms(np.array([start]), np.eye(1, columns)), None, 0.0
        while work < self.resolution.work:
            yield atoms
            if grid is not None and not grid.leaks(atoms):
                atoms = Atoms(grid.nodes, grid.matrix @ atoms.weights)
                work += grid.matrix.nnz + _ITERATION_COST
            else:
                low, high = self.reach(atoms)
                grid = Grid(self, low - (high - low) / 6, high + (high - low) / 6)
                atoms = Atoms(grid.nodes, grid.entered_from(atoms.nodes) @ atoms.weights)
                work += _GRID_COST + 2000 * len(grid.nodes)
        raise NoMethod("the transfer operator would need too many steps")

    @cached_property
    def equilibrium(self) -> tuple[Grid, Atoms]:
        """The invariant law, on a grid that is widened until it holds it."""
        low, high = self.line.bulk
        for margin in (high - low) * np.array([0.2, 0.8, 3, 12]):
            grid = Grid(self, low - margin, high + margin)
            atoms = Atoms(grid.nodes, grid.fixed_vector()[:, None])
            if np.isfinite(atoms.weights).all() and not grid.leaks(atoms):
                return grid, atoms
        raise NoMethod("the scheme has no invariant law within reach of the transfer operator")

    def law(self, start: float, steps: int) -> Panels:
        """The density after one step or more."""
        if steps <= 64:
            return self.density(next(islice(self.trajectory(start), steps - 1, None)))
        excess, scale, _ = excess_of(self, start, steps)
        settled = self.invariant_density
        edges = np.union1d(excess.edges, settled.edges)
        return resolved(
            lambda points: settled(points) + float(scale) * excess(points), edges, self.resolution.tolerance
        )

    def excess(self, start: float, steps: int) -> tuple[Panels, arb, float]:
        """The density after one step or more, minus the invariant one, to relative accuracy.

        It comes as a function times a scale, with the size on that scale of the slowest mode, which
        is what rounding errors follow.
        """
        grid, settled = self.equilibrium
        for done, atoms in enumerate(self.trajectory(start), start=1):
            if done == steps:
                both = Atoms(np.append(atoms.nodes, grid.nodes), np.vstack([atoms.weights, -settled.weights]))
                edges = np.union1d(self.density(atoms).edges, self.invariant_density.edges)
                return self.density(both, edges), arb(1), 1.0
            low, high = self.reach(atoms) if done % 8 == 1 else (-np.inf, np.inf)
            if grid.low <= low and high <= grid.high:
                break
        invariant = settled.weights[:, 0]
        probe = invariant * (grid.nodes - invariant @ grid.nodes)
        modes = [
            grid.entered_from(atoms.nodes) @ atoms.weights[:, 0] - invariant,
            probe / np.abs(probe).sum(),
        ]
        weights, scale = grid.relaxed(np.stack(modes, axis=1), invariant, steps - done - 1)
        edges = np.linspace(grid.low, grid.high, 2 * self.resolution.panels)
        return self.density(Atoms(grid.nodes, weights), edges), scale, float(np.abs(weights[:, 1]).sum())


class Grid:
    """Quadrature nodes on an interval, with the operator restricted to them."""

    def __init__(self, operator: Operator, low: float, high: float) -> None:
        line, resolution, deviation = operator.line, operator.resolution, operator.deviation
        self.operator, self.low, self.high = operator, max(low, line.floor), high
        count = np.ceil((high - self.low) / (5 * deviation)) + resolution.grade % 2
        reached = min(1.0, 2 * _REACH * deviation / (high - self.low))
        most = int(np.sqrt(resolution.max_entries / reached) / resolution.order)
        if not count <= most or deviation < 1e-10 * max(-low, high):
            raise NoMethod("the noise of one step is too small against the law for a transfer operator")
        edges = np.linspace(self.low, high, int(count) + 1)
        # The drift's error counts in units of a step's deviation. Quadrature converges faster than
        # interpolation, so the panels may be resolved to a looser tolerance than the result.
        tolerance = resolution.tolerance**0.7
        edges = resolved(line.velocity, edges, tolerance, deviation**2 / operator.step).edges
        if len(edges) > most + 1:
            edges = np.linspace(self.low, high, most + 1)
        self.nodes, self.widths = panel_rule(edges, resolution.order)

    def entered_from(self, sources: Floats) -> Any:
        """The transition matrix from these points to the nodes. Its columns sum to 1."""
        matrix = self.operator.kernel(sources, self.nodes)
        matrix.data *= self.widths[matrix.indices]
        matrix.data /= np.repeat(np.ones(len(self.nodes)) @ matrix, np.diff(matrix.indptr))
        return matrix

    @cached_property
    def matrix(self) -> Any:
        return self.entered_from(self.nodes)

    @cached_property
    def _escapes(self) -> Floats:
        """For each node, a bound on the chance of leaving the grid in one step."""
        line, deviation = self.operator.line, self.operator.deviation
        landings = line.landing(line.image(self.nodes, self.operator.step), deviation)
        room = np.minimum(self.high - landings, landings - self.low if self.low > line.floor else np.inf)
        escapes: Floats = np.exp(-0.5 * np.square(np.maximum(room, 0) / deviation))
        return escapes

    def leaks(self, atoms: Atoms) -> bool:
        return not abs(self._escapes @ atoms.weights[:, 0]) < 100 * _NEGLIGIBLE

    def fixed_vector(self) -> Floats:
        """Solve p = Pp with one weight pinned. Iterating would take 1/(αγ) steps for each digit."""
        line, size = self.operator.line, len(self.nodes)
        drifts = (
            line.landing(line.image(self.nodes, self.operator.step), self.operator.deviation) - self.nodes
        )
        pinned = int(np.argmax(np.cumsum(drifts * self.widths)))
        source = np.eye(1, size, pinned)[0]
        matrix = self.matrix.tocoo()
        offsets = matrix.row - matrix.col
        below, above = int(offsets.max(initial=0)), -int(offsets.min(initial=0))
        if size * min(below + above, size) > 4 * self.operator.resolution.max_entries:
            raise NoMethod("one step moves too far for a transfer operator")
        if 3 * (below + above) > size:
            return fixed_masses_of_matrix(matrix.toarray(), source, source)
        bands = np.zeros((below + above + 1, size))
        bands[above + offsets, matrix.col] = -matrix.data
        bands[above] += 1 + source
        try:
            weights: Floats = solve_banded((below, above), bands, source, overwrite_ab=True)
        except np.linalg.LinAlgError:
            raise NoMethod("the transfer operator has no single fixed law") from None
        return weights / float(weights.sum())

    def relaxed(self, modes: Floats, invariant: Floats, steps: int) -> tuple[Floats, arb]:
        """Signed weights of total mass 0 after so many steps, as an array of size about 1 and a scale."""
        size, scale = len(self.nodes), arb(1)
        stepping = steps * (2 * self.matrix.nnz + _ITERATION_COST)
        # The last squarings would cost more than applying the power that many times.
        squarings = (steps // max(size // 8, 1)).bit_length()
        squaring = size**3 * (squarings + 1) / 10 if size <= _MAX_DENSE else np.inf
        if min(stepping, squaring) > self.operator.resolution.work:
            raise NoMethod("the transfer operator would need too many steps")
        if stepping <= squaring:
            for _ in range(steps):
                modes = self.matrix @ modes
                modes, scale = _rescaled(modes - np.outer(invariant, modes.sum(axis=0)), scale)
            return modes, scale
        power, factor = self.matrix.toarray() - invariant[:, None], arb(1)
        for _ in range(squarings):
            steps, odd = divmod(steps, 2)
            if odd:
                modes, scale = _rescaled(power @ modes, scale * factor)
            power, factor = _rescaled(power @ power, factor**2)
        for _ in range(steps):
            modes, scale = _rescaled(power @ modes, scale * factor)
        return modes, scale


def _rescaled(array: Floats, scale: arb) -> tuple[Floats, arb]:
    size = float(np.abs(array).max())
    if size == 0:
        raise NoMethod("the transfer operator underflowed")
    return array / size, scale * size


excess_of = lru_cache(maxsize=16)(Operator.excess)


@lru_cache(maxsize=24)
def operator(line: Line, step: float, resolution: Resolution) -> Operator:
    return Operator(line, step, resolution)
