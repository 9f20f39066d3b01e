"""The solutions of linear recurrences, as formulas in the number of steps taken."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat, fmpq_poly

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import certain
from lemmalab.witnesses.grounding.run import INDEX, NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import as_fraction
from lemmalab.witnesses.symbolic.nodes import ZERO, Node, apply, combined, constant, loop, substituted
from lemmalab.witnesses.symbolic.satisfying import satisfaction

Formula: TypeAlias = Callable[[Node], Node]
_MAX_ORDER = 8


def first_order(step: Node, rate: Node, forcing: Node, first: Node) -> Formula:
    """Of u(k + 1) = rate·u(k) + forcing."""
    run = current()

    def at(node: Node, point: Node) -> Node:
        return substituted([node], {step.name: point})[0]

    def looped(op: str, body: Callable[[Node], Node], count: Node) -> Node:
        index = run.fresh("int", INDEX)
        return loop(op, index, body(index), ZERO, count - 1)

    def growth(count: Node) -> Node:
        return looped("product", lambda k: at(rate, k), count) if step.name in rate.free else rate**count

    def driven(count: Node) -> Node:
        return growth(count) * (first + looped("sum", lambda k: at(forcing, k) / growth(k + 1), count))

    def chosen(is_zero: Node, then: Formula, otherwise: Formula) -> Formula:
        test = scalars.equal(scalars.plain(is_zero), 0)
        if not isinstance(test, Node):
            return then if test else otherwise
        return lambda count: apply("if", test, then(count), otherwise(count))

    if forcing is ZERO:
        return lambda count: growth(count) * first
    if step.name not in rate.free | forcing.free:
        rest = forcing / (1 - rate)
        return chosen(rate - 1, lambda n: first + n * forcing, lambda n: growth(n) * (first - rest) + rest)
    if step.name not in rate.free:
        return chosen(rate, lambda n: apply("if", apply("eq", n, 0), first, at(forcing, n - 1)), driven)
    if rate.free != {step.name}:
        raise NeedsValue(rate.free)
    if satisfaction(apply("and", apply("le", 0, step), apply("eq", rate, 0))).is_met is not False:
        raise NoMethod("the factor of a recurrence may be 0")
    return driven


def second_order(rate: Node, lag: Node, forcing: Node, first: Node, earlier: Node) -> Formula:
    """Of u(k + 1) = rate·u(k) + lag·u(k − 1) + forcing."""

    def holds(relation: Callable[[Scalar, Scalar], Any], node: Node) -> bool:
        return certain(relation(scalars.plain(node), 0))

    if forcing is not ZERO and holds(scalars.equal, 1 - rate - lag):
        raise NoMethod("a recurrence is driven at its own frequency")
    rest = ZERO if forcing is ZERO else forcing / (1 - rate - lag)
    now, middle = first - rest, rate / 2
    lead, square = rate * first + lag * earlier + forcing - rest - middle * now, middle**2 + lag
    if holds(scalars.equal, square):
        return lambda n: rest + now * middle**n + lead * n * middle ** apply("max", n - 1, 0)
    if holds(scalars.below, square):
        radius = apply("sqrt", -lag)
        angle, share = apply("acos", middle / radius), lead / apply("sqrt", -square)
        return lambda n: rest + radius**n * (now * apply("cos", angle * n) + share * apply("sin", angle * n))
    root = apply("sqrt", square)
    return lambda n: (
        rest + ((now + lead / root) * (middle + root) ** n + (now - lead / root) * (middle - root) ** n) / 2
    )


def iterated(state: Callable[[int], Sequence[Rational]]) -> tuple[int, list[Formula]]:
    """Of vectors that one linear map takes each to the next: how many to skip, and then each coordinate."""
    states = [state(0)]
    for order in range(1, _MAX_ORDER + 1):
        states.append(state(order))
        reduced, rank = _matrix(states).transpose().rref()
        if rank <= order:
            break
    else:
        raise NoMethod("a linear recurrence has too high an order")
    # The first dependence among the vectors holds among all later ones too.
    lower = [-reduced[row, order] if row < rank else fmpq(0) for row in range(order)]
    skipped = next((place for place, coefficient in enumerate(lower) if coefficient), order)
    factors = fmpq_poly([*lower[skipped:], 1]).factor()[1]
    basis = [mode for factor, times in factors for mode in _modes(factor, times, order - skipped)]
    if not basis:
        return skipped, [lambda _: ZERO for _ in states[0]]
    weights = _matrix([values for values, _ in basis]).transpose().solve(_matrix(states[skipped:order]))

    def formula(place: int, count: Node) -> Node:
        terms = (as_fraction(weights[row, place]) * mode(count) for row, (_, mode) in enumerate(basis))
        return combined("add", terms, ZERO)

    return skipped, [partial(formula, place) for place in range(len(states[0]))]


def _modes(factor: fmpq_poly, times: int, length: int) -> Iterator[tuple[list[Rational], Formula]]:
    """The solutions that a factor of the characteristic polynomial stands for, with their first values."""
    *lower, lead = map(as_fraction, factor.coeffs())
    if len(lower) > 2:
        raise NoMethod("the roots of a linear recurrence have no closed form")
    lag, rate = (-lower[0] / lead, -lower[-1] / lead) if len(lower) == 2 else (Fraction(0), -lower[0] / lead)
    for earlier, first in ((0, 1), (1, 0))[: len(lower)]:
        values: list[Rational] = [earlier, first]
        while len(values) <= length:
            values.append(rate * values[-1] + lag * values[-2])
        ends = [constant(x) for x in (rate, lag, ZERO, first, earlier)]
        mode: Formula = second_order(*ends) if lag else partial(apply, "pow", rate)
        for degree in range(times):
            yield [k**degree * x for k, x in enumerate(values[1:])], partial(_with_power, mode, degree)


def _with_power(mode: Formula, degree: int, count: Node) -> Node:
    return count**degree * mode(count) if degree else mode(count)


def _matrix(rows: Sequence[Sequence[Rational]]) -> fmpq_mat:
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in rows])
