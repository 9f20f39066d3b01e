"""Bases, and the linear maps that are invertible or keep the norm."""

from lemmalab.statements.core.arithmetic import BUNDLED
from lemmalab.statements.core.sorts import (
    TYPE,
    A,
    B,
    C,
    ContinuousLinearMap,
    Euclidean,
    Fn,
    LinearMap,
    MatrixOf,
)
from lemmalab.statements.core.terms import ATOM, Notation, Notion, Var
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.discrete.multisets import Finsupp
from lemmalab.statements.mathlib.linear_maps import Submodule, identity

_K, _I, _J = (Var(name, TYPE) for name in "KIJ")
_spaces = From("Analysis.InnerProductSpace.Adjoint")
_x = Var("x", A)

LinearEquiv, ContinuousLinearEquiv, LinearIsometry, LinearIsometryEquiv = (
    _spaces(
        constant,
        [_K, A, B],
        TYPE,
        rf"\operatorname{{{word}}}_{{#K}}\left(#A, #B\right)",
        lean=Notation(f"#{{A:51}} {arrow}[#{{K:0}}] #{{B:51}}", 24),
        reads=[f"{constant} RingHom.id #A #B R:=#K"],
    )
    for constant, arrow, word in (
        ("LinearEquiv", "≃ₗ", "Iso"),
        ("ContinuousLinearEquiv", "≃L", "Iso"),
        ("LinearIsometry", "→ₗᵢ", "Isom"),
        ("LinearIsometryEquiv", "≃ₗᵢ", "U"),
    )
)
_EQUIVALENCES = (LinearEquiv, ContinuousLinearEquiv, LinearIsometryEquiv)
inverse_map, continuous_inverse_map, isometric_inverse_map = (
    _spaces(f"{sort.name}.symm", [Var("f", sort(_K, A, B))], sort(_K, B, A), Notation("#{f:80}^{-1}", 75))
    for sort in _EQUIVALENCES
)
then, continuously_then, isometrically_then = (
    _spaces(
        f"{sort.name}.trans",
        [Var("f", sort(_K, A, B)), Var("g", sort(_K, B, C))],
        sort(_K, A, C),
        Notation(r"#{g:71} \circ #{f:70}", 70),
    )
    for sort in _EQUIVALENCES
)


def _forgetting(sort: Notion, plainer: Notion) -> Notion:
    return _spaces(f"{sort.name}.to{plainer.name}", [Var("f", sort(_K, A, B))], plainer(_K, A, B), "#f")


map_of_equivalence = _forgetting(LinearEquiv, LinearMap)
operator_of_equivalence = _forgetting(ContinuousLinearEquiv, ContinuousLinearMap)
equivalence_of_continuous = _forgetting(ContinuousLinearEquiv, LinearEquiv)
map_of_isometry = _forgetting(LinearIsometry, LinearMap)
operator_of_isometry = _forgetting(LinearIsometry, ContinuousLinearMap)
equivalence_of_isometric = _forgetting(LinearIsometryEquiv, LinearEquiv)
continuous_of_isometric = _forgetting(LinearIsometryEquiv, ContinuousLinearEquiv)
isometry_of_isometric = _forgetting(LinearIsometryEquiv, LinearIsometry)
reflection = From("Analysis.InnerProductSpace.Projection.Reflection")(
    "Submodule.reflection",
    [Var("W", Submodule(_K, A))],
    LinearIsometryEquiv(_K, A, A),
    Notation("R_{#W}", ATOM),
)
entries_of = _spaces(
    "EuclideanSpace.equiv", [_I, _K], ContinuousLinearEquiv(_K, Euclidean(_K, _I), Fn(_I, _K)), identity.latex
)

Basis, OrthonormalBasis = (
    _spaces(constant, [_I, _K, A], TYPE, rf"\operatorname{{{word}}}_{{#K}}\left(#I, #A\right)")
    for constant, word in (("Module.Basis", "Bases"), ("OrthonormalBasis", "Frames"))
)
BUNDLED.update(
    dict.fromkeys([*_EQUIVALENCES, LinearIsometry], (1, 2)) | {Basis: (0, 2), OrthonormalBasis: (0, 2)}
)
_b, _frame = Var("b", Basis(_I, _K, A)), Var("b", OrthonormalBasis(_I, _K, A))
_IN_BASIS = Notation(r"\left[#x\right]_{#b}", ATOM)
coordinates = _spaces("Module.Basis.repr", [_b, _x], Finsupp(_I, _K), _IN_BASIS)
orthonormal_coordinates = _spaces("OrthonormalBasis.repr", [_frame, _x], Euclidean(_K, _I), _IN_BASIS)
as_basis = _spaces("OrthonormalBasis.toBasis", [_frame], _b.sort, "#b")
_STANDARD = Notation("e", ATOM)
standard_basis = _spaces("Pi.basisFun", [_K, _I], Basis(_I, _K, Fn(_I, _K)), _STANDARD)
standard_frame = _spaces(
    "EuclideanSpace.basisFun", [_I, _K], OrthonormalBasis(_I, _K, Euclidean(_K, _I)), _STANDARD
)
_other = Var("c", Basis(_J, _K, B))
matrix_in = _spaces(
    "LinearMap.toMatrix",
    [_b, _other, Var("f", LinearMap(_K, A, B))],
    MatrixOf(_J, _I, _K),
    Notation(r"\left[#f\right]_{#b}^{#c}", ATOM),
)
