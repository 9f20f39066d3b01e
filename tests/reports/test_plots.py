import math

import pytest
from hypothesis import given, settings, strategies as st

from lemmalab.reports.numbers import comparison, digits_apart, number, ratio
from lemmalab.reports.plots import ray_figure, sides_figure, spread_figure
from lemmalab.reports.values import instance_value
from lemmalab.witnesses.verdicts.results import ClauseResult, Measured, Order, Plot, Point, Ray


def measured(value, error="0"):
    return Measured(value=str(value), error=str(error), grade="numerical")


def plot(rows, log_x=False, order=None):
    points = [Point(x=str(x), lhs=measured(*lhs), rhs=measured(rhs)) for x, lhs, rhs in rows]
    return Plot(title="", clause="c", key="n", log_x=log_x, points=points, instance={}, order=order)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("3.56029e-564", "3.56 × 10<sup>−564</sup>"),
        ("1e20", "10<sup>20</sup>"),
        ("-0.25", "−0.25"),
        ("0", "0"),
        ("inf", "∞"),
        ("<b>", "&lt;b&gt;"),
    ],
)
def test_a_number_is_shown_at_any_exponent(text, shown):
    assert number(text) == shown


def test_an_instance_is_shown_exactly():
    assert instance_value(["21/1000", "3/8", "-10/30", ["-2*x1**2"]]) == "(0.021, 3/8, −10/30, (−2·x₁²))"


def test_a_ratio_near_1_is_not_rounded_to_1():
    assert (ratio("1.0000432"), ratio("0.99996"), ratio("0.51234")) == ("1.000043", "0.99996", "0.512")


def test_close_sides_are_shown_with_the_digits_that_part_them():
    first, second = measured("1.000000000000000000000002"), measured("1.000000000000000000000001")
    assert comparison(first, second) == ">"
    assert number(first.value, digits_apart(first, second)) != number(
        second.value, digits_apart(first, second)
    )


def test_a_scale_reaches_below_the_range_of_a_double():
    figure = sides_figure(plot([(k, [f"1e-{200 * k}"], "1") for k in range(1, 5)]), False)
    heights = [dot.y for dot in figure.series["lhs"]]
    assert heights == sorted(set(heights))
    assert "−800" in [tick.exponent for tick in figure.up.ticks]


def test_a_crossing_is_marked_only_beyond_the_errors_of_a_refuted_clause():
    rows = [(0, [1], 2), (1, [2.1, 0.5], 2), (2, [3, 0.5], 2), (3, [4], 2)]
    assert float(sides_figure(plot(rows), True).crossing) == 2
    assert sides_figure(plot(rows), True).has_error_bars
    assert sides_figure(plot(rows), False).crossing is None


def test_the_fitted_line_runs_through_an_exact_power_law():
    order = Order(fitted=2, low=2, high=2, claimed=1)
    figure = sides_figure(plot([(2.0**-k, [4.0**-k], 2.0**-k) for k in range(6)], True, order), False)
    assert {dot[:2] for dot in figure.series["fit"]} < {dot[:2] for dot in figure.series["lhs"]}


def test_a_level_ray_looks_level():
    points = [Point(x=f"1e{k}", lhs=measured(2 + k / 1000)) for k in range(4)]
    heights = [
        dot.y for dot in ray_figure(Ray(knob="d", points=points, grows=False, farthest={})).series["lhs"]
    ]
    assert max(heights) - min(heights) < 1


def test_one_tiny_ratio_does_not_flatten_the_spread():
    ratios = [-700, *(-k / 20 for k in range(20))]
    clause = ClauseResult(label="c", verdict="supported", grade="certified", instances=21, log_ratios=ratios)
    assert spread_figure(clause, True).across.low > -5


numbers = st.one_of(
    st.floats().map(str),
    st.builds("{}e{}".format, st.integers(-99, 99), st.integers(-(10**6), 10**6)),
    st.sampled_from(["0", "1", "1.0000000000001", "inf", "junk", "1e-" + "9" * 30, "1e" + "9" * 30]),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(numbers, st.tuples(numbers, numbers), numbers), max_size=4), st.booleans())
def test_any_stored_numbers_stay_on_the_canvas(rows, log_x):
    figure = sides_figure(plot(rows, log_x), True)
    if figure is not None:
        spots = [spot for dots in figure.series.values() for dot in dots for spot in dot]
        ticks = [tick.position for tick in (*figure.across.ticks, *figure.up.ticks)]
        assert all(math.isfinite(spot) and 0 <= spot <= 360 for spot in (*spots, *ticks))
        assert len(ticks) <= 16
