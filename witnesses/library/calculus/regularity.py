"""Continuity, differentiability and higher orders of smoothness."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lemmalab.statements.core.terms import App, Num
from lemmalab.statements.mathlib import linear
from lemmalab.statements.mathlib.calculus import derivatives as notions, topology
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import Code, compiled
from lemmalab.witnesses.grounding.meanings import form, meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, either, implies, unknown
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.library.calculus.analysis.curves import DIFFERENTIABLE
from lemmalab.witnesses.library.calculus.analysis.expressions import at, compared, moving_parts, out_of_reach
from lemmalab.witnesses.library.calculus.analysis.smoothness import ANALYTIC, gaps, is_off_breaks, order_of
from lemmalab.witnesses.library.calculus.maps import (
    Map,
    Point,
    every_pair,
    every_point,
    has_formulas,
    map_of,
    region_of,
    require_real,
)
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS, Indices, Numbers
from lemmalab.witnesses.library.carriers.products import Subtype
from lemmalab.witnesses.library.discrete.carriers.spaces import in_whole, is_alexandrov, is_continuous
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.algebra import ratio_of
from lemmalab.witnesses.symbolic.nodes import TRUE, ZERO, apply
from lemmalab.witnesses.symbolic.satisfying import satisfaction


def is_discrete(carrier: Carrier) -> bool:
    return carrier.is_whole or isinstance(carrier, Indices)


def is_smooth_at(function: Map, point: Point, order: float) -> Prop:
    if function.order >= order:
        return True
    if function.curves is not None:
        return function.every_curve(lambda curve: curve.is_smooth_at(point[curve.x], order))
    whole = replace(function, domain=TRUE)
    if function.domain is not TRUE and is_smooth_at(whole, point, order) is True:
        return True
    rough = [entry for entry in function.entries if order_of(entry, function.names) < order]
    is_off = all_of(is_off_breaks(entry, point) for entry in rough)
    if is_off is False and _breaks_along_a_line(function, point, order):
        return False
    return either(is_off, unknown("a function of several variables may have a break at the point"))


def _breaks_along_a_line(function: Map, point: Point, order: float) -> bool:
    """On one of them it is less smooth, or its slopes along them are not those of a linear map."""
    partials: list[list[Any]] = []
    for direction, curves in function.lines_through(point):
        if any(curve.is_smooth_at(ZERO, order) is False for curve in curves):
            return True
        if order and function.domain is TRUE:
            rates = [curve.derivative_at(ZERO) for curve in curves]
            if len(partials) < len(direction):
                partials.append(rates)
                continue
            for place, rate in enumerate(rates):
                expected = sum(
                    (step * own[place] for step, own in zip(direction, partials, strict=True)), ZERO
                )
                if compared("ne", rate, expected) is True:
                    return True
    return False


def is_smooth(function: Map, order: float) -> Prop:
    if function.order >= order:
        return True
    if function.curves is not None:
        return function.every_curve(lambda curve: curve.is_smooth(order))

    def holds(point: Point) -> Prop:
        return (is_member := function.has(point)) is False or implies(
            is_member, is_smooth_at(function, point, order)
        )

    if any(holds(point) is False for point in _points_on_breaks(function)):
        return False
    return for_all(function.source, lambda value: holds(function.point(value)))


def _points_on_breaks(function: Map) -> Iterator[Point]:
    """Sampled points would all but never lie on one."""
    parts = (part for entry in function.entries for part in moving_parts(entry, function.names))
    for gap in dict.fromkeys(gap for part in parts for gap in gaps(part, function.names)):
        with suppress(NoMethod):
            for found in satisfaction(apply("eq", gap, 0)).points if gap.free <= function.names else ():
                yield {x: found.get(x.name, ZERO) for x in function.variables}


def _regular(
    order: float, function: Function, spaces: tuple[Carrier, Carrier], within: Members | None, *point: Any
) -> Prop:
    """At the point if there is one, and else at every point of the set."""
    source, target = spaces
    if not order and is_alexandrov(source):
        return is_continuous(function, target, within or Members(source, lambda _: True), *point)
    if not order and isinstance(source, Subtype):
        inside = in_whole(within or Members(source, lambda _: True))
        return _regular(order, function, (source.whole, target), inside, *point)
    if not order and is_alexandrov(target) and not isinstance(target, Numbers):
        is_constant = every_pair(source, None, lambda x, y: target.equal(function(x), function(y)))
        return either(is_constant, unknown("cannot tell whether a map to a finite space is continuous"))
    if within is not None and has_formulas(source, target) and within.candidates() is not None:
        # Every point is isolated from a finite set.
        return True
    formulas = map_of(function, source, target, within)
    return is_smooth_at(formulas, formulas.point(point[0]), order) if point else is_smooth(formulas, order)


def _differentiable(
    field: Carrier,
    order: float,
    function: Function,
    spaces: tuple[Carrier, Carrier],
    within: Members | None,
    *point: Any,
) -> Prop:
    if not order or field is not COMPLEXES:
        require_real(REALS if field is COMPLEXES else field)
        return _regular(order, function, spaces, within, *point)
    if spaces != (field, field):
        raise spaces[0].lacks("complex differentiation")
    return _is_holomorphic(map_of(function, *spaces), order, within, *point)


def _is_holomorphic(function: Map, order: float, within: Members | None, *point: Any) -> Prop:
    """It is enough to be analytic at each point, and necessary to be holomorphic at the inner ones."""

    def each(holds: Callable[[Any], Prop]) -> Prop:
        return holds(point[0]) if point else every_point(COMPLEXES, within, holds)

    def is_so_inside(z: Any) -> Prop:
        is_inside = within is None or _is_interior(within, z)
        return is_inside is False or implies(is_inside, is_holomorphic_at(function, function.point(z)))

    if (is_analytic := each(lambda z: is_analytic_at(function, function.point(z)))) is True:
        return True
    is_everywhere = within is None or region_of(within).domain is TRUE
    is_enough = is_everywhere and not (point and order >= 1)
    rest = is_enough or either(is_analytic, unknown("cannot tell whether a function is holomorphic"))
    return both(each(is_so_inside), rest)


def _is_interior(members: Members, argument: Any) -> Prop:
    """False also where its form does not show it."""
    region = region_of(members)
    return both(members(argument), is_off_breaks(region.domain, region.point(argument)))


def _meets_cauchy_riemann(function: Map) -> bool:
    """As formulas, and so wherever it has no break."""
    (a, b), (c, d) = function.jacobian()
    return all((ratio := ratio_of(gap)) is not None and ratio.numerator.is_zero() for gap in (a - d, b + c))


def is_analytic_at(function: Map, point: Point) -> Prop:
    """Of a function from ℂ to ℂ. False also where its form does not show it."""
    return _meets_cauchy_riemann(function) and all_of(
        is_off_breaks(entry, point) for entry in function.entries
    )


def is_holomorphic_at(function: Map, point: Point) -> Prop:
    """Of a function from ℂ to ℂ, by the equations of Cauchy and Riemann."""
    is_real = is_smooth_at(function, point, DIFFERENTIABLE)
    if is_real is False:
        return False
    if function.order < 1 and all_of(is_off_breaks(entry, point) for entry in function.entries) is not True:
        raise out_of_reach(
            "a complex function has a break", [*function.entries, *point.values()], function.names
        )
    (a, b), (c, d) = ([at(rate, point) for rate in row] for row in function.jacobian())
    return both(compared("eq", a, d), compared("eq", b, -c))


def _times(order: Extended) -> float:
    """A formula that is shown here to be 𝒞^∞ is analytic too."""
    inner: Any = order.finite
    return scalars.whole(inner.finite) if certain(order.is_finite) and certain(inner.is_finite) else ANALYTIC


meaning(linear.Continuous)(lambda f, *, A, B: _regular(0, f, (A, B), None))
meaning(topology.ContinuousAt)(lambda f, x, *, A, B: _regular(0, f, (A, B), None, x))
meaning(topology.ContinuousOn)(lambda f, s, *, A, B: _regular(0, f, (A, B), s))
meaning(topology.ContinuousWithinAt)(lambda f, s, x, *, A, B: _regular(0, f, (A, B), s, x))

meaning(linear.Differentiable)(lambda f, *, A, B: _regular(DIFFERENTIABLE, f, (A, B), None))
meaning(notions.DifferentiableOver)(lambda K, f, *, A, B: _differentiable(K, DIFFERENTIABLE, f, (A, B), None))
meaning(notions.DifferentiableAt)(
    lambda K, f, x, *, A, B: _differentiable(K, DIFFERENTIABLE, f, (A, B), None, x)
)
meaning(notions.DifferentiableOn)(lambda K, f, s, *, A, B: _differentiable(K, DIFFERENTIABLE, f, (A, B), s))
meaning(notions.DifferentiableWithinAt)(
    lambda K, f, s, x, *, A, B: _differentiable(K, DIFFERENTIABLE, f, (A, B), s, x)
)

meaning(linear.TwiceSmooth)(lambda f, *, A, B: _differentiable(REALS, 2, f, (A, B), None))
meaning(notions.ContDiff)(lambda K, n, f, *, A, B: _differentiable(K, _times(n), f, (A, B), None))
meaning(notions.ContDiffAt)(lambda K, n, f, x, *, A, B: _differentiable(K, _times(n), f, (A, B), None, x))
meaning(notions.ContDiffOn)(lambda K, n, f, s, *, A, B: _differentiable(K, _times(n), f, (A, B), s))
meaning(notions.ContDiffWithinAt)(
    lambda K, n, f, s, x, *, A, B: _differentiable(K, _times(n), f, (A, B), s, x)
)
meaning(notions.AnalyticAt)(lambda K, f, x, *, A, B: _differentiable(K, ANALYTIC, f, (A, B), None, x))
meaning(notions.AnalyticOn)(lambda K, f, s, *, A, B: _differentiable(K, ANALYTIC, f, (A, B), s))
meaning(notions.AnalyticWithinAt)(lambda K, f, s, x, *, A, B: _differentiable(K, ANALYTIC, f, (A, B), s, x))


@form(notions.HasStrictDerivAt, notions.HasStrictFDerivAt)
def _has_strict_derivative(term: App) -> Code:
    """A derivative is strict where it is continuous."""
    function, rate, point = term.arguments
    is_linear = term.is_a(notions.HasStrictFDerivAt)
    field = rate.sort.children[0] if is_linear else point.sort
    has_it = compiled(App(notions.HasFDerivAt if is_linear else notions.HasDerivAt, *term.arguments))
    is_calm = compiled(App(notions.ContDiffAt, field, Num(1, notions.Smoothness), function, point))
    return lambda bindings: both(
        has_it(bindings), either(is_calm(bindings), unknown("cannot tell whether a derivative is strict"))
    )
