"""The roots and factors of polynomials. FLINT factors those over ℤ, ℚ and the prime fields."""

import math
from collections.abc import Sequence
from typing import Any

from flint import fmpq_poly, fmpz_poly, nmod_poly

from lemmalab.statements.mathlib import polynomials as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, RATIONALS, REALS
from lemmalab.witnesses.library.discrete import divisibility, integers
from lemmalab.witnesses.library.discrete.carriers.residues import Residues
from lemmalab.witnesses.library.linear.complexes import (
    COMPLEXES,
    Complex,
    as_complex,
    conjugate,
    in_field,
    square_root,
)
from lemmalab.witnesses.library.linear.elimination import from_flint, to_flint
from lemmalab.witnesses.library.linear.polynomials import (
    Polynomial,
    Polynomials,
    evaluated_in,
    extended,
    polynomials,
)
from lemmalab.witnesses.library.linear.rings import NUMBER_RINGS, is_domain, is_field, is_unit, is_zero
from lemmalab.witnesses.library.linear.roots import complex_roots
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node


def _over_rationals(coefficients: Sequence[Any]) -> fmpq_poly:
    current().spend(len(coefficients) ** 2 // 4)
    return fmpq_poly([to_flint(scalars.rational(a)) for a in coefficients])


def _without(carrier: Polynomials, value: Polynomial, root: Any) -> tuple[Polynomial, int]:
    """With every factor X − root taken out, and their number."""
    factor, count = carrier.of([carrier.ring.negate(root), carrier.ring.numeral(1)]), 0
    while carrier.trimmed(value):
        quotient, rest = carrier.long_division(value, factor)
        if carrier.trimmed(rest):
            break
        value, count = quotient, count + 1
    return value, count


def _quadratic_roots(coefficients: Sequence[Complex]) -> list[Complex]:
    field = COMPLEXES
    product, slope = (field.divide(a, coefficients[2]) for a in coefficients[:2])
    middle = field.divide(slope, Complex(-2))
    reach = square_root(field.subtract(field.multiply(middle, middle), product))
    return [field.add(middle, reach), field.subtract(middle, reach)]


def _gaussian_roots(value: Polynomial) -> list[Complex]:
    """They are among the roots of its product with its conjugate, whose coefficients are real."""
    carrier = polynomials(COMPLEXES)
    mirrored = carrier.of(map(conjugate, value.coefficients))
    both_ways = complex_roots(
        [scalars.rational(a.re) for a in carrier.multiply(value, mirrored).coefficients]
    )
    found: list[Complex] = []
    for root in dict.fromkeys(both_ways):
        if is_zero(COMPLEXES, evaluated_in(COMPLEXES, root, mirrored.coefficients)) is False:
            found += [root] * both_ways.count(root)
        elif is_zero(COMPLEXES, evaluated_in(COMPLEXES, root, value.coefficients)) is not False:
            found += [root] * _without(carrier, value, root)[1]
    return found


def _all_roots(coefficients: Sequence[Complex]) -> list[Complex]:
    parts = [part for entry in coefficients for part in entry]
    if len(coefficients) == 3 and any(isinstance(part, Node) for part in parts):
        return _quadratic_roots(coefficients)
    if all(scalars.rational(entry.im) == 0 for entry in coefficients):
        return complex_roots([scalars.rational(entry.re) for entry in coefficients])
    return _gaussian_roots(Polynomial(tuple(coefficients)))


@meaning(notions.roots)
def roots(value: Polynomial, *, A: Carrier) -> tuple[Any, ...]:
    carrier = polynomials(A)
    coefficients = carrier.trimmed(value)
    if not coefficients:
        current().junk("the zero polynomial has no roots")
    if value.roots is not None or len(coefficients) <= 1:
        return value.roots or ()
    if len(coefficients) == 2 and is_field(A):
        return (A.negate(A.divide(*coefficients)),)
    if (elements := A.elements()) is not None:
        return tuple(x for x in elements for _ in range(_without(carrier, value, x)[1]))
    if A not in NUMBER_RINGS:
        raise A.lacks("finding roots")
    if A in (INTEGERS, RATIONALS):
        found = [from_flint(x) for x, times in _over_rationals(coefficients).roots() for _ in range(times)]
        return tuple(x for x in found if A is RATIONALS or isinstance(x, int))
    every = _all_roots([as_complex(a, A) for a in coefficients])
    return tuple(in_field(z, A) for z in every if A is COMPLEXES or certain(scalars.equal(z.im, 0)))


@meaning(notions.roots_in)
def _roots_in(value: Polynomial, algebra: Carrier, *, A: Carrier) -> tuple[Any, ...]:
    return roots(extended(value, algebra, A=A), A=algebra)


meaning(notions.root_set)(lambda p, algebra, *, A: Members.of(algebra, _roots_in(p, algebra, A=A)))
meaning(notions.root_multiplicity)(lambda x, p, *, sorts: _without(sorts[1], p, x)[1])


@meaning(notions.Splits)
def _splits(value: Polynomial, *, A: Carrier) -> bool:
    if not is_domain(A):
        raise A.lacks("splitting")
    return A is COMPLEXES or len(roots(value, A=A)) + 1 >= len(polynomials(A).trimmed(value))


@is_unit.register
def _is_unit(carrier: Polynomials, value: Polynomial) -> Prop:
    if not is_domain(carrier.ring):
        raise carrier.lacks("being a unit")
    constant = carrier.of(value.coefficients[:1])
    return both(carrier.equal(value, constant), is_unit(carrier.ring, carrier.leading(constant)))


@divisibility.divides.register
def _divides(carrier: Polynomials, divisor: Polynomial, value: Polynomial) -> Prop:
    ring = carrier.ring
    if is_field(ring) or ((isinstance(ring, Residues) or ring is INTEGERS) and carrier.leading(divisor) == 1):
        return is_zero(carrier, carrier.long_division(value, divisor)[1])
    if ring is not INTEGERS:
        raise carrier.lacks("∣")
    if not carrier.trimmed(divisor):
        return is_zero(carrier, value)
    quotient, rest = divmod(_over_rationals(value.coefficients), _over_rationals(divisor.coefficients))
    return bool(rest == 0 and quotient.denom() == 1)


def _factor_counts(carrier: Polynomials, coefficients: Sequence[Any]) -> list[int]:
    """How often each irreducible factor divides it. Over ℤ the primes of its content count too."""
    ring = carrier.ring
    if isinstance(ring, Residues) and is_field(ring):
        current().spend(len(coefficients) ** 2 // 4)
        return [times for _, times in nmod_poly(list(coefficients), ring.size).factor()[1]]
    if ring not in (INTEGERS, RATIONALS):
        raise carrier.lacks("factoring")
    exact = _over_rationals(coefficients)
    primes = integers.factors(int(exact.numer().content())) if ring is INTEGERS else {}
    return [*primes.values(), *(times for _, times in exact.factor()[1])]


@divisibility.is_irreducible.register
@divisibility.is_prime_element.register
def _is_irreducible(carrier: Polynomials, value: Polynomial) -> Prop:
    coefficients = carrier.trimmed(value)
    if carrier.ring is REALS and len(coefficients) == 3:
        low, middle, high = coefficients
        return scalars.below(scalars.power(middle, 2), scalars.product([4, low, high]))
    if carrier.ring in (REALS, COMPLEXES):
        return len(coefficients) == 2
    return bool(coefficients) and _factor_counts(carrier, coefficients) == [1]


@divisibility.is_squarefree.register
def _is_squarefree(carrier: Polynomials, value: Polynomial) -> Prop:
    if carrier.ring in (REALS, COMPLEXES):
        return _are_coprime(carrier, value, carrier.derivative(value))
    coefficients = carrier.trimmed(value)
    return bool(coefficients) and all(times == 1 for times in _factor_counts(carrier, coefficients))


@divisibility.are_coprime.register
def _are_coprime(carrier: Polynomials, first: Polynomial, second: Polynomial) -> bool:
    if carrier.ring is INTEGERS:
        return _generate_everything(*(_over_rationals(p.coefficients) for p in (first, second)))
    return certain(is_unit(carrier, _gcd(first, second, result=carrier)))


@meaning(notions.euclidean_gcd)
def _gcd(first: Polynomial, second: Polynomial, *, result: Polynomials) -> Polynomial:
    while result.trimmed(first):
        first, second = result.remainder(second, first), first
    return second


@meaning(notions.cyclotomic)
def _cyclotomic(order: Scalar, ring: Carrier) -> Polynomial:
    current().spend(scalars.whole(order))
    return polynomials(ring).of(
        ring.numeral(int(a)) for a in fmpz_poly.cyclotomic(scalars.whole(order)).coeffs()
    )


def _generate_everything(first: fmpq_poly, second: fmpq_poly) -> bool:
    """In ℤ[X]: they are coprime over ℚ, and modulo each prime that Bézout's relation divides by."""
    common, *weights = first.xgcd(second)
    if common.degree() != 0:
        return False
    primes = integers.factors(math.lcm(*(int(weight.denom()) for weight in weights)))
    if any(prime >= 2**63 for prime in primes):
        raise NoMethod("a prime is too large to reduce a polynomial by")
    reduced = ([nmod_poly(p.numer(), prime) for p in (first, second)] for prime in primes)
    return all(a.gcd(b).degree() == 0 for a, b in reduced)
