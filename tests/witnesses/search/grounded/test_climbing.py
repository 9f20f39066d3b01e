"""Hypotheses that hardly any draw meets."""

from itertools import combinations

import numpy as np
from grounded_values import verdict_of

from lemmalab import Eq, Fin, variables
from lemmalab.statements.core.sorts import Finset
from lemmalab.statements.mathlib import sets
from lemmalab.witnesses.search.grounded.worst_cases import WorstCases
from lemmalab.witnesses.symbolic.nodes import apply, conjunction, variable


def test_the_search_climbs_to_five_sets_that_split_a_type():
    parts = variables("A B C D E", Finset(Fin(5)))
    are_apart = [Eq(sets.card(sets.intersection(*pair)), 0) for pair in combinations(parts, 2)]
    are_inhabited = [sets.FinsetNonempty(part) for part in parts]
    assert verdict_of(*parts, *are_apart, *are_inhabited, Eq(sets.card(parts[0]), 2), effort=0.3) == "refuted"


def test_a_worst_case_is_found_under_more_equations_than_unknowns():
    x = variable("x")
    condition = conjunction([*(apply("eq", x**power, 2**power) for power in range(1, 9)), apply("lt", 1, x)])
    row = next(WorstCases([x], condition, np.random.default_rng(0)).solutions(10_000))
    assert np.allclose(row, 2)
