"""What a piece of Lean text needs of Mathlib: the modules to import and the namespaces to open."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.claims.clauses import INFIMUM, SUPREMUM
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import Declaration, LibraryDefinition, Opaque, Primitive, notions_in
from lemmalab.statements.core.sorts import (
    COMPLEX,
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    REAL,
    Finset,
    MatrixOf,
    Measure,
    Vector,
)
from lemmalab.statements.core.terms import TYPE, App, Var
from lemmalab.statements.mathlib.matrices import PosDef, PosSemidef

BASE = "Mathlib.Data.Real.Basic"
"""Enough for ℕ, ℤ and ℝ with their order."""

WHOLE = "Mathlib"
"""For a constant or a class whose module is not known here."""

OPENED = {"MeasureTheory": "Mathlib.MeasureTheory.", "ProbabilityTheory": "Mathlib.Probability."}
"""The namespaces that are left out of names, with the modules that declare them."""
PREFIX = re.compile(rf"(?<![\w.])({'|'.join(OPENED)})\.")

_SCOPES = {
    "ENNReal": "∞",
    "NNReal": "ℝ≥0(?!∞)",
    "Matrix": r"ᵀ|ᴴ|\*ᵥ|ᵥ\*",
    "MeasureTheory": "≪",
    "RealInnerProductSpace": "⟪",
    "Topology": "𝓝",
}
_CLASSES = {
    "SecondCountableTopology": "Mathlib.Topology.Instances.ENNReal.Lemmas",
    "MeasurableSpace": "Mathlib.MeasureTheory.MeasurableSpace.Defs",
    "BorelSpace": "Mathlib.MeasureTheory.Constructions.BorelSpace.Basic",
    "NormedAddCommGroup": "Mathlib.Analysis.Normed.Group.Basic",
    "NormedSpace": "Mathlib.Analysis.Normed.Module.Basic",
    "InnerProductSpace": "Mathlib.Analysis.InnerProductSpace.Basic",
    "FiniteDimensional": "Mathlib.LinearAlgebra.FiniteDimensional.Defs",
}
_SORTS = {sort: sort.args[0].imports for sort in (REAL, NNREAL, ENNREAL)}
_COMPLETE_ORDERS = {
    NAT: "Mathlib.Order.Lattice.Nat",
    INT: "Mathlib.Data.Int.ConditionallyCompleteOrder",
    REAL: "Mathlib.Algebra.Order.Archimedean.Real.Basic",
}
MEASURE_CLASSES = ("MeasurableSpace", "BorelSpace")
_POWERS = "Mathlib.Analysis.SpecialFunctions.Pow."


@cache
def import_order() -> dict[str, list[str]]:
    lines = static_text("import_order.txt").splitlines()
    rows = [[f"Mathlib.{name.rstrip(':')}" for name in line.split()] for line in lines if line[0] != "#"]
    return {module: below for module, *below in rows}


@cache
def brought_by(module: str) -> frozenset[str]:
    below = import_order().get(module, [])
    return frozenset(below).union(*map(brought_by, below))


def scopes_in(text: str) -> set[str]:
    """The namespaces whose scoped notation the text uses."""
    return {name for name, notation in _SCOPES.items() if re.search(notation, text)}


def modules_for(term: App) -> Iterable[str]:
    """Those of its notion, and those of the instances that Lean will look for."""
    yield from term.head.imports
    if isinstance(term.head, Opaque | LibraryDefinition) or term.is_a(ar.CALL):
        yield WHOLE
    if term.is_a(ar.POWER) and term.children[1].sort == REAL:
        yield _POWERS + ("NNReal" if term.sort in (NNREAL, ENNREAL) else "Real")
    yield from _SORTS.get(term.sort, ())
    if term.is_a(SUPREMUM, INFIMUM) and term.sort in _COMPLETE_ORDERS:
        yield _COMPLETE_ORDERS[term.sort]
    if needs_complex_order(term):
        yield "Mathlib.Analysis.RCLike.Basic"
    if term.is_a(ar.ABS):
        yield BASE
    if term.is_a(ar.INVERSE) and term.sort.is_a(MatrixOf):
        yield "Mathlib.LinearAlgebra.Matrix.NonsingularInverse"
    if any(t.is_a(Measure) and any(part.is_a(Vector) for part in t.subterms()) for t in (term, term.sort)):
        yield "Mathlib.MeasureTheory.Measure.Haar.InnerProductSpace"


@lru_cache(maxsize=1024)
def involves_measure(declaration: Declaration) -> bool:
    texts = [*declaration.imports, declaration.source] if isinstance(declaration, Primitive) else []
    for notion in {notion for term in declaration.contents for notion in notions_in(term)}:
        if isinstance(notion, Declaration) and involves_measure(notion):
            return True
        texts += [notion.name, notion.lean.template if notion.lean else ""]
    return any("Measur" in text or "Probability" in text for text in texts)


def modules_for_type(variable: Var) -> Iterable[str]:
    return [_CLASSES.get(text.split()[0], WHOLE) for text in variable.classes]


_COMPARING = ("Multiset.", "List.", "Pi.single", "Pi.mulSingle", "Function.update", "Equiv.swap")
"""How the names begin of other notions that may test whether two elements are equal."""


def may_need_decidability(term: App) -> bool:
    """Finite sets and matrices ask for it, and the reader leaves such instances out."""
    sorts = (term.sort, *(argument.sort for argument in term.arguments))
    if term.head.name.startswith(_COMPARING) and any(v.sort == TYPE for s in sorts for v in s.free.values()):
        return True
    indices = (
        index
        for sort in sorts
        for part in sort.subterms()
        if part.is_a(MatrixOf)
        for index in part.children[:2]
    )
    return term.sort.is_a(Finset) or any(v.sort == TYPE for index in indices for v in index.free.values())


def needs_complex_order(term: App) -> bool:
    if not term.is_a(ar.LE, ar.LT, ar.GE, ar.GT, PosDef, PosSemidef) or not term.arguments:
        return False
    sort = term.arguments[0].sort
    sort = sort.children[-1] if sort.is_a(MatrixOf) else sort
    return sort == COMPLEX or (isinstance(sort, Var) and "RCLike" in sort.classes)
