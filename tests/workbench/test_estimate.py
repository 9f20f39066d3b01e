import json
import math
import re
import runpy
from pathlib import Path

import numba
import numpy as np
import pytest
import typer
from scipy import stats
from typer.testing import CliRunner

from lemmalab.commands import estimate as estimate_command
from lemmalab.estimation import estimate
from lemmalab.statements.core.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"
GAUSSIAN = {"U": "x1^2/2", "f": "x1^2"}
HALF_NORMAL_MEAN = math.sqrt(2 / math.pi)
AUTOREGRESSION = "x1^2/2 + " + " + ".join(f"(x{i + 1} - 0.9*x{i})^2/0.38" for i in range(1, 10))
KNOWN = {
    "gaussian": (GAUSSIAN, 1, 0.01),
    "started on a kink": ({"U": "Abs(x1) + x1/4", "f": "x1"}, -8 / 15, 0.03),
    "quartic from afar": ({"U": "x1^4/4", "f": "x1^4", "x0": 1000}, 1, 0.01),
    "log-gamma": ({"U": "exp(x1) - 3*x1", "f": "exp(x1)"}, 3, 0.02),
    "correlated": ({"U": AUTOREGRESSION, "f": "Abs(x1)"}, HALF_NORMAL_MEAN, 0.01),
    "badly scaled": ({"U": "10^6*x1^2/2 + (x2 - 3000)^2/(2*10^6)", "f": "x2"}, 3000, 10),
    "another sigma": ({**GAUSSIAN, "sigma": "1/100"}, 1, 0.02),
    "rotating": ({"b": ["-x1 + 3*x2", "-3*x1 - x2"], "f": "x1^2"}, 1, 0.03),
    "kinetic": ({"b": ["x2", "-x1 - x2/2"], "sigma": [0, 1], "f": "x1^2"}, 1, 0.03),
    "multiplicative": ({"b": "-x1", "sigma": "sqrt(1 + x1^2/4)", "f": "x1^2"}, 4 / 7, 0.01),
    "diagonal noise": ({"b": ["-x1", "-x2"], "sigma": [3, "sqrt(1 + x2^2/4)"], "f": "x2^2"}, 4 / 7, 0.02),
    "indicator": ({"U": "x1^2/2", "f": "x1 > 1"}, stats.norm.sf(1), 0.002),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_error_over_repeated_runs_is_within_eps_and_as_stated(name):
    model, truth, eps = KNOWN[name]
    runs = [estimate(model, eps=eps, seed=seed, jobs=1) for seed in range(24)]
    measured = math.sqrt(np.mean([(run.value - truth) ** 2 for run in runs]))
    assert measured <= eps
    assert max(run.error for run in runs) <= eps
    assert 0.5 < measured / np.mean([run.error for run in runs]) < 1.5


def test_the_cost_grows_like_the_inverse_square_of_eps():
    coarse, fine = (estimate(GAUSSIAN, eps=eps, plain=True).steps for eps in (1e-2, 1e-3))
    assert 1.8 < math.log10(fine / coarse) < 2.3


def test_a_long_run_uses_control_variates_and_stays_accurate():
    result = estimate({"U": AUTOREGRESSION, "f": ["Abs(x1)", "x1*x2", "x3"]}, eps=5e-4)
    assert result.control_variates and result.preconditioned
    assert (
        np.abs(np.subtract(result.values, [HALF_NORMAL_MEAN, 0.9, 0])) < 4 * np.array(result.errors)
    ).all()
    assert max(result.errors) <= 5e-4


def test_an_event_too_rare_for_the_pilot_is_still_found():
    result = estimate({"U": "x1^2/2", "f": "x1 > 4"}, eps=1e-5)
    assert result.value == pytest.approx(stats.norm.sf(4), abs=2.5e-5)


def test_the_bits_do_not_depend_on_the_number_of_threads():
    one, three, other = (
        estimate(GAUSSIAN, eps=8e-4, seed=seed, jobs=jobs) for seed, jobs in [(1, 1), (1, 3), (2, 3)]
    )
    assert one == three
    assert one.value != other.value


def test_progress_ends_near_the_total_that_it_announced():
    reports = []
    result = estimate(GAUSSIAN, eps=2e-3, progress=lambda done, total: reports.append((done, total)))
    assert reports[-1][0] == result.steps + result.pilot_steps
    assert reports[-1][1] == pytest.approx(reports[-1][0], rel=0.1)


@pytest.mark.parametrize("step", [0.05, 0.5, 1.5])
def test_one_euler_average_has_the_bias_of_its_step(step):
    result = estimate(GAUSSIAN, step=step, horizon=200_000)
    assert abs(result.value - 2 / (2 - step)) < 4 * result.error < 0.1 * result.value
    assert result.steps == pytest.approx(200_000 / step, abs=32)


def test_one_euler_average_finds_its_own_horizon():
    result = estimate(GAUSSIAN, step=0.5, eps=0.003)
    assert abs(result.value - 4 / 3) < 4 * result.error <= 4 * 0.003


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ({"b": "x1", "f": "x1"}, {}, "explodes"),
        ({"b": ["-x1", "x2^3"], "f": "x1"}, {}, "explodes"),
        ({"b": "0", "f": "x1"}, {}, "does not mix"),
        ({"grad_U": "120*x1*(x1^2 - 1)", "f": "x1", "x0": 1}, {}, "does not mix"),
        ({"U": "x1^2/2", "f": "log(x1)"}, {}, "f is undefined"),
        (GAUSSIAN, {"step": 2.05, "horizon": 50}, "exploded"),
        (GAUSSIAN, {"step": 2, "horizon": 50}, "does not mix"),
        (GAUSSIAN, {"eps": 1e-12}, "weeks or more"),
    ],
)
def test_a_chain_that_explodes_or_does_not_mix_gives_no_number(model, options, message):
    with pytest.raises(InputError, match=message):
        estimate(model, **options)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"U": "x1^2", "f": "x1", "sigm": 1}, "did you mean 'sigma'"),
        ({"f": "x1"}, "either a drift b or a potential U"),
        ({"U": "x1^2", "b": ["-x1"], "f": "x1"}, "not b and U"),
        ({"U": "x1^2"}, "f: give the function"),
        ({"U": "x1^2", "f": []}, "f: give one value or a list"),
        ({"U": "x1^2", "f": "x2"}, "f: x2 is used"),
        ({"U": "x^2", "f": "x1"}, "U: unknown name 'x'"),
        ({"U": "x2^2", "f": "x1"}, "U: it does not depend on x1"),
        ({"U": "x1 - 2*log(x1)", "f": "x1", "x0": 1}, "U: it is undefined"),
        ({"U": "x1^2 + floor(x1)", "f": "x1"}, "U: floor may jump"),
        ({"U": "x1^2", "f": "x1", "sigma": "1 + x1^2"}, "sigma: with a potential"),
        ({"U": "x1^2 + x2^2", "f": "x1", "sigma": [[1, 1], [1, 1]]}, "sigma: it is singular"),
        ({"U": "x1^2 + x2^2", "f": "x1", "sigma": [1, 0]}, "sigma: it is singular"),
        ({"b": ["-x1"], "f": "x1", "sigma": 0}, "sigma: it is 0"),
        ({"b": ["-x1"], "f": "x1", "sigma": [[1, 0]]}, "sigma: give one value"),
        ({"b": ["-x1"], "f": "x1", "x0": [0, 0]}, "x0: it has 2 entries"),
        ({"b": ["-x1"], "f": "x1", "x0": True}, "x0: expected a number"),
        ({"b": ["-x2"], "f": "x1"}, "b: x2 is used"),
        ({"b": ["1/x1 - x1"], "f": "x1"}, "x0: the drift is infinite"),
        ({"p": [1], "v": [2], "alpha": 1, "beta": 1, "ca2": 1}, "mean service time"),
        ({"p": [1], "v": [1], "beta": 1, "ca2": 1}, "alpha: a queue model needs"),
    ],
)
def test_a_bad_model_is_refused_by_key_and_cause(model, message):
    with pytest.raises(InputError, match=re.escape(message)):
        estimate(model)


