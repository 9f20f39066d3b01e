"""Interpolants have the class that they are taken to have, and hypotheses are read as what they say."""

from fractions import Fraction as Q
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings, strategies as st

from lemmalab import (
    NAT,
    REAL,
    And,
    Definition,
    Differentiable,
    Eq,
    Fn,
    HasGradientAt,
    InputError,
    LipschitzWith,
    Milestone,
    Min,
    Structure,
    TwiceSmooth,
    Var,
    Vector,
    assume,
    check,
    deriv,
    evaluate,
    forall,
    gradient,
    inner,
    norm,
    real,
    variables,
)
from lemmalab.witnesses.domains.sorts.calculus.splines import spline
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run
from lemmalab.witnesses.library.calculus.classes.envelopes import Envelope, Sample, is_compatible
from lemmalab.witnesses.library.calculus.classes.interpolants import Lipschitz, are_close
from lemmalab.witnesses.library.calculus.classes.reading import trait_of
from tests.support.grounded_values import value_of, verdict_of

d, k = variables("d k", NAT)
a, b, t, x, y, z, L = variables("a b t x y z L")
X, Y, P = variables("X Y P", Vector(d))
F, G, f = Var("F", Fn(Vector(d), REAL)), Var("G", Fn(Vector(d), Vector(d))), Var("f", Fn(REAL, REAL))
path = Var("path", Fn(NAT, Vector(d)))

quickly = settings(max_examples=25, deadline=None, derandomize=True)
numbers = st.fractions(-4, 4, max_denominator=4)


def points(dimension):
    return st.tuples(*[numbers] * dimension)


def samples(dimension):
    return st.lists(st.builds(Sample, points(dimension), numbers, points(dimension)), min_size=1, max_size=5)


@quickly
@given(samples(2), st.lists(points(2), min_size=2, max_size=5), numbers)
def test_an_envelope_has_its_curvature_and_passes_through_compatible_samples(data, places, floor):
    with Run().active():
        met = [Envelope(data, floor, floor + 2).at(place) for place in places]
        assert all(is_compatible(*pair, floor, floor + 2) for pair in permutations(met, 2))
        assert [Envelope(met, floor, floor + 2).at(place) for place in places] == met


@quickly
@given(samples(1), points(1), numbers)
def test_the_formula_on_the_line_is_the_envelope(data, place, floor):
    with Run().active():
        formula = spline(evaluated(f.sort), data, floor, floor + 3, 1, is_rounded=False)
        assert formula(place[0]) == Envelope(data, floor, floor + 3).at(place).value


@quickly
@given(
    st.lists(st.tuples(points(2), points(2)), min_size=1, max_size=4),
    st.lists(points(2), min_size=2, max_size=4),
)
def test_kirszbrauns_extension_is_lipschitz_and_keeps_close_values(data, places):
    with Run().active():
        maps = evaluated(G.sort, {"d": 2})

        def graph(pairs):
            function = Lipschitz(maps, pairs, 2)
            return [(p, tuple(maps.target.coordinates(function(p.__getitem__)))) for p in places]

        met = graph(data)
        assert all(are_close(*pair, 2) for pair in combinations(met, 2))
        assert graph(met) == met


slope, turn, run = gradient(F, X), gradient(F, X) - gradient(F, Y), norm(X - Y)
above_tangent = F(Y) - F(X) - inner(slope, Y - X)
mixed = forall(X, Y, a, b, 0 <= a, 0 <= b, Eq(a + b, 1), F(a * X + b * Y) <= a * F(X) + b * F(Y))


