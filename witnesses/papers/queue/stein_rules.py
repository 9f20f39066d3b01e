"""The Stein solution as a value, and the Taylor remainder of one step."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.linear import TwiceSmooth
from lemmalab.statements.papers.queue import stein as stated
from lemmalab.statements.papers.queue.model import x
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.solvers import stein
from lemmalab.witnesses.papers.queue.solvers.density import at_resolutions
from lemmalab.witnesses.papers.queue.solvers.laws import Law
from lemmalab.witnesses.papers.queue.solvers.measurement import at_highest_level
from lemmalab.witnesses.papers.queue.solvers.remainder import remainder_mean
from lemmalab.witnesses.papers.queue.values import floats, positive_float
from lemmalab.witnesses.symbolic.formula import Array, Formula

witness = Witness()
witness.unwitnessed(
    TwiceSmooth(stated.solution), "smoothness has no numerical meaning; `hessian` and `holder` measure it"
)


@dataclass(frozen=True)
class SteinSolution:
    model: QueueModel
    h: Formula
    effort: Effort

    def __call__(self, point: Array) -> Quantity:
        return self.derivative(point, ())

    def derivative(self, point: Array, axes: tuple[int, ...]) -> Quantity:
        points = floats(point)[None]
        size = (1 + float(np.abs(points).max())) / self.model.slowest_rate

        def at(resolution: int) -> float:
            return float(stein.solution(self.model, self.h, points, resolution).derivative(points, axes)[0])

        name, runs = stein.method(self.model), 2 if self.model.dimension == 1 else 3
        return at_highest_level(
            lambda level: at_resolutions(at, level, name, size=size, runs=runs), self.effort
        )


witness.value(stated.solution)(lambda mu, h, effort: SteinSolution(mu.model, h, effort))
witness.value(stated.solution(x))(lambda mu, h, x, effort: SteinSolution(mu.model, h, effort)(x))
_radius = Var("radius")


def _remainder(law: Law, h: Formula, radius: Quantity, effort: Effort, *, small: bool) -> Quantity:
    length = positive_float(radius, "radius")
    return at_highest_level(
        lambda level: remainder_mean(law, h, length, replace(effort, level=level), small=small), effort
    )


@witness.value(stated.remainder_on(stated.jump_length < _radius))
def small_jumps(mu_eta: Law, h: Formula, radius: Quantity, effort: Effort) -> Any:
    return _remainder(mu_eta, h, radius, effort, small=True)


@witness.value(stated.remainder_on(_radius <= stated.jump_length))
def large_jumps(mu_eta: Law, h: Formula, radius: Quantity, effort: Effort) -> Any:
    return _remainder(mu_eta, h, radius, effort, small=False)
