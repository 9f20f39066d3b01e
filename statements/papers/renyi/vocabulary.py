"""Mathlib's notions of tilts, densities and product measures."""

from lemmalab import (
    ATOM, NAT, NNREAL, PROP, REAL, TYPE, Fin, Fn, Measure, Notation, Notion, SetOf, Var,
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
independent_copies = Notion(
    "MeasureTheory.Measure.infinitePi",
    [_mu],
    Measure(Fn(NAT, A)),
    lean="MeasureTheory.Measure.infinitePi (fun _ : ℕ => #{mu:0})",
    latex=Notation(r"#{mu:1024}^{\otimes \mathbb{N}}", 75),
    imports=["Mathlib.Probability.ProductMeasure"],
)
AlmostEqual = Notion(
    "Filter.EventuallyEq",
    [_f, _g, _mu],
    PROP,
    lean=Notation("#{f:51} =ᵐ[#{mu:0}] #{g:51}", 50),
    latex=Notation(r"#{f.body} = #{g.body} \quad #{mu:1024}\text{-a.e.}", 50),
)

position = Notion("Fin.val", [Var("i", Fin(_n))], NAT, lean=Notation("#i.val", ATOM), latex="#i")
