"""Mathlib's notions for vectors, matrices and pairs."""

from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import (
    ENNREAL,
    NAT,
    NNREAL,
    PROP,
    REAL,
    A,
    B,
    Fin,
    Fn,
    Matrix,
    MatrixOf,
    Pair,
    Vector,
)
from lemmalab.statements.core.terms import ARROW, ATOM, Notation, Notion, Operand, Term, Var

_d = Var("d", NAT)
_x, _y = Var("x", A), Var("y", A)
_u, _v, _M = Var("u", Fn(Fin(_d), REAL)), Var("v", Fn(Fin(_d), REAL)), Var("M", Matrix(_d))
_pair = Var("p", Pair(A, B))


class _Norm(Notion):
    """It is evaluated as Euclidean, so it is refused where Lean would read it otherwise."""

    def __call__(self, *arguments: Operand) -> Term:
        for vector in arguments:
            if isinstance(vector, Term) and vector.sort.is_a(ARROW, MatrixOf, Pair):
                raise StatementError(f"Lean gives {vector.sort} the supremum norm or none: use a Vector")
        return super().__call__(*arguments)


norm = _Norm(
    "norm",
    [_x],
    REAL,
    lean=Notation("‖#{x:0}‖", ATOM),
    latex=Notation(r"\left\|#x\right\|", ATOM),
    reads=["Norm.norm #x"],
)
enorm = _Norm(
    "enorm", [_x], ENNREAL, lean=Notation("‖#{x:0}‖ₑ", ATOM), latex=norm.latex, reads=["ENorm.enorm #x"]
)
inner = Notion(
    "inner",
    [_x, _y],
    REAL,
    lean="inner ℝ #x #y",
    reads=["Inner.inner ℝ #x #y"],
    latex=Notation(r"\left\langle #x, #y\right\rangle", ATOM),
    imports=["Mathlib.Analysis.InnerProductSpace.Basic"],
)
finrank = Notion(
    "finrank", [A], NAT, lean="Module.finrank ℝ #A", reads=["Module.finrank ℝ #A"], latex=Notation("d", ATOM)
)
gradient = Notion(
    "gradient",
    [Var("f", Fn(A, REAL)), _x],
    A,
    latex=r"\nabla #{f:1024}\left(#x\right)",
    imports=["Mathlib.Analysis.Calculus.Gradient.Basic"],
)

as_tuple = Notion("WithLp.ofLp", [Var("x", Vector(_d))], _u.sort, latex="#x")
as_vector = Notion(
    "WithLp.toLp", [_u], Vector(_d), lean="WithLp.toLp 2 #u", reads=["WithLp.toLp 2 #u"], latex="#u"
)
dot = Notion(
    "dotProduct",
    [_u, _v],
    REAL,
    lean=Notation("#{u:73} ⬝ᵥ #{v:73}", 69),
    latex=Notation(r"#{u:80}^{\top} #{v:71}", 70),
)
times_vector = Notion(
    "Matrix.mulVec",
    [_M, _v],
    _v.sort,
    lean=Notation("#{M:74} *ᵥ #{v:73}", 69),
    latex=Notation("#{M:70} #{v:71}", 70),
)
transpose = Notion(
    "Matrix.transpose", [_M], _M.sort, lean=Notation("#Mᵀ", ATOM), latex=Notation(r"#{M:80}^{\top}", 75)
)
diagonal = Notion("Matrix.diagonal", [_v], _M.sort, latex=r"\operatorname{diag}\left(#v\right)")
entry = Notion(
    "entry", [_M, Var("i", Fin(_d)), Var("j", Fin(_d))], REAL, lean="#M #i #j", latex="#{M:1024}_{#i #j}"
)
matrix_of = Notion("Matrix.of", [Var("f", Fn(Fin(_d), Fin(_d), REAL))], _M.sort, latex=r"\left[#f\right]")
determinant = Notion(
    "Matrix.det",
    [_M],
    REAL,
    lean=Notation("#M.det", ATOM),
    latex=r"\det\left(#M\right)",
    imports=["Mathlib.LinearAlgebra.Matrix.NonsingularInverse"],
)

pair = Notion(
    "pair",
    [_x, Var("y", B)],
    Pair(A, B),
    lean=Notation("(#{x:0}, #{y:0})", ATOM),
    reads=["Prod.mk #x #y"],
    latex=Notation(r"\left(#x, #y\right)", ATOM),
)
first = Notion("Prod.fst", [_pair], A, lean=Notation("#p.1", ATOM), latex="#{p:1024}_1")
second = Notion("Prod.snd", [_pair], B, lean=Notation("#p.2", ATOM), latex="#{p:1024}_2")

_map = Var("f", Fn(A, B))
Continuous = Notion("Continuous", [_map], PROP, latex=Notation(r"#f \text{ is continuous}", 50))
Differentiable = Notion(
    "Differentiable",
    [_map],
    PROP,
    lean="Differentiable ℝ #f",
    reads=["Differentiable ℝ #f"],
    latex=Notation(r"#f \text{ is differentiable}", 50),
    imports=["Mathlib.Analysis.Calculus.FDeriv.Basic"],
)
TwiceSmooth = Notion(
    "ContDiff",
    [_map],
    PROP,
    lean="ContDiff ℝ 2 #f",
    reads=[],
    latex=Notation(r"#f \in \mathcal{C}^2", 50),
    imports=["Mathlib.Analysis.Calculus.ContDiff.Defs"],
)
LipschitzWith = Notion(
    "LipschitzWith",
    [Var("K", NNREAL), _map],
    PROP,
    latex=Notation(r"#f \text{ is } #{K:1024}\text{-Lipschitz}", 50),
    imports=["Mathlib.Topology.MetricSpace.Lipschitz"],
)
