"""Importance sampling from a mixture with one component for each well.

It weighs wells that no chain crosses between. Each component is Student's law with 8 degrees of freedom,
with a ninth of Cauchy's for tails that the target may have. A batch takes a fixed number from each, as Sobol
points under a random shift: far apart modes need their masses to many digits, which independent points are
slow to give. Batches are independent.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincinv, gammaln, logsumexp, ndtri, softmax

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.kernel.operators import times
from lemmalab.witnesses.simulation.modes.wells import Well

BATCH = 2048
FREEDOMS, FREEDOM_SHARES = np.array([8.0, 1.0]), np.array([8, 1]) / 9
FITTING_ROUNDS, BATCHES_PER_ROUND = 3, 2
POINTS_PER_PARAMETER = 20
"""A component is refitted only on this many effective points for each dimension."""
LEAST_EFFICIENCY = 0.05
"""Effective points over points drawn. Below it the weights are too uneven for a variance to be trusted."""


class Draws(NamedTuple):
    points: Floats
    weights: Floats
    """The target's density over the mixture's, up to one constant."""
    memberships: Floats
    """How much each point belongs to each component, which are the columns."""

    @property
    def masses(self) -> Floats:
        return np.asarray(self.weights @ self.memberships / self.weights.sum())


def effective_size(weights: Floats) -> Floats:
    """Of each column."""
    scaled = weights / np.maximum(weights.max(axis=0), np.finfo(float).tiny)
    return np.asarray(scaled.sum(axis=0) ** 2 / np.maximum((scaled**2).sum(axis=0), 1))


def _counts(shares: Floats) -> NDArray[np.int64]:
    """Points for each well in a batch: nine times a power of 2, at which Sobol points are most even."""
    return np.asarray(9 * 2 ** np.log2(np.maximum(shares * BATCH / 9, 1)).round(), dtype=np.int64)


@lru_cache(maxsize=32)
def _sobol_points(count: int, dimension: int) -> Floats:
    from scipy.stats import qmc  # slow to import, and a target with one well does without it

    return np.asarray(qmc.Sobol(dimension, seed=0).random(count))


class Mixture:
    def __init__(
        self, potential: Callable[[Floats], Floats], wells: Sequence[Well], rng: np.random.Generator
    ) -> None:
        self.centres, self._factors = [well.centre for well in wells], [well.factor for well in wells]
        self.counts = _counts(np.ones(len(wells)) / len(wells))
        self._potential, self._rng = potential, rng
        self._log_scale: float | None = None
        for _ in range(FITTING_ROUNDS):
            self._refit(self.draw(BATCHES_PER_ROUND))
            self._log_scale = None

    def draw(self, batches: int = 1) -> Draws:
        ranks = range(len(self.centres))
        points = np.concatenate([self._points(rank) for _ in range(batches) for rank in ranks])
        log_densities = np.stack([self._log_density(rank, points) for rank in ranks], axis=1)
        log_weights = -self._potential(points) - logsumexp(log_densities, axis=1)
        # A formula overflows only far out, where the target has no mass.
        log_weights = np.where(np.isfinite(log_weights), log_weights, -np.inf)
        if self._log_scale is None:
            self._log_scale = float(log_weights.max())
        return Draws(points, np.exp(log_weights - self._log_scale), softmax(log_densities, axis=1))

    def _points(self, rank: int) -> Floats:
        size, parts = len(self.centres[rank]), []
        for freedom, share in zip(FREEDOMS, FREEDOM_SHARES, strict=True):
            cube = (
                _sobol_points(round(share * self.counts[rank]), size + 1) + self._rng.random(size + 1)
            ) % 1
            parts.append(ndtri(cube[:, 1:]) * np.sqrt(freedom / 2 / gammaincinv(freedom / 2, cube[:, :1])))
        return np.asarray(self.centres[rank] + times(np.concatenate(parts), self._factors[rank]))

    def _squared_scores(self, rank: int, points: Floats) -> Floats:
        factor = self._factors[rank]
        inverse = np.asarray(np.linalg.inv(factor) if factor.ndim == 2 else 1 / factor, dtype=float)
        return np.asarray((times(points - self.centres[rank], inverse) ** 2).sum(axis=1))

    def _log_density(self, rank: int, points: Floats) -> Floats:
        """Of one component times its count."""
        factor, size = self._factors[rank], points.shape[1]
        log_volume = np.linalg.slogdet(factor)[1] if factor.ndim == 2 else np.log(factor).sum()
        powers = (FREEDOMS + size) / 2
        constants = (
            np.log(FREEDOM_SHARES) + gammaln(powers) - gammaln(FREEDOMS / 2) - size / 2 * np.log(FREEDOMS)
        )
        laws = constants[:, None] - powers[:, None] * np.log1p(
            self._squared_scores(rank, points) / FREEDOMS[:, None]
        )
        return np.asarray(np.logaddexp(*laws) + np.log(self.counts[rank]) - log_volume)

    def _refit(self, draws: Draws) -> None:
        """One step of the EM algorithm for Student's law."""
        if not np.isfinite(draws.masses).all():
            return
        size, freedom = draws.points.shape[1], FREEDOMS[0]
        for rank, weights in enumerate(draws.memberships.T * draws.weights):
            if effective_size(weights) < POINTS_PER_PARAMETER * size:
                continue
            weights = weights / weights.sum()
            damped = weights * (freedom + size) / (freedom + self._squared_scores(rank, draws.points))
            self.centres[rank] = damped @ draws.points / damped.sum()
            offsets = (draws.points - self.centres[rank]) * np.sqrt(damped)[:, None]
            is_dense = self._factors[rank].ndim == 2
            factor = np.linalg.qr(offsets, "r") if is_dense else np.linalg.norm(offsets, axis=0)
            self._factors[rank] = np.asarray(factor)
        # Half of the points are shared out equally, so that a light well is measured too.
        self.counts = _counts((draws.masses + 1 / len(self.counts)) / 2)
