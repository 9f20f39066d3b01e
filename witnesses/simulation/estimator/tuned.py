"""The multilevel estimator with its parameters chosen from its own runs.

It departs from (7) in four ways. A horizon is shared among chains that start in equilibrium. A Gibbs
target may be preconditioned. A long run uses control variates. And the levels left out are
extrapolated.
"""

from dataclasses import replace

import numpy as np

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, ExplosionError
from lemmalab.witnesses.simulation.estimator.allocation import Allocation
from lemmalab.witnesses.simulation.estimator.bounds import within_range
from lemmalab.witnesses.simulation.estimator.controls import with_controls, worth_fitting
from lemmalab.witnesses.simulation.estimator.extrapolation import level_weights, residual_bias
from lemmalab.witnesses.simulation.estimator.importance import contradicts, importance_estimate
from lemmalab.witnesses.simulation.estimator.pilot import Equilibrium, MixingError, Pilot
from lemmalab.witnesses.simulation.estimator.results import Estimate
from lemmalab.witnesses.simulation.estimator.tally import Tally, extend
from lemmalab.witnesses.simulation.modes.landscape import Landscape
from lemmalab.witnesses.simulation.paths import LANES
from lemmalab.witnesses.simulation.runner import Runner

BIAS_SHARE = 0.45
"""Of ε."""
FEWEST_LEVELS, MOST_LEVELS = 3, 20
LOOSEST_COUPLING = 0.25
"""When level 1 has this share of the variance of level 0, starting from half the step is cheaper."""
MOST_LOOSE_HALVINGS, MOST_HALVINGS = 3, 8


def tuned_estimate(
    model: Diffusion, landscape: Landscape, eps: float, runner: Runner, unaided: bool = False
) -> Estimate:
    """π(f) for each test function, to a root-mean-square error of at most `eps`.

    With `unaided`, neither preconditioning nor control variates are tried. If the chain does not cross
    between the target's wells, they are weighed by importance sampling.
    """
    pilot = Pilot(model, landscape, runner, precondition=not unaided, is_hasty=landscape.mixture is not None)
    mixture, result = landscape.mixture, None
    try:
        explored = pilot.explore()
        result = _multilevel(model, explored, pilot.steps, eps, runner, unaided)
    except (MixingError, ExplosionError):
        if mixture is None:
            raise
    if mixture is not None and (result is None or contradicts(model, mixture, result)):
        return importance_estimate(model, mixture, eps, runner, pilot.steps)
    assert result is not None
    return within_range(result, model, explored.cloud)


def _multilevel(
    model: Diffusion, explored: Equilibrium, spent: int, eps: float, runner: Runner, unaided: bool
) -> Estimate:
    equilibrium, halvings, may_control = explored, 0, not unaided
    while True:
        ladder = _Ladder(equilibrium, equilibrium.step / 2**halvings, eps, runner)
        try:
            ladder.begin()
            if halvings < MOST_LOOSE_HALVINGS and equilibrium is explored and ladder.is_loose():
                halvings += 1
            elif may_control and worth_fitting(explored, ladder.remaining_steps()):
                equilibrium, steps = with_controls(explored, explored.step / 2 ** (halvings + 1), runner)
                spent, may_control = spent + steps, False
            else:
                ladder.complete()
                result = ladder.estimate(spent)
                return replace(
                    result,
                    preconditioned=explored.model is not model,
                    control_variates=equilibrium is not explored,
                )
        except ExplosionError:
            # Under a drift steeper than linear, a long run can meet what the pilot did not.
            halvings += 1
            if halvings > MOST_HALVINGS:
                raise
        spent += ladder.steps_taken


class _Ladder:
    """The levels above one coarsest step."""

    def __init__(self, equilibrium: Equilibrium, step: float, eps: float, runner: Runner) -> None:
        self._equilibrium, self._step, self._eps, self._runner = equilibrium, step, eps, runner
        self._allocation = Allocation(equilibrium, eps, runner)
        self._tallies: list[Tally] = []

    @property
    def steps_taken(self) -> int:
        return sum(tally.steps_taken for tally in self._tallies)

    @property
    def _weights(self) -> Floats:
        return level_weights(len(self._tallies))

    def begin(self) -> None:
        self._add_levels(FEWEST_LEVELS)

    def is_loose(self) -> bool:
        base, first = (tally.variance * tally.horizon for tally in self._tallies[:2])
        needs_work = not self._allocation.is_met(self._tallies, self._weights)
        return needs_work and bool(first.max() > LOOSEST_COUPLING * base.max())

    def remaining_steps(self) -> float:
        return self._allocation.remaining_steps(self._tallies, self._weights)

    def complete(self) -> None:
        while True:
            precise = self._allocation.is_met(self._tallies, self._weights)
            # Until the variance is down, only a bias that stands out of the noise adds a level.
            if (self._bias(doubt=0.0 if precise else 2.0) > BIAS_SHARE * self._eps).any():
                self._add_levels(1)
            elif precise:
                return
            else:
                self._allocation.advance(self._tallies, self._weights)

    def estimate(self, pilot_steps: int) -> Estimate:
        weights, bias = self._weights, self._bias()
        values = (weights[:, None] * [tally.mean for tally in self._tallies]).sum(axis=0)
        errors = np.sqrt(self._allocation.variance(self._tallies, weights) + bias**2)
        levels = [
            tally.summary(weight) for tally, weight in zip(self._tallies, weights.tolist(), strict=True)
        ]
        pilot_steps += self.steps_taken - sum(level.cost for level in levels)
        return Estimate("tuned", values.tolist(), errors.tolist(), bias.tolist(), levels, pilot_steps)

    def _add_levels(self, count: int) -> None:
        known = len(self._tallies)
        if known + count > MOST_LEVELS:
            raise InputError(
                f"eps: the bias is still above {self._eps:g} after {known} levels; ask for a larger eps"
            )
        added = [Tally(self._equilibrium, rank, self._step) for rank in range(known, known + count)]
        self._tallies += added
        extend(added, [LANES * self._equilibrium.window / 2] * count, self._runner)

    def _bias(self, doubt: float = 0.0) -> Floats:
        corrections = self._tallies[1:]
        means = np.array([tally.mean for tally in corrections])
        return residual_bias(means, np.array([tally.variance for tally in corrections]), doubt)
