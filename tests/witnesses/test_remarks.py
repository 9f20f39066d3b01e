"""What a verdict says beside itself: why there is no instance, junk values, and untested hypotheses."""

import gc
from pathlib import Path

import pytest

from lemmalab import Milestone, Var, Witness, assume, check, run
from lemmalab.inputs.claims import claim_of
from lemmalab.pipeline import try_one
from lemmalab.witnesses.verdicts.settings import Settings


def tried(formula, *given, nat=(), ablate=False):
    return try_one(claim_of(formula, given, nat, [], "real"), Settings(), ablate=ablate).results[0]


def test_a_tie_with_a_huge_power_does_not_hang():
    assert tried("x**p <= exp(c)", "x > 2", "p <= c/log(x)").verdict == "supported"


def test_hypotheses_with_a_far_solution_are_not_called_vacuous():
    assert tried("x > 600", "exp(x) = x^100", "x > 2").verdict == "supported"
    assert tried("x > 700", "exp(x) = x^100", "x > 2").verdict == "refuted"


@pytest.mark.parametrize(("most", "verdict"), [(0, "vacuous"), (5, "inconclusive")])
def test_a_family_that_misses_the_hypotheses_is_vacuous_only_if_they_conflict(most, verdict):
    x, witness = Var("x"), Witness()
    claim = Milestone("m", given=[x, assume("low", 1 < x), assume("high", x < most)], conclusion=x <= x**2)
    witness.family(claim, draws=10)(lambda draw: draw.give(x=draw.uniform("x", -2, -1)))
    [clause] = check(claim, witness).clauses
    assert (clause.verdict, clause.is_unwitnessed) == (verdict, False)


@pytest.mark.parametrize(
    ("formula", "given", "junk"),
    [
        ("log(x^2) = 2*log(x)", ["x != 0"], ["log x = log |x|"]),
        ("(7*x - 22)/(7*x - 22) <= 1", [], ["x/0 = 0"]),
        ("log(x^2) = 2*log(x)", ["x > 0"], []),
        ("x = 0 or x/x = 1", [], []),
        ("Sum(k, (k, 1, n)) = n*(n + 1)/2", [], []),
    ],
)
def test_support_through_a_junk_value_says_so(formula, given, junk):
    result = tried(formula, *given, nat=["n"] * ("Sum" in formula))
    assert (result.verdict, result.clauses[0].junk) == ("supported", junk)
    assert any("undefined on paper" in note for note in result.notes) == bool(junk)


def test_a_hypothesis_that_no_instance_broke_is_not_tested():
    example = Path(__file__).parents[2] / "examples" / "witness.py"
    [result] = run(f"{example}:transport", ablate=True, jobs=1, effort=0.2).results
    meanings = {ablation.hypothesis: ablation.meaning for ablation in result.ablations}
    assert meanings["supported"].startswith("not tested")


def test_a_spare_hypothesis_that_few_points_break_is_tested():
    result = tried("Sum(1/k^2, (k, 1, n)) + sin(x)*sin(n*x) <= 3", "7*x != 22", nat=["n"], ablate=True)
    assert [ablation.meaning for ablation in result.ablations] == ["no sign that it is needed"]


def test_a_check_leaves_the_callers_collector_as_it_was():
    before, x = gc.get_threshold(), Var("x")
    check(Milestone("toy", given=[x], conclusion=x < 0))
    assert gc.get_threshold() == before
