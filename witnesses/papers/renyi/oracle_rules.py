"""Values for the terms that the theorems build from a potential: its laws, means and moments."""

from typing import Any

import numpy as np

from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import NNREAL
from lemmalab.statements.core.terms import Local, Term, Var, bare
from lemmalab.statements.mathlib.functions import exp
from lemmalab.statements.mathlib.linear import Differentiable, LipschitzWith, finrank, gradient
from lemmalab.statements.mathlib.measures import Integrable, integral, tilted
from lemmalab.statements.papers.renyi import parents, program, setting, steps
from lemmalab.statements.papers.renyi.setting import E, beta, f, m, mB, q, qhat, x
from lemmalab.witnesses.domains.instances import NATURAL
from lemmalab.witnesses.evaluation.operations import ONE, inner
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.papers.renyi import integrals
from lemmalab.witnesses.papers.renyi.arc_means import arc_mean
from lemmalab.witnesses.papers.renyi.measures import (
    NO_MASS,
    Clipped,
    Dirac,
    Ideal,
    Normal,
    Tilt,
    real_integral,
)
from lemmalab.witnesses.papers.renyi.oracle import oracle_of, proposal_of
from lemmalab.witnesses.papers.renyi.potential import gradient_of, is_confined, is_differentiable
from lemmalab.witnesses.symbolic.analysis.regularity import is_lipschitz_with, lipschitz_bound
from lemmalab.witnesses.symbolic.formula import Array, Formula

witness: Witness = Witness()
witness.key("d", NATURAL)
witness.value(finrank(E))(lambda d: d)
witness.value(setting.from_positive(beta), program.from_nonnegative(beta))(lambda beta: beta)
witness.value(gradient(f, x))(lambda f, x: gradient_of(f)(x))
witness.default(beta)(lambda f: lipschitz_bound(gradient_of(f)))

_RESOLVED_EXCESS = 1e-3
"""Above this excess, in units of B, a direct quadrature can tell the clipped mean from the mean."""


def _at_a_point(function: Local) -> Term:
    """The body of a `let` function, whose variable is then one more free variable of the pattern."""
    return bare(function)(x)


@witness.value(Differentiable(f))
def _differentiable(f: Formula) -> Truth:
    return Truth.shown(is_differentiable(f), "continuity of f and its gradient")


@witness.value(LipschitzWith(Var("K", NNREAL), gradient(f)))
def _lipschitz(K: Quantity, f: Formula) -> Truth:
    return Truth.shown(is_lipschitz_with(gradient_of(f), K), "bounds on the Hessian")


def _normal(centre: Array | tuple[Quantity, ...], variance: Quantity) -> Normal | Dirac:
    return Normal(tuple(centre), variance) if variance.sign() == 1 else Dirac(tuple(centre))


witness.value(setting.gaussian_at(x))(lambda x, eta: _normal(x, eta))
witness.value(setting.P)(lambda d, eta: _normal(np.full(int(d), 0 * ONE), eta))


@witness.value(setting.pi)
def _ideal_law(f: Formula, eta: Quantity, x0: Array) -> Any:
    base = _normal(x0, eta)
    if isinstance(base, Dirac):
        return base
    return Ideal(base, lambda point: -f(point), f) if is_confined(f, eta) else NO_MASS


@witness.value(qhat, tilted(q, program.clipped_mean))
def _clipped_law(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, effort: Effort) -> Any:
    oracle = oracle_of(f, eta, B, x0, xp)
    base = _normal(oracle.proposal.centre, eta)
    if isinstance(base, Dirac):
        return base
    return Clipped(base, lambda point: _clipped_mean(f, eta, B, x0, xp, point, effort), oracle)


@witness.value(tilted(q, parents.curried_mean))
def _unclipped_law(f: Formula, eta: Quantity, x0: Array, xp: Array, effort: Effort) -> Any:
    proposal = proposal_of(f, eta, x0, xp)
    base = _normal(proposal.centre, eta)
    if isinstance(base, Dirac):
        return base
    return (
        Tilt(base, lambda point: arc_mean(proposal, point, effort)) if proposal.has_moment(ONE) else NO_MASS
    )


