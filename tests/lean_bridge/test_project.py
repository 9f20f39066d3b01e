import json
import re
import subprocess
import tomllib
from dataclasses import replace

import pytest
from commands import lemmalab
from hypothesis import given, strategies as st
from leans import catalogue, edit, file_of, needs_lean, whole

from lemmalab import lean
from lemmalab.inputs.claims import claim
from lemmalab.lean_bridge.project.findings import Refutation
from lemmalab.lean_bridge.project.merging import merged
from lemmalab.lean_bridge.project.skeleton import skeleton_text
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.derivation import infimum
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Var
from lemmalab.statements.papers.catalogue import collection

PROOF = "  -- a month of work\n  omega"
n = Var("n", NAT)
FIRST, SECOND = whole("n <= 40*n"), whole("n <= 41*n")


def using(factor, name="scaled", id="Paper.lemma_1"):
    return Milestone(id, given=[n], conclusion=n <= Definition(name, [n], factor * n)(n))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def proved(folder, milestone, **options):
    path = file_of(write_project([milestone], folder, **options), milestone)
    edit(path, "  sorry", PROOF)
    return path


def test_a_proof_outlives_regeneration(tmp_path):
    proved(tmp_path, FIRST)
    before = contents(tmp_path)
    assert write_project([FIRST], tmp_path).notices == []
    assert contents(tmp_path) == before


def test_a_changed_statement_goes_above_the_old_proof_and_is_announced(tmp_path):
    path = proved(tmp_path, FIRST)
    edit(path, "namespace Claims\n", "namespace Claims\n\ntheorem helper : True := trivial\n")
    before = path.read_text()
    (notice,) = write_project([SECOND], tmp_path).notices
    assert "lemma_1 has changed" in notice
    assert path.read_text() == before.replace("40", "41")
    assert path.with_suffix(".lean.old").read_text() == before


def test_an_edit_to_the_very_line_that_changed_is_left_alone(tmp_path):
    path = proved(tmp_path, FIRST)
    edit(path, ":= by\n", ":= by -- mine\n")
    before = path.read_text()
    for _ in range(2):
        assert ".lean.new" in write_project([SECOND], tmp_path).notices[0]
        assert path.read_text() == before
    assert "41 * n" in path.with_suffix(".lean.new").read_text()
    edit(path, "40", "41")
    assert write_project([SECOND], tmp_path).notices == []


def test_a_changed_definition_is_announced_for_the_proof_that_rests_on_it(tmp_path):
    path = proved(tmp_path, using(40))
    (notice,) = write_project([using(41)], tmp_path).notices
    assert "Paper.lemma_1 has changed" in notice
    assert PROOF in path.read_text()
    assert "41 * n" in path.with_name("Defs.lean").read_text()


@pytest.mark.parametrize("milestone", [FIRST, SECOND])
def test_a_proof_outlives_the_manifest(tmp_path, milestone):
    path = proved(tmp_path, FIRST)
    (tmp_path / "lemmalab.json").unlink()
    assert len(write_project([milestone], tmp_path).notices) == (milestone is SECOND)
    assert PROOF in path.read_text()


def test_a_damaged_manifest_is_refused_and_nothing_is_touched(tmp_path):
    proved(tmp_path, FIRST)
    (tmp_path / "lemmalab.json").write_text("{")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="damaged"):
        write_project([SECOND], tmp_path)
    assert contents(tmp_path) == before


def test_writing_one_theorem_keeps_the_definitions_of_another(tmp_path):
    write_project([using(2, "twice", "Paper.one")], tmp_path)
    write_project([using(3, "thrice", "Paper.two")], tmp_path)
    assert re.findall(r"def (\w+)", (tmp_path / "Statements/Paper/Defs.lean").read_text()) == [
        "twice",
        "thrice",
    ]


@given(st.lists(st.tuples(st.integers(0, 8), st.booleans()), max_size=4), st.integers(0, 7))
def test_a_merge_keeps_every_line_that_the_user_wrote(changes, changed):
    old = [f"line {place}\n" for place in range(8)]
    new, edited = [*old[:changed], "new\n", *old[changed + 1 :]], list(old)
    for count, (place, replaces) in enumerate(changes):
        edited[place : place + replaces] = [f"mine {count}\n"]
    result = merged("".join(old), "".join(new), "".join(edited))
    if result is None:
        assert old[changed] not in edited
    else:
        assert result == "".join(edited).replace(old[changed], "new\n")


def test_a_refuted_statement_carries_its_counterexample_and_names_its_repair(tmp_path):
    milestones = collection("convex_a1").milestones
    false = next(m for m in milestones if m.id == "convex_a1.lemma_5_1_ii")
    found = Refutation("w2", {"b": ["-x1 -/ 2"], "gamma": "3/10"}, "2.5", "1.5")
    write_project([false], tmp_path, refutations={false.id: found}, relatives=milestones)
    # A later run that has not searched must not forget it.
    text = file_of(write_project([false], tmp_path, relatives=milestones), false).read_text()
    comment = text.partition("-/")[0]
    assert all(part in comment for part in ("gamma = 3/10", "2.5", "ConvexA1.lemma_5_1_ii_corrected"))


