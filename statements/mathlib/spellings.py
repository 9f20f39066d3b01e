"""How each scalar function is written outside Lean: in a formula, in sympy, and in other functions."""

from collections import ChainMap
from collections.abc import Callable
from typing import Any, NamedTuple

from lemmalab.statements.core.terms import App, Notion, Term, Var


class Spelling(NamedTuple):
    names: tuple[str, ...]
    """What a formula calls it. The first is the one that is printed."""
    in_sympy: Callable[..., Any] | None = None
    body: Term | None = None
    """Its value in other functions of its parameters, junk values included."""


LIBRARY_SPELLINGS: dict[Notion, Spelling] = {}
USER_SPELLINGS: dict[Notion, Spelling] = {}
"""Those of the witness in use."""
SPELLINGS = ChainMap(USER_SPELLINGS, LIBRARY_SPELLINGS)


def spelled(
    notion: Notion, names: str, in_sympy: Callable[..., Any] | None = None, body: Term | None = None
) -> Notion:
    LIBRARY_SPELLINGS[notion] = Spelling(tuple(names.split()), in_sympy, body)
    return notion


def argument_copies(term: Term) -> int:
    """How often its arguments stand in it, at most, once the function at its head is written out."""
    spelling = SPELLINGS.get(term.head) if isinstance(term, App) else None
    return 1 if spelling is None or spelling.in_sympy or spelling.body is None else _variables(spelling.body)


def _variables(body: Term) -> int:
    return isinstance(body, Var) or argument_copies(body) * sum(map(_variables, body.children))


def user_function_named(name: str) -> Notion | None:
    return next((notion for notion, spelling in USER_SPELLINGS.items() if name in spelling.names), None)
