"""A family gives ranges to start from, and the search goes past them."""

import pytest

from lemmalab import (
    NAT,
    REAL,
    Eq,
    Fn,
    Milestone,
    Notion,
    Some,
    Var,
    Witness,
    assume,
    check,
    exp,
    log,
    real,
    variables,
)
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.effort import NoMethod

C, x, y = variables("C x y")
[n] = variables("n", NAT)
opaque = Notion("opaque", [x], REAL)
"""The identity, which only the witness knows, so that nothing is searched from the text."""
POSITIVE = [x, 0 < x, y, 0 < y, n]


def checked(given, conclusion, rule=lambda x: x):
    milestone, witness = Milestone("toy", given=given, conclusion=conclusion), Witness()
    witness.value(opaque(x))(rule)

    @witness.family(milestone)
    def modest(draw):
        draw.admissible(x, 0.5, 2)
        draw.admissible(y, 0.5, 2)
        draw.give(n=draw.count("n", 1, 10))

    return check(milestone, witness)


@pytest.mark.parametrize(
    "conclusion",
    [
        opaque(x) ** 2 <= 10**9 * x,
        opaque(x) <= 10**5 * x**2,
        opaque(n) <= 50,
        opaque(x / (1000 + x)) * y / (1000 + y) <= real(1) / 2,
    ],
    ids=["too low an order", "too high an order", "a size", "a pair"],
)
def test_an_explicit_bound_that_is_loose_on_the_draws_is_refuted_beyond_them(conclusion):
    assert checked(POSITIVE, conclusion).verdict == "refuted"


@pytest.mark.parametrize(
    ("need", "verdict"),
    [(log(1 + opaque(x)), "suspect"), (1 / opaque(y), "suspect"), (opaque(x) / (10**4 + x), "supported")],
)
def test_a_constant_is_followed_along_knobs_that_name_no_ray(need, verdict):
    assert checked([Some(C), *POSITIVE], need <= C).verdict == verdict


def test_a_push_closes_in_on_an_open_bound():
    assert checked([Some(C), *POSITIVE, x < 1], -log(1 - opaque(x)) <= C).verdict == "suspect"


def test_a_rule_that_fails_beyond_the_draws_does_not_spoil_them():
    def near_one(x):
        if not 0.4 < float(x) < 3:
            raise NoMethod("out of range")
        return x

    assert checked(POSITIVE, opaque(x) <= 2 * x, near_one).verdict == "supported"


def test_the_sharpest_rate_is_reported():
    [clause] = checked(POSITIVE, opaque(exp(-3 * x)) <= exp(-2 * x)).clauses
    assert [float(rate.factor) for rate in clause.rates] == [pytest.approx(1.5, rel=0.01)]


def test_a_rate_that_is_slightly_too_fast_is_found_behind_a_loose_factor():
    """The ratio is highest at x = 0, where y has no effect on it."""
    slower = opaque(exp(-(x * (1 + 1 / y))))
    assert checked(POSITIVE, slower <= 100 * exp(-(real(101) / 100 * x))).verdict == "refuted"


def test_a_constant_that_grows_only_along_two_knobs_together_is_suspect():
    assert checked([Some(C), *POSITIVE], opaque(x * y / (x + y)) <= C).verdict == "suspect"


@pytest.mark.parametrize(("limit", "verdict"), [(3, "supported"), (5, "refuted")])
def test_a_family_goes_beyond_a_hypothesis_that_a_variant_weakens(limit, verdict):
    milestone = Milestone("toy", given=[x, assume("near", x <= 1)], conclusion=opaque(x) <= 3)
    witness = Witness()
    witness.value(opaque(x))(lambda x: x)
    witness.family(milestone, by="formula")(lambda draw: draw.give(x=draw.beyond("near")))
    assert check(milestone.variant("wider", weakening={"near": x <= limit}), witness).verdict == verdict


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="formula, quadrature, grid, simulation"):
        Witness().family("toy", by="magic")


@pytest.mark.parametrize(("bound", "verdict"), [(3 * x * y <= 1, "refuted"), (3 * x * y < 1, "supported")])
def test_a_boundary_that_is_not_solved_for_a_variable_is_met_exactly(bound, verdict):
    assert checked([*POSITIVE, bound], 3 * opaque(x) * y < 1).verdict == verdict


@pytest.mark.parametrize(("power", "verdict"), [(2, "supported"), (3, "suspect")])
def test_a_constant_that_grows_only_along_a_ridge_is_suspect(power, verdict):
    """Off the line y = x², either knob alone loses more than it gains."""
    need = opaque(x) ** power / (x**4 / y + y + y**3 / x**4 + x**10 / y**4) * y / (x**2 + y)
    assert checked([Some(C), *POSITIVE, 1 <= x], need <= C).verdict == verdict


def test_a_number_that_an_option_brings_with_it_is_pushed():
    milestone, witness = Milestone("toy", given=[Some(C), x], conclusion=opaque(x) <= C), Witness()
    witness.value(opaque(x))(lambda x: x)

    @witness.family(milestone, by="formula")
    def mostly_one(draw):
        draw.give(x=draw.scale("x", 0.1, 0.5) if draw.chance("other", 0.001) else 1)

    assert check(milestone, witness).verdict == "suspect"


def test_a_value_that_a_variant_frees_is_tried_though_the_family_never_gives_it():
    milestone = Milestone("toy", given=[n, assume("some", 1 <= n)], conclusion=opaque(n) > 0)
    witness = Witness()
    witness.value(opaque(x))(lambda x: x)
    witness.family(milestone, by="formula")(lambda draw: draw.give(n=draw.count("n", 1, 10)))
    assert check(milestone, witness).verdict == "supported"
    assert check(milestone.without("some"), witness).counterexample.instance == {"n": 0}


def test_a_dropped_hypothesis_that_no_object_of_the_family_breaks_is_not_supported():
    f = Var("f", Fn(REAL, REAL))
    milestone = Milestone("toy", given=[f, assume("odd", Eq(f(0), 0)), x], conclusion=opaque(f(x - x)) <= 0)
    witness = Witness()
    witness.value(opaque(x))(lambda x: x)
    witness.family(milestone)(lambda draw: draw.give(f="x1", x=draw.scale("x")))
    assert check(milestone, witness).verdict == "supported"
    result = check(milestone.without("odd"), witness)
    assert (result.verdict, result.clauses[0].note) == (
        "inconclusive",
        "no instance was found that breaks odd",
    )
    assert not result.as_ablation("odd").tested


@pytest.mark.parametrize(
    ("given", "verdict"), [([x, 0 < x, Some(C)], "supported"), ([Some(C), x, 0 < x], "suspect")]
)
def test_a_witnesss_value_for_a_constant_may_not_read_a_later_variable(given, verdict):
    milestone, witness = Milestone("toy", given=[*given, y], conclusion=opaque(x) <= C + y**2), Witness()
    witness.value(opaque(x))(lambda x: x)
    witness.produces(C)(lambda x: x)
    witness.family(milestone)(lambda draw: draw.give(x=draw.scale("x"), y=0))
    assert check(milestone, witness).verdict == verdict
