"""Look for the wells of a target at all scales.

Descents start from the user's point, from the bumps of the formula, from random points up to 10¹² away, and
from each place where the force along a ray turns from outward to inward. Rays leave from every well found.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.modes.jumps import require_no_jump
from lemmalab.witnesses.simulation.modes.wells import CLOSE, Terrain, Well, slide, well_near

NEAREST, FARTHEST = 1e-6, 1e12
SCAN_WORK, MOST_SCANNED = 2e7, 2**15
"""A scan takes about this many nanoseconds, and no more points than this. Later ones take an eighth."""
FEWEST_RADII = 256
"""On one ray. They are then 18% apart."""
STARTS = 32
"""Of each kind: random ones, and those of one scan."""
MOST_DESCENTS, DESCENT_COORDINATES = 128, 2048
"""Blind descents by Newton's method, and their number times the dimension."""
PATH_POINTS = 2048
HIGHEST_STRAY, LOWEST_BARRIER = 30, 3
"""Rises of the potential. A chain crosses a lower barrier within some tens of relaxations."""
HIGHEST_PLATEAU = 100
"""A higher one is taken for a guard against log 0, such as a 1e-300 added to a density."""


@dataclass(frozen=True)
class Survey:
    wells: list[Well]
    """The first is the one under the user's start, if there is one."""
    strays: list[Floats]
    """Low points behind a barrier where a descent stalled. Each may lie in a well of its own."""
    is_complete: bool
    """False if there were more places to look at than the search had time for."""


