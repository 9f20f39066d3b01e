"""Terms as their authors type them: in the syntax of formulas, which is also that of the Python API."""

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import (
    App,
    Apply,
    Hypothesis,
    Labelled,
    Lambda,
    Local,
    Notion,
    Num,
    Term,
    Transparent,
    Var,
)
from lemmalab.statements.mathlib import functions as fn, measures
from lemmalab.statements.mathlib.index import python_name
from lemmalab.statements.syntax.text import numeral

_ATOM = 6
_INFIX: dict[Notion, tuple[str, int]] = {
    **{
        relation: (f" {sign} ", 1)
        for relation, sign in zip(ar.COMPARISONS, ("<=", "<", ">=", ">"), strict=False)
    },
    ar.ADD: (" + ", 2),
    ar.SUBTRACT: (" - ", 2),
    ar.MULTIPLY: ("*", 3),
    ar.SCALE: ("*", 3),
    ar.DIVIDE: ("/", 3),
    ar.QUOTIENT: (" // ", 3),
    ar.REMAINDER: (" % ", 3),
    ar.POWER: ("**", 5),
}
_INTEGRALS = (measures.INTEGRAL, measures.LOWER_INTEGRAL, measures.INTERVAL_INTEGRAL)
_CAPITALISED = (
    ar.EQ,
    ar.NE,
    ar.MIN,
    ar.MAX,
    logic.AND,
    logic.OR,
    logic.NOT,
    logic.IMPLIES,
    logic.IFF,
    logic.IF,
)


def source(term: Term, *, is_python: bool, level: int = 0) -> str:
    """In brackets if it binds less tightly than `level`."""
    shown, strength = _Writer(is_python).shown(term)
    return shown if strength >= level else f"({shown})"


def as_claim(milestone: Milestone) -> str:
    """The conclusion, then a line for each hypothesis."""
    hypotheses = (source(b.body, is_python=False) for b in milestone.given if isinstance(b, Hypothesis))
    return "\n".join(
        [source(milestone.conclusion, is_python=False), *(f"given {text}" for text in hypotheses)]
    )


def as_arguments(milestone: Milestone) -> str:
    """Those of `Milestone` that hold the statement."""
    binders = (
        f"Some({binder.variable.name})" if isinstance(binder, logic.Some) else source(binder, is_python=True)
        for binder in milestone.given
    )
    return f"given=[{', '.join(binders)}],\nconclusion={source(milestone.conclusion, is_python=True)},"


class _Writer:
    def __init__(self, is_python: bool) -> None:
        self.is_python = is_python

    def at(self, term: Term, level: int = 0) -> str:
        return source(term, is_python=self.is_python, level=level)

    def call(self, name: str, *arguments: Term | str) -> tuple[str, int]:
        return f"{name}({', '.join(x if isinstance(x, str) else self.at(x) for x in arguments)})", _ATOM

    def shown(self, term: Term) -> tuple[str, int]:
        if isinstance(term, Var | Local):
            return (term if isinstance(term, Var) else term.variable).name, _ATOM
        if isinstance(term, Num):
            is_plain = term.value.denominator == 1 or not self.is_python
            return (numeral(term), _ATOM) if is_plain else self.call("Fraction", f'"{numeral(term)}"')
        if isinstance(term, Hypothesis):
            return self.call("assume", f'"{term.name}"', term.body)
        if isinstance(term, Labelled):
            return self.call("clause", f'"{term.label}"', term.body)
        if isinstance(term, Transparent):
            return self.shown(term.body)
        if isinstance(term, Lambda):
            return self.call("lam", term.variable, term.body)
        if isinstance(term, Apply) or term.is_a(ar.COORDINATE):
            return self.call(self.at(term.children[0], _ATOM), term.children[1])
        assert isinstance(term, App)
        return self._application(term)

    def _application(self, term: App) -> tuple[str, int]:
        head, operands = term.head, term.arguments
        if head in _INFIX and not term.is_partial:
            sign, strength = _INFIX[head]
            left = self.at(operands[0], strength + (head == ar.POWER))
            # Python would divide two whole numbers itself, into a float.
            is_bare = (
                self.is_python
                and head in (ar.DIVIDE, ar.POWER)
                and not operands[0].free
                and not operands[1].free
            )
            left = f"real({self.at(operands[0])})" if is_bare and term.sort == REAL else left
            return left + sign + self.at(operands[1], strength + 1), strength
        if term.is_a(ar.CAST):
            is_truncated = any(part.is_a(ar.SUBTRACT) for part in operands[0].subterms()) and self.is_python
            return self.call("cast", operands[0]) if is_truncated else self.shown(operands[0])
        if term.is_a(ar.NEGATE):
            return "-" + self.at(operands[0], 4), 2
        if term.is_a(*logic.QUANTIFIERS, fn.SUM, fn.PRODUCT, fn.SUM_ALL, fn.PRODUCT_ALL):
            function = as_lambda(operands[0])
            if head in logic.QUANTIFIERS:
                return self.call(head.name, function.variable, function.body)
            limits = self.call("", function.variable, *operands[1:])[0] if operands[1:] else function.variable
            return self.call(head.name.removesuffix("All"), function.body, limits)
        if head in _INTEGRALS and not term.is_partial:
            function = as_lambda(operands[0])
            return self.call(python_name(head).lower(), function.variable, function.body, *operands[1:])
        name = head.name.capitalize() if head in _CAPITALISED else python_name(head)
        return self.call(name, *operands) if operands else (name, _ATOM)
