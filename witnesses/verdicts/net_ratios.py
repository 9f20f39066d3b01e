"""How tight an inequality is once a term that its sides share is taken from both.

a ≤ b and 1 + a ≤ 1 + b say the same, yet the second has a ratio near 1 however loose it is.
"""

from flint import arb

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.arithmetic import ADD, CAST, GE, GT, SUBTRACT
from lemmalab.statements.core.terms import Num, Term, bare, operands_of
from lemmalab.statements.mathlib.functions import of_real
from lemmalab.witnesses.evaluation.operations import is_inequality
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.quantity import Quantity

_LEAST_BITS = 7
"""A net ratio is kept only if the subtraction left it known to 1%."""


class NetRatio:
    """The shared term is on both sides, or is a number c that a never crosses in a ≤ c + b or c − b ≤ a."""

    def __init__(self, obligation: Obligation) -> None:
        self.term: Term | None = None
        self.worst: arb | None = None
        self._is_written_twice = self._is_ceiling = False
        claim = bare(obligation.claim)
        if not is_inequality(claim):
            return
        small, large = map(_uncast, claim.children[::-1] if claim.is_a(GE, GT) else claim.children)
        addends = [[*map(_uncast, operands_of(side, ADD))] for side in (small, large)]
        shared = [term for term in addends[1] if term in addends[0] and min(map(len, addends)) > 1]
        added = [term for term in addends[1] if isinstance(term, Num) and len(addends[1]) > 1]
        minuend = [
            term
            for term in map(_uncast, small.children[:1])
            if isinstance(term, Num) and small.is_a(SUBTRACT)
        ]
        self.term = next(iter([*shared, *added, *minuend]), None)
        self._is_written_twice, self._is_ceiling = bool(shared), not (shared or added)

    def record(self, trial: Trial) -> None:
        if not isinstance(self.term, Num) or trial.ordered_sides is None:
            return
        small, large = (side.ball - Quantity.of(self.term.value).ball for side in trial.ordered_sides)
        used, allowed = (-large, -small) if self._is_ceiling else (small, large)
        if used < 0 and not self._is_written_twice:
            self.term = None
        elif used > 0 and allowed > 0 and (ratio := used / allowed).rel_accuracy_bits() >= _LEAST_BITS:
            self.worst = ratio if self.worst is None else max(self.worst, ratio, key=arb.mid)

    @property
    def stored(self) -> dict[str, str | None]:
        """Its fields of a `ClauseResult`."""
        if self.term is None:
            return {}
        return {"offset": str(self.term), "net_ratio": None if self.worst is None else decimal(self.worst, 3)}


def _uncast(term: Term) -> Term:
    term = bare(term)
    return _uncast(term.children[0]) if term.is_a(CAST, of_real) else term
