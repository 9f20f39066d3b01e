"""Horizons that bring the variance of a weighted sum of levels down to a goal, at the least cost."""

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.estimator.pilot import Equilibrium, MixingError
from lemmalab.witnesses.simulation.estimator.tally import Tally, extend
from lemmalab.witnesses.simulation.paths import LANES
from lemmalab.witnesses.simulation.runner import Runner

DEVIATION_SHARE = 0.65
"""Of ε. It leaves room for the bias, and for the error in a variance that few chains estimate."""
FASTEST_GROWTH = 16.0
"""Of a horizon in one round, so that most of the work is planned on good estimates."""
OVERSHOOT = 1.08
"""A round aims this far past the goal, so that the next is seldom needed."""
STAGNATION_GROWTH, LEAST_FALL = 200.0, 10.0
WORK_TO_GIVE_UP = 1e10
"""With less than this left to do, a variance that stagnates gets the benefit of the doubt."""


class Allocation:
    def __init__(self, equilibrium: Equilibrium, eps: float, runner: Runner) -> None:
        self._equilibrium, self._runner = equilibrium, runner
        self._goal = (DEVIATION_SHARE * eps) ** 2
        self._history: list[tuple[float, Floats]] = []

    def variance(self, tallies: list[Tally], weights: Floats) -> Floats:
        """Of the weighted sum, for each test function."""
        return np.asarray(self._variances(tallies, weights).sum(axis=0))

    def is_met(self, tallies: list[Tally], weights: Floats) -> bool:
        return bool((self.variance(tallies, weights) <= self._goal).all())

    def remaining_steps(self, tallies: list[Tally], weights: Floats) -> float:
        missing = np.maximum(self._wanted(tallies, weights) - _horizons(tallies), 0)
        return float(missing @ [tally.steps_per_time for tally in tallies])

    def advance(self, tallies: list[Tally], weights: Floats) -> None:
        """One round towards the goal."""
        base, steps = tallies[0], self.remaining_steps(tallies, weights)
        if steps * self._equilibrium.model.plan(LANES).work > WORK_TO_GIVE_UP:
            self._require_convergence(base)
        self._history.append((base.horizon, np.where(base.is_well_sampled, base.variance, np.inf)))
        self._runner.expect(self._equilibrium.model, steps, "ask for a larger eps")
        horizons = np.minimum(self._wanted(tallies, weights), FASTEST_GROWTH * _horizons(tallies))
        extend(tallies, horizons.tolist(), self._runner)

    def _wanted(self, tallies: list[Tally], weights: Floats) -> Floats:
        variances, horizons = self._variances(tallies, weights), _horizons(tallies)
        unmoved = np.array([tally.variance == 0 for tally in tallies])
        unknown = (unmoved & (4 * len(tallies) * variances > self._goal)).any(axis=1)
        if unknown.any():
            return np.where(unknown, 4 * horizons, horizons)
        # Giles's allocation for each test function; the longest horizon serves them all.
        prices = np.array([[tally.steps_per_time] for tally in tallies])
        with np.errstate(all="ignore"):
            rates = variances * horizons[:, None]
            effort = np.sqrt(rates * prices).sum(axis=0) * OVERSHOOT / self._goal
            return np.asarray((np.sqrt(rates / prices) * effort).max(axis=1))

    def _variances(self, tallies: list[Tally], weights: Floats) -> Floats:
        variances = np.array([tally.variance for tally in tallies])
        # What has not moved yet may be the indicator of a rare event: allow for one or two visits.
        unseen = (self._equilibrium.window / 8 / _horizons(tallies)[:, None]) ** 2
        variances = np.where(variances == 0, unseen, variances)
        # So may a visit to a well that chains seldom enter. The pilot's chains left it within a window.
        visit = self._equilibrium.gaps * self._equilibrium.window / 4 / tallies[0].horizon
        variances[0] = np.maximum(variances[0], visit**2)
        return np.asarray(variances * weights[:, None] ** 2)

    def _require_convergence(self, base: Tally) -> None:
        """A variance should fall like 1/T."""
        earlier = [entry for entry in self._history if STAGNATION_GROWTH * entry[0] <= base.horizon]
        if earlier and (LEAST_FALL * base.variance > earlier[-1][1]).any():
            raise MixingError(
                f"the average does not settle: a horizon {base.horizon / earlier[-1][0]:.0f} times longer "
                "hardly cut its variance. The chain mixes too slowly, or f has too heavy a tail"
            )


def _horizons(tallies: list[Tally]) -> Floats:
    return np.array([tally.horizon for tally in tallies])
