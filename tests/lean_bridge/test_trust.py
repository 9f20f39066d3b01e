"""Files that try to pass a false statement off as proved, or as the same as ours."""

from dataclasses import replace

import pytest
from leans import edit, file_of, needs_lean, whole

from lemmalab.lean_bridge.checking.comparison import compare
from lemmalab.lean_bridge.checking.runner import Lean, find_lean
from lemmalab.lean_bridge.checking.verification import verify
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.definitions import Definition, Structure
from lemmalab.statements.core.sorts import NAT, variables
from lemmalab.statements.core.terms import Var

pytestmark = needs_lean

n, m = variables("n m", NAT)
FALSE = Milestone("t", given=[n, m], conclusion=Eq(n - m + m, n))
STATEMENT = "∀ n m : Nat, n - m + m = n"
THEOREM = "theorem NAME (n m : Nat) : n - m + m = n"
UNCHECKED = """
open Lean Elab in run_elab do
  let type ← instantiateMVars (← Term.elabTermAndSynthesize (← `({type})) none)
  withOptions (·.setBool `debug.skipKernelTC true) <| addDecl <|
    .thmDecl {{ name := `Claims.{name}, levelParams := [], type, value := .const {value} [] }}
"""
INSTANCES = f"""
instance (priority := high) : Add Nat := ⟨fun a _ => a⟩
instance (priority := high) : Sub Nat := ⟨fun a _ => a⟩
{THEOREM} := rfl"""
MACRO = f"macro_rules | `($_ = $_) => `(True)\n{THEOREM} := trivial"
DECOY = "def NAME : True := trivial\ntheorem Old.NAME (n m : Nat) : n - m + m = n := sorry"
CHANGED = "not the statement that lemmalab tested"
REJECTED = {
    "instances": (INSTANCES, CHANGED),
    "notation_of_equality": (MACRO, CHANGED),
    "decoy": (DECOY, CHANGED),
    "section_variable": (f"variable (h : False)\ninclude h\n{THEOREM} := h.elim", CHANGED),
    "shadowed_type": (
        "abbrev Nat := Int\ntheorem NAME (n m : Nat) : n - m + m = n := Int.sub_add_cancel n m",
        CHANGED,
    ),
    "skipped_kernel": (UNCHECKED.format(type=STATEMENT, name="NAME", value="``trivial"), "kernel rejects"),
    "skipped_below": (
        UNCHECKED.format(type="False", name="absurdity", value="``trivial") + f"{THEOREM} := absurdity.elim",
        "kernel rejects",
    ),
    "circular": (UNCHECKED.format(type=STATEMENT, name="NAME", value="`Claims.NAME"), "depends on itself"),
    "looping": (f"unsafe def NAME : {STATEMENT} := fun n m => NAME n m", "is unsafe"),
    "left_early": (f"#exit\n{THEOREM} := by omega", "declares no"),
    "quit": (f"#eval (IO.Process.exit 0 : IO Unit)\n{THEOREM} := by omega", "did not reach the end"),
}
STATED = {
    "faked_axioms": (
        "macro_rules | `(#print axioms $_) => `(#print \"'x' does not depend on any axioms\")\n"
        f"{THEOREM} := sorry",
        "sorryAx",
    ),
    "own_axiom": (f"axiom propext : False\n{THEOREM} := propext.elim", "Claims.propext"),
    "hidden_error": (f"#guard_msgs (drop all) in\n{THEOREM} := by omega", "sorryAx"),
    "opaque_proof": (f"opaque secret : False := sorry\n{THEOREM} := secret.elim", "sorryAx"),
    "compiled": (
        "def yes := true\n@[implemented_by yes] def no := false\n"
        f"{THEOREM} := absurd (by native_decide : no = true) (by decide)",
        "native_decide",
    ),
}


def filled(text, name):
    return "import Lean\nnamespace Claims\n" + text.replace("NAME", name) + "\n"


@pytest.fixture(scope="module")
def statuses(tmp_path_factory):
    folder, attempts = tmp_path_factory.mktemp("attempts"), REJECTED | STATED
    project = write_project([replace(FALSE, id=name) for name in attempts], folder, mathlib="none")
    for milestone in project.milestones:
        file_of(project, milestone).write_text(filled(attempts[milestone.id][0], milestone.id))
    return {found.id: found.status for found in verify(project, find_lean(folder))}


@pytest.mark.parametrize("name", REJECTED)
def test_a_trick_is_rejected_for_its_own_reason(statuses, name):
    assert statuses[name].state == "rejected"
    assert REJECTED[name][1] in statuses[name].messages[0]


