"""What every measure can do, and the measures that are made of others.

A new kind of measure gives `lower_integral` and `real_integral`. The other methods follow from those,
and it overrides the ones that it can do better. Functions may be called at points that hold unknowns.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import EXTENDED_NONNEGATIVE, Extended, ExtendedNumbers
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.numbers.effort import NoMethod

Function: TypeAlias = Callable[[Any], Any]
Predicate: TypeAlias = Callable[[Any], Prop]
RealFunction: TypeAlias = Callable[[Any], Scalar]
Density: TypeAlias = Callable[[Any], Extended]

MASSES = EXTENDED_NONNEGATIVE
ZERO, ONE = Extended(0), Extended(1)
NOT_INTEGRABLE = "the integral of a function that is not integrable = 0"


class Unseparated(Carrier):
    """A space whose σ-algebra is too coarse to tell all points apart."""


def check_separated(points: Carrier) -> None:
    """Most meanings take single points to be measurable, also in the types that this one is made of."""
    if points.involves(Unseparated):
        raise NoMethod(f"this has no meaning here on {points.name}")


class Atom(NamedTuple):
    point: Any
    weight: Extended
    is_charged: Prop
    """Whether the weight is positive, which a shape may know where the weight does not show it."""


class Mean(NamedTuple):
    """The integral of a real function, which has a meaning where it `exists`."""

    value: Scalar
    exists: Prop


class Measure:
    def __init__(self, points: Carrier) -> None:
        check_separated(points)
        self.points = points

    def lower_integral(self, function: Density) -> Extended:
        """∫⁻, of a function into ℝ≥0∞."""
        raise NotImplementedError

    def real_integral(self, function: RealFunction) -> Scalar:
        """Of a real function. It is used only where `is_integrable` holds."""
        raise NotImplementedError

    def is_integrable(self, function: RealFunction) -> Prop:
        return self.lower_integral(lambda x: Extended(scalars.absolute(function(x)))).is_finite

    def mean(self, function: RealFunction) -> Mean:
        exists = self.is_integrable(function)
        return Mean(0 if exists is False else self.real_integral(function), exists)

    def mass(self, members: Members) -> Extended:
        return self.lower_integral(indicator(members))

    def total(self) -> Extended:
        return self.mass(Members(self.points, lambda _: True))

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return self.mass(Members(self.points, lambda x: deny(predicate(x)))).is_zero

    def is_sigma_finite(self) -> Prop:
        if (is_finite := self.total().is_finite) is not True:
            raise NoMethod("cannot tell whether a measure is σ-finite")
        return is_finite

    def is_measurable(self, function: Function, values: Carrier) -> Prop:
        """Almost everywhere. On the standard σ-algebras, every function that can be written here is."""
        return True

    def atoms(self) -> Sequence[Atom]:
        """Of a measure that sits on finitely many points. A point may come more than once."""
        raise NoMethod("a measure is not known to sit on finitely many points")

    def coincides(self, other: Measure) -> Prop | None:
        """Whether the two are equal, where this kind of measure has its own way to tell."""
        return None

    def restricted(self, members: Members) -> Measure:
        return self.weighted(indicator(members))

    def weighted(self, density: Density) -> Measure:
        return Weighted(self, density)

    def scaled(self, factor: Extended) -> Measure:
        image = self.weighted(lambda _: factor)
        return Scaled(self, factor) if isinstance(image, Weighted) else image

    def mapped(self, function: Function, values: Carrier) -> Measure:
        return Mapped(self, function, values)

    def mixed(self, kernel: Callable[[Any], Measure], values: Carrier) -> Measure:
        """`bind`."""
        return Mixture(self, kernel, values)


def indicator(members: Predicate) -> Density:
    return lambda x: Extended(scalars.choose(members(x), 1, 0))


def integrable(measure: Measure, function: Function, values: Carrier) -> Prop:
    """Of a function into any space with finitely many real coordinates, or into ℝ≥0∞."""
    if isinstance(values, ExtendedNumbers):
        if values is not MASSES:
            raise values.lacks("integrability")
        return both(measure.is_measurable(function, values), measure.lower_integral(function).is_finite)
    is_measurable = measure.is_measurable(function, values)
    return is_measurable is not False and both(
        is_measurable, all_of(map(measure.is_integrable, coordinate_functions(function, values)))
    )


def integral(measure: Measure, function: Function, values: Carrier) -> Any:
    """The Bochner integral."""
    is_integrable, parts = measure.is_measurable(function, values), []
    for coordinate in coordinate_functions(function, values):
        if is_integrable is not False:
            part, exists = measure.mean(coordinate)
            is_integrable = both(is_integrable, exists)
            parts.append(part)
    if is_integrable is False:
        current().junk(NOT_INTEGRABLE)
        return values.assembled(iter([0] * len(values.kinds())))
    return values.assembled(iter([scalars.choose(is_integrable, part, 0) for part in parts]))


def coordinate_functions(function: Function, values: Carrier) -> list[RealFunction]:
    coordinates = remembering(lambda x: values.coordinates(function(x)))

    def at(place: int) -> RealFunction:
        return lambda x: coordinates(x)[place]

    return [at(place) for place in range(len(values.kinds()))]


class Weighted(Measure):
    """`withDensity`. Where the density is plainly 0, a function is not asked for its value."""

    def __init__(self, base: Measure, density: Density) -> None:
        super().__init__(base.points)
        self.base, self.density = base, remembering(density)

    def _times(self, function: RealFunction) -> RealFunction:
        def product(x: Any) -> Scalar:
            factor = self.density(x).real
            return 0 if factor == 0 else scalars.multiply(factor, function(x))

        return product

    def lower_integral(self, function: Density) -> Extended:
        return self.base.lower_integral(
            lambda x: ZERO if self.density(x) == ZERO else MASSES.multiply(self.density(x), function(x))
        )

    def real_integral(self, function: RealFunction) -> Scalar:
        return self.base.real_integral(self._times(function))

    def is_integrable(self, function: RealFunction) -> Prop:
        def is_harmless(x: Any) -> Prop:
            is_finite = self.density(x).is_finite
            return is_finite is True or either(is_finite, scalars.equal(function(x), 0))

        return both(self.base.almost_everywhere(is_harmless), self.base.is_integrable(self._times(function)))

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        def holds(x: Any) -> Prop:
            is_null = self.density(x).is_zero
            return is_null is True or either(is_null, predicate(x))

        return self.base.almost_everywhere(holds)

    def is_sigma_finite(self) -> Prop:
        is_finite = self.base.almost_everywhere(lambda x: self.density(x).is_finite)
        return both(self.base.is_sigma_finite(), is_finite) is True or super().is_sigma_finite()

    def atoms(self) -> Sequence[Atom]:
        atoms = ((atom, self.density(atom.point)) for atom in self.base.atoms())
        return [
            Atom(atom.point, MASSES.multiply(atom.weight, factor), is_charged)
            for atom, factor in atoms
            if (is_charged := both(atom.is_charged, factor.is_positive)) is not False
        ]


class Scaled(Weighted):
    def __init__(self, base: Measure, factor: Extended) -> None:
        super().__init__(base, lambda _: factor)
        self.factor = factor

    def mass(self, members: Members) -> Extended:
        return MASSES.multiply(self.factor, self.base.mass(members))


class Mapped(Measure):
    """The image of a measure under a measurable function."""

    def __init__(self, base: Measure, function: Function, points: Carrier) -> None:
        super().__init__(points)
        self.base, self.function = base, function

    def lower_integral(self, function: Density) -> Extended:
        return self.base.lower_integral(lambda x: function(self.function(x)))

    def real_integral(self, function: RealFunction) -> Scalar:
        return self.base.real_integral(lambda x: function(self.function(x)))

    def is_integrable(self, function: RealFunction) -> Prop:
        return self.base.is_integrable(lambda x: function(self.function(x)))

    def mean(self, function: RealFunction) -> Mean:
        return self.base.mean(lambda x: function(self.function(x)))

    def mass(self, members: Members) -> Extended:
        return self.base.mass(Members(self.base.points, lambda x: members(self.function(x))))

    def total(self) -> Extended:
        return self.base.total()

    def mapped(self, function: Function, values: Carrier) -> Measure:
        """In one step, as the base may know the law of the result."""
        return self.base.mapped(lambda x: function(self.function(x)), values)

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return self.base.almost_everywhere(lambda x: predicate(self.function(x)))

    def atoms(self) -> Sequence[Atom]:
        return [atom._replace(point=self.function(atom.point)) for atom in self.base.atoms()]


class Mixture(Measure):
    """Draw a point from the base, and then one from its kernel. Integrals are iterated ones."""

    def __init__(self, base: Measure, kernel: Callable[[Any], Measure], points: Carrier) -> None:
        super().__init__(points)
        self.base, self.kernel = base, remembering(kernel)

    def lower_integral(self, function: Density) -> Extended:
        return self.base.lower_integral(lambda x: self.kernel(x).lower_integral(function))

    def real_integral(self, function: RealFunction) -> Scalar:
        return self.base.real_integral(lambda x: self.kernel(x).real_integral(function))

    def total(self) -> Extended:
        return self.base.lower_integral(lambda x: self.kernel(x).total())

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return self.base.almost_everywhere(lambda x: self.kernel(x).almost_everywhere(predicate))


class Sum(Measure):
    def __init__(self, points: Carrier, parts: Sequence[Measure]) -> None:
        super().__init__(points)
        self.parts = parts

    def lower_integral(self, function: Density) -> Extended:
        total: Extended = MASSES.total(part.lower_integral(function) for part in self.parts)
        return total

    def real_integral(self, function: RealFunction) -> Scalar:
        return scalars.total(part.real_integral(function) for part in self.parts)

    def is_integrable(self, function: RealFunction) -> Prop:
        return all_of(part.is_integrable(function) for part in self.parts)

    def mass(self, members: Members) -> Extended:
        total: Extended = MASSES.total(part.mass(members) for part in self.parts)
        return total

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        return all_of(part.almost_everywhere(predicate) for part in self.parts)

    def is_sigma_finite(self) -> Prop:
        return all_of(part.is_sigma_finite() for part in self.parts)

    def atoms(self) -> Sequence[Atom]:
        return [atom for part in self.parts for atom in part.atoms()]
