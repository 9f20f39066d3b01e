"""Roots of polynomials and extreme eigenvalues as closed forms, so that a tie with them is decided."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import ROUND_CEILING
from functools import lru_cache, reduce

import numpy as np
import sympy
from flint import arb_poly, ctx, fmpq, fmpq_poly

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.quantity import ZERO, Quantity, derived
from lemmalab.witnesses.numerics.matrices import ball_matrix, eigenvalues, rational_matrix
from lemmalab.witnesses.symbolic.formula import Array

_MAX_EXACT_SIZE = 24
_DIGITS = 12


@contextmanager
def fixed_precision() -> Iterator[None]:
    """For cached closed forms, whose balls must not depend on who asked first."""
    with ctx.workprec(256):
        yield


def largest(values: Iterable[Quantity]) -> Quantity:
    """The maximum. Two closed forms that the balls cannot order are left unordered until someone asks."""

    def larger(first: Quantity, second: Quantity) -> Quantity:
        gap = first - second
        if gap.is_exact or not gap.ball.contains(0):
            return first if gap.sign() != -1 else second
        return derived(fmpq(0), first.ball.max(second.ball), elementary.maximum, sympy.Max, first, second)

    return reduce(larger, dict.fromkeys(values))


def least(values: Iterable[Quantity]) -> Quantity:
    return -largest(-value for value in values)


def decimal_above(value: Quantity) -> Quantity:
    top = value.ball.upper() + value.ball.rad()
    return Quantity.of(rounded(Quantity.of(top.upper().fmpq()).fraction, _DIGITS, ROUND_CEILING))


def value_at(polynomial: fmpq_poly, point: Quantity) -> Quantity:
    return reduce(lambda total, term: total * point + term, polynomial.coeffs()[::-1], ZERO)


def real_roots(polynomial: fmpq_poly) -> list[Quantity]:
    return [root for factor, _ in polynomial.factor()[1] for root in _irreducible_roots(factor)]


def _irreducible_roots(factor: fmpq_poly) -> list[Quantity]:
    terms = [Quantity.of(coefficient) for coefficient in factor.coeffs()]
    if len(terms) == 2:
        return [-terms[0] / terms[1]]
    if len(terms) > 3:
        count = sum(root.imag.is_zero() for root, _ in factor.complex_roots())
        return [_isolated_root(Quantity.of(rank), *terms) for rank in range(count)]
    middle = -terms[1] / (2 * terms[2])
    square = middle**2 - terms[0] / terms[2]
    return [] if square.sign() == -1 else [middle + side * elementary.sqrt(square) for side in (-1, 1)]


def _isolated_root(rank: Quantity, *terms: Quantity) -> Quantity:
    roots = fmpq_poly([term.rational for term in terms]).complex_roots()
    ball = sorted(root.real for root, _ in roots if root.imag.is_zero())[int(rank)]
    return derived(fmpq(0), ball, _isolated_root, _symbolic_root, rank, *terms)


def _symbolic_root(rank: sympy.Expr, *terms: sympy.Expr) -> sympy.Expr:
    return sympy.CRootOf(sympy.Poly(terms[::-1], sympy.Symbol("t")), int(rank))


def top_eigenvalue(symmetric: Array) -> Quantity:
    return _top_eigenvalue(tuple(symmetric.flat), len(symmetric))


@lru_cache(maxsize=1024)
@fixed_precision()
def _top_eigenvalue(flat: tuple[Quantity, ...], size: int) -> Quantity:
    if size == 1:
        return flat[0]
    if size == 2:
        first, corner, _, last = flat
        return (first + last) / 2 + elementary.sqrt(((first - last) / 2) ** 2 + corner**2)
    symmetric = np.array(flat, dtype=object).reshape(size, size)
    enclosure = eigenvalues(ball_matrix(symmetric))[-1]
    if (exact := rational_matrix(symmetric)) is not None:
        factors = exact.charpoly().factor()[1]
        near = [factor for factor, _ in factors if arb_poly(factor)(enclosure).contains(0)]
        if all(factor.degree() <= _MAX_EXACT_SIZE for factor in near):
            return largest(root for factor in near for root in _irreducible_roots(factor))
    return Quantity.enclosed(enclosure, "eigenvalue enclosure")


def growth_rate(matrix: Array) -> Quantity:
    """The greatest ⟨Ax, x⟩ over unit vectors."""
    return top_eigenvalue((matrix + matrix.T) / 2)


def gram(matrix: Array) -> Array:
    """matrix·matrixᵀ."""
    if (exact := rational_matrix(matrix)) is None:
        product: Array = matrix @ matrix.T
        return product
    entries = [Quantity(entry) for entry in (exact * exact.transpose()).entries()]
    return np.array(entries, dtype=object).reshape(len(matrix), -1)


def operator_norm(matrix: Array) -> Quantity:
    if matrix.size == 1:
        size: Quantity = abs(matrix.item())
        return size
    return elementary.sqrt(top_eigenvalue(gram(matrix)))
