import pytest
from checks import CASES

from lemmalab import (
    NAT,
    PROP,
    REAL,
    And,
    Eq,
    Fin,
    Fn,
    Matrix,
    Milestone,
    Notion,
    Sum,
    Var,
    Vector,
    assume,
    check,
    entry,
    evaluate,
    forall,
    milestones,
    norm,
    variables,
)

d = Var("d", NAT)
u, A, weights = Var("u", Vector(d)), Var("A", Matrix(d)), Var("w", Fn(Fin(d), REAL))
i, j = variables("i j", Fin(d))


def checked(*parts):
    *given, conclusion = parts
    named = [part if isinstance(part, Var) else assume(f"h{at}", part) for at, part in enumerate(given)]
    return check(Milestone("m", given=named, conclusion=conclusion))


@pytest.mark.parametrize("milestone", milestones(CASES / "structured.py"), ids=lambda m: m.id)
def test_a_structured_statement_gets_its_verdict_and_its_counterexample_replays(milestone):
    result = check(milestone)
    assert result.verdict in (["supported"] if milestone.expected else ["refuted", "suspect"])
    if (found := result.counterexample) is not None:
        replay = evaluate(milestone, found.instance, clause=found.clause)
        assert (replay.admissible, replay.clauses[0].holds) == (True, False)


def test_a_counterexample_has_the_smallest_size():
    assert checked(d, u, Sum(abs(u(i)), i) ** 2 <= 2 * norm(u) ** 2).counterexample.instance["d"] == 3


def test_a_failure_in_thousands_of_dimensions_is_found_and_written_in_runs():
    found = checked(d, u, Sum(abs(u(i)), i) <= 50 * norm(u)).counterexample.instance
    assert found["d"] > 2500
    assert len(found["u"]) <= 3


def test_supported_says_what_was_searched():
    searched = checked(d, u, i, abs(u(i)) <= norm(u)).searched
    assert "sizes up to" in searched


def test_hypotheses_that_leave_only_degenerate_instances_earn_no_support():
    result = checked(d, A, forall(i, j, Eq(i, j)), i, j, Eq(entry(A, i, j), entry(A, j, i)))
    assert result.verdict == "inconclusive"
    assert "degenerate" in result.clauses[0].note


def test_a_notion_with_no_meaning_blocks_only_what_rests_on_it():
    Mystery = Notion("Mystery", [u], PROP)
    assert checked(d, u, And(Mystery(u), norm(u) <= 100)).verdict == "refuted"
    assert checked(d, u, And(Mystery(u), 0 <= norm(u))).verdict == "inconclusive"
    assert checked(d, u, Mystery(u), norm(u) <= 100).verdict == "inconclusive"
