"""Assertions that the tests of every collection share."""

import json
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from pathlib import Path

import mpmath

from lemmalab.statements.claims.clauses import Clause
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import GE, GT, LE, LT, coerce
from lemmalab.statements.core.rewriting import substitute
from lemmalab.statements.core.terms import bare
from lemmalab.statements.papers.catalogue import collection
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.catalogue import witness_of
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.replay import evaluate
from lemmalab.witnesses.verdicts.settings import Settings

CASES = Path(__file__).parents[1] / "cases"


def cases(name):
    return json.loads((CASES / f"{name}.json").read_text(), parse_float=Fraction)


def case_id(case):
    return f"{case['milestone']}:{case['clause']}"


def subject(milestone_id):
    name = milestone_id.partition(".")[0]
    milestones = collection(name).milestones
    return Subject(next(m for m in milestones if m.id == milestone_id), witness_of(name), milestones)


def checked(milestone_id, seed=0, effort=1.0):
    """One search per milestone, seed and effort, whichever tests ask for it."""
    return _checked(milestone_id, Settings(seed, effort))


@cache
def _checked(milestone_id, settings):
    return check(subject(milestone_id), settings)


def assert_case_agrees(case):
    """Within the case's tolerance, and with a stated error under 1% or that tolerance."""
    evaluation = evaluate(subject(case["milestone"]), case["instance"], case["clause"])
    assert evaluation.admissible is not False, evaluation.failed_hypotheses
    for side in ("lhs", "rhs"):
        found = getattr(evaluation.clauses[0], side)
        assert found is not None, evaluation.clauses[0].note
        with mpmath.workdps(40):
            reference, miss = mpmath.mpf(case[side]), abs(mpmath.mpf(found.value) - mpmath.mpf(case[side]))
            tolerance = abs(reference) * float(case["rel_tol"])
            assert miss <= tolerance, (side, found, case[side])
            assert mpmath.mpf(found.error) <= max(abs(reference) / 100, tolerance), (side, found)


def assert_verdict_is_right(milestone_id, seed=0, effort=1.0):
    result = checked(milestone_id, seed, effort)
    wanted = ["supported"] if subject(milestone_id).milestone.expected else ["refuted", "suspect"]
    assert result.verdict in wanted, [(c.label, c.verdict, c.note, c.worst_instance) for c in result.clauses]
    if result.counterexample is not None:
        replay = evaluate(subject(milestone_id), result.counterexample.instance, result.counterexample.clause)
        assert (replay.admissible, replay.clauses[0].holds) == (True, False)


@dataclass(frozen=True, eq=False)
class _Edited(Milestone):
    """A milestone cut down to one altered obligation. Its id keeps the seeds and families."""

    only: object = None

    @cached_property
    def clauses(self):
        return (Clause(self.only.label, (self.only,)),)


def assert_tightened_bound_fails(milestone_id, label, seed=0, effort=1.0):
    """Take the right side just past the worst ratio seen, or the constant just below the least one needed.

    The check must then fail once the worst instance is among its draws, and at half that with no such help.
    """
    original = subject(milestone_id)
    seen = next(clause for clause in checked(milestone_id, seed, effort).clauses if clause.label == label)
    reminded = Witness(original.witness)
    reminded.families = []
    reminded.family(milestone_id, draws=1, rays=False)(lambda draw: draw.give(**seen.worst_instance))
    fields = {name: getattr(original.milestone, name) for name in ("given", "conclusion", "parent")}
    siblings = collection(milestone_id.partition(".")[0]).milestones

    def fails(witness, share, effort):
        tightened = _tightened(original.milestone.clause(label), seen, share)
        edited = _Edited(milestone_id, only=tightened, **fields)
        return check(Subject(edited, witness, siblings), Settings(seed, effort)).looks_false

    assert fails(reminded, _just_past(seen), 1), seen.worst_ratio
    # A short search may not climb back to the worst instance. The default one has to.
    assert any(fails(original.witness, Fraction(1, 2), each) for each in sorted({effort, 1})), (
        seen.worst_ratio
    )


def _just_past(seen):
    """By 1% and the stated error. An equality that is simulated counts as met within a tenth."""
    value, error = (
        (seen.constant.least.value, seen.constant.least.error)
        if seen.constant
        else (seen.worst_ratio or "1", seen.ratio_error or "0")
    )
    blur = _fraction(error) / abs(_fraction(value)) if _fraction(value) else 0
    is_simulated = seen.grade == "statistical"
    return max(Fraction(1, 2), Fraction(99, 100) - 2 * blur - Fraction(1, 5) * is_simulated)


def _tightened(obligation, seen, share):
    claim = bare(obligation.claim)
    if seen.constant is not None:
        fixed = _fraction(seen.constant.least.value) * share
        fixed = 1 / fixed if seen.constant.name.startswith("1/") else fixed
        names = seen.constant.name.removeprefix("1/").split(", ")
        values = {name: coerce(fixed, claim.free[name].sort) for name in names}
        return replace(obligation, claim=substitute(claim, values))
    factor = share * _fraction(seen.worst_ratio or "1") if claim.is_a(LE, LT, GE, GT) else share
    lhs, rhs = claim.children
    tighter = [lhs * factor, rhs] if claim.is_a(GE, GT) else [lhs, rhs * factor]
    return replace(obligation, claim=claim.rebuilt(tighter))


def _fraction(text):
    return Fraction(mpmath.nstr(mpmath.mpf(text), 5))