@pytest.mark.parametrize(
    "options",
    [
        {"eps": 0},
        {"eps": math.nan},
        {"step": -1},
        {"horizon": 5},
        {"schedule": "tunned"},
        {"step": 1, "schedule": "theorem"},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(InputError, match=next(iter(options))):
        estimate(GAUSSIAN, **options)


def test_a_queue_with_exponential_service_matches_its_closed_form():
    alpha, beta = 0.5, 1.0
    # The law is normal on each side of 0, with variance 1 below and 1/α above.
    edge = beta / math.sqrt(alpha)
    above, below = (
        stats.norm.sf(edge) / stats.norm.pdf(edge) / math.sqrt(alpha),
        stats.norm.cdf(beta) / stats.norm.pdf(beta),
    )
    waiting = above / (above + below)
    length = waiting * (stats.norm.pdf(edge) / stats.norm.sf(edge) - edge) / math.sqrt(alpha)
    result = estimate({"p": [1], "v": [1], "P": [[0]], "alpha": alpha, "beta": beta, "ca2": 1}, eps=1e-3)
    assert result.names == ("queue length", "idleness", "probability of waiting")
    assert (
        np.abs(np.subtract(result.values, [length, beta + alpha * length, waiting]))
        < 4 * np.array(result.errors)
    ).all()


def test_a_numba_drift_receives_its_data_and_a_numba_f_may_give_several_values():
    drift = numba.njit(lambda x, centre: centre - x)
    result = estimate({"b": drift, "data": np.array([3.0, -1.0]), "d": 2, "f": lambda x: x * x}, eps=0.05)
    assert result.values == pytest.approx([10, 2], abs=0.15)


def test_the_logistic_regression_agrees_with_importance_sampling():
    example = runpy.run_path(str(EXAMPLES / "logistic_regression.py"))
    design, outcomes = example["simulate"](100, np.random.default_rng(0))
    model = {"grad_U": example["gradient"], "data": (design, outcomes), "d": 4, "f": ["x1", "x2", "x3", "x4"]}
    result = estimate(model, eps=0.01)
    chance = 1 / (1 + np.exp(-design @ result.values))
    proposal = stats.multivariate_t(
        result.values, np.linalg.inv(design.T * chance * (1 - chance) @ design), 8, seed=0
    )
    draws = proposal.rvs(100_000)
    scores = draws @ design.T
    potential = (np.logaddexp(0, scores) - outcomes * scores).sum(axis=1) + (draws**2).sum(axis=1) / 50
    means = np.average(draws, axis=0, weights=np.exp(-potential - proposal.logpdf(draws)))
    assert (np.abs(means - result.values) < 5 * np.array(result.errors)).all()


def run_command(*arguments):
    app = typer.Typer()
    app.command()(estimate_command.estimate)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_command_prints_one_json_value_with_the_promised_fields():
    output = json.loads(run_command(EXAMPLES / "queue.toml", "--eps", "1/200", "--json").stdout)
    assert output["value"] == output["values"][0] == pytest.approx(0.100529, abs=4 * output["error"])
    assert output["value"] == pytest.approx(
        sum(level["weight"] * level["mean"] for level in output["levels"])
    )
    assert output["steps"] == sum(level["cost"] for level in output["levels"])


def test_the_command_says_when_the_bias_is_left_out():
    output = run_command(EXAMPLES / "contractive.toml", "--step", "0.2", "--horizon", "1e4").stdout
    assert re.match(r"Abs\(x1\) +0\.5\d+ ± 0\.00\d\d\n", output)
    assert "WITHOUT the bias" in output


def test_a_message_names_the_file(tmp_path):
    (tmp_path / "model.toml").write_text('U = "x1^2"\nf = "x3"\n')
    with pytest.raises(InputError, match=r"model\.toml: f: x3 is used"):
        estimate(tmp_path / "model.toml")
