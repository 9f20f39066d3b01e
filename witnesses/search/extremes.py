"""Give the ∃ constants and thresholds of a scalar statement ever more generous values, and search again.

Rays see a need that grows along one knob. This sees what they miss: failures that oscillate, or that
need two variables to move together, as when continuity is not uniform.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from lemmalab.statements.claims.clauses import Existential, Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import INT, NAT
from lemmalab.witnesses.domains.instances import described, number, plain, read_instance
from lemmalab.witnesses.evaluation.constants import allowed_to, is_linear
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.allowed_ranges import Room
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.search.far_out import fades
from lemmalab.witnesses.search.scalar.counterexamples import Finding, Search
from lemmalab.witnesses.symbolic.intervals import Intervals
from lemmalab.witnesses.symbolic.nodes import LOOPS, conjunction, constant, negation, steps, substituted
from lemmalab.witnesses.symbolic.proving import asked
from lemmalab.witnesses.symbolic.translation import NotScalar, Problem, problem_of
from lemmalab.witnesses.verdicts.inquiry import Inquiry

_GENEROSITIES = (10**3, 10**9, 10**27, 10**81)
_PLAIN = [Fraction(tenths, 10) for tenths in (10, 5, 20, 0, 1, -10, 30, 9, 50, -5)]
_TINY = Fraction(1, 10**6)
_STARTS, _SHARP_STARTS, _ATTEMPTS = 4, 16, 200
_TELLING = 2
_MAX_VARIABLES = 3
_EFFORT = 0.5

Values = Mapping[str, Fraction]


def try_extremes(inquiry: Inquiry, obligation: Obligation) -> None:
    chosen = list({**obligation.thresholds, **obligation.constants}.values())
    if not 0 < len(chosen) <= _MAX_VARIABLES or _last(chosen).after == obligation.variables:
        return
    variables = (*obligation.variables, *(e.variable for e in chosen))
    try:
        problem = problem_of(replace(obligation, variables=variables, existentials=()))
    except NotScalar:
        return
    with np.errstate(all="ignore"):
        _Challenge(inquiry, obligation, problem, chosen).run()


def unchecked_link(parts: Sequence[Obligation]) -> str:
    """A part such as N ≤ C/ε ties ∃ variables together, which the search takes one at a time."""
    for part in parts:
        # Two ∃ may be written alike, so they are told apart by identity.
        deeper = [o for o in parts if len(o.variables) > len(part.variables)]
        used = {id(e) for o in deeper for e in (*o.constants.values(), *o.thresholds.values())}
        limits = {id(e) for o in deeper for e in o.thresholds.values()}
        for name, e in part.constants.items():
            is_simple = len(part.constants) == 1 and (id(e) not in limits or is_linear(part.claim, name))
            if id(e) in used and not is_simple:
                return f"{part.claim} was not checked together with the rest: supply values by a witness"
        names = {e.variable.name for e in part.existentials}
        for condition in (c for e in part.existentials if e.after != part.variables for c in e.conditions):
            if len(names & condition.free.keys()) > 1:
                return f"{condition} was not checked together with the rest: supply values by a witness"
    return ""


def _last(chosen: list[Existential]) -> Existential:
    return max(chosen, key=lambda existential: len(existential.after))


class _Challenge:
    def __init__(
        self, inquiry: Inquiry, obligation: Obligation, problem: Problem, chosen: list[Existential]
    ) -> None:
        self.inquiry, self.obligation, self.problem, self.chosen = inquiry, obligation, problem, chosen
        self.names = [existential.variable.name for existential in chosen]
        self.corners = list(product((1, -1), repeat=len(chosen)))
        """For each variable, whether large or small values are the generous ones. Wrong ones drop out."""
        self.served: list[Values] = []

    def run(self) -> None:
        evidence = self.inquiry.evidence[self.obligation]
        starts = list(self._starts())
        for earlier in (*starts, *self._tiny_starts(starts)):
            for corner in list(self.corners):
                with suppress(NoMethod, Undecided):
                    self._judge(earlier, self._violations(earlier, corner))
                if evidence.suspicion or self.inquiry.out_of_time:
                    return
        # One common value need not serve constants that pull opposite ways, as in C·exp(−ct).
        if len(self.obligation.constants) > 1 and starts and all(start in self.served for start in starts):
            evidence.unserved = ""

    def _judge(self, earlier: Values, violations: list[Trial]) -> None:
        """A late miss says little where it takes a long sum, or several variables that move together."""
        if len(violations) < _TELLING:
            return
        trial, where = violations[-1], f" at {described(earlier)}" if earlier else ""
        last = ", ".join(f"{name} = {decimal(number(trial.instance[name]).ball, 12)}" for name in self.names)
        reason = f"each value tried fails{where}, as far as {last}"
        later = [variable.name for variable in self.obligation.variables if variable.name not in earlier]
        is_plain, is_total = _TINY not in earlier.values(), len(violations) == len(_GENEROSITIES)
        is_hard = len(later) > 1 or any(node.op in LOOPS for node in steps(self.problem.claim))
        if (
            is_total
            and len(later) == 1
            and self.obligation.thresholds
            and fades(self.inquiry, trial, later[0])
        ):
            return
        if is_total and is_plain:
            # The first is the easiest to read.
            self.inquiry.suspect(violations[0], reason)
        elif is_total or (is_plain and is_hard):
            self.inquiry.evidence[self.obligation].doubt = reason

    def _tiny_starts(self, starts: Sequence[Values]) -> list[Values]:
        """A limit that is only slightly wrong shows at a tiny ε."""
        if not (starts and self.obligation.thresholds):
            return []
        reals = [x.name for x in self.problem.variables if x.name in starts[0] and not x.whole]
        tiny: list[Values] = [{**starts[0], name: _TINY} for name in reals]
        return list(filter(self._is_admissible, tiny))[:_STARTS]

    def _is_admissible(self, values: Values) -> bool:
        premises = (*self.problem.domain, *(hypothesis for _, hypothesis in self.problem.hypotheses))
        condition = conjunction(premise for premise in premises if premise.free <= values.keys())
        [closed] = substituted([condition], {name: constant(value) for name, value in values.items()})
        return bool(Intervals({}).value(closed))

    def _starts(self) -> Iterator[Values]:
        """Plain admissible values of what the ∃ variables may depend on."""
        names = {variable.name for variable in _last(self.chosen).after}
        unknowns = [node for node in self.problem.variables if node.name in names]
        generator, seen = random.Random(self.inquiry.settings.seed), list[Values]()
        # Under a bound such as N ≤ 1/ε it is a sharp inequality, which may fail at few values.
        limits = self.obligation.thresholds.keys()
        is_sharp = any(limits & part.constants.keys() for part in self.inquiry.evidence)
        wanted = _SHARP_STARTS if is_sharp else _STARTS
        for attempt in range(_ATTEMPTS):
            pool = _PLAIN[: attempt + 1]
            values = {
                x.name: generator.choice([v for v in pool if v % 1 == 0 or not x.whole]) for x in unknowns
            }
            if values not in seen and len(seen) < wanted and self._is_admissible(values):
                seen.append(values)
                yield values

    def _violations(self, earlier: Values, corner: tuple[int, ...]) -> list[Trial]:
        """One for each degree of generosity, for as long as they are found."""
        rooms, found = self._rooms(earlier), list[Trial]()
        for generosity in _GENEROSITIES:
            values = {
                e.variable.name: _towards(room, side, generosity, e.variable.sort in (NAT, INT))
                for room, side, e in zip(rooms, corner, self.chosen, strict=True)
            }
            trial = self._violation({**earlier, **values}, thorough=bool(found))
            if trial is None:
                self.served += [earlier] if len(found) < _TELLING else []
                break
            if not self._is_best_choice(trial, rooms, generosity):
                self.corners.remove(corner)
                return []
            found.append(trial)
        return found

    def _rooms(self, earlier: Values) -> list[Room]:
        subject = self.inquiry.subject
        values = read_instance(earlier, subject.readers)
        scope = subject.scope(self.obligation, values, self.inquiry.next_effort(), replay=True)
        return [allowed_to(e, self.obligation, subject.milestone.obligations, scope) for e in self.chosen]

    def _violation(self, fixed: Values, *, thorough: bool) -> Trial | None:
        found: list[Trial] = []

        def confirm(instance: Instance, _: object) -> Finding:
            trial = self._trial({**plain(fixed), **instance})
            found.extend([trial] if trial is not None and trial.violates and trial.admissible else [])
            return Finding.CLEAN if found else Finding.NOTHING

        problem, effort = self.problem.given(fixed), _EFFORT * self.inquiry.settings.effort
        generator = np.random.default_rng([self.inquiry.settings.seed % 2**64, self.inquiry.stream])
        search = Search(problem, confirm, generator, lambda: self.inquiry.out_of_time)
        search.glance(effort)
        if not found and (thorough or search.has_loops or search.support.is_empty):
            answer = asked([problem.condition, negation(problem.claim)], effort)
            search.offer(answer)
            search.deepen(0 if answer.is_impossible else effort / 2)
        return found[0] if found else None

    def _trial(self, instance: Instance) -> Trial | None:
        try:
            return self.inquiry.subject.trial(instance, self.obligation, self.inquiry.next_effort())
        except InputError:
            return None

    def _is_best_choice(self, trial: Trial, rooms: list[Room], generosity: int) -> bool:
        """Whether no other value of a variable, over its whole range, does better on this instance."""
        shares = (1, 2, 3, 10, 100, math.isqrt(generosity), generosity)
        for name, room, e in zip(self.names, rooms, self.chosen, strict=True):
            is_whole = e.variable.sort in (NAT, INT)
            others = {_towards(room, side, share, is_whole) for side in (1, -1) for share in shares}
            for value in others | {Fraction(0)} if room == Room() else others:
                rival = self._trial({**trial.instance, name: plain(value)})
                if rival is None or not rival.violates or _is_closer(rival, trial):
                    return False
        return True


def _is_closer(rival: Trial, trial: Trial) -> bool:
    """A claim that is no inequality has no measure of how near it is to holding."""
    sides = rival.ordered_sides, trial.ordered_sides
    if sides[0] is None or sides[1] is None:
        return any(rival.instance[name] != trial.instance[name] for name in trial.obligation.constants)
    (small, large), (known_small, known_large) = sides[0], sides[1]
    return (large - small - (known_large - known_small)).sign() == 1


def _towards(room: Room, side: int, generosity: int, is_whole: bool) -> Fraction:
    """A value near one end of the room: within 1/generosity of its width, or that far out."""
    room = room.in_whole_numbers() if is_whole else room
    end, other = (room.ceiling, room.floor) if side == 1 else (room.floor, room.ceiling)
    start = Fraction(0) if other is None else other.value.fraction
    if end is None:
        value = start + side * generosity
    else:
        width = 1 if other is None else abs(end.value.fraction - start)
        is_reached = generosity >= _GENEROSITIES[0] and not end.strict
        value = end.value.fraction - (0 if is_reached else side * width / Fraction(generosity + 1))
    return Fraction(round(value)) if is_whole else value
