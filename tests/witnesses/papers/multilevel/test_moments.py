from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given, settings, strategies as st

from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Grade
from lemmalab.witnesses.papers.multilevel import moments
from lemmalab.witnesses.papers.multilevel.averages import Average, Model, Window
from lemmalab.witnesses.papers.multilevel.coefficients import affine_drift
from lemmalab.witnesses.papers.multilevel.methods import (
    closed_forms,
    extrapolation,
    powers,
    recursion,
    simulation,
)
from lemmalab.witnesses.symbolic.formula import Formula

pytestmark = pytest.mark.usefixtures("many_bits")

EFFORT = Effort(2, risk=1e-6)


def model_of(b, sigma, f):
    return Model(*(Formula.parse(part, len(b)) for part in (b, sigma, f)))


def level(start, cell, opening, closing, corrected):
    window = Window(number(cell), number(opening), number(closing))
    return Average(tuple(map(number, start)), window, 1 + corrected, corrected)


def both(model, *averages):
    return moments.mean(model, averages, EFFORT), moments.variance(model, averages, EFFORT)


@pytest.mark.parametrize(
    ("sigma", "corrected", "mean", "variance"),
    [
        ("1", False, 0.715277777778, 0.262466242284),
        ("1", True, 0.105226304796, 0.00622607981729),
        ("1 + x1/2", False, 0.715277777778, 0.838451244213),
        ("1 + x1/2", True, 0.105226304796, 0.0549393352322),
    ],
)
def test_a_window_with_two_partial_cells_has_its_known_moments(sigma, corrected, mean, variance):
    found = both(model_of(["-x1"], [[sigma]], "x1"), level([2], "1/2", "0.3", "2.1", corrected))
    assert [float(each) for each in found] == pytest.approx([mean, variance], rel=1e-11)
    assert {each.grade for each in found} == {Grade.CERTIFIED}


@pytest.mark.parametrize("halvings", [1, 30, 90])
def test_a_level_keeps_its_digits_at_any_step_and_horizon(halvings):
    step, horizon = Fraction(1, 2**halvings), 10**40
    variance = both(model_of(["-x1"], "1", "x1"), level([0], step, 0, horizon, True))[1]
    assert float(variance * horizon * (4 - step) ** 2 / step**2) == pytest.approx(1, rel=1e-13)
    assert variance.ball.rel_accuracy_bits() > 100


halves = st.integers(-6, 6).map(lambda count: Fraction(count, 2))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data(), st.integers(1, 3), st.booleans(), st.booleans())
def test_geometric_sums_agree_with_matrix_powers(data, size, corrected, multiplicative):
    def affine():
        terms = data.draw(st.lists(halves, min_size=size + 1, max_size=size + 1))
        return f"{terms[0]}" + "".join(f" + ({terms[i]})*x{i}" for i in range(1, size + 1))

    def noise():
        return affine() if multiplicative and size == 1 else str(data.draw(halves))

    rows = range(size)
    model = model_of([affine() for _ in rows], [[noise() for _ in rows] for _ in rows], affine())
    opening = data.draw(halves) / 3
    closing = opening + data.draw(st.sampled_from([Fraction(1, 20), Fraction(1), Fraction(73, 10)]))
    average = level([data.draw(halves) for _ in rows], "1/4", opening, closing, corrected)
    drift = affine_drift(model.drift)
    mean, variance = both(model, average)
    offset = 0 if corrected else model.at(drift.centre).ball
    assert mean.ball.overlaps(offset + powers.gaussian_moments(model, drift, average, noisy=False)[0])
    assert variance.ball.overlaps(powers.joint_variance(model, drift, [average]))
    assert variance.ball.rad() < 1e-30 * (1 + variance.ball.mid())


def test_equal_rates_merge_so_a_high_dimension_costs_one_mode():
    size = 200
    wide = model_of([f"-x{i}" for i in range(1, size + 1)], "1", "+".join(f"x{i + 1}" for i in range(size)))
    variance = both(wide, level([0] * size, "1/4", 1, 1000, True))[1]
    single = both(model_of(["-x1"], "1", "x1"), level([0], "1/4", 1, 1000, True))[1]
    assert variance.ball.overlaps(single.ball * size)
    assert variance.origin.methods == {closed_forms.GEOMETRIC}


@pytest.mark.parametrize(
    ("b", "sigma", "f", "start"),
    [
        (["-x1 + x2", "-x2"], "1", "x1", [1, 2]),
        (["1/2", "-x2 + x1"], "1", "x2", [1, 2]),
        (
            ["-2*x1 + x2 + 1", "-x1/2 - 3*x2/2"],
            [["1 + x2/2", "x1/4"], ["1/2", "1 - x1/3"]],
            "3*x1 - x2",
            [1, 0],
        ),
        (["-x1 - tanh(x1)/2"], [["1 + sin(x1)/4"]], "sqrt(1 + x1**2)", [1]),
        (["x1 - 2*x1**3/(1 + x1**2)"], "1", "Abs(x1 - 1/3)", [2]),
    ],
    ids=["defective", "singular", "matrix noise", "non-linear", "double well"],
)
def test_the_formulas_agree_with_runs_of_the_real_estimator(b, sigma, f, start):
    model = model_of(b, sigma, f)
    for corrected in (False, True):
        average = level(start, "1/4", "0.37", "3.1", corrected)
        mean, variance = both(model, average)[0], moments._variance_by_formula(model, average, EFFORT)
        assert max(mean.grade, variance.grade) < Grade.STATISTICAL
        assert simulation.mean(model, [average], EFFORT).ball.overlaps(mean.ball)
        simulated = simulation.variance(model, [average], EFFORT).ball
        assert simulated.overlaps(variance.ball) and not simulated.overlaps(variance.ball * 1.5)


