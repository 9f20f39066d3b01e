"""Laws on ℕ with infinitely many atoms."""

import math
from collections.abc import Sequence

from lemmalab.statements.core.sorts import NAT, REAL, Fn
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.functions import factorial
from lemmalab.statements.mathlib.limits import Summable, tsum
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.propositions import Prop, both
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.measures.laws.expansion import Factor, NoClosedForm
from lemmalab.witnesses.library.measures.laws.law import Law
from lemmalab.witnesses.library.measures.measure import Mean, RealFunction

_MAX_LISTED = 200
_TERMS, _COUNT = Var("terms", Fn(NAT, REAL)), Var("count", NAT)


def _stirling_numbers(power: int) -> Sequence[int]:
    """The coefficients of n^power in the falling factorials of n."""
    row = [1]
    for _ in range(power):
        row = [k * here + before for k, (here, before) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return row


class Count(Law):
    on, parameter_count = NATURALS, 1

    def summed_up(self, function: RealFunction) -> Mean:
        given = {_TERMS.name: function}
        exists = evaluated(Summable(_TERMS), given)
        return Mean(0 if exists is False else evaluated(tsum(_TERMS), given), exists)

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
            scalars.product([n**factor.power, scalars.power(base, n), self.density(n)]) for n in range(start)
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

    def plus(self, other: Law) -> Law | None:
        return (
            Poisson(scalars.add(self.parameters[0], other.parameters[0]))
            if isinstance(other, Poisson)
            else None
        )

    def density(self, point: Scalar) -> Scalar:
        (rate,) = self.parameters
        size = scalars.divide(scalars.power(rate, point), evaluated(factorial(_COUNT), {_COUNT.name: point}))
        return scalars.multiply(scalars.operation("exp", scalars.negate(rate)), size)

    def falling_moment(self, order: int, base: Scalar) -> Scalar:
        (rate,) = self.parameters
        growth = scalars.operation("exp", scalars.multiply(rate, scalars.subtract(base, 1)))
        return scalars.multiply(scalars.power(scalars.multiply(rate, base), order), growth)


class Geometric(Count):
    """The failures before the first success, by the chance of a success."""

    name = "geometric"

    @property
    def successes(self) -> int:
        return 1

    def plus(self, other: Law) -> Law | None:
        if not isinstance(other, Geometric) or other.parameters[0] != self.parameters[0]:
            return None
        return NegativeBinomial(self.parameters[0], self.successes + other.successes)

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

    def density(self, point: Scalar) -> Scalar:
        ways = (scalars.divide(scalars.add(point, k), k) for k in range(1, self.successes))
        chances = scalars.power(self._ratio(1), point), scalars.power(self.parameters[0], self.successes)
        return scalars.product([*ways, *chances])

    def falling_moment(self, order: int, base: Scalar) -> Scalar:
        ratio, successes = self._ratio(base), self.successes
        rising = math.perm(successes + order - 1, order)
        top = scalars.product(
            [rising, scalars.power(self.parameters[0], successes), scalars.power(ratio, order)]
        )
        return scalars.divide(top, scalars.power(scalars.subtract(1, ratio), order + successes))


class NegativeBinomial(Geometric):
    """The failures before so many successes, which are at least two."""

    name, parameter_count = "negative_binomial", 2

    @property
    def successes(self) -> int:
        return scalars.whole(self.parameters[1])

    def are_parameters_valid(self) -> Prop:
        return self.parameters[1] == self.successes > 1 and super().are_parameters_valid()
