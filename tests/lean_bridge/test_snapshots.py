"""The Lean text of the catalogue, kept so that every change to it shows in review.

After a change that is meant: UPDATE_SNAPSHOTS=1 pytest tests/lean_bridge/test_snapshots.py
"""

import os
from pathlib import Path

import pytest

from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.project.skeleton import lean_file, mathlib_imports
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection


@pytest.mark.parametrize("name", COLLECTION_NAMES)
def test_the_lean_text_is_the_reviewed_one(name):
    library = Library()
    units = list(
        {unit: None for milestone in collection(name).milestones for unit in library.units(milestone)}
    )
    proofs = {unit.full_name: SORRY for unit in units if unit.full_name not in library.definitions}
    text = lean_file(units, imports=mathlib_imports(units), proofs=proofs, documented=False)
    snapshot = Path(__file__).with_name("snapshots") / f"{name}.lean"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text)
    assert text == snapshot.read_text()
