"""Sources for leanblueprint. Only Lean's own verdicts turn a node green."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import RootModel

from lemmalab.lean_bridge.printing.library import Library, Unit
from lemmalab.lean_bridge.printing.names import WORD, file_stem, qualified
from lemmalab.lean_bridge.project.configuration import configure
from lemmalab.lean_bridge.project.findings import repair_of, repairs_among
from lemmalab.lean_bridge.project.layouts import unclaimed
from lemmalab.lean_bridge.project.manifest import FILE_NAME, State, load_manifest, load_model
from lemmalab.lean_bridge.project.merging import Revisions
from lemmalab.lean_bridge.project.statuses import stored_states
from lemmalab.lean_bridge.templating import filled, static_text
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.files import locked, write_file
from lemmalab.statements.syntax.latex_names import escaped
from lemmalab.statements.syntax.typesetting import declaration_latex, milestone_latex

_FIXED = (
    "plastex.cfg",
    "latexmkrc",
    "environments.tex",
    "web.tex",
    "print.tex",
    "macros/common.tex",
    "macros/web.tex",
    "macros/print.tex",
)
_KINDS = ("lemma", "proposition", "corollary", "theorem")
_Generated = RootModel[dict[str, str]]


class Proof(NamedTuple):
    paragraphs: list[str]
    uses: list[str]
    is_proved: bool


class Node(NamedTuple):
    kind: str
    label: str
    title: str
    lean: str
    mark: str
    uses: list[str]
    paragraphs: list[str]
    proof: Proof | None = None


class Chapter(NamedTuple):
    title: str
    summary: str
    nodes: list[Node]


class Blueprint(NamedTuple):
    sources: Path
    notices: list[str]
    """What the user should know about their own edits."""


def write_blueprint(
    milestones: Sequence[Milestone], collections: Sequence[Collection], out: Path
) -> Blueprint:
    """leanblueprint looks for `blueprint/` in the Lean project. `out` is either of the two."""
    folder = out if out.resolve().name == "blueprint" else out / "blueprint"
    project = folder.resolve().parent
    graph = _Graph(milestones, project)
    chapters = [graph.chapter(collection) for collection in collections]
    texts = {name: static_text(f"blueprint/{name}") for name in _FIXED}
    texts["content.tex"] = filled("content.tex", chapters=chapters)
    with locked(project):
        generated = load_model(folder / FILE_NAME, _Generated) or _Generated({})
        revisions = Revisions(folder / "src", generated.root)
        for name, text in texts.items():
            revisions.update(name, text)
        write_file(folder / FILE_NAME, generated.model_dump_json(indent=1) + "\n")
        if manifest := load_manifest(project):
            configure(manifest, Revisions(project, manifest.generated, revisions.notices))
            manifest.save(project)
    return Blueprint(revisions.folder, revisions.notices)


class _Graph:
    def __init__(self, milestones: Sequence[Milestone], project: Path) -> None:
        self.milestones, self.library = milestones, Library()
        digests = {milestone.id: self.library.digest(milestone) for milestone in milestones}
        self.states: Mapping[str, State] = stored_states(project, digests)
        manifest = load_manifest(project)
        entries = manifest.theorems if manifest else {}
        self.refuted = {
            id for id, entry in entries.items() if entry.refutation and entry.digest == digests.get(id)
        }
        self.accepted = {
            unit.full_name
            for milestone in milestones
            if self.states.get(milestone.id) in ("stated", "proved")
            for unit in self.library.units(milestone)
        }
        owners: dict[str, str] = {}
        self.labels = {m.id: unclaimed(f"thm:{_caption(m.id.split('.'))}", m.id, owners) for m in milestones}
        self.definition_labels = {
            name: unclaimed(f"def:{_caption(name.split('.')[-2:])}", name, owners)
            for name in self.library.definitions
        }
        self.placed: set[str] = set()

    def chapter(self, collection: Collection) -> Chapter:
        """Each definition comes just before the first statement that needs it."""
        nodes, members = [], set(collection.milestones)
        repairs = repairs_among(collection.milestones)
        for milestone in self.milestones:
            if not members.isdisjoint(milestone.lineage):
                new = [
                    unit for unit in self.library.units(milestone)[:-1] if unit.full_name not in self.placed
                ]
                self.placed.update(unit.full_name for unit in new)
                nodes += [
                    *map(self._definition, new),
                    self._theorem(milestone, repair_of(milestone, repairs), collection.goal),
                ]
        return Chapter(_text(collection.title or collection.name), _text(collection.summary), nodes)

    def _definition(self, unit: Unit) -> Node:
        text = declaration_latex(self.library.sources[unit.full_name])
        summary = "" if escaped(unit.summary) in text else _text(unit.summary)
        mark = "leanok" * (unit.full_name in self.accepted)
        label, uses = self.definition_labels[unit.full_name], self._uses(unit)
        return Node("definition", label, _text(unit.name), _lean_name(unit), mark, uses, [summary, text])

    def _theorem(self, milestone: Milestone, repair: Milestone | None, goal: str | None) -> Node:
        unit, title = self.library.theorem(milestone), milestone.title or milestone.id
        paragraphs = [_text(milestone.summary), milestone_latex(milestone)]
        mark = "leanok" * (unit.full_name in self.accepted)
        if milestone.id in self.refuted or not milestone.expected:
            mark = "notready"
            paragraphs.append(r"\textbf{This statement is false.}" + self._mention(repair))
        default = "theorem" if milestone.id == goal else "lemma"
        kind = next((kind for kind in _KINDS if title.lower().startswith(kind)), default)
        label, uses, proof = self.labels[milestone.id], self._uses(unit), self._proof(milestone)
        return Node(kind, label, _text(title), _lean_name(unit), mark, uses, paragraphs, proof)

    def _uses(self, unit: Unit) -> list[str]:
        return [self.definition_labels[name] for name in unit.uses]

    def _mention(self, repair: Milestone | None) -> str:
        if repair is None:
            return ""
        named = rf"\ref{{{self.labels[repair.id]}}}" if repair.id in self.labels else _text(repair.id)
        return f" Its repair is {named}."

    def _proof(self, milestone: Milestone) -> Proof:
        cited = dict.fromkeys([*milestone.depends_on, *(step.milestone or "" for step in milestone.proof)])
        sketch = [step.text for step in milestone.proof]
        sketch = sketch or [f"See {milestone.source}." if milestone.source else "To be written."]
        uses = [self.labels[id] for id in cited if id in self.labels and id != milestone.id]
        return Proof([*map(_text, sketch)], uses, self.states.get(milestone.id) == "proved")


def _text(prose: str) -> str:
    """plasTeX ends a title at the first `]`, even within braces."""
    return escaped(prose).translate({ord(sign): rf"\char{ord(sign)}{{}}" for sign in "[]"})


def _caption(parts: Sequence[str]) -> str:
    return ".".join(map(file_stem, parts))


def _lean_name(unit: Unit) -> str:
    r"""`\lean` takes its argument as it stands, so a name that TeX would act on is left out."""
    return qualified(unit.full_name) if all(map(WORD.fullmatch, unit.full_name.split("."))) else ""
