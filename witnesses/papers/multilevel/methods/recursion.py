"""Window averages in dimension 1 for any drift, noise and test function, by backward recursion."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import Convergence, allowance, from_resolutions
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.panels import gibbs_density, resolved
from lemmalab.witnesses.numerics.transfer import fixed_masses_of_matrix
from lemmalab.witnesses.papers.langevin.states import require_doubles
from lemmalab.witnesses.papers.multilevel.averages import Average, Model
from lemmalab.witnesses.papers.multilevel.methods import extrapolation
from lemmalab.witnesses.papers.multilevel.methods.grid import Resolution, grid_for, on_line, support
from lemmalab.witnesses.symbolic.analysis.structure import has_kink

RECURSION = "backward recursion on two grids"
_CELLS_PER_CHECK = 8
_CELL_OVERHEAD = 1e5
"""What numpy's calls cost in each cell, counted in multiplications."""
_POINTS = (26, 36, 48, 68, 96, 136, 192, 272, 384)
_PLANE_WORK = 4e8
"""Multiplications that the search may spend on one correcting level."""
_UNDERFLOW = 1e-290
_SETTLED_HALVINGS, _TRANSIENT_HALVINGS = 6, 16
"""Rounding grows like 1/γ. Steps that many halvings below a model's natural one are extrapolated."""


def equilibrium(model: Model, step: Quantity | None, effort: Effort) -> Quantity:
    """π^γ(f), or π(f) if there is no step."""
    rank, rounding, pace = 1 + 2 * effort.level, 1e-13 * _size_of_test(model), extrapolation.pace_of(model)
    if step is not None and pace and float(step) < float(longest := pace.step / 2**_SETTLED_HALVINGS) / 4:
        limit = equilibrium(model, None, effort)
        return limit + step * extrapolation.extrapolated(
            lambda each: (equilibrium(model, each, effort) - limit) / each, longest, step, effort
        )
    if step is None:
        return _on_two_grids(model, partial(_diffusion_equilibrium, model), rank, rounding)
    require_doubles(step)
    if has_kink(model.drift) and model.noise.is_constant:
        # Panels close in on a kink, which a uniform grid cannot.
        with suppress(NoMethod):
            return model.settled_mean(step, effort)
    rounding *= max(1, 0.1 / float(step))
    return _on_two_grids(model, partial(_scheme_equilibrium, model, float(step)), rank, rounding)


def transient(model: Model, average: Average, effort: Effort) -> Quantity:
    """The mean of an uncorrected average, less π^γ(f)."""

    def on_grids(each: Average) -> Quantity:
        (coarse, _), (fine, noise) = (_transient(model, each, r) for r in _resolutions(1 + 2 * effort.level))
        return _estimate(model, coarse, fine, noise + _UNDERFLOW)

    pace, cell = extrapolation.pace_of(model), float(average.window.cell)
    if pace is not None and cell < float(longest := pace.step / 2**_TRANSIENT_HALVINGS):
        return extrapolation.transient(on_grids, longest, average, effort)
    return on_grids(average)


def variance(model: Model, average: Average, effort: Effort) -> Quantity:
    work = _PLANE_WORK * 8**effort.level
    # One scheme costs far less than a pair.
    if not extrapolation.is_fine(model, average, effort.level + (0 if average.corrected else 2)):
        return _variance_on_grids(model, average, effort.level, work)
    # Many levels are extrapolated from the same coarser ones, which may therefore take longer.
    on_grids = partial(_variance_on_grids, model, level=effort.level, work=10 * work)
    return extrapolation.variance(on_grids, model, average, 100 * 30**effort.level, effort)


@lru_cache(maxsize=32)
def _variance_on_grids(model: Model, average: Average, level: int, work: float) -> Quantity:
    rank = level + (not average.corrected)
    found = _on_two_grids(model, lambda resolution: _variance(model, average, resolution, work), rank)
    # Two grids can stop at the same cell. And being wider than the gap between the two schemes
    # of a level, they err erratically at a kink.
    finer, is_kinked = _resolutions(rank)[1], average.corrected and has_kink(model.test)
    return found * (1 + allowance(10 / finer.points if is_kinked else 5 * finer.settling, RECURSION))


