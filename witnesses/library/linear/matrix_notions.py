"""What the notions of matrices mean."""

from collections.abc import Callable
from typing import Any

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import linear, matrices as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import expands, meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, deny, either
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear.matrices import Matrices, conjugate_transpose, matrix


def dot(first: Function, second: Function, tuples: Functions) -> Any:
    return tuples.summed(lambda i: tuples.target.multiply(first(i), second(i)), tuples.target)


meaning(linear.matrix_of)(lambda entries: entries)
meaning(linear.entry)(lambda entries, row, column: entries(row)(column))
meaning(linear.transpose)(lambda entries: matrix(lambda i, j: entries(j)(i)))
meaning(linear.diagonal)(lambda values, *, result: result.diagonal(values))
meaning(linear.dot)(lambda first, second, *, sorts: dot(first, second, sorts[1]))
meaning(linear.times_vector)(lambda rows, v, *, sorts: remembering(lambda i: dot(rows(i), v, sorts[1])))
meaning(notions.vector_times)(
    lambda u, rows, *, sorts: remembering(lambda j: dot(u, lambda i: rows(i)(j), sorts[0]))
)
meaning(notions.no_entries)(lambda _: ().__getitem__)
meaning(notions.prepended)(lambda head, rest: lambda i: rest(i - 1) if i else head)
meaning(notions.matrix_product)(lambda first, second, *, sorts: sorts[0].times(first, second))
meaning(notions.outer)(lambda u, v, *, C: matrix(lambda i, j: C.multiply(u(i), v(j))))
meaning(notions.hadamard)(lambda M, N, *, C: matrix(lambda i, j: C.multiply(M(i)(j), N(i)(j))))
meaning(notions.kronecker_map)(lambda f, M, N: _kronecker(lambda a, b: f(a)(b), M, N))
meaning(notions.kronecker)(lambda M, N, *, C: _kronecker(C.multiply, M, N))
meaning(notions.conjugate_transpose)(lambda M, *, C: conjugate_transpose(M, C))
meaning(notions.submatrix)(lambda M, rows, columns: matrix(lambda i, j: M(rows(i))(columns(j))))
meaning(notions.entrywise)(lambda M, f: matrix(lambda i, j: f(M(i)(j))))
meaning(notions.diagonal_of)(lambda M: lambda i: M(i)(i))
meaning(notions.scalar_matrix)(lambda _, c, *, result: result.diagonal(lambda _: c))
meaning(notions.trace)(lambda M, *, sorts, C: sorts[0].summed(lambda i: M(i)(i), C))
meaning(linear.determinant)(lambda M, *, sorts: sorts[0].determinant(M))
meaning(notions.adjugate)(lambda M, *, sorts: sorts[0].adjugate(M))
meaning(notions.rank)(lambda M, *, sorts: sorts[0].rank(M))
meaning(notions.PosDef)(lambda M, *, sorts: sorts[0].is_definite(M, is_strict=True))
meaning(notions.PosSemidef)(lambda M, *, sorts: sorts[0].is_definite(M, is_strict=False))
meaning(notions.sorted_eigenvalues)(lambda M, *, sorts, result: result.tabulated(sorts[0].eigenvalues(M)))
meaning(notions.spectral_norm)(lambda M, *, sorts: sorts[0].spectral_norm(M))
expands(notions.IsSymm)(lambda M: App(ar.EQ, linear.transpose(M), M))
expands(notions.IsHermitian)(lambda M: App(ar.EQ, notions.conjugate_transpose(M), M))
meaning(notions.from_rows)(lambda upper, lower: lambda i: (lower if i.is_right else upper)(i.value))
meaning(notions.from_columns)(
    lambda left, right: matrix(lambda i, j: (right if j.is_right else left)(i)(j.value))
)
meaning(notions.from_blocks)(
    lambda *blocks: matrix(lambda i, j: blocks[2 * i.is_right + j.is_right](i.value)(j.value))
)
meaning(notions.charpoly)(lambda M, *, sorts, result: result.characteristic(sorts[0].table(M)))


@meaning(notions.permutation_matrix)
def _permutation_matrix(entries: Carrier, permutation: Any, places: Carrier, *, S: Carrier) -> Function:
    one, zero = entries.numeral(1), entries.numeral(0)
    return matrix(lambda i, j: entries.choose(places.equal(S.call(permutation, i), j), one, zero))


@meaning(notions.cross)
def _cross(u: Function, v: Function, *, C: Carrier) -> Function:
    return remembering(
        lambda i: C.subtract(
            C.multiply(u((i + 1) % 3), v((i + 2) % 3)), C.multiply(u((i + 2) % 3), v((i + 1) % 3))
        )
    )


def _kronecker(times: Callable[[Any, Any], Any], first: Function, second: Function) -> Function:
    return matrix(lambda i, j: times(first(i[0])(j[0]), second(i[1])(j[1])))


@meaning(notions.IsDiag)
def _is_diagonal(value: Function, *, A: Carrier, C: Carrier) -> Prop:
    return for_all(
        A, lambda i: for_all(A, lambda j: either(A.equal(i, j), C.equal(value(i)(j), C.numeral(0))))
    )


@meaning(notions.loewner_at_most)
def _loewner_at_most(first: Function, second: Function, *, sorts: list[Matrices]) -> Prop:
    return sorts[0].is_definite(sorts[0].subtract(second, first), is_strict=False)


@meaning(notions.loewner_below)
def _loewner_below(first: Function, second: Function, *, sorts: list[Matrices]) -> Prop:
    return both(_loewner_at_most(first, second, sorts=sorts), deny(sorts[0].equal(first, second)))


@meaning(notions.entry_norm)
def _entry_norm(value: Function, *, sorts: list[Matrices]) -> Scalar:
    return Functions.norm(sorts[0], value)


@meaning(notions.row_sum_norm)
def _row_sum_norm(value: Function, *, sorts: list[Matrices], C: Carrier) -> Scalar:
    carrier = sorts[0]
    return scalars.largest(carrier.values(lambda i: carrier.row.summed(lambda j: C.norm(value(i)(j)), REALS)))


@meaning(notions.frobenius_norm)
def _frobenius_norm(value: Function, *, sorts: list[Matrices], C: Carrier) -> Scalar:
    def of_row(i: Any) -> Any:
        return sorts[0].row.summed(lambda j: scalars.power(C.norm(value(i)(j)), 2), REALS)

    return scalars.root(sorts[0].summed(of_row, REALS))
