"""The range of values that is left to an ∃ constant."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.quantity import Quantity


class Limit(NamedTuple):
    value: Quantity
    strict: bool = False


class Room(NamedTuple):
    floor: Limit | None = None
    ceiling: Limit | None = None

    def __and__(self, other: Room) -> Room:
        return Room(_tighter(self.floor, other.floor, 1), _tighter(self.ceiling, other.ceiling, -1))

    @property
    def is_empty(self) -> bool:
        """True only when shown."""
        if self.floor is None or self.ceiling is None:
            return False
        width = (self.ceiling.value - self.floor.value).sign()
        return width == -1 or (width == 0 and (self.floor.strict or self.ceiling.strict))

    def described(self, name: str) -> str:
        signs = (self.floor, ">", "≥"), (self.ceiling, "<", "≤")
        return " and ".join(
            f"{name} {strict if limit.strict else weak} {decimal(limit.value.ball, 8)}"
            for limit, strict, weak in signs
            if limit is not None
        )

    def in_whole_numbers(self) -> Room:
        return Room(_whole(self.floor, 1), _whole(self.ceiling, -1))


def _tighter(first: Limit | None, second: Limit | None, inwards: int) -> Limit | None:
    if first is None or second is None:
        return first or second
    order = (second.value - first.value).sign()
    return second if order == inwards or (order == 0 and second.strict) else first


def _whole(limit: Limit | None, inwards: int) -> Limit | None:
    """The nearest whole number within a limit, or the limit itself where its error hides which that is."""
    if limit is not None:
        with suppress(Undecided):
            value = limit.value * inwards
            return Limit(
                (elementary.floor(value) + 1 if limit.strict else elementary.ceiling(value)) * inwards
            )
    return limit
