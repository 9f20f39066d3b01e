"""The report of theorems that were read from Lean."""

import pytest
from lean_runs import SEARCHED, lean_run

from lemmalab import NAT, Definition, Eq, Fn, If, Milestone, Var, assume, lam
from lemmalab.reports.record import Run
from lemmalab.reports.recording import record_run
from lemmalab.reports.site import build_site
from lemmalab.statements.core.definitions import FIXPOINT


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    run = Run.model_validate_json(lean_run(200).model_dump_json())
    return build_site(run, tmp_path_factory.mktemp("project")).parent


def test_it_leads_with_what_is_false_and_its_repair(tab, project):
    tab.open(project / "index.html")
    assert tab.texts("h2") == ["Findings", "Not decided", "Files", "All theorems", "Key"]
    assert "200 theorems in 10 files. 10 are false as stated." in tab.text(".summary")
    first = tab.texts(".finding")[0]
    assert all(words in first for words in ("Project/Part0.lean:7", "write ≤ for <", "checked the disproof"))
    tab.unfold()
    assert tab.each(".finding .place", "e.textContent") == [f"Project/Part{n}.lean:7" for n in range(10)]
    assert len(tab.texts(".finding .repair pre")) == 10


def test_the_constants_with_no_meaning_are_ranked(tab, project):
    tab.open(project / "index.html")
    assert tab.texts(".unknown summary")[:3] == [
        "spectralGap blocks 30 theorems, and is the only unknown in 20",
        "Rare.thing blocks 10 theorems, and is the only unknown in 10",
        "local0 blocks 1 theorem",
    ]
    tab.click(".unknown summary")
    assert tab.texts(".unknown li")[0] == "Project.bound_3 Project/Part0.lean:37"


def test_everything_else_that_is_open_has_its_place_and_reason(tab, project):
    tab.open(project / "index.html")
    assert "Project.bound_6 Project/Part0.lean:67 the errors were too wide" in tab.text("#undecided")
    assert "Project/Broken.lean 3:8: unknown identifier 'foo'" in tab.text("#undecided")
    assert "Project/Part0.lean:17 the hypothesis hx cannot hold" in tab.text("#findings")


def test_search_finds_a_theorem_by_file_and_by_unknown_constant(tab, project):
    tab.open(project / "index.html", "?q=part3.lean rare.thing")
    assert tab.texts("tbody td:first-child") == ["Project.bound_62 Project/Part3.lean:27"]


def test_a_theorems_page_has_all_its_repairs(tab, project):
    tab.open(project / "milestones/project-bound_0.html")
    assert "A repair: write ≤ for <" in tab.text(".advice")
    assert [code.count("0 < x") for code in tab.texts("#repairs pre")] == [0, 1]
    assert "Project/Part0.lean:7" in tab.text("#lean") and "sorry" not in tab.text()


def test_a_finding_shows_its_hypotheses_and_a_recursion_calls_itself(tab, built):
    n, itself = Var("n", NAT), Var("itself", Fn(NAT, NAT))
    body = FIXPOINT(lam(itself, n, If(Eq(n, 0), 0, itself(n - 1) + n)))(n)
    total = Definition("total", [n], body)
    false = Milestone("Project.bound_0", given=[n, assume("hn", 0 < n)], conclusion=total(n) < n)
    site = built(record_run([false], lean_run(1).results))
    tab.open(site / "index.html")
    assert tab.texts(".finding .name") == ["hn"]
    tab.open(site / "milestones/project-bound_0.html")
    assert tab.texts(".definition mi").count("total") == 2 and "fix" not in tab.text(".definition")


def test_a_few_undecided_theorems_show_their_places_at_once(tab, built):
    tab.open(built(lean_run(3)) / "index.html")
    assert "Project/Part0.lean:27" in tab.text("#undecided")


def test_a_replay_names_the_witness_that_the_run_had(tab, built):
    run = lean_run(1)
    run.statements[0].witness = "my rules.py"
    tab.open(built(run) / "milestones/project-bound_0.html")
    assert tab.text("#counterexample pre").endswith("--witness 'my rules.py'")


def test_a_supported_theorem_says_what_was_searched_and_never_certified(tab, project):
    tab.open(project / "milestones/project-bound_10.html")
    assert SEARCHED in tab.each("#evidence", "e.textContent")[0] and "certified" not in tab.text()
    tab.open(project / "index.html", "?verdict=supported")
    assert "supported" in tab.text("tbody") and "certified" not in tab.text("tbody")


def test_it_fits_a_phone(tab, project):
    tab.resize(390)
    tab.open(project / "index.html")
    tab.unfold()
    assert tab.value("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0


def test_a_project_whose_files_are_all_rejected_still_has_a_report(tab, built):
    tab.open(built(lean_run(0)) / "index.html")
    assert "Lean rejects 1 file" in tab.text(".summary")
