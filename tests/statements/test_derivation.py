from fractions import Fraction
from functools import reduce

import pytest

from lemmalab import (
    NAT,
    And,
    Definition,
    Max,
    Milestone,
    Some,
    StatementError,
    Supremum,
    Var,
    assume,
    check,
    clause,
    exists,
    exists_least,
    floor,
    forall,
    variables,
)

x, y, C, c2, c3, step, limit = variables("x y C c2 c3 step limit")
n = Var("n", NAT)
Bounded = Definition(
    "Bounded", [x, c2], And(0 < c2, forall(step, 0 < step, x * step <= c2 * step**2)), unfold=True
)
scale = Definition("scale", [x], 40 * x)
LEMMA = Milestone(
    "paper.lemma",
    given=[x, assume("x_pos", 0 < x)],
    conclusion=And(
        clause("one", x <= scale(x)), clause("two", forall(y, assume("small", y <= x), y <= 2 * x))
    ),
    lean_name="Paper.lemma",
    suprema=[Supremum("worst", of="two", over=y)],
)


def test_each_clause_gets_only_its_own_quantifiers():
    assert [[str(v) for v in o.variables] for o in LEMMA.obligations] == [["x"], ["x", "y"], ["x"]]
    assert [[h.name for h in o.hypotheses] for o in LEMMA.obligations] == [
        ["x_pos"],
        ["x_pos", "small"],
        ["x_pos"],
    ]


def test_a_supremum_takes_the_hypotheses_of_its_variable_with_it():
    assert str(LEMMA.clause("worst").claim) == "supremum(y ↦ y ≤ x, y ↦ y) ≤ 2*x"


def test_a_least_constant_is_eliminated_and_a_maximum_split():
    third = And(0 <= c3, forall(n, x * n <= c3))
    conclusion = exists_least(
        c2, c3, And(clause("h2", Bounded(x, c2)), clause("h3", third), Max(c2**2, c3) <= C * x)
    )
    milestone = Milestone("m", given=[Some(C), x], conclusion=conclusion)
    assert [(o.label, str(o.claim)) for o in milestone.obligations] == [
        ("h2", "0^2 < C*x"),
        ("h2", "(max(x*step, 0)/step^2)^2 ≤ C*x"),
        ("h3", "max(x*n, 0) ≤ C*x"),
    ]


@pytest.mark.parametrize(
    ("parts", "is_true"),
    [
        pytest.param((0 <= C, x <= C, C**2 <= Max(x, 0) ** 2), True, id="a negative left side"),
        pytest.param((0 <= C, 1 <= C * abs(floor(x)), C <= 5), False, id="a factor 0"),
        pytest.param((0 <= C, abs(x) <= C, -C <= -5), True, id="a falling bound"),
        pytest.param((x <= C, C**2 <= Max(x, 0) ** 2), True, id="no sign"),
        pytest.param((0 < C, abs(x) <= C, C * abs(x) <= x**2), True, id="a bound that is level at x = 0"),
        pytest.param((0 < C, abs(x) <= C, C <= abs(x)), False, id="no room at x = 0"),
    ],
)
def test_a_least_constant_keeps_the_truth_of_the_statement(parts, is_true):
    verdict = check(Milestone("m", given=[x], conclusion=exists_least(C, And(*parts)))).verdict
    assert (verdict in ("refuted", "suspect")) != is_true


def test_a_constant_depends_on_what_stands_before_it():
    inner = forall(step, step <= limit, clause("bound", step <= C * x))
    milestone = Milestone(
        "m", given=[x], conclusion=exists(C, And(0 < C, exists(limit, And(0 < limit, inner))))
    )
    (obligation,) = milestone.obligations
    assert obligation.constants["C"].after == (x,)
    assert obligation.constants["C"].conditions == (0 < C,)
    assert list(obligation.thresholds) == ["limit"]


def test_an_inner_variable_does_not_take_an_outer_one_s_value():
    milestone = Milestone("m", given=[step, c2], conclusion=clause("h", Bounded(step, c2)))
    assert str(milestone.clause("h").claim) == "step*step' ≤ c2*step'^2"


def test_a_variant_alters_a_definition_under_a_new_name():
    variant = LEMMA.variant("printed", replacing={40 * x: Fraction(1, 2) * x}, expected=False)
    assert [(d.name, str(d.body)) for d in variant.declarations] == [("scale_printed", "1/2*x")]
    assert (variant.id, variant.full_lean_name) == ("paper.lemma.printed", "Paper.lemma_printed")
    assert str(LEMMA.declarations[0].body) == "40*x"


def test_a_hypothesis_is_dropped_or_weakened_wherever_it_stands():
    assert list(LEMMA.without("x_pos").hypotheses) == ["small"]
    weak = LEMMA.variant("weak", weakening={"small": y <= 3 * x})
    assert str(weak.clause("two").hypotheses[-1]) == "y ≤ 3*x"


def test_dropping_the_only_condition_of_a_supremum_leaves_it_over_all_values():
    assert "supremum" in str(LEMMA.without("small").clause("worst").claim)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: Milestone("m", given=[x], conclusion=x <= y), "y must be listed"),
        (lambda: Milestone("m", given=[x], conclusion=x + 1), "proposition"),
        (lambda: Milestone("m", given=[x], conclusion=And(clause("a", x <= x), 0 <= x)), "needs a label"),
        (lambda: LEMMA.variant("v", replacing={41 * x: x}), "does not occur"),
        (lambda: LEMMA.variant("v", replacing={40: 41}), r"replace real\(40\)"),
        (lambda: LEMMA.variant("v", added="A note."), "`added` must be a list"),
        (lambda: LEMMA.variant("v", depends_on=[LEMMA]), "takes ids"),
        (lambda: LEMMA.variant("v", suprema=[Supremum("s", of="three", over=y)]), "no clause has"),
        (lambda: Milestone("m", given=[x] * 201, conclusion=x <= x), "at most 200"),
        (lambda: reduce(lambda d, _: Definition("d", [x], d(x)), range(40), scale), "40 deep"),
        (lambda: LEMMA.without("absent"), "x_pos, small"),
    ],
)
def test_a_malformed_milestone_is_refused(write, cause):
    with pytest.raises(StatementError, match=cause):
        write()
