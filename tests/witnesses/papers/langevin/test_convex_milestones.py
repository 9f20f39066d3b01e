"""The milestones of the two convex collections, their goals apart."""

from fractions import Fraction

import pytest
from checks import (
    assert_case_agrees,
    assert_tightened_bound_fails,
    assert_verdict_is_right,
    case_id,
    cases,
    checked,
    subject,
)

from lemmalab.statements.mathlib.functions import exp
from lemmalab.statements.papers.catalogue import collection
from lemmalab.statements.papers.langevin.symbols import alpha, t
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.papers.langevin.contraction import contracts_on_every_path
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.replay import evaluate
from lemmalab.witnesses.verdicts.settings import Settings

LIGHT = 0.25


def is_ours(name):
    return "theorem" not in name and "remark" not in name


MILESTONES = [m for name in ("convex_a1", "convex_a2") for m in collection(name).milestones if is_ours(m.id)]
CASES = [case for name in ("convex_a1", "convex_a2") for case in cases(name) if is_ours(case["milestone"])]
SOUND = [m for m in MILESTONES if m.expected and (m.parent is None or m.id.endswith("corrected"))]
CLAUSES = [(m.id, clause.label) for m in SOUND for clause in m.clauses if clause.main.is_comparison]
ROTATION = {"b": ["-3*x1/5 + 4*x2/5", "-4*x1/5 - 3*x2/5"], "sigma": 1, "gamma": "3/10"}


def sides(name, label, **instance):
    found = evaluate(subject(name), instance, label).clauses[0]
    return float(found.lhs.value), float(found.rhs.value)


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_a_reference_case_agrees_and_its_hypotheses_are_established(case):
    assert_case_agrees(case)
    assert evaluate(subject(case["milestone"]), case["instance"], case["clause"]).admissible is True


@pytest.mark.parametrize("name", [m.id for m in MILESTONES if m.expected])
def test_a_true_statement_is_supported(name):
    assert_verdict_is_right(name, effort=LIGHT)


@pytest.mark.parametrize("name", [m.id for m in MILESTONES if not m.expected])
def test_a_false_statement_is_refuted_by_an_instance_that_replays(name):
    assert_verdict_is_right(name, effort=0.5)
    assert checked(name, effort=0.5).verdict == "refuted"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_rate_alpha_falls_on_other_seeds_and_takes_no_other_clause_with_it(seed):
    verdicts = {
        clause.label: clause.verdict for clause in checked("convex_a1.lemma_5_1_ii", seed, 0.5).clauses
    }
    assert verdicts == {"l2_contraction": "supported", "w2_contraction": "refuted", "w2_dirac": "supported"}


@pytest.mark.parametrize(("name", "label"), CLAUSES)
def test_a_tightened_bound_fails(name, label):
    assert_tightened_bound_fails(name, label, effort=LIGHT)


def test_the_l2_contraction_is_proved_up_to_its_true_rate_and_no_further():
    lemma = subject("convex_a1.lemma_5_1_ii").milestone

    def proof_at(rate):
        faster = lemma.variant("faster", replacing={exp(-alpha * t): exp(-(rate * alpha) * t)})
        return contracts_on_every_path(faster.clause("l2_contraction"))

    assert checked("convex_a1.lemma_5_1_ii.corrected", effort=LIGHT).clauses[0].grade == "symbolic"
    assert proof_at(Fraction(3, 2)) and proof_at(Fraction(8, 5)) is None
    assert contracts_on_every_path(lemma.without("contraction").clause("l2_contraction")) is None


@pytest.mark.parametrize(
    ("name", "label", "true_order", "claimed"),
    [
        ("convex_a1.prop_5_2", "w1", 1, 0.5),
        ("convex_a2.prop_5_2", "w1", 1, 1),
        ("convex_a2.prop_5_1_ii", "strong_error", 2, 2),
        ("convex_a2.lemma_5_2_ii", "one_step", 3, 3),
    ],
)
def test_the_fitted_order_is_set_beside_the_claimed_one(name, label, true_order, claimed):
    order = next(plot.order for plot in checked(name, effort=LIGHT).plots if plot.clause == label)
    assert (order.fitted, order.claimed) == pytest.approx((true_order, claimed), abs=0.08)


