"""Solve equations for some of their variables, in closed form where there is one.

The solutions only propose points, and the hypotheses are checked on each. So a branch may be
spurious, as a root of a negative number is, and need not be complete.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lemmalab.witnesses.symbolic.algebra import Polynomial, Ratio, ratio_of
from lemmalab.witnesses.symbolic.nodes import ONE, ZERO, Node, apply, constant, substituted, variable
from lemmalab.witnesses.symbolic.records import record_named
from lemmalab.witnesses.symbolic.translation import node_of, nodes_at

_MAX_MOVES = 200
_LAST = 9


class Solution(NamedTuple):
    """Variables in terms of the others, and the equations (each "= 0") that have no closed form."""

    definitions: Mapping[str, Node]
    rest: tuple[Node, ...]


class _Branch(NamedTuple):
    """What replaces an equation: other equations, and perhaps the value of a variable."""

    equations: tuple[Node, ...] = ()
    unknown: Node | None = None
    value: Node = ZERO


class _Move(NamedTuple):
    rank: tuple[int, ...]
    branches: list[_Branch]


def solutions(equations: Sequence[Node], unknowns: Sequence[Node]) -> Iterator[Solution]:
    """Earlier equations go first among equals, and later unknowns are the first to be solved for."""
    pending = [Solution({}, tuple(equations))]
    for _ in range(_MAX_MOVES):
        if not pending:
            return
        definitions, rest = pending.pop()
        truths = {equation: _vanishes(equation) for equation in rest}
        if False in truths.values():
            continue
        rest = tuple(equation for equation, vanishes in truths.items() if vanishes is None)
        moves = list(_best_moves(rest, unknowns))
        if not moves:
            yield Solution(definitions, rest)
            continue
        move, solved = min(moves, key=lambda pair: pair[0].rank)
        others = tuple(equation for equation in rest if equation is not solved)
        pending.extend(_taken(branch, definitions, others) for branch in reversed(move.branches))


def _best_moves(equations: Sequence[Node], unknowns: Sequence[Node]) -> Iterator[tuple[_Move, Node]]:
    places = {unknown.name: (place, unknown) for place, unknown in enumerate(unknowns)}
    mentions = Counter(name for equation in equations for name in equation.free)
    for equation in equations:
        own = tuple(sorted(places[name] for name in equation.free if name in places))
        shared = frozenset(name for name in equation.free if mentions[name] > 1)
        if (move := _best_move(equation, own, shared)) is not None:
            yield move, equation


@lru_cache(maxsize=4096)
def _best_move(equation: Node, own: tuple[tuple[int, Node], ...], shared: frozenset[str]) -> _Move | None:
    """`own` are its unknowns with their places among all, and other equations mention the `shared` ones."""
    places = {unknown: place for place, unknown in own}
    for side, other in (equation.args[::-1], equation.args) if equation.op == "sub" else ():
        # x = … is taken as it is written, junk values and all.
        if side in places and side.name not in other.free and (other.whole or not side.whole):
            return _Move((-1, -places[side]), [_Branch((), side, other)])
    return min(_moves(equation, list(places), shared), key=lambda move: move.rank, default=None)


def _vanishes(equation: Node) -> bool | None:
    """Whether it holds always or never. One with no variable is left to the hypotheses' own check."""
    ratio = ratio_of(equation)
    if ratio is not None and ratio.numerator.is_constant():
        return bool(ratio.numerator.is_zero())
    return None if equation.free else True


def _taken(branch: _Branch, definitions: Mapping[str, Node], others: tuple[Node, ...]) -> Solution:
    equations = (*branch.equations, *others)
    if branch.unknown is None:
        return Solution(definitions, equations)
    value = branch.value
    if branch.unknown.whole and not value.whole:
        value = apply("floor", value + Fraction(1, 2))
    change = {branch.unknown.name: value}
    updated = dict(zip(definitions, substituted(definitions.values(), change), strict=True))
    return Solution(updated | change, tuple(substituted(equations, {branch.unknown.name: branch.value})))


