"""Laws of the Euler chain for one or two phases, by Nyström's method.

The kernel is Gaussian and, in the noise frame, a product. Gauss–Legendre panels in s have an edge
at the kink, and the smooth direction gets an even grid. Columns are not normalised, so the mass
that leaks from the box is measured, and the box grows until it holds the law.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.sparse.linalg import LinearOperator, gmres

from lemmalab.witnesses.queue.bulk import Bulk
from lemmalab.witnesses.queue.density import AbstractDensity, TooLarge, noise_frame
from lemmalab.witnesses.queue.exact import Floats
from lemmalab.witnesses.queue.model import QueueModel
from lemmalab.witnesses.queue.panels import cut, even_edges, panel_rule, tensor

METHOD = "Nyström solution of the chain's transfer equation"
_MAX_KERNEL_ENTRIES = 1.2e7
_MAX_WORK = 3e10
_PANEL_WIDTH = 4.0
_REACH_GROWTH = 1.3


def _gaussian(points: Floats, means: Floats, deviation: float) -> Floats:
    exponent = np.subtract.outer(points / deviation, means / deviation)
    exponent *= exponent
    # The floor keeps subnormal numbers, which are slow, out of the products.
    values: Floats = np.exp(-0.5 * np.minimum(exponent, 500, out=exponent), out=exponent)
    return values / (deviation * math.sqrt(math.tau))


class _Grid:
    """Nodes that resolve one step's noise, in a box given for each axis of the noise frame."""

    def __init__(self, model: QueueModel, step: float, box: Floats, resolution: int) -> None:
        self.model, self.step, self.frame = model, step, noise_frame(model)
        self.deviations = _step_deviations(model, step)
        # A node's image moves faster than the node where the step overshoots or shears.
        standard = self.frame.matrix / self.deviations[:, None]
        maps = standard @ (np.eye(model.dimension) - step * model.jacobians) @ np.linalg.inv(standard)
        lengths = self.deviations / np.linalg.norm(maps, axis=1).max(axis=0).clip(min=1)
        self.count = (10 if model.dimension == 1 else 8) + resolution
        widths = lengths * [_PANEL_WIDTH, 0.9 - 0.05 * min(resolution, 6)][: model.dimension]
        sizes = np.diff(box).ravel() / widths * [self.count, 1][: model.dimension]
        if sizes.prod() * sizes.sum() > _MAX_KERNEL_ENTRIES:
            raise TooLarge("the step is too small, or the start too far out, for the chain's grid")
        low, high = box[0]
        kink = min(max(0, low), high)
        self.edges = np.union1d(even_edges(low, kink, widths[0]), even_edges(kink, high, widths[0]))
        self.totals, self.weights = panel_rule(self.edges, self.count)
        lines = [even_edges(a, b, width) for (a, b), width in zip(box[1:], widths[1:], strict=True)]
        self.across, self.cell = tensor(lines), math.prod(line[1] - line[0] for line in lines)
        self.states = self.frame.grid(self.totals, self.across).reshape(-1, model.dimension)

    def images(self, states: Floats) -> Floats:
        return (states + self.step * self.model.drift(states)) @ self.frame.matrix.T

    def kernel(self, states: Floats) -> tuple[Floats, Floats]:
        """The two factors of the masses that one step from each state leaves on the nodes."""
        along, across = _factors(self.totals, self.across, self.images(states), self.deviations)
        return along * (self.cell * self.weights)[:, None], across


def _step_deviations(model: QueueModel, step: float) -> Floats:
    matrix = noise_frame(model).matrix
    deviations: Floats = np.sqrt(step * np.diag(matrix @ model.noise @ matrix.T))
    return deviations


def _factors(totals: Floats, across: Floats, means: Floats, deviations: Floats) -> tuple[Floats, Floats]:
    along = _gaussian(totals, means[:, 0], deviations[0])
    if len(deviations) == 1:
        return along, np.ones((1, len(means)))
    return along, _gaussian(across[:, 0], means[:, 1], deviations[1])


def _mixed(factors: tuple[Floats, Floats], masses: Floats) -> Floats:
    along, across = factors
    return along @ (across * masses).T


