"""Probability laws with a formula, and the means of functions of independent variables that follow them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import ClassVar, TypeVar

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either, implies
from lemmalab.witnesses.grounding.quantifiers import closed_over
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.lebesgue import Lebesgue
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.atomic import Atomic, agree
from lemmalab.witnesses.library.measures.laws.expansion import (
    UNIT,
    Expansion,
    Factor,
    NoClosedForm,
    Terms,
    replaced,
)
from lemmalab.witnesses.library.measures.measure import (
    ONE,
    Density,
    Function,
    Mean,
    Measure,
    Predicate,
    RealFunction,
)
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import PI, Node, constant, schedule, substituted

_T = TypeVar("_T")
_WORK_BY_DENSITY = 3000


class Law(Measure):
    """On ℝ it has no atoms, and on ℕ infinitely many. Its `parameters` determine it."""

    name: ClassVar[str]
    on: ClassVar[Carrier] = REALS
    parameter_count: ClassVar[int] = 2

    def __init__(self, *parameters: Scalar) -> None:
        super().__init__(self.on)
        self.parameters = parameters

    def are_parameters_valid(self) -> Prop:
        raise NotImplementedError

    def mean_of(self, factor: Factor) -> Scalar:
        """Where it diverges, what is left when the antiderivative's value at infinity is dropped."""
        raise NotImplementedError

    def converges(self, factor: Factor, side: int) -> Prop:
        """Towards +∞ if the side is 1, and -∞ if it is -1."""
        raise NotImplementedError

    def supports(self, point: Scalar) -> Prop:
        return True

    def density(self, point: Scalar) -> Scalar:
        """Against Lebesgue's measure or the counting one, at a point that it `supports`."""
        raise NoClosedForm

    def plus(self, other: Law) -> Law | None:
        """The law of the sum of independent variables with these laws, where it has a name."""
        return None

    def summed_up(self, function: RealFunction) -> Mean:
        """The integral of a function that is already weighted by the density."""
        return Lebesgue(Members(REALS, self.supports)).mean(function)

    def variable(self) -> Node:
        return current().fresh(self.points.kinds()[0])

    def _sample(self) -> tuple[Node, Independent]:
        variable = self.variable()
        return variable, Independent({variable: self})

    def mean(self, function: RealFunction) -> Mean:
        variable, sample = self._sample()
        return sample.mean(sample.value(lambda: function(variable)))

    def real_integral(self, function: RealFunction) -> Scalar:
        return self.mean(function).value

    def is_integrable(self, function: RealFunction) -> Prop:
        return self.mean(function).exists

    def lower_integral(self, function: Density) -> Extended:
        variable, sample = self._sample()
        return sample.lower_mean(sample.value(lambda: function(variable)))

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        variable, sample = self._sample()
        return sample.is_sure(sample.value(lambda: predicate(variable)))

    def total(self) -> Extended:
        return ONE

    def coincides(self, other: Measure) -> Prop | None:
        if type(other) is type(self):
            return all_of(map(agree, self.parameters, other.parameters))
        return False if isinstance(other, Law | Atomic) else None


