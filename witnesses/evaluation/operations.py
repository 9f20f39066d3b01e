"""What the language's own notions do to values."""

import operator
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from lemmalab.statements.claims.clauses import EXTENDED
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import ENNREAL, INT, NAT, NNREAL, Fin, MatrixOf, ZMod, is_number
from lemmalab.statements.core.terms import App, Notion, Term, bare
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.witnesses.numbers import elementary, quantity
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth, all_of, compare
from lemmalab.witnesses.symbolic.arithmetics.quantities import exact_operation
from lemmalab.witnesses.symbolic.formula import Array

ZERO, ONE = quantity.ZERO, quantity.ONE


def is_inequality(claim: Term) -> bool:
    return bare(claim).is_a(ar.LE, ar.LT, ar.GE, ar.GT)


def ordered_sides(claim: Term) -> tuple[Term, Term] | None:
    """Of an inequality: the side that should be the smaller, then the other."""
    if not is_inequality(claim):
        return None
    lhs, rhs = bare(claim).children
    return (lhs, rhs) if bare(claim).is_a(ar.LE, ar.LT) else (rhs, lhs)


def inner(first: Array | Quantity, second: Array | Quantity) -> Quantity:
    total: Quantity = sum(np.ravel(np.array(first * second, object)), ZERO)
    return total


def squared_norm(vector: Array | Quantity) -> Quantity:
    """Equal neighbours are squared once, which keeps a long constant vector a closed form."""
    runs = groupby(np.ravel(np.array(vector, object)))
    return sum((entry**2 * len(list(run)) for entry, run in runs), ZERO)


def norm(vector: Array | Quantity) -> Quantity:
    return abs(vector) if isinstance(vector, Quantity) else elementary.sqrt(squared_norm(vector))


def diagonal(entries: Array) -> Array:
    matrix = np.full((len(entries), len(entries)), ZERO, dtype=object)
    np.fill_diagonal(matrix, entries)
    return matrix


def _positive_part(value: Quantity) -> Quantity:
    return elementary.maximum(value, 0)


def _quotient(dividend: Quantity, divisor: Quantity) -> Quantity:
    """Lean's division on ℤ leaves a remainder that is never negative."""
    return elementary.floor(dividend / abs(divisor)) * elementary.sign(divisor)


def _to_nat(value: Quantity) -> Quantity:
    part = _positive_part(value)
    return part.as_junk("a negative number counts as 0 in ℕ") if value.sign() == -1 else part


def _truncated_difference(first: Quantity, second: Quantity) -> Quantity:
    if second.is_infinite:
        return ZERO.using(first.origin.merged(second.origin))
    return _positive_part(first - second)


def _extended_inverse(value: Quantity) -> Quantity:
    """In ℝ≥0∞ the inverse of 0 is ∞, where in ℝ it is 0."""
    return Quantity.infinity("arithmetic").using(value.origin) if value.sign() == 0 else value.inverse()


def _extended_power(base: Quantity, exponent: Quantity) -> Quantity:
    if exponent.sign() == -1:
        return elementary.rpow(_extended_inverse(base), -exponent)
    return elementary.rpow(base, exponent)


def _compare_values(relation: str, lhs: Any, rhs: Any) -> Truth:
    if isinstance(lhs, Quantity | int) and isinstance(rhs, Quantity | int):
        return compare(relation, Quantity.of(lhs), Quantity.of(rhs))
    if not (isinstance(lhs, np.ndarray) and isinstance(rhs, np.ndarray)):
        raise NoMethod(f"no rule compares a {type(lhs).__name__} with a {type(rhs).__name__}")
    equal = all_of(compare("eq", *pair) for pair in zip(lhs.flat, rhs.flat, strict=True))
    return equal if relation == "eq" else equal.negated()


_OPERATIONS: dict[Notion, Callable[..., Any]] = {
    **dict.fromkeys([ar.CAST, EXTENDED, linear.as_tuple, linear.as_vector], lambda value: value),
    **{relation: partial(_compare_values, relation.name) for relation in ar.COMPARISONS},
    **dict.fromkeys([fn.of_real, fn.to_nnreal], _positive_part),
    **dict.fromkeys([linear.norm, linear.enorm], norm),
    **dict.fromkeys([linear.inner, linear.dot], inner),
    ar.ADD: operator.add,
    ar.SUBTRACT: operator.sub,
    ar.MULTIPLY: operator.mul,
    ar.SCALE: lambda scalar, vector: vector * scalar,
    ar.DIVIDE: operator.truediv,
    ar.QUOTIENT: _quotient,
    ar.REMAINDER: lambda dividend, divisor: dividend - divisor * _quotient(dividend, divisor),
    ar.NEGATE: operator.neg,
    ar.INVERSE: lambda value: value.inverse(),
    ar.POWER: elementary.rpow,
    ar.ABS: abs,
    ar.MIN: elementary.minimum,
    ar.MAX: elementary.maximum,
    ar.COORDINATE: lambda vector, index: vector[int(index)],
    fn.pi.args[0]: elementary.pi,
    fn.infinity.args[0]: lambda: Quantity.infinity("arithmetic"),
    fn.nat_floor: lambda value: elementary.floor(_positive_part(value)),
    fn.nat_ceiling: lambda value: elementary.ceiling(_positive_part(value)),
    fn.to_nat: _to_nat,
    fn.floor: elementary.floor,
    fn.sign: elementary.sign,
    fn.to_real: lambda value: (
        ZERO.using(value.origin).as_junk("∞.toReal = 0") if value.is_infinite else value
    ),
    linear.times_vector: operator.matmul,
    linear.transpose: np.transpose,
    linear.diagonal: diagonal,
    linear.entry: lambda matrix, row, column: matrix[row, column],
    linear.pair: lambda first, second: (first, second),
    linear.first: operator.itemgetter(0),
    linear.second: operator.itemgetter(1),
}
_IN_ONE_SORT: dict[tuple[Notion, Term], Callable[..., Any]] = {
    **{(ar.SUBTRACT, sort): _truncated_difference for sort in (NAT, NNREAL, ENNREAL)},
    **{(ar.DIVIDE, sort): _quotient for sort in (NAT, INT)},
    (ar.DIVIDE, ENNREAL): lambda dividend, divisor: dividend * _extended_inverse(divisor),
    (ar.INVERSE, ENNREAL): _extended_inverse,
    (ar.POWER, ENNREAL): _extended_power,
}


def operation_of(term: App) -> Callable[..., Any] | None:
    """The function of the term's evaluated arguments, where the language itself gives one."""
    if term.is_a(ar.INVERSE, ar.POWER) and not is_number(term.sort):
        return None
    if term.sort.is_a(Fin, ZMod):
        # Their arithmetic wraps round, which the library knows.
        return _OPERATIONS.get(term.head) if term.is_a(linear.first, linear.second) else None
    operation = (
        _IN_ONE_SORT.get((term.head, term.sort)) or _OPERATIONS.get(term.head) or exact_operation(term.head)
    )
    return operator.matmul if operation is operator.mul and term.sort.is_a(MatrixOf) else operation
