"""Families of sets, sizes of types, and the ways to build and to fold a finite set."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, product
from typing import Any

from lemmalab.statements.core import logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, Lambda, Num, Term, bare
from lemmalab.statements.mathlib import functions as fn, sets
from lemmalab.statements.mathlib.discrete import families, finsets, maps
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import MAX_ELEMENTS, Carrier
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.meanings import form, meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, certain, either
from lemmalab.witnesses.grounding.quantifiers import exists
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import TOP, Extended
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.members import Collections, Members, Sets
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, Numbers
from lemmalab.witnesses.library.carriers.products import Pairs, Subtype
from lemmalab.witnesses.library.discrete.carriers.sequences import Lists
from lemmalab.witnesses.library.discrete.carriers.spaces import in_whole
from lemmalab.witnesses.library.sets import accumulated, cardinality, holds_a_segment, is_finite
from lemmalab.witnesses.numbers.effort import NoMethod


def union_over(indices: Members, family: Callable[[Any], Members], result: Sets) -> Members:
    def candidates() -> list[Any] | None:
        if indices.entries is None:
            return None
        parts = [family(index).entries for index, _ in indices.entries]
        return None if None in parts else [x for part in parts for x, _ in part or ()]

    return Members(result.points, lambda x: indices.some(lambda index: family(index)(x)), candidates)


def _intersection_over(indices: Members, family: Callable[[Any], Members], result: Sets) -> Members:
    def candidates() -> Sequence[Any] | None:
        certain_ones = (index for index, counts in indices.entries or () if counts is True)
        return next((family(index).candidates() for index in certain_ones), None)

    return Members(result.points, lambda x: indices.every(lambda index: family(index)(x)), candidates)


def _restricted(function: Term, is_neutral: Callable[[Term], bool]) -> tuple[Code, Code]:
    """The indices that count, and the family. The reader writes `⋃ i ∈ s, t i` with an `if`."""
    family = as_lambda(function)
    body, condition = bare(family.body), logic.TRUE
    while body.is_a(logic.IF) and is_neutral(bare(body.children[2])):
        condition, body = logic.AND(condition, body.children[0]), bare(body.children[1])
    if condition == logic.TRUE:
        return compiled(sets.everything(family.variable.sort)), compiled(family)
    return compiled(fn.set_of(family.variable, condition)), compiled(Lambda(family.variable, body))


@form(families.indexed_union, families.indexed_intersection)
def _indexed(term: App) -> Code:
    is_union = term.is_a(families.indexed_union)
    indices, family = _restricted(
        term.arguments[0], lambda t: t.is_a(sets.empty if is_union else sets.everything)
    )
    combine, sort = union_over if is_union else _intersection_over, compiled(term.sort)
    return lambda bindings: combine(indices(bindings), family(bindings), sort(bindings))


@form(finsets.finsum, finsets.finprod)
def _over_support(term: App) -> Code:
    is_sum = term.is_a(finsets.finsum)
    indices, family = _restricted(term.arguments[0], lambda t: t == Num(int(not is_sum), term.sort))
    sort = compiled(term.sort)

    def value(bindings: Bindings) -> Any:
        return accumulated(indices(bindings), family(bindings), sort(bindings), is_sum=is_sum)

    return value


meaning(families.union_of)(lambda family, *, result: union_over(family, lambda part: part, result))
meaning(finsets.union_over)(lambda s, family, *, result: union_over(s, family, result))
meaning(families.image2, finsets.image2)(lambda f, s, t, *, result: result.image2(lambda a, b: f(a)(b), s, t))
meaning(finsets.attach)(lambda members, result: result.of(members.values()))
meaning(finsets.preimage)(lambda members, function, *, A: Members(A, lambda x: members(function(x))))


@meaning(families.to_finset)
def _to_finset(members: Members) -> Members:
    """To list the members shows that they are finitely many."""
    members.listed()
    return members


@meaning(families.powerset)
def _powerset(members: Members, *, sorts: Sequence[Sets]) -> Members:
    def candidates() -> Sequence[Members] | None:
        return None if members.entries is None else sorts[0].subsets_of(members.values())

    return Members(sorts[0], lambda part: part.every(members), candidates)


@meaning(finsets.subsets_of_size)
def _subsets_of_size(size: Scalar, members: Members, *, result: Sets) -> Members:
    def candidates() -> list[Members] | None:
        points, count = members.values(), scalars.whole(size)
        if math.comb(len(points), count) > MAX_ELEMENTS:
            return None
        return [
            Members.of(members.carrier, part) for part in combinations(points, min(count, len(points) + 1))
        ]

    def contains(part: Members) -> Prop:
        return both(scalars.equal(cardinality(part), size), part.every(members))

    return Members(result.points, contains, candidates, are_all_members=True)


@meaning(finsets.tuples_in)
def _tuples_in(factors: Callable[[Any], Members], *, result: Sets) -> Members:
    tuples = result.points
    assert isinstance(tuples, Functions)
    places = tuples.source.listed()

    def candidates() -> list[Function] | None:
        options = [factors(place).values() for place in places]
        if math.prod(map(len, options)) > MAX_ELEMENTS:
            return None
        return [tuples.tabulated(values) for values in product(*options)]

    return Members(
        tuples, lambda g: all_of(factors(i)(g(i)) for i in places), candidates, are_all_members=True
    )


@meaning(finsets.antidiagonal_tuples)
def _antidiagonal_tuples(length: Scalar, total: Scalar, *, result: Sets) -> Members:
    def splits(parts: int, rest: int) -> Iterator[tuple[int, ...]]:
        current().spend()
        if not parts:
            yield from [()] * (rest == 0)
            return
        for head in range(rest + 1) if parts > 1 else [rest]:
            yield from ((head, *tail) for tail in splits(parts - 1, rest - head))

    return result.of(found.__getitem__ for found in splits(scalars.whole(length), scalars.whole(total)))


@meaning(families.symmetric_difference)
def _symmetric_difference(first: Any, second: Any, *, A: Carrier) -> Any:
    if not isinstance(A, Collections):
        raise A.lacks("∆")
    return A.maximum(A.difference(first, second), A.difference(second, first))


@meaning(maps.Disjoint)
def _disjoint(first: Any, second: Any, *, A: Carrier) -> Prop:
    return A.at_most(A.minimum(first, second), A.bottom())


@meaning(maps.iterate)
def _iterate(function: Function, times: Scalar, value: Any) -> Any:
    current().spend(scalars.whole(times))
    for _ in range(scalars.whole(times)):
        value = function(value)
    return value


@meaning(families.encard)
def _encard(members: Members) -> Extended:
    return Extended(cardinality(members)) if certain(is_finite(members)) else TOP


def _has_countably_many(carrier: Carrier) -> bool:
    """False also where that is not known."""
    if isinstance(carrier, Pairs):
        return all(map(_has_countably_many, carrier.parts))
    if isinstance(carrier, Lists) or (isinstance(carrier, Sets) and carrier.is_finite):
        return _has_countably_many(carrier.points)
    if isinstance(carrier, Functions) and isinstance(carrier.source.size, int):
        return _has_countably_many(carrier.target)
    return carrier.is_whole or carrier is RATIONALS or isinstance(carrier.size, int)


@meaning(families.Countable)
def _is_countable(members: Members) -> Prop:
    points = members.carrier
    if _has_countably_many(points) or members.entries is not None:
        return True
    if isinstance(points, Subtype):
        return _is_countable(in_whole(members))
    if members.ends is not None and isinstance(points, Numbers):
        return is_finite(members)
    if holds_a_segment(members):
        return False
    raise NoMethod(f"cannot tell whether a set in {points.name} is countable")


@meaning(families.IsFinite)
def _is_finite_type(carrier: Carrier) -> Prop:
    if isinstance(carrier, Subtype) and carrier.size is None:
        return is_finite(Members(carrier.whole, carrier.inside))
    if carrier.size is None:
        carrier.listed()
    return carrier.size != math.inf


@meaning(families.IsInhabited)
def _is_inhabited(carrier: Carrier) -> Prop:
    return exists(carrier, lambda _: True) if carrier.size is None else carrier.size > 0


def _extreme(
    members: Members, function: Function, carrier: Carrier, better: Callable[[Any, Any], Any]
) -> Any:
    """Over a set that Lean knows not to be empty. Each value counts under its own condition."""
    entries = members.listed()
    if not entries:
        raise NoMethod("an empty set has no largest or least member")
    best, is_met = function(entries[0][0]), entries[0][1]
    for member, counts in entries[1:]:
        value = function(member)
        merged = better(best, value) if is_met is True else carrier.choose(is_met, better(best, value), value)
        best, is_met = (
            merged if counts is True else carrier.choose(counts, merged, best),
            either(is_met, counts),
        )
    return best


def _bound(members: Members, function: Function, carrier: Carrier, *, is_upper: bool) -> Any:
    better, best = (carrier.maximum, carrier.bottom()) if is_upper else (carrier.minimum, carrier.top())
    for member, counts in members.listed():
        merged = better(best, function(member))
        best = merged if counts is True else carrier.choose(counts, merged, best)
    return best


meaning(finsets.nonempty_sup)(lambda s, f, *, B: _extreme(s, f, B, B.maximum))
meaning(finsets.nonempty_inf)(lambda s, f, *, B: _extreme(s, f, B, B.minimum))
meaning(finsets.sup)(lambda s, f, *, B: _bound(s, f, B, is_upper=True))
meaning(finsets.inf)(lambda s, f, *, B: _bound(s, f, B, is_upper=False))
meaning(finsets.fold)(lambda op, start, f, s: reduce(lambda rest, x: op(f(x))(rest), s.values(), start))


@meaning(finsets.mean)
def _mean(members: Members, function: Function, *, B: Carrier) -> Any:
    return B.scale(scalars.divide(1, cardinality(members)), accumulated(members, function, B), RATIONALS)
