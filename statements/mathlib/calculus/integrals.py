"""Lebesgue's measure, integrals over intervals, and Euler's constant."""

from lemmalab.statements.core.arithmetic import MAX, MIN, SUBTRACT
from lemmalab.statements.core.sorts import REAL, A, B, Fn, Measure
from lemmalab.statements.core.terms import ATOM, App, Notation, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.functions import digamma
from lemmalab.statements.mathlib.measures import INTEGRAL, IntegrableOn, restrict
from lemmalab.statements.mathlib.sets import Icc, Ioc, Ioo

_f, _mu, _a, _b = Var("f", Fn(REAL, B)), Var("mu", Measure(REAL)), Var("a"), Var("b")
_x, _y = Var("x", A), Var("y", A)
_intervals = From("MeasureTheory.Integral.IntervalIntegral.Basic")

volume = _intervals(
    "MeasureTheory.MeasureSpace.volume",
    [A],
    Measure(A),
    Notation(r"\lambda", ATOM, "Lebesgue measure"),
    lean=Notation("(MeasureTheory.MeasureSpace.volume : MeasureTheory.Measure #A)", ATOM),
)
uIcc, uIoc, uIoo = (
    From("Order.Interval.Set.UnorderedInterval").defined(
        f"Set.u{ordered.name.removeprefix('Set.')}",
        [_x, _y],
        ordered(App(MIN, _x, _y), App(MAX, _x, _y)),
        Notation(rf"{left}#x \wedge #y, #x \vee #y{right}", ATOM),
    )
    for ordered, (left, right) in ((Icc, "[]"), (Ioc, "(]"), (Ioo, "()"))
)
IntervalIntegrable = _intervals.defined(
    "IntervalIntegrable",
    [_f, _mu, _a, _b],
    IntegrableOn(_f, uIoc(_a, _b), _mu),
    relation(r"#{f:51} \text{ is integrable from } #{a:51} \text{ to } #{b:51}"),
)
interval_integral_by = _intervals.defined(
    "intervalIntegral",
    [_f, _a, _b, _mu],
    App(SUBTRACT, INTEGRAL(_f, restrict(_mu, Ioc(_a, _b))), INTEGRAL(_f, restrict(_mu, Ioc(_b, _a)))),
    Notation(r"\int_{#a}^{#b} #{f.body:67} \, #{mu:1024}(\mathrm{d}#{f.var})", 66),
    lean=Notation("∫ #{f.var} in #a..#b, #{f.body:60} ∂#mu", 59),
)
euler_gamma = From("NumberTheory.Harmonic.EulerMascheroni").defined(
    "Real.eulerMascheroniConstant",
    [],
    -digamma(1),
    Notation(r"\gamma", ATOM, "the Euler–Mascheroni constant"),
)()
