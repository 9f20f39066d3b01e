"""Ask Lean whether each theorem of a project elaborates, and whether it is proved."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lemmalab.lean_bridge.checking.gathering import Package, gathered
from lemmalab.lean_bridge.checking.judging import Candidate, Question, judge
from lemmalab.lean_bridge.checking.runner import Compiled, Lean, Source, Unanswered
from lemmalab.lean_bridge.project.layouts import module_of, path_of, solution_module
from lemmalab.lean_bridge.project.manifest import Status, read_source
from lemmalab.lean_bridge.project.statuses import edits_among, store_statuses
from lemmalab.lean_bridge.project.writing import Project
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import Not
from lemmalab.statements.core.progress import Progress, unwatched

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})


@dataclass(frozen=True)
class Verified:
    id: str
    status: Status
    disproof: Status | None = None

    @property
    def is_disproved(self) -> bool:
        """The disproof has no error and no `sorry` of its own."""
        found = self.disproof
        return bool(found and found.state in ("stated", "proved") and not found.has_own_sorry)


class Subject(NamedTuple):
    """A theorem in a file, and the statement that it should have."""

    file: str
    name: str
    milestone: Milestone
    is_skeleton: bool = False
    """We wrote it with a `sorry`. Until it is edited, it is our statement and cannot be proved."""


def verify(project: Project, lean: Lean, progress: Progress = unwatched) -> list[Verified]:
    """The statuses are also stored in the project's manifest."""
    theorems = {m.id: _theorem(project, m) for m in project.milestones}
    disproofs = {
        m.id: Subject(*project.disproofs[m.id], _negation(m))
        for m in project.milestones
        if m.id in project.disproofs
    }
    statuses = _statuses(project, [*theorems.values(), *disproofs.values()], lean, progress)
    store_statuses(project.folder, project.manifest, {id: statuses[s.file] for id, s in theorems.items()})
    disproved = {id: statuses[subject.file] for id, subject in disproofs.items()}
    return [Verified(id, statuses[subject.file], disproved.get(id)) for id, subject in theorems.items()]


def _theorem(project: Project, milestone: Milestone) -> Subject:
    """In a Prove2Me workspace, the proof is in a file of its own."""
    entry = project.manifest.theorems[milestone.id]
    solution = path_of(solution_module(entry.name))
    is_solved = project.manifest.layout == "prove2me" and (project.folder / solution).is_file()
    if is_solved and solution not in project.manifest.generated:
        return Subject(solution, "solution", milestone)
    return Subject(entry.file, entry.name, milestone, is_skeleton=True)


def _negation(milestone: Milestone) -> Milestone:
    return Milestone(f"negation of {milestone.id}", conclusion=Not(milestone.statement))


def _statuses(project: Project, subjects: list[Subject], lean: Lean, progress: Progress) -> dict[str, Status]:
    folder, package = project.folder, Package.read(project.folder, lean)
    asked = {
        module_of(s.file): package.source(folder / s.file, read_source(folder / s.file) or "")
        for s in subjects
    }
    sources = gathered(asked, [package])
    # The digests are of the texts that Lean sees: the user may save a file while it works.
    edits = {module: edits_among(project.manifest, _texts_under(module, sources, folder)) for module in asked}
    with TemporaryDirectory() as scratch:
        compiled = lean.compile(sources, Path(scratch), progress)
        questions = [
            Question(
                None if s.is_skeleton and not any(edits[module].values()) else s.milestone, module, s.name
            )
            for s in subjects
            if not compiled[module := module_of(s.file)].problems
        ]
        found = judge(questions, project.manifest.pin, lean, Path(scratch))
    answers = {question.module: answer for question, answer in zip(questions, found, strict=True)}
    statuses = {}
    for subject in subjects:
        module = module_of(subject.file)
        status = _status(subject, compiled[module], answers.get(module, []), sources[module].label)
        statuses[subject.file] = status.model_copy(update={"lean": lean.version, "edits": edits[module]})
    return statuses


def _texts_under(module: str, sources: Mapping[str, Source], folder: Path) -> dict[str, str]:
    found = [module]
    for name in found:
        found += [
            other for other in dict.fromkeys(sources[name].imports) if other in sources and other not in found
        ]
    return {
        Path(os.path.relpath(sources[name].label, folder)).as_posix(): sources[name].text for name in found
    }


def _status(subject: Subject, compiled: Compiled, answer: list[Candidate] | Unanswered, label: str) -> Status:
    if compiled.problems:
        return Status(state="rejected" if compiled.is_judged else "unchecked", messages=compiled.problems)
    if isinstance(answer, Unanswered):
        return Status(state="unchecked", messages=[f"{label}: {answer.cause}"])
    if fault := _fault(answer[0]) if answer else f"it declares no {subject.name}":
        return Status(state="rejected", messages=[f"{label}: {fault}"])
    warnings = [warning for warning in compiled.warnings if warning.kind != "hasSorry"]
    return Status(
        state="proved" if STANDARD_AXIOMS.issuperset(answer[0].axioms) else "stated",
        has_own_sorry=answer[0].has_own_sorry,
        messages=[f"{label}:{w.line}:{w.column}: warning: {w.text}" for w in warnings],
        axioms=answer[0].axioms,
    )


def _fault(theorem: Candidate) -> str:
    detail = theorem.difference or "it does not hold in every universe" * theorem.more_general
    return f"this is not the statement that lemmalab tested; {detail}" if detail else theorem.refusal
