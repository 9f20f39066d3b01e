"""One unit of work: check one milestone with one seed. It is the same wherever it runs."""

from dataclasses import dataclass

from pydantic import BaseModel
from sympy.core import random as sympy_random
from sympy.core.cache import clear_cache

from lemmalab.inputs.sources import Source
from lemmalab.inputs.targets import Edit, find
from lemmalab.running.reads import Reads
from lemmalab.statements.core.errors import described
from lemmalab.witnesses.verdicts.results import ClauseResult, Result
from lemmalab.witnesses.verdicts.settings import Settings

DEFAULT_TIMEOUT = 150.0
_GRACE = 20.0


class Answer(BaseModel):
    result: Result
    reads: Reads = Reads()


@dataclass(frozen=True)
class Task:
    source: Source
    id: str
    labels: tuple[str, ...]
    settings: Settings
    by_hypothesis: bool = False
    """Whether Hypothesis draws the instances, as for `check --constants`."""
    timeout: float | None = None
    edit: Edit | None = None
    to_repair: str = ""
    """JSON: the result of an earlier task, which this one only adds repairs to."""

    @property
    def seconds_allowed(self) -> float:
        """After this, its evaluator is taken to hang."""
        if self.timeout is not None:
            return self.timeout
        budget = self.settings.budget
        return DEFAULT_TIMEOUT * max(1, self.settings.effort) if budget is None else budget + _GRACE

    def run(self) -> Result:
        """An evaluator that raises makes this one result inconclusive."""
        try:
            # What cannot be stored and read back, such as a NaN, fails here and not in the parent.
            return Result.model_validate_json(self._checked().model_dump_json())
        except Exception as error:
            return self.failed(f"An evaluator failed: {described(error)}.")

    def _checked(self) -> Result:
        # The numerics load only in the process that needs them.
        from lemmalab.witnesses.domains.subject import Subject

        # The limit on sympy's work counts calls, which its cache and its random order of deductions change.
        clear_cache()
        sympy_random.seed(0)
        milestones = self.source.collection().milestones
        edited = [self.edit.variant(milestones)] if self.edit else []
        subject = Subject(find([*milestones, *edited], self.id), self.source.witness(), milestones)
        if self.by_hypothesis:
            from lemmalab.witnesses.search.strategies import check_by_hypothesis

            return check_by_hypothesis(subject, self.settings)
        if self.to_repair:
            from lemmalab.running.repairing import syntax_of, with_repairs

            result = Result.model_validate_json(self.to_repair)
            return with_repairs(subject, result, self.settings, syntax_of(self.source))
        from lemmalab.witnesses.search.checking import check

        return check(subject, self.settings)

    def failed(self, cause: str) -> Result:
        clauses = [
            ClauseResult(label=label, verdict="inconclusive", grade="none", instances=0, note=cause)
            for label in self.labels
        ]
        return Result(id=self.id, verdict="inconclusive", clauses=clauses, notes=[cause], complete=False)
