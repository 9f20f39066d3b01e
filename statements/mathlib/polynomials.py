"""Polynomials in one variable. Their arithmetic and divisibility are those of any ring."""

from lemmalab.statements.core.sorts import INT, NAT, PROP, TYPE, A, B, Finset, Fn, PolynomialOf, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.multisets import Multiset
from lemmalab.statements.mathlib.discrete.orders import WithBot

_RING = PolynomialOf(A)
_p, _q, _a, _n = Var("p", _RING), Var("q", _RING), Var("a", A), Var("n", NAT)
_x, _f = Var("x", B), Var("f", Var("F", TYPE))
_basic, _roots = From("Algebra.Polynomial.Basic"), From("Algebra.Polynomial.FieldDivision")
_AT = Notation(r"#{p:1024}\left(#x\right)", ATOM)
_CANONICAL = (
    "RingHom.id",
    "Algebra.algebraMap",
    "Int.castRingHom",
    "Nat.castRingHom",
    "Rat.castHom",
    "Complex.ofRealHom",
)


def _operator(word: str) -> str:
    return rf"\operatorname{{{word}}}\left(#p\right)"


X = _basic(
    "Polynomial.X", [A], _RING, Notation("X", ATOM), lean=Notation("(Polynomial.X : Polynomial #A)", ATOM)
)
constant = _basic("Polynomial.C", [_a], _RING, "#a")
monomial = _basic("Polynomial.monomial", [_n, _a], _RING, Notation("#{a:70} X^{#n}", 70))
coefficient = _basic("Polynomial.coeff", [_p], Fn(NAT, A), _operator("coeff"))
support = _basic("Polynomial.support", [_p], Finset(NAT), _operator("supp"))
degree = _roots("Polynomial.degree", [_p], WithBot(NAT), _operator("deg"))
nat_degree = _roots("Polynomial.natDegree", [_p], NAT, r"\deg_{\mathbb{N}}\left(#p\right)")
leading_coefficient = _roots("Polynomial.leadingCoeff", [_p], A, _operator("lc"))
Monic = _roots("Polynomial.Monic", [_p], PROP, relation(r"#{p:51} \text{ is monic}"))
trailing_degree = _roots("Polynomial.natTrailingDegree", [_p], NAT, _operator("ord"))
without_leading = _roots("Polynomial.eraseLead", [_p], _RING, _operator("tail"))
divided_by_X = _roots(
    "Polynomial.divX", [_p], _RING, Notation(r"\left\lfloor #{p:70} / X \right\rfloor", ATOM)
)
reverse = _roots("Polynomial.reverse", [_p], _RING, _operator("rev"))

value_at = _roots("Polynomial.eval", [Var("x", A), _p], A, _AT)
algebra_value_at = _roots(
    "Polynomial.aeval",
    [_x, _p],
    B,
    _AT,
    reads=["Polynomial.aeval #x #p", *(f"Polynomial.eval₂ {name} #x #p" for name in _CANONICAL)],
)
algebra_map = _roots("algebraMap", [A, B, _a], B, "#a", reads=["Algebra.algebraMap #A #B #a"])
composed = _roots("Polynomial.comp", [_p, _q], _RING, Notation(r"#{p:71} \circ #{q:70}", 70))
derivative = _roots("Polynomial.derivative", [_p], _RING, Notation("#{p:80}'", 75))
hasse_derivative = From("Algebra.Polynomial.HasseDeriv")(
    "Polynomial.hasseDeriv", [_n, _p], _RING, Notation("#{p:80}^{[#n]}", 75)
)
expanded = From("Algebra.Polynomial.Expand")(
    "Polynomial.expand", [A, _n, _p], _RING, Notation(r"#{p:1024}\left(X^{#n}\right)", ATOM)
)
shifted = From("Algebra.Polynomial.Taylor")(
    "Polynomial.taylor", [_a, _p], _RING, Notation(r"#{p:1024}\left(X + #{a:66}\right)", ATOM)
)
extended = _roots(
    "Polynomial.map",
    [_p, B],
    PolynomialOf(B),
    "#p",
    lean="Polynomial.map (algebraMap #A #B) #p",
    reads=[f"Polynomial.map {name} #p" for name in _CANONICAL],
)
"""The same polynomial over a larger ring."""
mapped = _roots(
    "Polynomial.map", [_f, _p, B], PolynomialOf(B), r"#{f:1024}\left[#p\right]", lean="Polynomial.map #f #p"
)
mapped_value_at = _roots.defined("Polynomial.eval₂", [_f, _x, _p], value_at(_x, mapped(_f, _p, B)))
quotient_by_monic, remainder_by_monic = (
    _roots(
        f"Polynomial.{name}ByMonic",
        [_p, _q],
        _RING,
        Notation(rf"#{{p:70}} \mathbin{{\mathrm{{{name}}}}} #{{q:71}}", 70),
    )
    for name in ("div", "mod")
)

IsRoot = _roots("Polynomial.IsRoot", [_p, _a], PROP, relation(r"#{p:1024}\left(#a\right) = 0"))
roots = _roots("Polynomial.roots", [_p], Multiset(A), _operator("roots"))
"""With multiplicity. The zero polynomial has none."""
roots_in = _roots("Polynomial.aroots", [_p, B], Multiset(B), r"\operatorname{roots}_{#B}\left(#p\right)")
root_set = _roots("Polynomial.rootSet", [_p, B], SetOf(B), r"\operatorname{roots}_{#B}\left(#p\right)")
root_multiplicity = _roots(
    "Polynomial.rootMultiplicity", [_a, _p], NAT, r"\operatorname{ord}_{#a}\left(#p\right)"
)
Splits = From("Algebra.Polynomial.Splits")(
    "Polynomial.Splits", [_p], PROP, relation(r"#{p:51} \text{ splits}")
)
cyclotomic = From("RingTheory.Polynomial.Cyclotomic.Basic")(
    "Polynomial.cyclotomic", [_n, A], _RING, Notation(r"\Phi_{#n}", ATOM)
)
euclidean_gcd = _roots("EuclideanDomain.gcd", [_p, _q], _RING, r"\gcd\left(#p, #q\right)")
"""It is the last remainder of Euclid's algorithm, and so need not be monic."""
chebyshev_first, chebyshev_second = (
    From("RingTheory.Polynomial.Chebyshev")(
        f"Polynomial.Chebyshev.{kind}", [A, Var("n", INT)], _RING, Notation(f"{kind}_{{#n}}", ATOM)
    )
    for kind in "TU"
)
