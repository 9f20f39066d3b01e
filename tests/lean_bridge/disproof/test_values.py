"""The Lean terms for the written forms of an instance."""

import pytest

from lemmalab.disproofs import ORACLE
from lemmalab.lean_bridge.disproof.helpers import helpers_for
from lemmalab.lean_bridge.disproof.proofs import Proof
from lemmalab.lean_bridge.disproof.values.draws import with_finite_spaces
from lemmalab.lean_bridge.disproof.values.roots import with_roots_named
from lemmalab.lean_bridge.disproof.values.writing import Unwritable, Values
from lemmalab.statements.core import sorts
from lemmalab.statements.core.sorts import NAT, REAL, Fin, Fn
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.filters import Filter

S = Var("S", sorts.TYPE)
DIRAC = "MeasureTheory.Measure.dirac"


def term_for(sort, raw, **others):
    return Values({"v": raw, **others}, ORACLE.elements).of(Var("v", sort))


@pytest.mark.parametrize(
    ("sort", "raw", "term"),
    [
        (REAL, "-1/3", "-1 / 3"),
        (sorts.ENNREAL, "oo", "⊤"),
        (sorts.COMPLEX, {"re": 0, "im": "1/2"}, "⟨0, 1 / 2⟩"),
        (Fn(Fin(3), Fin(2)), [{"value": "#1", "times": 2}, "#0"], "![1, 1, 0]"),
        (Fn(NAT, REAL), [2, 0], "fun n => if n = 0 then 2 else 0"),
        (Fn(REAL, REAL), "x1**2 + 1", "fun x => x ^ 2 + 1"),
        (Fn(sorts.BOOL, NAT), [3, 4], "fun x => if x = false then 3 else 4"),
        (sorts.Matrix(2), [[1, 2], [3, 4]], "!![1, 2; 3, 4]"),
        (sorts.Vector(2), [1, 0], "WithLp.toLp 2 ![1, 0]"),
        (sorts.Finset(NAT), [], "∅"),
        (sorts.SetOf(REAL), {"above": -1, "to": 2}, "Set.Ioc (-1) 2"),
        (Filter(REAL), {"near": 0, "within": {"above": 0}}, "nhdsWithin 0 (Set.Ioi 0)"),
        (sorts.SigmaAlgebra(Fin(3)), [0, 0, 1], "Disproof.cells ![0, 0, 1]"),
        (
            Fn(sorts.Vector(2), REAL),
            {
                "through": [{"at": [1, 0], "value": 2, "gradient": [0, 3]}],
                "curvature": [0, 1],
                "extension": "greatest",
            },
            "fun x => -Disproof.least (-1) (-0) [(![1, 0], -2, -![0, 3])] ![x 0, x 1]",
        ),
        (sorts.Measure(Fin(2)), [0, 1], f"{DIRAC} 1"),
        (sorts.Measure(REAL), {"atoms": [[3, "1/2"]]}, f"Real.toNNReal (1 / 2) • {DIRAC} 3"),
    ],
)
def test_a_value_is_written_as_a_formalizer_would(sort, raw, term):
    assert term_for(sort, raw) == term


def test_a_value_follows_the_model_of_its_type_variable():
    assert term_for(S, [1, 2], S="Fin 2 → ℝ") == "![1, 2]"
    assert term_for(S, [1, 2], S="ZMod 2 × ℕ") == "(1, 2)"


def test_a_form_with_no_term_is_refused():
    with pytest.raises(Unwritable, match="rows"):
        term_for(sorts.Measure(REAL), {"rows": []})


def test_a_root_is_bracketed_by_a_change_of_sign():
    values, (opening,) = with_roots_named(Values({"x": "CRootOf(t**2 - 2, 0)"}, ORACLE.elements))
    assert values.of(Var("x")) == "r1"
    assert "(-1.41421357) ≤ r1 ∧ r1 ≤ (-1.41421356)" in opening
    assert "intermediate_value_Icc' " in opening


def test_an_unknown_of_a_system_is_the_root_of_its_own_polynomial():
    system = "(nsolve((2 - (t1 + t1**3), 3 - t2**2), (t1, t2), (1.0, 1.732))[1])"
    values, (opening,) = with_roots_named(Values({"x": system}, ORACLE.elements))
    assert values.of(Var("x")) == "r1"
    assert "1.7320508 ≤ r1" in opening


def test_a_long_line_is_not_broken_among_the_fields_of_a_structure():
    record = "{ " + ", ".join(f"field{place} := by decide" for place in range(9)) + " }"
    text = Proof(f"refine absurd (@claim {record} {'1 ' * 60}(by decide)) ?_").text()
    assert record in text and "(by decide))" in text and "\n" in text


def test_draws_become_outcomes_whose_blocks_are_the_filtration():
    space = Var("Ω", sorts.TYPE)
    instance = {
        "Ω": "ℕ × ℕ → Fin 2",
        "P": {"rows": [[["1/3", "2/3"], ["1/2", "1/2"]]]},
        "X": {"draws": [[0, 1], [0, 0]], "values": [1, 2, 3, 4]},
        "F": {"rows": 1, "ahead": 0},
    }
    assert with_finite_spaces(instance, [Var(name, Fn(space, REAL)) for name in "PXF"]) == {
        "Ω": "Fin 4",
        "P": ["1/6", "1/6", "1/3", "1/3"],
        "X": [1, 3, 2, 4],
        "F": {"blocks": {"first": [4, 2], "then": 1}},
    }


def test_a_helper_follows_those_that_it_cites():
    (hinge, flipped) = helpers_for("by_cases h : p <;> exact Disproof.hinge_flipped h")
    assert "theorem Disproof.hinge " in hinge and "theorem Disproof.hinge_flipped " in flipped
