"""What brings a name into scope: parameters, hypotheses, ∀, ∃, `fun` and `let`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from lemmalab.lean_bridge.printing import casts
from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.line_breaks import Doc, Fill, Lines, Row, bracketed, edge, run_on
from lemmalab.lean_bridge.printing.precedence import Shown
from lemmalab.statements.core import logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import TYPE, App, Hypothesis, Lambda, Let, Local, Term, Var

if TYPE_CHECKING:
    from lemmalab.lean_bridge.printing.printer import Printer


def binder_docs(
    printer: Printer,
    binders: Sequence[Term],
    body: Sequence[Term] | None = None,
    *,
    is_inside: bool = False,
    is_existential: bool = False,
) -> list[Doc]:
    """Variables and hypotheses in their brackets. A variable that `body` does not use is marked so.

    Inside a proposition no universe can be quantified, so a type there ranges over `Type`.
    """
    used = None if body is None else {name for term in body for name in term.free}
    docs: list[Doc] = []
    for kind, run in groupby(binders, _kind):
        if kind is None:
            docs += [_hypothesis(printer, premise) for premise in run]
            continue
        variables = [variable for variable in run if isinstance(variable, Var)]
        first = variables[0]
        sort = "Type" if first.sort == TYPE and (is_inside or first.silent) else printer.doc(first.sort)
        names = [printer.context.bind(v, is_used=used is None or v.name in used) for v in variables]
        docs.append(bracketed(Fill(*names[:-1], f"{names[-1]} :", sort), *"{}" if first.implicit else "()"))
        for variable, name in zip(variables, names, strict=True):
            classes = [f"{printer.context.class_text(text)} {name}" for text in variable.classes]
            docs += [f"(_ : {text})" if is_existential else f"[{text}]" for text in classes]
    return docs


def proof_name(premise: Term) -> str:
    """What Lean calls a hypothesis: `hstep`, `h_step_bound`, or just `h`."""
    if not isinstance(premise, Hypothesis):
        return "h"
    if premise.binder or re.fullmatch(r"h\d*", premise.name):
        return premise.binder or premise.name
    return ("h_" if "_" in premise.name else "h") + premise.name


def binds_its_premise(printer: Printer, term: Term) -> bool:
    """Whether an implication is written with ∀, since its premise is an instance or is cited by name."""
    premise = term.children[0] if term.is_a(logic.IMPLIES) else None
    return isinstance(premise, Hypothesis) and (
        _is_instance(premise) or proof_name(premise) in printer.context.mentioned
    )


def quantified(printer: Printer, term: App) -> Shown:
    sign = logic.QUANTIFIERS.get(term.head, "∀")
    binders: list[Term] = []
    body: Term = term
    while isinstance(body, App) and not (binders and sign == "∃!"):
        if logic.QUANTIFIERS.get(body.head) == sign:
            predicate = as_lambda(body.children[0])
            variable, body = predicate.variable, predicate.body
            explicit = Var(variable.name, variable.sort, variable.lean, classes=variable.classes)
            binders.append(variable if sign == "∀" else explicit)
        elif sign == "∀" and binds_its_premise(printer, body):
            premise, body = body.children
            binders.append(premise)
        else:
            break
    with printer.context.scope():
        later = [body, *(binder.sort if isinstance(binder, Var) else binder for binder in binders)]
        docs = binder_docs(printer, binders, later, is_inside=True, is_existential=sign != "∀")
        if isinstance(only := docs[0], Row) and len(docs) == 1 and only.parts[0] == "(":
            docs = [only.parts[1]]
        opening = Row(sign, " ", Fill(*docs, indent=2), ",")
        *premises, last = run_on(printer.doc(body), "premises")
    # A quantifier among the clauses keeps its own indentation, which shows how far it reaches.
    doc = Fill(opening, *premises, *run_on(last, "clauses"), kind="premises")
    return Shown(doc, 0, is_open=True)


def function(printer: Printer, term: Lambda, *, is_typed: bool = False, has_domain: bool = False) -> Shown:
    """`is_typed` if Lean knows its whole type already, and `has_domain` if only its first variable's."""
    with printer.context.scope():
        names: list[Doc] = []
        body: Term = term
        while isinstance(body, Lambda):
            is_plain = is_typed or (has_domain and not names) or casts.is_inferred(body)
            name, body = bound(printer, body, is_plain=is_plain), body.body
            names.append(name if is_plain or not (names or isinstance(body, Lambda)) else bracketed(name))
        value = printer.doc(body, 0, Expected.KNOWN if is_typed else Expected.NOTHING)
    opening = Row(Fill("fun", *names), " =>")
    return Shown(Fill(opening, *run_on(value, "binder"), kind="binder"), 0, is_open=True)


def bound(printer: Printer, term: Lambda, *, is_plain: bool, is_used: bool = False) -> Doc:
    """Its variable, with the type unless `is_plain`."""
    sort = None if is_plain else printer.doc(term.variable.sort)
    name = printer.context.bind(term.variable) if is_used or term.variable.name in term.body.free else "_"
    return name if sort is None else Row(name, " : ", sort)


def let(printer: Printer, term: Let) -> Shown:
    with printer.context.scope():
        value = printer.doc(term.local.body)
        name = printer.context.bind(term.local.variable, key=key_of(term.local))
        body = printer.doc(term.body)
    # Without the semicolon, a line that starts with a minus would continue the value.
    ending = [Row(value, ";")] if edge(body, 0) == "-" else run_on(value, "binder")
    return Shown(Lines(Fill(f"let {name} :=", *ending), body), 0, is_open=True)


def key_of(local: Local) -> str:
    return f"let {local.variable.name} {hash(local)}"


def _hypothesis(printer: Printer, premise: Term) -> Doc:
    condition = printer.doc(premise)
    if _is_instance(premise):
        return bracketed(condition, "[", "]")
    return bracketed(Fill(f"{printer.context.bind_proof(proof_name(premise))} :", condition))


def _is_instance(premise: Term) -> bool:
    return isinstance(premise, Hypothesis) and premise.binder == Hypothesis.INSTANCE


def _kind(binder: Term) -> object:
    """Neighbours of one kind share their brackets."""
    return (binder.sort, binder.implicit, binder.silent) if isinstance(binder, Var) else None
