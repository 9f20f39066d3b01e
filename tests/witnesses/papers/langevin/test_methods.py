"""Each method against an independent one. The stated error must reach the other's value."""

import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given, settings, strategies as st
from scipy import integrate, linalg, stats

from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.numbers.effort import Effort, Inadmissible
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.papers.langevin import distances
from lemmalab.witnesses.papers.langevin.means import mean, mean_gap
from lemmalab.witnesses.papers.langevin.methods import line, plane, short_flow
from lemmalab.witnesses.papers.langevin.model import Model
from lemmalab.witnesses.papers.langevin.states import Distance, Equilibrium, Scheme, Solution
from lemmalab.witnesses.symbolic.formula import Formula

pytestmark = pytest.mark.usefixtures("many_bits")

SEARCH, CONFIRM, FINE = (Effort(level, risk=1e-4) for level in range(3))
PI = Equilibrium()
ROOT = "sqrt(1 + x1^2 + x2^2)"
RADIAL = (f"-x1 + x2 - x1/{ROOT}/2", f"-x2 - x1 - x2/{ROOT}/2")


def model(*entries, sigma=1):
    return Model(Formula.parse(list(entries), len(entries)), number(sigma))


def point(*coordinates):
    return tuple(map(number, coordinates))


def assert_agree(first, second, relative=1.0):
    """The balls meet, and the first is no wider than this share of its value."""
    other = second.ball if isinstance(second, Quantity) else arb(second) * arb(1, 1e-9)
    assert first.ball.overlaps(other), (first, second)
    assert first.ball.rad() <= relative * abs(other), (first, second)


def decimals(low, high):
    return st.floats(math.log10(low), math.log10(high)).map(lambda power: Fraction(f"{10**power:.1e}"))


@settings(max_examples=25)
@given(st.lists(st.integers(-4, 4), min_size=9, max_size=9), st.integers(1, 40))
def test_affine_closed_forms_match_a_step_by_step_recursion(numbers, steps):
    matrix, h, start = np.reshape(numbers, (3, 3)) - 13 * np.eye(3, dtype=int), 0.02, np.array([1.0, -2, 0])
    affine = model(*(" + ".join(f"({a})*x{j + 1}" for j, a in enumerate(row)) for row in matrix))
    coarse, half = np.eye(3) + h * matrix, np.eye(3) + h * matrix / 2
    move, first, last = (
        linalg.block_diag(half @ half, coarse),
        np.vstack([half, np.eye(3)]),
        np.vstack([np.eye(3)] * 2),
    )
    moment = np.outer(np.tile(start, 2), np.tile(start, 2))
    for _ in range(steps):
        moment = move @ moment @ move.T + h / 2 * (first @ first.T + last @ last.T)
    gap, step, x = np.hstack([np.eye(3), -np.eye(3)]), number("1/50"), point(1, -2, 0)
    scheme = Scheme(x, step, steps)
    assert_agree(mean(affine, scheme, Distance(point(0, 0, 0), 2), FINE), np.trace(moment[3:, 3:]), 1e-30)
    found = distances.mean_square_gap(affine, Scheme(x, step / 2, 2 * steps), scheme, FINE)
    assert_agree(found, np.trace(gap @ moment @ gap.T), 1e-30)
    settled = linalg.solve_discrete_lyapunov(coarse, h * np.eye(3))
    centre = np.linalg.matrix_power(coarse, steps) @ start
    spread, root = moment[3:, 3:] - np.outer(centre, centre), linalg.sqrtm(settled)
    bures = np.trace(spread + settled - 2 * linalg.sqrtm(root @ spread @ root))
    assert float(distances.square_w2(affine, scheme, Equilibrium(step), FINE)) == pytest.approx(
        centre @ centre + bures, rel=1e-8, abs=1e-13
    )


def test_a_trillion_steps_keep_their_relative_accuracy():
    rotation, step = model("-3*x1/5 + 4*x2/5", "-4*x1/5 - 3*x2/5"), number("3/10")
    memory, variance = (arb(73) / 100) ** 10**12, arb(10) / 9
    for distance, exact in ((10, 100 * memory), (0, variance * memory**2 / 2)):
        found = distances.square_w2(
            rotation, Scheme(point(distance, 0), step, 10**12), Equilibrium(step), FINE
        )
        assert abs(found.ball / exact - 1) < 1e-12


