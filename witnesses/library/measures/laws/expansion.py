"""Write a formula in random variables as a sum of products, of which a named law knows each factor's mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, both, deny, either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.nodes import COMPARISONS, Node, schedule

_MAX_TERMS, _MAX_PIECES = 400, 5


class NoClosedForm(NoMethod):
    def __init__(self) -> None:
        super().__init__("an integral against a named law has no closed form here")


class Factor(NamedTuple):
    """x^power · exp(rate·x + curve·x²) where x is at least `start`, and 0 below it."""

    power: int = 0
    rate: Scalar = 0
    curve: Scalar = 0
    start: Scalar | None = None

    def times(self, other: Factor) -> Factor:
        starts = [start for start in (self.start, other.start) if start is not None]
        return Factor(
            self.power + other.power,
            scalars.add(self.rate, other.rate),
            scalars.add(self.curve, other.curve),
            reduce(scalars.maximum, starts) if starts else None,
        )


UNIT = Factor()
Terms: TypeAlias = dict[tuple[Factor, ...], Scalar]
"""The coefficient of each product, which has a factor for each variable."""


def _collected(terms: Iterable[tuple[tuple[Factor, ...], Scalar]]) -> Terms:
    found: Terms = {}
    for factors, coefficient in terms:
        found[factors] = scalars.add(found.get(factors, 0), coefficient)
    current().spend(len(found))
    if len(found) > _MAX_TERMS:
        raise NoClosedForm
    return {factors: coefficient for factors, coefficient in found.items() if coefficient != 0}


def _sum(*parts: Terms) -> Terms:
    return _collected(term for part in parts for term in part.items())


def _scaled(terms: Terms, factor: Scalar) -> Terms:
    return _collected((factors, scalars.multiply(factor, value)) for factors, value in terms.items())


def _product(first: Terms, second: Terms) -> Terms:
    return _collected(
        (tuple(map(Factor.times, left, right)), scalars.multiply(a, b))
        for left, a in first.items()
        for right, b in second.items()
    )


_REBUILT: Mapping[str, Callable[..., Any]] = {
    "and": both,
    "or": either,
    "if": scalars.choose,
    "le": scalars.at_most,
    "lt": scalars.below,
    "eq": scalars.equal,
    "ne": lambda first, second: deny(scalars.equal(first, second)),
}


def replaced(root: Scalar, old: Node, new: Scalar | Prop) -> Any:
    """With the conditions that this decides taken out."""
    if not isinstance(root, Node):
        return root
    values: dict[Node, Any] = {old: new}
    for node in schedule([root], lambda part: part is old or not old.free <= part.free):
        if node is old or not old.free <= node.free:
            values.setdefault(node, scalars.plain(node))
        elif node.op in _REBUILT or not (node.name or node.op in ("forall", "exists")):
            parts = [values[part] for part in node.args]
            values[node] = (
                _REBUILT[node.op](*parts) if node.op in _REBUILT else scalars.operation(node.op, *parts)
            )
        elif node.op == "var":
            values[node] = node
        else:
            raise NoClosedForm
    return values[root]


def _compared_apart(node: Node) -> Prop | None:
    """A comparison with a minimum or maximum as two comparisons, each of which may have just one variable."""
    for side, extreme in enumerate(node.args if node.op in ("le", "lt") else ()):
        if extreme.op in ("min", "max"):
            other = scalars.plain(node.args[1 - side])
            pairs = ((scalars.plain(part), other)[:: -1 if side else 1] for part in extreme.args)
            parts = [_REBUILT[node.op](*pair) for pair in pairs]
            return both(*parts) if (extreme.op == "min") == bool(side) else either(*parts)
    return None


def _is_nonnegative(node: Node) -> bool:
    if node.op in ("add", "mul", "div"):
        return all(map(_is_nonnegative, node.args))
    is_even = (whole_exponent(node) or 1) % 2 == 0
    return is_even or node.op in ("exp", "abs", "sqrt") or (node.number is not None and node.number >= 0)


class Expansion:
    def __init__(self, variables: Sequence[Node]) -> None:
        self.variables, self.names = variables, frozenset(variable.name for variable in variables)
        self.unit = (UNIT,) * len(variables)

    def _alone(self, place: int, factor: Factor) -> tuple[Factor, ...]:
        return (*self.unit[:place], factor, *self.unit[place + 1 :])

    def _is_constant(self, value: Scalar) -> bool:
        return not isinstance(value, Node) or self.names.isdisjoint(value.free)

    def of(self, root: Scalar, pieces: int = 0) -> Terms:
        """It splits at the innermost kink or jump, until none is left."""
        nodes = schedule([root], self._is_constant) if isinstance(root, Node) else []
        for node in nodes:
            if not self._is_constant(node) and (apart := _compared_apart(node)) is not None:
                return self.of(replaced(root, node, apart), pieces)
        kinks = (n for n in nodes if n.op in (*COMPARISONS, "abs", "max", "min") and not self._is_constant(n))
        kink = next(kinks, None)
        if kink is None:
            return self.smooth(root)
        if pieces == _MAX_PIECES:
            raise NoClosedForm
        inside, then, otherwise = self._cases(kink)
        outside = _sum({self.unit: 1}, _scaled(inside, -1))
        cases = ((inside, then), (outside, otherwise))
        return _sum(*(_product(w, self.of(replaced(root, kink, new), pieces + 1)) for w, new in cases if w))

    def _cases(self, kink: Node) -> tuple[Terms, Scalar | Prop, Scalar | Prop]:
        """The indicator of a set, and what the node is on it and off it."""
        first, last = scalars.plain(kink.args[0]), scalars.plain(kink.args[-1])
        if kink.op == "abs":
            return self._above(first, is_strict=False), first, scalars.negate(first)
        if kink.op in ("max", "min"):
            larger = self._above(scalars.subtract(first, last), is_strict=False)
            return (larger, first, last) if kink.op == "max" else (larger, last, first)
        gap = scalars.subtract(last, first)
        if kink.op in ("le", "lt"):
            return self._above(gap, is_strict=kink.op == "lt"), True, False
        at_zero = _sum(self._above(gap, is_strict=False), _scaled(self._above(gap, is_strict=True), -1))
        return at_zero, kink.op == "eq", kink.op != "eq"

    def _above(self, value: Scalar, *, is_strict: bool) -> Terms:
        """The indicator of where it is at least 0, or positive."""
        if not is_strict and isinstance(value, Node) and _is_nonnegative(value):
            return {self.unit: 1}
        slopes, shift = self.affine(value)
        if len(slopes) > 1:
            raise NoClosedForm
        place, slope = next(iter(slopes.items()), (0, 0))
        holds = (scalars.below if is_strict else scalars.at_most)(0, shift)
        flat = {self.unit: scalars.choose(both(scalars.equal(slope, 0), holds), 1, 0)}
        if slope == 0:
            return _sum(flat)
        root = scalars.divide(scalars.negate(shift), slope)
        rising = {self._beyond(place, root, is_strict): scalars.choose(scalars.below(0, slope), 1, 0)}
        falling: Terms = {self.unit: 1, self._beyond(place, root, not is_strict): -1}
        return _sum(flat, rising, _scaled(falling, scalars.choose(scalars.below(slope, 0), 1, 0)))

    def _beyond(self, place: int, point: Scalar, is_strict: bool) -> tuple[Factor, ...]:
        """A real variable is taken to have no atoms."""
        if self.variables[place].whole and is_strict:
            point = scalars.add(scalars.operation("floor", point), 1)
        elif self.variables[place].whole:
            point = scalars.negate(scalars.operation("floor", scalars.negate(point)))
        return self._alone(place, Factor(start=point))

    def affine(self, value: Scalar) -> tuple[dict[int, Scalar], Scalar]:
        """The slopes by the places of their variables, and the constant."""
        terms, linear = self.smooth(value), {self._alone(i, Factor(1)): i for i in range(len(self.unit))}
        if not terms.keys() <= {*linear, self.unit}:
            raise NoClosedForm
        return {linear[key]: slope for key, slope in terms.items() if key in linear}, terms.get(self.unit, 0)

    def smooth(self, root: Scalar) -> Terms:
        if not isinstance(root, Node):
            return _sum({self.unit: root})
        found: dict[Node, Terms] = {}
        for node in schedule([root], self._is_constant):
            is_constant = self._is_constant(node)
            found[node] = _sum({self.unit: scalars.plain(node)}) if is_constant else self._step(node, found)
        return found[root]

    def _step(self, node: Node, found: Mapping[Node, Terms]) -> Terms:
        if node.op == "var":
            return {self._alone(self.variables.index(node), Factor(1)): 1}
        first, last = found[node.args[0]], found[node.args[-1]]
        if node.op in ("add", "sub"):
            return _sum(first, last if node.op == "add" else _scaled(last, -1))
        if node.op == "neg":
            return _scaled(first, -1)
        if node.op == "mul":
            return _product(first, last)
        if node.op == "div" and self._is_constant(node.args[1]):
            return _scaled(first, scalars.divide(1, scalars.plain(node.args[1])))
        if node.op == "if" and self._is_constant(condition := node.args[0]):
            then = _scaled(found[node.args[1]], scalars.choose(condition, 1, 0))
            return _sum(then, _scaled(last, scalars.choose(condition, 0, 1)))
        if node.op == "exp":
            return self._exponential(first)
        if 0 < (times := whole_exponent(node) or 0) <= _MAX_TERMS:
            return reduce(_product, [first] * times)
        if node.op == "pow" and (base := node.args[0].number) is not None and base > 0:
            return self._exponential(_scaled(last, scalars.operation("log", base)))
        raise NoClosedForm

    def _exponential(self, exponent: Terms) -> Terms:
        factors = []
        for place in range(len(self.unit)):
            rate, curve = (exponent.get(self._alone(place, Factor(power)), 0) for power in (1, 2))
            factors.append(Factor(0, rate, curve))
        simple = {self._alone(place, Factor(power)) for place in range(len(self.unit)) for power in (0, 1, 2)}
        if not exponent.keys() <= simple:
            raise NoClosedForm
        return {tuple(factors): scalars.operation("exp", exponent.get(self.unit, 0))}
