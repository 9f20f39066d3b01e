"""The potential, the estimator along a Gaussian arc, and the laws that the theorems compare."""

from lemmalab.statements import functions
from lemmalab.statements.arithmetic import Max, Min, cast
from lemmalab.statements.definitions import Definition
from lemmalab.statements.functions import cos, exp, sin, sqrt, to_real
from lemmalab.statements.linear import (
    Differentiable,
    LipschitzWith,
    finrank,
    first,
    gradient,
    inner,
    norm,
    pair,
    second,
)
from lemmalab.statements.logic import assume, lam, let
from lemmalab.statements.measures import integral, push_forward, standard_gaussian
from lemmalab.statements.renyi.vocabulary import (
    density,
    half_open,
    length_on,
    nonnegative_by,
    product,
    tilted,
)
from lemmalab.statements.sorts import INNER_PRODUCT_SPACE, REAL, Fn, Pair, space, variables
from lemmalab.statements.terms import Term, Var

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
    *(E, f, differentiable, eta, beta, B, ell, eta_pos, beta_pos, B_pos, order),
    assume("d_pos", 0 < d, lean="hd"),
    assume("lipschitz", LipschitzWith(from_positive(beta), gradient(f)), lean="hlip"),
    *(x0, xp),
    assume("center", norm((x0 - eta * gradient(f, xp)) - xp) <= reach, lean="hcenter"),
    step_condition(d),
)


def along_arc(centre: Term, end: Term, time: Term, noise: Term) -> Term:
    """The velocity of the arc from centre + noise to end, against the change in the gradient."""
    angle = functions.pi / 2 * time
    velocity = functions.pi / 2 * (cos(angle) * (end - centre) - sin(angle) * noise)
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
nu = let("nu", product(uniform_time, P))
W = estimator(f, h, xp, pair(x, a))
m = let("m", lam(x, integral(a, W, nu)))
mB = let("mB", lam(x, integral(a, Min(B, Max(-B, W)), nu)), latex="m_B")
V = let("V", lam(x, integral(a, Max(abs(W) - B, 0), nu)))
qhat = let("qhat", tilted(q, mB), latex=r"\widehat{q}")
pi = let("pi", tilted(gaussian_at(x0), lam(x, -f(x))))

rate = Min(B**2 / (40 * beta**2 * d * eta**2), B / (8 * beta * eta))
K = let("K", rate)
epsilon = 2 * exp(2 * B - K)
