"""Against a real scheduler and workers, all on the loopback interface."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from commands import COMMAND, as_json, lemmalab
from leans import needs_lean
from papers import write_paper

from lemmalab import InputError, run
from lemmalab.running import cluster as on_cluster

DASK = [sys.executable, "-m", "dask"]
MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
TARGET = "convex_a1.lemma_5_1_ii"
LEMMAS = """
def gated(x):
    Path(os.environ["CALLS"], str(os.getppid())).touch()
    while not Path(os.environ["CALLS"], "gate").exists():
        time.sleep(0.05)
    return twice(x)
for n in range(6):
    lemma(f"lemma{n}", gated)
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def documented(program, folder, *options, address="", **environment):
    """The manual's own command, on ports that are free."""
    line = re.search(rf"(?m)^dask ({program} .*) &$", MANUAL)[1]
    words = re.sub(r"\b878[67]\b", "0", line).replace("tcp://127.0.0.1:0", address).split()
    assert words.count("127.0.0.1") == words.count("127.0.0.1:0") == 1
    with subprocess.Popen(
        [*DASK, *words, *options], stderr=subprocess.DEVNULL, cwd=folder, env=os.environ | environment
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def scheduler(tmp_path):
    contact = tmp_path / "scheduler.json"
    with documented("scheduler", tmp_path, "--scheduler-file", contact) as process:
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        yield json.loads(contact.read_text())["address"], process


def worker(folder, address, **environment):
    return documented("worker", folder, "--nthreads", "1", "--no-nanny", address=address, **environment)


@pytest.fixture
def cluster(tmp_path, monkeypatch, scheduler):
    monkeypatch.setenv("CALLS", str(tmp_path))
    with worker(tmp_path, scheduler[0]) as first, worker(tmp_path, scheduler[0]) as second:
        yield scheduler[0], [first, second]


def test_the_documented_commands_listen_on_loopback_only(tmp_path, scheduler):
    def hosts(process):
        return [c.laddr.ip for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]

    with worker(tmp_path, scheduler[0]) as process:
        wait_for(lambda: len(hosts(process)) >= 2)
        assert {*hosts(process), *hosts(scheduler[1])} == {"127.0.0.1"}


def test_a_scheduler_with_no_worker_says_so_and_stops(scheduler, monkeypatch, capsys):
    monkeypatch.setattr(on_cluster, "WORKER_SECONDS", 3)
    with pytest.raises(InputError, match="no worker for 3 s"):
        run(TARGET, scheduler=scheduler[0], cache=False)
    assert "has no worker" in capsys.readouterr().err


@pytest.mark.parametrize("other", ["z3_solver-0.dist-info/METADATA", "lemmalab/running/__init__.py"])
def test_a_worker_with_other_versions_is_bad_input(tmp_path, scheduler, other):
    file = tmp_path / "other" / other
    file.parent.mkdir(parents=True)
    (file.parents[1] / "__init__.py").touch()
    file.write_text("" if other.endswith(".py") else "Name: z3-solver\nVersion: 0\n")
    with worker(tmp_path, scheduler[0], PYTHONPATH=str(tmp_path / "other")):
        finished = lemmalab("check", TARGET, "--no-cache", "--scheduler", scheduler[0], status=2)
    assert "versions of lemmalab" in finished.stderr
    assert other.endswith(".py") or "a worker has other versions" in finished.stderr


@needs_lean
def test_a_worker_needs_no_lean(tmp_path, scheduler):
    (file := tmp_path / "Small.lean").write_text("theorem small (n : Nat) : n < 3 := sorry\n")
    with worker(tmp_path, scheduler[0], PATH=str(tmp_path)):
        [result] = run(file, scheduler=scheduler[0]).results
    assert result.counterexample.instance == {"n": 3}


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, cluster):
    address, workers = cluster
    folder = tmp_path / "paper"
    folder.mkdir()
    arguments = ["check", write_paper(folder, LEMMAS), "convex_a1.lemma_5_1_ii", "--no-cache"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "--json", "--scheduler", address], stdout=subprocess.PIPE
    ) as process:
        try:
            wait_for(lambda: all((tmp_path / str(each.pid)).exists() for each in workers))
            workers[0].kill()
            # With the files gone, as on another machine, the tasks must bring their own copy.
            folder.rename(tmp_path / "elsewhere")
        finally:
            (tmp_path / "gate").touch()
        remote = json.loads(process.communicate()[0])
    (tmp_path / "elsewhere").rename(folder)
    assert {result["verdict"] for result in remote["results"]} == {"supported", "refuted"}
    assert remote == as_json(*arguments)
