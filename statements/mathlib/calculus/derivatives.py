"""Derivatives, gradients and orders of smoothness."""

from lemmalab.statements.core.arithmetic import DIVIDE, INVERSE, SCALE, SUBTRACT, Eq, real
from lemmalab.statements.core.logic import And, Implies, lam
from lemmalab.statements.core.sorts import ENAT, NAT, PROP, REAL, TYPE, A, B, ContinuousLinearMap, Fn, SetOf
from lemmalab.statements.core.terms import App, Var
from lemmalab.statements.mathlib.declaring import From, relation
from lemmalab.statements.mathlib.discrete.orders import WithTop
from lemmalab.statements.mathlib.functions import factorial
from lemmalab.statements.mathlib.linear import gradient
from lemmalab.statements.mathlib.sets import SUM_OVER, below

_K, _f, _x, _s = Var("K", TYPE), Var("f", Fn(A, B)), Var("x", A), Var("s", SetOf(A))
_real, _rate, _slope, _times = Var("f", Fn(A, REAL)), Var("rate", B), Var("slope", A), Var("n", NAT)
_frechet, _derivatives = From("Analysis.Calculus.FDeriv.Basic"), From("Analysis.Calculus.Deriv.Basic")
_iterated, _smooth = From("Analysis.Calculus.IteratedDeriv.Defs"), From("Analysis.Calculus.ContDiff.Defs")
_gradients = From("Analysis.Calculus.Gradient.Basic")

_PLACES = {
    "": ([], ""),
    "At": ([_x], r" \text{ at } #{x:51}"),
    "On": ([_s], r" \text{ on } #{s:51}"),
    "WithinAt": ([_s, _x], r" \text{ within } #{s:51} \text{ at } #{x:51}"),
}
DifferentiableOver, DifferentiableAt, DifferentiableOn, DifferentiableWithinAt = (
    _frechet(
        f"Differentiable{name}",
        [_K, _f, *place],
        PROP,
        relation(r"#{f:51} \text{ is differentiable}" + words),
    )
    for name, (place, words) in _PLACES.items()
)
UniqueDiffWithinAt = _frechet(
    "UniqueDiffWithinAt", [_K, _s, _x], PROP, relation(r"#{s:51} \text{ fixes derivatives at } #{x:51}")
)
UniqueDiffOn = _frechet("UniqueDiffOn", [_K, _s], PROP, relation(r"#{s:51} \text{ fixes derivatives}"))

Smoothness = WithTop(ENAT)
"""The k of 𝒞ᵏ. Its top is ω, for analytic functions, and ∞ lies just below that."""
_order = Var("n", Smoothness)
ContDiff, ContDiffAt, ContDiffOn, ContDiffWithinAt = (
    _smooth(
        f"ContDiff{name}", [_K, _order, _f, *place], PROP, relation(r"#{f:51} \in \mathcal{C}^{#n}" + words)
    )
    for name, (place, words) in _PLACES.items()
)
AnalyticAt, AnalyticOn, AnalyticWithinAt = (
    From("Analysis.Analytic.Basic")(
        f"Analytic{name}", [_K, _f, *place], PROP, relation(r"#{f:51} \text{ is analytic}" + words)
    )
    for name, (place, words) in _PLACES.items()
    if name
)

deriv = _derivatives("deriv", [_f, _x], B, r"#{f:1024}'\left(#x\right)")
deriv_within = _derivatives("derivWithin", [_f, _s, _x], B, r"#{f:1024}'_{#s}\left(#x\right)")
iterated_deriv = _iterated("iteratedDeriv", [_times, _f, _x], B, r"#{f:1024}^{(#n)}\left(#x\right)")
iterated_deriv_within = _iterated(
    "iteratedDerivWithin", [_times, _f, _s, _x], B, r"#{f:1024}^{(#n)}_{#s}\left(#x\right)"
)

