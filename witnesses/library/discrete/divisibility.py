"""Divisibility, parity and primes: by arithmetic among whole numbers, and elsewhere by their definitions."""

import math
from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any

from lemmalab.statements.core.arithmetic import MULTIPLY
from lemmalab.statements.mathlib.discrete import divisibility as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.guards import LISTERS, OPERAND_LISTERS
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, deny, either, implies
from lemmalab.witnesses.grounding.quantifiers import exists, for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar, whole
from lemmalab.witnesses.library.carriers.extended import TOP, Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, Numbers
from lemmalab.witnesses.library.discrete import integers
from lemmalab.witnesses.library.linear.rings import is_unit
from lemmalab.witnesses.symbolic.nodes import Node


def _is_multiple(value: Scalar, modulus: Scalar) -> Prop:
    """Counting through the unknowns finds remainders far sooner than floats do. Bound variables go to z3."""
    if isinstance(value, Node) and (unknowns := value.free & current().whole_unknowns):
        raise NeedsValue(frozenset(unknowns))
    return scalars.equal(scalars.remainder(value, whole(modulus)), 0)


@singledispatch
def divides(carrier: Carrier, divisor: Any, value: Any) -> Prop:
    return exists(carrier, lambda factor: carrier.equal(value, carrier.multiply(divisor, factor)))


@divides.register
def _among_numbers(carrier: Numbers, divisor: Scalar, value: Scalar) -> Prop:
    if carrier.is_whole:
        return _is_multiple(value, divisor)
    return implies(scalars.equal(divisor, 0), scalars.equal(value, 0))


def _divisors_of(value: Any, carrier: Carrier) -> Sequence[int] | None:
    if not (isinstance(carrier, Numbers) and carrier.is_whole) or isinstance(value, Node) or not value:
        return None
    positive = integers.divisors(value)
    return [*positive, *(-d for d in positive if carrier.lowest is None)]


LISTERS[notions.divides, 0] = _divisors_of
OPERAND_LISTERS.update(dict.fromkeys([MULTIPLY, notions.lcm], _divisors_of))
meaning(notions.divides)(lambda divisor, value, *, A: divides(A, divisor, value))
meaning(notions.ModEq, notions.IntModEq)(lambda n, a, b: _is_multiple(scalars.subtract(a, b), n))
meaning(notions.Prime)(lambda n: integers.is_prime(whole(n)))
meaning(notions.nat_gcd)(lambda m, n: math.gcd(whole(m), whole(n)))
meaning(notions.lcm, notions.int_lcm)(lambda m, n: math.lcm(whole(m), whole(n)))
meaning(notions.gcd_a)(lambda m, n: integers.bezout(whole(m), whole(n))[0])
meaning(notions.gcd_b)(lambda m, n: integers.bezout(whole(m), whole(n))[1])


def _wholes(carrier: Carrier, *values: Scalar) -> list[int]:
    if not carrier.is_whole:
        raise carrier.lacks("this notion of divisibility")
    return list(map(whole, values))


def _over(
    combine: Callable[..., int], members: Members, function: Callable[[Any], Scalar], carrier: Carrier
) -> int:
    return combine(*_wholes(carrier, *map(function, members.values())))


meaning(notions.monoid_gcd)(lambda m, n, *, A: math.gcd(*_wholes(A, m, n)))
meaning(notions.monoid_lcm)(lambda m, n, *, A: math.lcm(*_wholes(A, m, n)))
meaning(notions.gcd_over)(lambda s, f, *, B: _over(math.gcd, s, f, B))
meaning(notions.lcm_over)(lambda s, f, *, B: _over(math.lcm, s, f, B))


@meaning(notions.Even)
def _is_even(value: Any, *, A: Carrier) -> Prop:
    return _is_multiple(value, 2) if A.is_whole else exists(A, lambda r: A.equal(value, A.add(r, r)))


@meaning(notions.Odd)
def _is_odd(value: Any, *, A: Carrier) -> Prop:
    if A.is_whole:
        return deny(_is_multiple(value, 2))
    return exists(A, lambda r: A.equal(value, A.add(A.add(r, r), A.numeral(1))))


