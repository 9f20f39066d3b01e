"""Values of matrices, against numpy and against what Mathlib's definitions give by hand."""

from fractions import Fraction

import numpy as np
import pytest
from grounded_values import value_of
from hypothesis import given, settings, strategies as st

from lemmalab import (
    INT,
    NAT,
    REAL,
    Eq,
    Fin,
    Fn,
    Milestone,
    Var,
    Vector,
    Witness,
    coerce,
    evaluate,
    inverse,
)
from lemmalab.statements.core.sorts import COMPLEX, Matrix, ZMod
from lemmalab.statements.mathlib import matrices as m
from lemmalab.statements.mathlib.complex_numbers import I
from lemmalab.statements.mathlib.discrete.divisibility import IsUnit
from lemmalab.statements.mathlib.linear import determinant, finrank, finrank_over, inner, transpose
from lemmalab.statements.mathlib.matrices import matrix_with, tuple_of
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.run import Run
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear import elimination, spectra
from lemmalab.witnesses.symbolic.nodes import constant, substituted, variable

seeded = settings(max_examples=20, derandomize=True, deadline=None)


def tables(heights, widths=None):
    def of_size(height, width):
        row = st.lists(st.integers(-2, 2), min_size=width, max_size=width)
        return st.lists(row, min_size=height, max_size=height)

    if widths is None:
        return heights.flatmap(lambda size: of_size(size, size))
    return st.tuples(heights, widths).flatmap(lambda sizes: of_size(*sizes))


def through_unknowns(compute, rows):
    """The formula that the search would solve, at these entries."""
    names = [[f"a{i}_{j}" for j in range(len(row))] for i, row in enumerate(rows)]
    values = {
        name: constant(x) for pair in zip(names, rows, strict=True) for name, x in zip(*pair, strict=True)
    }
    with Run().active():
        formulas = compute([[variable(name) for name in row] for row in names], names)
        return [
            float(scalars.quantity(scalars.plain(x))) for x in substituted(map(constant, formulas), values)
        ]


@seeded
@given(tables(st.integers(1, 5)))
def test_determinant_and_characteristic_polynomial_agree_with_numpy(rows):
    assert value_of(determinant(matrix_with(rows))) == round(np.linalg.det(rows))
    assert through_unknowns(lambda a, _: [elimination.determinant(a, REALS)], rows) == [
        round(np.linalg.det(rows))
    ]
    found = through_unknowns(lambda a, _: elimination.characteristic(a, REALS), rows)
    assert found == pytest.approx(np.poly(np.array(rows)).real, abs=1e-6)


@seeded
@given(tables(st.integers(1, 3), st.integers(1, 4)))
def test_rank_and_spectral_norm_agree_with_numpy(rows):
    rank = np.linalg.matrix_rank(rows)
    assert value_of(m.rank(matrix_with(rows))) == rank
    assert through_unknowns(lambda a, _: [elimination.rank(a, REALS)], rows) == [rank]
    with Run().active():
        largest = spectra.singular_values(rows, len(rows[0]), REALS)[0]
        assert float(scalars.quantity(largest)) == pytest.approx(np.linalg.norm(rows, 2))


@seeded
@given(tables(st.integers(1, 5)))
def test_eigenvalues_come_largest_first_and_decide_definiteness(rows):
    symmetric = np.array(rows) @ np.array(rows).T - 1
    wanted = np.linalg.eigvalsh(symmetric)[::-1]
    with Run().active():
        found = spectra.hermitian_eigenvalues(symmetric.tolist(), REALS)
        assert [float(scalars.quantity(x)) for x in found] == pytest.approx(wanted, abs=1e-9)
    assert value_of(m.PosSemidef(matrix_with(symmetric.tolist()))) == (wanted[-1] > -1e-9)
    assert value_of(m.PosDef(matrix_with(symmetric.tolist()))) == (wanted[-1] > 1e-9)


