"""Filters, and what holds eventually along them."""

from lemmalab.statements.core.sorts import PROP, TYPE, A, B, Fn
from lemmalab.statements.core.terms import Notation, Var
from lemmalab.statements.mathlib.declaring import From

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
