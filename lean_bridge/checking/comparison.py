"""Have Lean decide whether someone's theorem has the same type as ours."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from lemmalab.lean_bridge.checking.runner import Compiled, Lean, Source, gathered
from lemmalab.lean_bridge.printing import mathlib
from lemmalab.lean_bridge.printing.binders import binder_docs
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.printing.line_breaks import Fill, render
from lemmalab.lean_bridge.printing.names import qualified, theorem_name
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.lean_bridge.project.manifest import read_source
from lemmalab.lean_bridge.project.skeleton import lean_file, mathlib_imports
from lemmalab.lean_bridge.project.writing import Project
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import TYPE, Var

_PROGRAM, _REFERENCE, _ROOT = "LemmalabCompare", "LemmalabReference", "Lemmalab"
_FRAGMENT = "Pasted"


@dataclass(frozen=True)
class Difference:
    """Two subterms in the same place, alone and within what surrounds them."""

    ours: str
    theirs: str
    ours_around: str
    theirs_around: str
    inside: list[str]
    """The definitions of the other file that hold the place, outermost first."""

    def __str__(self) -> str:
        place = f" in {' > '.join(self.inside)}" if self.inside else ""
        lines = [f"first difference{place}:", f"  lemmalab: {self.ours}", f"  the file: {self.theirs}"]
        if self.ours_around != self.ours:
            lines += ["within:", f"  lemmalab: {self.ours_around}", f"  the file: {self.theirs_around}"]
        return "\n".join(lines)


@dataclass(frozen=True)
class Comparison:
    id: str
    outcome: Literal["same", "different", "rejected", "unchecked"]
    theorem: str = ""
    """Its name in the other file."""
    difference: Difference | None = None
    more_general: bool = False
    """Ours is the same but for holding in every universe."""
    messages: list[str] = field(default_factory=list)


class Question(NamedTuple):
    """Does the compiled `module` state `milestone`, under a name that ends in `short`?"""

    milestone: Milestone
    module: str
    short: str
    or_any: bool = False


def compare(project: Project, file: Path, lean: Lean) -> list[Comparison]:
    """Each milestone against its namesake in the file. A lone milestone needs no namesake."""
    text = read_source(file) or ""
    is_alone = len(project.milestones) == 1
    questions = [
        Question(milestone, _REFERENCE, short, is_alone)
        for milestone in project.milestones
        if (short := theorem_name(milestone).rpartition(".")[2]) in text or is_alone
    ]
    source = Source(str(file), text)
    is_fragment = is_alone and not source.imports
    if is_fragment:
        source = _in_context(source, project)
    sources = gathered({_REFERENCE: source}, [*file.resolve().parents, project.folder])
    found: list[Comparison] = []
    if questions:
        with TemporaryDirectory() as scratch:
            reference = lean.compile(sources, Path(scratch))[_REFERENCE]
            if reference.problems:
                return [_failure(question.milestone, reference) for question in questions]
            found = ask(project, questions, lean, Path(scratch))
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


def ask(project: Project, questions: Sequence[Question], lean: Lean, scratch: Path) -> list[Comparison]:
    """The modules in question are compiled in `scratch`. A question with no candidate gets no answer."""
    by_module: dict[str, list[Question]] = {}
    for question in questions:
        by_module.setdefault(question.module, []).append(question)
    is_bare = project.manifest.pin.mathlib is None
    sources = {f"LemmalabQuestion{n}": _source(group, is_bare) for n, group in enumerate(by_module.values())}
    program = static_text("Compare.lean")
    compiled = lean.compile({_PROGRAM: Source("lemmalab's comparison", program), **sources}, scratch)
    found = []
    for module, group in zip(sources, by_module.values(), strict=True):
        if compiled[module].problems:
            found += [_failure(question.milestone, compiled[module]) for question in group]
            continue
        for question, answer in zip(group, compiled[module].answers, strict=True):
            if candidates := json.loads(answer.text):
                found.append(_best(question.milestone, candidates))
    return found


def _source(questions: Sequence[Question], is_bare: bool) -> Source:
    library = Library(_ROOT)
    theorems = [library.theorem(question.milestone) for question in questions]
    units = [*library.definitions.values(), *theorems]
    imports = [_PROGRAM, questions[0].module, *([] if is_bare else mathlib_imports(units))]
    proofs = {theorem.full_name: SORRY for theorem in theorems}
    calls = [
        f"#eval {_PROGRAM}.report `{qualified(theorem.full_name)} `{question.module} "
        f"{json.dumps(question.short, ensure_ascii=False)} {json.dumps(question.or_any)}"
        for theorem, question in zip(theorems, questions, strict=True)
    ]
    text = lean_file(units, imports=imports, proofs=proofs, without_mathlib=is_bare)
    return Source("lemmalab's statement", text, "\n".join(calls))


def _failure(milestone: Milestone, compiled: Compiled) -> Comparison:
    return Comparison(
        milestone.id, "rejected" if compiled.is_judged else "unchecked", messages=compiled.problems
    )


def _best(milestone: Milestone, candidates: Sequence[Mapping[str, Any]]) -> Comparison:
    """The one with our full name, else one that agrees, else the last: a file ends on its main result."""
    name = qualified(theorem_name(milestone))
    best = max(reversed(candidates), key=lambda found: (found["name"] == name, found["difference"] is None))
    if (found := best["difference"]) is None:
        return Comparison(milestone.id, "same", best["name"], more_general=best["moreGeneral"])
    parts = (found[key] for key in ("ours", "theirs", "oursAround", "theirsAround", "inside"))
    return Comparison(milestone.id, "different", best["name"], Difference(*parts))
