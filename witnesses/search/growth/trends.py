"""What a run of needs says of where they are going."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from lemmalab.witnesses.numbers.quantity import Quantity

RISES = 3
"""So many are judged, each over the same factor of what is being pushed."""
_KEEPS_PACE, _LINGERS = 0.9, 0.5
"""Of a rise over the one before. That of log x is 1, and that of log log x creeps up to 1."""
_BELOW_ONE, _STEADY = 0.98, 0.002
_NEGLIGIBLE = 0.01


class Trend(Enum):
    LEVELS = auto()
    """The need falls, stays, or rises by amounts that die away."""
    LINGERS = auto()
    """The rises shrink, but too slowly to say that they add up to a limit."""
    GROWS = auto()


def trend_of(needs: Sequence[Quantity]) -> Trend:
    """Of needs at equal factors of the knob."""
    rises = [later - earlier for earlier, later in pairwise(_without_blurred_end(needs))][-RISES:]
    if len(rises) < RISES or any(rise.sign() != 1 for rise in rises):
        return Trend.LEVELS
    paces = [later.ball / earlier.ball for earlier, later in pairwise(rises)]
    # A limit that is approached like a power of the knob, however small, leaves a geometric series.
    if paces[-1] < _BELOW_ONE and abs(paces[-1] - paces[-2]) < _STEADY:
        return Trend.LEVELS
    if not any(pace < _KEEPS_PACE for pace in paces):
        return Trend.GROWS
    is_slight = rises[-1].ball < _NEGLIGIBLE * abs(needs[-1].ball)
    return Trend.LEVELS if is_slight or paces[-1] < _LINGERS else Trend.LINGERS


def has_levelled_off(needs: Sequence[Quantity]) -> bool:
    """Rises that are still below the errors may soon stand out, if they keep their pace."""
    centres = [Quantity.enclosed(need.ball.mid(), "centre") for need in needs]
    return trend_of(needs) is Trend.LEVELS and trend_of(centres) is not Trend.GROWS


def _without_blurred_end(needs: Sequence[Quantity]) -> Sequence[Quantity]:
    """An error that could hide a rise like the one before it shows no levelling off."""
    while (
        len(needs) > RISES + 1 and 4 * needs[-1].ball.rad() > needs[-2].ball.mid() - needs[-3].ball.mid() > 0
    ):
        needs = needs[:-1]
    return needs
