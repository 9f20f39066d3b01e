"""The exponential of a matrix, and functions of a Hermitian one."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import factorial
from typing import Any

from flint import acb, acb_mat

from lemmalab.statements.mathlib import matrices as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.linear.complexes import COMPLEXES, Complex, as_complex, exponential, in_field
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.library.linear.matrices import Diagonalised, Matrices
from lemmalab.witnesses.library.linear.rings import is_zero
from lemmalab.witnesses.library.linear.roots import enclosed
from lemmalab.witnesses.library.linear.spectra import is_hermitian


def _of_hermitian(square: Matrices, value: Function, function: Callable[[Scalar], Scalar]) -> Function:
    """The polynomial that agrees with the function on the spectrum, at the matrix."""
    if isinstance(value, Diagonalised) and value.is_hermitian:
        return Diagonalised(square, list(map(function, value.values)), value.left, value.right)
    points = square.eigenvalues(value)
    distinct = [
        x for place, x in enumerate(points) if not place or not certain(scalars.equal(x, points[place - 1]))
    ]
    found: Function = square.total(
        square.scale(function(x), square.lagrange(value, x, distinct), REALS) for x in distinct
    )
    return found


@meaning(notions.matrix_root)
def _root(value: Function, *, sorts: list[Matrices]) -> Function:
    if not certain(sorts[0].is_definite(value, is_strict=False)):
        current().junk("a matrix that is not semidefinite has square root 0")
        zero: Function = sorts[0].numeral(0)
        return zero
    return _of_hermitian(sorts[0], value, scalars.root)


@meaning(notions.matrix_function)
def _applied(function: Function, value: Function, *, sorts: list[Matrices]) -> Function:
    square = sorts[1]
    if not certain(is_hermitian(square.table(value), square.entries)):
        current().junk("a function of a matrix that is not Hermitian = 0")
        zero: Function = square.numeral(0)
        return zero
    return _of_hermitian(square, value, function)


def _powers_until_zero(square: Matrices, value: Function) -> Sequence[Function] | None:
    powers = [square.numeral(1)]
    for _ in square.table(value):
        powers.append(square.multiply(powers[-1], value))
    return powers if is_zero(square, powers[-1]) is True else None


@meaning(notions.algebra_exp)
def _exponential(value: Any, *, A: Carrier) -> Any:
    if A in (REALS, COMPLEXES):
        return in_field(exponential(as_complex(value, A)), A)
    if isinstance(A, LinearMaps):
        return A.of_matrix(_exponential(A.matrix(value), A=A.matrices))
    if not isinstance(A, Matrices) or A.entries not in (REALS, COMPLEXES):
        raise A.lacks("the exponential")
    if isinstance(value, Diagonalised) and value.is_hermitian:
        return _of_hermitian(A, value, lambda x: scalars.operation("exp", x))
    if A.equal(value, A.diagonal(lambda i: value(i)(i))) is True:
        return A.diagonal(lambda i: _exponential(value(i)(i), A=A.entries))
    table = [[as_complex(entry, A.entries) for entry in row] for row in A.table(value)]
    balls = acb_mat([[acb(*(scalars.quantity(part).ball for part in z)) for z in row] for row in table])
    if (powers := _powers_until_zero(A, value)) is not None:
        return A.total(A.scale(Fraction(1, factorial(n)), power, REALS) for n, power in enumerate(powers))
    return A.of_rows(
        [
            [
                in_field(Complex(*(enclosed(x, "matrix exponential") for x in (z.real, z.imag))), A.entries)
                for z in row
            ]
            for row in balls.exp().tolist()
        ]
    )
