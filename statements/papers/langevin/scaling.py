"""Changes of units, under which the constants of a correct bound must move as its left side does."""

from fractions import Fraction

from lemmalab import Term, lam, substitute
from lemmalab.statements.papers.langevin.symbols import L, alpha, b, sigma, x, x0, xstar, y


def in_faster_time(term: Term) -> Term:
    """The term for the same diffusion run four times as fast."""
    return substitute(term, {"b": lam(y, 4 * b(y)), "sigma": 2 * sigma, "alpha": 4 * alpha, "L": 4 * L})


def in_larger_space(term: Term) -> Term:
    """The term for the same diffusion with every length doubled."""
    points = {point.name: 2 * point for point in (x, x0, xstar)}
    return substitute(term, {"b": lam(y, 2 * b(Fraction(1, 2) * y)), "sigma": 2 * sigma, **points})


def with_larger_L(term: Term) -> Term:
    return substitute(term, {"L": 2 * L})


def with_smaller_alpha(term: Term) -> Term:
    return substitute(term, {"alpha": alpha / 2})
