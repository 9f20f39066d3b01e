"""The search finds a function that breaks a false statement, and none for its true twin."""

from fractions import Fraction as Q

import pytest

from lemmalab import (
    INT,
    NNREAL,
    REAL,
    Continuous,
    Differentiable,
    Eq,
    Fn,
    LipschitzWith,
    SetOf,
    Var,
    exp,
    forall,
    gradient,
    inner,
    integral,
    interval_integral,
    lam,
    log,
    norm,
    real,
    space,
    variables,
)
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.sorts import PROP
from lemmalab.statements.core.terms import Num
from lemmalab.statements.mathlib.calculus import convexity as cv, derivatives as dv, topology as tp
from lemmalab.statements.mathlib.calculus.integrals import volume
from lemmalab.statements.mathlib.functions import member
from lemmalab.statements.mathlib.measures import restrict
from lemmalab.statements.mathlib.sets import Icc, Ioi, Ioo, everything
from lemmalab.witnesses.domains.sorts.calculus.demands import demands_on
from lemmalab.witnesses.grounding.goals import goal_of
from tests.support.grounded_values import verdict_of

a, b, t, x, y, mu, M = variables("a b t x y mu M")
f, g = variables("f g", Fn(REAL, REAL))
E = space("E", ("NormedAddCommGroup", "InnerProductSpace ℝ", "CompleteSpace"))
F, G, L, S = Var("F", Fn(E, REAL)), Var("G", Fn(E, E)), Var("L", NNREAL), Var("S", SetOf(E))
X, Y, P = variables("X Y P", E)
h, j = Var("h", Fn(INT, INT)), Var("j", INT)
smooth = [E, F, L, 0 < L, Differentiable(F), LipschitzWith(L, lam(X, gradient(F, X)))]
least = [P, cv.IsMinOn(F, everything(E), P)]
spelt_out = [
    *(E, F, G, mu, M, 0 < mu),
    forall(X, dv.HasGradientAt(F, G(X), X)),
    forall(X, Y, F(X) + inner(G(X), Y - X) + mu / 2 * norm(Y - X) ** 2 <= F(Y)),
    forall(X, Y, norm(G(X) - G(Y)) <= M * norm(X - Y)),
    *(P, forall(Y, F(P) <= F(Y))),
]


def one_step(k):
    gap = F(X - (1 / real(L)) * gradient(F, X)) - F(P)
    return [*smooth, cv.ConvexOn(REAL, everything(E), F), *least, X, gap <= L * norm(X - P) ** 2 / k]


def poincare(k):
    ends = Eq(f(a), 0), Eq(f(b), 0)
    size, energy = (interval_integral(x, value**2, a, b) for value in (f(x), dv.deriv(f, x)))
    return [
        f,
        a,
        b,
        a < b,
        dv.ContDiff(REAL, Num(1, dv.Smoothness), f),
        *ends,
        size <= (b - a) ** 2 / k * energy,
    ]


def rolle(interval):
    slopes = forall(x, member(x, Ioo(a, b)), dv.HasDerivAt(f, real(1), x))
    return [f, a, b, a < b, tp.ContinuousOn(f, interval(a, b)), slopes, f(a) < f(b)]


def mills(k):
    tail = integral(t, exp(-(t**2) / 2), restrict(volume(REAL), Ioi(x)))
    return [x, 0 < x, x / (x**2 + k) * exp(-(x**2) / 2) <= tail]


def first_order(relation):
    given = [E, F, S, cv.Convex(REAL, S), Differentiable(F), P, member(P, S), cv.IsMinOn(F, S, P)]
    return [*given, Y, member(Y, S), relation(inner(gradient(F, P), Y - P))]


TWINS = {
    "a step of gradient descent": (one_step, 6, 7),
    "gradient dominance": (lambda k: [*spelt_out, X, k * mu * (F(X) - F(P)) <= norm(G(X)) ** 2], 2, 3),
    "a minimum on a convex set": (first_order, lambda rate: 0 <= rate, lambda rate: Eq(rate, 0)),
    "Poincaré": (poincare, 8, 12),
    "Rolle": (rolle, Icc, Ioo),
    "Mills": (mills, 1, Q(9, 10)),
    "growth": (lambda k: [f, forall(x, dv.HasDerivAt(f, f(x), x)), t, Eq(f(t), f(0) * exp(k * t))], 1, 2),
    "the sum rule": (
        lambda given: [
            f,
            g,
            x,
            *given,
            Eq(dv.deriv(lam(y, f(y) + g(y)), x), dv.deriv(f, x) + dv.deriv(g, x)),
        ],
        [Differentiable(f), Differentiable(g)],
        [Continuous(f), Differentiable(g)],
    ),
    "an equation on ℤ": (lambda k: [h, forall(j, Eq(h(j + 1), h(j) + 2)), j, Eq(h(j), h(0) + k * j)], 2, 1),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_planted_error_is_refuted(name):
    statement, _, wrong = TWINS[name]
    assert verdict_of(*statement(wrong), effort=1) == "refuted"


@pytest.mark.parametrize("name", TWINS)
def test_the_true_twin_is_supported(name):
    statement, right, _ = TWINS[name]
    assert verdict_of(*statement(right), effort=1 if name == "growth" else 0.3) == "supported"


def test_a_lambda_may_be_continuous_and_have_a_gradient():
    assert verdict_of(a, Continuous(lam(x, a * x**2))) == "supported"
    assert verdict_of(a, Continuous(lam(x, a / x))) == "refuted"
    assert verdict_of(y, Eq(gradient(lam(x, x**3), y), 3 * y**2)) == "supported"
    assert verdict_of(y, Eq(abs(gradient(lam(x, abs(x)), y)), 1)) == "refuted"


def test_a_logarithm_of_an_unknown_affine_formula_has_finitely_many_cells():
    claim = tp.ContinuousAt(lam(x, log(a * x + b)), y)
    assert verdict_of(a, b, y, 0 < a * y + b, claim) == "supported"
    assert verdict_of(a, b, y, claim) == "refuted"


def test_bounds_on_curvature_are_read_from_inequalities():
    given = [assume(f"h{place}", part) if part.sort == PROP else part for place, part in enumerate(spelt_out)]
    goal = goal_of(Milestone("trial", given=given, conclusion=0 <= F(P)).obligations[0])
    demands = demands_on("F", goal)
    assert (demands.order, demands.bend, demands.floor, demands.ceiling, demands.centre) == (1, 1, mu, M, P)
