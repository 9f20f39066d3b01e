"""The coefficients of an affine model, about the zero of its drift."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from flint import arb_mat, ctx, fmpq_mat

from lemmalab.witnesses.formula import Array, Formula
from lemmalab.witnesses.langevin.states import ZERO, Point
from lemmalab.witnesses.multilevel.model import sharp
from lemmalab.witnesses.operations import diagonal
from lemmalab.witnesses.quantity import Quantity

_CENTRE_BITS = 2048


@dataclass(frozen=True, eq=False)
class AffineDrift:
    """b(centre + y) = matrix·y + offset. The offset is 0 unless the matrix is singular."""

    matrix: Array
    offset: Array
    centre: Point
    is_centred: bool

    def centred(self, point: Point) -> Array:
        return np.array([own - centre for own, centre in zip(point, self.centre, strict=True)], dtype=object)


@lru_cache(maxsize=64)
def affine_drift(drift: Formula) -> AffineDrift | None:
    parts = drift.affine_parts()
    if parts is None:
        return None
    matrix, offset = parts
    origin = (ZERO,) * drift.dimension
    try:
        return AffineDrift(matrix, np.array(origin, dtype=object), _solved(matrix, -offset), True)
    except ZeroDivisionError:
        return AffineDrift(matrix, offset, origin, False)


@lru_cache(maxsize=64)
def noise_parts(noise: Formula, centre: Point) -> tuple[Array, Array | None]:
    """The matrix σ(centre), and the slopes [i, k, j] = ∂σ_ik/∂x_j if there are any."""
    if not noise.shape:
        return diagonal(np.full(noise.dimension, noise(centre))), None
    return noise(centre), None if noise.is_constant else noise.derivative(centre)


def balls(quantities: Array) -> Array:
    sharpened: Array = np.frompyfunc(sharp, 1, 1)(quantities)
    return sharpened


def ball_matrix(quantities: Array) -> arb_mat:
    """A vector becomes a column."""
    return arb_mat(balls(quantities).reshape(len(quantities), -1).tolist())


def rational_matrix(quantities: Array) -> fmpq_mat | None:
    if not all(entry.is_exact for entry in quantities.flat):
        return None
    rows = len(quantities)
    return fmpq_mat(rows, quantities.size // rows, [entry.rational for entry in quantities.flat])


def _solved(matrix: Array, target: Array) -> Point:
    exact_matrix, exact_target = rational_matrix(matrix), rational_matrix(target)
    if exact_matrix is not None and exact_target is not None:
        return tuple(map(Quantity.of, exact_matrix.solve(exact_target).entries()))
    if len(matrix) == 1:
        return (target[0] / matrix[0, 0],)
    with ctx.workprec(_CENTRE_BITS):
        solution = ball_matrix(matrix).solve(ball_matrix(target)).entries()
    return tuple(ZERO if entry.is_zero() else Quantity.enclosed(entry, "linear solve") for entry in solution)
