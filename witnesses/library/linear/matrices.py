"""Matrices, as functions from rows to their entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, deny
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions, functions
from lemmalab.witnesses.library.carriers.numbers import NATURALS, REALS, Blocks
from lemmalab.witnesses.library.linear import elimination, spectra
from lemmalab.witnesses.library.linear.elimination import Rows
from lemmalab.witnesses.library.linear.rings import (
    NUMBER_RINGS,
    inner_sum,
    inverse_or_zero,
    is_field,
    is_unit,
    star,
)
from lemmalab.witnesses.symbolic.nodes import Node


def matrix(entry: Callable[[Any, Any], Any]) -> Function:
    return remembering(lambda i: remembering(lambda j: entry(i, j)))


class Diagonalised:
    """U · diag(values) · Vᴴ with real values, where U and V have orthonormal columns.

    A shape builds its matrix so, and then its spectrum, rank and inverse need no solving.
    """

    def __init__(self, carrier: Matrices, values: Sequence[Scalar], left: Rows, right: Rows) -> None:
        self.values, self.left, self.right, self.is_hermitian = values, left, right, left is right
        ring = carrier.entries
        scaled = [list(map(ring.multiply, row, map(ring.of_number, values))) for row in left]
        starred = [[star(ring, x) for x in row] for row in right]
        current().spend(len(left) * len(right) * len(values) // 2)
        rows = [[inner_sum(ring, row, other) for other in starred] for row in scaled]
        for i in range(len(rows) if self.is_hermitian else 0):
            rows[i][:i] = [star(ring, rows[j][i]) for j in range(i)]
            rows[i][i] = ring.of_number(ring.coordinates(rows[i][i])[0])
        self._row = carrier.of_rows(rows)

    def __call__(self, index: Any) -> Any:
        return self._row(index)


def known_eigenvalues(value: Function) -> Sequence[Scalar] | None:
    return value.values if isinstance(value, Diagonalised) and value.is_hermitian else None


class Matrices(Functions):
    """Sums and scalar multiples go by entry. Mathlib gives matrices no norm and no order by default."""

    def __init__(self, rows: Carrier, columns: Carrier, entries: Carrier) -> None:
        self.row = functions(columns, entries)
        super().__init__(rows, self.row)
        self.rows, self.columns, self.entries = rows, columns, entries
        self.name = f"Matrix ({rows.name}) ({columns.name}) ({entries.name})"

    def table(self, value: Function) -> Rows:
        if isinstance(self.rows, Blocks) or isinstance(self.columns, Blocks):
            raise self.lacks("elimination")
        return [self.row.values(row) for row in self.values(value)]

    def of_rows(self, rows: Rows) -> Function:
        return self.tabulated(map(self.row.tabulated, rows))

    def adopted(self, value: Function) -> Function:
        return value if isinstance(value, Diagonalised) else super().adopted(value)

    def diagonal(self, values: Function) -> Function:
        zero = self.entries.numeral(0)
        return matrix(lambda i, j: self.entries.choose(self.rows.equal(i, j), values(i), zero))

    def of_number(self, number: Scalar) -> Function:
        value = self.entries.of_number(number)
        return matrix(lambda i, j: value) if number == 0 else self.diagonal(lambda _: value)

    def times(self, first: Function, second: Function) -> Function:
        """The product of one of these with a matrix that has a row for each of its columns."""
        row, multiply = self.row, self.entries.multiply
        return matrix(lambda i, j: row.summed(lambda k: multiply(first(i)(k), second(k)(j)), self.entries))

    def multiply(self, first: Function, second: Function) -> Function:
        return self.times(first, second)

    def scale(self, factor: Any, value: Function, factors: Carrier) -> Function:
        return self.times(factor, value) if factors is self else super().scale(factor, value, factors)

    def power(self, base: Function, exponent: Any, exponents: Carrier) -> Function:
        is_bound = isinstance(exponent, Node) and exponent.free.isdisjoint(current().whole_unknowns)
        parts = self._spectral_parts(base) if is_bound and exponents is NATURALS else None
        if parts is None:
            result: Function = Carrier.power(self, base, exponent, exponents)
        else:
            result = self.total(self.scale(scalars.power(x, exponent), part, REALS) for x, part in parts)
        return result

    def _spectral_parts(self, value: Function) -> list[tuple[Scalar, Function]] | None:
        """Each eigenvalue with its projection, if the matrix can be diagonalised over ℚ.

        Its powers are then a formula in the exponent, whose limit can be taken.
        """
        rows = self.table(value) if self.entries is REALS else None
        points = None if rows is None else elimination.simple_rational_spectrum(rows)
        return None if points is None else [(x, self.lagrange(value, x, points)) for x in points]

    def lagrange(self, value: Function, point: Scalar, points: Sequence[Scalar]) -> Function:
        """At the matrix, the polynomial that is 1 at this point and 0 at the others."""
        others = [x for x in points if x is not point]
        weight = scalars.divide(1, scalars.product(scalars.subtract(point, x) for x in others))
        return self.scale(
            weight, self.product(self.subtract(value, self.of_number(x)) for x in others), REALS
        )

    def divide(self, first: Function, second: Function) -> Function:
        return self.multiply(first, self.inverse(second))

    def determinant(self, value: Function) -> Any:
        if (known := known_eigenvalues(value)) is not None:
            return self.entries.of_number(scalars.product(known))
        return elimination.determinant(self.table(value), self.entries)

    def adjugate(self, value: Function) -> Function:
        return self.of_rows(elimination.adjugate(self.table(value), self.entries))

    def inverse(self, value: Function) -> Function:
        """It is 0 where the determinant is no unit."""
        volume, ring = self.determinant(value), self.entries
        is_regular = is_unit(ring, volume)
        if is_regular is False:
            current().junk("a singular matrix has inverse 0")
            return self.of_number(0)
        if isinstance(value, Diagonalised) and value.is_hermitian:
            values = [scalars.choose(is_regular, scalars.divide(1, x), 0) for x in value.values]
            return Diagonalised(self, values, value.left, value.right)
        factor, adjugate = inverse_or_zero(ring, volume), self.adjugate(value)
        return matrix(lambda i, j: ring.multiply(factor, adjugate(i)(j)))

    def rank(self, value: Function) -> Scalar:
        if isinstance(value, Diagonalised):
            return scalars.total(scalars.choose(deny(scalars.equal(x, 0)), 1, 0) for x in value.values)
        return elimination.rank(self.table(value), self.entries)

    def is_definite(self, value: Function, *, is_strict: bool) -> Prop:
        if (known := known_eigenvalues(value)) is not None:
            return all_of((scalars.below if is_strict else scalars.at_most)(0, x) for x in known)
        return spectra.is_definite(self.table(value), self.entries, is_strict=is_strict)

    def eigenvalues(self, value: Function) -> list[Scalar]:
        """Of a Hermitian matrix, the largest first."""
        if (known := known_eigenvalues(value)) is not None:
            return spectra.decreasing(known)
        return spectra.hermitian_eigenvalues(self.table(value), self.entries)

    def spectral_norm(self, value: Function) -> Scalar:
        if isinstance(value, Diagonalised):
            return scalars.largest(map(scalars.absolute, value.values))
        values = spectra.singular_values(self.table(value), len(self.columns.listed()), self.entries)
        return values[0] if values else 0

    def at_most(self, first: Function, second: Function) -> Any:
        raise self.lacks("≤")

    def norm(self, value: Function) -> Scalar:
        raise self.lacks("the norm")

    def distance(self, first: Function, second: Function) -> Scalar:
        raise self.lacks("the distance")


def conjugate_transpose(value: Function, entries: Carrier) -> Function:
    if known_eigenvalues(value) is not None:
        return value
    return matrix(lambda i, j: star(entries, value(j)(i)))


@star.register
def _star(ring: Matrices, value: Function) -> Function:
    return conjugate_transpose(value, ring.entries)


@is_unit.register
def _is_unit(ring: Matrices, value: Function) -> Prop:
    if ring.entries in NUMBER_RINGS or is_field(ring.entries):
        return is_unit(ring.entries, ring.determinant(value))
    return is_unit.dispatch(Carrier)(ring, value)


matrices = lru_cache(maxsize=256)(Matrices)
meaning(sorts.MatrixOf)(lambda rows, columns, entries: matrices(rows, columns, entries))
