"""Mathlib's notions of measure and integral."""

from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import ENNREAL, PROP, REAL, A, B, Fn, Measure, SetOf
from lemmalab.statements.core.terms import Notation, Notion, Operand, Term, Var

_mu, _f, _set = Var("mu", Measure(A)), Var("f", Fn(A, B)), Var("s", SetOf(A))
_THEORY = "Mathlib.MeasureTheory."

INTEGRAL = Notion(
    "integral",
    [_f, _mu],
    B,
    lean=Notation("∫ #{f.var}, #{f.body:60} ∂#mu", 59),
    latex=Notation(r"\int #{f.body:67} \, #{mu:1024}(\mathrm{d}#{f.var})", 66),
    imports=[_THEORY + "Integral.Bochner.Basic"],
)
LOWER_INTEGRAL = Notion(
    "lintegral",
    [Var("f", Fn(A, ENNREAL)), _mu],
    ENNREAL,
    lean=Notation("∫⁻ #{f.var}, #{f.body:60} ∂#mu", 59),
    latex=INTEGRAL.latex,
    imports=[_THEORY + "Integral.Lebesgue.Basic"],
)
INTERVAL_INTEGRAL = Notion(
    "intervalIntegral",
    [Var("f", Fn(REAL, B)), Var("low"), Var("high")],
    B,
    lean=Notation("∫ #{f.var} in #low..#high, #{f.body:60}", 59),
    latex=Notation(r"\int_{#low}^{#high} #{f.body:67} \, \mathrm{d}#{f.var}", 66),
    imports=[_THEORY + "Integral.IntervalIntegral.Basic"],
)
l2_norm = Notion(
    "MeasureTheory.eLpNorm",
    [_f, _mu],
    ENNREAL,
    lean="MeasureTheory.eLpNorm #f 2 #mu",
    latex=r"\left\|#{f.body}\right\|_{2}",
    imports=[_THEORY + "Function.LpSeminorm.Defs"],
)
mass = Notion("mass", [_mu, _set], ENNREAL, lean="#mu #s", latex=r"#{mu:1024}\left(#s\right)")
push_forward = Notion(
    "MeasureTheory.Measure.map",
    [_mu, _f],
    Measure(B),
    lean="#mu.map #f",
    latex=r"#{f:1024}_{\#} #{mu:1024}",
    imports=[_THEORY + "Measure.Map"],
)
standard_gaussian = Notion(
    "ProbabilityTheory.stdGaussian",
    [A],
    Measure(A),
    latex=r"\mathcal{N}(0, I)",
    imports=["Mathlib.Probability.Distributions.Gaussian.Multivariate"],
)
IsProbabilityMeasure = Notion(
    "MeasureTheory.IsProbabilityMeasure",
    [_mu],
    PROP,
    latex=Notation(r"#mu \text{ is a probability}", 50),
    imports=[_THEORY + "Measure.Typeclasses.Probability"],
)
Integrable = Notion(
    "MeasureTheory.Integrable",
    [_f, _mu],
    PROP,
    latex=Notation(r"#{f:51} \in L^1\left(#mu\right)", 50),
    imports=[_THEORY + "Function.L1Space.Integrable"],
)
Measurable = Notion("Measurable", [_f], PROP, latex=Notation(r"#{f:51} \text{ is measurable}", 50))
MeasurableSet = Notion("MeasurableSet", [_set], PROP, latex=Notation(r"#s \text{ is measurable}", 50))


def integral(point: Var, body: Operand, measure: Term) -> Term:
    """The Bochner integral, which is 0 for a function that is not integrable."""
    return INTEGRAL(lam(point, body), measure)


def lower_integral(point: Var, body: Operand, measure: Term) -> Term:
    return LOWER_INTEGRAL(lam(point, body), measure)


def interval_integral(point: Var, body: Operand, low: Operand, high: Operand) -> Term:
    return INTERVAL_INTEGRAL(lam(point, body), low, high)
