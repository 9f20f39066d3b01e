"""What a paper defines for itself. Each becomes a Lean `def` or `structure`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

from lemmalab.statements.core.arithmetic import coerce, term_of
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.rewriting import applied, substitute
from lemmalab.statements.core.sorts import NAT, TYPE, A, Fn
from lemmalab.statements.core.terms import (
    App,
    Apply,
    Hypothesis,
    Notation,
    Notion,
    Operand,
    Term,
    Var,
    specialised,
)

_MAX_DEPTH = 40
"""The printers and the evaluator recurse through definitions."""
RECURSION = Notion("recursion", [Var("zero", A), Var("step", Fn(NAT, A, A)), Var("n", NAT)], A)
FIXPOINT = Notion("fixpoint", [Var("f", Fn(A, A))], A, latex=r"\operatorname{fix}\left(#f\right)")
"""Of self ↦ body: a recursive function that Lean has shown to terminate."""
LEAST_FIXPOINT = Notion("least_fixpoint", [Var("f", Fn(A, A))], A, latex=r"\operatorname{lfp}\left(#f\right)")
"""Of self ↦ body: an inductive predicate."""


class Opaque(Notion):
    """A Lean constant that has no meaning here. It blocks only what depends on it."""

    constants: tuple[str, ...] = ()
    """The Lean constants to blame. There are none where the fault lies in an argument."""
    written: int | None = None
    """How many of its arguments Lean shows. The others only tell it from its namesakes."""
    is_written: bool = False
    """Whether its name at those arguments is the Lean term, in any file that imports Mathlib."""


class Declaration(Notion):
    """A notion that our Lean files declare.

    With no `namespace`, it is declared in that of whichever theorem or definition uses it.
    `implicit` holds the variables that its parameters' sorts mention.
    """

    def __init__(
        self,
        name: str,
        parameters: Sequence[Var],
        result: Term,
        *,
        namespace: str | None = None,
        summary: str = "",
        lean: Notation | str | None = None,
        latex: Notation | str | None = None,
        imports: Sequence[str] = (),
    ) -> None:
        super().__init__(name, parameters, result, lean=lean, latex=latex, imports=imports)
        self.namespace, self.summary = namespace, summary
        mentioned = {name: variable for p in self.parameters for name, variable in p.sort.free.items()}
        self.implicit = tuple(variable for variable in mentioned.values() if variable not in self.parameters)

    @property
    def contents(self) -> tuple[Term, ...]:
        """The terms that its declaration mentions."""
        return (*(parameter.sort for parameter in self.parameters), self.result)


class Definition(Declaration):
    """A function or predicate with a body in the same language.

    A predicate with `unfold` is opened where it stands in a conclusion, so that its quantifiers
    become the clause's own. `alters` is the definition that a variant changed to get this one.
    """

    def __init__(
        self, name: str, parameters: Sequence[Var], body: Operand, *, unfold: bool = False, **options: Any
    ) -> None:
        self.body, self.unfold = term_of(body), unfold
        self.alters: Definition | None = None
        used = (part.head for part in self.body.subterms() if isinstance(part, App))
        self.depth: int = 1 + max((other.depth for other in used if isinstance(other, Definition)), default=0)
        if self.depth > _MAX_DEPTH:
            raise StatementError(f"{name}: definitions may rest on each other at most {_MAX_DEPTH} deep")
        super().__init__(name, parameters, self.body.sort, **options)
        known = {variable.name for variable in (*self.implicit, *self.parameters)}
        unbound = [*(name for name in self.body.free if name not in known), *map(str, self.body.open_locals)]
        if unbound:
            raise StatementError(f"the definition of {name} uses {', '.join(unbound)} without binding it")
        lam(*self.parameters, self.body)

    def _hashable_content(self) -> tuple[Any, ...]:
        # The namespace is left out: one definition declared in two of them means one thing.
        return self.name, self.parameters, self.body

    @property
    def contents(self) -> tuple[Term, ...]:
        return (*super().contents, self.body)

    def altered(self, body: Term, suffix: str) -> Definition:
        changed = Definition(
            f"{self.name}_{suffix}",
            self.parameters,
            body,
            unfold=self.unfold,
            summary=self.summary,
            latex=self.latex,
        )
        changed.alters = self
        return changed


class LibraryDefinition(Definition):
    """One of Mathlib's, read from its body. It `is_written` by name if its parameters are Lean's own."""

    def __init__(self, name: str, parameters: Sequence[Var], body: Operand, *, is_written: bool) -> None:
        super().__init__(name, parameters, body)
        self.is_written = is_written


class Primitive(Declaration):
    """A definition with no numerical reading, whose body is given as Lean text."""

    def __init__(
        self, name: str, parameters: Sequence[Var], result: Term, source: str, **options: Any
    ) -> None:
        super().__init__(name, parameters, result, **options)
        self.source = source

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.source


class Structure(Declaration):
    """A record of `fields` that meet `conditions`. An instance file gives it field by field."""

    def __init__(
        self,
        name: str,
        parameters: Sequence[Var],
        fields: Sequence[Var],
        conditions: Sequence[Hypothesis],
        **options: Any,
    ) -> None:
        super().__init__(name, parameters, TYPE, **options)
        self.fields, self.conditions = tuple(fields), tuple(conditions)

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.fields, self.conditions

    @property
    def contents(self) -> tuple[Term, ...]:
        return (*super().contents, *(field.sort for field in self.fields), *self.conditions)

    def earlier_in(self, field: Var) -> list[Var]:
        """The fields that the sort of this one mentions."""
        return [other for other in self.fields[: self.fields.index(field)] if other.name in field.sort.free]

    def fields_of(self, record: Term) -> tuple[Term, ...]:
        return tuple(Projection(self, field)(record) for field in self.fields)

    def conditions_on(self, record: Term) -> list[Term]:
        values = dict(zip((field.name for field in self.fields), self.fields_of(record), strict=True))
        values |= self.inferred(record.sort.children)
        return [substitute(condition, values) for condition in self.conditions]


class Projection(Notion):
    """One field of a structure."""

    def __init__(self, structure: Structure, field: Var) -> None:
        record = Var("record", App(structure, *structure.parameters))
        earlier = {f.name: App(Projection(structure, f), record) for f in structure.earlier_in(field)}
        super().__init__(f"{structure.name}.{field.name}", [record], specialised(field.sort, earlier))
        self.structure, self.field = structure, field


def structure_of(sort: Term | None) -> Structure | None:
    return sort.head if isinstance(sort, App) and isinstance(sort.head, Structure) else None


def recursion(n: Var, zero: Operand, previous: Var, step: Operand) -> Term:
    """The body of a definition whose last parameter is n: `zero` at 0, and `step` at n + 1.

    In `step`, `previous` is the value at n.
    """
    return RECURSION(coerce(zero, previous.sort), lam(n, previous, coerce(step, previous.sort)), n)


def abbreviation(name: str, notion: Notion, **options: Any) -> Notion:
    """The same notion, which Lean then knows by a shorter name."""
    same: Notion = copy(notion)
    same.abbreviation = Definition(name, notion.parameters, notion(*notion.parameters), **options)
    return same


def unfolded(term: App) -> Term:
    """The body of the definition at the head, on the term's arguments."""
    definition = term.head
    if not isinstance(definition, Definition):
        raise StatementError(f"{definition.name} has no body")
    function = lam(*definition.parameters[len(term.arguments) :], definition.body)
    return substitute(function, definition.inferred(term.arguments))


