"""The queue's parameters, and the drift of its diffusion limit."""

from collections.abc import Sequence
from typing import Any

from lemmalab import (
    ATOM, NAT, REAL, And, Definition, Eq, Fin, Fn, Matrix, Max, Notation, Structure, Sum, Term, Var, as_tuple,
    as_vector, assume, coerce, determinant, diagonal, dot, entry, exists, forall, inverse, lam, matrix_of,
    norm, set_of, times_vector, transpose, variables,
)
from lemmalab.statements.mathlib.discrete.divisibility import IsUnit
from lemmalab.statements.mathlib.bounds import sSup
from lemmalab.statements.papers.langevin.symbols import SDEState

NAMESPACE = "GPhNGIDiffusion.EMError"
PAPER = "Jin, Pang, Xu and Xu, arXiv:2209.07361v1"


def define(name: str, parameters: Sequence[Var], body: Term, summary: str, **options: Any) -> Definition:
    return Definition(name, parameters, body, namespace=NAMESPACE, summary=summary, **options)


def symbol(latex: str) -> Notation:
    return Notation(latex, ATOM)


d = Var("d", NAT, implicit=True)
State, Row = SDEState(d), Fn(Fin(d), REAL)
x, y, z, u = variables("x y z u", State)
i, j = variables("i j", Fin(d))
r, c = variables("r c")
matrix, unit = Var("A", Matrix(d)), coerce(1, Matrix(d))

mv = define(
    "mv",
    [matrix, x],
    as_vector(times_vector(matrix, as_tuple(x))),
    "A matrix applied to a state.",
    latex=Notation("#{A:70} #{x:71}", 70),
)
op_norm = define(
    "opNorm",
    [matrix],
    sSup(set_of(r, exists(u, And(Eq(norm(u), 1), Eq(r, norm(mv(matrix, u))))))),
    "The Euclidean operator norm.",
    latex=symbol(r"\left\|#A\right\|_{\mathrm{op}}"),
)

alpha, beta, xi = Var("alpha", lean="α"), Var("beta", lean="β"), Var("xi", Row, lean="ξ")
p, v = variables("p v", Row)
P, sigma = Var("P", Matrix(d)), Var("sigma", Matrix(d), lean="σ")


def _service(routing: Term, rates: Term) -> Term:
    return (unit - transpose(routing)) * diagonal(rates)


elliptic = exists(
    c, And(0 < c, forall(xi, c * dot(xi, xi) <= dot(xi, times_vector(sigma * transpose(sigma), xi))))
)
Model = Structure(
    "Model",
    [Var("d", NAT)],
    [alpha, beta, p, v, P, sigma],
    [
        assume("alpha_pos", 0 < alpha, lean="hα"),
        assume("p_nonneg", forall(i, 0 <= p(i)), lean="hp_nonneg"),
        assume("p_sum", Eq(Sum(p(i), i), 1), lean="hp_sum"),
        assume("v_pos", forall(i, 0 < v(i)), lean="hv"),
        assume("P_nonneg", forall(i, j, 0 <= entry(P, i, j)), lean="hP_nonneg"),
        assume("P_rowsum", forall(i, Sum(entry(P, i, j), j) <= 1), lean="hP_rowsum"),
        assume("P_diag", forall(i, Eq(entry(P, i, i), 0)), lean="hP_diag"),
        assume("P_invertible", IsUnit(determinant(unit - P)), lean="hP_inv"),
        assume("mean_service", Eq(Sum(times_vector(inverse(_service(P, v)), p)(i), i), 1), lean="hζ"),
        assume("ellipticity", elliptic, lean="hell"),
    ],
    namespace=NAMESPACE,
    summary="Patience rate α, slack β, phase-type service (p, v, P) of mean 1, and nondegenerate noise σ.",
    latex=r"\mathrm{Model}\left(#d\right)",
)
M = Var("M", Model(d))
patience, slack, first_phase, rates, routing, noise = Model.fields_of(M)


def _of_model(name: str, parameters: Sequence[Var], body: Term, summary: str, latex: str) -> Term:
    lean = Notation(
        " ".join([f"#M.{name}", *(f"#{v.name}" for v in parameters)]), None if parameters else ATOM
    )
    return define(f"Model.{name}", [M, *parameters], body, summary, lean=lean, latex=symbol(latex))(M)


R = _of_model("R", [], _service(routing, rates), "The rates at which service drains each phase.", "R")
_overload = R - patience * unit
g = _of_model(
    "drift",
    [x],
    as_vector(
        -(slack * first_phase)
        - times_vector(R, as_tuple(x))
        + Max(0, Sum(x(i), i)) * times_vector(_overload, first_phase)
    ),
    "The drift of (1.1): linear with idle servers, linear with a queue, and kinked between.",
    r"g\left(#x\right)",
)
columns_of_p = matrix_of(lam(i, j, first_phase(i)))
rows_of_p = matrix_of(lam(i, j, first_phase(j)))
C_op = _of_model(
    "Cop",
    [],
    op_norm(R) + op_norm(_overload * columns_of_p),
    "(1.8): a Lipschitz constant of the drift.",
    r"C_{\mathrm{op}}",
)
