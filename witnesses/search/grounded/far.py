"""Failures that show only far out: at a late index of a sequence, or in a long vector whose entries fall."""

from collections.abc import Iterator
from dataclasses import replace

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.sorts import NAT, REAL, Fin, Fn, Vector
from lemmalab.statements.core.terms import Lambda, Term, Var
from lemmalab.statements.mathlib import filters
from lemmalab.witnesses.domains.sequences import speaks_of_limits
from lemmalab.witnesses.domains.sources import sizes_in
from lemmalab.witnesses.grounding.goals import Goal, goal_of

LATE_INDICES = tuple(digit * 10**power for power in range(1, 9) for digit in (1, 3))
_LENGTHS = (40, 200)


def in_the_end(whole: Obligation) -> tuple[Var, Obligation] | None:
    """An index of real sequences, with the claim that the obligation holds for all large values of it."""
    goal = goal_of(whole)
    if (
        whole.existentials
        or speaks_of_limits(goal)
        or not any(v.sort == Fn(NAT, REAL) for v in goal.variables)
    ):
        return None
    for index in reversed(whole.variables):
        own = [hypothesis for hypothesis in whole.hypotheses if index.name in hypothesis.free]
        is_index = index.sort == NAT and index.name in whole.claim.free and index.name not in sizes_in(goal)
        if is_index and not any(isinstance(term, Lambda) for h in own for term in h.subterms()):
            claim = filters.Eventually(Lambda(index, logic.forall(*own, whole.claim)), filters.atTop(NAT))
            variables = tuple(variable for variable in whole.variables if variable != index)
            hypotheses = tuple(hypothesis for hypothesis in whole.hypotheses if hypothesis not in own)
            return index, replace(whole, claim=claim, variables=variables, hypotheses=hypotheses)
    return None


def with_long_vectors(goal: Goal) -> Iterator[Goal]:
    """Where the order of the entries matters, as blocks of equal ones serve every other statement."""
    terms = [term for source in (goal.claim, *(part for _, part in goal.parts)) for term in source.subterms()]
    for name in sorted(sizes_in(goal) - goal.definers.keys()) if any(map(_uses_order, terms)) else ():
        size = Var(name, NAT)
        allowed = Fin(size), Vector(size), Fn(Fin(size), REAL)
        if all(variable.sort in allowed for variable in goal.variables if name in variable.sort.free):
            yield from (replace(goal, given={**goal.given, name: length}) for length in _LENGTHS)


def _uses_order(term: Term) -> bool:
    if term.is_a(ar.CAST, ar.LE, ar.LT):
        return term.children[0].sort.is_a(Fin)
    return any(child.sort.is_a(Fin) for child in term.children) and term.sort.children[:1] == (
        term.children[0].sort,
    )
