"""The named laws and the mass functions, with what Mathlib makes of parameters that give no law."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from lemmalab.statements.mathlib import measures, probability as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, certain
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import BOOLEANS, NATURALS, PROPOSITIONS, REALS, indices
from lemmalab.witnesses.library.measures.atomic import Atomic, as_atomic, measures as measures_on, point_mass
from lemmalab.witnesses.library.measures.integrals import normalised
from lemmalab.witnesses.library.measures.laws.counts import Geometric, NegativeBinomial, Poisson
from lemmalab.witnesses.library.measures.laws.law import Gaussian, Law
from lemmalab.witnesses.library.measures.laws.line import Cauchy, Gamma, Pareto, TwoIntervals, Uniform
from lemmalab.witnesses.library.measures.measure import MASSES, ONE, Atom, Density, Measure, RealFunction
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

LAWS: dict[str, type[Law]] = {
    law.name: law
    for law in (Gaussian, Uniform, TwoIntervals, Pareto, Gamma, Cauchy, Poisson, Geometric, NegativeBinomial)
}


class Unless(Measure):
    """A law with unknown parameters, or what Mathlib has in its place where they give none."""

    def __init__(self, law: Law, degenerate: Measure) -> None:
        super().__init__(law.points)
        self.law, self.degenerate, self.is_valid = law, degenerate, law.are_parameters_valid()

    def _either(self, values: Carrier, ask: Callable[[Measure], Any]) -> Any:
        return values.choose(self.is_valid, ask(self.law), ask(self.degenerate))

    def lower_integral(self, function: Density) -> Extended:
        found: Extended = self._either(MASSES, lambda case: case.lower_integral(function))
        return found

    def real_integral(self, function: RealFunction) -> Scalar:
        found: Scalar = self._either(REALS, lambda case: case.real_integral(function))
        return found

    def is_integrable(self, function: RealFunction) -> Prop:
        found: Prop = self._either(PROPOSITIONS, lambda case: case.is_integrable(function))
        return found

    def total(self) -> Extended:
        found: Extended = self._either(MASSES, lambda case: case.total())
        return found

    def coincides(self, other: Measure) -> Prop:
        is_same: Prop = self._either(PROPOSITIONS, lambda case: measures_on(self.points).equal(other, case))
        return is_same


def _or_else(law: Law, degenerate: Measure | None) -> Measure:
    is_valid = law.are_parameters_valid()
    if degenerate is not None and isinstance(is_valid, Node) and not current().is_closed(is_valid):
        return Unless(law, degenerate)
    if certain(is_valid):
        return law
    if degenerate is None:
        raise NoMethod(f"these parameters give no {law.name} law")
    return degenerate


def _gamma(shape: Scalar, rate: Scalar) -> Measure:
    return _or_else(Gamma(shape, rate), Atomic(REALS, ()) if shape == 1 else None)


meaning(notions.gaussian)(lambda m, v: _or_else(Gaussian(m, v), point_mass(REALS, m)))
meaning(notions.cauchy)(lambda x, width: _or_else(Cauchy(x, width), point_mass(REALS, x)))
meaning(notions.pareto)(lambda least, exponent: _or_else(Pareto(least, exponent), None))
meaning(notions.gamma_law)(_gamma)
meaning(notions.exponential)(lambda rate: _gamma(1, rate))
meaning(notions.poisson)(lambda rate: _or_else(Poisson(rate), point_mass(NATURALS, 0)))
meaning(notions.geometric)(lambda p, *, B: _or_else(Geometric(B.number(p)), point_mass(NATURALS, 0)))


def _by_chances(points: Carrier, chances: Iterable[tuple[Any, Scalar]]) -> Atomic:
    return Atomic.of(points, ((x, Extended(chance)) for x, chance in chances), ONE)


def _coin(points: Carrier, heads: Any, tails: Any, chance: Scalar) -> Atomic:
    return _by_chances(points, [(tails, scalars.subtract(1, chance)), (heads, chance)])


def _binomial(points: Carrier, trials: int, chance: Scalar) -> Atomic:
    current().spend(10 * trials)
    other = scalars.subtract(1, chance)
    return _by_chances(
        points,
        (
            (
                k,
                scalars.product(
                    [math.comb(trials, k), scalars.power(chance, k), scalars.power(other, trials - k)]
                ),
            )
            for k in range(trials + 1)
        ),
    )


meaning(notions.bernoulli)(lambda x, y, p, *, A, B: _coin(A, x, y, B.number(p)))
meaning(notions.binomial_law)(lambda n, p, *, B: _binomial(NATURALS, scalars.whole(n), B.number(p)))


@meaning(notions.uniform_on, notions.pmf_uniform_on)
def uniform_on(members: Members) -> Measure:
    atoms = (Atom(x, Extended(scalars.choose(counts, 1, 0)), counts) for x, counts in members.listed())
    return normalised(Atomic(members.carrier, atoms))


class Bundled(Carrier):
    """`ProbabilityMeasure` or `FiniteMeasure`. A value is its measure, and gives masses in ℝ≥0."""

    def __init__(self, kind: str, points: Carrier) -> None:
        self.points, self.name, self.is_normal = points, f"{kind} ({points.name})", kind != "FiniteMeasure"

    def equal(self, first: Measure, second: Measure) -> Prop:
        return measures_on(self.points).equal(first, second)

    def choose(self, condition: Prop, then: Measure, otherwise: Measure) -> Measure:
        return measures_on(self.points).choose(condition, then, otherwise)

    def call(self, value: Measure, argument: Any) -> Any:
        return value.mass(argument).real


class MassFunctions(Bundled):
    def call(self, value: Measure, argument: Any) -> Extended:
        return value.mass(Members.of(self.points, [argument]))


class OuterMeasures(Carrier):
    """Only those of mass functions have values here, and they are measures."""

    def __init__(self, points: Carrier) -> None:
        self.name = f"OuterMeasure ({points.name})"

    def call(self, value: Measure, argument: Members) -> Extended:
        return value.mass(argument)


meaning(notions.OuterMeasure)(lambda points: OuterMeasures(points))
meaning(notions.to_outer_measure)(lambda p: p)
_bundled, _mass_functions = lru_cache(maxsize=64)(Bundled), lru_cache(maxsize=64)(MassFunctions)
meaning(measures.ProbabilityMeasure)(lambda points: _bundled("ProbabilityMeasure", points))
meaning(measures.FiniteMeasure)(lambda points: _bundled("FiniteMeasure", points))
meaning(notions.PMF)(lambda points: _mass_functions("PMF", points))
meaning(notions.to_measure, notions.pmf_of_measure, measures.of_probability, measures.of_finite)(
    lambda mu: mu
)
meaning(notions.pmf_pure)(lambda x, *, A: point_mass(A, x))
meaning(notions.pmf_map)(lambda f, p, *, B: p.mapped(f, B))
meaning(notions.pmf_bind)(lambda p, f, *, B: as_atomic(p).mixed(f, B))
meaning(notions.pmf_support)(lambda p, *, A: Members.guarded(A, [(a.point, a.is_charged) for a in p.atoms()]))
meaning(notions.pmf_of_weights)(lambda f, *, A: Atomic.of(A, ((x, f(x)) for x in A.listed())))
meaning(notions.pmf_normalised)(lambda f, *, A: normalised(Atomic.of(A, ((x, f(x)) for x in A.listed()))))
meaning(notions.pmf_given)(lambda p, s: normalised(p.restricted(s)))
meaning(notions.pmf_bernoulli)(lambda p: _coin(BOOLEANS, True, False, p))
meaning(notions.pmf_binomial)(lambda p, n: _binomial(indices(scalars.whole(n) + 1), scalars.whole(n), p))
meaning(notions.pmf_uniform)(lambda points: uniform_on(Members(points, lambda _: True)))
