"""The diffusion with additive noise, its Euler chain, and the Stein solution."""

from lemmalab import (
    NAT, NNREAL, REAL, And, Continuous, Eq, Fn, IsProbabilityMeasure, Measure, Notation, Sum, Var, assume,
    entry, forall, gradient, inner, instance, integral, interval_integral, lam, push_forward, real, recursion,
    space, sqrt, standard_gaussian, to_nnreal, transpose,
)
from lemmalab.statements.mathlib.measures import bind
from lemmalab.statements.papers.langevin.setting import IsStandardBrownian
from lemmalab.statements.papers.queue.mathlib import first_derivative, integral_to_infinity, second_derivative
from lemmalab.statements.papers.queue.model import State, define, g, i, j, mv, noise, sigma, symbol, x, y, z

Field, Law = Fn(State, REAL), Measure(State)
b, f, h = Var("b", Fn(State, State)), Var("f", Field), Var("h", Field)
t, k, eta = Var("t", NNREAL), Var("k", NAT), Var("eta", lean="η")
mu, nu = Var("mu", Law, lean="μ"), Var("nu", Law, lean="ν")
mu_eta = Var("mu_eta", Law, lean="μt", latex=r"\tilde\mu_\eta")
# In an instance file `P` is the matrix of the phases.
semigroup = Var("semigroup", Fn(NNREAL, State, Law), lean="P", latex=r"\mathsf{P}")
Omega = space("Omega", lean="Ω", silent=True)
omega, Pr = Var("omega", Omega, lean="ω"), Var("Pr", Measure(Omega), latex=r"\mathbb{P}")
B, X = (Var(name, Fn(NNREAL, Omega, State)) for name in "BX")
_s, _time = Var("s"), Var("t")


def _says(latex: str) -> Notation:
    return Notation(latex, 50)


_travelled = interval_integral(_s, b(X(to_nnreal(_s), omega)), 0, t)
SolvesSDE = define(
    "SolvesAdditiveSDE",
    [b, sigma, B, X, x],
    And(
        forall(omega, Continuous(lam(t, X(t, omega)))),
        forall(omega, t, Eq(X(t, omega), x + _travelled + mv(sigma, B(t, omega)))),
    ),
    "X starts at x and solves dX = b(X) dt + σ dB along every path.",
    latex=_says(r"\mathrm{d}#X = #b(#X) \, \mathrm{d}t + #sigma \, \mathrm{d}#B \text{ from } #x"),
)
PROBABILITY_SPACE = (Omega, Pr, instance("", IsProbabilityMeasure(Pr)))
IsTransitionFunction = define(
    "IsTransitionFunction",
    [b, sigma, semigroup],
    forall(
        *PROBABILITY_SPACE, B, X, x, IsStandardBrownian(Pr, B), SolvesSDE(b, sigma, B, X, x), t,
        Eq(push_forward(Pr, X(t)), semigroup(t, x)),
    ),
    "On any probability space, a solution from x has this law at time t.",
    latex=_says(r"#semigroup \text{ is the transition function of } (#b, #sigma)"),
)
dual_action = define(
    "dualAction",
    [semigroup, t, nu],
    bind(nu, semigroup(t)),
    "The law at time t of the diffusion started from ν.",
    latex=r"#{semigroup:1024}^{*}_{#t} #nu",
)
IsInvariant = define(
    "IsInvariantMeasure",
    [semigroup, mu],
    And(IsProbabilityMeasure(mu), forall(t, Eq(dual_action(semigroup, t, mu), mu))),
    "μ is a probability that the diffusion leaves unchanged.",
    latex=_says(r"#mu \text{ is invariant for } #semigroup"),
)
DIFFUSION = (
    semigroup,
    assume("transition", IsTransitionFunction(g, noise, semigroup), lean="hP"),
    mu,
    assume("invariant", IsInvariant(semigroup, mu), lean="hμ"),
)

partial1 = define(
    "partial1",
    [f, i, y],
    first_derivative(f, i, y),
    "A first partial derivative.",
    latex=r"\partial_{#i} #{f:1024}\left(#y\right)",
)
partial2 = define(
    "partial2",
    [f, i, j, y],
    second_derivative(f, i, j, y),
    "An entry of the Hessian.",
    latex=r"\partial_{#i #j} #{f:1024}\left(#y\right)",
)
generator = define(
    "generator",
    [b, sigma, f, y],
    inner(gradient(f, y), b(y))
    + real(1) / 2 * Sum(Sum(entry(sigma * transpose(sigma), i, j) * partial2(f, i, j, y), j), i),
    "(1.4): the generator of the diffusion.",
    latex=r"\mathcal{A} #{f:1024}\left(#y\right)",
)
stein_solution = define(
    "steinSolution",
    [semigroup, mu, h, x],
    -integral_to_infinity(
        lam(_time, integral(y, h(y), semigroup(to_nnreal(_time), x)) - integral(y, h(y), mu))
    ),
    "(3.2): the solution of 𝒜f = h − μ(h) whose mean under μ is 0.",
    latex=symbol(r"f_{#h}\left(#x\right)"),
)

em_step = define(
    "emStep",
    [b, sigma, eta, x],
    push_forward(standard_gaussian(State), lam(z, x + eta * b(x) + sqrt(eta) * mv(sigma, z))),
    "(1.2): the Gaussian law of one Euler–Maruyama step from x.",
    latex=symbol(r"\tilde{\mathsf{P}}_{#eta}\left(#x\right)"),
)
em_operator = define(
    "emOp",
    [b, sigma, eta, f, x],
    integral(y, f(y), em_step(b, sigma, eta, x)),
    "The mean of f after one step from x.",
    latex=r"\tilde{\mathsf{P}}_{#eta} #{f:1024}\left(#x\right)",
)
_earlier = Var("earlier", Law)
em_law = define(
    "emLaw",
    [b, sigma, eta, nu, k],
    recursion(k, nu, _earlier, bind(_earlier, em_step(b, sigma, eta))),
    "The law of the chain after k steps from ν.",
    latex=symbol(r"#nu \tilde{\mathsf{P}}_{#eta}^{#k}"),
)
IsEMInvariant = define(
    "IsEMInvariant",
    [b, sigma, eta, mu],
    And(IsProbabilityMeasure(mu), Eq(bind(mu, em_step(b, sigma, eta)), mu)),
    "μ is a probability that one step leaves unchanged.",
    latex=_says(r"#mu \text{ is invariant for } \tilde{\mathsf{P}}_{#eta}"),
)
