"""A Lake project as a user has it, and the tactic in it."""

import shutil
import subprocess
from unittest.mock import patch

import pytest
from commands import as_json
from leans import needs_lean

from lemmalab.inputs.targets import gather
from lemmalab.lean_bridge.reading import exporting
from lemmalab.lean_bridge.reading.tactic import add_tactic
from lemmalab.statements.core.errors import InputError

pytestmark = [needs_lean, pytest.mark.skipif(not shutil.which("lake"), reason="no lake on PATH")]

SOURCES = {
    "lakefile.toml": 'name = "queue"\ndefaultTargets = ["Queue"]\n\n[[lean_lib]]\nname = "Queue"\n',
    "Queue.lean": "import Queue.Bounds\nimport Queue.«Two Words»\n",
    "Queue/Two Words.lean": "",
    "Queue/Model.lean": """def served (n : Nat) : Nat := n / 2
theorem served_le (n : Nat) : served n ≤ n := sorry
""",
    "Queue/Bounds.lean": """import Queue.Model
theorem served_lt (n : Nat) : served n < n := by
  have := served_le n
  sorry
""",
}
PROOF = """import Queue.Lemmalab
example (n : Nat) (h : 0 < n) : n / 2 < n - 1 ∧ n / 2 < n := by
  constructor
  · lemmalab 100
    sorry
  · lemmalab 100
"""


def lake(project, *arguments):
    return subprocess.run(["lake", *arguments], cwd=project, capture_output=True, text=True, timeout=600)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("queue")
    (root / "Queue").mkdir()
    for name, text in SOURCES.items():
        (root / name).write_text(text)
    assert lake(root, "build").returncode == 0
    # Neither an odd name nor a module that has left its library may keep Lake from naming what has changed.
    (elsewhere := tmp_path_factory.mktemp("elsewhere") / "Linked.lean").write_text("")
    (root / "Retired.lean").symlink_to(elsewhere)
    (root / ".lake/build/lib/lean/Retired.olean").write_text("")
    return root


def test_a_project_gets_verdicts_at_their_places(project):
    results = {r["id"]: r for r in as_json("check", project, "--jobs", 1, status=1)["results"]}
    assert {id: r["verdict"] for id, r in results.items()} == {
        "served_lt": "refuted",
        "served_le": "supported",
    }
    place = results["served_lt"]["lean"]
    assert (place["file"], place["line"]) == (str(project / "Queue" / "Bounds.lean"), 2)


def test_citations_are_read_across_modules(project):
    cited = {target.milestone.id: list(target.milestone.depends_on) for target in gather([project]).targets}
    assert cited == {"served_lt": ["served_le"], "served_le": []}


def test_an_import_that_changed_since_its_build_is_not_trusted(project):
    model = project / "Queue" / "Model.lean"
    model.write_text(SOURCES["Queue/Model.lean"].replace("n / 2", "n / 3"))
    try:
        with pytest.raises(InputError, match=r"Queue\.Model has changed since it was built"):
            gather([project / "Queue" / "Bounds.lean"])
    finally:
        model.write_text(SOURCES["Queue/Model.lean"])


def test_one_name_in_two_modules_costs_the_others_no_elaboration(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    (copy / "Queue" / "Again.lean").write_text(
        "def served (n : Nat) := n\ntheorem again : served 1 = 1 := sorry\n"
    )
    assert lake(copy, "build", "Queue.Again").returncode == 0
    with patch.object(exporting, "answers", wraps=exporting.answers) as asked:
        ids = {target.milestone.id for target in gather([copy / "Queue"]).targets}
    assert ids == {"again", "served_le", "served_lt"}
    elaborated = [job.module for call in asked.call_args_list for job in call.args[2] if job.text]
    assert elaborated and ("Queue", "Bounds") not in elaborated


def test_the_tactic_reports_in_mid_proof_and_closes_no_goal(project, tmp_path):
    _, module = add_tactic(project)
    assert lake(project, "build", module).returncode == 0
    (tmp_path / "Proof.lean").write_text(PROOF)
    said = lake(project, "env", "lean", str(tmp_path / "Proof.lean")).stdout
    assert "Proof.lean:4:4: warning" in said
    assert said.index("refuted") < said.index("supported")
    assert "unsolved goals" in said


def test_the_tactic_needs_a_project(tmp_path):
    with pytest.raises(InputError, match="not a folder of a Lake project"):
        add_tactic(tmp_path)
