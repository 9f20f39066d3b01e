"""The types that terms have, and variables of those types."""

from collections.abc import Sequence

from lemmalab.statements.core.terms import ARROW, PROP, REAL, TYPE, App, Notation, Notion, Term, Var

__all__ = ["PROP", "REAL", "TYPE"]

A, B, C = Var("A", TYPE), Var("B", TYPE), Var("C", TYPE)

NAT: Term = App(Notion("ℕ", (), TYPE, latex=r"\mathbb{N}"))
INT: Term = App(Notion("ℤ", (), TYPE, latex=r"\mathbb{Z}"))
NNREAL: Term = App(Notion("ℝ≥0", (), TYPE, latex=r"\mathbb{R}_{\ge 0}", imports=["Mathlib.Data.NNReal.Defs"]))
ENNREAL: Term = App(Notion("ℝ≥0∞", (), TYPE, latex=r"[0,\infty]", imports=["Mathlib.Data.ENNReal.Inv"]))
NUMBERS = frozenset({NAT, INT, NNREAL, REAL, ENNREAL})

_n = Var("n", NAT)
Fin = Notion("Fin", [_n], TYPE, latex=r"\{1,\dots,#n\}")
Pair = Notion(
    "Prod",
    [A, B],
    TYPE,
    lean=Notation("#{A:36} × #{B:35}", 35),
    latex=Notation(r"#{A:36} \times #{B:35}", 35),
)
SetOf = Notion("Set", [A], TYPE, latex=r"\mathcal{P}(#A)")
Measure = Notion(
    "MeasureTheory.Measure",
    [A],
    TYPE,
    latex=r"\mathcal{M}(#A)",
    imports=["Mathlib.MeasureTheory.Measure.MeasureSpaceDef"],
)
Vector = Notion(
    "EuclideanSpace",
    [_n],
    TYPE,
    lean="EuclideanSpace ℝ (Fin #n)",
    latex=r"\mathbb{R}^{#n}",
    imports=["Mathlib.Analysis.InnerProductSpace.PiL2"],
)
Matrix = Notion(
    "Matrix",
    [_n],
    TYPE,
    lean="Matrix (Fin #n) (Fin #n) ℝ",
    latex=r"\mathbb{R}^{#{n:70} \times #{n:70}}",
    imports=["Mathlib.Data.Matrix.Mul"],
)

INNER_PRODUCT_SPACE = (
    "NormedAddCommGroup",
    "InnerProductSpace ℝ",
    "FiniteDimensional ℝ",
    "MeasurableSpace",
    "BorelSpace",
)


def Fn(*sorts: Term) -> Term:
    """The functions from all but the last sort to the last."""
    *domains, sort = sorts
    for domain in reversed(domains):
        sort = App(ARROW, domain, sort)
    return sort


def space(
    name: str,
    classes: Sequence[str] = ("MeasurableSpace",),
    *,
    lean: str | None = None,
    latex: str | None = None,
    silent: bool = False,
) -> Var:
    """A type variable with its Mathlib classes.

    It ranges over `Type*`, but over `Type` if it is `silent` or is bound inside a proposition.
    """
    return Var(name, TYPE, lean, latex, implicit=True, classes=classes, silent=silent)


def variables(names: str, sort: Term = REAL) -> tuple[Var, ...]:
    return tuple(Var(name, sort) for name in names.replace(",", " ").split())


def is_number(sort: Term) -> bool:
    return sort in NUMBERS


def is_point(sort: Term) -> bool:
    """Whether the sort is a Euclidean space, by name or through its classes."""
    return sort.is_a(Vector) or (isinstance(sort, Var) and "InnerProductSpace ℝ" in sort.classes)


def is_tuple(sort: Term) -> bool:
    """Whether the sort is `Fin n → ℝ`, on which matrices act."""
    return sort.is_a(ARROW) and sort.children[0].is_a(Fin) and sort.children[1] == REAL
