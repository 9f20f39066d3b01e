"""The trials of one obligation, and the verdict that they add up to."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import arb

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.witnesses.domains.instances import described, is_modest, plain
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.digits import DEFAULT_DIGITS, decimal, digits_to_separate, value_and_error
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.verdicts.net_ratios import NetRatio
from lemmalab.witnesses.verdicts.results import (
    ClauseResult,
    Constant,
    Counterexample,
    Measured,
    Rate,
    Ray,
    Verdict,
)

ENOUGH_INSTANCES = 5
_RATIOS_KEPT, _RAYS_KEPT = 200, 9
_FAR = 1e300
_ALSO_ON_PAPER = {"an empty sum is 0", "an empty product is 1", "0⁰ = 1"}
"""Conventions that papers share, so a statement that holds by them needs no remark."""


def measured(quantity: Quantity, digits: int = DEFAULT_DIGITS) -> Measured:
    value, error = value_and_error(quantity, digits)
    return Measured.model_validate({"value": value, "error": error, "grade": str(quantity.grade)})


def measured_sides(trial: Trial) -> tuple[Measured | None, Measured | None]:
    if trial.lhs is None or trial.rhs is None:
        return None, None
    digits = digits_to_separate(trial.lhs, trial.rhs)
    return measured(trial.lhs, digits), measured(trial.rhs, digits)


def counterexample_of(trial: Trial) -> Counterexample:
    lhs, rhs = measured_sides(trial)
    return Counterexample(
        clause=trial.obligation.label,
        instance=plain(trial.instance),
        lhs=lhs,
        rhs=rhs,
        junk_value=bool(trial.junk),
        junk=sorted(trial.junk),
        unestablished=[*trial.sampled, *trial.produced],
    )


def junk_relied_on(trial: Trial) -> frozenset[str]:
    """The junk values by which the claim holds on an instance that is admissible on paper too."""
    is_admissible = trial.counts and trial.junk_in_hypotheses <= _ALSO_ON_PAPER
    return trial.origin.junk - _ALSO_ON_PAPER if is_admissible and trial.holds else frozenset()


def _log10(ball: arb) -> float:
    return max(-_FAR, min(_FAR, float(ball.log_base(10)))) if ball > 0 else -math.inf


def log_ratio(trial: Trial) -> float:
    return -math.inf if trial.ratio is None else _log10(trial.ratio.ball.mid())


def _size(trial: Trial) -> Quantity | None:
    return trial.ratio if trial.need is None else trial.need.least


def severity(trial: Trial) -> float:
    """What the search climbs: log₁₀ of the ratio, or of the constant needed, at its lower end."""
    if not trial.counts:
        return -math.inf
    if trial.violates or (trial.need is not None and trial.need.least is None):
        return math.inf
    size = _size(trial)
    if size is None or size.is_infinite:
        return -math.inf
    return _log10(size.ball.lower()) if size.sign() else _log10(size.ball.mid()) - 1


def _rank(trial: Trial) -> tuple[bool, float]:
    """A size that its error cannot tell from 0 is worth climbing from, but shows nothing in a result."""
    score, size = severity(trial), _size(trial)
    return score == math.inf or (score > -math.inf and size is not None and size.sign() == 1), score


@dataclass
class Evidence:
    obligation: Obligation
    proof: str | None = None
    """How it was shown for all admissible values, if it was."""
    conflict: list[str] = field(default_factory=list)
    """Hypotheses that were shown not to hold together."""
    searched: str = ""
    exhaustive: bool = False
    """Whether the instances tried are all that a thorough search could find."""
    decided: int = 0
    undecided: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)
    unwitnessed: str = ""
    grade: Grade = Grade.SYMBOLIC
    methods: set[str] = field(default_factory=set)
    sampled: set[str] = field(default_factory=set)
    log_ratios: list[float] = field(default_factory=list)
    net_ratio: NetRatio | None = None
    worst: Trial | None = None
    worst_rank: tuple[bool, float] = (False, -math.inf)
    refutation: Trial | None = None
    held_by_junk: Trial | None = None
    suspicion: tuple[str, Trial | None] | None = None
    doubt: str = ""
    """Why the instances that hold do not add up to support."""
    unserved: str = ""
    """A modest instance on which no value was found for an ∃ variable."""
    rays: list[Ray] = field(default_factory=list)
    rates: list[Rate] = field(default_factory=list)
    beyond: Counter[str] = field(default_factory=Counter)
    """Instances outside a dropped hypothesis, by why they had no value, and under "" those that had."""

    @property
    def is_settled(self) -> bool:
        return self.refutation is not None or bool(self.unwitnessed)

    @property
    def is_witnessed(self) -> bool:
        return bool(self.proof) or not self.unwitnessed

    @property
    def has_no_instance(self) -> bool:
        return not (self.decided or self.undecided or self.doubt or self.is_settled or self.suspicion)

    def described_search(self) -> str:
        screened = [name for name in sorted(self.methods) if "screened in floats" in name]
        counted = "; ".join([*screened, f"{self.decided:,} admissible instances evaluated"])
        return self.proof or self.searched or counted

    def record(self, trial: Trial) -> None:
        """Tally a trial. A violation counts here only once the search has confirmed it."""
        if trial.broken:
            self.rejected[trial.broken[0]] += 1
            closed = [name_of(h) for h in self.obligation.hypotheses if not h.free]
            self.conflict = self.conflict or [name for name in trial.broken if name in closed]
        elif trial.unwitnessed:
            self.unwitnessed = trial.failure
        elif trial.lacking:
            self.undecided[f"the instance lacks {', '.join(trial.lacking)}"] += 1
        elif trial.unknown:
            cause = "".join(f" ({cause})" for cause in trial.causes[:1])
            self.undecided[f"the hypothesis {trial.unknown[0]} could not be established{cause}"] += 1
        elif trial.holds is None and trial.need is None:
            self.undecided[trial.failure or "the errors were too wide"] += 1
            if trial.unserved and is_modest(trial.instance) and not self.unserved:
                self.unserved = f"{trial.failure}, at {described(trial.instance)}"
        else:
            self._record_decided(trial)

    def serve(self, how: str) -> None:
        """Values were found for the ∃ variables, so instances that were not decided whole do not count."""
        self.searched, self.unserved, self.exhaustive = (
            "; ".join(filter(None, [self.searched, how])),
            "",
            True,
        )
        self.decided = max(self.decided, 1)
        self.undecided.clear()

    def keep_ray(self, ray: Ray) -> None:
        """Of the many that are followed, those that grow or that end highest are worth a plot."""
        rays = sorted([*self.rays, ray], key=lambda r: (not r.grows, -float(r.points[-1].lhs.value)))
        knobs = [r.knob for r in rays]
        self.rays = [r for place, r in enumerate(rays) if r.knob not in knobs[:place]][:_RAYS_KEPT]

    def record_beyond(self, trial: Trial) -> None:
        if trial.counts and not trial.unwitnessed:
            self.beyond[trial.failure] += 1

    def _record_decided(self, trial: Trial) -> None:
        self.decided += 1
        self.grade = max(self.grade, trial.origin.grade)
        self.methods |= trial.origin.methods
        self.sampled.update(trial.sampled)
        if self.held_by_junk is None and junk_relied_on(trial):
            self.held_by_junk = trial
        if abs(logarithm := log_ratio(trial)) < _FAR:
            self.log_ratios.append(logarithm)
        self.net_ratio = self.net_ratio or NetRatio(self.obligation)
        self.net_ratio.record(trial)
        if (rank := _rank(trial)) > self.worst_rank or self.worst is None:
            self.worst, self.worst_rank = trial, rank

    def verdict(self) -> tuple[Verdict, str]:
        if self.refutation is not None:
            return "refuted", ""
        if self.suspicion is not None:
            return "suspect", self.suspicion[0]
        if not self.is_witnessed:
            return "inconclusive", self.unwitnessed
        failures = self.undecided.total()
        if self.has_no_instance and self.conflict:
            return "vacuous", self._contradiction()
        if self.has_no_instance:
            most = ", ".join(name for name, _ in self.rejected.most_common(3))
            note = "no instance that meets the hypotheses was found"
            return "inconclusive", f"{note} (failing most: {most})" if most else note
        if self.decided and self.proof:
            return "supported", self.proof
        if self.doubt or self.unserved:
            return "inconclusive", self.doubt or self.unserved
        if self.beyond.total() > 2 * self.beyond[""]:
            cause = next(failure for failure, _ in self.beyond.most_common() if failure)
            return "inconclusive", f"most instances beyond the dropped hypothesis have no value: {cause}"
        if self.decided >= max(1 if self.exhaustive else ENOUGH_INSTANCES, failures):
            return "supported", ""
        if failures:
            [(cause, _)] = self.undecided.most_common(1)
            return "inconclusive", f"{failures} of {failures + self.decided} instances: {cause}"
        return "inconclusive", f"only {self.decided} admissible instances were found"

    def _contradiction(self) -> str:
        hypotheses = [h for h in self.obligation.hypotheses if name_of(h) in self.conflict]
        shown = [f"{h.name} ({h.body})" if h.name else str(h.body) for h in hypotheses]
        if len(shown) == 1:
            return f"the hypothesis {shown[0]} cannot hold"
        return f"the hypotheses {', '.join(shown[:-1])} and {shown[-1]} cannot hold together"

    def result(self) -> ClauseResult:
        verdict, note = self.verdict()
        exhibit = self.refutation or (self.suspicion[1] if self.suspicion else None)
        worst = exhibit or self.worst
        if self.refutation is not None and self.worst is not None and self.worst.refutes:
            worst = max(self.refutation, self.worst, key=log_ratio)
        ratio = None if worst is None else worst.ratio
        produced = {} if worst is None else worst.produced
        by_junk = self.held_by_junk if verdict == "supported" else None
        ranks = np.linspace(0, len(self.log_ratios) - 1, min(_RATIOS_KEPT, len(self.log_ratios))).astype(int)
        return ClauseResult.model_validate(
            {
                "label": self.obligation.label,
                "verdict": verdict,
                "grade": str(self._grade(exhibit)),
                "instances": self.decided,
                "worst_ratio": None if ratio is None else decimal(ratio.ball, 12),
                "ratio_error": None if ratio is None else decimal(ratio.ball.rad(), 2),
                **(self.net_ratio.stored if self.net_ratio and exhibit is None else {}),
                "worst_instance": None if worst is None else plain(worst.instance),
                "methods": sorted(self.methods),
                "note": note,
                "undecided": self.undecided.total(),
                "none_found": self.has_no_instance and not self.conflict,
                "junk": [] if by_junk is None else sorted(junk_relied_on(by_junk)),
                "junk_instance": None if by_junk is None else plain(by_junk.instance),
                "sampled_hypotheses": sorted(self.sampled),
                "log_ratios": np.sort(self.log_ratios)[ranks].round(4).tolist(),
                "constant": self._constant(),
                "rates": self.rates if verdict == "supported" else [],
                "produced": {name: _shown(value) for name, value in produced.items()},
                "counterexample": None if exhibit is None else counterexample_of(exhibit),
            }
        )

    def _grade(self, exhibit: Trial | None) -> Grade:
        if exhibit is not None:
            return exhibit.grade
        if self.has_no_instance:
            return Grade.SYMBOLIC if self.conflict else Grade.NONE
        if self.proof and self.suspicion is None:
            return Grade.SYMBOLIC
        return max(self.grade, Grade.CERTIFIED) if self.decided else Grade.NONE

    def _constant(self) -> Constant | None:
        if self.worst is None or self.worst.need is None or self.worst.need.least is None:
            return None
        return Constant(
            name=self.worst.need.name,
            least=measured(self.worst.need.least, 8),
            instance=plain(self.worst.instance),
            depends_on=sorted(self.worst.fixed_keys),
            rays=self.rays,
        )


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return decimal(value.ball, 8) if isinstance(value, Quantity) else str(value)