@meaning(notions.IsSquare)
def _is_square(value: Any, *, A: Carrier) -> Prop:
    if A.is_whole or A is RATIONALS:
        exact = scalars.rational(value)
        return exact >= 0 and all(math.isqrt(n) ** 2 == n for n in (exact.numerator, exact.denominator))
    if isinstance(A, Numbers):
        return scalars.at_most(0, value)
    return exists(A, lambda r: A.equal(value, A.multiply(r, r)))


meaning(notions.IsUnit)(lambda value, *, A: is_unit(A, value))


def _for_all_products(carrier: Carrier, claim: Callable[[Any, Any, Any], Prop]) -> Prop:
    return for_all(carrier, lambda a: for_all(carrier, lambda b: claim(a, b, carrier.multiply(a, b))))


@singledispatch
def is_prime_element(A: Carrier, value: Any) -> Prop:
    if isinstance(A, Numbers):
        return A.is_whole and integers.is_prime(abs(whole(value)))

    def splits(a: Any, b: Any, product: Any) -> Prop:
        return implies(divides(A, value, product), either(divides(A, value, a), divides(A, value, b)))

    return both(deny(A.equal(value, A.numeral(0))), deny(is_unit(A, value)), _for_all_products(A, splits))


@singledispatch
def is_irreducible(A: Carrier, value: Any) -> Prop:
    if isinstance(A, Numbers):
        return is_prime_element(A, value)

    def is_trivial(a: Any, b: Any, product: Any) -> Prop:
        is_value = A.equal(value, product)
        return is_value is False or implies(is_value, either(is_unit(A, a), is_unit(A, b)))

    return both(deny(is_unit(A, value)), _for_all_products(A, is_trivial))


@singledispatch
def is_squarefree(A: Carrier, value: Any) -> Prop:
    if A.is_whole:
        return whole(value) != 0 and all(exponent == 1 for exponent in integers.factors(value).values())
    return for_all(A, lambda x: implies(divides(A, A.multiply(x, x), value), is_unit(A, x)))


@meaning(notions.IsPrimePow)
def _is_prime_power(value: Scalar, *, A: Carrier) -> bool:
    """In ℤ, -p is prime too, so that its odd powers count."""
    exponents = list(integers.factors(*_wholes(A, value)).values())
    return len(exponents) == 1 and (whole(value) > 0 or exponents[0] % 2 == 1)


@singledispatch
def are_coprime(A: Carrier, first: Any, second: Any) -> Prop:
    """That some combination of them is 1, which in ℕ asks that one of them be 1."""
    if A.is_whole:
        a, b = whole(first), whole(second)
        return math.gcd(a, b) == 1 if A.first_index is None else 1 in (a, b)
    one = A.numeral(1)
    return exists(
        A, lambda u: exists(A, lambda v: A.equal(A.add(A.multiply(u, first), A.multiply(v, second)), one))
    )


meaning(notions.PrimeElement)(lambda value, *, A: is_prime_element(A, value))
meaning(notions.Irreducible)(lambda value, *, A: is_irreducible(A, value))
meaning(notions.Squarefree)(lambda value, *, A: is_squarefree(A, value))
meaning(notions.IsCoprime)(lambda first, second, *, A: are_coprime(A, first, second))


@meaning(notions.Associated)
def _is_associated(first: Any, second: Any, *, A: Carrier) -> Prop:
    if isinstance(A, Numbers):
        return both(divides(A, first, second), divides(A, second, first))
    return exists(A, lambda u: both(A.equal(A.multiply(first, u), second), is_unit(A, u)))


@meaning(notions.FiniteMultiplicity)
def _has_multiplicity(base: Scalar, value: Scalar, *, A: Carrier) -> bool:
    factor, number = _wholes(A, base, value)
    return abs(factor) != 1 and number != 0


@meaning(notions.multiplicity)
def _multiplicity(base: Scalar, value: Scalar, *, A: Carrier) -> int:
    if _has_multiplicity(base, value, A=A):
        return integers.valuation(whole(base), whole(value))
    current().junk("an infinite multiplicity counts as 1")
    return 1


@meaning(notions.extended_multiplicity)
def _extended_multiplicity(base: Scalar, value: Scalar, *, A: Carrier) -> Extended:
    return Extended(_multiplicity(base, value, A=A)) if _has_multiplicity(base, value, A=A) else TOP