class Independent:
    """Variables that are independent, each with its law."""

    def __init__(self, laws: Mapping[Node, Law]) -> None:
        self.laws, self.names = laws, frozenset(variable.name for variable in laws)

    def value(self, function: Callable[[], _T]) -> _T:
        """Nobody else can give these variables values."""
        try:
            return function()
        except NeedsValue as need:
            if self.names.isdisjoint(need.names):
                raise
            raise NoClosedForm from None

    def _mentions(self, value: Scalar | Prop) -> bool:
        return isinstance(value, Node) and not self.names.isdisjoint(value.free)

    def mean(self, value: Scalar) -> Mean:
        if not isinstance(value, Node) or not self._mentions(value):
            return Mean(value, True)
        if (simpler := self._with_one_sum(value)) is not None:
            return simpler
        variables = [variable for variable in self.laws if variable.name in value.free]
        try:
            return self._in_closed_form(value, variables)
        except NoClosedForm:
            if len(variables) > 1:
                return self._by_the_extreme(value, variables)
            return self._by_density(value, variables[0])

    def _by_the_extreme(self, value: Node, variables: Sequence[Node]) -> Mean:
        """Of a function of the largest of the variables, or of the smallest."""
        names = {variable.name for variable in variables}
        inner = next(node for node in schedule([value], into_loops=True) if names <= node.free)
        laws = [self.laws[variable] for variable in variables]
        is_extreme = all(node.op == inner.op or node in variables for node in schedule([inner]))
        if not (is_extreme and inner.op in ("max", "min") and all(law.points is REALS for law in laws)):
            raise NoClosedForm
        law = Extreme(laws, is_largest=inner.op == "max")
        rest = replaced(value, inner, variable := law.variable())
        if self._mentions(rest):
            raise NoClosedForm
        return Independent({variable: law}).mean(rest)

    def _by_density(self, value: Node, variable: Node) -> Mean:
        law = self.laws[variable]
        weighted = constant(scalars.multiply(value, law.density(variable)))
        if unknowns := weighted.free - {variable.name} - current().enclosures.keys():
            raise NeedsValue(unknowns)
        current().spend(_WORK_BY_DENSITY)
        return law.summed_up(
            lambda x: scalars.plain(substituted([weighted], {variable.name: constant(x)})[0])
        )

    def _in_closed_form(self, value: Node, variables: Sequence[Node]) -> Mean:
        laws = [self.laws[variable] for variable in variables]
        terms = Expansion(variables).of(value)
        exists = all_of(_convergence(terms, laws))
        if exists is False:
            return Mean(0, False)
        total = scalars.total(
            scalars.product(
                [coefficient, *(law.mean_of(f) for law, f in zip(laws, factors, strict=True) if f != UNIT)]
            )
            for factors, coefficient in terms.items()
        )
        return Mean(total, exists)

    def _with_one_sum(self, value: Node) -> Mean | None:
        """A function of one linear combination of the variables needs only one, if that has a named law."""
        names = self.names & value.free
        if len(names) < 2:
            return None
        inner = next(node for node in schedule([value], into_loops=True) if names <= node.free)
        if (found := self._as_one(inner)) is None:
            return None
        law, slope, shift = found
        variable = law.variable()
        rest = replaced(value, inner, scalars.add(scalars.multiply(slope, variable), shift))
        return None if self._mentions(rest) else Independent({variable: law}).mean(rest)

    def _as_one(self, value: Scalar) -> tuple[Law, Scalar, Scalar] | None:
        """A law, a slope and a shift, such that the value has the law of slope·X + shift."""
        try:
            slopes, shift = Expansion(list(self.laws)).affine(value)
        except NoClosedForm:
            return None
        laws = [law for place, law in enumerate(self.laws.values()) if place in slopes]
        factors = [slopes[place] for place in sorted(slopes)]
        if all(isinstance(law, Gaussian) for law in laws):
            means, variances = ([law.parameters[place] for law in laws] for place in range(2))
            mean = scalars.total([shift, *map(scalars.multiply, factors, means)])
            variance = scalars.total(map(scalars.product, zip(factors, factors, variances, strict=True)))
            return None if scalars.equal(variance, 0) is True else (Gaussian(mean, variance), 1, 0)
        total: Law | None = laws[0]
        for law, factor in zip(laws[1:], factors[1:], strict=True):
            total = total.plus(law) if total and factor == factors[0] else None
        return None if total is None else (total, factors[0], shift)

    def law_of(self, value: Scalar) -> Law | None:
        """Where it is one of the variables, or a combination of them that has a named law."""
        if isinstance(value, Node) and value in self.laws:
            return self.laws[value]
        found = self._as_one(value)
        return found[0] if found and found[1:] == (1, 0) else None

    def lower_mean(self, value: Extended) -> Extended:
        mean = self.mean(value.real)
        return Extended(mean.value, either(deny(mean.exists), deny(self.is_sure(value.is_finite))))

    def is_sure(self, claim: Prop) -> Prop:
        """Whether it holds with probability 1."""
        if not self._mentions(claim):
            return claim
        try:
            return agree(self.mean(scalars.choose(claim, 0, 1)).value, 0)
        except NoClosedForm:
            inside = all_of(law.supports(variable) for variable, law in self.laws.items())
            if closed_over(list(self.laws), implies(inside, claim)) is True:
                return True
            raise


def _convergence(terms: Terms, laws: Sequence[Law]) -> Iterator[Prop]:
    """Far out, the terms that diverge must cancel, since the largest of them would outgrow the others."""
    for place, law in enumerate(laws):
        for side in (1, -1):
            far: defaultdict[tuple[Factor, ...], Scalar] = defaultdict(int)
            for factors, coefficient in terms.items():
                if side > 0 or factors[place].start is None:
                    key = (*factors[:place], factors[place]._replace(start=None), *factors[place + 1 :])
                    far[key] = scalars.add(far[key], coefficient)
            for factors, coefficient in far.items():
                is_fine = coefficient == 0 or law.converges(factors[place], side)
                if is_fine is not True and not _stands_apart(factors, list(far)):
                    raise NoClosedForm
                yield is_fine is True or either(is_fine, agree(coefficient, 0))


