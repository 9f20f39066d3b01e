"""One milestone under test: it takes candidate instances, confirms violations and gives the verdict."""

import time
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.statements.core.arithmetic import EQ
from lemmalab.statements.core.terms import bare
from lemmalab.witnesses.domains.instances import described
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.constants import Need
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.library.measures.restating import is_about_each_step
from lemmalab.witnesses.numbers.allowed_ranges import Room
from lemmalab.witnesses.numbers.effort import SEARCH, Effort
from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.verdicts.dropped import breaks, breaks_a_comparison, dropped_from
from lemmalab.witnesses.verdicts.evidence import Evidence
from lemmalab.witnesses.verdicts.results import ClauseResult, Plot, Result, Verdict
from lemmalab.witnesses.verdicts.settings import Settings

SEARCH_RISK = 1e-7
"""Per Monte Carlo interval, so that the 10⁴ of a long run all hold at level 10⁻³."""
_REFINEMENTS = 2
_WORST_FIRST: tuple[Verdict, ...] = ("refuted", "suspect", "inconclusive", "vacuous", "supported")


class Inquiry:
    def __init__(self, subject: Subject, settings: Settings) -> None:
        self.subject, self.settings = subject, settings
        self.evidence = {obligation: Evidence(obligation) for obligation in subject.milestone.obligations}
        self.notes: list[str] = []
        self.dropped = dropped_from(subject.milestone)
        self.broke_dropped = False
        """Whether a decided instance broke a hypothesis that this variant dropped or weakened."""
        self.plots: list[Plot] = []
        self.instances = 0
        self.stream = zlib.crc32(subject.milestone.id.encode())
        self._evaluations = 0
        self._rooms: dict[object, Room] = {}
        self._deadline = None if settings.budget is None else time.monotonic() + settings.budget

    @property
    def out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() > self._deadline

    @property
    def looks_false(self) -> bool:
        return any(evidence.refutation or evidence.suspicion for evidence in self.evidence.values())

    @property
    def conflict(self) -> list[str]:
        return list(dict.fromkeys(name for evidence in self.evidence.values() for name in evidence.conflict))

    def beside(self, subject: Subject, obligations: Iterable[Obligation], share: float) -> "Inquiry":
        """A second one into some of the obligations, with a share of the effort and the same deadline."""
        other = Inquiry(subject, replace(self.settings, effort=self.settings.effort * share))
        other.evidence, other._deadline = {o: other.evidence[o] for o in obligations}, self._deadline
        return other

    def scaled(self, work: int) -> int:
        return round(work * self.settings.effort)

    def next_effort(self, level: int = SEARCH) -> Effort:
        """Each evaluation has a random stream of its own."""
        self._evaluations += 1
        return Effort(level, self.settings.seed, SEARCH_RISK, (self.stream << 32) + self._evaluations)

    def is_main(self, obligation: Obligation) -> bool:
        return obligation is self.subject.milestone.clause(obligation.label)

    def unsettled(self, obligations: Iterable[Obligation]) -> list[Obligation]:
        return [obligation for obligation in obligations if not self.evidence[obligation].is_settled]

    def examine(self, instance: Instance, obligations: Sequence[Obligation]) -> list[Trial]:
        """Try an instance and tally it. Each trial comes back as refined as it had to be."""
        trials = self.tally(*self.subject.trials(instance, obligations, self.next_effort()))
        if any(trial.counts for trial in trials) and breaks_a_comparison(
            self.subject, self.dropped, instance
        ):
            for trial in trials:
                self.evidence[trial.obligation].record_beyond(trial)
        return trials

    def tally(self, *rough: Trial, is_confirmed: bool = False) -> list[Trial]:
        """Confirm and count the trials of one instance. Exact ones need no confirming."""
        is_exact = is_confirmed and all(
            trial.grade <= Grade.CERTIFIED or not trial.violates for trial in rough
        )
        trials = list(rough) if is_exact else [self.sharpened(trial) for trial in rough]
        self.instances += any(trial.counts for trial in trials)
        for trial in trials:
            self.evidence[trial.obligation].record(trial)
            self.weigh(trial)
        for trial in [trial for trial in trials if trial.is_decided][:1]:
            self.broke_dropped = self.broke_dropped or breaks(self.subject, self.dropped, trial)
        return trials

    def sharpened(self, trial: Trial) -> Trial:
        """Confirm a violation with more precision and fresh draws, and refine one that may be hiding."""
        evidence = self.evidence[trial.obligation]
        is_firm = not trial.sampled or evidence.suspicion or evidence.doubt
        if trial.violates and is_firm and trial.grade <= Grade.CERTIFIED and not trial.origin.methods:
            return trial
        was_violated = trial.violates
        for _ in range(_REFINEMENTS):
            if not (trial.violates or leans_false(trial)) or (self.out_of_time and not was_violated):
                break
            first_hit = trial.violates
            trial = self.subject.trial(trial.instance, trial.obligation, trial.effort.harder())
            if trial.violates and (first_hit or trial.grade <= Grade.CERTIFIED):
                return trial
        if trial.violates:
            trial = self.subject.trial(trial.instance, trial.obligation, trial.effort.harder())
            was_violated = True
        if was_violated and trial.counts and trial.holds is None and trial.need is None:
            self.suspect(trial, "a violation could not be confirmed")
        return trial

    def weigh(self, trial: Trial) -> None:
        """Keep a confirmed violation. Of two, the later wins unless only it relies on a junk value."""
        evidence = self.evidence[trial.obligation]
        if trial.refutes:
            if evidence.refutation is None or evidence.refutation.junk or not trial.junk:
                evidence.refutation = trial
        elif trial.violates and trial.sampled:
            self._weigh_sampled(trial)
        elif trial.violates and not trial.open_threshold:
            self.suspect(trial, "violated with the witness's own values for the ∃ variables")
        elif trial.counts and trial.need is not None and not trial.open_threshold:
            self._weigh_need(trial, trial.need)

    def _weigh_sampled(self, trial: Trial) -> None:
        """With no witness, the search tends to find just the instances that slip through the sampling."""
        reason = f"violated, but {', '.join(trial.sampled)} could only be sampled"
        firm = {name_of(h) for h in trial.obligation.hypotheses if bare(h).is_a(EQ) or is_about_each_step(h)}
        if self.subject.witness.tables.values or firm.issuperset(trial.sampled):
            self.suspect(trial, reason)
        else:
            self.evidence[trial.obligation].doubt = f"{reason}, at {described(trial.instance)}"

    def _weigh_need(self, trial: Trial, need: Need) -> None:
        """One value must serve every part and every instance that agree on what the constant depends on."""
        if need.least is None:
            self.suspect(trial, f"no positive {need.name} that is allowed serves this instance")
        if need.room is None:
            return
        name = need.name.removeprefix("1/").removeprefix("-")
        # Two ∃ may be written alike, so they are told apart by identity.
        place = id(trial.obligation.constants[name]), self.subject.values_at(trial.fixed_keys, trial.instance)
        room = self._rooms[place] = self._rooms.get(place, Room()) & need.room
        if room.is_empty:
            self.suspect(trial, f"no one value serves: {room.described(name)}")

    def replacement(self, known: Trial, instance: Instance) -> Trial | None:
        """Let a plainer instance take a counterexample's place, if it refutes at no weaker a grade."""
        trial = self.subject.trial(instance, known.obligation, self.next_effort())
        if trial.refutes and trial.grade <= known.grade:
            trial = self.sharpened(trial)
            self.weigh(trial)
        return trial if self.evidence[known.obligation].refutation is trial else None

    def suspect(self, trial: Trial, reason: str) -> None:
        evidence = self.evidence[trial.obligation]
        evidence.suspicion = evidence.suspicion or (reason, trial)

    def result(self) -> Result:
        clauses = [self._clause_result(c.obligations, c.main) for c in self.subject.milestone.clauses]
        witnessed = {o.label for o, evidence in self.evidence.items() if evidence.is_witnessed}
        verdicts = [clause.verdict for clause in clauses if clause.label in witnessed]
        counterexamples = [c.counterexample for c in clauses if c.counterexample and c.verdict == "refuted"]
        verdict = min(verdicts, key=_WORST_FIRST.index) if verdicts else "inconclusive"
        is_sampled = verdict == "supported" and any(clause.grade != "symbolic" for clause in clauses)
        is_sampled |= verdict == "inconclusive" and self.subject.has_family and bool(self.instances)
        if self.out_of_time:
            self.notes.append("The search was cut short by the time budget.")
        is_unbroken = is_sampled and bool(self.dropped) and not self.broke_dropped
        if is_unbroken and self.subject.has_family and verdict == "supported":
            names = ", ".join(map(name_of, self.dropped))
            self.notes.append(f"No instance was seen to break {names} as first stated.")
        return Result(
            id=self.subject.milestone.id,
            verdict=verdict,
            # A search may add to one clause's evidence without a tally.
            instances=max([self.instances, *(clause.instances for clause in clauses)]),
            clauses=clauses,
            # The most telling one has two sides to show, and no junk value.
            counterexample=min(counterexamples, key=lambda c: (c.lhs is None, c.junk_value), default=None),
            searched=self._searched() if verdict == "supported" else "",
            notes=[*self.notes, *(_junk_note(clause) for clause in clauses if clause.junk)],
            dropped_unbroken=is_unbroken,
            conflict=self.conflict,
            plots=self.plots,
            complete=not self.out_of_time,
        )

    def _searched(self) -> str:
        """Where the clauses were not all searched alike, it names them."""
        labels: dict[str, dict[str, None]] = {}
        for obligation, evidence in self.evidence.items():
            if evidence.is_witnessed:
                labels.setdefault(evidence.described_search(), {})[obligation.label] = None
        is_named = len(labels) > 1 and len(self.subject.milestone.clauses) > 1
        return ". ".join(f"For {', '.join(names)}: " * is_named + how for how, names in labels.items())

    def _clause_result(self, obligations: Sequence[Obligation], main: Obligation) -> ClauseResult:
        """The worst of its witnessed parts, with the main part winning a draw."""
        ordered = [self.evidence[o] for o in (main, *obligations)]
        excused = {e.obligation: e for e in ordered if not e.is_witnessed and self._is_excused(e.obligation)}
        witnessed = [evidence for evidence in ordered if evidence.obligation not in excused] or ordered
        chosen = min(witnessed, key=lambda evidence: _WORST_FIRST.index(evidence.verdict()[0]))
        if chosen.proof and not all(evidence.proof for evidence in witnessed):
            chosen = replace(chosen, proof=None)
        by_junk = (evidence.held_by_junk for evidence in witnessed)
        result = replace(chosen, held_by_junk=next(filter(None, by_junk), None)).result()
        if result.none_found and self.out_of_time:
            result.note = "the time budget ran out first"
        if result.verdict == "supported":
            untested = (f"{part.claim} was not tested: {e.unwitnessed}" for part, e in excused.items())
            result.note = "; ".join(filter(None, [result.note, *untested]))
        return result

    def _is_excused(self, obligation: Obligation) -> bool:
        """Whether the witness itself says that it has no numerical meaning."""
        return self.subject.reason_unwitnessed(obligation.claim) is not None


def _junk_note(clause: ClauseResult) -> str:
    place = f" at {described(clause.junk_instance)}" if clause.junk_instance else ""
    junk = "; ".join(clause.junk)
    return f"{clause.label} is true in Lean but undefined on paper{place}: it relies on {junk}."


def leans_false(trial: Trial) -> bool:
    """Undecided, with the centres of the two sides the wrong way round or out of reach of this precision."""
    if not trial.counts or trial.holds is not None or trial.need is not None or trial.lhs is None:
        return False
    sides = trial.ordered_sides
    return (
        trial.origin.grade <= Grade.CERTIFIED
        or sides is None
        or bool(sides[0].ball.mid() > sides[1].ball.mid())
    )
