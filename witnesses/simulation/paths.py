"""Blocks of Euler paths, alone or coupled, and where they end."""

from collections.abc import Callable, Iterator

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, ExplosionError, Field, aligned_zeros
from lemmalab.witnesses.simulation.kernel.euler import compiled_kernel
from lemmalab.witnesses.simulation.kernel.normals import BATCH, normal_filler, seeded_streams

LANES = 32
"""Paths in a block."""
WORK_PER_CALL = 1 << 24
"""Coordinate steps between returns to Python, which looks for explosions and for Ctrl-C."""
LARGEST_OBSERVED = 1e150
"""A variance must still fit in a double."""


class Paths:
    """Independent Euler paths that advance by cells of length `step`: a block of LANES, or one.

    With `substeps` each path is a pair on one Brownian motion. The coarse chain crosses a cell in one
    step and the fine chain in `substeps`, and what is observed is f(fine) - f(coarse).
    """

    def __init__(
        self,
        model: Diffusion,
        step: float,
        seed: np.random.SeedSequence,
        substeps: int = 0,
        lanes: int = LANES,
    ) -> None:
        plan, fine_step = model.plan(lanes), step / max(substeps, 1)
        self.step, self.lanes, self.steps_per_cell = step, lanes, substeps + 1
        self.on_steps: Callable[[int], None] = lambda _: None
        """Told of the Euler steps taken, as they are taken."""
        self._model, self._kernel, self._substeps = model, compiled_kernel(plan.layout), substeps
        fine, coarse = aligned_zeros(2, plan.height, lanes)
        self.fine: Floats = fine[: model.dimension].T
        self.coarse: Floats = coarse[: model.dimension].T
        self._sums = aligned_zeros(len(plan.layout.observed_rows), lanes)
        self._cells_per_call = max(1, WORK_PER_CALL // (plan.work * lanes * self.steps_per_cell))
        block = plan.layout.normals_per_block
        noise, streams = aligned_zeros(block + BATCH), seeded_streams(seed)
        if plan.layout.draws_ahead:
            normal_filler().call(streams.ctypes.data, noise[block:].ctypes.data, BATCH)
        self._arrays = (
            *(fine, coarse, plan.numbers_for(fine_step, fine_step), plan.numbers_for(step, fine_step)),
            *(plan.indices, self._sums, noise, streams, np.array([block])),
        )
        self._arguments = (*(array.ctypes.data for array in self._arrays), normal_filler().address, substeps)

    def restart(self, start: ArrayLike) -> None:
        """Move every path to one point, or each to its own. The noise goes on."""
        self.fine[:] = self.coarse[:] = start

    def skip(self, cells: int) -> None:
        """Cross some cells."""
        for done in range(0, cells, self._cells_per_call):
            count = min(self._cells_per_call, cells - done)
            self._kernel.call(*self._arguments, count)
            self.on_steps(count * self.lanes * self.steps_per_cell)
            if not (np.isfinite(self.fine).all() and np.isfinite(self.coarse).all()):
                raise ExplosionError(
                    f"the Euler chain exploded at step {self.step:.3g}: the step is too large, "
                    "or the drift does not pull the chain back, or it is undefined where the chain went"
                )

    def observe(self, cells: int) -> Floats:
        """Cross some cells and sum what is observed at their left ends: a row for each path."""
        return require_finite(self.observe_unchecked(cells))

    def observe_unchecked(self, cells: int) -> Floats:
        self._sums[:] = 0.0
        self.skip(cells)
        return self._sums.T.copy()

    def values_at(self, points: Floats) -> Floats:
        """What is observed at any number of points. It moves the paths."""
        values = np.empty((len(points), len(self._sums)))
        for first in range(0, len(points), self.lanes):
            block = points[first : first + self.lanes]
            self.fine[: len(block)], self._sums[:] = block, 0.0
            self._kernel.call(*self._arguments, 1)
            values[first : first + self.lanes] = self._sums.T[: len(block)]
        return values


def require_finite(observed: Floats) -> Floats:
    if not (np.abs(observed) < LARGEST_OBSERVED).all():
        raise ExplosionError("f is undefined, infinite or huge at a point that the chain reached")
    return observed


def evaluator(functions: Field, dimension: int) -> Callable[[Floats], Floats]:
    """The values of functions at rows of points, a row for each. Where one is undefined it gives NaN."""
    paths = Paths(Diffusion([sympy.S.Zero] * dimension, 0, functions), 0.0, np.random.SeedSequence(0))
    return paths.values_at


def blocks(
    model: Diffusion, start: ArrayLike, step: float, count: int, rng: np.random.Generator, substeps: int = 0
) -> Iterator[tuple[Paths, NDArray[np.int64]]]:
    """Restart one block until `count` paths are covered. Yields it with the numbers of its paths."""
    seed = np.random.SeedSequence(rng.integers(2**63, size=2).tolist())
    paths = Paths(model, step, seed, substeps, lanes=1 if count == 1 else LANES)
    starts = np.broadcast_to(np.asarray(start, dtype=float), (count, model.dimension))
    for first in range(0, count, paths.lanes):
        # Spare lanes of the last block stand in for the last path.
        numbers = np.minimum(np.arange(first, first + paths.lanes), count - 1)
        paths.restart(starts[numbers])
        yield paths, numbers


def end_states(
    model: Diffusion, start: ArrayLike, step: float, steps: int, count: int, rng: np.random.Generator
) -> Floats:
    """Where `count` independent chains are after `steps` steps: a row for each."""
    ends = np.empty((count, model.dimension))
    for paths, numbers in blocks(model, start, step, count, rng):
        paths.skip(steps)
        ends[numbers] = paths.fine
    return ends


def coupled_end_states(
    model: Diffusion,
    start: ArrayLike,
    step: float,
    steps: int,
    count: int,
    rng: np.random.Generator,
    substeps: int = 2,
    fine_start: ArrayLike | None = None,
) -> tuple[Floats, Floats]:
    """Where the fine and the coarse chain of `count` independent pairs are after `steps` coarse steps."""
    fine, coarse = np.empty((2, count, model.dimension))
    fine[:] = start if fine_start is None else fine_start
    for paths, numbers in blocks(model, start, step, count, rng, substeps):
        paths.fine[:] = fine[numbers]
        paths.skip(steps)
        fine[numbers], coarse[numbers] = paths.fine, paths.coarse
    return fine, coarse
