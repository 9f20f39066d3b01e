"""Lower a term to ordinary sympy, for calculus and simplification.

The result follows sympy's conventions, not Lean's: x/x is 1, and the logarithm of a negative
number is complex. Vectors and matrices become numpy arrays of expressions.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
import sympy

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import RECURSION, Definition, unfolded
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import applied, as_lambda
from lemmalab.statements.core.sorts import ENNREAL, INT, NAT, NNREAL, MatrixOf, is_number
from lemmalab.statements.core.terms import App, Apply, Lambda, Notion, Num, Term, Var, bare, operands_of
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.statements.mathlib.spellings import SPELLINGS

MAX_POWER_BITS = 100_000
_MAX_STEPS = 12
_WAVES = (sympy.cos, sympy.sin)


def symbol(variable: Var) -> sympy.Symbol:
    whole, positive = variable.sort in (NAT, INT), variable.sort in (NAT, NNREAL, ENNREAL)
    return sympy.Symbol(variable.name, real=True, integer=whole or None, nonnegative=positive or None)


def power(base: Any, exponent: Any) -> Any:
    """sympy writes out every power of a rational, however long that takes."""
    if exponent.is_Rational and base not in (0, 1, -1):
        bits = sum(max(abs(part.p), part.q).bit_length() for part in base.atoms(sympy.Rational)) or 1
        if bits * abs(exponent) > MAX_POWER_BITS:
            raise StatementError(f"a power with more than {MAX_POWER_BITS} bits is too large for algebra")
    return base**exponent


def _product(first: Any, second: Any) -> Any:
    """Long formulas are mostly multiples of simple terms, about each of which sympy would ask much."""
    if isinstance(first, sympy.Rational) and isinstance(second, sympy.Expr):
        weight, rest = second.as_coeff_Mul(rational=True)
        if isinstance(rest, (sympy.Symbol, *_WAVES)) and (weight := first * weight).p not in (0, weight.q):
            return sympy.Mul(weight, rest, evaluate=False)
    return first * second


def _called(function: Callable[..., Any], operands: Sequence[Any]) -> Any:
    """Likewise for a wave along one real coordinate."""
    if function in _WAVES and isinstance(operands[0], sympy.Expr):
        weight, rest = operands[0].as_coeff_Mul(rational=True)
        if weight.p > 0 and rest.is_Symbol and rest.is_real:
            return function(*operands, evaluate=False)
    return function(*operands)


_OPERATIONS: dict[Notion, Callable[..., Any]] = {
    **dict.fromkeys([fn.to_real, linear.as_tuple, linear.as_vector], lambda x: x),
    **dict.fromkeys([fn.of_real, fn.to_nnreal, fn.to_nat], lambda x: sympy.Max(x, 0)),
    **dict.fromkeys([linear.inner, linear.dot, linear.times_vector], np.dot),
    **dict.fromkeys([linear.norm, linear.enorm], lambda x: sympy.sqrt(sympy.Add(*np.ravel(x * x)))),
    ar.ADD: operator.add,
    ar.SUBTRACT: operator.sub,
    ar.MULTIPLY: _product,
    ar.SCALE: lambda scalar, vector: vector * scalar,
    ar.DIVIDE: lambda a, b: _product(1 / b, a) if isinstance(b, sympy.Rational) and b.p else a / b,
    ar.QUOTIENT: lambda a, b: sympy.sign(b) * sympy.floor(a / sympy.Abs(b)),
    ar.REMAINDER: lambda a, b: sympy.Mod(a, sympy.Abs(b)),
    ar.NEGATE: operator.neg,
    ar.INVERSE: lambda x: 1 / x,
    ar.POWER: power,
    ar.ABS: sympy.Abs,
    ar.MIN: sympy.Min,
    ar.MAX: sympy.Max,
    ar.COORDINATE: operator.getitem,
    **{notion: getattr(sympy, notion.name.capitalize()) for notion in ar.COMPARISONS},
    logic.AND: sympy.And,
    logic.OR: sympy.Or,
    logic.NOT: sympy.Not,
    logic.IMPLIES: sympy.Implies,
    logic.IFF: sympy.Equivalent,
    logic.IF: lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
    fn.pi.args[0]: lambda: sympy.pi,
    fn.nat_floor: lambda x: sympy.Max(sympy.floor(x), 0),
    fn.nat_ceiling: lambda x: sympy.Max(sympy.ceiling(x), 0),
    linear.transpose: np.transpose,
    linear.entry: lambda matrix, row, column: matrix[row, column],
}


def lower(
    term: Term, values: Mapping[str, Any] | None = None, known: Callable[[Term], Any] | None = None
) -> Any:
    """The term in sympy, with `values` for some variables and symbols for the rest.

    `known`, if given, supplies instead each subterm that mentions none of `values`.
    """
    values, term = values or {}, bare(term)
    if known is not None and values.keys().isdisjoint(term.free):
        return known(term)
    if isinstance(term, Var):
        return values[term.name] if term.name in values else symbol(term)
    if isinstance(term, Num):
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if isinstance(term, Apply):
        function, argument = bare(term.children[0]), term.children[1]
        reduced = applied(function, argument)
        if reduced != Apply(function, argument):
            return lower(reduced, values, known)
        mapping, point = lower(function, values, known), lower(argument, values, known)
        return mapping[point] if isinstance(mapping, np.ndarray) else mapping(point)
    if isinstance(term, Lambda):
        return lambda point: lower(term.body, {**values, term.variable.name: point}, known)
    assert isinstance(term, App)
    return _lower_operation(term, values, known)


def _lower_operation(term: App, values: Mapping[str, Any], known: Callable[[Term], Any] | None) -> Any:
    if isinstance(term.head, Definition):
        return lower(unfolded(term), values, known)
    if term.is_a(ar.ADD) and is_number(term.sort):
        # sympy sorts a sum each time that it grows.
        return sympy.Add(*(lower(summand, values, known) for summand in operands_of(term, ar.ADD)))
    if term.is_a(ar.CAST):
        return lower(term.arguments[0], values, known)
    if term.is_a(fn.SUM, fn.PRODUCT):
        summand, low, high = (lower(argument, values, known) for argument in term.arguments)
        index = symbol(as_lambda(term.arguments[0]).variable)
        # sympy reads a reversed range as a negative sum, where Lean's is empty.
        limits = index, low, sympy.Max(high, low - 1)
        return (sympy.Sum if term.is_a(fn.SUM) else sympy.Product)(summand(index), limits)
    if term.is_a(RECURSION) and not term.is_partial:
        value, step, steps = (lower(argument, values, known) for argument in term.arguments)
        if not steps.is_Integer or steps > _MAX_STEPS:
            raise StatementError(
                f"a recursion has a form in ordinary sympy only for a fixed count up to {_MAX_STEPS}"
            )
        return reduce(lambda earlier, n: step(sympy.Integer(n))(earlier), range(steps), value)
    if term.is_a(fn.SUM_ALL, fn.PRODUCT_ALL):
        function = as_lambda(term.arguments[0])
        size = int(lower(function.variable.sort.children[0], values, known))
        terms = (lower(function.body, {**values, function.variable.name: i}, known) for i in range(size))
        return sum(terms, sympy.S.Zero) if term.is_a(fn.SUM_ALL) else sympy.Mul(*terms)
    if not term.is_partial and (spelling := SPELLINGS.get(term.head)) is not None:
        operands = [lower(argument, values, known) for argument in term.arguments]
        if spelling.in_sympy is not None:
            return _called(spelling.in_sympy, operands)
        if spelling.body is not None:
            return lower(
                spelling.body, {p.name: x for p, x in zip(term.head.parameters, operands, strict=True)}
            )
    if (
        term.head not in _OPERATIONS
        or term.is_partial
        or (term.is_a(ar.INVERSE) and not is_number(term.sort))
    ):
        raise StatementError(f"{term.head.name} has no form in ordinary sympy")
    operands = [lower(argument, values, known) for argument in term.arguments]
    if term.is_a(ar.MULTIPLY) and term.sort.is_a(MatrixOf):
        return np.dot(*operands)
    if term.is_a(ar.DIVIDE) and term.sort in (NAT, INT):
        return _OPERATIONS[ar.QUOTIENT](*operands)
    result = _OPERATIONS[term.head](*operands)
    return sympy.Max(result, 0) if term.is_a(ar.SUBTRACT) and term.sort in (NAT, NNREAL, ENNREAL) else result
