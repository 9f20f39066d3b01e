"""How hard a method should work, and the ways in which it may give up."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

SEARCH, CONFIRM, REFINE = 0, 1, 2
CONFIRMATION_RISK = 1e-9
DEFAULT_WORK = 2_000_000
"""Calls of functions and terms of sums. A million take a few seconds."""


class NoMethod(Exception):
    """No method reaches this instance. The message says what would."""


class Undecided(Exception):
    """The errors are too wide to go on, as in the floor of a ball that holds an integer."""


class Inadmissible(Exception):
    """The instance cannot meet a hypothesis, as when a chain has no invariant law."""


@dataclass(frozen=True)
class Effort:
    """Level 0 searches, level 1 confirms, and each further level refines.

    A method should cost at most about four times more at each level.
    """

    level: int = REFINE
    seed: int = 0
    risk: float = 1e-6
    """The chance that one Monte Carlo interval misses its value."""
    stream: int = 0
    calls: int = DEFAULT_WORK
    """The most that grounding may spend on one instance."""

    @property
    def precision(self) -> int:
        """Bits of ball arithmetic."""
        return 128 << min(self.level, 7)

    @property
    def z(self) -> float:
        """Half-width of a Monte Carlo interval, in standard errors."""
        return -NormalDist().inv_cdf(self.risk / 2)

    def seed_sequence(self, *purpose: int) -> np.random.SeedSequence:
        """A stream of its own for each level, so that a confirmation reuses no draw."""
        return np.random.SeedSequence(self.seed, spawn_key=(self.stream, self.level, *purpose))

    def generator(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng(self.seed_sequence(*purpose))

    def harder(self) -> "Effort":
        return replace(self, level=self.level + 1, risk=min(self.risk, CONFIRMATION_RISK))
