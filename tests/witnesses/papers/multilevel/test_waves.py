"""The closed forms for cosines against the grids, which take any test function."""

from fractions import Fraction

import pytest
from flint import ctx
from hypothesis import given, settings, strategies as st

from lemmalab.witnesses.numbers.effort import SEARCH, Effort
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.multilevel.averages import Average, Window, model_of
from lemmalab.witnesses.papers.multilevel.methods import recursion, waves
from lemmalab.witnesses.symbolic.formula import Formula

EFFORT = Effort(SEARCH)


def model(test, drift=("-x1",)):
    return model_of(Formula.parse(list(drift), len(drift)), Quantity.of(1), Formula.parse(test, len(drift)))


@settings(max_examples=4, deadline=None, derandomize=True)
@given(st.integers(2, 6), st.integers(-1, 1), st.integers(3, 6), st.booleans())
def test_the_moments_agree_with_the_grids(quarters, start, cells, is_corrected):
    line = model(f"2*cos({quarters}*x1/4)")
    window = Window(*map(Quantity.of, (Fraction(1, cells), Fraction(21, 10), 60)))
    average = Average((Quantity.of(start),), window, 1 + is_corrected, is_corrected)
    with ctx.workprec(EFFORT.precision):
        closed, gridded = (
            waves.variance(waves.waves_of(line), average, EFFORT),
            recursion.variance(line, average, EFFORT),
        )
        assert closed.ball.overlaps(gridded.ball)
        assert float(closed) == pytest.approx(float(gridded), rel=0.03)
        alone = Average(average.start, window, average.stride, False)
        closed, gridded = (
            waves.transient(waves.waves_of(line), alone, EFFORT),
            recursion.transient(line, alone, EFFORT),
        )
        assert float(closed) == pytest.approx(float(gridded), rel=1e-3, abs=1e-8)


@pytest.mark.parametrize(
    ("test", "drift"),
    [
        ("cos(x1) + cos(2*x2)", ("-x1", "-x2")),
        ("cos(x1) + cos(x2)", ("-x1", "-2*x2")),
        ("cos(x1 + 1)", ("-x1",)),
    ],
)
def test_other_models_are_left_to_other_methods(test, drift):
    assert waves.waves_of(model(test, drift)) is None
