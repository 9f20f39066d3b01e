"""What the hypotheses ask of a function everywhere, so that its shapes can meet that by construction.

The hypotheses are checked all the same. So one that is not recognised here only makes the search slower.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, unfolded
from lemmalab.statements.core.rewriting import as_lambda, rewrite
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import App, Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import linear, sets
from lemmalab.statements.mathlib.calculus import convexity, derivatives, topology
from lemmalab.witnesses.domains.sorts.calculus.profiles import SMOOTH
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.calculus.spelt_out import ends_of_distance

_ORDERS = {
    **dict.fromkeys((linear.Continuous, linear.LipschitzWith, topology.UniformContinuous), 0),
    **dict.fromkeys((linear.Differentiable, derivatives.DifferentiableOver), 1),
    linear.TwiceSmooth: 2,
}
_BENDS = {
    **dict.fromkeys((convexity.ConvexOn, convexity.StrictConvexOn, convexity.StrongConvexOn), 1),
    **dict.fromkeys((convexity.ConcaveOn, convexity.StrictConcaveOn, convexity.StrongConcaveOn), -1),
}
_ZERO = Num(0, REAL)


class Demands(NamedTuple):
    order: int = -1
    """The k of 𝒞ᵏ."""
    is_bent: bool = False
    """Convex or concave."""
    floor: Term | None = None
    """Of its second derivatives."""
    ceiling: Term | None = None
    centre: Term | None = None
    """A point at which it is least or greatest."""
    is_spelt_out: bool = False
    """Whether some bound on its curvature is an inequality for all pairs of points."""

    @property
    def terms(self) -> tuple[Term | None, ...]:
        return self.floor, self.ceiling, self.centre


@lru_cache(maxsize=256)
def demands_on(name: str, goal: Goal | None) -> Demands:
    if goal is None:
        return Demands()
    reader = _Reader(name, goal)
    found = [d for _, part in goal.parts if (d := reader.demand(part)) and reader.is_ready(d)]
    # Convexity gives a tighter floor than a Lipschitz gradient does, and strong convexity a tighter one yet.
    found.sort(key=lambda demand: (not demand.is_bent, _ZERO in demand.terms))
    floor, ceiling, centre = (
        next((d.terms[place] for d in found if d.terms[place] is not None), None) for place in range(3)
    )
    is_bent = any(demand.is_bent for demand in found)
    least = 1 if is_bent and floor is not None and ceiling is not None else -1
    order = max([least, *(demand.order for demand in found)])
    return Demands(order, is_bent, floor, ceiling, centre, any(demand.is_spelt_out for demand in found))


def _curving(side: int, bound: Term, *, is_bent: bool) -> Demands:
    """Its curvature is at least the bound, or for the side −1 at most that."""
    return Demands(0, is_bent, floor=bound) if side > 0 else Demands(0, is_bent, ceiling=bound)


@dataclass(frozen=True)
class _Reader:
    name: str
    goal: Goal

    def is_ready(self, demand: Demands) -> bool:
        """What rests on the function itself has no value yet when its shape is chosen."""
        seen, pending = set[str](), [name for term in demand.terms if term is not None for name in term.free]
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                equations = self.goal.definers[name].equations if name in self.goal.definers else ()
                pending += [other for equation in equations for other in equation.part.free]
        return self.name not in seen and seen <= {variable.name for variable in self.goal.variables}

    def _is_it(self, term: Term) -> bool:
        return isinstance(variable := bare(term), Var) and variable.name == self.name

    def _argument(self, term: Term) -> Term | None:
        """The x of f x."""
        return bare(term.children[1]) if isinstance(term, Apply) and self._is_it(term.children[0]) else None

    def _slope_point(self, term: Term) -> Term | None:
        """The x of ∇f x, which may go by another name."""
        value = term = bare(term)
        if isinstance(term, Apply) and isinstance(head := bare(term.children[0]), Var):
            definer = self.goal.definers.get(head.name)
            value = term if definer is None else bare(definer.equations[0].value)
        is_slope = value.is_a(linear.gradient, derivatives.deriv) and self._is_it(value.children[0])
        return bare(term.children[-1]) if is_slope else None

    def demand(self, part: Term) -> Demands | None:
        claim = bare(part)
        if isinstance(claim, App) and isinstance(claim.head, Definition):
            return self.demand(unfolded(claim))
        if claim.is_a(logic.FORALL):
            found = self._spelt_out(claim)
            return found and found._replace(is_spelt_out=found.terms[:2] != (None, None))
        return self._named(claim) if isinstance(claim, App) and claim.arguments else None

    def _named(self, claim: App) -> Demands | None:
        first, last = claim.arguments[0], bare(claim.arguments[-1])
        if claim.is_a(linear.LipschitzWith) and self._slope_point(as_lambda(last).body) is not None:
            return Demands(floor=-ar.real(first), ceiling=ar.real(first))
        if not any(map(self._is_it, claim.arguments)):
            return None
        if claim.is_a(derivatives.ContDiff):
            times = bare(claim.arguments[1])
            is_top = any(part.is_a(sets.top) for part in times.subterms()) and not times.free
            return Demands(int(times.value) if isinstance(times, Num) else SMOOTH if is_top else 0)
        if not any(bare(argument).is_a(sets.everything) for argument in claim.arguments):
            return Demands(_ORDERS[claim.head]) if claim.head in _ORDERS else None
        if side := _BENDS.get(claim.head):
            modulus = claim.arguments[1] if claim.arguments[1].sort == REAL else _ZERO
            return _curving(side, modulus if side > 0 or modulus == _ZERO else -modulus, is_bent=True)
        return Demands(centre=last) if claim.is_a(convexity.IsMinOn, convexity.IsMaxOn) else None

    def _spelt_out(self, claim: Term) -> Demands | None:
        bound, guards = list[Term](), list[Term]()
        while claim.is_a(logic.FORALL, logic.IMPLIES):
            if claim.is_a(logic.IMPLIES):
                guards.append(claim.children[0])
                claim = bare(claim.children[1])
            else:
                function = as_lambda(claim.children[0])
                bound.append(function.variable)
                claim = bare(function.body)
        if claim.is_a(derivatives.DifferentiableAt) and not guards:
            return Demands(1) if self._is_it(claim.children[1]) and bare(claim.children[2]) in bound else None
        if not claim.is_a(ar.LE):
            return None
        terms = [*_signed_terms(claim.children[1], 1), *_signed_terms(claim.children[0], -1)]
        values = [(sign, point) for sign, term in terms if (point := self._argument(term)) is not None]
        if len(bound) > 2:
            return self._jensen(terms, values, bound, guards)
        if guards:
            return None
        if len(bound) == 1:
            others = [point for _, point in values if point != bound[0]]
            return Demands(centre=others[0]) if (len(terms), len(values), len(others)) == (2, 2, 1) else None
        return self._tangent(terms, values) or self._lipschitz_slope(claim)

    def _jensen(
        self,
        terms: list[tuple[int, Term]],
        values: list[tuple[int, Term]],
        bound: list[Term],
        guards: list[Term],
    ) -> Demands | None:
        """∀ x y t, f (t x + (1 − t) y) ≤ t f x + (1 − t) f y."""
        if len(terms) != 3 or len(values) != 1 or not values[0][1].is_a(ar.ADD):
            return None
        points = {p for _, term in terms for part in term.subterms() if (p := self._argument(part)) in bound}
        is_everywhere = all(point not in guard.subterms() for point in points for guard in guards)
        return _curving(-values[0][0], _ZERO, is_bent=True) if len(points) == 2 and is_everywhere else None

    def _tangent(self, terms: list[tuple[int, Term]], values: list[tuple[int, Term]]) -> Demands | None:
        """∀ x y, f x + ⟨∇f x, y − x⟩ + c ‖y − x‖² ≤ f y, or the reverse."""
        feet = [
            p for _, term in terms for part in term.subterms() if (p := self._slope_point(part)) is not None
        ]
        sides = [sign for sign, point in values if point not in feet]
        if (len(feet), len(values), len(sides)) != (1, 2, 1) or len(terms) > 4:
            return None
        if len(terms) == 3:
            return _curving(sides[0], _ZERO, is_bent=True)
        for sign, term in terms:
            if (factor := rewrite(term, _one_for_a_square)) != term and factor.sort == REAL:
                return _curving(sides[0], 2 * factor if sign != sides[0] else -2 * factor, is_bent=sign < 0)
        return None

    def _lipschitz_slope(self, claim: Term) -> Demands | None:
        """∀ x y, ‖∇f x − ∇f y‖ ≤ L ‖x − y‖."""
        small, large = map(bare, claim.children)
        limit, run = large.children if large.is_a(ar.MULTIPLY) else (Num(1, REAL), large)
        if large.sort != REAL or not ends_of_distance(run):
            return None
        ends = [self._slope_point(end) for end in ends_of_distance(small)]
        return Demands(floor=-limit, ceiling=limit) if ends and None not in ends else None


def _signed_terms(term: Term, sign: int) -> Iterator[tuple[int, Term]]:
    term = bare(term)
    if term.is_a(ar.ADD, ar.SUBTRACT):
        yield from _signed_terms(term.children[0], sign)
        yield from _signed_terms(term.children[1], sign if term.is_a(ar.ADD) else -sign)
    elif not (isinstance(term, Num) and term.value == 0):
        yield sign, term


def _one_for_a_square(term: Term) -> Term | None:
    if not (term.is_a(ar.POWER) and isinstance(times := bare(term.children[1]), Num) and times.value == 2):
        return None
    base = bare(term.children[0])
    return Num(1, REAL) if term.sort == REAL and (ends_of_distance(base) or base.is_a(ar.SUBTRACT)) else None
