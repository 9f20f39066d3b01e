"""Groups, their subgroups and homomorphisms. Most notions have an additive twin."""

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import forall
from lemmalab.statements.core.sorts import INT, NAT, PROP, TYPE, A, B, C, Pair, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.permutations import Equiv, Perm, arrow, at

_x, _y, _n = Var("x", A), Var("y", A), Var("n", NAT)
_orders, _parts = From("GroupTheory.SpecificGroups.Cyclic"), From("GroupTheory.Index")

Multiplicative = _parts("Multiplicative", [A], TYPE)
of_add = _parts("Multiplicative.ofAdd", [_x], Multiplicative(A))
to_add = _parts("Multiplicative.toAdd", [Var("x", Multiplicative(A))], A)
Dihedral = From("GroupTheory.SpecificGroups.Dihedral")("DihedralGroup", [_n], TYPE, Notation("D_{#n}", ATOM))
Quaternions = From("GroupTheory.SpecificGroups.Quaternion")("QuaternionGroup", [_n], TYPE)
Units = _parts("Units", [A], TYPE, Notation(r"#{A:1024}^{\times}", ATOM))
unit_value = _parts("Units.val", [Var("u", Units(A))], A, "#u")
sign = From("GroupTheory.Perm.Sign")(
    "Equiv.Perm.sign", [Var("sigma", Perm(A))], Units(INT), r"\operatorname{sgn}\left(#sigma\right)"
)

order_of, add_order_of = (
    _orders(name, [_x], NAT, r"\operatorname{ord}\left(#x\right)") for name in ("orderOf", "addOrderOf")
)
exponent, add_exponent = (_orders(f"{name}.exponent", [A], NAT) for name in ("Monoid", "AddMonoid"))
IsCyclic, IsAddCyclic = (
    _orders(name, [A], PROP, relation(r"#{A:51} \text{ is cyclic}")) for name in ("IsCyclic", "IsAddCyclic")
)
IsPGroup = From("GroupTheory.PGroup")("IsPGroup", [Var("p", NAT), A], PROP)
IsConj = From("Algebra.Group.Conj")("IsConj", [_x, _y], PROP)
IsPrimitiveRoot = From("RingTheory.RootsOfUnity.PrimitiveRoots").defined(
    "IsPrimitiveRoot", [_x, _n], Eq(order_of(_x), _n)
)
characteristic = From("Algebra.CharP.Defs")("ringChar", [A], NAT)
CharP = From("Algebra.CharP.Defs").defined("CharP", [A, _n], Eq(characteristic(A), _n))

MonoidHom, AddMonoidHom, RingHom, MulEquiv, AddEquiv, RingEquiv = (
    From("Algebra.Ring.Equiv")(name, [A, B], TYPE, arrow(latex), lean=arrow(lean))
    for name, lean, latex in (
        ("MonoidHom", "→*", r"\to_{\times}"),
        ("AddMonoidHom", "→+", r"\to_{+}"),
        ("RingHom", "→+*", r"\to_{+,\times}"),
        ("MulEquiv", "≃*", r"\cong_{\times}"),
        ("AddEquiv", "≃+", r"\cong_{+}"),
        ("RingEquiv", "≃+*", r"\cong_{+,\times}"),
    )
)
mul_symm, add_symm, ring_symm = (
    _parts(f"{sort.name}.symm", [Var("e", sort(A, B))], sort(B, A), Notation("#{e:1024}^{-1}", 75))
    for sort in (MulEquiv, AddEquiv, RingEquiv)
)
mul_comp, add_comp, ring_comp = (
    _parts(
        f"{sort.name}.comp",
        [Var("g", sort(B, C)), Var("f", sort(A, B))],
        sort(A, C),
        Notation(r"#{g:71} \circ #{f:71}", 70),
    )
    for sort in (MonoidHom, AddMonoidHom, RingHom)
)

Subgroup, AddSubgroup = (
    _parts(name, [A], TYPE, r"\operatorname{Sub}\left(#A\right)") for name in ("Subgroup", "AddSubgroup")
)
_KINDS = ((Subgroup, MonoidHom), (AddSubgroup, AddMonoidHom))
closure, add_closure = (
    _parts(
        f"{sort.name}.closure", [Var("s", SetOf(A))], sort(A), Notation(r"\left\langle #s\right\rangle", ATOM)
    )
    for sort, _ in _KINDS
)
powers, multiples = (
    _parts(name, [_x], sort(A), Notation(r"\left\langle #x\right\rangle", ATOM))
    for name, sort in (("Subgroup.zpowers", Subgroup), ("AddSubgroup.zmultiples", AddSubgroup))
)
center = _parts("Subgroup.center", [A], Subgroup(A), r"Z\left(#A\right)")
centralizer = _parts("Subgroup.centralizer", [Var("s", SetOf(A))], Subgroup(A))
index, add_index = (_parts(f"{sort.name}.index", [Var("H", sort(A))], NAT) for sort, _ in _KINDS)
Normal, AddNormal = (
    _parts(f"{sort.name}.Normal", [Var("H", sort(A))], PROP, relation(r"#{H:51} \text{ is normal}"))
    for sort, _ in _KINDS
)
kernel, add_kernel = (
    _parts(f"{hom.name}.ker", [Var("f", hom(A, B))], sort(A), r"\ker #{f:1024}") for sort, hom in _KINDS
)
hom_range, add_range = (_parts(f"{hom.name}.range", [Var("f", hom(A, B))], sort(B)) for sort, hom in _KINDS)
image, add_image = (
    _parts(f"{sort.name}.map", [Var("f", hom(A, B)), Var("H", sort(A))], sort(B)) for sort, hom in _KINDS
)
preimage, add_preimage = (
    _parts(f"{sort.name}.comap", [Var("f", hom(A, B)), Var("H", sort(B))], sort(A)) for sort, hom in _KINDS
)
set_center = From("Algebra.Group.Center")("Set.center", [A], SetOf(A), r"Z\left(#A\right)")

