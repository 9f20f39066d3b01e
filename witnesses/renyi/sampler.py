"""The clipped first-order rejection sampler, run on many attempts at once.

An attempt draws X from q = N(h, ηI) and a Poisson(2B) number of auxiliary pairs (r, z). It is
accepted with probability Π (B + clip W(X, r, z))/(2B), so the accepted points have the law q̂.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmalab.statements.errors import InputError
from lemmalab.witnesses.renyi.wide import Floats

_BATCH_NUMBERS = 2**16
"""Coordinates in one batch of attempts, which keeps the arrays in the cache."""
_LEAST_BATCH = 256


class Attempts(NamedTuple):
    displacements: Floats
    """X − h, one attempt to a row."""
    accepted: NDArray[np.bool_]
    queries: NDArray[np.int64]
    clipped: NDArray[np.int64]
    """How many of an attempt's queries gave an estimate beyond ±B."""


@dataclass(frozen=True)
class Draws:
    """The accepted points, one to a row, and the work up to the last of them."""

    points: Floats
    attempts: int
    queries: int
    clipped_queries: int


@dataclass(frozen=True)
class Sampler:
    gradient_gap: Callable[[Floats], Floats]
    """From rows y to the rows ∇f(h + y) − ∇f(x₊)."""
    centre: Floats
    """h."""
    step: float
    level: float

    def attempt(self, count: int, generator: np.random.Generator) -> Attempts:
        deviation, dimension = math.sqrt(self.step), len(self.centre)
        displacements = generator.normal(0, deviation, (count, dimension))
        # A Poisson total, dealt out uniformly, gives each attempt an independent Poisson count.
        owners = generator.integers(count, size=generator.poisson(2 * self.level * count))
        noise = generator.normal(0, deviation, (len(owners), dimension))
        sine = np.sin(np.pi / 2 * generator.random((len(owners), 1)))
        cosine, ends = np.sqrt(1 - sine * sine), displacements[owners]
        gaps = self.gradient_gap(sine * ends + cosine * noise)
        if not np.isfinite(gaps).all():
            raise InputError("f: its gradient overflows or is undefined at a point that the sampler reached")
        estimates = -np.pi / 2 * np.einsum("ij,ij->i", cosine * ends - sine * noise, gaps) / self.level
        chances = np.ones(count)
        np.multiply.at(chances, owners, (1 + np.clip(estimates, -1, 1)) / 2)
        queries, clipped = (
            np.bincount(each, minlength=count) for each in (owners, owners[abs(estimates) > 1])
        )
        return Attempts(displacements, generator.random(count) < chances, queries, clipped)

    def draw(self, count: int, generator: np.random.Generator) -> Draws:
        """`count` independent points of q̂."""
        points = np.empty((count, len(self.centre)))
        largest = max(int(_BATCH_NUMBERS / len(self.centre) / max(2 * self.level, 1)), _LEAST_BATCH)
        found = attempts = queries = clipped = 0
        while found < count:
            # The chance of acceptance is at least exp(−B).
            batch = self.attempt(min(largest, 16 + int((count - found) * math.exp(self.level))), generator)
            kept = np.flatnonzero(batch.accepted)[: count - found]
            points[found : found + len(kept)] = self.centre + batch.displacements[kept]
            found += len(kept)
            used = int(kept[-1]) + 1 if found == count else len(batch.accepted)
            attempts += used
            queries += int(batch.queries[:used].sum())
            clipped += int(batch.clipped[:used].sum())
        return Draws(points, attempts, queries, clipped)
