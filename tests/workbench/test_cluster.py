"""Against a real scheduler and two workers, all on the loopback interface."""

import json
import subprocess
import sys
import time

import pytest
from commands import COMMAND, as_json
from papers import write_paper

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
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


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLS", str(tmp_path))
    contact = tmp_path / "scheduler.json"

    def started(*arguments):
        command = [*DASK, *arguments, *LOOPBACK, "--scheduler-file", contact]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path)

    processes = [started("scheduler", "--port", "0")]
    try:
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        processes += [started("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        yield json.loads(contact.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, cluster):
    address, workers = cluster
    folder = tmp_path / "paper"
    folder.mkdir()
    arguments = ["check", write_paper(folder, LEMMAS), "convex_a1.lemma_5_1_ii", "--no-cache"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "--json", "--scheduler", address], stdout=subprocess.PIPE
    ) as run:
        try:
            wait_for(lambda: all((tmp_path / str(worker.pid)).exists() for worker in workers))
            workers[0].kill()
            # With the files gone, as on another machine, the tasks must bring their own copy.
            folder.rename(tmp_path / "elsewhere")
        finally:
            (tmp_path / "gate").touch()
        remote = json.loads(run.communicate()[0])
    (tmp_path / "elsewhere").rename(folder)
    assert {result["verdict"] for result in remote["results"]} == {"supported", "refuted"}
    assert remote == as_json(*arguments)
