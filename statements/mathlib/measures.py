"""Mathlib's notions of measure and integral."""

from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import ENNREAL, PROP, REAL, TYPE, A, B, Fn, Measure, Pair, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Notion, Operand, Term, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.filters import Eventually, EventuallyEq, Filter

_mu, _f, _set = Var("mu", Measure(A)), Var("f", Fn(A, B)), Var("s", SetOf(A))
_THEORY = "Mathlib.MeasureTheory."

INTEGRAL = Notion(
    "integral",
    [_f, _mu],
    B,
    lean=Notation("∫ #{f.var}, #{f.body:60} ∂#mu", 59),
    latex=Notation(r"\int #{f.body:67} \, #{mu:1024}(\mathrm{d}#{f.var})", 66),
    imports=[_THEORY + "Integral.Bochner.Basic"],
    reads=["MeasureTheory.integral #mu #f"],
)
LOWER_INTEGRAL = Notion(
    "lintegral",
    [Var("f", Fn(A, ENNREAL)), _mu],
    ENNREAL,
    lean=Notation("∫⁻ #{f.var}, #{f.body:60} ∂#mu", 59),
    latex=INTEGRAL.latex,
    imports=[_THEORY + "Integral.Lebesgue.Basic"],
    reads=["MeasureTheory.lintegral #mu #f"],
)
INTERVAL_INTEGRAL = Notion(
    "intervalIntegral",
    [Var("f", Fn(REAL, B)), Var("low"), Var("high")],
    B,
    lean=Notation("∫ #{f.var} in #low..#high, #{f.body:60}", 59),
    latex=Notation(r"\int_{#low}^{#high} #{f.body:67} \, \mathrm{d}#{f.var}", 66),
    imports=[_THEORY + "Integral.IntervalIntegral.Basic"],
    reads=["intervalIntegral #f #low #high MeasureTheory.MeasureSpace.volume"],
)
l2_norm = Notion(
    "MeasureTheory.eLpNorm",
    [_f, _mu],
    ENNREAL,
    lean="MeasureTheory.eLpNorm #f 2 #mu",
    latex=r"\left\|#{f.body}\right\|_{2}",
    imports=[_THEORY + "Function.LpSeminorm.Defs"],
    reads=[],
)
mass = Notion("mass", [_mu, _set], ENNREAL, lean="#mu #s", latex=r"#{mu:1024}\left(#s\right)")
push_forward = Notion(
    "MeasureTheory.Measure.map",
    [_mu, _f],
    Measure(B),
    lean="#mu.map #f",
    latex=r"#{f:1024}_{\#} #{mu:1024}",
    imports=[_THEORY + "Measure.Map"],
    reads=["MeasureTheory.Measure.map #f #mu"],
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

_nu, _x, _p = Var("nu", Measure(A)), Var("x", A), Var("p", ENNREAL)
_real, _extended = Var("f", Fn(A, REAL)), Var("f", Fn(A, ENNREAL))


def _from(module: str) -> From:
    return From(f"MeasureTheory.{module}")


def _says(subject: str, words: str) -> Notation:
    return relation(rf"#{{{subject}:51}} \text{{ {words}}}")


# Measures made of others

_MEASURE = "MeasureTheory.Measure."
dirac = _from("Measure.Dirac")(_MEASURE + "dirac", [_x], Measure(A), Notation(r"\delta_{#x}", ATOM))
counting = _from("Measure.Count")(
    _MEASURE + "count",
    [A],
    Measure(A),
    Notation(r"\mathrm{count}", ATOM, "The counting measure."),
    lean=Notation(f"({_MEASURE}count : MeasureTheory.Measure #A)", ATOM),
)
restrict = _from("Measure.Restrict")(
    _MEASURE + "restrict", [_mu, _set], Measure(A), Notation("#{mu:1024}|_{#s}", ATOM), lean="#mu.restrict #s"
)
with_density = _from("Measure.WithDensity")(
    _MEASURE + "withDensity",
    [_mu, _extended],
    Measure(A),
    Notation(r"#{f.body:70} \, #{mu:1024}(\mathrm{d}#{f.var})", 66),
    lean="#mu.withDensity #f",
)
tilted = _from("Measure.Tilted")(
    _MEASURE + "tilted",
    [_mu, _real],
    Measure(A),
    Notation(
        r"\operatorname{tilt}\left(#mu, #f\right)",
        meaning="The measure with density exp(f) against μ, divided by its total mass.",
    ),
    lean="#mu.tilted #f",
)
product_measure = _from("Measure.Prod")(
    _MEASURE + "prod",
    [_mu, Var("nu", Measure(B))],
    Measure(Pair(A, B)),
    Notation(r"#{mu:71} \otimes #{nu:70}", 70),
    lean="#mu.prod #nu",
)
_joint, _family = Var("rho", Measure(Pair(A, B))), Var("family", Fn(B, Measure(A)))
first_marginal, second_marginal = (
    _from("Measure.Prod")(_MEASURE + side, [_joint], Measure(sort), Notation(f"#{{rho:1024}}_{place}", ATOM))
    for side, sort, place in (("fst", A, 1), ("snd", B, 2))
)
product_of_family = _from("Constructions.Pi")(
    _MEASURE + "pi",
    [_family],
    Measure(Fn(B, A)),
    Notation(r"\bigotimes_{#{family.var}} #{family.body:67}", 66),
)
infinite_product = From("Probability.ProductMeasure")(
    _MEASURE + "infinitePi", [_family], product_of_family.result, product_of_family.latex
)
"""It is 0 unless each factor is a probability measure."""
sum_of_family = _from("Measure.MeasureSpace")(
    _MEASURE + "sum", [_family], Measure(A), Notation(r"\sum_{#{family.var}} #{family.body:67}", 66)
)
bind = _from("Measure.GiryMonad")(
    _MEASURE + "bind",
    [_mu, Var("f", Fn(A, Measure(B)))],
    Measure(B),
    Notation(r"\int #{f.body:67} \, #{mu:1024}(\mathrm{d}#{f.var})", 66),
    lean="#mu.bind #f",
)

# What is said of measures

real_mass = _from("Measure.MeasureSpaceDef")(
    _MEASURE + "real", [_mu, _set], REAL, r"#{mu:1024}\left(#s\right)", lean="#mu.real #s"
)
ae = _from("Measure.MeasureSpaceDef")(
    "MeasureTheory.ae", [_mu], Filter(A), Notation(r"#{mu:1024}\text{-a.e.}", ATOM)
)
IsFiniteMeasure, IsZeroOrProbabilityMeasure, SigmaFinite, SFinite = (
    _from(f"Measure.Typeclasses.{module}")(f"MeasureTheory.{name}", [_mu], PROP, relation(rf"#mu {latex}"))
    for name, module, latex in (
        ("IsFiniteMeasure", "Finite", r"\text{ is finite}"),
        ("IsZeroOrProbabilityMeasure", "Probability", r"\text{ is 0 or a probability}"),
        ("SigmaFinite", "SFinite", r"\text{ is } \sigma\text{-finite}"),
        ("SFinite", "SFinite", r"\text{ is s-finite}"),
    )
)
NoAtoms = _from("Measure.Typeclasses.NullSingletonClass")(
    "MeasureTheory.NullSingletonClass", [_mu], PROP, _says("mu", "has no atoms")
)
AbsolutelyContinuous = _from("Measure.AbsolutelyContinuous")(
    _MEASURE + "AbsolutelyContinuous",
    [_mu, _nu],
    PROP,
    relation(r"#mu \ll #nu"),
    lean=relation("#{mu:51} ≪ #{nu:51}"),
)
_decomposing = _from("Measure.Decomposition.Lebesgue")
MutuallySingular = _decomposing(_MEASURE + "MutuallySingular", [_mu, _nu], PROP, relation(r"#mu \perp #nu"))
HaveLebesgueDecomposition = _decomposing(
    _MEASURE + "HaveLebesgueDecomposition", [_mu, _nu], PROP, relation(r"#mu \text{ decomposes along } #nu")
)
singular_part = _decomposing(
    _MEASURE + "singularPart", [_mu, _nu], Measure(A), Notation(r"#{mu:1024}^{\perp #nu}", 75)
)
density = _decomposing(
    _MEASURE + "rnDeriv",
    [_mu, _nu, _x],
    ENNREAL,
    Notation(r"\frac{\mathrm{d}#{mu:80}}{\mathrm{d}#{nu:80}}\left(#x\right)", 74),
    lean="#mu.rnDeriv #nu #x",
)
log_likelihood_ratio = _from("Measure.LogLikelihoodRatio")(
    "MeasureTheory.llr",
    [_mu, _nu, _x],
    REAL,
    Notation(r"\log \frac{\mathrm{d}#{mu:80}}{\mathrm{d}#{nu:80}}\left(#x\right)", 70),
)
kl_divergence = From("InformationTheory.KullbackLeibler.Basic")(
    "InformationTheory.klDiv", [_mu, _nu], ENNREAL, r"\operatorname{KL}\left(#mu \,\|\, #nu\right)"
)
MeasurePreserving = From("Dynamics.Ergodic.MeasurePreserving")(
    "MeasureTheory.MeasurePreserving",
    [_f, _mu, Var("nu", Measure(B))],
    PROP,
    relation(r"#{f:1024}_{\#} #{mu:1024} = #nu"),
)

ProbabilityMeasure, FiniteMeasure = (
    _from(f"Measure.{name}")(f"MeasureTheory.{name}", [A], TYPE, rf"\mathcal{{M}}_{{{mark}}}(#A)")
    for name, mark in (("ProbabilityMeasure", "1"), ("FiniteMeasure", r"<\infty"))
)
of_probability, of_finite = (
    _from("Measure.ProbabilityMeasure")(f"{sort.name}.toMeasure", [Var("mu", sort(A))], Measure(A), "#mu")
    for sort in (ProbabilityMeasure, FiniteMeasure)
)

# Signed measures

_signed = _from("VectorMeasure.Decomposition.Jordan")
VectorMeasure = _signed("MeasureTheory.VectorMeasure", [A, B], TYPE, r"\mathcal{M}\left(#A; #B\right)")
_s = Var("s", VectorMeasure(A, REAL))
to_signed = _signed(_MEASURE + "toSignedMeasure", [_mu], _s.sort, Notation("#{mu:1024}", ATOM))
total_variation = _signed(
    "MeasureTheory.SignedMeasure.totalVariation", [_s], Measure(A), Notation(r"\left|#s\right|", ATOM)
)

# What is said of functions

_strongly = _from("Function.StronglyMeasurable.AEStronglyMeasurable")
StronglyMeasurable = _strongly(
    "MeasureTheory.StronglyMeasurable", [_f], PROP, _says("f", "is strongly measurable")
)
AEMeasurable = _strongly(
    "AEMeasurable",
    [_f, _mu],
    PROP,
    relation(r"#{f:51} \text{ is } #{mu:1024}\text{-measurable}"),
)
AEStronglyMeasurable = _strongly(
    "MeasureTheory.AEStronglyMeasurable",
    [_f, _mu],
    PROP,
    relation(r"#{f:51} \text{ is strongly } #{mu:1024}\text{-measurable}"),
)
NullMeasurableSet = _from("Measure.NullMeasurable")(
    "MeasureTheory.NullMeasurableSet",
    [_set, _mu],
    PROP,
    relation(r"#{s:51} \text{ is } #{mu:1024}\text{-measurable}"),
)
_integrable, _norms = _from("Integral.IntegrableOn"), _from("Function.LpSeminorm.Defs")
IntegrableOn = _integrable(
    "MeasureTheory.IntegrableOn", [_f, _set, _mu], PROP, relation(r"#{f:51} \in L^1\left(#s, #mu\right)")
)
HasFiniteIntegral = _integrable(
    "MeasureTheory.HasFiniteIntegral",
    [_f, _mu],
    PROP,
    relation(r"\int \left\|#{f.body}\right\| \, #{mu:1024}(\mathrm{d}#{f.var}) < \infty"),
)
MemLp = _norms("MeasureTheory.MemLp", [_f, _p, _mu], PROP, relation(r"#{f:51} \in L^{#p}\left(#mu\right)"))
_NORM = Notation(r"\left\|#f\right\|_{L^{#p}\left(#mu\right)}", ATOM)
lp_norm = _norms("MeasureTheory.eLpNorm", [_f, _p, _mu], ENNREAL, _NORM)
real_lp_norm = _norms("MeasureTheory.lpNorm", [_f, _p, _mu], REAL, _NORM)
_MEAN = Notation(r"\operatorname{avg}_{#{f.var} \sim #mu} #{f.body:67}", 66)
average = _from("Integral.Average")("MeasureTheory.average", [_mu, _f], B, _MEAN)
lower_average = _from("Integral.Average")("MeasureTheory.laverage", [_mu, _extended], ENNREAL, _MEAN)
essential_supremum, essential_infimum = (
    _from("Function.EssSup")(
        f"ess{name.title()}", [_f, _mu], B, Notation(rf"\operatorname{{ess\,{name}}}_{{#mu}} #{{f:67}}", 66)
    )
    for name in ("sup", "inf")
)


def almost_everywhere(point: Var, claim: Term, measure: Term) -> Term:
    return Eventually(lam(point, claim), ae(measure))


def almost_equal(first: Term, second: Term, measure: Term) -> Term:
    return EventuallyEq(ae(measure), first, second)


def integral(point: Var, body: Operand, measure: Term) -> Term:
    """The Bochner integral, which is 0 for a function that is not integrable."""
    return INTEGRAL(lam(point, body), measure)


def lower_integral(point: Var, body: Operand, measure: Term) -> Term:
    return LOWER_INTEGRAL(lam(point, body), measure)


def interval_integral(point: Var, body: Operand, low: Operand, high: Operand) -> Term:
    return INTERVAL_INTEGRAL(lam(point, body), low, high)
