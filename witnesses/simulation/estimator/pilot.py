"""Pilot runs: find a stable step, reach equilibrium, and measure how long the chain remembers.

A block of chains runs over windows that double until all of them tell the same story. They are then
thrown far apart and must agree again, which shows up a second mode that the first run never reached.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, ExplosionError
from lemmalab.witnesses.simulation.estimator.curvature import Slopes
from lemmalab.witnesses.simulation.paths import LANES, require_finite
from lemmalab.witnesses.simulation.runner import Runner

SNAPSHOTS = 32
STEP_TIMES_STIFFNESS = 0.5
"""A quarter of the limit of stability. Larger steps lose more in the corrections than they save."""
LARGEST_DISAGREEMENT = 1 / 8
"""The share of variance left between the chains' means, when a window spans 16 relaxation times."""
LARGEST_TREND = 0.5
LARGEST_CHANGE_OF_SPREAD = 2.5
LARGEST_STEP = 1e40
WIDEST_THROW = 30.0
MOST_WINDOWS, MOST_EXPLOSIONS, DEEPEST_RETREAT = 400, 12, 1e-9
PATIENCE = 2e9
"""The work of the longest window."""


class MixingError(InputError):
    """The chain did not forget its start."""


@dataclass(frozen=True)
class Equilibrium:
    """Independent points of the invariant law, and the chain that led to them."""

    model: Diffusion
    cloud: Floats
    step: float
    cells: int = SNAPSHOTS

    @property
    def window(self) -> float:
        """A time of 16 relaxations or more."""
        return self.step * self.cells