@pytest.mark.parametrize("corrected", [False, True])
def test_the_recursion_agrees_with_the_closed_form_on_a_huge_horizon(corrected):
    model, average = model_of(["1 - x1"], "3/2", "2*x1"), level([3], "1/8", "2.3", 10**15, corrected)
    found = float(recursion.variance(model, average, EFFORT))
    assert found == pytest.approx(float(both(model, average)[1]), rel=1e-5)


@pytest.mark.parametrize("effort", [Effort(0), Effort(2)])
def test_the_mean_of_a_kinked_function_is_covered_by_its_error(effort):
    step, first, last = 0.25, 3, 9
    cells = np.arange(first, last)
    means, variances = 0.75**cells, 4 * step * (1 - 0.75 ** (2 * cells)) / (1 - 0.75**2)
    folded = [
        (2 * arb(v) / arb.pi()).sqrt() * arb(-(m**2) / (2 * v)).exp() + m * arb(m / (2 * v) ** 0.5).erf()
        for m, v in zip(means.tolist(), variances.tolist(), strict=True)
    ]
    average = level([1], step, first * step, last * step, False)
    found = moments.mean(model_of(["-x1"], "2", "Abs(x1)"), [average], effort)
    assert found.ball.overlaps(sum(folded) / len(folded))
    assert found.ball.rad() < (1e-9 if effort.level else 1e-3)


def test_a_run_too_long_to_repeat_is_refused_with_the_remedy():
    model = model_of(["-tanh(x1 + x2)", "-x2"], "1", "Abs(x1)")
    with pytest.raises(NoMethod, match="larger ε"):
        both(model, level([0, 0], "1/4", 1, 10**12, False))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.sampled_from(["1/2", "3/2", "3"]),
    st.sampled_from(["1/10", "1", "1 + x1/8"]),
    st.sampled_from([0, 1, -4]),
    st.sampled_from(["1/2", "1/8"]),
    st.sampled_from(["1.9", "40", "1e9"]),
    st.booleans(),
)
def test_the_error_of_the_coarsest_grids_covers_the_closed_form(rate, sigma, start, step, closing, corrected):
    model = model_of([f"-{rate}*x1"], [[sigma]], "x1")
    average = level([start], step, "0.3", closing, corrected)
    found = recursion.variance(model, average, Effort(0))
    assert found.ball.overlaps(both(model, average)[1].ball)


@pytest.mark.parametrize("corrected", [False, True])
def test_a_projection_agrees_with_matrix_powers_on_a_drift_far_from_normal(corrected):
    size = 18
    b = [f"-3*x{i}" + (f" + 2*x{i + 1}" if i < size else "") for i in range(1, size + 1)]
    model, average = model_of(b, "1", "x1"), level([1] * size, "1/8", "0.3", 40, corrected)
    drift = affine_drift(model.drift)
    found = closed_forms.variance(model, drift, average, EFFORT)
    assert found.origin.methods == {closed_forms.PROJECTED}
    assert found.ball.overlaps(powers.gaussian_moments(model, drift, average, noisy=True)[1])
    assert found.ball.rad() < found.ball.mid() / 100


@settings(max_examples=20)
@given(
    st.sampled_from(["1", "1 + x1/8"]),
    st.sampled_from(["1e-3", "1e-13"]),
    st.sampled_from([0, 25]),
    st.sampled_from(["0.3", "4", "1e9"]),
    st.booleans(),
)
def test_coarser_levels_cover_the_closed_form_at_a_tiny_step(sigma, step, opening, length, corrected):
    model = model_of(["1 - x1"], [[sigma]], "x1")
    average = level([0], step, opening, opening + Fraction(length), corrected)
    assert recursion.variance(model, average, Effort(0)).ball.overlaps(both(model, average)[1].ball)


def test_a_transient_that_a_symmetry_cancels_is_covered_by_its_error():
    model, average = model_of(["1 - x1"], "1", "x1"), level([1], "1e-3", 0, 4, False)
    assert recursion.transient(model, average, EFFORT).ball.contains(0)


def test_a_long_tail_does_not_push_the_law_against_the_end_of_a_grid():
    model, average = model_of(["(1 - x1)/7"], [["1 + x1/8"]], "x1"), level([0], "0.07", "9.1", "9.17", True)
    assert recursion.variance(model, average, Effort(0)).ball.overlaps(both(model, average)[1].ball)


@pytest.mark.parametrize("stride", [1, 2])
def test_a_simulated_transient_covers_the_closed_form(stride):
    model = model_of(["-x1 + x2/2", "-x2"], [["1 + x2/4", "0"], ["1/2", "1"]], "x1")
    average = replace(level([2, -1], "1/4", "0.6", 1000, False), stride=stride)
    found = simulation.transient(model, average, extrapolation.settling_time(model, average), Effort(1))
    assert found.ball.overlaps(moments.transient(model, average, EFFORT).ball)
    assert found.ball.rad() < abs(found.ball.mid()) / 4
