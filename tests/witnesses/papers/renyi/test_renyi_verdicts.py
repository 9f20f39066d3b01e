from decimal import Decimal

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

from lemmalab.statements.core.arithmetic import real
from lemmalab.statements.papers.catalogue import collection
from lemmalab.statements.papers.renyi import program, setting
from lemmalab.statements.papers.renyi.comparison import comparison
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.papers.renyi.finiteness import tails_are_gaussian
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.replay import evaluate
from lemmalab.witnesses.verdicts.settings import Settings

REQUIRED = {name: truth == "true" for name, truth in cases("verdicts").items() if name.startswith("renyi.")}
ORIGINALS = [milestone for milestone in collection("renyi").milestones if milestone.parent is None]
NUMERICAL = [
    (milestone.id, clause.label)
    for milestone in ORIGINALS
    for clause in milestone.clauses
    # No factor tightens an equality with 0, so that one has a test of its own.
    if clause.main.is_comparison and clause.label != "terminates"
]


@pytest.mark.parametrize("case", cases("renyi"), ids=case_id)
def test_reference_case_agrees_within_the_stated_error(case):
    assert_case_agrees(case)
    found = evaluate(subject(case["milestone"]), case["instance"], case["clause"]).clauses[0].lhs
    reference = Decimal(case["lhs"])
    rounding = Decimal(5).scaleb(reference.as_tuple().exponent - 1) if reference else 0
    assert abs(Decimal(found.value) - reference) <= Decimal(found.error) + rounding


@pytest.mark.parametrize(
    "name",
    [*REQUIRED, "renyi.ideal_rgo_identification.without_step", "renyi.ennreal_transfer.without_integrable"],
)
def test_verdict_is_right(name):
    assert subject(name).milestone.expected == REQUIRED.get(name, False)
    assert_verdict_is_right(name)


@pytest.mark.parametrize(("name", "label"), NUMERICAL)
def test_tightened_bound_fails(name, label):
    assert_tightened_bound_fails(name, label)


def test_a_sampler_that_may_never_accept_is_refuted():
    original = subject("renyi.clipped_gradient_program")
    claim = original.milestone.clause("terminates").claim
    endless = original.milestone.variant("endless", replacing={claim: 0 < program.never})
    result = check(Subject(endless, original.witness), Settings(effort=0.1))
    assert result.counterexample.clause == "terminates"


def test_finiteness_is_shown_for_all_instances_only_under_the_step_condition():
    grades = {clause.label: clause.grade for clause in checked(comparison.id).clauses}
    assert [*grades.values()].count("symbolic") == 6 and grades["forward"] == "numerical"
    for dropped in ("step", "lipschitz"):
        assert tails_are_gaussian(comparison.without(dropped).clause("forward_integrable")) is None


def test_only_measurability_goes_unwitnessed():
    ungraded = [c for milestone in ORIGINALS for c in checked(milestone.id).clauses if c.grade == "none"]
    assert len(ungraded) == 7
    assert all(c.label.endswith("_measurable") and "measurability" in c.note for c in ungraded)


def test_the_exponent_exceeds_the_level_as_claimed():
    original = subject(comparison.id)
    assert check(Subject(comparison.of_constants(), original.witness)).verdict == "supported"


def test_a_dropped_integrability_hypothesis_is_missed():
    original = subject("renyi.exponential_domination")
    result = check(Subject(original.milestone.without("integrable"), original.witness))
    assert result.verdict == "refuted"


def test_an_altered_estimator_gets_no_value_from_the_rules_of_the_original():
    halved = comparison.variant("halved", replacing={setting.W: setting.W / real(2)})
    instance = {"f": "x1**2/2", "eta": "1/100", "beta": 1, "B": 1, "ell": 2, "x0": [0], "xp": [0]}
    found = evaluate(Subject(halved, subject(comparison.id).witness), instance, "forward").clauses[0]
    assert (found.lhs, found.holds) == (None, None)
