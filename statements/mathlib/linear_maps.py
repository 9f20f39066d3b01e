"""Linear maps, continuous or not, and the subspaces and families of vectors that go with them.

A map is applied by calling it. Sums, multiples, powers and the operator norm are those of any sort.
"""

from lemmalab.statements.core.sorts import (
    PROP,
    TYPE,
    A,
    B,
    C,
    ContinuousLinearMap,
    Euclidean,
    Fn,
    LinearMap,
    MatrixOf,
    Pair,
    PolynomialOf,
    SetOf,
)
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation

_K = Var("K", TYPE)
_algebra, _analysis = From("LinearAlgebra.Matrix.ToLin"), From("Analysis.InnerProductSpace.Adjoint")
_eigen, _spans = From("LinearAlgebra.Eigenspace.Basic"), From("LinearAlgebra.Span.Basic")
_x, _y, _c = Var("x", A), Var("y", B), Var("c", _K)

Submodule = _spans("Submodule", [_K, A], TYPE, r"\operatorname{Sub}_{#K}\left(#A\right)")

_f, _endomorphism = Var("f", LinearMap(_K, A, B)), Var("f", LinearMap(_K, A, A))
_bounded, _W = Var("f", ContinuousLinearMap(_K, A, B)), Var("W", Submodule(_K, A))
_KINDS = ((_algebra, LinearMap), (_analysis, ContinuousLinearMap))


def _operator(word: str, of: str = "#f") -> str:
    return rf"\operatorname{{{word}}}\left({of}\right)"


compose, compose_continuous = (
    declare(
        f"{sort.name}.comp",
        [Var("g", sort(_K, B, C)), Var("f", sort(_K, A, B))],
        sort(_K, A, C),
        Notation(r"#{g:71} \circ #{f:70}", 70),
    )
    for declare, sort in _KINDS
)
identity = _algebra(
    "LinearMap.id",
    [_K, A],
    _endomorphism.sort,
    Notation(r"\mathrm{id}", ATOM),
    lean=Notation("(LinearMap.id : #A →ₗ[#{K:0}] #A)", ATOM),
    reads=["LinearMap.id"],
)
continuous_identity = _analysis(
    "ContinuousLinearMap.id", [_K, A], ContinuousLinearMap(_K, A, A), identity.latex
)
adjoint, continuous_adjoint = (
    _analysis(f"{sort.name}.adjoint", [Var("f", sort(_K, A, B))], sort(_K, B, A), Notation("#{f:80}^{*}", 75))
    for _, sort in _KINDS
)
smul_right, continuous_smul_right = (
    declare(
        f"{sort.name}.smulRight",
        [Var("f", sort(_K, A, _K)), _y],
        sort(_K, A, B),
        Notation(r"#{y:70} \otimes #{f:71}", 70),
    )
    for declare, sort in _KINDS
)
line_through, continuous_line_through = (
    declare(
        f"{sort.name}.toSpanSingleton", [_K, *given], sort(_K, _K, A), r"\left(t \mapsto t\,#{x:71}\right)"
    )
    for (declare, sort), given in zip(_KINDS, ([A, _x], [_x]), strict=True)
)
first_projection, second_projection = (
    _analysis(f"ContinuousLinearMap.{name}", [_K, A, B], ContinuousLinearMap(_K, Pair(A, B), part), latex)
    for name, part, latex in (("fst", A, r"\pi_1"), ("snd", B, r"\pi_2"))
)
coordinate_map = _analysis(
    "EuclideanSpace.proj",
    [_K, _x],
    ContinuousLinearMap(_K, Euclidean(_K, A), _K),
    Notation(r"\pi_{#x}", ATOM),
    lean="EuclideanSpace.proj (𝕜 := #K) #x",
    reads=["EuclideanSpace.proj #x"],
)
_FUNCTIONAL = Notation(r"\left\langle #x, \cdot\right\rangle", ATOM)
inner_with = _analysis("innerSL", [_K, _x], ContinuousLinearMap(_K, A, _K), _FUNCTIONAL)
to_dual = _analysis("InnerProductSpace.toDual", [_K, A, _x], inner_with.result, _FUNCTIONAL)
rank_one = _analysis(
    "InnerProductSpace.rankOne", [_K, _y, _x], _bounded.sort, Notation(r"#{y:70} \otimes #{x:80}^{*}", 70)
)
as_linear = _analysis("ContinuousLinearMap.toLinearMap", [_bounded], _f.sort, "#f")
as_continuous = _analysis("LinearMap.toContinuousLinearMap", [_f], _bounded.sort, "#f")

