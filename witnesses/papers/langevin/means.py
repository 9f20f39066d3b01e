"""Means of functions under the laws of a model, by the strongest method that its drift allows."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import sympy

from lemmalab.witnesses.evaluation.evaluator import as_formula
from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.estimates import allowance, resolution_error
from lemmalab.witnesses.numbers.methods import first_that_applies, sharpest
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.gaussians import CLOSED_FORM, Gaussian, mean_norm
from lemmalab.witnesses.numerics.matrices import as_floats, column
from lemmalab.witnesses.numerics.panels import Curve
from lemmalab.witnesses.papers.langevin.methods import line, plane
from lemmalab.witnesses.papers.langevin.methods.axes import Line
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
)
from lemmalab.witnesses.papers.measures import MeasureValue
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.analysis.gaussian_means import gaussian_mean, gaussian_mean_gap
from lemmalab.witnesses.symbolic.analysis.quadratics import is_quadratic
from lemmalab.witnesses.symbolic.analysis.structure import (
    directions,
    radial_function,
    renumbered,
    slopes,
    used_coordinates,
)
from lemmalab.witnesses.symbolic.formula import Formula, exact_value

Observable: TypeAlias = Formula | Distance

_Integrator: TypeAlias = Callable[[Line, Curve], Quantity]

_ANGLES = (250, 360)
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Random(MeasureValue):
    """A state of a model. It is the value of a random vector, and of its law."""

    model: Model
    state: State

    def mean(self, function: Any, effort: Effort) -> Quantity:
        return mean(self.model, self.state, as_formula(function, self.model.dimension), effort)


def mean(model: Model, state: State, function: Observable, effort: Effort) -> Quantity:
    point = () if model.dimension == 0 else fixed_point(state)
    if point is not None:
        if isinstance(function, Formula):
            exact: Quantity = function(point)
            return exact
        square = square_distance(point, function.centre)
        return square if function.power == 2 else elementary.sqrt(square)
    constant, parts = _parts(model, function)
    return sum((_mean(part, restricted(state, kept), term, effort) for kept, part, term in parts), constant)


def mean_gap(model: Model, first: State, second: Equilibrium, function: Formula, effort: Effort) -> Quantity:
    """The first mean minus the second, to an accuracy relative to that difference."""
    if fixed_point(first) is not None or (isinstance(first, Solution) and not model.is_affine):
        return mean(model, first, function, effort) - mean(model, second, function, effort)
    gaps = (
        _mean_gap(part, restricted(first, kept), second, term, effort)
        for kept, part, term in _parts(model, function)[1]
    )
    return sum(gaps, ZERO)


def _parts(
    model: Model, function: Observable
) -> tuple[Quantity, list[tuple[tuple[int, ...], Model, Observable]]]:
    """A constant, and terms that each see a part of the model that evolves on its own."""
    everything = tuple(range(model.dimension))
    if isinstance(function, Distance):
        if function.power == 1:
            return ZERO, [(everything, model, function)]
        return ZERO, [
            (kept, part, Distance(tuple(function.centre[i] for i in kept), 2)) for kept, part in model.blocks
        ]
    constant, moving = function.expression.as_independent(*function.symbols, as_Add=True)
    groups = defaultdict(list)
    for term in () if function.is_constant else sympy.Add.make_args(moving):
        groups[model.around(used_coordinates(term))].append(term)
    parts = [
        (kept, part, renumbered(function, sympy.Add(*terms), kept)) for (kept, part), terms in groups.items()
    ]
    return exact_value(function.expression if function.is_constant else constant), list(parts)


@lru_cache(maxsize=64)
def _mean(model: Model, state: State, function: Observable, effort: Effort) -> Quantity:
    if model.is_affine:
        if isinstance(function, Formula):
            return gaussian_mean(model.gaussian(state), function, effort)
        factors = [
            Gaussian(law.mean - column(tuple(function.centre[index] for index in kept)), law.covariance)
            for kept, law in model.gaussian_factors(state)
        ]
        if function.power == 1:
            return mean_norm(factors)
        return Quantity.enclosed(sum(factor.second_moment() for factor in factors), CLOSED_FORM)
    require_doubles(state)
    return first_that_applies(
        lambda: _along_axis(
            model, state, function, lambda axis, curve: line.mean(axis, state, curve, effort)
        ),
        lambda: _by_quadrature(model, state, function, effort),
        lambda: _on_plane_or_simulated(model, (state,), function, effort),
    )


@lru_cache(maxsize=64)
def _mean_gap(
    model: Model, first: State, second: Equilibrium, function: Observable, effort: Effort
) -> Quantity:
    if model.is_affine and isinstance(function, Formula):
        return gaussian_mean_gap(model.gaussians(first, second), function, effort)
    require_doubles(first, second)
    return first_that_applies(
        lambda: _along_axis(
            model, first, function, lambda axis, curve: line.mean_gap(axis, first, second, curve, effort)
        ),
        lambda: _on_plane_or_simulated(model, (first, second), function, effort),
    )


def _along_axis(model: Model, state: State, function: Observable, integrate: _Integrator) -> Quantity:
    """On the line, or on the radius with the function averaged over each sphere."""
    if model.dimension == 1:
        return integrate(model.line(), lambda points: function.floats(points[..., None]))
    centre, size = np.array(model.radius().centre), model.dimension
    is_round = _is_round(function, centre)
    axis = model.axis(state, round_function=is_round)

    def over(spokes: Floats, weights: Floats) -> Quantity:
        def averaged(radii: Floats) -> Floats:
            """An odd function leaves only rounding, which must not be taken for detail to resolve."""
            values = function.floats(centre + radii[..., None, None] * spokes)
            means = values @ weights / weights.sum()
            return np.where(np.abs(means) > _ROUNDING * np.abs(values).max(axis=-1), means, 0)

        if is_round:
            return integrate(axis, averaged)
        rounding = _ROUNDING * float(np.abs(function.floats(centre + axis.bulk[1] * spokes)).max())
        return integrate(axis, averaged) + allowance(rounding, line.TRANSFER)

    if is_round:
        return over(np.eye(1, size), np.ones(1))
    if function.power == 2 if isinstance(function, Distance) else is_quadratic(function.expression):
        return over(np.vstack([np.eye(size), -np.eye(size)]), np.ones(2 * size))
    frame = np.eye(2) if size == 2 else _frame_of(function, centre)
    turns = ((np.arange(count) + 0.3) * 2 * np.pi / count for count in _ANGLES)
    rough, fine = (
        over(np.stack([np.cos(angles), np.sin(angles)], axis=1) @ frame, np.abs(np.sin(angles)) ** (size - 2))
        for angles in turns
    )
    return fine + allowance(resolution_error([rough.ball, fine.ball]), "mean over angles")


def _is_round(function: Observable, centre: Floats) -> bool:
    if isinstance(function, Distance):
        return np.array_equal(as_floats(function.centre), centre)
    profile = radial_function(function)
    return profile is not None and np.array_equal(np.array(profile.centre, float), centre)


def _frame_of(function: Observable, centre: Floats) -> Floats:
    """An axis through the centre about which the function is symmetric, and a unit vector across it."""
    if isinstance(function, Distance):
        forms = (as_floats(function.centre) - centre)[None]
    else:
        forms = slopes(directions(function.expression), function.symbols)
    if len(forms) != 1:
        raise OtherShape
    frame: Floats = np.linalg.svd(forms)[2][:2]
    return frame


def _by_quadrature(model: Model, state: State, function: Observable, effort: Effort) -> Quantity:
    if not isinstance(state, Scheme):
        raise OtherShape
    is_square = isinstance(function, Distance) and function.power == 2
    value = model.walk().quadrature([state], function.floats, effort, last_noise=not is_square)
    last_span = state.step if state.on_grid else state.remainder
    return value + model.sigma**2 * last_span * model.dimension if is_square else value


def _on_plane_or_simulated(
    model: Model, states: tuple[State, ...], function: Observable, effort: Effort
) -> Quantity:
    """The mean at the first state, less that at the second if there is one."""
    return sharpest(
        effort,
        lambda: plane.mean(model.plane(), states, function.floats, effort),
        lambda: _simulated(model, states, function, effort),
    )


def _simulated(model: Model, states: tuple[State, ...], function: Observable, effort: Effort) -> Quantity:
    cloud = model.cloud(states, effort)
    if isinstance(function, Distance) and function.power == 2:
        return cloud.mean_square(lambda points: points - as_floats(function.centre))
    slope = 1.0
    if isinstance(function, Formula):
        bound = regularity.steepness(function).upper
        gradients = function.derivative.floats(cloud.points[0][:2000]) if bound is None else float(bound)
        slope = 2 * float(np.abs(gradients).max()) * np.sqrt(model.dimension)
    return cloud.mean(
        lambda first, *second: function.floats(first) - sum(map(function.floats, second)), 2 * slope
    )
