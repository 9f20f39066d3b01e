"""Mathlib's notions of tilts, densities and product measures."""

from lemmalab import (
    ATOM, ENNREAL, NAT, NNREAL, PROP, REAL, TYPE, Fin, Fn, Measure, Notation, Notion, Pair, SetOf, Var,
    variables,
)

A, B = variables("A B", TYPE)
_mu, _nu, _n = Var("mu", Measure(A)), Var("nu", Measure(A)), Var("n", NAT)
_f, _g = Var("f", Fn(A, REAL)), Var("g", Fn(A, REAL))
_MEASURE = "Mathlib.MeasureTheory.Measure."


def _interval(name: str, bracket: str) -> Notion:
    return Notion(
        f"Set.{name}",
        [Var("low"), Var("high")],
        SetOf(REAL),
        latex=Notation(bracket + "#low, #high]", ATOM),
        imports=["Mathlib.Order.Interval.Set.Defs"],
    )


def nonnegative_by(proof: str) -> Notion:
    """A real number as an element of ℝ≥0, with the Lean term that shows it to be one."""
    return Notion(
        f"NNReal.mk ({proof})",
        [Var("x")],
        NNREAL,
        lean=Notation(f"⟨#{{x:0}}, {proof}⟩", ATOM),
        latex="#x",
        imports=["Mathlib.Data.NNReal.Defs", "Mathlib.Tactic.Positivity"],
    )


half_open, closed = _interval("Ioc", "("), _interval("Icc", "[")
volume = Notion(
    "MeasureTheory.volume",
    [A],
    Measure(A),
    lean=Notation("(MeasureTheory.volume : MeasureTheory.Measure #A)", ATOM),
    latex=Notation(r"\mathrm{vol}", ATOM, "Lebesgue measure."),
    imports=[_MEASURE + "Haar.OfBasis"],
)
length_on = Notion(
    "MeasureTheory.Measure.restrict",
    [Var("s", SetOf(REAL))],
    Measure(REAL),
    lean="MeasureTheory.volume.restrict #s",
    latex=Notation(r"\mathrm{vol}|_{#s}", ATOM, "Lebesgue measure, restricted to the set s."),
    imports=[_MEASURE + "Haar.OfBasis"],
)
product = Notion(
    "MeasureTheory.Measure.prod",
    [_mu, Var("nu", Measure(B))],
    Measure(Pair(A, B)),
    lean="#mu.prod #nu",
    latex=Notation(r"#{mu:71} \otimes #{nu:70}", 70),
    imports=[_MEASURE + "Prod"],
)
independent_copies = Notion(
    "MeasureTheory.Measure.infinitePi",
    [_mu],
    Measure(Fn(NAT, A)),
    lean="MeasureTheory.Measure.infinitePi (fun _ : ℕ => #{mu:0})",
    latex=Notation(r"#{mu:1024}^{\otimes \mathbb{N}}", 75),
    imports=["Mathlib.Probability.ProductMeasure"],
)
poisson = Notion(
    "ProbabilityTheory.poissonMeasure",
    [Var("rate", NNREAL)],
    Measure(NAT),
    latex=r"\operatorname{Poisson}\left(#rate\right)",
    imports=["Mathlib.Probability.Distributions.Poisson.Basic"],
)
tilted = Notion(
    "MeasureTheory.Measure.tilted",
    [_mu, _f],
    Measure(A),
    lean="#mu.tilted #f",
    latex=Notation(
        r"\operatorname{tilt}\left(#mu, #f\right)",
        meaning="The measure with density exp(f) against μ, divided by its total mass.",
    ),
    imports=[_MEASURE + "Tilted"],
)
with_density = Notion(
    "MeasureTheory.Measure.withDensity",
    [_mu, Var("f", Fn(A, ENNREAL))],
    Measure(A),
    lean="#mu.withDensity #f",
    latex=Notation(r"#{f.body:70} \, #{mu:1024}(\mathrm{d}#{f.var})", 66),
    imports=[_MEASURE + "WithDensity"],
)
density = Notion(
    "MeasureTheory.Measure.rnDeriv",
    [_mu, _nu, Var("x", A)],
    ENNREAL,
    lean="#mu.rnDeriv #nu #x",
    latex=Notation(r"\frac{\mathrm{d}#{mu:80}}{\mathrm{d}#{nu:80}}\left(#x\right)", 74),
    imports=[_MEASURE + "Decomposition.Lebesgue"],
)
AbsolutelyContinuous = Notion(
    "MeasureTheory.Measure.AbsolutelyContinuous",
    [_mu, _nu],
    PROP,
    lean=Notation("#{mu:51} ≪ #{nu:51}", 50),
    latex=Notation(r"#mu \ll #nu", 50),
    imports=[_MEASURE + "AbsolutelyContinuous"],
)
AlmostEqual = Notion(
    "Filter.EventuallyEq",
    [_f, _g, _mu],
    PROP,
    lean=Notation("#{f:51} =ᵐ[#{mu:0}] #{g:51}", 50),
    latex=Notation(r"#{f.body} = #{g.body} \quad #{mu:1024}\text{-a.e.}", 50),
)
SigmaFinite = Notion(
    "MeasureTheory.SigmaFinite",
    [_mu],
    PROP,
    latex=Notation(r"#mu \text{ is } \sigma\text{-finite}", 50),
    imports=[_MEASURE + "Typeclasses.SFinite"],
)

position = Notion("Fin.val", [Var("i", Fin(_n))], NAT, lean=Notation("#i.val", ATOM), latex="#i")
