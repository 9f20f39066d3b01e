"""The shapes of a matrix: entry by entry, and in a family that meets its hypotheses by construction.

Which family that is, is found by trial and not by reading the hypotheses, so that it does not matter how
they are spelled. A family is offered if its members meet a hypothesis that plain matrices do not.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from lemmalab.statements.core.definitions import declarations_in, notions_in
from lemmalab.statements.core.terms import Notion, Term
from lemmalab.statements.mathlib import linear, linear_maps, matrices as notions
from lemmalab.statements.mathlib.discrete.maps import Bijective, Injective, Surjective
from lemmalab.statements.mathlib.limits import Tendsto
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, read, write
from lemmalab.witnesses.domains.sorts.functions import FunctionDomain
from lemmalab.witnesses.domains.sorts.linear.families import (
    FAMILIES,
    SINGULAR_VALUES,
    Family,
    Request,
    cycles,
)
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import leaning
from lemmalab.witnesses.grounding.run import NeedsValue, OutOfWork, Run, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, Blocks
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.maps import LinearMaps
from lemmalab.witnesses.library.linear.matrices import Matrices
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Kind

_LARGEST_IN_A_FAMILY, _LARGEST_ENUMERATED = 6, 4
_WORK_OF_A_TRIAL = 20_000
_ON_RANKS = {
    *(linear_maps.kernel, linear_maps.range_of, linear_maps.eigenspace, linear_maps.subspace_image),
    *(
        linear_maps.subspace_preimage,
        linear_maps.Eigenvalues,
        notions.rank,
        notions.spectrum,
        notions.IsNilpotent,
        notions.IsIrreducible,
        notions.IsPrimitive,
    ),
    *(Injective, Surjective, Bijective, Tendsto),
}
"""Their statements fail on matrices with coincidences, which floats do not find."""
_ENTRYWISE, _PLAIN, _TURNED, _CYCLES = "entrywise", "plain", "turned", "cycles"


@lru_cache(maxsize=256)
def notions_of(goal: Goal) -> frozenset[Notion]:
    terms = [goal.claim, *(part for _, part in goal.parts)]
    terms += [content for declared in declarations_in(*terms) for content in declared.contents]
    return frozenset(notion for term in terms for notion in notions_in(term))


class _Generic(Choices):
    """Its numbers have no coincidences. The same seed with the other `sign` gives their negatives."""

    def __init__(self, sign: int) -> None:
        super().__init__({}, {})
        self._sign, self._random = sign, random.Random(0)

    def _unknown(self, name: str, kind: Kind, *, is_signed: bool = True) -> Scalar:
        size = Fraction(self._random.randrange(1, 40), 17)
        return size * self._sign * self._random.choice((1, -1)) if is_signed else size


def _holding(parts: Sequence[Term], name: str, build: Callable[[Choices], Any]) -> frozenset[Term]:
    """The hypotheses that hold on two members. They are tried apart from the search and its work."""
    outer, run = current(), Run(_WORK_OF_A_TRIAL)
    run.lookup, run.samples, run.by_witness = outer.lookup, outer.samples, outer.by_witness
    try:
        with run.active():
            members = [build(_Generic(sign)) for sign in (1, -1)]
            return frozenset(p for p in parts if all(leaning(evaluated(p, {name: x})) for x in members))
    except (Impossible, NeedsValue, NoMethod, OutOfWork, Undecided):
        return frozenset()


@lru_cache(maxsize=1024)
def _fitting(goal: Goal, name: str, carrier: Matrices | LinearMaps) -> list[Family]:
    """Those that meet the most. A member of a list of matrices, such as A(0), is tried as all of them."""
    own, *places = name.split("(")
    variable = next((variable for variable in goal.variables if variable.name == own), None)
    if variable is None or not all(place.removesuffix(")").isdigit() for place in places):
        return []
    parts = [part for _, part in goal.parts if own in part.free and part.free.keys() <= variable.free.keys()]
    square = carrier.matrices if isinstance(carrier, LinearMaps) else carrier

    def holding(build: Callable[[Choices], Function]) -> frozenset[Term]:
        def value(choices: Choices) -> Any:
            found: Any = (
                carrier.of_matrix(build(choices)) if isinstance(carrier, LinearMaps) else build(choices)
            )
            for _ in places:
                found = _constantly(found)
            return found

        return _holding(parts, own, value) if parts else frozenset()

    def of_family(family: Family) -> frozenset[Term]:
        return holding(lambda choices: family.build(Request(square, choices, name, is_turned=True)))

    plain = holding(lambda choices: FunctionDomain(square).shape(choices, name))
    met: dict[frozenset[Term], Family] = {}
    for family in FAMILIES if len(plain) < len(parts) else ():
        if square.rows.size == square.columns.size or not family.is_square:
            met.setdefault(of_family(family) - plain, family)
    return [family for some, family in met.items() if some and not any(some < other for other in met)]


def _constantly(value: Any) -> Function:
    return lambda _: value


def _small_whole_numbers(square: Matrices, choices: Choices, name: str) -> Function:
    choices.shapes.add("matrices of small whole numbers")
    return square.of_rows(
        [
            [
                square.entries.of_number(choices.option(f"{name} entry {i} {j}", (0, 1, -1, 2)))
                for j in range(len(square.columns.listed()))
            ]
            for i in range(len(square.rows.listed()))
        ]
    )


def _matrix_shape(carrier: Matrices | LinearMaps, choices: Choices, name: str) -> Function:
    """All the matrices of a goal take the same form, or their combinations would crowd out larger sizes."""
    square, goal = carrier.matrices if isinstance(carrier, LinearMaps) else carrier, choices.goal
    sides = square.rows, square.columns
    sizes = [0 if isinstance(side, Blocks) else len(side.elements() or ()) for side in sides]
    is_plain = (
        not min(sizes) or not 1 < max(sizes) <= _LARGEST_IN_A_FAMILY or any(map(current().blocks.get, sizes))
    )
    if goal is None or is_plain or square.entries not in (REALS, RATIONALS, COMPLEXES):
        return FunctionDomain(square).shape(choices, name)
    families, used = _fitting(goal, name, carrier), notions_of(goal)
    is_measured = notions.spectral_norm in used or (square is not carrier and linear.norm in used)
    has_coincidences = not used.isdisjoint(_ON_RANKS)
    if families and all(family.is_linear for family in families):
        forms = [_ENTRYWISE, *[_CYCLES] * (sizes[0] == sizes[1]), *[_PLAIN] * has_coincidences, _TURNED]
        # The solver needs no help with two states, and more forms there would crowd out the third.
        is_easy = max(sizes) == 2 and not has_coincidences
        form = _ENTRYWISE if is_easy else choices.option("form of the stochastic matrices", forms)
    elif families:
        form = choices.option("form of the special matrices", (_PLAIN, _ENTRYWISE, _TURNED))
    elif is_measured:
        families, form = (
            [SINGULAR_VALUES],
            choices.option("form of the measured matrices", (_ENTRYWISE, _TURNED)),
        )
    else:
        form = _ENTRYWISE
    if form == _CYCLES:
        return cycles(Request(square, choices, name, is_turned=False))
    if form != _ENTRYWISE:
        family = choices.option(f"family of {name}", families)
        choices.shapes.add(family.words)
        return family.build(Request(square, choices, name, is_turned=form == _TURNED))
    is_discrete = max(sizes) <= _LARGEST_ENUMERATED and has_coincidences
    if is_discrete and choices.option("matrices of small whole numbers", (False, True)):
        return _small_whole_numbers(square, choices, name)
    return FunctionDomain(square).shape(choices, name)


@domain_for(Matrices)
class MatrixDomain(FunctionDomain):
    carrier: Matrices

    def shape(self, choices: Choices, name: str) -> Function:
        return _matrix_shape(self.carrier, choices, name)


@domain_for(LinearMaps)
class LinearMapDomain(Domain[LinearMaps]):
    """It is written as its matrix in the standard bases."""

    def shape(self, choices: Choices, name: str) -> Function:
        return self.carrier.of_matrix(_matrix_shape(self.carrier, choices, name))

    def write(self, value: Function, point: Point) -> Raw:
        return write(self.carrier.matrices, self.carrier.matrix(value), point)

    def read(self, raw: Raw, point: Point) -> Function:
        return self.carrier.of_matrix(read(self.carrier.matrices, raw, point))
