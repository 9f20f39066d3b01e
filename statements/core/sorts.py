"""The types that terms have, and variables of those types."""

from collections.abc import Sequence

from lemmalab.statements.core.terms import (
    ARROW,
    ATOM,
    PROP,
    REAL,
    TYPE,
    App,
    Notation,
    Notion,
    Operand,
    Term,
    Var,
)

__all__ = ["PROP", "REAL", "TYPE"]

A, B, C = Var("A", TYPE), Var("B", TYPE), Var("C", TYPE)


def _number_sort(name: str, constant: str, latex: str, *imports: str) -> Term:
    return App(Notion(name, (), TYPE, latex=latex, imports=imports, reads=[constant]))


NAT = _number_sort("ℕ", "Nat", r"\mathbb{N}")
INT = _number_sort("ℤ", "Int", r"\mathbb{Z}")
NNREAL = _number_sort("ℝ≥0", "NNReal", r"\mathbb{R}_{\ge 0}", "Mathlib.Data.NNReal.Defs")
ENNREAL = _number_sort("ℝ≥0∞", "ENNReal", r"[0,\infty]", "Mathlib.Data.ENNReal.Inv")
NUMBERS = frozenset({NAT, INT, NNREAL, REAL, ENNREAL})
"""The sorts whose values a witness sees as quantities."""
RAT = _number_sort("ℚ", "Rat", r"\mathbb{Q}", "Mathlib.Data.Rat.Defs")
COMPLEX = _number_sort("ℂ", "Complex", r"\mathbb{C}", "Mathlib.Data.Complex.Basic")
PNAT = _number_sort("ℕ+", "PNat", r"\mathbb{N}_{>0}", "Mathlib.Data.PNat.Basic")
ENAT = _number_sort("ℕ∞", "ENat", r"\mathbb{N}\cup\{\infty\}", "Mathlib.Data.ENat.Basic")
EREAL = _number_sort("EReal", "EReal", r"[-\infty,\infty]", "Mathlib.Data.EReal.Inv")
BOOL = _number_sort("Bool", "Bool", r"\mathrm{Bool}")

_n = Var("n", NAT)
Fin = Notion("Fin", [_n], TYPE, latex=r"\{1,\dots,#n\}")
ZMod = Notion("ZMod", [_n], TYPE, latex=r"\mathbb{Z}/#{n:1024}", imports=["Mathlib.Data.ZMod.Basic"])
Pair = Notion(
    "Prod",
    [A, B],
    TYPE,
    lean=Notation("#{A:36} × #{B:35}", 35),
    latex=Notation(r"#{A:36} \times #{B:35}", 35),
)
SetOf = Notion("Set", [A], TYPE, latex=r"\mathcal{P}(#A)")
Finset = Notion(
    "Finset", [A], TYPE, latex=r"\mathcal{P}_{\mathrm{fin}}(#A)", imports=["Mathlib.Data.Finset.Basic"]
)
ListOf = Notion("List", [A], TYPE, latex=r"#{A:1024}^{*}")
Option = Notion("Option", [A], TYPE, latex=r"\operatorname{Option}\left(#A\right)")
Subtype = Notion(
    "Subtype",
    [Var("p", App(ARROW, A, PROP))],
    TYPE,
    lean=Notation("{#{p.var} // #{p.body:0}}", ATOM),
    latex=Notation(r"\left\{#{p.var} : #{p.body}\right\}", ATOM),
)
SigmaAlgebra = Notion(
    "MeasurableSpace",
    [A],
    TYPE,
    latex=r"\sigma\text{-algebras}(#A)",
    imports=["Mathlib.MeasureTheory.MeasurableSpace.Defs"],
)
ambient = Notion(
    "ambient",
    [A],
    App(SigmaAlgebra, A),
    lean=Notation("(inferInstance : MeasurableSpace #A)", ATOM),
    latex=Notation(r"\mathcal{A}", ATOM),
    reads=[],
)
"""The σ-algebra that the measures of a statement live on."""
Measure = Notion(
    "MeasureTheory.Measure",
    [A],
    TYPE,
    latex=r"\mathcal{M}(#A)",
    imports=["Mathlib.MeasureTheory.Measure.MeasureSpaceDef"],
)
_EUCLIDEAN = ["Mathlib.Analysis.InnerProductSpace.PiL2"]
Vector = Notion(
    "EuclideanSpace",
    [_n],
    TYPE,
    lean="EuclideanSpace ℝ (Fin #n)",
    latex=r"\mathbb{R}^{#n}",
    imports=_EUCLIDEAN,
    reads=[],
)
Euclidean = Notion("EuclideanSpace", [A, B], TYPE, latex="#{A:1024}^{#B}", imports=_EUCLIDEAN)
"""Entries in A, indexed by B. Real ones indexed by `Fin n` are always written as `Vector(n)`."""
MatrixOf = Notion(
    "Matrix",
    [A, B, C],
    TYPE,
    latex=r"#{C:1024}^{#{A:70} \times #{B:70}}",
    imports=["Mathlib.Data.Matrix.Mul"],
)
PolynomialOf = Notion(
    "Polynomial", [A], TYPE, latex="#{A:1024}[X]", imports=["Mathlib.Algebra.Polynomial.Basic"]
)
LinearMap, ContinuousLinearMap = (
    Notion(
        constant,
        [Var("K", TYPE), A, B],
        TYPE,
        lean=Notation(f"#{{A:26}} {arrow}[#{{K:0}}] #{{B:25}}", 24),
        latex=rf"\operatorname{{{word}}}_{{#K}}\left(#A, #B\right)",
        imports=[f"Mathlib.{module}"],
        reads=[f"{constant} RingHom.id #A #B R:=#K"],
    )
    for constant, arrow, word, module in (
        ("LinearMap", "→ₗ", "Hom", "LinearAlgebra.Matrix.ToLin"),
        ("ContinuousLinearMap", "→L", "L", "Analysis.InnerProductSpace.Adjoint"),
    )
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


def Matrix(rows: Operand, columns: "Operand | None" = None, entries: Term = REAL) -> Term:
    """The matrices of that size. `MatrixOf` takes any types of indices."""
    return MatrixOf(Fin(rows), Fin(rows if columns is None else columns), entries)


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


def is_algebraic(sort: Term) -> bool:
    """Whether it is ℚ, `Fin n`, `ZMod n`, or a type that its classes give a multiplication."""
    if isinstance(sort, Var):
        words = ("Monoid", "Group", "Semigroup", "Ring", "Semiring", "Field")
        return any(name.endswith(words) and "Add" not in name for name in sort.classes)
    return sort in (RAT, COMPLEX) or sort.is_a(Fin, ZMod)


def is_point(sort: Term) -> bool:
    """Whether the sort is a Euclidean space, by name or through its classes."""
    return sort.is_a(Vector) or (isinstance(sort, Var) and "InnerProductSpace ℝ" in sort.classes)


def is_tuple(sort: Term) -> bool:
    """Whether the sort is `Fin n → ℝ`, on which matrices act."""
    return sort.is_a(ARROW) and sort.children[0].is_a(Fin) and sort.children[1] == REAL