def test_isotropic_w1_is_exact_in_a_thousand_dimensions():
    found = distances.w1(model(*(f"-x{i + 1}" for i in range(1000))), PI, Equilibrium(number("1/100")), FINE)
    assert_agree(found, (1.99**-0.5 - 2**-0.5) * stats.chi(1000).mean(), 1e-12)


def test_anisotropic_w1_is_bracketed_between_a_test_function_and_a_map():
    found = distances.w1(model("-x1 + 2*x2", "-x1 - 2*x2"), PI, Equilibrium(number("1/25")), CONFIRM)
    assert 0.02154 < found.ball.lower() < found.ball.upper() < 0.02188


@pytest.mark.parametrize("entries", [("-x1 + x2/2 + 3", "-2*x2 - x1"), ("-x1 - tanh(3*x1)/3", "-x2")])
def test_the_grids_of_the_plane_cover_the_closed_forms_and_the_line(entries):
    both, step, f = model(*entries), number("1/8"), Formula.parse("Abs(x1) + x2^2", 2)
    start, settled = point(1, -2), Equilibrium(step)
    for state in (
        PI,
        settled,
        Scheme(start, step, 7),
        Scheme(start, step, 2, step / 30),
        Scheme(start, step, 10**9),
    ):
        assert_agree(plane.mean(both.plane(), [state], f.floats, FINE), mean(both, state, f, FINE), 0.01)


def test_transport_in_the_plane_agrees_with_the_radial_solver():
    radial, settled = model(*RADIAL), Equilibrium(number("1/10"))
    assert_agree(plane.w1(radial.plane(), PI, settled, FINE), distances.w1(radial, PI, settled, FINE), 0.01)


def test_a_function_of_one_direction_is_averaged_over_spheres():
    length = "sqrt(1 + x1^2 + x2^2 + x3^2)"
    radial = model(*(f"-x{i} - x{i}/{length}" for i in (1, 2, 3)))
    found = mean(radial, PI, Formula.parse("Abs(3*x1 + 4*x3)", 3), CONFIRM)
    # On a sphere in three dimensions, a coordinate is uniform.
    assert_agree(found, mean(radial, PI, Distance(point(0, 0, 0), 1), FINE) * 5 / 2, 1e-3)


def test_a_long_walk_is_simulated_over_its_recent_past_only():
    affine, step = model("-x1"), number("1/4")
    pair = Scheme(point(50), step / 2, 2 * 10**12), Scheme(point(50), step, 10**12)
    simulated = affine.cloud(pair, CONFIRM).mean_square(np.subtract)
    assert_agree(simulated, distances.mean_square_gap(affine, *pair, FINE), 0.2)


def test_the_diffusion_at_a_time_is_not_taken_for_a_settled_one():
    bent, f = model("-x1 - tanh(x1)/1000"), Formula.parse("x1", 1)
    found = mean_gap(bent, Solution(point(3), number("1/2")), PI, f, CONFIRM)
    assert abs(float(found) - 3 * math.exp(-0.5)) < 0.05


def test_an_unstable_step_has_no_invariant_law():
    with pytest.raises(Inadmissible):
        mean(model("-x1"), Equilibrium(number("21/10")), Distance(point(0), 2), FINE)