_s = Var("s", SetOf(A))
normalizer = _parts("Subgroup.normalizer", [_s], Subgroup(A), r"N\left(#s\right)")
commutator = From("GroupTheory.Commutator.Basic")("commutator", [A], Subgroup(A), Notation("[#A, #A]", ATOM))
inside, add_inside = (
    _parts(name, [Var("H", sort(A)), Var("K", sort(A)), B], B, "#H", lean=f"{name} #H #K")
    for name, sort in (("Subgroup.subgroupOf", Subgroup), ("AddSubgroup.addSubgroupOf", AddSubgroup))
)
IsSimple = From("GroupTheory.Subgroup.Simple")(
    "IsSimpleGroup", [A], PROP, relation(r"#{A:51} \text{ is simple}")
)
_H, _automorphism = Var("H", Subgroup(A)), Var("e", MulEquiv(A, A))
Characteristic = _parts.defined(
    "Subgroup.Characteristic",
    [_H],
    forall(_automorphism, _x, sets.belongs(_H, _x), sets.belongs(_H, at(_automorphism, _x))),
    relation(r"#{H:51} \text{ is characteristic}"),
)
product = _parts("Subgroup.prod", [_H, Var("K", Subgroup(B))], Subgroup(Pair(A, B)))
normal_closure = _parts("Subgroup.normalClosure", [_s], Subgroup(A))
normal_core = _parts("Subgroup.normalCore", [_H], Subgroup(A))
bracket = From("GroupTheory.Commutator.Basic")(
    "Bracket.bracket", [_H, Var("K", Subgroup(A))], Subgroup(A), Notation("[#H, #K]", ATOM)
)
IsSolvable = From("GroupTheory.Solvable")(
    "Group.IsSolvable",
    [A],
    PROP,
    relation(r"#{A:51} \text{ is solvable}"),
    reads=["Group.IsSolvable #A", "IsSolvable #A"],
)
IsNilpotentGroup = From("GroupTheory.Nilpotent")(
    "Group.IsNilpotent", [A], PROP, relation(r"#{A:51} \text{ is nilpotent}")
)
alternating = From("GroupTheory.SpecificGroups.Alternating")(
    "alternatingGroup", [A], Subgroup(Perm(A)), r"\mathfrak{A}_{#A}"
)
conjugation = From("Algebra.Group.End")("MulAut.conj", [_x], MulEquiv(A, A))

# Each of these keeps the function or the members, and forgets some of their laws.
as_hom = _parts(
    "MonoidHomClass.toMonoidHom",
    [Var("f", C), A, B],
    MonoidHom(A, B),
    "#f",
    lean="(#f : #A →* #B)",
    reads=["MonoidHomClass.toMonoidHom #f", "MulEquiv.toMonoidHom #f"],
)
as_equiv = _parts(
    "EquivLike.toEquiv",
    [Var("f", C), A, B],
    Equiv(A, B),
    "#f",
    lean="(#f : #A ≃ #B)",
    reads=[f"{kind}.toEquiv #f" for kind in ("EquivLike", "MulEquiv", "AddEquiv", "RingEquiv")],
)
inclusion = _parts("Subgroup.subtype", [_H, B], MonoidHom(B, A), r"\iota_{#H}", lean="Subgroup.subtype #H")
Subsemigroup, AddSubmonoid, AddSubsemigroup = (
    _parts(name, [A], TYPE) for name in ("Subsemigroup", "AddSubmonoid", "AddSubsemigroup")
)
_FORGETTING = """Subgroup.toSubmonoid Submonoid.toSubsemigroup Subsemigroup.carrier AddSubgroup.toAddSubmonoid
    Submodule.toAddSubmonoid AddSubmonoid.toAddSubsemigroup AddSubsemigroup.carrier"""
members_of = _parts(
    "Subsemigroup.carrier",
    [Var("H", A), B],
    B,
    "#H",
    lean="(#H : #{B:0})",
    reads=[f"{name} #H" for name in _FORGETTING.split()],
)

Sylow = From("GroupTheory.Sylow")("Sylow", [Var("p", NAT), A], TYPE)
of_sylow = From("GroupTheory.Sylow")("Sylow.toSubgroup", [Var("P", Sylow(_n, A))], Subgroup(A), "#P")

_ideals = From("RingTheory.Ideal.Quotient.Basic")
Ideal = _ideals("Ideal", [A], TYPE, r"\operatorname{Ideals}\left(#A\right)")
ideal_span = _ideals("Ideal.span", [_s], Ideal(A), Notation(r"\left(#s\right)", ATOM))
Quotient = _parts(
    "HasQuotient.Quotient",
    [A, Var("H", B)],
    TYPE,
    Notation("#{A:71} / #{H:71}", 70),
    lean=Notation("#{A:36} ⧸ #{H:36}", 35),
)
coset = _parts(
    "QuotientGroup.mk",
    [_x, C],
    C,
    Notation(r"\overline{#x}", ATOM),
    lean="(Quotient.mk _ #x : #{C:0})",
    reads=[
        "QuotientGroup.mk #x",
        "QuotientGroup.mk' _ #x",
        "QuotientAddGroup.mk #x",
        "Ideal.Quotient.mk _ #x",
    ],
)
