"""Each solver against a closed form, an identity or a method that shares nothing with it."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from queues import (
    ERLANG,
    EXPONENTIAL,
    FEEDBACK,
    HALF,
    HYPEREXPONENTIAL,
    assert_covers,
    evaluated,
    keys,
    models,
    queue,
)
from scipy import integrate, linalg, special, stats

from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.papers.queue.observables import drift_formulas
from lemmalab.witnesses.papers.queue.solvers import measurement, nystrom, simulation, stein
from lemmalab.witnesses.papers.queue.solvers.hermite_transfer import HermiteTransfer
from lemmalab.witnesses.papers.queue.solvers.laws import Law
from lemmalab.witnesses.papers.queue.solvers.plane_transfer import PlaneTransfer
from lemmalab.witnesses.symbolic.formula import Formula


def square(points):
    return (points**2).sum(axis=-1)


def parallel(size):
    """Phases of one rate with α = 1: an Ornstein–Uhlenbeck process with R = I."""
    service = {"p": [F(1, size)] * size, "v": [1] * size, "P": np.zeros((size, size), int).tolist()}
    return keys(service, 1, 1, sigma=np.eye(size, dtype=int).tolist())


@pytest.mark.parametrize(("alpha", "beta"), [(F(1, 20), -1), (HALF, 1), (10, 2)])
def test_exponential_service_has_the_erlang_a_probability_of_waiting(alpha, beta):
    idle = special.erfcx(-beta / 2**0.5)
    busy = special.erfcx(beta / (2 * alpha) ** 0.5) / alpha**0.5
    found = measurement.mean(Law(queue(EXPONENTIAL, alpha, beta)), lambda x: 1.0 * (x[..., 0] > 0), Effort())
    assert_covers(found, busy / (idle + busy))


@given(models(largest=3))
@settings(max_examples=8, deadline=None, derandomize=True)
def test_the_drift_has_mean_zero_under_the_invariant_law(model):
    found = measurement.mean(Law(model), lambda x: model.drift(x)[..., 0], Effort(0))
    assert found.ball.contains(0)


def test_phases_of_very_different_rates_with_patient_customers_are_solved():
    """The fast phase follows the queue and ignores idle servers, so the law lies along a bent ridge."""
    service = {"p": [F(9, 10), F(1, 10)], "v": [9, F(1, 9)], "P": [[0, 0], [0, 0]]}
    model = queue(service, F(1, 10), 0, sigma=[[sympy.sqrt(F(801, 100)), 0], [0, F(1, 30)]])
    # This noise makes the process reversible, with a density in closed form.
    points = np.stack(np.meshgrid(np.linspace(-12, 55, 1341), np.linspace(-1, 3, 201)), axis=-1)
    weights = np.exp(points.sum(axis=-1).clip(min=0) ** 2 - points**2 @ [900 / 801, 100])
    expected = np.average(square(points), weights=weights)
    assert_covers(measurement.mean(Law(model), square, Effort()), expected, 1e-4 * expected, within=1e-3)


def test_two_phases_match_the_reversible_density():
    model = queue(HYPEREXPONENTIAL, HALF, -HALF, sigma=[[F(3, 2), 0], [0, HALF]])
    axis = np.linspace(-12, 12, 961)
    points = np.stack(np.meshgrid(axis, axis), axis=-1)
    precision = np.array([4 / 9, 4])
    potential = points**2 @ (precision * [2, 2 / 3]) - points @ precision / 2
    weights = np.exp(points.sum(axis=-1).clip(min=0) ** 2 / 3 - potential)
    assert_covers(
        measurement.mean(Law(model), square, Effort()), np.average(square(points), weights=weights), 1e-6
    )


@pytest.mark.parametrize(("size", "within"), [(1, 1e-8), (2, 1e-4), (3, 1e-5), (5, 1e-3), (6, 0.02)])
def test_the_chain_of_a_linear_model_has_its_gaussian_second_moment(size, within):
    found = evaluated("proposition_2_1", "moments", parallel(size) | {"eta": "1/8", "ell": 2})
    assert_covers(found.lhs, 1 / size + size / (2 - 1 / 8), within=within)


@pytest.mark.parametrize(("size", "within"), [(1, 1e-8), (2, 1e-6), (6, 0.03)])
def test_the_increment_of_a_linear_model_is_gaussian(size, within):
    found = evaluated("lemma_a_3", "increment", parallel(size) | {"ell": 1, "t": "1/2", "x": [2] * size})
    expected = size * ((2 + 1 / size) ** 2 * math.expm1(-0.5) ** 2 - math.expm1(-1) / 2)
    assert_covers(found.lhs, expected, within=within)


@pytest.mark.parametrize(("size", "within"), [(1, 1e-7), (2, 0.02), (3, 0.05), (4, 0.8)])
def test_the_wasserstein_error_of_a_linear_model_is_the_change_of_scale(size, within):
    found = evaluated("theorem_1_2_i", "wasserstein", parallel(size) | {"eta": "1/8", "varsigma": "1/2"})
    assert_covers(found.lhs, stats.chi(size).mean() * ((2 - 1 / 8) ** -0.5 - 2**-0.5), within=within)


@pytest.mark.parametrize(
    ("service", "alpha", "beta", "step", "ratio", "slack"),
    [(EXPONENTIAL, 3, -1, 1 / 256, 0.38126, 1e-5), (ERLANG, HALF, 1, 1 / 8, 0.639, 1e-3)],
)
def test_the_wasserstein_error_has_its_known_size(service, alpha, beta, step, ratio, slack):
    model = queue(service, alpha, beta)
    found = measurement.wasserstein(Law(model, step), Law(model), Effort())
    assert_covers(found, ratio * step, slack * step, within=0.02)


def test_hermite_moments_agree_with_the_even_grid_across():
    for law in (Law(queue(ERLANG), 1 / 8), Law(queue(HYPEREXPONENTIAL, 3, -1), 1 / 16, (2.0, -1.0), 0.5)):
        grid, moments = (
            nystrom.solved(kind, law.bulk, law.step, law.steps, 2)
            for kind in (PlaneTransfer, HermiteTransfer)
        )
        totals, across = np.linspace(-2, 2, 9), np.linspace(-1, 1, 5)[:, None]
        assert moments.on_grid(totals, across) == pytest.approx(grid.on_grid(totals, across), abs=1e-5)


@pytest.mark.parametrize("ell", [8, 40])
def test_a_moment_that_lies_in_the_tails_is_covered(ell):
    exact = stats.norm(scale=(2 - 1 / 8) ** -0.5).moment(ell)
    for level in (2, 4):
        law = Law(queue(EXPONENTIAL, 1, 0, sigma=1), 1 / 8)
        assert_covers(measurement.mean(law, lambda x: x[..., 0] ** ell, Effort(level)), exact, within=0.2)


def test_the_diffusion_is_the_limit_of_birth_and_death_chains():
    """Exact in time, so that only the mesh is extrapolated."""

    def distance(per_unit):
        x = np.arange(-6 * per_unit, 4 * per_unit + 1) / per_unit
        potential, start = x + np.where(x > 0, 2, 1) * x**2, np.searchsorted(x, -0.25)
        up, down = (np.exp(side * np.diff(potential) / 2) * per_unit**2 / 2 for side in (-1, 1))
        rates, modes = linalg.eigh_tridiagonal(-np.append(up, 0) - np.append(0, down), np.sqrt(up * down))
        gap = np.exp((potential[start] - potential) / 2) * (
            modes[:, :-1] @ (np.exp(rates) * modes[start])[:-1]
        )
        return np.abs(gap.cumsum()).sum() / per_unit

    model = queue(EXPONENTIAL, 2, HALF, sigma=1)
    found = measurement.wasserstein(Law(model, None, (-0.25,), 1), Law(model), Effort())
    assert_covers(found, (4 * distance(64) - distance(32)) / 3, slack=1e-8)


def test_the_diffusion_is_the_limit_of_its_chains():
    model, steps = queue(EXPONENTIAL, 2, HALF, sigma=1), 1 / np.array([32, 64, 128, 256])
    laws = [(Law(model, step, (-0.25,), 1), Law(model, step)) for step in (None, *steps)]
    exact, *chains = (measurement.wasserstein(*pair, Effort(0)) for pair in laws)
    limit = np.linalg.solve(steps[:, None] ** [0, 1, 1.5, 2], [*map(float, chains)])[0]
    assert_covers(exact, limit, slack=1e-6)


@pytest.mark.parametrize(("size", "within"), [(1, 1e-8), (2, 0.01), (3, 0.02), (4, 0.5)])
def test_total_variation_between_gaussians_is_covered(size, within):
    """After 12 steps the variances agree to 1e-3, and the distance is nearly that of a shift."""
    found = evaluated("proposition_2_1", "tv", parallel(size) | {"eta": "1/4", "k": 12, "x": [9] * size})
    shift = (9 + 1 / size) * 0.75**12 * (size * 1.75) ** 0.5
    assert_covers(found.lhs, 2 * math.erf(shift / 8**0.5), slack=3e-4, within=within)


@pytest.mark.parametrize(
    ("service", "alpha", "noise", "start", "limit"),
    [(EXPONENTIAL, 3, {"sigma": 1}, (0.0,), 1 + 17 / 24), (ERLANG, HALF, {}, (2.0, 1.0), 77 / 6)],
)
def test_the_local_error_has_its_limit_on_and_off_the_kink(service, alpha, noise, start, limit):
    law = Law(queue(service, alpha, 0, **noise), None, start, 1e-5)
    assert_covers(measurement.local_error_moment(law, 2, Effort()), limit * 1e-15, slack=limit * 1e-19)
    assert_covers(simulation.local_error_moment(law, 2, Effort(1)), limit * 1e-15, within=0.15)


def test_simulation_covers_the_solver_with_three_phases():
    model = queue(FEEDBACK)
    for law in (Law(model), Law(model, 1 / 8), Law(model, None, (2.0, -1.0, 0.0), 1)):
        solved = float(measurement.mean(law, square, Effort(0)))
        assert_covers(simulation.mean(law, square, Effort(2)), solved, within=0.1)


@pytest.mark.parametrize("x", [0.0, 0.7, 40.0, 1e4])
def test_the_stein_slope_has_its_closed_form_however_far_out(x):
    alpha, beta, sigma = 0.2, 1.0, 1.5
    idle, busy = special.erfcx(-beta / sigma), special.erfcx(beta / (sigma * alpha**0.5)) / alpha**0.5
    half = sigma * math.pi**0.5 / 2
    mean = -beta + (1 - alpha) * (sigma**2 / 2 - beta * half * busy) / (alpha * half * (idle + busy))
    tail = special.erfcx(alpha**0.5 * (x + beta / alpha) / sigma) * (math.pi / alpha) ** 0.5 / sigma
    instance = keys(EXPONENTIAL, "1/5", sigma=[["3/2"]], h="x1", x=[str(x)], i=1, j=1)
    assert_covers(evaluated("lemma_2_2", "gradient", instance).lhs, 1 / alpha - (beta / alpha + mean) * tail)


@pytest.mark.parametrize("service", [EXPONENTIAL, ERLANG, FEEDBACK])
def test_the_stein_solver_recovers_a_manufactured_solution(service):
    model = queue(service)
    size, point = model.dimension, np.array([[0.5, -1.0, 0.25][: model.dimension]])
    symbols = Formula.parse("0", size).symbols
    h = Formula(2 * symbols[0] * drift_formulas(model)[0], size)
    solution = stein.solution(model, h, point, 1)
    mean = float(measurement.mean(Law(model), lambda x: x[..., 0] ** 2, Effort(0)))
    found = [solution.derivative(point, axes)[0] for axes in ((), (0,), (0, 0))]
    assert found == pytest.approx([0.25 - mean, 1, 2], abs=1e-5)


@pytest.mark.parametrize(("label", "limits"), [("small_jump", (0, 1)), ("large_jump", (1, 5))])
def test_the_remainder_matches_a_direct_double_integral(label, limits):
    """With α = 1 and β = 0 the chain is Gaussian, and h = 𝒜 sin has the Stein solution sin."""
    step = 0.25
    w, size = np.linspace(-6, 6, 1201)[:, None], np.linspace(*limits, 801)
    total = 0
    for jump in (size, -size):
        remainder = np.sin(w + jump) - np.sin(w) - np.cos(w) * jump + np.sin(w) * jump**2 / 2
        density = stats.norm.pdf(w, scale=(2 - step) ** -0.5) * stats.norm.pdf(jump, -step * w, step**0.5)
        total += integrate.trapezoid(np.abs(remainder) * density, size).sum() * 0.01
    instance = keys(EXPONENTIAL, 1, 0, sigma=[[1]], h="-x1*cos(x1) - sin(x1)/2", eta="1/4", varsigma="1/2")
    assert_covers(evaluated("claims_2_7_2_8", label, instance).lhs, total, 1e-4 * total, within=0.005)
    in_the_plane = parallel(2) | {"h": "x1", "eta": "1/4", "varsigma": "1/2"}
    assert abs(float(evaluated("claims_2_7_2_8", label, in_the_plane).lhs.value)) < 1e-9


def test_a_large_jump_keeps_its_digits_far_below_the_doubles():
    instance = keys(EXPONENTIAL, 3, sigma=[[1]], h="x1", eta="1/2000")
    found = evaluated("claims_2_7_2_8", "large_jump", instance).lhs
    assert F(10) ** -441 < F(found.value) < F(10) ** -434
    assert F(found.error) < F(found.value) / 100


def test_a_ball_out_of_every_solvers_sight_is_still_shown_reachable():
    near = keys(EXPONENTIAL, 1, 0, sigma=[[1]], eta="1/4", k=2, x=[0], y=[1], r="1/2")
    law = stats.norm(scale=(0.25 * (1 + 0.75**2)) ** 0.5)
    assert_covers(evaluated("lemma_a_2", "irreducible", near).rhs, law.cdf(1.5) - law.cdf(0.5))
    assert evaluated("lemma_a_2", "irreducible", near | {"y": [500]}).holds is True
