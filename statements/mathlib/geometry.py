"""Points and angles of Euclidean geometry. A vector space is its own space of points."""

from lemmalab.statements.core.sorts import PROP, REAL, TYPE, A, B, Fn, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.linear_maps import Submodule

_K = Var("K", TYPE)
_x, _y, _z = (Var(name, A) for name in "xyz")
_affine, _angles = From("Analysis.Convex.Between"), From("Geometry.Euclidean.Angle.Unoriented.Affine")

displacement = _affine(
    "VSub.vsub", [_x, _y, B], B, Notation("#{x:65} - #{y:66}", 65), lean=Notation("#{x:65} -ᵥ #{y:66}", 64)
)
moved = _affine(
    "HVAdd.hVAdd",
    [Var("v", B), _x],
    A,
    Notation("#{v:65} + #{x:66}", 65),
    lean=Notation("#{v:66} +ᵥ #{x:65}", 64),
)
midpoint = _affine("midpoint", [_K, _x, _y], A, r"\operatorname{mid}\left(#x, #y\right)")
point_between = _affine(
    "AffineMap.lineMap",
    [_x, _y, Var("t", _K)],
    A,
    Notation(r"#{x:65} + #{t:70}\left(#y - #{x:66}\right)", 65),
)
vector_angle = _angles("InnerProductGeometry.angle", [_x, _y], REAL, r"\angle\left(#x, #y\right)")
"""It is π/2 if either vector is 0."""
angle = _angles(
    "EuclideanGeometry.angle", [_x, _y, _z], REAL, Notation(r"\angle\left(#x, #y, #z\right)", ATOM)
)
Collinear, Coplanar = (
    _affine(name, [_K, Var("s", SetOf(A))], PROP, relation(rf"#{{s:51}} \text{{ is {name.lower()}}}"))
    for name in ("Collinear", "Coplanar")
)
AffineIndependent = _affine(
    "AffineIndependent", [_K, Var("p", Fn(B, A))], PROP, relation(r"#{p:51} \text{ is affinely independent}")
)
Between = _affine("Wbtw", [_K, _x, _y, _z], PROP, relation(r"#{y:51} \in \left[#x, #z\right]"))

_flats = From("LinearAlgebra.AffineSpace.AffineSubspace.Defs")
AffineSubspace = _flats("AffineSubspace", [_K, A], TYPE, r"\operatorname{Aff}_{#K}\left(#A\right)")
affine_span = _flats(
    "affineSpan", [_K, Var("s", SetOf(A))], AffineSubspace(_K, A), r"\operatorname{aff}\left(#s\right)"
)
direction = _flats(
    "AffineSubspace.direction",
    [Var("s", AffineSubspace(_K, A))],
    Submodule(_K, A),
    Notation(r"\vec{#s}", ATOM),
)
