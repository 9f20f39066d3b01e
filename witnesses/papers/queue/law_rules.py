"""Values for the laws of the diffusion and of its chain, and for what is measured on them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.statements.mathlib.functions import of_real
from lemmalab.statements.mathlib.linear import enorm
from lemmalab.statements.mathlib.measures import dirac, lower_integral
from lemmalab.statements.papers.langevin.setting import IsStandardBrownian
from lemmalab.statements.papers.queue import chain, distances, model, processes
from lemmalab.statements.papers.queue.distances import first, second
from lemmalab.statements.papers.queue.model import g, noise, x, y
from lemmalab.statements.papers.queue.processes import B, Pr, X, eta, f, k, mu, nu, omega, semigroup, t
from lemmalab.witnesses.domains.instances import VECTOR
from lemmalab.witnesses.evaluation.operations import ONE, ZERO
from lemmalab.witnesses.evaluation.resolution import Ambient
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Grade, Quantity, method
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.papers.queue import isotropic, measures
from lemmalab.witnesses.papers.queue.exact import just_below
from lemmalab.witnesses.papers.queue.measures import (
    Law,
    Measure,
    OneStep,
    PointMass,
    chain_law,
    diffusion_law,
)
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.solvers import measurement
from lemmalab.witnesses.papers.queue.stability import has_invariant_law, safe_step
from lemmalab.witnesses.papers.queue.values import (
    field_of,
    grade_of,
    model_of,
    positive_float,
    rationals,
    small_power,
)
from lemmalab.witnesses.symbolic.formula import Array

witness = Witness()
witness.key("x", VECTOR)
_MAX_STEPS = 10**9


@dataclass(frozen=True)
class Semigroup:
    model: QueueModel

    def __call__(self, time: Quantity) -> Callable[[Array], PointMass | Law]:
        return lambda start: diffusion_law(self.model, start, time)


@dataclass(frozen=True, eq=False)
class Solution:
    model: QueueModel
    start: Array


witness.choice(semigroup, processes.IsTransitionFunction(g, noise, semigroup))(
    lambda M: Semigroup(model_of(M))
)
witness.choice(mu, processes.IsInvariant(semigroup, mu))(lambda semigroup: Law(semigroup.model))
witness.choice(B, IsStandardBrownian(Pr, B))(lambda: Ambient())
witness.choice(X, processes.SolvesSDE(g, noise, B, X, x))(lambda M, x: Solution(model_of(M), x))
witness.default(nu)(lambda x: PointMass(x))
witness.value(dirac(x))(lambda x: PointMass(x))
witness.produces(chain.eta0)(lambda M: Quantity.of(safe_step(model_of(M))))
witness.unwitnessed(chain.strong_feller, "continuity has no numerical meaning; it follows from `lipschitz`")


@witness.produces(model.c)
def mixing_rate(M: Any) -> Quantity:
    """Well below the slower regime's rate, which for one phase is itself below the spectral gap."""
    return Quantity.of(just_below(model_of(M).slowest_rate / 3, digits=2))


@witness.produces(chain.factor)
def contraction_factor(c1: Quantity, eta: Quantity) -> Quantity:
    """So near 1 that it serves whenever the step contracts noticeably."""
    return 1 - elementary.minimum(c1 * eta, 1) / 1000


@witness.value(processes.dual_action(semigroup, t, nu))
def law_at_time(semigroup: Semigroup, t: Quantity, nu: PointMass) -> PointMass | Law:
    return semigroup(t)(nu.point)


@witness.value(processes.em_step(g, noise, eta, x))
def one_step(M: Any, eta: Quantity, x: Array) -> Measure:
    if eta.sign() == 0:
        return PointMass(x)
    positive_float(eta, "step")
    return OneStep(model_of(M), eta, x)


@witness.value(processes.em_operator(g, noise, eta, f, x))
def mean_after_one_step(M: Any, eta: Quantity, f: Any, x: Array, effort: Effort) -> Any:
    return one_step(M, eta, x).mean(f, effort)


@witness.value(processes.em_law(g, noise, eta, nu, k))
def law_after_steps(M: Any, eta: Quantity, nu: PointMass, k: Quantity) -> PointMass | Law:
    if int(k) > _MAX_STEPS and not model_of(M).is_isotropic:
        raise NoMethod(f"the chain is followed for at most {_MAX_STEPS} steps")
    return chain_law(model_of(M), eta, nu.point, int(k))


@witness.value(chain.has_one_invariant_law)
def is_stable(M: Any, eta: Quantity) -> Truth:
    holds, grade = has_invariant_law(model_of(M), rationals(eta))
    if holds is None:
        raise Undecided("cannot tell whether the chain is stable at this step")
    return Truth.shown(
        holds, "growth of the chain far from the origin", max(grade, grade_of(model_of(M), eta))
    )


