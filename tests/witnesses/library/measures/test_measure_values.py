"""The values of integrals and laws, against sums written out and against scipy."""

import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats
from scipy.integrate import quad

from lemmalab import (
    NAT,
    REAL,
    If,
    Max,
    Measure,
    Min,
    Pair,
    Var,
    exp,
    first,
    integral,
    lam,
    real,
    second,
    set_of,
)
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.mathlib import measures, probability
from lemmalab.witnesses.domains.domain import read, write
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run
from lemmalab.witnesses.library.carriers.extended import TOP, Extended
from lemmalab.witnesses.library.carriers.functions import functions
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS, indices
from lemmalab.witnesses.library.measures.algebras import Ambient, Observed, Revealed
from lemmalab.witnesses.library.measures.atomic import measures as measures_on
from lemmalab.witnesses.library.measures.coarse import glued
from lemmalab.witnesses.library.measures.independence import are_independent
from lemmalab.witnesses.library.measures.laws.expansion import Factor
from lemmalab.witnesses.library.measures.laws.line import Uniform
from lemmalab.witnesses.library.measures.measure import integral as integral_of
from lemmalab.witnesses.library.measures.paths import paths
from lemmalab.witnesses.library.measures.processes import conditional_mean
from lemmalab.witnesses.numbers.effort import NoMethod

x, k = Var("x"), Var("k", NAT)
pair = Var("pair", Pair(REAL, REAL))
TWO_CLOCKS = measures.product_measure(probability.exponential(1), probability.exponential(2))
BOTH_RANG = (1 - math.exp(-1)) * (1 - math.exp(-2))
COINS = paths(indices(2))
SEEDED = settings(max_examples=12, derandomize=True, deadline=None)
chances = st.fractions(Fraction(1, 10), Fraction(9, 10), max_denominator=10)
tables = st.lists(st.integers(-4, 4), min_size=8, max_size=8)


@pytest.fixture(autouse=True, scope="module")
def active_run():
    with Run(10**8).active():
        yield


def number(term):
    return float(scalars.quantity(evaluated(term)))


def three_coins(p, values):
    law = read(measures_on(COINS), {"rows": [[[str(1 - p), str(p)]]]})
    variable = read(functions(COINS, REALS), {"draws": [[0, 0], [0, 1], [0, 2]], "values": values})
    return law, variable


@SEEDED
@given(chances, tables)
def test_a_mean_over_draws_is_the_sum_over_all_outcomes(p, values):
    law, variable = three_coins(p, values)
    weights = [math.prod(p if bit else 1 - p for bit in bits) for bits in product((0, 1), repeat=3)]
    assert integral_of(law, variable, REALS) == sum(w * v for w, v in zip(weights, values, strict=True))


@SEEDED
@given(chances, tables)
def test_conditioning_on_draws_agrees_with_conditioning_on_their_cells(p, values):
    law, variable = three_coins(p, values)
    algebras = Revealed(COINS, [(0, 0)]), Observed(COINS, lambda omega: omega((0, 0)), Ambient(indices(2)))
    fast, slow = (conditional_mean(algebra, law, variable, B=REALS) for algebra in algebras)
    assert law.almost_everywhere(lambda omega: fast(omega) == slow(omega)) is True
    assert integral_of(law, fast, REALS) == integral_of(law, variable, REALS)


@pytest.mark.parametrize(("p", "expected"), [(Fraction(1, 2), True), (Fraction(1, 3), False)])
def test_the_parity_of_two_coins_is_independent_of_one_only_if_they_are_fair(p, expected):
    law, parity = three_coins(p, [0, 0, 1, 1, 1, 1, 0, 0])
    assert (
        are_independent(Observed(COINS, parity, Ambient(REALS)), Revealed(COINS, [(0, 0)]), law) is expected
    )


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        (probability.gaussian(1, 4), stats.norm(1, 2)),
        (probability.exponential(3), stats.expon(scale=1 / 3)),
        (probability.gamma_law(2, 3), stats.gamma(2, scale=1 / 3)),
        (probability.pareto(2, 5), stats.pareto(5, scale=2)),
    ],
)
@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.integers(0, 3), st.integers(-2, 4))
def test_a_truncated_moment_agrees_with_quadrature(law, reference, power, edge):
    found = number(integral(x, If(edge <= x, x**power, 0), law))
    assert found == pytest.approx(
        reference.expect(lambda y: y**power, lb=max(edge, reference.support()[0])), rel=1e-6
    )


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (integral(x, abs(x), probability.gaussian(0, 1)), math.sqrt(2 / math.pi)),
        (integral(x, exp(x**2 / 4 + x), probability.gaussian(0, 1)), math.sqrt(2) * math.e),
        (probability.mgf(lam(x, x), probability.exponential(2), 1), 2),
        (probability.variance(lam(k, real(k)), probability.poisson(3)), 3),
        (measures.real_mass(probability.poisson(3), set_of(k, 2 < k)), stats.poisson(3).sf(2)),
        (integral(k, real(k) ** 2, probability.geometric(real(1) / 4)), stats.geom(1 / 4, loc=-1).moment(2)),
        (probability.variance(lam(k, real(k)), probability.binomial_law(6, real(1) / 3)), 4 / 3),
        (measures.real_mass(TWO_CLOCKS, set_of(pair, 1 < Min(first(pair), second(pair)))), math.exp(-3)),
        (measures.real_mass(TWO_CLOCKS, set_of(pair, Max(first(pair), second(pair)) <= 1)), BOTH_RANG),
        (probability.cdf(probability.cauchy(1, 2), 3), 3 / 4),
        (probability.cdf(probability.gaussian(1, 0), 1), 1),
        (integral(x, 1 / (1 + x**2), probability.cauchy(0, 1)), 1 / 2),
    ],
)
def test_a_named_law_has_its_known_value(term, expected):
    assert number(term) == pytest.approx(expected)


