"""What the language's own notions do to the values that rules see: quantities, and arrays of them.

An operation on any other sort is the library's.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np

from lemmalab.statements.claims.clauses import EXTENDED
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import (
    ENNREAL,
    RAT,
    REAL,
    TYPE,
    Fin,
    MatrixOf,
    Measure,
    is_number,
    is_point,
    is_tuple,
)
from lemmalab.statements.core.terms import App, Notion, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.witnesses.grounding.compiler import has_meaning
from lemmalab.witnesses.numbers import elementary, quantity
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth, all_of, compare
from lemmalab.witnesses.symbolic.arithmetics.quantities import language_operation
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


def diagonal(entries: Array, columns: int | None = None) -> Array:
    matrix = np.full((len(entries), len(entries) if columns is None else columns), ZERO, dtype=object)
    np.fill_diagonal(matrix, entries)
    return matrix


def _positive_part(value: Quantity) -> Quantity:
    return elementary.maximum(value, 0)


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


def _are_equal(lhs: Any, rhs: Any) -> Truth:
    if not (isinstance(lhs, np.ndarray) and isinstance(rhs, np.ndarray)):
        raise NoMethod(f"no rule compares a {type(lhs).__name__} with a {type(rhs).__name__}")
    return all_of(compare("eq", *pair) for pair in zip(lhs.flat, rhs.flat, strict=True))


def _comparison(relation: str, lhs: Any, rhs: Any) -> Truth:
    return compare(relation, Quantity.of(lhs), Quantity.of(rhs))


_Operations: TypeAlias = dict[Notion, Callable[..., Any]]
_ON_ANYTHING: _Operations = {
    linear.pair: lambda first, second: (first, second),
    linear.first: operator.itemgetter(0),
    linear.second: operator.itemgetter(1),
}
_WITH_INFINITY: _Operations = {
    **dict.fromkeys([ar.CAST, EXTENDED], lambda value: value),
    **dict.fromkeys([ar.MULTIPLY, ar.SCALE], operator.mul),
    ar.ADD: operator.add,
    ar.SUBTRACT: _truncated_difference,
    ar.DIVIDE: lambda dividend, divisor: dividend * _extended_inverse(divisor),
    ar.INVERSE: _extended_inverse,
    ar.POWER: _extended_power,
    ar.MIN: elementary.minimum,
    ar.MAX: elementary.maximum,
    fn.infinity.args[0]: lambda: Quantity.infinity("arithmetic"),
    fn.of_real: _positive_part,
    fn.to_real: lambda value: (
        ZERO.using(value.origin).as_junk("∞.toReal = 0") if value.is_infinite else value
    ),
}
"""On numbers, of which one is in ℝ≥0∞. Nodes have no such value."""
_LINEAR: _Operations = {
    ar.ADD: operator.add,
    ar.SUBTRACT: operator.sub,
    ar.NEGATE: operator.neg,
    ar.MULTIPLY: operator.mul,
    ar.DIVIDE: operator.truediv,
    ar.SCALE: lambda scalar, vector: vector * scalar,
    ar.EQ: _are_equal,
    ar.NE: lambda lhs, rhs: _are_equal(lhs, rhs).negated(),
}
"""On arrays, and on a witness's own objects that have these operators."""
_ON_ARRAYS: _Operations = {
    **_LINEAR,
    **dict.fromkeys([linear.as_tuple, linear.as_vector], lambda value: value),
    **dict.fromkeys([linear.norm, linear.enorm], norm),
    **dict.fromkeys([linear.inner, linear.dot], inner),
    ar.COORDINATE: lambda vector, index: vector[int(index)],
    linear.times_vector: operator.matmul,
    linear.transpose: np.transpose,
    linear.diagonal: diagonal,
    linear.entry: lambda matrix, row, column: matrix[row, column],
}


def is_array(sort: Term) -> bool:
    """Whether rules see its values as arrays of real numbers."""
    if sort.is_a(MatrixOf):
        rows, columns, entries = sort.children
        return rows.is_a(Fin) and columns.is_a(Fin) and entries == REAL
    return is_point(sort) or is_tuple(sort)


def _is_own(sort: Term) -> bool:
    """Whether its values are whatever objects the witness makes."""
    return not isinstance(sort, App) or sort.is_a(Measure) or not has_meaning(sort.head)


def can_add(sort: Term) -> bool:
    return is_number(sort) or is_array(sort) or _is_own(sort)


def operation_of(term: App) -> Callable[..., Any] | None:
    """The function of the term's evaluated arguments. None leaves the term to a record or to the library."""
    head, sorts = term.head, [argument.sort for argument in term.arguments if argument.sort != TYPE]
    if head in _ON_ANYTHING:
        return _ON_ANYTHING[head]
    if term.is_a(*ar.COMPARISONS) and (is_number(sorts[0]) or sorts[0] == RAT or sorts[0].is_a(Fin)):
        return partial(_comparison, head.name)
    if term.is_a(ar.CAST) and sorts[0].is_a(Fin):
        return Quantity.of if is_number(term.sort) else None
    if all(map(is_number, sorts)):
        return _on_numbers(term, sorts) if is_number(term.sort) else None
    if term.is_a(ar.SCALE) and not is_number(sorts[0]):
        return None
    if term.is_a(ar.MULTIPLY, ar.DIVIDE) and term.sort.is_a(MatrixOf):
        return operator.matmul if term.is_a(ar.MULTIPLY) and is_array(term.sort) else None
    others = [sort for sort in sorts if not (is_number(sort) or sort.is_a(Fin))]
    # Type variables are equal whatever their classes, so the answer may not depend on those.
    if others and all(isinstance(sort, Var) or is_array(sort) for sort in others):
        return _ON_ARRAYS.get(head)
    return _LINEAR.get(head) if others and all(map(_is_own, others)) else None


def _on_numbers(term: App, sorts: Sequence[Term]) -> Callable[..., Any] | None:
    if term.is_a(linear.norm, linear.enorm, linear.inner):
        return _ON_ARRAYS[term.head]
    if ENNREAL in (term.sort, *sorts):
        return _WITH_INFINITY.get(term.head)
    if term.is_a(ar.SCALE, fn.to_nat):
        return operator.mul if term.is_a(ar.SCALE) else _to_nat
    return language_operation(term)
