"""The quantities and inequalities that the two convex collections both state."""

from lemmalab import Term, exp, integral, l2_norm, lam, lower_integral, norm, of_real, to_nnreal
from lemmalab.statements.papers.langevin.setting import (
    drift_moment, eulerChain, eulerCont, gridTime, lipConst, noise_moment,
)
from lemmalab.statements.papers.langevin.symbols import (
    L, P, W, X, a, alpha, b, c1, c2, c3, c4, d, delta, f, gamma, n, omega, pi, pi_gamma, sigma, t, x, x0,
    xstar, y,
)


def l2(random: Term) -> Term:
    """The L² norm of a term in ω."""
    return l2_norm(lam(omega, random), P)


def scheme_at(start: Term, motion: Term = W) -> Term:
    return eulerCont(b, sigma, gamma, start, motion, t, omega)


def chain_from(start: Term, motion: Term = W) -> Term:
    return eulerChain(b, sigma, gamma, start, motion, n, omega)


moment_bound = l2(scheme_at(x) - xstar) ** 2 <= of_real(
    norm(x - xstar) ** 2 * exp(-(alpha / 2) * t) + drift_moment + noise_moment
)
stationary_moment = lower_integral(y, of_real(norm(y - xstar) ** 2), pi_gamma)
printed_stationary_bound = 2 * norm(b(xstar)) ** 2 * (1 / L**2 + 2 / alpha**2) + sigma**2 * d / alpha

one_step_error = l2(X(to_nnreal(gamma), omega) - (y + gamma * b(y) + sigma * W(to_nnreal(gamma), omega))) ** 2
contracted_gap = norm(x - y) ** 2 * exp(-alpha * gamma)
strong_error = l2(X(gridTime(n, gamma), omega) - chain_from(x)) ** 2
bias = abs(integral(y, f(y), pi) - integral(y, f(y), pi_gamma))

decay = exp(-alpha * (n * gamma))
bias_bound = bias <= c3 * lipConst(f) * gamma**delta


def mixing_bound(motion: Term) -> Term:
    distance = abs(integral(omega, f(chain_from(x, motion)), P) - integral(y, f(y), pi_gamma))
    return distance <= c1(x) * lipConst(f) * decay


def confluence_bound(motion: Term) -> Term:
    halved = eulerChain(b, sigma, gamma / 2, x0, motion, 2 * n, omega)
    return l2(chain_from(x0, motion) - halved) <= of_real(c2 * gamma ** (a / 2))


def spread_bound(motion: Term) -> Term:
    return l2(scheme_at(x0, motion) - x0) + l2(c1(scheme_at(x0, motion))) <= of_real(c4)
