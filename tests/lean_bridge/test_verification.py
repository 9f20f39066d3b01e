import subprocess
from dataclasses import replace

import pytest
from commands import as_json, lemmalab
from leans import edit, elaborated, file_of, needs_lean, whole

from lemmalab.inputs.claims import claim
from lemmalab.lean_bridge.checking.runner import Message, find_lean, messages_in
from lemmalab.lean_bridge.checking.verification import verify
from lemmalab.lean_bridge.disproof.scalar import attempt
from lemmalab.lean_bridge.project.findings import Refutation
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.sorts import NAT, variables

TRUE, FALSE = whole("n <= 40*n"), whole("n*n <= 40*n", "1 <= n", name="false_one")
EDITS = {
    "untouched": ("sorry", "sorry"),
    "proved": ("sorry", "omega"),
    "broken": ("sorry", "exact 0"),
    "weakened": ("40 * n := by\n  sorry", "41 * n := by\n  omega"),
    "silenced": ("namespace Claims", "set_option warn.sorry false\nnamespace Claims"),
    "assumed": ("theorem assumed (n : ℕ) : n ≤ 40 * n := by\n  sorry", "axiom assumed (n : ℕ) : n ≤ 40 * n"),
    "leaning": ("sorry", "exact untouched n"),
    "renamed": ("theorem renamed", "theorem other"),
}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    milestones = [replace(TRUE, id=name) for name in EDITS]
    refutations = {FALSE.id: Refutation("", {"n": "41"})}
    project = write_project([*milestones, FALSE], folder, refutations=refutations, mathlib="none")
    for milestone in milestones:
        edit(file_of(project, milestone), *EDITS[milestone.id])
    leaning = file_of(project, milestones[-2])
    leaning.write_text("import Statements.Claims.Untouched\n" + leaning.read_text())
    return project, {found.id: found for found in verify(project, find_lean(folder))}


@needs_lean
def test_lean_tells_rejected_stated_and_proved_apart(judged):
    states = {id: found.status.state for id, found in judged[1].items()}
    assert [id for id in EDITS if states[id] == "proved"] == ["proved"]
    assert [id for id in EDITS if states[id] == "rejected"] == ["broken", "weakened", "renamed"]
    assert [id for id in EDITS if states[id] == "stated"] == ["untouched", "silenced", "assumed", "leaning"]


@needs_lean
def test_an_error_is_given_with_its_place(judged):
    project, found = judged
    path = project.folder / project.manifest.theorems["broken"].file
    line = path.read_text().splitlines().index("  exact 0") + 1
    assert found["broken"].status.messages[0].startswith(f"{path}:{line}:")


@needs_lean
def test_a_proof_of_something_else_does_not_count(judged):
    assert "lemmalab: 40\n  the file: 41" in judged[1]["weakened"].status.messages[0]


@needs_lean
def test_a_sorry_of_ones_own_is_told_from_an_imported_one(judged):
    assert [judged[1][id].status.has_own_sorry for id in ("untouched", "leaning")] == [True, False]


@needs_lean
def test_a_disproof_goes_through(judged):
    assert judged[1][FALSE.id].is_disproved
    assert judged[1][FALSE.id].disproof.state == "proved"


@needs_lean
def test_a_status_lasts_until_the_statement_or_the_proof_changes(judged):
    project, _ = judged
    proved, untouched = (replace(TRUE, id=name) for name in ("proved", "untouched"))
    retitled = replace(proved, source="A source that only the heading names")
    assert write_project([retitled, untouched], project.folder).states == {
        "proved": "proved",
        "untouched": "stated",
    }
    edit(file_of(project, proved), "omega", "sorry")
    assert write_project([proved, whole("n <= 41*n", name="untouched")], project.folder).states == {}


@needs_lean
def test_a_disproof_at_a_wrong_point_does_not_go_through(tmp_path):
    project = write_project(
        [FALSE], tmp_path, refutations={FALSE.id: Refutation("", {"n": "40"})}, mathlib="none"
    )
    (found,) = verify(project, find_lean(tmp_path))
    assert (found.is_disproved, found.disproof.state, found.status.state) == (False, "rejected", "stated")


