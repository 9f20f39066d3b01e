"""Read an inequality for all points as a trait, by algebra, so that its spelling does not matter.

Vectors become commuting symbols, and inner products their products. Up to degree 2 that loses nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, TypeAlias

import sympy

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import NAT, REAL
from lemmalab.statements.core.terms import Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, linear, sets
from lemmalab.statements.mathlib.calculus import derivatives, topology
from lemmalab.witnesses.library.calculus.classes.traits import FLAT, Trait, curving

Expression: TypeAlias = Any

X, Y, GX, GY, FX, FY, F_BETWEEN = sympy.symbols("x y gx gy fx fy f_between")
RUN, RISE, TURN, SLOPE, BEND, HESSIAN = sympy.symbols("run rise turn slope bend hessian")
_SIZES = {RUN: X - Y, RISE: FX - FY, TURN: GX - GY, SLOPE: GX, BEND: HESSIAN}
"""Each stands for the norm of this."""
_DEGREES = {
    **dict.fromkeys((X, Y, GX, GY, RUN, TURN, SLOPE), 1),
    **dict.fromkeys((FX, FY, F_BETWEEN, RISE, BEND, HESSIAN), 2),
}
_ABOVE_TANGENT, _ABOVE_OTHER_TANGENT = FY - FX - GX * (Y - X), FX - FY - GY * (X - Y)


class _Unreadable(Exception):
    """It is none of the inequalities that are known here."""


def trait_of_inequality(
    function: Var, bound: Sequence[Var], guards: Sequence[Term], claim: Term
) -> Trait | None:
    """Of ∀ bound, guards → claim. The points are the variables at which the function is taken."""
    try:
        return _Inequality(function, bound, guards).trait(claim)
    except _Unreadable:
        return None


class _Inequality:
    def __init__(self, function: Var, bound: Sequence[Var], guards: Sequence[Term]) -> None:
        self.function, self.guards = function, guards
        self.bound = {variable.name: variable for variable in bound}
        self.points: dict[str, Expression] = {}
        self.parameters: dict[Term, Expression] = {}
        self.between: Expression = None
        """The one argument of the function that is neither point."""

    def trait(self, claim: Term) -> Trait | None:
        self.points = dict(zip(self._points_in(claim), (X, Y), strict=False))
        gap = self._gap(claim)
        if self.between is not None:
            return self._jensen(gap)
        found = self._lipschitz(gap) or self._monotone(gap) or self._second_order(gap) or self._tangent(gap)
        is_local = found is not None and bool(self.guards) and not found.trend
        return replace(found, is_local=True) if found is not None and is_local else found

    def _points_in(self, claim: Term) -> list[str]:
        """On the line, weights have the sort of points, but the function is never taken at them."""
        taken = {
            bare(argument) for term in claim.subterms() if (argument := self._argument(term)) is not None
        }
        return [name for name, variable in self.bound.items() if variable in taken]

    def _argument(self, term: Term) -> Term | None:
        """The x of f x, or of a derivative of f at x."""
        if self._is_second_derivative(term):
            return term.children[-1]
        is_slope = term.is_a(linear.gradient, derivatives.deriv, derivatives.fderiv)
        if not (isinstance(term, Apply) or is_slope) or len(term.children) < 2:
            return None
        return term.children[-1] if bare(term.children[-2]) == self.function else None

    def _is_second_derivative(self, term: Term) -> bool:
        if self.function.sort.children != (REAL, REAL) or term.sort != REAL:
            return False
        if term.is_a(derivatives.iterated_deriv):
            return tuple(map(bare, term.children[:2])) == (Num(2, NAT), self.function)
        slope = as_lambda(bare(term.children[0])) if term.is_a(derivatives.deriv) else None
        return slope is not None and bare(slope.body) == derivatives.deriv(self.function, slope.variable)

    # From terms to polynomials, and back

    def _gap(self, comparison: Term) -> Expression:
        small, large = map(self._of, comparison.children)
        squares = {size**2: inside**2 for size, inside in _SIZES.items()}
        return sympy.expand(sympy.expand(large - small).xreplace(squares))

    def _of(self, term: Term) -> Expression:
        term = bare(term)
        parts = term.children
        if isinstance(term, Var) and term.name in self.points:
            return self.points[term.name]
        if self._is_second_derivative(term) and not self._is_fixed(term):
            if self._of(parts[-1]) != X:
                raise _Unreadable
            return HESSIAN
        if (argument := self._argument(term)) is not None and not self._is_fixed(term):
            return self._at(self._of(argument), is_slope=not isinstance(term, Apply))
        if self._is_fixed(term) and term.sort != REAL:
            raise _Unreadable
        if isinstance(term, Num):
            return sympy.Rational(*term.value.as_integer_ratio())
        if term.is_a(ar.ADD, ar.SUBTRACT, ar.NEGATE):
            first, last = 0 if term.is_a(ar.NEGATE) else self._of(parts[0]), self._of(parts[-1])
            return first + last if term.is_a(ar.ADD) else first - last
        if term.is_a(ar.DIVIDE) and self._is_fixed(parts[1]):
            divisor = self._of(parts[1])
            # A quotient stays one symbol, as x/x is not 1 where x is 0.
            is_plain = divisor.is_Rational and divisor
            return self._of(parts[0]) * (1 / divisor if is_plain else self._parameter(1 / parts[1]))
        if term.is_a(ar.MULTIPLY) and term.sort == REAL:
            return _product(*map(self._of, parts))
        if self._is_fixed(term) or (isinstance(term, Var) and term.sort == REAL):
            return self._parameter(term)
        if term.is_a(ar.SCALE, linear.inner, ar.CALL):
            return _product(*map(self._of, parts[:2]))
        if term.is_a(ar.POWER) and isinstance(times := bare(parts[1]), Num) and times.value == 2:
            return _product(self._of(parts[0]), self._of(parts[0]))
        if term.is_a(linear.norm, ar.ABS, topology.dist):
            return _size(self._of(parts[0]) - (self._of(parts[1]) if term.is_a(topology.dist) else 0))
        raise _Unreadable

    def _is_fixed(self, term: Term) -> bool:
        return self.bound.keys().isdisjoint(term.free)

    def _at(self, point: Expression, *, is_slope: bool) -> Expression:
        if is_slope and self.function.sort.children[1] != REAL:
            raise _Unreadable
        if point in (X, Y):
            return ((FX, FY), (GX, GY))[is_slope][point == Y]
        if is_slope or self.between not in (None, point):
            raise _Unreadable
        self.between = point
        return F_BETWEEN

    def _parameter(self, term: Term) -> Expression:
        return self.parameters.setdefault(term, sympy.Symbol(f"p{len(self.parameters)}"))

    def _term(self, expression: Expression) -> Term:
        """Of a polynomial in the terms that no bound variable occurs in."""
        if expression.is_Rational:
            return ar.real(expression)
        if expression.is_Add or expression.is_Mul:
            return reduce(ar.add if expression.is_Add else ar.multiply, map(self._term, expression.args))
        if expression.is_Pow:
            base, times = self._term(expression.base), int(expression.exp)
            return base**times if times > 0 else 1 / (base if times == -1 else base**-times)
        term = next((term for term, symbol in self.parameters.items() if symbol == expression), None)
        if term is None or not self._is_fixed(term):
            raise _Unreadable
        return term

    # The inequalities

    def _lipschitz(self, gap: Expression) -> Trait | None:
        """|f x − f y| or ‖∇f x − ∇f y‖ is at most K ‖x − y‖, or ‖∇f x‖ is at most K."""
        for size, unit in ((TURN, RUN), (RISE, RUN), (FX - FY, RUN), (FY - FX, RUN), (SLOPE, 1)):
            limit = sympy.expand((gap + size) / unit)
            if not limit.free_symbols & _DEGREES.keys():
                most = self._term(limit)
                if size == TURN:
                    return Trait(self.function, 1, -most, most)
                return Trait(self.function, int(size == SLOPE), steepness=most)
        return None

    def _monotone(self, gap: Expression) -> Trait | None:
        """x ≤ y gives f x ≤ f y, or the derivative keeps its sign."""
        if self.function.sort.children != (REAL, REAL):
            return None
        if gap in (GX, -GX) and not self.guards:
            return Trait(self.function, 1, trend=1 if gap == GX else -1)
        if gap not in (FY - FX, FX - FY) or len(self.guards) != 1 or not self.guards[0].is_a(ar.LE, ar.LT):
            return None
        order = self._gap(self.guards[0])
        if order not in (Y - X, X - Y):
            return None
        return Trait(self.function, trend=int(gap.coeff(FY) * order.coeff(Y)))

    def _second_order(self, gap: Expression) -> Trait | None:
        """A bound on the second derivative, or on its size."""
        for side, bounded in ((1, -HESSIAN), (-1, HESSIAN), (0, BEND)):
            if not (limit := gap + bounded).free_symbols & _DEGREES.keys():
                most = self._term(limit)
                return (
                    self._curving(side, -side * limit, order=2)
                    if side
                    else Trait(self.function, 2, -most, most)
                )
        return None

    def _tangent(self, gap: Expression) -> Trait | None:
        """How far f lies above its tangents, against ‖x − y‖² or against ‖∇f x − ∇f y‖²."""
        a, b = -gap.coeff(GX).coeff(Y), -gap.coeff(GY).coeff(X)
        by_run, by_turn = gap.coeff(X, 2), gap.coeff(GX, 2)
        form = (
            a * _ABOVE_TANGENT + b * _ABOVE_OTHER_TANGENT + by_run * (X - Y) ** 2 + by_turn * (GX - GY) ** 2
        )
        if sympy.expand(gap - form) != 0 or a + b == 0:
            return None
        is_plain = a.is_Rational and b.is_Rational and a * b >= 0
        if by_turn == 0 and is_plain:
            return self._curving(1 if a + b > 0 else -1, -2 * by_run / (a + b), order=1)
        if by_run != 0:
            return None
        # The gradient is cocoercive.
        signs = logic.And(0 <= self._term(a), 0 <= self._term(b), self._term(by_turn) < 0)
        ceiling = self._term(a + b) / self._term(-2 * by_turn)
        return Trait(self.function, 1, FLAT, ceiling, is_bent=True, proviso=signs)

    def _curving(self, side: int, bound: Expression, *, order: int) -> Trait:
        is_bent = not (side * bound).could_extract_minus_sign()
        return curving(self.function, side, self._term(bound), is_bent=is_bent, order=order)

    def _jensen(self, gap: Expression) -> Trait | None:
        """f (a x + b y) ≤ a f x + b f y − m a b ‖x − y‖²/2, for weights that the guards keep in range."""
        on_points = [guard for guard in self.guards if not self.points.keys().isdisjoint(guard.free)]
        margins, solved = self._weights([guard for guard in self.guards if guard not in on_points])
        between, gap = (sympy.expand(part.subs(solved)) for part in (self.between, gap))
        a, b, side = between.coeff(X), between.coeff(Y), -gap.coeff(F_BETWEEN)
        are_weights = a + b == 1 and all(w in margins or (w.is_Rational and w > 0) for w in (a, b))
        if not are_weights or a * b == 0 or side not in (1, -1) or self.function.sort.children[1] != REAL:
            return None
        bound = sympy.cancel(-2 * side * gap.coeff(X, 2) / (a * b))
        form = side * (a * FX + b * FY - F_BETWEEN - bound * a * b * (X - Y) ** 2 / 2)
        if sympy.expand(gap - form) != 0 or sympy.expand(between - a * X - b * Y) != 0:
            return None
        is_local = bool(on_points) or a.is_Rational or not set(margins) <= {a, b}
        return replace(self._curving(int(side), bound, order=0), is_local=is_local)

    def _weights(self, guards: Sequence[Term]) -> tuple[list[Expression], dict[Expression, Expression]]:
        """What the guards keep from being negative, and the weight that an equation among them gives."""
        margins, solved = [], {}
        for guard in guards:
            if guard.is_a(fn.member) and (ends := bare(guard.children[1])).is_a(sets.Icc, sets.Ioo):
                weight, low, high = map(self._of, (guard.children[0], *ends.children))
                margins += [weight - low, high - weight]
            elif guard.is_a(ar.LE, ar.LT):
                margins.append(self._gap(guard))
            elif guard.is_a(ar.EQ) and (gap := self._gap(guard)).free_symbols:
                weight = max(gap.free_symbols, key=str)
                if (rate := gap.diff(weight)).is_Rational:
                    solved = {weight: sympy.expand(weight - gap / rate)}
        return [sympy.expand(margin.subs(solved)) for margin in margins], solved


def _size(inside: Expression) -> Expression:
    inside = sympy.expand(inside)
    found = next((size for size, known in _SIZES.items() if inside in (known, -known)), None)
    if found is None:
        raise _Unreadable
    return found


def _product(first: Expression, second: Expression) -> Expression:
    degrees = (max((_DEGREES.get(x, 0) for x in part.free_symbols), default=0) for part in (first, second))
    found = sympy.expand(first * second)
    if sum(degrees) > 2 or sympy.total_degree(found, *_DEGREES) > 2:
        raise _Unreadable
    return found
