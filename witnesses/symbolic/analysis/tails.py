"""Enclose a smooth formula of one variable on a half-line x ≥ start, where it may be ∞·0 or ∞ − ∞.

The formula is written Σ cₖ(x)·exp(qₖx)·x^pₖ, and of each cₖ only an enclosure is kept. Exact
coefficients stay exact, so the 1 in x·(1 − tanh²x) cancels before it meets the x.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import NamedTuple, TypeAlias

import sympy

from lemmalab.statements.core.terms import Var
from lemmalab.statements.syntax.lowering import lower
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.quantity import ONE, ZERO, Quantity
from lemmalab.witnesses.symbolic.formula import exact_value
from lemmalab.witnesses.symbolic.records import sympy_records

_BOUNDS = "bounds on a half-line"
_MAX_EXPANDED_POWER = 8
_U = sympy.Dummy("u", real=True)


class _Order(NamedTuple):
    """exp(rate·x)·x^power. Orders compare as their growths do."""

    rate: Fraction = Fraction(0)
    power: Fraction = Fraction(0)


_Series: TypeAlias = dict[_Order, Quantity]
_LEVEL, _LINEAR = _Order(), _Order(power=Fraction(1))
_IN_EXPONENTIALS = {
    sympy.sinh: (sympy.exp(_U) - sympy.exp(-_U)) / 2,
    sympy.cosh: (sympy.exp(_U) + sympy.exp(-_U)) / 2,
}


def tail_enclosure(expression: sympy.Expr, variable: sympy.Symbol, start: int) -> Quantity:
    """It holds every value at x ≥ start ≥ 1. Raises `Undecided` if the formula is not shown to be bounded."""
    tail = _Tail(start)
    return tail.enclosure(tail.series(expression, {variable: {_LINEAR: ONE}}))


def _collected(terms: list[tuple[_Order, Quantity]]) -> _Series:
    totals: _Series = defaultdict(lambda: ZERO)
    for order, coefficient in terms:
        totals[order] += coefficient
    return {order: total for order, total in totals.items() if total.sign() != 0}


def _plus(first: _Series, second: _Series) -> _Series:
    return _collected([*first.items(), *second.items()])


def _times(first: _Series, second: _Series) -> _Series:
    return _collected(
        [
            (_Order(one.rate + other.rate, one.power + other.power), first[one] * second[other])
            for one, other in product(first, second)
        ]
    )


def _grows(series: _Series) -> bool:
    return any(order > _LEVEL for order in series)


@dataclass(frozen=True)
class _Tail:
    start: int

    def enclosure(self, series: _Series) -> Quantity:
        if _grows(series):
            raise Undecided("the formula may grow without bound")
        return sum((size * self._span(order) for order, size in series.items()), ZERO)

    def _span(self, order: _Order) -> Quantity:
        if order == _LEVEL:
            return ONE
        crest = Quantity.of(max(self.start, order.power / -order.rate if order.rate else 0))
        height = elementary.exp(crest * order.rate) * elementary.rpow(crest, Quantity.of(order.power))
        return Quantity.between(0, height, _BOUNDS)

    def series(self, expression: sympy.Expr, known: dict[sympy.Symbol, _Series]) -> _Series:
        if not expression.free_symbols:
            return {_LEVEL: exact_value(expression)}
        if expression.is_Symbol:
            return known[expression]
        parts = [self.series(part, known) for part in expression.args]
        if expression.is_Add or expression.is_Mul:
            return reduce(_plus if expression.is_Add else _times, parts)
        if expression.is_Pow and expression.exp.is_Rational:
            return self._power(parts[0], expression.exp)
        if expression.is_Pow and expression.base.is_positive and not expression.base.free_symbols:
            return self._exp(_times(self._log(parts[0]), parts[1]))
        if len(parts) > 1:
            raise Undecided(f"{expression.func.__name__} is not followed to infinity")
        return self._call(expression.func, parts[0])

    def _call(self, head: sympy.FunctionClass, inner: _Series) -> _Series:
        if head is sympy.log:
            return self._log(inner)
        if not _grows(inner):
            return self._near_limit(head(_U), inner)
        if head is sympy.exp:
            return self._exp(inner)
        if head in (sympy.sin, sympy.cos):
            return {_LEVEL: Quantity.between(-1, 1, _BOUNDS)}
        if head in _IN_EXPONENTIALS:
            return self.series(_IN_EXPONENTIALS[head], {_U: inner})
        record = sympy_records().get(head)
        if record is None or record.for_large is None:
            raise Undecided(f"{head.__name__} is not followed to infinity")
        side = {_LEVEL: elementary.sign(self.enclosure(self._factored(inner)[1]))}
        form = lower(record.for_large(Var("u")), {"u": _U})
        return _times(side, self.series(form, {_U: _times(side, inner)}))

    def _near_limit(self, function: sympy.Expr, inner: _Series) -> _Series:
        """g(c + r) = g(c) + g′(ξ)·r, for a bounded argument whose part r dies away."""
        limit = inner.get(_LEVEL, ZERO)
        between = Quantity.between(limit, self.enclosure(inner), _BOUNDS)
        value, slope = exact_value(function, {_U: limit}), exact_value(function.diff(_U), {_U: between})
        if value.origin.junk or slope.origin.junk:
            raise Undecided("the formula may leave its domain")
        return _collected([(_LEVEL, value), *((o, size * slope) for o, size in inner.items() if o != _LEVEL)])

    def _factored(self, series: _Series) -> tuple[_Order, _Series]:
        """The leading order, and the series divided by it."""
        lead = max(series, default=_LEVEL)
        return lead, _times(series, {_Order(-lead.rate, -lead.power): ONE})

    def _power(self, base: _Series, exponent: sympy.Rational) -> _Series:
        if exponent.is_Integer and 0 < exponent <= _MAX_EXPANDED_POWER:
            return reduce(_times, [base] * int(exponent))
        (lead, rest), share = self._factored(base), Fraction(exponent.p, exponent.q)
        if self.enclosure(rest).sign() not in ((-1, 1) if exponent.is_Integer else (1,)):
            raise Undecided("the base of a power may vanish")
        order = _Order(lead.rate * share, lead.power * share)
        return _times({order: ONE}, self._near_limit(_U**exponent, rest))

    def _exp(self, inner: _Series) -> _Series:
        slope, rest = inner.get(_LINEAR, ZERO), {o: size for o, size in inner.items() if o != _LINEAR}
        if slope.is_exact and not _grows(rest):
            return _times({_Order(slope.fraction): ONE}, self._near_limit(sympy.exp(_U), rest))
        lead, rest = self._factored(inner)
        ceiling = Quantity.of(self.enclosure(rest).ball.upper().fmpq())
        if lead.rate < 0 or lead.power < 1 or ceiling.sign() != -1:
            raise Undecided("an exponent is neither linear nor falling faster than a line")
        # The exponent is under ceiling·x^power, and so under a line through 0.
        fall = ceiling.fraction * self.start ** (int(lead.power) - 1)
        return {_Order(fall): Quantity.between(0, 1, _BOUNDS)}

    def _log(self, inner: _Series) -> _Series:
        lead, rest = self._factored(inner)
        if self.enclosure(rest).sign() != 1:
            raise Undecided("the argument of a logarithm may vanish")
        # 0 ≤ log x ≤ √x.
        slow = _Order(power=Fraction(1, 2)), Quantity.between(0, lead.power, _BOUNDS)
        growth = _collected([(_LINEAR, Quantity.of(lead.rate)), *([slow] if lead.power else [])])
        return _plus(growth, self._near_limit(sympy.log(_U), rest))
