"""Numbers with infinities: ℝ≥0∞, ℕ∞ and EReal."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

from lemmalab.statements.claims.clauses import EXTENDED
from lemmalab.statements.core import sorts
from lemmalab.statements.mathlib import functions as fn
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, deny, either, iff
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import (
    NATURALS,
    NONNEGATIVE_REALS,
    PROPOSITIONS,
    REALS,
    Numbers,
)
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node


class Extended(NamedTuple):
    """`finite` is its value where it is neither ⊤ nor ⊥, and means nothing elsewhere."""

    finite: Scalar
    is_top: Prop = False
    is_bottom: Prop = False

    @property
    def is_finite(self) -> Prop:
        return deny(either(self.is_top, self.is_bottom))

    @property
    def is_positive(self) -> Prop:
        return either(self.is_top, both(self.is_finite, scalars.below(0, self.finite)))

    @property
    def is_negative(self) -> Prop:
        return either(self.is_bottom, both(self.is_finite, scalars.below(self.finite, 0)))

    @property
    def is_zero(self) -> Prop:
        return both(self.is_finite, scalars.equal(self.finite, 0))

    @property
    def real(self) -> Scalar:
        """`toReal`, which is 0 at the infinities."""
        return scalars.choose(self.is_finite, self.finite, 0)


TOP, BOTTOM = Extended(0, is_top=True), Extended(0, is_bottom=True)


class ExtendedNumbers(Carrier):
    """As in Mathlib, 0·∞ = 0, and ⊥ + ⊤ = ⊥."""

    size = math.inf

    def __init__(self, name: str, finite: Numbers, *, has_bottom: bool = False) -> None:
        self.name, self.finite, self.has_bottom = name, finite, has_bottom

    def generic(self) -> tuple[Extended, list[Node]]:
        number, side = current().fresh(self.finite.kind), current().fresh()
        is_bottom = self.has_bottom and scalars.below(side, -1)
        return Extended(number, scalars.below(1, side), is_bottom), [number, side]

    def admits(self, value: Extended) -> Prop:
        return self.finite.admits(value.finite)

    def key(self, value: Extended) -> Hashable:
        if certain(value.is_finite):
            return scalars.rational(value.finite)
        return math.inf if certain(value.is_top) else -math.inf

    def equal(self, first: Extended, second: Extended) -> Prop:
        same_kind = both(iff(first.is_top, second.is_top), iff(first.is_bottom, second.is_bottom))
        return both(same_kind, either(deny(first.is_finite), scalars.equal(first.finite, second.finite)))

    def choose(self, condition: Prop, then: Extended, otherwise: Extended) -> Extended:
        return Extended(
            scalars.choose(condition, then.finite, otherwise.finite),
            PROPOSITIONS.choose(condition, then.is_top, otherwise.is_top),
            PROPOSITIONS.choose(condition, then.is_bottom, otherwise.is_bottom),
        )

    def number(self, value: Extended) -> Scalar:
        if not certain(value.is_finite):
            raise NoMethod("∞ stands where a finite number is needed")
        return value.finite

    def of_number(self, number: Scalar) -> Extended:
        return Extended(number)

    def cast(self, value: Any, source: Carrier) -> Extended:
        return value if isinstance(value, Extended) else Extended(source.number(value))

    def add(self, first: Extended, second: Extended) -> Extended:
        is_bottom = either(first.is_bottom, second.is_bottom)
        is_top = both(deny(is_bottom), either(first.is_top, second.is_top))
        return Extended(scalars.add(first.finite, second.finite), is_top, is_bottom)

    def negate(self, value: Extended) -> Extended:
        return Extended(scalars.negate(value.finite), value.is_bottom, value.is_top)

    def subtract(self, first: Extended, second: Extended) -> Extended:
        if self.has_bottom:
            return self.add(first, self.negate(second))
        difference = scalars.choose(second.is_top, 0, self.finite.subtract(first.finite, second.finite))
        return Extended(difference, both(first.is_top, deny(second.is_top)))

    def multiply(self, first: Extended, second: Extended) -> Extended:
        product, is_infinite = (
            scalars.multiply(first.real, second.real),
            deny(both(first.is_finite, second.is_finite)),
        )
        if is_infinite is False:
            return Extended(product)
        alike = either(
            both(first.is_positive, second.is_positive), both(first.is_negative, second.is_negative)
        )
        unlike = either(
            both(first.is_positive, second.is_negative), both(first.is_negative, second.is_positive)
        )
        return Extended(product, both(is_infinite, alike), self.has_bottom and both(is_infinite, unlike))

    def inverse(self, value: Extended) -> Extended:
        """0⁻¹ is ∞ in ℝ≥0∞, and 0 in EReal."""
        real = value.real
        return Extended(0 if real == 0 else scalars.divide(1, real), not self.has_bottom and value.is_zero)

    def power(self, base: Extended, exponent: Any, exponents: Carrier) -> Extended:
        if self.has_bottom or isinstance(exponents, ExtendedNumbers):
            result: Extended = super().power(base, exponent, exponents)
            return result
        times = exponents.number(exponent)
        is_top = either(
            both(base.is_top, scalars.below(0, times)), both(base.is_zero, scalars.below(times, 0))
        )
        return Extended(scalars.power(base.real, times), is_top)

    def scale(self, factor: Any, value: Extended, factors: Carrier) -> Extended:
        return self.multiply(self.cast(factor, factors), value)

    def at_most(self, first: Extended, second: Extended) -> Prop:
        are_finite = both(first.is_finite, second.is_finite)
        in_order = are_finite is not False and both(are_finite, scalars.at_most(first.finite, second.finite))
        return either(first.is_bottom, second.is_top, in_order)

    def below(self, first: Extended, second: Extended) -> Prop:
        return deny(self.at_most(second, first))

    def maximum(self, first: Extended, second: Extended) -> Extended:
        return self.choose(self.at_most(first, second), second, first)

    def minimum(self, first: Extended, second: Extended) -> Extended:
        return self.choose(self.at_most(first, second), first, second)

    def top(self) -> Extended:
        return TOP

    def bottom(self) -> Extended:
        return BOTTOM if self.has_bottom else Extended(0)


EXTENDED_NONNEGATIVE = ExtendedNumbers("ℝ≥0∞", NONNEGATIVE_REALS)
EXTENDED_NATURALS = ExtendedNumbers("ℕ∞", NATURALS)
EXTENDED_REALS = ExtendedNumbers("EReal", REALS, has_bottom=True)

meaning(sorts.ENNREAL)(lambda: EXTENDED_NONNEGATIVE)
meaning(sorts.ENAT)(lambda: EXTENDED_NATURALS)
meaning(sorts.EREAL)(lambda: EXTENDED_REALS)
meaning(fn.infinity)(lambda: TOP)
meaning(fn.of_real)(lambda x: Extended(scalars.maximum(x, 0)))
meaning(EXTENDED)(EXTENDED_NONNEGATIVE.number)


@meaning(fn.to_real)
def to_real(value: Extended) -> Scalar:
    if value.is_finite is False:
        current().junk("∞.toReal = 0")
    return value.real
