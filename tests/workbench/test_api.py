import re
import runpy
import shlex
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from commands import lemmalab as command
from hypothesis import given, settings
from leans import needs_mathlib

import lemmalab
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.numbers.effort import Effort

ROOT = Path(__file__).parents[2]


def test_every_public_name_resolves():
    assert all(getattr(lemmalab, name) is not None for name in lemmalab.__all__)
    assert callable(lemmalab.estimate) and callable(lemmalab.sample)


@pytest.mark.parametrize("form", ["text", "latex", "lean"])
def test_show_gives_what_the_command_prints(form):
    first = lemmalab.milestones("renyi")[0]
    assert lemmalab.show(first, form) + "\n" == command("show", first.id, "--as", form).stdout


def test_an_instance_may_be_a_file_whose_name_then_heads_any_message(tmp_path):
    claim, file = lemmalab.claim("x**2 <= x"), tmp_path / "point.toml"
    file.write_text("x = 2")
    assert lemmalab.evaluate(claim, file) == lemmalab.evaluate(claim, {"x": 2})
    file.write_text("y = 2")
    with pytest.raises(lemmalab.InputError, match=r"point\.toml: unknown key 'y'"):
        lemmalab.evaluate(claim, file)


def test_a_report_is_rebuilt_from_the_results_of_a_run(tmp_path):
    lemmalab.run(ROOT / "examples/tutorial.py", out=tmp_path)
    front = lemmalab.report(tmp_path / "results.json", out=tmp_path / "again")
    assert front.read_text() == (tmp_path / "site/index.html").read_text()


def test_each_paper_gets_its_own_neighbours_as_they_are_now(tmp_path):
    def statement_in(folder, bound):
        folder.mkdir(exist_ok=True)
        (folder / "neighbour.py").write_text(f"BOUND = {bound}")
        (folder / "paper.py").write_text(
            "from lemmalab import *\nfrom neighbour import BOUND\nx = Var('x')\n"
            "lemma = Milestone('m', given=[x], conclusion=sin(x) <= BOUND)"
        )
        return lemmalab.show(f"{folder}/paper.py:m")

    for name, bound in [("first", 71), ("second", 72), ("first", 73)]:
        assert f"≤ {bound}" in statement_in(tmp_path / name, bound)


def test_an_assertion_fails_with_a_shrunk_counterexample():
    lemmalab.assert_holds(lemmalab.claim("n <= n**2", nat=["n"]))
    with pytest.raises(AssertionError, match="n = 3: lhs = 9, rhs = 8"):
        lemmalab.assert_holds(lemmalab.claim("n**2 <= 2**n", nat=["n"]))


@settings(max_examples=20)
@given(lemmalab.instances("convex_a1.lemma_5_1_ii"))
def test_a_family_becomes_a_strategy_of_admissible_instances(instance):
    alpha, bound = (lemmalab.lower(lemmalab.parse(str(instance[key]))) for key in ("alpha", "L"))
    assert 0 < Fraction(instance["gamma"]) <= alpha / (2 * bound**2)


@settings(max_examples=20)
@given(lemmalab.instances(lemmalab.claim("x <= 2", ["x**2 + y**2 == 1", "x < y", "n > 3"], nat=["n"])))
def test_a_claim_with_an_equation_becomes_one_too(instance):
    x, y = (float(lemmalab.lower(lemmalab.parse(str(instance[key])))) for key in "xy")
    assert x**2 + y**2 == pytest.approx(1)
    assert x < y and instance["n"] > 3


@pytest.mark.parametrize("from_lean", [False, pytest.param(True, marks=needs_mathlib)])
def test_the_tutorial_prints_what_it_says(tmp_path, from_lean):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    transcripts = re.findall(
        r"```console\n\$ lemmalab (.*?)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S
    )
    transcripts = [pair for pair in transcripts if (".lean" in pair[0]) == from_lean]
    assert len(transcripts) >= (2 if from_lean else 4)
    for arguments, promised in transcripts:
        status = int("refuted" in promised)
        printed = command(*shlex.split(arguments), status=status, cwd=tmp_path).stdout
        for line in promised.splitlines():
            assert line.removesuffix("…").rstrip() in printed, printed


def test_a_user_s_own_notions_evaluators_and_families_serve_the_search():
    shown = command("check", ROOT / "examples/witness.py").stdout
    assert "supported    transport " in shown
    assert "refuted      transport.too_sharp " in shown


def test_the_example_s_rule_takes_a_function_of_the_instance_as_its_integrand():
    example = runpy.run_path(str(ROOT / "examples/witness.py"))
    mu, y, f = example["mu"], lemmalab.Var("y"), lemmalab.Var("f", lemmalab.Fn(lemmalab.REAL, lemmalab.REAL))
    claim = lemmalab.Milestone("mean", given=[mu, f], conclusion=lemmalab.integral(y, f(y), mu) <= 3)
    example["witness"].family(claim, draws=1)(
        lambda draw: draw.give(mu_atoms=[0, 2], mu_weights=[1, 3], f="x1**2 + 1")
    )
    trial = Subject(claim, example["witness"]).trial(
        {"mu_atoms": [0, 2], "mu_weights": [1, 3], "f": "x1**2 + 1"}, claim.obligations[0], Effort()
    )
    assert (trial.lhs.fraction, trial.holds) == (4, False)


def test_the_names_and_the_witness_of_the_first_release_still_work():
    released = Path(__file__).parent / "written_for_0_1_0"
    assert set((released / "names.txt").read_text().split()) <= set(lemmalab.__all__)
    verdicts = {result.id: result.verdict for result in lemmalab.run(released / "witness.py").results}
    assert verdicts == {"popoviciu": "supported", "popoviciu.too_sharp": "refuted"}


size = lemmalab.Var("d", lemmalab.NAT)
matrix = lemmalab.Var("A", lemmalab.Matrix(size))
symmetric = lemmalab.assume("symmetric", lemmalab.Eq(lemmalab.transpose(matrix), matrix))


@settings(max_examples=20)
@given(lemmalab.instances(lemmalab.Milestone("m", given=[size, matrix, symmetric], conclusion=size <= 1)))
def test_a_statement_about_matrices_becomes_a_strategy_with_no_family(instance):
    assert instance["A"] == [list(column) for column in zip(*instance["A"], strict=True)]
