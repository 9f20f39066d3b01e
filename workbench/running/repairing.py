"""Add to the result of a false statement its repairs, in the syntax that the statement came in."""

from dataclasses import replace
from functools import partial
from typing import Literal, TypeAlias

from lemmalab.inputs.sources import ClaimSource, Source, TheoremSource
from lemmalab.lean_bridge.printing.binders import key_of
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.library import Library
from lemmalab.lean_bridge.printing.line_breaks import render
from lemmalab.lean_bridge.printing.names import qualified, theorem_name
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.terms import Hypothesis, Term
from lemmalab.statements.syntax.parsing import parse
from lemmalab.statements.syntax.source import as_arguments, as_claim, source
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.repairs.edits import Edit
from lemmalab.witnesses.search.repairs.engine import repairs
from lemmalab.witnesses.search.scalar.other_arithmetic import truncates
from lemmalab.witnesses.symbolic.records import adopt
from lemmalab.witnesses.verdicts.results import Repair, Result
from lemmalab.witnesses.verdicts.settings import Settings

Syntax: TypeAlias = Literal["formula", "python", "lean"]
_IN_CORE_LEAN = str.maketrans({"ℕ": "Nat", "ℤ": "Int", "ℚ": "Rat"})
"""A statement that needs nothing of Mathlib may be in a project without its notation."""


def syntax_of(source: Source | None) -> Syntax:
    if isinstance(source, TheoremSource):
        return "lean"
    return "formula" if isinstance(source, ClaimSource) else "python"


def with_repairs(subject: Subject, result: Result, settings: Settings, syntax: Syntax) -> Result:
    adopt(subject.witness.functions)
    original = subject.milestone
    as_written = partial(_as_formulas_read_it, original) if syntax == "formula" else None
    edits = repairs(subject, result, settings, as_written) if result.looks_false else []
    return result.model_copy(update={"repairs": [_printed(edit, original, syntax) for edit in edits]})


def _printed(edit: Edit, original: Milestone, syntax: Syntax) -> Repair:
    if syntax != "lean":
        printer = as_claim if syntax == "formula" else as_arguments
        return Repair(change=edit.told(), statement=printer(edit.milestone))
    # It keeps the theorem's name, so that it can be pasted in its place.
    milestone = replace(edit.milestone, lean_name=original.full_lean_name)
    unit = Library().theorem(milestone)
    # The namespace is opened too, as the theorem may stand outside it under a dotted name.
    opens = [*([qualified(unit.namespace)] if unit.uses and unit.namespace else []), *unit.opens]
    lines = [f"open {' '.join(opens)} in"] if opens else []
    lines += [f"open scoped {' '.join(unit.scopes)} in"] if unit.scopes else []
    texts = [edit.told(partial(_in_lean, milestone)), "\n".join([*lines, unit.text(documented=False)])]
    change, statement = texts if unit.imports else (text.translate(_IN_CORE_LEAN) for text in texts)
    return Repair(change=change, statement=statement)


def _in_lean(milestone: Milestone, term: Term) -> str:
    context = Context(theorem_name(milestone).rpartition(".")[0], [term], Library().declare)
    for local in term.open_locals:
        context.bind(local.variable, key=key_of(local))
    return " ".join(render(Printer(context).doc(term)).split())


def _as_formulas_read_it(original: Milestone, edit: Edit) -> Edit:
    """A formula shows neither a cast nor a truncation: its arithmetic, as a whole, is real or Lean's."""
    edited = edit.milestone
    was_lean, is_lean = (any(map(truncates, milestone.obligations)) for milestone in (original, edited))
    if (was_lean or not is_lean) and as_claim(edited) != as_claim(original):
        return edit

    def reread(term: Term) -> Term:
        return parse(source(term, is_python=False), edited.variables)

    given = [assume(b.name, reread(b.body)) if isinstance(b, Hypothesis) else b for b in edited.given]
    milestone = replace(edited, given=given, conclusion=reread(edited.conclusion))
    return Edit((*edit.words, ", in real arithmetic"), milestone)
