"""Values for Mathlib's notions of measure, on finite spaces and for densities in closed form."""

from collections.abc import Mapping
from typing import Any

import sympy

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import ENNREAL, Fn, variables
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.functions import exp, of_real
from lemmalab.statements.mathlib.measures import (
    AbsolutelyContinuous,
    Integrable,
    Measurable,
    SigmaFinite,
    density,
    integral,
    lower_integral,
    product_measure,
    tilted,
    with_density,
)
from lemmalab.statements.papers.renyi import vocabulary as mathlib
from lemmalab.statements.papers.renyi.setting import E, density_power, ell
from lemmalab.statements.papers.renyi.steps import D, X, mu, mu1, mu2, x
from lemmalab.witnesses.domains.instances import FUNCTION, LIST, Reader, number
from lemmalab.witnesses.evaluation.evaluator import as_formula
from lemmalab.witnesses.evaluation.operations import ONE, ZERO
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth, all_of, compare
from lemmalab.witnesses.papers.renyi import integrals
from lemmalab.witnesses.papers.renyi.measures import (
    NO_MASS,
    Clipped,
    Dirac,
    Finite,
    Gibbs,
    Ideal,
    MassOnly,
    Normal,
    Tilt,
    real_integral,
    value_at,
)
from lemmalab.witnesses.symbolic.formula import Formula

witness: Witness = Witness()

_g, _extended = Var("g", D.sort), Var("D", Fn(X, ENNREAL))
_low, _high, _total = variables("low high total")
_FINITE_SUM = "a finite sum"


def _read_measure(raw: Any, _: int) -> Finite | Normal:
    if not isinstance(raw, Mapping):
        weights = tuple(LIST.read(raw, 1))
        if any(weight.sign() == -1 for weight in weights):
            raise InputError("a weight cannot be negative")
        return Finite(weights)
    reject_unknown_keys(raw, ["mean", "variance"])
    law = Normal((number(raw.get("mean", 0)),), number(raw.get("variance", 1)))
    if law.variance.sign() != 1:
        raise InputError("the variance must be positive")
    return law


for _key in (mu, mu1, mu2, "weights"):
    witness.key(_key, Reader(_read_measure))
witness.key(D, Reader(lambda raw, _: (LIST if isinstance(raw, list | tuple) else FUNCTION).read(raw, 1)))
witness.default(mu)(lambda weights: weights)
witness.unwitnessed(Measurable(Var("g", Fn(X, Var("Y", X.sort)))), "measurability has no numerical meaning")


def _gibbs(measure: Any) -> Gibbs | None:
    return measure.gibbs if isinstance(measure, Normal) else measure if isinstance(measure, Gibbs) else None


def _weighted(measure: Any, exponent: Any) -> Gibbs:
    base = _gibbs(measure)
    if base is None:
        raise NoMethod("no method integrates this exponential")
    return base.times_exp(as_formula(exponent, base.exponent.dimension))


@witness.value(Measurable(D))
def _given_function(D: Any, mu: Any = None) -> Truth:
    if isinstance(D, Formula) != isinstance(mu, Normal) or (
        isinstance(mu, Finite) and len(D) != len(mu.weights)
    ):
        raise InputError("D: give one value for each weight of mu, or a formula in x1 if mu is a normal law")
    return Truth.shown(True, "a list or a formula is measurable")


@witness.value(SigmaFinite(mu))
def _sigma_finite(mu: Any) -> Truth:
    return Truth.shown(not mu.mass.is_infinite or None, "finite mass")


@witness.value(mathlib.length_on(mathlib.half_open(_low, _high)))
def _length(low: Quantity, high: Quantity) -> MassOnly:
    return MassOnly(elementary.maximum(high - low, 0))


@witness.value(product_measure(mu1, mu2))
def _product(mu1: Any, mu2: Any) -> MassOnly:
    return MassOnly(mu1.mass * mu2.mass)


@witness.value(mathlib.volume(E))
def _volume(d: Quantity) -> Gibbs:
    return Gibbs(Formula(sympy.S.Zero, int(d)))


@witness.value(with_density(mu, lam(x, of_real(exp(_g(x)) / _total))))
def _with_density(mu: Any, g: Any, total: Quantity) -> Gibbs | Finite:
    weighted = _weighted(mu, g)
    return NO_MASS if total.sign() in (-1, 0) else Gibbs(weighted.exponent, weighted.factor / total)


@witness.value(tilted(mu, _g))
def _tilted(mu: Any, g: Any) -> Finite | Gibbs:
    if isinstance(mu, Finite):
        weights = [weight * elementary.exp(value_at(g, point)) for point, weight in enumerate(mu.weights)]
        return Finite(tuple(weight / sum(weights, ZERO) for weight in weights))
    weighted = _weighted(mu, g)
    return Gibbs(weighted.exponent, weighted.factor / weighted.mass, True) if weighted.is_finite else NO_MASS


@witness.value(density(mu1, mu2, x))
def _density(mu1: Any, mu2: Any, x: Any) -> Any:
    if isinstance(mu1, Finite) and isinstance(mu2, Finite):
        return mu1.weight(x) / mu2.weight(x)
    if mu1 is NO_MASS:
        return mu1.mass
    top, bottom = _gibbs(mu1), _gibbs(mu2)
    if top is None or bottom is None:
        return NotImplemented
    return top.factor / bottom.factor * elementary.exp(top.log_weight(x) - bottom.log_weight(x))