@pytest.mark.parametrize("rows", [[[2, 1], [1, -3]], [[2, 1, 0], [1, -3, 4], [0, 4, 1]]])
def test_the_formulas_for_unknown_eigenvalues_agree_with_numpy(rows):
    def compute(unknowns, _):
        places = range(len(rows))
        return spectra.hermitian_eigenvalues(
            [[unknowns[min(i, j)][max(i, j)] for j in places] for i in places], REALS
        )

    assert through_unknowns(compute, rows) == pytest.approx(np.linalg.eigvalsh(rows)[::-1])


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (inverse(matrix_with([[1, 2], [3, 4]])), [[-2, 1], ["3/2", "-1/2"]]),
        (inverse(matrix_with([[1, 2], [2, 4]])), [[0, 0], [0, 0]]),
        (inverse(matrix_with([[2, 0], [0, 1]], INT)), [[0, 0], [0, 0]]),
        (inverse(matrix_with([[2, 1], [1, 1]], INT)), [[1, -1], [-1, 2]]),
        (IsUnit(matrix_with([[2, 0], [0, 1]], INT)), False),
        (m.rank(matrix_with([[1, 1], [1, 3]], ZMod(2))), 1),
        (m.adjugate(matrix_with([[1, 2], [2, 4]])), [[4, -2], [-2, 1]]),
        (matrix_with([[1, 1], [0, 1]]) ** 5, [[1, 5], [0, 1]]),
        (matrix_with([[1, 1], [0, 1]]) ** -2, [[1, -2], [0, 1]]),
        (matrix_with([[1, 2], [3, 4]])(1, 0), 3),
        (determinant(coerce(0, Matrix(0))), 1),
        (m.matrix_product(matrix_with([[1, 2]]), matrix_with([[3], [4]])), [[11]]),
        (m.vector_times(tuple_of([1, 2]), matrix_with([[1, 0, 1], [0, 1, 1]])), [1, 2, 3]),
        (m.kronecker(matrix_with([[1, 2]]), matrix_with([[1], [10]])), [[1, 2], [10, 20]]),
        (determinant(m.from_blocks(*(matrix_with([[x]]) for x in (1, 2, 3, 4)))), -2),
        (m.conjugate_transpose(matrix_with([[I, 1]], COMPLEX)), [[{"re": 0, "im": -1}], [1]]),
        (m.charpoly(matrix_with([[1, 2], [3, 4]])), {"coefficients": [-2, -5, 1]}),
        (m.PosDef(matrix_with([[1, 1], [0, 1]])), False),
        (m.PosSemidef(matrix_with([[1, I], [-I, 1]], COMPLEX)), True),
        (m.matrix_root(matrix_with([[5, 4], [4, 5]])), [[2, 1], [1, 2]]),
        (m.matrix_root(matrix_with([[1, 0], [0, -1]])), [[0, 0], [0, 0]]),
        (m.algebra_exp(matrix_with([[0, 3], [0, 0]])), [[1, 3], [0, 1]]),
        (m.spectral_radius(REAL, matrix_with([[0, -2], [2, 0]])), 0),
        (m.spectral_radius(COMPLEX, matrix_with([[0, -2], [2, 0]], COMPLEX)), 2),
        (m.entry_norm(matrix_with([[1, -2], [2, 4]])), 4),
        (m.row_sum_norm(matrix_with([[1, -2], [2, 4]])), 6),
        (m.frobenius_norm(matrix_with([[1, -2], [2, 4]])), 5),
        (m.IsIrreducible(matrix_with([[0, 1], [1, 0]])), True),
        (m.IsPrimitive(matrix_with([[0, 1], [1, 0]])), False),
        (m.IsIrreducible(matrix_with([[0]])), False),
        (m.cross(tuple_of([1, 0, 0]), tuple_of([0, 1, 0])), [0, 0, 1]),
        (finrank(Vector(3)), 3),
        (finrank(Matrix(2, 3, COMPLEX)), 12),
        (finrank_over(COMPLEX, Matrix(2, 3, COMPLEX)), 6),
        (finrank(Fn(NAT, REAL)), 0),
    ],
    ids=str,
)
def test_values_are_mathlibs(term, value):
    assert value_of(term) == value


x, y, d = Var("x"), Var("y"), Var("d", NAT)
v, A = Var("v", Fn(Fin(d), REAL)), Var("A", Matrix(d))


@pytest.mark.parametrize("has_family", [False, True])
@pytest.mark.parametrize(
    ("variables", "claim", "instance"),
    [
        ([x, y], Eq(inner(x, y), x * y), {"x": 2, "y": Fraction(1, 3)}),
        ([d, v], Eq(inverse(inverse(v)), v), {"d": 2, "v": [0, 3]}),
        ([d, A], Eq(transpose(inverse(A)) ** 2, inverse(transpose(A * A))), {"d": 2, "A": [[1, 2], [3, 4]]}),
    ],
)
def test_inner_products_of_reals_and_inverses_of_tuples_have_values(variables, claim, instance, has_family):
    milestone, witness = Milestone("m", given=variables, conclusion=claim), Witness()
    if has_family:
        witness.family(milestone, draws=1)(lambda draw: draw.give(**instance))
    assert evaluate(milestone, instance, witness=witness).clauses[0].holds
