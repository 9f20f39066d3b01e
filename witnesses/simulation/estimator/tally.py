"""A level of the estimator whose horizon grows on demand, shared among independent chains."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import ExplosionError, size_of
from lemmalab.witnesses.simulation.estimator.pilot import Equilibrium
from lemmalab.witnesses.simulation.estimator.results import LevelSummary
from lemmalab.witnesses.simulation.occupation import level_of
from lemmalab.witnesses.simulation.paths import LANES
from lemmalab.witnesses.simulation.runner import Runner

MOST_BLOCKS = 32
LEAST_WORK_PER_BLOCK = 2e7
LEAST_WARM_STARTS_PER_BLOCK = 50
FARTHEST = 1e4
"""In standard deviations from the mean."""


class Tally:
    """Sums are kept by the point of the pilot's cloud that a chain came from.

    Chains from one point may share what the warm start did not erase, and those from two points cannot.
    The variance across points is therefore honest whatever the chain's memory.
    """

    def __init__(self, equilibrium: Equilibrium, rank: int, step: float) -> None:
        self.rank, self._equilibrium = rank, equilibrium
        self._level = level_of(rank, step, math.inf)
        self._warm_cells = math.ceil(equilibrium.window / 2 / self._level.cell)
        self._ends: list[tuple[Floats, Floats] | None] = []
        self._sums = np.zeros((LANES, size_of(equilibrium.model.observables)))
        self._cells = 0

    @property
    def horizon(self) -> float:
        return LANES * self._cells * self._level.cell

    @property
    def steps_per_time(self) -> float:
        return (self._level.substeps + 1) / self._level.cell

    @property
    def steps_taken(self) -> int:
        """Warm starts included."""
        return self._steps(self._cells + len(self._ends) * self._warm_cells)

    @property
    def mean(self) -> Floats:
        return np.asarray(self._sums.mean(axis=0) / self._cells)

    @property
    def variance(self) -> Floats:
        """Of the mean."""
        with np.errstate(over="ignore"):
            return np.asarray((self._sums / self._cells).var(axis=0, ddof=1) / LANES)

    @property
    def is_well_sampled(self) -> NDArray[np.bool_]:
        """Whether each test function moved on every chain, as the indicator of a rare event does not."""
        return np.asarray(np.diff(np.sort(self._sums, axis=0), axis=0).all(axis=0))

    def summary(self, weight: float = 1.0) -> LevelSummary:
        step, cost = self._level.fine_step, self._steps(self._cells)
        mean, variance = float(self.mean[0]), float(self.variance[0])
        return LevelSummary(self.rank, step, self.horizon, mean, variance, cost, weight)

    def tasks(self, horizon: float, runner: Runner) -> list[Callable[[], tuple["Tally", Floats]]]:
        """The work that brings the level up to a horizon. The sums that it returns go to `add`."""
        missing = math.ceil(horizon / (LANES * self._level.cell) * (1 - 1e-12)) - self._cells
        if missing <= 0:
            return []
        by_work = self._steps(missing) * self._equilibrium.model.plan(LANES).work / LEAST_WORK_PER_BLOCK
        by_warm_start = missing / (LEAST_WARM_STARTS_PER_BLOCK * self._warm_cells)
        blocks = max(1, int(min(MOST_BLOCKS, by_work, max(by_warm_start, len(self._ends)))))
        self._ends += [None] * (blocks - len(self._ends))
        self._cells += missing
        shares = [(missing + block) // blocks for block in range(blocks)]
        return [
            partial(self._run, block, cells, runner, runner.new_seed()) for block, cells in enumerate(shares)
        ]

    def add(self, sums: Floats) -> None:
        self._sums += sums

    def _require_near(self, *ends: Floats) -> None:
        """A run may stop in the middle of an explosion, while the numbers are still finite."""
        cloud = self._equilibrium.cloud
        centre = cloud.mean(axis=0)
        if (np.abs(ends - centre) > FARTHEST * cloud.std(axis=0) + np.abs(centre)).any():
            raise ExplosionError(
                f"the Euler chain exploded at step {self._level.cell:.3g}: it left its law far behind"
            )

    def _steps(self, cells: int) -> int:
        return LANES * cells * (self._level.substeps + 1)

    def _run(
        self, block: int, cells: int, runner: Runner, seed: np.random.SeedSequence
    ) -> tuple["Tally", Floats]:
        paths = runner.paths(self._equilibrium.model, self._level.cell, seed, self._level.substeps)
        if ends := self._ends[block]:
            paths.fine[:], paths.coarse[:] = ends
        else:
            paths.restart(self._equilibrium.cloud)
            paths.skip(self._warm_cells)
        sums = paths.observe(cells)
        self._require_near(paths.fine, paths.coarse)
        self._ends[block] = paths.fine.copy(), paths.coarse.copy()
        return self, sums


def extend(tallies: Sequence[Tally], horizons: Sequence[float], runner: Runner) -> None:
    """Bring each level up to its horizon."""
    pairs = zip(tallies, horizons, strict=True)
    tasks = [task for tally, horizon in pairs for task in tally.tasks(horizon, runner)]
    for tally, sums in runner.run(tasks):
        tally.add(sums)
