"""The diffusion with additive noise, its Euler scheme and their invariant laws.

A definition with no namespace is declared in both ConvexA1 and ConvexA2, with one meaning.
"""

from lemmalab import (
    ATOM, NNREAL, PROP, REAL, TYPE, And, Continuous, Definition, Eq, Fn, LipschitzWith, MeasurableSet,
    Measure, Notation, Notion, Pair, Primitive, SetOf, Term, Var, exists, forall, inner, interval_integral,
    lam, lower_integral, mass, member, nat_floor, norm, real, recursion, set_of, sqrt, standard_gaussian,
    to_nnreal,
)
from lemmalab.statements.papers.langevin.symbols import (
    A1, A2, L, Omega, P, State, W, X, Xsol, alpha, b, d, f, gamma, n, omega, pi, pi_gamma, sigma, t, x, xstar,
    y,
)

A = Var("A", TYPE)
_previous, _event = Var("previous", Fn(Omega, State)), Var("event", SetOf(State), lean="A", latex="A")
_s, _z, _K = Var("s"), Var("z", State), Var("K")
_coupling = Var("rho", Measure(Pair(A, A)))

infimum_of = Notion(
    "sInf",
    [Var("s", SetOf(REAL))],
    REAL,
    latex=r"\inf #s",
    imports=["Mathlib.Algebra.Order.Archimedean.Real.Basic"],
)
first_marginal, second_marginal = (
    Notion(
        f"marginal_{side}",
        [_coupling],
        Measure(A),
        lean=f"#rho.map Prod.{side}",
        latex=Notation(f"#{{rho:1024}}_{index}", ATOM),
        imports=["Mathlib.MeasureTheory.Measure.Map"],
    )
    for index, side in ((1, "fst"), (2, "snd"))
)

IsStandardBrownian = Primitive(
    "IsStandardBrownian",
    [P, W],
    PROP,
    "(∀ t, Measurable (W t)) ∧ (∀ ω, Continuous fun t => W t ω) ∧\n"
    "  (∀ i, IsBrownianReal (fun t ω => W t ω i) P) ∧ iIndepFun (fun i ω t => W t ω i) P",
    namespace="EthierKurtz",
    summary="A process with continuous paths whose coordinates are independent real Brownian motions.",
    latex=Notation(r"#W \text{ is a standard Brownian motion}", 50),
    imports=["Mathlib.Probability.BrownianMotion.Basic", "Mathlib.Probability.Independence.Basic"],
)

CondC = Definition(
    "CondC",
    [b, alpha],
    forall(x, y, inner(b(y) - b(x), y - x) <= -alpha * norm(x - y) ** 2),
    namespace=A1,
    summary="The drift pulls any two points together at rate α.",
    latex=Notation(r"#b \text{ satisfies } (\mathbf{C}_{#alpha})", 50),
)

lipConst = Definition(
    "lipConst",
    [f],
    infimum_of(set_of(_K, And(0 <= _K, forall(x, y, abs(f(x) - f(y)) <= _K * norm(x - y))))),
    namespace=A1,
    summary="The least Lipschitz constant of a function, or 0 if it has none.",
    latex=Notation("[#f]_1", ATOM),
)

gridTime = Definition(
    "gridTime",
    [n, gamma],
    to_nnreal(n * gamma),
    namespace=A1,
    summary="The time of the n-th step.",
    latex=Notation("#{n:70} #{gamma:71}", 70),
)

_increment = W(gridTime(n + 1, gamma), omega) - W(gridTime(n, gamma), omega)
eulerChain = Definition(
    "eulerChain",
    [b, sigma, gamma, x, W, n],
    recursion(
        n,
        lam(omega, x),
        _previous,
        lam(omega, _previous(omega) + gamma * b(_previous(omega)) + sigma * _increment),
    ),
    summary="The Euler scheme with step γ from x, after n steps.",
    latex=Notation(r"\bar{X}^{#gamma, #x}_{#n}", ATOM),
)

_steps = nat_floor(real(t) / gamma)
_last = eulerChain(b, sigma, gamma, x, W, _steps, omega)
eulerCont = Definition(
    "eulerCont",
    [b, sigma, gamma, x, W, t],
    lam(
        omega,
        _last
        + (real(t) - _steps * gamma) * b(_last)
        + sigma * (W(t, omega) - W(gridTime(_steps, gamma), omega)),
    ),
    summary="The Euler scheme at any time: the drift is frozen at the last grid point.",
    latex=Notation(r"\bar{X}^{#gamma, #x}(#t)", ATOM),
)

_travelled = interval_integral(_s, b(X(to_nnreal(_s), omega)), 0, t)
IsAddSolution = Definition(
    "IsAddSolution",
    [b, sigma, W, x, X],
    And(
        forall(omega, Continuous(lam(t, X(t, omega)))),
        forall(omega, t, Eq(X(t, omega), x + _travelled + sigma * W(t, omega))),
    ),
    summary="Every path of X is continuous and solves dX = b(X) dt + σ dW from x.",
    latex=Notation(
        r"#X \text{ solves } \mathrm{d}X = #b(X)\,\mathrm{d}t + #{sigma:70}\,\mathrm{d}#W \text{ from } #x",
        50,
    ),
)


def _keeps(law: Term, chance: Term) -> Term:
    """The law is kept by a move from x that ends in the event with this chance."""
    return forall(_event, MeasurableSet(_event), Eq(lower_integral(x, chance, law), mass(law, _event)))


def _chance(measure: Term, point: Var, position: Term) -> Term:
    return mass(measure, set_of(point, member(position, _event)))


IsInvDiffusion = Definition(
    "IsInvDiffusion",
    [P, Xsol, pi],
    forall(t, _keeps(pi, _chance(P, omega, Xsol(x, t, omega)))),
    summary="Started from π, the diffusion has the law π at every time.",
    latex=Notation(r"#pi \text{ is invariant for } #Xsol", 50),
)

_INVARIANT = Notation(r"#pi_gamma \text{ is invariant for } \bar{X}^{#gamma}", 50)
IsInvChain = Definition(
    "IsInvChain",
    [P, b, sigma, gamma, W, pi_gamma],
    _keeps(pi_gamma, _chance(P, omega, eulerChain(b, sigma, gamma, x, W, 1, omega))),
    namespace=A1,
    summary="One Euler step, driven by W, keeps the law.",
    latex=_INVARIANT,
)
IsInvGaussianChain = Definition(
    "IsInvChain",
    [b, sigma, gamma, pi_gamma],
    _keeps(pi_gamma, _chance(standard_gaussian(State), _z, x + gamma * b(x) + sigma * sqrt(gamma) * _z)),
    namespace=A2,
    summary="One Euler step, driven by a standard Gaussian vector, keeps the law.",
    latex=_INVARIANT,
)

drift_moment = norm(b(xstar)) ** 2 * (1 / L**2 + 2 / alpha**2)
noise_moment = 2 * sigma**2 * d / alpha
"""Their sum bounds the scheme's second moment about x⋆ in the long run."""

c1fun = Definition(
    "c1fun",
    [b, sigma, alpha, L, xstar, x],
    norm(x - xstar) + sqrt(drift_moment + noise_moment),
    namespace=A1,
    summary="A bound on the W₂ distance from the point x to the scheme's invariant law.",
    latex=r"c_1\left(#x\right)",
)


def has_lipschitz_constant(function: Term) -> Term:
    constant = Var("K", NNREAL)
    return exists(constant, LipschitzWith(constant, function))
