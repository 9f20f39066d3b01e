"""Printing and reading undo each other. These take minutes, and run only when LEAN_PATH has Mathlib."""

import re
from pathlib import Path

import pytest
from leans import needs_mathlib
from reprinting import misprinted

from lemmalab import check
from lemmalab.inputs.lean_targets import LeanOptions
from lemmalab.inputs.targets import resolve
from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.project.skeleton import lean_file

pytestmark = needs_mathlib

TESTS = Path(__file__).parents[2]
CONVEX = TESTS / "lean_bridge" / "snapshots" / "convex_a1.lean"
LEMMA = "lemma_5_1_ii"


def test_printed_statements_read_back_with_the_same_verdicts(tmp_path):
    milestones = [target.milestone for target in resolve([TESTS / "cases" / "structured.py"])][::3]
    library = Library()
    units = list({unit: None for milestone in milestones for unit in library.units(milestone)})
    proofs = {library.theorem(milestone).full_name: SORRY for milestone in milestones}
    (file := tmp_path / "Printed.lean").write_text(lean_file(units, imports=["Mathlib"], proofs=proofs))
    read = [target.milestone for target in resolve([file], lean=LeanOptions(timeout=900))]
    assert [check(m, effort=0.3).verdict for m in read] == [check(m, effort=0.3).verdict for m in milestones]


@pytest.mark.parametrize(("name", "verdict"), [(LEMMA, "refuted"), (f"{LEMMA}_corrected", "supported")])
def test_the_catalogue_reads_back_and_gets_its_witness(name, verdict):
    assert check(f"{CONVEX}:{name}", effort=0.3).verdict == verdict


def edited(folder, old, new):
    text = CONVEX.read_text().partition(f"theorem {LEMMA}_corrected")[0]
    assert old in text
    (file := folder / "Edited.lean").write_text(text.replace(old, new))
    return f"{file}:{LEMMA}"


def test_an_edited_theorem_keeps_the_witness(tmp_path):
    target = edited(tmp_path, "Real.exp (-α * (n * γ))", "Real.exp (-(α / 2) * (n * γ))")
    assert check(target, effort=0.3).verdict == "supported"


def test_definitions_get_the_witness_under_other_names_and_spellings(tmp_path):
    target = edited(
        tmp_path, "Real.toNNReal (n * γ)", "let t := Mul.mul (n : ℝ) γ; ⟨max t 0, le_max_right ..⟩"
    )
    file = tmp_path / "Edited.lean"
    file.write_text(re.sub(r"\b(euler\w+|gridTime|c1fun|CondC|Is(Inv|Stand)\w+)", r"my\1", file.read_text()))
    assert check(target, effort=0.3).verdict == "refuted"


def test_an_edited_definition_does_not_get_the_rules_of_its_namesake(tmp_path):
    [target] = resolve([edited(tmp_path, "n ω + γ • b (eulerChain", "n ω - γ • b (eulerChain")])
    original = {
        declaration.name: declaration for declaration in resolve(["convex_a1"])[0].milestone.declarations
    }
    shared = {d.name for d in target.milestone.declarations if d is original.get(d.name)}
    assert shared == {"IsStandardBrownian", "CondC", "gridTime"}


@pytest.mark.parametrize("module", ["Data.Nat.Choose.Basic", "LinearAlgebra.Matrix.Trace"])
def test_what_is_read_prints_to_what_lean_had(tmp_path, module):
    targets = resolve([f"module:Mathlib.{module}"], lean=LeanOptions(all_theorems=True))
    readable = [target.milestone for target in targets if not target.lean.reading.unknown]
    assert len(readable) > len(targets) / 2
    assert misprinted(readable[::3], tmp_path) == {}


def test_a_sealed_definition_is_read_by_its_equation(tmp_path):
    text = "import Mathlib\nirreducible_def next (n : ℕ) : ℕ := n + 1\ntheorem t (n) : next n < 4 := sorry\n"
    (file := tmp_path / "Sealed.lean").write_text(text)
    assert check(str(file)).counterexample.instance == {"n": 3}


def test_no_symbol_is_given_a_meaning_that_it_lacks():
    targets = resolve([Path(__file__).with_name("Traps.lean")])
    assert [t.milestone.id for t in targets if check(t.milestone, effort=0.2).looks_false] == []
