"""Signed measures, each held as a difference of two finite measures."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from lemmalab.statements.mathlib import measures as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.atomic import atom_by_atom, measures
from lemmalab.witnesses.library.measures.measure import Measure, check_separated


class Signed(NamedTuple):
    """The two parts may charge the same points."""

    plus: Measure
    minus: Measure


class SignedMeasures(Carrier):
    def __init__(self, points: Carrier) -> None:
        check_separated(points)
        self.points, self.halves, self.name = points, measures(points), f"SignedMeasure ({points.name})"

    def _crossed(self, first: Signed, second: Signed) -> tuple[Measure, Measure]:
        """Two measures that compare as these do."""
        return self.halves.add(first.plus, second.minus), self.halves.add(second.plus, first.minus)

    def equal(self, first: Signed, second: Signed) -> Prop:
        return self.halves.equal(*self._crossed(first, second))

    def at_most(self, first: Signed, second: Signed) -> Prop:
        return self.halves.at_most(*self._crossed(first, second))

    def of_number(self, number: Scalar) -> Signed:
        return Signed(self.halves.of_number(number), self.halves.bottom())

    def add(self, first: Signed, second: Signed) -> Signed:
        return Signed(*map(self.halves.add, first, second))

    def negate(self, value: Signed) -> Signed:
        return Signed(value.minus, value.plus)

    def scale(self, factor: Any, value: Signed, factors: Carrier) -> Signed:
        def times(number: Scalar) -> Signed:
            return Signed(*(part.scaled(Extended(scalars.maximum(number, 0))) for part in value))

        number = factors.number(factor)
        return self.add(times(number), self.negate(times(scalars.negate(number))))

    def call(self, value: Signed, argument: Members) -> Scalar:
        return scalars.subtract(value.plus.mass(argument).real, value.minus.mass(argument).real)


signed_measures = lru_cache(maxsize=64)(SignedMeasures)


@meaning(notions.VectorMeasure)
def _vector_measures(points: Carrier, values: Carrier) -> Carrier:
    if values is not REALS:
        raise values.lacks("a measure with these values")
    return signed_measures(points)


meaning(notions.to_signed)(lambda mu, *, A: Signed(mu, signed_measures(A).halves.bottom()))


@meaning(notions.total_variation)
def _total_variation(signed: Signed) -> Measure:
    return atom_by_atom(*signed, lambda a, b: Extended(scalars.absolute(scalars.subtract(a.real, b.real))))
