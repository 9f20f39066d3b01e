"""An estimator that a variant has altered is read from its body."""

import pytest

from lemmalab import evaluate, inverse, nat_floor
from lemmalab.statements.papers.convex_a1.goals import theorem_2_2
from lemmalab.statements.papers.convex_a2.goals import theorem_2_3
from lemmalab.statements.papers.general.bounds import proposition_3_2, proposition_3_3
from lemmalab.statements.papers.langevin.multilevel import gamma0, horizons, s, tau
from lemmalab.statements.papers.langevin.setting import eulerChain
from lemmalab.statements.papers.langevin.symbols import B, b, f, level, omega, sigma, x0
from lemmalab.witnesses.papers.multilevel.registry import witness

GOAL = {
    "b": ["-x1"],
    "alpha": 1,
    "L": 1,
    "sigma": 2,
    "x0": [3],
    "f": "x1 + 5",
    "gamma0": "1/4",
    "eps": "1/50",
}
GENERAL = {"b": ["1 - x1"], "sigma": "1 + x1/4", "f": "2*x1", "x0": [3], "gamma0": "1/4", "R": 2, "a": 1}
GENERAL |= {"T0": 40, "tau": 1, "alpha": "1/2", "eta0": "1/4", "c1": "Abs(x1 - 1)", "delta": 1}
GENERAL |= {"c2": 9, "c3": 1, "c4": 20}
SHARE = inverse(horizons(0) - tau)


def left_side(milestone, instance, label):
    [clause] = evaluate(milestone, instance, witness, clause=label).clauses
    return float(clause.lhs.value), float(clause.lhs.error)


@pytest.mark.parametrize(
    ("milestone", "instance", "label"),
    [
        (theorem_2_2, GOAL, "error"),
        (theorem_2_3, GOAL, "error"),
        (proposition_3_2, GENERAL, "bias"),
        (proposition_3_3, GENERAL, "variance"),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_the_body_agrees_with_the_faster_rule(milestone, instance, label):
    rewritten = milestone.variant("rewritten", replacing={SHARE: 1 / (horizons(0) - tau)})
    assert left_side(rewritten, instance, label)[0] == pytest.approx(left_side(milestone, instance, label)[0])


def test_a_constant_shows_a_wrong_normalisation():
    halved = theorem_2_2.variant("halved", replacing={SHARE: SHARE / 2})
    assert left_side(halved, {**GOAL, "f": "6"}, "error")[0] == pytest.approx(3)


def test_twice_an_average_has_four_times_its_variance():
    doubled = proposition_3_3.variant("doubled", replacing={SHARE: 2 * SHARE})
    twice, once = (left_side(each, {**GENERAL, "R": 0}, "variance")[0] for each in (doubled, proposition_3_3))
    assert once > 0
    assert twice == pytest.approx(4 * once)


def test_schemes_that_no_formula_couples_are_bounded_by_the_triangle_inequality():
    """Twice the coarse scheme less itself is the coarse scheme, so the bounds must hold the true error."""
    step = gamma0 / 2 ** (level - 1)
    coarse = f(eulerChain(b, sigma, step, x0, B(level), nat_floor(s / step), omega))
    split = theorem_2_2.variant("split", replacing={coarse: 2 * coarse - coarse})
    (value, error), (exact, _) = (left_side(each, GOAL, "error") for each in (split, theorem_2_2))
    assert 0 < abs(value - exact) <= error
