"""Functions: tables on a finite source, and else first terms, exceptions and a formula.

[a, b, c]                                     on a finite source; on ℕ, 0 from there on
"x1**2 + 1"                                   a formula in the coordinates of the argument
{"first": [a, b], "then": "1/(x1 + 1)"}       a sequence
{"at": [[x, y], …], "otherwise": …}           single values
{"through": […], …}                           an interpolant: see `calculus/tables.py`
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import TypeAlias

from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices
from lemmalab.witnesses.domains.domain import (
    Domain,
    Point,
    Raw,
    coordinate_kinds,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.domains.sequences import falling_entries, sequence_shape
from lemmalab.witnesses.domains.sorts.calculus.tables import THROUGH, read_table, write_table
from lemmalab.witnesses.grounding.carrier import remembering
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.calculus.classes.interpolants import Curved, Lipschitz
from lemmalab.witnesses.library.carriers.functions import Function, Functions, Patched, Prefixed
from lemmalab.witnesses.library.carriers.numbers import NATURALS, REALS, Indices
from lemmalab.witnesses.symbolic.nodes import variable

Shaper: TypeAlias = Callable[[Functions, Choices, str], Function | None]
SHAPERS: list[Shaper] = []
"""For functions on an infinite source other than ℕ. The first that takes the carrier shapes it."""
_MAX_TABLE = 64
"""A function on a larger finite source gets a few single values."""


@domain_for(Functions)
class FunctionDomain(Domain[Functions]):
    def __init__(self, carrier: Functions) -> None:
        super().__init__(carrier)
        self.source, self.target = carrier.source, carrier.target

    def shape(self, choices: Choices, name: str) -> Function:
        points = self.source.elements()
        if isinstance(self.source, Indices) and (lengths := current().blocks.get(self.source.size)):
            # The lengths of the blocks are numbers by now.
            values = [shape(self.target, choices, f"{name}({i})") for i in range(len(lengths))]
            return self.carrier.tabulated(
                x for x, length in zip(values, lengths, strict=True) for _ in range(length)
            )
        is_given = choices.goal is not None and self.source.size in choices.goal.given.values()
        if (
            is_given
            and isinstance(self.source, Indices)
            and self.source.size > MAX_SIZE
            and self.target is REALS
        ):
            return falling_entries(self.carrier, choices, name)
        if points is not None and len(points) <= _MAX_TABLE:
            return self.carrier.tabulated(
                shape(self.target, choices, f"{name}({i})") for i in range(len(points))
            )
        if self.source.first_index is not None:
            return sequence_shape(self.carrier, choices, name)
        shaped = next(filter(None, (shaper(self.carrier, choices, name) for shaper in SHAPERS)), None)
        return shaped or self._patched(choices, name)

    def _patched(self, choices: Choices, name: str) -> Patched:
        choices.shapes.add("functions that are constant but at a few points")
        count = choices.size(f"{name} exceptions", range(MAX_SIZE))
        values = [
            (shape(self.source, choices, f"{name} at {i}"), shape(self.target, choices, f"{name}({i})"))
            for i in range(count)
        ]
        usual = shape(self.target, choices, f"{name} otherwise")
        return Patched(self.carrier, values, lambda _: usual)

    def write(self, value: Function, point: Point) -> Raw:
        if isinstance(value, Curved | Lipschitz):
            return write_table(value)
        if isinstance(value, Prefixed):
            first, then = (
                [write(self.target, term, point) for term in value.first],
                self._formula(value.then, point),
            )
            is_zero = then == 0 and self.source is NATURALS
            return first if is_zero else {"first": first, "then": then} if first else {"otherwise": then}
        if isinstance(value, Patched):
            at = [[write(self.source, x, point), write(self.target, y, point)] for x, y in value.values]
            return {**({"at": at} if at else {}), "otherwise": self._formula(value.otherwise, point)}
        if self.source.elements() is None:
            if not coordinate_kinds(self.source):
                raise self.carrier.lacks("writing a function")
            then = self._formula(value, point)
            return then if isinstance(then, str) and "x" in then else {"otherwise": then}
        return _with_runs([write(self.target, entry, point) for entry in self.carrier.values(value)])

    def _formula(self, function: Function, point: Point) -> Raw:
        """On a source with no coordinates, it is constant: `Patched` and `write` see to that."""
        own = [
            variable(f"x{len(point) + place}", kind)
            for place, kind in enumerate(coordinate_kinds(self.source), 1)
        ]
        argument = self.source.assembled(iter(own)) if own else None
        return write(self.target, function(argument), [*point, *own])

    def read(self, raw: Raw, point: Point) -> Function:
        if isinstance(raw, dict) and THROUGH in raw:
            return read_table(self.carrier, raw)
        if isinstance(raw, dict) and "first" in raw and self.source.first_index is not None:
            first, then = table(raw, "first", "then")
            return self._prefixed(first, self._read_formula(then, point), point)
        if isinstance(raw, dict) and "otherwise" in raw:
            at, otherwise = table({"at": [], **raw}, "at", "otherwise")
            pairs = (listed(pair, 2) for pair in listed(at))
            values = [(read(self.source, x, point), read(self.target, y, point)) for x, y in pairs]
            return Patched(self.carrier, values, self._read_formula(otherwise, point))
        if (points := self.source.elements()) is not None:
            known = remembering(lambda key: read(self.target, key, point))
            entries = listed(raw, len(points))
            return self.carrier.tabulated(
                known(e)
                if isinstance(e, int | str) and not isinstance(e, bool)
                else read(self.target, e, point)
                for e in entries
            )
        if self.source is NATURALS and not (isinstance(raw, str) and "x" in raw):
            zero = self.target.numeral(0)
            return self._prefixed(raw, lambda _: zero, point)
        return self._read_formula(raw, point)

    def _prefixed(self, first: Raw, then: Function, point: Point) -> Prefixed:
        return Prefixed(self.carrier, [read(self.target, term, point) for term in listed(first)], then)

    def _read_formula(self, raw: Raw, point: Point) -> Function:
        has_coordinates = bool(coordinate_kinds(self.source))
        # A slip in it is reported now, and not from the depths of an evaluation.
        read(self.target, raw, [*point, *map(current().fresh, coordinate_kinds(self.source))])
        return remembering(
            lambda x: read(
                self.target, raw, [*point, *(self.source.coordinates(x) if has_coordinates else ())]
            )
        )


def _with_runs(entries: list[Raw]) -> list[Raw]:
    if len(entries) <= MAX_SIZE:
        return entries
    runs = [(entry, len(list(run))) for entry, run in groupby(entries)]
    return [entry if times == 1 else {"value": entry, "times": times} for entry, times in runs]
