"""Sets: a list of the members, or a condition on the coordinates of a point."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import (
    Domain,
    Point,
    Raw,
    coordinate_kinds,
    domain_for,
    listed,
    read,
    shape,
    write,
)
from lemmalab.witnesses.domains.sorts.discrete.subsets import allowed_members, described, grown, of_given_size
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import deny
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.carriers.members import Ends, Members, Sets, interval
from lemmalab.witnesses.library.carriers.numbers import PROPOSITIONS, REALS, Numbers
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import variable

SetShape: TypeAlias = Callable[[Carrier, Choices, str], Members]
SET_SHAPES: list[Callable[[Carrier], Sequence[SetShape]]] = []
"""Each gives further shapes of the sets in a carrier. The first of them is tried before any other."""
_MAX_PLAIN, _MAX_ENUMERATED = 5, 24


@domain_for(Sets)
class SetDomain(Domain[Sets]):
    def shape(self, choices: Choices, name: str) -> Members:
        if (members := described(choices, name)) is not None:
            return self.carrier.of(members)
        points, allowed = self.carrier.points, allowed_members(self.carrier.points, choices, name)
        if current().blocks and points.size != math.inf:
            raise NoMethod("a set has no blocks of equal entries")
        if (maximal := grown(allowed or (), self.carrier.of, choices, name)) is not None:
            return self.carrier.of(maximal)
        if allowed is not None and len(allowed) <= _MAX_ENUMERATED:
            # Starting from all of them too, a large set is as near as a small one.
            is_full = len(allowed) > _MAX_PLAIN and choices.option(f"{name} starts full", (False, True))
            options = is_full, not is_full
            return Members.of(
                points, [x for i, x in enumerate(allowed) if choices.option(f"{i} in {name}", options)]
            )
        if (members := of_given_size(points, allowed, choices, name)) is not None:
            return self.carrier.of(members)
        kind = choices.option(f"kind of {name}", self._kinds())
        if not isinstance(kind, str):
            choices.shapes.add("sets that are boxes, balls or half-spaces")
            return kind(points, choices, name)
        if kind == "finite":
            return self._finite(choices, name)
        choices.shapes.add("sets that are finite, intervals or everything")
        if kind == "everything":
            return self.carrier.top()
        if kind == "progression":
            choices.shapes.add("arithmetic progressions")
            step = choices.option(f"step of {name}", range(2, 7))
            start = choices.option(f"start of {name}", range(step))
            return Members(points, lambda x: scalars.equal(scalars.remainder(x, step), start))
        low, high = (
            shape(points, choices, f"{name} {end}")
            if choices.option(f"{name} has {end}", (True, False))
            else None
            for end in ("low", "high")
        )
        is_closed = points.is_whole or choices.option(f"{name} is closed", (True, False))
        return interval(points, Ends(low, high, is_closed, is_closed))

    def _kinds(self) -> list[str | SetShape]:
        points = self.carrier.points
        if self.carrier.is_finite:
            return ["finite"]
        further = [kind for offer in SET_SHAPES for kind in offer(points)]
        if points is REALS:
            return ["interval", "finite", "everything", *further]
        return [
            *further[:1],
            "finite",
            "everything",
            *["interval"] * isinstance(points, Numbers),
            *["progression"] * points.is_whole,
            *further[1:],
        ]

    def _finite(self, choices: Choices, name: str) -> Members:
        points, count = self.carrier.points, choices.count(f"size of {name}")
        values = [
            shape(points, choices, f"{name}[{place}]")
            for place in range(1 if count and points.is_whole else count)
        ]
        for place in range(len(values), count):
            values.append(scalars.add(values[-1], choices.whole(f"{name} gap {place}", 1)))
        for place, value in enumerate([] if points.is_whole else values):
            for earlier in values[:place]:
                # Numbers in rising order give each set once.
                choices.require(
                    points.below(earlier, value)
                    if isinstance(points, Numbers)
                    else deny(points.equal(earlier, value))
                )
        members = Members.of(points, values)
        members.entries = [(value, True) for value in values]
        return members

    def write(self, value: Members, point: Point) -> Raw:
        points = self.carrier.points
        if value.entries is not None:
            return [write(points, member, point) for member in value.values()]
        if value.ends is not None:
            low, high, has_low, has_high = value.ends
            ends = {"from" if has_low else "above": low, "to" if has_high else "below": high}
            return {
                word: write(points, end, point) for word, end in ends.items() if end is not None
            } or "everything"
        own = [
            variable(f"x{len(point) + place}", kind) for place, kind in enumerate(coordinate_kinds(points), 1)
        ]
        condition = write(PROPOSITIONS, value(points.assembled(iter(own)) if own else None), [*point, *own])
        return {True: "everything", False: []}.get(condition, condition)

    def read(self, raw: Raw, point: Point) -> Members:
        points = self.carrier.points
        if isinstance(raw, list | tuple):
            return Members.of(points, [read(points, member, point) for member in listed(raw)])
        if self.carrier.is_finite:
            raise InputError(f"expected a list of the members, not {raw}")
        if raw == "everything":
            return self.carrier.top()
        if isinstance(raw, dict):
            reject_unknown_keys(raw, ("from", "above", "to", "below"))
            ends = (raw.get(closed, raw.get(other)) for closed, other in (("from", "above"), ("to", "below")))
            low, high = (None if end is None else read(points, end, point) for end in ends)
            return interval(points, Ends(low, high, "from" in raw, "to" in raw))
        return Members(points, lambda x: read(PROPOSITIONS, raw, [*point, *points.coordinates(x)]))