@witness.value(tilted(qhat, steps.bias))
def _unbiased_law(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, effort: Effort) -> Any:
    base = _clipped_law(f, eta, B, x0, xp, effort)
    if isinstance(base, Dirac):
        return base
    if not base.oracle.proposal.has_moment(ONE):
        return NO_MASS
    return Tilt(base, lambda point: _bias(f, eta, B, x0, xp, point, effort))


@witness.value(m(x) - mB(x))
def _bias(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, x: Array, effort: Effort) -> Quantity:
    return oracle_of(f, eta, B, x0, xp).bias_and_excess(tuple(x), effort)[0]


@witness.value(_at_a_point(setting.V), program.excess)
def _excess(
    f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, x: Array, effort: Effort
) -> Quantity:
    return oracle_of(f, eta, B, x0, xp).bias_and_excess(tuple(x), effort)[1]


@witness.value(_at_a_point(mB), _at_a_point(program.clipped_mean))
def _clipped_mean(
    f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, x: Array, effort: Effort
) -> Quantity:
    proposal = proposal_of(f, eta, x0, xp)
    if f.dimension == 1 and B.sign() == 1:
        return arc_mean(proposal, tuple(x), effort, float(B))
    return arc_mean(proposal, tuple(x), effort) - _bias(f, eta, B, x0, xp, x, effort)


@witness.value(program.shift)
def _small_shift(
    f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, x: Array, effort: Effort
) -> Any:
    """Where clipping is rare, subtracting the two means would leave only rounding."""
    bias, excess = oracle_of(f, eta, B, x0, xp).bias_and_excess(tuple(x), effort)
    return NotImplemented if excess.ball > B.ball * _RESOLVED_EXCESS else -bias


_mean_weight = exp(parents.curried_mean(x))


@witness.value(Integrable(lam(x, _mean_weight), q))
def _mean_is_integrable(f: Formula, eta: Quantity) -> Truth:
    return Truth.shown(eta.sign() != 1 or is_confined(f, eta), "curvature of the exponent")


@witness.value(integral(x, _mean_weight, q))
def _mean_normalizer(f: Formula, eta: Quantity, x0: Array, xp: Array, effort: Effort) -> Quantity:
    """m(x) is ⟨∇f(x₊), x⟩ − f(x) up to a constant, which the quadrature at h supplies."""
    proposal = proposal_of(f, eta, x0, xp)
    centre = np.array(proposal.centre, object)
    constant = arc_mean(proposal, proposal.centre, effort) - inner(proposal.slope, centre) + f(centre)
    tangent = sum(slope.symbolic() * symbol for slope, symbol in zip(proposal.slope, f.symbols, strict=True))
    weighted = Normal(proposal.centre, eta).gibbs.times_exp(Formula(tangent - f.expression, f.dimension))
    return real_integral(weighted.mass * elementary.exp(constant))


def _moment_rules(size: Term, law: Term, *, of_bias: bool) -> None:
    growth = exp(Var("rate") * size) - 1

    @witness.value(Integrable(lam(x, growth), law))
    def is_finite(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, rate: Quantity) -> Truth:
        finite = integrals.has_exponential_moment(oracle_of(f, eta, B, x0, xp), rate)
        return Truth.shown(finite, "curvature of the exponent")

    @witness.value(integral(x, growth, law))
    def moment(
        f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, rate: Quantity, effort: Effort
    ) -> Quantity:
        oracle = oracle_of(f, eta, B, x0, xp)
        if not integrals.has_exponential_moment(oracle, rate):
            return real_integral(Quantity.infinity("curvature of the exponent"))
        return integrals.exponential_moment(oracle, rate, effort, of_bias=of_bias, clipped_law=law is qhat)


for _law in (q, qhat):
    _moment_rules(setting.V(x), _law, of_bias=False)
    _moment_rules(abs(m(x) - mB(x)), _law, of_bias=True)
