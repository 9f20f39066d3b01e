"""Slips in competition problems, each of which needs a shape or a restatement of its own."""

from grounded_values import verdict_of

from lemmalab import INT, NAT, REAL, And, Eq, Fn, If, Ne, Or, Var, ZMod, exists, forall, variables
from lemmalab.statements.core.arithmetic import ADD
from lemmalab.statements.core.sorts import Finset
from lemmalab.statements.core.terms import App
from lemmalab.statements.mathlib import sets
from lemmalab.statements.mathlib.discrete import divisibility, options, whole_numbers

m, n = variables("m n", NAT)
x, y = variables("x y")


def test_a_functional_equation_may_leave_one_argument_out():
    f = Var("f", Fn(REAL, REAL))
    equation = forall(x, Ne(x, 0), Eq(f(x) + 2 * f(1 / x), 3 * x))
    assert verdict_of(f, equation, forall(x, Eq(f(x), 2 / x - x)), effort=0.5) == "refuted"
    assert verdict_of(f, equation, forall(x, Ne(x, 0), Eq(f(x), 2 / x - x))) != "refuted"


def test_a_recurrence_need_not_be_solved_for_its_latest_term():
    u, w = Var("u", Fn(NAT, INT)), Var("w", Fn(NAT, REAL))
    assert verdict_of(u, Eq(u(0), 1), forall(n, Eq(u(n + 1) + 1, u(n) ** 2 + n)), u(6) < 100) == "refuted"
    assert verdict_of(w, Eq(w(0), 1), forall(n, Eq((n + 1) * w(n + 1), w(n))), 200 * w(6) > 1) == "refuted"
    halving = If(divisibility.Even(u(n)), Eq(u(n + 1), u(n) // 2), Eq(u(n + 1), 3 * u(n) + 1))
    assert verdict_of(u, Eq(u(0), 27), forall(n, halving), n, u(n) < 200) == "refuted"


def test_a_counterexample_may_be_a_root_with_no_closed_form():
    claim = Or(Eq(options.true(), options.false()), x > y)
    assert verdict_of(x, y, Eq(x**5 + x, 1), Eq(y**7 + y, 1), claim, effort=0.5) == "refuted"


def test_a_large_set_of_a_given_size_is_tried():
    s = Var("s", Finset(NAT))
    given = sets.subset(s, sets.finite_Icc(1, 100)), Eq(sets.card(s), 50)
    multiple = exists(m, And(sets.belongs(s, m), exists(n, And(sets.belongs(s, n), Eq(m, 2 * n)))))
    assert verdict_of(s, *given, multiple) == "refuted"


def test_sumsets_of_residues_are_small_on_a_subgroup():
    one, other = variables("A B", Finset(ZMod(12)))
    size, lower = sets.card(App(ADD, one, other)), sets.card(one) + sets.card(other) - 4
    given = sets.FinsetNonempty(one), sets.FinsetNonempty(other)
    assert verdict_of(one, other, *given, Or(Eq(size, 12), size >= lower)) == "refuted"


def test_a_large_number_does_not_serve_a_claim_about_digits():
    d = Var("d", NAT)
    only_ones = forall(d, sets.belongs(whole_numbers.digits(10, m * n), d), Eq(d, 1))
    assert verdict_of(n, n > 0, exists(m, And(m > 0, only_ones))) == "inconclusive"
