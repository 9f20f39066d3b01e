"""Rules for the integrals, L² norms and Wasserstein distances of the Langevin statements."""

from typing import Any

import sympy

from lemmalab.statements.claims.derivation import infimum, supremum
from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.definitions import Definition, unfolded
from lemmalab.statements.core.logic import And, lam
from lemmalab.statements.core.rewriting import match
from lemmalab.statements.core.sorts import NNREAL
from lemmalab.statements.core.terms import App, Lambda, Var
from lemmalab.statements.mathlib.functions import of_real
from lemmalab.statements.mathlib.linear import LipschitzWith, norm
from lemmalab.statements.mathlib.measures import Integrable, integral, lower_integral
from lemmalab.statements.papers.convex_a1.stability import quadratic_cost, rho
from lemmalab.statements.papers.convex_a2.constants import Sfun
from lemmalab.statements.papers.langevin import symbols as s
from lemmalab.statements.papers.langevin.inequalities import bias, l2
from lemmalab.statements.papers.langevin.setting import (
    first_marginal,
    has_lipschitz_constant,
    lipConst,
    second_marginal,
)
from lemmalab.witnesses.evaluation.evaluator import Closure, as_formula
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.papers.langevin import distances
from lemmalab.witnesses.papers.langevin.hypotheses import Function
from lemmalab.witnesses.papers.langevin.means import Random, mean, mean_gap
from lemmalab.witnesses.papers.langevin.processes import Diffusion, Driven, Y
from lemmalab.witnesses.papers.langevin.states import Distance, Equilibrium, Scheme
from lemmalab.witnesses.symbolic.formula import Array, Formula

witness = Witness()

_Z, _point, _shift = Var("Z", Y.sort), Var("point", s.State), Var("shift")
_SHIFTED_DISTANCE = lam(s.y, norm(s.y - _point) + _shift)
_mean_at_Y, _mean_under_pi = integral(s.omega, s.f(Y(s.omega)), s.P), integral(s.y, s.f(s.y), s.pi)


def _equilibrium(first: Random, second: Random) -> Equilibrium:
    if first.model != second.model or not isinstance(second.state, Equilibrium):
        raise NoMethod("a law is compared only with an invariant law of the same drift and noise")
    return second.state


def _are_random(*values: object) -> bool:
    return all(isinstance(value, Random) for value in values)


@witness.value(l2(Y(s.omega) - _point))
def _distance_to_point(Y: Random, point: Array, effort: Effort) -> Any:
    if not _are_random(Y):
        return NotImplemented
    return elementary.sqrt(mean(Y.model, Y.state, Distance(tuple(point), 2), effort))


@witness.value(l2(Y(s.omega) - _Z(s.omega)))
def _distance_on_one_path(Y: Driven, Z: Driven, effort: Effort) -> Any:
    if not (isinstance(Y, Driven) and isinstance(Z, Driven)):
        return NotImplemented
    first, second = (Y.state, Z.state) if isinstance(Z.state, Scheme) else (Z.state, Y.state)
    if (
        (Y.model, Y.motion) != (Z.model, Z.motion)
        or isinstance(first, Equilibrium)
        or not isinstance(second, Scheme)
    ):
        raise NoMethod(
            "a scheme is compared only with a process of the same drift, noise and Brownian motion"
        )
    return elementary.sqrt(distances.mean_square_gap(Y.model, first, second, effort))


@witness.value(l2(s.f(Y(s.omega))))
def _norm_of_image(f: Function, Y: Random, effort: Effort) -> Any:
    if not _are_random(Y):
        return NotImplemented
    if (shifted := _as_shifted_distance(f)) is not None:
        centre, shift = shifted
        first, second = (mean(Y.model, Y.state, Distance(tuple(centre), power), effort) for power in (1, 2))
        return elementary.sqrt(second + 2 * shift * first + shift**2)
    formula = as_formula(f, Y.model.dimension)
    square = Formula(limited(sympy.expand, formula.expression**2, deep=False), formula.dimension)
    return elementary.sqrt(mean(Y.model, Y.state, square, effort))


def _as_shifted_distance(function: Function) -> tuple[Array, Quantity] | None:
    """(p, k) if the statement's own text has the form |y − p| + k, whose square needs no computer algebra."""
    if not isinstance(function, Closure):
        return None
    body = function.term.body
    opened = unfolded(body) if isinstance(body, App) and isinstance(body.head, Definition) else body
    holes = match(_SHIFTED_DISTANCE, Lambda(function.term.variable, opened))
    if holes is None:
        return None
    return function.scope.value(holes["point"]), function.scope.value(holes["shift"])


@witness.value(*(lower_integral(s.y, of_real(norm(gap) ** 2), s.pi) for gap in (s.y - _point, _point - s.y)))
def _second_moment(pi: Random, point: Array, effort: Effort) -> Any:
    return mean(pi.model, pi.state, Distance(tuple(point), 2), effort) if _are_random(pi) else NotImplemented


@witness.value(_mean_at_Y)
def _mean_at(f: Function, Y: Random, effort: Effort) -> Any:
    return Y.mean(f, effort) if _are_random(Y) else NotImplemented


@witness.value(_mean_at_Y - _mean_under_pi)
def _mean_less_equilibrium(f: Function, Y: Random, pi: Random, effort: Effort) -> Any:
    if not (_are_random(Y, pi) and isinstance(pi.state, Equilibrium)):
        return NotImplemented
    return mean_gap(Y.model, Y.state, _equilibrium(Y, pi), as_formula(f, Y.model.dimension), effort)


@witness.value(bias.children[0])
def _difference_of_means(f: Function, pi: Random, pi_gamma: Random, effort: Effort) -> Any:
    gap = _mean_less_equilibrium(f, pi_gamma, pi, effort)
    return gap if gap is NotImplemented else -gap


_K = Var("K", NNREAL)
_integrable = Integrable(s.f, s.pi), Integrable(s.f, s.pi_gamma)


@witness.value(
    supremum(s.f, And(LipschitzWith(_K, s.f), *_integrable), bias),
    supremum(s.f, And(has_lipschitz_constant(s.f), lipConst(s.f) <= Var("K"), *_integrable), bias),
)
def _w1(K: Quantity, pi: Random, pi_gamma: Random, effort: Effort) -> Quantity:
    """Kantorovich–Rubinstein duality."""
    return K * distances.w1(pi.model, _equilibrium(pi_gamma, pi), _equilibrium(pi, pi_gamma), effort)


@witness.value(
    infimum(rho, And(Eq(first_marginal(rho), s.pi), Eq(second_marginal(rho), s.pi_gamma)), quadratic_cost)
)
def _w2(pi: Random, pi_gamma: Random, effort: Effort) -> Quantity:
    return elementary.sqrt(distances.square_w2(pi.model, pi.state, _equilibrium(pi, pi_gamma), effort))


@witness.value(Sfun(s.P, s.b, s.X, s.gamma))
def _largest_drift(b: Function, X: Diffusion, gamma: Quantity, effort: Effort) -> Quantity:
    if X.start is None or as_formula(b, X.model.dimension) != X.model.drift or gamma.sign() != 1:
        raise NoMethod("S is evaluated for the diffusion's own drift, over a positive time")
    return elementary.sqrt(distances.largest_square_drift(X.model, X.start, gamma, effort))
