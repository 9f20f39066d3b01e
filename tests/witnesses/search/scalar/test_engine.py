import json
from functools import cache
from pathlib import Path

import pytest

from lemmalab.inputs.claims import Claim, claim
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.replay import evaluate
from lemmalab.witnesses.verdicts.settings import Settings

CASES = Path(__file__).parents[3] / "cases"
VERDICTS = {"true": "supported", "false": "refuted", "vacuous": "vacuous"}
SAMPLE = json.loads((CASES / "claims.json").read_text())
HARD = json.loads((CASES / "hard_claims.json").read_text())


def milestone_of(entry):
    return Claim(**{key: entry[key] for key in ("name", "variables", "hypotheses", "conclusion")}).milestone()


def assert_verdict_is_right(entry, settings):
    subject = Subject(milestone_of(entry))
    result = check(subject, settings)
    assert result.verdict == VERDICTS[entry["truth"]]
    if result.counterexample is not None:
        replay = evaluate(subject, json.loads(json.dumps(result.counterexample.instance)))
        assert (replay.admissible, replay.clauses[0].holds) == (True, False)
    return result


@cache
def tried(conclusion, *given, **options):
    options = {key: value if key == "arithmetic" else value.split() for key, value in options.items()}
    return check(Subject(claim(conclusion, list(given), **options)), Settings(effort=0.3))


@pytest.mark.parametrize("entry", SAMPLE, ids=lambda entry: entry["name"])
def test_each_published_claim_gets_its_verdict_on_ten_seeds(entry):
    for seed in range(10):
        result = assert_verdict_is_right(entry, Settings(seed, effort=1 if seed < 2 else 0.2))
        if entry["needs_lean_semantics"]:
            assert result.counterexample.junk_value


@pytest.mark.parametrize("entry", HARD, ids=lambda entry: entry["name"])
def test_each_hard_claim_gets_its_verdict(entry):
    assert_verdict_is_right(entry, Settings(effort=1 if entry["truth"] == "false" else 0.05))


@pytest.mark.parametrize(
    ("result", "instance"),
    [
        (lambda: tried("x*exp(-x) <= 0.36", "x > 0"), {"x": 1}),
        (lambda: tried("Sum(1/k, (k, 1, n)) <= 10", nat="n"), {"n": 12367}),
        (lambda: tried("1.001**n <= 10**6*n**3", "n >= 1", nat="n"), {"n": 46052}),
        (lambda: tried("x > 0", "x**2 + x = 1"), {"x": "(-1 - sqrt(5))/2"}),
        (lambda: tried("x = pi/6", "sin(x) = 1/2", "0 < x < pi"), {"x": "5*pi/6"}),
        (lambda: tried("x*log(x) > -exp(-1)", "x > 0"), {"x": "exp(-1)"}),
        (lambda: tried("x < 1", "x**3 = x + 1"), {"x": "CRootOf(t**3 - t - 1, 0)"}),
        (lambda: tried("g*L <= 2", "L >= 1", "0 < g <= 2.001/L"), {"L": 1, "g": "2.001"}),
    ],
)
def test_a_counterexample_is_the_one_that_a_person_would_write(result, instance):
    assert result().counterexample.instance == instance


def test_a_junk_value_is_used_only_where_nothing_else_refutes():
    assert tried("x/x = 1").counterexample.junk == ["x/0 = 0"]
    assert not tried("x/x + exp(-100*(x - 7)**2) - 1 < 1/2", "x/x >= 0").counterexample.junk_value
    assert tried("1/x >= 1/5", "0 <= x <= 5.001").counterexample.instance != {"x": 0}


def test_the_worst_ratio_is_the_maximum_and_comes_with_its_place():
    [clause] = tried("x**2*exp(-x) <= 1", "x >= 0").clauses
    assert clause.worst_instance == {"x": 2}
    assert float(clause.worst_ratio) == pytest.approx(0.541341132946)


