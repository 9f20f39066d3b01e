"""The potential, the estimator along a Gaussian arc, and the laws that the theorems compare."""

from lemmalab import (
    INNER_PRODUCT_SPACE, REAL, Definition, Differentiable, Fn, LipschitzWith, Max, Min, Pair, Term, Var,
    assume, cast, cos, exp, finrank, first, gradient, inner, integral, lam, let, norm, pair, pi as half_turn,
    push_forward, second, sin, space, sqrt, standard_gaussian, to_real, variables,
)
from lemmalab.statements.mathlib.measures import density, product_measure, tilted
from lemmalab.statements.papers.renyi.vocabulary import half_open, length_on, nonnegative_by

NAMESPACE = "AutoSamplingTheory.ExampleCases.SmoothedPicardHMC"
FORS = "Chen, Chewi, Daskalakis and Rakhlin, arXiv:2602.01338v1"
SPHMC = "arXiv:2609.06906v1"

E = space("E", INNER_PRODUCT_SPACE)
d = cast(finrank(E))
f = Var("f", Fn(E, REAL))
eta, beta, B, ell = variables("eta beta B ell")
x, y, z, x0 = variables("x y z x0", E)
xp = Var("xp", E, latex="x_{+}")
a = Var("a", Pair(REAL, E))
"""The auxiliary draw: a time and a Gaussian vector."""

# The next lines name a proof of 0 < β, so the statements cannot be written without it.
beta_pos = assume("", 0 < beta, lean="hbeta")
from_positive = nonnegative_by("hbeta.le")
differentiable = assume("differentiable", Differentiable(f), lean="hf")
eta_pos = assume("eta_pos", 0 < eta, lean="heta")
B_pos = assume("B_pos", 0 < B, lean="hB")
order = assume("ell", 2 <= ell, lean="hell")
reach = sqrt(d * eta)


def step_condition(dimension: Term) -> Term:
    return assume("step", 64 * beta**2 * (ell * dimension / B + ell**2) <= 1 / eta**2, lean="hstep")


STANDING = (
    E, f, differentiable, eta, beta, B, ell, eta_pos, beta_pos, B_pos, order,
    assume("d_pos", 0 < d, lean="hd"),
    assume("lipschitz", LipschitzWith(from_positive(beta), gradient(f)), lean="hlip"), x0, xp,
    assume("center", norm((x0 - eta * gradient(f, xp)) - xp) <= reach, lean="hcenter"), step_condition(d),
)


def along_arc(centre: Term, end: Term, time: Term, noise: Term) -> Term:
    """The velocity of the arc from centre + noise to end, against the change in the gradient."""
    angle = half_turn / 2 * time
    velocity = half_turn / 2 * (cos(angle) * (end - centre) - sin(angle) * noise)
    return inner(
        velocity, gradient(f, xp) - gradient(f, centre + sin(angle) * (end - centre) + cos(angle) * noise)
    )


centre, p = Var("h", E), Var("p", Pair(E, a.sort))
estimator = Definition(
    "estimator",
    [f, centre, xp, p],
    along_arc(centre, first(p), first(second(p)), second(second(p))),
    summary="An unbiased estimate, from one gradient, of the log density of the target against the proposal.",
    latex=r"W_{#f, #h, #xp}#{p:1024}",
)


def gaussian_at(point: Term) -> Term:
    return push_forward(standard_gaussian(E), lam(z, point + sqrt(eta) * z))


def density_power(numerator: Term, denominator: Term, point: Var) -> Term:
    return to_real(density(numerator, denominator, point)) ** ell


h = let("h", x0 - eta * gradient(f, xp))
q = let("q", gaussian_at(h))
P = let("P", push_forward(standard_gaussian(E), lam(z, sqrt(eta) * z)))
uniform_time = length_on(half_open(0, 1))
nu = let("nu", product_measure(uniform_time, P))
W = estimator(f, h, xp, pair(x, a))
m = let("m", lam(x, integral(a, W, nu)))
mB = let("mB", lam(x, integral(a, Min(B, Max(-B, W)), nu)), latex="m_B")
V = let("V", lam(x, integral(a, Max(abs(W) - B, 0), nu)))
qhat = let("qhat", tilted(q, mB), latex=r"\widehat{q}")
pi = let("pi", tilted(gaussian_at(x0), lam(x, -f(x))))

rate = Min(B**2 / (40 * beta**2 * d * eta**2), B / (8 * beta * eta))
K = let("K", rate)
epsilon = 2 * exp(2 * B - K)
