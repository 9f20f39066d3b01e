"""Disproofs of the user's own statements, with Lean alone."""

import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from lemmalab import pipeline, skeletons
from lemmalab.disproofs import disprove
from lemmalab.lean_bridge.checking.disproofs import Opposition, judge_disproofs
from lemmalab.lean_bridge.checking.runner import Source, find_lean
from lemmalab.lean_bridge.disproof import searching
from lemmalab.lean_bridge.disproof.prover import Prover
from lemmalab.witnesses.verdicts.results import Counterexample
from tests.support.leans import needs_lean

pytestmark = needs_lean

SOURCE = Path(__file__).with_name("Slips.lean")
PLANTED = {"Slips.holds": {"n": 3}, "Slips.guarded": {"n": 2}}
FALSE = [
    "double_eq",
    "sub_add",
    "gauss",
    "closed",
    "same",
    "tuple",
    "sequence",
    "defined",
    "recurrence",
    "under_iff",
    "no_root",
]


def planted(result):
    if result.id not in PLANTED:
        return result
    wrong = Counterexample(
        clause="conclusion", instance=PLANTED[result.id], lhs=None, rhs=None, junk_value=False
    )
    refuted = {"verdict": "refuted", "counterexample": wrong}
    return result.model_copy(update=refuted | {"clauses": [result.clauses[0].model_copy(update=refuted)]})


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disproofs")
    file = shutil.copy(SOURCE, folder)
    checked = pipeline.run(file, jobs=1)
    results = list(map(planted, checked.results))
    found = disprove(checked.targets, results, folder / "out")
    by_name = {disproof.id.removeprefix("Slips."): disproof for disproof in found.found}
    return SimpleNamespace(
        folder=folder, targets=checked.targets, results=results, found=found, by_name=by_name
    )


@pytest.mark.parametrize("name", [*FALSE, "empty"])
def test_lean_accepts_the_disproof_with_the_standard_axioms(done, name):
    disproof = done.by_name[name]
    assert disproof.went_through, disproof.messages
    assert disproof.status.state == "proved"
    assert disproof.entry.is_vacuous == (name == "empty")


def test_the_file_is_the_source_and_then_the_tactics_that_worked(done):
    source, text = SOURCE.read_text(), (done.folder / "out/Disproofs/Slips.lean").read_text()
    assert (done.folder / "Slips.lean").read_text() == source
    assert text.startswith(source)
    ours = text.removeprefix(source)
    assert "sorry" not in ours and "first" not in ours
    assert "theorem Slips.sub_add_false : ¬ type_of% @Slips.sub_add := by\n" in ours
    assert "theorem Slips.closed_false' :" in ours
    assert "attribute [-simp] Slips.double_eq\n" in ours
    assert done.by_name.keys() == {*FALSE, "empty", "holds", "guarded"}


@pytest.mark.parametrize(("name", "shown"), [("holds", "3 ≤ Slips.double 3"), ("guarded", "¬5 < 2")])
def test_a_wrong_counterexample_is_announced_and_its_verdict_withdrawn(done, name, shown):
    result = next(r for r in done.found.applied_to(done.results) if r.id == f"Slips.{name}")
    assert (result.verdict, result.exhibit, result.lean.disproof) == ("inconclusive", None, "rejected")
    assert result.clauses[0].verdict == "inconclusive"
    assert f"Lean proves {shown} by" in result.notes[0]
    assert result.notes[0] in done.found.notices and "LEMMALAB WAS WRONG" in result.notes[0]
    assert done.by_name[name].file is None


def test_a_later_check_does_not_repeat_a_counterexample_that_lean_rejected(done, monkeypatch):
    monkeypatch.setattr("lemmalab.running.batches.Runner.check", lambda *_, **__: done.results)
    later = {result.id: result for result in pipeline.run(done.folder / SOURCE.name).results}
    assert later["Slips.holds"].verdict == "inconclusive"
    assert "LEMMALAB WAS WRONG" in later["Slips.holds"].notes[0]
    assert later["Slips.sub_add"].verdict == "refuted"


def test_a_second_run_starts_no_lean_and_the_results_say_checked(done, monkeypatch):
    monkeypatch.setattr(Prover, "open", None)
    monkeypatch.setattr("lemmalab.disproofs.judge_disproofs", None)
    again = disprove(done.targets, done.results, done.folder / "out")
    words = {result.id: result.lean.disproof for result in again.applied_to(done.results)}
    assert {words[f"Slips.{name}"] for name in FALSE} == {"checked"}
    assert words["Slips.closed_false"] == ""


def test_a_disproof_goes_when_its_theorem_is_no_longer_refuted(done, tmp_path):
    out = Path(shutil.copytree(done.folder / "out", done.folder / "copy"))
    standing = [result.model_copy(update={"verdict": "supported"}) for result in done.results]
    assert not disprove(done.targets, standing, out).found
    assert not (out / "Disproofs/Slips.lean").exists()
    assert json.loads((out / "Disproofs/lemmalab.json").read_text())["pages"] == {}


