"""How much faster the exponentials in a supported bound could decay, on the instances that were tried."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.arithmetic import SUBTRACT
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.rewriting import rewrite
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import Term, Var, bare
from lemmalab.statements.mathlib.functions import exp
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.evaluation.operations import ordered_sides
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.verdicts.results import Rate

_FACTOR = Var("factor_on_the_rate")
_MOST, _BISECTIONS = 1024.0, 12


def sharpest_rates(subject: Subject, obligation: Obligation, trials: Sequence[Trial]) -> list[Rate]:
    """One for each exponential on the larger side whose rate some instance limits."""
    sides = None if obligation.existentials else ordered_sides(obligation.claim)
    if sides is None:
        return []
    bound, rates = sides[1], list[Rate]()
    for decay in dict.fromkeys(term for term in bound.subterms() if term.is_a(exp) and term.sort == REAL):
        exponent = bare(bare(decay).children[0])
        is_difference = exponent.is_a(SUBTRACT)
        rate = exponent.children[1] if is_difference else exponent
        faster = exp(exponent.children[0] - _FACTOR * rate if is_difference else _FACTOR * rate)
        sharpened = rewrite(bound, {decay: faster}.get)
        factor = _MOST
        for trial in trials:
            with suppress(InputError, Missing, NoMethod, Undecided):
                factor = _largest_factor(subject, trial, sharpened, factor)
        if factor < _MOST:
            rates.append(Rate(term=str(rate), within=str(decay), factor=f"{factor:.3g}"))
    return rates


def _largest_factor(subject: Subject, trial: Trial, bound: Term, most: float) -> float:
    """Up to `most`, and as far as the instance is not shown to break the bound."""
    if trial.ordered_sides is None:
        return most
    small, scope = trial.ordered_sides[0], subject.scope_of(trial)

    def breaks(factor: float) -> bool:
        large = scope.binding({_FACTOR.name: Quantity.of(rounded(Fraction(factor), 6))}).value(bound)
        return bool(small.ball > large.ball)

    low, high = 1.0, most
    if not breaks(high):
        return most
    for _ in range(_BISECTIONS):
        middle = (low * high) ** 0.5
        low, high = (low, middle) if breaks(middle) else (middle, high)
    return low
