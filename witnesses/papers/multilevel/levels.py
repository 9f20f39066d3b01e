"""The value of an estimator: its levels, each a time average on a Brownian motion of its own."""

from collections.abc import Iterable
from typing import Any

from lemmalab.witnesses.evaluation.evaluator import apply_value
from lemmalab.witnesses.numbers.effort import Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import ARITHMETIC, Origin, Quantity
from lemmalab.witnesses.papers.multilevel import moments
from lemmalab.witnesses.papers.multilevel.averages import Average, Window, model_of, seen_part
from lemmalab.witnesses.symbolic.formula import Array, Formula

MAX_LEVELS = 1000


class Levels:
    """A sum of independent time averages. An empty window counts as 0, as it does in Lean."""

    def __init__(self, b: Formula, sigma: Any, f: Formula, x0: Array) -> None:
        self.model, self._start = seen_part(model_of(b, sigma, f), tuple(x0))
        self.averages: list[Average] = []
        self.origin = ARITHMETIC

    def add(self, cell: Quantity, tau: Quantity, end: Quantity, stride: int, *, corrected: bool) -> "Levels":
        direction = (end - tau).sign()
        if direction is None:
            raise Undecided("cannot tell whether a horizon equals the warm start")
        if direction == 0:
            self.origin = Origin(junk=frozenset(["an average over an empty window is 0"]))
        else:
            window = Window(cell, *(tau, end)[::direction])
            self.averages.append(Average(self._start, window, stride, corrected))
        return self

    def add_levels(self, ranks: Iterable[int], gamma0: Quantity, tau: Quantity, horizons: Any) -> "Levels":
        for rank in ranks:
            horizon = apply_value(horizons, Quantity.of(rank))
            self.add(gamma0 / 2 ** max(rank - 1, 0), tau, horizon, 2 if rank else 1, corrected=rank > 0)
        return self

    def mean(self, effort: Effort) -> Quantity:
        return moments.mean(self.model, self.averages, effort).using(self.origin)

    def variance(self, effort: Effort) -> Quantity:
        return moments.variance(self.model, self.averages, effort).using(self.origin)


def ranks_below(count: Quantity) -> range:
    if int(count) > MAX_LEVELS:
        raise NoMethod(f"the estimator may have at most {MAX_LEVELS} levels")
    return range(int(count))
