"""Limits, orders of growth, and infinite sums and products."""

from lemmalab.statements.core.arithmetic import LE, SUBTRACT, Eq
from lemmalab.statements.core.logic import IF, And, exists, lam
from lemmalab.statements.core.sorts import NAT, PROP, REAL, A, B, C, Fn, SetOf
from lemmalab.statements.core.terms import App, Notation, Num, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.filters import Eventually, Filter, atTop, nhds
from lemmalab.statements.mathlib.linear import norm
from lemmalab.statements.mathlib.sets import SUM_OVER, below

_x, _b, _c = Var("x", A), Var("b", B), Var("c", REAL)
_l, _m = Var("l", Filter(A)), Var("m", Filter(B))
_f, _g, _h = Var("f", Fn(A, B)), Var("g", Fn(A, C)), Var("g", Fn(A, B))
_AS = r"\text{ as } #{f.var} \to #l"

Tendsto = From("Order.Filter.Tendsto")(
    "Filter.Tendsto", [_f, _l, _m], PROP, Notation(rf"#{{f.body:51}} \to #m {_AS}", 1)
)
limUnder, limsup, liminf = (
    From(module)(
        f"Filter.{name}",
        parameters,
        B,
        Notation(command + r"_{#{f.var} \to #l} #{f.body:67}", 66),
        reads=reads,
    )
    for name, module, command, parameters, reads in (
        ("limUnder", "Topology.Defs.Filter", r"\lim", [_l, _f], ["Filter.limUnder #l #f", "limUnder #l #f"]),
        ("limsup", "Topology.Order.LiminfLimsup", r"\limsup", [_f, _l], None),
        ("liminf", "Topology.Order.LiminfLimsup", r"\liminf", [_f, _l], None),
    )
)
IsBoundedUnder = From("Order.Filter.IsBounded")(
    "Filter.IsBoundedUnder", [Var("r", Fn(B, B, PROP)), _l, _f], PROP
)
MapClusterPt = From("Topology.Defs.Filter")(
    "MapClusterPt", [_b, _l, _f], PROP, Notation(rf"#{{f.body:51}} \text{{ clusters at }} #b {_AS}", 1)
)
CauchySeq = From("Topology.MetricSpace.Cauchy")(
    "CauchySeq", [_f], PROP, relation(r"\left(#{f.body}\right)_{#{f.var}} \text{ is a Cauchy sequence}")
)

_uniform = From("Topology.UniformSpace.UniformConvergence")
_family, _limit = Var("F", Fn(A, C, B)), Var("f", Fn(C, B))
TendstoUniformly, TendstoUniformlyOn = (
    _uniform(
        name,
        [_family, _limit, _l, *on],
        PROP,
        Notation(rf"#{{F.body:51}} \to #f \text{{ uniformly}}{words} \text{{ as }} #{{F.var}} \to #l", 1),
    )
    for name, on, words in (
        ("TendstoUniformly", [], ""),
        ("TendstoUniformlyOn", [Var("s", SetOf(C))], r" \text{ on } #s"),
    )
)

_orders = From("Analysis.Asymptotics.Theta")


def _order(letter: str) -> Notation:
    return Notation(rf"#{{f:51}} = {letter}_{{#l}}\left(#g\right)", 50)


IsBigO, IsLittleO = (
    _orders(
        f"Asymptotics.{name}", [_l, _f, _g], PROP, _order(sign), lean=Notation(f"#f ={sign}[#{{l:0}}] #g", 50)
    )
    for name, sign in (("IsBigO", "O"), ("IsLittleO", "o"))
)
IsBigOWith = _orders.defined(
    "Asymptotics.IsBigOWith",
    [_c, _l, _f, _g],
    Eventually(lam(_x, App(LE, norm(_f(_x)), _c * norm(_g(_x)))), _l),
)
IsTheta = _orders.defined(
    "Asymptotics.IsTheta",
    [_l, _f, _g],
    And(IsBigO(_l, _f, _g), IsBigO(_l, _g, _f)),
    _order(r"\Theta"),
    lean=Notation("#f =Θ[#{l:0}] #g", 50),
)
IsEquivalent = From("Analysis.Asymptotics.AsymptoticEquivalent").defined(
    "Asymptotics.IsEquivalent",
    [_l, _f, _h],
    IsLittleO(_l, lam(_x, App(SUBTRACT, _f(_x), _h(_x))), _h),
    Notation(r"#{f:51} \sim_{#l} #{g:51}", 50),
)

_series = From("Topology.Instances.ENNReal.Lemmas")
_IN_ANY_ORDER = "SummationFilter.unconditional"
tsum, tprod = (
    _series(
        name,
        [_f],
        B,
        Notation(command + r"_{#{f.var}} #{f.body:67}", 66),
        lean=Notation(sign + "' #{f.var}, #{f.body:67}", 66),
        reads=[f"{name} #f {_IN_ANY_ORDER}"],
    )
    for name, sign, command in (("tsum", "∑", r"\sum"), ("tprod", "∏", r"\prod"))
)
Summable, Multipliable = (
    _series(
        name,
        [_f],
        PROP,
        relation(command + r"_{#{f.var}} #{f.body:67} \text{ converges in any order}"),
        reads=[f"{name} #f {_IN_ANY_ORDER}"],
    )
    for name, command in (("Summable", r"\sum"), ("Multipliable", r"\prod"))
)
# Every carrier is a Hausdorff space, where a sum has one value at most.
HasSum, HasProd = (
    _series.defined(
        name,
        [_f, _b],
        And(converges(_f), Eq(_b, total(_f))),
        relation(command + r"_{#{f.var}} #{f.body:67} \text{ converges to } #b"),
        reads=[f"{name} #f #b {_IN_ANY_ORDER}"],
    )
    for name, command, converges, total in (
        ("HasSum", r"\sum", Summable, tsum),
        ("HasProd", r"\prod", Multipliable, tprod),
    )
)

_IN_ORDER, _terms, _n = "SummationFilter.conditional", Var("f", Fn(NAT, B)), Var("n", NAT)
_partial_sums = lam(_n, SUM_OVER(below(_n), _terms))
HasSumInOrder = _series.defined(
    "HasSum",
    [_terms, _b],
    Tendsto(_partial_sums, atTop(NAT), nhds(_b)),
    relation(r"\sum_{#{f.var} = 0}^\infty #{f.body:67} \text{ converges in order to } #b"),
    lean=f"HasSum #f #b ({_IN_ORDER} ℕ)",
    reads=[f"HasSum #f #b {_IN_ORDER}"],
)
SummableInOrder = _series.defined(
    "Summable",
    [_terms],
    exists(_b, Tendsto(_partial_sums, atTop(NAT), nhds(_b))),
    relation(r"\sum_{#{f.var} = 0}^\infty #{f.body:67} \text{ converges in order}"),
    lean=f"Summable #f ({_IN_ORDER} ℕ)",
    reads=[f"Summable #f {_IN_ORDER}"],
)
tsum_in_order = _series.defined(
    "tsum",
    [_terms],
    App(IF, SummableInOrder(_terms), limUnder(atTop(NAT), _partial_sums), Num(0, B)),
    Notation(r"\sum_{#{f.var} = 0}^\infty #{f.body:67}", 66),
    lean=f"tsum #f ({_IN_ORDER} ℕ)",
    reads=[f"tsum #f {_IN_ORDER}"],
)