class Pilot:
    def __init__(self, model: Diffusion, runner: Runner, precondition: bool) -> None:
        self.steps = 0
        self._model, self._runner = model, runner
        self._slopes = Slopes(model, np.random.default_rng(runner.new_seed()))
        self._precondition = precondition and model.mobility is not None and model.dimension > 1
        self._largest_step, self._next_attempt = LARGEST_STEP, 0.0

    def explore(self, start: Floats) -> Equilibrium:
        cloud = np.tile(start, (LANES, 1))
        with np.errstate(all="ignore"):
            if not np.isfinite(self._slopes.drift(self._model, cloud)).all():
                raise InputError("x0: the drift is infinite or undefined there; start somewhere else")
            first = Equilibrium(self._model, cloud, self._slopes.cautious_step(self._model, cloud, 1e-6))
            settled = self._settle(replace(first, step=self._suited_step(first, most=1e5 * first.step)))
            largest_step = self._largest_step
            try:
                returned = self._settle(self._thrown(settled))
            except ExplosionError:
                return settled  # The drift need not be tame where the chain never goes.
            if returned.model is not settled.model or returned.window == settled.window:
                return returned
            # The way back cut the step and stretched the window, which equilibrium may not need.
            self._largest_step = largest_step
            return self._settle(replace(settled, cloud=returned.cloud))

    def hold_step(self, state: Equilibrium, step: float) -> Equilibrium:
        """Reach equilibrium again at a step that may not change."""
        state = replace(state, step=step, cells=SNAPSHOTS)
        with np.errstate(all="ignore"):
            while True:
                state, mixed = self._watch(state)
                if mixed:
                    return state
                state = self._doubled(state)

    def _settle(self, state: Equilibrium) -> Equilibrium:
        exploded_at: list[float] = []
        fallback = state.cloud
        for _ in range(MOST_WINDOWS):
            try:
                later, mixed = self._watch(state)
                step = self._suited_step(later, most=min(8 * state.step, self._largest_step))
            except ExplosionError:
                exploded_at.append(state.step)
                # The last window may have ended with the explosion already under way.
                state = self._retreated(replace(state, cloud=fallback), exploded_at)
                continue
            state, fallback = later, state.cloud
            suited = 0.7 < step / state.step < 1.4
            if suited and mixed:
                return state
            if not suited:
                state = replace(state, step=step)
            # Short windows let the step follow a chain that comes in from afar.
            if not mixed and (suited or state.cells >= 16 * SNAPSHOTS):
                state = self._remedied(self._doubled(state))
        raise _not_mixing(state)

    def _retreated(self, state: Equilibrium, exploded_at: list[float]) -> Equilibrium:
        if len(exploded_at) > MOST_EXPLOSIONS or state.step < DEEPEST_RETREAT * exploded_at[0]:
            raise ExplosionError(
                f"the Euler chain explodes at every step tried, down to {state.step:.3g}: the drift does not "
                "pull it back, or the drift or f is undefined or huge where it goes"
            ) from None
        self._largest_step = state.step / 2
        return replace(state, step=self._slopes.cautious_step(state.model, state.cloud, self._largest_step))

    def _thrown(self, state: Equilibrium) -> Equilibrium:
        centre = state.cloud.mean(axis=0)
        far = centre + (state.cloud - centre) * np.geomspace(3, WIDEST_THROW, LANES)[:, None]
        defined = np.isfinite(self._slopes.drift(state.model, far)).all(axis=1, keepdims=True)
        cloud = np.where(defined, far, state.cloud)
        return Equilibrium(state.model, cloud, self._slopes.cautious_step(state.model, cloud, state.step))

    def _suited_step(self, state: Equilibrium, most: float) -> float:
        paths = self._runner.paths(state.model, state.step, self._runner.new_seed())
        paths.restart(state.cloud)
        paths.skip(1)
        self.steps += LANES
        moves = paths.fine - state.cloud
        floor = 1e-8 * np.abs(state.cloud)  # a smaller move would drown in rounding
        stiffness = self._slopes.stiffness(state.model, state.cloud, moves + np.copysign(floor, moves))
        if not math.isfinite(stiffness):
            raise ExplosionError("the Euler chain exploded: the drift does not pull it back")
        return min(most, STEP_TIMES_STIFFNESS / stiffness) if stiffness else most

    def _remedied(self, state: Equilibrium) -> Equilibrium:
        """Slow mixing may come from the geometry of the target, or from a step on the edge of stability."""
        is_due = state.cells >= max(4 * SNAPSHOTS, state.model.dimension) and self.steps >= self._next_attempt
        if self._precondition and is_due:
            model = self._slopes.preconditioned(state.model, state.cloud, state.step)
            if model is not state.model:
                self._largest_step, self._precondition = LARGEST_STEP, state.cells < _most_cells(model) / 4
                fresh = Equilibrium(model, state.cloud, STEP_TIMES_STIFFNESS / 4, state.cells // 2)
                return replace(fresh, step=self._suited_step(fresh, most=STEP_TIMES_STIFFNESS))
            # In many dimensions an attempt is dear, so the next waits until the chains have cost as much.
            self._next_attempt = self.steps + model.dimension**3 / (4 * model.plan(LANES).work)
        if state.cells >= 8 * SNAPSHOTS and state.step * self._slopes.overshoot(state.model, state.cloud) > 1:
            self._largest_step = state.step / 2
            return replace(state, step=state.step / 2)
        return state

    def _doubled(self, state: Equilibrium) -> Equilibrium:
        if state.cells >= _most_cells(state.model):
            raise _not_mixing(state)
        return replace(state, cells=2 * state.cells)

    def _watch(self, state: Equilibrium) -> tuple[Equilibrium, bool]:
        """Run one window, and say whether the chains agree over it."""
        paths = self._runner.paths(state.model, state.step, self._runner.new_seed())
        paths.restart(state.cloud)
        self.steps += LANES * state.cells
        points, values = [], []
        for _ in range(SNAPSHOTS):
            paths.skip(state.cells // SNAPSHOTS - 1)
            values.append(paths.observe_unchecked(1))
            points.append(paths.fine.copy())
        history = np.array(points)
        # The squares show the slow decay of an oscillation, which averages out of the positions.
        squares = (history - history.mean(axis=(0, 1))) ** 2
        mixed = _keeps_spread(history) and _agree(history) and _agree(squares)
        mixed = mixed and _agree(require_finite(np.array(values)))
        return replace(state, cloud=points[-1]), mixed


def _keeps_spread(history: Floats) -> bool:
    """A cloud that grows fast would pass for stationary, since its last moments outweigh all the others."""
    early, late = (part.std(axis=(0, 1)) for part in np.split(history, 2))
    return bool((late <= LARGEST_CHANGE_OF_SPREAD * early + _rounding(history)).all())


def _rounding(history: Floats) -> Floats:
    return np.asarray(1e-14 * np.abs(history).max(axis=(0, 1)))


def _agree(history: Floats) -> bool:
    """Whether each quantity in an array of time × chain × quantity is alike across chains and over time."""
    early, late = history[: SNAPSHOTS // 4], history[SNAPSHOTS // 2 :]
    spread = history.std(axis=(0, 1)) + _rounding(history)
    disagreement = history.mean(axis=0).std(axis=0)
    trend = np.abs(early.mean(axis=(0, 1)) - late.mean(axis=(0, 1)))
    alike = (disagreement <= math.sqrt(LARGEST_DISAGREEMENT) * spread) & (trend <= LARGEST_TREND * spread)
    return bool((alike & np.isfinite(spread)).all())


def _most_cells(model: Diffusion) -> float:
    return min(max(PATIENCE / (LANES * model.plan(LANES).work), 2**13), 2**23)


def _not_mixing(state: Equilibrium) -> MixingError:
    return MixingError(
        f"the chain does not mix: {LANES} copies still disagree after {state.cells} steps of "
        f"{state.step:.3g}. It has no invariant law, or modes that it seldom crosses between, "
        "or time scales too far apart"
    )
