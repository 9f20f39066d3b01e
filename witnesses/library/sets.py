"""Sets and finite sets, and the sums and products over them."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from lemmalab.statements.core.arithmetic import LE, LT
from lemmalab.statements.core.rewriting import applied, as_lambda
from lemmalab.statements.core.terms import App, Term, bare
from lemmalab.statements.mathlib import functions as fn, sets as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.guards import LISTERS, candidates
from lemmalab.witnesses.grounding.meanings import expands, form, meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, deny, either, implies, likely
from lemmalab.witnesses.grounding.quantifiers import closed_over, exists, for_all
from lemmalab.witnesses.grounding.run import INDEX, NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Functions, times
from lemmalab.witnesses.library.carriers.members import Collections, Ends, Members, Sets, interval
from lemmalab.witnesses.library.carriers.numbers import (
    NATURALS,
    RATIONALS,
    REALS,
    Numbers,
    Truths,
    multiplicity,
)
from lemmalab.witnesses.library.carriers.products import Subtype, pairs
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node, constant, loop, substituted, variable

SOLVERS: list[Callable[[Members], Members | None]] = []
"""Each may list a set that its condition does not. They are slow, so they serve only to count."""

_LONGEST_WRITTEN_OUT = 2000
"""A longer sum of numbers stays a loop, which floats and balls run far faster."""
_PERIOD = math.lcm(*range(1, 13))
_FAR_OUT = [range(start, start + 400) for start in (10**3, 10**5)]


@form(fn.SET)
def _set_builder(term: App) -> Code:
    function = as_lambda(term.arguments[0])
    sort, predicate = compiled(function.variable.sort), compiled(function)
    listed = candidates(function, is_universal=False, insists=True)

    def members(bindings: Bindings) -> Members:
        carrier = sort(bindings)
        return Members(carrier, predicate(bindings), lambda: listed(bindings, carrier))

    return members


def _as_members(collection: Any, carrier: Carrier) -> Members:
    """Lists, multisets and subgroups have members too, which their carriers know how to give."""
    found: Members = collection if isinstance(collection, Members) else carrier.members(collection)
    return found


meaning(fn.member)(lambda value, members: members(value))
meaning(notions.belongs)(lambda s, value, *, S: _as_members(s, S)(value))
meaning(notions.subset)(lambda s, t, *, S: _as_members(s, S).every(_as_members(t, S)))
meaning(notions.union)(lambda s, t, *, S: _of_sets(S).union(s, t))
meaning(notions.intersection)(lambda s, t, *, S: _of_sets(S).intersection(s, t))
meaning(notions.empty)(lambda sort: _of_sets(sort).of(()))
meaning(notions.singleton)(lambda value, sort: _of_sets(sort).of([value]))
meaning(notions.insert)(lambda value, s, *, S: _of_sets(S).insert(value, s))
meaning(notions.top)(lambda sort: sort.top())
meaning(notions.bottom)(lambda sort: sort.bottom())
meaning(notions.everything, notions.all_elements)(lambda _, *, result: result.top())
meaning(notions.below)(lambda count: interval(NATURALS, Ends(0, count, has_high=False)))
meaning(notions.filtered)(lambda predicate, s: s.where(predicate))
meaning(notions.image, notions.finite_image)(lambda function, s, *, result: result.image(function, s))
meaning(notions.values_of)(lambda function, *, A, result: result.image(function, Members(A, lambda _: True)))
meaning(notions.preimage)(lambda function, s, *, A: Members(A, lambda x: s(function(x))))
meaning(notions.Nonempty, notions.FinsetNonempty)(lambda s: s.some(lambda _: True))


def _of_sets(carrier: Carrier) -> Collections:
    if not isinstance(carrier, Collections):
        raise carrier.lacks("this operation of sets")
    return carrier


@meaning(notions.proper_subset)
def _proper_subset(first: Any, second: Any, *, S: Carrier) -> Prop:
    inner, outer = _as_members(first, S), _as_members(second, S)
    return both(inner.every(outer), deny(outer.every(inner)))


@meaning(notions.difference)
def _difference(first: Any, second: Any, *, S: Carrier) -> Any:
    if isinstance(S, Collections):
        return S.difference(first, second)
    return S.minimum(first, _complement(second, S=S))


@meaning(notions.complement)
def _complement(value: Any, *, S: Carrier) -> Any:
    """Of a set, a proposition or a predicate."""
    if isinstance(S, Truths):
        return deny(value)
    if isinstance(S, Functions):
        return remembering(lambda x: _complement(value(x), S=S.target))
    return _of_sets(S).difference(S.top(), value)


def _register_intervals() -> None:
    """The letters of a name say whether each end is closed, open or infinite."""
    for name in ("Icc", "Ico", "Ioc", "Ioo", "Ici", "Ioi", "Iic", "Iio"):

        def members(*given: Any, A: Carrier, low: str = name[1], high: str = name[2]) -> Members:
            ends = None if low == "i" else given[0], None if high == "i" else given[-1]
            return interval(A, Ends(*ends, low == "c", high == "c"))

        meaning(getattr(notions, name), getattr(notions, f"finite_{name}"))(members)


_register_intervals()


def _candidates_in(collection: Any, _: Carrier) -> Sequence[Any] | None:
    """A list, a multiset, an optional value and an unordered pair are the tuples of their members."""
    if type(collection) is tuple:
        return collection
    return collection.candidates() if isinstance(collection, Members) else None


def _subsets(collection: Any, carrier: Carrier) -> Sequence[Any] | None:
    if not isinstance(collection, Members) or not isinstance(carrier, Sets) or collection.entries is None:
        return None
    return carrier.subsets_of(collection.values())


LISTERS.update({(fn.member, 0): _candidates_in, (notions.belongs, 1): _candidates_in})
LISTERS.update({(relation, 0): _subsets for relation in (notions.subset, notions.proper_subset, LE, LT)})


@meaning(notions.subsets)
def _powerset(members: Members, *, result: Sets) -> Members:
    finsets = result.points
    assert isinstance(finsets, Sets)
    return Members(
        finsets,
        lambda part: part.every(members),
        lambda: finsets.subsets_of(members.values()),
        are_all_members=True,
    )


@meaning(notions.set_product, notions.finite_product)
def _product(first: Members, second: Members) -> Members:
    def couples() -> list[Any] | None:
        if first.entries is None or second.entries is None:
            return None
        current().spend(len(first.entries) * len(second.entries))
        return [(a, b) for a, _ in first.entries for b, _ in second.entries]

    return Members(pairs(first.carrier, second.carrier), lambda x: both(first(x[0]), second(x[1])), couples)


@meaning(notions.card, notions.ncard)
def cardinality(members: Members) -> Scalar:
    """An infinite set has `ncard` 0."""
    ends = members.ends
    if ends is not None and isinstance(members.carrier, Numbers) and members.carrier.is_whole:
        if ends.low is None or ends.high is None:
            current().junk("an infinite set has ncard 0")
            return 0
        return scalars.maximum(scalars.add(scalars.subtract(ends.high, ends.low), 1), 0)
    members = _solved(members)
    if members.entries is None and is_finite(members) is False:
        current().junk("an infinite set has ncard 0")
        return 0
    return scalars.total(scalars.choose(counts, multiplicity(x), 0) for x, counts in members.listed())


def _solved(members: Members) -> Members:
    """The same set, with its members listed if one of the `SOLVERS` can do that."""
    for solve in SOLVERS if members.entries is None else ():
        with suppress(NoMethod):
            if (found := solve(members)) is not None:
                return found
    return members


@meaning(notions.type_card)
def type_cardinality(carrier: Carrier) -> Scalar:
    if carrier.size == math.inf:
        current().junk("an infinite type has Nat.card 0")
        return 0
    if isinstance(carrier, Subtype) and carrier.size is None:
        return cardinality(Members(carrier.whole, carrier.inside))
    return scalars.total(map(multiplicity, carrier.listed())) if carrier.size is None else int(carrier.size)


@meaning(notions.Finite)
def is_finite(members: Members) -> Prop:
    if members.carrier.size not in (None, math.inf):
        return True
    if members.ends is not None and isinstance(members.carrier, Numbers):
        low, high = members.ends[:2]
        low = members.carrier.lowest if low is None else low
        return (
            low is not None
            and high is not None
            and either(members.carrier.is_whole, scalars.at_most(high, low))
        )
    if members.entries is not None:
        return True
    if isinstance(members.carrier, Numbers) and members.carrier.is_whole:
        return _is_bounded(members)
    if _solved(members).entries is not None:
        return True
    if holds_a_segment(members):
        return False
    raise NoMethod(f"cannot tell whether a set in {members.carrier.name} is finite")


def holds_a_segment(members: Members) -> bool:
    """Whether it is shown to hold one along its first real coordinate, and so is uncountable."""
    space = members.carrier
    if space.involves(RATIONALS) or set(space.kinds()) != {"real"}:
        return False

    def holds(start: Any, length: Scalar) -> Prop:
        first, *others = space.coordinates(start)

        def has(step: Scalar) -> Prop:
            point = space.assembled(iter([scalars.add(first, step), *others]))
            is_inside = both(scalars.at_most(0, step), scalars.at_most(step, length))
            return implies(is_inside, both(space.admits(point), members(point)))

        return both(scalars.below(0, length), for_all(REALS, has))

    return exists(space, lambda start: exists(REALS, partial(holds, start))) is True


def _is_bounded(members: Members) -> Prop:
    """Of whole numbers. Members far out make it likely that there is no end to them."""
    run = current()
    bound, point = run.fresh("nat"), run.fresh("int")
    try:
        is_member = both(members.carrier.admits(point), members(point))
        inside = closed_over([point], implies(is_member, scalars.at_most(scalars.absolute(point), bound)))
        is_unbounded = closed_over([bound], deny(inside))
        if not isinstance(is_unbounded, Node) or not run.is_closed(is_unbounded):
            return deny(is_unbounded)
    except NeedsValue as need:
        if point.name not in need.names:
            raise
    if _holds_a_progression(members):
        return False
    signs = (1, -1) if members.carrier.first_index is None else (1,)
    if all(any(members(sign * n) is True for n in stretch for sign in signs) for stretch in _FAR_OUT):
        return deny(likely("members were found as far out as they were sought"))
    raise NoMethod("cannot tell whether a set of whole numbers is finite")


def _holds_a_progression(members: Members) -> bool:
    start = next((n for n in _FAR_OUT[0] if members(n) is True), None)
    step = current().fresh("nat")
    try:
        later = False if start is None else members(scalars.add(scalars.multiply(_PERIOD, step), start))
    except NeedsValue as need:
        if step.name not in need.names:
            raise
        return False
    return closed_over([step], later) is True


def accumulated(
    members: Members, term: Callable[[Any], Any], carrier: Carrier, *, is_sum: bool = True
) -> Any:
    """The sum or product of a term over a finite set."""
    ends = members.ends
    is_range = ends is not None and isinstance(members.carrier, Numbers) and None not in ends[:2]
    if is_range and ends is not None and isinstance(carrier, Numbers):
        length = scalars.subtract(ends.high, ends.low)
        is_symbolic = isinstance(ends.low, Node) or isinstance(length, Node)
        if is_symbolic or scalars.whole(length) > _LONGEST_WRITTEN_OUT:
            looped = _as_loop(ends.low, ends.high, term, carrier, is_sum=is_sum)
            if looped is not None:
                return looped
    neutral = carrier.numeral(0 if is_sum else 1)
    terms = []
    for index, counts in members.listed():
        value, count = term(index), multiplicity(index)
        value = (
            times(count, value, carrier) if is_sum or count == 1 else carrier.power(value, count, NATURALS)
        )
        terms.append(value if counts is True else carrier.choose(counts, value, neutral))
    return carrier.total(terms) if is_sum else carrier.product(terms)


def _as_loop(
    low: Scalar, high: Scalar, term: Callable[[Any], Scalar], carrier: Numbers, *, is_sum: bool
) -> Scalar | None:
    """The terms before the horizon are written out. None if the others need concrete indices."""
    run, early = current(), range(0)
    if not isinstance(low, Node) and low < run.horizon:
        if scalars.at_most(run.horizon - 1, high) is not True:
            return None
        early, low = range(scalars.whole(low), run.horizon), run.horizon
    offset = run.fresh("nat", INDEX)
    try:
        body = term(scalars.add(offset, low))
    except NeedsValue as need:
        if offset.name not in need.names:
            raise
        return None
    last = scalars.subtract(high, low)
    if isinstance(body, Node) and offset.name in body.free:
        index = variable(offset.name, "int")
        body = substituted([body], {offset.name: index})[0]
        later: Scalar = loop("sum" if is_sum else "product", index, body, constant(0), constant(last))
    else:
        count = scalars.maximum(scalars.add(last, 1), 0)
        later = scalars.multiply(count, body) if is_sum else scalars.power(body, count)
    return (scalars.total if is_sum else scalars.product)([*map(term, early), later])


for _is_sum, (_over, _range, _all) in {
    True: (notions.SUM_OVER, fn.SUM, fn.SUM_ALL),
    False: (notions.PRODUCT_OVER, fn.PRODUCT, fn.PRODUCT_ALL),
}.items():
    _accumulate = partial(accumulated, is_sum=_is_sum)
    meaning(_over)(lambda s, term, *, B, by=_accumulate: by(s, term, B))
    meaning(_range)(
        lambda term, low, high, *, A, B, by=_accumulate: by(interval(A, Ends(low, high)), term, B)
    )
    meaning(_all)(lambda term, *, A, B, by=_accumulate: by(Members(A, lambda _: True), term, B))


@expands(fn.member)
def _member_of_builder(value: Term, members: Term) -> Term | None:
    """So that the search sees the quantifiers inside {x | …}."""
    return applied(bare(members).children[0], value) if bare(members).is_a(fn.SET) else None
