"""Orders of smoothness: a whole number, "∞" or "ω"."""

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, read
from lemmalab.witnesses.library.calculus.orders import OMEGA, SMOOTH, Order, Orders
from lemmalab.witnesses.library.carriers.numbers import NATURALS

_NAMED = {"∞": SMOOTH, "ω": OMEGA}


@domain_for(Orders)
class OrderDomain(Domain[Orders]):
    def shape(self, choices: Choices, name: str) -> Order:
        choices.shapes.add("orders of smoothness up to 3, ∞ and ω")
        return choices.option(name, [*map(Order, (1, 0, 2)), SMOOTH, OMEGA, Order(3)])

    def write(self, value: Order, point: Point) -> Raw:
        return next((word for word, order in _NAMED.items() if order == value), value.times)

    def read(self, raw: Raw, point: Point) -> Order:
        return _NAMED.get(str(raw)) or self.carrier.of_number(read(NATURALS, raw))
