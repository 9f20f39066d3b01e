"""Decide a proposition at a rational point, with a Lean proof of it or of its negation."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from lemmalab.lean_bridge.disproof.enclosures import Encloser, OutOfReach, cited, exactly, literal
from lemmalab.lean_bridge.printing.line_breaks import Doc
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, unfolded
from lemmalab.statements.core.rewriting import applied, as_lambda
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import App, Lambda, Term, bare

_PLACES = (2, 4, 8, 16, 32)


class Decision(NamedTuple):
    holds: bool
    proof: Doc


class Decider:
    """A ∀ is tried at its variable's value in `point`. `computed` proves what is rational."""

    def __init__(self, point: Mapping[str, Fraction], computed: Doc) -> None:
        self.point, self.computed = point, computed

    def __call__(self, claim: Term) -> Decision | None:
        claim = bare(claim)
        if not isinstance(claim, App):
            return None
        if isinstance(holds := exactly(claim), bool):
            return Decision(holds, self.computed)
        if isinstance(claim.head, Definition):
            return self(unfolded(claim))
        if claim.is_a(*ar.COMPARISONS):
            return _compared(claim)
        if claim.is_a(logic.FORALL):
            return self._universal(claim)
        if claim.is_a(logic.NOT) and (inner := self(claim.children[0])):
            return (
                Decision(False, cited("not_not_intro", inner.proof))
                if inner.holds
                else inner._replace(holds=True)
            )
        return self._connective(claim) if claim.head in _CONNECTIVES else None

    def _universal(self, claim: Term) -> Decision | None:
        """Only its failure can be shown: at the point, the premises hold and what follows does not."""
        arguments: list[Doc] = []
        while claim.is_a(logic.FORALL, logic.IMPLIES):
            if claim.is_a(logic.IMPLIES):
                premise, claim = self(claim.children[0]), bare(claim.children[1])
                arguments.append(premise.proof if premise and premise.holds else self.computed)
                continue
            predicate = as_lambda(claim.children[0])
            value = value_for(predicate, self.point)
            if value is None:
                return None
            arguments.append(literal(value))
            claim = bare(applied(predicate, ar.coerce(value, predicate.variable.sort)))
        found = self(claim)
        if found is None or found.holds:
            return None
        return Decision(False, cited("fun claim => absurd", cited("@claim", *arguments), found.proof))

    def _connective(self, claim: App) -> Decision | None:
        result, both, *settling = _CONNECTIVES[claim.head]
        sides = [self(side) for side in claim.children]
        for side, (truth, lemma) in zip(sides, settling, strict=True):
            if side and side.holds == truth:
                return Decision(result, cited(lemma, side.proof))
        proofs = [side.proof for side in sides if side]
        return Decision(not result, cited(both, *proofs)) if len(proofs) == 2 else None


# The truth that one side alone can give it, and the lemma for the other truth, which takes both sides.
# Then for each side, the truth by which it settles the matter and the lemma that says so.
_CONNECTIVES = {
    logic.AND: (False, "And.intro", (False, "mt And.left"), (False, "mt And.right")),
    logic.OR: (True, "not_or_intro", (True, "Or.inl"), (True, "Or.inr")),
    logic.IMPLIES: (True, "not_imp_of_and_not <| And.intro", (False, "Not.elim"), (True, "imp_intro")),
}


def value_for(predicate: Lambda, point: Mapping[str, Fraction]) -> Fraction | None:
    """That of its variable, if this is a number. Any will do for one that is not used."""
    name = predicate.variable.name
    if predicate.variable.sort not in (NAT, INT, REAL):
        return None
    return point.get(name, None if name in predicate.body.free else Fraction(0))


def _compared(claim: App) -> Decision | None:
    """With the fewest decimal places that tell the sides apart."""
    sides = claim.arguments[::-1] if claim.is_a(ar.GE, ar.GT) else claim.arguments
    for places in _PLACES:
        with suppress(OutOfReach):
            x, y = map(Encloser(places), sides)
            if claim.is_a(ar.LT, ar.GT) and x.high < y.low:
                return Decision(True, cited("below", x.proof, y.proof))
            if claim.is_a(ar.LT, ar.GT) and y.high <= x.low:
                return Decision(False, cited("not_lt.2", cited("at_most", y.proof, x.proof)))
            if claim.is_a(ar.LE, ar.GE) and x.high <= y.low:
                return Decision(True, cited("at_most", x.proof, y.proof))
            if claim.is_a(ar.LE, ar.GE) and y.high < x.low:
                return Decision(False, cited("not_le.2", cited("below", y.proof, x.proof)))
            for lemma, low, high in (("ne_of_lt", x, y), ("ne_of_gt", y, x)):
                if claim.is_a(ar.EQ, ar.NE) and low.high < high.low:
                    return Decision(claim.is_a(ar.NE), cited(lemma, cited("below", low.proof, high.proof)))
    return None