@witness.choice(*chain.CHAIN_LAW)
def invariant_law_of_chain(M: Any, eta: Quantity) -> Law:
    step = positive_float(eta, "step")
    if not is_stable(M, eta).holds:
        raise Inadmissible("the chain has no invariant law at this step")
    return Law(model_of(M), step)


@witness.value(lower_integral(y, of_real(f(y)), mu))
def mean_of_positive_part(f: Any, mu: Measure, effort: Effort) -> Any:
    return mu.mean(f, effort, positive_part=True)


@witness.value(lower_integral(y, enorm(y) ** k, mu))
def norm_moment(k: Quantity, mu: PointMass | Law, d: Quantity, effort: Effort) -> Quantity:
    return measures.norm_moment(mu, np.full(int(d), ZERO), small_power(k), effort)


@witness.value(lower_integral(omega, enorm(chain.increment) ** k, Pr))
def increment_moment(X: Solution, t: Quantity, x: Array, k: Quantity, effort: Effort) -> Quantity:
    return measures.norm_moment(diffusion_law(X.model, X.start, t), x, small_power(k), effort)


@witness.value(lower_integral(omega, enorm(chain.local_error) ** k, Pr))
def local_error_moment(X: Solution, eta: Quantity, x: Array, k: Quantity, effort: Effort) -> Any:
    if list(x) != list(X.start):
        return NotImplemented
    law = diffusion_law(X.model, x, eta)
    if isinstance(law, PointMass) or not int(k):
        return ZERO ** int(k)
    if law.model.is_isotropic:
        return isotropic.local_error_moment(law, small_power(k))
    return measurement.local_error_moment(law, small_power(k), effort)


def _in_order(mu1: PointMass | Law, mu2: Law) -> tuple[PointMass | Law, Law]:
    """The law that is furthest from the diffusion's invariant one goes first."""
    return (mu2, mu1) if isinstance(mu1, Law) and mu1 == Law(mu1.model) else (mu1, mu2)


@witness.value(distances.wasserstein(first, second))
def wasserstein(mu1: PointMass | Law, mu2: Law, effort: Effort) -> Quantity:
    one, other = _in_order(mu1, mu2)
    if isinstance(one, PointMass):
        return measures.norm_moment(other, one.point, 1, effort)
    if one.model.is_isotropic and (one.model.dimension == 1 or one.start is None or effort.level == SEARCH):
        return isotropic.wasserstein(one, other)
    return measurement.wasserstein(one, other, effort)


@witness.value(distances.total_variation(first, second))
def total_variation(mu1: PointMass | Law, mu2: Law, effort: Effort) -> Quantity:
    one, other = _in_order(mu1, mu2)
    if isinstance(one, PointMass):
        return Quantity.of(2).using(method("a point mass against a density"))
    return measurement.total_variation(one, other, None, effort)


@witness.value(distances.weighted_variation(distances.weight, first, second))
def weighted_variation(V: Any, mu1: PointMass | Law, mu2: Law, effort: Effort) -> Any:
    one, other = _in_order(mu1, mu2)
    if isinstance(one, PointMass):
        return 2 + V(one.point) + other.mean(V, effort)
    field = field_of(V, other.model.dimension)

    def weight(points: Floats) -> Floats:
        return 1 + field(points)

    return measurement.total_variation(one, other, weight, effort)


@witness.value(chain.chance_of_ball)
def ball_probability(
    M: Any, eta: Quantity, x: Array, k: Quantity, y: Array, r: Quantity, effort: Effort
) -> Any:
    law = law_after_steps(M, eta, PointMass(x), k)
    if isinstance(law, PointMass) or r.sign() != 1:
        inside = isinstance(law, PointMass) and (r - measures.norm_moment(law, y, 1, effort)).sign() != -1
        return ONE if inside else ZERO
    return measures.ball_probability(law, y, r, effort)


@witness.value(chain.reaches_ball)
def reaches_ball(M: Any, eta: Quantity, x: Array, k: Quantity, y: Array, r: Quantity, effort: Effort) -> Any:
    """The chance may be far below any solver's error, so its sign comes from a bound kept in logarithms."""
    law = law_after_steps(M, eta, PointMass(x), k)
    if isinstance(law, PointMass) or r.sign() != 1:
        return NotImplemented
    least = Quantity.enclosed(
        measures.least_ball_probability(law, y, r), "a path that stays in the ball", Grade.NUMERICAL
    )
    chance = measures.ball_probability(law, y, r, effort)
    return Truth(least.sign() == 1 or None, least.origin, sides=(ZERO, elementary.maximum(least, chance)))
