"""Mathlib's notions that only this collection uses."""

from lemmalab import (
    ATOM, ENNREAL, NAT, PROP, REAL, TYPE, Fin, Fn, Notation, Notion, SetOf, Var, Vector,
    variables,
)

A, B = variables("A B", TYPE)
_d = Var("d", NAT)
_i, _j = Var("i", Fin(_d)), Var("j", Fin(_d))
_field, _y = Var("f", Fn(Vector(_d), REAL)), Var("y", Vector(_d))
_condition, _x = Var("p", Fn(A, PROP)), Var("x", A)

supremum_over = Notion(
    "iSup",
    [A, _condition, Var("f", Fn(A, ENNREAL))],
    ENNREAL,
    lean=Notation("⨆ (#{f.var} : #{A:0}) (_ : #{p.body:0}), #{f.body:60}", 59),
    latex=Notation(r"\sup\left\{#{f.body} : #{p.body}\right\}", 66),
)

first_derivative = Notion(
    "fderiv",
    [_field, _i, _y],
    REAL,
    lean="fderiv ℝ #f #y (EuclideanSpace.single #i 1)",
    latex=r"D#{f:1024}\left(#y\right)\left[e_{#i}\right]",
    imports=["Mathlib.Analysis.Calculus.FDeriv.Basic"],
)
second_derivative = Notion(
    "iteratedFDeriv",
    [_field, _i, _j, _y],
    REAL,
    lean="iteratedFDeriv ℝ 2 #f #y ![EuclideanSpace.single #i 1, EuclideanSpace.single #j 1]",
    latex=r"D^2#{f:1024}\left(#y\right)\left[e_{#i}, e_{#j}\right]",
    imports=["Mathlib.Analysis.Calculus.ContDiff.FTaylorSeries"],
)

everything = Notion("Set.univ", [A], SetOf(A), lean=Notation("Set.univ", ATOM), latex="#A")
closed_ball = Notion(
    "Metric.closedBall", [Var("y", A), Var("r")], SetOf(A), latex=r"\overline{B}\left(#y, #r\right)"
)
almost_everywhere = Notion(
    "almost_everywhere",
    [_condition],
    PROP,
    lean=Notation("∀ᵐ #{p.var} ∂MeasureTheory.volume, #{p.body:0}", 0),
    latex=Notation(r"#{p.body} \text{ for almost every } #{p.var}", 10),
    imports=["Mathlib.MeasureTheory.Measure.Haar.InnerProductSpace"],
)
integral_to_infinity = Notion(
    "integral_Ioi",
    [Var("f", Fn(REAL, REAL))],
    REAL,
    lean=Notation("∫ #{f.var} in Set.Ioi (0 : ℝ), #{f.body:60}", 59),
    latex=Notation(r"\int_0^\infty #{f.body:67} \, \mathrm{d}#{f.var}", 66),
    imports=["Mathlib.MeasureTheory.Integral.Bochner.Set", "Mathlib.MeasureTheory.Measure.Lebesgue.Basic"],
)
