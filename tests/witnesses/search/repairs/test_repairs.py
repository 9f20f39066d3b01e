import pytest
from commands import as_json

import lemmalab
from lemmalab import NAT, REAL, Eq, Fin, Fn, Milestone, Sum, Var, check, claim


def repairs_of(*parts, **options):
    return check(claim(*parts, **options), repair=True).repairs


@pytest.mark.parametrize(
    ("conclusion", "hypotheses", "options", "change"),
    [
        ("x/x = 1", [], {}, "assume x ≠ 0"),
        ("0 < x^2", [], {}, "replace 0 < x^2 by 0 ≤ x^2"),
        ("x*(1 - x) <= 1/5", [], {}, "1/4"),
        ("3*x*y <= x^2 + y^2", [], {}, "replace 3*x by 2*x"),
        ("n - m + m = n", [], {"nat": ["n", "m"], "arithmetic": "lean"}, "assume m ≤ n"),
        ("n^2 <= 2^n", [], {"nat": ["n"]}, "assume 4 ≤ n"),
    ],
)
def test_the_edit_that_a_person_would_make_is_offered(conclusion, hypotheses, options, change):
    found = repairs_of(conclusion, hypotheses, **options)
    assert 1 <= len(found) <= 3
    assert any(change in repair.change for repair in found), found


def test_a_true_statement_gets_none():
    assert repairs_of("2*x*y <= x^2 + y^2") == []


@pytest.mark.parametrize(("conclusion", "hypotheses"), [("x <= y", []), ("x^2 = y^2 + 1/1000", ["x <= y"])])
def test_no_repair_assumes_the_conclusion_or_pins_a_variable(conclusion, hypotheses):
    changes = {repair.change for repair in repairs_of(conclusion, hypotheses)}
    assert changes.isdisjoint({"assume x ≤ y", "assume y ≤ x"})


def test_a_repair_of_a_formula_can_be_typed_in_again_and_stands():
    result = as_json("try", "log(x*y) = log(x) + log(y)", "--repair", status=1)["results"][0]
    assert result["repairs"]
    for repair in result["repairs"]:
        conclusion, *given = repair["statement"].splitlines()
        assert (
            check(claim(conclusion, [line.removeprefix("given ") for line in given])).verdict == "supported"
        )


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
