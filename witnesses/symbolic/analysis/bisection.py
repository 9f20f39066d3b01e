"""The range of any smooth formula of one linear form, by bisecting the line in ball arithmetic."""

import heapq
import math
from fractions import Fraction
from functools import lru_cache

import sympy
from flint import arb, fmpq

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.analysis.algebraic import fixed_precision, largest, least
from lemmalab.witnesses.symbolic.analysis.ranges import Range, value_range
from lemmalab.witnesses.symbolic.analysis.structure import KINKS, along_direction
from lemmalab.witnesses.symbolic.analysis.tails import tail_enclosure
from lemmalab.witnesses.symbolic.formula import exact_value

_ROUGH = (*KINKS, sympy.floor, sympy.ceiling)
_MAX_SPLITS = 200
_TOLERANCE = 1e-10
_STRIDE, _FARTHEST = 4, 2**40


@lru_cache(maxsize=1024)
@fixed_precision()
def tight_range(expression: sympy.Expr) -> Range:
    """`value_range`, narrowed where that is only an enclosure."""
    rough, profile = value_range(expression), along_direction(expression)
    if rough.exact or profile is None or len(profile.free_symbols) != 1 or profile.has(*_ROUGH):
        return rough
    floor, ceiling = _ceiling(-profile), _ceiling(profile)
    lows = [end for end in (rough.low, None if floor is None else -floor) if end is not None]
    highs = [end for end in (rough.high, ceiling) if end is not None]
    return Range(largest(lows) if lows else None, least(highs) if highs else None)


def _ceiling(expression: sympy.Expr) -> Quantity | None:
    """An upper bound on the line. The piece with the highest bound is split until a value comes close."""
    (variable,) = expression.free_symbols
    halves = [_HalfLine(expression.xreplace({variable: side * variable}), variable) for side in (1, -1)]
    pieces = [
        (-half.bound(low, high), index, low, high)
        for index, half in enumerate(halves)
        for low, high in ((0.0, 1.0), (1.0, math.inf))
    ]
    heapq.heapify(pieces)
    for _ in range(_MAX_SPLITS):
        depth, index, low, high = pieces[0]
        reached, size = max(half.reached for half in halves), max(half.size for half in halves)
        if -depth - reached <= _TOLERANCE * size or low >= _FARTHEST:
            break
        heapq.heappop(pieces)
        middle = low * _STRIDE if high == math.inf else (low + high) / 2
        for ends in ((low, middle), (middle, high)):
            heapq.heappush(pieces, (max(depth, -halves[index].bound(*ends)), index, *ends))
    return Quantity.of(Fraction(-pieces[0][0])) if math.isfinite(pieces[0][0]) else None


class _HalfLine:
    """Upper bounds on pieces of x ≥ 0. It notes the highest value met, and the largest in size."""

    def __init__(self, expression: sympy.Expr, variable: sympy.Symbol) -> None:
        self._expression, self._slope, self._variable = expression, expression.diff(variable), variable
        self.reached, self.size = -math.inf, 0.0

    def bound(self, low: float, high: float) -> float:
        try:
            if high == math.inf:
                top = tail_enclosure(self._expression, self._variable, int(low)).ball.upper()
            else:
                top = self._on_interval(arb(low), arb(high))
        except (NoMethod, Undecided):
            return math.inf
        return math.nextafter(float(top), math.inf) if top.is_finite() else math.inf

    def _on_interval(self, low: arb, high: arb) -> arb:
        """The mean value form closes in on a maximum quadratically. Direct evaluation suits far pieces."""
        middle, whole = ((low + high) / 2).mid(), low.union(high)
        value = self._at(self._expression, middle)
        self.reached, self.size = max(self.reached, float(value)), max(self.size, abs(float(value)))
        direct = self._at(self._expression, whole).upper()
        return direct.min((value + self._at(self._slope, whole) * (whole - middle)).upper()).upper()

    def _at(self, expression: sympy.Expr, ball: arb) -> arb:
        value = exact_value(expression, {self._variable: Quantity(fmpq(0), ball)})
        if value.origin.junk:
            raise Undecided("the formula leaves its domain")
        return value.ball
