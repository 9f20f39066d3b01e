"""The five verdicts, on a toy notion whose evaluator is made to misbehave in each way that matters."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

from lemmalab import (
    NAT,
    PROP,
    REAL,
    And,
    Definition,
    Grade,
    Milestone,
    NoMethod,
    Notion,
    Quantity,
    Some,
    Truth,
    Vector,
    Witness,
    assume,
    check,
    clause,
    evaluate,
    forall,
    log,
    norm,
    variables,
)
from lemmalab.witnesses.search.growth.trends import Trend, trend_of

x, y, C, limit = variables("x y C limit")
mean, Regular = Notion("mean", [x], REAL), Notion("Regular", [x], PROP)
POSITIVE = [x, assume("x_pos", 0 < x)]


def exact(x):
    return x


def simulated(x, effort):
    count = 400 * 4**effort.level
    draws = effort.generator().normal(float(x), float(x), count)
    return Quantity.estimated(
        draws.mean(), effort.z * draws.std() / np.sqrt(count), "simulation", Grade.STATISTICAL
    )


def searched(conclusion, rule=exact, binders=POSITIVE, regular=None, seed=0):
    milestone, witness = Milestone("toy", given=binders, conclusion=conclusion), Witness()
    witness.value(mean(x))(rule)
    if regular is not None:
        witness.value(Regular(x))(lambda: regular)
    witness.family(milestone)(lambda draw: draw.admissible(x, 0.01, 100, towards=[1e-9, 1e9]))
    return check(milestone, witness, seed=seed), milestone, witness


def test_a_counterexample_at_the_boundary_is_found_and_replays():
    result, milestone, witness = searched(mean(x) < Fraction(7, 3), binders=[*POSITIVE, x <= Fraction(7, 3)])
    assert (result.verdict, result.counterexample.instance) == ("refuted", {"x": "7/3"})
    replay = evaluate(milestone, result.counterexample.instance, witness)
    assert (replay.admissible, replay.clauses[0].holds) == (True, False)


@pytest.mark.parametrize("seed", range(5))
def test_noise_on_an_equality_neither_refutes_nor_supports(seed):
    assert searched(mean(x) <= x, simulated, seed=seed)[0].verdict == "inconclusive"


def test_a_statistical_violation_is_confirmed():
    result = searched(mean(x) <= x / 2, simulated)[0]
    assert (result.verdict, result.clauses[0].grade) == ("refuted", "statistical")


def test_a_hit_that_vanishes_on_refinement_is_no_refutation():
    def coarse(x, effort):
        return Quantity.estimated(float(x) * (3 if effort.level == 0 else 1), float(x) / 100, "solver")

    assert searched(mean(x) <= 2 * x, coarse)[0].verdict == "supported"


def test_a_hit_that_cannot_be_confirmed_is_suspect():
    def fragile(x, effort):
        if effort.level:
            raise NoMethod("too fine")
        return Quantity.estimated(3 * float(x), float(x) / 100, "solver")

    assert searched(mean(x) <= 2 * x, fragile)[0].verdict == "suspect"


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 0.0])
def test_a_nan_an_overflow_or_an_underflow_is_never_a_pass(value):
    assert searched(mean(x) <= x, lambda: Quantity.estimated(value, 0, "solver"))[0].verdict == "inconclusive"


@pytest.mark.parametrize(
    ("regular", "verdict"),
    [
        (Truth(True), "refuted"),
        (Truth.sampled("grid"), "suspect"),
        (Truth(None), "inconclusive"),
        (Truth(False), "inconclusive"),
    ],
)
def test_a_violation_is_worth_what_its_hypotheses_are(regular, verdict):
    binders = [*POSITIVE, assume("regular", Regular(x))]
    assert searched(mean(x) <= x / 2, binders=binders, regular=regular)[0].verdict == verdict


def test_an_unwitnessed_clause_is_no_pass():
    assert searched(Regular(x))[0].verdict == "inconclusive"
    result = searched(And(clause("regular", Regular(x)), clause("bound", mean(x) <= 2 * x)))[0]
    assert result.verdict == "supported"
    assert [(c.verdict, c.grade) for c in result.clauses] == [
        ("inconclusive", "none"),
        ("supported", "certified"),
    ]


def test_a_constant_that_levels_off_is_reported_and_not_taken_for_a_violation():
    result = searched(1000 * mean(x) <= C * (x + 10**6), binders=[Some(C), *POSITIVE])[0]
    assert result.verdict == "supported"
    assert 990 < float(result.clauses[0].constant.least.value) <= 1000


@pytest.mark.parametrize("growth", [mean(x), log(1 + mean(x)), 1 / mean(x)])
def test_a_constant_that_keeps_growing_is_suspect(growth):
    assert searched(growth <= C, binders=[Some(C), *POSITIVE])[0].verdict == "suspect"


def test_a_need_that_is_lost_in_its_error_is_not_reported_as_the_least_constant():
    def blurred_far_out(x):
        return Quantity.between(0, 1000, "cancellation") if float(x) > 10 else x / (1 + x)

    result = searched(mean(x) <= C, blurred_far_out, binders=[Some(C), *POSITIVE])[0]
    assert 0.5 < float(result.clauses[0].constant.least.value) < 1


def test_growth_is_not_excused_by_errors_that_swamp_the_end_of_a_ray():
    def blurred_at_the_end(x):
        return Quantity.between(0, 100 * x, "cancellation") if float(x) > 1e12 else x

    assert searched(mean(x) <= C, blurred_at_the_end, binders=[Some(C), *POSITIVE])[0].verdict == "suspect"


def test_a_constant_may_grow_with_what_stands_before_it():
    assert searched(mean(x) <= C, binders=[*POSITIVE, Some(C)])[0].verdict == "supported"


def test_a_constant_that_cannot_help_does_not_save_the_claim():
    assert searched(mean(x) <= C * (x - x), binders=[Some(C), *POSITIVE])[0].verdict == "refuted"


def test_a_quadratic_constant_is_solved_for():
    _, milestone, witness = searched(mean(x) <= C + C**2, binders=[Some(C), *POSITIVE])
    value = evaluate(milestone, {"x": 12}, witness).clauses[0]
    assert (value.holds, value.rhs.value) == (None, "2")
    assert float(value.least_constant.value) == pytest.approx(3, rel=1e-4)


@pytest.mark.parametrize(
    ("claim", "verdict"), [(mean(x) ** 2 <= x / 10, "supported"), (mean(x) <= x**2, "suspect")]
)
def test_an_open_threshold_excuses_large_values_only(claim, verdict):
    assert searched(claim, binders=[Some(limit), *POSITIVE, x <= limit])[0].verdict == verdict


def test_a_sampled_quantifier_in_a_hypothesis_is_named():
    result = searched(mean(x) <= 2 * x, binders=[*POSITIVE, assume("above", forall(y, 0 <= x + y**2))])[0]
    assert result.clauses[0].sampled_hypotheses == ["above"]


@given(st.integers(2, 50), st.integers(1, 1000))
def test_a_need_that_converges_geometrically_does_not_keep_growing(ratio, ceiling):
    needs = [Quantity.of(ceiling * (1 - Fraction(1, ratio) ** step)) for step in range(6)]
    assert trend_of(needs) is Trend.LEVELS
    assert trend_of([Quantity.of(ceiling + ratio * step) for step in range(6)]) is Trend.GROWS


def test_a_dropped_hypothesis_is_not_called_idle_where_no_method_reaches_beyond_it():
    def only_positive(x):
        if x.sign() != 1:
            raise NoMethod("x must be positive")
        return x

    result, milestone, witness = searched(mean(x) <= 2 * x, only_positive)
    assert result.verdict == "supported"
    assert check(milestone.without("x_pos"), witness).verdict == "inconclusive"


def test_a_chain_of_inequalities_to_a_variable_with_no_value_is_not_taken_for_met():
    milestone = Milestone("chain", given=[x, y, limit, x <= y, y <= limit, limit <= 1], conclusion=x <= 1)
    assert evaluate(milestone, {"x": 5, "y": 5}).admissible is None


def test_a_ray_stops_where_it_changes_a_dimension_that_the_constant_may_depend_on():
    [d] = variables("d", NAT)
    [u] = variables("u", Vector(d))
    milestone = Milestone("norms", given=[d, Some(C), u], conclusion=d * norm(u) <= C * norm(u))
    witness = Witness()
    witness.family(milestone)(lambda draw: draw.give(u=[1] * draw.count("size", 1, 4, towards=[300])))
    assert check(milestone, witness, effort=0.2).verdict == "supported"


def test_definitions_that_each_use_the_two_before_are_evaluated_once_each():
    calls, witness = [], Witness()
    witness.value(mean(x))(lambda x: calls.append(x) or x)
    chain = [Definition(f"c{n}", [x], mean(x)) for n in range(2)]
    for n in range(2, 12):
        chain.append(Definition(f"c{n}", [x], chain[-1](x) + chain[-2](x)))
    milestone = Milestone("chain", given=[y], conclusion=chain[-1](y) <= chain[-1](2 * y))
    value = evaluate(milestone, {"y": 1}, witness).clauses[0]
    assert (value.lhs.value, value.rhs.value, len(calls)) == ("144", "288", 2)
