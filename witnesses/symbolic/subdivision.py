"""Show a claim on its whole domain by cutting that into boxes.

A box is done when a hypothesis fails on all of it, or the claim holds on all of it. Intervals alone
never settle a box on whose face an inequality is tight. There the margin is shown to be at least 0 on
that face and to grow inwards, which is the same question about its derivative.
"""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lemmalab.witnesses.symbolic.algebra import derivative, linear_parts, ratio_of, whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.intervals import EVERYTHING, Intervals, span
from lemmalab.witnesses.symbolic.nodes import Node, conjuncts, constant, steps, substituted, variables_in

_MAX_VARIABLES = 4
_MAX_ORDER = 6
_MAX_DERIVATIVE_STEPS = 200
_MAX_FACTORED_STEPS = 60
_FARTHEST = 2**600


class _End(NamedTuple):
    value: Fraction | None = None
    is_open: bool = False


Box: TypeAlias = Mapping[Node, tuple[_End, _End]]


class _OutOfWork(Exception):
    pass


def is_shown(condition: Node, claim: Node, work: int) -> bool:
    """`work` is the number of operations on intervals that it may take."""
    variables = variables_in(condition, claim)
    if len([node for node in variables if node.name in claim.free]) > _MAX_VARIABLES:
        return False
    try:
        return _Prover(work).covers(condition, claim, {node: _ends(node, condition) for node in variables})
    except _OutOfWork:
        return False


def _ends(unknown: Node, condition: Node) -> tuple[_End, _End]:
    """The bounds that hypotheses on this variable alone set, rounded outwards if they are irrational."""
    lows, highs = list[_End](), list[_End]()
    for part in conjuncts(condition):
        parts = (
            linear_parts(part.gap, unknown)
            if part.op in ("le", "lt") and part.free == {unknown.name}
            else None
        )
        if parts is None or not parts[0].number or _may_divide_by_zero(part.gap):
            continue
        limit, is_low = -parts[1] / parts[0], parts[0].number > 0
        if limit.number is not None:
            end = _End(limit.number, part.op == "lt")
        elif math.isfinite(outer := Intervals({}).value(limit)[0 if is_low else 1]):
            end = _End(Fraction(outer))
        else:
            continue
        (lows if is_low else highs).append(_whole_end(end, is_low) if unknown.whole else end)
    return max(lows, default=_End()), min(highs, default=_End())


def _may_divide_by_zero(root: Node, intervals: Intervals | None = None) -> bool:
    """On the box of the intervals, or anywhere. If not, cancelling keeps the value."""
    divisors = (
        node.args[1] if node.op == "div" else node.args[0]
        for node in steps(root)
        if node.op == "div" or (whole_exponent(node) or 0) < 0
    )
    ranges = intervals or Intervals(dict.fromkeys(variables_in(root), EVERYTHING))
    return any(ranges.value(divisor).holds_zero for divisor in divisors)


def is_identity(claim: Node) -> bool:
    """Whether the two sides are one polynomial."""
    ratio = ratio_of(claim.gap) if claim.op in ("eq", "le") else None
    return ratio is not None and ratio.numerator.is_zero() and not _may_divide_by_zero(claim.gap)


def _whole_end(end: _End, is_low: bool) -> _End:
    assert end.value is not None
    inner = math.ceil(end.value) if is_low else math.floor(end.value)
    return _End(Fraction(inner + (1 if is_low else -1) * (end.is_open and inner == end.value)))


