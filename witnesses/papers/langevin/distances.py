"""Distances between two states of a model: between their laws, and along one Brownian path."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache

import numpy as np

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, SEARCH, Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import SIMULATION, from_resolutions
from lemmalab.witnesses.numbers.methods import first_that_applies, sharpest
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numerics.gaussians import CLOSED_FORM, centred_w1
from lemmalab.witnesses.numerics.matrices import Point, column
from lemmalab.witnesses.numerics.panels import peak
from lemmalab.witnesses.papers.langevin.means import mean
from lemmalab.witnesses.papers.langevin.methods import line, plane, short_flow
from lemmalab.witnesses.papers.langevin.model import Model, OtherShape
from lemmalab.witnesses.papers.langevin.states import (
    Distance,
    Equilibrium,
    Scheme,
    Solution,
    State,
    fixed_point,
    require_doubles,
    restricted,
    square_distance,
    substeps,
)
from lemmalab.witnesses.symbolic.analysis import regularity

_SIMULATED_TIMES = 4
_MAX_CELLS = 800_000


def square_w2(model: Model, first: State, second: Equilibrium, effort: Effort) -> Quantity:
    if (point := fixed_point(first)) is not None:
        return mean(model, second, Distance(point, 2), effort)
    return sum(
        (_square_w2(part, restricted(first, kept), second, effort) for kept, part in model.blocks), ZERO
    )


@lru_cache(maxsize=64)
def _square_w2(model: Model, first: State, second: Equilibrium, effort: Effort) -> Quantity:
    if model.is_affine:
        return model.gaussians(first, second).square_w2()
    require_doubles(first, second)
    return first_that_applies(
        lambda: line.square_w2(model.axis(first), first, second, effort),
        lambda: model.cloud((first, second), effort).distance(2) ** 2,
    )


@lru_cache(maxsize=64)
def w1(model: Model, first: Equilibrium, second: Equilibrium, effort: Effort) -> Quantity:
    """Exact where a method reaches it, and otherwise a bracket. Never the distance between two samples."""
    if model.dimension == 0:
        return ZERO

    def on_plane() -> Quantity:
        if effort.level < REFINE:
            raise OtherShape
        require_doubles(first, second)
        return plane.w1(model.plane(), first, second, effort)

    if model.is_affine:
        return sharpest(
            effort, lambda: centred_w1([pair for _, pair in model.paired_factors(first, second)]), on_plane
        )
    require_doubles(first, second)
    if model.is_product:
        return sharpest(effort, lambda: _w1_of_product(model, first, second, effort), on_plane)
    return first_that_applies(
        lambda: line.w1(model.axis(first), first, second, effort),
        lambda: sharpest(effort, on_plane, lambda: model.cloud((first, second), effort).distance(1)),
    )


def _w1_of_product(model: Model, first: Equilibrium, second: Equilibrium, effort: Effort) -> Quantity:
    parts = [w1(part, first, second, effort) for _, part in model.blocks]
    upper = elementary.minimum(sum(parts, ZERO), elementary.sqrt(square_w2(model, first, second, effort)))
    lower = elementary.sqrt(sum((part**2 for part in parts), ZERO))
    if effort.level > SEARCH:
        with suppress(NoMethod):
            lines = Counter(part.line() for _, part in model.blocks)
            below, above = line.w1_of_product(lines, first, second, effort)
            lower, upper = elementary.maximum(lower, below), elementary.minimum(upper, above)
    return Quantity.between(lower, upper, "W₁ of a product, from its factors")


def mean_square_gap(model: Model, first: Scheme | Solution, second: Scheme, effort: Effort) -> Quantity:
    """E|first − second|² on one Brownian path, both being taken at the same time."""
    if isinstance(first, Solution):
        if not second.on_grid or (first.time - second.step * second.steps).sign() != 0:
            raise NoMethod("the diffusion is compared with a scheme at a time of the scheme's grid only")
    elif (first.step - second.step).sign() == 1:
        first, second = second, first
    if fixed_point(first) is not None and fixed_point(second) is not None:
        return square_distance(first.start, second.start)
    gaps = (
        _gap(part, restricted(first, kept), restricted(second, kept), effort) for kept, part in model.blocks
    )
    return sum(gaps, ZERO)


@lru_cache(maxsize=64)
def _gap(model: Model, fine: Scheme | Solution, coarse: Scheme, effort: Effort) -> Quantity:
    if fine == coarse:
        return ZERO
    if model.is_affine:
        with model.system() as system:
            return Quantity.enclosed(system.mean_square_gap(fine, coarse).nonnegative_part(), CLOSED_FORM)
    require_doubles(fine, coarse)

    def simulated() -> Quantity:
        return model.cloud((fine, coarse), effort).mean_square(np.subtract)

    if isinstance(fine, Solution):
        return first_that_applies(lambda: _one_step_gap(model, fine, coarse, effort), simulated)

    def by_quadrature() -> Quantity:
        return model.walk().quadrature([fine, coarse], _square_gap, effort, last_noise=False)

    if substeps(fine, coarse) > 1:
        return first_that_applies(by_quadrature, simulated)

    def simulated_if_sharp() -> Quantity:
        """The gap is a product of random factors: late on, rare paths carry its mean or doubles lose it."""
        value = simulated() if effort.level > SEARCH else ZERO
        if not value.ball.rad() < value.ball.mid() / 5:
            raise NoMethod("a simulation does not resolve the gap")
        return value

    return first_that_applies(by_quadrature, simulated_if_sharp, lambda: _pathwise(model, fine, coarse))


def _square_gap(first: Floats, second: Floats) -> Floats:
    squares: Floats = np.square(first - second).sum(axis=-1)
    return squares


def _pathwise(model: Model, first: Scheme, second: Scheme) -> Quantity:
    """The noise cancels, so each step scales the gap by a factor that the drift's bounds confine."""
    steepness = regularity.lipschitz_bound(model.drift)
    lower = upper = square_distance(first.start, second.start)
    for span, count in ((first.step, first.steps), (first.remainder, 1)):
        if count:
            lower *= elementary.maximum(0, 1 - span * steepness) ** (2 * count)
            upper *= regularity.step_factor(model.drift, span) ** (2 * count)
    return Quantity.between(lower, upper, "bounds that hold on every path")


