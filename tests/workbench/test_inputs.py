import json
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from lemmalab import InputError, claim, evaluate
from lemmalab.inputs.files import read_table
from lemmalab.inputs.targets import resolve

CLAIM = claim("alpha*x0 <= 1", ["0 < alpha"])
CLEAN = {
    "name": "c",
    "variables": {"alpha": "real", "n": "nat"},
    "hypotheses": ["alpha >= 0"],
    "conclusion": "alpha**2 - n <= 1",
}


def saved(folder, name, contents):
    (folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("i.json", '{"alpha": 0.1, "x0": -3}'),
        ("i.json", '\ufeff{"α": "1/10",\r\n "x₀": "−3"}\r\n'),
        ("i.JSON", '{" alpha ": " 1e-1 ", "x0": -3.0}'),
        ("i.toml", "\ufeffalpha = 1e-1\r\nx0 = -3 # start\r\n"),
        ("i.toml", '"α" = "10^-1"\nx0 = "-√9"'),
    ],
)
def test_an_instance_as_people_save_it_gives_the_clean_result(tmp_path, name, contents):
    value = evaluate(CLAIM, read_table(saved(tmp_path, name, contents))).clauses[0].lhs
    assert (value.value, value.error) == ("-0.3", "0")


@given(st.decimals(allow_nan=False, allow_infinity=False, places=25))
def test_a_decimal_is_read_exactly(number):
    assert read_table(f'{{"x": {number}}}')["x"] == Fraction(number)


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("i.toml", "alpha = 1/10", "needs quotes"),
        ("i.toml", "α = 1", "Greek"),
        ("i.toml", "alpha = 0,1", "not a comma"),
        ("i.toml", "alpha = inf", "not a real number"),
        ("i.json", "{“alpha”: 1}", "straight quotes"),
        ("i.json", '{"alpha": 1, "α": 2}', "twice"),
        ("i.json", '{"alpha": 1e999999999}', "digits"),
        ("i.json", '{"alpha": NaN}', "not a real number"),
        ("i.json", "[" * 100_000, "nested"),
        ("i.json", "[1]", "table"),
        ("i.json", '{"alpha": 1,\n}', "remove the comma"),
        ("i.json", '// mine\n{"alpha": 1}', "comments"),
        ("i.json", "", "empty"),
        ("i.json", '{"alpha": 1}'.encode("utf-16"), "UTF-8"),
        ("i.yaml", "alpha: 1", ".json or .toml"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_its_name_and_the_cause(tmp_path, name, contents, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_table(saved(tmp_path, name, contents))


@pytest.mark.parametrize(
    ("instance", "cause"),
    [
        ({"alfa": 1, "x0": 1}, "did you mean 'alpha'"),
        ({"alpha": "1/0", "x0": 1}, "alpha: .*undefined"),
        ({"alpha": [1], "x0": 1}, "alpha: expected a number"),
        ({"alpha": True, "x0": 1}, "alpha: expected a number"),
        ({"alpha": "__import__('os')", "x0": 1}, "alpha: unknown function"),
        ({"alpha": 1}, "lacks x0"),
    ],
)
def test_a_bad_instance_gets_the_key_and_the_cause(instance, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(CLAIM, instance)


def test_a_claim_pasted_from_a_paper_is_the_clean_claim(tmp_path):
    pasted = '[[claim]]\nname = "c"\nvariables = {"α" = "ℝ", n = "ℕ"}\n'
    pasted += 'hypotheses = "α ≥ 0"\nconclusion = "α² − n ≤ 1"'
    files = saved(tmp_path, "a.toml", pasted), saved(tmp_path, "b.json", json.dumps([CLEAN]))
    first, second = (resolve([file])[0].milestone.statement for file in files)
    assert first == second


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ([{**CLEAN, "hypothesis": []}], "did you mean 'hypotheses'"),
        ([{**CLEAN, "conclusion": "alpha <= m"}], "conclusion: unknown variable 'm'"),
        ([{**CLEAN, "conclusion": "alpha + 1"}], "not a statement"),
        ([{**CLEAN, "hypotheses": ["alpha >= (1"]}], "hypothesis 1: .*character 12"),
        ([{**CLEAN, "variables": {"alpha": "complex"}}], "'real', 'int' or 'nat'"),
        ([{"name": "c"}], "conclusion: field required"),
        ([CLEAN, CLEAN], "two claims"),
        ([], "no claim"),
    ],
)
def test_a_bad_claim_gets_the_file_the_claim_and_the_cause(tmp_path, claims, cause):
    with pytest.raises(InputError, match=f"claims.json: .*{cause}"):
        resolve([saved(tmp_path, "claims.json", json.dumps(claims))])


def test_a_broken_python_file_gets_its_line(tmp_path):
    with pytest.raises(InputError, match=r"paper\.py, line 2: StatementError: 0\.5 is a float"):
        resolve([saved(tmp_path, "paper.py", "from lemmalab import Var\nVar('x') + 0.5")])


def citing(folder, id, imports=""):
    header = "from lemmalab import Milestone, Var\nx = Var('x')\n"
    saved(folder, "lemmas.py", f"{header}base = Milestone('base', given=[x], conclusion=x <= x)")
    top = f"top = Milestone('top', given=[x], conclusion=x <= x, depends_on=[{id!r}])"
    return saved(folder, "paper.py", f"{imports}\n{header}{top}")


def test_a_misspelt_dependency_is_refused(tmp_path):
    with pytest.raises(InputError, match="top: depends_on: unknown milestone 'bsae': did you mean 'base'"):
        resolve([citing(tmp_path, "bsae", "import lemmas")])


def test_a_dependency_may_be_imported_or_another_target_or_in_the_catalogue(tmp_path):
    assert len(resolve([citing(tmp_path, "base"), tmp_path / "lemmas.py"])) == 2
    assert len(resolve([citing(tmp_path, "base", "import lemmas")])) == 1
    assert len(resolve([citing(tmp_path, "convex_a1.prop_5_2")])) == 1
