import json
import os
import signal
import subprocess
import time

import pytest
from commands import COMMAND, as_json, lemmalab
from papers import write_paper


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """How many evaluations there have been since it was last asked."""
    log = tmp_path / "calls"
    monkeypatch.setenv("CALLS", str(log))
    monkeypatch.setenv("LEMMALAB_CACHE", str(tmp_path / "cache"))

    def since_last():
        count = len(log.read_text()) if log.exists() else 0
        log.unlink(missing_ok=True)
        return count

    return since_last


def verdicts(output):
    return {result["id"]: result["verdict"] for result in output["results"]}


def test_a_result_is_reused_until_the_seed_or_an_imported_evaluator_changes(tmp_path, calls):
    paper = write_paper(tmp_path, "lemma('good', counted)")
    first = as_json("check", paper)
    assert calls() > 0
    assert (as_json("check", paper), calls()) == (first, 0)
    as_json("check", paper, "--seed", 1)
    assert calls() > 0
    write_paper(tmp_path, "lemma('good', counted)", factor=4)
    assert verdicts(as_json("check", paper, status=1)) == {"good": "refuted"}


def test_a_damaged_entry_is_recomputed(tmp_path, calls):
    paper = write_paper(tmp_path, "lemma('good', counted)")
    first, _ = as_json("check", paper), calls()
    (entry,) = (tmp_path / "cache" / "results").iterdir()
    entry.write_text(entry.read_text().replace("supported", "refuted"))
    assert as_json("check", paper) == first
    assert calls() > 0


def test_a_crash_or_a_hang_costs_one_milestone_and_is_not_cached(tmp_path, calls):
    lemmas = """
lemma('good', counted)
lemma('raises', lambda x: 1 // 0)
lemma('dies', lambda x: os.abort())
lemma('hangs', lambda x: time.sleep(1000))
"""
    output = as_json(
        "check", write_paper(tmp_path, lemmas), "--timeout", 12, "--jobs", 2, status=3, cwd=tmp_path
    )
    assert verdicts(output) == {
        "good": "supported",
        **dict.fromkeys(["raises", "dies", "hangs"], "inconclusive"),
    }
    assert "ZeroDivisionError" in output["results"][1]["notes"][0]
    assert len(list((tmp_path / "cache" / "results").iterdir())) == 1


def test_an_interrupted_run_resumes(tmp_path, calls):
    gate = tmp_path / "gate"
    lemmas = f"""
def waiting(x):
    while not Path({str(gate)!r}).exists():
        time.sleep(0.05)
    return twice(x)
lemma('slow', waiting)
lemma('good', counted)
"""
    paper = write_paper(tmp_path, lemmas)
    with subprocess.Popen(
        [*COMMAND, "check", paper, "--jobs", "1"], stderr=subprocess.PIPE, text=True
    ) as first:
        while first.poll() is None and not list((tmp_path / "cache").glob("results/*.json")):
            time.sleep(0.05)
        os.kill(first.pid, signal.SIGINT)
        assert "Traceback" not in first.stderr.read()
    calls()
    gate.touch()
    assert verdicts(as_json("check", paper)) == {"slow": "supported", "good": "supported"}
    assert calls() == 0


def test_two_runs_at_once_give_what_one_does(tmp_path, calls):
    paper = write_paper(tmp_path, "for n in range(4): lemma(f'lemma{n}', counted)")
    command = [*COMMAND, "run", paper, "--out", tmp_path / "out", "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(2)]
    outputs = [json.loads(run.communicate()[0]) for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert outputs[0] == outputs[1] == json.loads((tmp_path / "out" / "results.json").read_text())


def test_results_are_the_same_bits_for_any_number_of_jobs():
    targets = ["convex_a1.lemma_5_1_ii", "convex_a1.prop_5_2", "convex_a2.prop_5_2", "general.lemma_3_1"]
    one, three = (
        lemmalab("check", *targets, "--no-cache", "--json", "--jobs", jobs).stdout for jobs in (1, 3)
    )
    assert one == three
