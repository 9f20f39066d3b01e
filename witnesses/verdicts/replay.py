"""Both sides of each clause on one instance, refined until their errors are small."""

import time
from collections.abc import Sequence
from contextlib import suppress

from flint import ctx
from pydantic import BaseModel

from lemmalab.statements.claims.clauses import Clause, Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.syntax.tokens import plain_name
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.effort import CONFIRMATION_RISK, REFINE, Effort, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.verdicts.evidence import measured, measured_sides
from lemmalab.witnesses.verdicts.inquiry import leans_false
from lemmalab.witnesses.verdicts.results import Measured

TARGET_ERROR = 0.01
PATIENCE = 60.0
_HIGHEST_LEVEL = 9
_COST_PER_LEVEL = 4.5


class ClauseValue(BaseModel):
    label: str
    lhs: Measured | None = None
    rhs: Measured | None = None
    holds: bool | None = None
    admissible: bool | None = None
    methods: list[str] = []
    junk: list[str] = []
    least_constant: Measured | None = None
    note: str = ""


class Evaluation(BaseModel):
    id: str
    admissible: bool | None
    clauses: list[ClauseValue]
    lacking: dict[str, list[str]] = {}
    """The clauses that were not evaluated, with the keys that each lacks."""
    failed_hypotheses: list[str] = []
    unestablished_hypotheses: list[str] = []


def evaluate(
    subject: Subject, instance: Instance, label: str | None = None, seed: int = 0, patience: float = PATIENCE
) -> Evaluation:
    clauses = subject.milestone.clauses
    if label is not None:
        clauses = tuple(clause for clause in clauses if clause.label == label)
    spellings = {plain_name(key): key for key in subject.keys}
    instance = {spellings.get(plain_name(key), key): value for key, value in instance.items()}
    effort = Effort(REFINE, seed, CONFIRMATION_RISK)
    trials = _refined(subject, instance, clauses, effort, time.monotonic() + patience)
    telling = {clause.label: _telling(clause, trials) for clause in clauses}
    lacking = {name: list(trial.lacking) for name, trial in telling.items() if trial.lacking}
    if len(lacking) == len(clauses):
        raise InputError(
            "; ".join(f"the clause {name} lacks {', '.join(keys)}" for name, keys in lacking.items())
        )
    shown = [trial for trial in telling.values() if not trial.lacking]
    admissible = {_admissible(trial) for trial in shown}
    with ctx.workprec(effort.precision):
        values = [_clause_value(trial) for trial in shown]
    return Evaluation(
        id=subject.milestone.id,
        admissible=False if False in admissible else None if None in admissible else True,
        clauses=values,
        lacking=lacking,
        failed_hypotheses=list(dict.fromkeys(name for trial in shown for name in trial.broken)),
        unestablished_hypotheses=list(
            dict.fromkeys(n for trial in shown for n in (*trial.sampled, *trial.unknown))
        ),
    )


def _refined(
    subject: Subject, instance: Instance, clauses: Sequence[Clause], effort: Effort, deadline: float
) -> dict[object, Trial]:
    """A level is tried only if it should end in time, and a trial is left once refining stops helping."""
    pending = [obligation for clause in clauses for obligation in clause.obligations]
    trials: dict[object, Trial] = {}
    while pending:
        started = time.monotonic()
        latest = _trials(subject, instance, pending, effort)
        pending = []
        for trial in latest:
            earlier = trials.get(trial.obligation)
            improved = earlier is None or _relative_error(trial) < _relative_error(earlier)
            if improved or trial.holds is not None:
                trials[trial.obligation] = trial
            if (improved or effort.level <= REFINE + 1) and _is_rough(trial):
                pending.append(trial.obligation)
        now = time.monotonic()
        if effort.level == _HIGHEST_LEVEL or now + _COST_PER_LEVEL * (now - started) > deadline:
            break
        effort = effort.harder()
    return trials


def _trials(subject: Subject, instance: Instance, parts: Sequence[Obligation], effort: Effort) -> list[Trial]:
    """Two parts may bind one name in different sorts. A counterexample to one need not suit the other."""
    try:
        return subject.trials(instance, parts, effort, replay=True)
    except InputError as error:
        found = {
            part: Trial(part, instance, effort, lacking=(f"a value that fits ({error})",)) for part in parts
        }
        for part in parts:
            with suppress(InputError):
                found[part] = subject.trial(instance, part, effort, replay=True)
        if not any(trial.refutes for trial in found.values()):
            raise
        return list(found.values())


def _relative_error(trial: Trial) -> float:
    sides = [side for side in (trial.lhs, trial.rhs) if side is not None]
    return max(map(_looseness, sides), default=float("inf"))


def _looseness(side: Quantity) -> float:
    if side.is_infinite or side.sign() == 0:
        return 0.0
    ball = side.ball
    with suppress(Undecided):
        ball = side.away_from_zero()
    return float(ball.rad() / ball.abs_upper())


def _is_rough(trial: Trial) -> bool:
    if trial.lacking or trial.unwitnessed:
        return False
    if trial.lhs is None:
        return bool(trial.failure) and trial.effort.level == REFINE
    return leans_false(trial) or _relative_error(trial) > TARGET_ERROR / 1.2


def _telling(clause: Clause, trials: dict[object, Trial]) -> Trial:
    """The main part of a clause, unless another part is the one that fails."""
    ordered = [trials[obligation] for obligation in (clause.main, *clause.obligations)]
    return next((trial for trial in ordered if trial.holds is False and not trial.lacking), ordered[0])


def _admissible(trial: Trial) -> bool | None:
    return None if trial.admissible and trial.open_threshold else trial.admissible


def _clause_value(trial: Trial) -> ClauseValue:
    lhs, rhs = measured_sides(trial)
    least = None if trial.need is None else trial.need.least
    return ClauseValue(
        label=trial.obligation.label,
        lhs=lhs,
        rhs=rhs,
        holds=trial.holds,
        admissible=_admissible(trial),
        methods=sorted(trial.origin.methods),
        junk=sorted(trial.junk),
        least_constant=None if least is None else measured(least, 8),
        note=trial.failure,
    )
