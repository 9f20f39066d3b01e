"""A repair of a Lean theorem is Lean that elaborates in the theorem's place."""

import pytest
from leans import elaborated, needs_lean, needs_mathlib

import lemmalab

CORE = """
def Steps.total : Nat → Nat
  | 0 => 0
  | n + 1 => total n + (n + 1)
theorem Steps.gauss (n : Nat) : 3 * total n = n * (n + 1) := sorry
theorem cancel (n m : Nat) : n - m + m = n := sorry
"""
MATHLIB = """import Mathlib
theorem bound (γ L : ℝ) (hγ : 0 < γ) (hL : 0 < L) : |1 - γ * L| < 1 := sorry
theorem mean {α : Type*} [Fintype α] : ∑ _i : α, (1 : ℝ) / Fintype.card α = 1 := sorry
"""


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        pytest.param(
            CORE, ["replace 3 * total n by 2 * total n", "assume m ≤ n"], marks=needs_lean, id="core"
        ),
        pytest.param(MATHLIB, ["assume γ * L < 2", "assume Nonempty α"], marks=needs_mathlib, id="mathlib"),
    ],
)
def test_it_is_told_in_lean_and_elaborates(tmp_path, text, changes):
    (tmp_path / "Slips.lean").write_text(text, "utf-8")
    results = lemmalab.run(tmp_path / "Slips.lean", repair=True, jobs=1).results
    repairs = [repair for result in results for repair in result.repairs]
    assert set(changes) <= {repair.change for repair in repairs}
    pasted = (f"namespace R{n}\n{r.statement} := sorry\nend R{n}\n" for n, r in enumerate(repairs))
    assert elaborated(tmp_path, text + "".join(pasted)).problems == []
