import math

import numpy as np
import pytest
from scipy import stats

from lemmalab.witnesses.numerics.euler import EulerScheme, Walker
from lemmalab.witnesses.numerics.panels import interpolated
from lemmalab.witnesses.numerics.quadrature import fejer_rules, normal_rule
from lemmalab.witnesses.numerics.transfer import fixed_masses, fixed_masses_of_matrix, normal_density
from lemmalab.witnesses.numerics.transport import w1_of_masses, w1_on_line


def test_an_absolute_integral_splits_at_every_zero():
    wave = interpolated(np.sin, np.linspace(0.3, 0.3 + 7 * math.pi, 6))
    assert wave.absolute_integral == pytest.approx(14, rel=1e-13)


@pytest.mark.parametrize(("shift", "scale", "w1"), [(0.5, 1, 0.5), (0, 1.25, 0.25 * math.sqrt(2 / math.pi))])
def test_both_ways_to_w1_give_the_distance_of_two_normal_laws(shift, scale, w1):
    def gap(x):
        return stats.norm.pdf(x, shift, scale) - stats.norm.pdf(x)

    assert w1_on_line(interpolated(gap, np.linspace(-12, 12, 12))) == pytest.approx(w1, rel=1e-11)
    x = np.linspace(-8, 8, 400)[:, None]
    masses = gap(x[:, 0]) * 16 / 399
    on_grid = w1_of_masses(x[masses > 0], masses[masses > 0], x[masses < 0], -masses[masses < 0])
    assert on_grid == pytest.approx(w1, rel=1e-3)


def test_the_fixed_rules_are_exact_on_polynomials():
    nodes, weights = normal_rule(4, 2)
    assert weights @ (nodes[:, 0] ** 4 * nodes[:, 1] ** 2) == pytest.approx(3)
    nodes, weights = fejer_rules(12)
    assert weights @ nodes**4 == pytest.approx([1 / 5, 1 / 5])


def test_both_solvers_find_the_invariant_variance_of_an_autoregression():
    x = np.linspace(-9, 9, 73)
    matrix, seed = normal_density(x[:, None] - x / 2, 1.0) / 4, np.full(73, 1 / 73)
    for masses in (fixed_masses(matrix.dot, seed, 1e-13), fixed_masses_of_matrix(matrix, seed)):
        assert masses @ x**2 == pytest.approx(4 / 3, rel=1e-9)


def test_walkers_share_one_path_and_heun_has_order_two():
    def ends(drift, noise):
        walkers = [Walker(np.ones(1), count, is_heun) for is_heun in (False, True) for count in (8, 16)]
        draws = np.random.default_rng(0)
        scheme = EulerScheme(drift, lambda _, increment: noise * increment)
        return [end.position[0] for end in scheme.run(walkers, [1.0], lambda span: draws.normal(size=1))]

    assert np.ptp(ends(np.zeros_like, 1.0)) < 1e-14
    errors = np.subtract(ends(np.negative, 0.0), math.exp(-1))
    assert errors[::2] / errors[1::2] == pytest.approx([2, 4], rel=0.06)
