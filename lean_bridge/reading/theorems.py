"""Read an exported theorem as a milestone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lemmalab.lean_bridge.reading.conforming import opaque, opaque_in
from lemmalab.lean_bridge.reading.exports import Constants, Theorem
from lemmalab.lean_bridge.reading.library import Library
from lemmalab.lean_bridge.reading.terms import Reader
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core import logic
from lemmalab.statements.core.arithmetic import MAX_HEIGHT
from lemmalab.statements.core.errors import StatementError, described
from lemmalab.statements.core.sorts import PROP
from lemmalab.statements.core.terms import Hypothesis, Notion, Term, Var


class LeanBinder(NamedTuple):
    """One of the ∀s and `let`s that a theorem's type starts with, as Lean has it."""

    lean: str
    """Empty if it has no name."""
    brackets: str
    """`()`, `{}` or `[]`."""
    kind: Literal["variable", "hypothesis", "class", "let"]
    name: str = ""
    """Ours. A class has none, as it is folded into its type variable."""
    class_name: str = ""


@dataclass(frozen=True)
class Reading:
    milestone: Milestone
    binders: Sequence[LeanBinder]
    unknown: list[str]
    """The Lean constants in it that have no meaning here."""
    consulted: frozenset[str]
    """The keys of the constants that reading it again needs."""


def read_theorem(
    theorem: Theorem,
    constants: Constants,
    id: str,
    notions: Mapping[str, Notion] | None = None,
    equal: Mapping[str, Notion] | None = None,
) -> Reading:
    """`notions` and `equal` take the place of Lean constants, as `Library` says."""
    library = Library(constants, notions or {}, equal or {})
    binders: list[LeanBinder] = []

    def stated(conclusion: Term, given: Sequence[Term] = ()) -> Milestone:
        summary = theorem["doc"].strip()
        return Milestone(id, conclusion=conclusion, given=given, summary=summary, lean_name=theorem["name"])

    try:
        if "failure" in theorem:
            raise StatementError(theorem["failure"])
        *given, conclusion = _parts(Reader(theorem["nodes"], library), theorem["body"], binders)
        if max(term.height for term in (conclusion, *given)) > MAX_HEIGHT:
            raise RecursionError
        milestone = stated(conclusion, given)
    except Exception as error:
        # Even a fault of the reader's must not cost the other theorems their results.
        unread = f"a statement that could not be read ({_cause(error)})"
        milestone, binders = stated(opaque(unread, [], PROP, [])), []
    terms = [milestone.statement, *(term for d in milestone.declarations for term in d.contents)]
    unknown = dict.fromkeys(name for notion in opaque_in(terms) for name in notion.constants)
    return Reading(milestone, binders, list(unknown), frozenset(library.consulted))


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"it is more than {MAX_HEIGHT} operations deep"
    return str(error) if isinstance(error, StatementError) else described(error)


def _parts(reader: Reader, index: int, binders: list[LeanBinder]) -> Iterator[Term]:
    """The variables, hypotheses and `let`s, and last the conclusion. `binders` is filled on the way."""
    nodes, hypotheses = reader.nodes, set[str]()
    while nodes[index][0] in ("forall", "let"):
        if nodes[index][0] == "let":
            _, binder, value, index = nodes[index]
            yield (local := reader.bind_value(binder, value))
            binders.append(LeanBinder(nodes[binder][1], "()", "let", local.variable.name))
            continue
        run = []
        while nodes[index][0] == "forall":
            _, binder, index = nodes[index]
            run.append(binder)
        found = {b: LeanBinder(nodes[b][1], nodes[b][3], "class", class_name=nodes[b][4] or "") for b in run}
        for binder, term in reader.bind_all(run):
            if isinstance(term, Hypothesis):
                name = _hypothesis_name(nodes[binder][1], hypotheses, [nodes[other][1] for other in run])
                found[binder] = found[binder]._replace(kind="hypothesis", name=name)
                yield logic.assume(name, term.body, lean=term.binder or name)
            elif isinstance(term, Var):
                found[binder] = found[binder]._replace(kind="variable", name=term.name)
                yield term
        binders += found.values()
    yield reader.term(index)


def _hypothesis_name(written: str, used: set[str], reserved: Sequence[str]) -> str:
    """One with no name, or with an earlier one's, is numbered. A dot would end the id of a variant."""
    name = stem = written.replace(".", "_") if written not in ("", "_") else "h"
    count = 0
    while name in used or (name != written and (name in reserved or name == "h")):
        count += 1
        name = f"{stem}_{count}"
    used.add(name)
    return name