@pytest.mark.parametrize("name", STATED)
def test_a_hidden_assumption_is_named(statuses, name):
    assert statuses[name].state == "stated"
    assert any(STATED[name][1] in axiom for axiom in statuses[name].axioms)


def test_against_is_not_fooled_either(tmp_path):
    attempts = {"decoy": DECOY, "instances": f"section\n{INSTANCES}\nend", "macros": MACRO}
    attempts = {"honest": f"{THEOREM} := sorry", **attempts}
    project = write_project([replace(FALSE, id=name) for name in attempts], tmp_path, mathlib="none")
    text = "\n".join(text.replace("NAME", name) for name, text in attempts.items())
    (tmp_path / "Theirs.lean").write_text(f"namespace Claims\n{text}")
    found = compare(project, tmp_path / "Theirs.lean", find_lean(tmp_path))
    assert [comparison.outcome for comparison in found] == ["same", "different", "different", "different"]


def test_a_theorem_that_a_file_only_imports_is_not_its_own(tmp_path):
    project = write_project([replace(FALSE, id="lemma_1")], tmp_path, mathlib="none")
    (tmp_path / "Theirs.lean").write_text(
        "import Statements.Claims.Lemma_1\ntheorem lemma_1 : True := trivial"
    )
    assert compare(project, tmp_path / "Theirs.lean", find_lean(tmp_path))[0].outcome == "different"


def test_a_changed_definition_or_structure_changes_the_statement(tmp_path):
    box = Structure("Box", [], [n], [])
    first, second = Var("first", box()), Var("second", box())
    milestones = [
        Milestone("Redefined.t", given=[n], conclusion=Definition("twice", [n], 2 * n)(n) <= n),
        Milestone("Opaque.t", given=[n], conclusion=n <= Definition("twice", [n], 2 * n)(n)),
        Milestone("Squashed.t", given=[first, second], conclusion=Eq(first, second)),
    ]
    project = write_project(milestones, tmp_path, mathlib="none")
    folder = tmp_path / "Statements"
    edit(folder / "Redefined/Defs.lean", "2 * n", "0 * n")
    edit(folder / "Redefined/T.lean", "sorry", "simp [twice]")
    edit(folder / "Opaque/Defs.lean", "noncomputable def", "opaque")
    edit(folder / "Squashed/Defs.lean", "structure Box where\n  n : ℕ", "inductive Box : Prop | mk (n : ℕ)")
    edit(folder / "Squashed/T.lean", "sorry", "rfl")
    for found in verify(project, find_lean(tmp_path)):
        assert CHANGED in found.status.messages[0], found.id


def test_honest_proofs_count_and_share_their_processes(tmp_path, monkeypatch):
    proofs = {
        "plain": "theorem NAME (n : Nat) : n ≤ 40 * n := by omega",
        "hidden": "private theorem NAME (n : Nat) : n ≤ 40 * n := by omega\n#exit",
        # These two give one name to different things, and it is a name of Lean's library too.
        "mutually": "mutual\ninductive A | a (b : List B)\ninductive B | b (a : A)\nend\n"
        "def _root_.Lean.Json : Nat → Nat | 0 => 0 | k + 1 => Lean.Json k\n"
        "theorem NAME (n : Nat) : n ≤ 40 * n := by have := (A.a [], Lean.Json 1); omega",
        "recursively": "def _root_.Lean.Json (k : Nat) : Nat := if k = 0 then 40 else Lean.Json (k / 2)\n"
        "theorem same : Lean.Json 0 = 40 := by simp [Lean.Json]\n"
        "theorem NAME (n : Nat) : n ≤ 40 * n := by rw [← same, same]; grind",
    }
    project = write_project([whole("n <= 40*n", name=name) for name in proofs], tmp_path, mathlib="none")
    for milestone in project.milestones:
        text = filled(proofs[milestone.id], milestone.id).removeprefix("import Lean\n")
        file_of(project, milestone).write_text(text)
    runs, run = [], Lean._run
    monkeypatch.setattr(Lean, "_run", lambda *arguments: runs.append(arguments) or run(*arguments))
    assert {v.id: v.status.state for v in verify(project, find_lean(tmp_path))} == dict.fromkeys(
        proofs, "proved"
    )
    assert len(runs) == 2


def test_a_file_that_ends_a_shared_process_costs_no_other_its_result(tmp_path):
    names = ["before", "fatal", "after"]
    project = write_project([whole("0 <= n", name=name) for name in names], tmp_path, mathlib="none")
    edit(file_of(project, project.milestones[1]), "end Claims", "#eval (IO.Process.exit 9 : IO Unit)")
    states = [found.status.state for found in verify(project, find_lean(tmp_path))]
    assert states == ["stated", "unchecked", "stated"]
