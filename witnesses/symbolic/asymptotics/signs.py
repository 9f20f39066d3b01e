"""The signs of coefficients, which may hold parameters, and the cases that those leave."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import ratio_of, whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.intervals import EVERYTHING, Interval, Intervals, enclosure
from lemmalab.witnesses.symbolic.arithmetics.quantities import quantity_of
from lemmalab.witnesses.symbolic.nodes import (
    ONE,
    ZERO,
    Node,
    apply,
    constant,
    steps,
    substituted,
    variable,
    variables_in,
)
from lemmalab.witnesses.symbolic.proving import asked

_T = TypeVar("_T")
RIPPLE = "≈"
"""How the name begins of a variable that moves with the index, and in the end stays within ±1."""
_MAX_CASES = 40
_MAX_WORK, _MAX_WORK_IN_CASES, _WORK_PER_SIGN = 12_000, 2500, 15
"""In terms that are added up, each of which takes some tens of microseconds."""
_PRUNING_EFFORT = 0.03
_MAX_GATHERED_POWER = 16


class Wavering(NoMethod):
    """The answer turns on something that is only known to be bounded, such as sin x."""


class TooManyCases(Exception):
    """The parameters had better be given values."""


class Signs:
    """The sign of what holds a parameter is assumed, as `path` says. `cases` goes through all paths."""

    def __init__(self, path: Sequence[int] = (), facts: Sequence[Node] = ()) -> None:
        self.path, self.facts = path, facts
        self.products: dict[tuple[Any, Any], Any] = {}
        self.orders: dict[tuple[Any, Any], int] = {}
        """Of pairs of monomials, which hold under these signs only."""
        self.assumed: dict[Node, int] = {}
        self.options: list[Sequence[int]] = []
        self.enclosures: dict[str, Quantity] = {}
        """The sums of series that have no closed form."""
        self.waves: dict[str, Interval] = {}
        """Coefficients that keep moving, within these bounds."""
        self.constants: dict[str, Callable[[], Node]] = {}
        """Numbers that are known to exist. Their values are dear, and may be out of reach."""
        self.work = 0
        self._named: dict[object, Node] = {}
        self._known: dict[Node, int] = {}

    def spend(self, work: int = 1) -> None:
        self.work += work
        if self.work > _MAX_WORK:
            raise NoMethod("an expansion at ∞ is too long")

    def wave(self, key: object, low: float, high: float) -> Node:
        node = self._named.setdefault(key, variable(f"~{len(self._named)}"))
        self.waves[node.name] = Interval(low, high)
        return node

    def constant(self, key: object, value: Callable[[], Node]) -> Node:
        node = self._named.setdefault(key, variable(f"~{len(self._named)}"))
        self.constants.setdefault(node.name, value)
        return node

    def is_steady(self, node: Node) -> bool:
        return not any(name in self.waves or name[0] == RIPPLE for name in node.free)

    def resolved(self, node: Node) -> Node:
        """With the values of its constants. Raises `NoMethod` if one is out of reach."""
        while names := sorted(node.free & self.constants.keys()):
            if names[0] in (node := self.cancelled(node)).free:
                node = substituted([node], {names[0]: self.constants[names[0]]()})[0]
        return node

    def cancelled(self, node: Node) -> Node:
        """In lowest terms, if its divisors are known not to be 0."""
        ratio = ratio_of(node)
        if ratio is None or not all(
            self._known.get(x) or not self.span(x).holds_zero for x in divisors(node)
        ):
            return node
        return ratio.node(ratio.numerator) / ratio.node(ratio.denominator)

    def of(self, node: Node) -> int:
        """With waves in it, a sign that is not 0 also says that it keeps away from 0."""
        if node.number is not None:
            return (node.number.numerator > 0) - (node.number.numerator < 0)
        if node not in self._known:
            self._known[node] = self._by_form(node)
        return self._known[node]

    def _by_form(self, node: Node) -> int:
        first, last = (node.args[0], node.args[-1]) if node.args else (node, node)
        if node.op == "exp":
            return 1
        if node.op == "neg":
            return -self.of(first)
        if node.op in ("mul", "div"):
            return self.of(first) and self.of(first) * self.of(last)
        if node.op == "abs":
            return abs(self.of(first))
        if (power := whole_exponent(node)) is not None and power:
            return self.of(first) if power % 2 else abs(self.of(first))
        if node.op in ("pow", "sqrt") and self.of(first) > 0:
            return 1
        if node.op == "log" and (side := self.of(first)):
            return self.of(first - 1) if side > 0 else -self.of(first + 1)
        return self._by_value(node)

    def _by_value(self, node: Node) -> int:
        if not node.free:
            return _closed_sign(node)
        self.spend(_WORK_PER_SIGN)
        if (number := self.cancelled(node).number) is not None:
            return self.of(constant(number))
        for other, sign in self.assumed.items():
            for side in (1, -1) if other.free == node.free else ():
                if self.cancelled(node - side * other) is ZERO:
                    return side * sign
        with suppress(NoMethod):
            if (resolved := self.resolved(node)) is not node:
                return self.of(resolved)
        if node.free <= self.enclosures.keys():
            return _certain(quantity_of(node, self.enclosures).sign())
        span = self.span(node)
        if not span.holds_zero:
            return 1 if span.low > 0 else -1
        if not self.is_steady(node):
            raise Wavering("a sign keeps changing, or comes near 0 again and again")
        if not node.free.isdisjoint(self.constants):
            raise NoMethod("a sign turns on the sum of a series, which is out of reach")
        options = [sign for sign in (1, -1, 0) if not sign or (span.high > 0 if sign > 0 else span.low < 0)]
        if self.work > _MAX_WORK_IN_CASES:
            raise TooManyCases
        known = (*self.facts, *(signed(*pair) for pair in self.assumed.items()))
        related = tuple(claim for claim in known if claim.free & node.free)
        self.spend(3 * _WORK_PER_SIGN * bool(related))
        options = [s for s in options if not (related and _is_impossible(*related, signed(node, s)))] or [0]
        place = len(self.options)
        self.options.append(options)
        self.assumed[node] = options[self.path[place] if place < len(self.path) else 0]
        return self.assumed[node]

    def span(self, node: Node) -> Interval:
        def bounds(unknown: Node) -> Interval:
            if unknown.name in self.enclosures:
                return enclosure(self.enclosures[unknown.name].ball)
            if unknown.name[0] == RIPPLE:
                return Interval(-1.0, 1.0)
            whole = Interval(0.0, EVERYTHING.high) if unknown.kind == "nat" else EVERYTHING
            return self.waves.get(unknown.name, whole)

        found: Interval = Intervals({x: bounds(x) for x in variables_in(node)}).value(node)
        return found

    def exp(self, node: Node) -> Node:
        """It undoes logarithms, so that the ratio of a geometric sequence stays rational."""
        first, last = (node.args[0], node.args[-1]) if node.args else (node, node)
        if node is ZERO:
            return ONE
        if node.op == "log" and self.of(first) > 0:
            return first
        if node.op == "neg":
            return 1 / self.exp(first)
        if node.op == "add":
            return self.exp(first) * self.exp(last)
        if node.op == "mul" and first.number is not None and last.op == "log":
            return self.exp(last) ** first
        return apply("exp", node)


def divisors(node: Node) -> Iterator[Node]:
    """The factors of all that it divides by, but for exponentials."""
    pending = [
        part.args[part.op == "div"]
        for part in steps(node)
        if part.op == "div" or (whole_exponent(part) or 0) < 0
    ]
    while pending:
        part = pending.pop()
        if part.op in ("mul", "div", "neg") or whole_exponent(part):
            pending += part.args
        elif part.op != "exp":
            yield part


def signed(node: Node, sign: int) -> Node:
    return apply("eq", node, 0) if not sign else apply("lt", 0, node) if sign > 0 else apply("lt", node, 0)


@lru_cache(maxsize=4096)
def _is_impossible(*claims: Node) -> bool:
    return asked(claims, _PRUNING_EFFORT).is_impossible


def _certain(sign: int | None) -> int:
    if sign is None:
        raise Undecided("cannot tell whether a coefficient is 0")
    return sign


@lru_cache(maxsize=4096)
def _closed_sign(node: Node) -> int:
    return _certain(quantity_of(node, {}).sign())


def log(node: Node) -> Node:
    """Of what is not 0. Powers come out of it, so that equal rates of growth look equal."""
    if node.op == "div" and node.args[0] is ONE:
        return times(constant(-1), log(node.args[1]))
    if node.op == "pow" and node.free and whole_exponent(node):
        return times(node.args[1], log(node.args[0]))
    return ZERO if node is ONE else node.args[0] if node.op == "exp" else apply("log", node)


def _is_plain_log(node: Node) -> bool:
    return node.op == "log" and (node.args[0].number or 0) > 0


@lru_cache(maxsize=16_384)
def plus(first: Node, second: Node) -> Node:
    """Logarithms of rationals are gathered, so that equal rates of growth look equal."""
    if _is_plain_log(first) and _is_plain_log(second):
        return log(first.args[0] * second.args[0])
    if first.number is None and (first is times(constant(-1), second)):
        return ZERO
    return times(constant(2), first) if first is second else first + second


@lru_cache(maxsize=16_384)
def times(first: Node, second: Node) -> Node:
    if first.number is None:
        if second.number is None:
            return first * second
        first, second = second, first
    factor = first.number
    if second.number is not None or factor is None:
        return first * second
    if _is_plain_log(second) and factor.denominator == 1 and abs(factor) <= _MAX_GATHERED_POWER:
        return log(second.args[0] ** first)
    if second.op == "mul" and second.args[0].number is not None:
        return times(first * second.args[0], second.args[1])
    return first * second


class Case(NamedTuple, Generic[_T]):
    assumed: dict[Node, int]
    """The signs under which this is the answer."""
    answer: _T
    enclosures: dict[str, Quantity]
    work: int


def cases(question: Callable[[Signs], _T], facts: Sequence[Node] = ()) -> Iterator[Case[_T]]:
    """All values of the parameters that meet the facts fall under exactly one. Some may be impossible."""
    pending: list[tuple[int, ...]] = [()]
    work = 0
    for _ in range(_MAX_CASES):
        signs = Signs(path := pending.pop(), facts)
        answer = question(signs)
        yield Case(signs.assumed, answer, signs.enclosures, signs.work)
        for place in range(len(path), len(signs.options)):
            start = (*path, *[0] * (place - len(path)))
            pending += [(*start, other) for other in range(1, len(signs.options[place]))]
        if not pending:
            return
        if (work := work + signs.work) > _MAX_WORK_IN_CASES:
            break
    raise TooManyCases
