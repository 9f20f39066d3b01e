"""Lists. Their tests give a `Bool`, which `decide` makes of a proposition."""

from lemmalab.statements.core.arithmetic import LE, LT, Eq, Ne
from lemmalab.statements.core.logic import If, forall, lam
from lemmalab.statements.core.sorts import BOOL, NAT, PROP, A, B, C, Fin, Finset, Fn, ListOf, Option
from lemmalab.statements.core.terms import ATOM, App, Notation, Var
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.finsets import BY_HYPOTHESIS
from lemmalab.statements.mathlib.discrete.options import decide, default, get, get_or, opposite
from lemmalab.statements.mathlib.linear import pair

_LIST = ListOf(A)
_l, _m, _others = Var("l", _LIST), Var("m", _LIST), Var("m", ListOf(B))
_x, _y, _b, _i, _n, _k = Var("x", A), Var("y", A), Var("b", B), Var("i", B), Var("n", NAT), Var("k", NAT)
_f, _p, _r = Var("f", Fn(A, B)), Var("p", Fn(A, BOOL)), Var("r", Fn(A, A, PROP))
_lists, _more = From("Data.List.Basic"), From("Data.List.Sort")

nil = _lists("List.nil", [A], _LIST, Notation("[]", ATOM), lean=Notation("([] : List #A)", ATOM))
cons = _lists(
    "List.cons", [_x, _l], _LIST, Notation("#{x:68} :: #{l:67}", 67), lean=Notation("#{x:68} :: #{l:67}", 67)
)
append = _lists(
    "List.append",
    [_l, _m],
    _LIST,
    Notation(r"#{l:65} \mathbin{+\!\!+} #{m:66}", 65),
    reads=["HAppend.hAppend #l #m", "List.append #l #m"],
)
concat = _lists.defined("List.concat", [_l, _x], append(_l, cons(_x, nil(A))))
replicate = _lists("List.replicate", [_n, _x], _LIST)
steps = _lists("List.range'", [Var("start", NAT), _n, Var("step", NAT)], ListOf(NAT))
below = _lists.defined("List.range", [_n], steps(0, _n, 1))
between = From("Data.List.Intervals").defined("List.Ico", [_n, _k], steps(_n, _k - _n, 1))
of_tuple = _lists("List.ofFn", [Var("f", Fn(Fin(_n), A))], _LIST)
_index = Var("i", Fin(_n))
all_indices = _lists.defined("List.finRange", [_n], of_tuple(lam(_index, _index)))
iterates = _lists("List.iterate", [Var("f", Fn(A, A)), _x, _n], _LIST)

length = _lists("List.length", [_l], NAT, Notation(r"\left|#l\right|", ATOM))
is_empty = _lists.defined("List.isEmpty", [_l], decide(Eq(length(_l), 0)))
_ENTRY = Notation("#{l:1024}_{#i}", ATOM)
entry_if_any = _lists("GetElem?.getElem?", [_l, _i], Option(A), lean=Notation("#l[#{i:0}]?", ATOM))
entry = _lists.defined(
    "GetElem.getElem",
    [_l, _i],
    get(entry_if_any(_l, _i)),
    _ENTRY,
    lean=f"GetElem.getElem #l #i {BY_HYPOTHESIS}",
    reads=["GetElem.getElem #l #i", "List.get #l #i"],
)
entry_or = _lists.defined("List.getD", [_l, _n, _x], get_or(entry_if_any(_l, _n), _x))
entry_or_default = _lists.defined(
    "GetElem?.getElem!",
    [_l, _i],
    get_or(entry_if_any(_l, _i), default(A)),
    _ENTRY,
    lean=Notation("#l[#{i:0}]!", ATOM),
    reads=["GetElem?.getElem! #l #i", "List.getI #l #i"],
)
head_if_any = _lists.defined("List.head?", [_l], entry_if_any(_l, 0))
last_if_any = _lists.defined("List.getLast?", [_l], entry_if_any(_l, length(_l) - 1))
_ENDS = (("head", head_if_any), ("getLast", last_if_any))
head, last = (
    _lists.defined(f"List.{name}", [_l], get(end(_l)), lean=f"List.{name} #l {BY_HYPOTHESIS}")
    for name, end in _ENDS
)
head_or, last_or = (_lists.defined(f"List.{name}D", [_l, _x], get_or(end(_l), _x)) for name, end in _ENDS)
head_or_default, last_or_default = (
    _lists.defined(
        f"List.{name}!", [_l], get_or(end(_l), default(A)), reads=[f"List.{name}{c} #l" for c in "!I"]
    )
    for name, end in _ENDS
)

take, drop = (_lists(f"List.{name}", [_n, _l], _LIST) for name in ("take", "drop"))
tail = _lists.defined("List.tail", [_l], drop(1, _l))
drop_last = _lists.defined("List.dropLast", [_l], take(length(_l) - 1, _l))
reverse, dedup, erase_duplicates = (
    _more(f"List.{name}", [_l], _LIST) for name in ("reverse", "dedup", "eraseDups")
)
filtered, take_while, drop_while, erase_first = (
    _lists(f"List.{name}", [_p, _l], _LIST) for name in ("filter", "takeWhile", "dropWhile", "eraseP")
)
_is_x = lam(_y, decide(Eq(_y, _x)))
erase = _lists.defined("List.erase", [_l, _x], erase_first(_is_x, _l))
erase_at = _lists.defined("List.eraseIdx", [_l, _n], append(take(_n, _l), drop(_n + 1, _l)))
set_at = _lists.defined(
    "List.set", [_l, _n, _x], If(_n < length(_l), append(take(_n, _l), cons(_x, drop(_n + 1, _l))), _l)
)
insert_at = _lists.defined(
    "List.insertIdx", [_l, _n, _x], If(_n <= length(_l), append(take(_n, _l), cons(_x, drop(_n, _l))), _l)
)
rotate = From("Data.List.Rotate").defined(
    "List.rotate", [_l, _n], append(drop(_n % length(_l), _l), take(_n % length(_l), _l))
)
difference = _lists("List.diff", [_l, _m], _LIST)
intersperse = _lists("List.intersperse", [_x, _l], _LIST)