_M = Var("M", MatrixOf(A, B, _K))
map_of_matrix = _algebra(
    "Matrix.toLin'",
    [_M],
    LinearMap(_K, Fn(B, _K), Fn(A, _K)),
    "#M",
    reads=["Matrix.toLin' #M", "Matrix.mulVecLin #M"],
)
matrix_of_map = _algebra(
    "LinearMap.toMatrix'", [Var("f", map_of_matrix.result)], _M.sort, Notation(r"\left[#f\right]", ATOM)
)
euclidean_map = _analysis(
    "Matrix.toEuclideanLin",
    [_M],
    LinearMap(_K, Euclidean(_K, B), Euclidean(_K, A)),
    "#M",
    reads=["Matrix.toEuclideanLin #M", "Matrix.toLpLin 2 2 #M"],
)
euclidean_operator = From("Analysis.CStarAlgebra.Matrix")(
    "Matrix.toEuclideanCLM",
    [Var("M", MatrixOf(A, A, _K))],
    ContinuousLinearMap(_K, Euclidean(_K, A), Euclidean(_K, A)),
    "#M",
    lean="Matrix.toEuclideanCLM (n := #A) (𝕜 := #K) #M",
)

map_determinant = From("LinearAlgebra.Determinant")("LinearMap.det", [_endomorphism], _K, _operator("det"))
map_trace = From("LinearAlgebra.Trace")("LinearMap.trace", [_K, A, _endomorphism], _K, _operator("tr"))
map_charpoly = From("LinearAlgebra.Charpoly.Basic")(
    "LinearMap.charpoly", [_endomorphism], PolynomialOf(_K), Notation(r"\chi_{#f}", ATOM)
)
IsSymmetric = _analysis("LinearMap.IsSymmetric", [_endomorphism], PROP, relation(r"#f \text{ is symmetric}"))
IsPositive, IsPositiveOperator = (
    From("Analysis.InnerProductSpace.Positive")(
        f"{sort.name}.IsPositive", [Var("f", sort(_K, A, A))], PROP, relation(r"#{f:51} \succeq 0")
    )
    for _, sort in _KINDS
)
HasEigenvalue = _eigen(
    "Module.End.HasEigenvalue", [_endomorphism, _c], PROP, relation(r"#c \text{ is an eigenvalue of } #f")
)
HasEigenvector = _eigen(
    "Module.End.HasEigenvector",
    [_endomorphism, _c, _x],
    PROP,
    relation(r"#x \text{ is an eigenvector of } #f \text{ for } #c"),
)
Eigenvalues = _eigen("Module.End.Eigenvalues", [_endomorphism], TYPE, r"\sigma\left(#f\right)")
eigenvalue_of = _eigen(
    "Module.End.Eigenvalues.val",
    [_endomorphism, Var("c", Eigenvalues(_endomorphism))],
    _K,
    "#c",
    reads=["Module.End.Eigenvalues.val #f #c", "Module.End.UnifEigenvalues.val #f 1 #c"],
)
eigenspace = _eigen("Module.End.eigenspace", [_endomorphism, _c], _W.sort, r"E_{#c}\left(#f\right)")

kernel = _spans("LinearMap.ker", [_f], _W.sort, _operator("ker"))
range_of = _spans("LinearMap.range", [_f], Submodule(_K, B), _operator("range"))
span = _spans("Submodule.span", [_K, Var("s", SetOf(A))], _W.sort, _operator("span", "#s"))
subspace_image = _spans("Submodule.map", [_f, _W], Submodule(_K, B), r"#{f:1024}\left(#W\right)")
subspace_preimage = _spans(
    "Submodule.comap", [_f, Var("W", Submodule(_K, B))], _W.sort, r"#{f:1024}^{-1}\left(#W\right)"
)
orthogonal_complement = _analysis("Submodule.orthogonal", [_W], _W.sort, Notation(r"#{W:80}^{\perp}", 75))
projection_onto = _analysis(
    "Submodule.starProjection", [_W], ContinuousLinearMap(_K, A, A), Notation("P_{#W}", ATOM)
)
HasOrthogonalProjection = _analysis(
    "Submodule.HasOrthogonalProjection", [_W], PROP, relation(r"#{W:51} \text{ has an orthogonal projection}")
)
FiniteDimensional = From("LinearAlgebra.FiniteDimensional.Defs")(
    "FiniteDimensional",
    [_K, A],
    PROP,
    relation(r"\dim_{#K} #{A:1024} < \infty"),
    reads=["FiniteDimensional #K #A", "Module.Finite #K #A"],
)

_family = Var("v", Fn(B, A))
LinearIndependent = From("LinearAlgebra.LinearIndependent.Defs")(
    "LinearIndependent", [_K, _family], PROP, relation(r"#v \text{ is linearly independent over } #K")
)
Orthonormal = _analysis("Orthonormal", [_K, _family], PROP, relation(r"#v \text{ is orthonormal}"))
