"""Made-up results of a Lean project, of any size."""

from lemmalab.reports.recording import record_run
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.sorts import variables
from lemmalab.witnesses.verdicts.results import (
    ClauseResult,
    Counterexample,
    LeanSource,
    Measured,
    RejectedFile,
    Repair,
    Result,
)

x, y = variables("x y")
SEARCHED = "all scales and boundaries of x and y"


def exactly(value):
    return Measured(value=str(value), error="0", grade="certified")


def lean_run(size):
    """Of each 20 theorems, which share a file, one is false, one vacuous and five undecided."""
    milestones = [
        Milestone(
            f"Project.bound_{n}", given=[x, y, assume("hx", 0 <= x)], conclusion=x * y < (n + 1) * x**2 + y**2
        )
        for n in range(size)
    ]
    run = record_run(milestones, [_result(milestone.id, n) for n, milestone in enumerate(milestones)])
    run.rejected = [RejectedFile(file="Project/Broken.lean", messages=["3:8: unknown identifier 'foo'"])]
    return run


def _result(name, number):
    file, place = divmod(number, 20)
    verdict = {0: "refuted", 1: "vacuous", **dict.fromkeys(range(2, 7), "inconclusive")}.get(
        place, "supported"
    )
    unknown = {2: ["Rare.thing"], 3: ["spectralGap"], 4: ["spectralGap", f"local{file}"], 5: ["spectralGap"]}
    notes = {1: "the hypothesis hx cannot hold", 6: "the errors were too wide"}
    result = Result(
        id=name,
        verdict=verdict,
        instances=40,
        searched=SEARCHED,
        clauses=[
            ClauseResult(
                label="claim", verdict=verdict, grade="certified", instances=40, note=notes.get(place, "")
            )
        ],
        lean=LeanSource(
            file=f"Project/Part{file}.lean", line=10 * place + 7, name=name, unknown=unknown.get(place, [])
        ),
    )
    if verdict == "refuted":
        result.counterexample = result.clauses[0].counterexample = Counterexample(
            clause="claim", instance={"x": 0, "y": 0}, lhs=exactly(0), rhs=exactly(0), junk_value=False
        )
        result.lean.disproof = "checked"
        header, bound = f"theorem {name} (x y : ℝ)", f"{number + 1} * x ^ 2 + y ^ 2"
        result.repairs = [
            Repair(change="write ≤ for <", statement=f"{header} (hx : 0 ≤ x) : x * y ≤ {bound}"),
            Repair(change="assume 0 < x", statement=f"{header} (hx : 0 < x) : x * y < {bound}"),
        ]
    return result
