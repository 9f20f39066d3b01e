"""Functions and relations on any types: injections, iterates, updates, supports."""

from lemmalab.statements.core.arithmetic import Eq, Ne
from lemmalab.statements.core.logic import And, If, Or, exists, forall, lam
from lemmalab.statements.core.sorts import NAT, PROP, A, B, C, Finset, Fn, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Num, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.functions import member, set_of

_f, _g, _back, _step = Var("f", Fn(A, B)), Var("g", Fn(A, B)), Var("g", Fn(B, A)), Var("f", Fn(A, A))
_x, _y, _b = Var("x", A), Var("y", A), Var("b", B)
_s, _t, _r, _finset = Var("s", SetOf(A)), Var("t", SetOf(B)), Var("r", Fn(A, A, PROP)), Var("s", Finset(A))
_in_s = member(_x, _s)
_logic, _on_sets = From("Logic.Function.Basic"), From("Data.Set.Function")


def _is(words: str) -> Notation:
    return relation(rf"#{{f:51}} \text{{ is {words}}}")


Injective = _logic.defined(
    "Function.Injective", [_f], forall(_x, _y, Eq(_f(_x), _f(_y)), Eq(_x, _y)), _is("injective")
)
Surjective = _logic.defined(
    "Function.Surjective", [_f], forall(_b, exists(_x, Eq(_f(_x), _b))), _is("surjective")
)
Bijective = _logic.defined("Function.Bijective", [_f], And(Injective(_f), Surjective(_f)), _is("bijective"))
Involutive = _logic.defined(
    "Function.Involutive", [_step], forall(_x, Eq(_step(_step(_x)), _x)), _is("an involution")
)
LeftInverse = _logic.defined("Function.LeftInverse", [_back, _f], forall(_x, Eq(_back(_f(_x)), _x)))
InjOn = _on_sets.defined(
    "Set.InjOn",
    [_f, _s],
    forall(_x, _in_s, _y, member(_y, _s), Eq(_f(_x), _f(_y)), Eq(_x, _y)),
    relation(r"#{f:51} \text{ is injective on } #s"),
)
MapsTo = _on_sets.defined(
    "Set.MapsTo", [_f, _s, _t], forall(_x, _in_s, member(_f(_x), _t)), relation(r"#f \colon #s \to #t")
)
SurjOn = _on_sets.defined("Set.SurjOn", [_f, _s, _t], sets.subset(_t, sets.image(_f, _s)))
BijOn = _on_sets.defined(
    "Set.BijOn", [_f, _s, _t], And(MapsTo(_f, _s, _t), InjOn(_f, _s), SurjOn(_f, _s, _t))
)
EqOn = _on_sets.defined(
    "Set.EqOn",
    [_f, _g, _s],
    forall(_x, _in_s, Eq(_f(_x), _g(_x))),
    relation(r"#{f:51} = #{g:51} \text{ on } #s"),
)

Pairwise = From("Logic.Pairwise").defined("Pairwise", [_r], forall(_x, _y, Ne(_x, _y), _r(_x, _y)))
PairwiseOn = From("Logic.Pairwise").defined(
    "Set.Pairwise", [_s, _r], forall(_x, _in_s, _y, member(_y, _s), Ne(_x, _y), _r(_x, _y))
)
Disjoint = From("Order.Disjoint")("Disjoint", [_x, _y], PROP, relation(r"#{x:71} \cap #{y:71} = \emptyset"))
PairwiseDisjoint = From("Data.Set.Pairwise.Basic").defined(
    "Set.PairwiseDisjoint", [_s, _f], PairwiseOn(_s, lam(_x, _y, Disjoint(_f(_x), _f(_y))))
)
_z = Var("z", A)
Reflexive = _logic.defined("Std.Refl", [_r], forall(_x, _r(_x, _x)), reads=["Std.Refl #r", "Reflexive #r"])
Symmetric = _logic.defined(
    "Std.Symm", [_r], forall(_x, _y, _r(_x, _y), _r(_y, _x)), reads=["Std.Symm #r", "Symmetric #r"]
)
Transitive = _logic.defined(
    "IsTrans",
    [_r],
    forall(_x, _y, _z, _r(_x, _y), _r(_y, _z), _r(_x, _z)),
    lean="IsTrans _ #r",
    reads=["IsTrans _ #r", "Transitive #r"],
)
Total = _logic.defined("Std.Total", [_r], forall(_x, _y, Or(_r(_x, _y), _r(_y, _x))))

iterate = From("Logic.Function.Iterate")(
    "Nat.iterate",
    [_step, Var("n", NAT), _x],
    A,
    r"#{f:1024}^{[#n]}\left(#x\right)",
    lean="#f^[#{n:0}] #x",
)
update = _logic.defined("Function.update", [_f, _y, _b, _x], If(Eq(_x, _y), _b, _f(_x)))
piecewise = _logic.defined("Set.piecewise", [_s, _f, _g, _x], If(_in_s, _f(_x), _g(_x)))
finite_piecewise = From("Data.Finset.Piecewise").defined(
    "Finset.piecewise", [_finset, _f, _g, _x], If(sets.belongs(_finset, _x), _f(_x), _g(_x))
)
_INDICATOR = Notation(r"\mathbf{1}_{#s}\left(#x\right) #{f:1024}\left(#x\right)", 70)
_indicators, _supports = From("Algebra.Notation.Indicator"), From("Algebra.Notation.Support")
indicator = _indicators.defined("Set.indicator", [_s, _f, _x], If(_in_s, _f(_x), Num(0, B)), _INDICATOR)
mul_indicator = _indicators.defined("Set.mulIndicator", [_s, _f, _x], If(_in_s, _f(_x), Num(1, B)))
single, mul_single = (
    From("Algebra.Notation.Pi.Basic").defined(
        name, [_y, _b, _x], If(Eq(_x, _y), _b, Num(unit, B)), lean=f"{name} (M := fun _ => #B) #y #b #x"
    )
    for name, unit in (("Pi.single", 0), ("Pi.mulSingle", 1))
)
support, mul_support = (
    _supports.defined(name, [_f], set_of(_x, Ne(_f(_x), Num(unit, B))), r"\operatorname{supp}\left(#f\right)")
    for name, unit in (("Function.support", 0), ("Function.mulSupport", 1))
)
compose = _logic.defined(
    "Function.comp",
    [Var("g", Fn(B, C)), _f, _x],
    Var("g", Fn(B, C))(_f(_x)),
    Notation(r"#{g:1024}\left(#{f:1024}\left(#x\right)\right)", ATOM),
    reads=[],
)
