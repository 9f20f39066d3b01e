"""Polynomials in one variable, as their lists of coefficients."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from lemmalab.statements.core import sorts
from lemmalab.statements.mathlib import polynomials as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, certain, deny
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import BOTTOM, Extended
from lemmalab.witnesses.library.carriers.functions import Functions, Prefixed, functions
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import NATURALS, Numbers
from lemmalab.witnesses.library.linear import elimination
from lemmalab.witnesses.library.linear.elimination import Rows
from lemmalab.witnesses.library.linear.rings import NUMBER_RINGS, is_domain, is_field, is_zero


class Polynomial(NamedTuple):
    coefficients: tuple[Any, ...]
    """The constant one first."""
    is_trimmed: bool = True
    """Whether the last is known not to be 0."""
    roots: tuple[Any, ...] | None = None
    """All of them, if it was built from its linear factors."""


class Polynomials(Carrier):
    def __init__(self, ring: Carrier) -> None:
        self.ring, self.name, self.zero = ring, f"Polynomial ({ring.name})", ring.numeral(0)
        self.size = None if ring.size is None else 1 if ring.size == 1 else math.inf

    def of(self, coefficients: Iterable[Any], *, is_trimmed: bool = False) -> Polynomial:
        kept = list(coefficients)
        current().spend(len(kept) // 2)
        vanishes: Prop = False
        while kept and not is_trimmed and (vanishes := is_zero(self.ring, kept[-1])) is True:
            kept.pop()
        return Polynomial(tuple(kept), not kept or vanishes is False)

    def trimmed(self, value: Polynomial) -> tuple[Any, ...]:
        """For a meaning that must know the degree."""
        kept = value.coefficients
        while kept and not value.is_trimmed and certain(is_zero(self.ring, kept[-1])):
            kept = kept[:-1]
        return kept

    def at_the_top(self, value: Polynomial, of_place: Callable[[int], Any], lowest: Any, by: Carrier) -> Any:
        """Something that depends on the degree, and is `lowest` for the zero polynomial."""
        if value.is_trimmed:
            return of_place(len(value.coefficients) - 1) if value.coefficients else lowest
        for place, entry in enumerate(value.coefficients):
            lowest = by.choose(is_zero(self.ring, entry), lowest, of_place(place))
        return lowest

    def leading(self, value: Polynomial) -> Any:
        return self.at_the_top(value, value.coefficients.__getitem__, self.zero, self.ring)

    def monomial(self, exponent: Scalar, factor: Any) -> Polynomial:
        current().spend(scalars.whole(exponent) // 2)
        return self.of([*[self.zero] * scalars.whole(exponent), factor])

    def with_roots(self, leading: Any, roots: Sequence[Any]) -> Polynomial:
        """The leading coefficient must not be 0."""
        one = self.ring.numeral(1)
        factors = [Polynomial((leading,)), *(Polynomial((self.ring.negate(x), one)) for x in roots)]
        return Polynomial(self.product(factors).coefficients, roots=tuple(roots))

    def characteristic(self, rows: Rows) -> Polynomial:
        return self.of(reversed(elimination.characteristic(rows, self.ring)))

    def _pairs(self, first: Polynomial, second: Polynomial) -> Iterable[tuple[Any, Any]]:
        return zip_longest(first.coefficients, second.coefficients, fillvalue=self.zero)

    def key(self, value: Polynomial) -> Hashable:
        return tuple(map(self.ring.key, self.trimmed(value)))

    def equal(self, first: Polynomial, second: Polynomial) -> Prop:
        short, long = sorted((first, second), key=lambda value: len(value.coefficients))
        if long.is_trimmed and len(short.coefficients) < len(long.coefficients):
            return False
        return all_of(self.ring.equal(a, b) for a, b in self._pairs(first, second))

    def choose(self, condition: Prop, then: Polynomial, otherwise: Polynomial) -> Polynomial:
        return self.of(self.ring.choose(condition, a, b) for a, b in self._pairs(then, otherwise))

    def of_number(self, number: Scalar) -> Polynomial:
        return self.of([self.ring.of_number(number)])

    def add(self, first: Polynomial, second: Polynomial) -> Polynomial:
        short, long = sorted((first, second), key=lambda value: len(value.coefficients))
        keeps_top = long.is_trimmed and len(short.coefficients) < len(long.coefficients)
        return self.of((self.ring.add(a, b) for a, b in self._pairs(first, second)), is_trimmed=keeps_top)

    def negate(self, value: Polynomial) -> Polynomial:
        return value._replace(coefficients=tuple(map(self.ring.negate, value.coefficients)))

    def multiply(self, first: Polynomial, second: Polynomial) -> Polynomial:
        ring, found = self.ring, [self.zero] * (len(first.coefficients) + len(second.coefficients) - 1)
        left, right = (
            [(i, a) for i, a in enumerate(p.coefficients) if a != self.zero] for p in (first, second)
        )
        current().spend(len(left) * len(right) // 2)
        for i, a in left:
            for j, b in right:
                found[i + j] = ring.add(found[i + j], ring.multiply(a, b))
        keeps_top = bool(left and right) and first.is_trimmed and second.is_trimmed and is_domain(ring)
        return self.of(found, is_trimmed=keeps_top)

    def scale(self, factor: Any, value: Polynomial, factors: Carrier) -> Polynomial:
        if factors is self:
            return self.multiply(factor, value)
        return self.of(self.ring.scale(factor, entry, factors) for entry in value.coefficients)

    def long_division(self, first: Polynomial, second: Polynomial) -> tuple[Polynomial, Polynomial]:
        """The divisor is monic, or the ring a field. Division by 0 leaves the dividend."""
        ring, divisor, rest, quotient = self.ring, self.trimmed(second), list(first.coefficients), list[Any]()
        if not divisor:
            return second, first
        while len(rest) >= len(divisor):
            current().spend(len(divisor))
            top = rest.pop()
            quotient.append(top if divisor[-1] == ring.numeral(1) else ring.divide(top, divisor[-1]))
            for place, entry in enumerate(divisor[:-1], len(rest) + 1 - len(divisor)):
                rest[place] = ring.subtract(rest[place], ring.multiply(quotient[-1], entry))
        return self.of(reversed(quotient), is_trimmed=first.is_trimmed), self.of(rest)

    def _over_field(self, first: Polynomial, second: Polynomial) -> tuple[Polynomial, Polynomial]:
        if not is_field(self.ring):
            raise self.lacks("division with remainder")
        return self.long_division(first, second)

    def divide(self, first: Polynomial, second: Polynomial) -> Polynomial:
        return self._over_field(first, second)[0]

    def remainder(self, first: Polynomial, second: Polynomial) -> Polynomial:
        return self._over_field(first, second)[1]

    def derivative(self, value: Polynomial) -> Polynomial:
        terms = list(enumerate(value.coefficients))[1:]
        keeps_top = value.is_trimmed and self.ring in NUMBER_RINGS
        return self.of((self.ring.multiply(a, self.ring.numeral(n)) for n, a in terms), is_trimmed=keeps_top)


polynomials = lru_cache(maxsize=64)(Polynomials)


def evaluated_in(algebra: Carrier, x: Any, coefficients: Sequence[Any]) -> Any:
    """By Horner's rule. The coefficients are in the algebra already."""
    current().spend(len(coefficients))
    total = algebra.numeral(0)
    for entry in reversed(coefficients):
        total = algebra.add(algebra.multiply(total, x), entry)
    return total


