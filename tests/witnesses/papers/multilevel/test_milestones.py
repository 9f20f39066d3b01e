import json
from fractions import Fraction

import pytest
from checks import (
    CASES,
    assert_case_agrees,
    assert_tightened_bound_fails,
    assert_verdict_is_right,
    case_id,
    cases,
    checked,
    subject,
)

from lemmalab.statements.papers.catalogue import collection
from lemmalab.statements.papers.convex_a1 import goals as first_order
from lemmalab.statements.papers.convex_a2 import goals as second_order
from lemmalab.statements.papers.langevin.multilevel import ca, gamma0
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.papers.multilevel.costs import geometric_series
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.replay import evaluate
from lemmalab.witnesses.verdicts.settings import Settings

MILESTONES = {
    each.id: each
    for each in (*collection("general").milestones, *first_order.MILESTONES, *second_order.MILESTONES)
}
VERDICTS = json.loads((CASES / "verdicts.json").read_text())
REQUIRED = [name for name in VERDICTS if name in MILESTONES or name.startswith("general")]
TRUE = [name for name in REQUIRED if VERDICTS[name] == "true"]
REFERENCES = [
    case
    for name in ("general", "convex_a1", "convex_a2")
    for case in cases(name)
    if case["milestone"] in MILESTONES
]
LIGHT = 0.25
ORNSTEIN = {"b": ["-x1"], "sigma": 1, "f": "x1", "x0": [0], "alpha": 1, "c1": "Abs(x1)", "eta0": "1/2"}
TUNED = ORNSTEIN | {"gamma0": "1/2", "a": 2, "delta": 1, "c2": "3/10", "c3": 1, "c4": "41/25", "r0": 1}


def sides(milestone_id, label, instance):
    evaluation = evaluate(subject(milestone_id), instance, label)
    found = evaluation.clauses[0]
    assert found.lhs is not None, found.note
    return float(found.lhs.value), float(found.rhs.value), evaluation


@pytest.mark.parametrize("case", REFERENCES, ids=case_id)
def test_a_reference_case_agrees_and_its_hypotheses_are_established(case):
    assert_case_agrees(case)
    assert evaluate(subject(case["milestone"]), case["instance"], case["clause"]).admissible is True


@pytest.mark.parametrize("name", REQUIRED)
def test_the_verdict_is_right(name):
    assert MILESTONES[name].expected is (name in TRUE)
    assert_verdict_is_right(name, effort=LIGHT if name in TRUE else 1.0)


@pytest.mark.parametrize(
    ("name", "label"),
    [(name, each.label) for name in TRUE for each in MILESTONES[name].clauses if each.main.is_comparison],
)
def test_a_tightened_bound_fails(name, label):
    assert_tightened_bound_fails(name, label, effort=LIGHT)


@pytest.mark.parametrize("name", [name for name in TRUE if MILESTONES[name].clauses[-1].label == "cost"])
def test_a_cost_bound_is_shown_for_all_values(name):
    assert checked(name, effort=LIGHT).clauses[-1].grade == "symbolic"


@pytest.mark.parametrize(
    "false",
    [
        MILESTONES["convex_a1.theorem_2_2.printed"],
        MILESTONES["convex_a1.theorem_2_2_refined.printed"],
        MILESTONES["general.display_28"].without("T0_pos"),
        MILESTONES["general.display_28"].without("a_range"),
        MILESTONES["convex_a1.theorem_2_2"].without("step_bound"),
        MILESTONES["general.theorem_2_1_ii"].variant(
            "cheaper", replacing={ca.body.children[2]: Fraction(12, 5)}
        ),
        MILESTONES["convex_a2.theorem_2_3"].variant("cheaper", replacing={gamma0 * second_order.alpha: 1}),
    ],
    ids=lambda milestone: milestone.id,
)
def test_a_false_cost_bound_gets_no_proof(false):
    assert geometric_series(false.clause("cost")) is None


