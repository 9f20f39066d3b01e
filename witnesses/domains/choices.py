"""What a shape is built from: picks, which the search enumerates, and unknowns, which it solves for."""

from __future__ import annotations

import math
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeVar

from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Kind, Node, variable

_T = TypeVar("_T")

MAX_SIZE = 12
"""Of what is written out entry by entry."""
_MAX_WHOLE = 10**6
_PLAIN_REALS: Sequence[int | Fraction] = (
    0,
    1,
    -1,
    2,
    Fraction(1, 2),
    -2,
    3,
    Fraction(-1, 2),
    Fraction(1, 3),
    5,
    Fraction(1, 10),
    10,
    -7,
)


class Impossible(Exception):
    """These picks give no value, as when a type is empty."""


class Root(NamedTuple):
    """A number with no closed form, as an instance writes it."""

    text: str


@dataclass(frozen=True)
class Pick:
    name: str
    index: int
    count: int
    is_size: bool
    weight: float = 1

    @property
    def cost(self) -> float:
        """The search tries the cheapest total first. Sizes cost more, as the work grows with them."""
        return 0.7 * self.index if self.is_size else self.weight * math.log2(1 + self.index)


class Choices:
    """Each pick and unknown has a name, by which it is found again. Asking twice gives the same.

    A pick that is not `fixed` is the first option, or a random one if there is a `generator`. With
    `values`, unknowns are numbers: those given, and else 0 or random plain ones. The whole unknowns in
    `counted` are picks, as some meaning needs their values.
    """

    def __init__(
        self,
        fixed: Mapping[str, int],
        values: Mapping[str, Scalar | Root] | None = None,
        counted: Collection[str] = (),
        generator: random.Random | None = None,
        landmarks: Sequence[int] = (),
    ) -> None:
        self.fixed, self.values, self.counted = fixed, values, counted
        self.generator, self.landmarks = generator, landmarks
        self.picks: dict[str, Pick] = {}
        self.unknowns: dict[str, Scalar] = {}
        self.noted: dict[str, Scalar] = {}
        """What follows from the unknowns. Once they are solved, these are among the `values` too."""
        self.conditions: list[Node] = []
        self.sizes: list[Scalar] = []
        self.shapes: set[str] = set()
        """In words, the families of values that were used where they are not all that there are."""
        self.is_extra = False
        """Whether some shape is only tried in passing, so that it is no failure if it has no value."""
        self.goal: Goal | None = None
        """What is being searched, so that a shape can see what the hypotheses ask of its variable."""

    def _picked(self, name: str, count: int, *, is_size: bool = False) -> int:
        if count <= 0:
            raise Impossible
        if name not in self.picks:
            index = self.fixed.get(name)
            if index is None:
                index = 0 if self.generator is None else self._random_index(self.generator, count, is_size)
            self.picks[name] = Pick(name, index % count, count, is_size)
        return self.picks[name].index % count

    def _random_index(self, generator: random.Random, count: int, is_size: bool) -> int:
        if is_size:
            return int(generator.triangular(1, 8, 2))
        if count < _MAX_WHOLE:
            return generator.randrange(count)
        if self.landmarks and generator.random() < 0.25:
            return max(0, generator.choice(self.landmarks) + generator.choice((0, 0, 1, -1, 2)))
        return int(generator.choice((4, 8, 8, 16, 64, 512, 4096)) ** generator.random() * 2) - 2

    def option(self, name: str, options: Sequence[_T]) -> _T:
        """Put the plainest first."""
        return options[self._picked(name, len(options))]

    def size(self, name: str, order: Sequence[_T]) -> _T:
        """A pick whose later options make the statement longer."""
        return order[self._picked(name, len(order), is_size=True)]

    def count(self, name: str, lowest: int = 0) -> int:
        """How many there are of something, such as the elements of a type or of a list."""
        found = self.size(name, range(lowest, MAX_SIZE + 1))
        self.sizes.append(found)
        return found

    def give_up(self, reason: str) -> NoReturn:
        """There are values, but no shape for them. Where the search chose the types, it has others to try."""
        raise Impossible if current().type_variables else NoMethod(reason)

    def require(self, condition: Prop) -> None:
        if condition is False:
            raise Impossible
        if isinstance(condition, Node):
            self.conditions.append(condition)
            current().facts.append(condition)

    def note(self, name: str, value: Scalar) -> None:
        self.noted[f"?{name}"] = value

    def has_value(self, name: str) -> bool:
        return f"?{name}" in (self.values or ())

    def real(self, name: str) -> Scalar:
        return self._unknown(name, "real")

    def nonnegative(self, name: str) -> Scalar:
        value = self._unknown(name, "real", is_signed=False)
        self.require(scalars.at_most(0, value))
        return value

    def positive(self, name: str) -> Scalar:
        value = self._unknown(name, "real", is_signed=False)
        self.require(scalars.below(0, value))
        return value

    def whole(self, name: str, lowest: int | None = None) -> Scalar:
        if f"?{name}" in self.counted:
            index = self._picked(name, _MAX_WHOLE)
            return index + lowest if lowest is not None else (index + 1) // 2 * (1 if index % 2 else -1)
        value = self._unknown(name, "int" if lowest is None else "nat", is_signed=lowest is None)
        if isinstance(value, Node):
            current().whole_unknowns.add(value.name)
        return value if lowest is None else scalars.add(value, lowest)

    def _unknown(self, name: str, kind: Kind, *, is_signed: bool = True) -> Scalar:
        name = f"?{name}"
        if name not in self.unknowns:
            if self.values is None:
                self.unknowns[name] = variable(name, kind)
            elif name in self.values or self.generator is None:
                given = self.values.get(name, 0)
                given = round(given) if kind != "real" and isinstance(given, Fraction) else given
                self.unknowns[name] = (
                    current().enclosing(number(given.text), given.text) if isinstance(given, Root) else given
                )
            else:
                value = self.generator.choice(
                    _PLAIN_REALS if kind == "real" else (0, 1, -1, 2, 3, -2, 4, 5, 7)
                )
                self.unknowns[name] = value if is_signed else scalars.absolute(value)
        return self.unknowns[name]
