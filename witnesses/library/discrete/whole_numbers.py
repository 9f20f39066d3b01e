"""The functions of whole numbers and of fractions. They count through the unknowns in their arguments."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import Any

import sympy
from flint import fmpq, fmpz

from lemmalab.statements.core.terms import Notion
from lemmalab.statements.mathlib.discrete import whole_numbers as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar, whole
from lemmalab.witnesses.library.discrete import integers
from lemmalab.witnesses.library.discrete.carriers.residues import Residues
from lemmalab.witnesses.library.discrete.integers import at_most, divisors, factors
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, limited_sympy

Test = Callable[[int], Prop]
_LONG, _LINEAR, _QUADRATIC = 10**7, 20_000, 600
"""The largest arguments, by how the work or the length of the value grows with them."""


def _log(base: int, number: int) -> int:
    if base <= 1 or number < base:
        return 0
    guess = int(math.log(number, base))
    return guess + int(base ** (guess + 1) <= number) - int(base**guess > number)


def _ceiling_log(base: int, number: int) -> int:
    return _log(base, number - 1) + 1 if base > 1 and number > 1 else 0


def _digits(base: int, number: int) -> tuple[int, ...]:
    """The least significant first."""
    if base < 2:
        return (1,) * at_most(number, _LINEAR) if base else (number,) * (number > 0)
    found = []
    current().spend(at_most(number.bit_length(), _LINEAR) // 4)
    while number:
        number, digit = divmod(number, base)
        found.append(digit)
    return tuple(found)


def _multisets(kinds: int, size: int) -> int:
    return math.comb(kinds + size - 1, at_most(size, _LINEAR)) if size else 1


def _derangements(size: int) -> int:
    return reduce(lambda count, k: k * count + (-1) ** k, range(1, at_most(size, _LINEAR) + 1), 1)


def _bernoulli(index: int) -> Scalar:
    found = fmpq.bernoulli(at_most(index, _QUADRATIC))
    return scalars.plain(Fraction(int(found.p), int(found.q)))


def _totient(number: int) -> int:
    return math.prod(p ** (k - 1) * (p - 1) for p, k in factors(number).items()) if number else 0


def _moebius(number: int) -> int:
    return math.prod(-1 if k == 1 else 0 for k in factors(number).values()) if number else 0


def _jacobi(top: int, bottom: int) -> int:
    """Over the prime factors, 2 among them, where every odd number is a square."""
    return math.prod(
        (top % 2 if p == 2 else int(fmpz(top % p).jacobi(p))) ** k for p, k in factors(bottom).items()
    )


def _von_mangoldt(number: int) -> Scalar:
    return scalars.operation("log", *factors(number)) if len(factors(number)) == 1 else 0


_ON_WHOLE_NUMBERS: dict[Notion, Callable[..., Any]] = {
    notions.nat_sqrt: math.isqrt,
    notions.nat_log: _log,
    notions.nat_clog: _ceiling_log,
    notions.digits: _digits,
    notions.bit_length: int.bit_length,
    notions.test_bit: lambda n, k: bool(n >> k & 1),
    notions.bit_and: operator.and_,
    notions.bit_or: operator.or_,
    notions.bit_xor: operator.xor,
    notions.shift_left: lambda n, k: n << at_most(k, _LINEAR),
    notions.shift_right: operator.rshift,
    notions.fib: lambda n: int(fmpz.fib_ui(at_most(n, _LINEAR))),
    notions.ascending_factorial: lambda n, k: math.perm(n + k - 1, at_most(k, _LINEAR)) if k else 1,
    notions.descending_factorial: lambda n, k: math.perm(n, at_most(k, _LINEAR)) if k <= n else 0,
    notions.multichoose: _multisets,
    notions.double_factorial: lambda n: math.prod(range(at_most(n, _LINEAR), 0, -2)),
    notions.stirling_first: lambda n, k: abs(int(fmpz.stirling_s1(at_most(n, _QUADRATIC), min(k, n + 1)))),
    notions.stirling_second: lambda n, k: int(fmpz.stirling_s2(at_most(n, _QUADRATIC), min(k, n + 1))),
    notions.bell: lambda n: int(fmpz.bell_number(at_most(n, _QUADRATIC))),
    notions.derangements: _derangements,
    notions.bernoulli: _bernoulli,
    notions.positive_bernoulli: lambda n: scalars.multiply((-1) ** n, _bernoulli(n)),
    notions.least_factor: lambda n: min(factors(n), default=1) if n % 2 else 2,
    notions.prime_factors_list: lambda n: tuple(p for p, k in factors(n).items() for _ in range(k)),
    notions.valuation: integers.valuation,
    notions.totient: _totient,
    notions.prime_counting: lambda n: int(sympy.primepi(at_most(n, _LONG))),
    notions.sigma: lambda k, n: scalars.total(scalars.power(d, k) for d in divisors(n)),
    notions.moebius: _moebius,
    notions.factor_count: lambda n: sum(factors(n).values()),
    notions.distinct_factor_count: lambda n: len(factors(n)),
    notions.von_mangoldt: _von_mangoldt,
    notions.jacobi: _jacobi,
}
for _notion, _function in _ON_WHOLE_NUMBERS.items():
    meaning(_notion)(lambda *values, function=_function: function(*map(whole, values)))

meaning(notions.prime_factors)(lambda n, *, result: result.of(factors(n)))
meaning(notions.divisors)(lambda n, *, result: result.of(divisors(n)))
meaning(notions.proper_divisors)(lambda n, *, result: result.of(divisors(n)[:-1]))
meaning(notions.divisor_pairs)(lambda n, *, result: result.of((d, whole(n) // d) for d in divisors(n)))
meaning(notions.numerator)(lambda q: scalars.rational(q).numerator)
meaning(notions.denominator)(lambda q: scalars.rational(q).denominator)
meaning(notions.residue_value)(scalars.absolute)
meaning(notions.residue_cast)(lambda residue, ring: ring.of_number(residue))


@meaning(notions.least_residue)
def _least_residue(residue: Any, *, sorts: Sequence[Carrier]) -> Any:
    ring = sorts[0]
    return residue - ring.size if isinstance(ring, Residues) and residue > ring.size // 2 else residue


@meaning(notions.of_digits)
def _of_digits(base: Any, digits: Sequence[Scalar], *, A: Carrier) -> Any:
    return reduce(
        lambda rest, d: A.add(A.of_number(d), A.multiply(base, rest)), reversed(digits), A.numeral(0)
    )


def _integer_log(base: Scalar, value: Scalar, *, is_ceiling: bool) -> int:
    is_large = certain(scalars.at_most(1, value))
    size = value if is_large else scalars.divide(1, value)
    if is_ceiling == is_large:
        exponent = _ceiling_log(whole(base), -whole(scalars.operation("floor", scalars.negate(size))))
    else:
        exponent = _log(whole(base), whole(scalars.operation("floor", size)))
    return exponent if is_large else -exponent


meaning(notions.int_log)(lambda base, x, *, A: _integer_log(base, A.number(x), is_ceiling=False))
meaning(notions.int_clog)(lambda base, x, *, A: _integer_log(base, A.number(x), is_ceiling=True))


def _passing(test: Test) -> Iterator[int]:
    yield from (n for n in range(_LINEAR) if certain(test(n)))
    raise NoMethod("too few numbers were found that meet a condition")


meaning(notions.find)(lambda test: next(_passing(test)))
meaning(notions.nth)(lambda test, n: next(islice(_passing(test), at_most(n, _LINEAR), None)))
meaning(notions.count)(
    lambda test, n: scalars.total(scalars.choose(test(k), 1, 0) for k in range(at_most(n, _LONG)))
)


@meaning(notions.find_greatest)
def _find_greatest(test: Test, limit: Scalar) -> int:
    return next((n for n in range(whole(limit), 0, -1) if certain(test(n))), 0)


@meaning(notions.Irrational)
def _is_irrational(value: Scalar) -> bool:
    found = scalars.quantity(value)
    if found.is_exact:
        return False
    try:
        with limited_sympy():
            closed_form = sympy.expand(found.symbolic())
            is_rational, digits = closed_form.is_rational, Fraction(str(closed_form.evalf(60)))
            if is_rational is None and closed_form.is_algebraic:
                is_rational = sympy.minimal_polynomial(closed_form, polys=True).degree() == 1
        # sympy can overlook that a closed form simplifies to a fraction.
        if not is_rational and abs(digits - digits.limit_denominator(10**12)) < Fraction(1, 10**45):
            is_rational = None
    except SYMPY_FAILURES:
        is_rational = None
    if is_rational is None:
        raise NoMethod("cannot tell whether a number is rational")
    return not is_rational
