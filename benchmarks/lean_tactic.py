"""How long the `lemmalab` tactic takes on scalar goals, from its call to its message, with an empty cache.

    python benchmarks/lean_tactic.py

The goals about real numbers need Mathlib on LEAN_PATH, and are left out without it.
"""

import os
import re
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import cache_variables

from lemmalab.lean_bridge.checking.runner import Source, find_lean
from lemmalab.lean_bridge.reading.tactic import tactic_text

WHOLE_GOALS = {
    "halving_false": "(n : Nat) (h : 0 < n) : n / 2 < n - 1",
    "halving_true": "(n : Nat) (h : 0 < n) : n / 2 < n",
    "cancelling_false": "(a b c : Int) (h : a * c ≤ b * c) : a ≤ b",
    "squares_true": "(a b : Int) : 2 * a * b ≤ a ^ 2 + b ^ 2",
}
REAL_GOALS = {
    "mean_false": "(x y : ℝ) : x * y ≤ (x ^ 2 + y ^ 2) / 3",
    "logarithm_false": "(x : ℝ) (h : -1 < x) : x - x ^ 2 / 2 ≤ Real.log (1 + x)",
    "logarithm_true": "(x : ℝ) (h : 0 < x) : Real.log x ≤ x - 1",
    "step_false": "(γ L : ℝ) (hL : 0 < L) (h : 0 < γ) (k : γ ≤ 3 / L) : |1 - γ * L| ≤ 1",
    "roots_true": "(x y : ℝ) (hx : 0 ≤ x) (hy : 0 ≤ y) : √(x + y) ≤ √x + √y",
    "exponential_true": "(x : ℝ) (n : ℕ) (h : 0 ≤ x) : (1 + x) ^ n ≤ Real.exp (n * x)",
}
TIMED = """import Lemmalab
set_option Elab.async false
open Lean Elab Tactic in
elab "timed " name:ident : tactic => do
  let started ← IO.monoMsNow
  evalTactic (← `(tactic| lemmalab))
  let said ← (← Core.getMessageLog).toList.getLast!.data.toString
  logWarning s!"timed {name.getId} {(← IO.monoMsNow) - started} {said}"
  (← getMainGoal).admit
"""


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ.update(cache_variables(folder / "cache"))
        lean = find_lean(folder)
        header, goals = (
            ("import Mathlib\n", WHOLE_GOALS | REAL_GOALS) if lean.has("Mathlib") else ("", WHOLE_GOALS)
        )
        examples = "".join(f"example {goal} := by timed {name}\n" for name, goal in goals.items())
        sources = {
            "Lemmalab": Source("Lemmalab", tactic_text()),
            "Timed": Source("Timed", header + TIMED + examples),
        }
        compiled = lean.compile(sources, folder)["Timed"]
    if compiled.problems:
        raise SystemExit(compiled.problems[0])
    seconds = []
    for message in compiled.warnings:
        if found := re.match(r"timed (\w+) (\d+) (\w+)", message.text):
            seconds.append(int(found[2]) / 1000)
            print(f"{found[1]:<20}{found[3]:<14}{seconds[-1]:6.2f} s")
    print(f"median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
