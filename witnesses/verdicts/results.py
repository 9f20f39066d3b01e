"""What a check found, as it is stored and shown. Numbers are text, as they outrange a double."""

from typing import Any, Literal, TypeAlias

from pydantic import BaseModel

Verdict: TypeAlias = Literal["refuted", "suspect", "supported", "vacuous", "inconclusive"]
GradeName: TypeAlias = Literal["symbolic", "certified", "numerical", "statistical", "none"]
_NEED: dict[Verdict, str] = {
    "refuted": "needed",
    "suspect": "probably needed",
    "supported": "no sign that it is needed",
    "vacuous": "still vacuous without it",
    "inconclusive": "could not be tested without it",
}


def shown_grade(verdict: str, grade: GradeName) -> str:
    """Beside `supported`, the word `certified` would read as a proof."""
    return "tested" if (verdict, grade) == ("supported", "certified") else grade


class Measured(BaseModel):
    """A quantity. The error includes the rounding of the value."""

    value: str
    error: str
    grade: GradeName


class Counterexample(BaseModel):
    clause: str
    instance: dict[str, Any]
    lhs: Measured | None
    rhs: Measured | None
    junk_value: bool
    junk: list[str] = []
    """Lean's conventions that it relies on."""
    unestablished: list[str] = []
    """Why it is only suspect: hypotheses that were sampled, or values that the witness chose."""

    @property
    def is_tie(self) -> bool:
        return self.lhs is not None and self.rhs is not None and self.lhs.value == self.rhs.value


class Point(BaseModel):
    x: str
    lhs: Measured
    rhs: Measured | None = None


class Ray(BaseModel):
    """The least constant needed (`lhs` of each point) as one knob of a family is pushed far out."""

    knob: str
    points: list[Point]
    grows: bool
    farthest: dict[str, Any]


class Constant(BaseModel):
    name: str
    least: Measured
    """The largest need seen, so no smaller constant will do."""
    instance: dict[str, Any]
    depends_on: list[str] = []
    rays: list[Ray] = []


class Rate(BaseModel):
    """The instances allow `term`, the decaying part of the exponential `within`, at most this factor."""

    term: str
    within: str
    factor: str


class Order(BaseModel):
    """Slopes on log axes: the left side's, with a 95% interval, and the right side's."""

    fitted: float
    low: float
    high: float
    claimed: float | None

    @property
    def margin(self) -> float:
        """Half of the interval, and no less than the rounding of its ends to four places."""
        return max((self.high - self.low) / 2, 1e-4)


class Plot(BaseModel):
    title: str
    clause: str
    key: str
    log_x: bool
    points: list[Point]
    instance: dict[str, Any]
    order: Order | None = None


class ClauseResult(BaseModel):
    label: str
    verdict: Verdict
    grade: GradeName
    instances: int
    worst_ratio: str | None = None
    ratio_error: str | None = None
    offset: str = ""
    """A term that both sides contain, which pulls their ratio towards 1."""
    net_ratio: str | None = None
    """The worst ratio with that term taken from both sides, where it could be measured."""
    worst_instance: dict[str, Any] | None = None
    methods: list[str] = []
    note: str = ""
    """Why it has this verdict or grade, where that needs saying."""
    undecided: int = 0
    none_found: bool = False
    """Whether the search found no admissible instance, and could not show that there is none."""
    junk: list[str] = []
    """Lean's conventions without which a supported clause is undefined on some admissible instance."""
    junk_instance: dict[str, Any] | None = None
    sampled_hypotheses: list[str] = []
    log_ratios: list[float] = []
    """Base 10, of up to 200 evenly ranked instances."""
    constant: Constant | None = None
    rates: list[Rate] = []
    produced: dict[str, str] = {}
    """The witness's values for ∃ variables, on the worst instance."""
    counterexample: Counterexample | None = None

    @property
    def shown_grade(self) -> str:
        return shown_grade(self.verdict, self.grade)

    @property
    def telling_ratio(self) -> str | None:
        """The ratio that says how tight it is. That of 0 < x does not, nor one under an open constant."""
        ratio = self.net_ratio if self.offset else self.worst_ratio
        return None if self.constant or not ratio or ratio == "0" or ratio.startswith("-") else ratio

    @property
    def is_unwitnessed(self) -> bool:
        """Nothing can evaluate it, which is not the same as instances that were left undecided."""
        return (
            self.grade == "none"
            and self.verdict == "inconclusive"
            and not (self.undecided or self.none_found)
        )


class Ablation(BaseModel):
    hypothesis: str
    verdict: Verdict
    counterexample: Counterexample | None = None
    tested: bool = True
    """False if it is supported only by instances that meet the hypothesis anyway."""

    @property
    def meaning(self) -> str:
        """What the verdict says of the hypothesis."""
        return _NEED[self.verdict] if self.tested else "not tested: no instance broke it"


class Repair(BaseModel):
    """A nearby statement that is supported."""

    change: str
    statement: str
    """In the user's own syntax: formula, Python or Lean."""


class LeanSource(BaseModel):
    """Where a theorem that was read from Lean stands."""

    file: str
    line: int
    column: int = 0
    name: str
    unknown: list[str] = []
    """Lean constants that have no meaning here."""
    disproof: Literal["", "checked", "incomplete", "rejected"] = ""
    """What Lean made of the disproof, or nothing if it was given none."""


class RejectedFile(BaseModel):
    """A Lean file that does not compile, so that its theorems were not read."""

    file: str
    messages: list[str]


class Result(BaseModel):
    id: str
    verdict: Verdict
    instances: int = 0
    clauses: list[ClauseResult] = []
    counterexample: Counterexample | None = None
    notes: list[str] = []
    conflict: list[str] = []
    """Hypotheses that cannot hold together."""
    plots: list[Plot] = []
    ablations: list[Ablation] = []
    dropped_unbroken: bool = False
    """Of a variant that stands: whether no instance is known to break the hypothesis that it eases."""
    complete: bool = True
    """False if a time limit or a crash cut the search short, so that a rerun may differ."""
    searched: str = ""
    """What the search covered, in words."""
    repairs: list[Repair] = []
    """The least change first."""
    lean: LeanSource | None = None

    @property
    def looks_false(self) -> bool:
        return self.verdict in ("refuted", "suspect")

    @property
    def is_open(self) -> bool:
        """It speaks neither for the statement nor against it."""
        return self.verdict in ("vacuous", "inconclusive")

    @property
    def exhibit(self) -> Counterexample | None:
        """Its counterexample, or the instance that makes it suspect."""
        examples = (clause.counterexample for clause in self.clauses)
        return self.counterexample or next(filter(None, examples), None)

    def as_ablation(self, hypothesis: str) -> Ablation:
        """For the result of a milestone with that hypothesis dropped."""
        return Ablation(
            hypothesis=hypothesis,
            verdict=self.verdict,
            counterexample=self.exhibit,
            tested=not self.dropped_unbroken,
        )
