"""Lists, and what multisets, optional values and functions of finite support share with them."""

from collections.abc import Callable, Sequence
from functools import cmp_to_key, reduce
from itertools import accumulate, chain, combinations, dropwhile, pairwise, product, takewhile
from typing import Any

from lemmalab.statements.mathlib.discrete import lists, multisets, options
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, any_of, both, certain, deny, either, iff
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar, whole
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.members import Sets
from lemmalab.witnesses.library.carriers.numbers import PROPOSITIONS, Indices, Numbers, Truths
from lemmalab.witnesses.library.carriers.products import Pairs
from lemmalab.witnesses.library.discrete import integers
from lemmalab.witnesses.library.discrete.carriers.sequences import Items, Lists, Side, is_lexically_below
from lemmalab.witnesses.library.discrete.carriers.sparse import Sparse, Table
from lemmalab.witnesses.library.sets import accumulated
from lemmalab.witnesses.numbers.effort import NoMethod

_LONGEST, _LONGEST_WITH_PARTS = 100_000, 14


def _length(count: Scalar) -> int:
    length = integers.at_most(count, _LONGEST)
    current().spend(length // 4)
    return length


def _sure(test: Function) -> Callable[[Any], bool]:
    return lambda value: certain(test(value))


@meaning(lists.flatten)
def _joined(parts: Sequence[Items]) -> Items:
    _length(sum(map(len, parts)))
    return tuple(chain.from_iterable(parts))


@meaning(lists.sublists, multisets.powerset)
def _sublists(items: Items) -> tuple[Items, ...]:
    """In the order of binary counting, with the first entry as the lowest digit."""
    _length(2 ** integers.at_most(len(items), _LONGEST_WITH_PARTS))
    parts: tuple[Items, ...] = ((),)
    for item in items:
        parts += tuple((*part, item) for part in parts)
    return parts


meaning(options.true)(lambda: True)
meaning(options.false)(lambda: False)
meaning(options.decide, options.option_list, multisets.of_list)(lambda value: value)
meaning(options.none, lists.nil)(lambda _: ())
meaning(options.some)(lambda value: (value,))
meaning(options.left)(lambda value, _: Side(False, value))
meaning(options.right)(lambda value, _: Side(True, value))
meaning(options.is_left)(lambda side: not side.is_right)


def _present(is_there: bool, value: Callable[[], Any]) -> Any:
    if not is_there:
        raise NoMethod("a value is asked for that Lean would need a proof of")
    return value()


meaning(options.get)(lambda option: _present(bool(option), lambda: option[0]))
meaning(options.get_left)(lambda side: _present(not side.is_right, lambda: side.value))
meaning(options.get_right)(lambda side: _present(side.is_right, lambda: side.value))


@meaning(options.default)
def _default(carrier: Carrier) -> Any:
    if isinstance(carrier, Numbers | Indices):
        return carrier.numeral(carrier.first_index or 0)
    if isinstance(carrier, Truths):
        return carrier is PROPOSITIONS
    if isinstance(carrier, Pairs):
        return tuple(map(_default, carrier.parts))
    if isinstance(carrier, Lists) or type(carrier) is Sets:
        return carrier.of(())
    raise carrier.lacks("default")


meaning(lists.cons)(lambda value, items: (value, *items))
meaning(lists.append)(lambda first, second: _joined((first, second)))
meaning(lists.replicate)(lambda count, value: (value,) * _length(count))
meaning(lists.steps)(
    lambda start, n, step: tuple(scalars.add(start, scalars.multiply(k, step)) for k in range(_length(n)))
)
meaning(lists.of_tuple)(lambda function, *, sorts: tuple(map(function, range(_size(sorts[0])))))
meaning(lists.length, multisets.card)(lambda items: len(items))
meaning(lists.entry_if_any)(lambda items, index, *, B: items[whole(B.number(index)) :][:1])
meaning(lists.take)(lambda count, items: items[: whole(count)])
meaning(lists.drop)(lambda count, items: items[whole(count) :])
meaning(lists.reverse)(lambda items: items[::-1])
meaning(lists.dedup, multisets.dedup)(lambda items, *, result: _firsts(items[::-1], result)[::-1])
meaning(lists.erase_duplicates)(lambda items, *, result: _firsts(items, result))
meaning(lists.filtered, multisets.filtered)(lambda test, items: tuple(filter(_sure(test), items)))
meaning(lists.take_while)(lambda test, items: tuple(takewhile(_sure(test), items)))
meaning(lists.drop_while)(lambda test, items: tuple(dropwhile(_sure(test), items)))
meaning(lists.difference)(lambda first, second, *, result: result.without(first, second))
meaning(lists.intersperse)(lambda between, items: tuple(x for item in items for x in (between, item))[1:])
meaning(lists.mapped, multisets.mapped)(lambda function, items: tuple(map(function, items)))
meaning(lists.filter_map, multisets.filter_map)(lambda function, items: _joined(list(map(function, items))))
meaning(lists.zip_with)(lambda f, first, second: tuple(f(a)(b) for a, b in zip(first, second, strict=False)))
meaning(lists.fold_left)(lambda f, start, items: reduce(lambda rest, x: f(rest)(x), items, start))
meaning(lists.fold_right, multisets.fold)(
    lambda f, end, items: reduce(lambda rest, x: f(x)(rest), items[::-1], end)
)
meaning(lists.scan_left)(
    lambda f, start, items: tuple(accumulate((start, *items), lambda rest, x: f(rest)(x)))
)
meaning(lists.total, multisets.total)(lambda items, *, A: A.total(items))
meaning(lists.multiplied, multisets.multiplied)(lambda items, *, A: A.product(items))
meaning(lists.largest)(lambda items, *, A: (reduce(A.maximum, items),) if items else ())
meaning(lists.least)(lambda items, *, A: (reduce(A.minimum, items),) if items else ())
meaning(multisets.sup)(lambda items, *, A: reduce(A.maximum, items, A.bottom()))
meaning(multisets.inf)(lambda items, *, A: reduce(A.minimum, items, A.top()))
meaning(lists.prefixes)(lambda items: tuple(items[:end] for end in range(_length(len(items)) + 1)))
meaning(lists.suffixes)(lambda items: tuple(items[start:] for start in range(_length(len(items)) + 1)))
meaning(lists.sublists_from_end)(lambda items: tuple(part[::-1] for part in _sublists(items[::-1])))
meaning(lists.count_where, multisets.count_where)(
    lambda test, items: scalars.total(scalars.choose(test(x), 1, 0) for x in items)
)
meaning(lists.all_pass)(lambda items, test: all_of(map(test, items)))
meaning(lists.any_passes)(lambda items, test: any_of(map(test, items)))
meaning(lists.to_finset, multisets.to_finset)(lambda items, *, result: result.of(items))
meaning(multisets.of_finset)(lambda members: tuple(members.values()))

meaning(lists.Pairwise)(lambda r, items: all_of(r(a)(b) for a, b in _couples(items)))
meaning(multisets.Nodup)(lambda items, *, A: all_of(deny(A.equal(a, b)) for a, b in _couples(items)))
meaning(lists.IsChain)(lambda r, items: all_of(r(a)(b) for a, b in pairwise(items)))
meaning(lists.AreEquivalent)(lambda claims: all_of(iff(a, b) for a, b in pairwise(claims)))
meaning(lists.Forall2)(
    lambda r, xs, ys: len(xs) == len(ys) and all_of(r(x)(y) for x, y in zip(xs, ys, strict=True))
)
meaning(lists.Lex)(
    lambda r, first, second, *, A: is_lexically_below(first, second, lambda a, b: r(a)(b), A.equal)
)
meaning(lists.Subperm)(lambda first, second, *, sorts: sorts[0].is_within(first, second))
meaning(lists.Perm)(
    lambda first, second, *, sorts: len(first) == len(second) and sorts[0].is_within(first, second)
)


def _size(tuples: Functions) -> int:
    if not isinstance(tuples.source, Indices):
        raise tuples.lacks("making a list")
    return _length(tuples.source.size)


def _couples(items: Items) -> "combinations[tuple[Any, Any]]":
    current().spend(len(items) ** 2 // 4)
    return combinations(items, 2)


def _firsts(items: Items, carrier: Lists) -> Items:
    return tuple(x for place, x in enumerate(items) if not certain(carrier.has(items[:place], x)))


@meaning(lists.iterates)
def _iterates(function: Function, value: Any, count: Scalar) -> Items:
    length = _length(count)
    return tuple(accumulate([value] * length, lambda earlier, _: function(earlier)))


@meaning(lists.erase_first)
def _erase_first(test: Function, items: Items) -> Items:
    place = next((place for place, x in enumerate(items) if certain(test(x))), len(items))
    return items[:place] + items[place + 1 :]


@meaning(lists.Sublist)
def _is_sublist(first: Items, second: Items, *, A: Carrier) -> Prop:
    current().spend(len(first) * len(second) // 4)
    matched: list[Prop] = [True, *[False] * len(first)]
    for item in second:
        longer = (
            both(shorter, A.equal(wanted, item)) for shorter, wanted in zip(matched, first, strict=False)
        )
        matched = [True, *map(either, matched[1:], longer)]
    return matched[-1]


@meaning(lists.IsInfix)
def _is_infix(first: Items, second: Items, *, sorts: Sequence[Lists]) -> Prop:
    return any_of(sorts[0].equal(first, second[start:][: len(first)]) for start in range(len(second) + 1))


@meaning(lists.ordered_insert)
def _ordered_insert(precedes: Function, value: Any, items: Items) -> Items:
    place = next((place for place, x in enumerate(items) if certain(precedes(value)(x))), len(items))
    return *items[:place], value, *items[place:]


@meaning(lists.merge_sort, multisets.sort)
def _sorted(items: Items, precedes: Function) -> Items:
    """Under a total preorder, every stable sort gives the same list."""
    found = tuple(sorted(items, key=cmp_to_key(lambda a, b: 0 if certain(precedes(b)(a)) else -1)))
    # Entries that tie form runs. The relation is a total preorder on them just if it is that of the runs.
    ranks = [0, *accumulate(int(not certain(precedes(b)(a))) for a, b in pairwise(found))]
    places = range(len(found))
    if any(
        certain(precedes(found[i])(found[j])) != (ranks[i] <= ranks[j]) for i, j in product(places, places)
    ):
        raise NoMethod("a list is sorted by a relation that is no total preorder")
    return found


meaning(lists.sorted_members)(lambda members, precedes: _sorted(tuple(members.values()), precedes))

meaning(multisets.support)(lambda table, *, sorts: sorts[0].support(table))
meaning(multisets.single)(lambda argument, value: ((argument, value),))
meaning(multisets.factorization)(lambda n: tuple(integers.factors(n).items()))
meaning(multisets.sum_over_support)(lambda g, f, *, sorts, C: _over_support(g, f, sorts[0], C, is_sum=True))
meaning(multisets.product_over_support)(
    lambda g, f, *, sorts, C: _over_support(g, f, sorts[0], C, is_sum=False)
)


def _over_support(table: Table, term: Function, tables: Sparse, result: Carrier, *, is_sum: bool) -> Any:
    return accumulated(tables.support(table), lambda x: term(x)(tables.call(table, x)), result, is_sum=is_sum)


@meaning(multisets.update)
def _update(table: Table, argument: Any, value: Any, *, A: Carrier) -> Table:
    return (argument, value), *(pair for pair in table if not certain(A.equal(pair[0], argument)))
