"""Functions between real spaces: in each coordinate, one family of profiles."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.sorts.calculus.demands import Demands, demands_on
from lemmalab.witnesses.domains.sorts.calculus.profiles import (
    EXTREME,
    FAMILIES,
    QUADRATIC,
    Family,
    Knobs,
    polynomial,
)
from lemmalab.witnesses.domains.sorts.functions import SHAPERS
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import remembering
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.library.calculus.analysis.expressions import at
from lemmalab.witnesses.library.calculus.maps import is_line, is_real_space
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.numbers import NONNEGATIVE_REALS, Blocks
from lemmalab.witnesses.symbolic.nodes import Node, constant

_FAMILIES_BY_DIMENSION = {1: len(FAMILIES) + 3, 2: 4}
_FEWEST_FAMILIES = 2
"""What the later families show, they show on the line too."""
_BENT_COORDINATES, _COUPLED_COORDINATES = 2, 3
"""Further coordinates enter as squares, and in no product."""
_PATCHED_PLACE = 3
_AFFINE, _COUPLED = Family(polynomial(1)), Family(polynomial(2))


def _real_function(carrier: Functions, choices: Choices, name: str) -> Function | None:
    source, target = carrier.source, carrier.target
    if isinstance(source, Functions) and isinstance(source.source, Blocks):
        raise Impossible
    if not all(is_line(space) or is_real_space(space) for space in (source, target)):
        return None
    demands, (_, variables) = demands_on(name, choices.goal), source.generic()
    family = choices.option(f"kind of {name}", _families(demands, len(variables), len(target.kinds())))
    if family is None:
        return None
    choices.shapes.add("real functions that are polynomial, piecewise, exponential, periodic or singular")
    centre = [0] * len(variables) if demands.centre is None else source.coordinates(evaluated(demands.centre))
    offsets = [x - place for x, place in zip(variables, centre, strict=True)]
    floor, ceiling = (None if end is None else constant(evaluated(end)) for end in demands.terms[:2])
    knobs = Knobs(choices, name, demands.centre is not None, (floor, ceiling))
    entries = [_entry(family, knobs.part(place), offsets) for place in range(len(target.kinds()))]

    def function(argument: Any) -> Any:
        point = dict(zip(variables, source.coordinates(argument), strict=True))
        value = target.assembled(scalars.plain(at(entry, point)) for entry in entries)
        return scalars.absolute(value) if target is NONNEGATIVE_REALS else value

    return remembering(function)


def _families(demands: Demands, dimension: int, entries: int) -> Sequence[Family | None]:
    """None stands for a function that is constant but at a few points."""
    if not (dimension and entries):
        return [QUADRATIC]
    fitting: list[Family | None] = [
        family
        for family in FAMILIES
        if family.order >= demands.order and (family.can_bend or not demands.is_bent)
    ]
    if demands.order < 0:
        fitting.insert(_PATCHED_PLACE, None)
    if dimension > 1:
        fitting.insert(1, _COUPLED)
    if demands.floor is not None and demands.ceiling is not None and demands.order <= EXTREME.order:
        fitting.insert(1 + (dimension > 1), EXTREME)
    if entries > 1:
        fitting.insert(0, _AFFINE)
    return fitting[: _FAMILIES_BY_DIMENSION.get(dimension, _FEWEST_FAMILIES)]


def _entry(family: Family, knobs: Knobs, offsets: Sequence[Node]) -> Node:
    total = knobs("level")
    for place, offset in enumerate(offsets):
        own = family if place < _BENT_COORDINATES or family is _AFFINE else QUADRATIC
        total += own.profile(knobs.part(place), offset)
    for i, j in combinations(range(len(offsets[:_COUPLED_COORDINATES])), 2) if family is _COUPLED else ():
        total += knobs(f"x{i} x{j}") * (offsets[i] * offsets[j])
    return total


SHAPERS.append(_real_function)