@pytest.mark.parametrize(
    ("claim", "curvatures"),
    [
        (forall(X, Y, 0 <= above_tangent), (0, None)),
        (forall(Y, X, above_tangent <= L / 2 * run**2), (None, 6)),
        (forall(X, Y, F(X) + inner(Y - X, slope) - L * inner(X - Y, X - Y) <= F(Y)), (-12, None)),
        (forall(X, Y, L * run**2 <= inner(turn, X - Y)), (6, None)),
        (forall(X, Y, norm(turn) ** 2 / L <= inner(turn, X - Y)), (0, 6)),
        (forall(X, Y, norm(turn) ** 2 / L <= above_tangent), (0, 3)),
        (forall(X, Y, norm(turn) <= run * L), (-6, 6)),
        (mixed, (0, None)),
        (
            forall(
                x,
                y,
                t,
                0 < t,
                t < 1,
                f(x + t * (y - x)) + t * (1 - t) * (x - y) ** 2 <= (1 - t) * f(x) + t * f(y),
            ),
            (2, None),
        ),
    ],
    ids=str,
)
def test_a_spelt_out_inequality_gives_its_curvatures(claim, curvatures):
    trait = trait_of(claim)
    assert (
        tuple(None if end is None else value_of(end, L=6) for end in (trait.floor, trait.ceiling))
        == curvatures
    )


@pytest.mark.parametrize(
    "claim",
    [
        forall(X, Y, F(X) + inner(gradient(F, Y), Y - X) <= F(Y) + norm(X) ** 2),
        forall(X, Y, t, 0 <= t, F(t * X + (1 - t) * Y) <= t * F(X) + (1 - t) * F(Y)),
        forall(X, Y, t, 0 <= t, t <= 1, F(t * X + (1 - t) * Y) <= (1 - t) * F(X) + t * F(Y)),
        forall(X, Y, a, b, 0 <= a, 0 <= b, F(a * X + b * Y) <= a * F(X) + b * F(Y)),
        forall(X, Y, t, above_tangent <= t * run**2),
        forall(X, Y, inner(X, Y) ** 2 <= inner(X, X) * inner(Y, Y) + above_tangent),
        forall(X, Y, norm(turn) <= L * run**2),
    ],
    ids=str,
)
def test_an_inequality_that_only_looks_like_one_is_not_read(claim):
    assert trait_of(claim) is None


IsSmooth = Definition(
    "IsSmooth",
    [F, G, L],
    And(0 < L, forall(X, HasGradientAt(F, G(X), X)), forall(X, Y, norm(G(X) - G(Y)) <= L * norm(X - Y))),
)
convex, least = forall(X, Y, F(X) + inner(G(X), Y - X) <= F(Y)), forall(Y, F(P) <= F(Y))
descends = forall(k, Eq(path(k + 1), path(k) - (1 / L) * G(path(k))))


def without_convexity(share):
    """Abbaszadehpeivasti, de Klerk and Zamani's bound, after three steps."""
    smallest = Min(*(norm(G(path(step))) ** 2 for step in range(4)))
    bound = share * 4 * L * (F(path(0)) - F(P)) / 11
    return [d, F, G, L, IsSmooth(F, G, L), P, least, path, descends, smallest <= bound]


def line_search(share):
    """On the line, one exact step ends at the minimum."""
    is_exact = And(Eq(inner(G(Y), G(X)), 0), Eq(inner(G(Y), Y - X), 0))
    bound = share * L * norm(X - P) ** 2 / 8
    return [d, F, G, L, IsSmooth(F, G, L), convex, P, least, X, Y, is_exact, F(Y) - F(P) <= bound]


def zigzag(share):
    return [f, LipschitzWith(1, f), f(0) - 2 * f(1) + 2 * f(2) - 2 * f(3) + 2 * f(4) - f(5) <= 5 * share]


def twice_smooth(share):
    curved = forall(x, y, 0 <= (deriv(f, x) - deriv(f, y)) * (x - y))
    smooth = forall(x, y, abs(deriv(f, x) - deriv(f, y)) <= abs(x - y))
    gap = f(x - deriv(f, x)) - f(z)
    return [f, TwiceSmooth(f), curved, smooth, z, forall(y, f(z) <= f(y)), x, gap <= share * (x - z) ** 2 / 6]


def bundled(share):
    smooth = Structure(
        "Smooth", [d], [F, G, L], [assume("smooth", IsSmooth(F, G, L)), assume("convex", convex)]
    )
    base = Var("base", smooth(d))
    value, rate, limit = smooth.fields_of(base)
    steps = forall(k, Eq(path(k + 1), path(k) - (1 / limit) * rate(path(k))))
    conditions = [assume("least", forall(Y, value(P) <= value(Y))), assume("steps", steps)]
    descent = Structure("Descent", [d], [base, P, path], conditions)
    whole = Var("R", descent(d))
    inside, end, points = descent.fields_of(whole)
    value, _, limit = smooth.fields_of(inside)
    return [d, whole, value(points(3)) - value(end) <= share * limit * norm(points(0) - end) ** 2 / 14]


