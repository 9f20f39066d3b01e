"""Measures, mass functions and kernels.

[w0, w1, …]                  a weight for each point of a finite type
{"atoms": [[x, w], …]}       weights at some points
{"gaussian": [m, v]}         a named law, by its parameters
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.domain import (
    SPECIAL_DOMAINS,
    Domain,
    Point,
    Raw,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.domains.sorts.measures.demands import demands_of
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import deny
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import TOP, Extended
from lemmalab.witnesses.library.carriers.numbers import NATURALS, REALS, Blocks, Numbers, indices
from lemmalab.witnesses.library.measures.atomic import Atomic, Measures, as_atomic, measures
from lemmalab.witnesses.library.measures.coarse import Coarse, Glued
from lemmalab.witnesses.library.measures.integrals import is_probability
from lemmalab.witnesses.library.measures.kernels import Kernel, Kernels
from lemmalab.witnesses.library.measures.laws.counts import Geometric, Poisson
from lemmalab.witnesses.library.measures.laws.law import Gaussian, Law
from lemmalab.witnesses.library.measures.laws.line import Gamma, Pareto, TwoIntervals, Uniform
from lemmalab.witnesses.library.measures.laws.named import LAWS, Bundled
from lemmalab.witnesses.library.measures.measure import MASSES, ONE, Atom, Measure
from lemmalab.witnesses.library.measures.signed import Signed, SignedMeasures

_MAX_LISTED = 16
_ATOM_COUNTS = (2, 1, 3, 4, 5)
NAMED_LAWS: dict[Carrier, Sequence[Law]] = {
    REALS: (Pareto(1, 1), Pareto(1, 2), Gaussian(0, 1), Gamma(1, 1), Pareto(1, 3), Uniform(0, 1)),
    NATURALS: (Geometric(Fraction(1, 2)), Poisson(1)),
}
"""With no mean, no variance, all exponential moments, some of them, no third moment, and bounded."""


_WITH_A_DENSITY: Sequence[type[Law]] = (Uniform, TwoIntervals, Gamma, Gaussian, Pareto)


def chances(choices: Choices, name: str, count: int) -> list[Scalar]:
    """Positive, and with the sum 1."""
    if not count:
        raise Impossible
    free = [choices.positive(f"{name} weight {place}") for place in range(count - 1)]
    last = scalars.subtract(1, scalars.total(free))
    choices.require(scalars.below(0, last))
    return [*free, last]


def by_chances(points: Carrier, support: Sequence[Any], weights: Sequence[Scalar]) -> Atomic:
    return Atomic(points, (Atom(x, Extended(w), True) for x, w in zip(support, weights, strict=True)), ONE)


def _support(points: Carrier, choices: Choices, name: str) -> Sequence[Any]:
    elements = points.elements()
    if isinstance(points, Blocks):
        raise Impossible
    if elements is not None and len(elements) <= _MAX_LISTED:
        # One null point shows most slips with "almost everywhere", and two let supports lie apart.
        left_out = [
            (),
            *((x,) for x in range(len(elements))),
            *((x, x + 1) for x in range(len(elements) - 1)),
        ]
        null = choices.option(f"null points of {name}", left_out)
        return [x for place, x in enumerate(elements) if place not in null]
    count = choices.size(f"atoms of {name}", _ATOM_COUNTS)
    choices.sizes.append(count)
    if points is NATURALS and not choices.option(f"{name} lies far out", (False, True)):
        return range(count)
    support = [shape(points, choices, f"{name} atom {place}") for place in range(count)]
    for earlier, later in combinations(support, 2):
        is_ordered = isinstance(points, Numbers)
        choices.require(points.below(earlier, later) if is_ordered else deny(points.equal(earlier, later)))
    return support


def _atomless(choices: Choices, name: str) -> Law:
    """Its parameters are unknowns, so that hypotheses on its support or its moments can be solved."""
    choices.shapes.add("laws with a density, by their parameters")
    kind = choices.option(f"density of {name}", _WITH_A_DENSITY)
    if kind is Pareto:
        return Pareto(choices.positive(f"{name} least value"), choices.option(f"tail of {name}", (1, 2, 3)))
    if kind is Gamma:
        return Gamma(choices.option(f"shape of {name}", (1, 2)), choices.positive(f"{name} rate"))
    law = kind(*(choices.real(f"{name} parameter {place}") for place in range(kind.parameter_count)))
    choices.require(law.are_parameters_valid())
    return law


def measure_shape(
    points: Carrier, choices: Choices, name: str, *, is_normal: bool, is_finite: bool
) -> Measure:
    choices.shapes.add("measures on a few atoms")
    if (law := choices.option(f"law of {name}", (None, *NAMED_LAWS.get(points, ())))) is not None:
        choices.shapes.add("named laws, heavy tails among them")
        choices.is_extra = True
        return law
    support = _support(points, choices, name)
    if is_normal:
        return by_chances(points, support, chances(choices, name, len(support)))
    infinite = choices.option(f"infinite atom of {name}", (None, *range(0 if is_finite else len(support))))
    weights = (
        TOP if place == infinite else Extended(choices.positive(f"{name} weight {place}"))
        for place in range(len(support))
    )
    return Atomic(points, (Atom(x, weight, True) for x, weight in zip(support, weights, strict=True)))


@domain_for(Measures)
class MeasureDomain(Domain[Measures]):
    def shape(self, choices: Choices, name: str) -> Measure:
        variable = re.split(r"[ (\[]", name)[0]
        demands = choices.goal and demands_of(choices.goal)
        is_normal = bool(demands and variable in demands.probabilities)
        is_finite = bool(demands and variable in demands.finite)
        if demands and variable in demands.atomless and self.carrier.points is REALS:
            return _atomless(choices, name)
        return measure_shape(self.carrier.points, choices, name, is_normal=is_normal, is_finite=is_finite)

    def write(self, value: Measure, point: Point) -> Raw:
        points = self.carrier.points
        if isinstance(value, Law):
            return {value.name: [write(REALS, parameter, point) for parameter in value.parameters]}
        if (elements := points.elements()) is not None and len(elements) <= _MAX_LISTED:
            return [write(MASSES, as_atomic(value).mass_at(x), point) for x in elements]
        return {
            "atoms": [[write(points, a.point, point), write(MASSES, a.weight, point)] for a in value.atoms()]
        }

    def read(self, raw: Raw, point: Point) -> Measure:
        points = self.carrier.points
        if isinstance(raw, dict) and len(raw) == 1 and (name := next(iter(raw))) in LAWS:
            return self._read_law(LAWS[name], raw[name], point)
        if isinstance(raw, list | tuple) and (elements := points.elements()) is not None:
            weights = list(zip(elements, listed(raw, len(elements)), strict=True))
        else:
            pairs = (listed(pair, 2) for pair in listed(table(raw, "atoms")[0]))
            weights = [(read(points, x, point), weight) for x, weight in pairs]
        measure = Atomic.of(points, ((x, read(MASSES, weight, point)) for x, weight in weights))
        measure.known_total = ONE if is_probability(measure) is True else None
        return measure

    def _read_law(self, kind: type[Law], raw: Raw, point: Point) -> Law:
        if kind.on is not self.carrier.points:
            raise InputError(f"a {kind.name} law lives on {kind.on.name}, not on {self.carrier.points.name}")
        law = kind(*(read(REALS, value, point) for value in listed(raw, kind.parameter_count)))
        if law.are_parameters_valid() is not True:
            raise InputError(f"the parameters {raw} give no {kind.name} law")
        return law


class CoarseDomain(Domain[Measures]):
    """A weight for the two glued points together, and then one for each other point."""

    def __init__(self, carrier: Measures, points: Glued) -> None:
        super().__init__(carrier)
        self.points, self.cells = points, measures(indices(points.size - 1))

    def shape(self, choices: Choices, name: str) -> Coarse:
        choices.is_extra = True
        return Coarse(self.points, shape(self.cells, choices, name))

    def write(self, value: Coarse, point: Point) -> Raw:
        return write(self.cells, value.cells, point)

    def read(self, raw: Raw, point: Point) -> Coarse:
        return Coarse(self.points, read(self.cells, raw, point))


def _on_glued_points(carrier: Carrier) -> CoarseDomain | None:
    if isinstance(carrier, Measures) and isinstance(carrier.points, Glued):
        return CoarseDomain(carrier, carrier.points)
    return None


SPECIAL_DOMAINS.append(_on_glued_points)


def read_probability(points: Carrier, raw: Raw, point: Point) -> Measure:
    measure: Measure = read(measures(points), raw, point)
    if is_probability(measure) is not True:
        raise InputError("the weights must add up to 1")
    return measure


@domain_for(Bundled)
class BundledDomain(Domain[Bundled]):
    def shape(self, choices: Choices, name: str) -> Measure:
        is_normal = self.carrier.is_normal
        return measure_shape(self.carrier.points, choices, name, is_normal=is_normal, is_finite=True)

    def write(self, value: Measure, point: Point) -> Raw:
        return write(measures(self.carrier.points), value, point)

    def read(self, raw: Raw, point: Point) -> Measure:
        if self.carrier.is_normal:
            return read_probability(self.carrier.points, raw, point)
        measure: Measure = read(measures(self.carrier.points), raw, point)
        if measure.total().is_finite is not True:
            raise InputError("the weights must be finite")
        return measure


@domain_for(SignedMeasures)
class SignedDomain(Domain[SignedMeasures]):
    """The measure that is added, and the one that is subtracted."""

    def __init__(self, carrier: SignedMeasures) -> None:
        super().__init__(carrier)
        self.finite = BundledDomain(Bundled("FiniteMeasure", carrier.points))

    def shape(self, choices: Choices, name: str) -> Signed:
        return Signed(*(self.finite.shape(choices, f"{name} {part}") for part in Signed._fields))

    def write(self, value: Signed, point: Point) -> Raw:
        return {part: self.finite.write(measure, point) for part, measure in value._asdict().items()}

    def read(self, raw: Raw, point: Point) -> Signed:
        return Signed(*(self.finite.read(part, point) for part in table(raw, *Signed._fields)))


@domain_for(Kernels)
class KernelDomain(Domain[Kernels]):
    def shape(self, choices: Choices, name: str) -> Kernel:
        kernel: Kernel = shape(self.carrier.functions, choices, name)
        return kernel

    def write(self, value: Kernel, point: Point) -> Raw:
        return write(self.carrier.functions, value, point)

    def read(self, raw: Raw, point: Point) -> Kernel:
        kernel: Kernel = read(self.carrier.functions, raw, point)
        return kernel
