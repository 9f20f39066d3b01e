"""A finite space on which not every set is measurable: no event tells its first two points apart."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop, both, either
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import Indices
from lemmalab.witnesses.library.measures.atomic import measures
from lemmalab.witnesses.library.measures.measure import (
    MASSES,
    Density,
    Function,
    Measure,
    Predicate,
    RealFunction,
    Unseparated,
    check_separated,
    indicator,
)

GLUED = " with #0 and #1 glued"


class Glued(Indices, Unseparated):
    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.name += GLUED


glued = lru_cache(maxsize=8)(Glued)


def _on_cells(function: Function, joined: Callable[[Any, Any], Any]) -> Function:
    """Cell 0 holds the points 0 and 1, and each later cell one point."""
    return lambda cell: function(cell + 1) if cell else joined(function(0), function(1))


class Coarse(Measure):
    """Mathlib measures a set from outside, and integrates a function into ℝ≥0∞ from below."""

    def __init__(self, points: Glued, cells: Measure) -> None:
        self.points, self.cells = points, cells

    def lower_integral(self, function: Density) -> Extended:
        return self.cells.lower_integral(_on_cells(function, MASSES.minimum))

    def real_integral(self, function: RealFunction) -> Scalar:
        return self.cells.real_integral(lambda cell: function(cell + 1))

    def is_integrable(self, function: RealFunction) -> Prop:
        return self.cells.is_integrable(lambda cell: function(cell + 1))

    def mass(self, members: Members) -> Extended:
        return self.cells.mass(Members(self.cells.points, _on_cells(members, either)))

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return self.cells.almost_everywhere(_on_cells(predicate, both))

    def is_sigma_finite(self) -> Prop:
        return self.cells.is_sigma_finite()

    def is_measurable(self, function: Function, values: Carrier) -> Prop:
        check_separated(values)
        return self.cells.almost_everywhere(lambda cell: cell > 0 or values.equal(function(0), function(1)))

    def coincides(self, other: Measure) -> Prop | None:
        return (
            measures(self.cells.points).equal(self.cells, other.cells) if isinstance(other, Coarse) else None
        )

    def _with(self, density: Density) -> Coarse:
        assert isinstance(self.points, Glued)
        return Coarse(self.points, self.cells.weighted(density))

    def restricted(self, members: Members) -> Measure:
        return self._with(indicator(_on_cells(members, either)))

    def weighted(self, density: Density) -> Measure:
        return self._with(_on_cells(density, MASSES.minimum))

    def mapped(self, function: Function, values: Carrier) -> Measure:
        return self.cells.mapped(lambda cell: function(cell + 1), values)
