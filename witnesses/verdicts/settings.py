"""What a check depends on, beside the statement."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """`effort` multiplies the counted work. `budget` also caps a milestone's time, in seconds."""

    seed: int = 0
    effort: float = 1.0
    budget: float | None = None
