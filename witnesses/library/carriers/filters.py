"""Filters. Each kind of filter is a subclass that knows what holds eventually along it."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from lemmalab.statements.mathlib import filters as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, deny


class Filter:
    def __init__(self, points: Carrier) -> None:
        self.points = points

    def eventually(self, predicate: Callable[[Any], Prop]) -> Prop:
        raise NotImplementedError

    def frequently(self, predicate: Callable[[Any], Prop]) -> Prop:
        return deny(self.eventually(lambda x: deny(predicate(x))))


class Filters(Carrier):
    def __init__(self, points: Carrier) -> None:
        self.points, self.name = points, f"Filter ({points.name})"


filters = lru_cache(maxsize=64)(Filters)
meaning(notions.Filter)(lambda points: filters(points))
meaning(notions.Eventually)(lambda predicate, along: along.eventually(predicate))
meaning(notions.Frequently)(lambda predicate, along: along.frequently(predicate))
meaning(notions.EventuallyEq)(lambda along, f, g, *, B: along.eventually(lambda x: B.equal(f(x), g(x))))
meaning(notions.EventuallyLE)(lambda along, f, g, *, B: along.eventually(lambda x: B.at_most(f(x), g(x))))