def survey(
    terrain: Terrain, start: Floats, bumps: Sequence[Terrain], work: float, rng: np.random.Generator
) -> Survey:
    """`work` is the cost of the force at one point, in nanoseconds."""
    search = _Search(terrain, len(start), rng)
    with np.errstate(all="ignore"):
        # A start on top of a barrier would never leave it.
        search.descend(start + 1e-9 * (1 + np.abs(start)) * rng.standard_normal((1, len(start))))
        centre = search.wells[0].centre if search.wells else start
        peaks = [peak for bump in bumps if (peak := well_near(bump, centre)) and peak.is_settled]
        if peaks:
            search.descend(np.array([peak.centre for peak in peaks]), is_blind=False)
        search.descend(centre + np.geomspace(1, FARTHEST, STARTS)[:, None] * search.directions(STARTS))
        points = min(MOST_SCANNED, int(SCAN_WORK / work))
        search.descend(search.turning_points(centre, points))
        for rank, well in enumerate(search.wells):  # it grows meanwhile
            if rank and search.is_complete:
                search.descend(search.turning_points(well.centre, points // 8))
        if terrain.potential is not None and search.wells:
            lowest = search.wells[int(np.nan_to_num(heights(terrain, search.wells), nan=np.inf).argmin())]
            _require_finite_mass(terrain, search.wells, lowest)
            require_no_jump(terrain.force, terrain.potential, lowest, rng)
        # A term of a mixture may hold much mass and have no well of its own, as under a spike.
        for peak in peaks:
            search.note(peak)
        wells = [well for well in search.wells if well.is_settled and well.is_bounded]
        return Survey(wells, _strays(terrain, search.wells), search.is_complete)


def _strays(terrain: Terrain, ends: list[Well]) -> list[Floats]:
    if terrain.potential is None or not ends:
        return []
    levels, size = heights(terrain, ends), len(ends[0].centre)
    known = [ends[0].centre, *(end.centre for end in ends if end.is_settled)]
    strays: list[Floats] = []
    shares = np.linspace(0, 1, STARTS)[:, None]
    for end, level in zip(ends[1:], levels[1:], strict=True):
        if not end.is_settled and level < np.fmin.reduce(levels) + HIGHEST_STRAY + 2 * size:
            chords = (
                terrain.potential(end.centre + shares * (other - end.centre)) for other in known + strays
            )
            if not any((chord < max(level, chord[-1]) + LOWEST_BARRIER).all() for chord in chords):
                strays.append(end.centre)
    return strays


def heights(terrain: Terrain, wells: Sequence[Well]) -> Floats:
    """The potential at the centres. NaN where it is not known."""
    if terrain.potential is None:
        return np.full(len(wells), np.nan)
    values = terrain.potential(np.array([well.centre for well in wells]))
    return np.where(np.isfinite(values), values, np.nan)


def climb(terrain: Terrain, first: Well, last: Well) -> tuple[float, float]:
    """The work against the force from one centre to the other, and its error. NaN unless it is a gradient."""
    if not (first.is_gradient and last.is_gradient):
        return np.nan, np.nan
    near = np.geomspace(1e-14, 1, PATH_POINTS // 4)  # either well may be far narrower than the gap
    cuts = np.unique(np.concatenate([near, 1 - near, np.linspace(0, 1, PATH_POINTS // 2)]))
    chord = last.centre - first.centre
    ends, middles = (
        -terrain.force(first.centre + shares[:, None] * chord) @ chord
        for shares in (cuts, (cuts[1:] + cuts[:-1]) / 2)
    )
    # Where ripples are finer than the cells, the cells' errors add up as independent ones do.
    doubts = (ends[1:] + ends[:-1] - 2 * middles) * np.diff(cuts)
    return float(middles @ np.diff(cuts)), float(abs(doubts.sum()) + 3 * np.linalg.norm(doubts))


def _require_finite_mass(terrain: Terrain, wells: list[Well], lowest: Well) -> None:
    bottom, *others = heights(terrain, [lowest, *(well for well in wells if not well.is_bounded)])
    has_run_off = np.abs(lowest.centre).max() > 10 * FARTHEST or bottom < -FARTHEST
    if any(height < bottom + HIGHEST_PLATEAU for height in others) or (has_run_off and not lowest.is_settled):
        raise InputError(
            "it keeps falling or stays flat far out, so the target has no finite mass; "
            "add a term that grows in every direction"
        )


class _Search:
    def __init__(self, terrain: Terrain, dimension: int, rng: np.random.Generator) -> None:
        self.wells: list[Well] = []
        self.is_complete = True
        self._terrain, self._dimension, self._rng = terrain, dimension, rng
        self._descents_left = min(MOST_DESCENTS, max(4, DESCENT_COORDINATES // dimension))

    def directions(self, count: int) -> Floats:
        return self._rng.standard_normal((count, self._dimension))

    def descend(self, starts: Floats, is_blind: bool = True) -> None:
        starts = starts[np.isfinite(self._terrain.force(starts)).all(axis=1)]
        for end in slide(self._terrain, starts) if len(starts) else ():
            if is_blind and any(well.distance(end) < CLOSE for well in self.wells):
                continue
            if is_blind and not self._descents_left:
                self.is_complete = False
                return
            self._descents_left -= is_blind
            well = well_near(self._terrain, end)
            # With a potential, a descent that stalls is kept, and its height says whether it matters.
            if well and (well.is_settled or self._terrain.potential is not None):
                self.note(well)

    def note(self, well: Well) -> None:
        if not any(known.is_like(well) for known in self.wells):
            self.wells.append(well)

    def turning_points(self, centre: Floats, budget: int) -> Floats:
        """Along the diagonal, the axes and random directions, as many as the budget allows."""
        size = self._dimension
        count = 1 if size == 1 else max(1, budget // (2 * FEWEST_RADII))
        axes = np.equal.outer(self._rng.permutation(size)[: count // 2], np.arange(size))
        rays = np.vstack([np.ones(size), axes, self.directions(count)])[:count]
        rays = np.vstack([rays, -rays])
        radii = np.geomspace(NEAREST, FARTHEST, max(budget // len(rays), FEWEST_RADII))
        points = centre + rays[:, None] * radii[:, None]
        forces = self._terrain.force(points.reshape(-1, size)).reshape(points.shape)
        outward = np.einsum("rpi,ri->rp", forces, rays)
        radius, ray = np.nonzero(((outward[:, :-1] > 0) & (outward[:, 1:] <= 0)).T)
        turns = points[ray, radius]
        for well in self.wells:
            turns = turns[well.distance(turns) > 0.5]
        if self._terrain.potential is not None:
            turns = turns[np.argsort(self._terrain.potential(turns), kind="stable")]
        return np.asarray(turns[:STARTS])
