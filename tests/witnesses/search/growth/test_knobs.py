"""A family gives ranges to start from, and the search goes past them."""

import pytest

from lemmalab import NAT, REAL, Milestone, Notion, Some, Witness, assume, check, exp, log, real, variables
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