def _resolutions(rank: int) -> list[Resolution]:
    return [Resolution(points) for points in _POINTS[min(rank, len(_POINTS) - 2) :][:2]]


def _on_two_grids(
    model: Model, compute: Callable[[Resolution], float], rank: int, floor: float = 0
) -> Quantity:
    coarse, fine = map(compute, _resolutions(rank))
    return _estimate(model, coarse, fine, floor)


def _estimate(model: Model, coarse: float, fine: float, floor: float) -> Quantity:
    """Grids converge slowly at a kink or from a far start, and more so under a moving noise's long tails."""
    convergence = Convergence.SLOW if model.noise.is_constant else Convergence.CRAWLING
    return from_resolutions([coarse, fine], RECURSION, 1e-12 * abs(fine) + floor, convergence)


def _solved(matrix: Floats, target: Floats) -> Floats:
    try:
        return np.asarray(np.linalg.solve(matrix, target), dtype=float)
    except np.linalg.LinAlgError:
        raise NoMethod("the scheme has no single invariant law on a grid") from None


def _invariant(transition: Floats) -> Floats:
    return fixed_masses_of_matrix(transition.T, np.full(len(transition), 1 / len(transition)))


def _size_of_test(model: Model) -> float:
    """How large f is where the invariant law lives, which sets the rounding error."""
    return float(np.abs(on_line(model.test, np.linspace(*support(model, 4, 0.0, None), 9))).max())


def _scheme_equilibrium(model: Model, step: float, resolution: Resolution) -> float:
    grid = grid_for(model, resolution, step, None)
    return float(_invariant(grid.transition(step)) @ grid.test)


def _diffusion_equilibrium(model: Model, resolution: Resolution) -> float:
    """π(f), from the density σ⁻² exp(∫ 2b/σ²)."""
    edges = np.linspace(*support(model, resolution.depth + 4, 0.0, None), 9)
    tolerance = resolution.tolerance / 100

    def variance(places: Floats) -> Floats:
        squares = on_line(model.noise, places) ** 2
        if not (squares > 1e-200).all():
            raise NoMethod("the invariant density needs a noise that does not vanish where the law lives")
        return squares

    density = gibbs_density(
        lambda x: 2 * on_line(model.drift, x) / variance(x), lambda x: -np.log(variance(x)), edges, tolerance
    )
    return resolved(lambda x: density(x) * on_line(model.test, x), density.edges, tolerance).integral


@np.errstate(all="ignore")
def _transient(model: Model, average: Average, resolution: Resolution) -> tuple[float, float]:
    """The value, and the rounding of the terms that it is made of, which a symmetry may cancel."""
    cells, step, start = average.window.cells(), float(average.step), float(average.start[0])
    grid = grid_for(model, resolution, step, start)
    single = grid.transition(step)
    invariant = _invariant(single)
    # Without its eigenvalue 1, the matrix can be raised to any power, and a tiny result keeps its digits.
    decay = np.linalg.matrix_power(single - invariant, average.stride)
    excess = grid.test - invariant @ grid.test
    last = np.linalg.matrix_power(decay, cells.span) @ excess
    total = _solved(np.eye(len(decay)) - decay, excess - last)
    total += float(cells.tail) * last - float(cells.head) * excess
    memory = grid.at(start) @ np.linalg.matrix_power(decay, cells.first) / float(cells.length)
    value, size = memory @ total, np.abs(memory).sum() * np.abs(total).mean()
    if cells.first == 0:
        # No noise has smoothed f in cell 0.
        value += float(cells.weight(0)) * (on_line(model.test, start) - grid.at(start) @ grid.test)
    return float(value), float(size) * (resolution.tolerance + 1e-16 * average.stride * (1 + cells.first))


def _variance(model: Model, average: Average, resolution: Resolution, work: float) -> float:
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


@np.errstate(all="ignore")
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
