"""The courses of a family's instance: each knob to the ends of its range."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.search.families import FamilySearch, Found
from lemmalab.witnesses.search.growth.courses import Course, Heading
from lemmalab.witnesses.search.growth.depths import depth_inside
from lemmalab.witnesses.search.growth.rays import Walk, need_of

_SHORTEST_RAY = math.log10(8)
_VIOLATIONS, _LEADERS = 4, 20


def follow_knobs(search: FamilySearch, obligation: Obligation) -> None:
    """Start from the instances that need the most, or that break the claim under an open threshold."""
    inquiry, evidence = search.inquiry, search.inquiry.evidence[obligation]
    broken = [
        found for found in search.found[obligation] if found.trial.violates and found.trial.open_threshold
    ]
    # A violation deep inside the threshold is the likeliest to last, and each needs rays of its own.
    broken = sorted(broken, key=lambda found: -depth_inside(inquiry.subject, found.trial))[:_VIOLATIONS]
    needy = [found for found in search.leaders(obligation, _LEADERS) if found.trial.need is not None]
    # A side condition such as 0 < C·k needs nothing of C anywhere, so it has no ray to follow.
    if not inquiry.is_main(obligation) and all(_needs_nothing(found.trial) for found in needy):
        needy = []
    followed: set[tuple[str, float]] = set()
    for start in broken or needy:
        if broken:
            followed.clear()
        known = None if start.trial.fixed_keys else need_of(evidence.worst)
        for knob, (value, limits) in start.draw.rays.items():
            for limit in limits:
                reach = abs(math.log10(limit / value))
                if evidence.is_settled or evidence.suspicion or inquiry.out_of_time:
                    return
                if (knob, limit) not in followed and reach >= _SHORTEST_RAY:
                    followed.add((knob, limit))
                    heading = Heading(knob, Fraction(value), math.inf if limit > value else Fraction(0))
                    Walk(
                        inquiry, obligation, start.trial, _course(search, start, [heading], reach), known
                    ).run()


def _needs_nothing(trial: Trial) -> bool:
    return (need := need_of(trial)) is not None and need.sign() == 0


def _course(search: FamilySearch, start: Found, headings: Sequence[Heading], reach: float) -> Course:
    """It has no instance where a key changes that the constant may depend on."""
    inquiry, subject, fixed = search.inquiry, search.inquiry.subject, start.trial.fixed_keys

    def trial_at(distance: float) -> Trial | None:
        forced = {heading.name: float(heading.at(distance)) for heading in headings}
        draw = search.build(replace(start.draw.knobs, forced=forced))
        if draw is None or subject.values_at(fixed, draw.instance) != subject.values_at(
            fixed, start.draw.instance
        ):
            return None
        trial = inquiry.sharpened(subject.trial(draw.instance, start.trial.obligation, inquiry.next_effort()))
        if not trial.is_decided:
            return None
        inquiry.evidence[trial.obligation].record(trial)
        inquiry.weigh(trial)
        return trial

    return Course(headings, trial_at, reach / 4, reach)
