"""The emitted text under the real Mathlib. These take minutes, and run only when LEAN_PATH has one."""

import json

import pytest
from checks import cases
from commands import as_json
from leans import catalogue, edit, file_of, needs_mathlib

from lemmalab.inputs.claims import claim
from lemmalab.lean_bridge.checking.comparison import compare
from lemmalab.lean_bridge.checking.runner import find_lean
from lemmalab.lean_bridge.checking.verification import verify
from lemmalab.lean_bridge.project.findings import Refutation
from lemmalab.lean_bridge.project.skeleton import skeleton_text
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.derivation import infimum, supremum
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.definitions import Definition, recursion
from lemmalab.statements.core.sorts import NAT, REAL, TYPE
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.spellings import LIBRARY_SPELLINGS

pytestmark = needs_mathlib

# Two have sums that `norm_num` does not expand, and one fails only at an irrational point.
OUT_OF_REACH = {"minor_arc_integral_test", "visit_count_root_sum", "parabola_chord_length"}


def faults(milestones, folder):
    """Each file that has an error, or a warning other than that of its `sorry`."""
    verified = verify(write_project(milestones, folder), find_lean(folder))
    return {v.id: v.status.messages for v in verified if v.status.messages or not v.status.has_own_sorry}


def test_every_file_of_the_catalogue_elaborates(tmp_path):
    assert faults(catalogue(), tmp_path) == {}


def test_an_edited_file_of_the_catalogue_still_has_our_statement(tmp_path):
    project = write_project(catalogue(), tmp_path)
    for milestone in project.milestones:
        edit(file_of(project, milestone), "  sorry", "  sorry -- to do")
    verified = verify(project, find_lean(tmp_path))
    assert {v.id: v.status.messages for v in verified if v.status.state != "stated"} == {}


def test_every_function_of_a_formula_elaborates_with_its_own_imports(tmp_path):
    names = [s.names[0] for n, s in LIBRARY_SPELLINGS.items() if [p.sort for p in n.parameters] == [REAL]]
    formulas = [f"{name}(x) <= 1" for name in (*names, "log2", "cbrt", "Abs")]
    formulas += ["binomial(n, k) <= factorial(k)", "gcd(n, k) <= Mod(x, 2)", "x**k <= 2**pi", "Abs(k) <= n"]
    formulas += ["Sum(j, (j, k, n)) <= n", "Piecewise((1, k < 0), (n, True)) >= Product(j, (j, 1, n))"]
    claims = [claim(text, ["k <= n"], nat=["n"], integer=["k"], name=text) for text in formulas]
    assert faults(claims, tmp_path) == {}


def test_every_published_claim_elaborates_and_the_false_ones_are_disproved(tmp_path):
    keys = ("name", "variables", "hypotheses", "conclusion")
    (tmp_path / "claims.json").write_text(
        json.dumps([{key: c[key] for key in keys} for c in cases("claims")])
    )
    theorems = as_json("lean", tmp_path / "claims.json", "--out", tmp_path, "--verify", timeout=3000)[
        "theorems"
    ]
    assert {(theorem["status"]["state"], *theorem["status"]["messages"]) for theorem in theorems} == {
        ("stated",)
    }
    disproved = {
        theorem["id"] for theorem in theorems if theorem["disproof"] and theorem["disproof"]["went_through"]
    }
    assert disproved >= {c["name"] for c in cases("claims") if c["truth"] == "false"} - OUT_OF_REACH


def test_a_disproof_is_a_solution_in_a_prove2me_workspace(tmp_path):
    false = claim("Abs(x - 1) + Min(x, 2) <= Max(x, 0)**2", ["0 < x"])
    project = write_project(
        [false], tmp_path, layout="prove2me", refutations={false.id: Refutation("", {"x": "1/3"})}
    )
    assert project.disproofs[false.id] == ("Solutions/Sol_Claims_claim.lean", "solution")
    assert verify(project, find_lean(tmp_path))[0].is_disproved


def test_a_disproof_unfolds_definitions(tmp_path):
    x, previous, n = Var("x"), Var("previous"), Var("n", NAT)
    iterate = Definition("iterate", [x, n], recursion(n, x, previous, previous**2 / 2))
    false = Milestone("Paper.t", given=[x, n], conclusion=iterate(x, n) <= x)
    project = write_project([false], tmp_path, refutations={false.id: Refutation("", {"x": "5/2", "n": 3})})
    assert verify(project, find_lean(tmp_path))[0].is_disproved


def test_a_disproof_bounds_roots_exponentials_and_logarithms(tmp_path):
    false = claim(
        "Or(Eq((log(x) - 1)**2 + Min(sqrt(x), 2), Max(log(x, 2), -exp(-x))),"
        " x**x >= Abs(1/log(x)), sqrt(9*x*x) < 1)",
        ["log(x) < 0", "Not(exp(x) <= 1)", "(sqrt(x) > 1) -> (x > 1)", "(sqrt(x) > 0) & Ne(sqrt(x), x)"],
    )
    project = write_project([false], tmp_path, refutations={false.id: Refutation("", {"x": "1/3"})})
    assert verify(project, find_lean(tmp_path))[0].is_disproved


@pytest.mark.parametrize(("constant", "outcome"), [("40", "same"), ("41", "different")])
def test_one_constant_decides_whether_the_renyi_statement_matches(tmp_path, constant, outcome):
    milestone = next(m for m in catalogue() if m.id == "renyi.clipped_renyi_comparison")
    reference = tmp_path / "Reference.lean"
    reference.write_text(skeleton_text(milestone).replace("40 *", f"{constant} *"))
    (found,) = compare(write_project([milestone], tmp_path / "out"), reference, find_lean(tmp_path))
    assert found.outcome == outcome
    assert outcome == "same" or (found.difference.ours, found.difference.theirs) == ("40", "41")


def test_a_disproof_that_falls_short_in_a_hypothesis_still_builds(tmp_path):
    false = claim("Eq(y, 9)", ["Eq(log(y)/log(3), 2)"])
    project = write_project([false], tmp_path, refutations={false.id: Refutation("", {"y": "-9"})})
    assert verify(project, find_lean(tmp_path))[0].disproof.state == "stated"


def test_definitions_with_a_supremum_or_an_infimum_elaborate(tmp_path):
    x, y, n, k = Var("x"), Var("y"), Var("n", NAT), Var("k", NAT)
    top = Definition("top", [x], supremum(y, y <= x, -(y**2)) - infimum(y, x < y, 1 + y))
    least = Definition("least", [n], infimum(k, n <= k * k, k))
    milestones = [
        Milestone("Real.t", given=[x], conclusion=top(x) <= 1),
        Milestone("Whole.t", given=[n], conclusion=least(n) <= n),
    ]
    assert faults(milestones, tmp_path) == {}


def test_a_proof_in_one_universe_is_not_a_proof_in_all(tmp_path):
    space = Var("S", TYPE)
    point = Var("x", space)
    milestone = Milestone("Paper.t", given=[space, point], conclusion=Eq(point, point), any_universe=True)
    project = write_project([milestone], tmp_path)
    assert verify(project, find_lean(tmp_path))[0].status.state == "stated"
    edit(file_of(project, milestone), "Type*", "Type")
    assert "every universe" in verify(project, find_lean(tmp_path))[0].status.messages[0]
