"""The Euler scheme with matrix noise, the estimator built on it, and the assumptions (H₁)–(H₄)."""

from collections.abc import Sequence
from typing import Any

from lemmalab import (
    ATOM, NAT, REAL, TYPE, And, Definition, Eq, Fn, If, Measure, Min, Notation, Notion, Operand,
    Term, Var, exp, forall, integral, inverse, lam, nat_floor, of_real, recursion, to_nnreal,
)
from lemmalab.statements.papers.langevin import setting as additive
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.statements.papers.langevin.multilevel import (
    GENERAL, R, delta_range, gamma0, horizons, least_horizon, level_decay, levelStep, occupation_measure, s,
    tau, warm_start_constants, window_average,
)
from lemmalab.statements.papers.langevin.symbols import (
    B, Omega, P, State, W, a, alpha, b, c1, c2, c3, c4, delta, eta0, f, gamma, level, n, omega, pi, x, x0, y,
)

A = Var("A", TYPE)
LinearMap = Notion(
    "ContinuousLinearMap",
    [Var("E", TYPE)],
    TYPE,
    lean=Notation("#{E:26} →L[ℝ] #{E:26}", 24),
    latex=r"\mathcal{L}\left(#E\right)",
)
acting = Notion(
    "acting",
    [Var("M", LinearMap(State)), x],
    State,
    lean="#{M:1022} #x",
    latex=Notation("#{M:70} #{x:71}", 70),
)
sum_below = Notion(
    "SumBelow",
    [Var("f", Fn(NAT, A)), n],
    A,
    lean=Notation("∑ #{f.var} ∈ Finset.range #n, #{f.body:67}", 66),
    latex=Notation(r"\sum_{#{f.var} < #n} #{f.body:67}", 66),
    imports=["Mathlib.Algebra.BigOperators.Group.Finset.Defs"],
)

sigma = Var("sigma", Fn(State, LinearMap(State)), lean="σ")
laws = Var("laws", Fn(REAL, Measure(State)), lean="πγ", latex=r"\pi^{\cdot}")
T0 = Var("T0", lean="T₀")
_previous = Var("previous", Fn(Omega, State))


def _define(name: str, parameters: Sequence[Var], body: Operand, summary: str, latex: Any) -> Definition:
    return Definition(name, parameters, body, namespace=GENERAL, summary=summary, latex=latex)


lipConst = _define(
    "lipConst", [f], additive.lipConst.body, additive.lipConst.summary, additive.lipConst.latex
)

_state, _increment = _previous(omega), W(to_nnreal((n + 1) * gamma), omega) - W(to_nnreal(n * gamma), omega)
eulerChain = _define(
    "eulerChain",
    [b, sigma, gamma, x, W, n],
    recursion(
        n,
        lam(omega, x),
        _previous,
        lam(omega, _state + gamma * b(_state) + acting(sigma(_state), _increment)),
    ),
    "The Euler–Maruyama scheme with step γ from x, after n steps.",
    additive.eulerChain.latex,
)


def _chain(step: Term, start: Term, index: Term, motion: Term = W) -> Term:
    return eulerChain(b, sigma, step, start, motion, index, omega)


Gproc = _define(
    "Gproc",
    [b, sigma, f, gamma, x0, W, s, omega],
    f(_chain(gamma / 2, x0, 2 * nat_floor(s / gamma))) - f(_chain(gamma, x0, nat_floor(s / gamma))),
    "The difference in f between the schemes with steps γ/2 and γ, at the last multiple of γ before s.",
    Notation("G^{#gamma}_{#s}", ATOM),
)
_coarsest = window_average(f(_chain(gamma0, x0, nat_floor(s / gamma0), B(0))), horizons(0))
_correction = Gproc(b, sigma, f, levelStep(gamma0, level), x0, B(level + 1), s, omega)
levelTerm = _define(
    "levelTerm",
    [b, sigma, x0, gamma0, tau, horizons, B, f, level],
    recursion(
        level,
        lam(omega, _coarsest),
        Var("previous", Fn(Omega, REAL)),
        lam(omega, window_average(_correction, horizons(level + 1))),
    ),
    "The time average that level r contributes, on its own Brownian motion.",
    Notation("Y_{#level}", ATOM),
)
level_term = levelTerm(b, sigma, x0, gamma0, tau, horizons, B, f, level)
estimator = occupation_measure(GENERAL, sigma, sum_below(lam(level, level_term(omega)), R + 1))

