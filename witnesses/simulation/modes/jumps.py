"""Jumps of a potential. A method that sees only the gradient would miss them, and get the law wrong."""

from collections.abc import Callable

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.modes.wells import Well

SMALLEST_JUMP = 1e-3
"""A smaller one changes no probability by more than a thousandth of itself."""
HIGHEST = 20
"""A jump this far above the bulk of the law has no mass on either side."""
HALVINGS = 44


def require_no_jump(
    force: Callable[[Floats], Floats],
    potential: Callable[[Floats], Floats],
    well: Well,
    rng: np.random.Generator,
) -> None:
    """Halve random segments, each time keeping the half whose rise the force explains least."""
    size = len(well.centre)
    count = int(np.clip(2**15 // size, 32, 1024))
    scales = np.append(np.ones(count // 2), np.geomspace(1, 1e4, count - count // 2))[:, None] * well.widths

    def described(points: Floats) -> Floats:
        return np.hstack([points, force(points), potential(points)[:, None]])

    def unexplained(first: Floats, last: Floats) -> Floats:
        work = ((last - first)[:, :size] * (first + last)[:, size:-1]).sum(axis=1) / 2
        return np.asarray(np.nan_to_num(np.abs(last[:, -1] - first[:, -1] + work), posinf=0.0))

    first, last = (described(well.centre + scales * rng.standard_normal((count, size))) for _ in range(2))
    bottom = potential(well.centre[None])[0]
    for _ in range(HALVINGS):
        middle = described((first + last)[:, :size] / 2)
        early, late = unexplained(first, middle), unexplained(middle, last)
        is_early, left = (
            (early > late)[:, None],
            np.maximum(early, late) > SMALLEST_JUMP + 1e-12 * abs(bottom),
        )
        first, last = np.where(is_early, first, middle)[left], np.where(is_early, middle, last)[left]
        if not left.any():
            return
    jumps = first[np.minimum(first[:, -1], last[:, -1]) < bottom + size + HIGHEST, :size]
    if len(jumps):
        place = np.array2string(jumps[0].round(6) + 0.0, precision=6, threshold=8)
        raise InputError(
            f"it jumps or is infinite at x = {place}, which its gradient cannot show; make it continuous"
        )
