"""Tell whether two terms that were read differ only in the names of variables and definitions."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

from lemmalab.statements.core.definitions import Definition, Opaque, Projection, Structure
from lemmalab.statements.core.logic import TRUE, And, lam
from lemmalab.statements.core.terms import App, Lambda, Notion, Num, Term, Var, bare


def outline(term: Term, bound: Mapping[str, int] | None = None, depth: int = 0) -> Hashable:
    """Equal for two terms only if Lean elaborated them alike. A free variable counts by its name."""
    term, bound = bare(term), bound or {}
    if isinstance(term, Var):
        return bound.get(term.name, term.name)
    if isinstance(term, Num):
        return term.value, outline(term.sort, bound, depth)
    if isinstance(term, Lambda):
        body = outline(term.body, {**bound, term.variable.name: depth}, depth + 1)
        return "fun", outline(term.variable.sort, bound, depth), body
    head = outline_of_notion(term.head) if isinstance(term, App) else "apply"
    return head, *(outline(child, bound, depth) for child in term.children)


def outline_of_notion(notion: Notion) -> Hashable:
    if isinstance(notion, Projection):
        return _of_declaration(notion.structure), notion.field.name
    if isinstance(notion, Opaque):
        # A user's constant may have the name of one of Mathlib's.
        return notion.name, notion.is_written
    return _of_declaration(notion) if isinstance(notion, Definition | Structure) else notion


@lru_cache(maxsize=1024)
def _of_declaration(declaration: Definition | Structure) -> Hashable:
    if isinstance(declaration, Definition):
        return "def", len(declaration.parameters), _closed(declaration.parameters, declaration.body)
    conditions = lam(*declaration.fields, And(TRUE, *declaration.conditions))
    return "structure", tuple(f.name for f in declaration.fields), _closed(declaration.parameters, conditions)


def _closed(parameters: Sequence[Var], body: Term) -> Hashable:
    """The implicit parameters are taken in the order in which they appear, whichever way they were listed."""
    function = lam(*parameters, body)
    return outline(lam(*function.free.values(), function))
