"""Limits at infinity and at singular points, as propositions about the unknowns."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, either
from lemmalab.witnesses.library.calculus.analysis.expressions import branch, compared, out_of_reach
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.asymptotics.signs import TooManyCases
from lemmalab.witnesses.symbolic.nodes import ZERO, Node

_T = TypeVar("_T")


class Limit(NamedTuple):
    """`value` means nothing unless it `is_finite`."""

    is_finite: Prop
    value: Node = ZERO

    def equals(self, other: Node) -> Prop:
        return self.is_finite is not False and both(self.is_finite, compared("eq", self.value, other))


def far_answers(
    formula: Node, x: Node, question: limits.Question[_T]
) -> Iterator[tuple[Prop, limits.Strands[_T]]]:
    """As x tends to +∞, each with the condition on the unknowns under which it is the answer."""
    try:
        cases = limits.along(x, formula, question)
    except TooManyCases:
        raise no_limit(formula, x) from None
    for case in cases:
        if case.enclosures:
            raise no_limit(formula, x)
        signs = case.assumed.items()
        guard = all_of(
            compared("lt", 0, sign * gap) if sign else compared("eq", gap, 0) for gap, sign in signs
        )
        if guard is not False:
            yield guard, case.answer


def no_limit(formula: Node, x: Node) -> Exception:
    return out_of_reach("a limit could not be found", [formula], [x.name])


def limit_at_infinity(formula: Node, x: Node) -> Limit:
    found = Limit(False)
    for guard, (answers, failure) in far_answers(formula, x, limits.limit):
        values = [answer.value for answer in answers if answer.value is not None]
        if any(answer.direction for answer in answers) or any(
            compared("ne", value, values[0]) is True for value in values[1:]
        ):
            continue
        if failure or len(values) != 1 or len(answers) != 1:
            raise no_limit(formula, x)
        is_first = found.is_finite is False
        found = Limit(either(found.is_finite, guard), branch(is_first or guard, values[0], found.value))
    return found
