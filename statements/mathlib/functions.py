"""Mathlib's functions of real numbers, and finite sums and products."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import sympy

from lemmalab.statements.core.arithmetic import Eq, coerce, inverse, real, term_of
from lemmalab.statements.core.definitions import Definition
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import If, lam
from lemmalab.statements.core.sorts import (
    BOOL,
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    PROP,
    REAL,
    A,
    B,
    Fin,
    Finset,
    Fn,
    Pair,
    SetOf,
    ZMod,
)
from lemmalab.statements.core.terms import ARROW, ATOM, Notation, Notion, Operand, Term, Var
from lemmalab.statements.mathlib.declaring import From
from lemmalab.statements.mathlib.measures import interval_integral
from lemmalab.statements.mathlib.sets import PRODUCT_OVER, SUM_OVER
from lemmalab.statements.mathlib.spellings import spelled

Limits: TypeAlias = Var | tuple[Var, Term] | tuple[Var, Operand, Operand]

_x, _n, _k = Var("x"), Var("n", NAT), Var("k", NAT)
_t, _base = Var("t"), Var("base")
_SPECIAL = "Mathlib.Analysis.SpecialFunctions."
_TRIGONOMETRIC = _SPECIAL + "Trigonometric."
_WAVES, _GAMMA = "Mathlib.Analysis.Complex.Trigonometric", _SPECIAL + "Gamma.Basic"
_MAX_WRITTEN_FACTORIAL = 1000
"""sympy writes out every factorial, however long that takes."""


def _real_function(
    name: str,
    module: str,
    names: str = "",
    *,
    in_sympy: Callable[..., Any] | None = None,
    body: Term | None = None,
    latex: str = "",
) -> Notion:
    """`names` are those that formulas call it by, besides Mathlib's. A `body` is Mathlib's own definition."""
    latex = latex or rf"\operatorname{{{name}}}\left(#x\right)"
    notion = Notion(f"Real.{name}", [_x], REAL, latex=latex, imports=[module])
    return spelled(notion, f"{names} {name}", in_sympy, body)


def _classical(name: str, module: str, names: str = "", body: Term | None = None) -> Notion:
    """One that LaTeX has a command for, and that sympy knows by its first name."""
    in_sympy = getattr(sympy, f"{names} {name}".split()[0])
    return _real_function(name, module, names, in_sympy=in_sympy, body=body, latex=rf"\{name}\left(#x\right)")


def _rounding(name: str, result: Term, lean: str, latex: str) -> Notion:
    modules = ["Mathlib.Algebra.Order.Archimedean.Real.Basic"]
    constant = f"{'Nat' if result == NAT else 'Int'}.{'floor' if 'floor' in name else 'ceil'}"
    notations = Notation(lean, ATOM), Notation(latex, ATOM)
    return Notion(
        name, [_x], result, lean=notations[0], latex=notations[1], imports=modules, reads=[f"{constant} #x"]
    )


def _unless_large(function: Callable[..., Any]) -> Callable[[Any], Any]:
    return lambda x: function(x, evaluate=not x.is_Rational or abs(x) <= _MAX_WRITTEN_FACTORIAL)


pi = Notion("Real.pi", [], REAL, latex=Notation(r"\pi", ATOM), imports=[_TRIGONOMETRIC + "Basic"])()
exp = _classical("exp", "Mathlib.Analysis.Complex.Exponential")
log = _classical("log", _SPECIAL + "Log.Basic", "log ln")
sqrt = _real_function("sqrt", "Mathlib.Analysis.Real.Sqrt", in_sympy=sympy.sqrt, latex=r"\sqrt{#x}")
sin, cos, sinh, cosh, tanh = (_classical(name, _WAVES) for name in ("sin", "cos", "sinh", "cosh", "tanh"))
tan = _classical("tan", _WAVES, body=sin(_x) / cos(_x))
cot = _real_function("cot", _WAVES, body=cos(_x) / sin(_x), latex=r"\cot\left(#x\right)")
asin = _classical("arcsin", _TRIGONOMETRIC + "Inverse", "asin")
acos = _classical("arccos", _TRIGONOMETRIC + "Inverse", "acos", pi / 2 - asin(_x))
atan = _classical("arctan", _TRIGONOMETRIC + "Arctan", "atan")
asinh = _real_function("arsinh", _SPECIAL + "Arsinh", "asinh arcsinh", in_sympy=sympy.asinh)
acosh = _real_function("arcosh", _SPECIAL + "Arcosh", "acosh arccosh", body=log(_x + sqrt(_x**2 - 1)))
atanh = _real_function("artanh", _SPECIAL + "Artanh", "atanh arctanh", body=log(sqrt((1 + _x) / (1 - _x))))
sign = _real_function("sign", "Mathlib.Data.Real.Sign", in_sympy=sympy.sign)
sinc = _real_function("sinc", _TRIGONOMETRIC + "Sinc", body=If(Eq(_x, 0), real(1), sin(_x) / _x))
sigmoid = _real_function("sigmoid", _SPECIAL + "Sigmoid", body=inverse(1 + exp(-_x)))
neg_mul_log = _real_function("negMulLog", _SPECIAL + "Log.NegMulLog", body=-_x * log(_x))
binary_entropy = _real_function(
    "binEntropy", _SPECIAL + "BinaryEntropy", body=_x * log(inverse(_x)) + (1 - _x) * log(inverse(1 - _x))
)
Gamma = _real_function(
    "Gamma", _GAMMA, "gamma", in_sympy=_unless_large(sympy.gamma), latex=r"\Gamma\left(#x\right)"
)
digamma = Notion(
    "digamma",
    [_x],
    REAL,
    lean="logDeriv Real.Gamma #x",
    latex=r"\psi\left(#x\right)",
    imports=[_GAMMA, "Mathlib.Analysis.Calculus.LogDeriv"],
    reads=[],
)
spelled(digamma, "digamma", _unless_large(partial(sympy.polygamma, 0)))

erf = spelled(
    Notion("erf", [_x], REAL, latex=r"\operatorname{erf}\left(#x\right)", reads=[]), "erf", sympy.erf
)
# Mathlib has no error function, so Lean gets this definition in its place.
erf.abbreviation = Definition(
    "erf", [_x], 2 / sqrt(pi) * interval_integral(_t, exp(-(_t**2)), 0, _x), summary="The error function."
)

logb = Notion(
    "Real.logb", [_base, _x], REAL, latex=r"\log_{#base}\left(#x\right)", imports=[_SPECIAL + "Log.Base"]
)
spelled(logb, "logb", body=log(_x) / log(_base))

floor = spelled(_rounding("floor", INT, "⌊#{x:0}⌋", r"\left\lfloor #x \right\rfloor"), "floor", sympy.floor)
ceiling = _rounding("ceiling", INT, "⌈#{x:0}⌉", r"\left\lceil #x \right\rceil")
spelled(ceiling, "ceiling ceil", sympy.ceiling, -floor(-_x))
nat_floor = _rounding("nat_floor", NAT, "⌊#{x:0}⌋₊", r"\left\lfloor #x \right\rfloor_{+}")
nat_ceiling = _rounding("nat_ceiling", NAT, "⌈#{x:0}⌉₊", r"\left\lceil #x \right\rceil_{+}")
fract, nearest = (
    Notion(
        name,
        [_x],
        result,
        lean=f"{name} #x",
        latex=rf"\operatorname{{{word}}}\left(#x\right)",
        imports=floor.imports,
    )
    for name, word, result in (("Int.fract", "fract", REAL), ("round", "round", INT))
)
spelled(fract, "fract", body=_x - floor(_x))
spelled(nearest, "round", body=floor(_x + real(1) / 2))

to_nat = Notion("Int.toNat", [Var("k", INT)], NAT, latex=Notation("#{k:1024}_{+}", ATOM))
factorial = Notion(
    "Nat.factorial", [_n], NAT, latex=Notation("#{n:1024}!", 80), imports=["Mathlib.Data.Nat.Factorial.Basic"]
)
binomial = Notion(
    "Nat.choose", [_n, _k], NAT, latex=r"\binom{#n}{#k}", imports=["Mathlib.Data.Nat.Choose.Basic"]
)
gcd = Notion("Int.gcd", [Var("n", INT), Var("k", INT)], NAT, latex=r"\gcd\left(#n, #k\right)")
spelled(factorial, "factorial", _unless_large(sympy.factorial))
spelled(binomial, "binomial", sympy.binomial)
spelled(gcd, "gcd")

# Papers leave these conversions out, and so does the LaTeX.
of_real = Notion("ENNReal.ofReal", [_x], ENNREAL, latex="#x", imports=["Mathlib.Data.ENNReal.Basic"])
to_real = Notion("ENNReal.toReal", [Var("x", ENNREAL)], REAL, lean=Notation("#x.toReal", ATOM), latex="#x")
to_nnreal = Notion("Real.toNNReal", [_x], NNREAL, latex="#x", imports=["Mathlib.Data.NNReal.Defs"])
nonnegative_sqrt = From("Analysis.Real.Sqrt").defined(
    "NNReal.sqrt", [Var("x", NNREAL)], to_nnreal(sqrt(Var("x", NNREAL))), r"\sqrt{#x}"
)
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
    reads=["Set.ofPred #p", "setOf #p"],
)
member = Notion(
    "member",
    [Var("x", A), Var("s", SetOf(A))],
    PROP,
    lean=Notation("#{x:51} ∈ #{s:51}", 50),
    latex=Notation(r"#{x:51} \in #{s:51}", 50),
    reads=["Membership.mem #s #x"],
)


def set_of(variable: Var, condition: Term) -> Term:
    return SET(lam(variable, condition))


def Sum(body: Operand, limits: Limits) -> Term:
    """Σ over `(index, low, high)`, both ends included, over `(index, finset)`, or over a finite type."""
    return _over(SUM, SUM_ALL, SUM_OVER, body, limits)


def Product(body: Operand, limits: Limits) -> Term:
    return _over(PRODUCT, PRODUCT_ALL, PRODUCT_OVER, body, limits)


def _is_finite(sort: Term) -> bool:
    if sort.is_a(Pair, Finset, ARROW):
        return all(map(_is_finite, sort.children))
    return sort.is_a(Fin, ZMod) or sort == BOOL or (isinstance(sort, Var) and "Fintype" in sort.classes)


def _over(on_range: Notion, on_all: Notion, on_finset: Notion, body: Operand, limits: Limits) -> Term:
    if isinstance(limits, Var):
        if not _is_finite(limits.sort):
            raise StatementError(f"a {on_range.name} over {limits} : {limits.sort} needs limits")
        return on_all(lam(limits, body))
    if len(limits) == 2:
        index, members = limits
        if term_of(members).sort != Finset(index.sort):
            raise StatementError(
                f"{index} must range over a Finset of {index.sort}, or from low to high, not {members}"
            )
        return on_finset(members, lam(index, body))
    index, low, high = limits
    if index.sort not in (NAT, INT):
        raise StatementError(f"the index {index} must be a whole number, not {index.sort}")
    low, high = (coerce(limit, index.sort) for limit in (low, high))
    return on_range(lam(index, body), low, high)
