import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

import lemmalab
from lemmalab.cli import app

EXAMPLE = Path(__file__).parents[2] / "examples" / "sampler.toml"
LARGE_STEP = {"f": "x1**2/2", "eta": "1/2", "B": "1/2", "x0": [0], "xp": [0]}


def distribution(log_density, grid):
    mass = np.exp(log_density)
    return lambda points: np.interp(points, grid, (np.cumsum(mass) - mass / 2) / mass.sum())


def test_the_output_has_the_clipped_law_and_neither_of_its_neighbours():
    eta, level, start, reference = 0.5, 0.5, 0.4, 1.0
    slope = lambda x: x - np.sin(2 * x) / 2  # noqa: E731
    centre = start - eta * slope(reference)
    x, z = centre + np.linspace(-4.5, 4.5, 301), np.linspace(-4, 4, 161)
    angle, gap = np.pi / 2 * (np.arange(64)[:, None, None] + 0.5) / 64, (x - centre)[:, None]
    change = slope(reference) - slope(centre + np.sin(angle) * gap + np.cos(angle) * z)
    estimates = np.clip(np.pi / 2 * (np.cos(angle) * gap - np.sin(angle) * z) * change, -level, level)
    proposal = -((x - centre) ** 2) / (2 * eta)
    clipped = proposal + np.average(estimates.mean(axis=0), axis=1, weights=np.exp(-(z**2) / (2 * eta)))
    ideal = -(x**2) / 2 - np.cos(2 * x) / 4 - (x - start) ** 2 / (2 * eta)
    model = {"f": "x1**2/2 + cos(2*x1)/4", "eta": eta, "B": level, "x0": [start], "xp": [reference]}
    points = lemmalab.sample(model, 200_000).points[:, 0]
    chances = [stats.kstest(points, distribution(law, x)).pvalue for law in (clipped, proposal, ideal)]
    assert chances[0] > 1e-3 and max(chances[1:]) < 1e-30


def test_acceptance_and_cost_match_their_quadrature_and_keep_their_bounds():
    result = lemmalab.sample(LARGE_STEP, 1_000_000)
    assert result.acceptance_rate == pytest.approx(0.61326, abs=0.002)
    assert result.queries_per_point == pytest.approx(1.6306, abs=0.01)
    assert (result.points**2).mean() / 0.5 == pytest.approx(0.8302, abs=0.006)
    assert (float(result.acceptance_bound), float(result.queries_bound)) == pytest.approx(
        (1 / math.e, math.e), 1e-5
    )


def test_a_small_step_in_several_dimensions_gives_the_ideal_gaussian():
    model = {
        "f": "x1**2 + x1*x2 + x2**2 - x3**2",
        "eta": "1/40",
        "B": 1,
        "x0": [1, 0, -1],
        "xp": [0.9, 0, -1],
    }
    covariance = np.linalg.inv(np.array([[2, 1, 0], [1, 2, 0], [0, 0, -2]]) + 40 * np.eye(3))
    points = lemmalab.sample(model, 200_000).points
    assert points.mean(axis=0) == pytest.approx(covariance @ [40, 0, -40], abs=2e-3)
    assert np.cov(points.T) == pytest.approx(covariance, abs=3.5e-4)


def test_the_points_depend_on_the_seed_and_not_on_the_threads():
    first, again, other = (
        lemmalab.sample(LARGE_STEP, 700_000, seed=seed, jobs=jobs).points
        for seed, jobs in ((1, 1), (1, 2), (2, 2))
    )
    assert np.array_equal(first, again) and len(np.unique([first, other])) == 2 * len(first)


@pytest.mark.parametrize(
    ("change", "failed"),
    [({"eta": "1/4"}, ["step"]), ({"x0": [3]}, ["center"]), ({"beta": "1/2"}, ["lipschitz"])],
)
def test_there_is_no_guarantee_when_a_hypothesis_fails(change, failed):
    guarantee = lemmalab.sample(LARGE_STEP | {"eta": "1/100", "beta": 1, "ell": 2} | change, 10).renyi
    assert (guarantee.holds, guarantee.epsilon, guarantee.failed_hypotheses) == (False, None, failed)


def test_the_command_saves_the_points_and_reports_the_guarantee(tmp_path):
    arguments = ["sample", str(EXAMPLE), "-n", "50", "--out", str(tmp_path / "points.npy")]
    report = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert np.load(tmp_path / "points.npy").shape == (50, 1)
    assert float(report["renyi"]["epsilon"]) == pytest.approx(2 * math.exp(1 - 50 / 8), rel=1e-5)
    assert report["renyi"]["divergence"] in CliRunner().invoke(app, arguments).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"eta": 0}, "eta: must be positive"),
        ({"B": 60}, "B: a point takes about exp"),
        ({"xp": [0, 0]}, "xp: expected a list of 1"),
        ({"f": "x2"}, "f: x2 is used"),
        ({"f": "x1**(3/2)", "xp": [1]}, "undefined"),
        ({"f": "log(x1)"}, "xp: the gradient of f is undefined"),
        ({"etta": 1}, "did you mean 'eta'"),
    ],
)
def test_a_bad_model_is_refused_by_its_key(change, message):
    with pytest.raises(lemmalab.InputError, match=message):
        lemmalab.sample(LARGE_STEP | change, 100)


@pytest.mark.parametrize(
    ("f", "height", "start", "eta"),
    [
        ("x1**4", lambda x: x**4, 10, 0.01),
        ("x1**2/2", lambda x: x**2 / 2, 0, 0.5),
        ("Abs(x1)", np.abs, 0.001, 0.01),
        ("sign(x1)*x1**2", lambda x: x * np.abs(x), 0.05, 0.01),
        ("-9000*exp(-(x1 - 10)**2)", lambda x: -9000 * np.exp(-((x - 10) ** 2)), 0, 0.01),
    ],
)
def test_without_a_reference_point_the_output_has_the_ideal_law(f, height, start, eta):
    x = np.linspace(-5, 15, 200_001)
    ideal = -height(x) - (x - start) ** 2 / (2 * eta)
    points = lemmalab.sample({"f": f, "eta": eta, "B": 1, "x0": [start]}, 20_000).points[:, 0]
    assert stats.kstest(points, distribution(ideal - ideal.max(), x)).pvalue > 1e-3


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"f": "x1**2/2 + sign(x1)", "x0": [0.01]}, "f: it jumps"),
        ({"f": "atan(1/x1)", "x0": [0.05]}, "f: it jumps"),
        ({"f": "Piecewise((0, x1 + x2 < 1), (3, True))", "x0": [0.5, 0.4]}, "f: it jumps"),
        ({"f": "floor(x1)", "x0": [0.9]}, "may jump"),
        ({"f": "x1**3", "x0": [0]}, "no finite mass"),
        ({"f": "x1**4", "x0": [10], "xp": [10]}, "too much is clipped.*leave out xp"),
        ({"f": "5000*x1**2", "x0": [0, 0]}, "too much is clipped"),
        ({"f": "-200*Abs(x1)", "x0": [0]}, "a mode that the proposal does not reach"),
    ],
)
def test_a_sample_that_would_be_wrong_is_not_handed_over(model, message):
    with pytest.raises(lemmalab.InputError, match=message):
        lemmalab.sample({"eta": "1/100", "B": 1} | model, 100)
