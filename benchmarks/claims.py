"""Compare lemmalab with Hypothesis and z3 on claims whose truth is known.

    python benchmarks/claims.py [FILE] [--seconds 2] [--seed 0]

Hypothesis draws floats and integers and evaluates the claim with Python's `math`, skipping points where
that raises. It is credited with any point that it flags, even one due to rounding.
z3 gets Lean's junk values, and has no answer on transcendental functions or long sums.
Each of the two may use the given seconds on a claim. lemmalab runs at its default effort.
"""

import argparse
import json
import time
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sympy
from hypothesis import HealthCheck, Phase, assume, given, seed, settings, strategies as st
from hypothesis.errors import Unsatisfiable

from lemmalab.inputs.claims import Claim
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.syntax.lowering import lower, symbol
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.symbolic.nodes import PROPOSITIONS, negation, steps
from lemmalab.witnesses.symbolic.smt import ask
from lemmalab.witnesses.symbolic.translation import problem_of
from lemmalab.witnesses.verdicts.settings import Settings

SAMPLE = Path(__file__).parents[1] / "tests" / "cases" / "claims.json"
# Python's exact powers and sums of larger whole numbers would outlast the time allowed.
LARGEST_WHOLE = 10_000
STRATEGIES = {
    REAL: st.floats(allow_nan=False, allow_infinity=False),
    INT: st.integers(-LARGEST_WHOLE, LARGEST_WHOLE),
    NAT: st.integers(0, LARGEST_WHOLE),
}
ALGEBRAIC = {
    *PROPOSITIONS,
    "var",
    "const",
    "add",
    "sub",
    "mul",
    "div",
    "neg",
    "abs",
    "min",
    "max",
    "sqrt",
    "floor",
}
LONGEST_SUM = 100_000
Z3_WORK_PER_SECOND = 3_000_000


class Violated(Exception):
    pass


def short_range(first: int, end: int) -> range:
    if end - first > LONGEST_SUM:
        raise OverflowError
    return range(first, end)


def by_lemmalab(milestone: Milestone, options: argparse.Namespace) -> bool:
    return check(Subject(milestone), Settings(options.seed)).verdict in ("refuted", "suspect")


def by_hypothesis(milestone: Milestone, options: argparse.Namespace) -> bool:
    variables = list(milestone.variables.values())

    def compiled(term: Any) -> Any:
        formula = lower(term).replace(sympy.Product, lambda *parts: sympy.Product(*parts).doit())
        function = sympy.lambdify([symbol(variable) for variable in variables], formula, "math")
        function.__globals__["range"] = short_range
        return function

    parts = [([compiled(h) for h in o.hypotheses], compiled(o.claim)) for o in milestone.obligations]
    deadline = time.process_time() + options.seconds

    def violates(point: tuple[float, ...]) -> bool:
        try:
            met = [claim for premises, claim in parts if all(premise(*point) for premise in premises)]
            return bool(assume(met)) and not all(claim(*point) for claim in met)
        except (ArithmeticError, ValueError, TypeError):
            return False

    for batch in range(options.seed * 10**6, (options.seed + 1) * 10**6):

        @seed(batch)
        @settings(
            database=None, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(st.tuples(*(STRATEGIES[variable.sort] for variable in variables)))
        def holds(point: tuple[float, ...]) -> None:
            if time.process_time() < deadline and violates(point):
                raise Violated

        try:
            holds()
        except Violated:
            return True
        except Unsatisfiable:
            pass
        if time.process_time() > deadline:
            break
    return False


def by_z3(milestone: Milestone, options: argparse.Namespace) -> bool:
    for problem in map(problem_of, milestone.obligations):
        goal = problem.condition, negation(problem.claim)
        exponents = [node.args[1].number for node in steps(*goal) if node.op == "pow"]
        is_algebraic = all(node.op in (*ALGEBRAIC, "pow") for node in steps(*goal)) and None not in exponents
        if is_algebraic and ask(goal, int(Z3_WORK_PER_SECOND * options.seconds)).point is not None:
            return True
    return False


TOOLS: dict[str, Callable[[Milestone, argparse.Namespace], bool]] = {
    "lemmalab": by_lemmalab,
    "Hypothesis": by_hypothesis,
    "z3": by_z3,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=SAMPLE)
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=TOOLS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    entries = json.loads(options.file.read_text())
    tools = [options.only] if options.only else list(TOOLS)
    flagged, seconds = Counter[tuple[str, bool]](), {tool: list[float]() for tool in tools}
    print(f"{'claim':42}{'truth':8}" + "".join(f"{tool:>20}" for tool in tools))
    for entry in entries:
        milestone = Claim(**{key: entry[key] for key in entry.keys() & Claim.model_fields}).milestone()
        is_false, cells = entry["truth"] == "false", []
        for tool in tools:
            started = time.process_time()
            refutes = TOOLS[tool](milestone, options)
            seconds[tool].append(time.process_time() - started)
            flagged[tool, is_false] += refutes
            outcome = ("refuted" if is_false else "FALSE ALARM") if refutes else "MISSED" if is_false else "-"
            cells.append(f"{outcome} {seconds[tool][-1]:5.2f}s")
        print(f"{entry['name']:42}{entry['truth']:8}" + "".join(f"{cell:>20}" for cell in cells), flush=True)
    false = sum(entry["truth"] == "false" for entry in entries)
    for tool in tools:
        print(
            f"{tool}: {flagged[tool, True]} of {false} refuted, "
            f"{flagged[tool, False]} false alarms on {len(entries) - false}, "
            f"{sum(seconds[tool]):.1f} CPU s in all, at most {max(seconds[tool]):.2f} s on one"
        )


if __name__ == "__main__":
    main()
