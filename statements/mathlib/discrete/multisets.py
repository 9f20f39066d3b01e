"""Multisets, and the functions of finite support."""

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import NAT, PROP, TYPE, A, B, C, Finset, Fn, ListOf, Option
from lemmalab.statements.core.terms import ATOM, Notation, Num, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.discrete import lists

_basic, _big = From("Data.Multiset.Bind"), From("Algebra.BigOperators.Group.Multiset.Basic")
Multiset = _basic("Multiset", [A], TYPE, r"\operatorname{Multiset}\left(#A\right)")
_BAG = Multiset(A)
_s, _x, _y, _n = Var("s", _BAG), Var("x", A), Var("y", A), Var("n", NAT)
_f, _p = Var("f", Fn(A, B)), Var("p", Fn(A, PROP))

of_list = _basic("Multiset.ofList", [Var("l", ListOf(A))], _BAG, "#l")
of_finset = From("Data.Finset.Defs")("Finset.val", [Var("s", Finset(A))], _BAG, "#s")
to_finset = From("Data.Finset.Dedup")(
    "Multiset.toFinset", [_s], Finset(A), reads=["Multiset.toFinset #s", "Finset.mk #s"]
)
cons = _basic.defined("Multiset.cons", [_x, _s], sets.insert(_x, _s))
replicate = _basic.defined("Multiset.replicate", [_n, _x], of_list(lists.replicate(_n, _x)))
below = _basic.defined("Multiset.range", [_n], of_list(lists.below(_n)))
card = _basic("Multiset.card", [_s], NAT, Notation(r"\left|#s\right|", ATOM))
count_where = _basic("Multiset.countP", [_p, _s], NAT)
count = _basic.defined("Multiset.count", [_x, _s], count_where(lam(_y, Eq(_y, _x)), _s))
erase = _basic.defined("Multiset.erase", [_s, _x], _s - sets.singleton(_x, _BAG))
dedup = _basic("Multiset.dedup", [_s], _BAG)
filtered = _basic("Multiset.filter", [_p, _s], _BAG)
mapped = _basic("Multiset.map", [_f, _s], Multiset(B))
filter_map = _basic("Multiset.filterMap", [Var("f", Fn(A, Option(B))), _s], Multiset(B))
total, multiplied = (
    _big(f"Multiset.{name}", [_s], A, Notation(rf"\{name} #{{s:67}}", 66)) for name in ("sum", "prod")
)
_spread = Var("f", Fn(A, Multiset(B)))
bind = _basic.defined("Multiset.bind", [_s, _spread], total(mapped(_spread, _s)))
fold = From("Data.Multiset.Fold")("Multiset.fold", [Var("f", Fn(A, A, A)), _x, _s], A)
sup, inf = (From("Data.Multiset.Lattice")(f"Multiset.{name}", [_s], A) for name in ("sup", "inf"))
powerset = From("Data.Multiset.Powerset")("Multiset.powerset", [_s], Multiset(_BAG))
_part = Var("t", _BAG)
powerset_of_size = From("Data.Multiset.Powerset").defined(
    "Multiset.powersetCard", [_n, _s], filtered(lam(_part, Eq(card(_part), _n)), powerset(_s))
)
Nodup = _basic("Multiset.Nodup", [_s], PROP)
sort = From("Data.Multiset.Sort")("Multiset.sort", [_s, Var("r", Fn(A, A, PROP))], ListOf(A))

_sparse = From("Algebra.BigOperators.Finsupp.Basic")
Finsupp = _sparse(
    "Finsupp", [A, B], TYPE, Notation(r"#{A:26} \to_0 #{B:25}", 25), lean=Notation("#{A:26} →₀ #{B:25}", 25)
)
_g, _term = Var("g", Finsupp(A, B)), Var("f", Fn(A, B, C))
support = _sparse("Finsupp.support", [_g], Finset(A), r"\operatorname{supp}\left(#g\right)")
single = _sparse("Finsupp.single", [_x, Var("b", B)], Finsupp(A, B))
update = _sparse("Finsupp.update", [_g, _x, Var("b", B)], Finsupp(A, B))
erase_at = _sparse.defined("Finsupp.erase", [_x, _g], update(_g, _x, Num(0, B)))
sum_over_support, product_over_support = (
    _sparse(f"Finsupp.{name}", [_g, _term], C) for name in ("sum", "prod")
)
factorization = From("Data.Nat.Factorization.Basic")("Nat.factorization", [_n], Finsupp(NAT, NAT))
