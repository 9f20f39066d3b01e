"""A sample space of independent draws: ℕ × ℕ → D, with a draw for each row and time.

An outcome is drawn lazily. A function is tried on it, and where it asks for a draw that is still open,
each value of that draw is tried in turn. So only the draws that matter are ever enumerated, and
infinitely many independent variables fit in one space.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any, TypeAlias, TypeVar

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import BOUND, INDEX, NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node

_T = TypeVar("_T")
Draw: TypeAlias = tuple[int, Scalar]
"""Its row and its time."""
Outcome: TypeAlias = Callable[[Draw], Any]
Known: TypeAlias = tuple[Callable[[Draw], bool], Outcome]
"""Which draws are settled already, and the outcome that has them."""
Branch: TypeAlias = Callable[[Draw, Callable[[Any], _T]], _T]
"""Combines the results for the values of one draw."""

_MAX_OUTCOMES, _MAX_OUTCOMES_WHEN_SAMPLING = 1024, 128


class _Undrawn(Exception):
    def __init__(self, path: Path, draw: Draw) -> None:
        self.path, self.draw = path, draw


def _births() -> list[int]:
    """For each exploration under way, the number of the last variable that was made before it."""
    births: list[int] = current().memory.setdefault(_births, [])
    return births


class Path:
    """An outcome of which only some draws are settled. Equal ones are one object, which keeps values."""

    def __init__(self, drawn: dict[Draw, Any], depth: int, known: Known | None, law: object) -> None:
        self.drawn, self.depth, self.known = drawn, depth, known
        self.law = law
        """What it is a typical outcome of, or None if it is any outcome at all."""
        self._children: dict[tuple[Draw, Any], Path] = {}

    def __call__(self, draw: Draw) -> Any:
        if draw in self.drawn:
            return self.drawn[draw]
        if self.known is not None and self.known[0](draw):
            return self.known[1](draw)
        self._check(draw)
        raise _Undrawn(self, draw)

    def _check(self, draw: Draw) -> None:
        """A symbolic time must stand for one draw throughout, and for none that is settled."""
        row, time = draw
        if len(births := _births()) <= self.depth:
            raise NoMethod("an outcome is used outside of its integral")
        for name in time.free if isinstance(time, Node) else ():
            if name[0] not in (BOUND, INDEX) or int(name[1:]) > births[self.depth]:
                raise NeedsValue(frozenset([name]))
        for other_row, other in self.drawn:
            if other_row == row and isinstance(is_same := scalars.equal(time, other), Node):
                raise NeedsValue(is_same.free)

    def then(self, draw: Draw, value: Any) -> Path:
        if (draw, value) not in self._children:
            self._children[draw, value] = Path({**self.drawn, draw: value}, self.depth, self.known, self.law)
        return self._children[draw, value]


class Paths(Carrier):
    size = math.inf

    def __init__(self, values: Carrier) -> None:
        self.values, self.name = values, f"ℕ × ℕ → {values.name}"

    def equal(self, first: Outcome, second: Outcome) -> Prop:
        if first is not second:
            raise self.lacks("comparing outcomes")
        return True

    def every(self, predicate: Callable[[Outcome], Prop], known: Known | None = None) -> Prop:
        return self.explored(predicate, lambda _, given: for_all(self.values, given), known)

    def explored(
        self,
        function: Callable[[Path], _T],
        branch: Branch[_T],
        known: Known | None = None,
        law: object = None,
    ) -> _T:
        """The result must not keep the outcome for later, as a function that is not yet evaluated does."""
        run, births = current(), _births()
        limit = _MAX_OUTCOMES_WHEN_SAMPLING if run.depth else _MAX_OUTCOMES
        ways = self.values.size if isinstance(self.values.size, int) else 1.5

        def visit(path: Path) -> _T:
            run.spend(2)
            try:
                return function(path)
            except _Undrawn as need:
                if need.path is not path:
                    raise
                draw = need.draw
            if ways ** (len(path.drawn) + 1) > limit:
                raise NoMethod("too many independent draws matter")
            return branch(draw, lambda value: visit(path.then(draw, value)))

        root = run.memory.setdefault((self, len(births), known, law), Path({}, len(births), known, law))
        births.append(int(run.fresh().name[1:]))
        try:
            return visit(root)
        finally:
            births.pop()

    def draws_behind(self, function: Callable[[Outcome], object]) -> set[Draw]:
        """All that the function ever asks for. It must have evaluated whatever its result depends on."""

        def leaf(path: Path) -> set[Draw]:
            function(path)
            return set(path.drawn)

        def branch(_: Draw, given: Callable[[Any], set[Draw]]) -> set[Draw]:
            return set[Draw]().union(*map(given, self.values.elements() or [self.values.generic()[0]]))

        return self.explored(leaf, branch)


paths = lru_cache(maxsize=16)(Paths)


@dataclass(frozen=True, eq=False)
class Table:
    """A random variable that looks its value up by a few draws. The last draw varies fastest."""

    ways: int
    draws: Sequence[Draw]
    values: Sequence[Any]
    is_injective: bool = False

    def __call__(self, outcome: Outcome) -> Any:
        place = 0
        for draw in self.draws:
            place = place * self.ways + outcome(draw)
        return self.values[place]


def are_distinct(values: Sequence[Any], carrier: Carrier) -> bool:
    try:
        return all(carrier.equal(*pair) is False for pair in combinations(values, 2))
    except NoMethod:
        return False


@dataclass(frozen=True)
class Affine:
    """A random variable that is a multiple of one draw, plus a constant."""

    draw: Draw
    slope: Scalar
    shift: Scalar
    is_folded: bool = False
    """Whether it takes the draw's absolute value, and so is bounded on one side at every outcome."""

    def __call__(self, outcome: Outcome) -> Scalar:
        value = scalars.absolute(outcome(self.draw)) if self.is_folded else outcome(self.draw)
        return scalars.add(scalars.multiply(self.slope, value), self.shift)
