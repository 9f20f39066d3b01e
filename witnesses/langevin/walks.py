"""Any drift in any dimension: several states walked on one Brownian path.

The same walk takes Gauss–Hermite nodes as its increments when they are few, and random ones
otherwise. The diffusion is walked by Heun's method at two substeps, whose difference gives its error.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses import elementary
from lemmalab.witnesses.arrays import Floats
from lemmalab.witnesses.effort import REFINE, Effort, NoMethod
from lemmalab.witnesses.formula import Formula
from lemmalab.witnesses.langevin import regularity
from lemmalab.witnesses.langevin.quadrature import hermite_rule, tensor
from lemmalab.witnesses.langevin.sampling import SIMULATION, allowance, sample_mean
from lemmalab.witnesses.langevin.shape import approximate_zero
from lemmalab.witnesses.langevin.states import (
    Equilibrium,
    Scheme,
    Solution,
    State,
    as_floats,
    substeps,
)
from lemmalab.witnesses.quantity import Grade, Quantity

Statistic = Callable[..., Floats]

_NODE_BUDGETS = (4000, 60_000, 1_000_000, 4_000_000)
_FEWEST_NODES, _MOST_NODES = 6, 120
_WORK, _MAX_WORK = 200_000, 2_000_000_000
_FEWEST_PATHS, _CHUNK, _MAX_STORED = 400, 16_384, 4_000_000
_ROUNDING, _ROUGH_QUADRATURE = 1e-15, 8e-3


class Walker(NamedTuple):
    """A path that takes so many steps in each cell of the common grid."""

    start: Floats
    substeps: int
    is_heun: bool = False


@dataclass(frozen=True)
class Walk:
    drift: Formula
    sigma: float

    def advanced(self, walker: Walker, increments: Sequence[Floats], span: float) -> Walker:
        """One cell further. Increments broadcast against the positions."""
        position, share, step = walker.start, len(increments) // walker.substeps, span / walker.substeps
        for index in range(walker.substeps):
            noise = self.sigma * sum(
                increments[index * share + 1 : (index + 1) * share], increments[index * share]
            )
            slope = self.drift.floats(position)
            position = position + step * slope + noise
            if walker.is_heun:
                position += step / 2 * (self.drift.floats(position) - slope)
        return walker._replace(start=position)

    def run(
        self, walkers: list[Walker], spans: Sequence[float], draw: Callable[[float], Floats]
    ) -> list[Walker]:
        finest = max(walker.substeps for walker in walkers)
        with np.errstate(all="ignore"):
            for span in spans:
                increments = [draw(span / finest) for _ in range(finest)]
                walkers = [self.advanced(walker, increments, span) for walker in walkers]
        return walkers

    def quadrature(
        self, schemes: Sequence[Scheme], statistic: Statistic, effort: Effort, *, last_noise: bool
    ) -> Quantity:
        """The mean by a tensor Gauss–Hermite rule, the coarsest scheme coming last.

        The last increment may be left out where it cancels or is accounted for in closed form.
        """
        coarse, size = schemes[-1], self.drift.dimension
        walkers = [Walker(as_floats(scheme.start), substeps(scheme, coarse)) for scheme in schemes]
        draws = walkers[0].substeps * (coarse.steps + (not coarse.on_grid)) - (not last_noise)
        order = min(int(_NODE_BUDGETS[min(effort.level, 3)] ** (1 / max(draws * size, 1))), _MOST_NODES)
        if order < _FEWEST_NODES:
            raise NoMethod("too many increments for Gauss–Hermite")

        def estimate(nodes_per_axis: int, nudge: float = 0) -> float:
            nodes, weights = _tensor_rule(nodes_per_axis, size) if draws else (np.zeros(0), np.zeros(0))
            layers = [nodes.reshape(-1, *[1] * depth, size) for depth in range(draws)] + [np.zeros(size)]
            ends = self.run(walkers, _spans(coarse), lambda span: np.sqrt(span) * layers.pop(0))
            first, *others = (walker.start for walker in ends)
            values = statistic(first + nudge * (np.abs(first) + np.abs(walkers[0].start)), *others)
            for _ in range(draws):
                values = values @ weights
            return float(values)

        rough = order - 1 - max(1, order // 6)
        value, *rougher = map(estimate, (order, order - 1, rough))
        rounding = abs(estimate(rough, _ROUNDING * (draws + 4)) - rougher[1]) + 1e-14 * abs(value)
        error = 10 * max(abs(value - other) for other in rougher) + rounding
        if not error <= _ROUGH_QUADRATURE * abs(value):
            raise NoMethod("Gauss–Hermite does not converge on this integrand")
        return Quantity.estimated(value, error, "Gauss–Hermite")

    def cloud(self, states: tuple[State, ...], effort: Effort) -> Cloud:
        return _cloud(self, states, effort)

    def settling(self, states: Sequence[Equilibrium], effort: Effort) -> tuple[Floats, float, float]:
        """A start near the zero of the drift, a time to run from it, and a bound on the W₂ left after."""
        rate, size = float(regularity.contraction_rate(self.drift)), self.drift.dimension
        if rate <= 0:
            raise NoMethod("an invariant law is simulated only for a drift that is shown to contract")
        centre, reach, slowest = approximate_zero(self.drift), self.sigma * np.sqrt(size / (2 * rate)), rate
        for step in (state.step for state in states if state.step is not None):
            factor = float(regularity.step_factor(self.drift, step))
            if factor >= 1:
                raise NoMethod("an invariant law is simulated only for a step at which the scheme contracts")
            slowest = min(slowest, -np.log(max(factor, 0.1)) / float(step))
            reach = max(reach, self.sigma * np.sqrt(size * float(step) / (1 - factor**2)))
        decades = 8 + min(effort.level, 4)
        offset = np.linalg.norm(self.drift.floats(centre)) / rate
        return centre, decades / slowest, float((reach + offset) * np.exp(-decades))


@lru_cache(maxsize=8)
def _tensor_rule(order: int, size: int) -> tuple[Floats, Floats]:
    nodes, weights = (tensor([axis] * size) for axis in hermite_rule(order))
    return nodes, weights.prod(axis=1)


def _spans(scheme: Scheme) -> list[float]:
    return [float(scheme.step)] * scheme.steps + ([] if scheme.on_grid else [float(scheme.remainder)])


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
        lower = max(abs(rest.mean(test, 2)).ball.lower() for test in tests)
        bracket = lower.union(upper.ball).nonnegative_part()
        return Quantity.enclosed(
            bracket, "simulation, between a test function and a coupling", Grade.STATISTICAL
        )


class _Plan(NamedTuple):
    walkers: list[Walker]
    burn_in: list[float]
    """Cells that only the states in equilibrium walk."""
    spans: list[float]
    unsettled: float


def _cell(states: tuple[State, ...], steepness: float) -> float:
    """The length of the common grid's cells: the longest step."""
    steps = [
        float(state.step) for state in states if not isinstance(state, Solution) and state.step is not None
    ]
    times = [float(state.time) for state in states if isinstance(state, Solution)]
    is_settled = any(isinstance(state, Equilibrium) for state in states)
    is_off_grid = any(isinstance(state, Scheme) and not state.on_grid for state in states)
    if is_settled and (is_off_grid or len(set(steps)) > 1):
        raise NoMethod("an invariant law is simulated only beside a scheme of its own step, on its grid")
    return max(steps or times or [0.25 / steepness])


