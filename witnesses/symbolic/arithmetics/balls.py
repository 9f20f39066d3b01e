"""Run nodes on one point in Arb's balls: the search's second look, where floats overflow or cancel.

A narrow ball around 0 is taken for 0, which sets `tied`. A value is rigorous as long as that has not
happened. NaN stands for "out of reach".
"""

import heapq
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from lemmalab.witnesses.numbers.truth import ALLOWED_SIGNS
from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.nodes import LOOPS, Node, apply, index_of, steps
from lemmalab.witnesses.symbolic.records import record_named, required_record

NAN = arb("nan")
MAX_TERMS = 1500
_MAX_CLOSED_TERMS = 200_000
MAX_INDEX = 10**32
_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow")
_BLOCKS_PER_DOUBLING = 8
_ZERO, _ONE = arb(0), arb(1)
_HUGE_EXPONENT, _HUGE_WHOLE = arb(1 << 1100), arb(1 << 20_000)
CONNECTIVES: dict[str, Callable[..., Any]] = {
    "and": lambda p, q: False if False in (p, q) else p and q,
    "or": lambda p, q: True if True in (p, q) else None if None in (p, q) else False,
}
"""On True, False and None for unknown."""
_BINARY: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul")},
    **{name: getattr(arb, name) for name in ("min", "max")},
    **CONNECTIVES,
}
_PLAIN: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "abs": abs,
    "pi": arb.pi,
    "if": lambda condition, then, otherwise: NAN if condition is None else then if condition else otherwise,
}


def ball_of(number: Fraction) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


