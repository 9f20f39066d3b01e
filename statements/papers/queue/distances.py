"""Three distances between laws. Each is ∞ where a moment that it needs is, so no integral is junk."""

from lemmalab import (
    And, Eq, If, Measurable, Notation, Term, Var, coerce, enorm, forall, infinity, integral, lam,
    lower_integral, mass, norm, of_real,
)
from lemmalab.statements.papers.queue.mathlib import everything, supremum_over
from lemmalab.statements.papers.queue.model import State, define, symbol, x, y
from lemmalab.statements.papers.queue.processes import Field, Law, h

first, second = Var("mu1", Law, lean="μ₁"), Var("mu2", Law, lean="μ₂")
weight = Var("V", Field)

IsLip1 = define(
    "IsLip1",
    [h],
    forall(x, y, abs(h(x) - h(y)) <= norm(x - y)),
    "h is 1-Lipschitz.",
    latex=Notation(r"#h \in \mathrm{Lip}(1)", 50),
)
IsLip1Zero = define(
    "IsLip1Zero",
    [h],
    And(IsLip1(h), Eq(h(coerce(0, State)), 0)),
    "h is 1-Lipschitz and vanishes at 0.",
    latex=Notation(r"#h \in \mathrm{Lip}_0(1)", 50),
)


def _largest_gap(test: Term, *finite: Term) -> Term:
    """The supremum of |μ₁(h) − μ₂(h)| over the test functions."""
    gap = of_real(abs(integral(x, h(x), first) - integral(x, h(x), second)))
    return If(
        And(*(size < infinity for size in finite)), supremum_over(Field, lam(h, test), lam(h, gap)), infinity
    )


def _both(integrand: Term) -> list[Term]:
    return [lower_integral(x, integrand, law) for law in (first, second)]


_masses = [mass(law, everything(State)) for law in (first, second)]
wasserstein = define(
    "dW",
    [first, second],
    _largest_gap(IsLip1(h), *_masses, *_both(enorm(x))),
    "(1.5): the Wasserstein-1 distance, in its dual form.",
    latex=symbol(r"d_W\left(#mu1, #mu2\right)"),
)
total_variation = define(
    "tvNorm",
    [first, second],
    _largest_gap(And(Measurable(h), forall(x, abs(h(x)) <= 1)), *_masses),
    "Total variation, as the integral of the difference of densities: at most 2.",
    latex=symbol(r"\left\|#mu1 - #mu2\right\|_{\mathrm{TV}}"),
)
weighted_variation = define(
    "tvNormWeighted",
    [weight, first, second],
    _largest_gap(And(Measurable(h), forall(x, abs(h(x)) <= 1 + weight(x))), *_both(of_real(1 + weight(x)))),
    "Total variation with the weight 1 + V.",
    latex=symbol(r"\left\|#mu1 - #mu2\right\|_{\mathrm{TV}, #{V.body}}"),
)
