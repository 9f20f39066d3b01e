from fractions import Fraction

import pytest

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq, Ne, real
from lemmalab.statements.core.definitions import Definition, recursion
from lemmalab.statements.core.logic import And, Some, assume, clause, exists, forall, let
from lemmalab.statements.core.sorts import ENNREAL, INT, NAT, REAL, Fn, Vector, variables
from lemmalab.statements.core.terms import Notion, Var
from lemmalab.statements.mathlib.functions import exp, infinity, log, sin, sqrt, tanh
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.search.checking import check

x, y, C, delta = variables("x y C delta")
n, k, d, N = variables("n k d N", NAT)
u = Var("u", Vector(d))
f = Var("f", Fn(Vector(d), REAL))
positive = assume("positive", 0 < x)
halving = Definition("halving", [n], recursion(n, real(1), y, y / 2))


def checked(given, conclusion, witness=None):
    return check(Subject(Milestone("paper.lemma", given=given, conclusion=conclusion), witness))


def test_definitions_lets_and_clauses_reach_the_scalar_search():
    bump, twice = Definition("bump", [x], x * exp(-x)), let("twice", 2 * x)
    parts = And(clause("loose", bump(twice) <= 1), clause("tight", bump(twice) < exp(-1)))
    result = checked([x, positive, twice], parts)
    assert [part.verdict for part in result.clauses] == ["supported", "refuted"]
    assert result.counterexample.instance == {"x": "1/2"}


def test_the_least_constant_is_found():
    result = checked([Some(C), x, positive], x**2 * exp(-x) <= C)
    assert result.verdict == "supported"
    assert float(result.clauses[0].constant.least.value) == pytest.approx(0.5413, abs=2e-3)


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        ([Some(C), x, positive], log(1 + x) <= C * sqrt(x), "supported"),
        ([Some(C), x, positive], sin(x) <= C * x**2, "suspect"),
        ([Some(C), x, assume("off", Ne(x, 3))], 1 / (x - 3) ** 2 <= C, "refuted"),
        ([x, positive, Some(C), y], x * sin(y) <= C, "supported"),
        ([Some(C), x, y, positive, assume("root", Eq(y, sqrt(x)))], y <= C * (1 + x), "supported"),
        ([], exists(N, forall(n, N <= n, log(n) ** 10 <= n)), "supported"),
        ([], exists(N, forall(n, N <= n, n ** Fraction(11, 10) <= 10 * n)), "refuted"),
        ([], exists(delta, And(0 < delta, forall(x, 0 < x, x <= delta, 100 * x**2 <= x))), "supported"),
        ([], exists(delta, And(0 < delta, forall(x, 0 < x, x <= delta, sqrt(x) <= 100 * x))), "refuted"),
    ],
)
def test_a_constant_or_threshold_is_caught_just_when_none_serves(given, conclusion, verdict):
    assert checked(given, conclusion).verdict == verdict


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        ([d, f, u], f(u) <= f(2 * u), "refuted"),
        ([n], halving(n) <= 1 / (n + 1), "supported"),
        ([n], halving(n) <= 1 / (n**2 + 1), "refuted"),
    ],
)
def test_functions_and_recursions_are_searched(given, conclusion, verdict):
    assert checked(given, conclusion).verdict == verdict


small = [x, positive, assume("small", x < 10)]
z, extended = Var("z", INT), Var("a", ENNREAL)


@pytest.mark.parametrize(
    ("given", "conclusion", "verdict"),
    [
        ([x], exists(C, And(x <= C, C <= x - 1)), "refuted"),
        ([x], exists(C, And(x < C, C < x)), "refuted"),
        ([x], exists(C, And(x <= C, C <= x)), "supported"),
        ([x], exists(z, And(x < z, z <= x + 1)), "supported"),
        ([x], exists(z, And(x < z, z <= x + Fraction(1, 2))), "refuted"),
        ([n], exists(k, Eq(n * (n + 1), 2 * k)), "supported"),
        ([Some(C), x], abs(x) <= C * x, "refuted"),
        ([Some(C), x], C <= sin(x), "supported"),
        ([Some(C), *small], And(0 < C, C <= sin(x)), "refuted"),
        ([Some(C), *small], x <= -C, "supported"),
        ([Some(C), *small], And(0 < C, C < 1, x <= C * x), "refuted"),
        ([Some(C), *small], And(0 < C, C < 1, x <= 2 * C * x), "supported"),
        ([Some(C), *small], And(0 < C, C < 1, 1 <= C**x), "refuted"),
        ([Some(C), *small], And(0 < C, C < 1, exp(-x) <= C**x), "supported"),
        ([Some(C), Some(delta), *small], And(0 < delta, delta < 1, 1 <= C * delta**x), "supported"),
        ([Some(N), n, assume("few", n <= 3)], n <= N - 5, "supported"),
        (small, And(exists(C, x + 1 <= C), exists(C, C <= x)), "supported"),
    ],
)
def test_one_value_of_a_constant_must_serve_every_part_and_meet_its_conditions(given, conclusion, verdict):
    assert checked(given, conclusion).verdict == verdict


def test_subtracting_infinity_leaves_zero():
    assert checked([extended], extended - infinity <= extended).verdict == "supported"


@pytest.mark.parametrize("flat", [tanh, lambda t: log(1 + exp(t)) - t])
def test_a_hypothesis_that_saturates_far_out_raises_no_suspicion(flat):
    milestone = Milestone("m", given=[x, y, assume("same", Eq(flat(x), flat(y)))], conclusion=Eq(x, y))
    witness = Witness()
    witness.family(milestone, draws=3)(lambda draw: draw.give(x=draw.scale("x", 1e5, 1e6), y=10**7))
    assert check(Subject(milestone, witness)).verdict in ("vacuous", "inconclusive")


def test_a_notion_of_the_users_own_is_sampled_through_its_rule():
    cube, witness = Notion("cube", [x], REAL), Witness()
    witness.value(cube(x))(lambda x: x**3)
    assert checked([x, positive], 0 < cube(x), witness).verdict == "supported"
    assert checked([x, positive], cube(x) <= 50 * x, witness).verdict == "refuted"
