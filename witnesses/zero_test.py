"""Decide by algebra whether a closed-form number is exactly zero."""

from functools import lru_cache

import sympy
from sympy.polys.polyerrors import NotAlgebraic

_MAX_OPERATIONS = 400
_MAX_DEGREE = 64
_MAX_FACTORED_BITS = 200


@lru_cache(maxsize=4096)
def is_exactly_zero(number: sympy.Expr) -> bool:
    """True only when shown. The size limits keep sympy from running for minutes."""
    if number.is_Rational:
        return bool(number == 0)
    if sympy.count_ops(number) > _MAX_OPERATIONS:
        return False
    number = number.replace(sympy.log, _log_of_factors)
    numerator = sympy.expand(sympy.together(number).as_numer_denom()[0])
    if numerator == 0:
        return True
    if not numerator.atoms(sympy.Function, sympy.NumberSymbol):
        return _is_algebraic_zero(numerator)
    if numerator.has(sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh):
        return bool(sympy.expand(sympy.together(numerator.rewrite(sympy.exp)).as_numer_denom()[0]) == 0)
    return False


def _log_of_factors(argument: sympy.Expr) -> sympy.Expr:
    """Logarithms of primes are independent, so sums of them cancel exactly when they should."""
    total = sympy.S.Zero
    for factor in sympy.Mul.make_args(argument):
        base, exponent = factor.as_base_exp()
        if not (base.is_positive and exponent.is_real):
            return sympy.log(argument)
        if base.is_Rational and max(base.p, base.q).bit_length() <= _MAX_FACTORED_BITS:
            primes = sympy.factorrat(base, limit=10_000)
            total += exponent * sum(power * sympy.log(prime) for prime, power in primes.items())
        else:
            total += exponent * sympy.log(base)
    return total


def _is_algebraic_zero(number: sympy.Expr) -> bool:
    roots = {(power.base, power.exp.q) for power in number.atoms(sympy.Pow) if power.exp.is_Rational}
    if sympy.prod(degree for _, degree in roots) > _MAX_DEGREE:
        return False
    unknown = sympy.Dummy()
    try:
        return bool(sympy.minimal_polynomial(number, unknown) == unknown)
    except (NotAlgebraic, NotImplementedError):
        return False
