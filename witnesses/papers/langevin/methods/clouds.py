"""Any drift in any dimension, by simulation: joint draws of several states, and means with their errors.

The diffusion is walked by Heun's method at two substeps, whose difference gives its error.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import SIMULATION, allowance, sample_mean
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.euler import Walker
from lemmalab.witnesses.numerics.matrices import as_floats
from lemmalab.witnesses.numerics.transport import coupling_bracket
from lemmalab.witnesses.papers.langevin.methods.walks import ROUNDING, Statistic, Walk, spans_of
from lemmalab.witnesses.papers.langevin.states import Equilibrium, Scheme, Solution, State
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.analysis.structure import approximate_zero

_WORK, _MAX_WORK = 200_000, 2_000_000_000
_FEWEST_PATHS, _CHUNK, _MAX_STORED = 400, 16_384, 4_000_000
_MAX_FORCED_WORK = 400_000_000
"""The limit on a walk so long that it has the fewest paths. It is lower, as numpy is slow on few paths."""
_SHORT_WALK, _MAX_CELLS = 100, _MAX_FORCED_WORK // _FEWEST_PATHS


@dataclass(frozen=True)
class Cloud:
    """Joint draws of some states."""

    points: list[Floats]
    rougher: list[Floats] | None
    """The same draws with the diffusion at twice the substep."""
    slack: float
    """A bound on the L² distance to exact draws, from the burn-in and from rounding."""
    effort: Effort

    def mean(self, statistic: Statistic, sensitivity: float) -> Quantity:
        """`sensitivity` bounds the change in the mean per unit of L² distance between draws."""
        values = statistic(*self.points)
        bias = sensitivity * self.slack
        if self.rougher is not None:
            bias += 2 * float(sample_mean(values - statistic(*self.rougher), self.effort).ball.abs_upper())
        return sample_mean(values, self.effort) + allowance(bias, SIMULATION)

    @np.errstate(all="ignore")
    def mean_square(self, vector: Statistic) -> Quantity:
        """E|vector|², for a vector that is 1-Lipschitz in each draw."""
        size = float(np.sqrt(np.square(vector(*self.points)).sum(axis=-1).mean()))
        return self.mean(lambda *points: np.square(vector(*points)).sum(axis=-1), 4 * (size + self.slack))

    def distance(self, power: int) -> Quantity:
        """W_power between two states: above by the coupling, below by test functions.

        The test functions are chosen on a tenth of the draws and measured on the rest.
        """
        if power == 1:
            upper = self.mean(lambda one, other: np.linalg.norm(one - other, axis=-1), 2)
        else:
            upper = elementary.sqrt(self.mean_square(np.subtract))
        pilot = len(self.points[0]) // 10
        one, other = (points[:pilot] for points in self.points)
        centre, lean = other.mean(axis=0), (one - other).mean(axis=0)
        lean = lean / max(np.linalg.norm(lean), 1e-300)
        rest = replace(
            self,
            points=[points[pilot:] for points in self.points],
            rougher=self.rougher and [points[pilot:] for points in self.rougher],
        )
        tests: list[Statistic] = [
            lambda one, other: (one - other) @ lean,
            lambda one, other: (
                np.linalg.norm(one - centre, axis=-1) - np.linalg.norm(other - centre, axis=-1)
            ),
        ]
        gaps = (rest.mean(test, 2) for test in tests)
        return coupling_bracket(gaps, upper, "simulation, between a test function and a coupling")


class _Settling(NamedTuple):
    """A start near the zero of the drift, and how a path from it comes to forget any other."""

    centre: Floats
    reach: float
    """A bound on the L² distance from the centre to a settled path."""
    rate: float
    duration: float


def _settling(walk: Walk, steps: Sequence[Quantity], decades: float) -> _Settling:
    """For the diffusion and the schemes with these steps."""
    rate, size = float(regularity.contraction_rate(walk.drift)), walk.drift.dimension
    if rate <= 0:
        raise NoMethod("a long run is simulated only for a drift that is shown to contract")
    centre, reach, slowest = (
        approximate_zero(walk.drift),
        abs(walk.sigma) * np.sqrt(size / (2 * rate)),
        rate,
    )
    for step in steps:
        factor = float(regularity.step_factor(walk.drift, step))
        if factor >= 1:
            raise NoMethod("a long run is simulated only for a step at which the scheme contracts")
        slowest = min(slowest, -np.log(max(factor, 0.1)) / float(step))
        reach = max(reach, abs(walk.sigma) * np.sqrt(size * float(step) / (1 - factor**2)))
    offset = np.linalg.norm(walk.drift.floats(centre)) / rate
    return _Settling(centre, float(reach + 2 * offset), slowest, decades / slowest)


class _Plan(NamedTuple):
    walkers: list[Walker]
    burn_in: list[float]
    """Cells that only the states in equilibrium walk."""
    spans: list[float]
    unsettled: float


def _cell(walk: Walk, states: tuple[State, ...]) -> float:
    """The length of the common grid's cells: the longest step."""
    steps = [float(step) for step in _steps(states)]
    times = [float(state.time) for state in states if isinstance(state, Solution)]
    is_settled = any(isinstance(state, Equilibrium) for state in states)
    is_off_grid = any(isinstance(state, Scheme) and not state.on_grid for state in states)
    if is_settled and (times or is_off_grid or len(set(steps)) > 1):
        raise NoMethod("an invariant law is simulated only beside a scheme of its own step, on its grid")
    return max(steps or times or [0.25 / float(regularity.lipschitz_bound(walk.drift))])


def _steps(states: tuple[State, ...]) -> list[Quantity]:
    return [state.step for state in states if not isinstance(state, Solution) and state.step is not None]


