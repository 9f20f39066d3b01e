"""Decide ∃ c, ∀ x, a(c) ≤ b(x) through the infimum of b, which may only be approached at infinity."""

from lemmalab.witnesses.grounding.deciding import ARGUMENTS
from lemmalab.witnesses.grounding.propositions import is_leaning
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.asymptotics.maxima import least_upper_bound
from lemmalab.witnesses.symbolic.nodes import (
    FALSE,
    TRUE,
    Node,
    apply,
    conjunction,
    conjuncts,
    negation,
    steps,
)
from lemmalab.witnesses.symbolic.satisfying import satisfaction

_MAX_OPERATIONS = 40


def _by_extremes(claim: Node) -> bool | None:
    """A strict inequality is taken as a weak one, so that only "no" is then conclusive."""
    if claim.op != "exists" or is_leaning(claim):
        return None
    witness, body = claim.args
    try:
        parts = [(part, True) if part.is_plain else _without_quantifier(part) for part in conjuncts(body)]
        in_range = apply("le", 0, witness) if witness.kind == "nat" else TRUE
        is_met = satisfaction(conjunction([in_range, *(part for part, _ in parts)])).is_met
    except (NoMethod, Undecided):
        return None
    return is_met if is_met is False or all(is_exact for _, is_exact in parts) else None


def _without_quantifier(claim: Node) -> tuple[Node, bool]:
    """What follows from it, and whether that is all that it says."""
    if claim.op != "forall" or is_leaning(claim) or not claim.args[1].is_plain:
        return TRUE, False
    x, body = claim.args
    if len(steps(body)) > _MAX_OPERATIONS:
        return TRUE, False
    *guards, breach = sorted(conjuncts(negation(body)), key=lambda part: part.free != {x.name})
    if breach.op not in ("le", "lt") or any(guard.free != {x.name} for guard in guards):
        return TRUE, False
    large, small = breach.args
    for side, moving, fixed in ((1, small, large), (-1, large, small)):
        if moving.free == {x.name} and x.name not in fixed.free:
            bound = least_upper_bound(side * moving, conjunction(guards), x)
            if bound.value is None:
                return (FALSE if bound.direction > 0 else TRUE), True
            return apply("le", bound.value, side * fixed), breach.op == "lt"
    return TRUE, False


ARGUMENTS.append(_by_extremes)
