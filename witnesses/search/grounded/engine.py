"""The entry point of the grounded search: from an obligation to its evidence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.instances import described
from lemmalab.witnesses.domains.sorts.discrete.spaces import is_beyond_the_models
from lemmalab.witnesses.evaluation.grounded_scope import by_rules
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding.cases import CASE, cases_of
from lemmalab.witnesses.grounding.goals import Goal, goal_of
from lemmalab.witnesses.numbers.effort import SEARCH, Effort
from lemmalab.witnesses.search.grounded.arbitrary import always_broken
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.grounded.blind_spots import blind_spot
from lemmalab.witnesses.search.grounded.coverage import Coverage
from lemmalab.witnesses.search.grounded.far import LATE_INDICES, in_the_end, with_long_vectors
from lemmalab.witnesses.search.grounded.shapes import WORK, Judge, ShapeSearch
from lemmalab.witnesses.symbolic.proving import conflict_in
from lemmalab.witnesses.symbolic.translation import NotScalar, generalisation_of
from lemmalab.witnesses.verdicts.evidence import Evidence
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_SHARE_OF_CASES = 0.6
_FAR_SHARE, _CALLS_FAR_OUT = 0.3, 100_000


def whole_of(obligation: Obligation) -> Obligation:
    """With its first ∃, and all that follows that, as one claim."""
    return next((e.whole for e in obligation.existentials[:1] if e.whole is not None), obligation)


def grouped(obligations: Sequence[Obligation]) -> dict[Obligation, list[Obligation]]:
    """The parts under one ∃ are searched together."""
    groups: dict[Obligation, list[Obligation]] = {}
    for obligation in obligations:
        groups.setdefault(whole_of(obligation), []).append(obligation)
    return groups


def search_grounded(
    inquiry: Inquiry, whole: Obligation, parts: Sequence[Obligation], share: float
) -> Coverage:
    """With this share of the usual work."""
    goal, judge = goal_of(whole), partial(_judged, inquiry, whole, parts)
    search = _searched(inquiry, goal, judge, share)
    coverage = search.coverage
    if search.refutation is not None:
        return coverage
    if not (coverage.is_exhausted and coverage.is_complete):
        if _fails_far_out(inquiry, whole, parts, share * _FAR_SHARE):
            return coverage
        coverage.doubt = coverage.doubt or (blind_spot(goal) if coverage.decided else "")
    for part in parts:
        _conclude(inquiry.evidence[part], whole, coverage)
    evidence, cases = inquiry.evidence[parts[0]], cases_of(whole) if whole is parts[0] else ()
    for number, case in enumerate(cases, 1):
        if not (evidence.refutation or evidence.proof or evidence.conflict):
            judge = partial(_judge_case, inquiry, whole, number)
            _searched(inquiry, goal_of(case), judge, share * _SHARE_OF_CASES / len(cases) ** 0.6)
    return coverage


def _searched(inquiry: Inquiry, goal: Goal, judge: Judge, share: float) -> ShapeSearch:
    seed, witness = [inquiry.settings.seed % 2**64, inquiry.stream], inquiry.subject.witness
    search = ShapeSearch(goal, judge, by_rules(witness, Effort(SEARCH)), seed, lambda: inquiry.out_of_time)
    search.run(WORK * inquiry.settings.effort * share)
    return search


def _tried(inquiry: Inquiry, obligation: Obligation, instance: Instance) -> Trial | None:
    try:
        return inquiry.subject.grounded(instance, obligation, inquiry.next_effort())
    except InputError:
        return None


def _judged(
    inquiry: Inquiry,
    whole: Obligation,
    parts: Sequence[Obligation],
    instance: Instance,
    *,
    only_refuting: bool = False,
) -> Trial | None:
    trial = _tried(inquiry, whole, instance)
    if trial is None or (only_refuting and not trial.refutes):
        return trial
    return inquiry.tally(*(replace(trial, obligation=part) for part in parts), is_confirmed=True)[0]


def _fails_far_out(inquiry: Inquiry, whole: Obligation, parts: Sequence[Obligation], share: float) -> bool:
    goal, judge = goal_of(whole), partial(_judged, inquiry, whole, parts, only_refuting=True)
    if any(_searched(inquiry, long, judge, share / 2).refutation for long in with_long_vectors(goal)):
        return True
    if (found := in_the_end(whole)) is None:
        return False
    index, eventual = found
    trial = _searched(inquiry, goal_of(eventual), partial(_tried, inquiry, eventual), share).refutation
    if trial is None:
        return False
    rules = by_rules(inquiry.subject.witness, Effort(SEARCH))
    for late in LATE_INDICES:
        instance = {**trial.instance, index.name: late}
        attempt = Attempt(replace(goal, given=instance), Choices({}, {}), _CALLS_FAR_OUT, rules)
        if attempt.failure:
            break
        if attempt.claim is False and (confirmed := judge(instance)) is not None and confirmed.refutes:
            return True
    reason = f"it fails for infinitely many {index.name}, all beyond reach, at {described(trial.instance)}"
    for part in parts:
        inquiry.evidence[part].suspicion = reason, None
    return True


def _judge_case(inquiry: Inquiry, whole: Obligation, number: int, instance: Instance) -> Trial | None:
    """Only a refutation counts, as one case says little for the whole."""
    effort, subject = inquiry.next_effort(), inquiry.subject
    try:
        trial = subject.grounded(instance, cases_of(whole)[number - 1], effort)
    except InputError:
        return None
    if not trial.refutes:
        return trial
    return inquiry.tally(subject.grounded({**instance, CASE: number}, whole, effort), is_confirmed=True)[0]


def _conclude(evidence: Evidence, whole: Obligation, coverage: Coverage) -> None:
    evidence.searched, evidence.exhaustive = coverage.described(), coverage.is_exhausted
    evidence.rejected.update({name: count for name, count in coverage.broken.items() if name})
    failures, cause = coverage.failures.total(), next(iter(coverage.failures.most_common(1)), ("", 0))[0]
    if coverage.is_exhausted and coverage.is_complete and evidence.decided:
        evidence.proof = evidence.searched
    elif not evidence.decided and (conflict := _conflict(whole, coverage)):
        evidence.conflict, evidence.undecided = conflict, type(evidence.undecided)()
    elif coverage.doubt or coverage.unserved or failures > coverage.decided:
        counts = (
            f"{failures} of {failures + coverage.decided} instances: {cause}" if coverage.decided else cause
        )
        evidence.doubt = evidence.doubt or coverage.doubt or counts
    elif evidence.decided and is_beyond_the_models(goal_of(whole)):
        evidence.doubt = evidence.doubt or "it can fail only on larger spaces or families than are searched"
    elif evidence.decided and not coverage.telling and (coverage.largest >= 0 or not coverage.is_exhausted):
        hard = "".join(f" (hard to meet: {name})" for name, _ in evidence.rejected.most_common(1))
        evidence.doubt = evidence.doubt or f"every admissible instance that was found is degenerate{hard}"
    elif coverage.decided > evidence.undecided.total():
        # The few that were passed on as undecided stand against many more that were decided.
        evidence.undecided.clear()
        evidence.exhaustive = True


def _conflict(whole: Obligation, coverage: Coverage) -> list[str]:
    """Hypotheses that are shown not to hold together."""
    names = [name_of(hypothesis) for hypothesis in whole.hypotheses]
    if coverage.is_exhausted and coverage.is_complete and not coverage.problems and not coverage.decided:
        return [name for name in names if coverage.broken[name]]
    if coverage.problem is not None and conflict_in(coverage.problem):
        return names
    if not coverage.decided and (broken := always_broken(goal_of(whole, is_opened=False))):
        return broken
    try:
        return conflict_in(generalisation_of(replace(whole, claim=Eq(0, 0), existentials=())))
    except NotScalar:
        return []
