"""Exact algorithms on whole numbers, which refuse what would take too long."""

from functools import lru_cache
from itertools import product
from math import prod

from flint import fmpz

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod

_PROVED_BITS, _TESTED_BITS, _FACTORED_BITS = 400, 5000, 80
"""Up to these lengths, a proof of primality, a test of it and a factorization take some milliseconds."""
_SMALL_FACTOR_BITS = 14
_MAX_DIVISORS = 20_000


def at_most(value: Scalar, limit: int) -> int:
    """An argument on which the work grows. It is charged for."""
    number = scalars.whole(value)
    if abs(number) > limit:
        raise NoMethod("a whole number is too large for an exact value")
    current().spend(50 * abs(number) // limit)
    return number


def is_prime(number: int) -> bool:
    bits = number.bit_length()
    current().spend(bits * bits // 400)
    if number < 2 or (bits <= _TESTED_BITS and not fmpz(number).is_probable_prime()):
        return False
    if bits > _PROVED_BITS:
        raise NoMethod("a number is too large to prove prime")
    return bool(fmpz(number).is_prime())


def factors(value: Scalar) -> dict[int, int]:
    """The primes of |value| with their exponents, in rising order. Mathlib gives 0 none."""
    number = abs(scalars.whole(value))
    current().spend(1 + number.bit_length() ** 2 // 50)
    return _factors(number) if number else {}


@lru_cache(maxsize=4096)
def _factors(number: int) -> dict[int, int]:
    if number.bit_length() <= _FACTORED_BITS:
        found = fmpz(number).factor()
    elif number.bit_length() <= _TESTED_BITS:
        found = fmpz(number).factor_smooth(_SMALL_FACTOR_BITS)
    if number.bit_length() > _TESTED_BITS or not all(is_prime(int(factor)) for factor, _ in found):
        raise NoMethod("a number is too large to factor")
    return dict(sorted((int(prime), int(exponent)) for prime, exponent in found))


def divisors(value: Scalar) -> list[int]:
    """The positive ones, in rising order. Mathlib gives 0 none."""
    powers = [[prime**k for k in range(exponent + 1)] for prime, exponent in factors(value).items()]
    if (count := prod(map(len, powers))) > _MAX_DIVISORS:
        raise NoMethod("a number has too many divisors to list")
    current().spend(count)
    return sorted(map(prod, product(*powers))) if scalars.whole(value) else []


def valuation(base: int, number: int) -> int:
    """How often the base divides the number, and 0 where there is no end to that."""
    count = 0
    while abs(base) > 1 and number and number % base == 0:
        current().spend()
        number, count = number // base, count + 1
    return count


def bezout(first: int, second: int) -> tuple[int, int]:
    """`Nat.xgcd`. Of the many pairs of coefficients, statements may depend on this one."""
    row, other = (first, 1, 0), (second, 0, 1)
    while row[0]:
        times = other[0] // row[0]
        row, other = (other[0] - times * row[0], other[1] - times * row[1], other[2] - times * row[2]), row
    return other[1], other[2]