# Each says what a derivative is, so that a hypothesis ∀ x, HasDerivAt f (g x) x defines g.
HasDerivAt = _derivatives.defined(
    "HasDerivAt",
    [_f, _rate, _x],
    And(DifferentiableAt(A, _f, _x), Eq(_rate, deriv(_f, _x))),
    relation(r"#{f:51} \text{ has derivative } #{rate:51} \text{ at } #{x:51}"),
)
HasDerivWithinAt = _derivatives.defined(
    "HasDerivWithinAt",
    [_f, _rate, _s, _x],
    And(
        DifferentiableWithinAt(A, _f, _s, _x),
        Implies(UniqueDiffWithinAt(A, _s, _x), Eq(_rate, deriv_within(_f, _s, _x))),
    ),
    relation(r"#{f:51} \text{ has derivative } #{rate:51}" + _PLACES["WithinAt"][1]),
)
HasGradientAt = _gradients.defined(
    "HasGradientAt",
    [_real, _slope, _x],
    And(DifferentiableAt(REAL, _real, _x), Eq(_slope, gradient(_real, _x))),
    relation(r"#{f:51} \text{ has gradient } #{slope:51} \text{ at } #{x:51}"),
)

_linear = Var("linear", ContinuousLinearMap(_K, A, B))
fderiv = _frechet("fderiv", [_K, _f, _x], _linear.sort, r"\mathrm{D}#{f:1024}\left(#x\right)")
fderiv_within = _frechet(
    "fderivWithin", [_K, _f, _s, _x], _linear.sort, r"\mathrm{D}_{#s}#{f:1024}\left(#x\right)"
)
HasFDerivAt = _frechet.defined(
    "HasFDerivAt",
    [_f, _linear, _x],
    And(DifferentiableAt(_K, _f, _x), Eq(_linear, fderiv(_K, _f, _x))),
    relation(r"#{f:51} \text{ has derivative } #{linear:51}" + _PLACES["At"][1]),
)
HasFDerivWithinAt = _frechet.defined(
    "HasFDerivWithinAt",
    [_f, _linear, _s, _x],
    And(
        DifferentiableWithinAt(_K, _f, _s, _x),
        Implies(UniqueDiffWithinAt(_K, _s, _x), Eq(_linear, fderiv_within(_K, _f, _s, _x))),
    ),
    relation(r"#{f:51} \text{ has derivative } #{linear:51}" + _PLACES["WithinAt"][1]),
)
log_deriv = From("Analysis.Calculus.LogDeriv").defined(
    "logDeriv",
    [_f, _x],
    App(DIVIDE, deriv(_f, _x), _f(_x)),
    r"\left(\log #{f:1024}\right)'\left(#x\right)",
)

HasStrictDerivAt, HasStrictFDerivAt = (
    declare(name, [_f, rate, _x], PROP, relation(words + f"#{{{rate.name}:51}}" + _PLACES["At"][1]))
    for declare, name, rate in (
        (_derivatives, "HasStrictDerivAt", _rate),
        (_frechet, "HasStrictFDerivAt", _linear),
    )
    for words in [r"#{f:51} \text{ has strict derivative } "]
)
gradient_within = _gradients("gradientWithin", [_real, _s, _x], A, r"\nabla_{#s} #{f:1024}\left(#x\right)")
HasGradientWithinAt = _gradients.defined(
    "HasGradientWithinAt",
    [_real, _slope, _s, _x],
    And(
        DifferentiableWithinAt(REAL, _real, _s, _x),
        Implies(UniqueDiffWithinAt(REAL, _s, _x), Eq(_slope, gradient_within(_real, _s, _x))),
    ),
    relation(r"#{f:51} \text{ has gradient } #{slope:51}" + _PLACES["WithinAt"][1]),
)

_y, _curve, _start, _end = Var("y", A), Var("f", Fn(REAL, B)), Var("start"), Var("x")
_k, _within = Var("k", NAT), Var("s", SetOf(REAL))
chord_slope = From("LinearAlgebra.AffineSpace.Slope").defined(
    "slope",
    [_f, _x, _y],
    App(SCALE, App(INVERSE, App(SUBTRACT, _y, _x)), App(SUBTRACT, _f(_y), _f(_x))),
    r"#{f:1024}\left[#x, #y\right]",
)
_TAYLOR_TERM = App(
    SCALE, (_end - _start) ** _k / real(factorial(_k)), iterated_deriv_within(_k, _curve, _within, _start)
)
taylor_polynomial = From("Analysis.Calculus.Taylor").defined(
    "taylorWithinEval",
    [_curve, _times, _within, _start, _end],
    SUM_OVER(below(_times + 1), lam(_k, _TAYLOR_TERM)),
    r"T^{#n}_{#start} #{f:1024}\left(#x\right)",
)