class ChainDensity(AbstractDensity):
    """One step from masses on a few states: a mixture of Gaussians."""

    def __init__(self, grid: _Grid, states: Floats, masses: Floats) -> None:
        self._grid, kept = grid, np.abs(masses) > 1e-30
        self._means, self._masses = grid.images(states[kept]), masses[kept] / masses.sum()
        panels = (len(grid.across) + 4) // 5
        self.edges = [grid.edges, *(np.linspace(line[0], line[-1], panels + 1) for line in grid.across.T)]

    def on_grid(self, totals: Floats, across: Floats) -> Floats:
        if len(self._means) * (len(totals) + len(across)) > 4 * _MAX_KERNEL_ENTRIES:
            raise TooLarge("the laws are too far apart for one grid")
        return _mixed(_factors(totals, across, self._means, self._grid.deviations), self._masses)

    def quadrature(self, cuts: Iterable[float]) -> tuple[Floats, Floats]:
        grid = self._grid
        totals, weights = panel_rule(cut(grid.edges, cuts), grid.count)
        return grid.frame.grid(totals, grid.across), grid.cell * weights[:, None] * self.on_grid(
            totals, grid.across
        )


def chain_density(bulk: Bulk, step: float, steps: int | None, resolution: int) -> ChainDensity:
    """The law after `steps` ≥ 1 steps from the start of the bulk's path, or the invariant law."""
    model = bulk.model
    if model.dimension > 2:
        raise TooLarge("the chain's transfer equation is solved for one or two phases")
    digits = (9 if model.dimension == 1 else 6) + min(resolution, 3)
    reach = math.sqrt(2 * math.log(10) * digits) + 0.7
    while True:
        grid = _Grid(model, step, _box(bulk, step, reach), resolution)
        if steps is None:
            states, masses = grid.states, _fixed_point(grid)
        else:
            states, masses = _iterated(grid, bulk.path[:1], steps - 1)
        if _escaping(grid, states, masses) < 10.0**-digits:
            return ChainDensity(grid, states, masses)
        reach *= _REACH_GROWTH


def _box(bulk: Bulk, step: float, reach: float) -> Floats:
    """The diffusion's, widened by the noise that a long step adds."""
    model = bulk.model
    matrix = noise_frame(model).matrix
    path = np.vstack([bulk.path, bulk.path[0] + step * model.drift(bulk.path[0])]) @ matrix.T
    deviations = np.sqrt(np.diag(matrix @ (bulk.covariance + step / 2 * model.noise) @ matrix.T))
    box = np.stack([path.min(axis=0) - reach * deviations, path.max(axis=0) + reach * deviations], axis=1)
    low, high = bulk.extent(reach)
    box[0] = min(low, box[0, 0]), max(high, box[0, 1])
    return box


def _escaping(grid: _Grid, states: Floats, masses: Floats) -> float:
    """The mass that one more step would carry near the walls of the box, or that is lost already."""
    images = grid.images(states)
    corners = np.column_stack([grid.edges[[0, -1]], grid.across[[0, -1]]])
    room = np.minimum(images - corners[0], corners[1] - images) / grid.deviations
    lost = abs(1 - masses.sum()) / 1e3
    return float(np.abs(masses) @ np.exp(-(room.min(axis=1).clip(min=0) ** 2) / 2) / 10 + lost)


def _iterated(grid: _Grid, start: Floats, steps: int) -> tuple[Floats, Floats]:
    if not steps:
        return start, np.ones(1)
    kernel, masses = grid.kernel(grid.states), _mixed(grid.kernel(start), np.ones(1)).ravel()
    if steps * len(masses) * (len(masses) + 20 * len(grid.totals)) > _MAX_WORK:
        raise TooLarge("too many steps for the chain's grid")
    for _ in range(steps - 1):
        masses = _mixed(kernel, masses).ravel()
    return grid.states, masses


def _fixed_point(grid: _Grid) -> Floats:
    """Solves (I − K + q₀1′)q = q₀, where q₀ is any law: then q = Kq and its mass is 1."""
    kernel, size = grid.kernel(grid.states), len(grid.states)
    middle = grid.states[np.argmin(np.linalg.norm(grid.model.drift(grid.states), axis=1))]
    seed = _mixed(grid.kernel(middle[None]), np.ones(1)).ravel()
    operator = LinearOperator(
        (size, size), lambda q: q - _mixed(kernel, q).ravel() + seed * q.sum(), dtype=float
    )
    tolerance = 1e-14 if grid.model.dimension == 1 else 10.0 ** -min(grid.count, 12)
    masses, failed = gmres(operator, seed, rtol=tolerance, restart=300, maxiter=3)
    if failed:
        raise TooLarge("the chain's transfer equation did not converge")
    return np.asarray(masses)