def _plan(walk: Walk, states: tuple[State, ...], effort: Effort) -> _Plan:
    """One walker for each state, and after them one for the diffusion at twice the substep."""
    settled = [state for state in states if isinstance(state, Equilibrium)]
    is_flow = [isinstance(state, Solution) or state == Equilibrium() for state in states]
    steepness = float(regularity.lipschitz_bound(walk.drift)) if any(is_flow) else 0
    cell = _cell(states, steepness)
    schemes = (state for state in states if isinstance(state, Scheme))
    coarse = max(schemes, key=lambda scheme: float(scheme.step), default=None)
    centre, duration, unsettled = walk.settling(settled, effort) if settled else (np.zeros(0), 0.0, 0.0)
    if max(duration / cell, 0 if coarse is None else coarse.steps) > _MAX_WORK / _FEWEST_PATHS:
        raise NoMethod("a simulation would take too many steps")
    if coarse is not None and settled == [Equilibrium(coarse.step)]:
        unsettled *= float(regularity.step_factor(walk.drift, coarse.step) ** coarse.steps)
    # A mean needs fewer substeps than a path does.
    fineness = (2 if settled else 8) * (int(2 * steepness * cell) + 1) << min(max(effort.level - 1, 0), 2)
    walkers = [
        Walker(
            centre if isinstance(state, Equilibrium) else as_floats(state.start),
            fineness if flows else substeps(state, coarse) if isinstance(state, Scheme) and coarse else 1,
            flows,
        )
        for state, flows in zip(states, is_flow, strict=True)
    ]
    walkers += [walker._replace(substeps=fineness // 2) for walker in walkers if walker.is_heun]
    spans = _spans(coarse) if coarse else [] if settled else [cell]
    return _Plan(walkers, [cell] * int(np.ceil(duration / cell)), spans, unsettled)


def _path_count(plan: _Plan, size: int, effort: Effort) -> int:
    """As many as the level's work allows. A search gives up on long walks that `eval` would take."""
    cells = max(len(plan.burn_in) + len(plan.spans), 1)
    cost = size * cells * sum(walker.substeps * (1 + walker.is_heun) for walker in plan.walkers)
    budget: int = min(_WORK * 10 ** min(effort.level, REFINE) * 4 ** max(effort.level - REFINE, 0), _MAX_WORK)
    if cost * _FEWEST_PATHS > (_MAX_WORK if effort.level >= REFINE else 4 * budget):
        raise NoMethod("a simulation would take too many steps")
    return max(_FEWEST_PATHS, min(budget // cost, _MAX_STORED // size))


def _batch(walk: Walk, plan: _Plan, shape: tuple[int, int], generator: np.random.Generator) -> list[Floats]:
    """The ends of a batch of paths. A scheme, which comes first, waits while an equilibrium burns in."""

    def draw(span: float) -> Floats:
        return generator.normal(scale=np.sqrt(span), size=shape)

    waiting = 1 if plan.burn_in and plan.spans else 0
    walkers = [*plan.walkers[:waiting], *walk.run(plan.walkers[waiting:], plan.burn_in, draw)]
    return [np.broadcast_to(walker.start, shape) for walker in walk.run(walkers, plan.spans, draw)]


@lru_cache(maxsize=1)
def _cloud(walk: Walk, states: tuple[State, ...], effort: Effort) -> Cloud:
    plan, size, generator = _plan(walk, states, effort), walk.drift.dimension, effort.generator()
    total, chunk = _path_count(plan, size, effort), max(_CHUNK // size, 64)
    batches = (
        _batch(walk, plan, (min(chunk, total - done), size), generator) for done in range(0, total, chunk)
    )
    ends = [np.concatenate(parts) for parts in zip(*batches, strict=True)]
    points = ends[: len(states)]
    rougher = [ends[-1] if walker.is_heun else own for walker, own in zip(plan.walkers, points, strict=False)]
    shake = _ROUNDING * np.sqrt(len(plan.burn_in) + len(plan.spans) + 4) * float(np.abs(points[0]).max())
    return Cloud(points, rougher if len(ends) > len(points) else None, plan.unsettled + shake, effort)
