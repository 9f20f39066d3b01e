"""The Lyapunov function as a value, its constants, and the hypotheses that it meets."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import fmpq

from lemmalab.statements.core.logic import forall
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.linear import TwiceSmooth
from lemmalab.statements.papers.queue import lyapunov as stated
from lemmalab.statements.papers.queue.lyapunov import Q, V, c1, c1_breve, c2, cl, kappa
from lemmalab.statements.papers.queue.model import M, x
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.papers.queue import lyapunov
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.piecewise import Piecewise
from lemmalab.witnesses.papers.queue.positivity import is_nonnegative
from lemmalab.witnesses.papers.queue.values import (
    Power,
    all_exact,
    grade_of,
    model_of,
    polynomial_of,
    quantities,
    rationals,
    small_power,
)
from lemmalab.witnesses.symbolic.formula import Array

witness = Witness()
_EXACT = "exact positivity of polynomials"


def _supplies(variable: Var) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """One milestone asserts that the value exists, and an instance of the others may leave it out."""
    return lambda function: witness.default(variable)(witness.produces(variable)(function))


def _or_open(value: fmpq | None) -> Any:
    return NotImplemented if value is None else Quantity.of(value)


@_supplies(Q)
def common_form(M: Any) -> Array:
    return quantities(lyapunov.common_form(model_of(M)))


@_supplies(kappa)
def weight(M: Any, Q: Array) -> Quantity:
    """With a Q that no κ would mend, any value shows that."""
    form = rationals(Q)
    if not lyapunov.is_common_form(model_of(M), (form + form.T) / 2):
        return Quantity.of(1)
    return Quantity.of(lyapunov.default_weight(model_of(M), (form + form.T) / 2))


_supplies(c2)(lambda: 1)


@witness.default(V)
@witness.value(stated.lyapunov_a4(M, Q, kappa, c2))
def function(M: Any, Q: Array, kappa: Quantity, c2: Quantity) -> Power:
    return _function(model_of(M), tuple(Q.flat), kappa, c2)


@lru_cache(maxsize=64)
def _function(model: QueueModel, form: tuple[Quantity, ...], weight: Quantity, shift: Quantity) -> Power:
    matrix = rationals(form).reshape(model.dimension, -1)
    polynomial = lyapunov.lyapunov_function(model, matrix, rationals(weight), rationals(shift))
    return Power(polynomial, 1, all_exact(model, form, weight, shift))


@witness.value(stated.power_of_V)
def power(V: Any, ell: Quantity) -> Any:
    base = polynomial_of(V)
    return (
        NotImplemented if base is None else Power(base.base, base.exponent * small_power(ell), base.is_exact)
    )


def _polynomial(V: Any) -> Piecewise:
    found = polynomial_of(V)
    if found is None:
        raise NoMethod(
            "constants are found for V of the form (A.4) and for polynomials: give them in the instance"
        )
    return found.expanded()


@_supplies(c1)
def rate(M: Any, V: Any) -> Quantity:
    return Quantity.of(lyapunov.default_rate(model_of(M), _polynomial(V)))


@_supplies(c1_breve)
def drift_constant(M: Any, V: Any, c1: Quantity) -> Any:
    return _or_open(lyapunov.drift_constant(model_of(M), _polynomial(V), rationals(c1)))


@_supplies(cl)
def power_drift_constant(M: Any, V: Any, c1: Quantity, ell: Quantity) -> Any:
    return _or_open(lyapunov.drift_constant(model_of(M), _polynomial(V), rationals(c1), small_power(ell)))


witness.produces(stated.c_lower)(lambda V: _or_open(lyapunov.growth(_polynomial(V)).lower))
witness.produces(stated.C_upper)(lambda V: _or_open(lyapunov.growth(_polynomial(V)).upper))
witness.produces(stated.C_offset)(lambda V: _or_open(lyapunov.growth(_polynomial(V)).upper))
witness.produces(stated.C_gradient)(lambda V: _or_open(lyapunov.growth(_polynomial(V)).gradient))


@witness.produces(stated.C_moment)
def norm_moment_constant(V: Any, c1: Quantity, cl: Quantity, ell: Quantity) -> Any:
    lower = lyapunov.growth(_polynomial(V)).lower
    return NotImplemented if lower is None else cl / c1 / Quantity.of(lower) ** small_power(ell)


@witness.value(TwiceSmooth(V))
def is_smooth(V: Any) -> Any:
    found = polynomial_of(V)
    return (
        NotImplemented if found is None else Truth.shown(found.base.is_smooth(2), "exact matching of pieces")
    )


@lru_cache(maxsize=256)
def _has_drift(
    model: QueueModel, function: Piecewise, rate: fmpq, constant: fmpq, exponent: int
) -> bool | None:
    if exponent <= 1 or model.dimension == 1:
        return is_nonnegative(constant - lyapunov.drift_excess(model, function, rate, exponent))
    proved = lyapunov.drift_constant(model, function, rate, exponent)
    return (proved is not None and proved <= constant) or None


@witness.value(stated.IsLyapunov(M, V, c1, c1_breve))
def is_lyapunov(M: Any, V: Any, c1: Quantity, c1_breve: Quantity) -> Any:
    """On the whole space. The growth constants are sought up to 2⁶⁰, so their absence shows nothing."""
    found, model = polynomial_of(V), model_of(M)
    if found is None:
        return NotImplemented
    polynomial, rate, constant = _polynomial(V), rationals(c1), rationals(c1_breve)
    holds = rate > 0 and constant > 0 and _has_drift(model, polynomial, rate, constant, 1)
    if holds and None in lyapunov.growth(polynomial):
        holds = None if is_nonnegative(polynomial) is not False else False
    return Truth.shown(holds and polynomial.is_smooth(2), _EXACT, grade_of(model, found, c1, c1_breve))


@witness.value(forall(x, stated.power_drift))
def power_has_drift(M: Any, V: Any, c1: Quantity, cl: Quantity, ell: Quantity) -> Any:
    found, model = polynomial_of(V), model_of(M)
    if found is None:
        return NotImplemented
    holds = _has_drift(model, _polynomial(V), rationals(c1), rationals(cl), small_power(ell))
    return NotImplemented if holds is None else Truth.shown(holds, _EXACT, grade_of(model, found, c1, cl))
