"""Hypotheses that hardly any draw meets."""

from itertools import combinations

from grounded_values import verdict_of

from lemmalab import Eq, Fin, variables
from lemmalab.statements.core.sorts import Finset
from lemmalab.statements.mathlib import sets


def test_the_search_climbs_to_five_sets_that_split_a_type():
    parts = variables("A B C D E", Finset(Fin(5)))
    are_apart = [Eq(sets.card(sets.intersection(*pair)), 0) for pair in combinations(parts, 2)]
    are_inhabited = [sets.FinsetNonempty(part) for part in parts]
    assert verdict_of(*parts, *are_apart, *are_inhabited, Eq(sets.card(parts[0]), 2), effort=0.3) == "refuted"
