"""More on sets: unions of families, sizes, and how many values a type has."""

from lemmalab.statements.core.arithmetic import Eq, Ne
from lemmalab.statements.core.logic import And, Not, exists, forall
from lemmalab.statements.core.sorts import ENAT, PROP, A, B, C, Finset, Fn, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.functions import member, set_of

_x, _y, _s, _t = Var("x", A), Var("y", A), Var("s", SetOf(A)), Var("t", SetOf(A))
_family, _sets = Var("f", Fn(B, SetOf(A))), Var("S", SetOf(SetOf(A)))
_lattice, _sizes, _types = From("Data.Set.Lattice"), From("Data.Set.Card"), From("Data.Fintype.Card")

indexed_union, indexed_intersection = (
    _lattice(
        constant,
        [_family],
        SetOf(A),
        Notation(command + r"_{#{f.var}} #{f.body:67}", 60),
        lean=Notation(f"({sign} #{{f.var}}, #{{f.body:60}})", ATOM),
    )
    for constant, sign, command in (("Set.iUnion", "⋃", r"\bigcup"), ("Set.iInter", "⋂", r"\bigcap"))
)
union_of = _lattice("Set.sUnion", [_sets], SetOf(A), Notation(r"\bigcup #{S:67}", 60))
intersection_of = _lattice.defined(
    "Set.sInter",
    [_sets],
    set_of(_x, forall(_t, member(_t, _sets), member(_x, _t))),
    Notation(r"\bigcap #{S:67}", 60),
)
powerset = _lattice("Set.powerset", [_s], SetOf(SetOf(A)), r"\mathcal{P}\left(#s\right)")
image2 = From("Data.Set.NAry")("Set.image2", [Var("f", Fn(A, B, C)), _s, Var("t", SetOf(B))], SetOf(C))
_i, _tuple = Var("i", B), Var("g", Fn(B, A))
tuples_in = _lattice.defined(
    "Set.pi",
    [Var("s", SetOf(B)), _family],
    set_of(_tuple, forall(_i, member(_i, Var("s", SetOf(B))), member(_tuple(_i), _family(_i)))),
)
symmetric_difference = From("Order.SymmDiff")(
    "symmDiff", [_x, _y], A, Notation(r"#{x:71} \mathbin{\triangle} #{y:71}", 70)
)

encard = _sizes("Set.encard", [_s], ENAT, Notation(r"\left|#s\right|", ATOM))
Infinite = _sizes.defined(
    "Set.Infinite", [_s], Not(sets.Finite(_s)), relation(r"#{s:51} \text{ is infinite}")
)
Countable = From("Data.Set.Countable")("Set.Countable", [_s], PROP, relation(r"#{s:51} \text{ is countable}"))
AtMostOne = _sizes.defined(
    "Set.Subsingleton", [_s], forall(_x, member(_x, _s), _y, member(_y, _s), Eq(_x, _y))
)
AtLeastTwo = _sizes.defined(
    "Set.Nontrivial", [_s], exists(_x, And(member(_x, _s), exists(_y, And(member(_y, _s), Ne(_x, _y)))))
)
to_finset = _sizes(
    "Set.toFinset",
    [_s],
    Finset(A),
    "#s",
    lean="(Set.toFinite #s).toFinset",
    reads=["Set.toFinset #s", "Set.Finite.toFinset s:=#s"],
)

IsFinite = _types("Finite", [A], PROP, relation(r"#{A:51} \text{ is finite}"))
IsInfinite = _types.defined("Infinite", [A], Not(IsFinite(A)), relation(r"#{A:51} \text{ is infinite}"))
IsCountable = From("Data.Countable.Defs").defined(
    "Countable", [A], Countable(sets.everything(A)), relation(r"#{A:51} \text{ is countable}")
)
IsUncountable = From("Data.Countable.Defs").defined("Uncountable", [A], Not(IsCountable(A)))
IsInhabited = _types("Nonempty", [A], PROP, relation(r"#{A:51} \ne \emptyset"))
IsEmpty = _types.defined("IsEmpty", [A], Not(IsInhabited(A)), relation(r"#{A:51} = \emptyset"))
IsNontrivial = _types.defined("Nontrivial", [A], exists(_x, _y, Ne(_x, _y)))
IsSubsingleton = _types.defined("Subsingleton", [A], Not(IsNontrivial(A)))
extended_card = _sizes.defined(
    "ENat.card", [A], encard(sets.everything(A)), Notation(r"\left|#A\right|", ATOM)
)
