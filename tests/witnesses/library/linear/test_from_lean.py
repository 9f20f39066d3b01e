"""Linear algebra as a formalizer writes it."""

from pathlib import Path

import pytest
from leans import needs_mathlib

from lemmalab import check
from lemmalab.inputs.lean_targets import LeanOptions
from lemmalab.inputs.targets import resolve
from lemmalab.statements.mathlib.index import readings_of


@pytest.mark.parametrize("constant", ["Matrix", "EuclideanSpace", "Polynomial", "LinearMap", "Complex"])
def test_a_sort_that_the_operators_mention_is_still_in_the_index(constant):
    assert readings_of(constant)


@needs_mathlib
def test_each_statement_is_read_in_full_and_gets_its_verdict():
    targets = resolve([Path(__file__).with_name("Linear.lean")], lean=LeanOptions(timeout=900))
    assert [name for target in targets for name in target.lean.reading.unknown] == []
    verdicts = {target.milestone.id: check(target.milestone, effort=0.3).verdict for target in targets}
    assert verdicts == {name: "supported" if name.endswith("true") else "refuted" for name in verdicts}