@settings(max_examples=25)
@given(
    decimals(0.01, 100),
    decimals(1e-3, 30),
    decimals(3e-3, 0.5),
    decimals(0.1, 20),
    st.sampled_from([1, 2, 30, 300]),
    st.sampled_from([SEARCH, FINE]),
)
def test_the_transfer_operator_covers_the_gaussian_closed_forms(rate, sigma, share, widths, steps, effort):
    affine, step = model(f"-{rate}*(x1 - 1)", sigma=sigma), number(share / rate)
    start = point(1 + Fraction(f"{widths * sigma / math.sqrt(rate):.1e}"))
    axis, f, settled = affine.line(), Formula.parse("Abs(x1 - 1)", 1), Equilibrium(step)
    on_grid, between = Scheme(start, step, steps), Scheme(start, step, steps, step / 3)

    def curve(points):
        return np.abs(points - 1)

    assert_agree(line.mean(axis, between, curve, effort), mean(affine, between, f, FINE), 1e-3)
    assert_agree(
        line.mean_gap(axis, PI, settled, curve, effort), mean_gap(affine, PI, settled, f, FINE), 1e-2
    )
    assert_agree(line.w1(axis, PI, settled, effort), distances.w1(affine, PI, settled, FINE), 1e-2)
    exact = distances.square_w2(affine, on_grid, settled, FINE)
    assert_agree(line.square_w2(axis, on_grid, settled, effort), exact, 0.1)


@settings(max_examples=12)
@given(decimals(1e-4, 3), decimals(1e-2, 10), st.sampled_from([0, Fraction(1, 100), 2]))
def test_one_step_of_the_diffusion_covers_the_gaussian_closed_form(step, sigma, offset):
    affine, x, y = model("-x1", sigma=sigma), point(1 + offset), point(1)
    excess = short_flow.one_step_excess(affine.line(), (float(x[0]), 1.0), float(step), 1, FINE)
    exact = distances.mean_square_gap(affine, Solution(x, number(step)), Scheme(y, number(step), 1), FINE)
    assert_agree(excess, exact - offset**2, 1e-6)
    largest = short_flow.largest_square_drift([(affine.line(), float(x[0]))], float(step), 1, FINE)
    assert_agree(largest, distances.largest_square_drift(affine, x, number(step), FINE), 1e-6)


@pytest.mark.parametrize(("k", "expected"), [(1, 0.02859), (4, 0.0257), (16, 0.0207), (64, 0.0191)])
def test_a_sharp_bend_is_resolved_and_the_search_s_error_is_honest(k, expected):
    bent, settled = model(f"-x1 - tanh({k}*x1)/{k}"), Equilibrium(number("1/8"))
    fine = distances.w1(bent, PI, settled, FINE)
    assert float(fine) == pytest.approx(expected, abs=5e-5)
    assert_agree(distances.w1(bent, PI, settled, SEARCH), fine, 1e-3)


def test_the_gibbs_mean_of_a_kinked_function_under_a_kinked_drift():
    def integral(function):
        weighted = lambda x: function(x) * math.exp(-(x**2) - max(x, 0) ** 2)  # noqa: E731
        return integrate.quad(weighted, -9, 9, points=[0, 0.3], epsabs=1e-13)[0]

    found = mean(model("-x1 - Max(0, x1)"), PI, Formula.parse("Abs(x1 - 3/10)", 1), FINE)
    assert_agree(found, integral(lambda x: abs(x - 0.3)) / integral(lambda x: 1), 1e-9)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("Abs(x1 + x2)", math.sqrt(2 / math.pi)),
        ("Max(x1, x3)", 1 / math.sqrt(2 * math.pi)),
        ("cos(x1)*cos(x2)", math.exp(-0.5)),
        ("sqrt(x1^2 + x2^2 + x3^2 + x4^2)", stats.chi(4).mean() / math.sqrt(2)),
        ("cos(x1)*cos(x2)*cos(x3)*cos(x4)", math.exp(-1)),
        ("exp(10*x1)", math.exp(25)),
        ("(x1 - 1)^2 + 3*x2*x4", 1.5),
    ],
)
def test_a_gaussian_mean_of_any_formula(text, exact):
    assert_agree(mean(model("-x1", "-x2", "-x3", "-x4"), PI, Formula.parse(text, 4), FINE), exact, 0.01)


def test_a_gap_of_means_far_below_the_range_of_doubles():
    step, f = number("1/2"), Formula.parse("sin(x1)", 1)
    found = mean_gap(model("-x1"), Scheme(point(1), step, 5000), Equilibrium(step), f, FINE)
    assert abs(found.ball / (arb(2) ** -5000 * (-arb(1) / 3).exp()) - 1) < 1e-6