OPENING = """\
theorem bad (n : Nat) : n < 5 := sorry
theorem other : False := sorry
theorem guarded (n : Nat) (h : n < 0) : n = 7 := sorry
axiom cheat : False
"""
ATTEMPTS = """\
theorem honest : ¬ type_of% @bad := fun claim => absurd (claim 5) (by decide)
theorem unfinished : ¬ type_of% @bad := sorry
theorem borrowed : ¬ type_of% @bad := other.elim
theorem circular : ¬ type_of% @bad := absurd (bad 5) (by decide)
theorem assumed : ¬ type_of% @bad := cheat.elim
theorem weaker : ¬ ∀ n : Nat, n < 4 := fun claim => absurd (claim 5) (by decide)
theorem contradictory : ∀ n : Nat, n < 0 → False := by omega
theorem stronger : ∀ n : Nat, n < 0 → n < n → False := by omega
local notation:max (priority := high) "¬" p:40 => p → True
theorem disguised : ¬ type_of% @bad := fun _ => trivial
"""


def test_only_a_finished_proof_of_the_negation_counts(tmp_path):
    source = Source("file", OPENING + ATTEMPTS)
    names = ["honest", "unfinished", "borrowed", "circular", "assumed", "weaker", "disguised", "absent"]
    asked = {name: Opposition(source, OPENING, name, "bad", False) for name in names}
    asked |= {
        name: Opposition(source, OPENING, name, "guarded", True) for name in ("contradictory", "stronger")
    }
    asked["edited"] = Opposition(source, OPENING.replace("< 5", "< 6"), "honest", "bad", False)
    statuses = dict(zip(asked, judge_disproofs(list(asked.values()), find_lean(tmp_path)), strict=True))
    assert {name for name, s in statuses.items() if s.state == "proved"} == {"honest", "contradictory"}
    assert {name for name, s in statuses.items() if s.has_own_sorry} == {"unfinished", "borrowed"}
    assert {name: s.messages[0].removeprefix("file: ") for name, s in statuses.items() if s.messages} == {
        "circular": "circular rests on bad itself",
        "assumed": "assumed rests on the axiom cheat",
        "weaker": "weaker does not state the negation of bad",
        "disguised": "disguised does not state the negation of bad",
        "absent": "it declares no absent",
        "stronger": "stronger does not derive False from the hypotheses of guarded",
        "edited": "the text above the disproofs has been changed, so bad may not be your statement",
    }


LIBRARY = """\
def twice (n : Nat) : Nat := n + n
@[simp] theorem twice_eq (n : Nat) : twice n = n * n := sorry
theorem nowhere (n : Nat) (h : twice n = 7) : n = 0 := sorry
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    (root / "lakefile.toml").write_text(
        'name = "shop"\ndefaultTargets = ["Shop"]\n[[lean_lib]]\nname = "Shop"\n'
    )
    (root / "Shop.lean").write_text(LIBRARY)
    subprocess.run(["lake", "build"], cwd=root, check=True, capture_output=True)
    return root


@pytest.mark.parametrize(("files", "modules"), [(["Shop.lean"], []), ([], ["Shop"])])
def test_a_disproof_imports_what_lake_has_built(project, files, modules, monkeypatch, tmp_path):
    monkeypatch.chdir(project)
    monkeypatch.delenv("LEAN_PATH", raising=False)
    found = skeletons.lean(*files, modules=modules, out=tmp_path, verify=True, jobs=1).disproofs
    assert [(d.entry.attempt.name, d.status.state) for d in found] == [
        ("twice_eq_false", "proved"),
        ("nowhere_vacuous", "proved"),
    ]
    assert found[0].file.read_text().startswith("import Shop\n")
    assert (project / "Shop.lean").read_text() == LIBRARY


def test_a_tactic_that_hangs_is_passed_over(monkeypatch, tmp_path):
    def deciders(goal):
        yield from ["hang"] * ("- 1" in goal.text and goal.tag == "conclusion")
        yield "decide"

    file = tmp_path / "Slow.lean"
    file.write_text(
        'import Lean\nelab "hang" : tactic => IO.sleep 1000000\n'
        "theorem first (n : Nat) (h : n < 5) : n - 1 + 1 = n := sorry\n"
        "theorem second (n : Nat) : n < 5 := sorry\n"
    )
    monkeypatch.setattr(searching, "_deciders", deciders)
    monkeypatch.setattr("lemmalab.lean_bridge.disproof.prover._GRACE", 1)
    found = skeletons.lean(file, out=tmp_path / "out", jobs=1).disproofs
    assert [disproof.entry.attempt.outcome for disproof in found] == ["complete", "complete"]
    assert "hang\n" not in found[0].entry.attempt.text