def _moves(equation: Node, unknowns: Sequence[Node], shared: frozenset[str]) -> Iterator[_Move]:
    ratio = ratio_of(equation)
    if ratio is None:
        return
    factors = [f for f, _ in ratio.numerator.factor()[1] if any(g.free for _, g in ratio.present(f))]
    if len(factors) != 1:
        yield _Move((0,), [_Branch((ratio.node(factor),)) for factor in factors])
        return
    present = ratio.present(factors[0])
    involved = [unknown for unknown in unknowns if any(unknown.name in g.free for _, g in present)]
    reals = [unknown for unknown in involved if not unknown.whole]
    for order, unknown in enumerate(reversed(reals or involved)):
        holders = [(position, g) for position, g in present if unknown.name in g.free]
        if len(holders) == 1:
            entangles = len(involved) > 1 and unknown.name in shared
            move = _isolating(ratio, factors[0], *holders[0], unknown, entangles)
            if move is not None:
                yield _Move((unknown.whole, *move.rank, order), move.branches)
        elif {g.op for _, g in holders} == {"var", "floor"}:
            # Any whole number may be a floor's value: the hypotheses reject the choices that are not.
            wholes = {
                g: variable(f"~floor {i} of {unknown.name}", "int") for i, g in holders if g is not unknown
            }
            freed = ratio._replace(generators=tuple(wholes.get(g, g) for g in ratio.generators))
            yield _Move((unknown.whole, _LAST), [_Branch((freed.node(factors[0]),))])


def _isolating(
    ratio: Ratio, polynomial: Polynomial, position: int, holder: Node, unknown: Node, entangles: bool
) -> _Move | None:
    """Solve for the one generator that holds the unknown. Only quotients go into other equations."""
    parts = ratio.coefficients(polynomial, position)
    degree = max(parts)
    roots = _roots(parts) if (degree == 1 and holder is unknown) or not entangles else None
    if roots is None:
        return None
    if holder is unknown:
        branches = [_Branch(conditions, unknown, root) for root, conditions in roots]
    else:
        branches = [
            _Branch((equation, *conditions))
            for root, conditions in roots
            for equation in _inverted(holder, unknown.name, root)
        ]
        if not branches:
            return None
    if parts[degree].free:
        branches.append(_Branch((parts[degree], ratio.node(polynomial) - parts[degree] * holder**degree)))
    return _Move((1 + (degree > 1) + (holder is not unknown), bool(parts[degree].free), degree), branches)


def _roots(parts: Mapping[int, Node]) -> list[tuple[Node, tuple[Node, ...]]] | None:
    """Of a polynomial in which the unknown has at most two powers, one twice the other."""
    degree, offset = max(parts), parts.get(0, ZERO)
    if parts.keys() <= {0, degree}:
        value = -offset / parts[degree]
        # A sum of even powers vanishes only where all of them do.
        at_zero = [(ZERO, (offset,))] if degree % 2 == 0 and offset.free else []
        return [*((root, ()) for root in _radicals(value, degree)), *at_zero]
    if degree % 2 or not parts.keys() <= {0, degree // 2, degree}:
        return None
    square, linear = parts[degree], parts[degree // 2]
    discriminant = linear**2 - 4 * square * offset
    spread = apply("sqrt", discriminant)
    values = [((spread - linear) / (2 * square), ()), ((-spread - linear) / (2 * square), ())]
    double = [(-linear / (2 * square), (discriminant,))] if discriminant.free else []
    return [(root, needs) for value, needs in (*values, *double) for root in _radicals(value, degree // 2)]


def _radicals(value: Node, degree: int) -> list[Node]:
    if degree == 1:
        return [value]
    root = apply("sqrt", value) if degree == 2 else value ** Fraction(1, degree)
    return [root, -((-value) ** Fraction(1, degree)) if degree % 2 else -root]


def _inverted(holder: Node, name: str, value: Node) -> list[Node]:
    """Equations on the holder's operand, each of which can give it the value."""
    first, last = holder.args[0], holder.args[-1]
    if (record := record_named(holder.op)) is not None and record.inverse is not None:
        turns = variable(f"~turns of {name}", "int")
        period = ZERO if record.period is None else node_of(record.period) * turns
        junk = map(constant, record.junk_zeros if value is ZERO else ())
        return [first - (operand + period) for operand in (*nodes_at(record, "inverse", value), *junk)]
    if holder.op == "abs":
        return [first - value, first - -value]
    if holder.op == "floor":
        return [first - (value + part) for part in (0, Fraction(1, 2), Fraction(999, 1000))]
    if holder.op in ("min", "max"):
        return [operand - value for operand in holder.args]
    if holder.op == "pow" and name not in last.free:
        root = value ** (ONE / last)
        return [first - root, *([first + apply("abs", value) ** (ONE / last)] if last.whole else [])]
    if holder.op == "pow" and name not in first.free:
        return [last - apply("log", value) / apply("log", first)]
    return []
