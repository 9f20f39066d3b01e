"""Mathlib does not say in which order `hA.eigenvalues` lists them."""

import pytest
from grounded_values import verdict_of

from lemmalab import Eq, Fin, Sum, Var
from lemmalab.statements.core.sorts import Matrix
from lemmalab.statements.core.terms import Num
from lemmalab.statements.mathlib import matrices, sets
from lemmalab.statements.mathlib.linear import entry

M, i = Var("M", Matrix(2, 2)), Var("i", Fin(2))
value = matrices.eigenvalues(M)
first, second = value(Num(0, Fin(2))), value(Num(1, Fin(2)))
total = Sum(value(i), (i, sets.all_elements(Fin(2))))


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ([second <= first], "inconclusive"),
        ([first <= second], "inconclusive"),
        ([i, entry(M, i, i) <= value(i)], "inconclusive"),
        ([Eq(first + second, matrices.trace(M))], "supported"),
        ([i, value(i) <= matrices.trace(M)], "refuted"),
        ([total <= entry(M, Num(0, Fin(2)), Num(0, Fin(2)))], "refuted"),
    ],
)
def test_what_rests_on_the_order_is_neither_supported_nor_refuted(parts, verdict):
    assert verdict_of(M, matrices.IsHermitian(M), *parts) == verdict
