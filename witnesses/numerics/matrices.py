"""Matrices of balls: conversions, norms and the eigenvalues of a symmetric one."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.quantity import Quantity

Array: TypeAlias = NDArray[Any]
Point: TypeAlias = tuple[Quantity, ...]


def sharp(value: Quantity) -> arb:
    """A closed form at the working precision, which may be above the one it was made at."""
    return value.recomputed(ctx.prec + 1).ball


def balls(quantities: Array) -> Array:
    sharpened: Array = np.frompyfunc(sharp, 1, 1)(quantities)
    return sharpened


def ball_matrix(quantities: Array) -> arb_mat:
    """A vector becomes a column."""
    return from_entries(balls(quantities).reshape(len(quantities), -1))


def rational_matrix(quantities: Array) -> fmpq_mat | None:
    """Likewise, if every entry is rational."""
    if not all(entry.is_exact for entry in quantities.flat):
        return None
    rows = len(quantities)
    return fmpq_mat(rows, quantities.size // rows, [entry.rational for entry in quantities.flat])


def column(point: Point) -> arb_mat:
    return arb_mat(len(point), 1, [coordinate.ball for coordinate in point])


def as_floats(point: Point) -> Floats:
    return np.array([float(coordinate) for coordinate in point])


def identity(size: int) -> arb_mat:
    return arb_mat(size, size, 1)


def to_floats(matrix: arb_mat) -> Floats:
    return np.array([float(entry) for entry in matrix.entries()]).reshape(matrix.nrows(), matrix.ncols())


def entries(matrix: arb_mat) -> Array:
    return np.array(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def from_entries(array: Array) -> arb_mat:
    """From balls, whole numbers or doubles."""
    return arb_mat(*array.shape, array.ravel().tolist())


def joined(rows: Sequence[Sequence[arb_mat]]) -> arb_mat:
    """A matrix from its blocks."""
    return from_entries(np.block([[entries(block) for block in row] for row in rows]))


def square_norm(matrix: arb_mat) -> arb:
    """The sum of the squared entries."""
    row = arb_mat(1, matrix.nrows() * matrix.ncols(), matrix.entries())
    return (row * row.transpose())[0, 0].nonnegative_part()


def norm_bound(matrix: arb_mat) -> arb:
    """An upper bound on the Frobenius norm, and so on the operator norm."""
    return square_norm(matrix).upper().sqrt().upper()


def root(ball: arb) -> arb:
    """The square root of a number that is not negative, though its ball may reach below 0."""
    return ball.sqrt() if ball > 0 else arb(0).union(ball.abs_upper().sqrt())


def widened(matrix: arb_mat, radius: arb) -> arb_mat:
    slack = arb(0, 1) * radius
    return arb_mat(matrix.nrows(), matrix.ncols(), [entry + slack for entry in matrix.entries()])


def normalised(matrix: arb_mat) -> tuple[arb, Floats]:
    """A scale and the matrix divided by it, in doubles that neither overflow nor underflow."""
    scale = norm_bound(matrix)
    return scale, to_floats(matrix if scale.is_zero() else matrix / scale)


def eigenvalues(symmetric: arb_mat) -> list[arb]:
    """Enclosures in increasing order: doubles find them, Weyl's and Ostrowski's bounds certify them."""
    scale, unit = normalised(symmetric)
    values, vectors = np.linalg.eigh(unit)
    basis = from_entries(vectors)
    residual = norm_bound(symmetric - basis * from_entries(np.diag(values)) * basis.transpose() * scale)
    skewness = norm_bound(basis.transpose() * basis - identity(len(values)))
    return [scale * value * (1 + arb(0, 1) * skewness) + arb(0, 1) * residual for value in values.tolist()]
