"""Continuity, smoothness, gradients and Lipschitz bounds of a formula, where no witness gives them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lemmalab.statements.core.logic import forall
from lemmalab.statements.core.rewriting import applied, fresh
from lemmalab.statements.core.terms import Notion, Term, Var
from lemmalab.statements.mathlib import linear
from lemmalab.witnesses.evaluation.evaluator import NoRule, Scope
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.symbolic.analysis.regularity import is_continuous
from lemmalab.witnesses.symbolic.formula import Formula


def gradient_of(scope: Scope, function: Term) -> Formula:
    if not _is_smooth(1, scope, function).holds:
        raise NoMethod(f"{function} is not shown to be differentiable")
    formula: Formula = scope.value(function)
    return formula.derivative


def _is_smooth(order: int, scope: Scope, function: Term) -> Truth:
    """It is, if its derivatives up to that order are continuous."""
    formula = scope.value(function)
    if not isinstance(formula, Formula):
        raise NoRule(f"no rule says how smooth {function} is")
    for _ in range(order):
        if not is_continuous(formula):
            return Truth(None)
        formula = formula.derivative
    return Truth(is_continuous(formula) or None)


def _gradient(scope: Scope, function: Term, point: Term) -> Any:
    at = scope.value(point)
    return gradient_of(scope, function)(np.ravel([at])).reshape(np.shape(at))[()]


def _is_lipschitz(scope: Scope, constant: Term, function: Term) -> Truth:
    taken = {*constant.free, *function.free}
    x, y = (fresh(Var(name, function.sort.children[0]), taken) for name in "xy")
    change = linear.norm(applied(function, x) - applied(function, y))
    return scope.truth(forall(x, y, change <= constant * linear.norm(x - y)))


RULES: dict[Notion, Callable[..., Any]] = {
    linear.Continuous: partial(_is_smooth, 0),
    linear.Differentiable: partial(_is_smooth, 1),
    linear.TwiceSmooth: partial(_is_smooth, 2),
    linear.gradient: _gradient,
    linear.LipschitzWith: _is_lipschitz,
}
