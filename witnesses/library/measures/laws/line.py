"""The named laws on ℝ, other than the Gaussian."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import pairwise, starmap

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, any_of, both, either
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.lebesgue import Lebesgue
from lemmalab.witnesses.library.measures.atomic import agree, masses_agree
from lemmalab.witnesses.library.measures.laws.expansion import (
    UNIT,
    Factor,
    NoClosedForm,
)
from lemmalab.witnesses.library.measures.laws.law import Law
from lemmalab.witnesses.library.measures.measure import (
    ONE,
    Measure,
    Scaled,
)
from lemmalab.witnesses.symbolic.nodes import PI


class Gamma(Law):
    """By its shape, which must be whole for a tail to have a closed form, and its rate."""

    name = "gamma"

    def are_parameters_valid(self) -> Prop:
        return all_of(scalars.below(0, parameter) for parameter in self.parameters)

    def supports(self, point: Scalar) -> Prop:
        return scalars.below(0, point)

    def plus(self, other: Law) -> Law | None:
        shape, rate = self.parameters
        is_alike = isinstance(other, Gamma) and other.parameters[1] == rate
        return Gamma(scalars.add(shape, other.parameters[0]), rate) if is_alike else None

    def density(self, point: Scalar) -> Scalar:
        shape, rate = self.parameters
        size = scalars.divide(scalars.power(rate, shape), scalars.operation("gamma", shape))
        decay = scalars.operation("exp", scalars.negate(scalars.multiply(rate, point)))
        return scalars.product([size, scalars.power(point, scalars.subtract(shape, 1)), decay])

    def converges(self, factor: Factor, side: int) -> Prop:
        if factor.curve != 0:
            raise NoClosedForm
        return side < 0 or scalars.below(factor.rate, self.parameters[1])

    def mean_of(self, factor: Factor) -> Scalar:
        (shape, rate), power = self.parameters, factor.power
        decay = scalars.subtract(rate, factor.rate)
        if factor.curve != 0 or scalars.equal(decay, 0) is True:
            raise NoClosedForm
        rising = scalars.product(scalars.add(shape, k) for k in range(power))
        tilt = 1 if factor.rate == 0 else scalars.power(scalars.divide(rate, decay), shape)
        whole = scalars.divide(scalars.multiply(rising, tilt), scalars.power(decay, power))
        if factor.start is None or scalars.at_most(factor.start, 0) is True:
            return whole
        if scalars.rational(shape).denominator != 1:
            raise NoClosedForm
        x = scalars.multiply(decay, scalars.maximum(factor.start, 0))
        series = (
            scalars.divide(scalars.power(x, k), math.factorial(k))
            for k in range(scalars.whole(shape) + power)
        )
        return scalars.product([whole, scalars.operation("exp", scalars.negate(x)), scalars.total(series)])


class Pareto(Law):
    """By its least value and its exponent: the moments below that are finite."""

    name = "pareto"

    def are_parameters_valid(self) -> Prop:
        return all_of(scalars.below(0, parameter) for parameter in self.parameters)

    def supports(self, point: Scalar) -> Prop:
        return scalars.below(self.parameters[0], point)

    def density(self, point: Scalar) -> Scalar:
        least, exponent = self.parameters
        decay = scalars.power(point, scalars.subtract(-1, exponent))
        return scalars.product([exponent, scalars.power(least, exponent), decay])

    def converges(self, factor: Factor, side: int) -> Prop:
        if factor.curve != 0:
            raise NoClosedForm
        is_light = both(scalars.equal(factor.rate, 0), scalars.below(factor.power, self.parameters[1]))
        return side < 0 or either(scalars.below(factor.rate, 0), is_light)

    def mean_of(self, factor: Factor) -> Scalar:
        least, exponent = self.parameters
        if factor.rate != 0 or factor.curve != 0:
            raise NoClosedForm
        start = least if factor.start is None else scalars.maximum(factor.start, least)
        gap = scalars.subtract(exponent, factor.power)
        logarithm = scalars.negate(scalars.operation("log", start))
        tail = logarithm if gap == 0 else scalars.divide(scalars.power(start, scalars.negate(gap)), gap)
        return scalars.product([exponent, scalars.power(least, exponent), tail])


class Cauchy(Law):
    """By its centre and its width."""

    name = "cauchy"

    def are_parameters_valid(self) -> Prop:
        return scalars.below(0, self.parameters[1])

    def density(self, point: Scalar) -> Scalar:
        centre, width = self.parameters
        square = scalars.add(scalars.power(scalars.subtract(point, centre), 2), scalars.power(width, 2))
        return scalars.divide(width, scalars.multiply(PI, square))

    def converges(self, factor: Factor, side: int) -> Prop:
        if factor.curve != 0:
            raise NoClosedForm
        decays = scalars.below(scalars.multiply(side, factor.rate), 0)
        return either(decays, factor.power == 0 and scalars.equal(factor.rate, 0))

    def mean_of(self, factor: Factor) -> Scalar:
        centre, width = self.parameters
        if factor.start is None or factor._replace(start=None) != UNIT:
            raise NoClosedForm
        angle = scalars.operation("atan", scalars.divide(scalars.subtract(factor.start, centre), width))
        return scalars.subtract(Fraction(1, 2), scalars.divide(angle, PI))


class Uniform(Law):
    """By the ends of its interval."""

    name = "uniform"

    def are_parameters_valid(self) -> Prop:
        return scalars.below(self.parameters[0], self.parameters[1])

    def supports(self, point: Scalar) -> Prop:
        return both(scalars.below(self.parameters[0], point), scalars.below(point, self.parameters[1]))

    def density(self, point: Scalar) -> Scalar:
        return scalars.divide(1, scalars.subtract(self.parameters[1], self.parameters[0]))

    def converges(self, factor: Factor, side: int) -> Prop:
        return True

    def mean_of(self, factor: Factor) -> Scalar:
        (low, high), (power, rate, curve, start) = self.parameters, factor
        if curve != 0:
            raise NoClosedForm

        def antiderivative(x: Scalar) -> Scalar:
            plain = scalars.divide(scalars.power(x, power + 1), power + 1)
            if rate == 0:
                return plain
            by_parts = scalars.total(
                scalars.divide(
                    scalars.multiply((-1) ** k * math.perm(power, k), scalars.power(x, power - k)),
                    scalars.power(rate, k + 1),
                )
                for k in range(power + 1)
            )
            tilted = scalars.multiply(scalars.operation("exp", scalars.multiply(rate, x)), by_parts)
            return scalars.choose(scalars.equal(rate, 0), plain, tilted)

        first = low if start is None else scalars.minimum(scalars.maximum(start, low), high)
        return scalars.multiply(
            self.density(low), scalars.subtract(antiderivative(high), antiderivative(first))
        )

    def coincides(self, other: Measure) -> Prop | None:
        if (law := uniform_like(other)) is None:
            return super().coincides(other)
        return both(masses_agree(other.total(), ONE), all_of(map(agree, self.parameters, law.parameters)))


class TwoIntervals(Law):
    """Uniform on each of two intervals with a gap between. By the four ends and the mass of the first."""

    name, parameter_count = "two_intervals", 5

    def _parts(self) -> list[tuple[Scalar, Uniform]]:
        *ends, weight = self.parameters
        return [(weight, Uniform(*ends[:2])), (scalars.subtract(1, weight), Uniform(*ends[2:]))]

    def are_parameters_valid(self) -> Prop:
        *ends, weight = self.parameters
        return all_of(starmap(scalars.below, [*pairwise(ends), (0, weight), (weight, 1)]))

    def supports(self, point: Scalar) -> Prop:
        return any_of(law.supports(point) for _, law in self._parts())

    def density(self, point: Scalar) -> Scalar:
        first, second = (scalars.multiply(weight, law.density(point)) for weight, law in self._parts())
        return scalars.choose(scalars.below(point, self.parameters[2]), first, second)

    def converges(self, factor: Factor, side: int) -> Prop:
        return True

    def mean_of(self, factor: Factor) -> Scalar:
        return scalars.total(scalars.multiply(weight, law.mean_of(factor)) for weight, law in self._parts())


def uniform_like(measure: Measure) -> Uniform | None:
    """The law that it is if its mass is 1, of a multiple of Lebesgue's measure on an interval."""
    while isinstance(measure, Scaled):
        measure = measure.base
    ends = measure.within.ends if isinstance(measure, Lebesgue) and measure.within else None
    return None if ends is None or ends.low is None or ends.high is None else Uniform(ends.low, ends.high)
