"""Share a family's work among its clauses, and choose where and towards what each ascent climbs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.witnesses.domains.draws import Draw, Knobs, changed_hypotheses
from lemmalab.witnesses.evaluation.operations import is_inequality
from lemmalab.witnesses.search.families import FamilySearch, Found
from lemmalab.witnesses.search.growth.ascent import LARGE_GAIN, LONG, SHORT, Ascent, is_tie
from lemmalab.witnesses.search.growth.depths import depth_inside
from lemmalab.witnesses.search.growth.knobs import Turner
from lemmalab.witnesses.search.growth.rays import need_of
from lemmalab.witnesses.search.growth.ridges import Height
from lemmalab.witnesses.search.slack import Decay, Slack, decays_in
from lemmalab.witnesses.verdicts.evidence import severity

_VIOLATIONS, _FEW_KNOBS = 3, 2


def ascend(search: FamilySearch, slack: Slack) -> None:
    """Clauses share the family's allowance, as they often share their worst instances."""
    inquiry = search.inquiry
    sloped = [obligation for obligation in search.obligations if _has_slope(search, obligation)]
    standing = [obligation for obligation in sloped if not inquiry.evidence[obligation].proof]
    climbs = inquiry.scaled(search.family.work.climbs)
    for obligation in standing:
        turner = Turner(search, obligation, climbs / math.sqrt(len(standing)))
        _follow_violations(turner)
        # Where the left side nearly matches a decaying term, only the excess over it says anything.
        rests = [partial(slack.rest_height, decay) for decay in decays_in(obligation) if decay.has_rest]
        trials = [found.trial for found in _draws(search, obligation)]
        _climb(
            turner, next((rest for rest in rests if any(math.isfinite(rest(t)) for t in trials)), severity)
        )
        _follow_violations(turner)
    # An equality is dear, and one that is wrong mostly fails anywhere, unless a hypothesis was eased.
    is_eased = bool(changed_hypotheses(inquiry.subject.milestone))
    _scatter(search, [o for o in search.obligations if o not in sloped and (is_eased or not o.is_comparison)])
    decays = [decay for obligation in sloped for decay in decays_in(obligation)]
    for exponential in () if search.is_dear else dict.fromkeys(decay.within for decay in decays):
        _sharpen(search, slack, [decay for decay in decays if decay.within == exponential], climbs * 2 / 3)


