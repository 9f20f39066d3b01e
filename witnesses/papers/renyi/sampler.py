"""The clipped first-order rejection sampler, run on many attempts at once.

An attempt draws X from q = N(h, ηI) and a Poisson(2B) number of auxiliary pairs (r, z). It is
accepted with probability Π (B + clip W(X, r, z))/(2B), so the accepted points have the law q̂.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmalab.statements.core.progress import Progress
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod

_BATCH_NUMBERS = 2**16
"""Coordinates in one batch of attempts, which keeps the arrays in the cache."""
_LEAST_BATCH = 256
_CHUNK_NUMBERS = 2**20
"""Gaussian numbers in one thread's task, which has a random stream of its own."""

Counts = NDArray[np.int64]


class Attempts(NamedTuple):
    displacements: Floats
    """X − h, one attempt to a row."""
    accepted: NDArray[np.bool_]
    queries: Counts
    clipped: Counts
    """The attempt that each estimate beyond ±B belongs to."""


class Draws(NamedTuple):
    """The accepted points, one to a row, and the attempts and gradient queries that each took."""

    points: Floats
    attempts: Counts
    queries: Counts
    clipped_queries: int


class Run(NamedTuple):
    """The accepted points and the work of all of them."""

    points: Floats
    attempts: int
    queries: int
    clipped_queries: int


def arc_estimates(
    gradient_gap: Callable[[Floats], Floats], ends: Floats, sines: Floats | float, noise: Floats
) -> Floats:
    """W for rows of x − h, sin(πr/2) and z."""
    cosines = np.sqrt(1 - sines * sines)
    gaps = gradient_gap(sines * ends + cosines * noise)
    estimates: Floats = np.pi / 2 * np.einsum("ij,ij->i", sines * noise - cosines * ends, gaps)
    return estimates


@dataclass(frozen=True)
class Sampler:
    gradient_gap: Callable[[Floats], Floats]
    """From rows y to the rows ∇f(h + y) − ∇f(x₊)."""
    centre: Floats
    """h."""
    deviation: float
    """√η."""
    level: float

    @property
    def numbers_per_point(self) -> float:
        """Gaussian numbers drawn on average, at most: the chance of acceptance is at least exp(−B)."""
        return len(self.centre) * (1 + 2 * self.level) * math.exp(min(self.level, 700))

    def attempt(self, count: int, generator: np.random.Generator) -> Attempts:
        displacements = generator.standard_normal((count, len(self.centre))) * self.deviation
        # A Poisson total, dealt out uniformly, gives each attempt an independent Poisson count.
        owners = generator.integers(count, size=generator.poisson(2 * self.level * count))
        noise = generator.standard_normal((len(owners), len(self.centre))) * self.deviation
        sines = np.sin(np.pi / 2 * generator.random((len(owners), 1)))
        estimates = arc_estimates(self.gradient_gap, displacements[owners], sines, noise) / self.level
        if np.isnan(estimates).any():
            raise NoMethod("the gradient of f overflows or is undefined at a point that the sampler reached")
        chances = np.ones(count)
        np.multiply.at(chances, owners, (1 + np.clip(estimates, -1, 1)) / 2)
        accepted, queries = generator.random(count) < chances, np.bincount(owners, minlength=count)
        return Attempts(displacements, accepted, queries, owners[np.abs(estimates) > 1])

    def draw(self, count: int, generator: np.random.Generator) -> Draws:
        """`count` independent points of q̂."""
        points, totals = np.empty((count, len(self.centre))), np.empty((2, count), dtype=np.int64)
        largest = max(int(_BATCH_NUMBERS / len(self.centre) / max(2 * self.level, 1)), _LEAST_BATCH)
        found = attempts = queries = clipped = 0
        while found < count:
            batch = self.attempt(min(largest, 16 + int((count - found) * math.exp(self.level))), generator)
            kept = np.flatnonzero(batch.accepted)[: count - found]
            places, asked = slice(found, found + len(kept)), queries + np.cumsum(batch.queries)
            points[places] = self.centre + batch.displacements[kept]
            totals[:, places] = attempts + kept + 1, asked[kept]
            found, attempts, queries = places.stop, attempts + len(asked), int(asked[-1])
            clipped += len(batch.clipped) if found < count else int((batch.clipped <= kept[-1]).sum())
        own_attempts, own_queries = np.diff(totals, prepend=0)
        return Draws(points, own_attempts, own_queries, clipped)

    def draw_in_parallel(self, count: int, seed: int, jobs: int, progress: Progress) -> Run:
        """The same points for any number of threads. numpy releases the interpreter while it computes."""
        points = np.empty((count, len(self.centre)))
        chunk = max(int(_CHUNK_NUMBERS / self.numbers_per_point), _LEAST_BATCH)

        def fill(start: int) -> tuple[int, ...]:
            draws = self.draw(min(chunk, count - start), np.random.default_rng([seed, start]))
            points[start : start + chunk] = draws.points
            return len(draws.points), draws.attempts.sum(), draws.queries.sum(), draws.clipped_queries

        totals, pool = np.zeros(4, dtype=np.int64), ThreadPoolExecutor(jobs)
        try:
            for work in pool.map(fill, range(0, count, chunk)):
                totals += work
                progress(int(totals[0]), count)
        finally:
            pool.shutdown(cancel_futures=True)
        return Run(points, *totals[1:].tolist())
