"""Name a subterm by its text, as `show` prints it, and write another in the same way."""

from __future__ import annotations

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import Definition, declarations_in
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.sorts import INT, NAT, REAL, TYPE
from lemmalab.statements.core.terms import (
    ARROW,
    ATOM,
    App,
    Local,
    Notion,
    Num,
    Operand,
    Term,
    Transparent,
    Var,
)
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.statements.syntax.formula_functions import is_function_name
from lemmalab.statements.syntax.parsing import Parser
from lemmalab.statements.syntax.text import text
from lemmalab.statements.syntax.tokens import plain_name, tokenize

_Words = tuple[str, ...]
_INVERSE = "†"
"""Stands for ⁻¹, which a formula would take for the power −1."""
_SUGGESTIONS = 3
_LONGEST = 2000
"""A longer text is no subterm that a person would type, and comparing it takes quadratic time."""


def _words(source: str) -> _Words:
    """Spaces do not count, nor does the choice between ^ and **, or α and alpha."""
    return tuple(token.text for token in tokenize(source.replace("⁻¹", _INVERSE))[:-1])


def as_terms(replacements: Mapping[Any, Operand | str], terms: Sequence[Term]) -> dict[Term, Operand]:
    """Replacements in which each text has become the subterms that print so, also inside definitions."""
    found: dict[Term, Operand] = {}
    for old, new in replacements.items():
        if not isinstance(old, str) and not isinstance(new, str):
            found[old] = new
            continue
        try:
            for term, home in _occurrences(old, terms):
                found[term] = _Quoting(new, term, home).whole() if isinstance(new, str) else new
        except InputError as error:
            raise StatementError(str(error)) from None
    return found


def _occurrences(old: Term | str, terms: Sequence[Term]) -> list[tuple[Term, Sequence[Term]]]:
    """Each with the terms whose variables are in scope there: the statement's, or a definition's."""
    definitions = [d for d in declarations_in(*terms) if isinstance(d, Definition)]
    homes = [terms, *([*definition.parameters, definition.body] for definition in definitions)]
    parts = {
        part: home
        for home in reversed(homes)
        for term in home
        for part in term.subterms()
        if part.sort != TYPE and (isinstance(part, Local) or not isinstance(part, Transparent))
    }
    if not isinstance(old, str):
        return [(old, parts.get(old, terms))]
    texts, wanted = {part: str(part) for part in parts}, _words(old)
    fitting = [part for part in parts if wanted in (words := _words(texts[part]), ("(", *words, ")"))]
    if not fitting:
        short = {shown for shown in texts.values() if len(shown) <= _LONGEST}
        nearest = difflib.get_close_matches(old[:_LONGEST], sorted(short), _SUGGESTIONS, cutoff=0)
        raise InputError(f"{old} is no subterm of the statement. The nearest are:\n  " + "\n  ".join(nearest))
    # A change of type is not printed, so several terms can share a text. People mean the real number.
    return [(part, parts[part]) for part in [part for part in fitting if part.sort == REAL] or fitting]


class _Quoting(Parser):
    """A formula that may also use the variables, notions and subterms that stand around the old term."""

    def __init__(self, source: str, old: Term, home: Sequence[Term]) -> None:
        parts = [part for term in [old, *home] for part in term.subterms()]
        variables = {plain_name(part.name): part for part in reversed(parts) if isinstance(part, Var)}
        super().__init__(
            source.replace("⁻¹", _INVERSE), variables, "lean" if old.sort in (NAT, INT) else "real"
        )
        self.wants_naturals = any(part.is_a(fn.nat_floor, fn.nat_ceiling) for part in parts)
        heads = (part.head for part in parts if isinstance(part, App))
        self.notions: dict[str, Notion] = {plain_name(h.name.rpartition(".")[2]): h for h in heads}
        self.quotes = {_words(str(part)): part for part in reversed(parts) if _is_quotable(part)}

    def atom(self) -> Term:
        term = self._operand()
        while term.sort.is_a(ARROW) and self.take("("):
            term = term(*self.arguments(")"))
        while self.take(_INVERSE):
            term = ar.inverse(term)
        return term

    def _operand(self) -> Term:
        ahead = tuple(token.text for token in self.tokens[self.place :])
        if words := max((w for w in self.quotes if ahead[: len(w)] == w), key=len, default=()):
            self.place += len(words)
            return self.quotes[words]
        name = self.next
        if name.text in self.notions and ahead[1] == "(" and not is_function_name(name.text):
            self.place += 2
            return self.notions[name.text](*self.arguments(")"))
        if self.take("‖"):
            inner = self.enclosed()
            self.expect("‖")
            return linear.norm(inner)
        if name.text in ("⌊", "⌈") and self.wants_naturals:
            self.place += 1
            inner, is_floor = self.enclosed(), name.text == "⌊"
            self.expect("⌋" if is_floor else "⌉")
            return (fn.nat_floor if is_floor else fn.nat_ceiling)(ar.real(inner))
        term = super().atom()
        if isinstance(term, Var) and name.kind == "name" and name.text not in self.variables:
            raise self.error(f"{name.text} is no variable here", name)
        return term


def _is_quotable(term: Term) -> bool:
    """What prints as a call or between bars. Operators are left to the parser, which knows their reach."""
    if isinstance(term, Local):
        return True
    is_plain = isinstance(term, Var | Num | Transparent) or term.sort == TYPE or term.is_a(ar.CAST)
    return not is_plain and text(term, ATOM) == text(term)
