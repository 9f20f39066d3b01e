"""Numbers beyond the plain numerals, and truth values."""

from lemmalab.lean_bridge.disproof.values.writing import (
    RATIONAL,
    Raw,
    Values,
    atom,
    numeral,
    writes,
)
from lemmalab.statements.core import sorts
from lemmalab.statements.core.sorts import NAT, REAL
from lemmalab.statements.core.terms import Term


@writes("ℝ≥0", "ℝ≥0∞", "ℕ∞", "EReal")
def _extended(values: Values, sort: Term, raw: Raw) -> str:
    if raw in ("oo", "-oo"):
        return "⊤" if raw == "oo" else "⊥"
    if isinstance(raw, int) or (sort != sorts.EREAL and RATIONAL.fullmatch(raw)):
        return numeral(values, sort, raw)
    if sort == sorts.ENAT:
        return f"(({values.formula(raw, NAT)} : ℕ) : ℕ∞)"
    lift = {sorts.NNREAL: "Real.toNNReal", sorts.ENNREAL: "ENNReal.ofReal", sorts.EREAL: "Real.toEReal"}[sort]
    return f"{lift} {atom(values.formula(raw, REAL))}"


@writes("ℕ+")
def _positive(values: Values, _: Term, raw: Raw) -> str:
    return str(raw) if isinstance(raw, int) else f"Nat.toPNat' {atom(values.formula(raw, NAT))}"


@writes("Prop")
def _proposition(values: Values, sort: Term, raw: Raw) -> str:
    return str(raw) if isinstance(raw, bool) else values.formula(raw, sort)


@writes("ℂ")
def _complex(values: Values, _: Term, raw: Raw) -> str:
    if isinstance(raw, dict):
        return f"⟨{values.term(REAL, raw['re'])}, {values.term(REAL, raw['im'])}⟩"
    return values.term(REAL, raw) if RATIONAL.fullmatch(str(raw)) else f"⟨{values.term(REAL, raw)}, 0⟩"


@writes("Zsqrtd")
def _quadratic(values: Values, _: Term, raw: Raw) -> str:
    return f"⟨{', '.join(values.term(sorts.INT, part) for part in raw)}⟩"
