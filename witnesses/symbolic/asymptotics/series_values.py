"""The value of one convergent series of smooth terms: enclosed by a bound on its tail, or in closed form."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy
from flint import arb, ctx

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, limited_sympy
from lemmalab.witnesses.symbolic.analysis.tails import tail_enclosure
from lemmalab.witnesses.symbolic.arithmetics.balls import ball_of
from lemmalab.witnesses.symbolic.arithmetics.intervals import rigorous_ball
from lemmalab.witnesses.symbolic.asymptotics.differences import at
from lemmalab.witnesses.symbolic.asymptotics.expansions import Monomial, X
from lemmalab.witnesses.symbolic.asymptotics.germs import Germs
from lemmalab.witnesses.symbolic.asymptotics.signs import Signs
from lemmalab.witnesses.symbolic.nodes import ONE, Node, constant, loop
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy, sympy_of
from lemmalab.witnesses.symbolic.translation import NotScalar

_K = sympy.Symbol("k", integer=True, positive=True)
_FAILURES = (NoMethod, Undecided, NotScalar, *SYMPY_FAILURES)
_SYMPY_CALLS, _BITS = 600_000, 200
_FEW_TERMS, _MANY_TERMS = 120, 1400
_TAIL_EXPONENT = 90
"""A geometric tail starts where it is about e to the minus this."""


def series_value(term: Node, index: Node) -> Node | Quantity | None:
    """From 1 on. sympy's sums are now and then wrong, so a closed form counts only inside the enclosure."""
    try:
        with limited_sympy(_SYMPY_CALLS):
            formula = sympy.powsimp(sympy_of(term, {index.name: _K}))
        with ctx.workprec(_BITS):
            ball = _enclosure(term, index, formula)
        if not ball.is_finite():
            return None
    except _FAILURES:
        return None
    with suppress(*_FAILURES):
        with limited_sympy(_SYMPY_CALLS):
            closed = node_of_sympy(_summed(formula))
        if not closed.free and (value := rigorous_ball(closed)).is_finite() and ball.overlaps(value):
            return closed
    return Quantity.enclosed(ball, "a series with a bound on its tail")


def _hurwitz(formula: Any) -> tuple[Any, Any, Any] | None:
    """If it is c·(k + a)⁻ˢ: c, s and 1 + a."""
    factor, power = formula.as_independent(_K, as_Add=False)
    base, exponent = power.as_base_exp()
    slope, first = base.diff(_K), base.subs(_K, 1)
    if not (exponent.is_number and slope.is_Rational and slope > 0 and first.is_Rational and first > 0):
        return None
    return factor * slope**exponent, -exponent, first / slope


def _summed(formula: Any) -> Any:
    if (parts := _hurwitz(formula)) is not None:
        return parts[0] * sympy.expand_func(sympy.zeta(*parts[1:]))
    # Terms that fall faster are enclosed so tightly that a closed form would add little.
    total = sympy.summation(formula, (_K, 1, sympy.oo)) if formula.is_rational_function(_K) else None
    if total is None or total.has(sympy.Sum):
        raise NotScalar("a series has no closed form")
    return total


def _enclosure(term: Node, index: Node, formula: Any) -> arb:
    if (parts := _hurwitz(formula)) is not None:
        factor, power, first = (rigorous_ball(node_of_sympy(part)) for part in parts)
        return factor * power.zeta(first)
    germs = Germs(index, Signs(), 6)
    order = germs.of(term).order or ()
    with limited_sympy(_SYMPY_CALLS):
        if formula.has(sympy.factorial, sympy.binomial, sympy.gamma):
            stop, tail = _by_ratio(formula, rigorous_ball(at(term, index, constant(_FEW_TERMS))))
        elif order and germs.compare_scales(order[0][0], X) >= 0:
            stop, tail = _by_exponential(formula, order)
        else:
            stop, tail = _by_power(formula, order)
    return rigorous_ball(loop("sum", index, term, ONE, constant(stop - 1))) + tail


def _by_ratio(formula: Any, first: arb) -> tuple[int, arb]:
    step = sympy.expand_func((formula.subs(_K, _K + 1) / formula).rewrite(sympy.gamma))
    ratio = tail_enclosure(sympy.powsimp(step), _K, _FEW_TERMS).ball.abs_upper()
    if not ratio < 1:
        raise NoMethod("the ratio test fails")
    return _FEW_TERMS, arb(0, 1) * first.abs_upper() / (1 - ratio)


def _by_exponential(formula: Any, order: Monomial) -> tuple[int, arb]:
    """The terms are at most a multiple of exp(−fall·k), where the fall is less than their own."""
    rate = float(rigorous_ball(order[0][1])) if order[0][0] == X else -1.0
    fall = Fraction(-rate / 2).limit_denominator(10**6)
    if not fall > 0:
        raise NoMethod("the terms fall too slowly")
    stop = min(_MANY_TERMS, math.ceil(_TAIL_EXPONENT / fall))
    size = tail_enclosure(formula * sympy.exp(sympy.Rational(fall) * _K), _K, stop).ball.abs_upper()
    ratio = (-ball_of(fall)).exp()
    return stop, arb(0, 1) * size * ratio**stop / (1 - ratio)


def _by_power(formula: Any, order: Monomial) -> tuple[int, arb]:
    power = order[0][1].number if order and order[0][0] == 1 else None
    if power is None or power >= -1:
        raise NoMethod("the terms do not fall like a power")
    # A logarithm takes a little of the power.
    power = power if len(order) == 1 else (power - 1) / 2
    size = tail_enclosure(formula / _K ** sympy.Rational(power), _K, _MANY_TERMS).ball
    return _MANY_TERMS, size * ball_of(-power).zeta(_MANY_TERMS)