def _scatter(search: FamilySearch, obligations: Sequence[Obligation]) -> None:
    """A claim with no slope, such as integrability, is tried with many knobs pushed at random."""
    inquiry, random, work = search.inquiry, search.random, search.family.work
    standing = [
        o for o in obligations if search.drawn[o] and inquiry.is_main(o) and not inquiry.evidence[o].proof
    ]
    for _ in range(inquiry.scaled(work.climbs) // 2 if standing and not search.is_dear else 0):
        start = random.choice(search.drawn[standing[0]]).draw
        far = round(random.uniform(SHORT, LONG) * work.reach, 1)
        pushes = {knob: far * random.choice((-1, 0, 1)) for knob, s in start.spans.items() if not s.is_whole}
        if inquiry.looks_false or inquiry.out_of_time:
            return
        if (draw := search.build(Knobs(pushes=pushes), random.random)) is not None:
            for obligation in standing:
                search.tried(draw, obligation)


def _has_slope(search: FamilySearch, obligation: Obligation) -> bool:
    """An equality has none. A side condition such as 0 < C·k needs nothing of C anywhere."""
    trials = [found.trial for found in search.found[obligation]]
    if any(need.sign() != 0 for trial in trials if (need := need_of(trial)) is not None):
        return True
    is_measured = is_inequality(obligation.claim) or any(trial.open_threshold for trial in trials)
    return bool(trials) and is_measured and search.inquiry.is_main(obligation)


def _draws(search: FamilySearch, obligation: Obligation) -> list[Found]:
    return [found for found in search.drawn[obligation] if not found.trial.violates]


def _climb(turner: Turner, height: Height, *, seeks_ridges: bool = True) -> Found | None:
    """From one start after another, while the allowance lasts. It returns the highest summit."""
    draws = [] if turner.is_over else _draws(turner.search, turner.obligation)
    summit = None
    starts = _starts(draws, height, turner.search.typical)
    for start in chain(islice(starts, 1), _beside(turner, draws[:1]), starts):
        is_highest = summit is None or height(start.trial) > height(summit.trial) + LARGE_GAIN
        # Where the constant may depend on nearly everything, each draw is a brief case of its own.
        free = start.draw.spans.keys() - turner.binding
        is_brief = bool(turner.binding) and len(free) <= _FEW_KNOBS
        if (is_highest or is_brief) and turner.search.family.method and not turner.search.is_dear:
            turner.afford(2 * len(free))
        if not turner.is_over:
            is_thorough, on_ridges = is_highest and not is_brief, seeks_ridges and summit is None
            reached = Ascent(turner, start, height, is_thorough=is_thorough, seeks_ridges=on_ridges).run()
            summit = max(summit or reached, reached, key=lambda found: height(found.trial))
    return summit


def _sharpen(search: FamilySearch, slack: Slack, decays: Sequence[Decay], allowance: float) -> None:
    """Climb towards the least factor on one rate, in the clause that allows it the least.

    A wrong rate shows late, and the ratio leads away from there for as long as another knob is amiss.
    """

    def highest(decay: Decay) -> float:
        heights = (slack.rate_height(decay, found.trial) for found in _draws(search, decay.obligation))
        return max(heights, default=-math.inf)

    if search.inquiry.looks_false or not math.isfinite(highest(decay := max(decays, key=highest))):
        return
    turner = Turner(search, decay.obligation, allowance)
    summit = _climb(turner, partial(slack.rate_height, decay), seeks_ridges=False)
    for other in decays:
        if summit and other is not decay and (found := search.tried(summit.draw, other.obligation)):
            slack.rate_height(other, found.trial)


def _starts(draws: Sequence[Found], height: Height, typical: Draw | None) -> Iterator[Found]:
    """The typical instance, the highest, and then each time the one with the most options not yet taken.

    In the typical one no part of the bound is negligible, so a push shows in whichever part is wrong.
    An exact tie, as at time 0, leads nowhere and is left out.
    """
    scored = sorted(((height(each.trial), each) for each in draws), key=lambda pair: -pair[0])
    rest = [each for score, each in scored if math.isfinite(score) and not is_tie(each.trial)]
    yield from (each for each in draws if each.draw is typical and not is_tie(each.trial))
    rest, seen = [each for each in rest or draws[:1] if each.draw is not typical], set[tuple[str, int]]()
    while rest:
        place = max(range(len(rest)), key=lambda at: len(rest[at].draw.chosen - seen)) if seen else 0
        seen |= rest[place].draw.chosen
        yield rest.pop(place)


def _beside(turner: Turner, draws: Sequence[Found]) -> Iterator[Found]:
    """What a constant may depend on is not climbed in, so each such number also gives starts further out."""
    search = turner.search
    knobs = sorted(turner.binding) if search.family.method == "formula" and search.family.work.reach else []
    for (draw, _), knob, way in product(draws, knobs, (1, -1)):
        span = draw.spans.get(knob)
        if span and not span.is_whole and span.has_room(way, 1):
            moved = None if turner.is_over else search.build(replace(draw.knobs, pushes={knob: way}))
            yield from filter(None, [moved and search.tried(moved, turner.obligation)])


def _follow_violations(turner: Turner) -> None:
    """One that lies deep inside an open threshold is the likeliest to last."""
    depth = partial(depth_inside, turner.inquiry.subject)
    found = turner.search.found[turner.obligation]
    broken = [each for each in found if each.trial.violates and each.trial.open_threshold]
    for start in sorted(broken, key=lambda each: -depth(each.trial))[:_VIOLATIONS]:
        for knob, way in ((knob, way) for knob in start.draw.spans for way in (1, -1)):
            if turner.inquiry.looks_false or knob in turner.binding:
                continue
            moves = {knob: way * LONG * turner.reach(start, knob, way)}
            if (found_there := turner.pushed(start, moves)) and depth(found_there.trial) > depth(start.trial):
                turner.walk(start, moves)
