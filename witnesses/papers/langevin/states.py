"""The random points that the Langevin statements speak of. One Brownian motion drives them all."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from lemmalab.witnesses.evaluation.operations import ZERO
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.matrices import Point, as_floats

_LARGEST = 1e100


@dataclass(frozen=True)
class Scheme:
    """The Euler scheme after `steps` whole steps and a partial one of length `remainder`."""

    start: Point
    step: Quantity
    steps: int
    remainder: Quantity = ZERO

    def __post_init__(self) -> None:
        _require_positive(self.step)

    @property
    def on_grid(self) -> bool:
        return self.remainder.sign() == 0


@dataclass(frozen=True)
class Solution:
    """The diffusion at a time."""

    start: Point
    time: Quantity


@dataclass(frozen=True)
class Equilibrium:
    """The invariant law of the scheme with this step, or of the diffusion if there is no step."""

    step: Quantity | None = None

    def __post_init__(self) -> None:
        if self.step is not None:
            _require_positive(self.step)


State: TypeAlias = Scheme | Solution | Equilibrium


@dataclass(frozen=True)
class Distance:
    """The function y ↦ |y − centre|^power, for power 1 or 2."""

    centre: Point
    power: int

    def floats(self, points: Floats) -> Floats:
        squares: Floats = np.square(points - as_floats(self.centre)).sum(axis=-1)
        return squares if self.power == 2 else np.sqrt(squares)


def _require_positive(step: Quantity) -> None:
    if step.sign() != 1:
        raise NoMethod("the Euler scheme is evaluated for positive steps only")


def require_doubles(*values: Quantity | State) -> None:
    """Closed forms take numbers of any size. Grids and simulations must be able to square them."""
    for value in values:
        if not isinstance(value, Quantity):
            require_doubles(*_numbers_of(value))
        elif value.sign() and not 1 / _LARGEST < abs(float(value)) < _LARGEST:
            raise NoMethod("beyond closed forms, steps, times and starts must be between 1e-100 and 1e100")


def _numbers_of(state: State) -> Point:
    if isinstance(state, Scheme):
        return (*state.start, state.step, Quantity.of(state.steps), state.remainder)
    if isinstance(state, Solution):
        return (*state.start, state.time)
    return () if state.step is None else (state.step,)


def square_distance(first: Point, second: Point) -> Quantity:
    return sum(((left - right) ** 2 for left, right in zip(first, second, strict=True)), ZERO)


def fixed_point(state: State) -> Point | None:
    """The value of a state that no noise has reached yet."""
    if isinstance(state, Scheme) and state.steps == 0 and state.on_grid:
        return state.start
    if isinstance(state, Solution) and state.time.sign() == 0:
        return state.start
    return None


def restricted(state: State, coordinates: tuple[int, ...]) -> State:
    """The same state, in coordinates that evolve on their own."""
    if isinstance(state, Equilibrium):
        return state
    return replace(state, start=tuple(state.start[index] for index in coordinates))


def substeps(fine: Scheme, coarse: Scheme) -> int:
    """How many steps of one scheme make a step of the other, when both stop at the same time."""
    if fine is coarse:
        return 1
    ratio = round((coarse.step / fine.step).fraction)
    same_grid = ratio >= 1 and (fine.step * ratio - coarse.step).sign() == 0
    same_end = fine.steps == ratio * coarse.steps and (fine.remainder - coarse.remainder).sign() == 0
    if not (same_grid and same_end and (ratio == 1 or coarse.on_grid)):
        raise NoMethod(
            "two schemes are compared at one time of the coarser grid, and one step must divide the other"
        )
    return ratio
