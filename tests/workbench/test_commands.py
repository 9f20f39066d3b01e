import json
import shlex
import subprocess
import sys

import pytest
from commands import as_json, lemmalab

ROTATION = 'b = ["-3*x1/5 + 4*x2/5", "-4*x1/5 - 3*x2/5"]\nsigma = 1\ngamma = "3/10"\nx = [10, 0]\nn = 5\n'
LEMMA = "convex_a1.lemma_5_1_ii"


def test_run_refutes_a_published_lemma_and_writes_everything(tmp_path):
    out = tmp_path / "out"
    shown = lemmalab("run", LEMMA, f"{LEMMA}.corrected", "--out", out).stdout
    assert f"FALSE AS PUBLISHED: {LEMMA}, clause w2_contraction" in shown
    stored = json.loads((out / "results.json").read_text())
    assert [result["verdict"] for result in stored["results"]] == ["refuted", "supported"]
    assert any("theorem lemma_5_1_ii" in file.read_text() for file in (out / "lean").rglob("*.lean"))

    found = stored["results"][0]["counterexample"]
    (tmp_path / "found.json").write_text(json.dumps(found["instance"]))
    replay = as_json("eval", LEMMA, tmp_path / "found.json", "--clause", found["clause"])
    assert (replay["admissible"], replay["clauses"][0]["holds"]) == (True, False)

    lemmalab("report", out / "results.json", "--out", tmp_path / "again")
    assert (tmp_path / "again" / "index.html").read_bytes() == (out / "site" / "index.html").read_bytes()


def test_eval_derives_what_is_left_out_and_names_what_is_lacking(tmp_path):
    (tmp_path / "rotation.toml").write_text(ROTATION)
    evaluation = as_json("eval", LEMMA, tmp_path / "rotation.toml")
    assert evaluation["admissible"] is True
    assert [(c["label"], c["holds"]) for c in evaluation["clauses"]] == [("w2_contraction", False)]
    assert evaluation["lacking"]["l2_contraction"] == ["t", "y"]


def test_list_and_show_describe_a_milestone():
    (row,) = as_json("list", LEMMA)
    assert (row["expected"], row["lean_name"]) == ("false", "MLLangevin.ConvexA1.lemma_5_1_ii")
    assert row["clauses"] == ["l2_contraction", "w2_contraction", "w2_dirac"]
    assert "step_bound" in row["hypotheses"]
    for form, text in (
        ("text", "[step_bound] gamma ≤ alpha/(2*L^2)"),
        ("latex", r"\gamma"),
        ("lean", "sorry"),
    ):
        assert text in lemmalab("show", LEMMA, "--as", form).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["log(1 + x) <= x", "--given", "x > -1"], 0, "supported"),
        (["-x <= x"], 1, "x = -1"),
        (["x/x == 1"], 1, "false in Lean, undefined on paper"),
        (["n - 1 < n", "--nat", "n", "--arithmetic", "lean"], 1, "n = 0"),
        (["x < 5", "--given", "x > 1", "--given", "x < 9", "--given", "x < 0"], 3, "x < 0"),
    ],
)
def test_try_exits_by_its_verdict(arguments, status, text):
    assert text in lemmalab("try", *arguments, status=status).stdout


def test_ablation_tells_a_needed_hypothesis_from_an_idle_one():
    (result,) = as_json("try", "x <= x**2", "--given", "x >= 1", "--given", "x <= 9", "--ablate")["results"]
    assert [(a["hypothesis"], a["verdict"]) for a in result["ablations"]] == [
        ("h1", "refuted"),
        ("h2", "supported"),
    ]


def test_an_undeclared_variant_is_expected_true():
    (result,) = as_json("check", "convex_a2.lemma_5_1_i.without_step_bound", status=1)["results"]
    assert result["verdict"] == "refuted"


def test_constants_catch_a_wrong_property(tmp_path):
    (tmp_path / "paper.py").write_text(
        "from lemmalab import *\n"
        "x = Var('x')\n"
        "K = Definition('K', [x], x**2 - 3*x)\n"
        "facts = [clause('sign', 0 < K(x))]\n"
        "lemma = Milestone('m', given=[x, 0 < x], conclusion=K(x) <= x**2, properties=facts)\n"
    )
    (result,) = as_json("check", tmp_path / "paper.py", "--constants", status=1)["results"]
    assert (result["id"], result["counterexample"]["clause"]) == ("m.constants", "sign")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "convex_a1.prop_5_22"], "did you mean 'convex_a1.prop_5_2'"),
        (["check", "queu"], "did you mean 'queue'"),
        (["check", f"{LEMMA}.without_stepbound"], "did you mean 'step_bound'"),
        (["check", "absent.toml"], "absent.toml: cannot read it"),
        (["show", "queue"], "name one"),
        (["eval", LEMMA, '{"b": ["-x2"], "x": [1]}'], "b: x2 is used"),
        (["eval", LEMMA, '{"b": ["-x1"], "x": [1, 2]}'], "x: expected a list of 1"),
        (["eval", LEMMA, "{}", "--clause", "w2"], "unknown clause"),
        (["try", "2x <= 1"], "character 2"),
        (["try", "x <= 1", "--nat", "m"], "unknown variable 'm'"),
        (["run", LEMMA, "--out", "/dev/null/out"], "--out"),
        (["check", LEMMA, "--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(arguments, cause):
    finished = lemmalab(*arguments, status=2)
    assert (cause in finished.stderr, finished.stdout) == (True, "")


def test_help_imports_no_numerics():
    code = "import sys, lemmalab.cli; print({'sympy', 'numpy', 'pydantic'} & sys.modules.keys())"
    assert (
        subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True).stdout == "set()\n"
    )


def test_the_replay_command_keeps_the_arithmetic(tmp_path):
    claim = {"name": "pred", "variables": {"n": "nat"}, "conclusion": "n - 1 < n"}
    (tmp_path / "claims.json").write_text(json.dumps([claim]))
    shown = lemmalab("run", "claims.json", "--arithmetic", "lean", status=1, cwd=tmp_path).stdout
    replay = shlex.split(shown.partition("replay: lemmalab ")[2].splitlines()[0])
    assert as_json(*replay, cwd=tmp_path)["clauses"][0]["holds"] is False
    assert "--arithmetic lean" in (tmp_path / "lemmalab-out/site/milestones/pred.html").read_text()
