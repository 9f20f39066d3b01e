"""Shapes of numbers for a statement that asks what a number is made of, and not only how large it is."""

from lemmalab.statements.mathlib.discrete import divisibility, whole_numbers
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, Numbers

_OF_FRACTIONS = {
    whole_numbers.numerator,
    whole_numbers.denominator,
    whole_numbers.Irrational,
    divisibility.IsSquare,
}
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
