"""The measures that a statement builds: point masses, images, products and mixtures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from lemmalab.statements.mathlib import measures as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import all_of, certain
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Euclidean, Functions
from lemmalab.witnesses.library.carriers.numbers import NATURALS, REALS
from lemmalab.witnesses.library.measures.atomic import (
    Atomic,
    Measures,
    atomic_if_known,
    point_mass,
    summed,
)
from lemmalab.witnesses.library.measures.draws import Draws
from lemmalab.witnesses.library.measures.integrals import is_probability
from lemmalab.witnesses.library.measures.laws.law import Gaussian, Law
from lemmalab.witnesses.library.measures.laws.line import uniform_like
from lemmalab.witnesses.library.measures.laws.named import Unless
from lemmalab.witnesses.library.measures.measure import MASSES, ONE, Atom, Function, Mapped, Measure, integral
from lemmalab.witnesses.library.measures.paths import paths
from lemmalab.witnesses.numbers.effort import NoMethod

meaning(notions.dirac)(lambda x, *, A: point_mass(A, x))
meaning(notions.counting)(lambda points: Atomic(points, (Atom(x, ONE, True) for x in points.listed())))
meaning(notions.restrict)(lambda mu, s: mu.restricted(s))
meaning(notions.with_density)(lambda mu, f: mu.weighted(f))
meaning(notions.first_marginal)(lambda rho, *, A: rho.mapped(lambda pair: pair[0], A))
meaning(notions.second_marginal)(lambda rho, *, B: rho.mapped(lambda pair: pair[1], B))
meaning(notions.sum_of_family)(lambda family, *, A, B: summed(A, [family(i) for i in B.listed()]))


@meaning(notions.push_forward)
def law_of(measure: Measure, function: Function, *, B: Carrier) -> Measure:
    if certain(measure.is_measurable(function, B)):
        return measure.mapped(function, B)
    current().junk("the image of a measure under a function that is not measurable = 0")
    return Atomic(B, ())


@meaning(notions.tilted)
def _tilted(measure: Measure, function: Function) -> Measure:
    total = integral(measure, lambda x: scalars.operation("exp", function(x)), REALS)
    return measure.weighted(lambda x: Extended(scalars.divide(scalars.operation("exp", function(x)), total)))


def _drawable(law: Measure) -> Measure:
    if isinstance(law, Unless):
        law = law.law if certain(law.is_valid) else law.degenerate
    if not certain(is_probability(law)):
        raise NoMethod("a product with a named law is known only for probability measures")
    return uniform_like(law) or law


def _always(law: Measure) -> Callable[[Scalar], Measure]:
    return lambda _: law


def _one_by_one(
    points: Carrier, factors: Sequence[Measure], joined: Callable[[Sequence[Any]], Any]
) -> Measure:
    """By Tonelli's theorem."""
    if not certain(all_of(factor.is_sigma_finite() for factor in factors)):
        raise NoMethod("a product is known only for σ-finite measures")

    def after(drawn: tuple[Any, ...]) -> Measure:
        factor = factors[len(drawn)]
        if len(drawn) == len(factors) - 1:
            return factor.mapped(lambda x: joined((*drawn, x)), points)
        return factor.mixed(lambda x: after((*drawn, x)), points)

    return after(())


def jointly(points: Carrier, factors: Sequence[Measure], joined: Callable[[Sequence[Any]], Any]) -> Measure:
    """The product of measures. `joined` makes one point of a point from each."""
    if any(isinstance(factor, Law | Unless) or uniform_like(factor) for factor in factors):
        rows = range(len(factors))
        draws = Draws(paths(REALS), [_always(_drawable(law)) for law in factors])
        return Mapped(draws, lambda outcome: joined([outcome((row, 0)) for row in rows]), points)
    parts = [part for part in map(atomic_if_known, factors) if isinstance(part, Atomic)]
    if len(parts) < len(factors):
        return _one_by_one(points, factors, joined)

    def atom(chosen: Sequence[Atom]) -> Atom:
        current().spend(len(chosen))
        weight = MASSES.product(each.weight for each in chosen)
        return Atom(joined([each.point for each in chosen]), weight, all_of(e.is_charged for e in chosen))

    total = ONE if all(part.known_total == ONE for part in parts) else None
    return Atomic(points, map(atom, product(*(part.atoms() for part in parts))), total)


meaning(notions.product_measure)(lambda mu, nu, *, result: jointly(result.points, [mu, nu], tuple))


@meaning(notions.product_of_family)
def _product_of_family(family: Function, *, result: Measures) -> Measure:
    tuples = result.points
    assert isinstance(tuples, Functions)
    return jointly(tuples, [family(index) for index in tuples.source.listed()], tuples.tabulated)


@meaning(notions.infinite_product)
def _infinite_product(family: Function, *, result: Measures) -> Measure:
    sequences = result.points
    assert isinstance(sequences, Functions)
    if not certain(for_all(sequences.source, lambda index: is_probability(family(index)))):
        current().junk("an infinite product of measures that are not all probabilities = 0")
        return Atomic(sequences, ())
    if sequences.source is not NATURALS:
        return _product_of_family(family, result=result)
    draws = Draws(paths(REALS), [remembering(lambda time: _drawable(family(time)))])
    return Mapped(draws, lambda outcome: lambda time: outcome((0, time)), sequences)


meaning(notions.bind)(lambda mu, f, *, B: atomic_if_known(mu).mixed(f, B))


@meaning(notions.standard_gaussian)
def _standard_gaussian(space: Carrier) -> Measure:
    """The coordinates of these spaces are orthonormal."""
    if space is REALS:
        return Gaussian(0, 1)
    if not (isinstance(space, Euclidean) and space.target is REALS):
        raise space.lacks("the standard Gaussian")
    return jointly(space, [Gaussian(0, 1)] * len(space.source.listed()), space.tabulated)
