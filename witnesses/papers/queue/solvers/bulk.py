"""Where a law of the diffusion lives: a Gaussian approximation that places the solvers' grids.

The drift is averaged over a Gaussian, which mixes the two regimes by the chance of a queue.
No reported value comes from it.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg import expm, solve_continuous_lyapunov
from scipy.optimize import brentq

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.papers.queue.model import QueueModel

_TIME_STEPS = 24
_FORGETTING_TIME = 30


@dataclass(frozen=True, eq=False)
class Bulk:
    model: QueueModel
    path: Floats
    """Means from the start to the time asked for."""
    covariance: Floats
    time: float

    @property
    def mean(self) -> Floats:
        last: Floats = self.path[-1]
        return last

    @property
    def deviation(self) -> float:
        """Of the total s."""
        return math.sqrt(self.covariance.sum())

    @cached_property
    def _sides(self) -> list[tuple[float, float]]:
        """The centre and deviation of s if each regime held everywhere."""
        model = self.model
        return [
            (
                np.linalg.solve(J, model.offset).sum(),
                math.sqrt(solve_continuous_lyapunov(J, model.noise).sum()),
            )
            for J in model.jacobians
        ]

    @cached_property
    def regime_covariances(self) -> list[Floats]:
        """Of the state at that time, if each regime held everywhere."""
        limits = [solve_continuous_lyapunov(J, self.model.noise) for J in self.model.jacobians]
        horizon = min(self.time, _FORGETTING_TIME / self.model.slowest_rate)
        decays = (expm(-horizon * J) for J in self.model.jacobians)
        # After a very short time the difference is all rounding, and the noise gives its shape.
        floor = 1e-10 * self.model.noise / self.model.slowest_rate
        return [limit - decay @ limit @ decay.T + floor for limit, decay in zip(limits, decays, strict=True)]

    def extent(self, reach: float) -> tuple[float, float]:
        """Totals beyond which the density is about exp(−reach²/2) of its peak."""
        return -self._end(0, -1, reach), self._end(1, 1, reach)

    def _end(self, regime: int, sign: int, reach: float) -> float:
        centre, deviation = sign * self._sides[regime][0], self._sides[regime][1]
        furthest = float((sign * self.path.sum(axis=1)).max())
        usual = furthest + reach * self.deviation
        diffused = furthest + reach * min(deviation, math.sqrt(self.model.noise.sum() * self.time))
        settled = centre + math.hypot(max(furthest, 0, centre) - centre, reach * deviation)
        return max(usual, min(diffused, settled))

    def scale(self, regime: int) -> float:
        """The length over which the density changes on one side of s = 0."""
        centre, deviation = self._sides[regime]
        beyond = max(0.0, centre if regime == 0 else -centre)
        return min(self.deviation, deviation / (1 + beyond / (4 * deviation)))


def _queue_moments(mean: float, deviation: float) -> tuple[float, float]:
    """P(s > 0), and the c with E s⁺ = P(s > 0)·mean + c."""
    if not deviation:
        return float(mean > 0), 0.0
    ratio = mean / deviation
    height = math.exp(-ratio * ratio / 2) / math.sqrt(math.tau)
    return math.erfc(-ratio / math.sqrt(2)) / 2, deviation * height


def _averaged_drift(model: QueueModel, waiting: float, excess: float) -> tuple[Floats, Floats]:
    """J and m with E g(X) = −J(E X − m)."""
    idle, busy = model.jacobians
    mixed = idle + waiting * (busy - idle)
    return mixed, np.linalg.solve(mixed, model.offset + excess * (idle - busy)[:, 0])


def _balanced_total(model: QueueModel, deviation: float) -> float:
    """The mean of s at which E s⁻ = β + αE s⁺."""
    alpha, beta = float(model.alpha), float(model.beta)

    def imbalance(mean: float) -> float:
        waiting, excess = _queue_moments(mean, deviation)
        return beta + mean + (alpha - 1) * (waiting * mean + excess)

    bound = (1 + abs(beta) + deviation * (1 + alpha)) / min(alpha, 1)
    return float(brentq(imbalance, -bound, bound))


@lru_cache(maxsize=64)
def stationary_bulk(model: QueueModel) -> Bulk:
    covariance = solve_continuous_lyapunov(model.jacobians[0], model.noise)
    for _ in range(6):
        deviation = math.sqrt(covariance.sum())
        mixed, mean = _averaged_drift(model, *_queue_moments(_balanced_total(model, deviation), deviation))
        covariance = solve_continuous_lyapunov(mixed, model.noise)
    return Bulk(model, mean[None], covariance, math.inf)


@lru_cache(maxsize=64)
def transient_bulk(model: QueueModel, start: tuple[float, ...], time: float) -> Bulk:
    size = model.dimension
    path, covariance, unit = [np.array(start)], np.zeros((size, size)), np.eye(size)
    horizon = min(time, _FORGETTING_TIME / model.slowest_rate)
    for step in np.diff(horizon * np.linspace(0, 1, _TIME_STEPS + 1) ** 2):
        mixed, rest = _averaged_drift(model, *_queue_moments(path[-1].sum(), math.sqrt(covariance.sum())))
        path.append(rest + expm(-step * mixed) @ (path[-1] - rest))
        # An implicit Euler step of S′ = Σ − JS − SJ′.
        covariance = solve_continuous_lyapunov(unit / 2 + step * mixed, covariance + step * model.noise)
    return Bulk(model, np.array(path), covariance, time)
