"""Finding and reading things, on a wide screen, on a phone and in print."""

import shutil

import pytest

from lemmalab import Milestone, variables
from lemmalab.reports.recording import record_run
from lemmalab.witnesses.verdicts.results import Repair, Result

PHONE, PAPER = 390, 700
ROWS = "tbody tr td:first-child code"
LONG_FORMULAS = [
    "queue-lemma_a_1_ergodicity",
    "convex_a1-prop_2_1",
    "general-proposition_3_1",
    "renyi-power_identities",
]


@pytest.fixture(scope="module")
def printed_site(catalogue_site, tmp_path_factory):
    """A copy that shows its print layout on screen, as Firefox cannot be told to emulate print."""
    site = shutil.copytree(catalogue_site, tmp_path_factory.mktemp("printed") / "site")
    sheet = site / "static/report.css"
    rules = sheet.read_text("utf-8").replace("@media print", "@media all")
    sheet.write_text(rules.replace("@media screen", "@media print"), "utf-8")
    return site


def cut_off(tab):
    """The text of each formula that its frame does not show whole."""
    is_cut = "e.scrollWidth > e.clientWidth + 1 && e.textContent"
    return list(filter(None, tab.each(".scroll:has(math), html", is_cut)))


def test_reload_back_and_a_shared_link_show_the_same_rows(tab, site):
    tab.open(site / "index.html")
    tab.type("input[name=q]", "lemma")
    tab.choose("verdict", "refuted")
    tab.click("[data-sort=ratio] button")
    rows, address = tab.texts(ROWS), tab.value("location.search")
    assert rows == ["descent.bounded.without_step_bound", "descent.decay", "descent.decay.printed"]
    tab.click("nav a[href$='#key']")
    tab.reload()
    assert tab.texts(ROWS) == rows
    tab.click("tbody tr:not([hidden]) a")
    assert "without step bound" in tab.text("h1")
    tab.back()
    assert tab.texts(ROWS) == rows
    tab.open(site / "index.html", address)
    assert tab.texts(ROWS) == rows


def test_an_address_with_unknown_choices_hides_nothing(tab, site):
    tab.open(site / "index.html", "?verdict=splendid&sort=colour")
    assert len(tab.texts(ROWS)) == 7


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Euler-Maruyama", "queue.theorem_1_2_i"),
        ("W1", "convex_a1.prop_5_2"),
        ("Panloup", "general.lemma_3_1"),
        ("egea", "general.lemma_3_1"),
        ("renyi divergence", "renyi.clipped_renyi_comparison"),
        ("epsilon", "convex_a1.theorem_2_2"),
    ],
)
def test_search_takes_words_as_they_are_typed(tab, catalogue_site, catalogue_run, typed, found):
    tab.open(catalogue_site / "index.html", f"?q={typed}")
    rows = tab.texts(ROWS)
    assert found in rows and len(rows) < len(catalogue_run.results)


def test_a_variant_is_indented_only_under_its_own_milestone(tab, catalogue_site):
    tab.open(catalogue_site / "collections/renyi.html")
    assert len(tab.texts("tr.nested")) == len(tab.texts("tr[data-kind=variant]")) > 0
    tab.click("[data-sort=verdict] button")
    top = None
    for id, is_nested, title in tab.each(
        "tbody tr", "[e.cells[0].dataset.text, e.matches('.nested'), e.querySelector('a').innerText]"
    ):
        if is_nested:
            assert id.startswith(f"{top}.")
        else:
            top = id
            assert not title.startswith("without")


@pytest.mark.parametrize("name", LONG_FORMULAS)
def test_no_formula_is_cut_off_on_screen(tab, catalogue_site, name):
    tab.open(catalogue_site / f"milestones/{name}.html")
    assert cut_off(tab) == []
    tab.resize(PHONE)
    assert cut_off(tab) == []


@pytest.mark.parametrize("name", LONG_FORMULAS)
def test_no_formula_is_cut_off_in_print(tab, printed_site, name):
    tab.open(printed_site / f"milestones/{name}.html")
    tab.resize(PAPER)
    assert tab.texts(".copy") == [] and cut_off(tab) == []


def test_a_fraction_that_cannot_wrap_shrinks_to_fit(tab, built):
    terms = variables("a b c d e f g h i j k l m n o p q r")
    long = Milestone("long", given=terms, conclusion=sum(terms[1:], terms[0]) / 2 <= 1)
    tab.open(built(record_run([long], [Result(id="long", verdict="supported")])) / "milestones/long.html")
    tab.resize(PHONE)
    assert cut_off(tab) == []


