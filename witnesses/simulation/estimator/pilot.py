"""Pilot runs: find a stable step, reach equilibrium, and measure how long the chain remembers.

A block of chains, spread over the target's wells, runs over windows that double until they all agree. They
are then thrown far apart and must agree again. Last, a finer step must find no place too stiff for theirs.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, ExplosionError
from lemmalab.witnesses.simulation.estimator.curvature import Slopes
from lemmalab.witnesses.simulation.modes.landscape import Landscape
from lemmalab.witnesses.simulation.paths import LANES, evaluator, require_finite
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
STEEPEST_FALL = 1e-6
"""Of the suited step over one window. Only a chain that is running off meets so much more stiffness."""
MOST_PRECONDITIONINGS = 16
"""Where the Hessian changes sign its estimates are noise, and each would undo the last."""
PATIENCE = 2e9
"""The work of the longest window."""
CELLS_BEFORE_SAMPLING = 2**12
"""The longest window when importance sampling can take over."""
FINER, LONGEST_LOOK, LARGEST_UNSTABLE_SHARE = 4, 2**17, 0.005
"""Chains with a step 4 times finer, over at most this many steps, may spend this share of their time where
the coarser step is unstable."""


class MixingError(InputError):
    """The chain did not forget its start."""


@dataclass(frozen=True)
class Equilibrium:
    """Independent points of the invariant law, and the chain that led to them."""

    model: Diffusion
    cloud: Floats
    step: float
    cells: int = SNAPSHOTS
    gaps: Floats | float = 0.0
    """For each test function, how far its value in some well lies from its mean."""

    @property
    def window(self) -> float:
        """A time of 16 relaxations or more."""
        return self.step * self.cells


class Pilot:
    def __init__(
        self,
        model: Diffusion,
        landscape: Landscape,
        runner: Runner,
        precondition: bool,
        is_hasty: bool = False,
    ) -> None:
        self.steps = 0
        self._landscape, self._is_hasty = landscape, is_hasty
        self._model, self._runner = model, runner
        self._rng = np.random.default_rng(runner.new_seed())
        self._slopes = Slopes(model, self._rng)
        can_precondition = precondition and model.mobility is not None and model.dimension > 1
        self._preconditionings = MOST_PRECONDITIONINGS if can_precondition else 0
        self._largest_step, self._next_attempt = LARGEST_STEP, 0.0

    def explore(self) -> Equilibrium:
        state = self._reach(self._starts())
        with np.errstate(all="ignore"):
            while not self._landscape.is_simple and self._misses_stiff_places(state):
                state = self._refined(state)
        if not self._landscape.wells:
            return state
        observe = evaluator(state.model.observables, state.model.dimension)
        values = observe(np.array([well.centre for well in self._landscape.wells]))
        gaps = np.nan_to_num(np.abs(values - observe(state.cloud).mean(axis=0)), posinf=0.0)
        return replace(state, gaps=gaps.max(axis=0))

    def _starts(self) -> Floats:
        """With several wells, chains take them in turn: first at their centres, then scattered in them."""
        wells, strays = self._landscape.wells, self._landscape.strays[: LANES // 2]
        starts = np.tile(self._landscape.start, (LANES, 1))
        if wells:
            ranks = np.linspace(0, max(len(wells), LANES) - 1, LANES).round().astype(int) % len(wells)
            centres, widths = np.array(
                [(wells[rank].centre, wells[rank].widths) for rank in ranks]
            ).transpose(1, 0, 2)
            is_scattered = np.arange(LANES)[:, None] >= len(wells)
            starts = centres + is_scattered * widths * self._rng.standard_normal(widths.shape)
        return np.vstack([starts[: LANES - len(strays)], *strays])

    def _misses_stiff_places(self, state: Equilibrium) -> bool:
        """A chain is thrown back from where its step is unstable, as in a funnel, and may look well mixed."""
        paths = self._runner.paths(state.model, state.step / FINER, self._runner.new_seed())
        paths.restart(state.cloud)
        cells, points = min(FINER * state.cells, LONGEST_LOOK) // SNAPSHOTS, []
        self.steps += LANES * SNAPSHOTS * cells
        try:
            for _ in range(SNAPSHOTS):
                paths.skip(cells - 1)
                before = paths.fine.copy()
                paths.skip(1)
                points.append((before, (paths.fine - before) * math.sqrt(FINER)))
        except ExplosionError:
            return True
        rates = self._slopes.rates(state.model, *np.concatenate(points, axis=1))
        return bool((state.step * rates > 2).mean() > LARGEST_UNSTABLE_SHARE)

    def _refined(self, state: Equilibrium) -> Equilibrium:
        if FINER**2 * state.cells > self._most_cells(state.model):
            raise MixingError(
                f"the target is too stiff in places for a step of {state.step:.3g}, as in the neck of a "
                "funnel, and the chain is too slow elsewhere for a smaller one; change variables so that "
                "its scales are even, as x2 = exp(x1/2)·z does for Neal's funnel"
            )
        self._largest_step = state.step / FINER
        return self._settle(replace(state, step=self._largest_step, cells=FINER * state.cells))

    def _reach(self, cloud: Floats) -> Equilibrium:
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
                if step < STEEPEST_FALL * state.step:
                    raise ExplosionError("the window ended in the middle of an explosion")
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
        raise self._not_mixing(state)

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
        if wells := self._landscape.wells:
            # The step must be stable in every well, even one that no chain is in just now.
            centres, widths = np.array([(well.centre, well.widths) for well in wells]).transpose(1, 0, 2)
            moves = widths.min(axis=1, keepdims=True) * self._rng.choice([-1, 1], widths.shape)
            rates = self._slopes.rates(state.model, centres, moves / math.sqrt(state.model.dimension))
            # Euler's scheme also heats a well, by d·step·rate/4, which could empty it in high dimension.
            heat = state.model.dimension / 4 if self._landscape.is_complete else 0.0
            stiffness = max(stiffness, float(rates.max()) * max(1 / 2, heat))
        return min(most, STEP_TIMES_STIFFNESS / stiffness) if stiffness else most

    def _remedied(self, state: Equilibrium) -> Equilibrium:
        """Slow mixing may come from the geometry of the target, or from a step on the edge of stability."""
        is_due = state.cells >= max(4 * SNAPSHOTS, state.model.dimension) and self.steps >= self._next_attempt
        if self._preconditionings and is_due:
            model = self._slopes.preconditioned(state.model, state.cloud, state.step)
            if model is not state.model:
                has_time = state.cells < self._most_cells(model) / 4
                self._largest_step = LARGEST_STEP
                self._preconditionings = self._preconditionings - 1 if has_time else 0
                fresh = Equilibrium(model, state.cloud, STEP_TIMES_STIFFNESS / 4, state.cells // 2)
                return replace(fresh, step=self._suited_step(fresh, most=STEP_TIMES_STIFFNESS))
            # In many dimensions an attempt is dear, so the next waits until the chains have cost as much.
            self._next_attempt = self.steps + model.dimension**3 / (4 * model.plan(LANES).work)
        if state.cells >= 8 * SNAPSHOTS and state.step * self._slopes.overshoot(state.model, state.cloud) > 1:
            self._largest_step = state.step / 2
            return replace(state, step=state.step / 2)
        return state

    def _doubled(self, state: Equilibrium) -> Equilibrium:
        if state.cells >= self._most_cells(state.model):
            raise self._not_mixing(state)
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

    def _most_cells(self, model: Diffusion) -> float:
        patient = min(max(PATIENCE / (LANES * model.plan(LANES).work), 2**13), 2**23)
        return CELLS_BEFORE_SAMPLING if self._is_hasty else patient

    def _not_mixing(self, state: Equilibrium) -> MixingError:
        cause = (
            "It has no invariant law, or modes that it seldom crosses between, or time scales too far apart"
        )
        if wells := self._landscape.wells:
            farthest = max(wells[1:], key=lambda well: float(wells[0].distance(well.centre)))
            places = " and ".join(
                np.array2string(well.centre, precision=3, threshold=6, suppress_small=True)
                for well in (wells[0], farthest)
            )
            cause = f"The target has modes near {places}, whose masses could not be weighed: "
            cause += f"that takes the formula of U, at most {LANES} modes, and shapes not far from Gaussian"
        return MixingError(
            f"the chain does not mix: {LANES} copies still disagree after {state.cells} steps of "
            f"{state.step:.3g}. {cause}"
        )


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