class Balls:
    """The values at one point, at the working precision. `tied` says that some ball was taken for 0.

    Loops may have `terms` terms in all. Given `splits`, a longer one is bounded in that many more blocks.
    """

    def __init__(self, point: Mapping[Node, arb], terms: int = MAX_TERMS, splits: int | None = None) -> None:
        self.values: dict[Node, Any] = dict(point)
        self.tied = self.junk = False
        self.work, self.terms_left, self.splits = 0, terms, splits

    def value(self, root: Node) -> Any:
        """A ball, or for a proposition True, False or None."""
        self._run(node for node in steps(root) if node not in self.values)
        return self.values[root]

    def _run(self, nodes: Iterable[Node]) -> None:
        values, dear = self.values, 2 + ctx.prec // 100
        for node in nodes:
            op, args = node.op, node.args
            self.work += dear if op == "pow" else 1
            if op in _BINARY:
                values[node] = _BINARY[op](values[args[0]], values[args[1]])
            elif op in ("div", "pow"):
                values[node] = (self._div if op == "div" else self._pow)(values[args[0]], values[args[1]])
            elif op in _PLAIN:
                values[node] = _PLAIN[op](*[values[arg] for arg in args])
            elif node.number is not None:
                values[node] = ball_of(node.number)
            elif op in ALLOWED_SIGNS:
                values[node] = self._compare(op, values[args[0]], values[args[1]])
            elif op in LOOPS:
                values[node] = self._loop(node)
            elif op in ("sign", "floor"):
                values[node] = (self._sign if op == "sign" else self._floor)(values[args[0]])
            else:
                record, operands = required_record(op), [values[arg] for arg in args]
                self.work += 0 if record.is_cheap else dear - 1
                own = record.in_balls
                values[node] = record.required("ball")(*operands) if own is None else own(self, *operands)

    def sign_of(self, ball: arb, size: arb = _ONE) -> int | None:
        if ball > _ZERO:
            return 1
        if ball < _ZERO:
            return -1
        if ball.is_zero():
            return 0
        if ball.rad() * (1 << ctx.prec // 4) < size.max(_ONE):
            self.tied = True
            return 0
        return None

    def _compare(self, relation: str, lhs: arb, rhs: arb) -> bool | None:
        sign = self.sign_of(lhs - rhs, rhs.abs_lower())
        return None if sign is None else sign in ALLOWED_SIGNS[relation]

    def as_junk(self, value: arb) -> arb:
        self.junk = True
        return value

    def _div(self, dividend: arb, divisor: arb) -> arb:
        return self.as_junk(_ZERO) if self.sign_of(divisor) == 0 else dividend / divisor

    def _pow(self, base: arb, exponent: arb) -> arb:
        sign = self.sign_of(base)
        if sign == 0:
            direction = self.sign_of(exponent)
            return NAN if direction is None else _ZERO if direction > 0 else self.as_junk(arb(direction + 1))
        # Arb squares its way through every bit of a whole exponent.
        if not abs(exponent) < _HUGE_EXPONENT:
            return (exponent * base.log()).exp()
        if sign == -1 and not exponent.is_integer():
            return self.as_junk((-base) ** exponent * exponent.cos_pi())
        return base**exponent

    def _sign(self, value: arb) -> arb:
        sign = self.sign_of(value)
        return NAN if sign is None else arb(sign)

    def _floor(self, value: arb) -> arb:
        if not value.contains_integer() or not value.rad() < 0.25:
            return value.floor()
        nearest = (value.mid() + 0.5).floor()
        return nearest if self.sign_of(value - nearest) == 0 else value.floor()

    def _loop(self, node: Node) -> arb:
        low, high = (whole_number(self.values[end]) for end in node.args[1:])
        if low is None or high is None:
            return NAN
        if self.splits is not None and 0 < self.terms_left < high - low and _can_bound(node, low, high):
            return self._bounded(node, low, high, self.splits)
        self.terms_left -= max(0, high - low + 1)
        self.junk |= high < low
        total, combine = (_ZERO, operator.add) if node.op == "sum" else (_ONE, operator.mul)
        outer, index, allowance = self.values, index_of(node), self.terms_left
        self.values = dict(outer)
        for position in range(low, high + 1):
            # The first term shows what the loops inside it will take.
            if position == low + 1 and (allowance - self.terms_left) * (high - low) > 2 * allowance:
                self.terms_left = -1
            if self.terms_left < 0:
                break
            self.values[index] = arb(position)
            self._run(node.loop_steps)
            total = combine(total, self.values[node.args[0]])
        self.values = outer
        return NAN if self.terms_left < 0 else total

    def _bounded(self, loop: Node, low: int, high: int, splits: int) -> arb:
        known = {node: value for node, value in self.values.items() if loop.name not in node.free}

        def at(node: Node, indices: arb) -> arb:
            balls = Balls({**known, index_of(loop): indices})
            value = balls.value(node)
            self.work += balls.work
            self.terms_left -= 1
            return NAN if balls.junk or balls.tied else value

        return _in_blocks(loop, low, high, at, splits)


def whole_number(ball: arb) -> int | None:
    found = ball.unique_fmpz() if abs(ball) < _HUGE_WHOLE else None
    return None if found is None else int(found)


@lru_cache(maxsize=4096)
def closed_value(node: Node, bits: int = 256) -> arb:
    with ctx.workprec(bits):
        if node.number is not None:
            return ball_of(node.number)
        return Balls({}, _MAX_CLOSED_TERMS if bits <= 256 else MAX_TERMS).value(node)


class _Block(NamedTuple):
    """The one with the largest error sorts first."""

    minus_error: float
    first: int
    last: int
    total: arb


def _can_bound(loop: Node, low: int, high: int) -> bool:
    if max(abs(low), abs(high)) > MAX_INDEX or not _is_smooth(loop.loop_steps):
        return False
    # The bound takes a second derivative, which not every record has.
    slope = derivative(loop.args[0], loop.name)
    return all(_has_derivative(node) for node in steps(slope) if loop.name in node.free)


def _is_smooth(nodes: Iterable[Node]) -> bool:
    """Wherever balls give them a finite value and no junk, which is how `in_balls` marks a break."""
    for node in nodes:
        record = record_named(node.op)
        is_marked = record is not None and (record.breaks is None or record.in_balls is not None)
        if node.op not in _ARITHMETIC and not (is_marked and _has_derivative(node)):
            return False
    return True


def _has_derivative(node: Node) -> bool:
    record = record_named(node.op)
    return record is None or record.derivative is not None


def _in_blocks(loop: Node, low: int, high: int, at: Callable[[Node, arb], arb], splits: int) -> arb:
    """Enclose a sum with too many terms to add up, block by block.

    By Taylor's theorem a block of N terms around m adds up to N·f(m) + f″(ξ)·N(N² − 1)/24, for some ξ in it.
    `at` gives a node's value for a ball of indices, and NaN where that meets a junk value.
    The worst block is halved `splits` times. A product is the exponential of a sum.
    """
    term = loop.args[0] if loop.op == "sum" else apply("log", loop.args[0])
    curvature = derivative(derivative(term, loop.name), loop.name)

    def block(first: int, last: int) -> _Block:
        count, indices = last - first + 1, arb(first).union(last)
        total = count * at(term, arb(first + last) / 2)
        if count > 1:
            is_smooth = at(term, indices).is_finite()
            total += at(curvature, indices) * (count**3 - count) / 24 if is_smooth else arb("nan")
        return _Block(-float(total.rad()), first, last, total)

    blocks = [block(*ends) for ends in _partition(low, high)]
    heapq.heapify(blocks)
    for _ in range(splits):
        _, first, last, _ = blocks[0]
        if first == last:
            break
        heapq.heapreplace(blocks, block(first, (first + last) // 2))
        heapq.heappush(blocks, block((first + last) // 2 + 1, last))
    total = sum((part.total for part in blocks), arb(0))
    return total if loop.op == "sum" else total.exp()


def _partition(low: int, high: int) -> Iterator[tuple[int, int]]:
    """Blocks that are short against their distance from 0."""
    while low <= high:
        last = min(high, low + abs(low) // _BLOCKS_PER_DOUBLING)
        yield low, last
        low = last + 1
