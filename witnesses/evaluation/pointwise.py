"""An ∃ with no ∀ after it is no constant: on each instance it is a question of its own."""

from collections.abc import Sequence

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.logic import And, assume, exists, forall
from lemmalab.statements.core.terms import Term


def joint_claim(obligation: Obligation, parts: Sequence[Obligation]) -> Term | None:
    """That some values of its ∃ variables serve every part that shares them. None for constants."""
    outermost = next((e for e in obligation.existentials if e.after == obligation.variables), None)
    if outermost is None:
        return None
    sharing = [part for part in parts if any(e is outermost for e in part.existentials)]
    if not sharing or any(part.variables != outermost.after for part in sharing):
        return None
    # Two ∃ may be written alike, so they are told apart by identity.
    found = {id(e): e for part in sharing for e in part.existentials if e.after == outermost.after}.values()
    earlier = {e.variable.name for e in obligation.existentials if e.after != outermost.after}
    if len({e.variable.name for e in found}) < len(found) or any(
        earlier & p.constants.keys() for p in sharing
    ):
        return None
    if any(part.thresholds.keys() - earlier for part in sharing):
        return None
    common = set.intersection(*(set(part.hypotheses) for part in sharing))
    claims = [forall(*(h.body for h in part.hypotheses if h not in common), part.claim) for part in sharing]
    conditions = [condition for e in found for condition in e.conditions]
    # As a hypothesis, its truth is shared among the parts.
    return assume("", exists(*(e.variable for e in found), And(*conditions, *claims)))
