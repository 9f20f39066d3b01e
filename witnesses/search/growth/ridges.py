"""Leave a summit along a ridge: force one knob out, and make up for the loss with the others.

A wrong exponent often shows only where two numbers move together. Either alone wakes another part of the
bound. Deep inside that part the height is linear, so a short step of each knob tells how far it must go.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.search.families import Found
from lemmalab.witnesses.search.growth.knobs import Moves, Turner

Height = Callable[[Trial], float]

_PROBE, _LEAST_SLOPE = 0.5, 0.2
"""A gentler slope is that of a logarithm or of a limit being approached, and not of a power."""
_OVERSHOOT = 1.0
"""How far above the summit a knob is asked to lead. It gets there only if the ridge rises."""
_JUMPS = 2
_FARTHEST = 2
"""Of a jump, in reaches."""


def made_up_for(
    turner: Turner, height: Height, low: Found, summit: float, groups: Sequence[Moves]
) -> list[Found]:
    """Where these groups of knobs lead, from an instance below the summit. A group moves as one."""
    level = height(low.trial)
    slopes = sorted(_slopes(turner, height, low, groups), key=lambda pair: -pair[1])
    if level + sum(slope for _, slope in slopes) * _FARTHEST * turner.search.family.work.reach < summit:
        return []
    jumps = [_jump(turner, low, ways, (summit + _OVERSHOOT - level) / slope) for ways, slope in slopes]
    together = {knob: move / len(jumps) for jump in jumps for knob, move in jump.items()}
    reached: list[Found] = []
    for moves in jumps[:_JUMPS] + [together] * (len(jumps) > 1):
        if any(height(each.trial) > summit + _OVERSHOOT / 2 for each in reached):
            break
        reached += filter(None, [turner.moved(low, moves)])
    return reached


def _slopes(
    turner: Turner, height: Height, low: Found, groups: Sequence[Moves]
) -> Iterator[tuple[Moves, float]]:
    """The way uphill of each group that has one, and its slope."""

    def has_room(ways: Moves) -> bool:
        return any(low.draw.spans[knob].has_room(way, _PROBE) for knob, way in ways.items())

    for group in groups:
        ways: Moves = {knob: way for knob, way in group.items() if knob in low.draw.spans}
        ways = ways if has_room(ways) else _times(ways, -1)
        found = None if turner.inquiry.looks_false or not ways else turner.moved(low, _times(ways, _PROBE))
        slope = 0 if found is None else (height(found.trial) - height(low.trial)) / _PROBE
        if _LEAST_SLOPE < abs(slope) < math.inf and has_room(uphill := _times(ways, math.copysign(1, slope))):
            yield uphill, abs(slope)


def _times(moves: Moves, factor: float) -> Moves:
    return {knob: move * factor for knob, move in moves.items()}


def _jump(turner: Turner, low: Found, ways: Moves, wanted: float) -> Moves:
    return {knob: way * min(wanted, _FARTHEST * turner.reach(low, knob, way)) for knob, way in ways.items()}
