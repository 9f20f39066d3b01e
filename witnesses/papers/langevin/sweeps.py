"""The plots of the convex collections: both sides against time, and against the step with a fitted order."""

import math
from collections.abc import Iterator
from fractions import Fraction

from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.papers.langevin.families import MANY_STEPS, ONE_STEP

witness = Witness()

_TIMES, _HALVINGS = 12, 7
_RELAXATIONS = 6


def _exact(instance: Instance, key: str) -> Fraction:
    return number(instance[key]).fraction


def _step_counts(instance: Instance) -> list[int]:
    """From the start to a few relaxation times, or past the instance's own time if that is later."""
    settled = _RELAXATIONS / (abs(_exact(instance, "alpha") * _exact(instance, "gamma")) or 1)
    last = max(settled, Fraction(3, 2) * _exact(instance, "n") if "n" in instance else 0, _TIMES)
    return [math.ceil(rounded(last * index / _TIMES, 2)) for index in range(_TIMES + 1)]


def _over_steps(instance: Instance) -> Iterator[Instance]:
    return ({**instance, "n": steps} for steps in _step_counts(instance))


def _over_times(instance: Instance) -> Iterator[Instance]:
    fresh = {key: value for key, value in instance.items() if key != "n"}
    return ({**instance, "t": steps * abs(_exact(instance, "gamma"))} for steps in _step_counts(fresh))


def _halving_steps(instance: Instance) -> Iterator[Instance]:
    """At one time, which is not 0."""
    for halvings in range(_HALVINGS):
        count = {"n": max(int(_exact(instance, "n")), 1) * 2**halvings} if "n" in instance else {}
        yield {**instance, "gamma": _exact(instance, "gamma") / 2**halvings, **count}


def _halving_one_step(instance: Instance) -> Iterator[Instance]:
    """From one point, so that the step's own error is all there is."""
    short = min(_exact(instance, "gamma"), rounded(1 / _exact(instance, "L"), 1))
    return _halving_steps({**instance, "x": instance["y"], "gamma": short})


for _clause, _title in (
    ("moment", "Mean square distance to x⋆ against time"),
    ("l2_contraction", "Mean square gap between two starts against time"),
    ("h4", "Spread of the scheme against time"),
):
    witness.sweep(*MANY_STEPS, clause=_clause, key="t", title=_title, log_x=False)(_over_times)

for _clause, _title in (
    ("w2_contraction", "W₂ to the invariant law against the number of steps"),
    ("h1", "Distance of the mean to equilibrium against the number of steps"),
):
    witness.sweep(*MANY_STEPS, clause=_clause, key="n", title=_title, log_x=False)(_over_steps)

for _clause, _title in (
    ("w1", "W₁ between the invariant laws against the step"),
    ("strong_error", "Mean square error at a fixed time against the step"),
    ("h2", "Normalised gap between two step sizes against the step"),
    ("h3", "Normalised bias against the step"),
):
    witness.sweep(*MANY_STEPS, clause=_clause, key="gamma", title=_title, fit=True)(_halving_steps)

witness.sweep(
    *ONE_STEP, clause="one_step", key="gamma", title="Error of one step against its length", fit=True
)(_halving_one_step)
