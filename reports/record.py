"""The results file: the output of `check`, with all that the report shows."""

import json
import re
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, ValidationError

from lemmalab.lean_bridge.project.manifest import State
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.syntax.typesetting import Block
from lemmalab.witnesses.verdicts.results import RejectedFile, Result

FORMAT = 1
LeanStatus: TypeAlias = State


class DefinitionRecord(BaseModel):
    name: str
    summary: str = ""
    subject: str = ""
    """What is defined, unless `meaning` is an equation that shows it."""
    meaning: Block = Block()
    alters: str = ""
    """The name of the definition that a variant changed to get this one."""


class ClauseRecord(BaseModel):
    """The pointwise form of a clause, and how it was derived from the published one."""

    label: str
    parts: list[Block] = []
    """The main one first."""
    steps: list[str] = []


class StepRecord(BaseModel):
    text: str
    milestone: str | None = None


class Statement(BaseModel):
    """A milestone in words, LaTeX and Lean. In the LaTeX, `\\href` names a definition or a `let`."""

    id: str
    target: str = ""
    """How the command line names it."""
    collection: str = ""
    parent: str | None = None
    title: str = ""
    summary: str = ""
    source: str = ""
    added: list[str] = []
    expected: bool = True
    reconstructed: bool = False
    depends_on: list[str] = []
    hypotheses: dict[str, str] = {}
    symbols: dict[str, str] = {}
    """The LaTeX of each instance key."""
    published: Block = Block()
    clauses: list[ClauseRecord] = []
    definitions: list[str] = []
    """Keys of `Run.definitions`."""
    proof: list[StepRecord] = []
    lean_name: str = ""
    lean: str = ""
    lean_file: str = ""
    """The theorem with its imports and definitions, as one file that is no part of the project."""
    lean_digest: str = ""
    lean_status: LeanStatus = "unchecked"
    lean_path: str = ""
    """Its file in the Lean project, from the folder of results.json."""
    lean_messages: list[str] = []
    """What Lean said of that file."""
    out_of_date: str = ""
    """Why the result, which an earlier run left in this folder, may no longer hold, if so."""
    witness: str = ""
    """The file that --witness named, which a replay needs too."""
    command: str = ""
    """The command that gave the result, where that is not the run's own."""
    arithmetic: str | None = None
    """That command's --arithmetic."""


class CollectionRecord(BaseModel):
    name: str
    title: str = ""
    summary: str = ""
    goal: str | None = None


class Run(BaseModel):
    """Only `format`, `seed` and `results` are required, so any output of `check` can be shown."""

    format: Literal[1]
    seed: int
    version: str = ""
    effort: float = 1.0
    budget: float | None = None
    command: str = ""
    arithmetic: str = "real"
    """The value of --arithmetic, which a replay needs too."""
    results: list[Result]
    rejected: list[RejectedFile] = []
    collections: list[CollectionRecord] = []
    statements: list[Statement] = []
    """One for each result, in order, then the unchecked milestones that those are variants of."""
    definitions: dict[str, DefinitionRecord] = {}

    def definitions_of(self, statement: Statement) -> list[DefinitionRecord]:
        return [self.definitions[key] for key in statement.definitions if key in self.definitions]


def anchor(kind: str, name: str) -> str:
    """An HTML id, which is also safe inside LaTeX."""
    return f"{kind}-" + re.sub(r"[^A-Za-z0-9]", lambda sign: f"-{ord(sign[0]):x}", name)


def load_run(path: Path) -> Run:
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged, or not JSON: {error}") from None
    if not isinstance(stored, dict) or "format" not in stored:
        raise InputError(f"{path}: format: missing, so this is not the output of lemmalab check")
    if isinstance(stored["format"], int) and stored["format"] > FORMAT:
        raise InputError(
            f"{path}: format: {stored['format']} is newer than this lemmalab, which reads format {FORMAT}; "
            "upgrade lemmalab"
        )
    try:
        return Run.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: damaged: {first['msg']}") from None
