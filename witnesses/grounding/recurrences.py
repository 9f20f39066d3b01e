"""The terms of a recursive sequence at an index that is not a number.

In a step of induction the earlier terms are any values at all. Where a limit is taken, a linear recurrence
is solved: one of first order with any coefficients, and one of second order with constant ones. Another
of first order is followed to a fixed point that attracts it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Protocol

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.closed_forms import Formula, first_order, iterated, second_order
from lemmalab.witnesses.grounding.run import Induction, NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import derivative, whole_exponent
from lemmalab.witnesses.symbolic.asymptotics.orbits import attractor
from lemmalab.witnesses.symbolic.asymptotics.signs import RIPPLE
from lemmalab.witnesses.symbolic.nodes import ZERO, Node, constant, schedule, steps, substituted

MARGIN = 2
"""A solved recurrence starts so far beyond the horizon, which leaves room for the terms that it rests on."""
_LONGEST_FORMULA, _MOST_BITS = 120, 4000


class Form(Protocol):
    """Some of the values of a carrier that has too many for a few variables to stand for them all."""

    def generic(self) -> tuple[Any, list[Node]]: ...
    def fits(self, value: Any) -> bool: ...


FORMS: list[Callable[[Carrier, Iterable[Any]], Form | None]] = []
"""Each gives a form that fits all of these values, if it knows their carrier."""


class Recurrence:
    """`term` gives any term by the equations, after it has asked `assumed` about an index that is a node."""

    def __init__(self, term: Callable[[Any], Any], target: Carrier, *, is_sequence: bool = True) -> None:
        self.term, self.target, self.is_sequence = term, target, is_sequence
        self._solution: tuple[int, Sequence[Formula]] | None = None
        self._needs: frozenset[str] | None = None
        """Set once solving has begun, to the unknowns whose values might let it succeed."""

    def kept(self, value: Any) -> Any:
        """A real term that has grown long is kept as a ball, so that the recurrence can run on."""
        if not self.target.is_real_line or isinstance(value, int):
            return value
        if isinstance(value, Node):
            is_long = current().is_closed(value) and len(steps(value)) > _LONGEST_FORMULA
        else:
            is_long = value.denominator.bit_length() > _MOST_BITS
        if not is_long:
            return value
        found = scalars.quantity(value)
        return current().enclosing(Quantity.enclosed(found.ball, "ball arithmetic").using(found.origin))

    def takes(self, index: Node) -> bool:
        return current().is_far or self._induction(index) is not None

    def _induction(self, index: Node) -> Induction | None:
        step = scalars.split_offset(index)[0]
        induction = current().inductions.get(step) if isinstance(step, Node) else None
        return induction if induction is not None and induction.owner in (None, self) else None

    def assumed(self, index: Node) -> Any:
        """None where the equations are to be followed."""
        induction = self._induction(index)
        if induction is None:
            return self._solved(index)
        if scalars.split_offset(index)[1] > induction.start:
            return None
        try:
            value, variables = self._generic(induction, scalars.split_offset(index)[0])
        except NoMethod:
            raise NeedsValue(index.free) from None
        induction.variables += variables
        induction.sequences += [self.term] * isinstance(value, Node)
        return value

    def _generic(self, induction: Induction, step: Scalar) -> tuple[Any, list[Node]]:
        for form_of in FORMS if induction.owner is None else ():
            if form := form_of(self.target, map(self.term, range(induction.start + MARGIN))):
                induction.duties.append(lambda: form.fits(self.term(scalars.add(step, induction.start + 1))))
                return form.generic()
        return self.target.generic()

    def _solved(self, index: Node) -> Any:
        if not (current().is_far and self.is_sequence):
            raise NeedsValue(index.free)
        if self._needs is None:
            self._needs = frozenset()
            try:
                self._solution = self._solve(current().horizon + MARGIN)
            except NeedsValue as need:
                self._needs = frozenset(name for name in need.names if name[0] == "?")
            except NoMethod:
                pass
        if self._solution is None:
            raise NeedsValue(self._needs or index.free)
        return _term_at(index, self.target, self.term, *self._solution)

    def _solve(self, start: int) -> tuple[int, Sequence[Formula]]:
        """Each coordinate may rest on its own two earlier values only."""
        run, coordinates = current(), self.target.coordinates
        step = run.fresh("nat")
        induction = run.inductions[step] = Induction(start, self)
        following, last, before = (coordinates(self.term(scalars.add(step, start + k))) for k in (1, 0, -1))
        formulas: list[Formula] = []
        for place, value in enumerate(map(constant, following)):
            own = constant(last[place]), constant(before[place])
            is_apart = all(x in own or x.name not in value.free for x in induction.variables)
            if not (is_apart and all(x.op == "var" for x in own)):
                return self._coupled(start, list(map(constant, following)), list(map(constant, last)))
            if _degree(value, own) > 1:
                formulas.append(_orbit(value, own[0], constant(coordinates(self.term(start))[place])))
                continue
            rate, lag = (derivative(value, x.name) for x in own)
            forcing = substituted([value], {x.name: ZERO for x in own})[0]
            first, earlier = (constant(coordinates(self.term(start - k))[place]) for k in (0, 1))
            if lag is ZERO:
                formulas.append(first_order(step, rate, forcing, first))
            elif step.name in rate.free | lag.free | forcing.free:
                raise NoMethod("a recurrence of second order changes with its index")
            else:
                formulas.append(second_order(rate, lag, forcing, first, earlier))
        return start, formulas

    def _coupled(
        self, start: int, following: Sequence[Node], last: Sequence[Node]
    ) -> tuple[int, Sequence[Formula]]:
        names = frozenset[str]().union(*(x.free for x in following)) - {x.name for x in last}
        if names or any(_degree(x, last) > 1 for x in following):
            raise NeedsValue(names) if names else NoMethod("a recurrence is not linear")
        skipped, formulas = iterated(lambda k: [*_rationals(self.target, self.term(start + k)), 1])
        return start + skipped, formulas[:-1]


def far_power(carrier: Carrier, power: Callable[[int], Any], exponent: Node) -> Any:
    """Of a rational matrix or the like, at a natural exponent that is not a number."""
    try:
        return _term_at(exponent, carrier, power, *iterated(lambda k: _rationals(carrier, power(k))))
    except NoMethod:
        raise NeedsValue(exponent.free) from None


def _rationals(carrier: Carrier, value: Any) -> list[int | Fraction]:
    if set(carrier.kinds()) != {"real"}:
        raise carrier.lacks("a closed form in real numbers")
    return [scalars.rational(x) for x in carrier.coordinates(value)]


def _term_at(
    index: Node, carrier: Carrier, term: Callable[[int], Any], start: int, formulas: Sequence[Formula]
) -> Any:
    count = constant(scalars.subtract(index, start))
    value = carrier.assembled(scalars.plain(formula(count)) for formula in formulas)
    for place in range(start):
        is_here = scalars.equal(index, place)
        value = value if is_here is False else carrier.choose(is_here, term(place), value)
    return value


def _degree(root: Node, unknowns: Sequence[Node]) -> int:
    """As a polynomial in these, going by its form. What is none counts as 2."""
    names = {unknown.name for unknown in unknowns}
    degrees: dict[Node, int] = {}
    for node in schedule([root], lambda node: node.free.isdisjoint(names), into_loops=True):
        parts = [degrees.get(part, 0) for part in node.args]
        if node.free.isdisjoint(names) or node.op == "var":
            degrees[node] = int(node in unknowns)
        elif node.op in ("add", "sub", "neg") or (node.op in ("div", "if") and not parts[node.op == "div"]):
            degrees[node] = max(parts)
        else:
            degrees[node] = sum(parts) if node.op == "mul" or whole_exponent(node) == 1 else 2
    return degrees[root]


def _orbit(step: Node, unknown: Node, first: Node) -> Formula:
    """Of u(k + 1) = step(u(k)). The formula holds a ripple, which only limits can make sense of."""
    run = current()
    if unknowns := frozenset(name for name in step.free | first.free if name[0] == "?"):
        raise NeedsValue(unknowns)
    found = None if first.free or step.free != {unknown.name} else attractor(step, unknown, first)
    if found is None or unknown.whole:
        raise NoMethod("a recurrence is not linear, and is not shown to contract")
    point = found.point if isinstance(found.point, Node) else run.enclosing(found.point)
    return lambda count: point + run.fresh(prefix=RIPPLE) * constant(found.rate) ** count
