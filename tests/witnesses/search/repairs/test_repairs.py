import pytest
from commands import as_json

import lemmalab
from lemmalab import NAT, REAL, Eq, Fin, Fn, Milestone, Sum, Var, check, claim


def repairs_of(*parts, **options):
    return check(claim(*parts, **options), repair=True).repairs


IN_LEAN = {"nat": ["n", "m"], "arithmetic": "lean"}


@pytest.mark.parametrize(
    ("conclusion", "hypotheses", "options", "change"),
    [
        ("x/x = 1", [], {}, "assume x ≠ 0"),
        ("x/x = 1", ["x >= 0"], {}, "replace x ≥ 0 by x > 0"),
        ("0 < x^2", [], {}, "replace 0 < x^2 by 0 ≤ x^2"),
        ("x^2*(1 - x) <= 1/8", ["0 <= x"], {}, "replace 1/8 by 4/27"),
        ("3*x*y <= x^2 + y^2", [], {}, "replace 3*x by 2*x"),
        ("x^2 + 1/x^2 = 90", ["x + 1/x = 3"], {}, "replace 90 by 7"),
        ("(a - b)*(a + b) = a^2 + b^2", [], {}, "replace a^2 + b^2 by a^2 - b^2"),
        ("x <= sin(x)", ["0 <= x"], {}, "replace x ≤ sin(x) by x ≥ sin(x)"),
        ("(1 - h*L)^2 <= 1 - h*L", ["0 < h", "0 < L"], {}, "assume h*L ≤ 1"),
        ("a/b < (a + c)/(b + d)", ["a/b < c/d"], {}, "assume 0 < b, 0 < d"),
        ("n - m + m = n", [], IN_LEAN, "cast before subtracting or dividing in n - m + m = n"),
        ("n^2 <= 2^n", [], {"nat": ["n"]}, "assume 4 ≤ n"),
        ("x/x = y/y", ["0 <= x", "y <= 0"], {}, "assume x ≠ 0, y ≠ 0"),
    ],
)
def test_the_edit_that_a_person_would_make_comes_first(conclusion, hypotheses, options, change):
    changes = [repair.change for repair in repairs_of(conclusion, hypotheses, **options)]
    assert changes[0] == change and len(changes) <= 3


def test_two_small_edits_are_joined_where_one_is_not_enough():
    [repair] = repairs_of("x < x/(1 - x)", ["0 <= x", "x <= 1"])
    assert repair.change == "replace x < x/(1 - x) by x ≤ x/(1 - x), and replace x ≤ 1 by x < 1"


def test_a_true_statement_gets_none():
    assert repairs_of("2*x*y <= x^2 + y^2") == []


@pytest.mark.parametrize(
    ("conclusion", "hypotheses"),
    [("x <= y", []), ("0 <= x + 2*y", []), ("x^2 = y^2", ["x <= y", "0 <= x"]), ("x*y = x", ["x + y = 0"])],
)
def test_no_repair_assumes_the_conclusion_or_pins_a_variable(conclusion, hypotheses):
    changes = {repair.change for repair in repairs_of(conclusion, hypotheses)}
    assert changes.isdisjoint({"assume x ≤ y", "assume y ≤ x", "assume 0 ≤ x, 0 ≤ y"})


@pytest.mark.parametrize(
    ("conclusion", "nat"), [("log(x*y) = log(x) + log(y)", []), ("Sum(2*k + 1, (k, 0, n)) = n^2", ["n"])]
)
def test_a_repair_of_a_formula_can_be_typed_in_again_and_stands(conclusion, nat):
    options = [word for name in nat for word in ("--nat", name)]
    [result] = as_json("try", conclusion, *options, "--repair", status=1)["results"]
    assert result["repairs"]
    for repair in result["repairs"]:
        formula, *given = repair["statement"].splitlines()
        retyped = claim(formula, [line.removeprefix("given ") for line in given], nat=nat)
        assert check(retyped).verdict == "supported"


def test_a_repair_of_a_milestone_is_python_that_stands():
    d = Var("d", NAT)
    names = {"d": d, "x": Var("x"), "v": Var("v", Fn(Fin(d), REAL))}
    v, x, i = names["v"], names["x"], Var("i", Fin(d))
    shifted = Milestone("m", given=[d, v, x], conclusion=Eq(Sum(v(i) + x, i) / d, Sum(v(i), i) / d + x))
    first = check(shifted, repair=True).repairs[0]
    scope = {name: getattr(lemmalab, name) for name in ("Milestone", "Eq", "Ne", "Sum", "assume")}
    assert check(eval(f"Milestone('r', {first.statement})", scope | names | {"i": i})).verdict == "supported"


def test_the_tutorial_gets_its_step_bound():
    found = check("examples/tutorial.py:descent.rate", repair=True).repairs
    assert "replace 2/L by 1/L" in [repair.change for repair in found]


def test_the_published_contraction_rate_is_lowered_to_three_quarters():
    assert "3*alpha/4" in check("convex_a1.lemma_5_1_ii", repair=True).repairs[0].change
