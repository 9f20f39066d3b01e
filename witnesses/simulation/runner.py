"""Seeds, threads and progress for one estimate."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.progress import Progress, unwatched
from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.paths import LANES, Paths

MOST_WORK = 1e15
"""About ten days of one core."""
LONG_WORK = 6e10
"""About a minute. A longer run is announced."""

Result = TypeVar("Result")


class Runner:
    """Seeds are handed out before tasks start, so no result depends on the number of threads.

    Progress is counted in Euler steps.
    """

    def __init__(
        self,
        seed: int = 0,
        jobs: int = 1,
        progress: Progress = unwatched,
        announce: Callable[[str], None] | None = None,
    ) -> None:
        self._announce = announce
        self._seeds, self._jobs, self._progress = np.random.SeedSequence(seed), jobs, progress
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._taken = 0
        self._expected: int | None = None

    def new_seed(self) -> np.random.SeedSequence:
        return self._seeds.spawn(1)[0]

    def paths(
        self,
        model: Diffusion,
        step: float,
        seed: np.random.SeedSequence,
        substeps: int = 0,
        lanes: int = LANES,
    ) -> Paths:
        paths = Paths(model, step, seed, substeps, lanes)
        paths.on_steps = self.count
        return paths

    def expect(self, model: Diffusion, steps: float, remedy: str) -> None:
        """Announce the steps still to come, or refuse them."""
        work = steps * model.plan(LANES).work
        if not work <= MOST_WORK:
            raise InputError(
                f"this would take about {steps:.1e} Euler steps, which is weeks or more; {remedy}"
            )
        if work > LONG_WORK and self._announce:
            self._announce(
                f"About {steps:.1e} Euler steps are to come, which is roughly {work / 6e10:,.0f} min of "
                f"one core. For a shorter run, {remedy}."
            )
            self._announce = None
        self._expected = self._taken + math.ceil(steps)
        self.count(0)

    def run(self, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        if self._jobs == 1 or len(tasks) == 1:
            return [task() for task in tasks]
        with ThreadPoolExecutor(self._jobs) as pool:
            futures = [pool.submit(task) for task in tasks]
            try:
                return [future.result() for future in futures]
            finally:
                self._stopping.set()
                pool.shutdown(cancel_futures=True)
                self._stopping.clear()

    def count(self, steps: int) -> None:
        if self._stopping.is_set():
            raise CancelledError
        with self._lock:
            self._taken += steps
            self._progress(self._taken, self._expected and max(self._expected, self._taken))
