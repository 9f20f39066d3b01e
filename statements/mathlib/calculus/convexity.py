"""Convex sets and functions, monotone functions, and extrema."""

from lemmalab.statements.core.logic import Or, forall
from lemmalab.statements.core.sorts import PROP, REAL, TYPE, A, B, Fn, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.functions import member
from lemmalab.statements.mathlib.sets import Icc, subset

_K, _f, _s = Var("K", TYPE), Var("f", Fn(A, B)), Var("s", SetOf(A))
_x, _y = Var("x", A), Var("y", A)
_convex, _monotone = From("Analysis.Convex.Function"), From("Order.Monotone.Basic")

Convex = _convex("Convex", [_K, _s], PROP, relation(r"#{s:51} \text{ is convex}"))
convex_hull = From("Analysis.Convex.Hull")(
    "convexHull", [_K, _s], SetOf(A), r"\operatorname{conv}\left(#s\right)"
)
OrdConnected = From("Order.Interval.Set.OrdConnected").defined(
    "Set.OrdConnected",
    [_s],
    forall(_x, member(_x, _s), _y, member(_y, _s), subset(Icc(_x, _y), _s)),
    relation(r"#{s:51} \text{ is an interval}"),
)
segment, open_segment = (
    _convex(name, [_K, _x, _y], SetOf(A), Notation(latex, ATOM))
    for name, latex in (("segment", "[#x, #y]"), ("openSegment", "(#x, #y)"))
)
ConvexOn, ConcaveOn, StrictConvexOn, StrictConcaveOn = (
    _convex(f"{name}On", [_K, _s, _f], PROP, relation(rf"#{{f:51}} \text{{ is {words} on }} #{{s:51}}"))
    for name, words in (
        ("Convex", "convex"),
        ("Concave", "concave"),
        ("StrictConvex", "strictly convex"),
        ("StrictConcave", "strictly concave"),
    )
)
StrongConvexOn, StrongConcaveOn = (
    From("Analysis.Convex.Strong")(
        f"Strong{word.capitalize()}On",
        [_s, Var("m"), Var("f", Fn(A, REAL))],
        PROP,
        relation(rf"#{{f:51}} \text{{ is }} #{{m:1024}}\text{{-strongly {word} on }} #{{s:51}}"),
    )
    for word in ("convex", "concave")
)

_TRENDS = {
    "Monotone": "nondecreasing",
    "Antitone": "nonincreasing",
    "StrictMono": "strictly increasing",
    "StrictAnti": "strictly decreasing",
}
Monotone, Antitone, StrictMono, StrictAnti = (
    _monotone(name, [_f], PROP, relation(rf"#{{f:51}} \text{{ is {words}}}"))
    for name, words in _TRENDS.items()
)
MonotoneOn, AntitoneOn, StrictMonoOn, StrictAntiOn = (
    _monotone(f"{name}On", [_f, _s], PROP, relation(rf"#{{f:51}} \text{{ is {words} on }} #{{s:51}}"))
    for name, words in _TRENDS.items()
)

_EXTREMA = {"Min": "least", "Max": "greatest"}
_local = From("Topology.Order.LocalExtr")
IsMinOn, IsMaxOn = (
    From("Order.Filter.Extr")(
        f"Is{name}On",
        [_f, _s, _x],
        PROP,
        relation(rf"#{{f:51}} \text{{ is {word} on }} #{{s:51}} \text{{ at }} #{{x:51}}"),
    )
    for name, word in _EXTREMA.items()
)
IsLocalMin, IsLocalMax = (
    _local(
        f"IsLocal{name}", [_f, _x], PROP, relation(rf"#{{f:51}} \text{{ is locally {word} at }} #{{x:51}}")
    )
    for name, word in _EXTREMA.items()
)
IsLocalMinOn, IsLocalMaxOn = (
    _local(
        f"IsLocal{name}On",
        [_f, _s, _x],
        PROP,
        relation(rf"#{{f:51}} \text{{ is locally {word} on }} #{{s:51}} \text{{ at }} #{{x:51}}"),
    )
    for name, word in _EXTREMA.items()
)
IsExtrOn = From("Order.Filter.Extr").defined(
    "IsExtrOn",
    [_f, _s, _x],
    Or(IsMinOn(_f, _s, _x), IsMaxOn(_f, _s, _x)),
    relation(r"#{f:51} \text{ is extreme on } #{s:51} \text{ at } #{x:51}"),
)
IsLocalExtr = _local.defined(
    "IsLocalExtr",
    [_f, _x],
    Or(IsLocalMin(_f, _x), IsLocalMax(_f, _x)),
    relation(r"#{f:51} \text{ is locally extreme at } #{x:51}"),
)
