"""Integrals, masses and norms, whatever the kind of measure."""

from functools import reduce
from typing import Any

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import forall
from lemmalab.statements.core.rewriting import fresh
from lemmalab.statements.core.sorts import SetOf
from lemmalab.statements.core.terms import Term, Var
from lemmalab.statements.mathlib import measures as notions, sets
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import expands, meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, either
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended, to_real
from lemmalab.witnesses.library.carriers.filters import Filter
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.atomic import Atomic, masses_agree
from lemmalab.witnesses.library.measures.measure import (
    MASSES,
    ONE,
    ZERO,
    Density,
    Function,
    Measure,
    Predicate,
    integrable,
    integral,
)
from lemmalab.witnesses.numbers.effort import NoMethod


class AlmostEverywhere(Filter):
    def __init__(self, measure: Measure) -> None:
        super().__init__(measure.points)
        self.measure = measure

    def eventually(self, predicate: Predicate) -> Prop:
        return self.measure.almost_everywhere(predicate)


def normalised(measure: Measure) -> Measure:
    return measure.scaled(MASSES.inverse(measure.total()))


def is_probability(measure: Measure) -> Prop:
    return masses_agree(measure.total(), ONE)


def _sizes(function: Function, values: Carrier) -> Density:
    return function if values is MASSES else lambda x: Extended(values.norm(function(x)))


meaning(notions.ae)(lambda mu: AlmostEverywhere(mu))
meaning(notions.mass)(lambda mu, s: mu.mass(s))
meaning(notions.real_mass)(lambda mu, s: to_real(mu.mass(s)))
meaning(notions.INTEGRAL)(lambda f, mu, *, B: integral(mu, f, B))
meaning(notions.LOWER_INTEGRAL)(lambda f, mu: mu.lower_integral(f))
meaning(notions.average)(lambda mu, f, *, B: integral(normalised(mu), f, B))
meaning(notions.lower_average)(lambda mu, f: normalised(mu).lower_integral(f))
meaning(notions.Integrable)(lambda f, mu, *, B: integrable(mu, f, B))
meaning(notions.HasFiniteIntegral)(lambda f, mu, *, B: mu.lower_integral(_sizes(f, B)).is_finite)
meaning(notions.IsProbabilityMeasure)(is_probability)
meaning(notions.IsFiniteMeasure)(lambda mu: mu.total().is_finite)
meaning(notions.IsZeroOrProbabilityMeasure)(lambda mu: either(is_probability(mu), mu.total().is_zero))
meaning(notions.SigmaFinite)(lambda mu: mu.is_sigma_finite())


@expands(notions.IntegrableOn)
def _integrable_on(function: Term, members: Term, measure: Term) -> Term:
    return notions.Integrable(function, notions.restrict(measure, members))


@expands(notions.NoAtoms)
def _has_no_atoms(measure: Term) -> Term:
    (points,) = measure.sort.children
    point = fresh(Var("point", points), set(measure.free))
    return forall(point, Eq(notions.mass(measure, sets.singleton(point, SetOf(points))), 0))


@meaning(notions.SFinite)
def _is_s_finite(measure: Measure) -> Prop:
    if isinstance(measure, Atomic) or measure.is_sigma_finite() is True:
        return True
    raise NoMethod("cannot tell whether a measure is s-finite")


def _essential_bound(function: Function, measure: Measure, values: Carrier, *, is_upper: bool) -> Any:
    """Under the zero measure it is the bound of all numbers, which in ℝ is 0."""
    if values is not MASSES and values is not REALS:
        raise values.lacks("an essential bound")
    found = [function(atom.point) for atom in measure.atoms() if certain(atom.is_charged)]
    if not found:
        return values.top() if values is MASSES and not is_upper else values.numeral(0)
    return reduce(values.maximum if is_upper else values.minimum, found)


meaning(notions.essential_supremum)(lambda f, mu, *, B: _essential_bound(f, mu, B, is_upper=True))
meaning(notions.essential_infimum)(lambda f, mu, *, B: _essential_bound(f, mu, B, is_upper=False))


@meaning(notions.lp_norm)
def _lp_norm(function: Function, exponent: Extended, measure: Measure, *, B: Carrier) -> Extended:
    sizes = _sizes(function, B)
    if certain(exponent.is_top):
        largest: Extended = _essential_bound(sizes, measure, MASSES, is_upper=True)
        return largest
    power = exponent.finite
    if power == 0:
        return ZERO
    moment = measure.lower_integral(lambda x: MASSES.power(sizes(x), power, REALS))
    root = scalars.root(moment.real) if power == 2 else scalars.power(moment.real, scalars.divide(1, power))
    return MASSES.choose(exponent.is_zero, ZERO, Extended(root, moment.is_top))


meaning(notions.l2_norm)(lambda f, mu, *, B: _lp_norm(f, Extended(2), mu, B=B))


@meaning(notions.real_lp_norm)
def _real_lp_norm(function: Function, exponent: Extended, measure: Measure, *, B: Carrier) -> Scalar:
    norm = to_real(_lp_norm(function, exponent, measure, B=B))
    return scalars.choose(measure.is_measurable(function, B), norm, 0)


@meaning(notions.MemLp)
def _is_in_lp(function: Function, exponent: Extended, measure: Measure, *, B: Carrier) -> Prop:
    if B is MASSES or exponent.is_top is not False:
        is_finite = _lp_norm(function, exponent, measure, B=B).is_finite
    else:
        is_finite = exponent == ZERO or either(
            measure.is_integrable(lambda x: scalars.power(B.norm(function(x)), exponent.finite)),
            exponent.is_zero,
        )
    return both(measure.is_measurable(function, B), is_finite)
