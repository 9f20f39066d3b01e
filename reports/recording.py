"""Put milestones and their results into one `Run`."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.metadata import version

from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.printing.names import qualified, theorem_name
from lemmalab.lean_bridge.project.skeleton import skeleton_text
from lemmalab.lean_bridge.project.writing import Project
from lemmalab.reports.record import (
    ClauseRecord,
    CollectionRecord,
    DefinitionRecord,
    LeanStatus,
    Run,
    Statement,
    StepRecord,
    anchor,
)
from lemmalab.statements.claims.clauses import Clause, Obligation
from lemmalab.statements.claims.milestone import Collection, Milestone
from lemmalab.statements.core.definitions import Declaration, notions_in
from lemmalab.statements.core.terms import App, Local, Notion
from lemmalab.statements.syntax.latex import Printer, original
from lemmalab.statements.syntax.typesetting import block, declaration_block, pointwise_block
from lemmalab.witnesses.verdicts.results import Result


def record_run(
    milestones: Sequence[Milestone],
    results: Sequence[Result],
    *,
    collections: Sequence[Collection] = (),
    targets: Mapping[str, str] | None = None,
    lean_statuses: Mapping[str, LeanStatus] | None = None,
    seed: int = 0,
    effort: float = 1.0,
    budget: float | None = None,
    command: str = "",
    arithmetic: str = "real",
) -> Run:
    """There is one result for each milestone. `targets` and `lean_statuses` are by id, and may have gaps."""
    homes = {milestone: collection for collection in collections for milestone in collection.milestones}
    checked = {result.id for result in results}
    parents = {m.id: m for milestone in milestones for m in milestone.lineage[1:] if m.id not in checked}
    definitions = _Definitions()
    # A library knows a theorem by its id, which two files may both use.
    libraries: dict[Collection | None, Library] = defaultdict(Library)
    statements = []
    for milestone in (*milestones, *parents.values()):
        home = next((homes[m] for m in milestone.lineage if m in homes), None)
        statement, library = _statement(milestone, definitions), libraries[home]
        statement.target = (targets or {}).get(milestone.id, milestone.id)
        statement.collection = home.name if home else ""
        statement.lean_status = (lean_statuses or {}).get(milestone.id, "unchecked")
        statement.lean = library.theorem(milestone).text(SORRY, documented=False)
        statement.lean_digest = library.digest(milestone)
        statement.lean_file = skeleton_text(milestone, library)
        statements.append(statement)
    return Run(
        format=1,
        seed=seed,
        version=version("lemmalab"),
        effort=effort,
        budget=budget,
        command=command,
        arithmetic=arithmetic,
        results=list(results),
        collections=[
            CollectionRecord(name=c.name, title=c.title, summary=c.summary, goal=c.goal) for c in collections
        ],
        statements=statements,
        definitions=definitions.records,
    )


def record_project(run: Run, project: Project) -> None:
    """Name each theorem's file, and keep what Lean said of one that it rejected."""
    for statement in run.statements:
        if entry := project.manifest.theorems.get(statement.id):
            statement.lean_path = f"{project.folder.name}/{entry.file}"
            is_rejected = statement.lean_status == "rejected"
            statement.lean_messages = entry.status.messages if entry.status and is_rejected else []


class _Definitions:
    """Each definition is printed and stored once, however many milestones use it."""

    def __init__(self) -> None:
        self.records: dict[str, DefinitionRecord] = {}
        self._keys: dict[Declaration, str] = {}

    def key(self, declaration: Declaration, printer: Printer) -> str:
        if declaration not in self._keys:
            subject, meaning = declaration_block(declaration, printer)
            record = DefinitionRecord(
                name=declaration.name,
                summary=declaration.summary,
                subject=subject,
                meaning=meaning,
                alters="" if original(declaration) is declaration else original(declaration).name,
            )
            # Two papers may define one name differently.
            key = f"{declaration.name}-{zlib.crc32(record.model_dump_json().encode()):08x}"
            self._keys[declaration], self.records[key] = key, record
        return self._keys[declaration]

    def notation_key(self, notion: Notion, meaning: str) -> str:
        subject = Printer().text(App(notion, *notion.parameters))
        key = f"{notion.name}-{zlib.crc32((subject + meaning).encode()):08x}"
        self.records[key] = DefinitionRecord(name=notion.name, summary=meaning, subject=subject)
        return key


def _explained(milestone: Milestone) -> dict[Notion, str]:
    """The notions in it whose notations come with a meaning in words."""
    terms = [milestone.statement, *(term for d in milestone.declarations for term in d.contents)]
    return {n: n.latex.meaning for term in terms for n in notions_in(term) if n.latex and n.latex.meaning}


def _main_first(clause: Clause) -> list[Obligation]:
    return sorted(clause.obligations, key=lambda obligation: obligation is not clause.main)


def _statement(milestone: Milestone, definitions: _Definitions) -> Statement:
    explained = {n: words for n, words in _explained(milestone).items() if n not in milestone.declarations}
    anchors: dict[Notion | Local, str] = {
        notion: anchor("def", notion.name) for notion in (*explained, *milestone.declarations)
    }
    keys = [definitions.notation_key(notion, words) for notion, words in explained.items()]
    keys += [definitions.key(declaration, Printer(anchors)) for declaration in milestone.declarations]
    anchors |= {local: anchor("let", local.variable.name) for local in milestone.locals}
    printer = Printer(anchors).within(milestone.statement)
    return Statement(
        id=milestone.id,
        parent=milestone.parent.id if milestone.parent else None,
        title=milestone.title,
        summary=milestone.summary,
        source=milestone.source,
        added=list(milestone.added),
        expected=milestone.expected,
        reconstructed=milestone.reconstructed,
        depends_on=list(milestone.depends_on),
        hypotheses={name: printer.text(hypothesis) for name, hypothesis in milestone.hypotheses.items()},
        symbols={name: printer.text(variable) for name, variable in milestone.variables.items()},
        published=block(milestone.statement, printer),
        clauses=[
            ClauseRecord(
                label=clause.label,
                parts=[pointwise_block(obligation, milestone, printer) for obligation in _main_first(clause)],
                steps=list(dict.fromkeys(step for o in clause.obligations for step in o.steps)),
            )
            for clause in milestone.clauses
        ],
        definitions=keys,
        proof=[StepRecord(text=step.text, milestone=step.milestone) for step in milestone.proof],
        lean_name=qualified(theorem_name(milestone)),
    )
