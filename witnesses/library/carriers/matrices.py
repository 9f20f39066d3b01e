"""Matrices, as functions from rows to their entries."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions, functions


def matrix(entry: Callable[[Any, Any], Any]) -> Function:
    return remembering(lambda i: remembering(lambda j: entry(i, j)))


class Matrices(Functions):
    """Sums and scalar multiples go by entry. Mathlib gives matrices no norm and no order by default."""

    def __init__(self, rows: Carrier, columns: Carrier, entries: Carrier) -> None:
        super().__init__(rows, functions(columns, entries))
        self.rows, self.columns, self.entries = rows, columns, entries
        self.name = f"Matrix ({rows.name}) ({columns.name}) ({entries.name})"

    def diagonal(self, values: Function) -> Function:
        zero = self.entries.numeral(0)
        return matrix(lambda i, j: self.entries.choose(self.rows.equal(i, j), values(i), zero))

    def of_number(self, number: Scalar) -> Function:
        value = self.entries.of_number(number)
        return matrix(lambda i, j: value) if number == 0 else self.diagonal(lambda _: value)

    def times(self, first: Function, second: Function) -> Function:
        """The product of one of these with a matrix that has a row for each of its columns."""
        row, multiply = functions(self.columns, self.entries), self.entries.multiply
        return matrix(lambda i, j: row.summed(lambda k: multiply(first(i)(k), second(k)(j)), self.entries))

    def multiply(self, first: Function, second: Function) -> Function:
        return self.times(first, second)

    def power(self, base: Function, exponent: Any, exponents: Carrier) -> Function:
        result: Function = Carrier.power(self, base, exponent, exponents)
        return result

    def divide(self, first: Function, second: Function) -> Function:
        return self.multiply(first, self.inverse(second))

    def inverse(self, value: Function) -> Function:
        raise self.lacks("⁻¹")

    def at_most(self, first: Function, second: Function) -> Any:
        raise self.lacks("≤")

    def norm(self, value: Function) -> Scalar:
        raise self.lacks("the norm")

    def distance(self, first: Function, second: Function) -> Scalar:
        raise self.lacks("the distance")


matrices = lru_cache(maxsize=256)(Matrices)
meaning(sorts.MatrixOf)(lambda rows, columns, entries: matrices(rows, columns, entries))
