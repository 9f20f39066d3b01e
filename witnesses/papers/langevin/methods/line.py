"""Means and Wasserstein distances along one coordinate, each computed at two resolutions."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb

from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import from_resolutions
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.line_transfer import Resolution, excess_of, operator
from lemmalab.witnesses.numerics.panels import Curve, Panels, resolved
from lemmalab.witnesses.numerics.quadrature import hermite_rule
from lemmalab.witnesses.numerics.transport import (
    LAST_QUANTILE,
    fisher_energy,
    mean_length,
    quantiles,
    w1_on_line,
)
from lemmalab.witnesses.papers.langevin.methods.axes import Line
from lemmalab.witnesses.papers.langevin.states import Equilibrium, Scheme, Solution, State

TRANSFER = "transfer operator"
_ROUNDING = 2e-14
_SMALL_EXCESS = 1e-7


class Estimate(NamedTuple):
    value: arb
    noise: arb
    """The rounding error, which two resolutions may happen to share."""


class Excess(NamedTuple):
    """One density minus another, as scale × density, with rounding errors of relative size `noise`."""

    density: Panels
    scale: arb
    noise: float


def _at_two_resolutions(compute: Callable[[Resolution], Estimate], effort: Effort) -> Quantity:
    grade = 2 * min(effort.level, 3)
    coarse, fine = compute(Resolution(grade)), compute(Resolution(grade + 1))
    floor = fine.noise + abs(fine.value) * Resolution(grade).tolerance
    return from_resolutions([coarse.value, fine.value], TRANSFER, floor)


@lru_cache(maxsize=64)
def _density(line: Line, state: State, resolution: Resolution) -> Panels:
    if isinstance(state, Equilibrium):
        if state.step is None:
            return line.gibbs(resolution.panels, resolution.tolerance)
        return operator(line, float(state.step), resolution).invariant_density
    if isinstance(state, Solution) or (state.steps > 0 and not state.on_grid):
        raise NoMethod("the transfer operator gives densities on the grid of a scheme only")
    step = state.step if state.steps else state.remainder
    return operator(line, float(step), resolution).law(line.position(state.start), max(state.steps, 1))


def _rounding(line: Line, *states: State) -> float:
    """Errors build up over the steps that the chain remembers, and far from 0 the nodes are rounded."""
    steps = [
        float(state.step) for state in states if not isinstance(state, Solution) and state.step is not None
    ]
    starts = [abs(line.position(state.start)) for state in states if isinstance(state, Scheme)]
    low, high = line.bulk
    deviation = min([high - low, *(line.sigma * np.sqrt(step) for step in steps)])
    memory = ((high - low) / deviation / 20) ** 2
    return float(_ROUNDING * (1 + memory / 20 + max(-low, high, *starts) / deviation / 100))


@lru_cache(maxsize=64)
def _excess(line: Line, first: State, second: State, resolution: Resolution) -> Excess:
    noise = _rounding(line, first, second)
    if isinstance(first, Scheme) and first.on_grid and second == Equilibrium(first.step):
        chain = operator(line, float(first.step), resolution)
        density, scale, slowest = excess_of(chain, line.position(first.start), first.steps)
        return Excess(density, scale, noise * (slowest + density.mass_bound) + 1e-15 * first.steps * slowest)
    one, other = _density(line, first, resolution), _density(line, second, resolution)
    edges = np.union1d(one.edges, other.edges)
    return Excess(resolved(lambda points: one(points) - other(points), edges, 1e-15, 1.0), arb(1), noise)


def _integral(function: Curve, density: Panels, tolerance: float) -> tuple[float, float]:
    """∫ function × density, and the mean size of the function where the density lives."""
    product = resolved(lambda points: function(points) * density(points), density.edges, tolerance)
    return product.integral, product.mass_bound / max(density.mass_bound, 1e-300)


def mean(line: Line, state: State, function: Curve, effort: Effort) -> Quantity:
    def compute(resolution: Resolution) -> Estimate:
        whole, averaged = state, function
        if isinstance(state, Scheme) and state.steps > 0 and not state.on_grid:
            whole = Scheme(state.start, state.step, state.steps)
            averaged = _after_partial_step(line, function, float(state.remainder), resolution.order)
        value, size = _integral(averaged, _density(line, whole, resolution), resolution.tolerance)
        return Estimate(arb(value), arb(size * (_rounding(line, state) + resolution.tolerance) + 1e-300))

    return _at_two_resolutions(compute, effort)


def _after_partial_step(line: Line, function: Curve, span: float, order: int) -> Curve:
    """The noise is integrated by a fixed rule: whatever the function, the outer integral smooths it."""
    nodes, weights = hermite_rule(order)
    noise = line.sigma * np.sqrt(span) * nodes
    return lambda points: function(line.image(points, span)[..., None] + noise) @ weights


def mean_gap(line: Line, first: State, second: State, function: Curve, effort: Effort) -> Quantity:
    def compute(resolution: Resolution) -> Estimate:
        density, scale, noise = _excess(line, first, second, resolution)
        level = float(function(np.array([sum(line.bulk) / 2]))[0])
        # Refining past the rounding of a nearly constant function would never end.
        variation = float(np.ptp(function(density.edges))) + 1e-300
        tolerance = resolution.tolerance + min(1e-14 * abs(level) / variation, 1e-3)
        value, size = _integral(lambda points: function(points) - level, density, tolerance)
        slack = noise * (size + abs(level) / 20) + tolerance * size * density.mass_bound
        return Estimate(scale * value, scale * (slack + 1e-300))

    return _at_two_resolutions(compute, effort)


def w1(line: Line, first: State, second: State, effort: Effort) -> Quantity:
    """The area between the distribution functions."""

    def compute(resolution: Resolution) -> Estimate:
        density, scale, noise = _excess(line, first, second, resolution)
        return Estimate(scale * w1_on_line(density), scale * noise * float(np.ptp(density.edges)) / 4)

    return _at_two_resolutions(compute, effort)


def square_w2(line: Line, first: State, second: State, effort: Effort) -> Quantity:
    """The mean square gap between the quantile functions, or its first order when the laws are close."""

    def compute(resolution: Resolution) -> Estimate:
        base, excess = _density(line, second, resolution), _excess(line, first, second, resolution)
        size = excess.scale * excess.density.mass_bound
        if size < _SMALL_EXCESS:
            value = excess.scale**2 * fisher_energy(excess.density, base)
            relative = 10 * size + 1e-7 + 100 * excess.noise / excess.density.mass_bound
            return Estimate(value, value * relative)
        scores = np.linspace(-LAST_QUANTILE, LAST_QUANTILE, 20 * resolution.panels + 1)
        gaps = quantiles(_density(line, first, resolution), scores) - quantiles(base, scores)
        # Doubles do not hold the far quantiles, so their gap is continued along its trend.
        scores, gaps = (
            np.pad(row, 4 * resolution.panels, "reflect", reflect_type="odd") for row in (scores, gaps)
        )
        weights = np.exp(-(scores**2) / 2)
        square = float(gaps**2 @ weights / weights.sum())
        shake = _rounding(line, first) * float(np.ptp(base.edges)) * 10
        return Estimate(arb(square), arb(square * 2e-9 + 2 * np.sqrt(square) * shake))

    return _at_two_resolutions(compute, effort)


def w1_of_product(
    lines: Counter[Line], first: State, second: State, effort: Effort
) -> tuple[Quantity, Quantity]:
    """For independent coordinates, so many along each line: a lower and an upper bound.

    Below is the change in the mean distance to a centre, and above the cost of matching quantiles.
    """

    @cache
    def compute(resolution: Resolution) -> tuple[float, float, float]:
        scores = np.linspace(-LAST_QUANTILE, LAST_QUANTILE, 20 * resolution.panels + 1)
        weights = np.exp(-(scores**2) / 2) / np.exp(-(scores**2) / 2).sum()
        one, other = (
            np.array([quantiles(_density(line, state, resolution), scores) for line in lines])
            for state in (first, second)
        )
        centre, copies = (other @ weights)[:, None], np.array(list(lines.values()))
        wide, narrow, moved = (
            mean_length(rows**2, weights, copies) for rows in (one - centre, other - centre, one - other)
        )
        return abs(wide - narrow), moved, wide

    def bound(side: int) -> Quantity:
        return _at_two_resolutions(
            lambda each: Estimate(arb(compute(each)[side]), arb(1e-8 * compute(each)[2])), effort
        )

    return bound(0), bound(1)
