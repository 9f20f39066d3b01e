"""What holds across the collections."""

from pathlib import Path

import pytest
from checks import cases

from lemmalab import evaluate, latex, milestone, real, show
from lemmalab.inputs.targets import resolve

ROOT = Path(__file__).parents[1]
CATALOGUE = {target.milestone.id: target.milestone for target in resolve()}


def test_every_required_milestone_is_there_with_its_truth():
    required = cases("verdicts")
    assert {name: str(CATALOGUE[name].expected).lower() for name in required} == required
    assert sum(found.parent is None for found in CATALOGUE.values()) == 53


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_milestone_is_described_and_its_references_exist(name):
    found = CATALOGUE[name]
    assert all((found.title, found.summary, found.source))
    assert {
        *found.depends_on,
        *(step.milestone for step in found.proof if step.milestone),
    } <= CATALOGUE.keys()


def test_any_hypothesis_can_be_dropped():
    for found in CATALOGUE.values():
        for name in found.hypotheses if found.parent is None else ():
            assert name not in found.without(name).hypotheses


def test_one_constant_changes_the_lean_the_latex_and_the_bound():
    original = milestone("renyi.clipped_renyi_comparison")
    altered = original.variant("altered", replacing={real(40): 41})
    for printed in (
        lambda found: show(found, "lean").rpartition("theorem ")[2],
        lambda found: latex(found.statement),
    ):
        assert ("40" in printed(original), "41" in printed(original)) == (True, False)
        assert ("40" in printed(altered), "41" in printed(altered)) == (False, True)
    instance = {"f": "x1", "eta": "1/36", "beta": 1, "B": "1/10", "ell": 2, "x0": [0], "xp": [0]}
    before, after = (evaluate(m, instance, clause="forward").clauses[0].rhs for m in (original, altered))
    assert float(after.value) > float(before.value) + float(before.error) + float(after.error)


def test_no_witness_reads_the_expected_truth():
    assert not [file for file in (ROOT / "witnesses").rglob("*.py") if ".expected" in file.read_text()]
