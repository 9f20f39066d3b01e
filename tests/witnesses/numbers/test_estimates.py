import pytest
from flint import arb

from lemmalab.witnesses.numbers.estimates import Convergence, from_resolutions


@pytest.mark.parametrize("convergence", Convergence)
def test_the_error_covers_a_geometric_convergence_up_to_the_ratio_that_its_factor_allows(convergence):
    limit = convergence / (convergence + 1)
    for ratio, is_covered in ((0.99 * limit, True), (1.01 * limit, False)):
        assert (
            from_resolutions([1.0, ratio], "a solver", convergence=convergence).ball.contains(0) is is_covered
        )


def test_balls_keep_their_relative_accuracy_below_the_range_of_doubles():
    unit = arb(10) ** -5000
    assert from_resolutions([unit * 1.000001, unit], "a solver").ball.rel_accuracy_bits() > 15


def test_results_that_underflowed_are_not_an_exact_zero():
    assert from_resolutions([0.0, 0.0], "a solver").sign() is None