@meaning(notions.algebra_map)
def embedded(ring: Carrier, algebra: Carrier, value: Any) -> Any:
    if ring is algebra:
        return value
    if isinstance(ring, Numbers):
        return algebra.of_number(value)
    if isinstance(algebra, Polynomials | Functions):
        return algebra.scale(value, algebra.numeral(1), ring)
    raise algebra.lacks(f"the map from {ring.name}")


@meaning(notions.composed)
def _composed(outer: Polynomial, inner: Polynomial, *, result: Polynomials) -> Polynomial:
    last = len(outer.coefficients) - 1
    constants = [
        result.of([a], is_trimmed=outer.is_trimmed and n == last) for n, a in enumerate(outer.coefficients)
    ]
    composed: Polynomial = evaluated_in(result, inner, constants)
    return composed


@meaning(notions.extended)
def extended(value: Polynomial, algebra: Carrier, *, A: Carrier) -> Polynomial:
    is_injective = A in NUMBER_RINGS and algebra in NUMBER_RINGS
    coefficients = (embedded(A, algebra, a) for a in value.coefficients)
    found = polynomials(algebra).of(coefficients, is_trimmed=value.is_trimmed and is_injective)
    if is_injective and value.roots is not None:
        return found._replace(roots=tuple(embedded(A, algebra, x) for x in value.roots))
    return found


@meaning(notions.coefficient)
def _coefficient(value: Polynomial, *, sorts: list[Polynomials]) -> Callable[[Scalar], Any]:
    return Prefixed(functions(NATURALS, sorts[0].ring), value.coefficients, lambda _: sorts[0].zero)


