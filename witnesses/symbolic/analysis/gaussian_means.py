"""The mean of any formula under a Gaussian law, term by term, each by the best rule for its form."""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import NamedTuple

import numpy as np
import sympy
from flint import arb, arb_mat

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import allowance, from_resolutions, sample_mean
from lemmalab.witnesses.numbers.quantity import ZERO, Quantity
from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.numerics.gaussians import (
    CLOSED_FORM,
    LAPLACE,
    LAPLACE_ACCURACY,
    Gaussian,
    GaussianPair,
    mean_root,
)
from lemmalab.witnesses.numerics.matrices import ball_matrix, column, norm_bound, to_floats
from lemmalab.witnesses.numerics.normal_means import mean_on_grids, mean_on_line
from lemmalab.witnesses.symbolic.analysis.quadratics import is_quadratic, root_of_quadratic
from lemmalab.witnesses.symbolic.analysis.structure import directions, slopes
from lemmalab.witnesses.symbolic.formula import Formula

_MAX_GRID_RANK = 3
_MAGNIFIED = 1e-4


class Rule(NamedTuple):
    """Estimates of a mean, from the law's mean and covariance, and how to read a value off them."""

    estimates: Callable[[Floats, Floats], Floats]
    summary: Callable[[Floats], Quantity]
    rounding: float = 1e-14


class _Terms(NamedTuple):
    quadratic: Formula
    others: list[Formula]


@lru_cache(maxsize=256)
def _terms(function: Formula) -> _Terms:
    expression = function.expression
    if not function.is_affine:
        expression = expression.replace(sympy.Max, _through_abs(1)).replace(sympy.Min, _through_abs(-1))
        expression = limited(
            sympy.expand, expression, deep=False, power_exp=False, power_base=False, log=False
        )
    terms = sympy.Add.make_args(expression)
    quadratic = Formula(sympy.Add(*filter(is_quadratic, terms)), function.dimension)
    return _Terms(quadratic, [Formula(term, function.dimension) for term in terms if not is_quadratic(term)])


def _through_abs(side: int) -> Callable[..., sympy.Expr]:
    """A maximum of two has its kink along one direction, which this spelling shows."""
    return lambda *parts: reduce(lambda left, right: (left + right + side * abs(left - right)) / 2, parts)


def _quadratic_gap(quadratic: Formula, base: arb_mat, shift: arb_mat, spread: arb_mat) -> Quantity:
    """Its change in mean as the law moves: its mean from `base` by `shift`, its covariance by `spread`."""
    if quadratic.is_constant:
        return ZERO
    size = quadratic.dimension
    origin = [ZERO] * size
    slope, curvature = column(tuple(quadratic.derivative(origin))), arb(0)
    if not quadratic.is_affine:
        hessian = ball_matrix(quadratic.derivative.derivative(origin))
        slope, curvature = slope + hessian * (base + shift / 2), (hessian * spread).trace() / 2
    return Quantity.enclosed((slope.transpose() * shift)[0, 0] + curvature, CLOSED_FORM)


def gaussian_mean(law: Gaussian, function: Formula, effort: Effort) -> Quantity:
    quadratic, others = _terms(function)
    total: Quantity = quadratic([ZERO] * function.dimension)
    total += _quadratic_gap(quadratic, arb_mat(function.dimension, 1), law.mean, law.covariance)
    return sum((_combined(_rule(term, effort), [(1, law)]) for term in others), total)


def gaussian_mean_gap(pair: GaussianPair, function: Formula, effort: Effort) -> Quantity:
    quadratic, others = _terms(function)
    total = _quadratic_gap(quadratic, pair.base.mean, pair.shift, pair.spread)
    return sum((_gap(_rule(term, effort), pair) for term in others), total)


def _gap(rule: Rule, pair: GaussianPair) -> Quantity:
    """Two laws too close for doubles are first moved apart, to both sides, along their difference."""
    base, variance = pair.base, pair.base.covariance.trace() / pair.shift.nrows()
    size = (norm_bound(pair.shift) / variance.sqrt() + norm_bound(pair.spread) / variance).mid()
    if not 0 < size < _MAGNIFIED / 100:
        return _combined(rule, [(1, pair.law), (-1, base)])
    factor = _MAGNIFIED / size
    ahead, behind = (
        Gaussian(base.mean + pair.shift * side, base.covariance + pair.spread * side)
        for side in (factor, -factor)
    )
    shrink = Quantity.enclosed(1 / factor, CLOSED_FORM)
    slope = _combined(rule, [(0.5, ahead), (-0.5, behind)])
    bend = _combined(rule, [(0.5, ahead), (0.5, behind), (-1, base)])
    third = Quantity.enclosed(arb(0, 10 * _MAGNIFIED**2), CLOSED_FORM)
    return (slope + bend * shrink) * shrink * (1 + third)


def _combined(rule: Rule, laws: list[tuple[float, Gaussian]]) -> Quantity:
    parts = [
        weight * rule.estimates(to_floats(law.mean)[:, 0], to_floats(law.covariance)) for weight, law in laws
    ]
    if not np.isfinite(parts).all():
        raise NoMethod("the function is not finite, in doubles, where the law lives")
    rounding = rule.rounding * sum(float(np.abs(part).mean()) for part in parts)
    return rule.summary(np.sum(parts, axis=0)) + allowance(rounding, "rounding")


def _rule(term: Formula, effort: Effort) -> Rule:
    forms = slopes(directions(term.expression), term.symbols)
    basis = np.linalg.svd(forms, full_matrices=False)[2][: np.linalg.matrix_rank(forms)]
    if len(basis) > 1 and (root := root_of_quadratic(term)) is not None:
        linear, centre, floor, factor = root.linear, root.centre, root.floor, root.factor
        return Rule(
            lambda mean, covariance: np.array(
                [factor * mean_root([(linear @ (mean - centre), linear @ covariance @ linear.T)], floor)]
            ),
            partial(from_resolutions, name=LAPLACE),
            LAPLACE_ACCURACY * term.dimension,
        )

    def whitened(mean: Floats, covariance: Floats) -> Callable[[Floats], Floats]:
        """The symmetric root moves smoothly with the law, so two laws share their rule's errors."""
        variances, axes = np.linalg.eigh(basis @ covariance @ basis.T)
        spread = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T @ basis
        return lambda scores: term.floats(mean + scores @ spread)

    if len(basis) == 1:
        return Rule(
            lambda *law: mean_on_line(whitened(*law), effort),
            partial(from_resolutions, name="adaptive quadrature"),
        )
    if len(basis) <= _MAX_GRID_RANK:
        return Rule(
            lambda *law: mean_on_grids(whitened(*law), len(basis), effort),
            partial(from_resolutions, name="trapezoid rule"),
        )
    count = max(1000, 20_000 * 8 ** min(effort.level, 3) // term.dimension)
    scores = effort.generator().standard_normal((count, len(basis)))
    return Rule(lambda *law: whitened(*law)(scores), lambda values: sample_mean(values, effort))
