"""Any drift in any dimension: several states walked on one Brownian path.

The increments are Gauss–Hermite nodes here, when they are few, and random in `clouds`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import Convergence, resolution_error
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.euler import EulerScheme, Walker
from lemmalab.witnesses.numerics.matrices import as_floats
from lemmalab.witnesses.numerics.quadrature import normal_rule
from lemmalab.witnesses.papers.langevin.states import Scheme, substeps
from lemmalab.witnesses.symbolic.formula import Formula

Statistic = Callable[..., Floats]

_NODE_BUDGETS = (4000, 60_000, 1_000_000, 4_000_000)
_FEWEST_NODES, _MOST_NODES = 6, 120
_ROUGH_QUADRATURE = 8e-3
ROUNDING = 1e-15


@dataclass(frozen=True)
class Walk:
    drift: Formula
    sigma: float

    @property
    def scheme(self) -> EulerScheme:
        return EulerScheme(self.drift.floats, lambda _, increment: self.sigma * increment)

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
            nodes, weights = normal_rule(nodes_per_axis, size) if draws else (np.zeros(0), np.zeros(0))
            layers = [nodes.reshape(-1, *[1] * depth, size) for depth in range(draws)] + [np.zeros(size)]
            ends = self.scheme.run(walkers, spans_of(coarse), lambda span: np.sqrt(span) * layers.pop(0))
            first, *others = (walker.position for walker in ends)
            values = statistic(first + nudge * (np.abs(first) + np.abs(walkers[0].position)), *others)
            for _ in range(draws):
                values = values @ weights
            return float(values)

        rough = order - 1 - max(1, order // 6)
        value, *rougher = map(estimate, (order, order - 1, rough))
        rounding = abs(estimate(rough, ROUNDING * (draws + 4)) - rougher[1]) + 1e-14 * abs(value)
        error = resolution_error([*rougher, value], Convergence.ERRATIC) + rounding
        if not error <= _ROUGH_QUADRATURE * abs(value):
            raise NoMethod("Gauss–Hermite does not converge on this integrand")
        return Quantity.estimated(value, error, "Gauss–Hermite")


def spans_of(scheme: Scheme) -> list[float]:
    return [float(scheme.step)] * scheme.steps + ([] if scheme.on_grid else [float(scheme.remainder)])
