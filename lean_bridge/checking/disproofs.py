"""Ask Lean whether files of disproofs refute the user's own theorems."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lemmalab.lean_bridge.checking.judging import Candidate, Question, judge
from lemmalab.lean_bridge.checking.runner import Compiled, Lean, Source, Unanswered
from lemmalab.lean_bridge.checking.verification import STANDARD_AXIOMS
from lemmalab.lean_bridge.project.manifest import State, Status
from lemmalab.statements.core.progress import Progress, unwatched


class Opposition(NamedTuple):
    """In `source`, the theorem `name` should negate `theorem`, or derive `False` from its hypotheses."""

    source: Source
    opening: str
    """What the text has to start with: the user's own source, or its import."""
    name: str
    theorem: str
    is_vacuous: bool


def judge_disproofs(
    oppositions: Sequence[Opposition], lean: Lean, progress: Progress = unwatched
) -> list[Status]:
    sources = dict.fromkeys(opposition.source for opposition in oppositions)
    modules = {source: f"LemmalabDisproofs.File{number}" for number, source in enumerate(sources)}
    with TemporaryDirectory() as scratch:
        compiled = lean.compile({modules[source]: source for source in sources}, Path(scratch), progress)
        asked = [o for o in oppositions if not compiled[modules[o.source]].problems]
        questions = [
            Question(None, modules[o.source], o.name, opposes=o.theorem, is_vacuous=o.is_vacuous)
            for o in asked
        ]
        answers = dict(zip(asked, judge(questions, None, lean, Path(scratch)), strict=True))
    statuses = (_status(o, compiled[modules[o.source]], answers.get(o, [])) for o in oppositions)
    return [status.model_copy(update={"lean": lean.version}) for status in statuses]


def _status(opposition: Opposition, compiled: Compiled, answer: list[Candidate] | Unanswered) -> Status:
    label = opposition.source.label
    if compiled.problems:
        return Status(state="rejected" if compiled.is_judged else "unchecked", messages=compiled.problems)
    if isinstance(answer, Unanswered):
        return Status(state="unchecked", messages=[f"{label}: {answer.cause}"])
    if fault := _fault(opposition, answer[0]) if answer else f"it declares no {opposition.name}":
        return Status(state="rejected", messages=[f"{label}: {fault}"])
    axioms = answer[0].axioms
    state: State = "proved" if STANDARD_AXIOMS.issuperset(axioms) else "stated"
    return Status(state=state, has_own_sorry=answer[0].has_own_sorry, axioms=axioms)


def _fault(opposition: Opposition, found: Candidate) -> str:
    name, theorem = opposition.name, opposition.theorem
    if not opposition.source.text.startswith(opposition.opening.rstrip("\n") + "\n"):
        return f"the text above the disproofs has been changed, so {theorem} may not be your statement"
    if found.refusal:
        return found.refusal
    if found.difference or found.more_general:
        claim = "derive False from the hypotheses of" if opposition.is_vacuous else "state the negation of"
        return f"{name} does not {claim} {theorem}"
    if found.is_circular:
        return f"{name} rests on {theorem} itself"
    # A `sorry` is told apart by `has_own_sorry`, since a library may have been built without its proofs.
    strange = sorted(set(found.axioms) - STANDARD_AXIOMS - {"sorryAx"})
    return f"{name} rests on the axiom {strange[0]}" if strange else ""
