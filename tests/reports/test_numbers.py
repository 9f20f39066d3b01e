"""No number on a page or in the terminal says more than was measured."""

from pathlib import Path

import pytest

import lemmalab
from lemmalab.commands.display import print_results
from lemmalab.witnesses.verdicts.results import Measured, Order

FILE = """
from lemmalab import *
x = Var("x")
given = [x, assume("x_pos", 0 < x), assume("x_small", x <= 1)]
def claim(id, conclusion):
    return Milestone(id, given=given, conclusion=conclusion)
shifted = claim("shifted", And(clause("bare", x / 1000 <= x), clause("plus", 1 + x / 1000 <= 1 + x)))
hidden = claim("hidden", exp(x / 1000) <= 1 + x)
below = claim("below", 1 - x <= exp(-x / 1000))
honest = claim("honest", 2 * x <= 1 + x**2)
positive = claim("positive", 0 < x**2)
mixed = claim("mixed", And(clause("fine", 4 * x / 5 <= x), clause("wrong", x <= -x)))
tie = claim("tie", x < 1)
unproved = claim("unproved", sin(exp(x)) * floor(7 * x) <= 8 * exp(cos(1 / x) + 1))
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("numbers")


@pytest.fixture(scope="module")
def checked(out):
    (out / "claims.py").write_text(FILE)
    return lemmalab.run(out / "claims.py", out=out, jobs=1)


@pytest.fixture
def pages(checked, out):
    return out / "site"


def test_a_ratio_is_taken_without_what_the_sides_share(tab, pages):
    tab.open(pages / "index.html")
    ratios = dict(tab.each("tbody tr", "[e.cells[0].innerText, e.cells[3].innerText]"))
    assert [ratios[name] for name in ("shifted", "hidden", "below")] == ["0.001"] * 3
    assert float(ratios["honest"]) > 0.99
    tab.open(pages / "milestones/shifted.html")
    assert "Both sides share 1, which pulls their ratio towards 1. Without it: 0.001" in tab.text("#clauses")


def test_a_sign_and_a_refuted_milestone_show_no_ratio_under_1(tab, pages):
    tab.open(pages / "index.html", "?tightness=loose")
    assert "positive" not in tab.text("tbody") and "shifted" in tab.text("tbody")
    for name in ("positive", "mixed"):
        tab.open(pages / f"milestones/{name}.html")
        assert "ratio" not in tab.text("#evidence").lower()


def test_a_strict_inequality_that_fails_on_a_tie_says_so(tab, pages):
    tab.open(pages / "milestones/tie.html")
    assert "The two sides are equal, which a strict inequality" in tab.text("#counterexample")


def test_a_least_constant_has_its_error_and_its_scope(tab, built, run):
    constant = run.results[5].clauses[0].constant
    constant.least = Measured(value="0.3159", error="0.04", grade="statistical")
    constant.depends_on = ["alpha"]
    tab.open(built(run) / "milestones/descent-error.html")
    assert "must be at least 0.316 ± 0.04 on this instance" in tab.text("#clauses")


def test_a_slope_has_an_interval_that_can_be_read(tab, built, run):
    run.results[5].plots[0].order = Order(fitted=1.002, low=0.999, high=1.005, claimed=1)
    tab.open(built(run) / "milestones/descent-error.html")
    assert "Fitted slope 1.002 ± 0.003 at 95%" in tab.text("#clauses")


def test_no_clause_has_more_instances_than_the_whole(tab, site, run):
    stored = run.results[5]
    assert stored.clauses[0].instances > stored.instances
    tab.open(site / "milestones/descent-error.html")
    assert f"{stored.clauses[0].instances} instances" in tab.text("#evidence")


def test_a_results_total_counts_the_instances_along_its_rays():
    [result] = lemmalab.run(f"{Path(__file__).with_name('paper.py')}:descent.error", jobs=1).results
    assert result.instances >= result.clauses[0].instances > 0


def test_the_terminal_claims_no_more_than_the_report(checked, capsys):
    result = checked.results[-1]
    result.searched, result.clauses[0].grade = "all scales of x", "certified"
    print_results(checked)
    printed = capsys.readouterr().out
    assert "searched: all scales of x" in printed and "supported (certified)" not in printed
    assert "with 1 taken from both sides" in printed and "the sides are equal" in printed
    assert "worst ratio 0," not in printed
