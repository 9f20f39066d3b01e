import json

import numpy as np
import pytest
from typer.testing import CliRunner

from lemmalab.cli import app
from lemmalab.estimation import estimate
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.simulation.estimator import pilot


def square(*centre):
    return f"({' + '.join(f'(x{i + 1} - ({c}))^2' for i, c in enumerate(centre))})"


def funnel(dimension, variance):
    rest = " + ".join(f"x{i}^2" for i in range(2, dimension + 1))
    return f"x1^2/(2*{variance}) + {dimension - 1}*x1/2 + exp(-x1)*({rest})/2"


NARROW = "-log(exp(-x1^2/2) + 10*exp(-50*(x1 - 8)^2))"
MEANS = {
    "narrow": (NARROW, 4),
    "plane": (f"-log(0.3*exp(-{square(0, 0)}/2) + 2.8*exp(-2*{square(8, 8)}))", 5.6),
    "off every ray": (f"-log(exp(-{square(*[0] * 6)}/2) + 64*exp(-2*{square(20, -3, 7, 1, 9, -40)}))", 10),
    "emptied by Euler": (f"-log(exp(-{square(*[0] * 50)}/2) + 2^50*exp(-2*{square(*[1] * 50)}))", 0.5),
    "light and far": ("-log(exp(-x1^2/2) + 10^-5*exp(-(x1 - 10^5)^2/2))", 1),
    "expanded": ("-log(exp(-x1^2/2) + 10*exp(-50*x1^2 + 800*x1 - 3200))", 4),
    "none at the start": ("-log(exp(-(x1 - 100)^2/2) + exp(-(x1 - 110)^2/2))", 105),
    "spike in the bulk": ("-log(exp(-x1^2/2) + 1000*exp(-500000*(x1 - 1)^2))", 0.5),
    "minimum": ("Min(x1^2/2, 50*(x1 + 12)^2 - log(10))", -6),
    "heavy tails": ("-log((1 + x1^2)^-3 + (1 + (x1 - 50)^2)^-3)", 25),
    "kinks": ("-log(exp(-Abs(x1) - Abs(x2)) + exp(-Abs(x1 - 30) - Abs(x2 + 30)))", 15),
    "polynomial": ("x1^2*(x1 - 20)^2/400", 10),
    "eight wells": (" + ".join(f"30*((x{i} - 1)^2 - 1)^2" for i in (1, 2, 3)), 1),
    "a million shallow wells": (" + ".join(f"((x{i} - 1)^2 - 1)^2" for i in range(1, 21)), 1),
    "mild funnel": (funnel(10, 1), 0),
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(pilot, "PATIENCE", 1e8)


@pytest.mark.parametrize("name", MEANS)
def test_every_mode_counts_by_its_mass(name):
    potential, mean = MEANS[name]
    result = estimate({"U": potential, "f": "x1"}, eps=0.05, jobs=1)
    assert abs(result.value - mean) < 4 * result.error <= 4 * 0.05


def test_importance_sampling_has_the_error_that_it_states():
    runs = [estimate({"U": NARROW, "f": "x1"}, seed=seed, jobs=1) for seed in range(12)]
    measured = np.sqrt(np.mean([(run.value - 4) ** 2 for run in runs]))
    assert 0.5 < measured / np.mean([run.error for run in runs]) < 1.5


def test_the_command_lists_the_modes():
    arguments = ["estimate", json.dumps({"U": MEANS["plane"][0], "f": "x1"})]
    modes = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["modes"]
    assert [mode["mass"] for mode in modes] == pytest.approx([0.7, 0.3], abs=0.005)
    assert modes[0]["centre"] == pytest.approx([8, 8], abs=0.1)
    assert "importance sampling" in CliRunner().invoke(app, arguments).stdout


def test_a_drift_leaves_a_start_whose_well_has_no_mass():
    assert estimate({"b": "-x1*(x1 - 50)*(x1 - 104)/5000", "f": "x1"}, eps=0.05).value > 100


def test_endless_shallow_wells_of_a_drift_do_not_stop_the_estimate():
    result = estimate({"b": "2*sin(x1) - tanh(x1)", "f": "x1"}, eps=0.05)
    assert abs(result.value) < 4 * result.error


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ({"U": NARROW}, {"step": 0.001}, "modes near"),
        ({"b": "Piecewise((-x1, x1 < 500), (1000 - x1, True))"}, {}, "modes near"),
        ({"grad_U": lambda x: x if x[0] < 40 else x - 80, "d": 1}, {}, "modes near"),
        ({"U": funnel(10, 9)}, {}, "funnel|does not mix"),
        ({"U": funnel(3, 9)}, {"eps": 0.3}, "funnel|does not mix"),
        ({"U": "x1^2/2 - x1^4/10000"}, {}, "U: it keeps falling"),
        ({"U": "-30*exp(-x1^2)"}, {}, "stays flat"),
        ({"U": "x1^2/2 + x1/Abs(x1)", "x0": 1}, {}, "U: it jumps"),
    ],
)
def test_mass_that_cannot_be_accounted_for_gives_no_number(model, options, message, impatient):
    with pytest.raises(InputError, match=message):
        estimate({"f": "x1"} | model, **options)


def test_a_small_mean_stays_within_the_range_of_f():
    rare = {"U": "x1^2/2", "f": ["x1 > 3", "x1 < 3", "Max(x1 - 3, 0)", "And(x1 > 1, x1 < 1.001)"]}
    idle = {"p": [1], "v": [1], "alpha": 1, "beta": 3, "ca2": 1}
    for seed in range(10):
        for model in (rare, idle):
            assert min(estimate(model, seed=seed).values) >= 0
        assert estimate(rare, seed=seed).values[1] <= 1


def test_a_long_run_says_so_before_it_starts():
    def stop(text):
        raise RuntimeError(text)

    with pytest.raises(RuntimeError, match="min of one core"):
        estimate({"U": "x1^2/2", "f": "x1"}, eps=3e-6, plain=True, announce=stop)


@pytest.mark.parametrize("seed", range(4))
def test_a_kinetic_double_well_has_the_law_of_its_energy(seed):
    x = np.linspace(-4, 4, 801)
    mean = np.average(x**2, weights=np.exp(x**2 - x**4 / 2))
    result = estimate({"b": ["x2", "x1 - x1^3 - x2"], "sigma": [0, 1], "f": "x1^2"}, eps=0.03, seed=seed)
    assert abs(result.value - mean) < 4 * result.error
