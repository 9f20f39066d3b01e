"""One Euler average at a given step, for comparison with the multilevel estimator."""

import numpy as np

from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.estimator.allocation import Allocation
from lemmalab.witnesses.simulation.estimator.pilot import Pilot
from lemmalab.witnesses.simulation.estimator.results import Estimate
from lemmalab.witnesses.simulation.estimator.tally import Tally, extend
from lemmalab.witnesses.simulation.modes.landscape import Landscape
from lemmalab.witnesses.simulation.paths import LANES
from lemmalab.witnesses.simulation.runner import Runner


def euler_average(
    model: Diffusion, landscape: Landscape, step: float, horizon: float | None, eps: float, runner: Runner
) -> Estimate:
    """The mean of f under the chain's own invariant law, over a horizon or else to within `eps`.

    The error is statistical: the bias of the step is not in it.
    """
    pilot = Pilot(model, landscape, runner, precondition=False)
    equilibrium = pilot.explore()
    if step > equilibrium.step:
        equilibrium = pilot.hold_step(equilibrium, step)
    tally, warm_start = Tally(equilibrium, 0, step), LANES * equilibrium.window / 2
    first_horizon = horizon or warm_start
    runner.expect(model, (warm_start + first_horizon) / step, "take a larger step or a shorter horizon")
    extend([tally], [first_horizon], runner)
    variance = tally.variance
    if horizon is None:
        allocation, weights = Allocation(equilibrium, eps, runner), np.ones(1)
        while not allocation.is_met([tally], weights):
            allocation.advance([tally], weights)
        variance = allocation.variance([tally], weights)
    level = tally.summary()
    pilot_steps = pilot.steps + tally.steps_taken - level.cost
    return Estimate(
        "one Euler average", tally.mean.tolist(), np.sqrt(variance).tolist(), None, [level], pilot_steps
    )
