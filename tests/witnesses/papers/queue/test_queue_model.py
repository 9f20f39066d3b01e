from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from queues import ERLANG, EXPONENTIAL, FEEDBACK, HALF, evaluated, keys, models, queue

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.papers.queue.model import arrival_covariance, queue_model
from lemmalab.witnesses.papers.queue.observables import default_observables, drift_formulas
from lemmalab.witnesses.symbolic.formula import Formula


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"P": [[0, F(3, 2)], [0, 0]]}, "P: row 1 sums to 3/2, above 1; lower"),
        ({"P": [[0, -1], [0, 0]]}, "P: row 1 has a negative entry"),
        ({"P": [[HALF, HALF], [0, 0]]}, "diagonal entry of row 1 is not 0; set it to 0, divide"),
        ({"P": [[0, 1], [1, 0]]}, "I − P is singular"),
        ({"P": [[0, 1]]}, "P: give 2 rows of 2 numbers"),
        ({"P": [[0, 1], [0]]}, "P: give 2 rows of 2 numbers"),
        ({"P": [[0, 0], [0, 0]], "v": [1, 1]}, "no customer reaches phase 2.*remove that phase"),
        ({"v": [1, 1]}, r'mean service time is 2, not 1.*v = \["2", "2"\] and multiply alpha by 2'),
        ({"v": [2, 0]}, "v: the rate of phase 2 is not positive"),
        ({"p": [HALF, F(1, 3)]}, "p: .* sum to 5/6, not 1; divide"),
        ({"p": [2, -1]}, "p: entry 2 is negative"),
        ({"p": []}, "p: has 0 entries"),
        ({"alpha": 10**400}, "alpha: .* within a factor 1e9 of 1"),
        ({"alpha": 0}, "alpha: the patience rate is 0"),
        ({"beta": sympy.I}, "beta: I is not a real number"),
        ({"ca2": -1}, "ca2: is negative"),
        ({"ca2": None}, "give exactly one"),
        ({"sigma": 1}, "give exactly one"),
        ({"ca2": None, "sigma": [[1, 2], [2, 4]]}, "sigma: is singular.*full rank"),
    ],
)
def test_an_invalid_model_is_refused_with_its_condition_and_a_remedy(change, message):
    with pytest.raises(InputError, match=message):
        queue_model(**keys(ERLANG) | change)


@given(models())
@settings(max_examples=20, deadline=None, derandomize=True)
def test_the_covariance_adds_up_arrivals_first_phases_routing_and_completions(model):
    p, v, P, busy = (array.astype(float) for array in (model.p, model.v, model.P, model.occupancy))
    leaving = np.eye(len(p)) - P
    routing = sum(flow * (np.diag(row) - np.outer(row, row)) for flow, row in zip(v * busy, P, strict=True))
    expected = 3 * np.outer(p, p) + np.diag(p) - np.outer(p, p) + routing + leaving.T * (v * busy) @ leaving
    assert arrival_covariance(model.p, model.v, model.P, 3).astype(float) == pytest.approx(expected, abs=1e-9)


def test_the_formulas_for_the_estimator_are_the_drift_and_the_three_measures():
    model, points = queue(FEEDBACK), np.array([[1.0, 2, -1], [-1, 0.5, -2]])
    assert Formula(drift_formulas(model), 3).floats(points) == pytest.approx(model.drift(points))
    measures = Formula(list(default_observables(model).values()), 3)
    assert measures.floats(points).tolist() == [[2, 0, 1], [0, 2.5, 0]]


def test_a_root_in_sigma_stays_exact_and_another_irrational_is_marked():
    assert queue(EXPONENTIAL, sigma=sympy.sqrt(2)) == queue(EXPONENTIAL)
    assert queue(EXPONENTIAL, sigma=sympy.sqrt(2)).is_exact
    assert not queue(EXPONENTIAL, alpha=sympy.pi).is_exact


def test_an_instance_with_an_invalid_model_is_inadmissible_and_says_why():
    instance = keys(ERLANG, sigma=[[1, 0], [0, 1]], eta="1/8", ell=2) | {"v": [1, 1]}
    found = evaluated("proposition_2_1", "moments", instance)
    assert found.admissible is False
    assert "mean service time is 2" in found.note
