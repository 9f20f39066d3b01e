"""What the pages tell a formalizer to do, as a browser shows it."""

import pytest

import lemmalab
from lemmalab import And, Milestone, Var, assume, clause
from lemmalab.lean_bridge.project.manifest import Status
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.reports.recording import record_project, record_run
from lemmalab.witnesses.verdicts.results import Result

x = Var("x")
FILE = """
from lemmalab import *
x = Var("x")
given = [x, assume("x_pos", 0 < x)]
true_side = [clause("side", 0 < 2 * x)]
wrong = Milestone("wrong", given=given, conclusion=x <= x**2, expected=False, properties=true_side)
right = Milestone("right", given=given, conclusion=x <= 2 * x, properties=[clause("side", x <= 1)])
broken = Milestone("broken", given=given, conclusion=2 * x <= x, properties=true_side)
"""


def supported(*milestones, **options):
    return record_run(milestones, [Result(id=m.id, verdict="supported") for m in milestones], **options)


@pytest.fixture(scope="module")
def constants_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("constants")
    (folder / "sides.py").write_text(FILE)
    lemmalab.run(folder / "sides.py", out=folder / "out", constants=True, jobs=1)
    return folder / "out/site"


def test_constants_that_pass_do_not_make_a_false_lemma_ready(tab, constants_site):
    tab.open(constants_site / "milestones/wrong.html")
    assert "checked only its constants" in tab.text(".advice")
    assert "ready to prove" not in tab.text() and "supported" not in tab.text(".title, aside")
    assert "side ◆supported" in tab.text("#constants")


def test_a_false_side_property_does_not_make_a_true_lemma_false(tab, constants_site):
    tab.open(constants_site / "milestones/right.html")
    assert "A side property of its constants fails" in tab.text(".advice")
    assert "do not try to prove" not in tab.text()
    tab.open(constants_site / "index.html")
    assert tab.texts(".finding h3 a") == ["broken"]
    assert "A check of the constants of right fails" in tab.text("#findings")
    assert tab.texts("tbody td:first-child") == ["wrong", "right", "broken"]


def test_a_dependency_that_was_not_checked_is_not_taken_for_proved(tab, built):
    site = built(supported(Milestone("goal", given=[x], conclusion=x <= x, depends_on=["lemma"])))
    tab.open(site / "milestones/goal.html")
    assert "It uses lemma, which this run did not check" in tab.text(".advice")
    assert "ready to prove" not in tab.text()
    tab.open(site / "index.html")
    assert "Start with" not in tab.text()


def test_a_theorem_waits_for_the_repairs_and_not_for_what_is_refuted(tab, catalogue_site):
    tab.open(catalogue_site / "milestones/convex_a1-theorem_2_2.html")
    assert "waits for Proposition 2.1: the assumptions at order 1, corrected" in tab.text(".advice")
    assert tab.each(".sound a", "e.pathname.split('/').pop()") == [
        f"convex_a1-{name}-corrected.html" for name in ("lemma_5_1_ii", "lemma_5_1_iii", "prop_2_1")
    ]
    tab.open(catalogue_site / "collections/convex_a1.html")
    assert "contraction of the Euler scheme, corrected" in tab.text("#start")


def test_a_repair_that_waits_for_nothing_is_the_first_to_start_with(tab, site):
    tab.open(site / "collections/descent.html")
    assert tab.texts("#start > a")[0] == "Lemma 1: decay, corrected"


def test_a_refuted_lemma_with_no_repair_leaves_no_sound_route(tab, built, run):
    run.results[1].verdict = "inconclusive"
    tab.open(built(run) / "milestones/descent-error.html")
    assert "no repaired milestone to put in place of Lemma 1: decay" in tab.text(".advice")
    assert "sound route" not in tab.text()


@pytest.fixture
def judged(built, tmp_path):
    """A project in which Lean has proved one theorem, rejected another, and not seen the third."""
    given = [x, assume("x_pos", 0 < x)]
    claim = And(clause("a", x <= 2 * x), clause("b", 0 <= x))
    uses = {"done": [], "faulty": ["done"], "fresh": ["faulty"]}
    milestones = [Milestone(id, given=given, conclusion=claim, depends_on=uses[id]) for id in uses]
    project = write_project(milestones, tmp_path / "lean")
    project.manifest.theorems["done"].status = Status(state="proved")
    project.manifest.theorems["faulty"].status = Status(
        state="rejected", messages=["9:2: unknown tactic <b>"]
    )
    project.manifest.save(project.folder)
    run = supported(*milestones, lean_statuses=project.states)
    record_project(run, project)
    return built(run)


def test_a_rejected_theorem_stands_out_on_the_graph(tab, judged):
    tab.open(judged / "collections/milestones.html")
    outlines = tab.each(".node rect", "getComputedStyle(e).stroke + getComputedStyle(e).strokeDasharray")
    assert len(set(outlines)) == 3
    assert tab.texts(".node.lean-rejected text.badge") == ["!"] and "rejected by Lean" in tab.text(".legend")


def test_a_rejected_theorem_gives_its_file_and_leans_message(tab, judged):
    tab.open(judged / "milestones/faulty.html")
    assert "Lean rejects its file" in tab.text(".advice") and "ready to prove" not in tab.text()
    assert tab.texts(".messages") == ["9:2: unknown tactic <b>"]
    assert "theorem faulty" in (judged.parent / tab.texts("#lean p code")[0]).read_text()


def test_a_proved_theorem_shows_no_sorry(tab, judged):
    tab.open(judged / "milestones/done.html")
    tab.unfold()
    assert "theorem done" in tab.text("#lean") and "sorry" not in tab.text()


def test_the_page_names_the_projects_file_and_calls_its_own_a_copy(tab, judged):
    tab.open(judged / "milestones/fresh.html")
    assert "theorem fresh" in (judged.parent / tab.texts("#lean p code")[0]).read_text()
    assert tab.text("#lean summary").startswith("A copy")


def test_an_out_of_date_result_is_marked_and_never_ready(tab, built):
    run = supported(Milestone("old", given=[x], conclusion=x <= x))
    run.statements[0].out_of_date = "its file has changed"
    site = built(run)
    tab.open(site / "milestones/old.html")
    assert "its file has changed" in tab.text(".advice") and "ready to prove" not in tab.text()
    tab.open(site / "index.html")
    assert "out of date" in tab.text("tbody") and "Start with" not in tab.text()
