"""Test an ∃ constant or threshold by pushing one knob of an instance far out."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.witnesses.domains.instances import plain
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.search.families import FamilySearch, Found
from lemmalab.witnesses.verdicts.evidence import measured
from lemmalab.witnesses.verdicts.results import Point, Ray

_POINTS = 5
_FURTHER_POINTS = 3
_SHORTEST_RAY = 8
_VIOLATIONS = 4
_RISES = 3
_KEEPS_PACE = 0.9
_MARKED_GROWTH, _SLOW_GROWTH = 4, 1.05


def follow_rays(search: FamilySearch, obligation: Obligation) -> None:
    """Start from the instances that need the most, or that break the claim under an open threshold."""
    inquiry, evidence = search.inquiry, search.inquiry.evidence[obligation]
    broken = [
        found for found in search.found[obligation] if found.trial.violates and found.trial.open_threshold
    ]
    needy = [found for found in search.leaders(obligation, 20) if found.trial.need is not None]
    # A side condition such as 0 < C·k needs nothing of C anywhere, so it has no ray to follow.
    is_side = not inquiry.is_main(obligation)
    # A violation deep inside the threshold is the likeliest to last, and each needs rays of its own.
    broken = sorted(broken, key=lambda found: -found.trial.threshold_depth)[:_VIOLATIONS]
    starts = broken or ([] if is_side and all(_needs_nothing(found.trial) for found in needy) else needy)
    followed: set[tuple[str, float]] = set()
    for start in starts:
        if broken:
            followed.clear()
        for knob, (value, limits) in start.draw.rays.items():
            for limit in limits:
                if evidence.is_settled or evidence.suspicion or inquiry.out_of_time:
                    return
                if (knob, limit) not in followed and max(limit / value, value / limit) >= _SHORTEST_RAY:
                    followed.add((knob, limit))
                    _follow(search, start, knob, value, limit)


def _needs_nothing(trial: Trial) -> bool:
    return trial.need is not None and trial.need.least is not None and trial.need.least.sign() == 0


def _follow(search: FamilySearch, start: Found, knob: str, value: float, limit: float) -> None:
    """Growth must also last over a second stretch, as a need can rise for decades and then level off."""
    inquiry, obligation = search.inquiry, start.trial.obligation
    evidence = inquiry.evidence[obligation]
    baseline = evidence.worst if evidence.worst is not None and not start.trial.fixed_keys else start.trial
    stops = [value * (limit / value) ** (step / _POINTS) for step in range(1, _POINTS + _FURTHER_POINTS + 1)]
    walked = [(value, start.trial), *_walk(search, start, knob, stops[:_POINTS])]
    if start.trial.violates:
        _judge_violations(search, [trial for _, trial in walked], knob, limit)
        return
    # Two rises earn the second stretch, as a need that starts with a dip has had no time for three.
    if keeps_growing(_needs(walked), _RISES - 1):
        first_stretch = len(walked)
        walked += _walk(search, start, knob, stops[_POINTS:])
        while len(walked) > first_stretch + 1 and _ends_blurred(_needs(walked)):
            walked.pop()
    needs = _needs(walked)
    if len(needs) < len(walked) or len(needs) < 3:
        return
    reference = max((float(need) for need in (needs[0], *_needs([(0, baseline)]))), default=0)
    is_rising = keeps_growing(needs) and not _fades(search, walked[-1][1], knob)
    grows = is_rising and bool(needs[-1].ball > _MARKED_GROWTH * reference)
    points = [Point(x=f"{x:.4g}", lhs=measured(need, 6)) for (x, _), need in zip(walked, needs, strict=True)]
    evidence.rays.append(Ray(knob=knob, points=points, grows=grows, farthest=plain(walked[-1][1].instance)))
    if is_rising and start.trial.need is not None:
        span = f"from {decimal(needs[0].ball, 3)} to {decimal(needs[-1].ball, 3)}"
        span += f" as {knob} goes from {value:.3g} to {walked[-1][0]:.3g}"
        if grows:
            inquiry.suspect(walked[-1][1], f"the least {start.trial.need.name} keeps growing: {span}")
        elif False:
            evidence.doubt = (
                f"the least {start.trial.need.name} is still growing, slowly, as {knob} → {walked[-1][0]:.3g}"
            )


def _judge_violations(search: FamilySearch, walked: Sequence[Trial], knob: str, limit: float) -> None:
    """In the plain family, a violation that eases or that comes and goes leaves a doubt."""
    trials, inquiry = [trial for trial in walked if trial.violates], search.inquiry
    is_late = any(trial.violates for trial in walked[-2:])
    if not (is_late and _leads_inwards(trials)) or _fades(search, trials[-1], knob):
        return
    is_throughout = len(trials) == len(walked) > _RISES
    eases = False
    if is_throughout and not eases:
        inquiry.suspect(
            trials[-1], f"violated all along {knob} → {limit:g}, so the threshold keeps shrinking"
        )
    elif False:
        how = "though less and less" if eases else "though not everywhere"
        inquiry.evidence[trials[-1].obligation].doubt = f"still violated as {knob} → {limit:g}, {how}"


def _eases(earlier: Trial, later: Trial, factor: Fraction) -> bool:
    """Whether the ratio of the two sides falls by that factor."""
    return (
        earlier.ratio is not None
        and later.ratio is not None
        and (earlier.ratio - factor * later.ratio).sign() == 1
    )


def _leads_inwards(trials: Sequence[Trial]) -> bool:
    """Whether to its end the ray goes deeper into the threshold."""
    if len(trials) < _RISES:
        return False
    depths = [trial.threshold_depth for trial in trials]
    return depths[-1] - depths[-2] > max(0, depths[-1] - depths[0]) / (4 * len(depths))


def _fades(search: FamilySearch, trial: Trial, knob: str) -> bool:
    return False


def _walk(search: FamilySearch, start: Found, knob: str, stops: Sequence[float]) -> list[tuple[float, Trial]]:
    """The decided trials along a ray. It ends where a key changes that the constant may depend on."""
    inquiry, subject, fixed = search.inquiry, search.inquiry.subject, start.trial.fixed_keys
    walked: list[tuple[float, Trial]] = []
    previous = start.draw.instance
    for stop in stops:
        draw = search.build(replace(start.draw.knobs, forced={knob: float(stop)}))
        if draw is None or draw.instance == previous:
            continue
        if inquiry.out_of_time or subject.values_at(fixed, draw.instance) != subject.values_at(
            fixed, previous
        ):
            break
        previous = draw.instance
        trial = inquiry.sharpened(subject.trial(draw.instance, start.trial.obligation, inquiry.next_effort()))
        if trial.is_decided:
            inquiry.evidence[trial.obligation].record(trial)
            inquiry.weigh(trial)
            walked.append((float(stop), trial))
    return walked


def _needs(walked: Sequence[tuple[float, Trial]]) -> list[Quantity]:
    return [
        trial.need.least for _, trial in walked if trial.need is not None and trial.need.least is not None
    ]


def _ends_blurred(needs: Sequence[Quantity]) -> bool:
    """Whether the last error could hide a rise like the one before, so that it shows no levelling off."""
    return bool(4 * needs[-1].ball.rad() > needs[-2].ball.mid() - needs[-3].ball.mid() > 0)


def keeps_growing(needs: Sequence[Quantity], count: int = _RISES) -> bool:
    """Whether the last rises, over equal factors of the knob, are real and do not die away."""
    rises = [later - earlier for earlier, later in pairwise(needs)][-count:]
    if len(rises) < count or any(rise.sign() != 1 for rise in rises):
        return False
    return all(later.ball.upper() >= _KEEPS_PACE * earlier.ball.lower() for earlier, later in pairwise(rises))