@needs_lean
def test_a_disproof_meets_a_hypothesis_that_stands_between_variables(tmp_path):
    n, m = variables("n m", NAT)
    false = Milestone("t", given=[n, assume("n_pos", 0 < n), m], conclusion=m <= n)
    refutations = {"t": Refutation("", {"n": 1, "m": 2})}
    project = write_project([false], tmp_path, refutations=refutations, mathlib="none")
    assert verify(project, find_lean(tmp_path))[0].is_disproved


@needs_lean
def test_a_built_project_is_checked_through_lake_and_a_solution_counts(tmp_path):
    project = write_project([TRUE], tmp_path, layout="prove2me", mathlib="none")
    subprocess.run(["lake", "build"], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "Solutions/Sol_Claims_lemma_1.lean").write_text(
        "theorem solution (m : Nat) : m ≤ 40 * m := by omega"
    )
    lean = find_lean(tmp_path)
    assert any(".lake" in root for root in lean.search_path)
    assert verify(project, lean)[0].status.state == "proved"


@needs_lean
def test_a_run_that_is_stopped_claims_nothing(tmp_path):
    project = write_project([TRUE], tmp_path, mathlib="none")
    (found,) = verify(project, replace(find_lean(tmp_path), timeout=1e-3))
    assert (found.status.state, project.states) == ("unchecked", {})


def test_lines_that_are_not_messages_are_passed_over():
    line = '{"data": "x\u2028y", "pos": {"line": 3, "column": 8}, "severity": "warning", "kind": "hasSorry"}'
    assert messages_in(f"info: downloading\n3\n{{}}\n{line}\n") == [
        Message("warning", "x\u2028y", 3, 8, "hasSorry")
    ]


@pytest.mark.parametrize(
    ("variable", "advice"),
    [("PATH", "Lean is missing"), pytest.param("LEAN_PATH", "lake exe cache get", marks=needs_lean)],
)
def test_the_command_says_what_is_missing_and_claims_nothing(tmp_path, monkeypatch, variable, advice):
    monkeypatch.setenv(variable, "")
    finished = lemmalab("lean", "renyi.step_implies_ideal", "--out", tmp_path, "--verify", status=2)
    assert advice in finished.stderr
    assert '"state"' not in (tmp_path / "lemmalab.json").read_text()


@needs_lean
def test_a_claim_goes_from_its_file_to_a_disproof_and_a_status_in_the_report(tmp_path):
    claims = tmp_path / "claims.toml"
    claims.write_text('[[claim]]\nname = "small"\nvariables = {n = "nat"}\nconclusion = "n*n <= 40*n"\n')
    command = ("lean", claims, "--out", tmp_path / "lean", "--mathlib", "none", "--verify")
    (theorem,) = as_json(*command)["theorems"]
    assert (theorem["status"]["state"], theorem["disproof"]["went_through"]) == ("stated", True)
    assert as_json("run", claims, "--out", tmp_path, status=1)["statements"][0]["lean_status"] == "stated"
    edit(tmp_path / "lean" / theorem["file"], "sorry", "omega")
    assert "rejected" in lemmalab(*command, status=1).stdout


@needs_lean
def test_a_tactic_that_falls_short_in_a_hypothesis_leaves_a_sorry_and_no_error(tmp_path):
    proof = attempt(claim("Eq(y, 9)", ["Eq(log(y)/log(3), 2)"]).statement, {"y": "-9"}, [], True).proof
    stuck = 'macro "norm_num" : tactic => `(tactic| skip)\n'
    compiled = elaborated(tmp_path, f"{stuck}example (p : Int → Prop) : ¬∀ y, p y → y = 9{proof}")
    assert (compiled.problems, [warning.kind for warning in compiled.warnings]) == ([], ["hasSorry"])
