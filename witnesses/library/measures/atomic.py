"""Measures on finitely many points, and the sort of all measures."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    any_of,
    both,
    certain,
    deny,
    either,
    implies,
)
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.members import Members, key_if_concrete
from lemmalab.witnesses.library.measures.measure import (
    MASSES,
    ONE,
    ZERO,
    Atom,
    Density,
    Function,
    Mapped,
    Measure,
    Predicate,
    RealFunction,
    Sum,
    Weighted,
)
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node, apply, constant
from lemmalab.witnesses.symbolic.subdivision import is_identity


def agree(first: Scalar, second: Scalar) -> Prop:
    """Equality that sees an identity, so that what holds by construction never burdens the solver."""
    found = scalars.equal(first, second)
    if isinstance(found, Node) and not current().is_closed(found):
        current().spend(20)
        return is_identity(apply("eq", constant(first), constant(second))) or found
    return found


def masses_agree(first: Extended, second: Extended) -> Prop:
    if first.is_finite is True and second.is_finite is True:
        return agree(first.finite, second.finite)
    return MASSES.equal(first, second)


class Atomic(Measure):
    """`known_total` spares a sum of unknown weights that a shape has made to be 1."""

    def __init__(self, points: Carrier, atoms: Iterable[Atom], known_total: Extended | None = None) -> None:
        super().__init__(points)
        self._atoms = [atom for atom in atoms if atom.is_charged is not False]
        self.known_total = known_total

    @staticmethod
    def of(points: Carrier, weights: Iterable[tuple[Any, Extended]], total: Extended | None = None) -> Atomic:
        return Atomic(points, (Atom(x, weight, weight.is_positive) for x, weight in weights), total)

    def atoms(self) -> Sequence[Atom]:
        current().spend(len(self._atoms))
        return self._atoms

    def _weighed(self, values: Sequence[Scalar]) -> Scalar:
        if self.known_total == ONE and all(value == values[0] for value in values):
            return values[0]
        pairs = zip(self._atoms, values, strict=True)
        return scalars.total(scalars.multiply(atom.weight.real, value) for atom, value in pairs)

    def lower_integral(self, function: Density) -> Extended:
        values = [function(atom.point) for atom in self.atoms()]
        is_infinite = any_of(
            either(
                both(value.is_top, atom.is_charged),
                atom.weight.is_top is not False and both(atom.weight.is_top, value.is_positive),
            )
            for atom, value in zip(self._atoms, values, strict=True)
        )
        return Extended(self._weighed([value.real for value in values]), is_infinite)

    def real_integral(self, function: RealFunction) -> Scalar:
        return self._weighed([function(atom.point) for atom in self.atoms()])

    def is_integrable(self, function: RealFunction) -> Prop:
        infinite = (atom for atom in self._atoms if atom.weight.is_top is not False)
        return all_of(
            implies(atom.weight.is_top, scalars.equal(function(atom.point), 0)) for atom in infinite
        )

    def mass(self, members: Members) -> Extended:
        return self.mass_where(members)

    def mass_where(self, predicate: Predicate) -> Extended:
        counts = [predicate(atom.point) for atom in self.atoms()]
        if self.known_total is not None and all(count is True for count in counts):
            return self.known_total
        pairs = list(zip(self._atoms, counts, strict=True))
        return Extended(
            scalars.total(scalars.choose(count, atom.weight.real, 0) for atom, count in pairs),
            any_of(both(count, atom.weight.is_top) for atom, count in pairs),
        )

    def mass_at(self, point: Any) -> Extended:
        return self.mass_where(lambda x: self.points.equal(x, point))

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return all_of(implies(atom.is_charged, predicate(atom.point)) for atom in self.atoms())

    def is_sigma_finite(self) -> Prop:
        return deny(any_of(atom.weight.is_top for atom in self._atoms))

    def coincides(self, other: Measure) -> Prop | None:
        return True if isinstance(other, Atomic) and self._atoms == other._atoms else None

    def weighted(self, density: Density) -> Measure:
        return Atomic(self.points, Weighted(self, density).atoms())

    def mapped(self, function: Function, values: Carrier) -> Measure:
        return Atomic(values, Mapped(self, function, values).atoms(), self.known_total)

    def mixed(self, kernel: Callable[[Any], Measure], values: Carrier) -> Measure:
        parts = [(atom, kernel(atom.point)) for atom in self.atoms()]
        if not all(isinstance(part, Atomic) for _, part in parts):
            return Sum(values, [part.scaled(atom.weight) for atom, part in parts])
        atoms = [
            Atom(point, MASSES.multiply(atom.weight, weight), both(atom.is_charged, is_charged))
            for atom, part in parts
            for point, weight, is_charged in part.atoms()
        ]
        is_kept = all(as_atomic(part).known_total == ONE for _, part in parts)
        return Atomic(values, _gathered(values, atoms), self.known_total if is_kept else None)


def _gathered(points: Carrier, atoms: Sequence[Atom]) -> list[Atom]:
    """One atom for points that are plainly the same, or each step of a chain would multiply them."""
    found: dict[Hashable, Atom] = {}
    for atom in atoms:
        concrete = key_if_concrete(points, atom.point)
        key = concrete, atom.point if concrete is None else None
        if known := found.get(key):
            weight = MASSES.add(known.weight, atom.weight)
            atom = Atom(atom.point, weight, either(known.is_charged, atom.is_charged))
        found[key] = atom
    return list(found.values())


def point_mass(points: Carrier, point: Any) -> Atomic:
    return Atomic(points, [Atom(point, ONE, True)], ONE)


def as_atomic(measure: Measure) -> Atomic:
    return measure if isinstance(measure, Atomic) else Atomic(measure.points, measure.atoms())


def atomic_if_known(measure: Measure) -> Measure:
    try:
        return as_atomic(measure)
    except NoMethod:
        return measure


def at_every_atom(first: Measure, second: Measure, relation: Callable[[Extended, Extended], Prop]) -> Prop:
    """Whether the masses that two measures give to each single point are so related."""
    one, other = as_atomic(first), as_atomic(second)
    points = dict.fromkeys(atom.point for atom in (*one.atoms(), *other.atoms()))
    return all_of(relation(one.mass_at(x), other.mass_at(x)) for x in points)


def atom_by_atom(
    first: Measure, second: Measure, combine: Callable[[Extended, Extended], Extended]
) -> Atomic:
    """The measure whose mass at each point is made of the masses that these two have there."""
    one, other = as_atomic(first), as_atomic(second)
    support = Members.of(first.points, (atom.point for atom in (*one.atoms(), *other.atoms())))
    weights = (
        (x, MASSES.choose(is_new, combine(one.mass_at(x), other.mass_at(x)), ZERO))
        for x, is_new in support.listed()
    )
    return Atomic.of(first.points, weights)


def summed(points: Carrier, parts: Sequence[Measure]) -> Measure:
    total = Sum(points, parts)
    return Atomic(points, total.atoms()) if all(isinstance(part, Atomic) for part in parts) else total


class Measures(Carrier):
    def __init__(self, points: Carrier) -> None:
        self.points, self.name = points, f"Measure ({points.name})"

    def adopted(self, value: Any) -> Measure:
        if not isinstance(value, Measure):
            raise self.lacks("a function of masses")
        return value

    def equal(self, first: Measure, second: Measure) -> Prop:
        if first is second:
            return True
        for one, other in ((first, second), (second, first)):
            if (is_same := one.coincides(other)) is not None:
                return is_same
        return at_every_atom(first, second, masses_agree)

    def at_most(self, first: Measure, second: Measure) -> Prop:
        return first is second or at_every_atom(first, second, MASSES.at_most)

    def choose(self, condition: Prop, then: Measure, otherwise: Measure) -> Measure:
        if not isinstance(condition, Node) or current().is_closed(condition):
            return then if certain(condition) else otherwise
        return self.add(
            then.restricted(Members(self.points, lambda _: condition)),
            otherwise.restricted(Members(self.points, lambda _: deny(condition))),
        )

    def of_number(self, number: Scalar) -> Measure:
        if number != 0:
            raise self.lacks("a numeral")
        return Atomic(self.points, ())

    def bottom(self) -> Measure:
        return self.of_number(0)

    def add(self, first: Measure, second: Measure) -> Measure:
        return summed(self.points, [first, second])

    def subtract(self, first: Measure, second: Measure) -> Measure:
        return atom_by_atom(first, second, MASSES.subtract)

    def minimum(self, first: Measure, second: Measure) -> Measure:
        return atom_by_atom(first, second, MASSES.minimum)

    def maximum(self, first: Measure, second: Measure) -> Measure:
        return atom_by_atom(first, second, MASSES.maximum)

    def scale(self, factor: Any, value: Measure, factors: Carrier) -> Measure:
        return value.scaled(MASSES.cast(factor, factors))

    def call(self, value: Measure, argument: Members) -> Extended:
        return value.mass(argument)


measures = lru_cache(maxsize=256)(Measures)
meaning(sorts.Measure)(lambda points: measures(points))
