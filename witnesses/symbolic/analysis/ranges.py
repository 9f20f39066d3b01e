"""The range of a formula over all of ℝᵈ.

The derivatives of the usual bounded non-linearities (tanh, sin, softplus, x/√(1 + x²), clipping)
are rational functions after one substitution. Their extremes are then algebraic numbers, found
exactly even when they are approached only at infinity. Whatever else is built from such parts
gets an enclosure, by interval arithmetic on the parts' ranges.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

import sympy
from flint import fmpq, fmpq_poly

from lemmalab.statements.core.arithmetic import term_of
from lemmalab.statements.syntax.lowering import lower
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.quantity import ONE, ZERO, Quantity
from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.symbolic.analysis.algebraic import (
    fixed_precision,
    largest,
    least,
    real_roots,
    value_at,
)
from lemmalab.witnesses.symbolic.analysis.structure import along_direction, is_affine
from lemmalab.witnesses.symbolic.analysis.substitutions import PARAMETER, Piece, rational_pieces
from lemmalab.witnesses.symbolic.arithmetics.quantities import exact_form
from lemmalab.witnesses.symbolic.formula import exact_value
from lemmalab.witnesses.symbolic.records import ScalarFunction, called_in

_Fold = Callable[[list[Quantity]], Quantity]
_MAX_DEGREE = 200
_STEPS = {sympy.sign: (-1, 1), sympy.Heaviside: (0, 1)}


class Range(NamedTuple):
    """An enclosure, with None for an end that is not known to be finite."""

    low: Quantity | None = None
    high: Quantity | None = None
    exact: bool = False
    """The ends are the infimum and the supremum themselves."""

    @property
    def finite_ends(self) -> list[Quantity]:
        return [end for end in (self.low, self.high) if end is not None]

    @property
    def is_bounded(self) -> bool:
        return len(self.finite_ends) == 2

    def scaled(self, factor: Quantity) -> Range:
        low, high = (None if end is None else end * factor for end in self[:2])
        return Range(high, low, self.exact) if factor.sign() == -1 else Range(low, high, self.exact)


@lru_cache(maxsize=4096)
@fixed_precision()
def value_range(expression: sympy.Expr) -> Range:
    if not expression.free_symbols:
        value = exact_value(expression)
        return Range(value, value, exact=True)
    profile = along_direction(expression)
    found = None if profile is None else _rational_range(profile) or _bump_range(profile)
    return found or _from_parts(expression)


def _rational_range(expression: sympy.Expr) -> Range | None:
    pieces = rational_pieces(expression)
    try:
        ranges = [_piece_range(piece) for piece in pieces]
    except _NotRational:
        return None
    return _hull(ranges, exact=True) if ranges else None


def _bump_range(expression: sympy.Expr) -> Range | None:
    """A polynomial times a Gaussian, whose derivative is another such product."""
    if len(bumps := expression.atoms(sympy.exp)) != 1 or not expression.free_symbols:
        return None
    (variable,), (bump,) = expression.free_symbols, bumps
    exponent, factor = (
        limited(part.as_poly, variable) for part in (bump.args[0], sympy.factor_terms(expression / bump))
    )
    if exponent is None or factor is None or exponent.degree() != 2 or not exponent.LC() < 0:
        return None
    try:
        slope = _fraction((factor.diff() + factor * exponent.diff()).as_expr(PARAMETER))[0]
    except _NotRational:
        return None
    values = [ZERO, *(exact_value(expression, {variable: turn}) for turn in real_roots(slope))]
    return Range(least(values), largest(values), exact=True)


def _combined(ranges: list[Range], lows: _Fold, highs: _Fold, *, exact: bool) -> Range:
    """An end is finite if it is in every range."""

    def end(ends: list[Quantity | None], fold: _Fold) -> Quantity | None:
        finite = [each for each in ends if each is not None]
        return fold(finite) if len(finite) == len(ends) else None

    return Range(end([each.low for each in ranges], lows), end([each.high for each in ranges], highs), exact)


def _hull(ranges: list[Range], *, exact: bool) -> Range:
    return _combined(ranges, least, largest, exact=exact)


class _NotRational(Exception):
    pass


def _fraction(expression: sympy.Expr) -> tuple[fmpq_poly, fmpq_poly]:
    """Numerator and denominator in lowest terms. FLINT does this many times faster than `cancel`."""
    if expression == PARAMETER:
        return fmpq_poly([0, 1]), fmpq_poly([1])
    if expression.is_Rational:
        return fmpq_poly([fmpq(int(expression.p), int(expression.q))]), fmpq_poly([1])
    if expression.is_Pow and expression.exp.is_Integer:
        top, bottom = _fraction(expression.base)[:: 1 if expression.exp > 0 else -1]
        power = abs(int(expression.exp))
        if power * max(top.degree(), bottom.degree()) > _MAX_DEGREE:
            raise _NotRational
        return top**power, bottom**power
    if not (expression.is_Add or expression.is_Mul):
        raise _NotRational
    (top, bottom), *rest = map(_fraction, expression.args)
    for other, under in rest:
        top, bottom = top * under + other * bottom if expression.is_Add else top * other, bottom * under
    common = top.gcd(bottom)
    return top // common, bottom // common


def _is_between(point: Quantity, start: Quantity | None, stop: Quantity | None) -> bool:
    return (start is None or (point - start).sign() != -1) and (stop is None or (point - stop).sign() != 1)


def _piece_range(piece: Piece) -> Range:
    top, bottom = _fraction(piece.function)
    ends = [None if end is None else exact_value(end) for end in (piece.start, piece.stop)]

    def within(polynomial: fmpq_poly) -> list[Quantity]:
        return [root for root in real_roots(polynomial) if _is_between(root, *ends)]

    finite_ends = [end for end in ends if end is not None]
    if any(all((pole - end).sign() != 0 for end in finite_ends) for pole in within(bottom)):
        return Range()
    slope = top.derivative() * bottom - top * bottom.derivative()
    points = [*within(slope // slope.gcd(bottom**2)), *finite_ends] if slope else []
    values = [value_at(top, at) / under for at in points if (under := value_at(bottom, at)).sign() != 0]
    excess, lead = top.degree() - bottom.degree(), top.leading_coefficient() / bottom.leading_coefficient()
    # The signs of the infinities that the function tends to, with 0 for one that is not known.
    escapes = set()
    for end, side in zip(ends, (-1, 1), strict=True):
        if not slope or (end is None and excess <= 0):
            values.append(Quantity.of(lead if excess == 0 else 0))
        elif end is None:
            escapes.add((1 if lead > 0 else -1) * side**excess)
        elif value_at(bottom, end).sign() == 0:
            near = end - side * Quantity.of(fmpq(1, 2**100))
            escapes.add((value_at(top, near) * value_at(bottom, near)).sign() or 0)
    if not values or 0 in escapes:
        return Range()
    low, high = None if -1 in escapes else least(values), None if 1 in escapes else largest(values)
    if piece.is_squared:
        high = None if high is None else elementary.sqrt(high)
        low = None if high is None else -high
    return Range(low, high, exact=True)


def _from_parts(expression: sympy.Expr) -> Range:
    head, parts = expression.func, expression.args
    if expression.is_Mul:
        factor, moving = expression.as_independent(*expression.free_symbols)
        if factor != 1:
            return value_range(moving).scaled(exact_value(factor))
        if _is_product_of_shares(expression):
            return Range(ZERO, ONE)
        # Algebraic factors may be bounded only together, as in x/√(1 + x²).
        calls = [part for part in parts if part.atoms(sympy.Function)]
        together = sympy.Mul(*(part for part in parts if part not in calls))
        return reduce(_product, map(value_range, [together, *calls] if calls else parts))
    if expression.is_Add:
        return _sum(
            [value_range(part) for part in parts], sum(bool(part.free_symbols) for part in parts) == 1
        )
    if head is sympy.Piecewise:
        return _hull([value_range(value) for value, _ in parts], exact=False)
    if head in _STEPS:
        low, high = map(Quantity.of, _STEPS[head])
        return Range(low, high, is_affine(parts[0]))
    if (call := called_in(expression)) is not None:
        return _of_function(*call)
    if head is sympy.Abs:
        return _power(value_range(parts[0]), ONE, even=True)
    if expression.is_Pow and expression.exp.is_Rational:
        return _power(value_range(expression.base), exact_value(expression.exp), even=expression.exp.is_even)
    return Range()


def _is_product_of_shares(expression: sympy.Expr) -> bool:
    """Whether it is one or two terms of a sum of positive terms, each over that sum, as in a softmax."""
    top, bottom = sympy.fraction(expression, exact=True)
    divisors = [part for part in sympy.Mul.make_args(bottom) if part.as_base_exp()[0].is_Add]
    if len(divisors) != 1:
        return False
    (total, count), rest = divisors[0].as_base_exp(), bottom / divisors[0]
    if count not in (1, 2) or not all(term.is_positive for term in total.args):
        return False
    shares = [top / rest] if count == 1 else (top / rest / term for term in total.args)
    return any(share in total.args for share in shares)


def _sum(ranges: list[Range], exact: bool) -> Range:
    def total(ends: list[Quantity]) -> Quantity:
        return sum(ends, ZERO)

    return _combined(ranges, total, total, exact=exact and all(each.exact for each in ranges))


def _product(first: Range, second: Range) -> Range:
    products = [left * right for left in first.finite_ends for right in second.finite_ends]
    if len(products) == 4:
        return Range(least(products), largest(products))
    if first.low is not None and second.low is not None and {first.low.sign(), second.low.sign()} <= {0, 1}:
        return Range(first.low * second.low)
    return Range()


def _of_function(record: ScalarFunction, argument: sympy.Expr) -> Range:
    bottom, top = (None if end is None else exact_value(lower(term_of(end))) for end in record.bounds)
    if bottom is not None and top is not None:
        return Range(bottom, top, is_affine(argument))
    for sign, (start, end) in record.stretches:
        if sign < 0 or end is not None:
            continue
        inner, function = value_range(argument), exact_form(record)
        if start is None or (inner.low is not None and (inner.low - start).sign() == 1):
            low = bottom if inner.low is None else function(inner.low)
            return Range(low, top if inner.high is None else function(inner.high))
    return Range(bottom, top)


def _power(base: Range, exponent: Quantity, *, even: bool) -> Range:
    low, high = base.low, base.high
    if low is None or low.sign() not in (0, 1):
        size = None if low is None or high is None else largest([-low, high])
        if even:
            return _power(Range(ZERO, size), exponent, even=False)
        if exponent.rational.q != 1 or exponent.rational < 0:
            return Range()
        low, high = (None if end is None else end ** int(exponent) for end in (low, high))
        return Range(low, high)
    if exponent.sign() == 1:
        return Range(
            elementary.rpow(low, exponent), None if high is None else elementary.rpow(high, exponent)
        )
    smallest = ZERO if high is None else elementary.rpow(high, exponent)
    return Range(smallest, elementary.rpow(low, exponent) if low.sign() else None)