def with_parameters(share):
    """F and G are parameters of the structure, whose conditions define one by the other."""
    conditions = [assume("smooth", IsSmooth(F, G, L)), assume("steps", descends)]
    descent = Structure("Descent", [d, F, G], [L, path], conditions)
    whole = Var("R", descent(d, F, G))
    limit, points = descent.fields_of(whole)
    return [
        d,
        F,
        G,
        whole,
        convex,
        P,
        least,
        F(points(3)) - F(P) <= share * limit * norm(points(0) - P) ** 2 / 14,
    ]


def subgradients(share):
    slopes = Var("g", path.sort)
    are_subgradients = forall(k, Y, F(path(k)) + inner(slopes(k), Y - path(k)) <= F(Y))
    steps = forall(k, Eq(path(k + 1), path(k) - slopes(k)))
    given = [d, F, P, least, slopes, path, steps, are_subgradients, forall(k, norm(slopes(k)) <= 1)]
    return [*given, F(path(0)) + F(path(1)) - 2 * F(P) <= share * (norm(path(0) - P) ** 2 / 2 + 1)]


@pytest.mark.parametrize(
    "statement",
    [without_convexity, line_search, zigzag, twice_smooth, bundled, with_parameters, subgradients],
)
def test_a_tight_bound_stands_and_falls_with_four_percent_less(statement):
    assert verdict_of(*statement(real(Q(96, 100))), effort=1) == "refuted"
    assert verdict_of(*statement(real(1)), effort=0.2) == "supported"


def test_a_rate_that_fails_only_from_the_sixth_step_on_is_refuted():
    steps = forall(k, Eq(path(k + 1), path(k) - G(path(k))))
    smooth = forall(X, HasGradientAt(F, G(X), X)), forall(X, Y, norm(G(X) - G(Y)) <= norm(X - Y))
    convex = forall(X, Y, F(X) + inner(G(X), Y - X) <= F(Y))
    claim = F(path(k + 1)) - F(P) <= norm(path(0) - P) ** 2 / (5 * k + 2)
    given = d, F, G, *smooth, convex, P, least, path, steps, k, 1 <= k
    assert verdict_of(*given, claim, effort=1.5) == "refuted"


def test_a_counterexample_on_the_line_is_a_formula():
    *given, claim = zigzag(Q(9, 10))
    found = check(Milestone("m", given=[f, assume("gentle", given[1])], conclusion=claim)).counterexample
    assert "Max(x1 - 3, 0)" in found.instance["f"]


def replayed(hypothesis, **changes):
    rows = [{"at": [0, 0], "value": 0, "gradient": [0, 0]}, {"at": [2, 0], "value": 1, "gradient": [1, 0]}]
    given = [d, F, assume("smooth", Differentiable(F)), assume("h", hypothesis), X]
    function = {"through": rows, "curvature": [0, 1], **changes}
    return evaluate(Milestone("m", given=given, conclusion=F(X) <= 0), {"d": 2, "F": function, "X": [1, 7]})


def test_a_table_establishes_what_its_class_shows_and_no_more():
    assert replayed(forall(X, Y, norm(turn) <= run)).admissible
    assert replayed(forall(X, Y, abs(F(X) - F(Y)) <= run)).admissible
    assert replayed(forall(X, 0 <= F(X))).admissible
    assert replayed(forall(X, Y, norm(turn) <= run / 2)).admissible is None
    assert replayed(forall(X, Y, abs(F(X) - F(Y)) <= run), extension="greatest").admissible is None
    assert replayed(forall(X, 1 <= F(X))).admissible is None


def test_a_table_that_breaks_the_interpolation_conditions_is_refused():
    with pytest.raises(InputError, match="no function of this class"):
        replayed(mixed, curvature=[0, "1/4"])
