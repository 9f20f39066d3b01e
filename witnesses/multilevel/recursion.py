"""Window averages in dimension 1 for any drift, noise and test function, by backward recursion."""

from collections.abc import Callable

import numpy as np

from lemmalab.witnesses.effort import NoMethod
from lemmalab.witnesses.langevin.panels import gibbs_density, resolved
from lemmalab.witnesses.langevin.states import Floats
from lemmalab.witnesses.multilevel.averages import Average, Model
from lemmalab.witnesses.multilevel.grid import Resolution, grid_for, on_line, support

_CELLS_PER_CHECK = 8
_CELL_OVERHEAD = 1e5
"""What numpy's calls cost in each cell, counted in multiplications."""


def _invariant(transition: Floats) -> Floats:
    size = len(transition)
    weights: Floats = np.linalg.solve(np.eye(size) - transition.T + 1 / size, np.full(size, 1 / size))
    return weights


def size_of_test(model: Model) -> float:
    """How large f is where the invariant law lives, which sets the rounding error."""
    return float(np.abs(on_line(model.test, np.linspace(*support(model, 4, 0.0, None), 9))).max())


def equilibrium(model: Model, step: float, resolution: Resolution) -> float:
    """π^γ(f)."""
    grid = grid_for(model, resolution, step, None)
    return float(_invariant(grid.transition(step)) @ grid.test)


def diffusion_equilibrium(model: Model, resolution: Resolution) -> float:
    """π(f), from the density σ⁻² exp(∫ 2b/σ²)."""
    edges = np.linspace(*support(model, resolution.depth + 4, 0.0, None), 9)
    tolerance = resolution.tolerance / 100

    def variance(places: Floats) -> Floats:
        return on_line(model.noise, places) ** 2

    density = gibbs_density(
        lambda x: 2 * on_line(model.drift, x) / variance(x), lambda x: -np.log(variance(x)), edges, tolerance
    )
    return resolved(lambda x: density(x) * on_line(model.test, x), density.edges, tolerance).integral


def transient(model: Model, average: Average, resolution: Resolution) -> float:
    """The mean of an uncorrected average, less π^γ(f)."""
    cells, step, start = average.window.cells(), float(average.step), float(average.start[0])
    grid = grid_for(model, resolution, step, start)
    single = grid.transition(step)
    invariant = _invariant(single)
    # Without its eigenvalue 1, the matrix can be raised to any power, and a tiny result keeps its digits.
    decay, excess = (
        np.linalg.matrix_power(single - invariant, average.stride),
        grid.test - invariant @ grid.test,
    )
    last = np.linalg.matrix_power(decay, cells.span) @ excess
    total = np.linalg.solve(np.eye(len(decay)) - decay, excess - last)
    total += float(cells.tail) * last - float(cells.head) * excess
    value = grid.at(start) @ np.linalg.matrix_power(decay, cells.first) @ total / float(cells.length)
    if cells.first == 0:
        # No noise has smoothed f in cell 0.
        share = float((1 - cells.head) / cells.length) if cells.span else 1
        value += share * (on_line(model.test, start) - grid.at(start) @ grid.test)
    return float(value)


def variance(model: Model, average: Average, resolution: Resolution, work: float) -> float:
    """The variance of a level. A correcting one lives on the plane of the two schemes."""
    step, start = float(average.window.cell), float(average.start[0])
    grid = grid_for(model, resolution, step, start)
    origin = grid.at(start)
    if not average.corrected:
        single = grid.transition(step)
        excess = grid.test - _invariant(single) @ grid.test
        cells = int(work / (single.size + _CELL_OVERHEAD))
        return float(origin @ _backward(average, excess, single.dot, single.dot, resolution, cells))
    chances, fine, coarse = grid.coupled(step)
    own, other = (np.tensordot(chances, each, 1) for each in (fine, coarse))
    excess = np.subtract.outer(*(grid.test - _invariant(each) @ grid.test for each in (own, other)))
    stacked = (fine.transpose(1, 0, 2) * chances[:, None]).reshape(-1, len(own))
    spread = np.concatenate(coarse, axis=1).T

    def expected(plane: Floats) -> Floats:
        return (stacked @ plane).reshape(len(own), -1) @ spread

    cells = int(work / (2 * fine.size * len(own) + _CELL_OVERHEAD))
    plane = _backward(average, excess, lambda mean: own @ mean @ other.T, expected, resolution, cells)
    return float(origin @ plane @ origin)


def _backward(
    average: Average,
    integrand: Floats,
    expected_mean: Callable[[Floats], Floats],
    expected: Callable[[Floats], Floats],
    resolution: Resolution,
    max_cells: int,
) -> Floats:
    """The variance of the average, as a function of the start.

    Once every cell adds the same amount everywhere, the rest of a run of cells is added at once.
    """
    mean, spread = np.zeros_like(integrand), np.zeros_like(integrand)
    for count, weight in average.window.cells().weights():
        typical = 0.0
        for done in range(1, count + 1):
            ahead, earlier = expected_mean(mean), spread
            spread = expected(spread + mean**2) - ahead**2
            mean = ahead + weight * integrand
            if done % _CELLS_PER_CHECK:
                continue
            growth, former, max_cells = spread - earlier, typical, max_cells - _CELLS_PER_CHECK
            typical = float(np.median(growth)) if weight else 0.0
            # A geometric decay has less left than its last change times the time that it has run.
            unsettled = np.abs(growth - typical).max() + abs(typical - former) * done / _CELLS_PER_CHECK
            scale = abs(typical) if weight else abs(float(np.median(spread))) / done
            if unsettled <= resolution.settling * scale + 1e-14 * (mean**2 + abs(spread)).max():
                spread += typical * (count - done)
                break
            if max_cells < 0 or not np.isfinite(unsettled):
                raise NoMethod("the scheme mixes too slowly, at this step, for the backward recursion")
    return spread