@pytest.mark.parametrize("name", ["general.display_28", "general.theorem_2_1_ii", "convex_a1.theorem_2_2"])
def test_the_facts_about_the_schedule_hold(name):
    original = subject(name)
    facts = Subject(original.milestone.of_constants(), original.witness)
    assert check(facts, Settings(0)).verdict == "supported"


def test_the_fitted_orders_in_eps_are_the_claimed_ones():
    orders = {plot.clause: plot.order for plot in checked("convex_a2.theorem_2_3", effort=LIGHT).plots}
    assert (orders["cost"].fitted, orders["cost"].claimed) == pytest.approx((-2, -2), abs=0.01)
    assert (orders["error"].fitted, orders["error"].claimed) == pytest.approx((1, 1), abs=0.05)


@pytest.mark.parametrize(
    ("eps", "levels"), [(Fraction(1, 2**20), 20), (Fraction(10**30 - 1, 10**30 * 2**20), 21)]
)
def test_the_number_of_levels_jumps_exactly_at_a_power_of_two(eps, levels):
    instance = TUNED | {"a": 1, "t_frak": 3, "eps": eps, "tau": 0}
    cost, _, _ = sides("general.theorem_2_1_ii", "cost", instance)
    assert cost == pytest.approx(float(6 * levels**2 * (1 + 1.5 * levels) / eps**2), rel=1e-12)


def test_the_error_is_proportional_to_eps_down_to_1e_minus_12():
    instance = TUNED | {"t_frak": "8/3", "eps": "1e-12", "tau": 28}
    error, accuracy, _ = sides("general.theorem_2_1_ii", "error", instance)
    assert error / accuracy == pytest.approx(0.6626, abs=1e-4)


def test_near_critical_noise_the_constant_one_does_not_serve():
    instance = {"b": ["-x1/100"], "sigma": "1 + 0.14124*x1", "f": "x1", "x0": [0], "c1": "Abs(x1)"}
    instance |= {"alpha": "1/100", "eta0": "1/2", "gamma0": "1/2", "a": 1, "delta": 1, "r0": 1, "eps": "1/2"}
    horizon = 100 * Fraction("1780.225") ** 2
    instance |= {"c2": "1248.003", "c3": 1, "c4": "1780.225", "t_frak": horizon, "tau": horizon}
    error, accuracy, evaluation = sides("general.theorem_2_1_ii", "error", instance)
    assert evaluation.admissible is True
    assert error / accuracy == pytest.approx(1.620, abs=1e-3)


def test_a_curved_drift_has_its_known_error():
    instance = {
        "b": ["-x1 - tanh(x1)/2"],
        "sigma": 1,
        "f": "Abs(x1)",
        "x0": [0],
        "gamma0": "2/9",
        "eps": "0.6",
    }
    error, accuracy, evaluation = sides("convex_a1.theorem_2_2", "error", instance)
    assert evaluation.admissible is True
    assert error / accuracy == pytest.approx(0.137, rel=0.03)


def test_the_real_estimator_has_the_error_that_the_recursion_finds():
    """A second coordinate, which f all but ignores, puts the model out of the recursion's reach."""
    line = {"b": ["-x1 - tanh(x1)/2"], "f": "x1", "x0": [1]}
    plane = {"b": [*line["b"], "-x2"], "f": "x1 + x2/1000000", "x0": [1, 0]}
    rest = {"sigma": 1, "gamma0": "1/4", "R": 1, "tau": "1/3", "T0": 9, "a": 2, "alpha": 1, "c2": 9, "c4": 9}
    found = [
        evaluate(subject("general.proposition_3_3"), each | rest, patience=1).clauses[0].lhs
        for each in (line, plane)
    ]
    assert [each.grade for each in found] == ["numerical", "statistical"]
    assert (
        abs(float(found[0].value) - float(found[1].value))
        < float(found[1].error)
        < float(found[1].value) / 10
    )


