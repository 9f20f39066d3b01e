"""Mathlib's functions of real numbers, and finite sums and products."""

from typing import TypeAlias

from lemmalab.statements.core.arithmetic import coerce
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import ENNREAL, INT, NAT, NNREAL, PROP, REAL, A, B, Fin, Fn, SetOf
from lemmalab.statements.core.terms import ATOM, Notation, Notion, Operand, Term, Var

Limits: TypeAlias = Var | tuple[Var, Operand, Operand]

_x, _n, _k = Var("x"), Var("n", NAT), Var("k", NAT)
_SPECIAL = "Mathlib.Analysis.SpecialFunctions."
_TRIGONOMETRIC = _SPECIAL + "Trigonometric."


def _real_function(name: str, latex: str, module: str) -> Notion:
    return Notion(f"Real.{name}", [_x], REAL, latex=latex, imports=[module])


def _rounding(name: str, result: Term, lean: str, latex: str) -> Notion:
    modules = ["Mathlib.Algebra.Order.Archimedean.Real.Basic"]
    return Notion(name, [_x], result, lean=Notation(lean, ATOM), latex=Notation(latex, ATOM), imports=modules)


pi = Notion("Real.pi", [], REAL, latex=Notation(r"\pi", ATOM), imports=[_TRIGONOMETRIC + "Basic"])()
exp = _real_function("exp", r"\exp\left(#x\right)", "Mathlib.Analysis.Complex.Exponential")
log = _real_function("log", r"\log\left(#x\right)", _SPECIAL + "Log.Basic")
sqrt = _real_function("sqrt", r"\sqrt{#x}", "Mathlib.Analysis.Real.Sqrt")
sin, cos, tan, sinh, cosh, tanh = (
    _real_function(name, rf"\{name}\left(#x\right)", "Mathlib.Analysis.Complex.Trigonometric")
    for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
)
asin = _real_function("arcsin", r"\arcsin\left(#x\right)", _TRIGONOMETRIC + "Inverse")
acos = _real_function("arccos", r"\arccos\left(#x\right)", _TRIGONOMETRIC + "Inverse")
atan = _real_function("arctan", r"\arctan\left(#x\right)", _TRIGONOMETRIC + "Arctan")
asinh = _real_function("arsinh", r"\operatorname{arsinh}\left(#x\right)", _SPECIAL + "Arsinh")
sign = _real_function("sign", r"\operatorname{sign}\left(#x\right)", "Mathlib.Data.Real.Sign")
logb = Notion(
    "Real.logb",
    [Var("base"), _x],
    REAL,
    latex=r"\log_{#base}\left(#x\right)",
    imports=[_SPECIAL + "Log.Base"],
)

floor = _rounding("floor", INT, "⌊#{x:0}⌋", r"\left\lfloor #x \right\rfloor")
ceiling = _rounding("ceiling", INT, "⌈#{x:0}⌉", r"\left\lceil #x \right\rceil")
nat_floor = _rounding("nat_floor", NAT, "⌊#{x:0}⌋₊", r"\left\lfloor #x \right\rfloor_{+}")
nat_ceiling = _rounding("nat_ceiling", NAT, "⌈#{x:0}⌉₊", r"\left\lceil #x \right\rceil_{+}")

to_nat = Notion("Int.toNat", [Var("k", INT)], NAT, latex=Notation("#{k:1024}_{+}", ATOM))
factorial = Notion(
    "Nat.factorial", [_n], NAT, latex=Notation("#{n:1024}!", 80), imports=["Mathlib.Data.Nat.Factorial.Basic"]
)
binomial = Notion(
    "Nat.choose", [_n, _k], NAT, latex=r"\binom{#n}{#k}", imports=["Mathlib.Data.Nat.Choose.Basic"]
)
gcd = Notion("Int.gcd", [Var("n", INT), Var("k", INT)], NAT, latex=r"\gcd\left(#n, #k\right)")

# Papers leave these conversions out, and so does the LaTeX.
of_real = Notion("ENNReal.ofReal", [_x], ENNREAL, latex="#x", imports=["Mathlib.Data.ENNReal.Basic"])
to_real = Notion("ENNReal.toReal", [Var("x", ENNREAL)], REAL, lean=Notation("#x.toReal", ATOM), latex="#x")
to_nnreal = Notion("Real.toNNReal", [_x], NNREAL, latex="#x", imports=["Mathlib.Data.NNReal.Defs"])
infinity = Notion("infinity", [], ENNREAL, lean=Notation("∞", ATOM), latex=Notation(r"\infty", ATOM))()

_term, _bounds = Var("f", Fn(A, B)), [Var("low", A), Var("high", A)]
_BIG_OPERATORS = (("Sum", "∑", r"\sum"), ("Product", "∏", r"\prod"))
_RANGES = [
    "Mathlib.Algebra.BigOperators.Group.Finset.Defs",
    "Mathlib.Data.Int.Interval",
    "Mathlib.Order.Interval.Finset.Nat",
]
SUM, PRODUCT = (
    Notion(
        name,
        [_term, *_bounds],
        B,
        lean=Notation(sign + " #{f.var} ∈ Finset.Icc #low #high, #{f.body:67}", 66),
        latex=Notation(command + "_{#{f.var} = #low}^{#high} #{f.body:67}", 66),
        imports=_RANGES,
    )
    for name, sign, command in _BIG_OPERATORS
)
SUM_ALL, PRODUCT_ALL = (
    Notion(
        f"{name}All",
        [_term],
        B,
        lean=Notation(sign + " #{f.var}, #{f.body:67}", 66),
        latex=Notation(command + "_{#{f.var}} #{f.body:67}", 66),
        imports=["Mathlib.Data.Fintype.BigOperators"],
    )
    for name, sign, command in _BIG_OPERATORS
)

SET = Notion(
    "set",
    [Var("p", Fn(A, PROP))],
    SetOf(A),
    lean=Notation("{#{p.var} | #{p.body:0}}", ATOM),
    latex=Notation(r"\left\{#{p.var} : #{p.body}\right\}", ATOM),
)
member = Notion(
    "member",
    [Var("x", A), Var("s", SetOf(A))],
    PROP,
    lean=Notation("#{x:51} ∈ #{s:51}", 50),
    latex=Notation(r"#{x:51} \in #{s:51}", 50),
)


def set_of(variable: Var, condition: Term) -> Term:
    return SET(lam(variable, condition))


def Sum(body: Operand, limits: Limits) -> Term:
    """Σ over `(index, low, high)`, both ends included, or over every value of an index in `Fin n`."""
    return _over(SUM, SUM_ALL, body, limits)


def Product(body: Operand, limits: Limits) -> Term:
    return _over(PRODUCT, PRODUCT_ALL, body, limits)


def _over(on_range: Notion, on_all: Notion, body: Operand, limits: Limits) -> Term:
    if isinstance(limits, Var):
        if not limits.sort.is_a(Fin):
            raise StatementError(f"a {on_range.name} over {limits} : {limits.sort} needs limits")
        return on_all(lam(limits, body))
    index, low, high = limits
    if index.sort not in (NAT, INT):
        raise StatementError(f"the index {index} must be a whole number, not {index.sort}")
    low, high = (coerce(limit, index.sort) for limit in (low, high))
    return on_range(lam(index, body), low, high)
