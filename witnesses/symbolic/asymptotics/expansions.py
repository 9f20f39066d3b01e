"""Asymptotic expansions as x → ∞: a few terms c·m, and a bound O(m) on the rest.

A monomial m is the exponential of a sum of multiples of things that tend to ∞. So xᵖ is exp(p·log x),
2ˣ is exp(log 2·x), and xˣ is exp(x log x). Any two can be compared.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.asymptotics.signs import Signs, log, plus, times
from lemmalab.witnesses.symbolic.nodes import ONE, ZERO, Node, apply, combined, constant

Scale: TypeAlias = "int | Monomial"
"""A number k stands for the logarithm taken k times."""
Monomial: TypeAlias = tuple[tuple[Scale, Node], ...]
"""The terms of its logarithm, the largest first."""
Term: TypeAlias = tuple[Monomial, Node]

UNIT: Monomial = ()
X: Monomial = ((1, ONE),)
MINUS = constant(-1)
_MAX_MULTIPLIED_OUT = 8


class Imprecise(NoMethod):
    """All the terms that were kept have cancelled."""


class Expansion(NamedTuple):
    """The largest term is first. A coefficient may be 0. With no `error`, it is exact from some point on."""

    terms: tuple[Term, ...] = ()
    error: Monomial | None = None

    @property
    def order(self) -> Monomial | None:
        """It is O of this. None for 0."""
        return self.terms[0][0] if self.terms else self.error


def level(value: Node) -> Expansion:
    return Expansion(() if value is ZERO else ((UNIT, value),))


def single(monomial: Monomial, coefficient: Node = ONE) -> Expansion:
    return Expansion(((monomial, coefficient),))


def monomial_of(scale: Scale) -> Monomial:
    return ((scale + 1, ONE),) if isinstance(scale, int) else scale


def _scale_of(monomial: Monomial) -> Scale:
    depth, power = monomial[0]
    return (
        depth - 1
        if len(monomial) == 1 and isinstance(depth, int) and depth > 1 and power is ONE
        else monomial
    )


def raised(monomial: Monomial, power: Node) -> Monomial:
    return UNIT if power is ZERO else tuple((scale, times(power, rate)) for scale, rate in monomial)


class Arithmetic:
    """It keeps `depth` terms of everything."""

    def __init__(self, signs: Signs, depth: int) -> None:
        self.signs, self.depth = signs, depth

    # Monomials

    def compare_scales(self, first: Scale, second: Scale) -> int:
        if isinstance(first, int) and isinstance(second, int):
            return (first < second) - (first > second)
        return self.compare(monomial_of(first), monomial_of(second))

    def product(self, first: Monomial, second: Monomial) -> Monomial:
        if not (first and second):
            return first or second
        known: dict[tuple[Monomial, Monomial], Monomial] = self.signs.products
        if (first, second) not in known:
            known[first, second] = self._merged(first, second)
        return known[first, second]

    def _merged(self, first: Monomial, second: Monomial) -> Monomial:
        order = self.compare_scales(first[0][0], second[0][0])
        if order:
            larger, other = (first, second) if order > 0 else (second, first)
            return (larger[0], *self.product(larger[1:], other))
        rate, rest = plus(first[0][1], second[0][1]), self.product(first[1:], second[1:])
        return rest if rate is ZERO else ((first[0][0], rate), *rest)

    def compare(self, first: Monomial, second: Monomial = UNIT) -> int:
        """1 if the first outgrows the second, −1 for the reverse, and 0 if they are equal."""
        if first == second:
            return 0
        known = self.signs.orders
        if (first, second) not in known:
            rates = (rate for _, rate in self.product(first, raised(second, MINUS)))
            known[first, second] = next(filter(None, map(self.signs.of, rates)), 0)
        return known[first, second]

    def largest(self, monomials: Iterable[Monomial | None]) -> Monomial | None:
        found = None
        for monomial in monomials:
            if monomial is not None and (found is None or self.compare(monomial, found) > 0):
                found = monomial
        return found

    # Sums and products

    def collected(self, terms: Iterable[Term], errors: Iterable[Monomial | None] = ()) -> Expansion:
        error, kept = self.largest(errors), list[Term]()
        for monomial, coefficient in terms:
            self.signs.spend()
            if error is not None and self.compare(monomial, error) <= 0:
                continue
            place, order = len(kept), -1
            while place and (order := self.compare(monomial, kept[place - 1][0])) > 0:
                place -= 1
            if order == 0:
                kept[place - 1] = kept[place - 1][0], plus(kept[place - 1][1], coefficient)
            else:
                kept.insert(place, (monomial, coefficient))
        kept = [term for term in kept if term[1] is not ZERO]
        return Expansion(tuple(kept[: self.depth]), kept[self.depth][0] if len(kept) > self.depth else error)

    def add(self, *parts: Expansion) -> Expansion:
        return self.collected((term for part in parts for term in part.terms), (p.error for p in parts))

    def scaled(self, expansion: Expansion, factor: Node) -> Expansion:
        if factor is ZERO:
            return Expansion()
        return Expansion(tuple((m, times(factor, c)) for m, c in expansion.terms), expansion.error)

    def subtract(self, first: Expansion, second: Expansion) -> Expansion:
        return self.add(first, self.scaled(second, MINUS))

    def multiply(self, first: Expansion, second: Expansion) -> Expansion:
        errors = [
            self.product(one.error, other.order)
            for one, other in ((first, second), (second, first))
            if one.error is not None and other.order is not None
        ]
        terms = ((self.product(m, n), times(c, d)) for m, c in first.terms for n, d in second.terms)
        return self.collected(terms, errors)

    # Leading terms

    def trimmed(self, expansion: Expansion) -> Expansion:
        """Its first coefficient is not 0. It has no terms only if it is exactly 0."""
        terms = expansion.terms
        while terms and not self.signs.of(terms[0][1]):
            terms = terms[1:]
        if not terms and expansion.error is not None:
            raise Imprecise("the terms of an expansion at ∞ cancel")
        return Expansion(terms, expansion.error)

    def sign(self, expansion: Expansion) -> int:
        """The one that it has from some point on."""
        terms = self.trimmed(expansion).terms
        return self.signs.of(terms[0][1]) if terms else 0

    def split(self, expansion: Expansion) -> tuple[Expansion, Node, Expansion]:
        """The part that grows, the constant, and the part that tends to 0."""
        if expansion.error is not None and self.compare(expansion.error) >= 0:
            raise Imprecise("an expansion at ∞ stops before its constant")
        parts: dict[int, list[Term]] = {1: [], 0: [], -1: []}
        for term in expansion.terms:
            parts[self.compare(term[0])].append(term)
        middle = parts[0][0][1] if parts[0] else ZERO
        return Expansion(tuple(parts[1])), middle, Expansion(tuple(parts[-1]), expansion.error)

    def direction(self, expansion: Expansion) -> int:
        """1 or −1 if it tends to that infinity, and 0 if it is bounded."""
        for monomial, coefficient in expansion.terms:
            if self.compare(monomial) <= 0:
                return 0
            if sign := self.signs.of(coefficient):
                return sign
        if expansion.error is not None and self.compare(expansion.error) > 0:
            raise Imprecise("the terms of an expansion at ∞ cancel")
        return 0

    def _factored(self, expansion: Expansion) -> tuple[Monomial, Node, Expansion]:
        """As m·c·(1 + small). It must be trimmed."""
        if not expansion.terms:
            raise NoMethod("0 has no leading term")
        monomial, coefficient = expansion.terms[0]
        rest = Expansion(expansion.terms[1:], expansion.error)
        return monomial, coefficient, self.multiply(rest, single(raised(monomial, MINUS), 1 / coefficient))

    # Functions

    def taylor(self, coefficient: Callable[[int], Node], small: Expansion) -> Expansion:
        """A convergent power series, at something that tends to 0."""
        if small.order is None:
            return level(coefficient(0))
        parts, power = [level(coefficient(0))], level(ONE)
        for degree in range(1, self.depth):
            power = self.multiply(power, small)
            parts.append(self.scaled(power, coefficient(degree)))
        return self.add(*parts, Expansion((), raised(small.order, constant(self.depth))))

    def power(self, base: Expansion, exponent: Node) -> Expansion:
        """The exponent is steady. Unless it is whole, the base must be positive."""
        count = exponent.number
        if count is not None and count.denominator == 1 and 0 <= count <= _MAX_MULTIPLIED_OUT:
            result = level(ONE)
            for _ in range(int(count)):
                result = self.multiply(result, base)
            return result
        monomial, lead, small = self._factored(self.trimmed(base))

        def binomial(degree: int) -> Node:
            return combined("mul", ((exponent - k) / (k + 1) for k in range(degree)), ONE)

        factor = ONE if lead is ONE else lead**exponent
        return self.multiply(single(raised(monomial, exponent), factor), self.taylor(binomial, small))

    def exp(self, exponent: Expansion) -> Expansion:
        large, middle, small = self.split(exponent)
        if not all(self.signs.is_steady(rate) for _, rate in large.terms):
            raise NoMethod("a large exponent oscillates")
        monomial = tuple((_scale_of(scale), rate) for scale, rate in large.terms)
        series = self.taylor(inverse_factorial, small)
        return self.multiply(single(monomial, self.signs.exp(middle)), series)

    def log(self, positive: Expansion) -> Expansion:
        monomial, lead, small = self._factored(self.trimmed(positive))
        growth = Expansion(tuple((monomial_of(scale), rate) for scale, rate in monomial))
        series = self.taylor(lambda k: constant(Fraction(-((-1) ** k), k)) if k else log(lead), small)
        return self.add(growth, series)

    # Back to formulas

    def monomial_at(self, monomial: Monomial, point: Node) -> Node:
        factors = []
        for scale, rate in monomial:
            if isinstance(scale, int):
                base = point
                for _ in range(scale - 1):
                    base = apply("log", base)
                factors.append(base**rate)
            else:
                factors.append(self.signs.exp(rate) ** self.monomial_at(scale, point))
        return combined("mul", factors, ONE)

    def at(self, terms: Sequence[Term], point: Node) -> Node:
        return combined("add", (c * self.monomial_at(monomial, point) for monomial, c in terms), ZERO)


def inverse_factorial(degree: int) -> Node:
    return 1 / combined("mul", map(constant, range(1, degree + 1)), ONE)
