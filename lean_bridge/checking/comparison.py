"""Have Lean decide whether someone's theorem has the same type as ours."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypeAlias

from lemmalab.lean_bridge.checking.gathering import Package, gathered, package_of
from lemmalab.lean_bridge.checking.judging import Candidate, Difference, Question, judge
from lemmalab.lean_bridge.checking.runner import Lean, Source, Unanswered
from lemmalab.lean_bridge.printing import mathlib
from lemmalab.lean_bridge.printing.binders import binder_docs
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.line_breaks import Fill, render
from lemmalab.lean_bridge.printing.names import qualified, theorem_name
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.lean_bridge.project.manifest import read_source
from lemmalab.lean_bridge.project.skeleton import lean_file
from lemmalab.lean_bridge.project.writing import Project
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import TYPE, Var

Outcome: TypeAlias = Literal["same", "different", "rejected", "unchecked"]
_REFERENCE, _FRAGMENT = "LemmalabReference", "Pasted"


@dataclass(frozen=True)
class Comparison:
    id: str
    outcome: Outcome
    theorem: str = ""
    """Its name in the other file."""
    difference: Difference | None = None
    more_general: bool = False
    """Ours is the same but for holding in every universe."""
    messages: list[str] = field(default_factory=list)


def compare(project: Project, file: Path, lean: Lean) -> list[Comparison]:
    """Each milestone against its namesake in the file. A lone milestone needs no namesake."""
    text = read_source(file) or ""
    is_alone = len(project.milestones) == 1
    questions = {
        milestone.id: Question(
            milestone, _REFERENCE, theorem_name(milestone), or_namesakes=True, or_any=is_alone
        )
        for milestone in project.milestones
        if theorem_name(milestone).rpartition(".")[2] in text or is_alone
    }
    home = package_of(file, lean)
    source = home.source(file, text) if home else Source(str(file), text)
    is_fragment = is_alone and not source.imports
    if is_fragment:
        source = _in_context(source, project)
    places = [
        *filter(None, [home]),
        *map(Package, file.resolve().parents),
        Package.read(project.folder, lean),
    ]
    sources = gathered({_REFERENCE: source}, places)
    found: list[Comparison] = []
    if questions:
        with TemporaryDirectory() as scratch:
            reference = lean.compile(sources, Path(scratch))[_REFERENCE]
            if reference.problems:
                outcome: Outcome = "rejected" if reference.is_judged else "unchecked"
                return [Comparison(id, outcome, messages=reference.problems) for id in questions]
            answers = judge([*questions.values()], project.manifest.pin, lean, Path(scratch))
        found = [
            _best(id, q.name, answer)
            for (id, q), answer in zip(questions.items(), answers, strict=True)
            if answer
        ]
    # `remark_4_1` of one namespace is not compared with that of another that has its own milestone.
    owners = {qualified(theorem_name(m)): m.id for m in project.milestones}
    found = [
        comparison for comparison in found if owners.get(comparison.theorem, comparison.id) == comparison.id
    ]
    if not found:
        advice = "" if is_alone else " with the name of a target: name one milestone to compare"
        raise InputError(f"--against: {file} has no theorem{advice}")
    if is_fragment:
        note = f"{file} imports nothing, so it was read with lemmalab's imports and definitions"
        return [
            replace(c, theorem=c.theorem.rpartition(f"{_FRAGMENT}.")[2], messages=[*c.messages, note])
            for c in found
        ]
    return found


def _in_context(fragment: Source, project: Project) -> Source:
    """A pasted signature has no imports, section variables or proof. It gets those of our theorem."""
    milestone = project.milestones[0]
    theorem, entry = project.library.theorem(milestone), project.manifest.theorems[milestone.id]
    spaces = [binder for binder in milestone.given if isinstance(binder, Var) and binder.sort == TYPE]
    variables = binder_docs(Printer(Context("", spaces, project.library.declare)), spaces)
    section = replace(
        theorem,
        namespace=f"{theorem.namespace}.{_FRAGMENT}",
        code=render(Fill("variable", *variables)) if variables else "",
        scopes=tuple(mathlib.scopes_in(fragment.text)),
        preface=(),
    )
    imports = Source("", project.manifest.generated.get(entry.file, "")).imports
    whole = lean_file(
        [section], imports=imports, documented=False, without_mathlib=project.manifest.pin.mathlib is None
    )
    # Each `let` accounts for one `:=`, so any other starts a proof.
    has_proof = fragment.text.count(":=") > len(re.findall(r"\blet\b", fragment.text))
    return replace(fragment, preamble=whole.rpartition("end ")[0], appendix="" if has_proof else ":= sorry")


def _best(id: str, full_name: str, candidates: list[Candidate] | Unanswered) -> Comparison:
    """The one with our full name, else one that agrees, else the last: a file ends on its main result."""
    if isinstance(candidates, Unanswered):
        return Comparison(id, "unchecked", messages=[candidates.cause])
    name = qualified(full_name)
    best = max(
        reversed(candidates), key=lambda found: (found.name == name, not (found.difference or found.refusal))
    )
    if best.refusal:
        return Comparison(id, "rejected", best.name, messages=[best.refusal])
    if best.difference:
        return Comparison(id, "different", best.name, best.difference)
    return Comparison(id, "same", best.name, more_general=best.more_general)
