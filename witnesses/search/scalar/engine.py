"""The entry points of the scalar search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from flint import ctx

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.search.scalar.chart import Chart
from lemmalab.witnesses.search.scalar.counterexamples import Finding, Search
from lemmalab.witnesses.search.scalar.edges import visit_edges
from lemmalab.witnesses.search.scalar.exact_instances import has_root
from lemmalab.witnesses.search.scalar.other_arithmetic import reread, truncates
from lemmalab.witnesses.symbolic.nodes import TRUE
from lemmalab.witnesses.symbolic.proving import asked, conflict_in, proof_of
from lemmalab.witnesses.symbolic.translation import NotScalar, Problem, generalisation_of, problem_of
from lemmalab.witnesses.verdicts.evidence import ENOUGH_INSTANCES
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_SUPPORTING, _SUPPORTING_COSTLY, _SUPPORTING_STEPS = 30, 12, 4000
_MODEST = 8
_CATALOGUE_EFFORT = 0.3
_OTHER_READING_EFFORT = 0.2


def prove(obligation: Obligation) -> str | None:
    """How the obligation is shown for all admissible values, if it can be."""
    try:
        proof = proof_of(generalisation_of(obligation), _CATALOGUE_EFFORT)
    except NotScalar:
        return None
    return proof if isinstance(proof, str) else None


def find_conflict(obligation: Obligation) -> list[str]:
    """Hypotheses whose scalar parts are shown not to hold together, whatever the claim is about."""
    try:
        return conflict_in(generalisation_of(replace(obligation, claim=ar.Eq(0, 0))))
    except NotScalar:
        return []


def explore(inquiry: Inquiry) -> list[Obligation]:
    """Search the scalar obligations of a milestone that has no family, and give back the others."""
    problems = {o: problem for o in inquiry.evidence if (problem := _scalar(o)) is not None}
    effort = inquiry.settings.effort / max(1, len(problems)) ** 0.75
    with np.errstate(all="ignore"):
        searches = {o: _search_of(inquiry, o, problem, inquiry.tally) for o, problem in problems.items()}
        for obligation in _standing(inquiry, searches):
            searches[obligation].glance(effort)
        for obligation in _standing(inquiry, searches):
            _pursue(inquiry, obligation, searches[obligation], effort)
        for search in searches.values():
            search.polish()
        if len(problems) == len(inquiry.evidence) and not inquiry.conflict:
            _compare_readings(inquiry, problems, effort * _OTHER_READING_EFFORT)
    return [obligation for obligation in inquiry.evidence if obligation not in problems]


def admissible_points(obligation: Obligation) -> list[Instance]:
    """Instances that seem to meet its hypotheses, equations included, whatever the claim does there."""
    problem = _scalar(obligation)
    if problem is None:
        return []
    with np.errstate(all="ignore"), ctx.workprec(Effort().precision):
        search = Search(
            replace(problem, claim=TRUE), lambda *_: Finding.NOTHING, np.random.default_rng(0), lambda: False
        )
        search.glance(1)
        if search.support.is_empty:
            search.deepen(1)
        found = list(search.support.instances())
    return [instance for instance in found if not has_root(instance)] or found


def _scalar(obligation: Obligation | None) -> Problem | None:
    try:
        return None if obligation is None else problem_of(obligation)
    except NotScalar:
        return None


def _standing(inquiry: Inquiry, obligations: Iterable[Obligation]) -> Iterator[Obligation]:
    """Those whose clause has, by the time their turn comes, no counterexample of the best kind."""
    for obligation in obligations:
        found = (
            evidence.refutation for o, evidence in inquiry.evidence.items() if o.label == obligation.label
        )
        if all(trial is None or trial.junk or has_root(trial.instance) for trial in found):
            yield obligation


def _search_of(
    inquiry: Inquiry, obligation: Obligation, problem: Problem, keep: Callable[[Trial], object]
) -> Search:
    def confirm(instance: Instance, chart: Chart) -> Finding:
        trial = _trial(inquiry, instance, obligation)
        if trial is None or not trial.violates or (trial.sampled and not _is_credible(trial, problem, chart)):
            return Finding.NOTHING
        keep(trial)
        if not trial.refutes:
            return Finding.NOTHING
        return Finding.JUNK if trial.junk else Finding.ROOTED if has_root(instance) else Finding.CLEAN

    generator = np.random.default_rng([inquiry.settings.seed % 2**64, inquiry.stream])
    return Search(problem, confirm, generator, lambda: inquiry.out_of_time)


def _is_credible(trial: Trial, problem: Problem, chart: Chart) -> bool:
    """Sides too close to tell apart may be an equality that was solved. Far out, they are tanh x and 1."""
    equalities = {name for name, hypothesis in problem.hypotheses if hypothesis.op == "eq"}
    sizes = [abs(float(number(value))) for value in trial.instance.values()]
    is_modest = all(size == 0 or 1 / _MODEST**3 < size < _MODEST for size in sizes)
    return chart.is_solved and equalities.issuperset(trial.sampled) and is_modest


def _trial(inquiry: Inquiry, instance: Instance, obligation: Obligation) -> Trial | None:
    """None where a solution's closed form is undefined, or its root cannot be proved to exist."""
    try:
        return inquiry.subject.trial(instance, obligation, inquiry.next_effort())
    except InputError:
        return None


