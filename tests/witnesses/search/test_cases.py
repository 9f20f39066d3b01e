"""Statements whose premises lie inside the claim."""

import pytest
from grounded_values import verdict_of

from lemmalab import NAT, PROP, REAL, And, Eq, Fn, Iff, Milestone, Not, Var, exists, forall, lam
from lemmalab.statements.core.logic import TRUE
from lemmalab.statements.core.sorts import SetOf
from lemmalab.statements.mathlib import bounds, functions as fn
from lemmalab.witnesses.grounding.cases import cases_of

n, k, u, x, c = Var("n", NAT), Var("k", NAT), Var("u", Fn(NAT, NAT)), Var("x"), Var("c")
SQUARING = And(Eq(u(0), 2), forall(n, Eq(u(n + 1), u(n) ** 2 + 1)))


def test_a_recurrence_on_one_side_of_an_equivalence_defines_its_sequence():
    assert verdict_of(Iff(forall(u, SQUARING, u(3) < 677), TRUE)) == "refuted"
    assert verdict_of(Iff(forall(u, SQUARING, u(3) <= 677), TRUE)) != "refuted"
    assert verdict_of(Not(exists(u, SQUARING))) == "refuted"


@pytest.mark.parametrize(("greatest", "is_false"), [(26, True), (677, False)])
def test_a_set_that_a_hypothesis_defines_is_looked_into(greatest, is_false):
    S = Var("S", SetOf(NAT))
    values = fn.set_of(k, exists(u, And(SQUARING, Eq(k, u(3)))))
    for claim in (bounds.IsGreatest(S, greatest), Eq(bounds.sSup(S), greatest)):
        assert (verdict_of(S, Eq(S, values), claim) == "refuted") == is_false


def test_a_wrong_member_of_an_answer_set_is_tried():
    f, solves = Var("f", Fn(REAL, REAL)), Var("P", Fn(Fn(REAL, REAL), PROP))
    definition = forall(f, Iff(solves(f), forall(x, Eq(f(x + 1), 2 * f(x)))))
    answers = fn.set_of(f, exists(c, Eq(f, lam(x, c * 3**x))))
    assert verdict_of(solves, definition, f, Iff(solves(f), fn.member(f, answers))) == "refuted"


def test_a_supremum_of_0_may_be_the_junk_value():
    assert verdict_of(Eq(bounds.sSup(fn.set_of(x, exists(u, Eq(x, u(0))))), 0)) != "refuted"


def test_a_plain_claim_has_no_cases():
    [obligation] = Milestone("plain", given=[u], conclusion=Not(u(0) < u(1))).obligations
    assert not cases_of(obligation)
