"""Ask Lean whether each theorem of a project elaborates, and whether it is proved."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lemmalab.lean_bridge.checking.comparison import Comparison, Question, ask
from lemmalab.lean_bridge.checking.runner import Compiled, Lean, Source, gathered
from lemmalab.lean_bridge.printing.names import qualified
from lemmalab.lean_bridge.project.layouts import module_of, path_of, solution_module
from lemmalab.lean_bridge.project.manifest import Status, read_source
from lemmalab.lean_bridge.project.statuses import edits_in
from lemmalab.lean_bridge.project.writing import Project
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import Not
from lemmalab.statements.core.progress import Progress, unwatched

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
_AXIOMS = re.compile(r"' (?:depends on axioms: \[(.*)\]|does not depend on any axioms)\s*$", re.DOTALL)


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


def verify(project: Project, lean: Lean, progress: Progress = unwatched) -> list[Verified]:
    """The statuses are also stored in the project's manifest."""
    theorems = {m.id: _theorem(project, m) for m in project.milestones}
    disproofs = {
        m.id: Subject(*project.disproofs[m.id], _negation(m))
        for m in project.milestones
        if m.id in project.disproofs
    }
    statuses = _statuses(project, [*theorems.values(), *disproofs.values()], lean, progress)
    for id, subject in theorems.items():
        status = statuses[subject.file]
        if status.state != "unchecked":
            project.manifest.theorems[id].status = status
    project.manifest.save(project.folder)
    disproved = {id: statuses[subject.file] for id, subject in disproofs.items()}
    return [Verified(id, statuses[subject.file], disproved.get(id)) for id, subject in theorems.items()]


def _theorem(project: Project, milestone: Milestone) -> Subject:
    """In a Prove2Me workspace, the proof is in a file of its own."""
    entry = project.manifest.theorems[milestone.id]
    solution = path_of(solution_module(entry.name))
    is_solved = project.manifest.layout == "prove2me" and (project.folder / solution).is_file()
    if is_solved and solution not in project.manifest.generated:
        return Subject(solution, "solution", milestone)
    return Subject(entry.file, entry.name, milestone)


def _negation(milestone: Milestone) -> Milestone:
    return Milestone(f"{milestone.id}_false", conclusion=Not(milestone.statement))


def _statuses(project: Project, subjects: list[Subject], lean: Lean, progress: Progress) -> dict[str, Status]:
    folder = project.folder
    asked = {
        module_of(s.file): Source(
            str(folder / s.file),
            read_source(folder / s.file) or "",
            f"#print axioms _root_.{qualified(s.name)}",
        )
        for s in subjects
    }
    sources = gathered(asked, [folder])
    with TemporaryDirectory() as scratch:
        compiled = lean.compile(sources, Path(scratch), progress)
        statuses, questions = {}, []
        for subject in subjects:
            module = module_of(subject.file)
            edits = edits_in(folder, project.manifest, map(path_of, _under(module, sources)))
            statuses[subject.file] = _status(compiled[module], sources[module], lean.version, edits)
            if any(edits.values()) and not compiled[module].problems:
                # A proof counts only if the edits have left the statement as it was.
                questions.append(Question(subject.milestone, module, subject.name.rpartition(".")[2]))
        answers = {a.id: a for a in ask(project, questions, lean, Path(scratch))} if questions else {}
    for question in questions:
        file = path_of(question.module)
        statuses[file] = _if_unchanged(statuses[file], answers.get(question.milestone.id), folder / file)
    return statuses


def _under(module: str, sources: Mapping[str, Source]) -> list[str]:
    found = [module]
    for name in found:
        found += [
            other for other in dict.fromkeys(sources[name].imports) if other in sources and other not in found
        ]
    return found


def _status(compiled: Compiled, source: Source, version: str, edits: dict[str, str]) -> Status:
    status = Status(state="rejected", messages=compiled.problems, lean=version, edits=edits)
    answer = next(filter(None, (_AXIOMS.search(message.text) for message in compiled.answers)), None)
    if not compiled.is_judged:
        status.state = "unchecked"
    elif not compiled.problems and answer is None:
        status.messages = [f"{source.label}: Lean did not reach the end of the file"]
    elif not compiled.problems and answer is not None:
        status.axioms = re.findall(r"[^,\s]+", answer[1] or "")
        status.state = "proved" if STANDARD_AXIOMS.issuperset(status.axioms) else "stated"
        sorries = [warning for warning in compiled.warnings if warning.kind == "hasSorry"]
        status.has_own_sorry = bool(sorries) and "sorryAx" in status.axioms
        others = [warning for warning in compiled.warnings if warning not in sorries]
        status.messages = [f"{source.label}:{w.line}:{w.column}: warning: {w.text}" for w in others]
    return status


def _if_unchanged(status: Status, comparison: Comparison | None, file: Path) -> Status:
    if comparison is not None and comparison.outcome == "same":
        return status
    if comparison is not None and comparison.difference is None:
        return status.model_copy(update={"state": "unchecked", "messages": comparison.messages})
    detail = f"; {comparison.difference}" if comparison else ""
    message = f"{file}: this is not the statement that lemmalab tested{detail}"
    return status.model_copy(update={"state": "rejected", "messages": [message]})
