"""Filters, and what holds eventually along them."""

from lemmalab.statements.core.logic import TRUE, lam
from lemmalab.statements.core.sorts import PROP, TYPE, A, B, Fn, Pair, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation

_filters = From("Order.Filter.Basic")
Filter = _filters("Filter", [A], TYPE, r"\operatorname{Filter}\left(#A\right)")
_l, _p = Var("l", Filter(A)), Var("p", Fn(A, PROP))
_f, _g = Var("f", Fn(A, B)), Var("g", Fn(A, B))

Eventually, Frequently = (
    _filters(
        f"Filter.{name}",
        [_p, _l],
        PROP,
        Notation(rf"#{{p.body:1}} \text{{ {words} as }} #{{p.var}} \to #l", 0),
        lean=Notation(sign + " #{p.var} in #{l:1}, #{p.body:0}", 0),
    )
    for name, sign, words in (("Eventually", "∀ᶠ", "eventually"), ("Frequently", "∃ᶠ", "frequently"))
)
EventuallyEq, EventuallyLE = (
    _filters(
        f"Filter.{name}",
        [_l, _f, _g],
        PROP,
        Notation(rf"#{{f:51}} {latex}_{{#l}} #{{g:51}}", 50),
        lean=Notation(f"#{{f:51}} {sign}ᶠ[#{{l:0}}] #{{g:51}}", 50),
    )
    for name, sign, latex in (("EventuallyEq", "=", "="), ("EventuallyLE", "≤", r"\le"))
)

_x, _s, _m = Var("x", A), Var("s", SetOf(A)), Var("m", Filter(B))

atTop, atBot, cofinite, cocompact, cobounded = (
    From(module)(
        constant, [A], Filter(A), Notation(latex, ATOM), lean=Notation(f"({constant} : Filter #A)", ATOM)
    )
    for constant, module, latex in (
        ("Filter.atTop", "Order.Filter.AtTopBot.Defs", r"\infty"),
        ("Filter.atBot", "Order.Filter.AtTopBot.Defs", r"-\infty"),
        ("Filter.cofinite", "Order.Filter.Cofinite", r"\text{cofinite}"),
        ("Filter.cocompact", "Topology.Defs.Filter", r"\text{cocompact}"),
        ("Bornology.cobounded", "Topology.Bornology.Basic", r"\text{cobounded}"),
    )
)
_near = From("Topology.Instances.Real.Lemmas")
nhds = _near("nhds", [_x], Filter(A), "#x")
nhdsWithin = _near("nhdsWithin", [_x, _s], Filter(A), r"#x \text{ within } #s")
principal = _filters("Filter.principal", [_s], Filter(A), r"\mathcal{P}\left(#s\right)")
pure = _filters(
    "Pure.pure",
    [_x],
    Filter(A),
    r"\operatorname{pure}\left(#x\right)",
    lean=Notation("(pure #x : Filter _)", ATOM),
)
_maps = From("Order.Filter.Map")
image_filter = _maps("Filter.map", [_f, _l], Filter(B), r"#{f:1024}_{*}\left(#l\right)")
preimage_filter = _maps("Filter.comap", [_f, _m], Filter(A), r"#{f:1024}^{*}\left(#m\right)")
product_filter = From("Order.Filter.Prod")(
    "SProd.sprod",
    [_l, _m],
    Filter(Pair(A, B)),
    Notation(r"#{l:71} \times #{m:71}", 70),
    lean=Notation("#{l:83} ×ˢ #{m:82}", 82),
)
NeBot = _filters.defined("Filter.NeBot", [_l], Frequently(lam(_x, TRUE), _l), relation(r"#{l:51} \ne \bot"))
