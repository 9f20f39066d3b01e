"""Any drift in any dimension: several states walked on one Brownian path.

The increments are Gauss–Hermite nodes here, when they are few, and random in `clouds`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.langevin.quadrature import hermite_rule, tensor
from lemmalab.witnesses.papers.langevin.states import (
    Scheme,
    as_floats,
    substeps,
)
from lemmalab.witnesses.symbolic.formula import Formula

Statistic = Callable[..., Floats]

_NODE_BUDGETS = (4000, 60_000, 1_000_000, 4_000_000)
_FEWEST_NODES, _MOST_NODES = 6, 120
_ROUGH_QUADRATURE = 8e-3
ROUNDING = 1e-15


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
            ends = self.run(walkers, spans_of(coarse), lambda span: np.sqrt(span) * layers.pop(0))
            first, *others = (walker.start for walker in ends)
            values = statistic(first + nudge * (np.abs(first) + np.abs(walkers[0].start)), *others)
            for _ in range(draws):
                values = values @ weights
            return float(values)

        rough = order - 1 - max(1, order // 6)
        value, *rougher = map(estimate, (order, order - 1, rough))
        rounding = abs(estimate(rough, ROUNDING * (draws + 4)) - rougher[1]) + 1e-14 * abs(value)
        error = 10 * max(abs(value - other) for other in rougher) + rounding
        if not error <= _ROUGH_QUADRATURE * abs(value):
            raise NoMethod("Gauss–Hermite does not converge on this integrand")
        return Quantity.estimated(value, error, "Gauss–Hermite")


@lru_cache(maxsize=8)
def _tensor_rule(order: int, size: int) -> tuple[Floats, Floats]:
    nodes, weights = (tensor([axis] * size) for axis in hermite_rule(order))
    return nodes, weights.prod(axis=1)


def spans_of(scheme: Scheme) -> list[float]:
    return [float(scheme.step)] * scheme.steps + ([] if scheme.on_grid else [float(scheme.remainder)])