mapped = _lists("List.map", [_f, _l], ListOf(B))
flatten = _lists("List.flatten", [Var("l", ListOf(_LIST))], _LIST)
_to_list = Var("f", Fn(A, ListOf(B)))
flat_map = _lists.defined("List.flatMap", [_to_list, _l], flatten(mapped(_to_list, _l)))
filter_map = _lists("List.filterMap", [Var("f", Fn(A, Option(B))), _l], ListOf(B))
zip_with = _lists("List.zipWith", [Var("f", Fn(A, B, C)), _l, _others], ListOf(C))
zipped = _lists.defined("List.zip", [_l, _others], zip_with(lam(_x, _b, pair(_x, _b)), _l, _others))
product = _lists.defined(
    "List.product",
    [_l, _others],
    flat_map(lam(_x, mapped(lam(_b, pair(_x, _b)), _others)), _l),
    reads=["List.product #l #m", "SProd.sprod #l #m"],
)
fold_left = _lists("List.foldl", [Var("f", Fn(B, A, B)), _b, _l], B)
fold_right = _lists("List.foldr", [Var("f", Fn(A, B, B)), _b, _l], B)
scan_left = _lists("List.scanl", [Var("f", Fn(B, A, B)), _b, _l], ListOf(B))
total, multiplied = (
    From("Algebra.BigOperators.Group.List.Basic")(
        f"List.{name}", [_l], A, Notation(rf"\{name} #{{l:67}}", 66)
    )
    for name in ("sum", "prod")
)
largest, least = (_lists(f"List.{name}?", [_l], Option(A)) for name in ("max", "min"))
prefixes, suffixes, sublists, sublists_from_end = (
    From("Data.List.Sublists")(f"List.{name}", [_l], ListOf(_LIST))
    for name in ("inits", "tails", "sublists", "sublists'")
)

count_where = _lists("List.countP", [_p, _l], NAT)
count = _lists.defined("List.count", [_x, _l], count_where(_is_x, _l))
find = _lists.defined("List.find?", [_p, _l], head_if_any(filtered(_p, _l)))
index_where = _lists.defined("List.findIdx", [_p, _l], length(take_while(lam(_y, opposite(_p(_y))), _l)))
index_of = _lists.defined("List.idxOf", [_x, _l], index_where(_is_x, _l))
all_pass, any_passes = (_lists(f"List.{name}", [_l, _p], BOOL) for name in ("all", "any"))
contains = _lists.defined(
    "List.contains", [_l, _x], decide(sets.belongs(_l, _x)), reads=["List.contains #l #x", "List.elem #x #l"]
)
to_finset = From("Data.Finset.Dedup")("List.toFinset", [_l], Finset(A))

Pairwise, IsChain = (
    From("Data.List.Chain")(f"List.{name}", [_r, _l], PROP) for name in ("Pairwise", "IsChain")
)
Nodup = _lists.defined("List.Nodup", [_l], Pairwise(lam(_x, _y, Ne(_x, _y)), _l))
SortedLE, SortedLT, SortedGE, SortedGT = (
    _more.defined(f"List.Sorted{name}", [_l], Pairwise(lam(_x, _y, App(order, *sides)), _l))
    for letter, sides in (("L", (_x, _y)), ("G", (_y, _x)))
    for name, order in ((f"{letter}E", LE), (f"{letter}T", LT))
)
_holds = Var("p", Fn(A, PROP))
Forall = _lists.defined("List.Forall", [_holds, _l], forall(_x, sets.belongs(_l, _x), _holds(_x)))
Forall2 = From("Data.List.Forall2")("List.Forall₂", [Var("r", Fn(A, B, PROP)), _l, _others], PROP)
Lex = _lists("List.Lex", [_r, _l, _m], PROP)
Perm = _lists("List.Perm", [_l, _m], PROP, relation(r"#{l:51} \sim #{m:51}"))
Sublist, Subperm, IsInfix = (
    _lists(f"List.{name}", [_l, _m], PROP) for name in ("Sublist", "Subperm", "IsInfix")
)
IsPrefix = _lists.defined("List.IsPrefix", [_l, _m], Eq(_l, take(length(_l), _m)))
IsSuffix = _lists.defined("List.IsSuffix", [_l, _m], IsPrefix(reverse(_l), reverse(_m)))
Palindrome = From("Data.List.Palindrome").defined("List.Palindrome", [_l], Eq(reverse(_l), _l))
_claims = Var("l", ListOf(PROP))
AreEquivalent = From("Data.List.TFAE")("List.TFAE", [_claims], PROP)

ordered_insert = _more("List.orderedInsert", [_r, _x, _l], _LIST)
insertion_sort = _more.defined("List.insertionSort", [_r, _l], fold_right(ordered_insert(_r), nil(A), _l))
merge_sort = _more("List.mergeSort", [_l, Var("r", Fn(A, A, BOOL))], _LIST)
sorted_members = From("Data.Finset.Sort")("Finset.sort", [Var("s", Finset(A)), _r], _LIST)
