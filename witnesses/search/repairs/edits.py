"""The edits that formalizers make, each with a cost that says how much of the statement it changes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import permutations

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.claims.sites import Site, assuming, sites_of
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import fresh
from lemmalab.statements.core.sorts import (
    INT,
    NAT,
    NNREAL,
    PROP,
    REAL,
    TYPE,
    Fin,
    Finset,
    Measure,
    SetOf,
    is_number,
)
from lemmalab.statements.core.terms import ARROW, App, Notion, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, measures, sets
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.witnesses.search.repairs.ladders import bounds, outwards

_MAX_PAIRED = 5
"""With more variables than this, conditions on pairs of them are too many to try."""


@dataclass(frozen=True)
class Edit:
    change: str
    milestone: Milestone


@dataclass(frozen=True)
class Remedy:
    """Ever stronger edits of one kind, of which the first that stands is wanted."""

    cost: float
    topics: frozenset[object]
    """Two repairs with a topic in common would say much the same."""
    steps: Sequence[Callable[[], Edit]]
    further: Sequence[float] = ()
    """What each step adds to the cost."""

    def cost_at(self, step: int) -> float:
        return self.cost + (self.further[step] if self.further else 0)


def remedies(milestone: Milestone, labels: Sequence[str]) -> list[Remedy]:
    """The cheapest first. `labels` are the clauses that fail."""
    sites = [site for site in sites_of(milestone) if site.label in (None, *labels)]
    variables = [binder for binder in milestone.given if isinstance(binder, Var)]
    found = [*_side_conditions(milestone, variables, sites)]
    for site in sites:
        with suppress(StatementError):
            found += [*_of_relation(site), *_of_whole_number(site), *_of_constant(site)]
    return sorted(found, key=lambda remedy: remedy.cost)


def _assumed(milestone: Milestone, *conditions: Term) -> Edit:
    return Edit(f"assume {', '.join(map(str, conditions))}", assuming(milestone, conditions))


def _replaced(site: Site, new: Term) -> Edit:
    """It is told by the term around it, as "2 by 1" would not say which 2."""
    olds, news = [site.term, *site.above[::-1]], site.edited(new)
    level = next((at for at, term in enumerate(olds) if term.sort == PROP or (term.free and at)), 0)
    if level > 1 and olds[level].sort == PROP:
        level -= 1
    level = 0 if site.term.free and not isinstance(site.term, Var) else level
    return Edit(f"replace {olds[level]} by {news[level]}", site.replaced_by(new))


def _edits_at(site: Site, cost: float, *terms: Term) -> Remedy:
    return Remedy(
        cost, frozenset([(site.place, site.path)]), [partial(_replaced, site, term) for term in terms]
    )


# Side conditions


def _side_conditions(
    milestone: Milestone, variables: Sequence[Var], sites: Sequence[Site]
) -> Iterator[Remedy]:
    def remedy(cost: float, *conditions: Term) -> Remedy:
        topics = frozenset(name for condition in conditions for name in condition.free)
        return Remedy(cost, topics, [partial(_assumed, milestone, *conditions)])

    names, numbers = {v.name for v in variables}, [v for v in variables if is_number(v.sort)]
    # A condition on a side of the conclusion could simply assume it.
    sides = {bare(side) for o in milestone.obligations if o.is_comparison for side in (o.lhs, o.rhs)}
    # The converse of a bound that is assumed would pin a variable to one value.
    assumed = (bare(hypothesis) for hypothesis in milestone.hypotheses.values())
    pinning = {ar.LE(*bound.children[::-1]) for bound in assumed if bound.is_a(ar.LE)}
    free = [v for v in numbers if v not in sides or not all(s == v or not s.free for s in sides)]
    defined = [c for site in sites for c in _where_defined(site.term) if c.free and c.free.keys() <= names]
    defined = [condition for condition in dict.fromkeys(defined) if not condition.open_locals]
    yield from (remedy(1, condition) for condition in defined)
    yield from [remedy(1.4, *defined)] if len(defined) > 1 else []
    for x in free:
        yield from (
            remedy(1, sign) for sign in ([0 < x] if x.sort in (NAT, NNREAL) else [ar.Ne(x, 0), 0 <= x, 0 < x])
        )
        for is_upper in (False, True):
            limits = [x <= c if is_upper else c <= x for c in bounds(is_upper, is_whole=x.sort in (NAT, INT))]
            steps = [partial(_assumed, milestone, limit) for limit in limits if limit not in pinning]
            # To leave out the first few cases is the commonest repair of a statement about whole numbers.
            yield Remedy(2.5 if is_upper else 1.45 if x.sort == NAT else 2, frozenset([x.name]), steps)
    if len(signed := [x for x in free if x.sort in (REAL, INT)]) > 1:
        yield from (remedy(1.5, *(sign(0, x) for x in signed)) for sign in (ar.at_most, ar.below))
    for x, y in permutations(variables, 2) if len(numbers) <= _MAX_PAIRED else ():
        if x.sort == y.sort and (is_number(x.sort) or x.sort.is_a(Fin)) and {x, y} != sides:
            yield from [remedy(1.3, ar.Ne(x, y))] if x.name < y.name else []
            yield from [remedy(2.2, x <= y)] if is_number(x.sort) and (x <= y) not in pinning else []
    for variable in variables:
        yield from (remedy(1.2, condition) for condition in _of_object(variable, variables))


def _where_defined(term: Term) -> Iterator[Term]:
    """What keeps an operation from its junk value."""
    if isinstance(term, App) and term.arguments and not term.is_partial:
        first, last = term.arguments[0], term.arguments[-1]
        if term.is_a(ar.DIVIDE, ar.QUOTIENT, ar.INVERSE) and is_number(last.sort):
            base = last.children[0] if last.is_a(ar.POWER, ar.CAST) else last
            yield ar.Ne(*base.children) if base.is_a(ar.SUBTRACT) and base.sort != NAT else ar.Ne(base, 0)
        elif term.is_a(fn.log, fn.sqrt):
            yield 0 < last if term.is_a(fn.log) else 0 <= last
        elif term.is_a(ar.SUBTRACT) and term.sort in (NAT, NNREAL):
            yield last <= first


def _of_object(variable: Var, variables: Sequence[Var]) -> Iterator[Term]:
    sort = variable.sort
    if sort == TYPE and "Fintype" in variable.classes:
        yield 0 < sets.type_card(variable)
    elif sort.is_a(SetOf, Finset):
        yield (sets.Nonempty if sort.is_a(SetOf) else sets.FinsetNonempty)(variable)
    elif sort.is_a(ARROW):
        source, target = sort.children
        i, j = (fresh(Var(name, source), {variable.name, *source.free}) for name in "ij")
        if is_number(target):
            yield from (logic.forall(i, sign(0, variable(i))) for sign in (ar.at_most, ar.below))
        if source.is_a(Fin):
            yield logic.forall(i, j, App(ar.EQ, variable(i), variable(j)), App(ar.EQ, i, j))
        if source == REAL:
            yield from (reading.notion(variable) for reading in readings_of("Continuous")[:1])
        yield from (measures.Integrable(variable, m) for m in variables if m.sort == Measure(source))


# Edits in place

_OPENED: dict[Notion, tuple[Notion, ...]] = {
    sets.Icc: (sets.Ioc, sets.Ico, sets.Ioo),
    sets.Ico: (sets.Ioo,),
    sets.Ioc: (sets.Ioo,),
    sets.Ici: (sets.Ioi,),
    sets.Iic: (sets.Iio,),
}


def _of_relation(site: Site) -> Iterator[Remedy]:
    term = site.term
    if term.is_a(ar.LE if site.is_assumed else ar.LT):
        yield _edits_at(site, 0.5, App(ar.LT if site.is_assumed else ar.LE, *term.children))
    if site.is_assumed and isinstance(term, App) and not term.is_partial:
        yield from (
            _edits_at(site, 0.6, App(opened, *term.children)) for opened in _OPENED.get(term.head, ())
        )
    if term.is_a(*ar.COMPARISONS) and term.children[0].sort in (NAT, INT) and not site.is_assumed:
        wide = REAL if any(part.is_a(ar.QUOTIENT) for part in term.subterms()) else INT
        if any(_truncates(part) for part in term.subterms()):
            yield _cast_earlier(site, 0.9, term.rebuilt([_cast_first(side, wide) for side in term.children]))


def _cast_earlier(site: Site, cost: float, new: Term) -> Remedy:
    """It is told in words, as casts are not printed."""
    edit = partial(Edit, f"cast before subtracting or dividing in {site.term}", site.replaced_by(new))
    return Remedy(cost, frozenset([(site.place, site.path)]), [edit])


def _truncates(term: Term) -> bool:
    return term.is_a(ar.QUOTIENT) or (term.is_a(ar.SUBTRACT) and term.sort == NAT)


def _cast_first(term: Term, sort: Term) -> Term:
    if term.is_a(ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.QUOTIENT):
        assert isinstance(term, App)
        return App(
            ar.DIVIDE if term.is_a(ar.QUOTIENT) else term.head, *(_cast_first(x, sort) for x in term.children)
        )
    return ar.coerce(term, sort)


def _of_whole_number(site: Site) -> Iterator[Remedy]:
    term = site.term
    if term.is_a(ar.CAST) and term.sort in (INT, REAL) and any(map(_truncates, term.children[0].subterms())):
        yield _cast_earlier(site, 0.8, _cast_first(term.children[0], term.sort))
    if isinstance(term, Var) and term.sort in (NAT, INT) and not site.is_assumed:
        yield from (_edits_at(site, 1.7, shifted) for shifted in (term + 1, term - 1))


def _of_constant(site: Site) -> Iterator[Remedy]:
    """An equation among the hypotheses says what is being spoken of, so its constants stay."""
    term, parent = site.term, site.above[-1] if site.above else site.term
    if site.is_assumed and any(above.is_a(ar.EQ) for above in site.above):
        return
    if is_number(term.sort) and (_is_fraction(term) or (isinstance(term, Num) and not _is_fraction(parent))):
        top, bottom, *_ = [*(part.value for part in term.children or [term] if isinstance(part, Num)), 1]
        value = Fraction(top) / (bottom or 1)
        # Inside a quotient, a fraction would read badly.
        is_whole = term.sort in (NAT, INT) or (value.denominator == 1 and parent.is_a(ar.DIVIDE, ar.NEGATE))
        yield from _ladders(site, value, lambda new: ar.coerce(new, term.sort), is_whole=is_whole)
    elif not site.is_assumed and term.sort == REAL and _takes_a_factor(site):
        yield from _ladders(site, Fraction(1), lambda factor: _times(factor, term), is_whole=False, cost=1.5)


def _is_fraction(term: Term) -> bool:
    return term.is_a(ar.DIVIDE) and all(isinstance(part, Num) for part in term.children)


def _ladders(
    site: Site, value: Fraction, written: Callable[[Fraction], Term], *, is_whole: bool, cost: float = 1.3
) -> Iterator[Remedy]:
    """A constant that moves by the factor e costs as much more as a side condition does in all."""
    for ladder in outwards(value, is_whole=is_whole):
        further = [abs(math.log(new / value)) if value else 1 + float(new) for new in ladder]
        yield replace(_edits_at(site, cost, *map(written, ladder)), further=further)


def _takes_a_factor(site: Site) -> bool:
    """The bound as a whole, or the rate: the first variable in an exponent."""
    if site.above and site.above[-1].is_a(ar.LE, ar.LT):
        return bool(site.term.free) and site.path[-1] == 1
    exponentials = [term for term in site.above if term.is_a(fn.exp)]
    return bool(exponentials) and site.term == next(iter(exponentials[-1].free.values()), None)


def _times(factor: Fraction, term: Term) -> Term:
    scaled = term if factor.numerator == 1 else factor.numerator * term
    return scaled if factor.denominator == 1 else scaled / factor.denominator
