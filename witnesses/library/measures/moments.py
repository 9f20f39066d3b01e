"""The moments of a random variable, and what is said of its law."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from lemmalab.statements.core.arithmetic import EQ
from lemmalab.statements.core.logic import And
from lemmalab.statements.core.terms import App, Term
from lemmalab.statements.mathlib import measures, probability as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import expands, meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, either
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended, to_real
from lemmalab.witnesses.library.carriers.members import Ends, interval
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.atomic import Atomic, agree, measures as measures_on
from lemmalab.witnesses.library.measures.integrals import is_probability, normalised
from lemmalab.witnesses.library.measures.laws.law import Gaussian
from lemmalab.witnesses.library.measures.measure import Function, Measure, RealFunction, integral
from lemmalab.witnesses.numbers.effort import NoMethod


def _mean(function: RealFunction, measure: Measure) -> Scalar:
    mean: Scalar = integral(measure, function, REALS)
    return mean


def _centred(function: RealFunction, measure: Measure) -> RealFunction:
    mean = _mean(function, measure)
    return lambda x: scalars.subtract(function(x), mean)


@meaning(notions.evariance)
def _extended_variance(function: RealFunction, measure: Measure) -> Extended:
    centred = _centred(function, measure)
    return measure.lower_integral(lambda x: Extended(scalars.power(centred(x), 2)))


@meaning(notions.covariance)
def _covariance(first: RealFunction, second: RealFunction, measure: Measure) -> Scalar:
    one, other = _centred(first, measure), _centred(second, measure)
    return _mean(lambda x: scalars.multiply(one(x), other(x)), measure)


@meaning(notions.moment)
def _moment(function: RealFunction, order: Scalar, measure: Measure) -> Scalar:
    return _mean(lambda x: scalars.power(function(x), order), measure)


def _exponential(function: RealFunction, rate: Scalar) -> RealFunction:
    return lambda x: scalars.operation("exp", scalars.multiply(rate, function(x)))


meaning(notions.variance)(lambda f, mu: to_real(_extended_variance(f, mu)))
meaning(notions.central_moment)(lambda f, n, mu: _moment(_centred(f, mu), n, mu))
meaning(notions.mgf)(lambda f, mu, t: _mean(_exponential(f, t), mu))
meaning(notions.cgf)(lambda f, mu, t: scalars.operation("log", _mean(_exponential(f, t), mu)))
meaning(notions.conditioned)(lambda mu, s: normalised(mu.restricted(s)))


@meaning(notions.HasSubgaussianMGF)
def _is_subgaussian(function: RealFunction, bound: Scalar, measure: Measure) -> Prop:
    """The variance is a necessary bound, and by Hoeffding's lemma a quarter of the squared range suffices."""

    def holds_at(t: Scalar) -> Prop:
        limit = scalars.operation("exp", scalars.product([Fraction(1, 2), bound, t, t]))
        tilt = _exponential(function, t)
        is_integrable = law.is_integrable(lambda x: scalars.operation("exp", scalars.multiply(t, x)))
        return both(is_integrable, scalars.at_most(_mean(tilt, measure), limit))

    if not certain(measure.is_measurable(function, REALS)):
        return False
    law = measure.mapped(function, REALS)
    if isinstance(law, Gaussian):
        return both(agree(law.parameters[0], 0), scalars.at_most(law.parameters[1], bound))
    if not isinstance(law, Atomic) or is_probability(law) is not True:
        return for_all(REALS, holds_at)
    square = _moment(function, 2, measure)
    necessary = both(agree(_mean(function, measure), 0), scalars.at_most(square, bound))
    gaps = (scalars.subtract(a.point, b.point) for a, b in combinations(law.atoms(), 2))
    ranges = [scalars.divide(scalars.power(gap, 2), 4) for gap in gaps]
    if necessary is False or (len(ranges) == 1 and agree(ranges[0], square) is True):
        return necessary
    sufficient = all_of(scalars.at_most(size, bound) for size in ranges)
    return both(necessary, sufficient is True or either(sufficient, for_all(REALS, holds_at)))


@expands(notions.HasLaw)
def _has_law(function: Term, law: Term, measure: Term) -> Term:
    return And(
        measures.AEMeasurable(function, measure), App(EQ, measures.push_forward(measure, function), law)
    )


@expands(measures.MeasurePreserving)
def _preserves(function: Term, measure: Term, image: Term) -> Term:
    return And(measures.Measurable(function), App(EQ, measures.push_forward(measure, function), image))


@meaning(notions.IdentDistrib)
def _have_one_law(first: Function, second: Function, one: Measure, other: Measure, *, B: Carrier) -> Prop:
    are_measurable = both(one.is_measurable(first, B), other.is_measurable(second, B))
    if not certain(are_measurable) or (first is second and one is other):
        return are_measurable
    return measures_on(B).equal(one.mapped(first, B), other.mapped(second, B))


class _DistributionFunctions(Carrier):
    name = "StieltjesFunction ℝ"


meaning(notions.Stieltjes)(_DistributionFunctions)
meaning(notions.stieltjes_at)(lambda function, x: function(x))


@meaning(notions.distribution_function)
def _distribution_function(measure: Measure) -> RealFunction:
    if not certain(is_probability(measure)):
        raise NoMethod("the distribution function is known only for a probability measure")
    return lambda x: measure.mass(interval(REALS, Ends(None, x))).real
