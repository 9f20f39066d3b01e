"""The limit of a smooth formula at a pole, a root's end or another singular point."""

from lemmalab.witnesses.library.calculus.analysis.expressions import at, compared
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.algebra import ratio_of
from lemmalab.witnesses.symbolic.nodes import Node


def finite_limit(kernel: Node, x: Node, point: Node, direction: int) -> Node | None:
    """None if it is shown to have none."""
    ratio = ratio_of(kernel)
    if ratio is not None and ratio.generators == (x,):
        top, bottom = (at(ratio.node(part), {x: point}) for part in (ratio.numerator, ratio.denominator))
        if isinstance(is_pole := compared("eq", bottom, 0), bool):
            return None if is_pole else top / bottom
    raise NoMethod("a limit at a singular point could not be found")
