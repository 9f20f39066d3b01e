"""The ways that lead from an instance to the ends of its variables' ranges."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.numbers.digits import rounded


class Heading(NamedTuple):
    """One number on its way to an end of its range. The end is ±∞ or a fraction."""

    name: str
    start: Fraction
    end: Fraction | float

    def at(self, decades: float) -> Fraction:
        """So many powers of ten further out, or closer to the end."""
        factor = rounded(Fraction(10) ** int(decades) * Fraction(10 ** (decades % 1)))
        if isinstance(self.end, Fraction):
            return self.end + (self.start - self.end) / factor
        return (self.start if self.start * self.end > 0 else int(math.copysign(1, self.end))) * factor

    def distance_at(self, decades: float) -> Fraction:
        """What a plot on logarithmic axes can show: its size, or how far it is from a finite end."""
        return abs(self.at(decades) - (self.end if isinstance(self.end, Fraction) else 0))

    @property
    def axis(self) -> str:
        return f"|{self.name} − {self.end}|" if isinstance(self.end, Fraction) and self.end else self.name

    def __str__(self) -> str:
        end = self.end if isinstance(self.end, Fraction) else "∞" if self.end > 0 else "−∞"
        return f"{self.name} → {end}"


@dataclass(frozen=True)
class Course:
    """Distances along it are in powers of ten."""

    headings: Sequence[Heading]
    trial_at: Callable[[float], Trial | None]
    """None where no admissible instance is decided."""
    first: float
    reach: float
    """The walk doubles its distance from `first` up to here, and goes on only after a rising need."""
    telling: float = 0
    """A walk that ends sooner may have seen no more than a transient."""
    is_unbounded: Callable[[], bool | None] = lambda: None
    """What the formula says of the very end: whether the need is unbounded there, or the claim violated."""
    binding: float = 0
    """A need that is still rising leaves a doubt only if the walk got this far."""

    def __str__(self) -> str:
        return " and ".join(map(str, self.headings))