def test_a_simulation_covers_the_radial_solver():
    radial, settled = model(*RADIAL), Equilibrium(number("1/8"))
    cloud, exact = radial.cloud((PI, settled), CONFIRM), distances.w1(radial, PI, settled, FINE)
    assert (cloud.distance(1).grade, exact.grade) == (Grade.STATISTICAL, Grade.NUMERICAL)
    assert_agree(cloud.distance(1), exact)
    simulated = cloud.mean(lambda one, other: np.abs(one[:, 0]) - np.abs(other[:, 0]), 2)
    assert_agree(simulated, mean_gap(radial, PI, settled, Formula.parse("Abs(x1)", 2), FINE))


@pytest.mark.parametrize("settled", [PI, Equilibrium(number("1/5"))])
def test_a_simulated_scheme_waits_for_the_equilibrium_beside_it(settled):
    bent, scheme = model("-x1 - tanh(x1)/2"), Scheme(point(2), number("1/5"), 3)
    simulated = bent.cloud((scheme, settled), CONFIRM).mean(lambda x, y: (np.abs(x) - np.abs(y))[:, 0], 2)
    assert_agree(simulated, mean_gap(bent, scheme, settled, Formula.parse("Abs(x1)", 1), FINE), 0.2)


def test_a_simulation_covers_quadrature_and_the_one_step_solver():
    bent, step, x = model("-x1 - tanh(x1)/2"), number("1/5"), point(1)
    for pair in ((Scheme(x, step / 2, 4), Scheme(x, step, 2)), (Solution(x, step), Scheme(x, step, 1))):
        exact = distances.mean_square_gap(bent, *pair, FINE)
        assert exact.grade == Grade.NUMERICAL
        assert_agree(bent.cloud(pair, CONFIRM).mean_square(np.subtract), exact, 0.1)


def test_the_radius_of_a_scheme_from_any_start_agrees_with_quadrature():
    radial, scheme = model(*RADIAL), Scheme(point(1, -2), number("1/8"), 2)
    square = Distance(point(0, 0), 2)
    found = mean(radial, scheme, square, FINE)
    assert found.origin.methods == {line.TRANSFER}
    assert_agree(found, radial.walk().quadrature([scheme], square.floats, CONFIRM, last_noise=True), 1e-10)


def test_the_largest_drift_of_a_coupled_model_is_simulated():
    """It is a product seen in turned axes, which changes no length."""
    start, time = point(0, 0), number("1/4")
    apart = distances.largest_square_drift(model("-x1", "-x2 - tanh(x2)"), start, time, FINE)
    slanted = "tanh(3*x1/5 + 4*x2/5)"
    turned = distances.largest_square_drift(
        model(f"-x1 - 3*{slanted}/5", f"-x2 - 4*{slanted}/5"), start, time, CONFIRM
    )
    assert (apart.grade, turned.grade) == (Grade.NUMERICAL, Grade.STATISTICAL)
    assert_agree(turned, apart, 0.15)


def test_a_product_is_solved_factor_by_factor():
    single, double = model("-x1 - tanh(x1)"), model("-x1 - tanh(x1)", "-x2 - tanh(x2)")
    settled = Equilibrium(number("1/8"))
    one = mean(single, settled, Distance(point(0), 2), FINE)
    assert_agree(mean(double, settled, Distance(point(0, 0), 2), FINE), 2 * one, 1e-10)
    bracket = distances.w1(double, PI, settled, CONFIRM)
    assert_agree(bracket, plane.w1(double.plane(), PI, settled, FINE), 0.01)


def test_late_on_the_gap_between_two_starts_is_bracketed_on_every_path():
    bent, step = model("-x1 - tanh(x1)"), number("1/8")
    found = distances.mean_square_gap(bent, Scheme(point(1), step, 900), Scheme(point(0), step, 900), SEARCH)
    assert found.grade == Grade.CERTIFIED
    assert abs(found.ball.upper() / (arb(7) / 8) ** 1800 - 1) < 1e-6
