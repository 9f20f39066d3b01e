"""The exact supremum of a formula in one variable, over the points where a condition holds.

Between the points where a branch changes, a divisor vanishes or the derivative is 0, the formula is monotone
and the condition keeps its truth. So the supremum is a value or a one-sided limit at one of those points.
Where they cannot all be found, the best of those that were counts only if it is shown to be a bound.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_poly

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.algebra import derivative, ratio_of, whole_exponent
from lemmalab.witnesses.symbolic.arithmetics.quantities import quantity_of, truth_of
from lemmalab.witnesses.symbolic.asymptotics.differences import at
from lemmalab.witnesses.symbolic.asymptotics.germs import Periodic
from lemmalab.witnesses.symbolic.asymptotics.limits import Limit, along, limit, truth
from lemmalab.witnesses.symbolic.asymptotics.loops import LoopGerms
from lemmalab.witnesses.symbolic.asymptotics.series import Settled
from lemmalab.witnesses.symbolic.asymptotics.signs import Signs
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    LOOPS,
    PI,
    ZERO,
    Node,
    apply,
    constant,
    schedule,
    steps,
    substituted,
    variable,
)
from lemmalab.witnesses.symbolic.records import record_named
from lemmalab.witnesses.symbolic.satisfying import satisfaction

_MAX_BRANCHES, _MAX_PERIOD, _DEPTH = 32, 12, 6
_NOTHING, _UNBOUNDED = Limit(-1), Limit(1)
_QUARTERS = [constant(Fraction(k, 2)) * PI for k in range(-4, 5)]
"""Where waves often peak."""
_WAYS: dict[str, Callable[[Node], Sequence[Node]]] = {
    **dict.fromkeys(("min", "max", "if"), lambda node: node.args[-2:]),
    "abs": lambda node: (node.args[0], -node.args[0]),
    "sign": lambda _: [constant(k) for k in (1, -1, 0)],
    "sqrt": lambda node: (node, ZERO),
}


def least_upper_bound(value: Node, condition: Node, unknown: Node) -> Limit:
    """−∞ where the condition never holds. Raises `NoMethod` if it is not established."""
    if (value.free | condition.free) - {unknown.name}:
        raise NoMethod("a supremum is taken of approximate values")
    own = variable("#place", unknown.kind)
    found = _cached(at(value, unknown, own), at(condition, unknown, own), own)
    if isinstance(found, str):
        raise NoMethod(found)
    return found


@lru_cache(maxsize=1024)
def _cached(value: Node, condition: Node, unknown: Node) -> Limit | str:
    try:
        if any(
            part.op in ("forall", "exists", "undecided")
            for part in schedule([value, condition], into_loops=True)
        ):
            return "a supremum is taken under a quantifier"
        if unknown.kind == "int":
            half = variable(unknown.name, "nat")
            ways = [
                _over_naturals(at(value, unknown, x), at(condition, unknown, x), half) for x in (half, -half)
            ]
            return _largest(ways)
        return (_over_naturals if unknown.whole else _over_line)(value, condition, unknown)
    except (NoMethod, Undecided) as error:
        return str(error)


def _largest(candidates: list[Limit]) -> Limit:
    best = _NOTHING
    for candidate in candidates:
        if candidate.value is None and not candidate.direction:
            raise NoMethod("a supremum is a limit whose value is out of reach")
        if best.value is not None and candidate.value is not None:
            best = candidate if Signs().of(candidate.value - best.value) > 0 else best
        elif candidate.direction > best.direction:
            best = candidate
    return best


def _holds(condition: Node) -> bool:
    holds = truth_of(condition, {}).holds
    if holds is None:
        raise Undecided("cannot tell whether a point lies in a set")
    return holds


def _values(value: Node, condition: Node, unknown: Node, points: list[Node]) -> list[Limit]:
    return [Limit(0, at(value, unknown, x)) for x in points if _holds(at(condition, unknown, x))]


def _limits(value: Node, condition: Node, unknown: Node, path: Node) -> tuple[list[Limit], bool]:
    [case] = along(unknown, at(value, unknown, path), limit, at(condition, unknown, path))
    answers = [Limit(0) if case.enclosures and not x.direction else x for x in case.answer.answers]
    return answers, not case.answer.failure


def _confirmed(best: Limit, value: Node, condition: Node) -> Limit:
    beyond = condition if best.value is None else apply("and", condition, apply("lt", best.value, value))
    if best != _UNBOUNDED and satisfaction(beyond).is_met is not False:
        raise NoMethod("a supremum could not be established")
    return best


def is_ever_met(condition: Node, unknown: Node, period: int = 1) -> bool | None:
    """By some natural number: far out, or else among those before the condition settles."""
    [case] = along(unknown, condition, truth)
    if True in case.answer.answers or case.answer.failure:
        return True in case.answer.answers or None
    settled = Settled(LoopGerms(unknown, Signs(), _DEPTH))
    try:
        settled.truth(condition)
        return any(_holds(at(condition, unknown, constant(k))) for k in range(settled.start))
    except Periodic as found:
        if found.index is not unknown or period * found.period > _MAX_PERIOD:
            return None
        residues = (at(condition, unknown, found.period * unknown + r) for r in range(found.period))
        answers = [is_ever_met(residue, unknown, period * found.period) for residue in residues]
        return True if True in answers else None if None in answers else False
    except (NoMethod, Undecided):
        return None


def root_near(node: Node, unknown: Node, low: float, high: float) -> Node | None:
    """An exact zero in closed form between these ends, if algebra finds one."""
    for point in _Marks(unknown, ZERO, apply("eq", node, 0)).points:
        if low <= float(quantity_of(point, {})) <= high and not Signs().of(at(node, unknown, point)):
            return point
    return None


def _over_line(value: Node, condition: Node, unknown: Node) -> Limit:
    marks = _Marks(unknown, value, condition)
    points = [*marks.points, *([] if marks.are_all else _QUARTERS)]
    paths = [unknown, -unknown, *(x + side / unknown for x in marks.points for side in (1, -1))]
    ends = [_limits(value, condition, unknown, path) for path in paths]
    best = _largest([*_values(value, condition, unknown, points), *(x for found, _ in ends for x in found)])
    return best if marks.are_all and all(is_all for _, is_all in ends) else _confirmed(best, value, condition)


def _over_naturals(value: Node, condition: Node, unknown: Node, period: int = 1) -> Limit:
    ends, has_all_ends = _limits(value, condition, unknown, unknown)
    if _UNBOUNDED in ends:
        return _UNBOUNDED
    settled = Settled(LoopGerms(unknown, Signs(), _DEPTH))
    try:
        smooth, inside = _settled(settled, value), _settled(settled, condition)
    except Periodic as found:
        if found.index is not unknown or period * found.period > _MAX_PERIOD:
            raise NoMethod("a period is too long") from None
        residues = (
            substituted([value, condition], {unknown.name: found.period * unknown + r})
            for r in range(found.period)
        )
        return _largest([_over_naturals(v, c, unknown, period * found.period) for v, c in residues])
    real = variable(unknown.name)
    marks = _Marks(real, at(smooth, unknown, real), at(inside, unknown, real))
    floors = (int(quantity_of(apply("floor", x), {})) for x in marks.points)
    places = {
        *range(settled.start + 1),
        *(k + shift for k in floors for shift in (-1, 0, 1) if k + shift >= 0),
    }
    best = _largest([*_values(value, condition, unknown, [constant(k) for k in sorted(places)]), *ends])
    if marks.are_all and has_all_ends:
        return best
    return _confirmed(best, value, apply("and", apply("le", 0, unknown), condition))


def _settled(settled: Settled, node: Node) -> Node:
    """Without floors, signs that alternate and sums, where it can be."""
    if node.op in (*COMPARISONS, "and", "or"):
        return node.rebuilt(_settled(settled, part) for part in node.args)
    try:
        return settled.of(node)
    except NoMethod:
        return node


class _Marks:
    """The points where something happens. If they `are_all`, nothing happens between them."""

    def __init__(self, unknown: Node, value: Node, condition: Node) -> None:
        self.unknown, self.are_all = unknown, True
        self._found: dict[Node, None] = {ZERO: None}
        for part in schedule([value, condition], lambda node: not node.free):
            for gap in self._breaks(part) if part.free else ():
                self._add_roots(gap, is_slope=False)
        self._add_roots(value, is_slope=True)

    @property
    def points(self) -> list[Node]:
        return list(self._found)

    def _breaks(self, node: Node) -> list[Node]:
        record = record_named(node.op)
        if node.op in (*COMPARISONS, "min", "max"):
            return [node.gap]
        if node.op in ("abs", "sign", "log", "sqrt", "div"):
            return [node.args[-1]]
        if node.op == "pow" and not node.args[0].free:
            self.are_all &= Signs().of(node.args[0]) > 0
        elif node.op == "pow" and (whole_exponent(node) or 0) <= 0:
            self.are_all &= not node.args[1].free
            return [node.args[0]]
        elif node.op in ("floor", *LOOPS) or (record is not None and not record.is_smooth_everywhere):
            self.are_all = False
        return []

    def _add_roots(self, node: Node, *, is_slope: bool) -> None:
        try:
            for count, branch in enumerate(_branches(node)):
                if count >= _MAX_BRANCHES:
                    raise NoMethod("too many branches")
                self._roots(derivative(branch, self.unknown.name) if is_slope else branch)
        except NoMethod:
            self.are_all = False

    def _roots(self, node: Node) -> None:
        """Its isolated zeros. Those of its divisors are among the breaks."""
        ratio = ratio_of(_with_whole_powers(node))
        if ratio is None:
            raise NoMethod("a formula is too long")
        for factor, _ in [] if ratio.numerator.is_zero() else ratio.numerator.factor()[1]:
            moving = [(place, g) for place, g in ratio.present(factor) if g.free]
            if len(moving) > 1:
                self.are_all = False
            elif moving:
                for root in self._solutions(ratio.coefficients(factor, moving[0][0])):
                    self._invert(moving[0][1], root)

    def _solutions(self, coefficients: dict[int, Node]) -> list[Node]:
        degree = max((k for k, c in coefficients.items() if Signs().of(c)), default=0)
        c, b, a = (coefficients.get(k, ZERO) for k in range(3))
        if degree <= 1:
            return [-c / b] if degree else []
        if degree == 2:
            square = b**2 - 4 * a * c
            return [
                (side * apply("sqrt", square) - b) / (2 * a) for side in (1, -1) if Signs().of(square) >= 0
            ]
        if len(coefficients) == 2 and 0 in coefficients:
            power = -c / coefficients[degree]
            return [side * apply("abs", power) ** Fraction(1, degree) for side in (1, -1)]
        numbers = [coefficients.get(k, ZERO).number for k in range(degree + 1)]
        rationals = [[n.numerator, n.denominator] for n in numbers if n is not None]
        self.are_all &= len(rationals) == len(numbers) and not any(
            root.imag.contains(0) for root, _ in fmpq_poly([fmpq(*n) for n in rationals]).complex_roots()
        )
        return []

    def _invert(self, generator: Node, value: Node) -> None:
        """The points where it has this value, and perhaps some more."""
        sign, op = Signs().of(value), generator.op
        first, last = (generator.args[0], generator.args[-1]) if generator.args else (generator, generator)
        if generator is self.unknown:
            self._found[value] = None
        elif op == "exp" or (op == "pow" and not first.free):
            scale = apply("log", first) if op == "pow" else constant(1)
            self._roots(last * scale - apply("log", value) if sign > 0 else ZERO)
        elif op == "log":
            self._roots(first**2 - apply("exp", value) ** 2 if sign else first**2 - 1)
        elif op == "sqrt":
            self._roots(first - value**2)
        elif op == "pow" and not last.free:
            self._roots(first - value ** (1 / last) if sign > 0 else first)
            # Below 0 a real power is cos(π·exponent) times that of the size.
            self.are_all &= sign == 0 or (last.number is not None and last.number.denominator == 2)
        else:
            self.are_all = False


def _with_whole_powers(node: Node) -> Node:
    """With b^(kx + c) as b^c·(b^x)^k, so that algebra sees that such powers are related."""
    changed: dict[Node, Node] = {}
    for part in schedule([node], lambda part: not part.free):
        changed[part] = (
            part.rebuilt(changed[arg] for arg in part.args)
            if part.free and part.op not in ("var", *LOOPS)
            else part
        )
        if part.op == "pow" and part.free and not part.args[0].free and len(part.free) == 1:
            [name] = part.free
            slope, unknown = derivative(part.args[1], name), variable(name)
            if not slope.free and all(
                x.op in ("add", "sub", "mul", "neg") or not x.free or x.op == "var"
                for x in steps(part.args[1])
            ):
                changed[part] = (
                    part.args[0] ** at(part.args[1], unknown, ZERO) * (part.args[0] ** slope) ** unknown
                )
    return changed[node]


def _branches(node: Node, kept: frozenset[Node] = frozenset()) -> Iterator[Node]:
    """Formulas without branches, one of which it equals around each point that is no break."""
    fork = next((p for p in steps(node) if p.free and p.op in _WAYS and p not in kept), None)
    if fork is None:
        yield node
        return
    for way in _WAYS[fork.op](fork):
        changed = {fork: way}
        for part in schedule([node], lambda part: part is fork or not part.free):
            if part not in changed:
                is_leaf = not part.free or part.op in ("var", *LOOPS)
                changed[part] = part if is_leaf else part.rebuilt(changed[arg] for arg in part.args)
        yield from _branches(changed[node], kept | {fork} if way is fork else kept)
