"""The register of what each notion means. The modules of `library/` fill it."""

import inspect
import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from lemmalab.statements.core.rewriting import substitute
from lemmalab.statements.core.terms import App, Notion, Term
from lemmalab.statements.mathlib.declaring import BODIES

_F = TypeVar("_F", bound=Callable[..., Any])


class Meaning(NamedTuple):
    function: Callable[..., Any]
    carriers: tuple[str, ...]
    """The names of its keyword-only parameters."""
    is_form: bool


_meanings: dict[Notion, Meaning] = {}


def meaning(*notions: Notion | Term) -> Callable[[_F], _F]:
    """The function takes the values of the notion's arguments, in order, and gives its value.

    Keyword-only parameters receive carriers: `result` that of the whole term, `sorts` those of the
    arguments, and any other name that of the sort variable which the notion calls so, such as `A`.
    It raises `NoMethod` where it has no way to the value, and never guesses.
    """
    return _registering(notions, is_form=False)


def form(*notions: Notion) -> Callable[[_F], _F]:
    """For a notion that must see its arguments as terms. The function compiles the whole application."""
    return _registering(notions, is_form=True)


def _registering(notions: tuple[Notion | Term, ...], *, is_form: bool) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        parameters = inspect.signature(function).parameters.values()
        carriers = tuple(p.name for p in parameters if p.kind is p.KEYWORD_ONLY and p.default is p.empty)
        for notion in notions:
            head = notion.head if isinstance(notion, App) else notion
            assert isinstance(head, Notion)
            if head in _meanings:
                raise ValueError(f"{head} has a meaning already")
            _meanings[head] = Meaning(function, carriers, is_form)
        return function

    return register


@cache
def import_all(package: str) -> None:
    """Each module of a register's package adds its entries as it is imported."""
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)


def meaning_of(notion: Notion) -> Meaning | None:
    import_all("lemmalab.witnesses.library")
    return _meanings.get(notion)


_expansions: dict[Notion, Callable[..., Term | None]] = {}


def expands(*notions: Notion) -> Callable[[_F], _F]:
    """The function takes the notion's arguments as terms, and gives a term that means the same, or None.

    It serves as the meaning where there is no other. The search also looks through it for quantifiers to
    open and for hypotheses that define a variable.
    """

    def register(function: _F) -> _F:
        _expansions.update(dict.fromkeys(notions, function))
        return function

    return register


def has_expansion(notion: Notion) -> bool:
    import_all("lemmalab.witnesses.library")
    return notion in _expansions or notion in BODIES


def expansion_of(term: App) -> Term | None:
    if term.head in BODIES and not term.is_partial:
        return substitute(BODIES[term.head], term.head.inferred(term.arguments))
    return (
        _expansions[term.head](*term.arguments) if has_expansion(term.head) and not term.is_partial else None
    )
