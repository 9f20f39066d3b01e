"""Milestones as Hypothesis strategies, and the check that Hypothesis drives."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import hypothesis
from flint import ctx
from hypothesis import strategies as st

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.sorts import is_number, is_point
from lemmalab.witnesses.domains.draws import Draw, Knobs
from lemmalab.witnesses.domains.sizes import written_out
from lemmalab.witnesses.domains.subject import Subject, is_scalar
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.evaluation.grounded_scope import by_rules
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Family, Instance
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.search.grounded.shapes import WORK, ShapeSearch
from lemmalab.witnesses.search.scalar.engine import admissible_points
from lemmalab.witnesses.verdicts.inquiry import Inquiry
from lemmalab.witnesses.verdicts.results import Result
from lemmalab.witnesses.verdicts.settings import Settings

_EXAMPLES = 20
_POSITIONS = 1000
_RANGE = (0.01, 100)
_NO_FAMILY = Family(lambda _: None, frozenset())


def _complete(draw: Draw, obligations: Sequence[Obligation]) -> None:
    """Draw the numbers and points that no family gave, such as the factor in a scaling law."""
    for variable in {v.name: v for o in obligations for v in o.variables}.values():
        name = variable.name
        if name in draw.instance or not (is_number(variable.sort) or is_point(variable.sort)):
            continue
        try:
            draw.value(variable)
        except Missing:
            if is_number(variable.sort):
                draw.admissible(variable, *((1, 4) if name == "d" else _RANGE))
            else:
                size = draw.scale(name, *_RANGE)
                draw.give(**{name: [size * entry for entry in draw.direction(name, draw.dimension)]})


def candidates(subject: Subject) -> st.SearchStrategy[Instance]:
    """Hypothesis turns the families' knobs, and so shrinks towards their plainest positions."""
    obligations = subject.milestone.obligations
    labels = {obligation.label for obligation in obligations}
    families = subject.witness.families_of(subject.milestone)
    fitting = [family for family in families if family.clauses is None or family.clauses & labels] or families

    @st.composite
    def built(pick: st.DrawFn) -> Instance:
        family = fitting[pick(st.integers(0, len(fitting) - 1))] if fitting else _NO_FAMILY
        positions = st.integers(0, _POSITIONS)
        draw = Draw(subject, obligations, Knobs(), lambda: pick(positions) / _POSITIONS, family.work.spread)
        try:
            with ctx.workprec(Effort(SEARCH).precision):
                family.build(draw)
                _complete(draw, obligations)
        except (Inadmissible, NoMethod, Undecided):
            hypothesis.reject()
        return draw.instance

    def with_solved_points() -> st.SearchStrategy[Instance]:
        """No knob meets an equation or a narrow hypothesis, but the scalar search does."""
        distinct = {obligation.hypotheses: obligation for obligation in obligations}.values()
        points = [point for obligation in distinct for point in admissible_points(obligation)]
        return built() | st.sampled_from(points) if points else built()

    return built() if families else st.deferred(with_solved_points)


def admissible_instances(subject: Subject) -> st.SearchStrategy[Instance]:
    def is_admissible(instance: Instance) -> bool:
        verdicts = subject.admissibility(instance)
        return True in verdicts and False not in verdicts

    obligations = subject.milestone.obligations
    if subject.has_family or all(map(is_scalar, obligations)):
        return candidates(subject).filter(is_admissible)
    return st.deferred(lambda: st.one_of(*map(st.just, _grounded_instances(subject, obligations[0]))))


def _grounded_instances(subject: Subject, obligation: Obligation) -> list[Instance]:
    """Those on which the grounded search would support a claim that always holds."""
    anything, found = replace(obligation, claim=Eq(0, 0), existentials=()), []

    def judge(instance: Instance) -> Trial:
        trial = subject.grounded(instance, anything, Effort(SEARCH))
        found.extend([written_out(instance)] if trial.admissible else [])
        return trial

    rules = by_rules(subject.witness, Effort(SEARCH))
    with ctx.workprec(Effort().precision):
        ShapeSearch(goal_of(anything), judge, rules, [0], lambda: False).run(WORK / 4)
    return found


class _Refuted(Exception):
    """Makes Hypothesis shrink. The inquiry keeps the counterexample."""


def check_by_hypothesis(subject: Subject, settings: Settings) -> Result:
    inquiry = Inquiry(subject, settings)

    @hypothesis.seed(settings.seed)
    @hypothesis.settings(
        max_examples=max(1, inquiry.scaled(_EXAMPLES)),
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(candidates(subject))
    def holds(instance: Instance) -> None:
        if inquiry.out_of_time:
            return
        trials = inquiry.examine(instance, list(inquiry.evidence))
        if any(trial.refutes for trial in trials):
            raise _Refuted
        hypothesis.assume(any(trial.counts for trial in trials))

    with ctx.workprec(Effort().precision):
        with suppress(_Refuted, hypothesis.errors.Unsatisfiable, hypothesis.errors.Flaky):
            holds()
        return inquiry.result()