@meaning(notions.support)
def _support(value: Polynomial, *, A: Carrier) -> Members:
    return Members.guarded(NATURALS, [(n, deny(is_zero(A, a))) for n, a in enumerate(value.coefficients)])


@meaning(notions.degree)
def _degree(value: Polynomial, *, sorts: list[Polynomials]) -> Extended:
    length = len(sorts[0].trimmed(value))
    return Extended(length - 1) if length else BOTTOM


@meaning(notions.trailing_degree)
def _trailing_degree(value: Polynomial, *, A: Carrier) -> Scalar:
    found: Scalar = 0
    for place, entry in reversed(list(enumerate(value.coefficients))):
        found = scalars.choose(is_zero(A, entry), found, place)
    return found


@meaning(notions.hasse_derivative)
def _hasse_derivative(order: Scalar, value: Polynomial, *, A: Carrier, result: Polynomials) -> Polynomial:
    k = scalars.whole(order)
    return result.of(
        A.multiply(A.numeral(math.comb(n, k)), a) for n, a in enumerate(value.coefficients[k:], k)
    )


def _by_monic(first: Polynomial, second: Polynomial, ring: Polynomials) -> tuple[Polynomial, Polynomial]:
    if certain(ring.ring.equal(ring.leading(second), ring.ring.numeral(1))):
        return ring.long_division(first, ring.of([*ring.trimmed(second)[:-1], ring.ring.numeral(1)]))
    current().junk("division by a polynomial that is not monic gives 0")
    return ring.numeral(0), first


def _chebyshev(ring: Polynomials, index: int, slope: int) -> Polynomial:
    """The recurrence from 1 and slope · X, which runs backwards as it runs forwards."""
    twice = ring.monomial(1, ring.ring.numeral(2))
    now = ring.numeral(1)
    after = ring.monomial(1, ring.ring.numeral(slope))
    other = after if index < 0 else ring.subtract(twice, after)
    for _ in range(abs(index)):
        now, other = ring.subtract(ring.multiply(twice, now), other), now
    found: Polynomial = now
    return found


meaning(sorts.PolynomialOf)(lambda ring: polynomials(ring))
meaning(notions.X)(lambda ring: polynomials(ring).monomial(1, ring.numeral(1)))
meaning(notions.constant)(lambda a, *, result: result.of([a]))
meaning(notions.monomial)(lambda n, a, *, result: result.monomial(n, a))
meaning(notions.divided_by_X)(lambda p, *, result: result.of(p.coefficients[1:], is_trimmed=p.is_trimmed))
meaning(notions.without_leading)(lambda p, *, result: result.of(result.trimmed(p)[:-1]))
meaning(notions.nat_degree)(lambda p, *, sorts: sorts[0].at_the_top(p, int, 0, NATURALS))
meaning(notions.leading_coefficient)(lambda p, *, sorts: sorts[0].leading(p))
meaning(notions.Monic)(lambda p, *, sorts, A: A.equal(sorts[0].leading(p), A.numeral(1)))
meaning(notions.reverse)(lambda p, *, result: result.of(reversed(result.trimmed(p))))
meaning(notions.derivative)(lambda p, *, result: result.derivative(p))
meaning(notions.value_at)(lambda x, p, *, A: evaluated_in(A, x, p.coefficients))
meaning(notions.IsRoot)(lambda p, x, *, A: is_zero(A, evaluated_in(A, x, p.coefficients)))
meaning(notions.algebra_value_at)(
    lambda x, p, *, A, B: evaluated_in(B, x, [embedded(A, B, a) for a in p.coefficients])
)
meaning(notions.mapped)(lambda f, p, _, *, F, result: result.of(F.call(f, a) for a in p.coefficients))
meaning(notions.expanded)(
    lambda ring, n, p, *, result: _composed(p, result.monomial(n, ring.numeral(1)), result=result)
)
meaning(notions.shifted)(lambda a, p, *, A, result: _composed(p, result.of([a, A.numeral(1)]), result=result))
meaning(notions.quotient_by_monic)(lambda p, q, *, result: _by_monic(p, q, result)[0])
meaning(notions.remainder_by_monic)(lambda p, q, *, result: _by_monic(p, q, result)[1])
meaning(notions.chebyshev_first)(lambda _, n, *, result: _chebyshev(result, scalars.whole(n), 1))
meaning(notions.chebyshev_second)(lambda _, n, *, result: _chebyshev(result, scalars.whole(n), 2))
