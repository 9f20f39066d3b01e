"""The subgroups and ideals of ℤ, also where it is written as a product: the multiples of one number."""

import math
from collections.abc import Iterable
from typing import Any

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import INTEGERS
from lemmalab.witnesses.library.discrete.carriers.groups import Law, Subgroups, multiplicative
from lemmalab.witnesses.numbers.effort import NoMethod


class Multiples(Members):
    def __init__(self, group: Carrier, step: int) -> None:
        super().__init__(
            group, lambda x: scalars.equal(scalars.remainder(x, step), 0), lambda: None if step else [0]
        )
        self.step = abs(step)


def step_of(subgroup: Members) -> int:
    if not isinstance(subgroup, Multiples):
        raise NoMethod("the generator of a subgroup of ℤ is not known")
    return subgroup.step


def is_infinite_cyclic(law: Law) -> bool:
    return law.carrier.is_same(INTEGERS if law.is_additive else multiplicative(INTEGERS))


class CyclicSubgroups(Subgroups):
    """A kernel or a preimage among its values is only a test, and has no known step."""

    size = math.inf

    def closure(self, generators: Iterable[Any]) -> Multiples:
        return Multiples(self.points, math.gcd(*map(scalars.whole, generators)))

    def admits(self, value: Members) -> Prop:
        return isinstance(value, Multiples)

    def key(self, value: Members) -> frozenset[int]:
        return frozenset([step_of(value)])

    def at_most(self, first: Members, second: Members) -> Prop:
        return second(first.step) if isinstance(first, Multiples) else first.every(second)

    def minimum(self, first: Members, second: Members) -> Members:
        return self.closure([math.lcm(step_of(first), step_of(second))])

    def maximum(self, first: Members, second: Members) -> Members:
        return self.closure([step_of(first), step_of(second)])

    def top(self) -> Members:
        return self.closure([1])

    def bottom(self) -> Members:
        return self.closure(())


class WholeIdeals(CyclicSubgroups):
    def __init__(self) -> None:
        super().__init__(Law(INTEGERS, is_additive=True))
        self.name = "Ideal ℤ"

    def add(self, first: Members, second: Members) -> Members:
        return self.maximum(first, second)

    def multiply(self, first: Members, second: Members) -> Members:
        return self.closure([scalars.multiply(step_of(first), step_of(second))])

    def of_number(self, number: Scalar) -> Members:
        return self.bottom() if number == 0 else self.top()
