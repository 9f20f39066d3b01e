"""π(f) by importance sampling, for a target whose wells no chain crosses between."""

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, size_of
from lemmalab.witnesses.simulation.estimator.allocation import (
    DEVIATION_SHARE,
    FASTEST_GROWTH,
    LEAST_FALL,
    OVERSHOOT,
    STAGNATION_GROWTH,
)
from lemmalab.witnesses.simulation.estimator.pilot import MixingError
from lemmalab.witnesses.simulation.estimator.results import Estimate, Mode
from lemmalab.witnesses.simulation.modes.mixture import BATCH, LEAST_EFFICIENCY, Mixture
from lemmalab.witnesses.simulation.paths import evaluator, require_finite
from lemmalab.witnesses.simulation.runner import Runner

GROUPS = 32
"""Batches are dealt to this many independent groups, whose spread gives the variance."""
LARGEST_GAP = 3.5
"""In errors."""
STEPS_PER_POINT = 50
"""A point costs about as much as this many Euler steps, for each well."""


def importance_estimate(
    model: Diffusion, mixture: Mixture, eps: float, runner: Runner, pilot_steps: int
) -> Estimate:
    sums, goal, price = (
        _Sums(model, mixture),
        (DEVIATION_SHARE * eps) ** 2,
        STEPS_PER_POINT * len(mixture.counts),
    )
    rounds, wanted = 0, 1
    history: list[tuple[int, Floats]] = []
    while rounds < wanted:
        for group in range((wanted - rounds) * GROUPS):
            sums.add(group % GROUPS)
            runner.count(BATCH * price)
        rounds, variance = wanted, sums.variance
        earlier = [old for size, old in history if STAGNATION_GROWTH * size <= rounds]
        stagnates = earlier and ((LEAST_FALL * variance > earlier[-1]) & (variance > goal)).any()
        if stagnates or not sums.efficiency >= LEAST_EFFICIENCY:
            raise MixingError(
                f"the target has {len(mixture.counts)} modes that the chain does not cross between, and "
                "importance sampling over them does not settle: the target or f has too heavy a tail"
            )
        history.append((rounds, variance))
        if (excess := float(variance.max()) / goal) > 1:
            runner.expect(model, rounds * (excess - 1) * GROUPS * BATCH * price, "ask for a larger eps")
            wanted = int(np.ceil(rounds * min(OVERSHOOT * excess, FASTEST_GROWTH)))
    masses = sums.masses / sums.masses.sum()
    modes = [Mode(mixture.centres[rank].tolist(), float(masses[rank])) for rank in np.argsort(-masses)]
    values, errors = sums.mean.tolist(), np.sqrt(sums.variance).tolist()
    return Estimate("importance sampling", values, errors, [0.0] * len(values), [], pilot_steps, modes=modes)


def contradicts(model: Diffusion, mixture: Mixture, result: Estimate) -> bool:
    """Whether a short sample disagrees with the chains, whose steps may have shifted mass between wells."""
    sums = _Sums(model, mixture)
    for group in range(GROUPS):
        sums.add(group)
    errors = np.sqrt(sums.variance + np.square(result.errors))
    return bool((np.abs(sums.mean - result.values) > LARGEST_GAP * errors).any())


class _Sums:
    """Of the weights, and of the weights times each test function, by group."""

    def __init__(self, model: Diffusion, mixture: Mixture) -> None:
        self._mixture, self._observe = mixture, evaluator(model.observables, model.dimension)
        self._weights, self._values = np.zeros((GROUPS, 1)), np.zeros((GROUPS, size_of(model.observables)))
        self._squares, self._count = 0.0, 0
        self.masses = np.zeros(len(mixture.counts))

    def add(self, group: int) -> None:
        with np.errstate(all="ignore"):
            points, weights, memberships = self._mixture.draw()
        felt = weights > 1e-100  # f may overflow where the target has no mass
        self._values[group] += require_finite(weights[felt] @ self._observe(points[felt]))
        self._weights[group] += weights.sum()
        self._squares, self._count = self._squares + float(weights @ weights), self._count + len(weights)
        self.masses += weights @ memberships

    @property
    def efficiency(self) -> float:
        return float(self._weights.sum() ** 2 / self._squares / self._count)

    @property
    def mean(self) -> Floats:
        return np.asarray(self._values.sum(axis=0) / self._weights.sum())

    @property
    def variance(self) -> Floats:
        """Of a ratio, by the delta method. What has not moved may be a rare event: allow for one visit."""
        residuals = (self._values - self.mean * self._weights) / self._weights.mean()
        variance = residuals.var(axis=0, ddof=1) / GROUPS
        return np.asarray(np.where(self._values.any(axis=0), variance, self._count**-2.0))
