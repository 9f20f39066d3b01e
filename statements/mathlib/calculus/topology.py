"""Distances, balls, open and closed sets, and kinds of continuity."""

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import forall, lam
from lemmalab.statements.core.sorts import ENNREAL, NNREAL, PROP, REAL, A, B, Fn, Pair, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Var
from lemmalab.statements.mathlib.bounds import sInf, sSup
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.functions import member, set_of
from lemmalab.statements.mathlib.linear import first, second
from lemmalab.statements.mathlib.sets import image, set_product

_f, _s, _x, _y, _r = Var("f", Fn(A, B)), Var("s", SetOf(A)), Var("x", A), Var("y", A), Var("r")
_metric, _spaces = From("Topology.MetricSpace.Bounded"), From("Topology.ContinuousOn")

_DISTANCE = r"d\left(#x, #y\right)"
dist = _metric("Dist.dist", [_x, _y], REAL, _DISTANCE)
nndist = _metric("NNDist.nndist", [_x, _y], NNREAL, _DISTANCE)
edist = _metric("EDist.edist", [_x, _y], ENNREAL, _DISTANCE)
ball, closed_ball, sphere = (
    _metric.defined(f"Metric.{name}", [_x, _r], set_of(_y, condition), latex + r"\left(#x, #r\right)")
    for name, condition, latex in (
        ("ball", dist(_y, _x) < _r, "B"),
        ("closedBall", dist(_y, _x) <= _r, r"\overline{B}"),
        ("sphere", Eq(dist(_y, _x), _r), "S"),
    )
)

closure = _spaces("closure", [_s], SetOf(A), Notation(r"\overline{#s}", ATOM))
interior = _spaces("interior", [_s], SetOf(A), Notation(r"#{s:1024}^{\circ}", ATOM))
frontier = _spaces("frontier", [_s], SetOf(A), r"\partial #{s:1024}")
IsOpen, IsClosed, IsCompact, IsBounded, IsPreconnected = (
    declare(constant, [_s], PROP, relation(rf"#{{s:51}} \text{{ is {words}}}"))
    for declare, constant, words in (
        (_spaces, "IsOpen", "open"),
        (_spaces, "IsClosed", "closed"),
        (_metric, "IsCompact", "compact"),
        (_metric, "Bornology.IsBounded", "bounded"),
        (From("Topology.Connected.Basic"), "IsPreconnected", "connected or empty"),
    )
)
Dense = _spaces.defined(
    "Dense", [_s], forall(_x, member(_x, closure(_s))), relation(r"#{s:51} \text{ is dense}")
)

ContinuousAt, ContinuousOn, ContinuousWithinAt = (
    _spaces(f"Continuous{name}", [_f, *place], PROP, relation(r"#{f:51} \text{ is continuous }" + words))
    for name, place, words in (
        ("At", [_x], r"\text{at } #{x:51}"),
        ("On", [_s], r"\text{on } #{s:51}"),
        ("WithinAt", [_s, _x], r"\text{within } #{s:51} \text{ at } #{x:51}"),
    )
)
UniformContinuous = _metric(
    "UniformContinuous", [_f], PROP, relation(r"#{f:51} \text{ is uniformly continuous}")
)
UniformContinuousOn = _metric(
    "UniformContinuousOn", [_f, _s], PROP, relation(r"#{f:51} \text{ is uniformly continuous on } #{s:51}")
)
LipschitzOnWith = From("Topology.MetricSpace.Lipschitz")(
    "LipschitzOnWith",
    [Var("K", NNREAL), _f, _s],
    PROP,
    relation(r"#{f:51} \text{ is } #{K:1024}\text{-Lipschitz on } #{s:51}"),
)

_ends = Var("p", Pair(A, A))
diameter = _metric.defined(
    "Metric.diam",
    [_s],
    sSup(image(lam(_ends, dist(first(_ends), second(_ends))), set_product(_s, _s))),
    r"\operatorname{diam}\left(#s\right)",
)
distance_to = From("Topology.MetricSpace.HausdorffDistance").defined(
    "Metric.infDist", [_x, _s], sInf(image(lam(_y, dist(_x, _y)), _s)), r"d\left(#x, #s\right)"
)
