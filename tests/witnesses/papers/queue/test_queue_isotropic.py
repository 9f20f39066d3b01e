"""The closed forms of the isotropic model against the solvers that serve any model."""

from fractions import Fraction

import numpy as np
import pytest

from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.papers.queue import isotropic
from lemmalab.witnesses.papers.queue.model import queue_model
from lemmalab.witnesses.papers.queue.piecewise import coordinates, cutoff
from lemmalab.witnesses.papers.queue.solvers import measurement
from lemmalab.witnesses.papers.queue.solvers.laws import Law

MODEL = queue_model(p=[1], v=[1], P=[[0]], alpha=1, beta=Fraction(1, 2), sigma=Fraction(3, 2))
EFFORT = Effort(1)
FROM_A_POINT = Law(MODEL, None, (2.0,), 0.7)
PAIRS = [
    (FROM_A_POINT, Law(MODEL)),
    (Law(MODEL, 0.125), Law(MODEL)),
    (Law(MODEL, 0.125, (2.0,), 0.75), Law(MODEL, 0.125)),
]


def assert_agree(closed, solved):
    assert float(closed) == pytest.approx(float(solved), rel=1e-6)


@pytest.mark.parametrize(("law", "limit"), PAIRS)
def test_moments_and_distances(law, limit):
    function = (coordinates(1)[0] - cutoff(1)) ** 2
    assert_agree(isotropic.mean(law, function), measurement.mean(law, function, EFFORT))
    cubed = measurement.mean(law, lambda points: np.abs(points[..., 0] - 1) ** 3, EFFORT, [1.0])
    assert_agree(isotropic.norm_moment(law, np.ones(1), 3), cubed)
    assert_agree(isotropic.wasserstein(law, limit), measurement.wasserstein(law, limit, EFFORT))


@pytest.mark.parametrize("power", [2, 4])
def test_the_error_of_one_step(power):
    solved = measurement.local_error_moment(FROM_A_POINT, power, EFFORT)
    assert_agree(isotropic.local_error_moment(FROM_A_POINT, power), solved)


def test_only_equal_rates_and_round_noise_are_isotropic():
    keys = {"p": [1, 0], "v": [1, 1], "P": [[0, 0], [0, 0]], "alpha": 1, "beta": 0, "sigma": 1}
    changes = [{}, {"alpha": 2}, {"v": [1, 2]}, {"sigma": [[1, 0], [0, 2]]}]
    assert [queue_model(**keys | change).is_isotropic for change in changes] == [True, False, False, False]
