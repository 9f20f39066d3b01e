"""Choose among methods that may each give up."""

from collections.abc import Callable
from typing import TypeVar

from lemmalab.witnesses.numbers.effort import SEARCH, Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity

_SHARP = 8e-3
"""A relative error that still prints as under 1%."""
_T = TypeVar("_T")


def sharpest(effort: Effort, *methods: Callable[[], Quantity]) -> Quantity:
    """The first value within 1%, or else the narrowest. A search takes the first that it gets."""
    found, reasons = [], []
    for method in methods:
        try:
            found.append(method())
        except NoMethod as reason:
            reasons.append(reason)
            continue
        if effort.level == SEARCH or found[-1].ball.rad() <= _SHARP * abs(found[-1].ball.mid()):
            return found[-1]
    if not found:
        raise _for_all(reasons)
    return min(found, key=lambda value: value.ball.rad())


def _for_all(reasons: list[NoMethod]) -> NoMethod:
    return NoMethod("; ".join(dict.fromkeys(filter(None, map(str, reasons)))))


def first_that_applies(*methods: Callable[[], _T]) -> _T:
    """List the strongest method first. If none applies, the message has each one's reason."""
    reasons = []
    for method in methods:
        try:
            return method()
        except NoMethod as reason:
            reasons.append(reason)
    raise _for_all(reasons)
