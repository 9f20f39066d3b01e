"""The hypotheses that a variant dropped or weakened, and whether an instance goes beyond them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flint import ctx

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import is_number
from lemmalab.statements.core.terms import Hypothesis
from lemmalab.witnesses.domains.instances import read_instance
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.evaluation.grounded_scope import GroundedScope
from lemmalab.witnesses.evaluation.operations import is_inequality
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided

_FAILURES = Missing, NoMethod, Undecided, Inadmissible


def dropped_from(milestone: Milestone) -> list[Hypothesis]:
    before = milestone.parent.hypotheses if milestone.parent else {}
    return [hypothesis for name, hypothesis in before.items() if milestone.hypotheses.get(name) != hypothesis]


def is_about_numbers(hypothesis: Hypothesis) -> bool:
    return all(is_number(variable.sort) for variable in hypothesis.free.values())


def breaks(subject: Subject, hypotheses: Sequence[Hypothesis], trial: Trial) -> bool:
    """Whether the trial's instance is shown to break one of them."""
    return any(_breaks(subject, hypothesis, trial) for hypothesis in hypotheses)


def _breaks(subject: Subject, hypothesis: Hypothesis, trial: Trial) -> bool:
    obligation = trial.obligation
    with suppress(*_FAILURES), ctx.workprec(trial.effort.precision):
        if not isinstance(scope := subject.scope_of(trial), GroundedScope):
            return scope.truth(hypothesis).holds is False
        alone = replace(obligation, claim=hypothesis.body, existentials=())
        if hypothesis.free.keys() <= {variable.name for variable in obligation.variables}:
            return subject.grounded(trial.instance, alone, trial.effort).holds is False
    return False


def breaks_a_comparison(subject: Subject, hypotheses: Sequence[Hypothesis], instance: Instance) -> bool:
    """As `breaks`, for the hypotheses that are cheap enough to ask about on every instance."""
    comparisons = [h for h in hypotheses if is_inequality(h) or is_about_numbers(h)]
    if comparisons:
        with suppress(InputError, *_FAILURES):
            values, variables = read_instance(instance, subject.readers), subject.milestone.variables.values()
            scope = InstanceScope(subject.witness, Effort(SEARCH), values, variables)
            return any(scope.truth(hypothesis).holds is False for hypothesis in comparisons)
    return False
