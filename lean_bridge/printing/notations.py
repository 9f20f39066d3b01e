"""A notion or definition at its arguments: by name, or by the notation that it declares."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lemmalab.lean_bridge.printing import binders, casts
from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.context import HOLE
from lemmalab.lean_bridge.printing.line_breaks import Doc, Fill, Row, run_on
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.printing.precedence import APPLICATION, BIG_BODY, COMPARISON, END, Shown
from lemmalab.statements.core.definitions import Declaration, Projection
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import Measure
from lemmalab.statements.core.terms import ARROW, ATOM, App, Lambda, Notation, Var

if TYPE_CHECKING:
    from lemmalab.lean_bridge.printing.printer import Printer

_BINDING_SIGNS = "∀∃∑∏∫⨆⨅⨍"
_GIVES_DOMAIN = (" ∈", " in", " :")


def applied(printer: Printer, term: App) -> Shown:
    if term.head.abbreviation is not None:
        term = App(term.head.abbreviation, *term.arguments)
    head, context = term.head, printer.context
    if isinstance(head, Projection):
        if not term.arguments:
            return binders.function(printer, as_lambda(term))
        context.reference(head.structure)
        field = identifier(head.field.lean or head.field.name)
        return Shown(Row(printer.doc(term.arguments[0], ATOM), ".", field), ATOM)
    declared = context.reference(head) if isinstance(head, Declaration) else ""
    call = _Call(printer, term)
    if head.lean is not None:
        return call.by_notation(head.lean, declared)
    docs = [call.argument(parameter.name, ATOM) for parameter in head.parameters[: len(term.arguments)]]
    name = declared or context.library_text(head.name)
    return Shown(Fill(name, *docs), APPLICATION) if docs else Shown(name, ATOM)


class _Call:
    def __init__(self, printer: Printer, term: App) -> None:
        self.printer, self.term = printer, term
        self.values, self.expected = term.head.inferred(term.arguments), casts.expectations(term)
        self.variable: Var | None = None
        """The one that a `.var` has bound. Every `.body` after it is a body in that variable."""

    def argument(self, name: str, level: int, follows: int = END, *, is_receiver: bool = False) -> Doc:
        """What stands before a dot, as in `x.toReal`, has to know its own type."""
        value = self.values[name]
        expected = Expected.NOTHING if is_receiver else self.expected.get(name, Expected.NOTHING)
        if isinstance(value, Lambda) and expected is not Expected.KNOWN:
            return binders.function(self.printer, value, has_domain=self._has_domain(name)).at(level, follows)
        return self.printer.doc(value, level, expected, follows)

    def by_notation(self, notation: Notation, declared: str) -> Shown:
        template, head = notation.template, self.term.head
        for missing in reversed(head.parameters[len(self.term.arguments) :]):
            if not template.endswith(f" #{missing.name}") or notation.precedence is not None:
                return binders.function(self.printer, as_lambda(self.term))
            template = template.removesuffix(f" #{missing.name}")
        if declared:
            template = re.sub(rf"^{re.escape(head.name)}(?= |$)", lambda _: declared, template)
        else:
            template = self.printer.context.library_text(template)
        *words, last = self._words(template)
        default = APPLICATION if " " in template else ATOM
        precedence = default if notation.precedence is None else notation.precedence
        if template[0] in _BINDING_SIGNS:
            return Shown(Fill(*words, *run_on(last, "binder"), kind="binder"), precedence, is_open=True)
        return Shown(Fill(*words, last), precedence)

    def _words(self, template: str) -> list[Doc]:
        """A line may break at the last space before an argument."""
        holes = list(HOLE.finditer(template))
        docs = {hole: self._plain(hole) for hole in holes if not hole[3]}
        with self.printer.context.scope():
            docs |= {hole: self._part(hole) for hole in holes if hole[3]}
        words: list[list[Doc]] = [[]]
        place = 0
        for hole in holes:
            text, place = template[place : hole.start()], hole.end()
            before, space, after = text.rpartition(" ")
            if space and hole[3] != "var" and not before.endswith(_GIVES_DOMAIN):
                words[-1].append(before)
                words.append([after, docs[hole]])
            else:
                words[-1] += [text, docs[hole]]
        words[-1].append(template[place:])
        kept = [[part for part in word if part != ""] for word in words]
        return [word[0] if len(word) == 1 else Row(*word) for word in kept]

    def _plain(self, hole: re.Match[str]) -> Doc:
        level, is_receiver = int(hole[4] or ATOM), re.match(r"\.\w", hole.string[hole.end() :]) is not None
        return self.argument(hole[1] or hole[2], level, level or END, is_receiver=is_receiver)

    def _part(self, hole: re.Match[str]) -> Doc:
        function, level = as_lambda(self.values[hole[2]]), int(hole[4] or ATOM)
        if hole[3] == "var":
            self.variable = function.variable
            has_domain = hole.string.startswith(_GIVES_DOMAIN, hole.end()) or self._has_domain(hole[2])
            # Lean reads the body of a ∀ᶠ before its filter.
            is_plain = (has_domain and "ᶠ" not in hole.string) or casts.is_inferred(function)
            return binders.bound(
                self.printer, function, is_plain=is_plain, is_used=hole.string.count(".body") > 1
            )
        body = function.body if self.variable in (None, function.variable) else function(self.variable)
        # A ∑ or an ∫ that ends a body stops where that body must, and so needs no brackets.
        return self.printer.doc(
            body, level, Expected.NOTHING, COMPARISON if level >= BIG_BODY else level or END
        )

    def _has_domain(self, name: str) -> bool:
        """Whether a measure among the arguments gives the domain of the function argument `name`."""
        sorts = {p.name: p.sort for p in self.term.head.parameters[: len(self.term.arguments)]}
        return (
            name in sorts and sorts[name].is_a(ARROW) and Measure(sorts[name].children[0]) in sorts.values()
        )