def test_the_least_universal_constant_of_h4_is_found():
    constant = checked("convex_a2.lemma_5_1_iii").clauses[1].constant
    assert float(constant.least.value) == pytest.approx((2 + 3**0.5) ** 2, rel=0.02)
    assert constant.rays and not any(ray.grows for ray in constant.rays)


@pytest.mark.parametrize("name", [m.id for m in MILESTONES if m.properties])
def test_the_constants_have_their_stated_properties(name):
    original = subject(name)
    result = check(Subject(original.milestone.of_constants(), original.witness), Settings(0, 0.1))
    assert result.verdict == "supported"


@pytest.mark.parametrize("hypothesis", ["lipschitz", "contraction", "gamma_pos"])
def test_the_families_go_beyond_a_hypothesis_that_is_dropped(hypothesis):
    original = subject("convex_a1.lemma_5_1_i")
    result = check(Subject(original.milestone.without(hypothesis), original.witness), Settings(0, 0.5))
    assert result.verdict == "refuted"


def test_alpha_and_L_are_derived_and_the_top_step_is_admissible():
    instance = {"b": ["-x1 + 2*x2", "-2*x1 - x2"], "sigma": 1, "gamma": "1/10", "xstar": [0, 0]}
    assert evaluate(subject("convex_a2.prop_5_2"), instance).admissible is True
    assert evaluate(subject("convex_a2.prop_5_2"), instance | {"gamma": "0.1000001"}).admissible is False


def test_constants_that_are_only_enclosed_are_derived_and_then_established():
    size = 60
    b = [f"-3*x{i}" + (f" + x{i - 1}" if i > 1 else "") for i in range(1, size + 1)]
    instance = {"b": b, "sigma": 1, "gamma": "1/20", "xstar": [0] * size}
    assert evaluate(subject("convex_a1.lemma_5_1_i"), instance, "stationary_moment").admissible is True


def test_a_supremum_that_the_instance_misstates_is_named():
    instance = ROTATION | {"xstar": [0, 0], "grad_norm": 1}
    found = evaluate(subject("convex_a2.prop_5_2"), instance)
    assert found.admissible is False and "grad_norm is given as 1" in found.clauses[0].note


def test_a_hypothesis_that_is_only_searched_leaves_the_instance_open():
    instance = {
        "b": ["-3*x1 + Abs(x1)*tanh(x1)"],
        "alpha": 1,
        "L": 5,
        "sigma": 1,
        "gamma": "1/50",
        "xstar": [0],
    }
    found = evaluate(subject("convex_a1.prop_5_2"), instance)
    assert (found.admissible, found.clauses[0].holds) == (None, True)
    assert set(found.unestablished_hypotheses) == {"lipschitz", "contraction"}


def test_a_step_beyond_every_method_gives_a_reason_and_no_number():
    instance = {"b": ["-x1 - tanh(x1)"], "sigma": 1, "gamma": "1e-9", "xstar": [0]}
    found = evaluate(subject("convex_a1.prop_5_2"), instance).clauses[0]
    assert found.lhs is None and "too many steps" in found.note


def test_the_misprinted_norms_fail_by_one_part_in_four_thousand():
    instance = {
        "b": ["-2*x1 + (500/3)*(cos(3*x1/500) - 1)"],
        "sigma": 10_000,
        "gamma": "1e-4",
        "x": [-5],
        "y": [0],
    }
    found = sides("convex_a2.lemma_5_2_ii.printed", "one_step", **instance)
    assert found == pytest.approx((25.004338, 24.997855), abs=1e-6)


def test_the_printed_c1_fails_at_time_zero():
    instance = {"b": ["-x1"], "sigma": "1/10", "gamma": "1/2", "x0": [0], "x": ["1/2"], "n": 0, "f": "x1"}
    assert sides("convex_a1.prop_2_1.printed", "h1", **instance) == pytest.approx((0.5, 0.35))
