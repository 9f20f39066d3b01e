"""What a search over shapes covered, and whether that earns the word `supported`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from lemmalab.statements.core.terms import Num, bare
from lemmalab.witnesses.domains.choices import MAX_SIZE
from lemmalab.witnesses.domains.sources import LONGEST_IN_BLOCKS
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.grounding.propositions import leaning, reasons
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.symbolic.nodes import Node
from lemmalab.witnesses.symbolic.translation import Problem

_MODEST = 10**6


@dataclass
class Coverage:
    is_exhausted: bool = False
    """Whether every set of picks was tried."""
    is_complete: bool = True
    """Whether each was settled for all values of its unknowns, in shapes that leave no value out."""
    problem: Problem | None = None
    """The one scalar claim of a goal that has no picks."""
    decided: int = 0
    telling: int = 0
    """Confirmed instances that are not degenerate."""
    leaned: int = 0
    """Instances on which the claim was only found to be likely."""
    problems: int = 0
    unserved: int = 0
    """Small admissible instances on which no value was found for an ∃."""
    broken: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    doubt: str = ""
    """Why some admissible instance may be a counterexample, though it is not shown to be one."""
    shapes: set[str] = field(default_factory=set)
    largest: int = -1
    has_blocks: bool = False

    def fail(self, cause: str, *, is_violation: bool = False) -> None:
        self.is_complete = False
        self.failures[cause] += 1
        self.doubt = self.doubt or (
            f"a violation could not be written down ({cause})" if is_violation else ""
        )

    def _reached(self, attempt: Attempt) -> None:
        sizes = attempt.choices.sizes
        size = max((size for size in sizes if isinstance(size, int) and size <= MAX_SIZE), default=-1)
        is_whole = not (reasons(attempt.premise) or reasons(attempt.claim))
        self.has_blocks |= is_whole and any(not isinstance(size, int) for size in sizes)
        self.largest, self.shapes = max(self.largest, size), self.shapes | attempt.choices.shapes

    def solved(self, attempt: Attempt, *, is_shown: bool) -> None:
        self._reached(attempt)
        self.problems += 1
        self.is_complete &= is_shown

    def met(self, attempt: Attempt, *, is_decided: bool) -> None:
        self._reached(attempt)
        self.decided += is_decided
        self.leaned += is_decided and attempt.claim is not True
        is_exact = attempt.premise is True and attempt.claim is True
        self.is_complete &= is_exact or bool(attempt.choices.unknowns)
        if not is_decided:
            self.fail(
                next(iter([*reasons(attempt.premise), *reasons(attempt.claim)]), "it could not be decided")
            )
            is_unserved = attempt.premise is True and leaning(attempt.claim) is False
            self.unserved += is_unserved and _is_small(attempt)

    def judged(self, attempt: Attempt, trial: Trial | None) -> None:
        if trial is None and attempt.claim is False:
            self.doubt = self.doubt or "a violation could not be confirmed"
        self.telling += trial is not None and trial.is_decided and not _is_degenerate(attempt, trial)

    def described(self) -> str:
        if self.is_exhausted and self.is_complete:
            return "shown for all values" if self.problems else "every case was evaluated"
        parts = [f"sizes up to {self.largest}"] if self.largest >= 0 else []
        parts += [f"blocks of equal entries up to size {LONGEST_IN_BLOCKS:,}"] if self.has_blocks else []
        parts += sorted(self.shapes)
        parts += [f"{self.problems:,} scalar claims solved for their unknowns"] if self.problems else []
        return "; ".join([*parts, f"{self.decided:,} admissible instances evaluated"])


def is_modest(values: Iterable[Scalar]) -> bool:
    return all(isinstance(x, Node) or max(abs(x.numerator), x.denominator) <= _MODEST for x in values)


def _is_small(attempt: Attempt) -> bool:
    """Elsewhere floats may well miss the value that serves an ∃."""
    values = attempt.choices.unknowns.values()
    is_plain = is_modest(values) and not any(isinstance(x, Node) and x.whole for x in values)
    return is_plain and all(pick.index <= MAX_SIZE for pick in attempt.choices.picks.values())


def _is_degenerate(attempt: Attempt, trial: Trial) -> bool:
    """Every size is 0 or 1, every unknown is 0, or both sides are 0 though neither is written so."""
    sizes, unknowns = attempt.choices.sizes, attempt.choices.unknowns.values()
    if sizes and all(isinstance(size, int) and size <= 1 for size in sizes):
        return True
    if sizes and unknowns and all(value == 0 for value in unknowns):
        return True
    sides = [side for side in (trial.lhs, trial.rhs) if side is not None]
    is_written = any(isinstance(bare(side), Num) for side in bare(trial.obligation.claim).children)
    return bool(sides) and not is_written and all(side.sign() == 0 for side in sides)
