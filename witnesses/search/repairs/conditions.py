"""The side conditions that a statement may have left out."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.claims.sites import Site
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import fresh
from lemmalab.statements.core.sorts import (
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    RAT,
    REAL,
    TYPE,
    Euclidean,
    Fin,
    Finset,
    MatrixOf,
    Measure,
    SetOf,
    Vector,
    ZMod,
    is_number,
)
from lemmalab.statements.core.terms import ARROW, App, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.witnesses.search.repairs.edits import Remedy, assumed, ordered
from lemmalab.witnesses.search.repairs.substance import without_implied

_MAX_PAIRED = 5
"""With more variables than this, conditions on pairs of them are too many to try."""
_BOUNDS = tuple(map(Fraction, ["1/10", "1/5", "1/4", "1/3", "1/2", "1", "3/2", "2", "3", "4", "5", "10"]))
_FIRST_CASES = range(2, 13)
_STEP_BOUNDS = tuple(map(Fraction, ["4", "2", "1", "1/2", "1/3", "1/4", "1/8"]))
_NEEDS = {
    "MeasureTheory.integral": ["MeasureTheory.Integrable"],
    "tsum": ["Summable"],
    "SupSet.sSup": ["BddAbove", "Set.Nonempty"],
    "InfSet.sInf": ["BddBelow", "Set.Nonempty"],
    "Set.ncard": ["Set.Finite"],
}
"""By Lean's names: an operation, and what its arguments must be for its value not to be junk."""


def side_conditions(milestone: Milestone, sites: Sequence[Site]) -> Iterator[Remedy]:
    variables = [binder for binder in milestone.given if isinstance(binder, Var)]
    held = {bare(hypothesis) for hypothesis in milestone.hypotheses.values()}
    abbreviations = {equation.children[0] for equation in held if equation.is_a(ar.EQ)}
    numbers = [v for v in variables if is_number(v.sort) or v.sort == RAT]

    def remedy(cost: float, *steps: Sequence[Term]) -> Remedy:
        topics = frozenset(name for condition in steps[0] for name in condition.free)
        new = ([condition for condition in step if condition not in held] or step for step in steps)
        return Remedy(cost, topics, [partial(assumed, milestone, *step) for step in new])

    def ladder(cost: float, *conditions: Term) -> Remedy:
        return remedy(cost, *([condition] for condition in conditions))

    names = {variable.name for variable in variables}
    needed = dict.fromkeys(condition for site in sites for condition in _where_defined(site.term))
    defined = [c for c in needed if c.free and c.free.keys() <= names and not c.open_locals]
    yield from (ladder(1, condition) for condition in sorted(defined, key=lambda c: c.height))
    yield from [remedy(1.4, without_implied(defined))] if len(defined) > 1 else []
    if len(divisors := [c.children[0] for c in defined if _is_nonzero_variable(c)]) > 1:
        yield remedy(1.45, [0 < divisor for divisor in divisors])
    for x in numbers:
        yield from (ladder(cost, *bounds) for cost, bounds in _on_number(x, milestone))
        for bounds, further in _ranges(x) if x.sort in (REAL, RAT, NNREAL) else ():
            yield replace(ladder(1.7, *bounds), further=further)
    if len(signed := [x for x in numbers if x.sort in (REAL, RAT, INT) and x not in abbreviations]) > 1:
        yield remedy(1.5, [0 <= x for x in signed], [0 < x for x in signed])
    if len(counts := [x for x in numbers if x.sort == NAT]) > 1:
        yield remedy(1.5, [0 < x for x in counts])
    if len(numbers) <= _MAX_PAIRED:
        yield from (remedy(cost, conditions) for cost, conditions in _distinctions(variables))
        yield from (ladder(2.2, x <= y, x < y) for x, y in permutations(numbers, 2) if x.sort == y.sort)
    if len(positive := [x for x in numbers if _is_positive_real(x, held)]) <= _MAX_PAIRED:
        for x, y in combinations(positive, 2):
            yield ladder(2, *(bound for c in _STEP_BOUNDS for bound in (x * y <= c, x * y < c)))
    for variable in variables:
        with suppress(StatementError):
            yield from (ladder(cost, *conditions) for cost, conditions in _on_object(variable, variables))


