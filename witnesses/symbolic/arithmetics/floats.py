"""Run nodes on many points at once in floats, each value with a running estimate of its error.

Within its error a value is taken for 0, or a floor's argument for the nearest whole number, so
that ties and junk values show as they would in exact arithmetic. Such a point is marked `shaky`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lemmalab.witnesses.symbolic.arithmetics.balls import closed_value
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    LOOPS,
    PROPOSITIONS,
    Node,
    index_of,
    schedule,
    variable,
)
from lemmalab.witnesses.symbolic.records import ScalarFunction, record_named

ROUNDING = 4e-16
CALL_COST = 1200
"""What starting one operation costs, in rows."""
LONGEST_TABLE = 200_000
_TERMS_PER_CALL = 120_000
_TABLE_REUSES = 50
UNDERFLOW = 1e-290
_LOOSE_ROUNDING = 1e-14
"""The relative error allowed to a function outside numpy, such as scipy's Γ or a user's."""


class Value(NamedTuple):
    value: Any
    error: Any


class Outcome(NamedTuple):
    """Of a proposition. `margin` is positive where it holds, and is at the favourable end of its error."""

    holds: Any
    sure: Any
    margin: Any


def with_rounding(value: Any, error: Any) -> Value:
    return Value(value, error + ROUNDING * abs(value))


def by_differences(function: Callable[..., Any], *operands: Value) -> Value:
    """A function's value, with the error that moving each operand by its own error shows."""
    centre = [operand.value for operand in operands]
    value = np.asarray(function(*centre), float)
    error = _LOOSE_ROUNDING * abs(value) + UNDERFLOW
    for place, (middle, reach) in enumerate(operands):
        if np.any(reach):
            below, above = (
                function(*centre[:place], end, *centre[place + 1 :])
                for end in (middle - reach, middle + reach)
            )
            error = error + np.maximum(abs(below - value), abs(above - value))
    return Value(value, error)


def _product(a: Value, b: Value) -> Value:
    error = (abs(a.value) + a.error) * b.error + abs(b.value) * a.error
    return with_rounding(a.value * b.value, error + UNDERFLOW)


def _both(p: Outcome, q: Outcome) -> Outcome:
    sure = (p.sure & (q.sure | ~p.holds)) | (q.sure & ~q.holds)
    return Outcome(p.holds & q.holds, sure, np.minimum(p.margin, q.margin))


def _either(p: Outcome, q: Outcome) -> Outcome:
    sure = (p.sure & (q.sure | p.holds)) | (q.sure & q.holds)
    return Outcome(p.holds | q.holds, sure, np.maximum(p.margin, q.margin))


_PLAIN: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: with_rounding(a.value + b.value, a.error + b.error),
    "sub": lambda a, b: with_rounding(a.value - b.value, a.error + b.error),
    "mul": _product,
    "neg": lambda x: Value(-x.value, x.error),
    "abs": lambda x: Value(abs(x.value), x.error),
    "min": lambda a, b: Value(np.minimum(a.value, b.value), np.maximum(a.error, b.error)),
    "max": lambda a, b: Value(np.maximum(a.value, b.value), np.maximum(a.error, b.error)),
    "and": _both,
    "or": _either,
}


def _is_closed_number(node: Node) -> bool:
    return not node.free and node.op not in PROPOSITIONS


@lru_cache(maxsize=1024)
def float_steps(*roots: Node) -> tuple[Node, ...]:
    """A closed number is one step, as it comes from a ball."""
    return tuple(schedule(roots, _is_closed_number))


@lru_cache(maxsize=4096)
def closed_float(node: Node) -> Value:
    ball = closed_value(node)
    value = np.float64(float(ball))
    is_exact = ball.is_exact() and ball == float(value)
    return Value(value, np.float64(0 if is_exact else ROUNDING * abs(value) + float(ball.rad()) + UNDERFLOW))


