"""Whether an edit keeps what a statement is about. One that does not may stand, and is no repair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.sorts import INT, NAT, is_number
from lemmalab.statements.core.terms import App, Apply, Hypothesis, Term, Var, bare
from lemmalab.witnesses.search.repairs.edits import ordered
from lemmalab.witnesses.search.scalar.engine import find_conflict


def new_hypotheses(original: Milestone, edited: Milestone) -> list[Hypothesis]:
    return [h for h in edited.hypotheses.values() if h not in original.hypotheses.values()]


def is_tautology(edited: Milestone) -> bool:
    return any(o.is_comparison and o.lhs == o.rhs for o in edited.obligations)


def pins_a_variable(original: Milestone, edited: Milestone) -> bool:
    """Whether the new bounds can only just be met, as y ≤ x can beside x ≤ y."""
    tighter = [logic.assume("", bound) for h in new_hypotheses(original, edited) for bound in _tightened(h)]
    probes = (replace(o, hypotheses=(*o.hypotheses, *tighter)) for o in edited.obligations[:1])
    return bool(tighter) and any(map(find_conflict, probes))


def _tightened(hypothesis: Hypothesis) -> Iterator[Term]:
    if (sides := ordered(hypothesis)) and is_number(sides[0].sort):
        is_strict = hypothesis.body.is_a(ar.LT, ar.GT)
        yield sides[0] + 1 < sides[1] if is_strict and sides[0].sort in (NAT, INT) else sides[0] < sides[1]


def without_implied(conditions: Sequence[Term]) -> list[Term]:
    """They lose those that are shown to follow from the rest."""
    kept = list(conditions)
    for condition in conditions:
        others = [other for other in kept if other != condition]
        hypotheses = tuple(logic.assume("", term) for term in (*others, logic.Not(condition)))
        variables = {variable: None for h in hypotheses for variable in h.free.values()}
        if find_conflict(Obligation(logic.TRUE, variables=tuple(variables), hypotheses=hypotheses)):
            kept = others
    return kept


def trivialities(original: Milestone, edited: Milestone) -> Iterator[Milestone]:
    """Statements that are false unless the new hypotheses have emptied the edited one."""
    if not (new := new_hypotheses(original, edited)):
        return
    if all(_is_plain(obligation.claim) for obligation in edited.obligations):
        # They assume a conclusion that is as plain as they are, if they give it with no other's help.
        yield replace(edited, given=[b for b in edited.given if not isinstance(b, Hypothesis) or b in new])
    claim = bare(edited.conclusion)
    if claim.is_a(ar.LE, ar.GE):
        yield replace(edited, conclusion=App(ar.EQ, *claim.children))
    elif claim.is_a(ar.EQ) and all(side.free and is_number(side.sort) for side in claim.children):
        yield replace(edited, conclusion=logic.And(*(ar.Eq(side, 0) for side in claim.children)))


def _is_plain(claim: Term) -> bool:
    """A linear comparison, or a property of the variables themselves."""
    claim = bare(claim)
    if claim.is_a(*ar.COMPARISONS):
        return all(map(_is_linear, claim.children))
    return isinstance(claim, App) and all(isinstance(part, Var) or not part.free for part in claim.children)


def _is_linear(term: Term) -> bool:
    if isinstance(term, Var | Apply) or not term.free:
        return True
    if term.is_a(ar.MULTIPLY):
        return not all(factor.free for factor in term.children) and all(map(_is_linear, term.children))
    if term.is_a(ar.DIVIDE, ar.SUBTRACT) and (term.sort == NAT or term.is_a(ar.DIVIDE)):
        return term.sort not in (NAT, INT) and not term.children[1].free and _is_linear(term.children[0])
    operands = term.children[:1] if term.is_a(ar.CAST) else term.children
    return term.is_a(ar.ADD, ar.SUBTRACT, ar.NEGATE, ar.CAST) and all(map(_is_linear, operands))
