"""Minimise the claim's margin by BFGS from several starts at once, where random steps drown in coordinates.

A coordinate with a lower bound moves as the square root of its distance from it, so it can rest there.
"""

from collections.abc import Iterator

import numpy as np

from lemmalab.witnesses.search.scalar.chart import Screening
from lemmalab.witnesses.search.scalar.sampling import Sampler
from lemmalab.witnesses.symbolic.formula import Array

_DIFFERENCE = 1e-7
_STRIDES = np.array([4, 2, 1, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5])
_ROUNDS = 300


def descend(sampler: Sampler, starts: Array, limit: float) -> Iterator[Screening]:
    """Yields the points of each round's line search."""
    chart, (count, width) = sampler.chart, starts.shape
    floors = np.array([sampler.fixed_range(node)[0] for node in chart.coordinates])
    is_bounded = np.isfinite(floors)

    def screened(points: Array) -> tuple[Screening, Array]:
        screening = chart.screen(np.where(is_bounded, floors + points**2, points).reshape(-1, width))
        return screening, np.where(screening.admissible, screening.merit, -np.inf).reshape(count, -1)

    def merits_and_slopes(points: Array) -> tuple[Array, Array]:
        steps = _DIFFERENCE * abs(points).max(axis=1, keepdims=True)
        merits = screened(points[:, None] + steps[:, None] * np.eye(width + 1, width, -1))[1]
        return merits[:, 0], np.nan_to_num((merits[:, 1:] - merits[:, :1]) / steps, posinf=0, neginf=0)

    points = np.where(is_bounded, np.sqrt(abs(starts - floors)), starts)
    merits, slopes = merits_and_slopes(points)
    inverses = (points**2).sum(axis=1)[:, None, None] * np.eye(width)
    for _ in range(_ROUNDS):
        moves = _STRIDES[:, None] * (inverses @ slopes[..., None]).mT
        screening, reached = screened(points[:, None] + moves)
        yield screening
        is_better = reached.max(axis=1) > merits
        if not is_better.any() or chart.work.spent > limit:
            return
        move = np.where(is_better[:, None], moves[np.arange(count), reached.argmax(axis=1)], 0)
        points, earlier = points + move, slopes
        merits, slopes = merits_and_slopes(points)
        inverses = _updated(inverses, move, earlier - slopes)
        chart.work.spent += 4 * inverses.size


def _updated(inverses: Array, moves: Array, changes: Array) -> Array:
    """The inverse Hessians after a move. One is kept as it is where the move shows no positive curvature."""
    curvatures = (moves * changes).sum(axis=1)[:, None, None]
    weights = np.where(curvatures > 0, 1 / curvatures, 0)
    projections = np.eye(moves.shape[1]) - weights * moves[:, :, None] * changes[:, None, :]
    return np.array(projections @ inverses @ projections.mT + weights * moves[:, :, None] * moves[:, None, :])
