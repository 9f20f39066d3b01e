"""How deep an instance lies inside a threshold that has no value, such as the N of "for all n ≥ N"."""

import math
from collections.abc import Sequence
from fractions import Fraction

from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.evaluator import Missing, Scope
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity

_OCTAVES = 1000
_BISECTIONS = 16
_WAYS_OUT = ((1, 1), (1, -1), (-1, 1))
"""The sign of the value and that of its exponent: towards ∞, 0 and −∞."""


def depth_inside(subject: Subject, trial: Trial) -> float:
    """By how many octaves the open thresholds must be tightened from 1 to shut the instance out."""
    obligation = trial.obligation
    scope = subject.scope_of(trial)
    names = [name for name in obligation.thresholds if not scope.has(name)]
    ones = scope.binding(dict.fromkeys(names, Quantity.of(1)))
    depths = (_depth(name, [h for h in obligation.hypotheses if name in h.free], ones) for name in names)
    return min(depths, default=math.inf)


def _depth(name: str, hypotheses: Sequence[Term], scope: Scope) -> float:
    def admits(sign: int, octave: float) -> bool:
        value = Quantity.of(sign * Fraction(2.0**octave))
        inner = scope.binding({name: value})
        try:
            return all(inner.truth(hypothesis).holds is not False for hypothesis in hypotheses)
        except (Missing, NoMethod, Undecided):
            return True

    for sign, way in _WAYS_OUT:
        if not admits(sign, way * _OCTAVES):
            low, high = -float(_OCTAVES), float(_OCTAVES)
            for _ in range(_BISECTIONS):
                middle = (low + high) / 2
                low, high = (middle, high) if admits(sign, way * middle) else (low, middle)
            # The way to −∞ leads past 0.
            return low if sign == 1 else _OCTAVES + low
    return math.inf
