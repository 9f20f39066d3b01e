import pytest
from leans import needs_lean, whole

from lemmalab.lean_bridge.checking.comparison import compare
from lemmalab.lean_bridge.checking.runner import find_lean
from lemmalab.lean_bridge.project.writing import write_project
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.arithmetic import Eq, coerce
from lemmalab.statements.core.definitions import Definition, Structure, recursion
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.logic import assume
from lemmalab.statements.core.sorts import NAT, variables
from lemmalab.statements.core.terms import Var

pytestmark = needs_lean

n, m, previous = variables("n m previous", NAT)
scaled = Definition("scaled", [n], 40 * n)
iterated = Definition("iterated", [m, n], recursion(n, coerce(1, NAT), previous, scaled(previous) + m))
Range = Structure("Range", [], [n, m], [assume("ordered", n <= m)])
record = Var("r", Range())
low, high = Range.fields_of(record)

OURS = {
    **dict.fromkeys(
        ["renamed", "inlined", "constant", "definition"], ([n, assume("n_pos", 0 < n)], n < scaled(n))
    ),
    "order": ([n, m], n <= n + m),
    **dict.fromkeys(["recursive", "step"], ([n], Eq(iterated(2, n), n))),
    **dict.fromkeys(["bundled", "field"], ([record], low <= scaled(high))),
}
DEFINITIONS = """
def Their.bound (k : Nat) := 40 * k
def Other.bound (k : Nat) := 40 + k
def Their.iterated (a : Nat) : Nat → Nat | 0 => 1 | k + 1 => bound (iterated a k) + a
def Other.iterated (a : Nat) : Nat → Nat | 0 => 1 | k + 1 => Their.bound (iterated a k) + k
structure Their.Range where (a b : Nat) (h : a ≤ b)
structure Other.Range where (a b : Nat) (h : a < b)
"""
THEOREMS = """import Library.Defs
namespace Their
theorem renamed {k : Nat} : k > 0 → let b := bound k; k < b := sorry
private theorem inlined (k : Nat) (_ : 0 < k) : k < 40 * k := by omega
theorem constant (k : Nat) (h : 0 < k) : k < 41 * k := sorry
theorem definition (k : Nat) (h : 0 < k) : k < Other.bound k := sorry
theorem order (m n : Nat) : n ≤ n + m := sorry
theorem recursive (k : Nat) : iterated 2 k = k := sorry
theorem step (k : Nat) : Other.iterated 2 k = k := sorry
theorem bundled (r : Range) : r.a ≤ bound r.b := sorry
theorem field (r : Other.Range) : r.a ≤ bound r.b := sorry
"""


def compared(folder, milestones, text):
    (folder / "Reference.lean").write_text(text)
    project = write_project(milestones, folder / "out", mathlib="none")
    return {found.id: found for found in compare(project, folder / "Reference.lean", find_lean(folder))}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    (folder / "Library").mkdir()
    (folder / "Library/Defs.lean").write_text(DEFINITIONS)
    ours = [Milestone(name, given=given, conclusion=claim) for name, (given, claim) in OURS.items()]
    return compared(folder, [*ours, whole("0 <= n", name="absent")], THEOREMS)


def test_names_lets_and_definitions_make_no_difference(found):
    assert [id for id in found if found[id].outcome == "same"] == [
        "renamed",
        "inlined",
        "recursive",
        "bundled",
    ]


def test_any_other_change_does(found):
    different = [id for id in found if found[id].outcome == "different"]
    assert different == ["constant", "definition", "order", "step", "field"]


def test_the_first_difference_is_shown_in_its_place(found):
    difference = found["constant"].difference
    assert (difference.ours, difference.theirs, difference.theirs_around) == ("40", "41", "k < 41 * k")
    assert found["definition"].difference.inside == ["Other.bound"]
    assert found["field"].difference.inside == ["Other.Range"]


def test_a_lone_milestone_is_compared_with_a_theorem_of_any_name(tmp_path):
    text = "theorem mine (k : Nat) : k ≤ 40 * k := sorry\ntheorem last : True := trivial"
    (found,) = compared(tmp_path, [whole("n <= 40*n")], text).values()
    assert (found.outcome, found.theorem) == ("same", "mine")


def test_a_pasted_signature_is_read_with_our_definitions(tmp_path):
    ours = Milestone("Paper.t", given=[n], conclusion=n <= scaled(n))
    (found,) = compared(tmp_path, [ours], "theorem t (k : ℕ) :\n    let b := scaled k\n    k ≤ b\n").values()
    assert (found.outcome, found.theorem) == ("same", "t")
    assert "lemmalab's imports and definitions" in found.messages[0]


def test_a_file_that_lean_rejects_matches_nothing(tmp_path):
    (found,) = compared(tmp_path, [whole("n <= 40*n")], "theorem lemma_1 : k ≤ 40 * k := sorry").values()
    assert found.outcome == "rejected"
    assert "Reference.lean:1:" in found.messages[0]


def test_a_file_with_no_namesake_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="no theorem with the name"):
        compared(tmp_path, [whole("0 <= n", name=name) for name in ("first", "second")], "def other := 0")
