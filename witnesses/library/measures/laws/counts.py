"""Laws on ℕ with infinitely many atoms."""

import math
from collections.abc import Sequence

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, both
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.measures.laws.expansion import Factor, NoClosedForm
from lemmalab.witnesses.library.measures.laws.law import Law

_MAX_LISTED = 200


def _stirling_numbers(power: int) -> Sequence[int]:
    """The coefficients of n^power in the falling factorials of n."""
    row = [1]
    for _ in range(power):
        row = [k * here + before for k, (here, before) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return row


class Count(Law):
    on, parameter_count = NATURALS, 1

    def chance(self, count: int) -> Scalar:
        raise NotImplementedError

    def falling_moment(self, order: int, base: Scalar) -> Scalar:
        """The mean of n(n - 1)…(n - order + 1)·base^n."""
        raise NotImplementedError

    def mean_of(self, factor: Factor) -> Scalar:
        start = 0 if factor.start is None else scalars.whole(factor.start)
        if factor.curve != 0 or start > _MAX_LISTED or self.converges(factor, 1) is False:
            raise NoClosedForm
        current().spend(max(start, 0))
        base = scalars.operation("exp", factor.rate)
        whole = scalars.total(
            scalars.multiply(times, self.falling_moment(order, base))
            for order, times in enumerate(_stirling_numbers(factor.power))
        )
        early = (
            scalars.product([n**factor.power, scalars.power(base, n), self.chance(n)]) for n in range(start)
        )
        return scalars.subtract(whole, scalars.total(early))


class Poisson(Count):
    name = "poisson"

    def are_parameters_valid(self) -> Prop:
        return scalars.below(0, self.parameters[0])

    def converges(self, factor: Factor, side: int) -> Prop:
        if factor.curve != 0:
            raise NoClosedForm
        return True

    def chance(self, count: int) -> Scalar:
        (rate,) = self.parameters
        size = scalars.divide(scalars.power(rate, count), math.factorial(count))
        return scalars.multiply(scalars.operation("exp", scalars.negate(rate)), size)

    def falling_moment(self, order: int, base: Scalar) -> Scalar:
        (rate,) = self.parameters
        growth = scalars.operation("exp", scalars.multiply(rate, scalars.subtract(base, 1)))
        return scalars.multiply(scalars.power(scalars.multiply(rate, base), order), growth)


class Geometric(Count):
    """The failures before the first success, by the chance of a success."""

    name = "geometric"

    def are_parameters_valid(self) -> Prop:
        return both(scalars.below(0, self.parameters[0]), scalars.below(self.parameters[0], 1))

    def _ratio(self, base: Scalar) -> Scalar:
        return scalars.multiply(scalars.subtract(1, self.parameters[0]), base)

    def converges(self, factor: Factor, side: int) -> Prop:
        if factor.curve != 0:
            raise NoClosedForm
        return (
            side < 0
            or factor.rate == 0
            or scalars.below(self._ratio(scalars.operation("exp", factor.rate)), 1)
        )

    def chance(self, count: int) -> Scalar:
        return scalars.multiply(scalars.power(self._ratio(1), count), self.parameters[0])

    def falling_moment(self, order: int, base: Scalar) -> Scalar:
        ratio = self._ratio(base)
        top = scalars.product([math.factorial(order), self.parameters[0], scalars.power(ratio, order)])
        return scalars.divide(top, scalars.power(scalars.subtract(1, ratio), order + 1))
