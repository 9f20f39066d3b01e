"""The law of independent draws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.numbers import Numbers
from lemmalab.witnesses.library.measures.atomic import Atomic, as_atomic, point_mass
from lemmalab.witnesses.library.measures.laws.expansion import NoClosedForm
from lemmalab.witnesses.library.measures.laws.law import Independent, Law
from lemmalab.witnesses.library.measures.measure import (
    ONE,
    Density,
    Function,
    Mean,
    Measure,
    Predicate,
    RealFunction,
)
from lemmalab.witnesses.library.measures.paths import Draw, Known, Path, Paths
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

_T = TypeVar("_T")


def settled(value: Any, carrier: Carrier) -> Any:
    """The same value, with nothing left in it to evaluate later."""
    if isinstance(carrier, Functions):
        return carrier.tabulated(settled(entry, carrier.target) for entry in carrier.values(value))
    if isinstance(value, Extended | int | Node) or isinstance(carrier, Numbers):
        return value
    if isinstance(value, tuple) and hasattr(carrier, "parts"):
        return tuple(map(settled, value, carrier.parts))
    return carrier.assembled(iter(carrier.coordinates(value)))


def _mean_of_means(law: Atomic, given: Callable[[Any], Mean]) -> Mean:
    means = remembering(given)
    return Mean(law.real_integral(lambda x: means(x).value), law.almost_everywhere(lambda x: means(x).exists))


class Draws(Measure):
    """Each row has a probability law for each time, and the last row stands for all later ones.

    With `known` draws it is the conditional law given those.
    """

    points: Paths

    def __init__(
        self, points: Paths, rows: Sequence[Callable[[Scalar], Measure]], known: Known | None = None
    ) -> None:
        super().__init__(points)
        self.rows, self.known = tuple(rows), known

    def law(self, draw: Draw) -> Measure:
        return self.rows[min(draw[0], len(self.rows) - 1)](draw[1])

    def given(self, known: Known) -> Draws:
        return Draws(self.points, self.rows, known)

    def has_full_support(self) -> bool:
        """Whether each value of each draw has a chance. It looks at one time beyond the horizon."""
        times, size = range(current().horizon + 1), self.points.values.size
        laws = (row(time) for row in self.rows for time in times)
        return all(
            isinstance(law, Atomic) and sum(atom.is_charged is True for atom in law.atoms()) == size
            for law in laws
        )

    def _folded(
        self,
        function: Function,
        at_end: Callable[[Independent, Any], _T],
        over_atoms: Callable[[Atomic, Callable[[Any], _T]], _T],
    ) -> _T:
        """A draw with a named law is a variable, which is integrated out where the function has its value."""
        laws: dict[Node, Law] = {}

        def leaf(path: Path) -> _T:
            sample = Independent(
                {v: laws[v] for v in path.drawn.values() if isinstance(v, Node) and v in laws}
            )
            return at_end(sample, sample.value(lambda: function(path)))

        def branch(draw: Draw, given: Callable[[Any], _T]) -> _T:
            law = self.law(draw)
            if not isinstance(law, Law):
                return over_atoms(as_atomic(law), given)
            variable = law.variable()
            laws[variable] = law
            return given(variable)

        return self.points.explored(leaf, branch, self.known, self.rows)

    def lower_integral(self, function: Density) -> Extended:
        return self._folded(function, Independent.lower_mean, Atomic.lower_integral)

    def mean(self, function: RealFunction) -> Mean:
        return self._folded(function, Independent.mean, _mean_of_means)

    def real_integral(self, function: RealFunction) -> Scalar:
        return self.mean(function).value

    def is_integrable(self, function: RealFunction) -> Prop:
        return self.mean(function).exists

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return self._folded(predicate, Independent.is_sure, Atomic.almost_everywhere)

    def total(self) -> Extended:
        return ONE

    def mapped(self, function: Function, values: Carrier) -> Measure:
        def at_end(sample: Independent, value: Any) -> Measure:
            if not sample.laws:
                return point_mass(values, value)
            law = sample.law_of(value) if isinstance(values, Numbers) else None
            if law is None or law.points is not values:
                raise NoClosedForm
            return law

        try:
            return self._folded(
                lambda path: settled(function(path), values),
                at_end,
                lambda law, given: law.mixed(given, values),
            )
        except NoMethod:
            return super().mapped(function, values)
