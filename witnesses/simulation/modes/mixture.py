"""Importance sampling from a mixture with one component for each well.

It weighs wells that no chain crosses between. Each component is Student's law with 8 degrees of freedom,
with a tenth of Cauchy's for tails that the target may have. A batch draws a fixed number from each.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.kernel.operators import times
from lemmalab.witnesses.simulation.modes.wells import Well

BATCH = 2048
FREEDOMS, FREEDOM_SHARES = np.array([8.0, 1.0]), np.array([0.9, 0.1])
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


class Mixture:
    def __init__(
        self, potential: Callable[[Floats], Floats], wells: Sequence[Well], rng: np.random.Generator
    ) -> None:
        self.centres, self._factors = [well.centre for well in wells], [well.factor for well in wells]
        self.counts = np.full(len(wells), BATCH // len(wells))
        self._potential, self._rng = potential, rng
        self._log_scale: float | None = None
        for _ in range(FITTING_ROUNDS):
            self._refit(self.draw(BATCHES_PER_ROUND))
            self._log_scale = None

    def draw(self, batches: int = 1) -> Draws:
        rng, size = self._rng, len(self.centres[0])
        parts = []
        for centre, factor, count in zip(self.centres, self._factors, batches * self.counts, strict=True):
            freedoms = rng.choice(FREEDOMS, (count, 1), p=FREEDOM_SHARES)
            scores = rng.standard_normal((count, size)) * np.sqrt(freedoms / rng.chisquare(freedoms))
            parts.append(centre + times(scores, factor))
        points = np.concatenate(parts)
        log_densities = np.stack([self._log_density(rank, points) for rank in range(len(parts))], axis=1)
        log_weights = -self._potential(points) - logsumexp(log_densities, axis=1)
        # A formula overflows only far out, where the target has no mass.
        log_weights = np.where(np.isfinite(log_weights), log_weights, -np.inf)
        if self._log_scale is None:
            self._log_scale = float(log_weights.max())
        return Draws(points, np.exp(log_weights - self._log_scale), softmax(log_densities, axis=1))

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
        self.counts = np.ceil(BATCH * (draws.masses + 1 / len(self.counts)) / 2).astype(int)
