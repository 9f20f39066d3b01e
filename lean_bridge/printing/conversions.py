"""What only a statement that was read from Lean holds: general casts, fixed points and unknown constants."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.line_breaks import Fill, Row
from lemmalab.lean_bridge.printing.names import prose, qualified
from lemmalab.lean_bridge.printing.precedence import APPLICATION, Shown
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import LibraryDefinition, Opaque, unfolded
from lemmalab.statements.core.sorts import NAT, NNREAL, PNAT, PROP, REAL, TYPE, Fin, Subtype, is_number
from lemmalab.statements.core.terms import ATOM, App, Term

if TYPE_CHECKING:
    from lemmalab.lean_bridge.printing.printer import Printer

TERMINATION = "decreasing_by all_goals first | decreasing_tactic | grind"


def shown(printer: Printer, term: App) -> Shown | None:
    """None for any other term."""
    head = term.head
    if isinstance(head, Opaque):
        return _opaque(printer, term, head)
    if isinstance(head, LibraryDefinition):
        if not head.is_written:
            return Shown(printer.doc(unfolded(term), ATOM), ATOM)
        arguments = (printer.doc(argument, ATOM) for argument in term.arguments)
        return Shown(Fill(printer.context.library_text(qualified(head.name)), *arguments), APPLICATION)
    if term.is_a(ar.AS):
        value, sort = term.children
        if isinstance(sort, App) and value.sort.is_a(sort.head):
            return Shown(printer.doc(value, ATOM), ATOM)
        # An ascription would leave the value its old type, and with it the old instances.
        return Shown(Fill("@id", printer.doc(sort, ATOM), printer.doc(value, ATOM)), APPLICATION)
    if term.is_a(ar.CAST) and (refined := _refined(printer, *term.children)):
        return refined
    return None


def _opaque(printer: Printer, term: App, head: Opaque) -> Shown:
    """Where its name and arguments would not say what Lean had, it is left as a gap."""
    if head.is_written:
        arguments = (printer.doc(argument, ATOM) for argument in term.arguments[: head.written])
        doc = Fill(printer.context.library_text(head.name), *arguments)
    else:
        doc = Fill("sorry", f"/- {' '.join(prose(head.name).split())} -/")
    if head.is_written and term.sort in (TYPE, PROP):
        return Shown(doc, APPLICATION)
    return Shown(Row("(", doc, " : ", "Type" if term.sort == TYPE else printer.doc(term.sort), ")"), ATOM)


def _refined(printer: Printer, value: Term, sort: Term) -> Shown | None:
    """A cast into a smaller type needs the proof that the reader erased. Any two such proofs are equal."""
    if sort.is_a(Fin) and value.sort.is_a(Fin):
        value = App(ar.CAST, value, NAT)
    is_smaller = (sort.is_a(Subtype) and value.sort == sort.children[0].sort.children[0]) or (
        (value.sort, sort) in ((REAL, NNREAL), (NAT, PNAT)) or (sort.is_a(Fin) and is_number(value.sort))
    )
    if not is_smaller:
        return None
    return Shown(
        Row("(⟨", printer.doc(value, 0, Expected.KNOWN), ", sorry⟩ : ", printer.doc(sort), ")"), ATOM
    )
