"""Values for the model's matrices, and the hypotheses on test functions."""

from typing import Any

import numpy as np

from lemmalab.statements.mathlib.linear import gradient
from lemmalab.statements.mathlib.matrices import PosDef, PosSemidef
from lemmalab.statements.mathlib.measures import Measurable
from lemmalab.statements.papers.queue import chain, distances, model, processes
from lemmalab.statements.papers.queue.processes import f, h
from lemmalab.witnesses.domains.instances import NUMBER
from lemmalab.witnesses.evaluation.evaluator import as_formula
from lemmalab.witnesses.evaluation.operations import ONE, diagonal
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import Inadmissible, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth, all_of, compare
from lemmalab.witnesses.papers.queue.model import arrival_covariance
from lemmalab.witnesses.papers.queue.values import polynomial_of, quantities, rationals
from lemmalab.witnesses.symbolic.analysis.algebraic import operator_norm
from lemmalab.witnesses.symbolic.analysis.ranges import value_range
from lemmalab.witnesses.symbolic.analysis.regularity import is_lipschitz
from lemmalab.witnesses.symbolic.formula import Array, Formula

witness = Witness()
witness.key("ca2", NUMBER)
witness.value(model.op_norm(model.matrix))(lambda A: operator_norm(A))


def _triangular(matrix: Array) -> tuple[Array, list[Quantity]] | None:
    """L and the diagonal of D in LDL′, or None if the symmetric matrix is not semidefinite."""
    rest, lower, pivots = matrix.copy(), diagonal(np.full(len(matrix), ONE)), []
    for index in range(len(matrix)):
        pivot, column = rest[index, index], rest[index + 1 :, index]
        signs = {pivot.sign()} if pivot.sign() != 0 else {entry.sign() and -1 for entry in column}
        if None in signs:
            raise Undecided("cannot tell the sign of a pivot")
        if -1 in signs:
            return None
        if pivot.sign():
            lower[index + 1 :, index] = column / pivot
            rest[index + 1 :, index + 1 :] -= np.outer(column / pivot, column)
        pivots.append(pivot)
    return lower, pivots


def _definite(matrix: Array, *, strictly: bool) -> Truth:
    symmetric = all_of(compare("eq", *pair) for pair in zip(matrix.flat, matrix.T.flat, strict=True))
    factors = _triangular(matrix)
    holds = factors is not None and not (strictly and any(pivot.sign() == 0 for pivot in factors[1]))
    return all_of([symmetric, Truth.shown(holds, "exact elimination")])


witness.value(PosDef(model.matrix))(lambda A: _definite(A, strictly=True))
witness.value(PosSemidef(model.matrix))(lambda A: _definite(A, strictly=False))
witness.value(model.elliptic)(lambda sigma: _definite(sigma @ sigma.T, strictly=True))


@witness.default(model.sigma)
def noise_of_the_queue(p: Array, v: Array, P: Array, ca2: Quantity) -> Any:
    """The Cholesky factor of the queue's own covariance."""
    try:
        factors = _triangular(quantities(arrival_covariance(*map(rationals, (p, v, P, ca2)))))
    except ZeroDivisionError:
        factors = None
    if factors is None:
        raise Inadmissible("p, v, P and ca2 give no covariance")
    return factors[0] * np.array([elementary.sqrt(pivot) for pivot in factors[1]])


def _derivative(function: Any, point: Array, axes: tuple[int, ...]) -> Any:
    """Lyapunov functions and Stein solutions differentiate themselves, and sympy does the rest."""
    function = polynomial_of(function) or function
    if isinstance(function, Formula) or not hasattr(function, "derivative"):
        formula = as_formula(function, len(point))
        for axis in axes:
            formula = Formula(formula.derivative.entries[axis], len(point))
        return formula(point)
    return function.derivative(point, axes)


witness.value(processes.partial1(f, model.i, model.y))(lambda f, i, y: _derivative(f, y, (i,)))
witness.value(processes.partial2(f, model.i, model.j, model.y))(lambda f, i, j, y: _derivative(f, y, (i, j)))
witness.value(gradient(f, model.y))(lambda f, y: np.array([_derivative(f, y, (i,)) for i in range(len(y))]))


@witness.value(Measurable(f))
def formulas_are_measurable(f: Any) -> Any:
    return isinstance(f, Formula) or NotImplemented


@witness.value(chain.is_bounded)
def is_bounded(f: Formula) -> Truth:
    return Truth.shown(value_range(f.expression).is_bounded or None, "range of a formula")


@witness.value(chain.is_bounded_by_K)
def is_bounded_by(f: Formula, K: Quantity) -> Truth:
    low, high, is_sharp = value_range(f.expression)
    if low is None or high is None:
        return Truth(None)
    within = all_of([compare("le", -K, low), compare("le", high, K)])
    return within if within.holds or is_sharp else Truth(None)


@witness.value(distances.IsLip1(h))
def is_one_lipschitz(h: Formula) -> Truth:
    return Truth.shown(is_lipschitz(h, ONE), "range of a formula's gradient")
