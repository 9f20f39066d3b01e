"""An order with one end added, steps in a discrete order, and rounding outside ℝ."""

from lemmalab.statements.core.arithmetic import CAST, LE, MAX, NEGATE, SUBTRACT
from lemmalab.statements.core.logic import Iff, forall, lam
from lemmalab.statements.core.sorts import ENAT, NAT, REAL, TYPE, A, B, Finset, ListOf, Subtype
from lemmalab.statements.core.terms import App, Notation, Num, Var
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.discrete import finsets, lists
from lemmalab.statements.mathlib.discrete.permutations import Embedding, Equiv, at

_x, _s, _l = Var("x", A), Var("s", Finset(A)), Var("l", ListOf(A))
_ends, _extremes = From("Order.WithBot"), From("Data.Finset.Max")

WithTop, WithBot = (
    _ends(f"With{end}", [A], TYPE, Notation(rf"#{{A:66}} \cup \{{\{end.lower()}\}}", 65))
    for end in ("Top", "Bot")
)
below_top, above_bottom = (_ends(f"{sort.name}.some", [_x], sort(A), "#x") for sort in (WithTop, WithBot))
_KINDS = ((WithTop, "untop"), (WithBot, "unbot"))
top_as, bottom_as = (
    _ends(f"{sort.name}.{name}D", [Var("d", A), Var("x", sort(A))], A) for sort, name in _KINDS
)
not_top, not_bottom = (
    _ends(
        f"{sort.name}.{name}",
        [Var("x", sort(A))],
        A,
        "#x",
        lean=f"{sort.name}.{name} #x {finsets.BY_HYPOTHESIS}",
    )
    for sort, name in _KINDS
)
to_nat = From("Data.ENat.Basic")("ENat.toNat", [Var("x", ENAT)], NAT, "#x")
largest = _extremes.defined("Finset.max", [_s], finsets.sup(_s, lam(_x, above_bottom(_x))), r"\max #{s:1024}")
least = _extremes.defined("Finset.min", [_s], finsets.inf(_s, lam(_x, below_top(_x))), r"\min #{s:1024}")
largest_entry = From("Data.List.MinMax").defined("List.maximum", [_l], largest(lists.to_finset(_l)))
least_entry = From("Data.List.MinMax").defined("List.minimum", [_l], least(lists.to_finset(_l)))

_y, _f, _e = Var("y", A), Var("f", Embedding(A, B)), Var("f", Equiv(A, B))
OrderEmbedding, OrderIso = (
    From("Order.Hom.Basic").defined(
        name, [A, B], Subtype(lam(f, forall(_x, _y, Iff(App(LE, at(f, _x), at(f, _y)), App(LE, _x, _y)))))
    )
    for name, f in (("OrderEmbedding", _f), ("OrderIso", _e))
)

succ, pred = (From("Order.SuccPred.Basic")(f"Order.{name}", [_x], A) for name in ("succ", "pred"))
_parts = From("Algebra.Order.Group.PosPart")
positive_part = _parts.defined(
    "PosPart.posPart", [_x], App(MAX, _x, Num(0, A)), Notation("#{x:1024}^{+}", 75)
)
negative_part = _parts.defined(
    "NegPart.negPart", [_x], positive_part(App(NEGATE, _x)), Notation("#{x:1024}^{-}", 75)
)

_rounding, _real = From("Algebra.Order.Round"), App(CAST, _x, REAL)
floor, ceiling, nat_floor, nat_ceiling, nearest = (
    _rounding.defined(name, [_x], of_real(_real), of_real.latex, lean=of_real.lean)
    for name, of_real in (
        ("Int.floor", fn.floor),
        ("Int.ceil", fn.ceiling),
        ("Nat.floor", fn.nat_floor),
        ("Nat.ceil", fn.nat_ceiling),
        ("round", fn.nearest),
    )
)
fract = _rounding.defined("Int.fract", [_x], App(SUBTRACT, _x, App(CAST, floor(_x), A)), fn.fract.latex)
