from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, example, given, settings, strategies as st

from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.papers.multilevel import assumptions, orbits, stability
from lemmalab.witnesses.papers.multilevel.averages import model_of
from lemmalab.witnesses.symbolic.formula import Formula

pytestmark = pytest.mark.usefixtures("many_bits")

EFFORT = Effort(1)
ORNSTEIN = ["-x1"], [["1"]]
MULTIPLICATIVE = ["-x1"], [["1 + x1/2"]]
CURVED = ["-x1 - tanh(x1)/2"], [["1 + sin(x1)/4"]]


def model(b, sigma, f="x1"):
    return model_of(*(Formula.parse(part, len(b)) for part in (b, sigma, f)))


def cone(text):
    return Formula.parse(text, 1)


def scanned_suprema(rate, level, slope, start, top, order):
    """c₂ and c₄ on a grid of steps and times, by a cubature that is exact for these second moments."""
    c2 = c4 = 0.0
    signs = list(product((-1, 1), repeat=2))
    for step in top * np.array([1, 0.8, 0.5, 0.2, 0.03]):

        def advance(length, noise):
            return np.array([[1, 0], [level * noise, 1 - rate * length + slope * noise]])

        maps = []
        for first, second in (step / 2) ** 0.5 * np.array(signs):
            joint = np.eye(3)
            joint[1, :2] = (advance(step / 2, second) @ advance(step / 2, first))[1]
            joint[2, ::2] = advance(step, first + second)[1]
            maps.append(joint)
        moments = np.outer([1, start, start], [1, start, start])
        for _ in range(int(12 / (rate * step)) + 20):
            moments = sum(each @ moments @ each.T for each in maps) / 4
            gap, moved = (np.array(row) @ moments @ row for row in ([0, 1, -1], [-start, 0, 1]))
            c2 = max(c2, (abs(gap) / step**order) ** 0.5)
            c4 = max(c4, abs(moved) ** 0.5 + moments[2, 2] ** 0.5)
    return c2, c4


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(["1", "2", "3"]),
    st.sampled_from(["0", "1/4", "-1/2", "3/4"]),
    st.sampled_from([0, 1, -3]),
    st.sampled_from(["1", "3/2", "2"]),
)
@example("2", "-1/2", 1, "1")
def test_no_certificate_admits_a_constant_that_some_step_and_time_exceed(rate, slope, start, order):
    rate, slope, order = map(Fraction, (rate, slope, order))
    assume(order == 1 or not slope)
    diffusion, point, top = model([f"-{rate}*x1"], [[f"1 + ({slope})*x1"]]), (number(start),), number("1/2")
    c2, c4 = scanned_suprema(float(rate), 1.0, float(slope), start, 0.5, float(order))
    shape = stability.cone_of(cone("Abs(x1)"))
    assert float(stability.least_c2(diffusion, point, top, number(order))) >= c2 * (1 - 1e-9)
    assert float(stability.least_c4(diffusion, point, top, shape)) >= c4 * (1 - 1e-9)
    # A step that jumps over the equilibrium leaves (H₄) a wider margin.
    for factors, expected in (((0.999, 0.999), False), ((1.05, 1.05 if rate == 1 else 1.5), True)):
        assert orbits.is_confluent(diffusion, point, top, number(order), number(c2 * factors[0])) is expected
        assert orbits.has_bounded_moments(diffusion, point, top, shape, number(c4 * factors[1])) is expected


def test_from_the_equilibrium_the_least_c2_is_found_exactly():
    least = stability.least_c2(model(*ORNSTEIN), (number(0),), number("1/2"), number(2))
    assert float(least) ** 2 == pytest.approx(2.5 / (3.5 * 1.5 * 5.75), rel=1e-12)


@pytest.mark.parametrize("order", [1, 2])
def test_the_bounds_for_a_curved_drift_stand_above_its_simulated_gap(order):
    diffusion = model(CURVED[0], CURVED[1] if order == 1 else "1")
    start, top = (number(3),), number("1/2")
    least = stability.least_c2(diffusion, start, top, number(order))
    for step, fine, coarse in assumptions._simulated(diffusion, start, top, EFFORT):
        assert np.mean((fine - coarse) ** 2) ** 0.5 < float(least) * float(step) ** (order / 2)
    assert assumptions.is_confluent(diffusion, start, top, number(order), least / 20, EFFORT).holds is False


@pytest.mark.parametrize(
    ("diffusion", "f", "rate", "top", "c1", "holds"),
    [
        (ORNSTEIN, "x1", "1", "1/2", "Abs(x1)", True),
        (ORNSTEIN, "x1", "1.001", "1/2", "Abs(x1)", False),
        (ORNSTEIN, "x1", "1", "1.27", "Abs(x1)", True),
        (ORNSTEIN, "x1", "1", "1.29", "Abs(x1)", False),
        (ORNSTEIN, "x1", "1", "1/2", "Abs(x1)/2 + 10", False),
        (ORNSTEIN, "x1", "1", "1/2", "Abs(2*x1 - 2) + 1", True),
        (ORNSTEIN, "Abs(x1)", "1", "1/2", "Abs(x1)", False),
        (ORNSTEIN, "x1", "1", "1/2", "1 + x1**2", None),
        (CURVED, "sqrt(1 + x1**2)", "9/10", "1/2", "Abs(x1) + 103/100", True),
    ],
)
def test_h1_is_established_refuted_or_left_open(diffusion, f, rate, top, c1, holds):
    truth = assumptions.forgets_its_start(model(*diffusion, f), number(rate), number(top), cone(c1), EFFORT)
    assert truth.holds is holds


def test_a_rotation_does_not_forget_at_its_contraction_rate():
    rotation = model(["-3*x1/5 + 4*x2/5", "-4*x1/5 - 3*x2/5"], "1")
    distance = Formula.parse("sqrt(x1**2 + x2**2)", 2)
    truths = (
        assumptions.forgets_its_start(rotation, number(rate), number("3/10"), distance, EFFORT).holds
        for rate in ("3/5", "9/20")
    )
    assert list(truths) == [False, True]


def test_noise_that_depends_on_the_state_rules_out_an_order_above_one():
    arguments = model(*MULTIPLICATIVE), (number(0),), number("1/2"), number(2)
    with pytest.raises(NoMethod, match="constant noise"):
        stability.least_c2(*arguments)
    assert assumptions.is_confluent(*arguments, number(1), EFFORT).holds is False


@pytest.mark.parametrize(("c3", "holds"), [("0.35", True), ("0.349", False)])
def test_h3_is_sharp_for_the_absolute_value(c3, holds):
    diffusion = model(["-x1"], "2", "Abs(x1)")
    assert assumptions.has_weak_order(diffusion, number("1/2"), number(1), number(c3), EFFORT).holds is holds


@pytest.mark.parametrize(("c4", "holds"), [("4.09", True), ("3", None), ("2.1", False)])
def test_h4_between_its_certificate_and_its_scan_is_left_open(c4, holds):
    arguments = model(*CURVED), (number(1),), number("1/2"), cone("Abs(x1) + 103/100"), number(c4), EFFORT
    assert assumptions.has_bounded_moments(*arguments).holds is holds