class Floats:
    """The values on a batch of points. Run it with numpy's warnings off.

    `gauge` says for each point what a margin is measured against: 0 the size of the two sides,
    1 nothing, 2 the size of the terms that cancel in it.
    """

    def __init__(self, point: Mapping[Node, Value], rows: int, gauge: Any = 0) -> None:
        self.values: dict[Node, Any] = dict(point)
        self.rows, self.gauge, self.work = rows, gauge, 0
        self.shaky, self.junk = np.zeros(rows, bool), np.zeros(rows, bool)

    def value(self, root: Node) -> Any:
        """A `Value`, or for a proposition an `Outcome`. Its parts may be scalars."""
        if root not in self.values:
            self._run(node for node in float_steps(root) if node not in self.values)
        return self.values[root]

    def column(self, root: Node) -> Array:
        return np.broadcast_to(self.value(root).value, self.rows)

    def _run(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if _is_closed_number(node):
                self.values[node] = closed_float(node)
                continue
            self.work += self.rows + CALL_COST
            result = self._loop(node) if node.op in LOOPS else self._operation(node)
            if node.whole:
                is_exact = result.error < 0.25
                result = Value(np.rint(result.value), np.where(is_exact, 0.0, result.error))
            self.values[node] = result

    def _operation(self, node: Node) -> Any:
        operands = [self.values[arg] for arg in node.args]
        if node.op in _PLAIN:
            return _PLAIN[node.op](*operands)
        record = record_named(node.op)
        if record is not None:
            return self._function(record, operands)
        self.work += 2 * self.rows + CALL_COST
        if node.op in COMPARISONS:
            return self._compare(node.op, *operands)
        if node.op == "floor":
            is_quotient = node.args[0].op == "div" and all(part.whole for part in node.args[0].args)
            return self._floor(operands[0], is_quotient)
        return getattr(self, f"_{node.op}")(*operands)

    def _function(self, record: ScalarFunction, operands: list[Value]) -> Any:
        self.work += 0 if record.breaks is None else 2 * self.rows + CALL_COST
        if record.in_floats is not None:
            return record.in_floats(self, *operands)
        if record.steepness is None:
            return by_differences(record.required("floats"), *operands)
        [x] = operands
        value = record.required("floats")(x.value)
        return with_rounding(value, x.error * record.steepness(x.value, value))

    def _compare(self, relation: str, lhs: Value, rhs: Value) -> Outcome:
        gap, error = rhs.value - lhs.value, lhs.error + rhs.error
        apart = abs(gap) > error
        tie = (abs(gap) <= error) & (error < np.inf)
        if relation in ("le", "lt"):
            holds, margin = (gap > error) | (tie & (relation == "le")), gap + error
        else:
            holds, margin = (tie, error - abs(gap)) if relation == "eq" else (apart, abs(gap) + error)
        size = abs(lhs.value) + abs(rhs.value)
        if np.ndim(self.gauge):
            size = np.where(self.gauge == 0, size, np.where(self.gauge == 1, 1.0, error / ROUNDING))
        return Outcome(holds, apart | (tie & (error == 0)), margin / (size + UNDERFLOW))

    def is_zero(self, x: Value) -> Any:
        zero = (abs(x.value) <= x.error) & (x.error < np.inf)
        if zero.any():
            self.shaky |= zero & (x.error > 0)
        return zero

    def patched(self, result: Value, where: Any, value: Any = 0.0) -> Value:
        if not where.any():
            return result
        return Value(np.where(where, value, result.value), np.where(where, 0.0, result.error))

    def _div(self, a: Value, b: Value) -> Value:
        zero, value = self.is_zero(b), a.value / b.value
        self.junk |= zero
        error = (a.error + abs(value) * b.error) / (abs(b.value) - b.error)
        return self.patched(with_rounding(value, error + UNDERFLOW), zero)

    def _pow(self, base: Value, exponent: Value) -> Value:
        size = abs(base.value)
        if not np.ndim(exponent.value) and exponent.value in range(2, 65) and not exponent.error:
            lower = size if exponent.value == 2 else size ** (exponent.value - 1)
            value = lower * (base.value if exponent.value % 2 else size)
            return with_rounding(value, (exponent.value * lower + base.error) * base.error + UNDERFLOW)
        self.work += 4 * self.rows
        zero, value = self.is_zero(base), size**exponent.value
        spread = abs(exponent.value) * base.error / size + abs(np.log(size)) * exponent.error
        error = np.where(spread < 1, 2 * value * spread + UNDERFLOW, np.nan)
        negative = base.value < -base.error
        if negative.any():
            error = error + negative * value * (4 * exponent.error + ROUNDING)
            value = np.where(negative, value * np.cos(np.pi * (exponent.value % 2)), value)
            self.junk |= negative & (exponent.value % 1 != 0)
        self.junk |= zero & (exponent.value <= exponent.error)
        return self.patched(with_rounding(value, error), zero, abs(exponent.value) <= exponent.error)

    def _sign(self, x: Value) -> Value:
        return Value(np.where(self.is_zero(x), 0.0, np.sign(x.value)), 0 * x.error)

    def _floor(self, x: Value, is_quotient: bool) -> Value:
        nearest = np.rint(x.value)
        tie = abs(x.value - nearest) <= x.error
        self.shaky |= tie & (x.error > (1e-7 if is_quotient else 0))
        return Value(np.where(tie, nearest, np.floor(x.value)), np.where(x.error < 0.25, 0.0, x.error + 1))

    def _if(self, condition: Outcome, then: Value, otherwise: Value) -> Value:
        self.shaky |= ~condition.sure
        return Value(*(np.where(condition.holds, *parts) for parts in zip(then, otherwise, strict=True)))

    def _loop(self, node: Node) -> Value:
        low, high = (np.broadcast_to(self.values[end].value, self.rows) for end in node.args[1:])
        length = np.maximum(high - low + 1, 0)
        self.junk |= length == 0
        length = np.where((abs(low) < 2**52) & (length <= LONGEST_TABLE), length, -1).astype(int)
        is_shared = node.args[0].free <= {node.name} and not node.args[1].free
        value, error = self._tabulated(node, length) if is_shared else self._ragged(node, low, length)
        if node.op == "product":
            error = error * abs(value) + UNDERFLOW
        empty = float(node.op == "product")
        return self.patched(Value(np.where(length < 0, np.nan, value), error), length == 0, empty)

    def _tabulated(self, node: Node, length: Array) -> Value:
        """One running total serves all the points when the terms do not depend on them."""
        size = min(4 ** (1 + int(length.max(initial=1)).bit_length() // 2), LONGEST_TABLE)
        table, cost = _running_totals(node.op, node.name, *node.args[:2], size)
        self.work += cost // _TABLE_REUSES
        last = np.maximum(length - 1, 0)
        return Value(table.value[last], table.error[last])

    def _ragged(self, node: Node, low: Array, length: Array) -> Value:
        """The shortest loops share half of the allowance, and the first long ones the other half."""
        by_length = np.argsort(length, kind="stable")
        taken = np.zeros(self.rows, bool)
        taken[by_length] = np.cumsum(np.maximum(length, 0)[by_length]) <= _TERMS_PER_CALL // 2
        waiting = ~taken & (length <= _TERMS_PER_CALL // 2)
        taken |= waiting & (np.cumsum(length * waiting) <= _TERMS_PER_CALL // 2)
        rows = np.flatnonzero(taken & (length > 0))
        result = Value(np.full(self.rows, np.nan), np.zeros(self.rows))
        if len(rows):
            starts, owners = np.cumsum(length[rows]) - length[rows], np.repeat(rows, length[rows])
            index = low[owners] + (np.arange(len(owners)) - np.repeat(starts, length[rows]))
            point = {arg: _gathered(self.values[arg], owners) for arg in node.inputs[2:]}
            inner = Floats({**point, index_of(node): Value(index, np.float64(0))}, len(index))
            inner._run(node.loop_steps)
            terms, errors = _terms(node.op, node.args[0], inner)
            self.work += inner.work + 4 * len(index)
            result.value[rows] = (np.add if node.op == "sum" else np.multiply).reduceat(terms, starts)
            result.error[rows] = np.add.reduceat(errors, starts)
            self.shaky[owners[inner.shaky]] = True
            self.junk[owners[inner.junk]] = True
        return result


def _gathered(held: Any, rows: Array) -> Any:
    return type(held)(*(part[rows] if np.ndim(part) else part for part in held))


def _terms(op: str, body: Node, floats: Floats) -> Value:
    """The terms of a loop and their errors, which for a product are relative."""
    terms, errors = (np.broadcast_to(part, floats.rows) for part in floats.value(body))
    if op == "product":
        return Value(terms, np.where(terms == 0, 0, errors / abs(terms)) + ROUNDING)
    return Value(terms, errors + 4 * ROUNDING * abs(terms))


@lru_cache(maxsize=16)
def _running_totals(op: str, index: str, body: Node, low: Node, size: int) -> tuple[Value, int]:
    positions = closed_float(low).value + np.arange(size)
    floats = Floats({variable(index, "int"): Value(positions, np.float64(0))}, size)
    terms, errors = _terms(op, body, floats)
    totals = (np.cumsum if op == "sum" else np.cumprod)(terms)
    drift = ROUNDING * np.sqrt(np.arange(size)) * (abs(totals) if op == "sum" else 1)
    return Value(totals, np.cumsum(errors) + drift), floats.work
