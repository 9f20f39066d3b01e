"""Measures with finitely many atoms, named laws, mass functions, kernels, σ-algebras and filtrations."""

from lemmalab.lean_bridge.disproof.values.writing import Raw, Unwritable, Values, atom, listed, writes
from lemmalab.statements.core import sorts
from lemmalab.statements.core.terms import Term

_LAWS = {
    "gaussian": "gaussianReal {} (Real.toNNReal {})",
    "gamma": "gammaMeasure {} {}",
    "pareto": "paretoMeasure {} {}",
    "cauchy": "cauchyMeasure {} (Real.toNNReal {})",
    "uniform": "cond MeasureTheory.volume (Set.Icc {} {})",
    "poisson": "poissonMeasure (Real.toNNReal {})",
    "geometric": "geometricMeasure ⟨{}, ?_⟩",
}


@writes("MeasureTheory.Measure")
def _measure(values: Values, sort: Term, raw: Raw) -> str:
    points = sort.children[0]
    if isinstance(raw, list):
        atoms = list(zip(values.listing(points), listed(raw), strict=True))
    elif "atoms" in raw:
        atoms = [(values.term(points, x), weight) for x, weight in raw["atoms"]]
    else:
        ((law, parameters),) = raw.items()
        if law not in _LAWS:
            raise Unwritable(f"a measure that is given by its {law} has no Lean term here")
        return "ProbabilityTheory." + _LAWS[law].format(*(values.argument(sorts.REAL, p) for p in parameters))
    terms = (f"{_weight(values, w)}MeasureTheory.Measure.dirac {atom(x)}" for x, w in atoms if str(w) != "0")
    return " + ".join(terms) or "0"


def _weight(values: Values, raw: Raw) -> str:
    """In ℝ≥0, so that Lean knows the measure to be finite, and from ℝ, where `norm_num` computes."""
    if raw in (1, "1", "oo"):
        return "" if raw != "oo" else "(⊤ : ENNReal) • "
    return f"Real.toNNReal {values.argument(sorts.REAL, raw)} • "


@writes("MeasureTheory.ProbabilityMeasure", "MeasureTheory.FiniteMeasure")
def _bundled(values: Values, sort: Term, raw: Raw) -> str:
    return f"⟨{values.term(sorts.Measure(sort.children[0]), raw)}, ?_⟩"


@writes("MeasurableSpace")
def _algebra(values: Values, sort: Term, raw: Raw) -> str:
    return f"Disproof.cells {values.argument(sorts.Fn(sort.children[0], sorts.NAT), listed(raw))}"


@writes("MeasureTheory.Filtration")
def _filtration(values: Values, _: Term, raw: Raw) -> str:
    return f"Disproof.blocks {values.argument(sorts.Fn(sorts.NAT, sorts.NAT), raw['blocks'])} ?_"


@writes("PMF")
def _mass_function(values: Values, sort: Term, raw: Raw) -> str:
    return f"PMF.ofFintype {values.argument(sorts.Fn(sort.children[0], sorts.ENNREAL), raw)} ?_"


@writes("ProbabilityTheory.Kernel")
def _kernel(values: Values, sort: Term, raw: Raw) -> str:
    source, target = sort.children
    function = values.argument(sorts.Fn(source, sorts.Measure(target)), raw)
    return f"ProbabilityTheory.Kernel.ofFunOfCountable {function}"
