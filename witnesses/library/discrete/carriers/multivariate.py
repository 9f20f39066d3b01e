"""Polynomials in finitely many variables."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import product
from operator import add
from typing import Any, TypeAlias

from lemmalab.statements.mathlib.discrete import rings as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, deny, either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.discrete.carriers.sparse import Sparse, Table
from lemmalab.witnesses.library.discrete.divisibility import divides
from lemmalab.witnesses.library.linear.polynomials import embedded
from lemmalab.witnesses.library.linear.rings import is_domain, is_unit, is_zero

Exponents: TypeAlias = tuple[int, ...]
Terms: TypeAlias = tuple[tuple[Exponents, Any], ...]
"""Distinct monomials with their coefficients, which may be 0 where they hold unknowns."""


class Multivariate(Carrier):
    def __init__(self, variables: Carrier, ring: Carrier) -> None:
        self.ring, self.name = ring, f"MvPolynomial ({variables.name}) ({ring.name})"
        self.variables, self.points = variables, variables.listed()
        self.constant_term = (0,) * len(self.points)

    def of(self, terms: Iterable[tuple[Exponents, Any]]) -> Terms:
        sums: dict[Exponents, Any] = {}
        for exponents, factor in terms:
            current().spend()
            sums[exponents] = self.ring.add(sums[exponents], factor) if exponents in sums else factor
        return tuple((m, sums[m]) for m in sorted(sums) if is_zero(self.ring, sums[m]) is not True)

    def place(self, variable: Any) -> int:
        return list(map(self.variables.key, self.points)).index(self.variables.key(variable))

    def key(self, value: Terms) -> Hashable:
        return tuple((m, self.ring.key(c)) for m, c in value if not certain(is_zero(self.ring, c)))

    def equal(self, first: Terms, second: Terms) -> Prop:
        zero, left, right = self.ring.numeral(0), dict(first), dict(second)
        return all_of(self.ring.equal(left.get(m, zero), right.get(m, zero)) for m in left | right)

    def of_number(self, number: Scalar) -> Terms:
        return self.of([(self.constant_term, self.ring.of_number(number))])

    def add(self, first: Terms, second: Terms) -> Terms:
        return self.of([*first, *second])

    def negate(self, value: Terms) -> Terms:
        return tuple((m, self.ring.negate(c)) for m, c in value)

    def multiply(self, first: Terms, second: Terms) -> Terms:
        couples = product(first, second)
        return self.of((tuple(map(add, m, n)), self.ring.multiply(a, b)) for (m, a), (n, b) in couples)

    def scale(self, factor: Any, value: Terms, factors: Carrier) -> Terms:
        if factors.is_same(self):
            return self.multiply(factor, value)
        return self.of((m, self.ring.scale(factor, c, factors)) for m, c in value)

    def degree(self, value: Terms, weight: Callable[[Exponents], int]) -> Scalar:
        return scalars.largest(scalars.choose(is_zero(self.ring, c), 0, weight(m)) for m, c in value)


@is_unit.register
def _is_unit(ring: Multivariate, value: Terms) -> Prop:
    if not is_domain(ring.ring):
        raise ring.lacks("telling the units")
    constant = dict(value).get(ring.constant_term, ring.ring.numeral(0))
    return both(scalars.equal(ring.degree(value, sum), 0), is_unit(ring.ring, constant))


@divides.register
def _divides(ring: Multivariate, divisor: Terms, value: Terms) -> Prop:
    """By long division: over a domain, the leading term of a product is that of the factors."""
    factors = ring.ring
    if not is_domain(factors):
        raise ring.lacks("∣")
    divisor = tuple(term for term in divisor if not certain(is_zero(factors, term[1])))
    while value and divisor:
        (m, a), (n, b) = value[-1], divisor[-1]
        if certain(is_zero(factors, a)):
            value = value[:-1]
            continue
        rest = tuple(i - j for i, j in zip(m, n, strict=True))
        if min(rest, default=0) < 0 or not certain(divides(factors, b, a)):
            return False
        value = ring.subtract(value[:-1], ring.multiply(((rest, factors.divide(a, b)),), divisor[:-1]))
    return ring.equal(value, ())


@meaning(notions.X)
def _variable(variable: Any, ring: Carrier, *, result: Multivariate) -> Terms:
    exponents = tuple(int(place == result.place(variable)) for place in range(len(result.points)))
    return result.of([(exponents, ring.numeral(1))])


@meaning(notions.value_at, notions.algebra_value_at)
def _value_at(point: Function, value: Terms, *, sorts: Sequence[Multivariate], result: Carrier) -> Any:
    ring, numbers = sorts[1].ring, list(map(point, sorts[1].points))

    def term(exponents: Exponents, factor: Any) -> Any:
        powers = (result.power(x, k, NATURALS) for x, k in zip(numbers, exponents, strict=True))
        return result.product([embedded(ring, result, factor), *powers])

    return result.total(term(*pair) for pair in value)


@meaning(notions.coefficient)
def _coefficient(monomial: Table, value: Terms, *, sorts: tuple[Sparse, Multivariate], B: Carrier) -> Any:
    exponents = tuple(scalars.whole(sorts[0].call(monomial, x)) for x in sorts[1].points)
    return dict(value).get(exponents, B.numeral(0))


@meaning(notions.support)
def _support(value: Terms, *, sorts: Sequence[Multivariate], B: Carrier, result: Sets) -> Members:
    points = sorts[0].points
    entries = ((tuple(zip(points, m, strict=True)), deny(is_zero(B, c))) for m, c in value)
    return Members.guarded(result.points, entries)


@meaning(notions.partial_derivative)
def _partial_derivative(variable: Any, value: Terms, *, B: Carrier, result: Multivariate) -> Terms:
    i = result.place(variable)
    return result.of(
        ((*m[:i], m[i] - 1, *m[i + 1 :]), B.multiply(B.numeral(m[i]), c)) for m, c in value if m[i]
    )


@meaning(notions.IsHomogeneous)
def _is_homogeneous(value: Terms, degree: Scalar, *, B: Carrier) -> Prop:
    return all_of(either(scalars.equal(sum(m), degree), is_zero(B, c)) for m, c in value)


meaning(notions.MvPolynomial)(lru_cache(maxsize=64)(lambda variables, ring: Multivariate(variables, ring)))
meaning(notions.constant)(lambda value, _, *, result: result.of([(result.constant_term, value)]))
meaning(notions.total_degree)(lambda p, *, sorts: sorts[0].degree(p, sum))
meaning(notions.degree_in)(lambda x, p, *, sorts: sorts[1].degree(p, lambda m: m[sorts[1].place(x)]))
