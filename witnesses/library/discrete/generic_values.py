"""Sets, lists and sequences that are made of finitely many unknowns, so that z3 can decide a quantifier."""

import math
from collections.abc import Sequence
from itertools import combinations

from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.discrete import lists
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier, remembering
from lemmalab.witnesses.grounding.guards import NARROWERS, SORT_NARROWERS
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import Numbers, indices
from lemmalab.witnesses.library.discrete.carriers.sequences import Items, Lists
from lemmalab.witnesses.symbolic.nodes import Node

_MAX_GENERIC, _MAX_TERMS = 4, 12
"""Members of a set, and terms of a list or a sequence, that are all unknown."""


class _FewMembers(Sets):
    def __init__(self, finsets: Sets, count: int) -> None:
        super().__init__(finsets.points, is_finite=True)
        self.count = count

    def elements(self) -> Sequence[Members] | None:
        points = self.points.elements() if self.count else ()
        if points is None or math.comb(len(points), self.count) > MAX_ELEMENTS:
            return None
        return [self.of(part) for part in combinations(points, min(self.count, len(points) + 1))]

    def generic(self) -> tuple[Members, list[Node]]:
        if self.count > _MAX_GENERIC or not isinstance(self.points, Numbers):
            raise self.lacks("writing a value in scalars")
        points = [self.points.generic() for _ in range(self.count)]
        return self.of(value for value, _ in points), [x for _, some in points for x in some]

    def admits(self, value: Members) -> Prop:
        return value.every(self.points.admits)


class _OfLength(Lists):
    def __init__(self, whole: Lists, length: int) -> None:
        super().__init__(whole.points)
        self.length, self.tuples = length, Functions(indices(length), whole.points)

    def _as_list(self, entries: Function) -> Items:
        return tuple(self.tuples.values(entries))

    def elements(self) -> Sequence[Items] | None:
        found = self.tuples.elements()
        return None if found is None else list(map(self._as_list, found))

    def generic(self) -> tuple[Items, list[Node]]:
        if self.length > _MAX_TERMS:
            raise self.lacks("writing a value in scalars")
        entries, variables = self.tuples.generic()
        return self._as_list(entries), variables


class _FewTerms(Functions):
    """A sequence of whole numbers that is met only at a few known indices is free at each of them."""

    def generic(self) -> tuple[Function, list[Node]]:
        run = current()
        variables = [run.fresh()]

        def term(index: Scalar) -> Scalar:
            if isinstance(index, Node) or len(variables) > _MAX_TERMS:
                unknowns = index.free & run.whole_unknowns if isinstance(index, Node) else ()
                raise NeedsValue(frozenset(unknowns) or variables[0].free)
            variables.append(run.fresh("int" if self.target.first_index is None else "nat"))
            return scalars.add(variables[-1], self.target.first_index or 0)

        return remembering(term), variables


def _with_few_terms(carrier: Carrier) -> Carrier | None:
    is_sequence = type(carrier) is Functions and carrier.source.is_whole and carrier.target.is_whole
    return (
        _FewTerms(carrier.source, carrier.target) if is_sequence and isinstance(carrier, Functions) else None
    )


NARROWERS.update({sets.card: _FewMembers, lists.length: _OfLength})
SORT_NARROWERS.append(_with_few_terms)
