"""Of a bound with a decaying term: how much faster that could decay, and how tight the rest is."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flint import arb

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.arithmetic import ADD, DIVIDE, MULTIPLY, SUBTRACT
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import Notion, Term, bare
from lemmalab.statements.mathlib.functions import exp, of_real
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.evaluation.operations import ZERO, ordered_sides
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.verdicts.results import Rate

_MOST = 1000


class Decay(NamedTuple):
    """A `summand` of the larger side has the factor `within`, which is exp(term) or exp(… − term)."""

    obligation: Obligation
    summand: Term
    within: Term
    term: Term
    exponent: Term
    """The part of the exponent that decays."""
    others: tuple[Term, ...]
    """The other summands."""

    @property
    def has_rest(self) -> bool:
        """Whether they are more than a number."""
        return any(other.free for other in self.others)


class _Shares(NamedTuple):
    """What an instance allows, as far as it is not shown to break the bound."""

    rate: float = math.inf
    """The largest factor on the rate."""
    rest: float = -math.inf
    """The logarithm of the least factor on the rest."""


def _parts(term: Term, operator: Notion) -> Iterator[Term]:
    """The summands, or the factors but for divisors."""
    term = bare(term)
    if term.is_a(of_real) or (operator is MULTIPLY and term.is_a(DIVIDE)):
        yield from _parts(term.children[0], operator)
    elif term.is_a(operator):
        yield from (part for child in term.children for part in _parts(child, operator))
    else:
        yield term


@lru_cache(maxsize=256)
def decays_in(obligation: Obligation) -> list[Decay]:
    sides = None if obligation.constants or obligation.thresholds else ordered_sides(obligation.claim)
    summands, decays = list(_parts(sides[1], ADD)) if sides else [], []
    for summand in summands:
        others = tuple(other for other in summands if other is not summand)
        for within in (factor for factor in _parts(summand, MULTIPLY) if factor.is_a(exp)):
            exponent = bare(within.children[0])
            if exponent.is_a(SUBTRACT):
                term = exponent.children[1]
                decays.append(Decay(obligation, summand, within, term, -term, others))
            elif str(exponent).lstrip("(").startswith("-"):
                decays.append(Decay(obligation, summand, within, exponent, exponent, others))
    return decays


class Slack:
    """What the instances of one search allow. Each height passes 0 where the bound fails."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._known = subject, defaultdict[Decay, dict[str, _Shares]](dict)

    def rate_height(self, decay: Decay, trial: Trial) -> float:
        return -math.log10(max(self._shares(decay, trial).rate, 1 / _MOST))

    def rest_height(self, decay: Decay, trial: Trial) -> float:
        return self._shares(decay, trial).rest

    def rates(self, obligation: Obligation) -> list[Rate]:
        """One for each exponential whose rate some instance limits."""
        found = []
        for decay in decays_in(obligation):
            if (factor := min([_MOST, *(shares.rate for shares in self._known[decay].values())])) < _MOST:
                found.append(Rate(term=str(decay.term), within=str(decay.within), factor=f"{factor:.3g}"))
        return found

    def _shares(self, decay: Decay, trial: Trial) -> _Shares:
        known, key = self._known[decay], str(trial.instance)
        if key not in known:
            try:
                known[key] = self._measured(decay, trial)
            except (InputError, Missing, NoMethod, Undecided):
                known[key] = _Shares()
        return known[key]

    def _measured(self, decay: Decay, trial: Trial) -> _Shares:
        if trial.ordered_sides is None:
            return _Shares()
        (small, large), scope = trial.ordered_sides, self._subject.scope_of(trial)
        summand, exponent = scope.value(decay.summand), scope.value(decay.exponent).ball
        # The rest may take a solver, and a number would be lost beside the summand's error.
        rest = large - summand if decay.has_rest else sum(map(scope.value, decay.others), ZERO)
        rate = 1 + _log_share((small - rest).ball, summand.ball) / exponent if exponent < 0 else arb.nan()
        share = _log_share((small - summand).ball, rest.ball) / math.log(10)
        return _Shares(
            float(rate.upper()) if rate.is_finite() else math.inf,
            float(share.lower()) if share.is_finite() else -math.inf,
        )


def _log_share(needed: arb, allowed: arb) -> arb:
    return (needed.lower() / allowed).log() if needed > 0 and allowed > 0 else arb.nan()
