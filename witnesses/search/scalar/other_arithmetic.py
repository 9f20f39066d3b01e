"""The other reading of a statement's whole-number arithmetic: Lean's if it is the paper's, and back."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import App, Notion, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn

_BINARY = (ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE, ar.MIN, ar.MAX, *ar.COMPARISONS)
_ROUNDINGS = (fn.floor, fn.ceiling)


def truncates(obligation: Obligation) -> bool:
    """Whether it is written in Lean's reading."""
    return any(
        (term.is_a(ar.SUBTRACT) and term.sort == NAT) or (term.is_a(ar.DIVIDE) and term.sort in (NAT, INT))
        for part in (obligation.claim, *obligation.hypotheses)
        for term in part.subterms()
    )


def reread(obligation: Obligation, *, as_lean: bool) -> Obligation | None:
    """None if it cannot be typed that way."""
    try:
        hypotheses = (logic.assume(h.name, _reread(h, as_lean, {})) for h in obligation.hypotheses)
        return replace(obligation, claim=_reread(obligation.claim, as_lean, {}), hypotheses=tuple(hypotheses))
    except StatementError:
        return None


def _reread(term: Term, as_lean: bool, indices: Mapping[str, Var]) -> Term:
    """Drop every cast, and let each operation take the narrowest sort that the reading allows."""
    term = bare(term)
    if isinstance(term, Num):
        return Num(term.value, NAT) if term.value.denominator == 1 else term
    if not isinstance(term, App):
        return indices.get(term.name, term) if isinstance(term, Var) else term
    if term.is_a(ar.CAST):
        return _reread(term.arguments[0], as_lean, indices)
    if term.is_a(fn.SUM, fn.PRODUCT):
        function = as_lambda(term.arguments[0])
        low, high = (_reread(end, as_lean, indices) for end in term.arguments[1:])
        low, high = (
            end if end.sort != REAL else way(end) for end, way in ((low, fn.ceiling), (high, fn.floor))
        )
        index = function.variable.with_sort(NAT if low.sort == high.sort == NAT else INT)
        body = _reread(function.body, as_lean, {**indices, index.name: index})
        return (fn.Sum if term.is_a(fn.SUM) else fn.Product)(body, (index, low, high))
    return _operation(term, [_reread(argument, as_lean, indices) for argument in term.arguments], as_lean)


def _operation(term: App, operands: list[Term], as_lean: bool) -> Term:
    if term.is_a(*_BINARY):
        widest = INT if term.is_a(ar.SUBTRACT) else REAL if term.is_a(ar.DIVIDE) else NAT
        return ar.operate(term.head, operands[0], operands[1], NAT if as_lean else widest)
    if term.is_a(*_ROUNDINGS) and operands[0].sort in (NAT, INT):
        return operands[0]
    if term.is_a(fn.to_nat) and operands[0].sort == NAT:
        return operands[0]
    builders: dict[Notion, Callable[..., Term]] = {
        ar.POWER: ar.power,
        ar.NEGATE: ar.negate,
        ar.ABS: ar.absolute,
        ar.INVERSE: ar.inverse,
        ar.QUOTIENT: ar.quotient,
        ar.REMAINDER: ar.remainder,
        logic.IF: logic.If,
    }
    return builders.get(term.head, term.head)(*operands)
