"""Each method against another one, against the definition, and at the edges of its reach."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from checks import subject
from flint import arb, ctx
from hypothesis import given, settings, strategies as st
from scipy import integrate, stats

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.papers.renyi import setting
from lemmalab.witnesses.domains.instances import VECTOR, number
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numerics import lattice
from lemmalab.witnesses.numerics.wide import Wide, power_gap
from lemmalab.witnesses.papers.renyi import integrals
from lemmalab.witnesses.papers.renyi.methods import contour, moments
from lemmalab.witnesses.papers.renyi.methods.arcs import ArcMethod
from lemmalab.witnesses.papers.renyi.methods.clipping import Leading, Observable
from lemmalab.witnesses.papers.renyi.methods.importance import ImportanceMethod
from lemmalab.witnesses.papers.renyi.methods.quadratic import Blocks, ContourMethod
from lemmalab.witnesses.papers.renyi.methods.transform import Transform
from lemmalab.witnesses.papers.renyi.oracle import oracle_of
from lemmalab.witnesses.papers.renyi.registry import witness
from lemmalab.witnesses.papers.renyi.sampler import arc_estimates
from lemmalab.witnesses.symbolic.formula import Formula
from lemmalab.witnesses.verdicts.replay import evaluate

quick = settings(max_examples=30, deadline=None, derandomize=True)
FORWARD = number(-1)
STANDARD = {"beta": 1, "ell": 2, "x0": [0], "xp": [0]}


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(256):
        yield


def oracle(f, eta, level, x0, xp):
    size = len(x0)
    return oracle_of(
        Formula.parse(f, size), number(eta), number(level), VECTOR.read(x0, size), VECTOR.read(xp, size)
    )


def clause(name, label, **instance):
    return evaluate(subject(f"renyi.{name}"), STANDARD | instance, label).clauses[0]


@quick
@given(st.floats(-900, 4), st.sampled_from([-1, 1]), st.sampled_from([-9, -1, -0.1, 1.5, 2, 40]))
def test_the_power_gap_keeps_its_digits_at_any_size(exponent, sign, alpha):
    gap = power_gap(Wide(np.array([float(sign)]), np.array([exponent])), alpha)
    with mpmath.workdps(900):
        x = sign * mpmath.exp(exponent)
        assert gap.log_size[0] == pytest.approx(
            mpmath.log(mpmath.expm1(alpha * x) - alpha * mpmath.expm1(x)), abs=1e-9
        )


@quick
@given(st.floats(0.1, 0.9), st.floats(-11, -3), st.floats(-5000, 5000))
def test_the_lattice_finds_a_narrow_peak_of_any_height(centre, log_width, height):
    def peak(cube):
        values = Wide(np.ones(len(cube)), height - np.abs(cube[:, 0] - centre) / math.exp(log_width - 2))
        return values, values.times(0)

    ball = lattice.integrate(peak, (16,), 1e-3) / (2 * arb(height + log_width - 2).exp())
    assert ball.contains(1) and ball.rad() < 2e-3


@quick
@given(st.integers(1, 40), st.floats(0.1, 100), st.floats(0.5, 600))
def test_a_contour_gives_the_excess_of_a_noncentral_chi_square(size, centrality, beyond):
    level = size + centrality + beyond
    forms = contour.Forms(*map(np.array, ([[1.0]], [[4 * centrality]], [centrality - level], [[size]])))
    law = stats.ncx2(size, centrality)
    exact = integrate.fixed_quad(lambda gap: gap * law.pdf(level + gap), 0, 400, n=200)[0]
    saddles = contour.saddle_points(forms)
    assert math.exp(contour.log_contour_value(forms, saddles)[0]) / exact == pytest.approx(
        1, abs=contour.CONTOUR_ERROR
    )
    assert math.exp(contour.log_saddle_value(forms, saddles)[0]) / exact == pytest.approx(
        1, abs=contour.SADDLE_ERROR
    )


@pytest.mark.parametrize(
    ("curvature", "offset", "level"), [(0.03, 0.7, 0.2), (-0.002, 0.0, 1.0), (0.4, 2.0, 0.3)]
)
def test_the_two_methods_of_one_variable_agree(curvature, offset, level):
    line = ArcMethod(
        lambda u: curvature * (u[0] / 2 - offset) * u[0], lambda u: curvature * (u - offset), level, 1
    )
    quadratic = ContourMethod(Blocks.of(np.array([curvature]), np.array([offset])), level)
    first, second = (moments.power_excess(method, FORWARD, Effort(1)).ball for method in (line, quadratic))
    assert abs(first.mid() / second.mid() - 1) < 2e-3 and first.overlaps(second)


def test_the_two_methods_of_two_variables_agree():
    """The ripple is too small to show, but keeps the potential from being taken for a quadratic."""
    quadratic = "x1**2/2 + x1*x3/3 - x3**2/5 + x2"
    exact, rippled = (
        oracle(f, "1/70", "1/2", ["1/20"] * 3, [0] * 3) for f in (quadratic, quadratic + " + cos(x1)/10**9")
    )
    assert isinstance(rippled.method, ArcMethod)
    first = moments.power_excess(exact.method, FORWARD, Effort(1)).ball
    second = moments.power_excess(rippled.method, FORWARD, Effort(0)).ball
    assert float(first.mid() / second.mid()) == pytest.approx(1, abs=0.01)
    point = tuple(VECTOR.read(["1/5", 1, "-1/4"], 3))
    for first, second in zip(
        *(each.bias_and_excess(point, Effort(0)) for each in (exact, rippled)), strict=True
    ):
        assert first.ball.overlaps(second.ball) and second.ball.rel_accuracy_bits() > 7


@pytest.mark.parametrize(
    ("curvatures", "offsets", "level"),
    [
        ([0.1], [1], 0.05),
        ([1e-3], [1], 1),
        ([0.01, -0.01], [0.5, 0.3], 0.5),
        ([2e-3] * 500, [0.5] * 500, 0.5),
    ],
    ids=["mostly clipped", "near 1e-270", "two tails of one size", "many dimensions"],
)
@pytest.mark.parametrize("term", [Leading(1, False, 0), Leading(2, True, 1)], ids=["V", "D squared"])
def test_the_inverted_transform_agrees_with_the_lattice(curvatures, offsets, level, term):
    method = ContourMethod(Blocks.of(np.array(curvatures), np.array(offsets)), level)
    with np.errstate(all="ignore"):
        inverted = Transform(method.blocks, level, term.tilt).moment(term, method.arc_divisions(Effort(0)))
    summed = method.average(Observable(term.values), Effort(1)).ball
    assert float(inverted.mid() / summed.mid()) == pytest.approx(1, abs=3e-3)
    assert inverted.rad() < inverted.mid() / 200


@pytest.mark.parametrize("level", [0.3, 5])
def test_three_sampled_blocks_of_one_curvature_are_two_on_a_lattice(level):
    apart = Blocks(*np.array([[0.02, 0.02, 0.02], [0.6, 0.0, 0.8], [1, 2, 1]])[:, :, None])
    together = Blocks.of(np.full(4, 0.02), np.array([0.6, 0, 0, 0.8]))
    sampled = moments.power_excess(ImportanceMethod(apart, level), FORWARD, Effort(2)).ball
    assert len(together.sizes) == 2
    assert sampled.contains(
        moments.power_excess(ContourMethod(together, level), FORWARD, Effort(1)).ball.mid()
    )
    assert sampled.rad() < sampled.mid() / 50


def test_the_definition_agrees_where_doubles_can_follow_it():
    eta, level, reference = 0.3, 0.25, 0.5
    centre = 0.2 - eta * -math.sin(reference)
    x, z = centre + math.sqrt(eta) * np.linspace(-8, 8, 81), math.sqrt(eta) * np.linspace(-7, 7, 400)
    angle = np.pi / 2 * (np.arange(200)[:, None, None] + 0.5) / 200
    gap = (x - centre)[:, None]
    estimates = (np.cos(angle) * gap - np.sin(angle) * z) * np.pi / 2
    estimates *= np.sin(centre + np.sin(angle) * gap + np.cos(angle) * z) - math.sin(reference)
    clipped_mean = np.average(
        np.clip(estimates, -level, level).mean(axis=0), axis=1, weights=np.exp(-(z**2) / 2 / eta)
    )
    output, ideal = (
        np.exp(clipped_mean - (x - centre) ** 2 / 2 / eta),
        np.exp(-np.cos(x) - (x - 0.2) ** 2 / 2 / eta),
    )
    expected = (ideal**2 / output).sum() * output.sum() / ideal.sum() ** 2
    found = integrals.power_integral(oracle("cos(x1)", "3/10", "1/4", ["1/5"], ["1/2"]), FORWARD, Effort(1))
    assert float(found - 1) == pytest.approx(expected - 1, rel=2e-3)


def test_the_sampler_computes_the_estimator_of_the_statement():
    call = oracle("cos(x1*x2) + x1**2", "1/5", 1, [1, 2], ["1/2", 1])
    x, z, time = VECTOR.read(["3/2", 1], 2), VECTOR.read(["-1/3", "1/4"], 2), Fraction(2, 7)
    values = {"f": call.proposal.potential, "h": np.array(call.proposal.centre), "p": (x, (number(time), z))}
    scope = Scope(witness, Effort()).binding(values | {"xp": np.array(call.proposal.reference)})
    end, noise = (np.array([vector], float) for vector in (x - values["h"], z))
    fast = arc_estimates(call.proposal.gradient_gap, end, np.sin([[np.pi / 2 * float(time)]]), noise)
    assert fast[0] == pytest.approx(float(scope.value(setting.estimator.body)), rel=1e-12)


def test_the_sandwich_holds_the_quadrature_when_nearly_all_is_clipped():
    call = oracle("x1**2/2", "1/36", "1/2", [12], [0])
    assert integrals.sandwich(call, FORWARD).ball.contains(
        integrals.power_integral(call, FORWARD, Effort()).ball
    )


@pytest.mark.parametrize(
    ("instance", "expected"),
    [
        (
            {"f": "-x1**2/2", "eta": "1/3000", "B": 1, "xp": ["sqrt(1/3000)"], "x0": ["-sqrt(1/3000)/3000"]},
            "1.699e-822",
        ),
        ({"f": "x1**2/2 + 3*x2", "eta": "1/100", "B": 1, "xp": [0, 0], "x0": [0, "3/100"]}, "1.117e-34"),
    ],
)
def test_the_forward_side_keeps_its_digits(instance, expected):
    found = clause("clipped_renyi_comparison", "forward", **instance)
    assert found.admissible and found.holds
    assert abs(mpmath.mpf(found.lhs.value) / mpmath.mpf(expected) - 1) < 5e-4


def test_a_bounded_gradient_gives_the_same_far_tail_at_two_efforts():
    call = oracle("cos(4*x1)/16", "1/400", 1, [0], [0])
    rough, fine = ((integrals.power_integral(call, FORWARD, Effort(level)) - 1).ball for level in (0, 1))
    assert rough.contains(fine.mid()) and 0 < fine < arb("1e-580")


def test_a_divergent_integral_is_zero_among_the_reals_and_infinite_above_them():
    instance = {"f": "-x1**2/2", "eta": "1/10", "B": 7, "ell": 10}
    real, extended, integrable = (
        clause("clipped_renyi_comparison.without_step", label, **instance)
        for label in ("forward", "forward_ennreal", "forward_integrable")
    )
    assert (real.lhs.value, real.holds, bool(real.junk)) == ("-1", True, True)
    assert (extended.lhs.value, extended.holds, integrable.holds) == ("inf", False, False)


def test_a_potential_out_of_reach_gets_no_value_and_a_reason():
    found = clause(
        "clipped_renyi_comparison",
        "forward",
        f="cos(x1) + cos(x2) + x3**2/2",
        eta="1/100",
        B=1,
        x0=[0] * 3,
        xp=[0] * 3,
    )
    assert (found.lhs, found.holds) == (None, None)
    assert "more than two coordinates" in found.note


@pytest.mark.parametrize("name", ["clipped_gradient_program", "ideal_rgo_identification", "tilt_identity"])
@pytest.mark.parametrize("points", [{"x0": ["1e400"]}, {"x0": ["1e30"]}, {"x0": [], "xp": [], "f": 1}])
def test_what_doubles_cannot_hold_is_left_undecided(name, points):
    instance = STANDARD | {"f": "x1**2/2", "eta": "1/20", "B": "1/5"} | points
    assert all(found.holds is not False for found in evaluate(subject(f"renyi.{name}"), instance).clauses)


@pytest.mark.parametrize(
    "instance",
    [
        {"f": "exp(-x1**2)", "beta": 2, "eta": "1/90", "B": "1/2", "x0": ["1/20"]},
        {"f": "exp(-x1**2)/2", "eta": "1/40", "B": "1/4", "x0": ["4/25"], "xp": ["3/25"]},
    ],
)
def test_quadratures_that_agree_by_chance_do_not_break_the_tilt_identity(instance):
    found = clause("tilt_identity", "tilt", **instance)
    assert (found.admissible, found.holds) == (True, True)


def test_a_two_point_space_breaks_the_power_mean_below_order_two():
    instance = {"weights": ["1/2", "1/2"], "D": [0, "log(9)"], "ell": "3/2"}
    found = evaluate(subject("renyi.jensen_reverse.without_ell"), instance, "power_mean").clauses[0]
    assert (float(found.lhs.value), float(found.rhs.value)) == pytest.approx((math.sqrt(5), 2))
    assert (found.holds, found.lhs.grade) == (False, "certified")


@pytest.mark.parametrize(
    "instance", [{"mu": [1], "D": [0, 1]}, {"mu": [1], "D": "x1"}, {"mu": [2, -1], "D": [0, 1]}]
)
def test_a_space_that_does_not_fit_its_function_is_refused(instance):
    with pytest.raises(InputError, match=r"^(D|mu): "):
        evaluate(subject("renyi.jensen_forward"), instance | {"ell": 2})