def _middle(low: Fraction | None, high: Fraction | None) -> Fraction:
    """0 if it can be, and otherwise halfway, in the logarithm where the ends are far apart."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        return -_middle(-(high or Fraction(0)), None if low is None else -low)
    if high is None:
        if low > _FARTHEST:
            raise _OutOfWork
        return Fraction(1) if low < 1 else low * max(2, math.isqrt(int(low)))
    if high > 16 * max(low, Fraction(1)):
        return Fraction(math.isqrt(int(max(low, Fraction(1)) * high)))
    return Fraction(1) if low < 1 < high else (low + high) / 2


def _halves(box: Box, unknown: Node) -> Iterator[Box]:
    low, high = box[unknown]
    middle = _middle(low.value, high.value)
    below = Fraction(math.floor(middle)) if unknown.whole else middle
    yield {**box, unknown: (low, _End(below))}
    yield {**box, unknown: (_End(below + unknown.whole), high)}


class _Prover:
    def __init__(self, work: int) -> None:
        self._left = work

    def _spend(self, *roots: Node, times: int = 1) -> None:
        self._left -= times * len(steps(*roots)) + 5
        if self._left < 0:
            raise _OutOfWork

    def covers(self, condition: Node, claim: Node, domain: Box) -> bool:
        pending = deque([(domain, 0)])
        while pending:
            box, depth = pending.popleft()
            if any(None not in (low.value, high.value) and low[:1] > high[:1] for low, high in box.values()):
                continue
            wide = [node for node, (low, high) in box.items() if low.value is None or low.value != high.value]
            fixed = {
                node.name: constant(low.value or 0) for node, (low, _) in box.items() if node not in wide
            }
            premise, goal = substituted([condition, claim], fixed)
            self._spend(premise, goal)
            intervals = _intervals(box)
            if intervals.value(premise) is False or intervals.value(goal) is True:
                continue
            if goal.op in ("le", "lt") and self._is_positive(goal.gap, box, goal.op == "lt", _MAX_ORDER):
                continue
            is_inside = intervals.value(premise) is True
            wide = [node for node in wide if node.name in goal.free or not is_inside]
            if not wide or (is_inside and intervals.value(goal) is False):
                return False
            pending.extend((half, depth + 1) for half in _halves(box, wide[depth % len(wide)]))
        return True

    def _is_positive(self, margin: Node, box: Box, strictly: bool, order: int) -> bool:
        self._spend(margin)
        intervals = _intervals(box)
        low, high = intervals.value(margin)
        if low > 0 or (low == 0 and not strictly):
            return True
        if high < 0 or not order or len(steps(margin)) > _MAX_DERIVATIVE_STEPS:
            return False
        return any(
            self._grows_inwards(margin, box, unknown, strictly, order)
            for unknown in variables_in(margin)
            if intervals.is_smooth(margin, unknown.name)
        )

    def _grows_inwards(self, margin: Node, box: Box, unknown: Node, strictly: bool, order: int) -> bool:
        for end, direction in zip(box[unknown], (1, -1), strict=True):
            if end.value is None:
                continue
            [face] = substituted([margin], {unknown.name: constant(end.value)})
            if self._is_positive(face, box, strictly, order - 1):
                rises_strictly = False
            elif strictly and end.is_open and self._is_positive(face, box, False, order - 1):
                rises_strictly = True
            else:
                continue
            # Where the face has room to spare, cutting the box is cheaper than going deeper.
            deeper = (
                order - 1 if face.number == 0 or face.free or None in (e.value for e in box[unknown]) else 0
            )
            if self._is_positive(self._slope(margin, box, unknown) * direction, box, rises_strictly, deeper):
                return True
        return False

    def _slope(self, margin: Node, box: Box, unknown: Node) -> Node:
        """Factored where that keeps its value, since intervals then see its sign."""
        slope = derivative(margin, unknown.name)
        self._spend(slope, times=4)
        ratio = ratio_of(slope) if len(steps(slope)) <= _MAX_FACTORED_STEPS else None
        if ratio is None or len(ratio.numerator) > _MAX_FACTORED_STEPS:
            return slope
        return slope if _may_divide_by_zero(slope, _intervals(box)) else ratio.factored()


def _intervals(box: Box) -> Intervals:
    return Intervals({node: span(low.value, high.value) for node, (low, high) in box.items()})
