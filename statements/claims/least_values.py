"""Remove an ∃ constant by giving it its least value.

With 0 ≤ c and an increasing g, some c has lhs ≤ c·k everywhere and g(c) ≤ rhs just when g(lhs/k) ≤ rhs
everywhere. That g increases and k ≥ 0 is read off their shapes and the hypotheses. Only the sign of a measure
of a function, such as its Lipschitz constant, is taken on trust.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from lemmalab.statements.claims.clauses import EXTENDED, Obligation
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, Primitive
from lemmalab.statements.core.rewriting import substitute
from lemmalab.statements.core.sorts import ENNREAL, NAT, NNREAL, REAL
from lemmalab.statements.core.terms import ARROW, App, Num, Term, Var, bare, operands_of
from lemmalab.statements.mathlib import functions as fn, linear

_ZERO, _TINY = Num(0, REAL), Num(1, REAL) / 10**40


def at_least_value(
    constant: Var, parts: Sequence[Obligation], context: Obligation
) -> list[Obligation] | None:
    """The obligations under ∃ `constant`, without it. None if they are not of the form above."""
    parts = [half for part in parts for half in _split_maximum(part, constant)]
    about = [part for part in parts if constant.name in part.claim.free]
    signs = [part for part in about if _is_sign(part.claim, constant)]
    bounds = [part for part in about if _is_upper_bound(part, constant) and _is_within(context, part)]
    needs = [part for part in about if part not in signs and part not in bounds]
    is_premised = any(constant.name in hypothesis.free for part in parts for hypothesis in part.hypotheses)
    if constant.sort != REAL or is_premised or not signs or len(bounds) != 1 or len(needs) != 1:
        return None
    if not all(_is_within(needs[0], sign) for sign in signs):
        return None
    derived = _derived(constant, needs[0], bounds[0], [s for s in signs if bare(s.claim).is_a(ar.LT)])
    if derived is None:
        return None
    return [new for part in parts for new in (derived if part is needs[0] else [part] * (part not in about))]


def _derived(
    constant: Var, need: Obligation, bound: Obligation, strict: Sequence[Obligation]
) -> list[Obligation] | None:
    factors = _cofactors(need, constant)
    if factors is None:
        return None
    room = substitute(bound.lhs, {constant.name: _ZERO}) < bound.rhs
    if not bound.existentials:
        # A g that is level at first, such as c·k where k = 0, needs no room.
        room = logic.Or(room, substitute(bound.claim, {constant.name: _TINY}))
    derived = [
        replace(s.noting(f"leave room for 0 < {constant}"), claim=room, label=need.label) for s in strict[:1]
    ]
    signs = _Signs(need.hypotheses)
    lhs = bare(need.lhs)
    least = EXTENDED(lhs) if lhs.sort == ENNREAL else lhs if signs.is_nonnegative(lhs) else ar.Max(lhs, 0)
    if not all(signs.is_nonnegative(factor) or _measures_a_function(factor) for factor in factors):
        return None
    if factors:
        divisor = reduce(ar.multiply, factors)
        least = least / divisor
        if not signs.is_positive(divisor):
            # The quotient would be a junk 0 just where no constant serves.
            claim = logic.Or(0 < divisor, lhs <= 0)
            derived.append(replace(need.noting(f"where {constant} has the factor 0"), claim=claim))
    claim = substitute(bound.claim, {constant.name: least})
    return [*derived, replace(need.noting(f"take the least {constant}"), claim=claim)]


def _measures_a_function(factor: Term) -> bool:
    factor = bare(factor)
    is_named = isinstance(factor, App) and isinstance(factor.head, Definition | Primitive)
    return is_named and [argument.sort.is_a(ARROW) for argument in factor.children] == [True]


def _split_maximum(part: Obligation, constant: Var) -> list[Obligation]:
    if not (bare(part.claim).is_a(ar.LE) and bare(part.lhs).is_a(ar.MAX) and constant.name in part.lhs.free):
        return [part]
    return [replace(part, claim=side <= part.rhs) for side in operands_of(bare(part.lhs), ar.MAX)]


def _is_within(inner: Obligation, outer: Obligation) -> bool:
    """Whether `inner` stands under every quantifier and hypothesis that `outer` does."""
    return (
        inner.variables[: len(outer.variables)] == outer.variables
        and inner.hypotheses[: len(outer.hypotheses)] == outer.hypotheses
        and len(inner.existentials) == len(outer.existentials)
    )


def _is_sign(claim: Term, term: Term) -> bool:
    """Whether it says 0 ≤ term or 0 < term."""
    claim = bare(claim)
    return claim.is_a(ar.LE, ar.LT) and claim.children == (_ZERO, term)


def _is_upper_bound(part: Obligation, constant: Var) -> bool:
    return (
        bare(part.claim).is_a(ar.LE)
        and constant.name not in part.rhs.free
        and _Signs(part.hypotheses).increases(part.lhs, constant)
    )


def _cofactors(need: Obligation, constant: Var) -> list[Term] | None:
    """The k₁, k₂… of lhs ≤ c·k₁·k₂…"""
    if not bare(need.claim).is_a(ar.LE):
        return None
    rhs = bare(need.rhs)
    factors = operands_of(rhs.children[0] if rhs.is_a(fn.of_real) else rhs, ar.MULTIPLY)
    others = [factor for factor in factors if factor != constant]
    is_linear = len(others) == len(factors) - 1
    return others if is_linear and not any(constant.name in t.free for t in (need.lhs, *others)) else None


class _Signs:
    """What is plain from the shape of a term, and from hypotheses such as 0 < γ."""

    def __init__(self, hypotheses: Sequence[Term]) -> None:
        self.facts = [fact for hypothesis in hypotheses for fact in logic.conjuncts(bare(hypothesis))]

    def is_positive(self, term: Term) -> bool:
        term = bare(term)
        if term.is_a(ar.ADD, ar.MULTIPLY, ar.DIVIDE, ar.INVERSE, fn.sqrt):
            is_plain = all(map(self.is_positive, term.children))
        elif term.is_a(ar.POWER):
            is_plain = self.is_positive(term.children[0])
        else:
            is_plain = term.is_a(fn.exp) or (isinstance(term, Num) and term.value > 0)
        return is_plain or any(fact.is_a(ar.LT) and _is_sign(fact, term) for fact in self.facts)

    def is_nonnegative(self, term: Term) -> bool:
        term = bare(term)
        if term.is_a(ar.ADD, ar.MULTIPLY, ar.DIVIDE, ar.INVERSE, ar.CAST):
            is_plain = all(map(self.is_nonnegative, term.children[: 1 if term.is_a(ar.CAST) else 2]))
        elif term.is_a(ar.POWER):
            base, exponent = term.children
            is_plain = self.is_nonnegative(base) or (isinstance(exponent, Num) and exponent.value % 2 == 0)
        else:
            is_plain = term.is_a(ar.ABS, fn.exp, fn.sqrt, linear.norm) or isinstance(term, Num)
        return is_plain or term.sort in (NAT, NNREAL) or any(_is_sign(fact, term) for fact in self.facts)

    def increases(self, term: Term, constant: Var) -> bool:
        """Whether the term is continuous and never falls as the constant rises from 0."""
        term = bare(term)
        if term == constant or constant.name not in term.free:
            return True
        if term.is_a(ar.ADD, ar.MIN, ar.MAX, fn.exp, fn.sqrt):
            return all(self.increases(child, constant) for child in term.children)
        if not term.is_a(ar.MULTIPLY, ar.DIVIDE, ar.POWER):
            return False
        signs, (first, second) = _Signs([*self.facts, 0 <= constant]), term.children
        is_fixed = term.is_a(ar.MULTIPLY) or constant.name not in second.free
        return is_fixed and all(
            signs.is_nonnegative(t) and self.increases(t, constant) for t in (first, second)
        )