def test_the_disproof_of_a_statement_that_has_changed_is_removed(tmp_path):
    false = whole("n <= 40")
    project = write_project([false], tmp_path, refutations={false.id: Refutation("", {"n": "41"})})
    disproof = tmp_path / project.disproofs[false.id][0]
    assert "@claim 41" in disproof.read_text()
    write_project([FIRST], tmp_path)
    assert not disproof.exists()


def test_the_python_function_writes_what_the_command_does(tmp_path):
    lemmalab("lean", "renyi.step_implies_ideal", "--out", tmp_path / "command")
    written = lean("renyi.step_implies_ideal", out=tmp_path / "function")
    command, function = (sorted(contents(tmp_path / name).values()) for name in ("command", "function"))
    assert (function, written.exit_status) == (command, 0)


def test_a_changed_statement_is_announced_even_if_lean_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    write_project([replace(FIRST, id="renyi.step_implies_ideal")], tmp_path)
    with pytest.raises(InputError, match=r"(?s)Lean is missing.*has changed"):
        lean("renyi.step_implies_ideal", out=tmp_path, verify=True)


def test_an_irrational_counterexample_gets_no_disproof(tmp_path):
    false = claim("Ne(x**2, 2)")
    assert not write_project(
        [false], tmp_path, refutations={false.id: Refutation("", {"x": "sqrt(2)"})}
    ).disproofs


def test_an_infimum_is_that_of_a_set():
    k = Var("k", NAT)
    least = Definition("least", [n], infimum(k, n <= k * k, k + 1))
    text = skeleton_text(Milestone("t", given=[n], conclusion=least(n) <= n))
    assert "sInf (Set.image (fun k : ℕ => k + 1) {k : ℕ | n ≤ k * k})" in text
    assert "import Mathlib.Order.Lattice.Nat" in text


def test_no_two_statements_share_a_file_and_none_leaves_the_folder(tmp_path):
    names = ["a b", "a-b", "a_b", "A_b", "defs", "../../x", "名前", "x" * 400]
    project = write_project([whole("0 <= n", name=name) for name in names], tmp_path)
    files = {entry.file.lower() for entry in project.manifest.theorems.values()}
    assert len(files) == len(names) == len(list(tmp_path.glob("Statements/Claims/*.lean")))


def test_the_pin_is_a_setting_that_the_folder_remembers(tmp_path):
    write_project([FIRST], tmp_path, toolchain="leanprover/lean4:v4.34.0")
    write_project([FIRST], tmp_path)
    lakefile = tomllib.loads((tmp_path / "lakefile.toml").read_text())
    assert (lakefile["require"][0]["rev"], lakefile["leanOptions"]) == ("v4.34.0", {"autoImplicit": False})
    assert (tmp_path / "lean-toolchain").read_text() == "leanprover/lean4:v4.34.0\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mathlib": 'x"\n'}, "--mathlib"),
        ({"layout": "prove2me"}, "--layout"),
        ({"mathlib": "none"}, "needs Mathlib"),
    ],
)
def test_a_bad_setting_is_refused(tmp_path, options, cause):
    write_project([FIRST], tmp_path)
    with pytest.raises(InputError, match=cause):
        write_project([claim("0 <= x**2")], tmp_path, **options)


def test_the_prove2me_layout_follows_that_platforms_rules(tmp_path):
    write_project(catalogue(), tmp_path, layout="prove2me")
    for milestone in catalogue():
        slug = milestone.full_lean_name.replace(".", "_")
        text = (tmp_path / f"Theorems/Thm_{slug}.lean").read_text()
        item = json.loads((tmp_path / f"submissions/Thm_{slug}.json").read_text())
        assert "/--" not in text
        assert item["theorem_name"] == milestone.full_lean_name
        assert item["formal_statement"] in text
        assert ":= by sorry\n\nend " in item["formal_statement"]
        assert {line.split()[0] for line in item["preamble"].splitlines() if line} <= {"import", "open"}
    definitions = [path.read_text() for path in tmp_path.glob("Definitions/Def_*.lean")]
    assert definitions
    assert not any("sorry" in text or "import Mathlib\n" in text for text in definitions)


@needs_lean
@pytest.mark.parametrize("layout", ["lake", "prove2me"])
def test_lake_builds_the_project_even_if_namespaces_need_each_other(tmp_path, layout):
    low = Definition("low", [n], n + 1, namespace="A")
    middle = Definition("middle", [n], low(n) + 1, namespace="B")
    high = Definition("high", [n], middle(n) + 1, namespace="A")
    odd = Var("λ", NAT)
    milestone = Milestone("A.end", given=[odd], conclusion=Eq(high(odd), odd + 3), summary="-/ #exit /-")
    write_project([milestone], tmp_path, layout=layout, mathlib="none")
    built = subprocess.run(["lake", "build"], cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    assert built.stdout.count("warning") == built.stdout.count("declaration uses") == 1
