"""Slips of the pen and of translation: a relation, an endpoint, an index, a cast, a sign, an order."""

from collections.abc import Iterator
from functools import partial

from lemmalab.statements.claims.sites import Site
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.sorts import INT, NAT, REAL, is_number
from lemmalab.statements.core.terms import App, Notion, Num, Term, Var
from lemmalab.statements.mathlib import sets
from lemmalab.witnesses.search.repairs.edits import (
    Edit,
    Remedy,
    lies_in_equation,
    ordered,
    replacing,
    topics_of,
)

_WEAK = {ar.LT: ar.LE, ar.GT: ar.GE}
_STRICT = {weak: strict for strict, weak in _WEAK.items()}
_REVERSED = {ar.LE: ar.GE, ar.GE: ar.LE, ar.LT: ar.GT, ar.GT: ar.LT}
_OPENED: dict[Notion, tuple[Notion, ...]] = {
    sets.Icc: (sets.Ioc, sets.Ico, sets.Ioo),
    sets.Ico: (sets.Ioo,),
    sets.Ioc: (sets.Ioo,),
    sets.Ici: (sets.Ioi,),
    sets.Iic: (sets.Iio,),
}
_OPPOSITE = {ar.ADD: ar.SUBTRACT, ar.SUBTRACT: ar.ADD}
_ARITHMETIC = (ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE, ar.QUOTIENT, ar.NEGATE, ar.CAST, *ar.COMPARISONS)


def slips(site: Site) -> Iterator[Remedy]:
    term = site.term
    if isinstance(term, App) and not term.is_partial:
        yield from _in_hypothesis(site, term) if site.is_assumed else _in_claim(site, term)
        yield from _casts(site)
    if term.sort in (NAT, INT) and not site.is_assumed:
        yield from _shifts(site)


def _in_hypothesis(site: Site, term: App) -> Iterator[Remedy]:
    if term.head in _STRICT:
        yield replacing(site, 0.5, App(_STRICT[term.head], *term.children))
    for opened in _OPENED.get(term.head, ()):
        yield replacing(site, 0.6, App(opened, *term.children))


def _in_claim(site: Site, term: App) -> Iterator[Remedy]:
    head, operands = term.head, term.children
    if head in _WEAK:
        yield replacing(site, 0.5, App(_WEAK[head], *operands))
    if head in _REVERSED and all(operand.free for operand in operands):
        yield replacing(site, 2, App(_REVERSED[head], *operands))
    if head == ar.EQ and is_number(operands[0].sort) and all(operand.free for operand in operands):
        yield from (replacing(site, 2.6, App(relation, *operands)) for relation in (ar.LE, ar.GE))
    if head == logic.IFF:
        yield from (replacing(site, 2, logic.Implies(*pair)) for pair in (operands, operands[::-1]))
    if head in _OPPOSITE and term.free and term.sort in (INT, REAL, NAT):
        yield replacing(site, _loosely(site, 1.6), App(_OPPOSITE[head], *operands))
    if head in _OPPOSITE and isinstance(operands[1], Num) and lies_in_equation(site):
        yield replacing(site, 1.6, operands[0])
    if isinstance(head, Definition) and len(operands) > 1 and operands[-1].sort == operands[-2].sort:
        yield replacing(site, 1.6, App(head, *operands[:-2], operands[-1], operands[-2]))
    sides = operands if head == ar.EQ else (ordered(term) or ())[1:]
    for side in sides:
        if side.sort == REAL and side.free and not side.is_a(ar.ABS):
            yield replacing(
                site, _loosely(site, 1.6), term.rebuilt([abs(x) if x is side else x for x in operands])
            )


def _loosely(site: Site, cost: float) -> float:
    """Any edit may happen to loosen an inequality. One that makes an equation true is no accident."""
    return cost if lies_in_equation(site) else cost + 0.9


def _shifts(site: Site) -> Iterator[Remedy]:
    """An index, an exponent or an end of a range, or else a variable wherever it stands."""
    term, parent = site.term, site.above[-1]
    if not parent.is_a(*_ARITHMETIC, ar.POWER):
        varies = any(child.free and child.sort in (NAT, INT) for child in parent.children)
        cost = 1.25 if lies_in_equation(site) else 1.5 if varies else _loosely(site, 1.25)
    elif parent.is_a(ar.POWER) and term.free and site.path[-1] == 1:
        cost = _loosely(site, 1.25)
    elif isinstance(term, Var) and not parent.is_a(ar.ADD, ar.SUBTRACT):
        cost = _loosely(site, 1.7)
    else:
        return
    yield replacing(site, cost, _shifted(term, 1))
    if term != Num(0, NAT):
        yield replacing(site, cost, _shifted(term, -1))


def _shifted(term: Term, step: int) -> Term:
    """With the numerals added up, so that n + 1 becomes n, and not n + 1 - 1."""
    if isinstance(term, Num):
        return ar.coerce(term.value + step, term.sort)
    if term.is_a(*_OPPOSITE) and isinstance(offset := term.children[1], Num):
        term, step = term.children[0], step + int(offset.value if term.is_a(ar.ADD) else -offset.value)
    return term + step if step > 0 else term - (-step) if step < 0 else term


def _casts(site: Site) -> Iterator[Remedy]:
    term = site.term
    if term.is_a(ar.CAST) and term.sort in (INT, REAL) and _truncates(term.children[0]):
        yield _cast_earlier(site, 0.8, _cast_first(term.children[0], term.sort))
    if term.is_a(*ar.COMPARISONS) and term.children[0].sort in (NAT, INT) and _truncates(term):
        wide = REAL if any(map(_rounds, term.subterms())) else INT
        yield _cast_earlier(site, 0.9, term.rebuilt([_cast_first(side, wide) for side in term.children]))


def _cast_earlier(site: Site, cost: float, new: Term) -> Remedy:
    """It is told in words, as not every syntax prints a cast."""
    edit = partial(Edit, ("cast before subtracting or dividing in ", site.term), site.replaced_by(new))
    return Remedy(cost, topics_of(site), [edit])


def _rounds(term: Term) -> bool:
    return term.is_a(ar.QUOTIENT, ar.DIVIDE) and term.sort in (NAT, INT)


def _truncates(term: Term) -> bool:
    return any(_rounds(part) or (part.is_a(ar.SUBTRACT) and part.sort == NAT) for part in term.subterms())


def _cast_first(term: Term, sort: Term) -> Term:
    if isinstance(term, App) and term.is_a(ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.QUOTIENT, ar.DIVIDE):
        head = ar.DIVIDE if _rounds(term) and sort == REAL else term.head
        return App(head, *(_cast_first(operand, sort) for operand in term.children))
    if term.is_a(ar.POWER):
        return App(ar.POWER, _cast_first(term.children[0], sort), term.children[1])
    return ar.coerce(term, sort)
