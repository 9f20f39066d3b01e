"""Independence. Variables that rest on different draws have it by construction, and others are checked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from lemmalab.statements.mathlib import probability as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, either, unknown
from lemmalab.witnesses.grounding.quantifiers import closed_over
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.measures.algebras import (
    Algebra,
    Ambient,
    check_discrete,
    joined,
    observed,
    of_event,
)
from lemmalab.witnesses.library.measures.atomic import masses_agree
from lemmalab.witnesses.library.measures.draws import Draws
from lemmalab.witnesses.library.measures.integrals import is_probability
from lemmalab.witnesses.library.measures.measure import MASSES, Function, Measure
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

_UNDECIDED = "the independence of infinitely many variables could not be decided"


def _on_other_draws(first: Algebra, second: Algebra, measure: Measure) -> Prop:
    try:
        return isinstance(measure, Draws) and first.revealed().is_apart_from(second.revealed())
    except NoMethod:
        return False


def are_independent(first: Algebra, second: Algebra, measure: Measure) -> Prop:
    """The whole space must be independent of itself, so its mass is 0, 1 or ∞."""
    is_apart = _on_other_draws(first, second, measure)
    if is_apart is True:
        return True
    if isinstance(is_apart, Node):
        return either(is_apart, unknown("the independence of a variable from itself was not checked"))
    check_discrete(measure)
    if certain((total := measure.total()).is_top):
        raise NoMethod("independence under an infinite measure is not checked")

    def factorises(one: Members, other: Members) -> Prop:
        together = measure.mass(Members(measure.points, lambda x: both(one(x), other(x))))
        return masses_agree(together, MASSES.multiply(measure.mass(one), measure.mass(other)))

    almost = measure.almost_everywhere
    is_normal = either(is_probability(measure), total.is_zero)
    return is_normal is not False and both(
        is_normal, almost(lambda x: almost(lambda y: factorises(first.cell(x), second.cell(y))))
    )


def _are_mutually_independent(members: Sequence[Algebra], measure: Measure) -> Prop:
    """Each of all those before it."""
    return all_of(
        are_independent(joined(measure.points, members[:place]), member, measure)
        for place, member in enumerate(members)
        if place
    )


def is_spread_over_draws(family: Callable[[Any], Algebra], start: int) -> bool:
    """Whether from the start on each member takes the next draw of some rows, which no earlier one has."""
    step = current().fresh("nat")
    try:
        early = [family(index).revealed() for index in range(start)]
        late = family(scalars.add(step, start)).revealed()
    except (NoMethod, NeedsValue):
        return False
    firsts = {row: scalars.subtract(time, step) for row, time in late.draws}
    if (
        late.ends
        or len(firsts) < len(late.draws)
        or any(isinstance(first, Node) for first in firsts.values())
    ):
        return False
    return all(one.is_apart_from(other) is True for one, other in combinations(early, 2)) and all(
        row not in firsts or scalars.below(time, firsts[row]) is True
        for member in early
        for row, time in member.listed()
    )


def is_independent_family(family: Callable[[Any], Algebra], indices: Carrier, measure: Measure) -> Prop:
    """The empty product asks for a probability measure."""
    if (is_normal := is_probability(measure)) is False:
        return False
    if indices is not NATURALS:
        return both(is_normal, _are_mutually_independent([family(i) for i in indices.listed()], measure))
    start = current().horizon
    if isinstance(measure, Draws) and is_spread_over_draws(family, start):
        return True
    early = _are_mutually_independent([family(index) for index in range(start + 2)], measure)
    return both(
        is_normal,
        early,
        early is False or either(_is_trivial_from(start, family, measure), unknown(_UNDECIDED)),
    )


def _is_trivial_from(start: int, family: Callable[[Any], Algebra], measure: Measure) -> Prop:
    step, almost = current().fresh("nat"), measure.almost_everywhere
    try:
        late = family(scalars.add(step, start))
        return closed_over([step], almost(lambda x: almost(lambda y: late.same(x, y))))
    except NeedsValue:
        return False


def shown_by(function: Function, points: Carrier, values: Carrier) -> Algebra:
    return observed(points, function, Ambient(values))


meaning(notions.Indep)(are_independent)
meaning(notions.IndepSet)(lambda s, t, mu, *, A: are_independent(of_event(A, s), of_event(A, t), mu))
meaning(notions.IndepFun)(
    lambda f, g, mu, *, A, B, C: are_independent(shown_by(f, A, B), shown_by(g, A, C), mu)
)
meaning(notions.iIndep)(lambda family, mu, *, C: is_independent_family(family, C, mu))
meaning(notions.iIndepSet)(
    lambda family, mu, *, A, C: is_independent_family(lambda i: of_event(A, family(i)), C, mu)
)
meaning(notions.iIndepFun)(
    lambda family, mu, *, A, B, C: is_independent_family(lambda i: shown_by(family(i), A, B), C, mu)
)
