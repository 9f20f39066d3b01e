"""Measures with finitely many atoms, named laws, mass functions and kernels."""

from lemmalab.lean_bridge.disproof.values.writing import Raw, Unwritable, Values, atom, listed, writes
from lemmalab.statements.core import sorts
from lemmalab.statements.core.terms import Term

_LAWS = {"gaussian": "gaussianReal", "exponential": "expMeasure", "poisson": "poissonMeasure"}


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
        return " ".join(
            [f"ProbabilityTheory.{_LAWS[law]}", *(values.argument(sorts.REAL, p) for p in parameters)]
        )
    terms = (f"{_weight(values, w)}MeasureTheory.Measure.dirac {atom(x)}" for x, w in atoms if w != 0)
    return " + ".join(terms) or "0"


def _weight(values: Values, raw: Raw) -> str:
    """In ℝ≥0, so that Lean knows the measure to be finite, and from ℝ, where `norm_num` computes."""
    if raw in (1, "oo"):
        return "" if raw == 1 else "(⊤ : ENNReal) • "
    return f"Real.toNNReal {values.argument(sorts.REAL, raw)} • "


@writes("PMF")
def _mass_function(values: Values, sort: Term, raw: Raw) -> str:
    return f"PMF.ofFintype {values.argument(sorts.Fn(sort.children[0], sorts.ENNREAL), raw)} ?_"


@writes("ProbabilityTheory.Kernel")
def _kernel(values: Values, sort: Term, raw: Raw) -> str:
    source, target = sort.children
    function = values.argument(sorts.Fn(source, sorts.Measure(target)), raw)
    return f"ProbabilityTheory.Kernel.ofFunOfCountable {function}"
