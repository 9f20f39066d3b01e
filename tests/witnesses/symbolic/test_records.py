"""A function with a record, the library's or a user's, from its formula to its verdict."""

import numpy as np
import pytest
import sympy
from flint import arb

import lemmalab as ll
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.nodes import variable
from lemmalab.witnesses.symbolic.records import MissingField, ScalarFunction, adopt
from lemmalab.witnesses.symbolic.subdivision import is_shown
from lemmalab.witnesses.symbolic.translation import node_of, record_operation
from lemmalab.witnesses.verdicts.replay import evaluate
from lemmalab.witnesses.verdicts.settings import Settings

x = ll.Var("x")
squash = ll.Notion("My.tanh", [x], ll.REAL)
BARE = {"ball": arb.tanh, "floats": np.tanh}
SMOOTH = {**BARE, "derivative": lambda x: 1 - squash(x) ** 2}
INVERTED = {**SMOOTH, "increasing": True, "bounds": (-1, 1), "inverse": lambda y: [ll.atanh(y)]}
RECORDS = {
    "smooth": SMOOTH,
    "inverted": INVERTED,
    "known to sympy": {**INVERTED, "in_sympy": sympy.tanh},
    "formula": {"formula": lambda x: ll.sinh(x) / ll.cosh(x)},
}


@pytest.fixture(autouse=True)
def no_records_left():
    yield
    adopt([])


def subject(fields, conclusion, *given):
    witness = ll.Witness()
    witness.function(squash, **fields)
    return Subject(ll.Milestone("squashed", given=[x, *given], conclusion=conclusion), ll.Witness(witness))


def verdict(subject):
    result = check(subject, Settings(effort=0.3))
    if result.counterexample is not None:
        replay = evaluate(subject, result.counterexample.instance)
        assert (replay.admissible, replay.clauses[0].holds) == (True, False)
    return result.verdict, result.clauses[0].grade


@pytest.mark.parametrize("function", [ll.tanh, squash], ids=str)
@pytest.mark.parametrize("record", RECORDS)
def test_an_equation_in_a_users_function_is_solved_as_in_a_built_in_one(record, function):
    half = ll.real(1) / 2
    assert verdict(subject(RECORDS[record], x < half, ll.Eq(function(x), half)))[0] == "refuted"
    assert verdict(subject(RECORDS[record], half < x, ll.Eq(function(x), half)))[0] == "supported"


def test_a_users_function_is_proved_about_as_far_as_its_record_goes():
    assert verdict(subject(INVERTED, squash(x) < squash(x + 1))) == ("supported", "symbolic")
    assert verdict(subject(BARE, squash(x) <= 1 + x**2)) == ("supported", "certified")
    assert verdict(subject(BARE, squash(x) <= x))[0] == "refuted"


def test_two_witnesses_of_one_notion_keep_their_own_meanings():
    bounded, growing = (subject(f, squash(x) <= 1) for f in (INVERTED, {"ball": arb.exp, "floats": np.exp}))
    assert [verdict(each)[0] for each in (bounded, growing, bounded)] == ["supported", "refuted", "supported"]
    assert verdict(Subject(bounded.milestone))[0] == "inconclusive"


def test_a_record_that_uses_a_notion_with_none_names_it():
    record = ScalarFunction(squash, formula=ll.Notion("My.other", [x], ll.REAL))
    with pytest.raises(ll.StatementError, match=r"`formula` .* My\.other has no record"):
        record_operation(record)(variable("x"))


def test_a_missing_field_is_refused_by_name():
    with pytest.raises(MissingField, match=r"My\.tanh has no `derivative`"):
        derivative(record_operation(ScalarFunction(squash, **BARE))(variable("x")), "x")
    with pytest.raises(ll.StatementError, match=r"My\.tanh needs `floats`"):
        ScalarFunction(squash, ball=arb.tanh)


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        ("0 <= x", "erf(x) <= 1.13*x", "erf(x) <= 1.128*x"),
        ("0 <= x <= 1", "0.84*x <= erf(x)", "0.85*x <= erf(x)"),
        ("1 <= x <= 2", "Gamma(x) <= 1", "Gamma(x) < 1"),
        ("1/2 <= x", "0.88 <= Gamma(x)", "0.886 <= Gamma(x)"),
    ],
)
def test_erf_and_gamma_are_proved_by_subdivision_and_searched(given, true, false):
    assert is_shown(node_of(ll.parse(given)), node_of(ll.parse(true)), 20_000)
    assert verdict(Subject(ll.claim(false, [given])))[0] == "refuted"


@pytest.mark.parametrize(
    ("given", "conclusion", "expected"),
    [
        ("erf(x) = 1/2", "x < 0.47", "refuted"),
        ("Gamma(x) = 3", "x < 3", "refuted"),
        ("0 < x", "Gamma(x + 1) = x*Gamma(x)", "supported"),
        ("0 <= x", "Gamma(x + 1) = x*Gamma(x)", "refuted"),
        ("0 <= x <= 1", "binEntropy(x) <= log(2)", "supported"),
        ("0 <= x <= 1", "binEntropy(x) < log(2)", "refuted"),
        ("0 <= x", "negMulLog(x) <= 1 - x", "supported"),
        ("x = x", "Abs(x - round(x)) < 1/2", "refuted"),
        ("x = x", "sinc(x) < 1", "refuted"),
        ("x = x", "sigmoid(x) + sigmoid(-x) = 1", "supported"),
        ("-1 < x <= 1", "tanh(artanh(x)) = x", "refuted"),
    ],
)
def test_claims_about_the_special_functions_get_their_verdicts(given, conclusion, expected):
    assert verdict(Subject(ll.claim(conclusion, [given])))[0] == expected


def test_gamma_is_a_variable_unless_it_is_called_and_never_both():
    assert list(ll.parse("gamma*Gamma(x)").free) == ["gamma", "x"]
    with pytest.raises(ll.InputError, match=r"a product needs \*"):
        ll.parse("γ(1 - γ) <= 1/4")
