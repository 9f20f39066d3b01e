from fractions import Fraction

import pytest
from hypothesis import given, strategies as st
from leans import catalogue

from lemmalab.inputs.claims import claim
from lemmalab.lean_bridge.printing.library import SORRY, Library
from lemmalab.lean_bridge.printing.names import docstring, file_stem, theorem_name
from lemmalab.lean_bridge.project.skeleton import skeleton_text
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq, Max, cast, inverse, real
from lemmalab.statements.core.definitions import Definition, recursion
from lemmalab.statements.core.logic import And, If, Not, Some, assume, exists, forall, let
from lemmalab.statements.core.sorts import INT, NAT, REAL, Fn, Vector, space, variables
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.functions import Sum, sqrt
from lemmalab.statements.mathlib.linear import gradient, norm

x, y = variables("x y")
n, m = variables("n m", NAT)
k, v = Var("k", INT), Var("v", Vector(n))
half = let("h", x / 2)


def theorem_text(milestone):
    return Library().theorem(milestone).text(SORRY, documented=False)


def printed(conclusion):
    text = theorem_text(Milestone("t", given=[x, y, n, m, k, v], conclusion=conclusion))
    return " ".join(text.partition("(Fin n)) :")[2].removesuffix(":= by\n  sorry").split())


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (x - (y - 1) <= x / (y * x) * y, "x - (y - 1) ≤ x / (y * x) * y"),
        (-((-x) ** 2) < -(x * y), "-(-x) ^ 2 < -(x * y)"),
        (Eq(-(-x), x), "-(-x) = x"),  # noqa: B002
        (n * x <= n, "n * x ≤ n"),
        (n / m <= 1, "(n : ℝ) / m ≤ 1"),
        (0 < real(n), "0 < (n : ℝ)"),
        (real(1) / 3 < 1, "(1 / 3 : ℝ) < 1"),
        (n - 1 <= m // 2, "n - 1 ≤ m / 2"),
        (cast(n - 1) <= x, "(n - 1 : ℕ) ≤ x"),
        (cast(n - 1) <= 2, "((n - 1 : ℕ) : ℝ) ≤ 2"),
        (x ** (n - 1) <= x ** Fraction(1, 2), "x ^ (n - 1) ≤ x ^ (1 / 2 : ℝ)"),
        (x**-1 <= x ** real(n), "x ^ (-1 : ℤ) ≤ x ^ (n : ℝ)"),
        (inverse(2) <= sqrt(n / 2), "(2 : ℝ)⁻¹ ≤ Real.sqrt (n / 2)"),
        (Max(1, x) <= Max(real(n), 2), "max 1 x ≤ max (n : ℝ) 2"),
        (abs(abs(x) - y) <= x, "|(|x| - y)| ≤ x"),
        (norm(Fraction(1, 2) * v) <= norm(n * v), "‖(1 / 2 : ℝ) • v‖ ≤ ‖(n : ℝ) • v‖"),
        (Sum(1 / m, (m, 1, 9)) + 1 <= x, "(∑ m ∈ Finset.Icc (1 : ℕ) 9, 1 / (m : ℝ)) + 1 ≤ x"),
        (x * If(x < 0, 1, y) <= 1, "x * (if x < 0 then 1 else y) ≤ 1"),
        (And(exists(y, x < y), forall(y, y < 0, Not(x < y))), "(∃ y : ℝ, x < y) ∧ ∀ y : ℝ, y < 0 → ¬(x < y)"),
        (forall(half, -half <= x), "let h := x / 2; -h ≤ x"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_term_has_the_brackets_and_casts_that_lean_needs(term, text):
    assert printed(term) == text


def test_a_name_that_lean_would_misread_is_escaped_or_primed():
    keyword, hiding, twin = Var("fun"), Var("max"), Var("other", lean="x")
    text = theorem_text(
        Milestone("t", given=[keyword, hiding, x, twin], conclusion=Max(keyword, hiding) <= x + twin)
    )
    assert "(«fun» max' x x' : ℝ) : max «fun» max' ≤ x + x'" in text


def test_a_definition_does_not_hide_its_namesake_in_mathlib():
    f = Var("f", Fn(Vector(n), REAL))
    ours = Definition("gradient", [x], 2 * x)
    text = theorem_text(Milestone("t", given=[n, f, v], conclusion=norm(gradient(f, v)) <= ours(1)))
    assert "‖_root_.gradient f v‖ ≤ gradient 1" in text


@pytest.mark.parametrize(
    ("id", "name"),
    [
        ("sq_nonneg", "Claims.sq_nonneg"),
        ("paper.lemma_1", "paper.lemma_1"),
        ("2.1 a/../b", "Claims.claim_2_1_a_b"),
    ],
)
def test_any_id_gives_a_name_that_cannot_collide_with_mathlibs(id, name):
    assert theorem_name(claim("0 <= x**2", name=id)) == name


@given(st.text("-/ a\n«\\\0") | st.text())
def test_prose_stays_inside_its_comment_and_a_name_inside_its_folder(text):
    inside = docstring(text).removeprefix("/-- ").removesuffix(" -/")
    assert "-/" not in inside
    assert "/-" not in inside
    assert ("x" + file_stem(text)).isidentifier()


def test_a_definition_with_no_namespace_goes_to_that_of_each_user():
    twice, library = Definition("twice", [x], 2 * x), Library()
    for paper in "AB":
        library.theorem(Milestone(f"{paper}.t", given=[x], conclusion=twice(x) <= x))
    assert list(library.definitions) == ["A.twice", "B.twice"]


def test_two_definitions_of_one_name_are_kept_apart():
    first, second = (Definition("c", [x], factor * x) for factor in (2, 3))
    text = skeleton_text(Milestone("A.t", given=[x], conclusion=first(x) <= second(x)))
    assert "def c (x : ℝ) : ℝ := 2 * x" in text
    assert "def c_2 (x : ℝ) : ℝ := 3 * x" in text
    assert "c x ≤ c_2 x" in text


def test_a_recursion_has_one_arm_for_each_case():
    powers = Definition("powers", [x, n], recursion(n, real(1), y, x * y + n))
    text = skeleton_text(Milestone("A.t", given=[x], conclusion=powers(x, 2) <= x))
    assert "(x : ℝ) : ℕ → ℝ\n  | 0 => 1\n  | n + 1 => x * powers x n + n\n" in text


def test_a_space_after_an_existential_has_no_universe():
    E = space("E", ["NormedAddCommGroup"])
    point = Var("p", E)
    claim = norm(point) <= x
    assert "{E : Type*}" in theorem_text(Milestone("t", given=[x, E, point], conclusion=claim))
    assert "∀ {E : Type} " in theorem_text(Milestone("t", given=[Some(x), E, point], conclusion=claim))


def test_the_digest_follows_the_definitions_and_not_the_prose():
    def digest(factor, summary):
        scaled = Definition("scaled", [x], factor * x, summary=summary)
        given = [x, assume("x_pos", 0 < x)]
        return Library().digest(Milestone("t", given=given, conclusion=x <= scaled(x), summary=summary))

    assert digest(40, "One.") == digest(40, "Another.") != digest(41, "One.")


def test_no_line_of_the_catalogue_is_longer_than_mathlib_allows():
    library = Library()
    lines = [line for milestone in catalogue() for line in skeleton_text(milestone, library).splitlines()]
    assert max(map(len, lines)) <= 100


def test_no_name_in_the_catalogue_depends_on_what_else_is_printed():
    library = Library()
    for milestone in catalogue():
        assert library.theorem(milestone).full_name == milestone.full_lean_name
    assert all(unit.name == library.sources[name].name for name, unit in library.definitions.items())
