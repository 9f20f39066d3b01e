"""The coefficients of an affine model, about the zero of its drift."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from flint import ctx

from lemmalab.witnesses.evaluation.operations import ZERO, diagonal
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point, ball_matrix, rational_matrix
from lemmalab.witnesses.symbolic.formula import Array, Formula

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


def _solved(matrix: Array, target: Array) -> Point:
    exact_matrix, exact_target = rational_matrix(matrix), rational_matrix(target)
    if exact_matrix is not None and exact_target is not None:
        return tuple(map(Quantity.of, exact_matrix.solve(exact_target).entries()))
    if len(matrix) == 1:
        return (target[0] / matrix[0, 0],)
    with ctx.workprec(_CENTRE_BITS):
        solution = ball_matrix(matrix).solve(ball_matrix(target)).entries()
    return tuple(ZERO if entry.is_zero() else Quantity.enclosed(entry, "linear solve") for entry in solution)
