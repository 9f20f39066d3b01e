"""What the printer takes for granted about Lean and Mathlib, put to Lean and Mathlib."""

import json

import pytest
from leans import elaborated, needs_lean, needs_mathlib

from lemmalab.lean_bridge.printing.mathlib import import_order
from lemmalab.lean_bridge.printing.names import identifier

OPENED = "open MeasureTheory ProbabilityTheory\nopen scoped ENNReal NNReal Matrix"
MATHLIB = "".join(f"import {module}\n" for module in import_order()) + OPENED


def answer(folder, header, value):
    command = f"#eval show Lean.CoreM Unit from do let env ← Lean.getEnv; IO.println (Lean.toJson ({value}))"
    compiled = elaborated(folder, header, command)
    assert not compiled.problems
    return json.loads(compiled.answers[0].text)


@pytest.mark.parametrize(
    "header",
    [
        pytest.param("import Lean", marks=needs_lean, id="Lean"),
        pytest.param(MATHLIB, marks=needs_mathlib, id="Mathlib"),
    ],
)
def test_every_reserved_word_is_escaped(tmp_path, header):
    tokens = answer(tmp_path, header, "(Lean.Parser.getTokenTable env).values")
    assert "fun" in tokens
    assert [token for token in tokens if identifier(token) == token] == []


@needs_mathlib
def test_each_import_that_is_left_out_comes_with_another(tmp_path):
    listing = "env.header.moduleNames.zip (env.header.moduleData.map (·.imports.map (·.module)))"
    imports = dict(answer(tmp_path, MATHLIB, listing))
    for module, claimed in import_order().items():
        reached, pending = set(), [module]
        while pending:
            pending += (new := set(imports[pending.pop()]) - reached)
            reached |= new
        assert reached >= set(claimed), module
