"""Run nodes on one point in Arb's balls: the search's second look, where floats overflow or cancel.

A narrow ball around 0 is taken for 0, which sets `tied`. A value is rigorous as long as that has not
happened. NaN stands for "out of reach".
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq

from lemmalab.witnesses.numbers.truth import ALLOWED_SIGNS
from lemmalab.witnesses.symbolic.nodes import LOOPS, Node, index_of, steps
from lemmalab.witnesses.symbolic.records import required_record
from lemmalab.witnesses.symbolic.sum_bounds import bounded, can_bound

NAN = arb("nan")
MAX_TERMS = 1500
_MAX_CLOSED_TERMS = 200_000
_ZERO, _ONE = arb(0), arb(1)
CONNECTIVES: dict[str, Callable[..., Any]] = {
    "and": lambda p, q: False if False in (p, q) else p and q,
    "or": lambda p, q: True if True in (p, q) else None if None in (p, q) else False,
}
"""On True, False and None for unknown."""
_PLAIN: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: getattr(arb, name) for name in ("min", "max", "pi")},
    **CONNECTIVES,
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
            self.work += dear if node.op == "pow" else 1
            if node.op in _PLAIN:
                values[node] = _PLAIN[node.op](*[values[arg] for arg in node.args])
            elif node.number is not None:
                values[node] = ball_of(node.number)
            elif node.op in ALLOWED_SIGNS:
                values[node] = self._compare(node.op, values[node.args[0]], values[node.args[1]])
            elif node.op in LOOPS:
                values[node] = self._loop(node)
            elif node.op in ("div", "pow", "sign", "floor"):
                values[node] = getattr(self, f"_{node.op}")(*[values[arg] for arg in node.args])
            else:
                record, operands = required_record(node.op), [values[arg] for arg in node.args]
                self.work += 0 if record.is_cheap else dear - 1
                own = record.in_balls
                values[node] = record.required("ball")(*operands) if own is None else own(self, *operands)

    def sign_of(self, ball: arb, size: arb = _ONE) -> int | None:
        if ball > 0:
            return 1
        if ball < 0:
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
        if not abs(exponent) < 1 << 1100:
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
        if self.splits is not None and 0 < self.terms_left < high - low and can_bound(node, low, high):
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

        return bounded(loop, low, high, at, splits)


def whole_number(ball: arb) -> int | None:
    found = ball.unique_fmpz() if abs(ball) < 1 << 20_000 else None
    return None if found is None else int(found)


@lru_cache(maxsize=4096)
def closed_value(node: Node, bits: int = 256) -> arb:
    with ctx.workprec(bits):
        if node.number is not None:
            return ball_of(node.number)
        return Balls({}, _MAX_CLOSED_TERMS if bits <= 256 else MAX_TERMS).value(node)
