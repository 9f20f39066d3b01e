"""Settle a problem on its whole domain, or show that its hypotheses contradict each other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lemmalab.witnesses.symbolic.nodes import FALSE, Node, conjunction, negation
from lemmalab.witnesses.symbolic.subdivision import is_identity, is_shown
from lemmalab.witnesses.symbolic.translation import Problem

if TYPE_CHECKING:
    from lemmalab.witnesses.symbolic.smt import Answer

_SOLVER_WORK = 100_000
_GLANCE_WORK, _INTERVAL_WORK = 400, 6000
_MAX_DELETIONS = 20


def asked(claims: Sequence[Node], effort: float) -> "Answer":
    # Most false claims are refuted before z3 is needed, and it takes a while to load.
    from lemmalab.witnesses.symbolic.smt import ask

    return ask(claims, round(_SOLVER_WORK * effort))


def quantified_truth(claim: Node) -> bool | None:
    from lemmalab.witnesses.symbolic.smt import ask_quantified

    return ask_quantified(claim, _SOLVER_WORK)


def proof_of(problem: Problem, effort: float = 1.0) -> "str | Answer":
    """How it was shown, or else what the solver made of it."""
    if is_identity(problem.claim):
        return "shown for all values by algebra"
    by_intervals = "shown for all admissible values by interval subdivision"
    if is_shown(problem.condition, problem.claim, _GLANCE_WORK):
        return by_intervals
    answer = asked([problem.condition, negation(problem.claim)], effort)
    if answer.is_impossible:
        return "shown for all admissible values by real algebra"
    return (
        by_intervals if is_shown(problem.condition, problem.claim, round(_INTERVAL_WORK * effort)) else answer
    )


def conflict_in(problem: Problem) -> list[str]:
    """Hypotheses that cannot hold together, none of which was found to be spare. Empty if none is shown."""

    def are_contradictory(names: Sequence[str]) -> bool:
        condition = conjunction([*problem.domain, *(h for name, h in problem.hypotheses if name in names)])
        return asked([condition], 1).is_impossible or is_shown(condition, FALSE, _INTERVAL_WORK // 2)

    needed = list(dict.fromkeys(name for name, _ in problem.hypotheses))
    if not are_contradictory(needed):
        return []
    size = max(1, len(needed) // _MAX_DELETIONS * 4)
    while size:
        for group in [needed[start : start + size] for start in range(0, len(needed), size)][:_MAX_DELETIONS]:
            others = [name for name in needed if name not in group]
            needed = others if are_contradictory(others) else needed
        size //= 2
    return needed
