"""Bounds, least and greatest elements, suprema and infima."""

from lemmalab.statements.core.arithmetic import LE
from lemmalab.statements.core.logic import And, forall
from lemmalab.statements.core.sorts import PROP, A, B, Fn, SetOf
from lemmalab.statements.core.terms import App, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.functions import member, set_of

_a, _x, _s, _f = Var("a", A), Var("x", A), Var("s", SetOf(A)), Var("f", Fn(A, B))
_bounds, _reals = From("Order.Bounds.Basic"), From("Algebra.Order.Archimedean.Real.Basic")
_IS_ABOVE, _IS_BELOW = (forall(_x, member(_x, _s), App(LE, *sides)) for sides in ((_x, _a), (_a, _x)))

upperBounds, lowerBounds = (
    _bounds.defined(name, [_s], set_of(_a, body), rf"\operatorname{{{name}}}\left(#s\right)")
    for name, body in (("upperBounds", _IS_ABOVE), ("lowerBounds", _IS_BELOW))
)
IsGreatest, IsLeast = (
    _bounds.defined(name, [_s, _a], And(member(_a, _s), body), relation(rf"#{{a:51}} = {command} #{{s:67}}"))
    for name, body, command in (("IsGreatest", _IS_ABOVE, r"\max"), ("IsLeast", _IS_BELOW, r"\min"))
)
IsLUB, IsGLB = (
    _bounds(name, [_s, _a], PROP, relation(rf"#{{a:51}} \text{{ is the {words} bound of }} #{{s:51}}"))
    for name, words in (("IsLUB", "least upper"), ("IsGLB", "greatest lower"))
)
BddAbove, BddBelow = (
    _bounds(f"Bdd{side}", [_s], PROP, relation(rf"#{{s:51}} \text{{ is bounded {side.lower()}}}"))
    for side in ("Above", "Below")
)
sSup, sInf = (
    _reals(name, [_s], A, rf"{command}\,#s", reads=[f"{owner}.{name} #s"])
    for name, owner, command in (("sSup", "SupSet", r"\sup"), ("sInf", "InfSet", r"\inf"))
)
iSup, iInf = (
    _reals(
        name,
        [_f],
        B,
        Notation(command + r"_{#{f.var}} #{f.body:67}", 66),
        lean=Notation(sign + " #{f.var}, #{f.body:60}", 59),
    )
    for name, sign, command in (("iSup", "⨆", r"\sup"), ("iInf", "⨅", r"\inf"))
)
