"""The exporter, the cache and bad input, with core Lean.

After a change to the exporter or to a file beside this one:
UPDATE_SNAPSHOTS=1 pytest tests/lean_bridge/reading/test_exporter.py
"""

import json
import os
import shutil
import subprocess

import pytest
from commands import as_json
from leans import needs_lean
from recorded import HERE, record, statements

from lemmalab.inputs.lean_targets import LeanOptions
from lemmalab.inputs.targets import gather
from lemmalab.lean_bridge.checking.runner import Lean
from lemmalab.lean_bridge.reading.session import exporter
from lemmalab.statements.core.errors import InputError

pytestmark = needs_lean

RECORDED = ["Core", "Data", "Pitfalls"]
FILES = {
    "Broken.lean": "theorem cut (n : Nat) : n + = n := sorry\n",
    "Endless.lean": "#eval (do while true do IO.sleep 100 : IO Unit)\n",
    "One.lean": "theorem same (n : Nat) : n < 3 := sorry\n",
    "Two.lean": "theorem same (n : Nat) : n ≤ n := sorry\n",
    "Unbuilt.lean": "import Nowhere.Basic\ntheorem lost : 1 = 1 := sorry\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loose")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def gathered(folder):
    return gather([folder], lean=LeanOptions(timeout=8))


@pytest.fixture(scope="module")
def samples():
    return gather([HERE / f"{name}.lean" for name in RECORDED], lean=LeanOptions(all_theorems=True)).targets


@pytest.mark.parametrize("name", RECORDED)
def test_lean_exports_what_was_recorded(samples, name):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        record(name)
    read = {t.milestone.id: str(t.milestone.statement) for t in samples if t.file.endswith(f"{name}.lean")}
    assert read == {id: str(reading.milestone.statement) for id, reading in statements(name).items()}


def test_only_theorems_with_a_sorry_of_their_own_are_taken(samples):
    taken = {target.milestone.id for target in gather([HERE / "Core.lean"]).targets}
    every = {target.milestone.id: target.milestone for target in samples if target.file.endswith("Core.lean")}
    assert every.keys() - taken == {"proved", "cited"}
    assert every["cited"].depends_on == ["truncated"]


def test_a_name_may_leave_its_namespace_out(samples):
    [target] = gather([f"{HERE / 'Core.lean'}:halvings_le.without_h"]).targets
    assert target.milestone.id == "Series.halvings_le.without_h"
    with pytest.raises(InputError, match="fib_le"):
        gather([f"{HERE / 'Core.lean'}:Series.fib_lt"])


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("Broken.lean", "Broken.lean:1:"),
        ("Endless.lean", "Lean was stopped after 8 s"),
        ("Unbuilt.lean", "the import Nowhere is not built"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, gathered, file, message):
    assert message in gathered.rejected[str(folder / file)][0]


def test_bad_files_cost_the_others_nothing(folder, gathered):
    assert [t.milestone.id for t in gathered.targets] == [
        f"{folder}/One.lean:same",
        f"{folder}/Two.lean:same",
    ]


def test_a_rejected_file_alone_is_bad_input(folder, gathered):
    with pytest.raises(InputError, match=r"Broken\.lean:1:"):
        gather([folder / "Broken.lean"])


def test_an_unchanged_file_starts_no_lean_and_a_changed_one_does(folder, gathered, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("Lean was started")

    monkeypatch.setattr(subprocess, "Popen", refuse)
    [target] = gather([folder / "One.lean"]).targets
    assert json.loads(target.source.export)[0]["name"] == "same"
    changed = shutil.copy(folder / "One.lean", tmp_path)
    with open(changed, "a") as file:
        file.write("\n")
    with pytest.raises(AssertionError, match="Lean was started"):
        gather([changed])


def test_a_missing_lean_is_said_plainly(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(InputError, match="Lean is missing"):
        gather([folder / "One.lean"])


def test_a_project_that_lake_cannot_load_costs_other_files_nothing(folder, gathered, tmp_path):
    (tmp_path / ".lake").mkdir()
    for name in ("lakefile.toml", "lake-manifest.json", "Own.lean"):
        (tmp_path / name).write_text("]")
    targets, rejected = gather([tmp_path, folder / "One.lean"])
    assert [target.milestone.id for target in targets] == ["same"]
    assert list(rejected) == [str(tmp_path / "Own.lean")]


def test_the_lean_command_lists_a_rejected_file_and_goes_on(folder, gathered, tmp_path):
    written = as_json("lean", folder / "Broken.lean", folder / "Two.lean", "--out", tmp_path, status=1)
    assert [entry["file"] for entry in written["rejected"]] == [str(folder / "Broken.lean")]
    assert [entry["id"] for entry in written["theorems"]] == ["same"]


def test_an_old_lean_is_named(tmp_path):
    old = Lean("lean", "4.9.0", (), None, 1, 1)
    with pytest.raises(InputError, match=r"Lean 4\.9\.0 is not supported"), exporter(old, tmp_path):
        pass


def test_a_claim_is_read_whatever_its_name_or_keyword(tmp_path):
    file = tmp_path / "Paper.lean"
    file.write_text(
        "def f : Nat → Nat\n  | 0 => 0\n  | n + 1 => f n\n"
        "theorem eq_3_5 : f 0 = 0 := by simp [f]\ntheorem Paper.eq_1 : f 1 = 1 := sorry\n"
        "def as_definition : f 2 = 2 := sorry\naxiom assumed : f 3 = 3\n",
        encoding="utf-8",
    )
    targets = gather([file], lean=LeanOptions(all_theorems=True)).targets
    assert [target.milestone.id for target in targets] == ["eq_3_5", "Paper.eq_1", "as_definition", "assumed"]
