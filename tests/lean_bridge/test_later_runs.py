"""What a project keeps and what it drops from one run to the next."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from leans import edit, file_of, needs_lean, whole

from lemmalab import lean
from lemmalab.lean_bridge.checking.runner import find_lean
from lemmalab.lean_bridge.checking.verification import verify
from lemmalab.lean_bridge.project.findings import Refutation
from lemmalab.lean_bridge.project.manifest import Status, load_manifest
from lemmalab.lean_bridge.project.statuses import store_statuses
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Var

n = Var("n", NAT)
scaled = Definition("scaled", [n], 40 * n)
GROWS = Milestone("Paper.grows", title="Scaling grows", given=[n], conclusion=n <= scaled(n))
SQUARE = Milestone("Paper.square", title="Squares are small", given=[n], conclusion=n * n <= scaled(n))


@pytest.fixture
def released(tmp_path):
    """GROWS, proved and verified, and SQUARE with its disproof, as version 0.1.0 left them."""
    return shutil.copytree(Path(__file__).with_name("written_by_0_1_0"), tmp_path / "project")


def texts(folder):
    return {path: path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_project_of_the_first_release_opens_whole(released):
    before = texts(released)
    assert load_manifest(released).model_dump(mode="json") == json.loads(before[released / "lemmalab.json"])
    project = write_project([GROWS, SQUARE], released)
    assert (project.notices, project.states) == ([], {GROWS.id: "proved", SQUARE.id: "stated"})
    assert texts(released) == before


@needs_lean
def test_a_project_of_the_first_release_verifies(released):
    grows, square = verify(write_project([GROWS, SQUARE], released), find_lean(released))
    assert (grows.status.state, square.status.state, square.is_disproved) == ("proved", "stated", True)


def test_a_proof_moves_out_of_a_file_whose_name_lean_refuses(tmp_path):
    milestone = whole("0 <= n", name="aux")
    path = file_of(write_project([milestone], tmp_path), milestone)
    edit(path, "sorry", "omega")
    edit(tmp_path / "lemmalab.json", "Aux_.lean", "Aux.lean")
    path.rename(path.with_name("Aux.lean"))
    write_project([milestone], tmp_path)
    assert list(path.parent.iterdir()) == [path]
    assert "omega" in path.read_text()


def test_new_prose_keeps_a_proof_but_does_not_excuse_an_edit(released):
    project = write_project([replace(GROWS, title="Lemma 2", summary="It is linear.")], released)
    assert "Lemma 2. It is linear." in file_of(project, GROWS).read_text()
    assert project.states == {GROWS.id: "proved"}
    edit(file_of(project, GROWS), "omega", "sorry")
    assert write_project([GROWS], released).states == {}


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_withdrawn_refutation_leaves_only_what_the_user_wrote(released, is_edited):
    disproof = released / "Statements/Paper/Square_false.lean"
    if is_edited:
        edit(disproof, "decide", "simp")
    project = write_project([SQUARE], released, refutations={SQUARE.id: None})
    assert "false" not in file_of(project, SQUARE).read_text()
    assert (disproof.exists(), len(project.notices)) == (is_edited, 1 + is_edited)
    assert load_manifest(released).theorems[SQUARE.id].disproof is None


def test_a_search_that_no_longer_refutes_withdraws(tmp_path):
    claims = tmp_path / "claims.toml"
    claims.write_text('[[claim]]\nname = "lemma_1"\nvariables = {n = "nat"}\nconclusion = "n <= 40*n"\n')
    write_project([whole("n <= 40*n")], tmp_path, refutations={"lemma_1": Refutation("", {"n": 1})})
    assert lean(claims, out=tmp_path, check=False).project.disproofs
    assert "withdrawn" in lean(claims, out=tmp_path, jobs=1).project.notices[0]
    assert not list(tmp_path.rglob("*_false.lean"))


def test_runs_at_once_lose_no_entry(tmp_path):
    milestones = [whole("0 <= n", name=f"lemma_{count}") for count in range(12)]
    with ThreadPoolExecutor(len(milestones)) as pool:
        list(pool.map(lambda milestone: write_project([milestone], tmp_path), milestones))
    assert load_manifest(tmp_path).theorems.keys() == {milestone.id for milestone in milestones}


def test_a_slow_verification_undoes_no_later_run(tmp_path):
    slow = write_project([whole("0 <= n", name=name) for name in ("kept", "changed")], tmp_path)
    write_project([whole("1 <= n", name=name) for name in ("changed", "added")], tmp_path)
    store_statuses(tmp_path, slow.manifest, dict.fromkeys(["kept", "changed"], Status(state="proved")))
    states = {
        id: entry.status and entry.status.state for id, entry in load_manifest(tmp_path).theorems.items()
    }
    assert states == {"kept": "proved", "changed": None, "added": None}