@pytest.mark.parametrize(
    ("result", "conflict"),
    [
        (lambda: tried("x = y", "x > 1", "y > 0", "x < 0"), ["h1", "h3"]),
        (lambda: tried("n = 0", "x > 0", "2*n = 7", nat="n"), ["h2"]),
        (lambda: tried("x = 0", "x > 2", "x < 100", "x < 3", "sin(x) < 0"), ["h1", "h3", "h4"]),
    ],
)
def test_contradictory_hypotheses_are_named(result, conflict):
    assert (result().verdict, result().conflict) == ("vacuous", conflict)


def test_the_note_spells_the_conflict_out():
    note = tried("x < 5", "x > 1", "x < 9", "x < 0").clauses[0].note
    assert note == "the hypotheses h1 (x > 1) and h3 (x < 0) cannot hold together"


def test_a_change_of_truth_under_leans_arithmetic_is_pointed_out():
    assert "truncated" in tried("n - m + m = n", nat="n m").notes[0]
    assert "no counterexample" in tried("n - 1 >= 0", nat="n").notes[0]
    assert "as on paper" in tried("2*(n/2) = n", nat="n", arithmetic="lean").notes[0]
    assert not tried("n - m + m = n", "m <= n", nat="n m").notes
    assert not tried("n/2 + x <= n + x", nat="n").notes


@pytest.mark.parametrize(
    "conclusion",
    [
        "Sum(floor(k/2)/k**3, (k, 1, 10**12)) <= 2",
        "log(1 + exp(10**5)) <= 10**5",
        "Sum(Sum(Sum(1/(i + j + k), (i, 1, 10**4)), (j, 1, 10**4)), (k, 1, 10**4)) <= 5",
        "9**9**9**9**9 <= 1",
    ],
)
def test_what_is_out_of_reach_is_inconclusive(conclusion):
    assert tried(conclusion).verdict == "inconclusive"


def cyclic(count):
    terms = (f"x{i}/(x{(i + 1) % count} + x{(i + 2) % count})" for i in range(count))
    return f"{' + '.join(terms)} >= {count}/2", [f"x{i} > 0" for i in range(count)], []


@pytest.mark.parametrize(
    ("conclusion", "given", "nat"),
    [
        ("x**2 - 61*y**2 != 1", ["y >= 1"], ["x", "y"]),
        ("x < 0", ["y >= 1", "x**2 = 991*y**2 + 1"], ["x", "y"]),
        ("Abs(cos(n)) >= 1e-12", [], ["n"]),
        ("Sum(1/k, (k, 1, n)) <= 50", [], ["n"]),
        ("Product(1 + 1/k**2, (k, 1, n)) <= 3.67607", [], ["n"]),
        ("Mod(binomial(n, 2), 1000003) != 0", ["n >= 2"], ["n"]),
        ("tanh(x) >= 1", ["x >= 1e5"], []),
        ("cosh(x) <= exp(x)/2", ["x >= 1e5"], []),
        cyclic(20),
    ],
)
def test_a_counterexample_that_no_counting_or_random_step_reaches_is_found(conclusion, given, nat):
    subject = Subject(claim(conclusion, given, nat=nat))
    replay = evaluate(subject, check(subject).counterexample.instance)
    assert (replay.admissible, replay.clauses[0].holds) == (True, False)


def test_values_that_double_in_length_with_each_equation_are_not_written_out():
    chain = [f"x{i + 1} = x{i}**2/(1 + x{i}**2)" for i in range(60)]
    assert tried("x60 >= 0", *chain).verdict == "supported"


def test_a_negative_number_taken_for_a_natural_one_is_a_junk_value():
    assert tried("factorial(n) = n*factorial(n - 1)", nat="n").counterexample.junk_value


def test_a_seed_reproduces_a_search():
    milestone = claim("x**y + y**x >= 1.00001", ["x > 0", "y > 0"])
    first, second = (check(Subject(milestone), Settings(3)) for _ in range(2))
    assert first == second
