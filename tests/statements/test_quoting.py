import json

import pytest
from commands import as_json

from lemmalab import NAT, Milestone, StatementError, Var, Vector, inverse, milestone, nat_ceiling, norm, real

x, n, d = Var("x"), Var("n", NAT), Var("d", NAT)
v = Var("v", Vector(d))


def stating(conclusion):
    return Milestone("m", given=[x, n, d, v], conclusion=conclusion)


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        (x <= 2 * x**2 * d, {"2 * x**2": "x^3"}, x <= x**3 * d),
        (x <= 2 * x**2 * d, {"d": "d/2"}, x <= 2 * x**2 * (real(d) / 2)),
        (norm(v) <= x, {"‖v‖": "‖v + v‖ - ‖v‖"}, norm(v + v) - norm(v) <= x),
        (inverse(x) ** 2 <= 1, {"x⁻¹^2": "(x + 1)⁻¹^3"}, inverse(x + 1) ** 3 <= 1),
        (n <= nat_ceiling(x), {"⌈x⌉": "⌈x/2⌉ - 1"}, n <= nat_ceiling(x / 2) - 1),
        (x <= (x + 1) * 3, {"(x + 1)": "x", "3": "4"}, x <= x * 4),
    ],
)
def test_text_gives_the_variant_that_terms_would(old, text, new):
    assert stating(old).variant("v", replacing=text).conclusion == new


def test_text_reaches_into_definitions_and_their_own_variables():
    variant = milestone("convex_a1.prop_5_2").variant("v", replacing={"‖x - xstar‖^2": "‖b(x)‖"})
    assert any(str(getattr(d, "body", "")).startswith("L^2/alpha*‖b(x)‖ +") for d in variant.declarations)


@pytest.mark.parametrize(
    ("text", "message"), [({"x^2*d": "x"}, r"nearest are:\s+2\*x\^2\*d"), ({"x^2": "y"}, "y is no variable")]
)
def test_a_slip_is_named(text, message):
    with pytest.raises(StatementError, match=message):
        stating(x <= 2 * x**2 * d).variant("v", replacing=text)


def test_a_target_can_be_edited_and_its_counterexample_replayed():
    target = "examples/tutorial.py:descent.rate.corrected with 1/L => 3/L"
    found = as_json("check", target, status=1)["results"][0]["counterexample"]
    replayed = as_json("eval", target, json.dumps(found["instance"]))
    assert replayed["admissible"] is True
    assert replayed["clauses"][0]["holds"] is False
