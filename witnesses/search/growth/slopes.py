"""Follow the slope of an inequality's log ratio along a course, to where it would reach 0."""

import math

from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.search.growth.courses import Course
from lemmalab.witnesses.verdicts.evidence import severity

_STEPS, _RETREATS = 4, 1
_FARTHEST = 4
"""In multiples of the course's reach."""
_OVERSHOOT = 1.25
_FLAT = 1e-3


def ascend(start: Trial, course: Course) -> None:
    """The course itself keeps whatever refutes."""
    place, height, target, retreats = 0.0, severity(start), course.first, _RETREATS
    for _ in range(_STEPS):
        trial = course.trial_at(target)
        if trial is None and retreats:
            target, retreats = (place + target) / 2, retreats - 1
            continue
        reached = -math.inf if trial is None else severity(trial)
        if not math.isfinite(reached) or not reached - height > _FLAT:
            return
        crossing = target + _OVERSHOOT * -reached * (target - place) / (reached - height)
        place, height = target, reached
        if place < course.reach:
            target = course.reach
        elif crossing <= _FARTHEST * course.reach:
            target = max(crossing, place + course.first / 2)
        else:
            return
