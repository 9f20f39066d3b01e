import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from lemmalab.reports.grouping import groups_of
from lemmalab.reports.record import Run, Statement
from lemmalab.reports.recording import record_run
from lemmalab.reports.replay import replay_command
from lemmalab.reports.site import build_site
from lemmalab.statements.claims.milestone import Collection, Milestone, ProofStep
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.logic import assume, clause
from lemmalab.statements.core.terms import Var
from lemmalab.witnesses.verdicts.results import Result

HERE = Path(__file__).parent


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def words(site, name):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", (site / name).read_text())).split())


def chain(length, verdict="supported"):
    statements = [Statement(id=f"m{i}", depends_on=[f"m{(i - 1) % length}"]) for i in range(length)]
    results = [Result(id=statement.id, verdict=verdict) for statement in statements]
    return Run(format=1, seed=0, results=results, statements=statements)


@pytest.mark.parametrize("which", ["site", "catalogue_site"])
def test_no_link_is_dead_and_no_id_repeats(which, request):
    pages = {path.resolve(): path.read_text() for path in request.getfixturevalue(which).rglob("*.html")}
    ids = {path: re.findall(r' id="([^"]*)"', text) for path, text in pages.items()}
    for path, text in pages.items():
        assert len(set(ids[path])) == len(ids[path]), path
        for link in map(urlsplit, set(re.findall(r' (?:href|src)="([^"]*)"', text)) - {"data:,"}):
            target = (path.parent / link.path).resolve() if link.path else path
            assert not link.scheme and target.is_file(), (path, link)
            assert not link.fragment or link.fragment in ids[target], (path, link)


def test_the_whole_catalogue_is_typeset_and_small(catalogue_site):
    files = contents(catalogue_site)
    assert not [name for name, text in files.items() if name.suffix == ".html" and b"untypeset" in text]
    assert sum(map(len, files.values())) < 10_000_000


def test_findings_come_first_with_counterexample_and_repair(site):
    findings = words(site, "index.html").partition("Collections")[0]
    assert all(part in findings for part in ("Lemma 1: decay", "left side", "γ = 0.04", "Repaired"))
    assert "without_step_bound" not in findings


def test_a_suspect_milestone_is_a_finding_but_not_counted_false(tmp_path):
    front = words(build_site(chain(1, "suspect"), tmp_path).parent, "index.html")
    assert "1 is suspect" in front and "false as stated" not in front


def test_a_theorem_over_a_refuted_lemma_is_marked_but_not_called_false(site):
    page = words(site, "milestones/descent-error.html")
    assert "passes through what is refuted: Lemma 1: decay" in page and "It is false" not in page
    assert "passes through what" not in words(site, "milestones/descent-bounded.html")


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("decay", "Prove Lemma 1: decay, corrected instead"),
        ("decay", "The sides have crossed at n = 8"),
        ("decay", "The step is positive."),
        ("bounded", "Clause regular: measurability has no numerical meaning"),
        ("bounded", "needed · the variant"),
        ("error", "Fitted slope 1.01"),
        ("error", "No lasting growth as"),
        ("error", "Damp each of them."),
        ("empty", "lemmalab check paper.py --ablate --seed 0"),
    ],
)
def test_a_page_says_what_was_found(site, name, phrase):
    assert phrase in words(site, f"milestones/descent-{name}.html")


def test_the_three_forms_mark_just_what_differs(site):
    forms = (
        (site / "milestones/descent-decay.html")
        .read_text()
        .partition('id="forms"')[2]
        .partition("</section>")[0]
    )
    assert re.findall("Printed|Published|Corrected", forms) == ["Printed", "Published", "Corrected"]
    assert re.findall(r'class="differs">([^<]*)', forms) == ["3", "2"]


def test_lean_decides_what_is_ready_to_prove():
    run = chain(3)
    run.statements[0].lean_status = "proved"
    assert [entry.is_ready for entry in groups_of(run)[0].entries] == [False, True, False]


@pytest.mark.parametrize("padding", [0, 200_000])
def test_the_replay_command_replays(run, tmp_path, padding):
    shutil.copy(HERE / "paper.py", tmp_path / "my paper.py")
    example = run.results[0].counterexample
    example.instance["alpha"] = f"{example.instance['alpha']}{' ' * padding}"
    script = replay_command("my paper.py:descent.decay", example) + " --json"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh"], input=script, text=True, capture_output=True, cwd=tmp_path, env=os.environ | {"PATH": path}
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["clauses"][0]["holds"] is False


