import numpy as np
from hypothesis import given, strategies as st

from lemmalab.witnesses.simulation.estimator.extrapolation import level_weights, residual_bias

SIZES = st.floats(0.01, 100) | st.floats(-100, -0.01)


def stated_and_true_bias(bias_at, levels):
    terms = np.diff([0, *(bias_at(0.5**rank) for rank in range(levels))])[:, None]
    return residual_bias(terms[1:], 0 * terms[1:])[0], abs(level_weights(levels) @ terms)[0]


@given(SIZES, SIZES, st.integers(3, 10))
def test_the_stated_bias_covers_a_second_order_term(first, second, levels):
    stated, true = stated_and_true_bias(lambda step: first * step + second * step**2, levels)
    assert true <= stated <= 9.01 * true


@given(SIZES, st.floats(0.5, 0.99), st.integers(3, 10))
def test_the_stated_bias_is_right_for_a_lower_order(size, order, levels):
    stated, true = stated_and_true_bias(lambda step: size * step**order, levels)
    np.testing.assert_allclose(stated, true, rtol=1e-6)
