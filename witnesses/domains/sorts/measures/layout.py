"""Which draws a space has under one set of picks, and what their laws are."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.sorts.measures.demands import Space, Wanted, demands_of
from lemmalab.witnesses.domains.sorts.measures.laws import NAMED_LAWS, by_chances, chances
from lemmalab.witnesses.domains.sorts.measures.spaces import LAST_TIME, Row
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.measures.atomic import Atomic
from lemmalab.witnesses.library.measures.draws import Draws
from lemmalab.witnesses.library.measures.integrals import is_probability
from lemmalab.witnesses.library.measures.laws.law import Law
from lemmalab.witnesses.library.measures.laws.line import uniform_like
from lemmalab.witnesses.library.measures.laws.named import Unless
from lemmalab.witnesses.library.measures.measure import ONE, Atom, Measure
from lemmalab.witnesses.library.measures.paths import Draw, Paths

MAX_OUTCOMES = 128
"""Of the independent draws that a statement may speak of at once."""
_MAX_HISTORY = 9
"""Entries of the table of a variable that may depend on all earlier draws."""


class Layout:
    """Each source has a row. Where there is none, or room for a filtration is needed, row 0 serves all."""

    def __init__(self, space: Space, points: Paths, choices: Choices) -> None:
        assert choices.goal is not None
        self.space, self.points, self.choices, self.goal = space, points, choices, choices.goal
        self.sources, self.name = space.sources, str(space.sort)
        self.row_count = max(1, len(self.sources))
        self.ways = len(elements) if (elements := points.values.elements()) is not None else None
        """How many values a draw has, if not infinitely many."""
        choices.shapes.add("variables that are functions of a few independent draws")

    @cached_property
    def ahead(self) -> int:
        """1 if the filtration has seen a draw already at time 0."""
        if not self.space.has_filtration:
            return 0
        is_needed = any((wanted.lag or 0) <= 0 and wanted.indices for wanted in self.sources)
        return 1 if is_needed else self.choices.option(f"{self.name} starts at random", (0, 1))

    def row_of(self, wanted: Wanted) -> int:
        return [source.name for source in self.sources].index(wanted.name)

    def history(self, end: int) -> list[Draw]:
        """The last few draws before a time."""
        draws: list[Draw] = [(row, time) for time in range(end) for row in range(self.row_count)]
        while (self.ways or _MAX_HISTORY) ** len(draws) > _MAX_HISTORY:
            draws.pop(0)
        return draws

    def limit_times(self) -> None:
        """For a process that takes a new draw at every step."""
        last = int(math.log(MAX_OUTCOMES, self.ways**self.row_count)) if self.ways else LAST_TIME
        for name in demands_of(self.goal).times:
            self.choices.require(scalars.at_most(current().lookup(name), last))

    def twin_of(self, wanted: Wanted) -> Wanted:
        """The variable whose hypotheses say most about the law that they share."""
        alike = [other for other in demands_of(self.goal).wanted.values() if other.twin == wanted.twin]
        return max(alike, key=lambda other: (other.law is not None, other.mean is not None))

    def prescribed(self, wanted: Wanted, index: Any) -> Measure | None:
        law = self.twin_of(wanted).law
        if law is None:
            return None
        measure: Measure = law.at(index)
        if isinstance(measure, Unless):
            self.choices.require(measure.is_valid)
            return measure.law
        self.choices.require(is_probability(measure))
        return uniform_like(measure) or measure

    def prescribed_indices(self, wanted: Wanted) -> Sequence[Any]:
        """Those at which its law may differ. On ℕ, it is taken to be the same from the horizon on."""
        law = self.twin_of(wanted).law
        if law is None or law.counter is None or not wanted.indices:
            return [0]
        if wanted.indices[0] != sorts.NAT:
            return evaluated(wanted.indices[0]).listed() or [0]
        for name in law.term.free.keys() - {law.counter}:
            current().lookup(name)
        return range(current().horizon + 1)

    def _of_draws(self, law: Measure) -> Measure:
        """The law of the draw behind a variable with this law."""
        values = self.points.values
        if self.ways is None:
            if not isinstance(law, Law) or law.points is not values:
                raise Impossible
            return law
        if not isinstance(law, Atomic) or max(2, len(law.atoms())) != self.ways:
            raise Impossible
        return Atomic(values, (Atom(place, *atom[1:]) for place, atom in enumerate(law.atoms())), ONE)

    def _row(self, wanted: Wanted | None, measure: str) -> Row:
        choices, values, ways = self.choices, self.points.values, self.ways
        if wanted is not None and self.twin_of(wanted).law is not None:
            laws = (self.prescribed(wanted, index) for index in self.prescribed_indices(wanted))
            return Row([self._of_draws(law) for law in laws if law is not None])
        if ways is None:
            choices.shapes.add("named laws, heavy tails among them")
            choices.is_extra = True
            return Row([choices.option(f"draws of {measure}", NAMED_LAWS[values])])
        can_vary = (
            wanted is not None and wanted.indices and not (wanted.is_identical or self.space.has_filtration)
        )
        kind = choices.option(f"draws of {measure}", ("fair", "biased", "varying")[: 2 + bool(self.sources)])
        if kind == "fair":
            return Row([by_chances(values, range(ways), [Fraction(1, ways)] * ways)])
        if kind == "varying" and not any(source.indices for source in self.sources):
            raise Impossible
        stem = f"{measure} {wanted.twin if wanted else ''}"
        names = [f"{stem} {time}" for time in range(3 if kind == "varying" and can_vary else 1)]
        return Row([by_chances(values, range(ways), chances(choices, name, ways)) for name in names])

    def measure(self, name: str) -> Draws:
        return Draws(
            self.points, [self._row(wanted, name) for wanted in self.sources] or [self._row(None, name)]
        )

    def changes_until(self, wanted: Wanted) -> int:
        """The time from which the draws of its row all have one law."""
        row = self.main.rows[self.row_of(wanted)]
        return len(row.laws) - 1 if isinstance(row, Row) else 0

    @cached_property
    def main(self) -> Draws:
        """The measure under which variables are centred."""
        named = (v.name for v in self.goal.variables if v.sort == sorts.Measure(self.space.sort))
        return self.measure(next(named, self.name))
