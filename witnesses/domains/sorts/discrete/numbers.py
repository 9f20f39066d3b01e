"""Shapes of numbers for a statement that asks what a number is made of, and not only how large it is."""

from collections.abc import Sequence
from functools import lru_cache

from lemmalab.statements.core import logic
from lemmalab.statements.core.terms import Lambda
from lemmalab.statements.mathlib.discrete import divisibility, whole_numbers
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import Bindings
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.guards import Listing, candidates
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, Numbers
from lemmalab.witnesses.symbolic.nodes import Node

_OF_FRACTIONS = {
    whole_numbers.numerator,
    whole_numbers.denominator,
    whole_numbers.Irrational,
    divisibility.IsSquare,
}
_MAX_LISTED = 2000
_SURDS = ((1, 2), (0, 1), (-1, 2), (1, 3), (2, 2), (1, 6))
"""(c, n) for c·√n."""


def arithmetical_shape(carrier: Numbers, choices: Choices, name: str) -> Scalar | None:
    """A quotient of whole unknowns, in ℝ with a surd added. None if any number serves the statement."""
    notions = frozenset() if choices.goal is None else choices.goal.notions
    is_real = carrier is REALS and whole_numbers.Irrational in notions
    if not is_real and (carrier is not RATIONALS or _OF_FRACTIONS.isdisjoint(notions)):
        return None
    fraction = scalars.divide(choices.whole(f"{name} numerator"), choices.whole(f"{name} denominator", 1))
    if not is_real:
        return fraction
    choices.shapes.add("fractions plus a square root")
    factor, square = choices.option(f"surd in {name}", _SURDS)
    return scalars.add(fraction, scalars.multiply(factor, scalars.root(square)))


@lru_cache(maxsize=512)
def _listing(goal: Goal, name: str) -> Listing | None:
    """By the hypotheses on this variable and on earlier ones."""
    names = [variable.name for variable in goal.variables]
    if name not in names or not goal.parts:
        return None
    place = names.index(name)
    function = Lambda(goal.variables[place], logic.And(*(part for _, part in goal.parts)))
    return candidates(function, is_universal=False, hidden=frozenset({*names[place:], *goal.definers}))


def whole_shape(carrier: Numbers, choices: Choices, name: str) -> Scalar:
    """One that is counted through takes only the values that the hypotheses leave it, if they are few."""
    listing = _listing(choices.goal, name) if choices.goal and f"?{name}" in choices.counted else None
    values: Sequence[Scalar] | None = None if listing is None else listing(Bindings(), carrier)
    if values is None or len(values) > _MAX_LISTED or any(isinstance(value, Node) for value in values):
        return choices.whole(name, carrier.lowest)
    choices.shapes.add("whole numbers within what the hypotheses allow")
    return choices.option(f"{name} in its range", sorted(set(map(scalars.whole, values)), key=abs))
