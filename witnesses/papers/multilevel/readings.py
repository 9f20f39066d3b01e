"""The moments of an estimator that a variant has altered, read from its body.

The body must be linear in time integrals of f along Euler schemes. Its mean is then a sum. Its variance is
exact where each motion drives one scheme or one level's pair, and else bounded by the triangle inequality.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import RECURSION, Definition, unfolded
from lemmalab.statements.core.rewriting import applied, as_lambda, match
from lemmalab.statements.core.sorts import NAT, REAL, Fn
from lemmalab.statements.core.terms import App, Apply, Term, Var, bare
from lemmalab.statements.mathlib.functions import SUM, nat_floor
from lemmalab.statements.mathlib.measures import INTERVAL_INTEGRAL, integral
from lemmalab.statements.mathlib.probability import evariance
from lemmalab.statements.papers.general import setting as general
from lemmalab.statements.papers.langevin import multilevel, setting as additive, symbols as s
from lemmalab.statements.papers.langevin.inequalities import l2
from lemmalab.witnesses.evaluation.evaluator import Closure, Scope
from lemmalab.witnesses.evaluation.operations import ONE, ZERO
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.elementary import maximum, sqrt
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.multilevel.levels import Levels, ranks_below

witness = Witness()

_Y, _STRIDE, _CELL = Var("Y", Fn(s.Omega, REAL)), Var("stride", NAT), Var("cell")
_CELLS = nat_floor(multilevel.s / _CELL)
_READINGS = [
    s.f(chain(s.b, noise, s.gamma, s.x, s.W, index, s.omega))
    for chain, noise in ((additive.eulerChain, s.sigma), (general.eulerChain, general.sigma))
    for index in (_CELLS, _STRIDE * _CELLS)
]


class _NotLinear(Exception):
    pass


class _Times(NamedTuple):
    variable: str
    opening: Quantity
    closing: Quantity


class _Reading(NamedTuple):
    """A multiple of a time average. The fields are the arguments of `Levels` and of its `add`."""

    weight: Quantity
    motion: object
    scheme: tuple[Any, ...]
    window: tuple[Quantity, Quantity, Quantity]
    stride: int

    def levels(self, *, corrected: bool = False) -> Levels:
        return Levels(*self.scheme).add(*self.window, self.stride, corrected=corrected)

    def is_corrected_by(self, coarse: "_Reading") -> bool:
        gaps = [mine - other for mine, other in zip(self.window, coarse.window, strict=True)]
        is_pair = self.scheme == coarse.scheme and (self.stride, coarse.stride) == (2, 1)
        return is_pair and all(gap.sign() == 0 for gap in (self.weight + coarse.weight, *gaps))


def _parts(
    term: Term, scope: Scope, omega: str, weight: Quantity, times: _Times | None = None
) -> Iterator[_Reading | Quantity]:
    """Of weight·term, integrated over the times if there are any. A quantity is a part that is not random."""
    term = bare(term)
    if times and times.variable not in term.free:
        weight, times = weight * (times.closing - times.opening), None

    def within(part: Term, factor: Quantity = ONE, inner: Scope = scope) -> Iterator[_Reading | Quantity]:
        return _parts(part, inner, omega, weight * factor, times)

    def is_fixed(part: Term) -> bool:
        return omega not in part.free and not (times and times.variable in part.free)

    if is_fixed(term):
        yield weight * scope.value(term)
    elif term.is_a(ar.ADD, ar.SUBTRACT, ar.NEGATE):
        *added, last = term.children
        yield from (part for summand in added for part in within(summand))
        yield from within(last, ONE if term.is_a(ar.ADD) else -ONE)
    elif term.is_a(ar.MULTIPLY) and any(map(is_fixed, term.children)):
        rest, factor = sorted(term.children, key=is_fixed)
        yield from within(rest, scope.value(factor))
    elif term.is_a(ar.DIVIDE) and is_fixed(term.children[1]):
        yield from within(term.children[0], scope.value(term.children[1]).inverse())
    elif term.is_a(SUM, general.sum_below, INTERVAL_INTEGRAL) and all(map(is_fixed, term.children[1:])):
        function, ends = as_lambda(term.children[0]), [scope.value(end) for end in term.children[1:]]
        if term.is_a(INTERVAL_INTEGRAL):
            if times is not None:
                raise _NotLinear
            yield from _parts(function.body, scope, omega, weight, _Times(function.variable.name, *ends))
            return
        ranks = ranks_below(ends[1] + 1)[int(ends[0]) :] if term.is_a(SUM) else ranks_below(ends[0])
        for rank in ranks:
            yield from within(function.body, ONE, scope.binding({function.variable.name: Quantity.of(rank)}))
    elif times and (holes := next(filter(None, (match(each, term) for each in _READINGS)), None)):
        others = (hole for name, hole in holes.items() if name not in (multilevel.s.name, s.omega.name))
        if holes[multilevel.s.name] != Var(times.variable) or not all(map(is_fixed, others)):
            raise _NotLinear
        yield _reading(holes, scope, weight, times)
    else:
        yield from within(_opened(term, scope))


def _reading(holes: dict[str, Term], scope: Scope, weight: Quantity, times: _Times) -> _Reading:
    """A scheme that is read too early or too late is one that is read on time, over other times."""
    b, sigma, f, start, step, cell, motion = (
        scope.value(holes[name]) for name in ("b", "sigma", "f", "x", "gamma", "cell", "W")
    )
    stride = int(scope.value(holes["stride"])) if "stride" in holes else 1
    if not stride or step.sign() != 1 or cell.sign() != 1:
        raise _NotLinear
    pace = stride * step / cell
    window = stride * step, times.opening * pace, times.closing * pace
    return _Reading(
        weight * (times.closing - times.opening), motion, (b, sigma, f, tuple(start)), window, stride
    )


def _opened(term: Term, scope: Scope) -> Term:
    """With its definition unfolded, or the one case of its recursion that applies."""
    if isinstance(term, App) and isinstance(term.head, Definition):
        return unfolded(term)
    if isinstance(term, Apply):
        function, argument = bare(term.children[0]), term.children[1]
        if function.is_a(RECURSION):
            first, step, count = function.children
            later = applied(applied(step, count - 1), Var("earlier levels", first.sort))
            if "earlier levels" not in later.free:
                return applied(later if int(scope.value(count)) else first, argument)
        elif isinstance(function, App) and isinstance(function.head, Definition):
            return applied(unfolded(function), argument)
    raise _NotLinear


def _mean(readings: Sequence[_Reading], effort: Effort) -> Quantity:
    return sum((each.weight * each.levels().mean(effort) for each in readings), ZERO)


def _variance(readings: Sequence[_Reading], effort: Effort) -> Quantity:
    by_motion = defaultdict(list)
    for each in readings:
        by_motion[each.motion].append(each)
    return sum((_variance_on_one_motion(group, effort) for group in by_motion.values()), ZERO)


def _variance_on_one_motion(readings: Sequence[_Reading], effort: Effort) -> Quantity:
    rest, variances = sorted(readings, key=lambda each: each.stride), []
    while rest:
        fine = rest.pop()
        coarse = next((place for place, each in enumerate(rest) if fine.is_corrected_by(each)), None)
        variances.append(fine.weight**2 * fine.levels(corrected=coarse is not None).variance(effort))
        rest = [each for place, each in enumerate(rest) if place != coarse]
    if len(variances) == 1:
        return variances[0]
    deviations = [sqrt(abs(variance)) for variance in variances]
    total, largest = sum(deviations, ZERO), max(deviations, key=lambda each: each.ball.mid())
    return Quantity.between(maximum(2 * largest - total, 0) ** 2, total**2, "the triangle inequality in L²")


def _rule(pattern: Term, moment: Callable[[Quantity, list[_Reading], Effort], Quantity]) -> None:
    @witness.value(pattern)
    def value(Y: Any, effort: Effort) -> Any:
        if not isinstance(Y, Closure):
            return NotImplemented
        try:
            parts = list(_parts(Y.term.body, Y.scope, Y.term.variable.name, ONE))
        except _NotLinear:
            return NotImplemented
        readings = [part for part in parts if isinstance(part, _Reading)]
        constant = sum((part for part in parts if isinstance(part, Quantity)), ZERO)
        return moment(constant, readings, effort) if readings else NotImplemented


def _root_mean_square(constant: Quantity, readings: list[_Reading], effort: Effort) -> Quantity:
    return sqrt(abs(_variance(readings, effort) + (constant + _mean(readings, effort)) ** 2))


_rule(
    integral(s.omega, _Y(s.omega), s.P), lambda constant, readings, effort: constant + _mean(readings, effort)
)
_rule(evariance(_Y, s.P), lambda _, readings, effort: _variance(readings, effort))
_rule(l2(_Y(s.omega)), _root_mean_square)
