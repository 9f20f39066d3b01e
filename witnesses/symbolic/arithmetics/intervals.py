"""Rigorous ranges of nodes over a box, which may be unbounded, with Lean's junk values included.

The ends are floats. Sums and products round outwards, and Arb computes the elementary functions.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flint import arb, ctx

from lemmalab.statements.core.arithmetic import term_of
from lemmalab.witnesses.symbolic.algebra import whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.balls import CONNECTIVES, Balls, ball_of
from lemmalab.witnesses.symbolic.nodes import COMPARISONS, PROPOSITIONS, Node, schedule
from lemmalab.witnesses.symbolic.records import ScalarFunction, record_named
from lemmalab.witnesses.symbolic.translation import node_of, nodes_at

INF = math.inf
_BITS = 256


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def holds_zero(self) -> bool:
        return self.low <= 0 <= self.high


EVERYTHING, _ZERO = Interval(-INF, INF), Interval(0.0, 0.0)


def _hull(*parts: Interval) -> Interval:
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def _around(value: float) -> Interval:
    return Interval(math.nextafter(value, -INF), math.nextafter(value, INF))


def enclosure(ball: arb) -> Interval:
    """It keeps the sign of a ball too small for a float."""
    if not ball.is_finite():
        return EVERYTHING
    centre = float(ball)
    if ball == centre:
        return Interval(centre, centre)
    low, high = _around(float(ball.lower())).low, _around(float(ball.upper())).high
    return Interval(max(low, 0.0) if ball > 0 else low, min(high, 0.0) if ball < 0 else high)


def span(low: Fraction | None, high: Fraction | None) -> Interval:
    return Interval(
        -INF if low is None else enclosure(ball_of(low)).low,
        INF if high is None else enclosure(ball_of(high)).high,
    )


def _sum(a: float, b: float) -> Interval:
    total = a + b
    is_exact = total - a == b and total - b == a
    return Interval(total, total) if is_exact and math.isfinite(total) else _around(total)


def _add(a: Interval, b: Interval) -> Interval:
    return Interval(_sum(a.low, b.low).low, _sum(a.high, b.high).high)


def _negate(x: Interval) -> Interval:
    return Interval(-x.high, -x.low)


def _product(a: float, b: float) -> Interval:
    if a == 0 or b == 0:
        return _ZERO
    product = a * b
    if abs(product) < 2**53 and (1 in (abs(a), abs(b)) or (a.is_integer() and b.is_integer())):
        return Interval(product, product)
    return _around(product)


def _multiply(a: Interval, b: Interval) -> Interval:
    return _hull(*(_product(x, y) for x in a for y in b))


def absolute(x: Interval) -> Interval:
    return Interval(max(x.low, -x.high, 0.0), max(-x.low, x.high))


def increasing(
    function: Callable[[arb], arb], bottom: float = -INF, top: float = INF
) -> Callable[[Interval], Interval]:
    """`bottom` and `top` bound its values."""

    def on_interval(x: Interval) -> Interval:
        low, high = (enclosure(function(arb(end))) if math.isfinite(end) else EVERYTHING for end in x)
        return Interval(max(low.low, bottom), min(high.high, top))

    return on_interval


_exp, _positive_log = increasing(arb.exp, 0.0), increasing(arb.log)


def _inverse(x: Interval) -> Interval:
    if x.low < 0 < x.high:
        return EVERYTHING
    if x.low < 0:
        return _negate(_inverse(_negate(x)))
    return Interval(0.0, INF) if x.low == 0 else _negate(increasing(lambda end: -1 / end, top=0.0)(x))


def log_of_size(x: Interval) -> Interval:
    logarithm = _positive_log(absolute(x))
    return _hull(logarithm, _ZERO) if x.holds_zero else logarithm


def clamped(x: Interval, low: float, high: float) -> Interval:
    return Interval(min(max(x.low, low), high), min(max(x.high, low), high))


def _power(node: Node, base: Interval, exponent: Interval) -> Interval:
    whole = whole_exponent(node)
    if whole is not None and 0 < abs(whole) < 1000:
        is_odd = whole % 2 == 1
        raised = increasing(lambda end: end ** abs(whole), -INF if is_odd else 0.0)(
            base if is_odd else absolute(base)
        )
        return raised if whole > 0 else _inverse(raised)
    size = _exp(_multiply(exponent, _positive_log(absolute(base))))
    if base.holds_zero:
        size = _hull(size, Interval(0.0, float(exponent.holds_zero)))
    return size if base.low >= 0 else _hull(size, _negate(size))


def wave(function: Callable[[arb], arb], slope: Callable[[arb], arb]) -> Callable[[Interval], Interval]:
    """On less than half a period, an extremum lies between ends at which the slope changes sign."""

    def on_interval(x: Interval) -> Interval:
        if not x.high - x.low < 3:
            return Interval(-1.0, 1.0)
        ends, first, last = (
            _hull(*(enclosure(function(arb(end))) for end in x)),
            *(slope(arb(end)) for end in x),
        )
        trough, crest = not (first >= 0 or last <= 0), not (first <= 0 or last >= 0)
        return Interval(-1.0 if trough else max(ends.low, -1.0), 1.0 if crest else min(ends.high, 1.0))

    return on_interval


def _stepwise(function: Callable[[float], float]) -> Callable[[Interval], Interval]:
    return lambda x: Interval(*(float(function(end)) for end in x))


@cache
def range_of(record: ScalarFunction) -> Interval:
    low, high = (
        EVERYTHING if end is None else enclosure(rigorous_ball(node_of(term_of(end))))
        for end in record.bounds
    )
    return Interval(low.low, high.high)


def _recorded(record: ScalarFunction, operands: list[Interval]) -> Interval:
    """By its ends where the function is monotone, and otherwise by one ball over the whole box."""
    if record.in_intervals is not None:
        own: Interval = record.in_intervals(*operands)
        return own
    on_balls, (bottom, top), x = record.required("ball"), range_of(record), operands[0]
    for sign, (start, end) in record.stretches:
        if (start is None or start < x.low) and (end is None or x.high < end):
            if sign > 0:
                return increasing(on_balls, bottom, top)(x)
            return _negate(increasing(lambda at: -on_balls(at), -top, -bottom)(x))
    if not all(math.isfinite(end) for operand in operands for end in operand):
        return Interval(bottom, top)
    return clamped(enclosure(on_balls(*(arb(low).union(high) for low, high in operands))), bottom, top)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": _add,
    "sub": lambda a, b: _add(a, _negate(b)),
    "mul": _multiply,
    "div": lambda a, b: _multiply(a, _inverse(b)),
    "neg": _negate,
    "abs": absolute,
    "min": lambda a, b: Interval(min(a.low, b.low), min(a.high, b.high)),
    "max": lambda a, b: Interval(max(a.low, b.low), max(a.high, b.high)),
    "sign": _stepwise(lambda end: (end > 0) - (end < 0)),
    "floor": _stepwise(lambda end: math.floor(end) if math.isfinite(end) else end),
    **CONNECTIVES,
    "if": lambda condition, a, b: _hull(a, b) if condition is None else a if condition else b,
}


def _compare(relation: str, lhs: Interval, rhs: Interval) -> bool | None:
    if relation in ("le", "lt"):
        if lhs.high < rhs.low or (lhs.high == rhs.low and relation == "le"):
            return True
        return False if lhs.low > rhs.high or (lhs.low == rhs.high and relation == "lt") else None
    if lhs.high < rhs.low or rhs.high < lhs.low:
        return relation == "ne"
    return relation == "eq" if lhs.low == lhs.high == rhs.low == rhs.high else None


@lru_cache(maxsize=4096)
def rigorous_ball(closed: Node) -> arb:
    """NaN unless no narrow ball had to be taken for 0."""
    with ctx.workprec(_BITS):
        balls = Balls({})
        ball = balls.value(closed)
    return arb("nan") if balls.tied else ball


def _is_closed(node: Node) -> bool:
    return not node.free and node.op not in ("and", "or")


class Intervals:
    def __init__(self, box: Mapping[Node, Interval]) -> None:
        self.values: dict[Node, Any] = dict(box)

    def value(self, root: Node) -> Any:
        """An interval, or for a proposition True or False if it is so on the whole box, and else None."""
        with ctx.workprec(64):
            for node in schedule([root], lambda node: node in self.values or _is_closed(node)):
                if node not in self.values:
                    self.values[node] = self._computed(node)
        return self.values[root]

    def _computed(self, node: Node) -> Any:
        if _is_closed(node) and node.op in PROPOSITIONS:
            return _compare(node.op, _ZERO, enclosure(rigorous_ball(node.gap)))
        if _is_closed(node):
            return enclosure(rigorous_ball(node))
        if (record := record_named(node.op)) is not None:
            return _recorded(record, [self.values[arg] for arg in node.args])
        if node.op != "pow" and node.op not in (*COMPARISONS, *_OPERATIONS):
            return EVERYTHING
        operands = [self.values[arg] for arg in node.args]
        if node.op in COMPARISONS:
            return _compare(node.op, *operands)
        return _power(node, *operands) if node.op == "pow" else _OPERATIONS[node.op](*operands)

    def is_smooth(self, root: Node, name: str) -> bool:
        """In one variable, on the whole box."""
        self.value(root)
        moving = schedule([root], lambda node: name not in node.free)
        return all(self._is_smooth_step(node) for node in moving if name in node.free and node.args)

    def _is_smooth_step(self, node: Node) -> bool:
        if (record := record_named(node.op)) is not None:
            breaks = () if record.breaks is None else nodes_at(record, "breaks", *node.args)
            return record.derivative is not None and not any(self.value(part).holds_zero for part in breaks)
        if node.op in ("min", "max", "if", "floor") or node.op not in ("pow", *_OPERATIONS):
            return False
        first, last = self.value(node.args[0]), self.value(node.args[-1])
        if node.op == "pow" and (whole := whole_exponent(node)) is not None:
            return whole > 0 or not first.holds_zero
        if node.op == "pow":
            return bool(first.low > 0)
        return node.op not in ("div", "abs", "sign") or not last.holds_zero