def _one_step_gap(model: Model, solution: Solution, scheme: Scheme, effort: Effort) -> Quantity:
    if scheme.steps != 1:
        raise OtherShape
    axis, steepness = model.line(), float(regularity.lipschitz_bound(model.drift))
    starts = float(solution.start[0]), float(scheme.start[0])
    excess = short_flow.one_step_excess(axis, starts, float(scheme.step), steepness, effort)
    return square_distance(solution.start, scheme.start) + excess


def largest_square_drift(model: Model, start: Point, time: Quantity, effort: Effort) -> Quantity:
    """The supremum over u ≤ time of E|b(X_u)|²."""
    if model.dimension == 0:
        return ZERO
    steepness = float(regularity.lipschitz_bound(model.drift))
    if model.is_affine:
        return _affine_square_drift(model, start, time, steepness)
    require_doubles(*start, time)

    def by_coordinate() -> Quantity:
        starts = [(part.line(), float(start[kept[0]])) for kept, part in model.blocks]
        return short_flow.largest_square_drift(starts, float(time), steepness, effort)

    return first_that_applies(
        by_coordinate, lambda: _simulated_square_drift(model, start, time, steepness, effort)
    )


def _affine_square_drift(model: Model, start: Point, time: Quantity, steepness: float) -> Quantity:
    """From two grids that resolve the drift's time scale. Like blocks from like starts are followed once."""
    parts = Counter((part, tuple(start[index] for index in kept)) for kept, part in model.blocks)
    cells = 16 * (1 + int(min(steepness * float(time), _MAX_CELLS)))
    if cells * sum(part.dimension for part, _ in parts) > _MAX_CELLS:
        raise NoMethod("the step spans too many relaxation times to follow the drift along it")
    values = np.zeros(cells + 1)
    for (part, own_start), count in parts.items():
        with part.system() as system:
            values += count * system.square_drifts(column(own_start), time.ball, cells)
    peaks = [peak(values[::2]), peak(values)]
    return from_resolutions(peaks, "Gaussian moments", 1e-15 * cells * peaks[1])


def _simulated_square_drift(
    model: Model, start: Point, time: Quantity, steepness: float, effort: Effort
) -> Quantity:
    """The best of a few times. Between two of them the curve may rise by a part of its second difference."""

    def square_drift(points: Floats) -> Floats:
        return _square_gap(model.drift.floats(points), np.zeros(1))

    count = _SIMULATED_TIMES * min(1 + int(steepness * float(time)), 4)
    values = [square_distance(tuple(model.drift(start)), (ZERO,) * model.dimension)]
    for index in range(1, count + 1):
        cloud = model.cloud((Solution(start, time * index / count),), effort)
        values.append(cloud.mean(square_drift, 4 * steepness * (1 + abs(float(values[-1])) ** 0.5)))
    bend = float(np.abs(np.diff([float(value) for value in values], 2)).max())
    top = max(value.ball.upper() for value in values) + bend / 4
    bottom = max(value.ball.lower() for value in values)
    return Quantity.enclosed(bottom.union(top), SIMULATION, Grade.STATISTICAL)
