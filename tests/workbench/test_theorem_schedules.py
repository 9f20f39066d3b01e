import math
import re

import numpy as np
import pytest

from lemmalab import InputError, estimate

CONTRACTIVE = {"b": ["-x1 - tanh(x1)/2"], "sigma": 1, "alpha": 1, "L": "3/2", "f": "Abs(x1)"}
LINEAR = {"b": ["-x1"], "sigma": 1, "f": "x1"}
GENERAL = {
    **LINEAR,
    "sigma": [["1 + x1/2"]],
    "alpha": 1,
    "gamma0": "1/2",
    "a": 1,
    "delta": "1/2",
    "c2": 1,
    "c3": 1,
    "c4": 2,
}


@pytest.mark.parametrize(
    ("model", "theorem", "eps", "levels", "first_horizon", "warm_start"),
    [
        (LINEAR, "2.2", 0.1, 7, 4900 * math.log(2), 2 * math.log(10)),
        (LINEAR, "2.2", 0.125, 6, 36 * 64 * math.log(2), 2 * math.log(8)),
        ({**LINEAR, "gamma0": "1/10"}, "2.3", 1 / 64, 6, 4096 * math.log(10), math.log(64)),
        (GENERAL, "2.1", 0.1, 7, 4 * 100 * 49, 2 * math.log(10)),
    ],
)
def test_a_theorem_runs_on_its_own_schedule(model, theorem, eps, levels, first_horizon, warm_start):
    model = {**model, "sigma": "1/2"} if theorem == "2.3" else model  # so that Υ₂ = 1
    result = estimate(model, eps=eps, schedule="theorem", theorem=theorem)
    assert len(result.levels) == levels + 1
    assert (result.levels[0].horizon, result.warm_start) == pytest.approx((first_horizon, warm_start))
    assert abs(result.value) < 4 * result.error


def test_the_cheapest_theorem_is_chosen_and_its_cost_announced_before_the_run():
    events = []
    options = {"announce": events.append, "progress": lambda done, total: events.append(done)}
    result = estimate(CONTRACTIVE, eps=0.01, schedule="theorem", **options)
    announced = re.match(r"Theorem 2\.3:.* cost ([\d,]+) Euler steps", events[0])
    assert int(announced[1].replace(",", "")) == pytest.approx(result.steps, abs=3 * len(result.levels))


def test_a_drift_with_a_kink_falls_to_the_first_order_theorem():
    model = {**CONTRACTIVE, "b": ["-x1 - Max(x1, 0)/2"]}
    assert estimate(model, eps=0.1, schedule="theorem").method == "Theorem 2.2"


def test_a_theorems_run_states_an_honest_error():
    runs = [
        estimate({**LINEAR, "f": "Abs(x1)"}, eps=0.1, schedule="theorem", seed=seed) for seed in range(30)
    ]
    measured = math.sqrt(np.mean([(run.value - 1 / math.sqrt(math.pi)) ** 2 for run in runs]))
    assert 0.6 < measured / np.mean([run.error for run in runs]) < 1.4


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({**CONTRACTIVE, "L": "5/4"}, "hypothesis lipschitz fails"),
        ({**CONTRACTIVE, "b": ["-x1/2"]}, "hypothesis contraction fails"),
        ({"U": "x1^4", "f": "x1"}, "alpha: the schedule of Theorem 2.2 needs it"),
        ({**LINEAR, "sigma": "1 + x1/2"}, "Theorem 2.1 takes any model"),
    ],
)
def test_a_theorem_that_does_not_apply_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        estimate(model, eps=0.1, schedule="theorem")
