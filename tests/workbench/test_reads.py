"""A cached result is reused only while all that the user's code read is unchanged."""

import pytest
from papers import write_paper

from lemmalab import run
from lemmalab.inputs.targets import resolve
from lemmalab.running import cache
from lemmalab.running.batches import Runner
from lemmalab.running.tasks import Task
from lemmalab.running.worker import Worker
from lemmalab.witnesses.verdicts.settings import Settings


@pytest.fixture(autouse=True)
def _in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("data", "library"):
        (tmp_path / folder).mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "library"))
    (tmp_path / "k.txt").write_text("2")
    (tmp_path / "library" / "factors.py").write_text("k = 2")


@pytest.mark.parametrize(
    ("factor", "file", "contents"),
    [
        ("int(Path('k.txt').read_text())", "k.txt", "4"),
        ("__import__('factors').k", "library/factors.py", "k = 4"),
        ("2 + 2 * Path('flag').exists()", "flag", ""),
        ("2 + 2 * len(os.listdir('data'))", "data/new", ""),
        ("int(os.environ.get('FACTOR', 2))", None, "4"),
    ],
)
def test_a_change_to_what_a_witness_read_is_seen(tmp_path, monkeypatch, factor, file, contents):
    paper = write_paper(tmp_path, f"lemma('m', lambda x: ({factor}) * x)")
    assert run(paper).results[0].verdict == "supported"
    assert len(Runner().remembered(resolve([paper]))) == 1
    if file is None:
        monkeypatch.setenv("FACTOR", contents)
    else:
        (tmp_path / file).write_text(contents)
    assert run(paper).results[0].verdict == "refuted"


def test_a_witness_that_runs_a_program_is_not_cached(tmp_path):
    paper = write_paper(tmp_path, "lemma('m', lambda x: (2 + os.system('exit 0')) * x)")
    assert run(paper).results[0].verdict == "supported"
    assert Runner().remembered(resolve([paper])) == []


def test_a_worker_that_outlives_a_run_reads_a_changed_file_again(tmp_path):
    paper = write_paper(tmp_path, "k = int(Path('k.txt').read_text())\nlemma('m', lambda x: k * x)")
    task, worker = Task(resolve([paper])[0].source, "m", ("conclusion",), Settings()), Worker()
    try:
        assert worker.run(task).result.verdict == "supported"
        (tmp_path / "k.txt").write_text("4")
        assert worker.run(task).result.verdict == "refuted"
    finally:
        worker.stop()


@pytest.mark.parametrize("library", ["z3-solver", "pot", "llvmlite"])
def test_the_key_has_the_version_of_each_library(monkeypatch, library):
    before, version = cache.code_digest(), cache.version
    monkeypatch.setattr(cache, "version", lambda name: "0" if name == library else version(name))
    assert cache.code_digest.__wrapped__() != before
