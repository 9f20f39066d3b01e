"""What linear algebra asks of a ring beyond its arithmetic. Other carriers register their answers."""

from collections.abc import Iterable
from functools import lru_cache, singledispatch
from typing import Any

from lemmalab.statements.mathlib import complex_numbers, matrices as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, deny
from lemmalab.witnesses.grounding.quantifiers import exists, for_all
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, RATIONALS, REALS, Numbers
from lemmalab.witnesses.library.linear.complexes import COMPLEXES, Complex, Complexes, conjugate

NUMBER_RINGS = (INTEGERS, RATIONALS, REALS, COMPLEXES)
_LARGEST_CHECKED_FIELD = 128


def is_zero(ring: Carrier, value: Any) -> Prop:
    return ring.equal(value, ring.numeral(0))


def inner_sum(ring: Carrier, first: Iterable[Any], second: Iterable[Any]) -> Any:
    return ring.total(map(ring.multiply, first, second))


@lru_cache(maxsize=256)
def is_field(ring: Carrier) -> bool:
    """False also where that is not known. A finite ring is one if `/` inverts all but 0."""
    elements = ring.elements()
    if elements is None or not 1 < len(elements) <= _LARGEST_CHECKED_FIELD:
        return ring in (RATIONALS, REALS, COMPLEXES)
    units = (x for x in elements if is_zero(ring, x) is not True)
    return all(
        _has_inverse(ring, x) is True and _are_inverse(ring, x, ring.divide(ring.numeral(1), x)) is True
        for x in units
    )


def is_domain(ring: Carrier) -> bool:
    return ring is INTEGERS or is_field(ring)


def _are_inverse(ring: Carrier, first: Any, second: Any) -> Prop:
    one = ring.numeral(1)
    return both(ring.equal(ring.multiply(first, second), one), ring.equal(ring.multiply(second, first), one))


def _has_inverse(ring: Carrier, value: Any) -> Prop:
    return exists(ring, lambda other: _are_inverse(ring, value, other))


@singledispatch
def is_unit(ring: Carrier, value: Any) -> Prop:
    return deny(is_zero(ring, value)) if ring is COMPLEXES else _has_inverse(ring, value)


@is_unit.register
def _is_unit_number(ring: Numbers, value: scalars.Scalar) -> Prop:
    return scalars.equal(scalars.absolute(value), 1) if ring.is_whole else deny(scalars.equal(value, 0))


@is_unit.register
def _is_unit_everywhere(ring: Functions, value: Function) -> Prop:
    return for_all(ring.source, lambda x: is_unit(ring.target, value(x)))


def inverse_or_zero(ring: Carrier, value: Any) -> Any:
    """`Ring.inverse`."""
    zero = ring.numeral(0)
    if isinstance(ring, Numbers) and ring.is_whole:
        return ring.choose(is_unit(ring, value), value, zero)
    if (elements := ring.elements()) is not None:
        return next((x for x in elements if certain(_are_inverse(ring, value, x))), zero)
    if isinstance(ring, Numbers | Complexes):
        return ring.inverse(value)
    return ring.choose(is_unit(ring, value), ring.inverse(value), zero)


@singledispatch
def star(ring: Carrier, value: Any) -> Any:
    if not isinstance(ring, Numbers):
        raise ring.lacks("star")
    return value


@star.register
def _conjugate(_: Complexes, value: Complex) -> Complex:
    return conjugate(value)


@star.register
def _star_everywhere(ring: Functions, value: Function) -> Function:
    return remembering(lambda x: star(ring.target, value(x)))


meaning(notions.ring_inverse)(lambda value, *, A: inverse_or_zero(A, value))
meaning(complex_numbers.star, complex_numbers.conj)(lambda value, *, A: star(A, value))
meaning(complex_numbers.IsSelfAdjoint)(lambda value, *, A: A.equal(star(A, value), value))
