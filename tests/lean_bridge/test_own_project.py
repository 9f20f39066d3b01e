"""Our files in a Lake project that the user made, and the versions that a project is pinned to."""

import json
import subprocess
import tomllib

import pytest
from leans import edit, file_of, needs_lean, whole

from lemmalab.inputs.claims import claim
from lemmalab.lean_bridge.checking.runner import find_lean
from lemmalab.lean_bridge.checking.verification import verify
from lemmalab.lean_bridge.project.blueprint import write_blueprint
from lemmalab.lean_bridge.project.headers import as_module
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Var
from lemmalab.statements.papers.catalogue import collection

n = Var("n", NAT)
SCALED = Milestone("Paper.grows", given=[n], conclusion=n <= Definition("scaled", [n], 40 * n)(n))
LAKEFILES = {
    "lakefile.toml": 'name = "mine"\ndefaultTargets = ["Mine"]\n[leanOptions]\npp.unicode.fun = true\n'
    '[[lean_lib]]\nname = "Mine"\nsrcDir = "src"',
    "lakefile.lean": "import Lake\nopen Lake DSL\n"
    "package mine where leanOptions := #[⟨`autoImplicit, false⟩]\n"
    '@[default_target] lean_lib Mine where\n  srcDir := "src"\n  leanOptions := #[⟨`autoImplicit, true⟩]',
}


def lake(folder, *arguments, status=0):
    run = subprocess.run(["lake", *arguments], cwd=folder, capture_output=True, text=True)
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout


def own_project(folder, lakefile="lakefile.toml", library="theorem useful : k ≤ 40 * (k : Nat) := by omega"):
    (folder / "src").mkdir()
    (folder / "src/Mine.lean").write_text(library)
    (folder / lakefile).write_text(LAKEFILES[lakefile])


@needs_lean
@pytest.mark.parametrize(("lakefile", "layout"), [("lakefile.toml", "prove2me"), ("lakefile.lean", "lake")])
def test_their_lakefile_builds_our_files_and_verify_follows_its_options(tmp_path, lakefile, layout):
    own_project(tmp_path, lakefile)
    project = write_project([SCALED], tmp_path, layout=layout, mathlib="none")
    assert [path.name for path in tmp_path.glob("lakefile*")] == [lakefile]
    assert (tmp_path / lakefile).read_text().startswith(LAKEFILES[lakefile] + "\n")
    assert write_project([SCALED], tmp_path).notices == []
    path = file_of(project, SCALED)
    path.write_text("import Mine\n" + path.read_text().replace("sorry", "exact useful"))
    assert verify(project, find_lean(tmp_path))[0].status.state == "proved"
    (notice,) = project.notices
    assert "sorry" not in lake(tmp_path, *notice.split("`")[1].split()[1:])


def test_their_project_decides_the_pin_and_hears_that_it_lacks_mathlib(tmp_path):
    own_project(tmp_path)
    (tmp_path / "lean-toolchain").write_text("leanprover/lean4:v4.30.0")
    project = write_project([claim("0 <= sqrt(x)")], tmp_path)
    assert "import Mathlib.Data.Real.Sqrt\n" in file_of(project, project.milestones[0]).read_text()
    assert [path.name for path in tmp_path.glob("lean-toolchain*")] == ["lean-toolchain"]
    assert "require it" in project.notices[-1]


def test_a_lakefile_of_ours_makes_way_for_theirs(tmp_path):
    write_project([SCALED], tmp_path, layout="prove2me")
    own_project(tmp_path)
    write_project([SCALED], tmp_path)
    assert not (tmp_path / "lakefile.lean").exists()


@needs_lean
@pytest.mark.parametrize("is_first", [True, False], ids=["in a project of modules", "added later"])
def test_a_module_can_import_our_files(tmp_path, is_first):
    own_project(tmp_path, library="module" if is_first else "")
    project = write_project([SCALED], tmp_path, mathlib="none")
    edit(file_of(project, SCALED), "sorry", "unfold Paper.scaled; omega")
    (tmp_path / "src/Mine.lean").write_text(
        "module\nimport Statements.Paper.Grows\nexample : 1 ≤ 40 := Paper.grows 1"
    )
    if not is_first:
        project = write_project([SCALED], tmp_path)
    lake(tmp_path, "build", "Mine", "Statements")
    assert write_project([SCALED], tmp_path).notices == []
    assert verify(project, find_lean(tmp_path))[0].status.state == "proved"


def test_a_module_keeps_the_comments_among_its_imports():
    text = as_module("/- Mine -/\nimport A -- why\n\nimport B\n\n/-! # Title\nimport duties -/\ndef x := 1\n")
    assert text.startswith("module\n\n/- Mine -/\npublic import A -- why\n\npublic import B\n\n@[expose]")
    assert text.endswith("section\n\n/-! # Title\nimport duties -/\ndef x := 1\n")


@needs_lean
def test_names_that_windows_reserves_build_and_the_blueprint_can_check_them(tmp_path):
    milestones = [whole("0 <= n", name="aux"), Milestone("Con.nul", given=[n], conclusion=SCALED.conclusion)]
    write_project(milestones, tmp_path, mathlib="none")
    write_blueprint(milestones, [Collection("paper", milestones=milestones)], tmp_path)
    lake(tmp_path, "build")
    assert (tmp_path / ".lake/build/lib/lean/Statements.olean").exists()
    (tmp_path / "blueprint/lean_decls").write_text("Claims.aux\nCon.scaled\nNat.add_comm\nClaims.absent\n")
    output = lake(tmp_path, "exe", "checkdecls", "blueprint/lean_decls", status=1)
    assert [line for line in output.splitlines() if "missing" in line] == ["Claims.absent is missing."]


@pytest.mark.parametrize("toolchain", ["leanprover/lean4:4.33.0", "4.33.0", "leanprover/lean4:v4.33.0"])
def test_a_release_gets_mathlibs_tag_with_its_v(tmp_path, toolchain):
    write_project([SCALED], tmp_path, toolchain=toolchain)
    assert tomllib.loads((tmp_path / "lakefile.toml").read_text())["require"][0]["rev"] == "v4.33.0"


def test_a_toolchain_with_no_tag_needs_a_revision(tmp_path):
    with pytest.raises(InputError, match="give --mathlib"):
        write_project([SCALED], tmp_path, toolchain="leanprover/lean4:nightly-2026-01-01")


@pytest.mark.parametrize(
    ("toolchain", "env"),
    [
        (None, None),
        ("leanprover/lean4:v4.33.1", None),
        ("leanprover/lean4:v4.29.0-rc3", "777aaa61dcd2a1258d2b4962dbe983ede4d23b2e"),
    ],
)
def test_a_prove2me_upload_names_any_environment_but_the_default(tmp_path, toolchain, env):
    write_project([SCALED], tmp_path, layout="prove2me", toolchain=toolchain)
    assert [json.loads(path.read_text()).get("env") for path in tmp_path.glob("submissions/*")] == [env, env]
    assert "lean_lib Solutions" in (tmp_path / "lakefile.lean").read_text()


def test_a_statement_that_is_too_new_for_the_pin_is_named(tmp_path):
    project = write_project(
        collection("convex_a1").milestones, tmp_path, toolchain="leanprover/lean4:v4.30.0"
    )
    assert any("has no Mathlib.Probability.BrownianMotion.Basic" in notice for notice in project.notices)
