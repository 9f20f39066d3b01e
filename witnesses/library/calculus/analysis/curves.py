"""A real function of one variable on a set: its regularity and its shape, from its cells and its breaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    any_of,
    both,
    deny,
    either,
    implies,
    unknown,
)
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.calculus.analysis.cells import Layout, Stretch, layout_of
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    at,
    branch,
    coefficients,
    compared,
    holds_at,
    unknowns_in,
)
from lemmalab.witnesses.library.calculus.analysis.germs import Side
from lemmalab.witnesses.library.calculus.analysis.signs import is_nonnegative_on, is_not_flat_on
from lemmalab.witnesses.library.calculus.analysis.singular import Limit
from lemmalab.witnesses.library.calculus.analysis.smoothness import (
    is_off_breaks,
    order_of,
    repeated_slope,
    slope,
)
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import TRUE, ZERO, Node, conjuncts, constant

DIFFERENTIABLE = 0.5
"""As an order of smoothness: between 𝒞⁰ and 𝒞¹."""
NO_DERIVATIVE = "a derivative that does not exist is 0"
_ORDERS_COMPARED = 5
"""Two branches that agree this far at a break, and differ as formulas, are left undecided."""


def span_of(domain: Node, x: Node) -> Stretch | None:
    """Its interior, if the condition is written as that of an interval."""
    span = Stretch()
    for part in conjuncts(domain):
        if x.name not in part.free:
            span = span.within(Stretch(guard=part is TRUE or part))
            continue
        if part.op not in ("le", "lt"):
            return None
        small, large = part.args
        is_ball = small.op == "abs" and x.name not in large.free
        for gap in (large - small.args[0], large + small.args[0]) if is_ball else (part.gap,):
            terms = coefficients(gap, x) or ()
            if len(terms) != 2 or not terms[1].number:
                return None
            end = terms[0] if terms[1].number == -1 else -terms[0] / terms[1]
            span = span.within(Stretch((end,)) if terms[1].number > 0 else Stretch((), (end,)))
    return span


@dataclass(frozen=True)
class Curve:
    formula: Node
    x: Node
    domain: Node = TRUE
    """The condition on x within which every question is asked."""

    @cached_property
    def order(self) -> float:
        return order_of(self.formula, frozenset([self.x.name]))

    @cached_property
    def span(self) -> Stretch | None:
        return span_of(self.domain, self.x)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.formula, self.x, self.span or Stretch())

    def __call__(self, point: Node) -> Node:
        return at(self.formula, {self.x: point})

    def has(self, point: Node) -> Prop:
        return holds_at(self.domain, {self.x: point})

    def sides(self, point: Node) -> Iterator[tuple[Side, Prop]]:
        """Those from which the domain may come up to the point, each with whether it does."""
        for direction in (-1, 1):
            side = Side(self.x, point, direction)
            if (is_reached := side.holds(self.domain)) is not False:
                yield side, is_reached

    def is_approached(self, point: Node) -> Prop:
        return any_of(is_reached for _, is_reached in self.sides(point))

    def _at_breaks(self, holds: Callable[[Node], Prop]) -> Prop:
        members = ((point, self.has(point)) for point in self.layout.breaks)
        return all_of(is_member is False or implies(is_member, holds(point)) for point, is_member in members)

    # Regularity

    def _is_smooth_beside(self, point: Node, order: float) -> Prop:
        """By the branches on its two sides."""
        sides = [(side, is_reached, side.germ(self.formula)) for side, is_reached in self.sides(point)]
        claims = [implies(reached, side.limit(germ).equals(self(point))) for side, reached, germ in sides]
        if False in claims or not order:
            return both(*claims)
        guards = [is_reached for _, is_reached, _ in sides]
        if order == DIFFERENTIABLE:
            return both(*claims, _agree(guards, [side.derivative(germ) for side, _, germ in sides]))
        for times in range(1, int(min(order, _ORDERS_COMPARED)) + 1):
            limits = [side.limit(repeated_slope(germ, self.x, times)) for side, _, germ in sides]
            claims.append(_agree(guards, limits))
            if claims[-1] is False:
                return False
        if order > _ORDERS_COMPARED:
            germs = [germ for _, _, germ in sides]
            is_regular = all_of(is_off_breaks(germ, {self.x: point}, is_branch=True) for germ in germs)
            is_one = len(germs) < 2 or self._is_one_formula(*germs)
            claims.append(either(both(is_regular, is_one), unknown("two branches meet to a high order")))
        return both(*claims)

    def _is_one_formula(self, first: Node, second: Node) -> Prop:
        terms = coefficients(first - second, self.x)
        return terms is not None and all_of(compared("eq", term, 0) for term in terms)

    def _breaks_around(self, point: Node) -> list[Node] | None:
        """None for a point that is known, or where they cannot be found."""
        try:
            return list(layout_of(self.formula, self.x).breaks) if unknowns_in([point]) else None
        except (NeedsValue, NoMethod):
            return None

    def is_smooth_at(self, point: Node, order: float) -> Prop:
        """Within the domain, whether or not the point lies in it."""
        if self.order >= order or (is_off := is_off_breaks(self.formula, {self.x: point})) is True:
            return True
        if (breaks := self._breaks_around(point)) is not None:
            return all_of(implies(compared("eq", point, b), self._is_smooth_beside(b, order)) for b in breaks)
        if unknowns_in([point]):
            return either(is_off, unknown("a function may have a break at the point"))
        return self._is_smooth_beside(point, order)

    def is_smooth(self, order: float) -> Prop:
        if self.order >= order:
            return True
        try:
            return self._at_breaks(lambda point: self._is_smooth_beside(point, order))
        except NoMethod:
            return for_all(
                REALS, lambda y: implies(self.has(constant(y)), self.is_smooth_at(constant(y), order))
            )

    def derivative_at(self, point: Node) -> Node:
        """`derivWithin`: 0 where there is none, and at a point that the domain does not come up to."""
        if (is_approached := self.is_approached(point)) is False:
            return _junk("derivWithin is 0 at an isolated point")
        return branch(is_approached, self._approached_derivative(point), ZERO)

    def _approached_derivative(self, point: Node) -> Node:
        usual = replace(self, formula=slope(self.formula, self.x))
        if self.order >= 1 or is_off_breaks(self.formula, {self.x: point}) is True:
            return usual(point)
        if not unknowns_in([point]):
            return self._derivative_beside(point)
        value, breaks = usual(point), self._breaks_around(point)
        if breaks is None:
            current().sketch(unknowns_in([value, point]))
        for place in breaks or ():
            if (
                compared("eq", own := self._derivative_beside(place, is_noted=False), usual(place))
                is not True
            ):
                value = branch(compared("eq", point, place), own, value)
        return value

    def _derivative_beside(self, point: Node, *, is_noted: bool = True) -> Node:
        if (is_smooth := self._is_smooth_beside(point, DIFFERENTIABLE)) is False:
            return _junk(NO_DERIVATIVE) if is_noted else ZERO
        value = ZERO
        for side, is_reached in self.sides(point):
            value = branch(is_reached, side.derivative(side.germ(self.formula)).value, value)
        return branch(is_smooth, value, ZERO)

    # Shape, on an interval

    def _on_cells(self, times: int, *, strictly: bool = False) -> Prop:
        """That this derivative is never negative in a cell."""
        rates = [(cell.stretch, repeated_slope(cell.formula, self.x, times)) for cell in self.layout.cells]
        claim = all_of(is_nonnegative_on(rate, self.x, stretch) for stretch, rate in rates)
        if claim is False or not strictly:
            return claim
        return both(claim, all_of(is_not_flat_on(rate, self.x, stretch) for stretch, rate in rates))

    def rises(self, *, strictly: bool = False) -> Prop:
        def jumps_up(point: Node) -> Prop:
            return all_of(
                implies(is_reached, self._lies_above(side, side.direction))
                for side, is_reached in self.sides(point)
            )

        claim = self.order >= 0 or self._at_breaks(jumps_up)
        return claim is not False and both(claim, self._on_cells(1, strictly=strictly))

    def _lies_above(self, side: Side, sign: int) -> Prop:
        """Whether the limit is finite and at least the value at the point, or for the sign −1 at most."""
        limit = side.limit(side.germ(self.formula))
        return both(limit.is_finite, compared("le", *(self(side.point), limit.value)[::sign]))

    def is_convex(self, *, strictly: bool = False) -> Prop:
        claim = self.order >= 1 or self._at_breaks(self._bends_up)
        return claim is not False and both(claim, self._on_cells(2, strictly=strictly))

    def _bends_up(self, point: Node) -> Prop:
        """At an end, the value may jump up."""
        sides = list(self.sides(point))
        at_ends = all_of(implies(is_reached, self._lies_above(side, -1)) for side, is_reached in sides)
        if len(sides) < 2 or at_ends is False:
            return at_ends
        left, right = (side.derivative(side.germ(self.formula)) for side, _ in sides)
        is_turned = both(left.is_finite, right.is_finite, compared("le", left.value, right.value))
        is_inside = all_of(is_reached for _, is_reached in sides)
        return both(at_ends, implies(is_inside, both(self._is_smooth_beside(point, 0), is_turned)))

    def is_lipschitz(self, limit: Node) -> Prop:
        """With a constant that is not negative."""
        if (is_continuous := self.is_smooth(0)) is False:
            return False
        rates = [(cell.stretch, slope(cell.formula, self.x)) for cell in self.layout.cells]
        margins = ((stretch, margin) for stretch, rate in rates for margin in (limit - rate, limit + rate))
        return both(is_continuous, all_of(is_nonnegative_on(m, self.x, stretch) for stretch, m in margins))

    def is_nonnegative(self) -> Prop:
        ends = [*self.span.lows, *self.span.highs] if self.span is not None else []
        points = [*ends, *(self.layout.breaks if self.order < 0 else ())]
        claim = all_of(implies(self.has(point), compared("le", 0, self(point))) for point in points)
        return claim is not False and both(claim, self._on_cells(0))

    def _is_stationary_at(self, point: Node) -> Prop:
        """Of a continuous function: that it does not set off downwards into the domain."""
        sides = list(self.sides(point))
        if self.order >= 1 and [is_reached for _, is_reached in sides] == [True, True]:
            return compared("eq", at(slope(self.formula, self.x), {self.x: point}), 0)
        rates = ((side, reached, side.derivative(side.germ(self.formula))) for side, reached in sides)
        return all_of(
            implies(
                reached,
                compared("le", 0, side.direction * rate.value)
                if rate.is_finite is True
                else deny(side.signs(side.germ(self.formula - self(point))).negative),
            )
            for side, reached, rate in rates
        )

    def is_least_at(self, point: Node) -> Prop:
        """The point need not lie in the domain. An equation for its slope is far easier to solve for."""
        is_member, excess = self.has(point), replace(self, formula=self.formula - self(point))
        if self.order < 0 or is_member is False or not unknowns_in([self.formula, point]) - {self.x.name}:
            return excess.is_nonnegative()
        is_stationary, is_convex = self._is_stationary_at(point), both(is_member, self.is_convex())
        if self.domain is TRUE and 0 < len(coefficients(self.formula, self.x) or ()) <= 3:
            return both(is_stationary, is_convex)
        return both(implies(is_member, is_stationary), either(is_convex, excess.is_nonnegative()))

    def is_locally_least_at(self, point: Node) -> Prop:
        excess = self.formula - self(point)
        is_stationary = self.order < 1 or self._is_stationary_at(point)
        return is_stationary is not False and both(
            is_stationary,
            all_of(
                implies(is_reached, deny(side.signs(side.germ(excess)).negative))
                for side, is_reached in self.sides(point)
            ),
        )


def _agree(guards: list[Prop], limits: list[Limit]) -> Prop:
    exist = all_of(implies(guard, limit.is_finite) for guard, limit in zip(guards, limits, strict=True))
    if len(limits) < 2 or exist is False:
        return exist
    return both(exist, implies(both(*guards), compared("eq", limits[0].value, limits[1].value)))


def _junk(convention: str) -> Node:
    current().junk(convention)
    return ZERO