each_step = (gamma, And(0 < gamma, gamma <= eta0))
scheme_mean = integral(y, f(y), laws(gamma))


def _assumption(number: int, parameters: Sequence[Var], body: Term, summary: str, shown: str) -> Definition:
    return _define(
        f"H{number}", parameters, body, summary, Notation(rf"(\mathbf{{H}}_{number})\left[{shown}\right]", 50)
    )


H1 = _assumption(
    1,
    [P, b, sigma, W, f, laws, alpha, eta0, c1],
    forall(
        x, *each_step, n,
        abs(integral(omega, f(_chain(gamma, x, n)), P) - scheme_mean)
        <= c1(x) * lipConst(f) * exp(-alpha * (n * gamma)),
    ),
    "From any start, the mean of f along the scheme settles at rate α.",
    "#f, #alpha, #eta0, #c1",
)
H2 = _assumption(
    2,
    [P, b, sigma, W, x0, eta0, a, c2],
    And(
        0 < c2,
        forall(
            *each_step, n,
            l2(_chain(gamma, x0, n) - _chain(gamma / 2, x0, 2 * n)) <= of_real(c2 * gamma ** (a / 2)),
        ),
    ),
    "Halving the step moves the scheme by order γ^(𝔞/2) in L², at all times.",
    "#eta0, #a, #c2",
)
DeltaRange = _define(
    "DeltaRange",
    [a, delta],
    And(*delta_range),
    "The weak orders δ that go with the strong order 𝔞.",
    Notation(r"#delta \in \Delta_{#a}", 50),
)
H3 = _assumption(
    3,
    [f, pi, laws, eta0, a, delta, c3],
    And(
        0 < c3,
        DeltaRange(a, delta),
        forall(*each_step, abs(integral(y, f(y), pi) - scheme_mean) <= c3 * lipConst(f) * gamma**delta),
    ),
    "The scheme's long-run mean of f misses π(f) by order γ^δ.",
    "#f, #eta0, #delta, #c3",
)
H4 = _assumption(
    4,
    [P, b, sigma, W, x0, eta0, c1, c4],
    And(
        0 <= c4,
        forall(*each_step, n, l2(_chain(gamma, x0, n) - x0) + l2(c1(_chain(gamma, x0, n))) <= of_real(c4)),
    ),
    "At its grid times, the scheme and its image under c₁ stay bounded in L².",
    "#eta0, #c1, #c4",
)

geomHorizon = _define(
    "geomHorizon",
    [T0, a, level],
    T0 * level_decay,
    "Horizons that shrink by the factor 2^((1 + 𝔞)/2) from one level to the next.",
    Notation("T_{#level}", ATOM),
)
minTerm = _define(
    "minTerm",
    [a, R],
    If(Eq(a, 1), R**2, Min(inverse((a - 1) ** 2), R**2)),
    "The smaller of (𝔞 − 1)⁻² and R², the first being infinite at 𝔞 = 1.",
    r"m\left(#a, #R\right)",
)
t0 = _define(
    "t0",
    [a, alpha, c2, c4, gamma0],
    least_horizon(c2, c4),
    "The least scale of the horizons at which the variance is of order ε².",
    Notation(r"\mathfrak{t}_0", ATOM),
)
tau1, tau2 = warm_start_constants([a, alpha, delta], GENERAL, GENERAL)
