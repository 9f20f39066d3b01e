"""Theorems and the definitions under them, each printed once under a name of its own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from lemmalab.lean_bridge.printing import conversions, mathlib
from lemmalab.lean_bridge.printing.binders import binder_docs, proof_name
from lemmalab.lean_bridge.printing.casts import Expected
from lemmalab.lean_bridge.printing.context import Context
from lemmalab.lean_bridge.printing.line_breaks import WIDTH, Doc, Fill, Lines, Row, render, run_on, width
from lemmalab.lean_bridge.printing.names import docstring, fingerprint, identifier, qualified, theorem_name
from lemmalab.lean_bridge.printing.printer import Printer
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.datatypes import Inductive
from lemmalab.statements.core.definitions import (
    RECURSION,
    Declaration,
    Definition,
    Primitive,
    Structure,
    recursive_body,
)
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import Some, forall
from lemmalab.statements.core.rewriting import applied, as_lambda
from lemmalab.statements.core.sorts import PROP, TYPE
from lemmalab.statements.core.terms import App, Lambda, Local, Term, Var

SORRY = " := by\n  sorry"


@dataclass(frozen=True)
class Unit:
    """One Lean declaration. A theorem's `code` stops before its proof."""

    namespace: str
    name: str
    code: str
    summary: str = ""
    uses: tuple[str, ...] = ()
    """The full names of our own definitions that it mentions."""
    imports: tuple[str, ...] = ()
    opens: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    preface: tuple[str, ...] = ()
    """Commands that end in `in`, and so hold for this declaration alone."""

    @property
    def full_name(self) -> str:
        return f"{self.namespace}.{self.name}".lstrip(".")

    def text(self, proof: str = "", *, documented: bool = True) -> str:
        above = [*self.preface, docstring(self.summary) * documented]
        return "\n".join([*filter(None, above), self.code + proof])


class Library:
    """Under a `root` namespace, it can stand in one file with another text of the same statements."""

    def __init__(self, root: str = "") -> None:
        self.root = root
        self.definitions: dict[str, Unit] = {}
        """By full name, each after those that it uses."""
        self.sources: dict[str, Declaration] = {}
        self._names: dict[tuple[str, Declaration], str] = {}
        self._theorems: dict[str, Unit] = {}
        self._taken: set[str] = set()

    def theorem(self, milestone: Milestone) -> Unit:
        if milestone.id not in self._theorems:
            namespace, _, wanted = self._rooted(theorem_name(milestone)).rpartition(".")
            given = list(milestone.given)
            binders = list(takewhile(lambda binder: not isinstance(binder, Some | Local), given))
            context = Context(namespace, [milestone.statement], self.declare)
            printer = Printer(context)
            shown = [_universal(b) if milestone.any_universe else b for b in binders if isinstance(b, Term)]
            docs = binder_docs(printer, shown)
            conclusion = printer.doc(forall(*given[len(binders) :], milestone.conclusion))
            name = self._unused(namespace, wanted)
            code = _theorem(name, docs, conclusion)
            summary = ". ".join(filter(None, [milestone.title.rstrip("."), milestone.summary]))
            self._theorems[milestone.id] = _unit(context, name, code, summary)
        return self._theorems[milestone.id]

    def proposition(self, claim: Term, namespace: str, name: str, summary: str = "") -> Unit:
        """A theorem with no binder before its colon."""
        context = Context(namespace, [claim], self.declare)
        code = _theorem(name, [], Printer(context).doc(claim))
        return _unit(context, name, code, summary)

    def units(self, milestone: Milestone) -> list[Unit]:
        """The definitions that the theorem rests on, and then the theorem."""
        theorem = self.theorem(milestone)
        return [*closure(theorem.uses, self.definitions), theorem]

    def digest(self, milestone: Milestone) -> str:
        """Changes with the statement or any definition under it, and not with their prose."""
        return fingerprint("\n".join(unit.full_name + unit.code for unit in self.units(milestone)))

    def _rooted(self, name: str) -> str:
        return ".".join(filter(None, [self.root, name]))

    def _unused(self, namespace: str, wanted: str) -> str:
        name, count = wanted, 1
        while f"{namespace}.{name}" in self._taken:
            count += 1
            name = f"{wanted}_{count}"
        self._taken.add(f"{namespace}.{name}")
        return name

    def declare(self, declaration: Declaration, user: str) -> tuple[str, str]:
        namespace = user if declaration.namespace is None else self._rooted(declaration.namespace)
        if (namespace, declaration) not in self._names:
            name = self._names[namespace, declaration] = self._unused(namespace, declaration.name)
            context = Context(namespace, declaration.contents, self.declare)
            code = _declaration(declaration, qualified(name), Printer(context))
            context.imports.update(declaration.imports)
            unit = _unit(context, name, code, declaration.summary)
            self.definitions[unit.full_name], self.sources[unit.full_name] = unit, declaration
        return namespace, self._names[namespace, declaration]


def closure(names: Iterable[str], definitions: Mapping[str, Unit]) -> list[Unit]:
    """The named definitions, each after those that it uses."""
    found: dict[str, Unit] = {}

    def visit(name: str) -> None:
        if name not in found:
            for used in definitions[name].uses:
                visit(used)
            found[name] = definitions[name]

    for name in names:
        visit(name)
    return list(found.values())


def _unit(context: Context, name: str, code: str, summary: str) -> Unit:
    needs = (context.imports, context.opens, mathlib.scopes_in(code))
    imports, opens, scopes = (tuple(sorted(names)) for names in needs)
    uses = tuple(used for used in context.uses if used != f"{context.namespace}.{name}".lstrip("."))
    preface = ("open Classical in",) * context.is_classical
    preface += ("open scoped ComplexOrder in",) * context.has_complex_order
    return Unit(context.namespace, name, code, summary, uses, imports, opens, scopes, preface)


