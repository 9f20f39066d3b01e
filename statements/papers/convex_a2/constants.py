"""The norms of the drift's derivatives, and the constants of the second-order analysis."""

from fractions import Fraction

from lemmalab import (
    ATOM, NNREAL, PROP, REAL, TYPE, And, Definition, Fin, Fn, Max, Notation, Notion, Operand, Sum,
    TwiceSmooth, Var, assume, exists, forall, inverse, lam, norm, real, sqrt, variables,
)
from lemmalab.statements.mathlib.bounds import iSup
from lemmalab.statements.papers.langevin import symbols
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.statements.papers.langevin.symbols import (
    L, P, State, X, alpha, b, d, gamma, omega, sigma, x, x0, xstar,
)

A, B = variables("A B", TYPE)
_j, _M, _u = Var("j", Fin(d)), Var("M"), Var("u", NNREAL)
_CALCULUS = ["Mathlib.Analysis.Calculus.ContDiff.Defs"]
_AXIS = "EuclideanSpace.single #j 1"

_slope, _curvature = (
    Notion(
        name,
        [b, x],
        REAL,
        lean=Notation(f"‖{lean} #b #x‖", ATOM),
        latex=Notation(latex, ATOM),
        imports=_CALCULUS,
    )
    for name, lean, latex in (
        ("first_derivative_norm", "fderiv ℝ", r"\left\|D#b(#x)\right\|"),
        ("second_derivative_norm", "iteratedFDeriv ℝ 2", r"\left\|D^2#b(#x)\right\|"),
    )
)
partial = Notion(
    "partial",
    [b, x, _j],
    State,
    lean=f"fderiv ℝ #b #x ({_AXIS})",
    latex=r"\partial_{#j} #b(#x)",
    imports=_CALCULUS,
)
second_partial = Notion(
    "second_partial",
    [b, x, _j],
    State,
    lean=f"iteratedFDeriv ℝ 2 #b #x ![{_AXIS}, {_AXIS}]",
    latex=r"\partial_{#j}^2 #b(#x)",
    imports=_CALCULUS,
)
_supremum_where = Notion(
    "biSup",
    [Var("p", Fn(NNREAL, PROP)), Var("f", Fn(NNREAL, B))],
    B,
    lean=Notation("⨆ (#{f.var} : ℝ≥0) (_ : #{p.body:0}), #{f.body:60}", 59),
    latex=Notation(r"\sup_{#{p.body}} #{f.body:67}", 66),
)


def _constant(
    name: str, parameters: list[Var], body: Operand, latex: Notation | str, summary: str
) -> Definition:
    return Definition(name, parameters, body, namespace=symbols.A2, latex=latex, summary=summary)


C2Bounded = _constant(
    "C2Bounded",
    [b],
    And(TwiceSmooth(b), exists(_M, forall(x, And(_slope(b, x) <= _M, _curvature(b, x) <= _M)))),
    Notation(r"#b \in \mathcal{C}^2_b", 50),
    "The drift is twice continuously differentiable, with bounded first and second derivatives.",
)
c2_bounded = assume("c2_bounded", C2Bounded(b), lean="hb2")

jacFrob = _constant(
    "jacFrob",
    [b, x],
    sqrt(Sum(norm(partial(b, x, _j)) ** 2, _j)),
    Notation(r"\left\|\nabla #b(#x)\right\|_F", ATOM),
    "The Frobenius norm of the Jacobian at a point.",
)
gradNorm = _constant(
    "gradNorm",
    [b],
    iSup(lam(x, jacFrob(b, x))),
    Notation(r"\left\|\nabla #b\right\|_{2,\infty}", ATOM),
    "The supremum of the Frobenius norm of the Jacobian.",
)
lapVec = _constant(
    "lapVec", [b, x], Sum(second_partial(b, x, _j), _j), r"\Delta #b(#x)", "The Laplacian of each coordinate."
)
lapNormSq = _constant(
    "lapNormSq",
    [b],
    iSup(lam(x, norm(lapVec(b, x)) ** 2)),
    Notation(r"\left\|\Delta #b\right\|_{2,\infty}^2", 75),
    "The supremum of the squared length of the Laplacian.",
)
G, D = gradNorm(b), lapNormSq(b)

Upsilon2Sq = _constant(
    "Upsilon2Sq",
    [b, sigma, alpha, L, x0],
    Max(
        1,
        inverse(alpha**2) * norm(b(x0)) ** 2
        + sigma * sqrt(alpha) / L**3 * G * norm(b(x0))
        + sigma**4 / L**4 * D
        + sigma**2 * alpha * sqrt(d) / L**3 * G
        + sigma**2 * d / alpha,
    ),
    Notation(r"\Upsilon_2^2", 75),
    "The squared size of the problem, the drift's curvature included.",
)

_over_root = alpha ** -(real(1) / 2)
A0 = _constant(
    "A0",
    [alpha, L],
    4 * (L**2 / alpha**2 + L**4 / alpha**4),
    Notation(r"\mathfrak{a}_0", ATOM),
    "The weight of |b(x⋆)|² in β₂.",
)
A1 = _constant(
    "A1",
    [b, sigma, alpha, L],
    sigma * (_over_root + alpha ** -(real(3) / 2) * L) * G,
    Notation(r"\mathfrak{a}_1", ATOM),
    "The weight of |b(x⋆)| in β₂.",
)
A2 = _constant(
    "A2",
    [b, sigma, alpha, L],
    sigma**4 / alpha**2 * D * inverse(d)
    + L * G * sigma**2 * inverse(sqrt(d)) * (_over_root + inverse(alpha))
    + 2 * L**4 * sigma**2 / alpha**3,
    Notation(r"\mathfrak{a}_2", ATOM),
    "The weight of the dimension in β₂.",
)
beta2 = _constant(
    "beta2",
    [b, sigma, alpha, L, xstar, x],
    Fraction(2, 3)
    * (
        2 * L**4 / alpha**2 * norm(x - xstar) ** 2
        + A0(alpha, L) * norm(b(xstar)) ** 2
        + sigma * (L / sqrt(alpha)) * G * norm(x - xstar)
        + A1(b, sigma, alpha, L) * norm(b(xstar))
        + A2(b, sigma, alpha, L) * d
    ),
    r"\beta_2\left(#x\right)",
    "The factor of γ² in the mean square error of the scheme started at x.",
)
Sfun = _constant(
    "Sfun",
    [P, b, X, gamma],
    _supremum_where(lam(_u, real(_u) <= gamma), lam(_u, l2(b(X(_u, omega))))),
    r"S\left(#gamma\right)",
    "The largest L² norm of the drift along the diffusion, up to time γ.",
)
