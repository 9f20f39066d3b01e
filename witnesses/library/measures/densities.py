"""One measure against another: densities, and the divergence that is made of them."""

from __future__ import annotations

from typing import Any

from lemmalab.statements.mathlib import measures as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, deny
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import TOP, Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.measures.atomic import Atomic, as_atomic
from lemmalab.witnesses.library.measures.laws.law import Gaussian
from lemmalab.witnesses.library.measures.measure import Measure, Weighted
from lemmalab.witnesses.numbers.effort import NoMethod


def _charges(measure: Measure, point: Any) -> Prop:
    return deny(measure.almost_everywhere(lambda x: deny(measure.points.equal(x, point))))


@meaning(notions.AbsolutelyContinuous)
def _is_continuous(first: Measure, second: Measure) -> Prop:
    are_gaussian = isinstance(first, Gaussian) and isinstance(second, Gaussian)
    if are_gaussian or first is second or (isinstance(first, Weighted) and first.base is second):
        return True
    if not isinstance(first, Atomic) and isinstance(second, Atomic):
        return first.almost_everywhere(lambda x: _charges(second, x))
    return as_atomic(first).almost_everywhere(lambda x: _charges(second, x))


@meaning(notions.MutuallySingular)
def _are_singular(first: Measure, second: Measure) -> Prop:
    one, other = (second, first) if isinstance(second, Atomic) else (first, second)
    return as_atomic(one).almost_everywhere(lambda x: deny(_charges(other, x)))


@meaning(notions.HaveLebesgueDecomposition)
def _decomposes(first: Measure, second: Measure) -> Prop:
    if not certain(both(first.is_sigma_finite(), second.is_sigma_finite())):
        raise NoMethod("the Lebesgue decomposition is known only for σ-finite measures")
    return True


@meaning(notions.singular_part)
def _singular_part(first: Measure, second: Measure) -> Measure:
    _decomposes(first, second)
    return as_atomic(first).restricted(Members(first.points, lambda x: deny(_charges(second, x))))


@meaning(notions.density)
def _density(first: Measure, second: Measure, point: Any) -> Extended:
    _decomposes(first, second)
    if _charges(second, point) is False:
        raise NoMethod("a density has no definite value at a point of measure 0")
    masses = (as_atomic(measure).mass_at(point).real for measure in (first, second))
    return Extended(scalars.divide(*masses))


@meaning(notions.log_likelihood_ratio)
def _log_ratio(first: Measure, second: Measure, point: Any) -> Scalar:
    return scalars.operation("log", _density(first, second, point).real)


@meaning(notions.kl_divergence)
def _divergence(first: Measure, second: Measure) -> Extended:
    """Mathlib adds the difference of the total masses, so that it is never negative."""
    if isinstance(first, Gaussian) and isinstance(second, Gaussian):
        (m, v), (other_m, other_v) = first.parameters, second.parameters
        ratio, shift = scalars.divide(v, other_v), scalars.power(scalars.subtract(m, other_m), 2)
        parts = [ratio, -1, scalars.negate(scalars.operation("log", ratio)), scalars.divide(shift, other_v)]
        return Extended(scalars.divide(scalars.total(parts), 2))
    is_continuous = _is_continuous(first, second)
    if is_continuous is False:
        return TOP
    _decomposes(first, second)
    mean = first.real_integral(lambda x: _log_ratio(first, second, x))
    excess = scalars.subtract(second.total().real, first.total().real)
    return Extended(scalars.add(mean, excess), deny(is_continuous))