def _walkers(walk: Walk, states: tuple[State, ...], cell: float, effort: Effort) -> list[Walker]:
    """One for each state, and after them one for the diffusion at twice the substep."""
    is_flow = [isinstance(state, Solution) or state == Equilibrium() for state in states]
    stiffness = float(regularity.lipschitz_bound(walk.drift)) * cell if any(is_flow) else 0
    # A mean needs fewer substeps than a path does.
    fineness = (2 if Equilibrium() in states else 8) * (int(2 * stiffness) + 1) << min(
        max(effort.level - 1, 0), 2
    )
    walkers = [
        Walker(
            approximate_zero(walk.drift) if isinstance(state, Equilibrium) else as_floats(state.start),
            fineness if flows else round(cell / float(_steps((state,))[0])),
            flows,
        )
        for state, flows in zip(states, is_flow, strict=True)
    ]
    return walkers + [walker._replace(substeps=fineness // 2) for walker in walkers if walker.is_heun]


def _plan(walk: Walk, states: tuple[State, ...], effort: Effort) -> _Plan:
    cell, decades = _cell(walk, states), 8 + min(effort.level, 4)
    walkers, burn_in, unsettled = _walkers(walk, states, cell, effort), 0.0, 0.0
    schemes = (state for state in states if isinstance(state, Scheme))
    coarse = max(schemes, key=lambda scheme: float(scheme.step), default=None)
    if coarse is not None and coarse.steps > _SHORT_WALK:
        with suppress(NoMethod):
            coarse, walkers, unsettled = _recent_past(walk, states, coarse, walkers, decades)
    if any(isinstance(state, Equilibrium) for state in states):
        settling = _settling(walk, _steps(states), decades)
        # An equilibrium that is walked beside its own scheme keeps settling during that walk.
        further = min(coarse.steps, _MAX_CELLS) * cell if coarse and Equilibrium(coarse.step) in states else 0
        burn_in = settling.duration / cell
        unsettled += settling.reach * math.exp(-settling.rate * (settling.duration + further))
    if max(burn_in, 0 if coarse is None else coarse.steps) > _MAX_CELLS:
        raise NoMethod("a simulation would take too many steps")
    spans = spans_of(coarse) if coarse else [] if burn_in else [cell]
    return _Plan(walkers, [cell] * math.ceil(burn_in), spans, unsettled)


def _recent_past(
    walk: Walk, states: tuple[State, ...], coarse: Scheme, walkers: list[Walker], decades: float
) -> tuple[Scheme, list[Walker], float]:
    """Only the last steps of a long walk, from the centre, and a bound on what the others would change."""
    settling, cell = _settling(walk, _steps(states), decades), float(coarse.step)
    # The gap between two schemes is as small as the step, and what is left must be small against that.
    kept = math.ceil((decades + max(-math.log(settling.rate * cell), 0)) / (settling.rate * cell))
    if coarse.steps < 2 * kept:
        raise NoMethod("the start is not yet forgotten")
    far = max(np.linalg.norm(walker.position - settling.centre) for walker in walkers)
    left = 2 * settling.reach * math.exp(-settling.rate * cell * kept)
    left += far * math.exp(-settling.rate * cell * min(coarse.steps, _MAX_CELLS))
    return (
        replace(coarse, steps=kept),
        [walker._replace(position=settling.centre) for walker in walkers],
        float(left),
    )


def _path_count(plan: _Plan, size: int, effort: Effort) -> int:
    """As many as the level's work allows. A search gives up on long walks that `eval` would take."""
    cells = max(len(plan.burn_in) + len(plan.spans), 1)
    cost = size * cells * sum(walker.substeps * (1 + walker.is_heun) for walker in plan.walkers)
    budget: int = min(_WORK * 10 ** min(effort.level, REFINE) * 4 ** max(effort.level - REFINE, 0), _MAX_WORK)
    if cost * _FEWEST_PATHS > (_MAX_FORCED_WORK if effort.level >= REFINE else 4 * budget):
        raise NoMethod("a simulation would take too many steps")
    return max(_FEWEST_PATHS, min(budget // cost, _MAX_STORED // size))


def _batch(walk: Walk, plan: _Plan, shape: tuple[int, int], generator: np.random.Generator) -> list[Floats]:
    """The ends of a batch of paths. A scheme, which comes first, waits while an equilibrium burns in."""

    def draw(span: float) -> Floats:
        return generator.normal(scale=np.sqrt(span), size=shape)

    waiting = 1 if plan.burn_in and plan.spans else 0
    walkers = [*plan.walkers[:waiting], *walk.scheme.run(plan.walkers[waiting:], plan.burn_in, draw)]
    return [np.broadcast_to(walker.position, shape) for walker in walk.scheme.run(walkers, plan.spans, draw)]


@lru_cache(maxsize=1)
def cloud_of(walk: Walk, states: tuple[State, ...], effort: Effort) -> Cloud:
    plan, size, generator = _plan(walk, states, effort), walk.drift.dimension, effort.generator()
    total, chunk = _path_count(plan, size, effort), max(_CHUNK // size, 64)
    batches = (
        _batch(walk, plan, (min(chunk, total - done), size), generator) for done in range(0, total, chunk)
    )
    ends = [np.concatenate(parts) for parts in zip(*batches, strict=True)]
    points = ends[: len(states)]
    rougher = [ends[-1] if walker.is_heun else own for walker, own in zip(plan.walkers, points, strict=False)]
    shake = ROUNDING * np.sqrt(len(plan.burn_in) + len(plan.spans) + 4) * float(np.abs(points[0]).max())
    return Cloud(points, rougher if len(ends) > len(points) else None, plan.unsettled + shake, effort)