def _stated(constant: str, *arguments: Term) -> Term:
    return readings_of(constant)[0].notion(*arguments)


def _where_defined(term: Term) -> Iterator[Term]:
    """What keeps an operation from its junk value, or from rounding."""
    if not isinstance(term, App) or not term.arguments or term.is_partial:
        return
    first, last = term.arguments[0], term.arguments[-1]
    if term.is_a(ar.DIVIDE, ar.QUOTIENT, ar.INVERSE) and (is_number(last.sort) or last.sort == RAT):
        yield _nonzero(last)
        if last.sort in (NAT, INT) and not term.is_a(ar.INVERSE):
            yield ar.Eq(first % last, 0)
    elif term.is_a(ar.INVERSE) and last.sort.is_a(MatrixOf):
        with suppress(StatementError):
            yield ar.Ne(_stated("Matrix.det", last), 0)
    elif term.is_a(fn.log, fn.sqrt):
        yield 0 < last if term.is_a(fn.log) else 0 <= last
    elif term.is_a(ar.POWER) and first.sort == last.sort == REAL:
        yield 0 <= first
    elif term.is_a(ar.SUBTRACT) and term.sort in (NAT, NNREAL, ENNREAL):
        yield last <= first
    for operation, needs in _NEEDS.items():
        if term.is_a(*(reading.notion for reading in readings_of(operation)[:1])):
            with suppress(StatementError):
                yield from (_stated(need, *term.arguments) for need in needs)


def _nonzero(divisor: Term) -> Term:
    if divisor.is_a(ar.POWER, ar.CAST):
        return _nonzero(divisor.children[0])
    if divisor.is_a(fn.sqrt):
        return 0 < divisor.children[0]
    if divisor.is_a(ar.MULTIPLY) and not divisor.children[0].free:
        return _nonzero(divisor.children[1])
    if divisor.is_a(ar.SUBTRACT) and divisor.sort != NAT:
        return ar.Ne(*sorted(divisor.children, key=lambda side: not side.free))
    return ar.Ne(divisor, 0)


def _is_nonzero_variable(condition: Term) -> bool:
    return condition.is_a(ar.NE) and isinstance(x := condition.children[0], Var) and condition == ar.Ne(x, 0)


def _on_number(x: Var, milestone: Milestone) -> Iterator[tuple[float, list[Term]]]:
    """A whole number gets no upper bound, which would leave a finite check of the statement."""
    if x.sort in (NAT, NNREAL, ENNREAL):
        yield 1, [0 < x]
    else:
        yield 1, [ar.Ne(x, 0)]
        yield 1, [-1 <= x, 0 <= x]
        yield 1.05, [0 < x]
    if x.sort in (NAT, INT):
        # To leave out the first few cases is the commonest repair of a statement about whole numbers.
        yield 1.45, [least <= x for least in _FIRST_CASES]
    if x.sort == NAT and any(_is_modulus(x, term) for term in milestone.statement.subterms()):
        yield 1.3, [_stated("Nat.Prime", x)]


def _ranges(x: Var) -> Iterator[tuple[list[Term], list[float]]]:
    """Ever narrower bounds, weak and then strict. Each costs more, the more it leaves out."""
    yield [b for c in _BOUNDS for b in (c <= x, c < x)], [math.log1p(c) for c in _BOUNDS for _ in "≤<"]
    for size, extra in [(x, 0.0)] if x.sort == NNREAL else [(x, 0.0), (abs(x), 0.1)]:
        bounds = [bound for c in _BOUNDS[::-1] for bound in (size <= c, size < c)]
        yield bounds, [extra + math.log1p(1 / c) for c in _BOUNDS[::-1] for _ in "≤<"]


