"""Quantifiers that spell out a limit or a bound, such as ∃ N, ∀ n ≥ N, …, as the notions that they are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda, substitute
from lemmalab.statements.core.sorts import INT, NAT, NNREAL, PNAT, REAL
from lemmalab.statements.core.terms import App, Lambda, Term, Var, bare
from lemmalab.statements.mathlib import bounds, filters, functions as fn, limits, linear, sets
from lemmalab.witnesses.grounding.meanings import expands
from lemmalab.witnesses.library.limits.limits import CONVERGES, LIMIT, STAYS_WITHIN

_UNBOUNDED = (NAT, PNAT, INT, REAL, NNREAL)


class _Rule(NamedTuple):
    """∀ variables, premises → conclusion."""

    variables: list[Var]
    premises: list[Term]
    conclusion: Term

    def without(self, *used: Term) -> Term:
        return logic.forall(*(p for p in self.premises if p not in used), self.conclusion)


def _conjuncts(claim: Term) -> list[Term]:
    claim = bare(claim)
    return (
        [part for side in claim.children for part in _conjuncts(side)] if claim.is_a(logic.AND) else [claim]
    )


def _rule(claim: Term, count: int) -> _Rule | None:
    """With just so many variables, none of which hides another name."""
    variables, premises, taken = list[Var](), list[Term](), set(claim.free)
    while (claim := bare(claim)).is_a(logic.IMPLIES) or (claim.is_a(logic.FORALL) and len(variables) < count):
        if claim.is_a(logic.IMPLIES):
            premises += _conjuncts(claim.children[0])
            claim = claim.children[1]
        else:
            function = as_lambda(claim.children[0])
            if function.variable.name in taken:
                return None
            taken.add(function.variable.name)
            variables.append(function.variable)
            claim = function.body
    return _Rule(variables, premises, claim) if len(variables) == count else None


def _is_order(claim: Term, small: Term | None, large: Term | None) -> bool:
    """None stands for anything. A cast between numbers that are unbounded changes nothing."""
    return claim.is_a(ar.LE, ar.LT) and all(
        wanted is None or _uncast(side) == wanted
        for side, wanted in zip(claim.children, (small, large), strict=True)
    )


def _uncast(term: Term) -> Term:
    term = bare(term)
    is_plain = term.is_a(ar.CAST) and term.sort in _UNBOUNDED and term.children[0].sort in _UNBOUNDED
    return _uncast(term.children[0]) if is_plain else term


def _after_large(witness: Var, body: Term) -> Term | None:
    """The one part of the body that says more than that the witness is large."""
    parts = _conjuncts(body)
    rest = [p for p in parts if not (_is_order(p, None, witness) and witness.name not in p.children[0].free)]
    return rest[0] if len(rest) == 1 and witness.sort in _UNBOUNDED else None


def _eventually(witness: Var, body: Term) -> Term | None:
    inner = _after_large(witness, body)
    rule = None if inner is None else _rule(inner, 1)
    if rule is None or (index := rule.variables[0]).sort not in _UNBOUNDED:
        return None
    guard = next((p for p in rule.premises if _is_order(p, witness, index)), None)
    if guard is None or witness.name in (claim := rule.without(guard)).free:
        return None
    return filters.Eventually(Lambda(index, claim), filters.atTop(index.sort))


def _gap(distance: Term) -> tuple[Term, Term] | None:
    distance = bare(distance)
    if isinstance(distance, App) and distance.head.name in ("Dist.dist", "dist"):
        return bare(distance.children[0]), bare(distance.children[1])
    if distance.is_a(ar.ABS, linear.norm) and (inner := bare(distance.children[0])).is_a(ar.SUBTRACT):
        return (bare(inner.children[0]), bare(inner.children[1])) if inner.sort not in (NAT, NNREAL) else None
    return None


def _cauchy(witness: Var, body: Term) -> Term | None:
    inner = _after_large(witness, body)
    rule = None if inner is None else _rule(inner, 2)
    if rule is None or len(rule.premises) != 2 or not rule.conclusion.is_a(ar.LE, ar.LT):
        return None
    first, second = rule.variables
    are_late = all(any(_is_order(p, witness, x) for p in rule.premises) for x in rule.variables)
    gap, width = _gap(rule.conclusion.children[0]), rule.conclusion.children[1]
    if not (are_late and gap and first.sort == second.sort == NAT and width.sort == REAL):
        return None
    one, other = gap if first.name in gap[0].free else gap[::-1]
    if {witness.name, second.name} & one.free.keys() or {
        witness.name,
        first.name,
        second.name,
    } & width.free.keys():
        return None
    is_same = substitute(one, {first.name: second}) == other
    return STAYS_WITHIN(Lambda(first, one), filters.atTop(NAT), width) if is_same else None


def _nearby(witness: Var, body: Term) -> Term | None:
    """∃ δ > 0, ∀ x, |x − a| < δ → …."""
    parts = _conjuncts(body)
    if (
        witness.sort != REAL
        or len(parts) != 2
        or parts[0] != (0 < witness)
        or not (rule := _rule(parts[1], 1))
    ):
        return None
    point = rule.variables[0]
    for guard in rule.premises if point.sort == REAL else ():
        gap = _gap(guard.children[0]) if _is_order(guard, None, witness) else None
        if gap and point in gap and witness.name not in (claim := rule.without(guard)).free:
            centre = gap[gap[0] == point]
            if centre.free.keys().isdisjoint((point.name, witness.name)):
                return filters.Eventually(Lambda(point, claim), filters.nhds(centre))
    return None


def _bounded(witness: Var, body: Term) -> Term | None:
    """∃ C, ∀ n, u n ≤ C, for a sequence."""
    inner = _after_large(witness, body)
    rule = None if inner is None else _rule(inner, 1)
    if rule is None or rule.variables[0].sort != NAT or not rule.conclusion.is_a(ar.LE, ar.LT):
        return None
    sides, index = tuple(map(bare, rule.conclusion.children)), rule.variables[0]
    is_upper = sides[1] == witness
    value, condition = sides[not is_upper], logic.And(logic.TRUE, *rule.premises)
    if sides[is_upper] != witness or witness.name in {*value.free, *condition.free}:
        return None
    if not is_upper and (inner is not bare(body) or witness.sort not in (REAL, INT)):
        return None
    values = sets.image(Lambda(index, value), fn.set_of(index, condition))
    return (bounds.BddAbove if is_upper else bounds.BddBelow)(values)


def _limit_parts(claim: Term) -> tuple[Term, Term, Term] | None:
    """The function, the filter and the point, of a limit as a number tends to ∞."""
    if not claim.is_a(limits.Tendsto):
        return None
    function, source, target = map(bare, claim.children)
    is_proper = source.is_a(filters.atTop) and source.children[0] in _UNBOUNDED
    if not (is_proper and target.is_a(filters.nhds)) or _may_be_any_space(target.sort):
        return None
    return function, source, bare(target.children[0])


def _may_be_any_space(sort: Term) -> bool:
    """In a bare topological space, a sequence can have several limits."""
    spaces = (part.classes for part in sort.free.values() if "TopologicalSpace" in part.classes)
    return any(not any(word in name for name in own for word in ("Order", "Add", "Ring")) for own in spaces)


def _some_limit(witness: Var, body: Term) -> Term | None:
    parts = _conjuncts(body)
    for part in parts:
        found = _limit_parts(part)
        if found and found[2] == witness and witness.name not in found[0].free:
            value = {witness.name: LIMIT(*found[:2])}
            return logic.And(CONVERGES(*found[:2]), *(substitute(p, value) for p in parts if p is not part))
    return None


def _some_sum(witness: Var, body: Term) -> Term | None:
    body = bare(body)
    is_plain = (
        body.is_a(limits.HasSum) and body.children[1] == witness and witness.name not in body.children[0].free
    )
    return limits.Summable(body.children[0]) if is_plain else None


def _readings(function: Lambda) -> Iterator[Term | None]:
    for idiom in (_some_limit, _some_sum, _eventually, _cauchy, _nearby, _bounded):
        yield idiom(function.variable, function.body)


@expands(logic.EXISTS)
def _existential(predicate: Term) -> Term | None:
    return next((term for term in _readings(as_lambda(predicate)) if term is not None), None)


@expands(logic.FORALL)
def _frequently(predicate: Term) -> Term | None:
    """∀ N, ∃ n ≥ N, …."""
    function = as_lambda(predicate)
    start, inner = function.variable, bare(function.body)
    if start.sort not in _UNBOUNDED or not inner.is_a(logic.EXISTS):
        return None
    later = as_lambda(inner.children[0])
    index, parts = later.variable, _conjuncts(later.body)
    rest = [part for part in parts if not _is_order(part, start, index)]
    if index.sort not in _UNBOUNDED or index.name == start.name or len(rest) in (0, len(parts)):
        return None
    claim = logic.And(*rest)
    return (
        None
        if start.name in claim.free
        else filters.Frequently(Lambda(index, claim), filters.atTop(index.sort))
    )


@expands(limits.Tendsto)
def _defines_its_limit(function: Term, source: Term, target: Term) -> Term | None:
    """So that the hypothesis aₙ → L gives L its value."""
    found = _limit_parts(limits.Tendsto(function, source, target))
    if found is None or not isinstance(found[2], Var) or found[2].name in function.free:
        return None
    return logic.And(CONVERGES(function, source), App(ar.EQ, found[2], LIMIT(function, source)))