def _stands_apart(factors: Sequence[Factor], others: Sequence[Sequence[Factor]]) -> bool:
    """Whether no product that is written differently is the same function. Unknowns are taken to differ."""
    pairs = [pair for other in others if other != factors for pair in zip(factors, other, strict=True)]
    if any(factor.start is not None for factor in (*factors, *(other for _, other in pairs))):
        return False
    ties = (
        scalars.equal(a, b)
        for one, other in pairs
        for a, b in zip(one[1:3], other[1:3], strict=True)
        if a != b
    )
    return not any(tie is True or (isinstance(tie, Node) and current().is_closed(tie)) for tie in ties)


class Extreme(Law):
    """Of the largest of independent real variables, or the smallest. It is known only by its density."""

    def __init__(self, laws: Sequence[Law], *, is_largest: bool) -> None:
        super().__init__()
        self.laws, self.is_largest = laws, is_largest

    def converges(self, factor: Factor, side: int) -> Prop:
        raise NoClosedForm

    def density(self, point: Scalar) -> Scalar:
        """One of them is at the point, and all others are on one side of it."""
        above = [law.mean_of(Factor(start=point)) for law in self.laws]
        aside = [scalars.subtract(1, chance) for chance in above] if self.is_largest else above
        here = [scalars.choose(law.supports(point), law.density(point), 0) for law in self.laws]
        return scalars.total(
            scalars.product([density, *aside[:place], *aside[place + 1 :]])
            for place, density in enumerate(here)
        )


class Gaussian(Law):
    """By its mean and its variance."""

    name = "gaussian"

    def are_parameters_valid(self) -> Prop:
        return scalars.below(0, self.parameters[1])

    def density(self, point: Scalar) -> Scalar:
        return _gaussian_density(self.parameters[0], self.parameters[1], point)

    def _narrowing(self, factor: Factor) -> Scalar:
        return scalars.subtract(1, scalars.product([2, factor.curve, self.parameters[1]]))

    def converges(self, factor: Factor, side: int) -> Prop:
        narrowing, (mean, variance) = self._narrowing(factor), self.parameters
        drift = scalars.multiply(side, scalars.add(scalars.multiply(factor.rate, variance), mean))
        return either(scalars.below(0, narrowing), both(scalars.equal(narrowing, 0), scalars.below(drift, 0)))

    def mean_of(self, factor: Factor) -> Scalar:
        """The exponential turns the law into another Gaussian one, whose moments follow a recurrence."""
        (m, v), (power, a, b, start), narrowing = self.parameters, factor, self._narrowing(factor)
        if scalars.at_most(narrowing, 0) is True:
            raise NoClosedForm
        mean = scalars.divide(scalars.add(m, scalars.multiply(a, v)), narrowing)
        variance = scalars.divide(v, narrowing)
        exponent = scalars.total(map(scalars.product, ([a, m], [Fraction(1, 2), a, a, v], [b, m, m])))
        size = scalars.divide(
            scalars.operation("exp", scalars.divide(exponent, narrowing)), scalars.root(narrowing)
        )
        moments, edge = [1 if start is None else _gaussian_tail(mean, variance, start)], scalars.plain(0)
        if start is not None and power:
            edge = scalars.multiply(variance, _gaussian_density(mean, variance, start))
        for k in range(1, power + 1):
            earlier = scalars.product([k - 1, variance, moments[-2]]) if k > 1 else 0
            at_edge = 0 if start is None else scalars.multiply(scalars.power(start, k - 1), edge)
            moments.append(scalars.total([scalars.multiply(mean, moments[-1]), earlier, at_edge]))
        return scalars.multiply(size, moments[-1])

    def mapped(self, function: Function, values: Carrier) -> Measure:
        variable, sample = self._sample()
        try:
            law = sample.law_of(sample.value(lambda: function(variable))) if values is REALS else None
        except NoMethod:
            law = None
        return law or super().mapped(function, values)


def _gaussian_tail(mean: Scalar, variance: Scalar, start: Scalar) -> Scalar:
    distance = scalars.divide(scalars.subtract(start, mean), scalars.root(scalars.multiply(2, variance)))
    return scalars.divide(scalars.subtract(1, scalars.operation("erf", distance)), 2)


def _gaussian_density(mean: Scalar, variance: Scalar, x: Scalar) -> Scalar:
    exponent = scalars.divide(scalars.power(scalars.subtract(x, mean), 2), scalars.multiply(-2, variance))
    return scalars.divide(
        scalars.operation("exp", exponent), scalars.root(scalars.product([2, PI, variance]))
    )
