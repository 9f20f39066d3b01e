"""Infinite sums and products. As in Mathlib, one that does not converge in every order is 0, or 1."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from lemmalab.statements.mathlib import limits as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    any_of,
    certain,
    deny,
    either,
    leaning,
    likely,
)
from lemmalab.witnesses.grounding.quantifiers import exists
from lemmalab.witnesses.grounding.run import ESTIMATE, NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended, ExtendedNumbers
from lemmalab.witnesses.library.carriers.filters import Function, Path
from lemmalab.witnesses.library.carriers.members import Ends, Members, interval
from lemmalab.witnesses.library.carriers.numbers import NATURALS, RATIONALS, REALS, Numbers
from lemmalab.witnesses.library.carriers.products import Pairs
from lemmalab.witnesses.library.limits.convergence import limit_if_any
from lemmalab.witnesses.library.limits.following import (
    WORK_OF_GIVING_UP,
    always,
    condition_of,
    far_out,
    far_values,
    first_regular_index,
    need_values,
    numbers_along,
)
from lemmalab.witnesses.library.limits.neighbourhoods import Infinity
from lemmalab.witnesses.library.sets import accumulated
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.asymptotics.signs import TooManyCases
from lemmalab.witnesses.symbolic.nodes import Node, constant

Terms = Callable[[Any], Scalar]
_FIRST_BLOCK, _SHRINKING, _TAIL_ERROR, _ROUNDING = 24, 0.9, 0.25, 1e-14
_SUMMABLE_DECAY = 0.4
"""By less than this as the index doubles, terms fall like a power that is clearly summable."""


def _over_naturals(term: Terms, indices: Carrier) -> list[Terms]:
    """Sequences that hold each term once, and else 0."""
    whole = indices.underlying()
    if not (isinstance(whole, Numbers) and whole.is_whole):
        raise indices.lacks("an infinite sum")

    def guarded(index: Scalar) -> Scalar:
        counts = indices.admits(index)
        return 0 if counts is False else scalars.choose(counts, term(index), 0)

    if whole.lowest is not None:
        return [guarded]
    return [guarded, lambda k: guarded(scalars.subtract(-1, k))]


def _is_summable(term: Terms) -> Prop:
    path = Path("nat", lambda index: index)

    def seems_so() -> Prop | None:
        sizes = [high for _, high in far_values(path, lambda k: scalars.absolute(term(k)))]
        is_likely = bool(sizes) and all(
            later <= _SUMMABLE_DECAY * earlier for earlier, later in pairwise(sizes[-3:])
        )
        return likely("a series was judged by far terms") if is_likely else None

    return always(numbers_along(path, term, limits.summability), bool, seems_so)


def _sum(term: Terms) -> Extended:
    """⊤ where it does not converge absolutely."""
    run = current()
    index, start = run.fresh("nat"), first_regular_index() if run.horizon else 0
    try:
        with far_out():
            tail = constant(term(scalars.add(index, start)))
        cases = limits.sums(index, tail, run.facts)
    except NeedsValue as need:
        if index.name not in need.names:
            raise
        return _estimated(term, "the terms of a series have no formula")
    except TooManyCases:
        run.spend(WORK_OF_GIVING_UP)
        need_values(tail, but=index)
        return _estimated(term, "a series has too many cases")
    total: Scalar = 0
    diverges: Prop = False
    for case in cases:
        condition, (converges, value, failure) = condition_of(case), case.answer
        if converges is False:
            diverges = either(diverges, condition)
        elif condition is not False and value is None:
            need_values(tail, but=index)
            return _estimated(term, failure, converges=bool(converges) and condition is True)
        elif condition is not False and value is not None:
            total = scalars.choose(condition, scalars.plain(value), total)
            for enclosure in case.enclosures.values():
                run.note(enclosure.origin)
    return Extended(0 if diverges is True else scalars.total([*map(term, range(start)), total]), diverges)


def _estimated(term: Terms, failure: str, *, converges: bool = False) -> Extended:
    """From two blocks of terms, by Aitken's rule. It can support a claim, and never refute one."""
    values = [float(scalars.quantity(term(k))) for k in range(4 * _FIRST_BLOCK)]
    blocks = values[_FIRST_BLOCK : 2 * _FIRST_BLOCK], values[2 * _FIRST_BLOCK :]
    earlier, later = (math.fsum(map(abs, block)) for block in blocks)
    if not (math.isfinite(later) and later <= (_SHRINKING if converges else 2 * _SUMMABLE_DECAY) * earlier):
        raise NoMethod(failure)
    share = later / (earlier - later) if later else 0.0
    tail, total = math.fsum(blocks[1]) * share, math.fsum(values)
    error = _TAIL_ERROR * later * share + _ROUNDING * math.fsum(map(abs, values)) + sys.float_info.min
    value = current().enclosing(Quantity.estimated(total + tail, error, ESTIMATE))
    return Extended(value, not converges and deny(likely(ESTIMATE)))


