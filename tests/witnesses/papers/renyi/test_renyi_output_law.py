"""The sampler's law against quadrature, where f is affine on most or all of the sample."""

import pytest
from checks import subject

from lemmalab.witnesses.numbers.effort import CONFIRM, SEARCH, Effort

# f is min(x, 0)²/5, but its terms cancel only up to rounding. One point in 600 is negative.
HALF_FLAT = {
    "f": "2/5*(1/2*x1**2/2 + -1/18*(3*x1)*Abs(3*x1)/2)",
    "beta": "2/5",
    "eta": "1/4",
    "B": 2,
    "xp": [1],
    "x0": ["36737089/25000000"],
}


def output_law(instance, effort):
    program = subject("renyi.clipped_gradient_program")
    (trial,) = program.trials(instance, [program.milestone.clause("output_law")], effort, replay=True)
    return trial


@pytest.mark.parametrize("effort", [Effort(SEARCH, seed=5), Effort(CONFIRM, seed=0)])
def test_a_pilot_that_sees_only_rounding_still_gives_a_true_comparison(effort):
    trial = output_law(HALF_FLAT, effort)
    assert trial.holds is True
    # The test function is then nearly the indicator of x > 0, whose chance is about Φ(2.94).
    assert all(side.ball.contains(0.9984) for side in (trial.lhs, trial.rhs))


def test_a_sample_that_sees_only_rounding_is_no_evidence():
    trial = output_law(HALF_FLAT | {"x0": [5]}, Effort(SEARCH))
    assert trial.holds is None and "nearly affine" in trial.failure
