"""Values for the sampler's law, its chance of acceptance and its cost.

The inequalities use quadrature where it reaches. An equality sets the running sampler against the
other side, since quadrature would compare a formula with itself.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmalab.statements.core.arithmetic import Eq
from lemmalab.statements.core.logic import lam
from lemmalab.statements.core.sorts import ENNREAL
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.functions import exp
from lemmalab.statements.mathlib.measures import Integrable
from lemmalab.statements.papers.renyi import program
from lemmalab.statements.papers.renyi.setting import q, x
from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import CONFIRM, REFINE, Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import sample_mean
from lemmalab.witnesses.numbers.quantity import Quantity, method
from lemmalab.witnesses.numbers.truth import Truth, all_of, compare
from lemmalab.witnesses.numerics.wide import Wide
from lemmalab.witnesses.papers.renyi import integrals
from lemmalab.witnesses.papers.renyi.measures import Clipped
from lemmalab.witnesses.papers.renyi.methods.clipping import Observable
from lemmalab.witnesses.papers.renyi.oracle import Oracle, oracle_of
from lemmalab.witnesses.papers.renyi.potential import gradient_of
from lemmalab.witnesses.symbolic.analysis.regularity import is_lipschitz
from lemmalab.witnesses.symbolic.formula import Array, Formula

witness: Witness = Witness()

SIMULATION = "simulation of the sampler"
_POINTS = 30_000
_PILOT = 1000
"""Points that place the test functions, and are not used again."""
_ROUNDING_PROBES = 16
_LEAST_WIDTH = 1e6
"""Of a test function, in rounding errors of m, which then move it far less than a sample can show."""
_MAX_NUMBERS = 3e7
_SHARP_BITS = 8
"""Z is mostly so near 1 that the roughest quadrature gives as many."""
_other, _law = Var("other", ENNREAL), Var("law", q.sort)


class _Run(NamedTuple):
    points: Floats
    acceptance: Quantity
    cost: Quantity


@lru_cache(maxsize=2)
def _simulated(oracle: Oracle, effort: Effort) -> _Run:
    affordable = _MAX_NUMBERS * 2 ** min(effort.level, REFINE) / oracle.sampler.numbers_per_point
    count = int(min(_POINTS * 4 ** min(effort.level, REFINE + 1), affordable))
    if count < _POINTS // 20:
        raise NoMethod("B or the dimension is too large to simulate the sampler")
    draws = oracle.sampler.draw(count, effort.generator())
    return _Run(
        draws.points,
        1 / sample_mean(draws.attempts, effort, SIMULATION),
        sample_mean(draws.queries, effort, SIMULATION),
    )


@witness.value(program.Z)
def _normalizer(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, effort: Effort) -> Quantity:
    oracle = oracle_of(f, eta, B, x0, xp)
    try:
        found = integrals.normalizer(oracle, effort)
        is_sharp = effort.level >= CONFIRM or found.ball.rel_accuracy_bits() >= _SHARP_BITS
        return found if is_sharp else integrals.normalizer(oracle, effort.harder())
    except NoMethod:
        return _simulated(oracle, replace(effort, stream=effort.stream + 1)).acceptance * elementary.exp(B)


@witness.value(program.acceptance)
def _acceptance(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, effort: Effort) -> Quantity:
    """Given the proposal, Poisson's generating function makes the chance exp(m_B − B)."""
    return _normalizer(f, eta, B, x0, xp, effort) * elementary.exp(-B)


@witness.value(program.cost)
def _cost(f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, effort: Effort) -> Quantity:
    """By Wald's identity."""
    return 2 * B / _acceptance(f, eta, B, x0, xp, effort)


@witness.value(Eq(program.acceptance, _other))
def _observed_acceptance(
    f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, other: Quantity, effort: Effort
) -> Truth:
    return compare("eq", _simulated(oracle_of(f, eta, B, x0, xp), effort).acceptance, other)


@witness.value(Eq(program.cost, _other))
def _observed_cost(
    f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, other: Quantity, effort: Effort
) -> Truth:
    return compare("eq", _simulated(oracle_of(f, eta, B, x0, xp), effort).cost, other)


@witness.value(Eq(program.output_law, _law))
def _observed_law(
    f: Formula, eta: Quantity, B: Quantity, x0: Array, xp: Array, law: object, effort: Effort
) -> Truth:
    """Two bounded functions of m(X), which is what moves q̂ away from q, against their quadrature."""
    oracle = oracle_of(f, eta, B, x0, xp)
    if not isinstance(law, Clipped) or oracle.is_unclipped:
        raise NoMethod("the output is compared with a clipped law, for an f that is not affine")
    finer = replace(effort, level=max(effort.level, CONFIRM))
    total, quadrature = integrals.normalizer(law.oracle, finer), law.oracle.method
    points = _simulated(oracle, effort).points
    means = law.oracle.means(points)
    pilot, means, truths = means[:_PILOT], means[_PILOT:], []
    # Where f is affine the spread of m is mere rounding, and the two sides round differently.
    least_width = _LEAST_WIDTH * law.oracle.rounding_of_means(points[:_ROUNDING_PROBES])
    if not np.ptp(means) > least_width:
        raise NoMethod(
            "in doubles f is nearly affine wherever the sampler went, "
            "so its output cannot be told from the proposal"
        )
    width = max(float(pilot.std()), least_width)
    for centre in np.quantile(pilot, [0.25, 0.75]):

        def bump(mean: Floats, centre: float = centre) -> Floats:
            return 1 / (1 + ((mean - centre) / width) ** 2)

        weighted = Observable(lambda at: Wide(bump(at.mean), at.clipped_mean))
        truths.append(
            compare(
                "eq",
                sample_mean(bump(means), effort, SIMULATION),
                quadrature.average(weighted, finer) / total,
            )
        )
    return all_of(truths)


@witness.value(program.never)
def _never_accepting(B: Quantity) -> Quantity:
    if B.sign() != 1:
        raise NoMethod("the sampler is defined for a positive B")
    return ZERO.using(method("an attempt with no query is accepted, and recurs"))


@witness.value(*program.auxiliary_integrable)
def _auxiliary_integrable(f: Formula) -> Truth:
    return Truth.shown(is_lipschitz(gradient_of(f)) or None, "W grows at most quadratically")


@witness.value(Integrable(lam(x, exp(program.clipped_mean(x))), q))
def _weight_integrable() -> Truth:
    return Truth.shown(True, "a bounded function under a probability")
