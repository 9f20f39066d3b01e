"""Read off the hypotheses the range that they leave to one variable."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.logic import conjuncts
from lemmalab.statements.core.sorts import INT, NAT
from lemmalab.statements.core.terms import Term, Var, bare
from lemmalab.witnesses.evaluation.evaluator import Missing, Scope
from lemmalab.witnesses.evaluation.operations import ordered_sides
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity

_DIGITS = 7
_WIDENING, _NEAR, _FARTHEST_GUESS = 10**9, 3e-5, 200
_SIMPLE_DENOMINATOR = 10**24


class Bound(NamedTuple):
    value: Fraction
    strict: bool
    is_upper: bool


def admissible_range(
    variable: Var, hypotheses: Iterable[Term], scope: Scope, low: float, high: float
) -> tuple[Bound | None, Bound | None]:
    """The tightest lower and upper bounds, from the inequalities whose other variables have values."""
    about = (hypothesis for hypothesis in hypotheses if variable.name in hypothesis.free)
    claims = {bare(part) for hypothesis in set(about) for part in conjuncts(bare(hypothesis))}
    bounds: list[Bound] = []
    for claim in claims:
        if variable.name in claim.free:
            with suppress(Missing, NoMethod, Undecided):
                bounds.extend(_bounds(variable, claim, scope, low, high))
    bottom = max((b for b in bounds if not b.is_upper), default=None)
    return bottom, min((b for b in bounds if b.is_upper), key=lambda b: (b.value, not b.strict), default=None)


def _bounds(variable: Var, claim: Term, scope: Scope, low: float, high: float) -> Iterator[Bound]:
    if (sides := ordered_sides(claim)) is None:
        return
    (small, large), strict = sides, claim.is_a(ar.LT, ar.GT)
    if large.is_a(ar.MIN) and variable.name not in large.free:
        # Each part is a bound, even where another has no value yet.
        for part in large.children:
            with suppress(Missing):
                simpler = small < part if strict else small <= part
                yield from _bounds(variable, simpler, scope, low, high)
        return
    for side, other, is_upper in ((small, large, True), (large, small, False)):
        if (side.children[0] if side.is_a(ar.CAST) else side) == variable and variable.name not in other.free:
            yield Bound(_inside(scope.value(other), is_upper), strict, is_upper)
            return
    if variable.sort not in (NAT, INT):
        yield from _crossing(variable, claim, scope, low, high)


def _inside(limit: Quantity, is_upper: bool) -> Fraction:
    """The limit itself if it is a short fraction, and otherwise a decimal just on the allowed side."""
    if limit.is_exact and limit.rational.q < _SIMPLE_DENOMINATOR:
        return limit.fraction
    end = Quantity.enclosed(limit.ball.lower() if is_upper else limit.ball.upper(), "bound")
    return _decimal(end.fraction, down=is_upper)


def _decimal(value: Fraction | float, *, down: bool) -> Fraction:
    return rounded(value, _DIGITS, ROUND_FLOOR if down else ROUND_CEILING)


def _crossing(variable: Var, claim: Term, scope: Scope, low: float, high: float) -> Iterator[Bound]:
    """Bisect for a positive value at which an inequality that is not solved for the variable turns."""

    def holds(value: float) -> bool:
        return scope.binding({variable.name: Quantity.of(Fraction(value))}).truth(claim).holds is True

    guess = _power_law_crossing(variable, claim, scope, low, high)
    if guess and (is_upper := holds(guess / (1 + _NEAR))) != holds(guess * (1 + _NEAR)):
        below, above = guess / (1 + _NEAR), guess * (1 + _NEAR)
    else:
        below, above = low / _WIDENING, high * _WIDENING
        if (is_upper := holds(below)) == holds(above):
            return
    while above > below * (1 + 3 * _NEAR):
        middle = math.sqrt(below * above)
        below, above = (middle, above) if holds(middle) == is_upper else (below, middle)
    first, last = _decimal(below, down=True), _decimal(above, down=False)
    if (tie := _exact_tie(variable, claim, scope, first, last)) is not None:
        yield Bound(tie, claim.is_a(ar.LT, ar.GT), is_upper)
    else:
        yield Bound(first if is_upper else last, False, is_upper)


def _exact_tie(variable: Var, claim: Term, scope: Scope, below: Fraction, above: Fraction) -> Fraction | None:
    """Where the sides meet, if they are linear. A claim may fail on the very boundary alone."""

    def gap(value: Fraction) -> Fraction | None:
        inner = scope.binding({variable.name: Quantity.of(value)})
        left, right = map(inner.value, claim.children)
        return left.fraction - right.fraction if left.is_exact and right.is_exact else None

    if (first := gap(below)) is None or (last := gap(above)) is None or first == last:
        return None
    tie = below + (above - below) * first / (first - last)
    return tie if tie.denominator < _SIMPLE_DENOMINATOR and gap(tie) == 0 else None


def _power_law_crossing(variable: Var, claim: Term, scope: Scope, low: float, high: float) -> float | None:
    """Where the sides would meet if their ratio were a power of the variable, as it mostly is."""
    places, logs = (low, 2 * high), []
    for place in places:
        inner = scope.binding({variable.name: Quantity.of(Fraction(place))})
        left, right = (inner.value(side).ball for side in claim.children)
        logs.append(float((left / right).log()))
    if not (math.isfinite(sum(logs)) and logs[0] != logs[1]):
        return None
    exponent = math.log(places[1] / places[0]) * logs[0] / (logs[0] - logs[1])
    return low * math.exp(exponent) if abs(exponent) < _FARTHEST_GUESS else None
