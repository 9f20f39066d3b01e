"""`WithTop` and `WithBot`, and the steps of a discrete order."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

from lemmalab.statements.mathlib.discrete import orders
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, certain
from lemmalab.witnesses.grounding.run import NoMeaning, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import (
    BOTTOM,
    EXTENDED_NATURALS,
    EXTENDED_NONNEGATIVE,
    TOP,
    Extended,
)
from lemmalab.witnesses.library.carriers.numbers import NATURALS, NONNEGATIVE_REALS, REALS, Indices
from lemmalab.witnesses.numbers.effort import NoMethod


class Adjoined(Carrier):
    """The new end absorbs every sum, and every product but that with 0."""

    def __init__(self, points: Carrier, *, is_top: bool) -> None:
        self.points, self.is_top, self.end = points, is_top, TOP if is_top else BOTTOM
        self.name = f"With{'Top' if is_top else 'Bot'} ({points.name})"
        self.size = None if points.size is None else points.size + 1

    def elements(self) -> Sequence[Extended] | None:
        values = self.points.elements()
        return None if values is None else [*map(Extended, values), self.end]

    def adopted(self, value: Any) -> Extended:
        if not isinstance(value, Extended) or not isinstance(value.is_finite, bool):
            raise self.lacks("a value of another sort")
        if not value.is_finite and value != self.end:
            raise self.lacks("the other end")
        return value

    def admits(self, value: Extended) -> Prop:
        return not value.is_finite or self.points.admits(value.finite)

    def key(self, value: Extended) -> Hashable:
        return (self.points.key(value.finite),) if value.is_finite else ()

    def equal(self, first: Extended, second: Extended) -> Prop:
        if first.is_finite and second.is_finite:
            return self.points.equal(first.finite, second.finite)
        return first.is_finite == second.is_finite

    def at_most(self, first: Extended, second: Extended) -> Prop:
        if first.is_finite and second.is_finite:
            return self.points.at_most(first.finite, second.finite)
        return second.is_top or first.is_bottom

    def _lifted(self, operation: str, first: Extended, second: Extended, *, absorbs: bool) -> Extended:
        if first.is_finite and second.is_finite:
            return Extended(getattr(self.points, operation)(first.finite, second.finite))
        return self.end if absorbs else first if first.is_finite else second

    def maximum(self, first: Extended, second: Extended) -> Extended:
        return self._lifted("maximum", first, second, absorbs=self.is_top)

    def minimum(self, first: Extended, second: Extended) -> Extended:
        return self._lifted("minimum", first, second, absorbs=not self.is_top)

    def add(self, first: Extended, second: Extended) -> Extended:
        return self._lifted("add", first, second, absorbs=True)

    def multiply(self, first: Extended, second: Extended) -> Extended:
        zero = self.numeral(0)
        if first.is_finite != second.is_finite and any(certain(self.equal(x, zero)) for x in (first, second)):
            return self.of_number(0)
        return self._lifted("multiply", first, second, absorbs=True)

    def of_number(self, number: Scalar) -> Extended:
        return Extended(self.points.of_number(number))

    def top(self) -> Extended:
        return TOP if self.is_top else Extended(self.points.top())

    def bottom(self) -> Extended:
        return Extended(self.points.bottom()) if self.is_top else BOTTOM


@lru_cache(maxsize=128)
def adjoined(points: Carrier, *, is_top: bool) -> Carrier:
    """Lean takes ℕ∞, ℝ≥0∞ and EReal for such types, so that their values must be the same."""
    if is_top and points in (NATURALS, NONNEGATIVE_REALS):
        return EXTENDED_NATURALS if points is NATURALS else EXTENDED_NONNEGATIVE
    if isinstance(points, Adjoined) and points.points is REALS:
        raise NoMeaning("ℝ with two ends has a meaning only as EReal")
    return Adjoined(points, is_top=is_top)


meaning(orders.WithTop)(lambda points: adjoined(points, is_top=True))
meaning(orders.WithBot)(lambda points: adjoined(points, is_top=False))
meaning(orders.below_top, orders.above_bottom)(lambda value: Extended(value))
meaning(orders.top_as, orders.bottom_as)(lambda other, x: x.finite if certain(x.is_finite) else other)


@meaning(orders.not_top, orders.not_bottom)
def _inside(value: Extended) -> Any:
    if not certain(value.is_finite):
        raise NoMethod("the end of an order is no value inside it")
    return value.finite


@meaning(orders.to_nat)
def _to_nat(value: Extended) -> Scalar:
    if value.is_top is True:
        current().junk("⊤.toNat = 0")
    return value.real


def _step(value: Any, carrier: Carrier, by: int) -> Any:
    """An end stays where it is."""
    if isinstance(carrier, Indices):
        return min(max(value + by, 0), carrier.size - 1)
    if not carrier.is_whole:
        raise carrier.lacks("a step to the next value")
    return carrier.add(value, 1) if by > 0 else carrier.subtract(value, 1)


meaning(orders.succ)(lambda value, *, A: _step(value, A, 1))
meaning(orders.pred)(lambda value, *, A: _step(value, A, -1))