def test_at_a_tiny_eps_simulated_levels_agree_with_those_on_a_grid():
    line = {"b": ["-x1 - tanh(x1)/2"], "f": "sqrt(1 + x1^2)", "x0": [0], "sigma": "1/2"}
    plane = line | {"b": [*line["b"], "-x2"], "f": "sqrt(1 + x1^2) + x2/1000000", "x0": [0, 0]}
    rest = {"gamma0": "1/8", "eps": "1e-7"}
    on_grid, simulated = (
        evaluate(subject("convex_a2.theorem_2_3"), each | rest, "error", patience=0).clauses[0].lhs
        for each in (line, plane)
    )
    assert (on_grid.grade, simulated.grade) == ("numerical", "statistical")
    errors = float(on_grid.error) + float(simulated.error)
    assert abs(float(on_grid.value) - float(simulated.value)) < errors < float(on_grid.value) / 5


@pytest.mark.parametrize(
    "name", ["general.theorem_2_1_ii.without_eps_lt_one", "convex_a1.theorem_2_2_refined.without_noise_bound"]
)
def test_an_error_on_a_constant_function_refutes_whatever_the_constant(name):
    assert checked(name).verdict == "refuted"


def test_past_the_range_of_doubles_only_a_closed_form_gives_a_number():
    instance = {"sigma": 1, "f": "x1", "x0": [0], "gamma0": "1/8", "eps": "1e-170"}
    affine, curved = (
        evaluate(subject("convex_a2.theorem_2_3"), instance | {"b": [b]}, "error").clauses[0]
        for b in ("-x1", "-x1 - tanh(x1)")
    )
    assert affine.lhs.grade == "certified"
    assert curved.lhs is None and "1e100" in curved.note


def test_a_norm_under_gaussian_laws_has_the_bias_that_its_closed_form_gives():
    instance = ORNSTEIN | {"b": ["-x1", "-x2"], "f": "sqrt(x1**2 + x2**2)", "c1": "sqrt(x1**2 + x2**2) + 2"}
    instance |= {"x": [0, 0], "x0": [0, 0], "gamma": "1/2", "m": 1, "tau": "1/2", "T": 1}
    bias, _, evaluation = sides("general.lemma_3_1", "bias", instance)
    assert evaluation.admissible is True
    assert bias == pytest.approx((3.141592653589793 / 2) ** 0.5 * ((2 / 3) ** 0.5 - 0.5**0.5), rel=1e-10)


def test_an_empty_window_counts_as_zero_and_is_marked_as_junk():
    instance = TUNED | {"f": "x1 + 7", "a": 1, "c2": 1, "c4": 2, "t_frak": 4, "eps": 1, "tau": 0}
    error, _, evaluation = sides("general.theorem_2_1_ii.without_eps_lt_one", "error", instance)
    assert (error, evaluation.admissible) == (7, True)
    assert "an average over an empty window is 0" in evaluation.clauses[0].junk


def test_a_reversed_window_is_averaged_forwards():
    instance = ORNSTEIN | {"gamma0": "1/2", "R": 0}
    forwards, backwards = (
        sides("general.display_32", "variance_split", instance | {"tau": tau, "horizons": [end]})[0]
        for tau, end in ((-1, "9/4"), ("9/4", -1))
    )
    assert forwards == backwards > 0


def test_the_two_statements_with_no_published_lean_are_marked():
    marked = {each.id for each in MILESTONES.values() if each.reconstructed and each.parent is None}
    assert marked == {"general.theorem_2_1_i", "convex_a2.theorem_2_3_refined"}


@pytest.mark.parametrize("key", ["c2", "c4"])
@pytest.mark.parametrize(
    "case",
    [case for case in REFERENCES if len(case["instance"].get("b", ())) == 2 and "c2" in case["instance"]],
    ids=case_id,
)
def test_in_the_plane_a_constant_just_below_its_supremum_is_not_established(case, key):
    """These cases take the supremum over a grid and raise it by 2%."""
    instance = case["instance"] | {key: case["instance"][key] * Fraction(97, 100)}
    assert evaluate(subject(case["milestone"]), instance, case["clause"]).admissible is not True
