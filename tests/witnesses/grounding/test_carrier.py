from lemmalab.witnesses.library.carriers.functions import Euclidean, Functions
from lemmalab.witnesses.library.carriers.numbers import NATURALS, RATIONALS, REALS, Indices
from lemmalab.witnesses.library.carriers.products import Pairs, Subtype


def subtype(inside):
    return Subtype(NATURALS, inside, lambda: None)


def test_carriers_built_alike_are_the_same():
    assert Functions(Indices(2), REALS).is_same(Functions(Indices(2), REALS))
    assert not Functions(Indices(2), REALS).is_same(Functions(Indices(3), REALS))
    assert not Functions(Indices(2), REALS).is_same(Euclidean(Indices(2), REALS))


def test_two_subtypes_with_one_name_are_not_the_same():
    first, second = (Pairs(part, REALS) for part in (subtype(lambda n: n < 2), subtype(lambda n: n < 3)))
    assert first.name == second.name
    assert not first.is_same(second)


def test_a_carrier_knows_what_it_is_built_from():
    nested = Functions(NATURALS, Pairs(RATIONALS, subtype(lambda n: n < 2)))
    assert nested.involves(RATIONALS)
    assert nested.involves(Subtype)
    assert not nested.involves(REALS)
