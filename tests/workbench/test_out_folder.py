"""Runs into one folder add up, and what they leave behind says when it is out of date."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from commands import COMMAND
from papers import write_paper

from lemmalab import InputError, report, run
from lemmalab.reports.record import load_run

RELEASED = Path(__file__).parent / "results_of_0_1_0.json"


@pytest.fixture(autouse=True)
def _in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_claims(file="claims.json", **conclusions):
    Path(file).write_text(json.dumps([{"name": n, "conclusion": c} for n, c in conclusions.items()]))
    return file


def marks():
    stored = load_run(Path("out/results.json"))
    assert len(list(Path("out/site/milestones").iterdir())) == len(stored.results)
    return {s.target: s.out_of_date for s in stored.statements[: len(stored.results)]}


def test_one_target_or_a_second_file_keeps_the_other_results_and_pages():
    run(write_claims(one="x <= x + 1", two="0 <= x^2"), out="out", jobs=1)
    run("./claims.json:one", out="out")
    run(write_claims("more.json", two="x < 0"), out="out")
    assert marks() == dict.fromkeys(["./claims.json:one", "claims.json:two", "more.json:two"], "")


def test_an_edit_marks_only_the_results_that_it_bears_on():
    run(write_claims(one="x <= x + 1", two="0 <= x^2", three="x = x", four="1 < 2"), out="out", jobs=1)
    run(write_claims(one="x <= x + 1", two="1 <= x^2", four="1 < 2") + ":one", out="out")
    one, two, three, four = marks().values()
    assert (one, four) == ("", "")
    assert "statement in claims.json has changed" in two and "no longer has" in three
    assert two in Path("out/site/milestones/two.html").read_text()
    run("claims.json:two", out="out")
    assert marks()["claims.json:two"] == ""


def test_a_change_to_a_module_marks_the_results_that_read_it(tmp_path):
    run(write_paper(tmp_path, "lemma('m', twice)").name, out="out")
    write_paper(tmp_path, "lemma('m', twice)", factor=4)
    run(write_claims(one="x <= x + 1"), out="out")
    assert marks()["paper.py:m"].startswith("numerics.py has changed")


@pytest.mark.parametrize("contents", ['{"accuracy": 0.9}', "my notes", '{"format": 2, "seed": 0}'])
def test_a_results_file_that_is_not_ours_is_left_alone(contents):
    Path("results.json").write_text(contents)
    with pytest.raises(InputError, match="choose another --out"):
        run(write_claims(one="x <= x + 1"), out=".")
    assert Path("results.json").read_text() == contents and not Path("lean").exists()


def test_a_results_file_that_was_cut_short_is_set_aside():
    Path("out").mkdir()
    Path("out/results.json").write_bytes(RELEASED.read_bytes()[:500])
    run(write_claims(one="x <= x + 1"), out="out")
    assert list(marks()) == ["claims.json:one"]
    assert Path("out/results.damaged.json").read_bytes() == RELEASED.read_bytes()[:500]


def test_different_runs_at_once_lose_nothing():
    files = [write_claims(f"{name}.json", **{name: "x <= x + 1"}) for name in "abc"]
    runs = [subprocess.Popen([*COMMAND, "run", f, "--out", "out"], stdout=subprocess.DEVNULL) for f in files]
    assert [process.wait() for process in runs] == [0, 0, 0]
    assert sorted(marks()) == ["a.json:a", "b.json:b", "c.json:c"]


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_the_results_of_the_first_release_open_whole_and_are_kept_by_a_new_run():
    old = json.loads(RELEASED.read_bytes())
    assert is_within(old, load_run(RELEASED).model_dump(mode="json"))
    Path("out").mkdir()
    shutil.copy(RELEASED, "out/results.json")
    report("out/results.json", out="out/site")
    assert len(marks()) == len(old["results"])
    run(write_claims(one="x <= x + 1"), out="out")
    *earlier, added = marks().values()
    assert all("another version" in mark for mark in earlier) and added == ""
    assert is_within(old["results"], json.loads(Path("out/results.json").read_bytes())["results"][:-1])
