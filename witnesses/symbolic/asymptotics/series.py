"""Exact partial sums, and the sums of series that may hold branches and parameters."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import count

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.intervals import INF, Interval, Intervals
from lemmalab.witnesses.symbolic.asymptotics.differences import antidifference, at, block_sum, is_summable
from lemmalab.witnesses.symbolic.asymptotics.expansions import MINUS, Expansion, X, raised, single
from lemmalab.witnesses.symbolic.asymptotics.germs import Germs, Periodic
from lemmalab.witnesses.symbolic.asymptotics.series_values import series_value
from lemmalab.witnesses.symbolic.asymptotics.signs import Signs
from lemmalab.witnesses.symbolic.nodes import (
    LOOPS,
    ONE,
    PI,
    ZERO,
    Node,
    apply,
    combined,
    constant,
    index_of,
    negation,
    variable,
)
from lemmalab.witnesses.symbolic.records import record_named
from lemmalab.witnesses.symbolic.satisfying import satisfaction
from lemmalab.witnesses.symbolic.translation import node_at

_INDEX = variable("#term", "int")
_STARTS = (1, 2, 4, 8, 16, 64, 256)
_EXACT_DEPTH, _MAX_SUMMANDS, _WORK_PER_SERIES = 12, 24, 200
_ENTIRE = ("add", "sub", "mul", "neg", "exp", "sin", "cos", "sinh", "cosh", "tanh", "atan", "asinh", "erf")
_NAMES = count()


class Settled:
    """Rewrites formulas without their branches and junk values, as they are from the index `start` on."""

    def __init__(self, germs: Germs) -> None:
        self.germs, self.index, self.start = germs, germs.index, 1
        self._known: dict[Node, Node] = {}

    def of(self, node: Node) -> Node:
        if self.index.name not in node.free or node.op == "var":
            return node
        if node not in self._known:
            self._known[node] = self._rewritten(node)
        return self._known[node]

    def _rewritten(self, node: Node) -> Node:
        op, record = node.op, record_named(node.op)
        if op == "if":
            return self.of(node.args[1 if self.truth(node.args[0]) else 2])
        if op == "sum":
            return self._sum(node)
        if record is not None and record.formula is not None:
            return self.of(node_at(record, "formula", *node.args))
        if op in LOOPS:
            raise NoMethod("a product has no closed form here")
        parts = [self.of(part) for part in node.args]
        first, last = parts[0], parts[-1]
        if op in ("abs", "sign"):
            return self.sign(first) * (first if op == "abs" else ONE)
        if op in ("min", "max"):
            return first if self.truth(apply("le", first, last)) == (op == "min") else last
        if op == "floor":
            return self._floor(first)
        if (op == "div" and not self.sign(last)) or (op == "sqrt" and self.sign(first) <= 0):
            return ZERO
        if op == "log":
            return apply("log", self.sign(first) * first) if self.sign(first) else ZERO
        if op == "pow" and (whole_exponent(node) or 0) <= 0:
            return self._power(first, last)
        is_regular = op in (*_ENTIRE, "div", "sqrt", "pow", "factorial", "binomial")
        if not (is_regular or (op == "gamma" and self.sign(first) > 0)):
            raise NoMethod(f"a series with {op} cannot be summed")
        return apply(op, *parts)

    def _power(self, base: Node, exponent: Node) -> Node:
        if not (sign := self.sign(base)):
            return ZERO if self.sign(exponent) else ONE
        if sign > 0 or whole_exponent(base**exponent) is not None:
            return base**exponent
        turn = self.germs.of(apply("cos", PI * exponent))
        if not (self.is_plain(self.germs.of(exponent)) and self.is_plain(turn)):
            raise NoMethod("a series with a real power of a negative number cannot be summed")
        return self.germs.at(turn.terms, self.index) * (-base) ** exponent

    def _floor(self, node: Node) -> Node:
        inner, floor = self.germs.of(node), self.germs.of(apply("floor", node))
        if self.is_plain(floor) and not any(monomial for monomial, _ in floor.terms):
            value = self.germs.at(floor.terms, self.index)
            self.truth(apply("and", apply("le", value, node), apply("lt", node, value + 1)))
            return value
        is_polynomial = inner.error is None and all(self.germs.compare(m) >= 0 for m, _ in inner.terms)
        if not (is_polynomial and self.is_plain(floor)):
            raise NoMethod("a series with a floor cannot be summed")
        return self.germs.at(floor.terms, self.index)

    def _sum(self, node: Node) -> Node:
        body, low, high = node.args[0], node.args[1], self.of(node.args[2])
        index = index_of(node)
        if self.index.name in body.free or low is not ZERO:
            raise NoMethod("a sum inside a series has no closed form here")
        total, start = closed_partial_sum(self.germs.in_terms_of(index), body)
        if not self.truth(apply("le", start, high)):
            raise NoMethod("a sum inside a series has no closed form here")
        return self.of(at(total, index, high + 1))

    def is_plain(self, expansion: Expansion) -> bool:
        """Exact, steady, and made of powers and exponentials, which are positive from 1 on."""
        return expansion.error is None and all(
            self.germs.signs.is_steady(c) and all(scale in (1, X) for scale, _ in monomial)
            for monomial, c in expansion.terms
        )

    def sign(self, node: Node) -> int:
        sign = self.germs.sign_of(node)
        self._hold(apply("lt", 0, sign * node) if sign else apply("eq", node, 0), node)
        return sign

    def truth(self, claim: Node) -> bool:
        if claim.op in ("and", "or"):
            first = self.truth(claim.args[0])
            return first if first is (claim.op == "or") else self.truth(claim.args[1])
        truth, claim = self.germs.truth(claim), apply(claim.op, *map(self.of, claim.args))
        self._hold(claim if truth else negation(claim), claim.gap)
        return truth

    def _hold(self, claim: Node, gap: Node) -> None:
        """Raise `start` until the claim, which turns on the sign of the gap, holds from there on."""
        expansion = self.germs.of(gap)
        if self.index.name not in gap.free or (
            self.is_plain(expansion) and len({self.germs.signs.of(c) for _, c in expansion.terms} - {0}) <= 1
        ):
            return
        if self.is_plain(expansion) and (terms := self.germs.trimmed(expansion).terms):
            # Beside the leading term the others die away, which intervals can see.
            monomial, lead = terms[0]
            share = self.germs.multiply(expansion, single(raised(monomial, MINUS), 1 / lead))
            claim = apply("lt", 0, self.germs.at(share.terms, self.index)) if share.error is None else claim
        self.start = first_index_of(claim, self.index, self.start)


def first_index_of(claim: Node, index: Node, least: int = 1) -> int:
    """One from which on the claim is shown to hold."""
    starts = [start for start in _STARTS if start >= least] if claim.free == {index.name} else []
    for start in starts:
        if Intervals({index: Interval(float(start), INF)}).value(claim):
            return start
    for start in starts[::2]:
        if satisfaction(apply("and", apply("le", start, index), negation(claim))).is_met is False:
            return start
    raise NoMethod("cannot tell from where on the terms of a series follow one formula")


def first_terms(body: Node, index: Node, stop: int, op: str = "add") -> Node:
    return combined(op, (at(body, index, constant(k)) for k in range(stop)), ZERO if op == "add" else ONE)


def closed_partial_sum(germs: Germs, body: Node) -> tuple[Node, int]:
    """The sum of the terms from 0 up to just before the index, and from which index on that formula holds."""
    germs = germs.in_terms_of(germs.index, _EXACT_DEPTH)
    terms, offset, start = _exact_sum(germs, body)
    return germs.at(terms.terms, germs.index) + offset, start


def _exact_sum(germs: Germs, body: Node) -> tuple[Expansion, Node, int]:
    settled = Settled(germs)
    expansion = germs.of(settled.of(body))
    total = antidifference(germs, expansion) if settled.is_plain(expansion) else Expansion((), X)
    if total.error is not None:
        raise NoMethod("a sum has no closed form here")
    # Two analytic formulas that agree far out agree from the start.
    start = settled.start
    return total, first_terms(body, germs.index, start) - germs.at(total.terms, constant(start)), start


def sum_constant(germs: Germs, body: Node) -> Node:
    """The constant in the expansion of the partial sums from 0. If they converge, it is their limit."""
    index = germs.index
    try:
        if germs.of(body).error is None or _has_loop(body):
            with suppress(NoMethod):
                return _exact_sum(germs.in_terms_of(index, _EXACT_DEPTH), body)[1]
        return _by_summands(germs, body)
    except Periodic as found:
        if found.index is not index:
            raise
        return sum_constant(germs.in_terms_of(index), block_sum(body, index, found.period))


def _has_loop(node: Node) -> bool:
    return node.op in LOOPS or any(map(_has_loop, node.args))


def _converges(germs: Germs, body: Node) -> bool:
    order = germs.of(body).order
    return order is None or is_summable(germs, order)


def _by_summands(germs: Germs, body: Node) -> Node:
    """Parameters and numbers are factored out where they can be, so that few series are ever summed."""
    index, settled = germs.index, Settled(germs)
    if not _converges(germs, body):
        raise NoMethod("the constant of a divergent sum is not known")
    tail = at(settled.of(body), index, index + settled.start - 1)
    factors = defaultdict[Node, Node](lambda: ZERO)
    for factor, term in _summands(tail, index.name):
        factors[term] += factor
    parts = factors if all(_converges(germs, term) for term in factors) else {tail: ONE}
    total = first_terms(body, index, settled.start)
    for term, factor in parts.items():
        if term.free - {index.name}:
            raise NoMethod("a series with parameters has no closed form here")
        germs.signs.spend(_WORK_PER_SERIES)
        found = _closed_series(at(term, index, _INDEX))
        if found is None:
            raise NoMethod("a series has neither a closed form nor a bound on its tail")
        germs.signs.enclosures |= found[1]
        total += factor * found[0]
    return total


def _summands(node: Node, name: str) -> list[tuple[Node, Node]]:
    """Each is a factor without the index, and a term with it."""
    if name not in node.free:
        return [(node, ONE)]
    first, last = (node.args[0], node.args[-1]) if node.args else (node, node)
    if node.op in ("add", "sub", "neg"):
        others = [(c if node.op == "add" else -c, term) for c, term in _summands(last, name)]
        return others if node.op == "neg" else [*_summands(first, name), *others]
    if node.op == "div":
        return [(c / last, t) if name not in last.free else (c, t / last) for c, t in _summands(first, name)]
    if node.op == "mul" or whole_exponent(node) == 2:
        left, right = _summands(first, name), _summands(last if node.op == "mul" else first, name)
        if len(left) == 1 or len(right) == 1:
            pairs = [(c * d, s * t) for c, s in left for d, t in right]
            return pairs if len(pairs) <= _MAX_SUMMANDS else [(ONE, node)]
    return [(ONE, node)]


@lru_cache(maxsize=512)
def _closed_series(term: Node) -> tuple[Node, dict[str, Quantity]] | None:
    """From 1 on, of a summable term that meets no branch and no junk value."""
    with suppress(NoMethod, Undecided):
        if (germs := Germs(_INDEX, Signs(), _EXACT_DEPTH)).of(term).error is None:
            return _exact_sum(germs, at(term, _INDEX, _INDEX + 1))[1], {}
    value = series_value(term, _INDEX)
    if value is None or isinstance(value, Node):
        return None if value is None else (value, {})
    name = f"@series{next(_NAMES)}"
    return variable(name), {name: value}
