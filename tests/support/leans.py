"""What the tests of the Lean bridge share: when Lean or Mathlib is there, and small statements."""

import os
import shutil
from pathlib import Path

import pytest

from lemmalab.inputs.claims import claim
from lemmalab.lean_bridge.checking.runner import Source, find_lean
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection

HAS_LEAN = shutil.which("lean") is not None
HAS_MATHLIB = any(
    Path(root, "Mathlib").is_dir() for root in os.environ.get("LEAN_PATH", "").split(os.pathsep) if root
)
needs_lean = pytest.mark.skipif(not HAS_LEAN, reason="no lean on PATH")
needs_mathlib = pytest.mark.skipif(not (HAS_LEAN and HAS_MATHLIB), reason="no Mathlib on LEAN_PATH")

RATIONALS = 'local notation "ℕ" => Nat\nlocal notation "ℤ" => Int\nlocal notation "ℝ" => Rat\n'


def catalogue():
    return [milestone for name in COLLECTION_NAMES for milestone in collection(name).milestones]


def whole(conclusion, *given, name="lemma_1", variables="n"):
    """A claim about natural numbers, which Lean can judge without Mathlib."""
    return claim(conclusion, list(given), nat=variables.split(), name=name)


def elaborated(folder, text, appendix=""):
    return find_lean(folder).compile({"Trial": Source("trial", text, appendix)}, folder)["Trial"]


def file_of(project, milestone):
    return project.folder / project.manifest.theorems[milestone.id].file


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
