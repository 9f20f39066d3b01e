"""Ideals, subrings and the kinds of ring; ℤ√d; polynomials in several variables."""

from lemmalab.statements.core.arithmetic import MULTIPLY, Eq, Ne
from lemmalab.statements.core.logic import And, Or, forall
from lemmalab.statements.core.sorts import INT, NAT, PROP, TYPE, A, B, Finset, Fn, SetOf
from lemmalab.statements.core.terms import ATOM, App, Notation, Num, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete import families
from lemmalab.statements.mathlib.discrete.groups import Ideal, RingHom
from lemmalab.statements.mathlib.discrete.multisets import Finsupp

_x, _y, _z, _ideal, _f = Var("x", A), Var("y", A), Var("z", A), Var("I", Ideal(A)), Var("f", RingHom(A, B))
_ideals, _subrings = From("RingTheory.Ideal.Maps"), From("Algebra.Ring.Subring.Basic")

_sides = (Eq(App(MULTIPLY, _x, _y), App(MULTIPLY, _x, _z)), Eq(App(MULTIPLY, _y, _x), App(MULTIPLY, _z, _x)))
IsDomain = _subrings.defined(
    "IsDomain",
    [A],
    And(families.IsNontrivial(A), forall(_x, Ne(_x, Num(0, A)), _y, _z, Or(*_sides), Eq(_y, _z))),
    relation(r"#{A:51} \text{ is a domain}"),
)
radical = _ideals("Ideal.radical", [_ideal], Ideal(A), r"\sqrt{#I}")
kernel = _ideals("RingHom.ker", [_f], Ideal(A), r"\ker #{f:1024}")
image = _ideals("Ideal.map", [_f, _ideal], Ideal(B))
preimage = _ideals("Ideal.comap", [_f, Var("J", Ideal(B))], Ideal(A))

Subring = _subrings("Subring", [A], TYPE)
subring_closure = _subrings("Subring.closure", [Var("s", SetOf(A))], Subring(A))
center = _subrings("Subring.center", [A], Subring(A), r"Z\left(#A\right)")

_d, _roots = Var("d", INT), From("NumberTheory.Zsqrtd.GaussianInt")
Zsqrtd = _roots("Zsqrtd", [_d], TYPE, Notation(r"\mathbb{Z}\left[\sqrt{#d}\right]", ATOM))
_a, _b, _w = Var("a", INT), Var("b", INT), Var("w", Zsqrtd(_d))
quadratic = _roots(
    "Zsqrtd.mk",
    [_d, _a, _b],
    Zsqrtd(_d),
    Notation(r"#a + #{b:70}\sqrt{#d}", 65),
    lean="Zsqrtd.mk (d := #d) #a #b",
    reads=["Zsqrtd.mk d:=#d #a #b"],
)
whole_part, root_part, norm = (_roots(f"Zsqrtd.{name}", [_w], INT) for name in ("re", "im", "norm"))

_several = From("Algebra.MvPolynomial.PDeriv")
MvPolynomial = _several("MvPolynomial", [A, B], TYPE, Notation(r"#{B:1024}\left[X_{#A}\right]", ATOM))
_p, _i, _c = Var("p", MvPolynomial(A, B)), Var("i", A), Var("c", B)
_exponents = Var("m", Finsupp(A, NAT))
X = _several("MvPolynomial.X", [_i, B], _p.sort, Notation("X_{#i}", ATOM), lean="MvPolynomial.X (R := #B) #i")
constant = _several("MvPolynomial.C", [_c, A], _p.sort, "#c", lean="MvPolynomial.C (σ := #A) #c")
value_at = _several(
    "MvPolynomial.eval", [Var("x", Fn(A, B)), _p], B, Notation(r"#{p:1024}\left(#x\right)", ATOM)
)
algebra_value_at = _several(
    "MvPolynomial.aeval", [Var("x", Fn(A, Var("C", TYPE))), _p], Var("C", TYPE), value_at.latex
)
coefficient = _several("MvPolynomial.coeff", [_exponents, _p], B)
support = _several("MvPolynomial.support", [_p], Finset(_exponents.sort))
total_degree = _several("MvPolynomial.totalDegree", [_p], NAT, r"\deg\left(#p\right)")
degree_in = _several("MvPolynomial.degreeOf", [_i, _p], NAT, r"\deg_{#i}\left(#p\right)")
partial_derivative = _several("MvPolynomial.pderiv", [_i, _p], _p.sort, r"\partial_{#i} #{p:1024}")
IsHomogeneous = From("RingTheory.MvPolynomial.Homogeneous")(
    "MvPolynomial.IsHomogeneous", [_p, Var("n", NAT)], PROP
)
