"""Derivatives and gradients. As in Mathlib, each is 0 where the function is not differentiable."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lemmalab.statements.mathlib import linear
from lemmalab.statements.mathlib.calculus import derivatives as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, either, reasons, unknown
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.analysis.curves import DIFFERENTIABLE, NO_DERIVATIVE, Curve
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    at,
    branch,
    by_variable,
    out_of_reach,
    unknowns_in,
)
from lemmalab.witnesses.library.calculus.analysis.smoothness import is_off_breaks, repeated_slope
from lemmalab.witnesses.library.calculus.classes.interpolants import Interpolant
from lemmalab.witnesses.library.calculus.maps import (
    Map,
    Point,
    is_real_space,
    is_round,
    map_of,
    region_of,
    require_real,
)
from lemmalab.witnesses.library.calculus.regularity import is_analytic_at, is_holomorphic_at, is_smooth_at
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import TRUE, ZERO, Node, constant


def jacobian_at(function: Map, point: Point) -> list[list[Scalar]]:
    """A row for each coordinate of the value. Within a set, it needs a source of one dimension."""
    if len(function.variables) == len(function.entries) == 1:
        curve = Curve(function.entries[0], function.variables[0], function.domain)
        return [[scalars.plain(curve.derivative_at(point[curve.x]))]]
    is_smooth = is_smooth_at(function, point, DIFFERENTIABLE)
    if reasons(is_smooth) and (names := unknowns_in([is_smooth, *point.values()])):
        current().sketch(names)
        is_smooth = True
    elif reasons(is_smooth):
        is_smooth = certain(is_smooth)
    if is_smooth is False:
        current().junk(NO_DERIVATIVE)
        return [[0] * len(function.variables) for _ in function.entries]
    return [
        [scalars.plain(branch(is_smooth, rate, ZERO)) for rate in _partials(function, entry, point)]
        for entry in function.entries
    ]


def _partials(function: Map, entry: Node, point: Point) -> Sequence[Node]:
    """Where it is differentiable."""
    parts = by_variable(entry, function.variables)
    if parts is not None:
        return [Curve(part, x, function.domain).derivative_at(point[x]) for x, part in parts.items()]
    return [at(rate, point) for rate in function.with_entries(entry).jacobian()[0]]


def _jacobian_within(
    function: Function, within: Members | None, point: Any, *spaces: Carrier
) -> list[list[Scalar]]:
    if isinstance(function, Interpolant) and within is None:
        return [list(function.gradient(point))]
    formulas = map_of(function, spaces[0], spaces[1], within)
    place = formulas.point(point)
    if len(formulas.variables) != 1 and formulas.domain is not TRUE:
        if not certain(both(formulas.has(place), is_off_breaks(formulas.domain, place))):
            raise NoMethod("a derivative within a set is known only inside the set")
        formulas = replace(formulas, domain=TRUE)
    return jacobian_at(formulas, place)


def _gradient(function: Function, within: Members | None, point: Any, space: Carrier) -> Any:
    if not (is_real_space(space) and is_round(space)):
        raise space.lacks("the gradient")
    return space.assembled(iter(_jacobian_within(function, within, point, space, REALS)[0]))


meaning(linear.gradient)(lambda f, x, *, A: _gradient(f, None, x, A))
meaning(notions.gradient_within)(lambda f, s, x, *, A: _gradient(f, s, x, A))


def _derivative(
    times: Scalar, function: Function, within: Members | None, point: Scalar, source: Carrier, target: Carrier
) -> Any:
    if source is target is COMPLEXES and within is None:
        return _complex_derivative(map_of(function, source, target), point, scalars.whole(times))
    require_real(source)
    if isinstance(function, Interpolant) and within is None and times == 1:
        return function.gradient(point)[0]
    formulas, count = map_of(function, source, target, within), scalars.whole(times)
    (x,), place = formulas.variables, formulas.point(point)
    if not count:
        return function(point)
    current().spend(count**3)
    if within is None and (
        formulas.order >= count or all(is_off_breaks(entry, place) is True for entry in formulas.entries)
    ):
        rates = (at(repeated_slope(entry, x, count), place) for entry in formulas.entries)
        return target.assembled(map(scalars.plain, rates))
    for _ in range(count - 1):
        formulas = _derived(formulas)
    return target.assembled(row[0] for row in jacobian_at(formulas, place))


def _complex_derivative(function: Map, argument: Any, times: int = 1) -> Any:
    point = function.point(argument)
    if times != 1:
        if times and not certain(is_analytic_at(function, point)):
            raise NoMethod("a complex function is not shown to be analytic")
        current().spend(times**3)
        rates = (at(repeated_slope(entry, function.variables[0], times), point) for entry in function.entries)
        return COMPLEXES.assembled(map(scalars.plain, rates))
    if (is_holomorphic := is_holomorphic_at(function, point)) is False:
        current().junk(NO_DERIVATIVE)
        return COMPLEXES.numeral(0)
    slopes = (branch(is_holomorphic, at(row[0], point), ZERO) for row in function.jacobian())
    return COMPLEXES.assembled(map(scalars.plain, slopes))


def _derived(function: Map) -> Map:
    """The derivative of a function of one variable, as formulas that hold at its breaks too."""
    (x,), y = function.variables, current().fresh()
    try:
        return function.with_entries(*(at(constant(row[0]), {y: x}) for row in jacobian_at(function, {x: y})))
    except NeedsValue:
        raise out_of_reach("a derivative has no formula", function.entries, function.names) from None


meaning(notions.deriv)(lambda f, x, *, A, B: _derivative(1, f, None, x, A, B))
meaning(notions.deriv_within)(lambda f, s, x, *, A, B: _derivative(1, f, s, x, A, B))
meaning(notions.iterated_deriv)(lambda n, f, x, *, A, B: _derivative(n, f, None, x, A, B))
meaning(notions.iterated_deriv_within)(lambda n, f, s, x, *, A, B: _derivative(n, f, s, x, A, B))


def _frechet(
    field: Carrier, function: Function, within: Members | None, point: Any, maps: LinearMaps
) -> Function:
    if field is maps.source is maps.target is COMPLEXES and within is None:
        return partial(COMPLEXES.multiply, _complex_derivative(map_of(function, field, field), point))
    require_real(field)
    rows = _jacobian_within(function, within, point, maps.source, maps.target)

    def image(step: Any) -> Any:
        along = maps.source.coordinates(step)
        return maps.target.assembled(scalars.total(map(scalars.multiply, row, along)) for row in rows)

    return remembering(image)


meaning(notions.fderiv)(lambda K, f, x, *, result: _frechet(K, f, None, x, result))
meaning(notions.fderiv_within)(lambda K, f, s, x, *, result: _frechet(K, f, s, x, result))


@meaning(notions.UniqueDiffWithinAt)
def _fixes_derivatives(field: Carrier, members: Members, point: Any) -> Prop:
    """On the line, it asks that the set come up to the point."""
    require_real(field)
    region = region_of(members)
    if len(region.variables) == 1:
        curve = Curve(ZERO, region.variables[0], region.domain)
        return curve.is_approached(region.point(point)[curve.x])
    is_inside = both(region.has(region.point(point)), is_off_breaks(region.domain, region.point(point)))
    return either(is_inside, unknown("cannot tell whether a set fixes derivatives on its boundary"))


meaning(notions.UniqueDiffOn)(lambda K, s: s.every(lambda x: _fixes_derivatives(K, s, x)))
