"""The type that an instance gives to a type variable, from its Lean text."""

import re
from collections.abc import Callable
from functools import cache

from lemmalab.statements.core import sorts
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.terms import App, Lambda, Notion, Num, Term, Var
from lemmalab.statements.mathlib.discrete.groups import alternating
from lemmalab.statements.mathlib.discrete.permutations import Perm
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.statements.mathlib.sets import belongs

_NUMBERS = {str(sort): sort for sort in (*sorts.NUMBERS, sorts.RAT, sorts.COMPLEX)}
_OPERATORS: dict[str, Callable[[Term, Term], Term]] = {"×": sorts.Pair, "→": sorts.Fn}


@cache
def sort_of_model(text: str) -> Term | None:
    """None if it is more than types applied to types and numerals, their products and functions."""
    words = re.findall(r"[()]|[^\s()]+", text)[::-1]
    try:
        return _product(words)
    except (LookupError, StatementError, TypeError):
        return None


def _product(words: list[str]) -> Term:
    """`words` is a stack, from which the closing bracket is taken too."""
    parts: list[Term | str] = []
    while words and (word := words.pop()) != ")":
        if word in _OPERATORS:
            return _OPERATORS[word](_applied(parts), _product(words))
        parts.append(_product(words) if word == "(" else word)
    return _applied(parts)


def _applied(parts: list[Term | str]) -> Term:
    head, *rest = parts
    arguments = [_applied([part]) for part in rest]
    if not isinstance(head, str):
        return head
    if head.isdecimal():
        return Num(int(head), sorts.NAT)
    if head == "EuclideanSpace":
        is_real = arguments[0] == sorts.REAL and arguments[1].is_a(sorts.Fin)
        return sorts.Vector(*arguments[1].children) if is_real else sorts.Euclidean(*arguments)
    if head == "Equiv.Perm":
        return Perm(*arguments)
    if head == "alternatingGroup":
        turn = Var("turn", Perm(*arguments))
        return sorts.Subtype(Lambda(turn, belongs(alternating(*arguments), turn)))
    if head in _NUMBERS:
        return _NUMBERS[head]
    notion: Notion = sorts.Fin if head == "Fin" else readings_of(head)[0].notion
    return App(notion, *arguments)
