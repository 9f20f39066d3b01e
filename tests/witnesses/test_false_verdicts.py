"""Statements built to draw a false `refuted` or a false `supported` out of the shared machinery."""

import pytest
from grounded_values import value_of, verdict_of

from lemmalab import (
    ENNREAL,
    NAT,
    NNREAL,
    PROP,
    REAL,
    And,
    Definition,
    Eq,
    Fin,
    If,
    Iff,
    InputError,
    Milestone,
    Not,
    Notion,
    Or,
    Quantity,
    Some,
    Structure,
    Truth,
    Var,
    Vector,
    Witness,
    assume,
    check,
    evaluate,
    exists,
    forall,
    norm,
    real,
    sqrt,
    variables,
)
from lemmalab.statements.core.arithmetic import coerce
from lemmalab.statements.core.sorts import space
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.functions import infinity
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.run import Run
from lemmalab.witnesses.symbolic.nodes import variable

x, y, z = variables("x y z")
n, d = variables("n d", NAT)
Odd, mean = Notion("Odd", [x], PROP), Notion("mean", [x], REAL)
Positive = Structure("Positive", [], [y], [assume("sign", 0 < y)])


def with_family(given, conclusion, witness=None, **instance):
    milestone, witness = Milestone("toy", given=given, conclusion=conclusion), Witness(witness or Witness())
    witness.family(milestone, draws=6, rays=False)(lambda draw: draw.give(**instance))
    return check(milestone, witness, effort=1)


def test_two_definitions_with_one_body_do_not_share_their_values():
    forwards, backwards = Definition("forwards", [x, y], x - y), Definition("backwards", [y, x], x - y)
    assert value_of(forwards(1, 3) + backwards(1, 3)) == 0


@pytest.mark.parametrize("claim", [Iff(Odd(1), Odd(2)), Iff(Odd(1), Not(Odd(1)))])
def test_two_propositions_with_no_truth_are_not_taken_for_equivalent(claim):
    assert verdict_of(claim) == "inconclusive"
    assert verdict_of(n, claim, n < 1) == "inconclusive"


def test_two_branches_on_propositions_with_no_truth_are_not_taken_for_equal():
    one, other = (If(And(0 < x, Odd(point)), real(1), 0) for point in (1, 2))
    assert value_of(forall(x, Eq(one, other))) is not True


def test_a_root_is_undone_by_squaring_only_in_the_run_that_knew_its_sign():
    with Run().active():
        root = scalars.root(variable("v"))
    with Run().active():
        assert scalars.power(root, 2) is not variable("v")


def test_a_quantifier_over_an_empty_type_hides_no_counterexample():
    below = Structure("Below", [n], [d], [assume("small", d < n)])
    point = Var("point", below(n))
    assert verdict_of(n, Or(Eq(n, 0), exists(point, Eq(n, n))), 0 < n) == "refuted"


def test_a_structure_that_an_instance_gives_for_a_quantifier_must_meet_its_conditions():
    point = Var("point", Positive())
    [size] = Positive.fields_of(point)
    milestone = Milestone("toy", given=[x, exists(point, Eq(size, x))], conclusion=0 < x)
    with pytest.raises(InputError, match="point"):
        evaluate(milestone, {"x": -1, "point": {"y": -1}})


def test_the_fields_of_a_structure_must_lie_in_their_sorts():
    wrapped = Structure("Wrapped", [], [Var("inner", Positive())], [])
    point = Var("point", wrapped())
    [size] = Positive.fields_of(*wrapped.fields_of(point))
    with pytest.raises(InputError, match="point"):
        evaluate(Milestone("toy", given=[point], conclusion=0 < size), {"point": {"inner": {"y": -1}}})


@pytest.mark.parametrize("given", [[], [space("G", [])]], ids=["alone", "shadowing"])
def test_the_classes_of_a_type_belong_to_its_own_quantifier(given):
    def has_a_point(*classes):
        G = space("G", classes)
        return forall(G, exists(Var("a", G), Eq(0, 0)))

    assert verdict_of(*given, has_a_point("Nonempty")) == "supported"
    assert verdict_of(*given, And(has_a_point("Nonempty"), has_a_point("Fintype"))) == "refuted"


@pytest.mark.parametrize("other", [n, Var("x", NAT)], ids=["another name", "another sort"])
def test_a_counterexample_to_one_part_of_a_clause_replays(other):
    assert verdict_of(And(forall(x, 0 <= x), forall(other, 0 <= other))) == "refuted"


def test_a_half_line_of_nonnegative_reals_can_be_finite():
    assert value_of(sets.Finite(sets.Iic(coerce(0, NNREAL)))) is True
    assert value_of(sets.Finite(sets.Iic(coerce(1, NNREAL)))) is False


def test_an_estimated_hypothesis_is_confirmed_even_under_an_exact_claim():
    witness = Witness()

    @witness.value(mean(x))
    def coarse(x, effort):
        return Quantity.estimated(float(x) * (1 if effort.level else -1), 1e-3, "solver")

    assert with_family([x, 0 < mean(x)], 0 < x, witness, x=-1).verdict != "refuted"
    assert with_family([x, mean(x) ** 2 < 4], 0 < x, witness, x=-1).clauses[0].grade == "numerical"


def test_an_infinite_constant_can_bound_an_infinite_side():
    witness, bound = Witness(), Var("C", ENNREAL)
    mass = Notion("mass", [x], ENNREAL)
    witness.value(mass(x))(lambda: Quantity.infinity("rule"))
    assert with_family([Some(bound), x], mass(x) <= bound, witness, x=1).verdict != "refuted"
    assert with_family([x], mass(x) < infinity, witness, x=1).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "instance"),
    [
        ([x, y, z, Eq(x, z), Eq(z, y**2)], {"x": -1, "z": -1}),
        ([x, y, y**2 < 0], {"x": -1}),
        ([x, n, Var("i", Fin(n)), Eq(x, n - real(1))], {"x": -1, "n": 0}),
    ],
)
def test_a_variable_that_an_instance_leaves_out_must_be_able_to_have_a_value(given, instance):
    assert with_family(given, 0 <= x, **instance).verdict != "refuted"


def test_a_variable_that_is_left_out_and_does_no_harm_leaves_the_refutation():
    milestone = Milestone("toy", given=[x, y, 0 < sqrt(y)], conclusion=0 <= x)
    assert evaluate(milestone, {"x": -1}).admissible is True


def test_a_part_of_a_clause_with_no_meaning_is_not_passed_over():
    claim = And(Odd(x), 0 <= x**2)
    assert with_family([x], claim, x=1).verdict == "inconclusive"
    excusing = Witness()
    excusing.unwitnessed(Odd(x), "it has no numerical meaning")
    [clause] = with_family([x], claim, excusing, x=1).clauses
    assert (clause.verdict, "Odd(x) was not tested" in clause.note) == ("supported", True)


def test_the_rule_for_a_definition_serves_where_there_is_no_family():
    u = Var("u", Vector(d))
    length = Definition("length", [u], Notion("hidden", [u], REAL)(u))
    is_short = Definition("is_short", [u], Notion("Hidden", [u], PROP)(u))
    witness = Witness()
    witness.value(length(u))(lambda u: sum(map(abs, u), Quantity.of(0)))
    witness.value(is_short(u))(lambda: Truth(False))
    for claim in (length(u) <= norm(u), is_short(u)):
        assert (
            check(Milestone("toy", given=[d, u], conclusion=claim), witness, effort=0.2).verdict == "refuted"
        )