def _total(term: Terms, indices: Carrier) -> Extended:
    if indices.elements() is not None:
        return Extended(accumulated(Members(indices, lambda _: True), term, REALS))
    if isinstance(indices, Pairs):
        return _double_total(term, indices)
    parts = [_sum(sequence) for sequence in _over_naturals(term, indices)]
    return Extended(scalars.total(part.finite for part in parts), any_of(part.is_top for part in parts))


def _double_total(term: Terms, indices: Pairs) -> Extended:
    """By Fubini's theorem, once the absolute values have a finite sum."""
    rows, columns = indices.parts

    def row(i: Any, function: Terms) -> Extended:
        return _total(lambda j: function((i, j)), columns)

    def size(x: Any) -> Scalar:
        return scalars.absolute(term(x))

    if certain(
        either(
            exists(rows, lambda i: row(i, size).is_top), _total(lambda i: row(i, size).finite, rows).is_top
        )
    ):
        return Extended(0, is_top=True)
    return _total(lambda i: row(i, term).finite, rows)


def _coordinates(function: Function, carrier: Carrier) -> Sequence[Terms]:
    if carrier.underlying() is not carrier or carrier.size not in (None, float("inf")):
        raise carrier.lacks("an infinite sum")
    return [
        lambda x, place=place: carrier.coordinates(function(x))[place]
        for place in range(len(carrier.kinds()))
    ]


def _is_estimate(total: Extended) -> bool:
    return isinstance(total.is_top, Node) and not total.is_top.free and leaning(total.is_top) is False


def _is_complete(carrier: Carrier) -> bool:
    return not carrier.involves(RATIONALS)


@meaning(notions.Summable)
def summable(function: Function, *, A: Carrier, B: Carrier) -> Prop:
    if A.elements() is not None or (isinstance(B, ExtendedNumbers) and not B.has_bottom):
        return True
    terms = _coordinates(function, B)
    if isinstance(A, Pairs):
        converges: Prop = not any(certain(_total(term, A).is_top) for term in terms)
    else:
        converges = all_of(_is_summable(sequence) for term in terms for sequence in _over_naturals(term, A))
    if converges is not False and not _is_complete(B):
        tsum(function, A=A, B=B)
    return converges


@meaning(notions.tsum)
def tsum(function: Function, *, A: Carrier, B: Carrier) -> Any:
    if A.elements() is not None:
        return accumulated(Members(A, lambda _: True), function, B)
    if isinstance(B, ExtendedNumbers) and not B.has_bottom:
        has_top = exists(A, lambda x: function(x).is_top)
        total = Extended(0) if has_top is True else _total(lambda x: function(x).finite, A)
        return total._replace(is_top=either(has_top, total.is_top))
    totals = [_total(term, A) for term in _coordinates(function, B)]
    # The junk value is ruled out no more firmly than an estimate is trusted.
    diverges = any_of(total.is_top for total in totals if not _is_estimate(total))
    if diverges is True:
        current().junk("a series that is not summable has the sum 0")
    value = B.assembled(scalars.choose(diverges, 0, total.finite) for total in totals)
    if not _is_complete(B):
        # In ℚ a series is summable only if its sum is rational.
        B.key(value)
    return value


def _near_one(function: Function, indices: Carrier, carrier: Carrier) -> None:
    """Factors whose distances from 1 are summable have a product in any order. Others are not judged."""
    if indices is not NATURALS or carrier is not REALS:
        raise carrier.lacks("an infinite product")
    if not certain(_is_summable(lambda k: scalars.subtract(function(k), 1))):
        raise NoMethod("the factors of an infinite product are not near enough to 1")


@meaning(notions.Multipliable)
def _multipliable(function: Function, *, A: Carrier, B: Carrier) -> Prop:
    if A.elements() is None:
        _near_one(function, A, B)
    return True


@meaning(notions.tprod)
def _tprod(function: Function, *, A: Carrier, B: Carrier) -> Any:
    if A.elements() is not None:
        return accumulated(Members(A, lambda _: True), function, B, is_sum=False)
    _near_one(function, A, B)

    def partial(last: Scalar) -> Any:
        return accumulated(interval(NATURALS, Ends(0, last)), function, B, is_sum=False)

    return limit_if_any(partial, Infinity(NATURALS, 1), B)
