"""`WithTop ℕ∞`, the orders of smoothness: 0, 1, 2, …, then ∞, then ω."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

from lemmalab.statements.mathlib.calculus import derivatives as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, certain
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended


class Order(NamedTuple):
    times: float
    is_analytic: bool = False


SMOOTH, OMEGA = Order(math.inf), Order(math.inf, is_analytic=True)


class Orders(Carrier):
    name, size = "WithTop ℕ∞", math.inf

    def key(self, value: Order) -> Hashable:
        return value

    def equal(self, first: Order, second: Order) -> Prop:
        return first == second

    def at_most(self, first: Order, second: Order) -> Prop:
        return first <= second

    def of_number(self, number: Scalar) -> Order:
        return Order(scalars.whole(number))

    def cast(self, value: Any, source: Carrier) -> Order:
        return _of_extended(value) if isinstance(value, Extended) else self.of_number(source.number(value))

    def add(self, first: Order, second: Order) -> Order:
        return Order(first.times + second.times, first.is_analytic or second.is_analytic)

    def maximum(self, first: Order, second: Order) -> Order:
        return max(first, second)

    def minimum(self, first: Order, second: Order) -> Order:
        return min(first, second)

    def top(self) -> Order:
        return OMEGA

    def bottom(self) -> Order:
        return Order(0)


@meaning(notions.smoothness)
def _of_extended(value: Extended) -> Order:
    return SMOOTH if certain(value.is_top) else Order(scalars.whole(value.finite))


ORDERS = Orders()
meaning(notions.Smoothness)(lambda: ORDERS)