def _is_modulus(x: Var, term: Term) -> bool:
    uses = (ZMod, ar.REMAINDER, *(r.notion for name in ("Dvd.dvd", "Nat.ModEq") for r in readings_of(name)))
    parts = (term, *term.sort.subterms()) if isinstance(term, Var) else (term,)
    return any(part.is_a(*uses) and x in part.children for part in parts)


def _distinctions(variables: Sequence[Var]) -> Iterator[tuple[float, list[Term]]]:
    """Two of one sort are distinct, or all are."""
    for sort in dict.fromkeys(variable.sort for variable in variables):
        if is_number(sort) or sort.is_a(Fin) or isinstance(sort, Var):
            pairs = [ar.Ne(*pair) for pair in combinations((v for v in variables if v.sort == sort), 2)]
            yield from ((1.3, [pair]) for pair in pairs)
            yield from [(1.5, pairs)] if len(pairs) > 1 else []


def _is_positive_real(x: Var, held: set[Term]) -> bool:
    """As a step size is, and the constant that bounds it."""
    return x.sort == NNREAL or (Num(0, REAL), x) in map(ordered, held)


def _on_object(variable: Var, variables: Sequence[Var]) -> Iterator[tuple[float, list[Term]]]:
    sort = variable.sort
    if sort == TYPE and "Nonempty" not in variable.classes:
        yield 0.9, [_stated("Nonempty", variable)]
    elif sort.is_a(SetOf, Finset):
        yield 1.1, [_stated("Set.Nonempty" if sort.is_a(SetOf) else "Finset.Nonempty", variable)]
        if sort.is_a(SetOf) and _measures_on(sort.children[0], variables):
            yield 1.1, [_stated("MeasurableSet", variable)]
    elif sort.is_a(Measure):
        yield 1.2, [_stated(f"MeasureTheory.Is{kind}Measure", variable) for kind in ("Finite", "Probability")]
    elif sort.is_a(MatrixOf) and sort.children[0] == sort.children[1] and sort.children[2] == REAL:
        yield 1.4, [_stated(f"Matrix.{kind}", variable) for kind in ("IsSymm", "PosSemidef", "PosDef")]
    elif sort.is_a(ARROW):
        yield from _on_function(variable, variables)


def _on_function(f: Var, variables: Sequence[Var]) -> Iterator[tuple[float, list[Term]]]:
    """Only where Lean would find the instances that the condition needs."""
    source, target = f.sort.children
    measures = _measures_on(source, variables)
    if target == REAL and measures:
        yield 1.1, [_stated("Measurable", f)]
        yield from ((1.2, [_stated("MeasureTheory.Integrable", f, measure)]) for measure in measures)
    if target in (REAL, RAT, INT, NAT):
        i = fresh(Var("i", source), {variable.name for variable in variables})
        signs = (ar.below,) if target == NAT else (ar.at_most, ar.below)
        yield 1.2, [logic.forall(i, sign(0, f(i))) for sign in signs]
    if _is_normed(source) and _is_normed(target):
        yield 1.2, [_stated("Continuous", f), _stated("Differentiable", f)]
    if _is_normed(source) and target == REAL:
        yield 1.8, [_stated("ConvexOn", REAL, _stated("Set.univ", source), f)]
    if (source in (NAT, REAL) or source.is_a(Fin)) and is_number(target):
        yield from ((2.5, [_stated(kind, f)]) for kind in ("Monotone", "Antitone"))
    yield 2.5, [_stated("Function.Injective", f)]


def _measures_on(space: Term, variables: Sequence[Var]) -> list[Var]:
    return [variable for variable in variables if variable.sort == Measure(space)]


def _is_normed(sort: Term) -> bool:
    classes = sort.classes if isinstance(sort, Var) else ()
    is_real_space = not {"NormedSpace ℝ", "InnerProductSpace ℝ"}.isdisjoint(classes)
    return sort == REAL or sort.is_a(Vector, Euclidean) or is_real_space
