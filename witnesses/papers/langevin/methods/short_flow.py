"""The diffusion on the line over one step: Euler's transfer operator, extrapolated to a zero substep.

The gap to one Euler step from y is x − y + ∫(b(X) − b(y)) ds. Carrying the first two moments of
that integral along with the law gives a value of order γ³ without subtracting terms of order γ.
"""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.estimates import allowance, resolution_error
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.line_transfer import Operator, Resolution
from lemmalab.witnesses.numerics.panels import peak
from lemmalab.witnesses.papers.langevin.methods.axes import Line

EXTRAPOLATED = "transfer operator, extrapolated in the substep"
_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_TARGETS = (1e-3, 1e-6, 1e-10)
_LONGEST = (8, 32, 128, 256)


def _extrapolated(compute: Callable[[int, Resolution], float], stiffness: float, effort: Effort) -> Quantity:
    """Neville's table in the substep. Its last two changes give the error.

    The substep must resolve the drift's time scale. The resolution alternates, so that the changes
    also show the error in space.
    """
    unit, target = int(stiffness) + 1, _TARGETS[min(effort.level, 2)]
    if unit > 8 * 4**effort.level:
        raise NoMethod("the step spans too many relaxation times for substeps")
    counts = [count for count in _COUNTS if count <= _LONGEST[min(effort.level, 3)]]
    row: list[float] = []
    best, diagonal = (np.inf, 0.0), []
    for index, count in enumerate(counts):
        resolution = Resolution(2 * min(effort.level, 3) + 1 + index % 2)
        latest = [compute(unit * count, resolution)]
        for depth, older in enumerate(row[:7], start=1):
            latest.append(latest[-1] + (latest[-1] - older) / (count / counts[index - depth] - 1))
        row = latest
        diagonal.append(row[-1])
        if index >= 3:
            # The change before the last is added, in case the last is small by chance.
            error = resolution_error(diagonal[-2:]) + abs(diagonal[-2] - diagonal[-3])
            best = min(best, (error, row[-1]))
            if best[0] <= target * abs(best[1]):
                break
    return Quantity.estimated(best[1], best[0] + 1e-12 * abs(best[1]), EXTRAPOLATED)


def one_step_excess(
    line: Line, starts: tuple[float, float], step: float, steepness: float, effort: Effort
) -> Quantity:
    """E|X_γ − one Euler step|² − |x − y|², for the diffusion from x and the scheme from y."""
    start, frozen = starts[0], line.velocity(np.array([starts[1]]))

    def compute(count: int, resolution: Resolution) -> float:
        span, totals = step / count, np.zeros(3)
        for index, atoms in enumerate(
            islice(Operator(line, span, resolution).trajectory(start, 3), count + 1)
        ):
            gain = (line.velocity(atoms.nodes) - frozen) * (span if 0 < index < count else span / 2)
            mass, first, second = atoms.weights.T
            second += gain * (2 * first + gain * mass)
            first += gain * mass
            totals = atoms.weights.sum(axis=0)
        return float(2 * (start - starts[1]) * totals[1] + totals[2])

    excess = _extrapolated(compute, step * steepness, effort)
    size = abs(float(excess)) ** 0.5 + abs(start - starts[1])
    rounding = 1e-15 * step * (abs(float(frozen[0])) + steepness * abs(start)) * size
    return excess + allowance(rounding, EXTRAPOLATED)


def largest_square_drift(
    starts: Sequence[tuple[Line, float]], time: float, steepness: float, effort: Effort
) -> Quantity:
    """The supremum over u ≤ time of E|b(X_u)|², for independent coordinates each from its start."""

    def compute(count: int, resolution: Resolution) -> float:
        squares = np.zeros(count + 1)
        for line, start in starts:
            trajectory = islice(Operator(line, time / count, resolution).trajectory(start), count + 1)
            squares += [line.velocity(atoms.nodes) ** 2 @ atoms.weights[:, 0] for atoms in trajectory]
        return peak(squares)

    return _extrapolated(compute, time * steepness, effort)
