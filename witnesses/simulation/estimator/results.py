"""What an estimate returns."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class LevelSummary:
    """One term of the estimate. `mean` and `variance` are those of the first test function."""

    level: int
    step: float
    horizon: float
    """The time averaged over, all chains together."""
    mean: float
    variance: float
    """The variance of `mean`."""
    cost: int
    """Euler steps, fine and coarse."""
    weight: float = 1.0


@dataclass(frozen=True)
class Mode:
    centre: list[float]
    mass: float


@dataclass(frozen=True)
class Estimate:
    """π(f) for each test function, with its estimated root-mean-square error."""

    method: str
    values: list[float]
    errors: list[float]
    biases: list[float] | None
    """The part of each error that is due to the step, or None where the errors leave it out."""
    levels: list[LevelSummary]
    pilot_steps: int
    """Euler steps spent on tuning and warming up, which `steps` leaves out."""
    preconditioned: bool = False
    control_variates: bool = False
    warm_start: float | None = None
    """τ, under a theorem's schedule."""
    names: tuple[str, ...] = ()
    modes: list[Mode] = field(default_factory=list)
    """Under importance sampling, which has no levels."""

    @property
    def value(self) -> float:
        return self.values[0]

    @property
    def error(self) -> float:
        return self.errors[0]

    @property
    def steps(self) -> int:
        return sum(level.cost for level in self.levels)

    def as_json(self) -> dict[str, Any]:
        return {"value": self.value, "error": self.error, "steps": self.steps} | asdict(self)