def notions_in(term: Term) -> Iterator[Notion]:
    """The notions at the heads of the term and of its variables' sorts. Definitions stay folded."""
    for node in term.subterms():
        if isinstance(node, App):
            yield node.head.structure if isinstance(node.head, Projection) else node.head
        elif not node.children:
            yield from notions_in(node.sort)


def with_contents(*terms: Term) -> list[Term]:
    """The terms, and those that the declarations under them are made of."""
    return [*terms, *(content for declared in declarations_in(*terms) for content in declared.contents)]


def declarations_in(*terms: Term) -> list[Declaration]:
    """Every declaration that the terms rest on, each after those that it uses."""
    ordered: dict[Declaration, None] = {}

    def visit(term: Term) -> None:
        for notion in notions_in(term):
            if isinstance(notion, Declaration) and notion not in ordered:
                for content in notion.contents:
                    visit(content)
                ordered[notion] = None

    for term in terms:
        visit(term)
    return list(ordered)


def recursive_body(definition: Definition) -> Term | None:
    """If its body is a fixed point at its own parameters, that body with the definition calling itself."""
    function: Term = definition.body
    changing: list[Term] = []
    while isinstance(function, Apply):
        function, argument = function.children
        changing.insert(0, argument)
    if not function.is_a(FIXPOINT):
        return None
    body = applied(function.children[0], lam(*changing, App(definition, *definition.parameters)))
    for variable in changing:
        body = applied(body, variable)
    return body
