"""Time to a counterexample, beside Lean's `plausible`, on false statements that both can test.

    python benchmarks/plausible.py [--first 20]

It needs Mathlib on LEAN_PATH. Start-up is left out on both sides: imports, the elaboration of the statement,
and one statement to warm up. lemmalab's time includes reading the export. Medians are over what both refute.
"""

import argparse
import re
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lemmalab import check
from lemmalab.inputs.targets import resolve
from lemmalab.lean_bridge.checking.runner import Source, find_lean

STATEMENTS = {
    "warm_up": "(n : ℕ) : n < 5",
    "truncated": "(a b : ℕ) : a - b + b = a",
    "halves": "(a b : ℕ) : a / 2 + b / 2 = (a + b) / 2",
    "square_below_power": "(n : ℕ) : n ^ 2 ≤ 2 ^ n",
    "cancelled": "(a b c : ℤ) (h : a * c ≤ b * c) : a ≤ b",
    "signed_remainder": "(a b : ℤ) (h : b ≠ 0) : a % b < b",
    "absolute": "(a b : ℤ) : |a - b| ≤ |a| - |b|",
    "inverse": "(x y : ℚ) (h : x < y) : y⁻¹ < x⁻¹",
    "mean": "(x y : ℚ) : x * y ≤ (x ^ 2 + y ^ 2) / 3",
    "gauss": "(n : ℕ) : 2 * ∑ i ∈ Finset.range n, i = n * (n + 1)",
    "euler": "(n : ℕ) : Nat.Prime (n ^ 2 + n + 41)",
    "divides_product": "(a b c : ℕ) (h : a ∣ b * c) : a ∣ b ∨ a ∣ c",
    "gcd_product": "(a b c : ℕ) : Nat.gcd a (b * c) = Nat.gcd a b * Nat.gcd a c",
    "pascal": "(n k : ℕ) : Nat.choose (n + 1) k = Nat.choose n k + Nat.choose n (k - 1)",
    "factorial": "(n : ℕ) : 2 ^ n ≤ n.factorial + 1",
    "reversed": "(a b : List ℕ) : (a ++ b).reverse = a.reverse ++ b.reverse",
    "taken": "(l : List ℕ) (n : ℕ) : (l.take n).length = n",
    "total": "(l : List ℤ) : l.sum ≤ (l.map fun x => x ^ 3).sum",
    "union": "(a b : List ℕ) : (a.toFinset ∪ b.toFinset).card = a.toFinset.card + b.toFinset.card",
    "wrapped": "(i j : Fin 7) : i ≤ i + j",
    "root": "(a b : ℕ) : Nat.sqrt (a * b) = Nat.sqrt a * Nat.sqrt b",
}
TIMED = """import Mathlib
set_option Elab.async false
open Lean Elab Tactic in
elab "timed " name:ident : tactic => do
  let started ← IO.monoNanosNow
  let said ← try evalTactic (← `(tactic| plausible)); pure "" catch error => error.toMessageData.toString
  let isFound : Bool := (said.splitOn "Found a counter-example").length > 1
  logWarning s!"timed {name.getId} {isFound} {(← IO.monoNanosNow) - started}"
  (← getGoals).forM (·.admit)
"""
Times = dict[str, float]
"""Seconds, for the statements that were refuted."""


def theorems(names: list[str], proof: str) -> str:
    return "".join(f"theorem slip_{name} {STATEMENTS[name]} := by {proof.format(name)}\n" for name in names)


def by_plausible(names: list[str], folder: Path) -> Times:
    source = Source("Timed.lean", TIMED + theorems(names, "timed {}"))
    compiled = find_lean(folder).compile({"Timed": source}, folder)["Timed"]
    if compiled.problems:
        raise SystemExit(compiled.problems[0])
    found = (re.fullmatch(r"timed (\w+) true (\d+)", message.text) for message in compiled.warnings)
    return {match[1]: int(match[2]) / 1e9 for match in found if match}


def by_lemmalab(names: list[str], folder: Path) -> Times:
    (file := folder / "Slips.lean").write_text(
        "import Mathlib\n" + theorems(names, "sorry"), encoding="utf-8"
    )
    times = {}
    for target in resolve([file]):
        started = time.perf_counter()
        if check(target.source.collection().milestones[0]).verdict == "refuted":
            times[target.milestone.id.removeprefix("slip_")] = time.perf_counter() - started
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=len(STATEMENTS), help="take only so many statements")
    given = list(STATEMENTS)[: parser.parse_args().first + 1]
    with TemporaryDirectory() as folder:
        tools = {"plausible": by_plausible(given, Path(folder)), "lemmalab": by_lemmalab(given, Path(folder))}
    names = given[1:]
    print(f"{'seconds':<20}" + "".join(f"{tool:>11}" for tool in tools))
    for name in names:
        cells = (f"{times[name]:.3f}" if name in times else "missed" for times in tools.values())
        print(f"{name:<20}" + "".join(f"{cell:>11}" for cell in cells))
    shared = [name for name in names if all(name in times for times in tools.values())]
    medians = (statistics.median(times[name] for name in shared) for times in tools.values())
    print(f"{f'median of {len(shared)}':<20}" + "".join(f"{median:>11.3f}" for median in medians))


if __name__ == "__main__":
    main()
