"""Mathlib's notions for vectors and pairs, and the first ones for matrices."""

from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import (
    ENNREAL,
    NAT,
    NNREAL,
    PROP,
    REAL,
    TYPE,
    A,
    B,
    C,
    Euclidean,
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
_K, _e = Var("K", TYPE), Var("e", NAT)
_tuple, _u, _v = Var("u", Fn(Fin(_d), REAL)), Var("u", Fn(B, C)), Var("v", Fn(B, C))
_M = Var("M", MatrixOf(A, B, C))
_pair = Var("p", Pair(A, B))


class _Norm(Notion):
    """It is evaluated as Euclidean, so it is refused where Lean would read it otherwise."""

    def __call__(self, *arguments: Operand) -> Term:
        for vector in arguments:
            if isinstance(vector, Term) and vector.sort.is_a(ARROW, MatrixOf, Pair):
                raise StatementError(
                    f"Lean gives {vector.sort} the supremum norm or none: use a Vector or sup_norm"
                )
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
sup_norm, sup_enorm = (
    Notion(
        f"sup_{plain.name}",
        [_x],
        plain.result,
        lean=plain.lean,
        latex=Notation(r"\left\|#x\right\|_\infty", ATOM),
        reads=plain.reads,
    )
    for plain in (norm, enorm)
)
"""What Lean's norm is on tuples and pairs."""
nnnorm = Notion("NNNorm.nnnorm", [_x], NNREAL, lean=Notation("‖#{x:0}‖₊", ATOM), latex=norm.latex)
inner = Notion(
    "inner",
    [_x, _y],
    REAL,
    lean="inner ℝ #x #y",
    reads=["Inner.inner ℝ #x #y"],
    latex=Notation(r"\left\langle #x, #y\right\rangle", ATOM),
    imports=["Mathlib.Analysis.InnerProductSpace.Basic"],
)
inner_over = Notion(
    "Inner.inner", [_K, _x, _y], _K, lean="inner #K #x #y", latex=inner.latex, imports=inner.imports
)
"""With values in any field of scalars. It is conjugate-linear in its first argument."""
finrank = Notion(
    "finrank", [A], NAT, lean="Module.finrank ℝ #A", reads=["Module.finrank ℝ #A"], latex=Notation("d", ATOM)
)
finrank_over = Notion(
    "Module.finrank",
    [_K, A],
    NAT,
    latex=r"\dim_{#K} #{A:1024}",
    imports=["Mathlib.LinearAlgebra.Dimension.Finrank"],
)
gradient = Notion(
    "gradient",
    [Var("f", Fn(A, REAL)), _x],
    A,
    latex=r"\nabla #{f:1024}\left(#x\right)",
    imports=["Mathlib.Analysis.Calculus.Gradient.Basic"],
)

as_tuple = Notion("WithLp.ofLp", [Var("x", Vector(_d))], _tuple.sort, latex="#x")
as_vector = Notion(
    "WithLp.toLp", [_tuple], Vector(_d), lean="WithLp.toLp 2 #u", reads=["WithLp.toLp 2 #u"], latex="#u"
)
of_euclidean = Notion("WithLp.ofLp", [Var("x", Euclidean(C, B))], _u.sort, latex="#x")
to_euclidean = Notion(
    "WithLp.toLp", [_u], Euclidean(C, B), lean=as_vector.lean, reads=as_vector.reads, latex="#u"
)
WithLp = Notion(
    "WithLp", [Var("p", ENNREAL), A], TYPE, latex=r"\ell^{#p}\left(#A\right)", imports=Euclidean.imports
)
"""With the p-norm. Tuples with the 2-norm are always written as `Euclidean` or `Vector`."""
_p = WithLp.parameters[0]
of_lp = Notion("WithLp.ofLp", [Var("x", WithLp(_p, A))], A, latex="#x")
to_lp = Notion("WithLp.toLp", [_p, _x], WithLp(_p, A), latex="#x")
dot = Notion(
    "dotProduct",
    [_u, _v],
    C,
    lean=Notation("#{u:73} ⬝ᵥ #{v:73}", 69),
    latex=Notation(r"#{u:80}^{\top} #{v:71}", 70),
)
times_vector = Notion(
    "Matrix.mulVec",
    [_M, _v],
    Fn(A, C),
    lean=Notation("#{M:74} *ᵥ #{v:73}", 69),
    latex=Notation("#{M:70} #{v:71}", 70),
)
transpose = Notion(
    "Matrix.transpose",
    [_M],
    MatrixOf(B, A, C),
    lean=Notation("#Mᵀ", ATOM),
    latex=Notation(r"#{M:80}^{\top}", 75),
)
diagonal = Notion("Matrix.diagonal", [_v], MatrixOf(B, B, C), latex=r"\operatorname{diag}\left(#v\right)")
entry = Notion(
    "entry",
    [Var("M", Matrix(_d, _e, C)), Var("i", Fin(_d)), Var("j", Fin(_e))],
    C,
    lean="#M #i #j",
    latex="#{M:1024}_{#i #j}",
)
matrix_of = Notion("Matrix.of", [Var("f", Fn(A, B, C))], _M.sort, latex=r"\left[#f\right]")
determinant = Notion(
    "Matrix.det",
    [Var("M", MatrixOf(A, A, C))],
    C,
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
