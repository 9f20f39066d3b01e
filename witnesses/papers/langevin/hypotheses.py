"""Rules that establish the hypotheses on a drift or a test function, and give the suprema that they name."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from lemmalab.statements.core.sorts import NNREAL, Fin
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.linear import LipschitzWith
from lemmalab.statements.papers.convex_a2.constants import (
    C2Bounded,
    gradNorm,
    lapNormSq,
    partial,
    second_partial,
)
from lemmalab.statements.papers.langevin import symbols as s
from lemmalab.statements.papers.langevin.hypotheses import lipschitz
from lemmalab.statements.papers.langevin.setting import CondC, has_lipschitz_constant, lipConst
from lemmalab.witnesses.domains.instances import NUMBER
from lemmalab.witnesses.evaluation.evaluator import Closure, as_formula
from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import Inadmissible, NoMethod
from lemmalab.witnesses.numbers.elementary import sqrt
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth
from lemmalab.witnesses.symbolic.analysis import regularity
from lemmalab.witnesses.symbolic.analysis.structure import renumbered, used_coordinates
from lemmalab.witnesses.symbolic.formula import Array, Formula

witness = Witness()

BOUNDS = "bounds on the formula's derivatives"
_AGREEMENT = 1e-3
_K, _j = Var("K", NNREAL), Var("j", Fin(s.d))

Function = Formula | Closure


def _established(answer: bool | None, function: Formula) -> Truth:
    """With no answer, the search for a steep point has found none: evidence, if the formula has no jump."""
    if answer is None and regularity.is_continuous(function):
        return Truth.sampled("a search for the steepest point of the formula")
    return Truth.shown(answer, BOUNDS)


@lru_cache(maxsize=64)
def _separated(function: Formula) -> Counter[Formula]:
    """The functions of one coordinate each that add up to it, with their counts, if there are such."""
    terms = defaultdict(list)
    for term in () if function.shape or function.dimension < 2 else sympy.Add.make_args(function.expression):
        terms[tuple(used_coordinates(term))].append(term)
    if any(len(used) > 1 for used in terms):
        return Counter()
    return Counter(renumbered(function, sympy.Add(*terms[used]), used) for used in terms if used)


def _slope(parts: Counter[Formula]) -> Quantity:
    return sqrt(
        sum((count * regularity.lipschitz_constant(part) ** 2 for part, count in parts.items()), ZERO)
    )


@witness.value(lipschitz.body)
def _is_lipschitz_drift(b: Function, L: Quantity, d: Quantity) -> Truth:
    drift = as_formula(b, int(d))
    return _established(regularity.is_lipschitz_with(drift, L), drift)


@witness.value(CondC(s.b, s.alpha))
def _contracts(b: Function, alpha: Quantity, d: Quantity) -> Truth:
    drift = as_formula(b, int(d))
    return _established(regularity.contracts_at(drift, alpha), drift)


@witness.value(C2Bounded(s.b))
def _is_c2_bounded(b: Function, d: Quantity) -> Truth:
    return Truth.shown(regularity.is_c2_bounded(as_formula(b, int(d))), BOUNDS)


@witness.value(has_lipschitz_constant(s.f), LipschitzWith(_K, s.f))
def is_lipschitz_function(f: Function, d: Quantity, K: Quantity | None = None) -> Truth:
    function = as_formula(f, int(d))
    parts = _separated(function)
    if parts and all(map(regularity.is_lipschitz, parts)) and (K is None or (K - _slope(parts)).sign() == 1):
        return Truth.shown(True, BOUNDS)
    return Truth.shown(regularity.is_lipschitz(function, K), BOUNDS)


@witness.value(has_lipschitz_constant(s.b))
def _is_lipschitz_field(b: Function, d: Quantity) -> Truth:
    return is_lipschitz_function(b, d)


@witness.default(s.alpha)
def _best_rate(b: Formula) -> Any:
    return regularity.contraction_rate(b) if b.dimension else 1


@witness.default(s.L)
def _best_lipschitz_constant(b: Formula) -> Any:
    return regularity.lipschitz_bound(b) if b.dimension else 1


for _key in ("lip_f", "grad_norm", "lap_norm_sq"):
    witness.key(_key, NUMBER)


def _checked(found: Quantity, given: Quantity | None, key: str) -> Quantity:
    """These are exact suprema, fixed by the formula. A key may repeat one, rounded, but never replaces it."""
    if given is not None and abs((found - given).ball) > _AGREEMENT * abs(given.ball):
        raise Inadmissible(f"{key} is given as {float(given):.9g}, but the formula gives {float(found):.9g}")
    return found


@witness.value(lipConst(s.f))
def _lipschitz_constant(f: Function, d: Quantity, lip_f: Quantity | None = None) -> Quantity:
    function = as_formula(f, int(d))
    parts = _separated(function)
    is_separated = parts and all(map(regularity.is_lipschitz, parts))
    found = _slope(parts) if is_separated else regularity.lipschitz_constant(function)
    return _checked(found, lip_f if isinstance(f, Formula) and not found.origin.junk else None, "lip_f")


@witness.value(gradNorm(s.b))
def _gradient_norm(b: Function, d: Quantity, grad_norm: Quantity | None = None) -> Quantity:
    given = grad_norm if isinstance(b, Formula) else None
    return _checked(regularity.gradient_norm(as_formula(b, int(d))), given, "grad_norm")


@witness.value(lapNormSq(s.b))
def _laplacian_square(b: Function, d: Quantity, lap_norm_sq: Quantity | None = None) -> Quantity:
    given = lap_norm_sq if isinstance(b, Formula) else None
    return _checked(regularity.laplacian_square(as_formula(b, int(d))), given, "lap_norm_sq")


def _along(field: Formula, j: int) -> Formula:
    if regularity.is_c2_bounded(field) is not True:
        raise NoMethod("partial derivatives are evaluated for a smooth drift only")
    return Formula(field.derivative.entries[:, j], field.dimension)


@witness.value(partial(s.b, s.x, _j))
def _partial(b: Function, x: Array, j: int) -> Any:
    return _along(as_formula(b, len(x)), j)(x)


@witness.value(second_partial(s.b, s.x, _j))
def _second_partial(b: Function, x: Array, j: int) -> Any:
    return np.asarray(_along(as_formula(b, len(x)), j).derivative(x))[:, j]
