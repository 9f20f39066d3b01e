"""Decide by algebra whether a closed-form number is exactly zero, or what is left of it once it cancels."""

import math
from collections.abc import Callable
from functools import lru_cache

import sympy
from flint import fmpz

from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, TooMuchWork, limited_sympy

# A search asks about many ties, so each gets only a part of the usual allowance.
_MAX_CALLS = 500_000
_MAX_OPERATIONS = 400
_MAX_TERMS = 500
_MAX_BITS = 4000
_TRIGONOMETRIC = (sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh)
_MAX_ANGLES = 3
_MAX_ARGUMENT = 10_000
_MAX_DEGREE = 64
_SMOOTH_BITS = 20
_MAX_FACTORED_BITS = 200


class Root(sympy.Symbol):
    """A number known as the solution of equations. Its `relations` are exactly 0."""

    relations: Callable[[], list[sympy.Expr]]


@lru_cache(maxsize=4096)
def is_exactly_zero(number: sympy.Expr) -> bool:
    """True only when shown. The size limits give up at once where the limit on work would be reached."""
    if number.is_Rational:
        return bool(number == 0)
    # sympy may test any of these for being prime.
    if any(max(abs(part.p), part.q).bit_length() > _MAX_BITS for part in number.atoms(sympy.Rational)):
        return False
    try:
        with limited_sympy(_MAX_CALLS):
            return sympy.count_ops(number) <= _MAX_OPERATIONS and _vanishes(_numerator(number))
    except SYMPY_FAILURES:
        return False


def sign_after_cancelling(number: sympy.Expr) -> int | None:
    """Where the terms that are left have one sign, as in cosh x − exp(x)/2, however small they are."""
    try:
        with limited_sympy(_MAX_CALLS):
            if sympy.count_ops(number) > _MAX_OPERATIONS:
                return None
            parts = sympy.together(number.rewrite((sympy.sinh, sympy.cosh), sympy.exp)).as_numer_denom()
            above, below = map(_multiplied_out, parts)
    except SYMPY_FAILURES:
        return None
    return 0 if above == 0 else _common_sign(above) * _common_sign(below) or None


def _common_sign(total: sympy.Expr) -> int:
    """Of a sum of rational multiples of exponentials, or 0 if it has none or is another sum."""
    terms = total.as_coefficients_dict()
    signs = {int(sympy.sign(weight)) for weight in terms.values()}
    is_plain = all(term == 1 or (term.func is sympy.exp and term.args[0].is_Rational) for term in terms)
    return signs.pop() if is_plain and len(signs) == 1 else 0


def _vanishes(number: sympy.Expr) -> bool:
    if number.is_Rational:
        return bool(number == 0)
    if number.atoms(Root):
        return _follows_from_relations(number)
    angles = {f for f in number.atoms(sympy.sin, sympy.cos) if (f.args[0] / sympy.pi).is_Rational}
    if not number.xreplace({f: sympy.Dummy() for f in angles}).atoms(sympy.Function, sympy.NumberSymbol):
        return _is_algebraic_zero(number, math.prod((f.args[0] / sympy.pi).q // 2 for f in angles))
    if _is_small_sum_of_angles(number):
        return _vanishes(_numerator(sympy.expand_trig(sympy.sin(number))))
    waves = number.atoms(*_TRIGONOMETRIC)
    if waves and all(map(_is_tame, waves)):
        return bool(_numerator(number.rewrite(_TRIGONOMETRIC, sympy.exp)) == 0)
    return False


def _is_tame(wave: sympy.Expr) -> bool:
    """Whether sympy can work with it written in exponentials."""
    [argument] = wave.args
    is_large = any(abs(part) > _MAX_ARGUMENT for part in argument.atoms(sympy.Rational))
    return not is_large and not argument.has(*_TRIGONOMETRIC)


def _is_small_sum_of_angles(number: sympy.Expr) -> bool:
    """Such as 4 arctan(1/2) + 4 arctan(1/3) − π. It is 0 if its sine is, which is algebraic."""
    terms = number.as_coefficients_dict()
    angles = [term for term in terms if isinstance(term, sympy.atan | sympy.asin)]
    return (
        0 < len(angles) <= _MAX_ANGLES
        and terms.keys() <= {*angles, sympy.pi}
        and all(
            terms[a].is_Integer and abs(terms[a]) <= 16 and not a.args[0].has(sympy.Function) for a in angles
        )
        and bool(abs(sum(weight * term.evalf(30) for term, weight in terms.items())) < 1)
    )


def _numerator(number: sympy.Expr) -> sympy.Expr:
    return _multiplied_out(sympy.together(number.replace(sympy.log, _log_of_factors)).as_numer_denom()[0])


def _multiplied_out(number: sympy.Expr) -> sympy.Expr:
    _expanded_terms(number)
    return sympy.expand(number)


def _expanded_terms(number: sympy.Expr) -> int:
    """At most how many terms it has once multiplied out."""
    counts = [_expanded_terms(part) for part in number.args]
    terms = sum(counts) if number.is_Add else math.prod(counts) if number.is_Mul else 1
    if number.is_Pow and number.exp.is_Rational and counts[0] > 1:
        terms = math.comb(counts[0] + min(abs(int(number.exp)), _MAX_TERMS) - 1, counts[0] - 1)
    if terms > _MAX_TERMS:
        raise TooMuchWork("too many terms")
    return terms


def _follows_from_relations(number: sympy.Expr) -> bool:
    """Whether it is a multiple of one of them, or a combination, as a polynomial in all that it holds."""
    roots = sorted(number.atoms(Root), key=str)
    relations = dict.fromkeys(_numerator(relation) for root in roots for relation in root.relations())
    _, (target, *divisors) = sympy.sring([number, *(r for r in relations if r != 0)], field=True)
    if any(target == divisor or target == -divisor for divisor in divisors):
        return True
    if max(target.degrees()) > _MAX_DEGREE or not divisors:
        return False
    return any(not target.rem(group) for group in (*divisors, divisors))


def _log_of_factors(argument: sympy.Expr) -> sympy.Expr:
    """Logarithms of primes are independent, so sums of them cancel exactly when they should."""
    total = sympy.S.Zero
    for factor in sympy.Mul.make_args(argument):
        base, exponent = factor.as_base_exp()
        if not (base.is_positive and exponent.is_real):
            return sympy.log(argument)
        if base.is_Rational and max(base.p, base.q).bit_length() <= _MAX_FACTORED_BITS:
            for part, sign in ((base.p, 1), (base.q, -1)):
                primes = fmpz(part).factor_smooth(_SMOOTH_BITS)
                total += sign * exponent * sum(int(power) * sympy.log(int(prime)) for prime, power in primes)
        else:
            total += exponent * sympy.log(base)
    return total


def _is_algebraic_zero(number: sympy.Expr, degree_of_angles: int) -> bool:
    roots = {(power.base, power.exp.q) for power in number.atoms(sympy.Pow) if power.exp.is_Rational}
    if degree_of_angles * sympy.prod(degree for _, degree in roots) > _MAX_DEGREE:
        return False
    unknown = sympy.Dummy()
    return bool(sympy.minimal_polynomial(number, unknown) == unknown)
