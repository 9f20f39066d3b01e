"""Long sums and products of scalars, ten times faster than in quantities, and bounded where endless."""

from collections.abc import Mapping
from typing import NamedTuple

from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls, whole_number
from lemmalab.witnesses.symbolic.nodes import variables_in
from lemmalab.witnesses.symbolic.translation import NotScalar, node_of

_SPLITS = 1000


class LongSum(NamedTuple):
    value: Quantity | None
    """None where only exact arithmetic can tell."""
    terms: int
    operations: int


def in_balls(term: Term, values: Mapping[str, Quantity], allowed: int) -> LongSum:
    try:
        node = node_of(term)
    except NotScalar:
        return LongSum(None, 0, 0)
    balls = Balls({variable: values[variable.name].ball for variable in variables_in(node)}, allowed, _SPLITS)
    ball, terms = balls.value(node), allowed - balls.terms_left
    if balls.tied or balls.junk or not ball.is_finite():
        return LongSum(None, terms, balls.work)
    whole = whole_number(ball) if node.whole or ball.is_integer() else None
    total = Quantity.enclosed(ball, "a long sum in balls") if whole is None else Quantity.of(whole)
    for value in values.values():
        total = total.using(value.origin)
    return LongSum(total, terms, balls.work)
