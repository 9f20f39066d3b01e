"""The supremum over ℝᵈ of a convex gauge of a matrix-valued formula, such as the norm of a Jacobian.

The formula is written A₀ + Σ φₖ(x) Aₖ with scalar φₖ. A convex gauge is largest at a corner of the
box of their ranges: that bounds the supremum, and gives it exactly when the φₖ move independently.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
import sympy

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import ONE, ZERO, Quantity
from lemmalab.witnesses.symbolic.analysis import algebraic
from lemmalab.witnesses.symbolic.analysis.bisection import tight_range
from lemmalab.witnesses.symbolic.analysis.ranges import value_range
from lemmalab.witnesses.symbolic.analysis.structure import Direction, directions, slopes
from lemmalab.witnesses.symbolic.formula import Array, Formula, exact_value

SEARCHED = "supremum by a multi-scale search"
_MAX_CORNER_TERMS = 6
_SEARCH_WORK = 400_000
_CLIMBERS, _TRIALS, _ROUNDS = 12, 12, 45


class Gauge(NamedTuple):
    """A convex, positively homogeneous function of a matrix: exactly, and on a stack of doubles."""

    exact: Callable[[Array], Quantity]
    floats: Callable[[Floats], Floats]


OPERATOR_NORM = Gauge(algebraic.operator_norm, lambda stack: np.linalg.norm(stack, 2, axis=(-2, -1)))
GROWTH_RATE = Gauge(
    algebraic.growth_rate, lambda stack: np.linalg.eigvalsh(stack + stack.swapaxes(-1, -2))[..., -1] / 2
)


_Weight: TypeAlias = dict[tuple[int, ...], Quantity]
"""A matrix, by its entries that are not 0."""


class Box(NamedTuple):
    """constant + Σ scalar × weight."""

    constant: Array
    weights: dict[sympy.Expr, _Weight]
    independent: bool

    @property
    def is_exact(self) -> bool:
        """Whether the formula comes as near as one likes to every corner."""
        return self.independent and all(value_range(scalar).exact for scalar in self.weights)

    @property
    def is_bounded(self) -> bool | None:
        if all(value_range(scalar).is_bounded or tight_range(scalar).is_bounded for scalar in self.weights):
            return True
        return False if self.is_exact else None


@lru_cache(maxsize=1024)
@algebraic.fixed_precision()
def box_of(field: Formula) -> Box:
    constant = np.full(field.shape, ZERO, dtype=object)
    weights: dict[sympy.Expr, _Weight] = defaultdict(dict)
    for place, entry in np.ndenumerate(field.entries):
        groups: dict[frozenset[Direction], dict[sympy.Expr, sympy.Expr]] = defaultdict(dict)
        for term in sympy.Add.make_args(_with_signs(entry)):
            if term.free_symbols:
                factor, moving = term.as_independent(*term.free_symbols, as_Add=False)
                group = groups[directions(moving)]
                group[moving] = group.get(moving, 0) + factor
            else:
                constant[place] += exact_value(term)
        for group in groups.values():
            unit = group[min(group, key=sympy.default_sort_key)]
            scalar = sympy.Add(*(moving * (factor / unit) for moving, factor in group.items()))
            weights[scalar][place] = exact_value(unit)
    forms = slopes((form for scalar in weights for form in directions(scalar)), field.symbols)
    return Box(constant, dict(weights), not weights or np.linalg.matrix_rank(forms) == len(forms))


def _shifted(matrix: Array, terms: Iterable[tuple[Quantity, _Weight]]) -> Array:
    """matrix + Σ factor × weight."""
    total = matrix.copy()
    for factor, weight in terms:
        for place, entry in weight.items():
            total[place] += factor * entry
    return total


def _compact(weight: _Weight) -> Array:
    """As a square matrix, without the coordinates that are neither among its rows nor its columns."""
    rank = {index: new for new, index in enumerate(sorted({index for place in weight for index in place}))}
    moved = {tuple(rank[index] for index in place): entry for place, entry in weight.items()}
    return _shifted(np.full((len(rank), len(rank)), ZERO, dtype=object), [(ONE, moved)])


def _with_signs(entry: sympy.Expr) -> sympy.Expr:
    """One spelling for the step at a kink, so that its occurrences are seen to move together."""
    if entry.is_Atom or not entry.has(sympy.Heaviside):
        return entry

    def spelled(argument: sympy.Expr, *_: sympy.Expr) -> sympy.Expr:
        side = -1 if argument.could_extract_minus_sign() else 1
        return (1 + side * sympy.sign(side * argument)) / 2

    return entry.replace(sympy.Heaviside, spelled)


@dataclass(frozen=True)
class Supremum:
    field: Formula
    gauge: Gauge

    @cached_property
    @algebraic.fixed_precision()
    def upper(self) -> Quantity | None:
        """A certified upper bound, if one is found."""
        box = box_of(self.field)
        if not box.is_bounded:
            return None
        weights, spans = list(box.weights.values()), [tight_range(each).finite_ends for each in box.weights]
        corners = product(*spans) if len(spans) <= _MAX_CORNER_TERMS else _extreme_corners(box, spans)
        if corners is None:
            return self._about_the_middle(box, spans)
        matrices = (_shifted(box.constant, zip(corner, weights, strict=True)) for corner in corners)
        return algebraic.largest(map(self.gauge.exact, matrices))

    def _about_the_middle(self, box: Box, spans: list[list[Quantity]]) -> Quantity:
        """The rest is bounded entry by entry, which suits sparse weights, or term by term."""
        weights, radii = list(box.weights.values()), [(high - low) / 2 for low, high in spans]
        middle = _shifted(box.constant, zip(((low + high) / 2 for low, high in spans), weights, strict=True))
        sizes = ({place: abs(entry) for place, entry in weight.items()} for weight in weights)
        by_entries = self.gauge.exact(_shifted(middle * ZERO, zip(radii, sizes, strict=True)))
        reaches = (algebraic.largest(map(self.gauge.exact, (part, -part))) for part in map(_compact, weights))
        by_terms = sum((radius * reach for radius, reach in zip(radii, reaches, strict=True)), ZERO)
        return self.gauge.exact(middle) + algebraic.least([by_entries, by_terms])

    @property
    def is_exact(self) -> bool:
        box = box_of(self.field)
        return box.is_exact and len(box.weights) <= _MAX_CORNER_TERMS

    @cached_property
    @algebraic.fixed_precision()
    def lower(self) -> Quantity:
        """A certified lower bound: the supremum itself if known, else the value at the best point found."""
        if self.is_exact and self.upper is not None:
            return self.upper
        point = [Quantity.of(Fraction(coordinate)) for coordinate in self._searches[0][1]]
        return self.gauge.exact(self.field(point))

    @cached_property
    @algebraic.fixed_precision()
    def value(self) -> Quantity:
        if self.upper is not None and (self.is_exact or (self.upper - self.lower).ball.contains(0)):
            return self.upper
        (best, point), (other, _) = self._searches
        if self.upper is not None and float(self.upper) - best <= 1e-8 * abs(best):
            return Quantity.between(self.lower, self.upper, "interval bounds")
        if self.upper is None and self._gauged(point[None] * 64)[0] > 1.5 * best:
            raise NoMethod("a derivative of the formula seems to be unbounded")
        return Quantity.estimated(best, 4 * (best - other) + 1e-7 * abs(best), SEARCHED)

    def at_most(self, limit: Quantity) -> bool | None:
        if self.upper is not None and (self.upper - limit).sign() in (-1, 0):
            return True
        try:
            return False if (self.lower - limit).sign() == 1 else None
        except (NoMethod, Undecided):
            return None

    def _gauged(self, points: Floats) -> Floats:
        stack = self.field.floats(points)
        finite = np.asarray(np.isfinite(stack).all(axis=(-2, -1)))
        return np.where(finite, self.gauge.floats(np.where(finite[..., None, None], stack, 0)), -np.inf)

    @cached_property
    def _searches(self) -> list[tuple[float, Floats]]:
        return sorted((self._search(seed) for seed in (0, 1)), key=lambda found: -found[0])

    def _search(self, seed: int) -> tuple[float, Floats]:
        """Scatter points over nine decades, then let the best ones climb with shrinking steps."""
        generator, size = np.random.default_rng(seed), self.field.dimension
        count = max(200, min(8000, _SEARCH_WORK // self.field.entries.size))
        points = generator.standard_normal((count, size)) * 10 ** generator.uniform(-4, 5, (count, 1))
        points[: count // 2] = 3 * generator.standard_normal((count // 2, size))
        points = points[np.argsort(-self._gauged(points))[:_CLIMBERS]]
        reach = np.linalg.norm(points, axis=1)[:, None, None] / 4
        for turn in range(_ROUNDS):
            moves = generator.standard_normal((_CLIMBERS, _TRIALS, size)) * reach * 0.75**turn
            moves[:, 0] = 0
            trials = points[:, None] + moves
            points = trials[np.arange(_CLIMBERS), self._gauged(trials).argmax(axis=1)]
        values = self._gauged(points)
        return float(values.max()), points[values.argmax()]


def _extreme_corners(box: Box, spans: list[list[Quantity]]) -> list[tuple[Quantity, ...]] | None:
    """Symmetric corners below and above all others as quadratic forms, as in a logistic regression."""
    parts = [_compact(weight) for weight in box.weights.values()]
    if not all(np.array_equal(matrix, matrix.T) for matrix in (box.constant, *parts)):
        return None
    rising = []
    for part, ends in zip(parts, spans, strict=True):
        side = next((side for side in (1, -1) if algebraic.growth_rate(-side * part).sign() in (-1, 0)), None)
        if side is None:
            return None
        rising.append(ends[::side])
    return list(zip(*rising, strict=True))


@lru_cache(maxsize=2048)
def supremum(field: Formula, gauge: Gauge) -> Supremum:
    return Supremum(field, gauge)
