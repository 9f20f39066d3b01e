"""Whole numbers at which a floor's argument, or an angle over π, comes unusually close to a whole number.

Where such a quantity grows like αn, those are the denominators of α's continued fraction. They
hold what no counting reaches, such as the solutions of Pell's equation or the least values of |sin n|.
"""

from collections.abc import Iterator, Sequence

from flint import arb, ctx

from lemmalab.witnesses.symbolic.arithmetics.balls import Balls, whole_number
from lemmalab.witnesses.symbolic.nodes import Node
from lemmalab.witnesses.symbolic.records import record_named
from lemmalab.witnesses.symbolic.translation import node_of

_BITS = 1024
_FAR = arb(2) ** 300
_LARGEST = 10**40
_MAX_SLOPES = 3


def near_whole_values(unknown: Node, nodes: Sequence[Node]) -> list[int]:
    """In increasing order."""
    growing = [part for node in nodes if node.free == {unknown.name} and (part := _counter(node)) is not None]
    with ctx.workprec(_BITS):
        slopes = [_slope(node, unknown) for node in growing[:_MAX_SLOPES]]
        return sorted({denominator for slope in slopes for denominator in _denominators(slope)})


def _counter(node: Node) -> Node | None:
    """What passes a whole number at each jump of a floor, or at each quarter of a function's period."""
    record = record_named(node.op)
    if record is not None and record.period is not None:
        return 4 * node.args[0] / node_of(record.period)
    return node.args[0] if node.op == "floor" else None


def _slope(node: Node, unknown: Node) -> arb:
    """Far out. Its error is how much it still changes there."""
    first, second, third = (Balls({unknown: _FAR * n}, terms=0).value(node) for n in (1, 2, 3))
    return ((second - first) / _FAR).union((third - second) / _FAR) + arb(0, 1) / _FAR


def _denominators(slope: arb) -> Iterator[int]:
    """As far as the error tells them, so a rational slope has few."""
    earlier, current = 0, 1
    rest = slope - slope.mid().floor()
    while rest > 0 and (quotient := whole_number((1 / rest).floor())) and current < _LARGEST:
        earlier, current, rest = current, quotient * current + earlier, 1 / rest - quotient
        yield current
