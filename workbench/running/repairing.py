"""Add to the result of a false statement its repairs, in the syntax that the statement came in."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from lemmalab.lean_bridge.printing.library import Library
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.syntax.source import as_arguments, as_claim
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.repairs.engine import repairs
from lemmalab.witnesses.verdicts.results import Repair, Result
from lemmalab.witnesses.verdicts.settings import Settings

Syntax: TypeAlias = Literal["formula", "python", "lean"]


def _as_theorem(milestone: Milestone) -> str:
    return Library().theorem(milestone).code


_PRINTERS: dict[Syntax, Callable[[Milestone], str]] = {
    "formula": as_claim,
    "python": as_arguments,
    "lean": _as_theorem,
}


def with_repairs(subject: Subject, result: Result, settings: Settings, syntax: Syntax) -> Result:
    edits = repairs(subject, result, settings) if result.looks_false else []
    found = [Repair(change=edit.change, statement=_PRINTERS[syntax](edit.milestone)) for edit in edits]
    return result.model_copy(update={"repairs": found})
