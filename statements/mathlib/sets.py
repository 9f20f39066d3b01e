"""Sets and finite sets: membership, their algebra, intervals, images and sizes.

A notion whose parameter has the bare sort S serves `Set` and `Finset` alike, as Lean's classes do.
"""

from lemmalab.statements.core.sorts import NAT, PROP, TYPE, A, B, Finset, Fn, Pair, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation

_S = Var("S", TYPE)
_s, _t, _x, _low, _high = Var("s", _S), Var("t", _S), Var("x", A), Var("low", A), Var("high", A)
_set, _finset, _f = Var("s", SetOf(A)), Var("s", Finset(A)), Var("f", Fn(A, B))
_p = Var("p", Fn(A, PROP))
_sets, _finsets = From("Data.Set.Lattice"), From("Data.Finset.Powerset")
_sizes, _ranges = From("Data.Set.Card"), From("Data.Int.Interval")


def _infix(sign: str, level: int) -> Notation:
    return Notation(f"#{{s:{level + (level == 50)}}} {sign} #{{t:{level + 1}}}", level)


belongs = _sets(
    "Membership.mem", [_s, _x], PROP, relation(r"#{x:51} \in #{s:51}"), lean=relation("#{x:51} ∈ #{s:51}")
)
subset = _sets("HasSubset.Subset", [_s, _t], PROP, _infix(r"\subseteq", 50), lean=_infix("⊆", 50))
proper_subset = _sets("HasSSubset.SSubset", [_s, _t], PROP, _infix(r"\subsetneq", 50), lean=_infix("⊂", 50))
union = _sets("Union.union", [_s, _t], _S, _infix(r"\cup", 65), lean=_infix("∪", 65))
intersection = _sets("Inter.inter", [_s, _t], _S, _infix(r"\cap", 70), lean=_infix("∩", 70))
difference = _sets("SDiff.sdiff", [_s, _t], _S, _infix(r"\setminus", 70), lean=_infix("\\", 70))
complement = _sets(
    "Compl.compl",
    [_s],
    _S,
    Notation(r"#{s:1024}^{\mathsf{c}}", ATOM),
    lean=Notation("#sᶜ", ATOM),
    reads=["Compl.compl #s", "HasCompl.compl #s"],
)
empty = _sets(
    "EmptyCollection.emptyCollection",
    [_S],
    _S,
    Notation(r"\emptyset", ATOM),
    lean=Notation("(∅ : #{S:0})", ATOM),
)
singleton = _sets(
    "Singleton.singleton",
    [_x, _S],
    _S,
    Notation(r"\left\{#x\right\}", ATOM),
    lean=Notation("({#{x:0}} : #{S:0})", ATOM),
)
insert = _sets(
    "Insert.insert", [_x, _s], _S, Notation(r"\left\{#x\right\} \cup #{s:66}", 65), lean="insert #x #s"
)
top, bottom = (
    _sets(constant, [A], A, Notation(latex, ATOM), lean=Notation(f"({sign} : #{{A:0}})", ATOM))
    for constant, sign, latex in (("Top.top", "⊤", r"\top"), ("Bot.bot", "⊥", r"\bot"))
)
everything = _sets("Set.univ", [A], SetOf(A), "#A", lean=Notation("(Set.univ : Set #A)", ATOM))
all_elements = From("Data.Fintype.Basic")(
    "Finset.univ", [A], Finset(A), "#A", lean=Notation("(Finset.univ : Finset #A)", ATOM)
)

_BRACKETS = {"Icc": "[]", "Ico": "[)", "Ioc": "(]", "Ioo": "()"}
_RAYS = {"Ici": r"[#x, \infty)", "Ioi": r"(#x, \infty)", "Iic": r"(-\infty, #x]", "Iio": r"(-\infty, #x)"}
Icc, Ico, Ioc, Ioo, finite_Icc, finite_Ico, finite_Ioc, finite_Ioo = (
    declare(
        f"{sort.name}.{name}",
        [_low, _high],
        sort(A),
        Notation(f"{brackets[0]}#low, #high{brackets[1]}", ATOM),
    )
    for sort, declare in ((SetOf, _sets), (Finset, _ranges))
    for name, brackets in _BRACKETS.items()
)
Ici, Ioi, Iic, Iio, finite_Ici, finite_Ioi, finite_Iic, finite_Iio = (
    declare(f"{sort.name}.{name}", [_x], sort(A), Notation(latex, ATOM))
    for sort, declare in ((SetOf, _sets), (Finset, _ranges))
    for name, latex in _RAYS.items()
)
below = _ranges("Finset.range", [Var("n", NAT)], Finset(NAT), Notation(r"\{0,\dots,#{n:66} - 1\}", ATOM))

filtered = _finsets(
    "Finset.filter", [_p, _finset], Finset(A), Notation(r"\left\{#{p.var} \in #s : #{p.body}\right\}", ATOM)
)
_IMAGE = Notation(r"\left\{#{f.body} : #{f.var} \in #s\right\}", ATOM)
image = _sets("Set.image", [_f, _set], SetOf(B), _IMAGE)
finite_image = _finsets("Finset.image", [_f, _finset], Finset(B), _IMAGE)
values_of = _sets("Set.range", [_f], SetOf(B), r"\operatorname{range}\left(#f\right)")
preimage = _sets("Set.preimage", [_f, Var("s", SetOf(B))], SetOf(A), r"#{f:1024}^{-1}\left(#s\right)")
subsets = _finsets("Finset.powerset", [_finset], Finset(Finset(A)), r"\mathcal{P}\left(#s\right)")
_TIMES, _PRODUCT = _infix(r"\times", 70), Notation("#{s:83} ×ˢ #{t:82}", 82)
set_product, finite_product = (
    declare("SProd.sprod", [Var("s", sort(A)), Var("t", sort(B))], sort(Pair(A, B)), _TIMES, lean=_PRODUCT)
    for sort, declare in ((SetOf, From("Data.Set.Prod")), (Finset, From("Data.Finset.Prod")))
)

_SIZE = Notation(r"\left|#s\right|", ATOM)
card = _finsets("Finset.card", [_finset], NAT, _SIZE)
ncard = _sizes("Set.ncard", [_set], NAT, _SIZE)
type_card = _sizes(
    "Nat.card", [A], NAT, Notation(r"\left|#A\right|", ATOM), reads=["Nat.card #A", "Fintype.card #A"]
)
_NONEMPTY = relation(r"#{s:51} \ne \emptyset")
Nonempty = _sets("Set.Nonempty", [_set], PROP, _NONEMPTY)
FinsetNonempty = _finsets("Finset.Nonempty", [_finset], PROP, _NONEMPTY)
Finite = _sizes("Set.Finite", [_set], PROP, relation(r"#{s:51} \text{ is finite}"))

_big = From("Algebra.BigOperators.Group.Finset.Defs")
SUM_OVER, PRODUCT_OVER = (
    _big(
        constant,
        [_finset, _f],
        B,
        Notation(command + r"_{#{f.var} \in #s} #{f.body:67}", 66),
        lean=Notation(sign + " #{f.var} ∈ #{s:51}, #{f.body:67}", 66),
    )
    for constant, sign, command in (("Finset.sum", "∑", r"\sum"), ("Finset.prod", "∏", r"\prod"))
)