@witness.value(mathlib.AlmostEqual(D, _g, mu))
def _almost_equal(D: Any, g: Any, mu: Any) -> Truth:
    points = mu.support if isinstance(mu, Finite) else Normal((ZERO,), ONE).probes
    truth = all_of(compare("eq", D(point), g(point)) for point in points)
    return truth if isinstance(mu, Finite) else all_of([Truth.sampled("a few points"), truth])


@witness.value(AbsolutelyContinuous(mu1, mu2))
def _absolutely_continuous(mu1: Any, mu2: Any) -> Any:
    if mu1 is NO_MASS or mu2 is NO_MASS:
        return Truth(mu1 is NO_MASS, NO_MASS.mass.origin)
    if isinstance(mu1, Dirac) and isinstance(mu2, Dirac):
        same = all_of(compare("eq", *pair) for pair in zip(mu1.point, mu2.point, strict=True))
        return Truth(same.holds, mu1.mass.origin)
    return (
        Truth.shown(True, "positive densities")
        if isinstance(mu1, Tilt) and isinstance(mu2, Tilt)
        else NotImplemented
    )


@witness.value(Eq(mu1, mu2))
def _same_law(mu1: Any, mu2: Any) -> Any:
    """Two laws of equal mass agree if the ratio of their densities is constant."""
    if mu1 is NO_MASS or mu2 is NO_MASS:
        return Truth(mu1 is mu2, NO_MASS.mass.origin)
    if not (isinstance(mu1, Tilt) and isinstance(mu2, Tilt | Gibbs)):
        return NotImplemented
    base, *others = (mu1.log_weight(point) - mu2.log_weight(point) for point in mu1.probes)
    pairs = [(mu1.mass, mu2.mass), *((elementary.exp(other - base), ONE) for other in others)]
    truths = [Truth.sampled("densities compared at a few points"), *(compare("eq", *pair) for pair in pairs)]
    return all_of(truths)._replace(sides=None)


def _oracle_pair(mu1: Any, mu2: Any, ell: Quantity) -> tuple[Clipped, Quantity] | None:
    """The clipped law, and the α for which the integral is ∫(dq̂/dπ)ᵅ dπ."""
    for clipped, ideal, alpha in ((mu1, mu2, ell), (mu2, mu1, 1 - ell)):
        if isinstance(clipped, Clipped) and isinstance(ideal, Ideal) and clipped.approximates(ideal):
            return clipped, alpha
    return None


def _power_measure(mu1: Any, mu2: Any, ell: Quantity) -> Gibbs:
    top, bottom = _gibbs(mu1), _gibbs(mu2)
    if top is None or bottom is None:
        raise NoMethod("no method integrates a power of the density of these two measures")
    exponent = ell.symbolic() * top.exponent.expression + (1 - ell).symbolic() * bottom.exponent.expression
    factor = elementary.rpow(top.factor / bottom.factor, ell) * bottom.factor
    return Gibbs(Formula(exponent, top.exponent.dimension), factor)


@witness.value(Integrable(lam(x, density_power(mu1, mu2, x)), mu2))
def _power_is_integrable(mu1: Any, mu2: Any, ell: Quantity) -> Truth:
    if isinstance(mu2, Finite) or mu1 is NO_MASS:
        return Truth.shown(True, _FINITE_SUM)
    pair = _oracle_pair(mu1, mu2, ell)
    finite = (
        pair[0].oracle.proposal.has_moment(1 - pair[1]) if pair else _power_measure(mu1, mu2, ell).is_finite
    )
    return Truth.shown(finite, "curvature of the exponent")


@witness.value(lower_integral(x, density(mu1, mu2, x) ** ell, mu2))
def _power_integral(mu1: Any, mu2: Any, ell: Quantity, effort: Effort) -> Any:
    if isinstance(mu2, Finite):
        return NotImplemented
    if mu1 is NO_MASS:
        return Quantity.infinity("arithmetic") if ell.sign() == -1 else elementary.rpow(mu1.mass, ell)
    if not _power_is_integrable(mu1, mu2, ell).holds:
        return Quantity.infinity("curvature of the exponent")
    pair = _oracle_pair(mu1, mu2, ell)
    return (
        integrals.power_integral(pair[0].oracle, pair[1], effort)
        if pair
        else _power_measure(mu1, mu2, ell).mass
    )


@witness.value(integral(x, density_power(mu1, mu2, x), mu2))
def _real_power_integral(mu1: Any, mu2: Any, ell: Quantity, effort: Effort) -> Any:
    value = _power_integral(mu1, mu2, ell, effort)
    return value if value is NotImplemented else real_integral(value)


@witness.value(lower_integral(x, _extended(x), mu))
def _finite_sum(D: Any, mu: Any, effort: Effort) -> Any:
    return mu.mean(D, effort) if isinstance(mu, Finite) else NotImplemented


@witness.value(Integrable(lam(x, exp(_g(x))), mu))
def _exponential_is_integrable(g: Any, mu: Any) -> Truth:
    if isinstance(mu, Finite):
        return Truth.shown(True, _FINITE_SUM)
    return Truth.shown(_weighted(mu, g).is_finite, "curvature of the exponent")


@witness.value(integral(x, exp(_g(x)), mu))
def _exponential_integral(g: Any, mu: Any) -> Any:
    return NotImplemented if isinstance(mu, Finite) else real_integral(_weighted(mu, g).mass)


@witness.value(Integrable(D, mu))
def _is_integrable(D: Any, mu: Any) -> Any:
    if isinstance(mu, Finite):
        return Truth.shown(True, _FINITE_SUM)
    if isinstance(mu, Normal) and as_formula(D, len(mu.centre)).expression.is_polynomial():
        return Truth.shown(True, "a polynomial under a normal law")
    raise NoMethod("integrability is decided for exponentials and polynomials")
