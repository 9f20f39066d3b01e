"""Functions between real spaces: in each coordinate, one family of profiles."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from typing import Any

from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.domain import shape
from lemmalab.witnesses.domains.sorts.calculus.demands import Demands, demands_on, is_claimed_of_all
from lemmalab.witnesses.domains.sorts.calculus.interpolation import (
    INTERPOLATED,
    can_interpolate,
    interpolating,
)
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
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.analysis.expressions import at, polynomial_at
from lemmalab.witnesses.library.calculus.classes.traits import HAS_TRAIT
from lemmalab.witnesses.library.calculus.maps import is_line, is_real_space
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, NONNEGATIVE_REALS, RATIONALS, REALS, Blocks
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.symbolic.nodes import Node, constant

_FAMILIES_BY_DIMENSION = {1: len(FAMILIES) + 3, 2: 4}
_FEWEST_FAMILIES = 2
"""What the later families show, they show on the line too."""
_BENT_COORDINATES, _COUPLED_COORDINATES = 2, 3
"""Further coordinates enter as squares, and in no product."""
_PATCHED_PLACE = 3
_AFFINE, _COUPLED = Family(polynomial(1)), Family(polynomial(2))


def _real_function(carrier: Functions, choices: Choices, name: str) -> Function | None:
    """A function of several arguments is shaped as one of all their coordinates."""
    sources, target = [carrier.source], carrier.target
    while type(target) is Functions and _has_coordinates(target.source):
        sources, target = [*sources, target.source], target.target
    if any(isinstance(space, Functions) and isinstance(space.source, Blocks) for space in sources):
        raise Impossible
    if not all(map(_has_coordinates, (*sources, target))):
        return None
    demands = demands_on(name, choices.goal) if len(sources) == 1 else Demands()
    variables = [x for source in sources for x in source.generic()[1]]
    strict = demands_on(name, choices.goal, is_strict=True)
    is_offered = _is_marked(name, choices) and can_interpolate(carrier, strict)
    if is_offered and choices.option(INTERPOLATED, (False, True)):
        return interpolating(carrier, choices, name, strict)
    family = choices.option(f"kind of {name}", _families(demands, len(variables), len(target.kinds())))
    if family is None:
        return None
    choices.shapes.add("real functions that are polynomial, piecewise, exponential, periodic or singular")
    centre = (
        [0] * len(variables) if demands.centre is None else sources[0].coordinates(evaluated(demands.centre))
    )
    offsets = [x - place for x, place in zip(variables, centre, strict=True)]
    floor, ceiling = (
        None if end is None else constant(evaluated(end)) for end in (demands.floor, demands.ceiling)
    )
    height = (
        choices.option(f"{name} is plain", (1, None, -1)) if is_claimed_of_all(name, choices.goal) else None
    )
    knobs = Knobs(choices, name, demands.centre is not None, (floor, ceiling), demands.order == 2, height)
    entries = [_entry(family, knobs.part(place), offsets) for place in range(len(target.kinds()))]

    def given(coordinates: Sequence[Scalar], rest: Sequence[Carrier]) -> Any:
        if rest:
            return remembering(lambda x: given([*coordinates, *rest[0].coordinates(x)], rest[1:]))
        point = dict(zip(variables, coordinates, strict=True))
        value = target.assembled(scalars.plain(at(entry, point)) for entry in entries)
        return scalars.absolute(value) if target is NONNEGATIVE_REALS else value

    function: Function = given([], sources)
    return function


def _is_marked(name: str, choices: Choices) -> bool:
    """Whether some hypothesis gives it a class that an interpolant can be shown to have."""
    parts = choices.goal.parts if choices.goal else ()
    return any(part.is_a(HAS_TRAIT) and name in part.free for _, part in parts)


def _has_coordinates(space: Carrier) -> bool:
    return is_line(space) or is_real_space(space)


def _families(demands: Demands, dimension: int, entries: int) -> Sequence[Family | None]:
    """None stands for a function that is constant but at a few points."""
    if not (dimension and entries):
        return [QUADRATIC]
    is_tame = demands.floor is not None and demands.ceiling is not None
    fitting: list[Family | None] = [
        family
        for family in FAMILIES
        if not (is_tame and family.is_wild)
        if (2 if family.has_arcs else family.order) >= demands.order and (family.can_bend or not demands.bend)
    ]
    if demands.order < 0:
        fitting.insert(_PATCHED_PLACE, None)
    if dimension > 1:
        fitting.insert(1, _COUPLED)
    if is_tame and demands.order <= 2:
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


def _polynomial(carrier: Functions, choices: Choices, name: str) -> Function | None:
    """On ℤ and ℚ, where functional equations have such solutions."""
    target = carrier.target
    if carrier.source not in (INTEGERS, RATIONALS) or target not in (carrier.source, RATIONALS, REALS):
        return None
    degree = choices.option(f"degree of {name}", (1, None, 2, 3))
    if degree is None:
        return None
    choices.shapes.add("polynomials of degree up to 3")
    terms = tuple(constant(shape(target, choices, f"{name} x^{k}")) for k in range(degree + 1))
    return lambda x: scalars.plain(polynomial_at(terms, x))


def _holomorphic(carrier: Functions, choices: Choices, name: str) -> Function | None:
    """From ℂ to ℂ. The functions of two real variables take turns with these."""
    if not (carrier.source is carrier.target is COMPLEXES):
        return None
    degree = choices.option(f"degree of {name}", (1, None, 2, 3))
    if degree is None:
        return None
    choices.shapes.add("complex polynomials of degree up to 3")
    terms = [shape(COMPLEXES, choices, f"{name} z^{k}") for k in range(degree, -1, -1)]
    return remembering(
        lambda z: reduce(lambda value, term: COMPLEXES.add(COMPLEXES.multiply(value, z), term), terms)
    )


SHAPERS += [_holomorphic, _real_function, _polynomial]
