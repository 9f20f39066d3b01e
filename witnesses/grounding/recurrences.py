"""The terms of a recursive sequence at an index that is not a number.

In a step of induction the earlier terms are any values at all. Where a limit is taken, a linear recurrence
is solved: one of first order with any coefficients, and one of second order with constant ones. Another
of first order is followed to a fixed point that attracts it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeAlias

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import certain
from lemmalab.witnesses.grounding.run import INDEX, Induction, NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import derivative, whole_exponent
from lemmalab.witnesses.symbolic.asymptotics.orbits import attractor
from lemmalab.witnesses.symbolic.asymptotics.signs import RIPPLE
from lemmalab.witnesses.symbolic.nodes import ZERO, Node, apply, constant, loop, schedule, steps, substituted
from lemmalab.witnesses.symbolic.satisfying import satisfaction

Formula: TypeAlias = Callable[[Node], Node]
"""From the number of steps taken."""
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
        if self.target.name != "ℝ" or isinstance(value, int):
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
        start, formulas = self._solution
        count = scalars.subtract(index, start)
        value = self.target.assembled(scalars.plain(formula(constant(count))) for formula in formulas)
        for place in range(start):
            is_here = scalars.equal(index, place)
            value = value if is_here is False else self.target.choose(is_here, self.term(place), value)
        return value

    def _solve(self, start: int) -> tuple[int, Sequence[Formula]]:
        """Each coordinate may rest on its own two earlier values only."""
        run, coordinates = current(), self.target.coordinates
        step = run.fresh("nat")
        induction = run.inductions[step] = Induction(start, self)
        following, last, before = (coordinates(self.term(scalars.add(step, start + k))) for k in (1, 0, -1))
        formulas = []
        for place, value in enumerate(map(constant, following)):
            own = constant(last[place]), constant(before[place])
            is_apart = all(x in own or x.name not in value.free for x in induction.variables)
            if not (is_apart and all(x.op == "var" for x in own)):
                raise NoMethod("the coordinates of a recurrence are coupled")
            if _degree(value, own) > 1:
                formulas.append(_orbit(value, own[0], constant(coordinates(self.term(start))[place])))
                continue
            rate, lag = (derivative(value, x.name) for x in own)
            forcing = substituted([value], {x.name: ZERO for x in own})[0]
            first, earlier = (constant(coordinates(self.term(start - k))[place]) for k in (0, 1))
            if lag is ZERO:
                formulas.append(_first_order(step, rate, forcing, first))
            elif step.name in rate.free | lag.free | forcing.free:
                raise NoMethod("a recurrence of second order changes with its index")
            else:
                formulas.append(_second_order(rate, lag, forcing, first, earlier))
        return start, formulas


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


def _first_order(step: Node, rate: Node, forcing: Node, first: Node) -> Formula:
    """Of u(k + 1) = rate·u(k) + forcing."""
    run = current()

    def at(node: Node, point: Node) -> Node:
        return substituted([node], {step.name: point})[0]

    def looped(op: str, body: Callable[[Node], Node], count: Node) -> Node:
        index = run.fresh("int", INDEX)
        return loop(op, index, body(index), ZERO, count - 1)

    def growth(count: Node) -> Node:
        return looped("product", lambda k: at(rate, k), count) if step.name in rate.free else rate**count

    def driven(count: Node) -> Node:
        return growth(count) * (first + looped("sum", lambda k: at(forcing, k) / growth(k + 1), count))

    def chosen(is_zero: Node, then: Formula, otherwise: Formula) -> Formula:
        test = scalars.equal(scalars.plain(is_zero), 0)
        if not isinstance(test, Node):
            return then if test else otherwise
        return lambda count: apply("if", test, then(count), otherwise(count))

    if forcing is ZERO:
        return lambda count: growth(count) * first
    if step.name not in rate.free | forcing.free:
        rest = forcing / (1 - rate)
        return chosen(rate - 1, lambda n: first + n * forcing, lambda n: growth(n) * (first - rest) + rest)
    if step.name not in rate.free:
        return chosen(rate, lambda n: apply("if", apply("eq", n, 0), first, at(forcing, n - 1)), driven)
    if rate.free != {step.name}:
        raise NeedsValue(rate.free)
    if satisfaction(apply("and", apply("le", 0, step), apply("eq", rate, 0))).is_met is not False:
        raise NoMethod("the factor of a recurrence may be 0")
    return driven


def _second_order(rate: Node, lag: Node, forcing: Node, first: Node, earlier: Node) -> Formula:
    """Of u(k + 1) = rate·u(k) + lag·u(k − 1) + forcing."""

    def holds(relation: Callable[[Scalar, Scalar], Any], node: Node) -> bool:
        return certain(relation(scalars.plain(node), 0))

    if forcing is not ZERO and holds(scalars.equal, 1 - rate - lag):
        raise NoMethod("a recurrence is driven at its own frequency")
    rest = ZERO if forcing is ZERO else forcing / (1 - rate - lag)
    now, middle = first - rest, rate / 2
    lead, square = rate * first + lag * earlier + forcing - rest - middle * now, middle**2 + lag
    if holds(scalars.equal, square):
        return lambda n: rest + now * middle**n + lead * n * middle ** apply("max", n - 1, 0)
    if holds(scalars.below, square):
        radius = apply("sqrt", -lag)
        angle, share = apply("acos", middle / radius), lead / apply("sqrt", -square)
        return lambda n: rest + radius**n * (now * apply("cos", angle * n) + share * apply("sin", angle * n))
    root = apply("sqrt", square)
    return lambda n: (
        rest + ((now + lead / root) * (middle + root) ** n + (now - lead / root) * (middle - root) ** n) / 2
    )
