"""The constants of the first-order analysis."""

from lemmalab import Definition, Max, Notation, inverse, norm
from lemmalab.statements.papers.langevin.symbols import A1, L, alpha, b, d, sigma, x, x0, xstar

Upsilon1Sq = Definition(
    "Upsilon1Sq",
    [b, sigma, alpha, x0],
    Max(1, inverse(alpha) ** 2 * norm(b(x0)) ** 2 + inverse(alpha) * sigma**2 * d),
    namespace=A1,
    summary="The squared size of the problem: the start's distance to equilibrium and the law's spread.",
    latex=Notation(r"\Upsilon_1^2", 75),
)

beta1 = Definition(
    "beta1",
    [b, sigma, alpha, L, xstar, x],
    L**2 / alpha * norm(x - xstar) ** 2
    + 2 * norm(b(xstar)) ** 2 * (1 / alpha + L**2 / alpha**3)
    + 3 * L**2 * sigma**2 * d / alpha**2,
    namespace=A1,
    summary="The factor of γ in the mean square error of the scheme started at x.",
    latex=r"\beta_1\left(#x\right)",
)