@pytest.mark.parametrize(
    "name", ["collections/renyi", "collections/queue", "milestones/renyi-clipped_renyi_comparison"]
)
def test_a_phone_shows_the_goal_of_a_graph(tab, catalogue_site, name):
    tab.resize(PHONE)
    tab.open(catalogue_site / f"{name}.html")
    [(left, right)] = tab.each(
        ".node.current", "[e.getBoundingClientRect().left, e.getBoundingClientRect().right]"
    )
    assert 0 <= left < right <= tab.value("innerWidth")


def test_a_phone_shows_the_evidence_before_the_statement(tab, catalogue_site):
    tab.resize(PHONE)
    tab.open(catalogue_site / "milestones/renyi-clipped_renyi_comparison.html")
    statement, evidence = tab.each("#statement, #evidence", "e.getBoundingClientRect().top")
    assert evidence < min(statement, 800)


def test_a_page_introduces_its_dimension_and_its_notation(tab, catalogue_site):
    tab.open(catalogue_site / "milestones/renyi-clipped_renyi_comparison.html")
    assert "of dimension" in " ".join(tab.texts(".theorem .forall mtext"))
    tab.click(".theorem a[href*=tilted] math")
    assert "density exp(f) against μ" in tab.text(".definition:target")


def test_names_that_differ_look_different(tab, built):
    x, y, xy, eps, epsilon = given = variables("x y xy eps epsilon")
    alike = Milestone("alike", given=given, conclusion=xy + eps <= x * y + epsilon)
    tab.open(built(record_run([alike], [Result(id="alike", verdict="supported")])) / "milestones/alike.html")
    assert tab.texts(".claim mi") == ["xy", "eps", "x", "y", "epsilon"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (["1/2", *[0] * 199], "(1/2, 0, …, 0 (199 equal entries))"),
        (list(range(100)), "22, 23, … 100 entries)"),
        (" + ".join(f"x{i}**2" for i in range(1, 201)), "x₁² + … + x₂₀₀²"),
        ([[0], [1, 2], []], "((0), (1, 2), ())"),
        ([[1, "-2/3"], [3, 4]], "1 −2/3 3 4"),
        ({"atoms": [0, 1], "weights": ["1/3", "2/3"]}, "atoms: (0, 1) weights: (1/3, 2/3)"),
        ("Piecewise((-x1, x1 <= 0), (x1**2, True))", "−x₁ if x₁ ≤ 0 x₁² otherwise"),
        ({"<b>": "<i>"}, "<b>: <i>"),
        (["oo", 1], "(∞, 1)"),
    ],
    ids=range(9),
)
def test_a_value_of_any_shape_is_short_and_readable(tab, built, run, value, shown):
    run.results[0].counterexample.instance = {"x": value}
    tab.open(built(run) / "milestones/descent-decay.html")
    assert shown in tab.text("#counterexample .instance")
    assert "0, 0, 0" not in tab.text("#counterexample")


def test_a_note_is_set_as_mathematics(tab, built, run):
    run.results[0].clauses[0].note = "a bound 1 + -2*alpha*gamma^2 of 1.5e-07, as in `rate` and Real.pi"
    tab.open(built(run) / "milestones/descent-decay.html")
    note = "#clauses .facts dd:first-of-type"
    assert tab.each(note, "e.textContent") == ["a bound 1 − 2·α·γ² of 1.5 × 10−7, as in rate and Real.pi"]
    assert tab.texts(f"{note} code") == ["rate"]


def test_what_was_searched_and_a_repair_are_set_as_mathematics(tab, built, run):
    run.results[1].searched = "all of alpha*gamma"
    run.results[0].repairs = [Repair(change="replace 2*alpha by alpha", statement="given=[x], " * 100)]
    site = built(run)
    tab.open(site / "milestones/descent-decay-corrected.html")
    assert "all of α·γ" in tab.each("#evidence", "e.textContent")[0]
    tab.open(site / "milestones/descent-decay.html")
    assert "replace 2·α by α" in tab.each(".repair", "e.textContent")[0]
    assert "given" not in tab.text("#repairs")
    tab.unfold()
    assert "given" in tab.text("#repairs")


def test_the_front_page_names_the_papers_and_counts_what_is_false(tab, catalogue_site):
    tab.open(catalogue_site / "index.html")
    assert "4 published statements are false" in tab.text(".summary")
    assert all("arXiv:" in text for text in tab.texts(".finding, .collections article"))
    assert len(tab.texts(".finding .explanation")) == 4
    assert "The papers themselves were not consulted" in tab.text("#findings")


def test_a_finding_says_in_words_why_it_fails(tab, site):
    tab.open(site / "index.html")
    assert "1 published statement is false" in tab.text(".summary")
    assert "the conclusion fails. The left side exceeds the right by" in tab.text(".finding .why")
