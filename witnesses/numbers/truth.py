"""Truth values that may be unknown, and comparisons of quantities."""

from collections.abc import Iterable
from typing import NamedTuple

from flint import arb, ctx

from lemmalab.witnesses.numbers.quantity import ARITHMETIC, Grade, Origin, Quantity, method

ALLOWED_SIGNS = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}
"""Of the left side minus the right."""
# How small the error must be, against the sides, for their agreement to count as a tie.
_TIE_IN_INEQUALITY = {Grade.SYMBOLIC: 1e-25, Grade.CERTIFIED: 1e-25, Grade.NUMERICAL: 1e-7}
_TIE_IN_EQUALITY = _TIE_IN_INEQUALITY | {Grade.NUMERICAL: 1e-4, Grade.STATISTICAL: 0.1}


class Truth(NamedTuple):
    """`holds` is None unless the value is established.

    `likely` marks one that is not established and yet has evidence: a tie within tiny errors, or
    a ∀ that was only sampled. `sides` are those of the comparison that decided it.
    """

    holds: bool | None
    origin: Origin = ARITHMETIC
    likely: bool = False
    sides: tuple[Quantity, Quantity] | None = None

    @staticmethod
    def shown(holds: bool | None, name: str, grade: Grade = Grade.CERTIFIED) -> "Truth":
        return Truth(holds, method(name, grade))

    @staticmethod
    def sampled(name: str) -> "Truth":
        return Truth(None, method(name, Grade.NUMERICAL), likely=True)

    def __bool__(self) -> bool:
        raise TypeError("a truth may be unknown: ask whether `holds` is True")

    def negated(self) -> "Truth":
        return Truth(None if self.holds is None else not self.holds, self.origin, sides=self.sides)


def compare(relation: str, lhs: Quantity, rhs: Quantity) -> Truth:
    """The relation is named as its notion is: le, lt, ge, gt, eq or ne."""
    origin, allowed = lhs.origin.merged(rhs.origin), ALLOWED_SIGNS[relation]
    if lhs.is_infinite or rhs.is_infinite:
        return Truth(lhs.is_infinite - rhs.is_infinite in allowed, origin, sides=(lhs, rhs))
    gap = lhs - rhs
    sign = gap.sign()
    if sign is not None:
        return Truth(sign in allowed, origin, sides=(lhs, rhs))
    tolerance = (_TIE_IN_EQUALITY if relation == "eq" else _TIE_IN_INEQUALITY).get(origin.grade, 0)
    # Far out, log(1 + exp(x)) and x agree at any precision that we can afford, and yet they differ.
    can_tie = 0 in allowed and not (gap.recipe is not None and gap.outranges_precision)
    is_tie = can_tie and bool(gap.ball.abs_upper() < tolerance * _size(lhs, rhs) or _keeps_vanishing(gap))
    return Truth(None, origin, is_tie, (lhs, rhs))


def _keeps_vanishing(gap: Quantity) -> bool:
    """In a − b = 0 the sides have no size, but the first error shows that of the terms that cancel."""
    if gap.recipe is None or not gap.ball.rad() < _TIE_IN_INEQUALITY[Grade.CERTIFIED]:
        return False
    return bool(gap.recomputed(ctx.prec + 1024).ball.abs_upper() < gap.ball.rad() * 1e-200)


def _size(lhs: Quantity, rhs: Quantity) -> arb:
    """In 1 + a ≤ 1 + b it is a and b that must be resolved."""
    if lhs.rest is not None and rhs.rest is not None and lhs.rational == rhs.rational:
        return lhs.rest.abs_lower().max(rhs.rest.abs_lower())
    return lhs.ball.abs_lower().max(rhs.ball.abs_lower())


def all_of(truths: Iterable[Truth]) -> Truth:
    """Stops at the first that is false."""
    result = Truth(True)
    for truth in truths:
        if truth.holds is False:
            return truth
        if result.holds and truth.holds:
            result = Truth(True, result.origin.merged(truth.origin), sides=truth.sides)
        else:
            likely = all(part.holds or part.likely for part in (result, truth))
            result = Truth(None, result.origin.merged(truth.origin), likely, truth.sides)
    return result


def any_of(truths: Iterable[Truth]) -> Truth:
    """Stops at the first that is true."""
    result = Truth(False)
    for truth in truths:
        if truth.holds:
            return truth
        holds = False if result.holds is False and truth.holds is False else None
        result = Truth(
            holds,
            result.origin.merged(truth.origin),
            result.likely or truth.likely,
            result.sides or truth.sides,
        )
    return result