def _pursue(inquiry: Inquiry, obligation: Obligation, search: Search, effort: float) -> None:
    """After a glance has found no counterexample, or none of the best kind."""
    evidence, problem = inquiry.evidence[obligation], search.charts.problem
    if search.support.is_empty and evidence.refutation is None and not inquiry.out_of_time:
        evidence.conflict = conflict_in(problem)
        if evidence.conflict:
            return
        search.offer(asked([problem.condition], effort))
    outcome = proof_of(problem, effort) if evidence.refutation is None and not inquiry.out_of_time else None
    evidence.proof = outcome if isinstance(outcome, str) else None
    if search.support.is_empty and evidence.refutation is None:
        search.deepen(max(effort, 1))
    elif evidence.proof is None:
        search.deepen(effort if evidence.refutation is None else effort / 2)
    if not isinstance(outcome, str | None):
        search.offer(outcome)
    if evidence.refutation is None:
        _support(inquiry, obligation, search)
    if evidence.decided and evidence.refutation is None:
        visit_edges(inquiry, obligation, problem, effort)


def _support(inquiry: Inquiry, obligation: Obligation, search: Search) -> None:
    """The verdict and the worst ratio rest on points that the evaluator decided, never on floats."""
    evidence = inquiry.evidence[obligation]
    evidence.methods.add(f"{search.work.points:,} points screened in floats")
    wanted = _SUPPORTING_COSTLY if search.charts.main or search.has_loops else _SUPPORTING
    wanted = min(wanted, ENOUGH_INSTANCES + _SUPPORTING_STEPS // len(search.charts.nodes))
    for place, instance in enumerate(search.support.instances()):
        failures = evidence.undecided.total()
        if place >= 2 * wanted or evidence.decided >= max(wanted, failures) or evidence.is_settled:
            return
        if inquiry.out_of_time and place >= ENOUGH_INSTANCES:
            return
        trial = _trial(inquiry, instance, obligation)
        if trial is not None and not (trial.violates and trial.sampled):
            inquiry.tally(trial)
    evidence.exhaustive = evidence.decided > 0 and not evidence.undecided and not inquiry.out_of_time
    if evidence.exhaustive and evidence.decided < ENOUGH_INSTANCES and obligation.variables:
        note = f"The search found only {evidence.decided} admissible instance(s), and checked them all."
        inquiry.notes += [] if note in inquiry.notes or evidence.proof else [note]


def _compare_readings(inquiry: Inquiry, problems: dict[Obligation, Problem], effort: float) -> None:
    as_lean = not any(map(truncates, problems))
    others = {other: _scalar(other) for o in problems if (other := reread(o, as_lean=as_lean)) is not None}
    scalar = {other: problem for other, problem in others.items() if problem is not None}
    if len(scalar) < len(problems) or list(scalar.values()) == list(problems.values()) or inquiry.out_of_time:
        return
    refutations = [e.refutation for e in inquiry.evidence.values() if e.refutation is not None]
    found = _counterexample(inquiry, scalar, [trial.instance for trial in refutations], effort)
    reading = (
        "With subtraction and division truncated in ℕ and ℤ, as Lean reads them without casts,"
        if as_lean
        else "With real subtraction and division, as on paper,"
    )
    if found is not None and not refutations:
        place = ", ".join(f"{name} = {value}" for name, value in found.instance.items())
        inquiry.notes.append(f"{reading} the claim is false{' at ' + place if place else ''}.")
    elif refutations and found is None and not inquiry.out_of_time:
        inquiry.notes.append(f"{reading} no counterexample was found.")


def _counterexample(
    inquiry: Inquiry, problems: dict[Obligation, Problem], known: Sequence[Instance], effort: float
) -> Trial | None:
    trials = [_trial(inquiry, instance, obligation) for obligation in problems for instance in known]
    for obligation, problem in problems.items():
        if not any(trial is not None and trial.refutes for trial in trials):
            search = _search_of(inquiry, obligation, problem, trials.append)
            search.glance(effort)
            if search.finding is Finding.NOTHING:
                search.deepen(effort)
    return next((trial for trial in reversed(trials) if trial is not None and trial.refutes), None)
