"""Whole statements and definitions in LaTeX: as blocks for the report, and as prose for a paper."""

from dataclasses import dataclass, field
from itertools import groupby

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import (
    RECURSION,
    Declaration,
    Definition,
    Structure,
    recursive_body,
    structure_of,
)
from lemmalab.statements.core.logic import And
from lemmalab.statements.core.rewriting import applied, as_lambda, substitute
from lemmalab.statements.core.sorts import NAT, PROP
from lemmalab.statements.core.terms import App, Apply, Hypothesis, Lambda, Local, Num, Term, Var
from lemmalab.statements.syntax.latex import Printer
from lemmalab.statements.syntax.latex_names import escaped
from lemmalab.statements.syntax.outline import Kind, Outline, Premise, outline

WORDS: dict[Kind, str] = {
    "forall": "for all",
    "exists": "there is",
    "unique": "there is a unique",
    "assume": "assume",
    "let": "let",
    "fields": "the data",
}


@dataclass(frozen=True)
class Item:
    latex: str
    name: str = ""
    """A hypothesis's name, or the anchor of a `let`."""


@dataclass(frozen=True)
class Row:
    kind: Kind
    items: list[Item]


@dataclass(frozen=True)
class Block:
    """An `Outline` with its terms printed."""

    label: str = ""
    rows: list[Row] = field(default_factory=list)
    claim: str = ""
    parts: list["Block"] = field(default_factory=list)


def block(proposition: Term, printer: Printer) -> Block:
    return _block(outline(proposition), printer.within(proposition))


def _block(laid_out: Outline, printer: Printer) -> Block:
    return Block(
        laid_out.label,
        [Row(premise.kind, _items(premise, printer)) for premise in laid_out.premises],
        "" if laid_out.claim is None else printer.telling_apart(laid_out.claim).text(laid_out.claim),
        [_block(part, printer) for part in laid_out.parts],
    )


def _items(premise: Premise, printer: Printer) -> list[Item]:
    if premise.kind == "let":
        lets = [term for term in premise.terms if isinstance(term, Local)]
        return [Item(printer.definition(local), printer.anchors.get(local, "")) for local in lets]
    if premise.kind != "assume":
        variables = [term for term in premise.terms if isinstance(term, Var)]
        bounds = printer.chained([term for term in premise.terms if not isinstance(term, Var)])
        return [Item(text) for text in (*printer.binders(variables), *(bound.text for bound in bounds))]
    items = []
    for name, run in groupby(premise.terms, lambda term: term.name if isinstance(term, Hypothesis) else ""):
        claims = [term.body if isinstance(term, Hypothesis) else term for term in run]
        if name:
            items.append(Item(printer.text(And(*claims)), name))
        else:
            items += [Item(printed.text) for printed in printer.chained(claims)]
    return items


def pointwise_block(obligation: Obligation, milestone: Milestone, printer: Printer) -> Block:
    """The claim that is evaluated, under the hypotheses that the statement's own binders do not give."""
    given = {binder for binder in milestone.given if isinstance(binder, Term)}
    given |= {condition for variable in obligation.variables for condition in _conditions_on(variable)}
    bodies = {term.body for term in given if isinstance(term, Hypothesis)} | given
    own: list[Term] = [h for h in obligation.hypotheses if h.body not in bodies]
    # A value that may depend on the whole instance belongs to the claim.
    chosen: list[Term] = [
        e.variable
        for e in obligation.existentials
        if e.after == obligation.variables and e.variable.name in obligation.claim.free
    ]
    premises = [Premise("assume", own), Premise("exists", chosen)]
    rows = [Row(premise.kind, _items(premise, printer)) for premise in premises if premise.terms]
    return Block(rows=rows, claim=printer.telling_apart(obligation.claim).text(obligation.claim))


def _conditions_on(variable: Var) -> list[Term]:
    structure = structure_of(variable.sort)
    return structure.conditions_on(variable) if structure else []


def declaration_block(declaration: Declaration, printer: Printer) -> tuple[str, Block]:
    """What is defined, and its meaning. A value's block is its equations; a primitive's is empty."""
    term = App(declaration, *declaration.parameters)
    plain = Printer({target: name for target, name in printer.anchors.items() if target != declaration})
    if isinstance(declaration, Structure):
        premises = [Premise("fields", [*declaration.fields]), Premise("assume", [*declaration.conditions])]
        return plain.text(term), _block(Outline("", [p for p in premises if p.terms], None, []), plain)
    if not isinstance(declaration, Definition):
        return plain.text(term), Block()
    if declaration.result == PROP:
        return plain.text(term), block(declaration.body, plain)
    sides = [(plain.text(left), plain.text(right)) for left, right in _equations(declaration)]
    # A notation can hide all that a definition does, such as a change of type.
    equations = [f"{left} := {right}" for left, right in sides if left != right]
    return ("", Block(claim=r",\qquad ".join(equations))) if equations else (plain.text(term), Block())


def _equations(definition: Definition) -> list[tuple[Term, Term]]:
    term: Term = App(definition, *definition.parameters)
    recursive = recursive_body(definition)
    cases = [(term, definition.body if recursive is None else recursive)]
    if definition.body.is_a(RECURSION) and isinstance(count := definition.body.children[2], Var):
        zero, step, _ = definition.body.children
        following = applied(as_lambda(applied(step, count)), term)
        cases = [
            (substitute(term, {count.name: Num(0, NAT)}), zero),
            (substitute(term, {count.name: count + 1}), following),
        ]
    return [_saturated(left, right) for left, right in cases]


def _saturated(left: Term, right: Term) -> tuple[Term, Term]:
    while isinstance(right, Lambda):
        left, right = Apply(left, right.variable), right.body
    return left, right


def milestone_latex(milestone: Milestone) -> str:
    """The statement as the body of a theorem environment."""
    return prose(block(milestone.statement, Printer()))


def declaration_latex(declaration: Declaration) -> str:
    """The body of a definition environment."""
    subject, meaning = declaration_block(declaration, Printer())
    if not subject:
        return prose(meaning)
    if meaning == Block():
        return f"${subject}$: {escaped(declaration.summary) or 'see its Lean text.'}"
    return f"${subject}$ means: {prose(meaning, capital=False)}"


def prose(shown: Block, *, capital: bool = True) -> str:
    lines = [f"{WORDS[row.kind]} {', '.join(_inline(item) for item in row.items)}" for row in shown.rows]
    text = ";\n".join(lines)
    if lines:
        closing = "such that" if shown.rows[-1].kind in ("exists", "unique") else "then"
        text += f"; {closing}\n" if shown.claim or shown.parts else "."
    text = text[:1].upper() + text[1:] if capital else text
    if shown.claim:
        text += f"\\[ {shown.claim} \\]"
    if shown.parts:
        items = [rf"\item{_tag(part.label, '[({})]')} {prose(part)}" for part in shown.parts]
        text += "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
    return text


def _inline(item: Item) -> str:
    return f"${item.latex}${_tag(item.name, '~({})')}"


def _tag(name: str, frame: str) -> str:
    return frame.format(rf"{{\texttt{{{escaped(name)}}}}}") if name else ""
