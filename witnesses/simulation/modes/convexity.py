"""Potentials whose formula shows that they have one mode, by the composition rules of convex analysis."""

import math

import sympy


def has_one_mode(potential: sympy.Expr) -> bool:
    """True if it is a quadratic or is shown to be convex. False means "not shown"."""
    return degree(potential) <= 2 or is_convex(potential)


def degree(formula: sympy.Basic) -> float:
    """As a polynomial, without expanding it. Any other function has an infinite degree."""
    if formula.is_Symbol:
        return 1
    if formula.is_number:
        return 0
    if formula.is_Add or formula.is_Mul:
        return (max if formula.is_Add else sum)(map(degree, formula.args))
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        return int(formula.exp) * degree(formula.base)
    return math.inf


def is_convex(formula: sympy.Expr) -> bool:
    if degree(formula) <= 1:
        return True
    if formula.is_Add or formula.func is sympy.Max:
        return all(map(is_convex, formula.args))
    if formula.is_Mul:
        rest = _without_positive_factor(formula)
        return rest is not None and is_convex(rest)
    if formula.is_Pow:
        return _is_convex_power(*formula.args)
    if formula.func in (sympy.Abs, sympy.cosh):
        return degree(formula.args[0]) <= 1
    if formula.func is sympy.log:
        return _is_log_convex(formula.args[0])
    return formula.func is sympy.exp and is_convex(formula.args[0])


def _without_positive_factor(term: sympy.Expr) -> sympy.Expr | None:
    """The one factor that varies, if the others make a positive number."""
    numbers, others = sympy.sift(sympy.Mul.make_args(term), lambda factor: factor.is_number, binary=True)
    return sympy.Mul(*others) if len(others) <= 1 and sympy.Mul(*numbers).is_positive else None


def _is_convex_power(base: sympy.Expr, exponent: sympy.Expr) -> bool:
    if not exponent.is_Number:
        return False
    if degree(base) <= 1:
        return bool(exponent.is_even and exponent > 0)
    if 2 * exponent >= 1 and all(map(_is_affine_square, sympy.Add.make_args(base))):
        return True  # a power of a norm
    return bool(exponent >= 1 and is_convex(base) and base.is_nonnegative)


def _is_affine_square(term: sympy.Expr) -> bool:
    rest = _without_positive_factor(term)
    return rest is not None and (rest == 1 or (rest.is_Pow and rest.exp == 2 and degree(rest.base) <= 1))


def _is_log_convex(formula: sympy.Expr) -> bool:
    """Sums of log-convex functions are log-convex, which covers log-sum-exp and the logistic loss."""
    parts = map(_without_positive_factor, sympy.Add.make_args(formula))
    return all(
        (part is not None and (part == 1 or (part.func is sympy.exp and is_convex(part.args[0]))))
        or (part is not None and part.func is sympy.cosh and is_convex(part))
        for part in parts
    )
