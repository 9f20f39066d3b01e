from fractions import Fraction as F

import numpy as np
import pytest
from checks import checked, subject
from flint import fmpq
from hypothesis import given, settings, strategies as st
from queues import ERLANG, EXPONENTIAL, FEEDBACK, HYPEREXPONENTIAL, SWITCHING, evaluated, keys, models, queue
from scipy import integrate, stats

from lemmalab.statements.papers.queue import lyapunov as stated
from lemmalab.statements.papers.queue.model import M, g, noise, x
from lemmalab.statements.papers.queue.processes import generator
from lemmalab.witnesses.domains.instances import read_instance
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.papers.queue import lyapunov, piecewise
from lemmalab.witnesses.papers.queue.exact import exact, fractions, just_above, rational
from lemmalab.witnesses.papers.queue.instance_parts import tight_point
from lemmalab.witnesses.papers.queue.one_step import step_mean
from lemmalab.witnesses.papers.queue.positivity import is_nonnegative
from lemmalab.witnesses.papers.queue.stability import has_invariant_law, safe_step
from lemmalab.witnesses.verdicts.replay import evaluate

quickly = settings(max_examples=15, deadline=None, derandomize=True)


def explicit(model, kappa=None):
    Q = lyapunov.common_form(model)
    return lyapunov.lyapunov_function(model, Q, kappa or lyapunov.default_weight(model, Q), fmpq(1))


@pytest.mark.parametrize(
    ("service", "alpha", "beta", "kappa", "best_rate", "constant"),
    [
        (EXPONENTIAL, F(1, 2), 1, F(1), 1, 5.590209),
        (ERLANG, 3, -1, F(1), 1.31672, 4.866831),
        (HYPEREXPONENTIAL, F(1, 2), 1, F(4, 3), 0.409333, 4.142413),
        (FEEDBACK, F(1, 2), 1, F(22, 21), 0.478455, 5.957453),
    ],
)
def test_the_constants_are_the_known_optima(service, alpha, beta, kappa, best_rate, constant):
    model = queue(service, alpha, beta)
    function = explicit(model, rational(kappa))
    rate = lyapunov.critical_rate(model, function)
    assert rate == pytest.approx(best_rate, rel=1e-5)
    assert float(lyapunov.drift_constant(model, function, rational(rate / 2))) == pytest.approx(
        constant, rel=3e-5
    )


@given(models())
@quickly
def test_every_model_has_a_proved_drift_condition_and_none_beyond_the_optimum(model):
    function = explicit(model)
    rate = lyapunov.default_rate(model, function)
    excess, constant = (
        lyapunov.drift_excess(model, function, rate),
        lyapunov.drift_constant(model, function, rate),
    )
    assert excess.at(tight_point(model, function, rate)) / constant > fmpq(9998, 10000)
    assert is_nonnegative(constant * fmpq(999, 1000) - excess) is False
    assert lyapunov.drift_constant(model, function, rate * fmpq(21, 10)) is None
    points = (
        np.random.default_rng(0).normal(size=(500, model.dimension)) * np.geomspace(0.1, 100, 500)[:, None]
    )
    for power in (1, 2):
        bound = lyapunov.drift_constant(model, function, rate, power)
        assert lyapunov.drift_excess(model, function, rate, power)(points).max() <= float(bound) * (1 + 1e-9)


@given(models())
@quickly
def test_the_function_decays_exactly_above_the_critical_weight(model):
    critical = lyapunov.critical_weight(model, lyapunov.common_form(model))
    weights = [just_above(max(critical, 1e-3) * share) for share in (0.9, 1.1)]
    below, above = (lyapunov.critical_rate(model, explicit(model, weight)) for weight in weights)
    assert above > 0
    assert below < 0 or critical < 1e-3


@given(models(largest=3), st.lists(st.fractions(-1, 1, max_denominator=9), min_size=3, max_size=3))
@quickly
def test_the_polynomials_agree_with_the_statement_tree(model, point):
    point = point[: model.dimension]
    data = {name: fractions(getattr(model, name)) for name in ("alpha", "beta", "p", "v", "P")}
    instance = {**data, "sigma": np.vectorize(F, otypes=[object])(model.sigma).tolist(), "x": point}
    existence = subject("queue.lyapunov_a4_a7")
    values = read_instance(instance, existence.readers)
    scope = existence.scope(existence.milestone.clause("drift"), values, Effort(), replay=False)
    V, y = stated.lyapunov_a4(M, stated.Q, stated.kappa, stated.c2), exact(map(rational, point))
    assert [entry.rational for entry in scope.value(g(x))] == list(model.exact_drift(y))
    assert scope.value(V(x)).rational == explicit(model).at(y)
    assert scope.value(generator(g, noise, V, x)).rational == piecewise.generator(model, explicit(model)).at(
        y
    )