def test_the_replay_command_keeps_a_name_as_one_word(run):
    name = "claims.json:it's $HOME; done"
    assert shlex.split(replay_command(name, run.results[0].counterexample))[2] == name


def test_the_same_results_give_the_same_bytes_in_another_process(site, stored, tmp_path):
    command = [Path(sys.executable).with_name("lemmalab"), "report", stored, "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert contents(tmp_path) == contents(site)


def test_a_users_text_stays_text(tmp_path):
    text = '<img src=x> "{{ 7*7 }}" \\href{def-x}{y} & ../..'
    x = Var(text)
    milestone = Milestone(
        text,
        given=[x, assume(text, 0 < x)],
        conclusion=clause(text, x <= x),
        **dict.fromkeys(("title", "summary", "source"), text),
        added=[text],
        depends_on=[text, f"{text}2"],
        proof=[ProofStep(text)],
    )
    paper = Collection(text, milestones=[milestone], title=text, summary=text)
    result = Result(id=text, verdict="refuted", notes=[text])
    build_site(record_run([milestone], [result], collections=[paper], command=text), tmp_path / "out/site")
    pages = list(tmp_path.rglob("*.html"))
    assert len(pages) == 3 and all(tmp_path / "out/site" in page.parents for page in pages)
    assert all("<img" not in page.read_text() and text in unescape(page.read_text()) for page in pages)


def test_ids_that_look_alike_get_pages_of_their_own(tmp_path):
    results = [
        Result(id=name, verdict="supported") for name in ("a.b", "A.B", "a b", "α", "β", "nul", "x" * 500)
    ]
    build_site(Run(format=1, seed=0, results=results), tmp_path)
    assert len(list(tmp_path.glob("milestones/*"))) == len(results)


def test_ten_times_the_milestones_take_ten_times_the_room(tmp_path):
    def size(length):
        pages = build_site(chain(length), tmp_path / str(length)).parent.rglob("*.html")
        return sum(page.stat().st_size for page in pages)

    assert size(200) < 11 * size(20)


class TestRebuilding:
    def test_an_unchanged_site_is_not_rendered_again(self, run, tmp_path, monkeypatch):
        build_site(run, tmp_path)
        monkeypatch.delattr("lemmalab.reports.pages.site_files")
        assert build_site(run, tmp_path).is_file()

    def test_a_lost_or_edited_page_comes_back(self, run, site, tmp_path):
        index = build_site(run, tmp_path)
        index.write_text(index.read_text()[:500])
        (tmp_path / "milestones/descent-decay.html").unlink()
        build_site(run, tmp_path)
        assert contents(tmp_path) == contents(site)

    def test_only_our_own_stale_pages_are_removed(self, run, tmp_path):
        build_site(run, tmp_path)
        shutil.copy(tmp_path / "milestones/descent-decay.html", tmp_path / "milestones/kept.html")
        (tmp_path / "milestones/descent-error.html").write_text("my notes")
        build_site(chain(1), tmp_path)
        names = {page.name for page in tmp_path.glob("milestones/*")}
        assert names == {"m0.html", "kept.html", "descent-error.html"}

    def test_nothing_is_written_over_someone_elses_file(self, run, tmp_path):
        (tmp_path / "index.html").write_text("my home page")
        with pytest.raises(InputError, match=r"index\.html: lemmalab did not write this"):
            build_site(run, tmp_path)
        assert contents(tmp_path) == {Path("index.html"): b"my home page"}

    def test_a_build_that_was_cut_short_is_finished(self, run, site, tmp_path):
        build_site(chain(1), tmp_path)
        shutil.copy(site / "index.html", tmp_path)
        assert build_site(chain(1), tmp_path).read_text() != (site / "index.html").read_text()

    def test_a_file_in_place_of_the_folder_is_named(self, run, tmp_path):
        (tmp_path / "taken").write_text("")
        with pytest.raises(InputError, match="taken"):
            build_site(run, tmp_path / "taken")
