"""Make a family's counterexample easier to read: no idle keys, and round numbers."""

from collections.abc import Iterator
from decimal import ROUND_DOWN
from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.instances import number, plain
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_SHORT = 6
"""Characters of a number that need no rounding."""


def tidy(inquiry: Inquiry) -> None:
    """Numbers are rounded only in a certified counterexample, as any other is dear to evaluate."""
    for evidence in inquiry.evidence.values():
        if evidence.refutation is None or inquiry.out_of_time:
            continue
        _adopt(inquiry, evidence.refutation, _without_idle_keys(inquiry, evidence.refutation))
        for key, value in evidence.refutation.instance.items():
            for rounder in _roundings(value) if evidence.refutation.origin.grade <= Grade.CERTIFIED else ():
                if _adopt(inquiry, evidence.refutation, {**evidence.refutation.instance, key: rounder}):
                    break


def _without_idle_keys(inquiry: Inquiry, trial: Trial) -> Instance:
    """A variable is idle if it belongs to other clauses only."""
    parts = [part for part in inquiry.evidence if part.label == trial.obligation.label]
    used = {name for part in parts for term in (part.claim, *part.hypotheses) for name in term.free}
    idle = inquiry.subject.milestone.variables.keys() - used
    return {key: value for key, value in trial.instance.items() if key not in idle}


def _roundings(value: Any) -> Iterator[Any]:
    """Towards zero, since what hypotheses bound is mostly bounded above."""
    if not isinstance(value, str) or len(value) <= _SHORT:
        return
    try:
        exact = number(value).fraction
    except (InputError, Undecided):
        return
    for digits in (1, 2, 3):
        yield plain(rounded(exact, digits, ROUND_DOWN))


def _adopt(inquiry: Inquiry, known: Trial, instance: Instance) -> bool:
    try:
        return instance == known.instance or inquiry.replacement(known, instance) is not None
    except InputError:
        return False
