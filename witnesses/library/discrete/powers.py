"""Decide an equation that is linear in the k-th powers of some matrices or numbers, for all k at once.

By Cayley and Hamilton both sides obey one linear recurrence, so a few values of k in a row settle it.
"""

from lemmalab.statements.claims.definers import affine
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import COMPLEX, INT, NAT, RAT, REAL, MatrixOf
from lemmalab.statements.core.terms import App, Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import linear, matrices
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.propositions import Prop, all_of
from lemmalab.witnesses.library.language import SHORTCUTS
from lemmalab.witnesses.library.linear.matrices import Matrices

_RINGS = (INT, RAT, REAL, COMPLEX)
_LINEAR = (ar.ADD, ar.SUBTRACT, ar.NEGATE, ar.EQ, matrices.trace, linear.transpose)
_BILINEAR = (ar.MULTIPLY, matrices.matrix_product, matrices.vector_times, linear.times_vector, linear.dot)


def _bases(term: Term, index: Var) -> list[Term] | None:
    """The sort of each power in it. None if it is not linear in powers."""
    term = bare(term)
    moving = [part for part in term.children if index.name in part.free]
    if index.name not in term.free:
        return []
    if term.is_a(ar.POWER):
        base, times = term.children[0], affine(term.children[1])
        entries = base.sort.children[-1] if base.sort.is_a(MatrixOf) else base.sort
        is_plain = times is not None and times.shift >= 0 and index.name not in base.free
        return [base.sort] if is_plain and entries in _RINGS and term.children[1].sort == NAT else None
    is_entry = (isinstance(term, Apply) or term.is_a(linear.entry, ar.AS)) and moving == [term.children[0]]
    if not (term.is_a(*_LINEAR) or is_entry or (term.is_a(*_BILINEAR) and len(moving) == 1)):
        return None
    found = [_bases(part, index) for part in moving]
    return None if None in found else [sort for some in found for sort in some or ()]


def _start(premise: Term, index: Var) -> int | None:
    """The least value that 3 ≤ k or its like leaves."""
    if not premise.is_a(ar.LE, ar.LT, ar.GE, ar.GT):
        return None
    low, high = map(bare, premise.children[:: -1 if premise.is_a(ar.GE, ar.GT) else 1])
    return int(low.value) + premise.is_a(ar.LT, ar.GT) if high == index and isinstance(low, Num) else None


def _by_recurrence(term: App, _: Code) -> Code | None:
    function = as_lambda(term.arguments[0])
    index, claim, start = function.variable, bare(function.body), 0
    if claim.is_a(logic.IMPLIES) and (least := _start(bare(claim.children[0]), index)) is not None:
        claim, start = bare(claim.children[1]), least
    bases = (
        _bases(claim, index) if term.is_a(logic.FORALL) and index.sort == NAT and claim.is_a(ar.EQ) else None
    )
    if not bases:
        return None
    predicate, carriers = compiled(function), list(map(compiled, bases))

    def truth(bindings: Bindings) -> Prop:
        rings = (carrier(bindings) for carrier in carriers)
        order = 1 + sum(len(ring.rows.listed()) if isinstance(ring, Matrices) else 1 for ring in rings)
        return all_of(map(predicate(bindings), range(start, start + order)))

    return truth


SHORTCUTS.append(_by_recurrence)