def _universal(binder: Term) -> Term:
    if isinstance(binder, Var):
        return Var(binder.name, binder.sort, binder.lean, implicit=binder.implicit, classes=binder.classes)
    return binder


def _theorem(name: str, binders: Sequence[Doc], conclusion: Doc) -> str:
    """Room is left on the last line for the start of a proof."""
    ending = " := by sorry"
    head = render(Row(Fill(f"theorem {qualified(name)}", *binders, indent=4), " :"))
    return _continued(head, Row(conclusion, ending), 4).removesuffix(ending)


def _signature(opening: str, binders: Sequence[Doc], result: Doc, ending: str = " :=") -> str:
    *earlier, last = opening, *binders
    return render(Fill(*earlier, Row(last, " :"), Row(result, ending), indent=4))


def _continued(head: str, rest: Doc, indent: int) -> str:
    """On the same line if that is the only one and there is room."""
    fits = "\n" not in head and len(head) + 1 + width(rest) <= WIDTH
    return f"{head} {render(rest)}" if fits else f"{head}\n{render(rest, indent)}"


def _declaration(declaration: Declaration, name: str, printer: Printer) -> str:
    parameters = _parameters(declaration)
    if isinstance(declaration, Structure):
        return _structure(declaration, name, parameters, printer)
    if isinstance(declaration, Inductive):
        return _inductive(declaration, name, parameters, printer)
    keyword = {PROP: "def", TYPE: "abbrev"}.get(declaration.result, "noncomputable def")
    if isinstance(declaration, Primitive):
        context, binders = printer.context, binder_docs(printer, parameters)
        modules = " ".join(declaration.imports)
        context.opens.update(name for name, prefix in mathlib.OPENED.items() if prefix in modules)
        signature = _signature(f"{keyword} {name}", binders, printer.doc(declaration.result))
        lines = context.library_text(declaration.source).strip().splitlines()
        return "\n  ".join([signature, *lines])
    if not isinstance(declaration, Definition):
        raise StatementError(f"{declaration.name} has no body to print")
    if declaration.body.is_a(RECURSION) and _recurs_on_last(declaration):
        return _recursive(declaration, f"{keyword} {name}", parameters[:-1], printer)
    recursive = recursive_body(declaration)
    body = declaration.body if recursive is None else recursive
    while isinstance(body, Lambda) and recursive is None:
        parameters.append(body.variable)
        body = body.body
    binders = binder_docs(printer, parameters, [*declaration.contents, body])
    # A parameter's sort may be the same under a shorter name.
    sort = next((parameter.sort for parameter in parameters if parameter.sort == body.sort), body.sort)
    result = "Type" if sort == TYPE else printer.doc(sort)
    signature = _signature(f"{keyword} {name}", binders, result)
    code = _continued(signature, printer.doc(body, 0, Expected.KNOWN), 2)
    return code if recursive is None else f"{code}\n{conversions.TERMINATION}"


def _parameters(declaration: Declaration) -> list[Var]:
    """With the classes that it has a use for."""
    unused = () if mathlib.involves_measure(declaration) else mathlib.MEASURE_CLASSES
    return [
        Var(
            variable.name,
            variable.sort,
            variable.lean,
            implicit=variable in declaration.implicit,
            classes=[name for name in variable.classes if name not in unused],
        )
        for variable in (*declaration.implicit, *declaration.parameters)
    ]


def _recurs_on_last(definition: Definition) -> bool:
    zero, step, count = definition.body.children
    return definition.parameters[-1:] == (count,) and str(count) not in {*zero.free, *step.free}


def _recursive(definition: Definition, opening: str, parameters: Sequence[Var], printer: Printer) -> str:
    zero, step, count = definition.body.children
    assert isinstance(count, Var)
    binders = binder_docs(printer, parameters, definition.contents)
    earlier = App(definition, *definition.parameters[:-1])
    signature = _signature(opening, binders, printer.doc(earlier.sort), "")
    first = Fill("| 0 =>", *run_on(printer.doc(zero, 0, Expected.KNOWN), "binder"))
    predecessor = printer.context.bind(count)
    following = applied(as_lambda(applied(step, count)), earlier(count))
    second = Fill(f"| {predecessor} + 1 =>", *run_on(printer.doc(following, 0, Expected.KNOWN), "binder"))
    return f"{signature}\n{render(Lines(first, second), 2)}"


def _structure(structure: Structure, name: str, parameters: Sequence[Var], printer: Printer) -> str:
    head = render(Row(Fill(f"structure {name}", *binder_docs(printer, parameters), indent=4), " where"))
    fields = []
    for field in structure.fields:
        sort = printer.doc(field.sort)
        printer.context.bound[field.name] = identifier(field.lean or field.name)
        fields.append(Fill(f"{printer.context.bound[field.name]} :", sort))
    for condition in structure.conditions:
        doc = printer.doc(condition)
        fields.append(Fill(f"{printer.context.bind_proof(proof_name(condition))} :", doc))
    return f"{head}\n{render(Lines(*fields), 2)}"


def _inductive(inductive: Inductive, name: str, parameters: Sequence[Var], printer: Printer) -> str:
    head = render(Row(Fill(f"inductive {name}", *binder_docs(printer, parameters), indent=4), " where"))
    lines = []
    for variant in inductive.variants:
        fields = variant.fields_in(App(inductive, *inductive.parameters))
        with printer.context.scope():
            lines.append(Fill(f"| {identifier(variant.name)}", *binder_docs(printer, fields)))
    return f"{head}\n{render(Lines(*lines), 2)}"
