"""Cut a stretch of the line into cells, on each of which a formula is one smooth branch."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, node_of_prop
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.calculus.analysis.expressions import (
    at,
    coefficients,
    compared,
    moving_parts,
    out_of_reach,
    replaced,
    unknowns_in,
)
from lemmalab.witnesses.library.calculus.analysis.smoothness import (
    SWITCHES,
    Signs,
    gaps,
    is_never_zero,
    is_positive,
    settled,
)
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.algebra import ratio_of, whole_exponent
from lemmalab.witnesses.symbolic.analysis.algebraic import real_roots
from lemmalab.witnesses.symbolic.nodes import PI, ZERO, Node, apply, constant
from lemmalab.witnesses.symbolic.satisfying import satisfaction

_MAX_CELLS = 120
_LEAST_SEPARATION = 1e-9


class Stretch(NamedTuple):
    """The open interval above all `lows` and below all `highs`. It is empty unless its `guard` holds."""

    lows: tuple[Node, ...] = ()
    highs: tuple[Node, ...] = ()
    guard: Prop = True

    @property
    def low(self) -> Node | None:
        return constant(reduce(scalars.maximum, map(scalars.plain, self.lows))) if self.lows else None

    @property
    def high(self) -> Node | None:
        return constant(reduce(scalars.minimum, map(scalars.plain, self.highs))) if self.highs else None

    @property
    def is_inhabited(self) -> Prop:
        return both(self.guard, all_of(compared("lt", *ends) for ends in product(self.lows, self.highs)))

    def has(self, x: Node) -> Prop:
        return all_of(compared("lt", *pair) for pair in (*product(self.lows, [x]), *product([x], self.highs)))

    def within(self, other: Stretch) -> Stretch:
        lows, highs = _tightest((*self.lows, *other.lows), 1), _tightest((*self.highs, *other.highs), -1)
        return Stretch(lows, highs, both(self.guard, other.guard))


def _tightest(ends: Sequence[Node], sign: int) -> tuple[Node, ...]:
    kept: list[Node] = []
    for end in ends:
        if not any(compared("le", *(end, other)[::sign]) is True for other in kept):
            kept = [other for other in kept if compared("le", *(other, end)[::sign]) is not True] + [end]
    return tuple(kept)


class Cell(NamedTuple):
    stretch: Stretch
    formula: Node


class Layout:
    """The cells and the `breaks` cover the closed stretch, but for ends at which the formula is smooth.

    With unknowns, cells may be empty and breaks may coincide or be none at all.
    """

    def __init__(self, root: Node, x: Node, whole: Stretch) -> None:
        self.x, self._names = x, frozenset([x.name])
        self.cells: list[Cell] = []
        self.breaks: dict[Node, None] = {}
        if whole.is_inhabited is not False:
            self._cut(Cell(whole, root), frozenset())

    def _cut(self, cell: Cell, done: frozenset[Node]) -> None:
        """`done` are the gaps that keep one sign on the cell, and are written as they have to be."""
        current().spend(20)
        for node in moving_parts(cell.formula, self._names):
            is_switch = node.op in (*SWITCHES, "floor")
            for gap in gaps(node, self._names):
                if is_switch or not (gap in done or is_never_zero(gap)):
                    for stretch, simpler in self._branches(node, gap, cell.stretch):
                        formula = replaced(cell.formula, {node: simpler}, self._names)
                        # A logarithm or a power of what is negative has become one of its opposite.
                        kept = {gap} if simpler is node else set() if is_switch else {-gap}
                        self._cut(Cell(stretch, formula), done | kept)
                    return
        self.cells.append(cell)
        if len(self.cells) > _MAX_CELLS:
            raise out_of_reach("a function has too many pieces", [cell.formula], self._names)

    def _branches(self, node: Node, gap: Node, whole: Stretch) -> Iterator[tuple[Stretch, Node]]:
        if node.op == "floor":
            for stretch, level in self._levels(node.args[0], whole):
                yield stretch, constant(level)
            return
        for stretch, sign in list(self._signs(gap, whole)):
            if not sign and node.op not in (*SWITCHES, "div", "pow", "log", "sqrt"):
                raise out_of_reach("a function stays at a singular point", [node], self._names)
            yield stretch, settled(node, self._names, Signs.of(sign))

    def _parts(self, whole: Stretch, parts: Sequence[tuple[Stretch, int]]) -> Iterator[tuple[Stretch, int]]:
        for part, label in parts:
            if (stretch := whole.within(part)).is_inhabited is not False:
                self.breaks.update(dict.fromkeys((*part.lows, *part.highs)))
                yield stretch, label

    def _signs(self, gap: Node, whole: Stretch) -> Iterator[tuple[Stretch, int]]:
        """Stretches on each of which a smooth gap keeps its sign."""
        terms = coefficients(gap, self.x)
        if is_positive(gap):
            yield whole, 1
        elif terms is not None and len(terms) <= 2:
            yield from self._parts(whole, _affine_signs(terms[0], terms[1] if terms[1:] else ZERO))
        elif gap.op in ("mul", "div"):
            for stretch, sign in self._signs(gap.args[0], whole):
                yield from ((part, sign * other) for part, other in self._signs(gap.args[1], stretch))
        elif gap.op in ("neg", "sqrt") or whole_exponent(gap):
            for stretch, sign in self._signs(gap.args[0], whole):
                power = abs(whole_exponent(gap) or 1)
                yield stretch, -sign if gap.op == "neg" else max(sign, 0) if gap.op == "sqrt" else sign**power
        elif gap.op == "log":
            yield from self._signs(gap.args[0] - 1, whole)
        elif gap.op in ("sin", "cos"):
            turns = gap.args[0] / PI + Fraction(gap.op == "cos", 2)
            yield from ((stretch, 1 - 2 * (level % 2)) for stretch, level in self._levels(turns, whole))
        else:
            yield from self._parts(whole, self._concrete_signs(gap, whole))

    def _concrete_signs(self, gap: Node, whole: Stretch) -> list[tuple[Stretch, int]]:
        if gap.free == self._names:
            ratio = ratio_of(gap)
            if ratio is not None and ratio.generators == (self.x,):
                return _polynomial_signs(ratio.node(ratio.numerator * ratio.denominator), self.x)
            lows, highs = (tuple(end for end in ends if not end.free) for ends in (whole.lows, whole.highs))
            known = Stretch(lows, highs)
            for sign in (1, -1):
                breach = both(known.has(self.x), apply("le", sign * gap, 0))
                if satisfaction(node_of_prop(breach)).is_met is False:
                    return [(known, sign)]
        reason = "cannot tell where a function changes its formula"
        raise out_of_reach(reason, [gap, *whole.lows, *whole.highs], self._names)

    def _levels(self, inner: Node, whole: Stretch) -> Iterator[tuple[Stretch, int]]:
        """Stretches on each of which an affine formula lies strictly between a whole number and the next."""
        terms, ends = coefficients(inner, self.x) or (), (whole.low, whole.high)
        failure = out_of_reach("a function has too many pieces", [inner, *ends], self._names)
        if len(terms) != 2 or unknowns_in([*terms, *ends]) or not (sign := scalars.quantity(terms[1]).sign()):
            raise failure
        reached = [float(scalars.quantity(at(inner, {self.x: end}))) for end in ends if end is not None]
        if len(reached) < 2 or not (max(reached) - min(reached) < _MAX_CELLS and abs(reached[0]) < 1e9):
            raise failure
        parts = []
        for level in range(math.floor(min(reached)) - 1, math.floor(max(reached)) + 2):
            low, high = [(step - terms[0]) / terms[1] for step in (level, level + 1)][::sign]
            parts.append((Stretch((low,), (high,)), level))
        return self._parts(whole, parts)


def _affine_signs(offset: Node, rate: Node) -> list[tuple[Stretch, int]]:
    rates, root = Signs.of(rate), offset if rate.number == -1 else -offset / rate
    parts = [
        (stretch, sign * side)
        for sign, guard in ((-1, rates.negative), (1, rates.positive))
        for side, stretch in ((-1, Stretch((), (root,), guard)), (1, Stretch((root,), (), guard)))
    ]
    levels = enumerate(Signs.of(offset), -1) if rates.zero is not False else ()
    return parts + [(Stretch(guard=both(rates.zero, guard)), sign) for sign, guard in levels]


def _polynomial_signs(formula: Node, x: Node) -> list[tuple[Stretch, int]]:
    terms = coefficients(formula, x)
    if terms is None:
        raise NoMethod("a polynomial is too long for its roots to be found")
    polynomial = fmpq_poly([fmpq(*scalars.rational(term).as_integer_ratio()) for term in terms])
    roots = sorted(real_roots(polynomial), key=float) if polynomial.degree() > 0 else []
    places = [float(root) for root in roots]
    if any(high - low < _LEAST_SEPARATION * (1 + abs(high)) for low, high in pairwise(places)):
        raise NoMethod("two breaks of a function lie too close together")
    reach = 2 * max(map(abs, places), default=0) + 1
    between = (
        polynomial(fmpq(*((a + b) / 2).as_integer_ratio())) for a, b in pairwise([-reach, *places, reach])
    )
    ends = [(), *((constant(scalars.scalar_of(root)),) for root in roots), ()]
    return [
        (Stretch(lows, highs), (value > 0) - (value < 0))
        for (lows, highs), value in zip(pairwise(ends), between, strict=True)
    ]


def layout_of(root: Node, x: Node, whole: Stretch = Stretch()) -> Layout:  # noqa: B008 (it is immutable)
    memory, key = current().memory, (Layout, root, x, whole)
    if key not in memory:
        memory[key] = Layout(root, x, whole)
    found: Layout = memory[key]
    return found