def test_positivity_is_decided_at_ties_and_just_past_them():
    first, second = piecewise.coordinates(2)
    tiny = fmpq(1, 10**30)
    assert is_nonnegative((first - second * 3 + 1) ** 2) is True
    assert is_nonnegative((first - second * 3 + 1) ** 2 - tiny) is False
    assert is_nonnegative((first + second) ** 2 + first * tiny) is False
    assert is_nonnegative(((first + second) * 3 + 1) ** 2 + first**2 - tiny) is False
    assert is_nonnegative(first**4) is None
    assert piecewise.cutoff(2).is_smooth(2)
    assert not piecewise.cutoff(2).is_smooth(3)


@given(st.lists(st.fractions(-3, 3, max_denominator=4), min_size=1, max_size=3), st.integers(-1, 1))
@settings(max_examples=100, deadline=None, derandomize=True)
def test_a_square_stays_nonnegative_unless_it_is_lowered(roots, shift):
    [total] = piecewise.coordinates(1)
    square = np.prod([(total - rational(root)) ** 2 for root in roots])
    assert is_nonnegative(square + fmpq(shift, 10**12)) is (shift >= 0)


@pytest.mark.parametrize("start", [F(-3, 2), F(-1, 3), F(0), F(2)])
def test_the_mean_after_one_step_matches_quadrature(start):
    model, step = queue(EXPONENTIAL, 3, -1), 0.25
    function = explicit(model) ** 2
    law = stats.norm(float(start) + step * model.drift(np.array([float(start)]))[0], (2 * step) ** 0.5)
    expected = integrate.quad(lambda y: function(np.array([[y]]))[0] * law.pdf(y), -12, 12, points=[-1, 0])[0]
    assert float(step_mean(model, function, exact([rational(start)]), fmpq(1, 4))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "admissible"),
    [
        ({}, True),
        ({"c1_breve": "999/1000"}, False),
        ({"c1": "2001/1000"}, False),
        ({"V": "x1^2 - 1/10"}, False),
        ({"V": "x1^2 + 1 - cos(x1)"}, False),
    ],
)
def test_a_given_lyapunov_function_is_established_at_equality_and_never_trusted(change, admissible):
    instance = keys(EXPONENTIAL, 1, 0, sigma=[[1]], V="x1^2", c1=2, c1_breve=1, ell=1, cl=1, x=[3])
    assert evaluated("lemma_a_1_generator", "generator", instance | change).admissible is admissible


@pytest.mark.parametrize("Q", [[[0, 0], [0, 0]], [[1, 1], [1, 1]]])
def test_a_singular_form_gives_no_lyapunov_function(Q):
    instance = keys(ERLANG, Q=Q, c1="1/10", c1_breve=9, ell=1, cl=9, x=[1, 0])
    assert not evaluated("lemma_a_1_generator", "generator", instance).admissible


def test_the_chain_is_stable_up_to_the_known_steps():
    switching, single = queue(SWITCHING, sigma=1), queue(EXPONENTIAL, 3)
    assert has_invariant_law(switching, fmpq(1, 4)) == (False, Grade.CERTIFIED)
    assert has_invariant_law(switching, fmpq(1, 5)) == (True, Grade.CERTIFIED)
    assert [has_invariant_law(single, fmpq(step, 100))[0] for step in (0, 130, 137)] == [False, True, False]


@given(models())
@quickly
def test_the_safe_step_is_never_found_unstable(model):
    assert has_invariant_law(model, safe_step(model))[0] is not False


def test_the_published_sign_is_refuted_for_every_q_and_not_only_for_that_of_the_witness():
    published = "queue.lyapunov_a4_a7.published"
    result = checked(published, effort=0.5)
    assert (result.verdict, result.counterexample.clause) == ("refuted", "cqlf_strict")
    assert result.counterexample.instance["d"] == 1
    replay = evaluate(subject(published), result.counterexample.instance, "cqlf_strict")
    assert (replay.admissible, replay.clauses[0].holds) == (True, False)
