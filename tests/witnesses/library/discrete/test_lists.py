from collections import Counter
from functools import reduce

from grounded_values import value_of, verdict_of
from hypothesis import given, settings, strategies as st

from lemmalab import NAT, Eq, ListOf, lam, variables
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.discrete import lists, multisets, options

a, b = variables("a b", NAT)
short = st.lists(st.integers(0, 4), max_size=5)


def as_list(values):
    return reduce(lambda rest, value: lists.cons(value, rest), reversed(values), lists.nil(NAT))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(short, short, st.integers(0, 7))
def test_lists_and_multisets_agree_with_pythons(first, second, place):
    s, t = as_list(first), as_list(second)
    assert value_of(lists.merge_sort(s, lam(a, b, options.decide(a <= b)))) == sorted(first)
    assert value_of(lists.insertion_sort(lam(a, b, a <= b), s)) == sorted(first)
    assert value_of(lists.entry_or_default(s, place)) == [*first[place:], 0][0]
    assert value_of(lists.erase_at(s, place)) == first[:place] + first[place + 1 :]
    assert value_of(lists.index_of(place, s)) == [*first, place].index(place)
    assert value_of(lists.dedup(s)) == [x for i, x in enumerate(first) if x not in first[i + 1 :]]
    rest = iter(second)
    assert value_of(lists.Sublist(s, t)) == all(x in rest for x in first)
    bags = multisets.of_list(s), multisets.of_list(t)
    assert Counter(value_of(sets.union(*bags))) == Counter(first) | Counter(second)
    assert Counter(value_of(bags[0] - bags[1])) == Counter(first) - Counter(second)


def test_reversing_a_concatenation_swaps_its_parts():
    s, t = variables("s t", ListOf(NAT))
    whole = lists.reverse(lists.append(s, t))
    assert verdict_of(s, t, Eq(whole, lists.append(lists.reverse(s), lists.reverse(t)))) == "refuted"
    assert verdict_of(s, t, Eq(whole, lists.append(lists.reverse(t), lists.reverse(s)))) == "supported"