@pytest.mark.parametrize(
    "term",
    [
        integral(x, x, probability.cauchy(5, 1)),
        integral(x, x + 1, probability.pareto(1, 1)),
        probability.variance(lam(x, x), probability.pareto(1, 2)),
        probability.mgf(lam(x, x), probability.exponential(2), 2),
        integral(x, exp(x**2 / 2), probability.gaussian(0, 1)),
        integral(x, real(1), probability.exponential(-1)),
    ],
)
def test_what_diverges_has_mathlib_s_value_zero(term):
    assert evaluated(term) == 0


def test_diverging_terms_that_cancel_leave_a_finite_integral():
    assert number(integral(x, If(x <= 3, x, 0), probability.pareto(1, 1))) == pytest.approx(math.log(3))


@SEEDED
@given(st.integers(0, 3), st.integers(-2, 2), st.integers(-2, 4))
def test_a_uniform_law_agrees_with_quadrature(power, rate, edge):
    found = Uniform(-1, 3).mean_of(Factor(power, rate, 0, edge))
    expected = quad(lambda y: y**power * math.exp(rate * y) / 4, min(max(edge, -1), 3), 3)[0]
    assert float(scalars.quantity(found)) == pytest.approx(expected, abs=1e-9)


def test_an_infinite_atom_counts_only_where_the_function_does_not_vanish():
    law = read(measures_on(indices(2)), ["oo", 2])
    assert integral_of(law, [0, 3].__getitem__, REALS) == 6
    assert integral_of(law, [1, 3].__getitem__, REALS) == 0
    assert law.lower_integral([Extended(1), Extended(3)].__getitem__).is_top is True
    assert law.lower_integral([Extended(0), TOP].__getitem__).is_top is True


def test_glued_points_are_measured_from_outside_and_integrated_from_below():
    law = read(measures_on(glued(3)), ["1/4", "3/4"])
    assert law.mass(Members.of(law.points, [1])).finite == Fraction(1, 4)
    assert law.lower_integral(lambda point: Extended([8, 4, 0][point])).finite == 1
    assert integral_of(law, [8, 4, 4].__getitem__, REALS) == 0
    assert integral_of(law, [8, 8, 4].__getitem__, REALS) == 5


def test_the_divergence_adds_the_difference_of_the_masses_and_a_density_is_open_on_null_points():
    mu, nu = Var("mu", Measure(REAL)), Var("nu", Measure(REAL))
    laws = {
        name: read(measures_on(REALS), {"atoms": [[0, weight]]}) for name, weight in (("mu", 1), ("nu", 3))
    }
    divergence = evaluated(measures.kl_divergence(mu, nu), laws)
    assert float(scalars.quantity(divergence.finite)) == pytest.approx(2 - math.log(3))
    assert evaluated(measures.kl_divergence(mu, measures.dirac(real(1))), laws).is_top is True
    with pytest.raises(NoMethod):
        evaluated(measures.density(mu, nu, 1), laws)


@pytest.mark.parametrize(
    ("carrier", "raw"),
    [
        (measures_on(REALS), {"atoms": [[-1, "1/2"], [2, "oo"]]}),
        (measures_on(REALS), {"pareto": [1, 2]}),
        (measures_on(COINS), {"rows": [[["1/2", "1/2"], ["1/3", "2/3"]]]}),
        (functions(COINS, REALS), {"draws": [[0, 1]], "values": [3, 4]}),
        (functions(paths(REALS), REALS), {"size of draw": [1, 0], "times": 2, "plus": -1}),
    ],
)
def test_a_value_is_written_as_it_was_read(carrier, raw):
    assert write(carrier, read(carrier, raw)) == raw


@pytest.mark.parametrize(
    ("carrier", "raw"),
    [
        (measures_on(indices(2)), [1, -1]),
        (measures_on(REALS), {"gaussian": [0, 0]}),
        (measures_on(REALS), {"poisson": [1]}),
        (measures_on(COINS), {"rows": [[[1, 1]]]}),
        (measures_on(COINS), {"rows": []}),
        (functions(COINS, REALS), {"draws": [[0, 0]], "values": [1, 2, 3]}),
        (functions(COINS, REALS), {"draw": [0, 0], "times": 1, "plus": 0}),
    ],
)
def test_a_value_that_is_none_is_refused(carrier, raw):
    with pytest.raises(InputError):
        read(carrier, raw)
