"""Propositions: connectives, quantifiers, hypotheses, clauses and `let`."""

from dataclasses import dataclass
from typing import TypeAlias

from sympy.core.symbol import Str

from lemmalab.statements.core.arithmetic import nested, term_of, unified
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import PROP, A, Fn
from lemmalab.statements.core.terms import (
    App,
    Hypothesis,
    Labelled,
    Lambda,
    Let,
    Local,
    Notion,
    Operand,
    Term,
    Var,
    operands_of,
)

_p, _q, _predicate = Var("p", PROP), Var("q", PROP), Var("predicate", Fn(A, PROP))
AND, OR, IMPLIES, IFF = (Notion(name, [_p, _q], PROP) for name in ("and", "or", "implies", "iff"))
NOT = Notion("not", [_p], PROP)
TRUE, FALSE = (Notion(name, [], PROP, latex=rf"\text{{{name.lower()}}}")() for name in ("True", "False"))
FORALL, EXISTS, EXISTS_UNIQUE = (
    Notion(name, [_predicate], PROP) for name in ("forall", "exists", "exists_unique")
)
EXISTS_LEAST = Notion("exists_least", [_predicate], PROP)
"""Prints as ∃. The pointwise form takes the least value that the variable can have."""
QUANTIFIERS = {FORALL: "∀", EXISTS: "∃", EXISTS_LEAST: "∃", EXISTS_UNIQUE: "∃!"}
IF = Notion("if", [_p, Var("then", A), Var("otherwise", A)], A)

Not, Iff, Implies = NOT, IFF, IMPLIES


@dataclass(frozen=True)
class Some:
    """In a list of binders: there exists."""

    variable: Var
    quantifier: Notion = EXISTS


Binder: TypeAlias = Term | Some


def And(first: Term, *others: Term) -> Term:
    return nested(AND, (first, *others))


def Or(first: Term, *others: Term) -> Term:
    return nested(OR, (first, *others))


def If(condition: Term, then: Operand, otherwise: Operand) -> Term:
    return App(IF, condition, *unified(then, otherwise))


def lam(*parts: Operand) -> Term:
    """The function of all but the last part, which is its body."""
    body = term_of(parts[-1])
    for variable in reversed(parts[:-1]):
        if not isinstance(variable, Var):
            raise StatementError(f"only a variable can be bound, not {variable}")
        for local in body.open_locals:
            if variable.name in local.free:
                raise StatementError(f"binding {variable} here would change what {local} stands for")
        body = Lambda(variable, body)
    return body


def let(name: str, value: Operand, *, lean: str = "", latex: str = "") -> Local:
    """A name for a value. List it among the binders, at the place where Lean should have it."""
    return Local(term_of(value), Str(name), Str(lean), Str(latex))


def assume(name: str, condition: Term, *, lean: str = "") -> Hypothesis:
    """A named hypothesis, which `ID.without_NAME` drops. Lean calls it `lean`."""
    return Hypothesis(_proposition(condition), Str(name), Str(lean))


def instance(name: str, condition: Term) -> Hypothesis:
    """A hypothesis that Lean takes in square brackets."""
    return assume(name, condition, lean=Hypothesis.INSTANCE)


def clause(label: str, claim: Term) -> Labelled:
    return Labelled(_proposition(claim), Str(label))


def forall(*parts: Binder) -> Term:
    """The last part under the others: variables, hypotheses, `let`s and `Some`s, in order."""
    body = parts[-1]
    if isinstance(body, Some):
        raise StatementError(f"∃ {body.variable} has nothing after it")
    for binder in reversed(parts[:-1]):
        if isinstance(binder, Some):
            body = binder.quantifier(lam(binder.variable, body))
        elif isinstance(binder, Var):
            body = FORALL(lam(binder, body))
        elif isinstance(binder, Local):
            body = Let(binder, body)
        else:
            body = IMPLIES(_proposition(binder), body)
    return body


def exists(*parts: Term) -> Term:
    return _quantified(EXISTS, parts)


def exists_unique(*parts: Term) -> Term:
    return _quantified(EXISTS_UNIQUE, parts)


def exists_least(*parts: Term) -> Term:
    """∃, for a variable that one part bounds from below and another from above."""
    return _quantified(EXISTS_LEAST, parts)


def conjuncts(claim: Term) -> list[Term]:
    return operands_of(claim, AND)


def _quantified(quantifier: Notion, parts: tuple[Term, ...]) -> Term:
    body = parts[-1]
    for variable in reversed(parts[:-1]):
        body = quantifier(lam(variable, body))
    return body


def _proposition(claim: Term) -> Term:
    if term_of(claim).sort != PROP:
        raise StatementError(f"{claim} : {term_of(claim).sort} is not a proposition")
    return claim
