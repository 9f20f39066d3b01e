import gc

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings, strategies as st

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.simulation.diffusion import Diffusion
from lemmalab.witnesses.simulation.gibbs import force_of
from lemmalab.witnesses.simulation.kernel.euler import compiled_kernel
from lemmalab.witnesses.simulation.paths import LANES, Paths, evaluator
from lemmalab.witnesses.symbolic.formula import Formula, coordinates, expression_of

x1, x2, x3 = coordinates(3)


def values(formula, points):
    evaluate = evaluator([formula], 1)
    return np.concatenate([evaluate(block[:, None])[:, 0] for block in np.reshape(points, (-1, LANES))])


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("exp", np.linspace(-5, 5, 512)),
        ("log", np.geomspace(1e-300, 1e300, 512)),
        ("log", np.linspace(0.5, 2, 512)),
        ("tanh", np.geomspace(1e-12, 50, 512) * np.resize([1, -1], 512)),
        ("sinh", np.geomspace(1e-12, 5, 512) * np.resize([1, -1], 512)),
        ("cosh", np.linspace(-5, 5, 512)),
        ("sin", np.linspace(-1e6, 1e6, 512)),
        ("cos", np.linspace(-20, 20, 512)),
        ("tan", np.linspace(-20, 20, 512)),
        ("atan", np.linspace(-20, 20, 64)),
        ("erf", np.linspace(-3, 3, 64)),
    ],
)
def test_elementary_functions_are_good_to_a_few_last_places(name, points):
    with mpmath.workdps(30):
        expected = [float(getattr(mpmath, name)(point)) for point in points]
    assert values(getattr(sympy, name)(x1), points) == pytest.approx(expected, rel=1.2e-15, abs=0)


@pytest.mark.parametrize("name", ["exp", "log", "tanh", "cosh"])
def test_elementary_functions_keep_their_limits_and_domains(name):
    points = np.resize([0.0, -1.0, 700.0, -700.0, 800.0, -800.0, 1e300, -1e300], LANES)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(
            values(getattr(sympy, name)(x1), points), getattr(np, name)(points), rtol=1e-13
        )


@pytest.mark.parametrize("point", [0.0, -3.0, 700.0, -700.0, 800.0, -800.0, 1e300, -1e300])
def test_exp_keeps_its_limits_on_a_single_path(point):
    paths = Paths(Diffusion([0], 0, [sympy.exp(x1)]), 0.0, np.random.SeedSequence(0), lanes=1)
    paths.restart([point])
    with np.errstate(over="ignore"):
        np.testing.assert_allclose(paths.observe_unchecked(1), [[np.exp(point)]], rtol=1e-13)


def test_a_root_that_can_vanish_still_divides_to_infinity():
    assert values(1 / sympy.sqrt(x1 + 1), np.resize([-1.0, 3.0], LANES))[:2].tolist() == [np.inf, 0.5]


NUMBERS = st.fractions(-3, 3, max_denominator=4).map(sympy.Rational)
FORMULAS = st.recursive(
    st.sampled_from([x1, x2, x3]) | NUMBERS,
    lambda parts: st.one_of(
        st.lists(parts, min_size=2, max_size=3).map(lambda terms: sympy.Add(*terms)),
        st.lists(parts, min_size=2, max_size=3).map(lambda factors: sympy.Mul(*factors)),
        st.builds(lambda base, power: (1 + base**2) ** power, parts, NUMBERS),
        st.builds(lambda f, u: f(u), st.sampled_from([sympy.sin, sympy.tanh, sympy.Abs, sympy.atan]), parts),
        st.builds(sympy.Max, parts, parts),
        st.builds(lambda u, v: sympy.Piecewise((u, (x1 > x2) | (x3 <= 0)), (v, True)), parts, parts),
    ),
    max_leaves=6,
)


def assert_compiled_formulas_agree(formulas, dimension, lanes):
    points = np.random.default_rng(0).normal(size=(lanes, dimension))
    paths = Paths(Diffusion([0] * dimension, 0, formulas), 0.0, np.random.SeedSequence(0), lanes=lanes)
    paths.restart(points)
    np.testing.assert_allclose(
        paths.observe(1), Formula(formulas, dimension).floats(points), rtol=1e-9, atol=1e-11
    )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(FORMULAS, min_size=1, max_size=4), st.sampled_from([1, LANES]))
def test_compiled_formulas_agree_with_numpy(formulas, lanes):
    assert_compiled_formulas_agree(formulas, 3, lanes)


@pytest.mark.parametrize("lanes", [1, LANES])
@pytest.mark.parametrize("dimension", [7, 70])
def test_dense_banded_shuffled_and_radial_formulas_agree_with_numpy(dimension, lanes):
    x, rng = coordinates(dimension), np.random.default_rng(1)
    matrix = rng.integers(-9, 9, (dimension, dimension)).tolist()
    radius = sympy.sqrt(1 + sympy.Add(*(entry**2 for entry in x)))
    formulas = [
        sympy.Add(1, sympy.tanh(own), *map(sympy.Mul, row, x)) for own, row in zip(x, matrix, strict=True)
    ]
    formulas += [x[i - 1] - 2 * x[i] + x[(i + 1) % dimension] for i in range(dimension)]
    formulas += [sympy.cos(x[i]) * (i + 2) for i in rng.permutation(dimension).tolist()]
    formulas += [entry / radius for entry in x]
    assert_compiled_formulas_agree(formulas, dimension, lanes)


def test_drifts_that_differ_in_their_numbers_share_machine_code():
    first, second = (Diffusion([-a * x1 - sympy.tanh(b * x1)], 1).plan(LANES) for a, b in [(2, 3), (5, 7)])
    assert first.layout == second.layout
    assert first.numbers.tolist() != second.numbers.tolist()


@pytest.mark.parametrize("formula", [x2, sympy.besselj(0, x1), sympy.I * x1, 10**400 * x1])
def test_what_cannot_be_computed_is_refused(formula):
    with pytest.raises(InputError):
        Diffusion([formula], 1).plan(LANES)


@pytest.mark.parametrize(
    "source",
    [
        "x1^2*x2 + sqrt(1 + (x1 - x3)^2)",
        "log(cosh(2*x1 - x2)) + log(1 + exp(x3 - x1))",
        "2^x1*Abs(x2)^3 + Max(x1, x3^2)",
    ],
)
def test_the_force_is_minus_the_gradient(source):
    potential, points = expression_of(source), np.random.default_rng(2).normal(size=(LANES, 3))
    expected = -Formula(potential, 3).derivative.floats(points)
    np.testing.assert_allclose(evaluator(force_of(potential, (x1, x2, x3)), 3)(points), expected, rtol=1e-11)


def test_the_force_of_a_logistic_term_is_finite_far_out():
    force = force_of(expression_of("log(1 + exp(x1)) + log(cosh(x1))"), [x1])
    assert values(force[0], np.resize([1e4, -1e4], LANES))[:2].tolist() == [-2, 1]


def test_machine_code_outlives_the_cache_and_is_freed_cleanly():
    (x1,) = coordinates(1)
    kept = evaluator([sympy.atan(x1)], 1)
    for power in range(2, 6):
        evaluator([x1**power], 1)
        compiled_kernel.cache_clear()
        gc.collect()
    assert kept(np.ones((LANES, 1))) == pytest.approx(np.pi / 4)
