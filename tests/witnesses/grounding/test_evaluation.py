import itertools
from fractions import Fraction

import mpmath
from formulas import formulas, fractions, reference
from hypothesis import assume, given, settings, strategies as st

from lemmalab import And, Eq, Fin, Implies, Not, Or, exists, forall, variables
from lemmalab.statements.core.sorts import PROP, Fn
from lemmalab.statements.core.terms import Var
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run

seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)
SIZE = 3
POINTS = variables("a b c", Fin(SIZE))
related = Var("related", Fn(Fin(SIZE), Fn(Fin(SIZE), PROP)))


def _quantified(binder, fold, point, part):
    def holds(table, at):
        return fold(part[1](table, at | {point: value}) for value in range(SIZE))

    return binder(point, part[0]), holds


def _atom(x, y, is_equation):
    if is_equation:
        return Eq(x, y), lambda _, at: at[x] == at[y]
    return related(x, y), lambda table, at: table[SIZE * at[x] + at[y]]


def _joined(connective, combine, first, second):
    return connective(first[0], second[0]), lambda *state: combine(first[1](*state), second[1](*state))


points = st.sampled_from(POINTS)
CONNECTIVES = [(And, min), (Or, max), (Implies, lambda p, q: q or not p)]
sentences = st.recursive(
    st.builds(_atom, points, points, st.booleans()),
    lambda inner: st.one_of(
        inner.map(lambda part: (Not(part[0]), lambda *state: not part[1](*state))),
        st.builds(lambda how, *parts: _joined(*how, *parts), st.sampled_from(CONNECTIVES), inner, inner),
        st.builds(
            lambda how, *rest: _quantified(*how, *rest),
            st.sampled_from([(forall, all), (exists, any)]),
            points,
            inner,
        ),
    ),
    max_leaves=6,
)


@seeded
@given(sentences, st.lists(st.booleans(), min_size=SIZE**2, max_size=SIZE**2))
def test_a_sentence_about_a_finite_relation_has_the_truth_that_brute_force_gives(sentence, table):
    term, holds = sentence
    with Run().active():
        for values in itertools.product(range(SIZE), repeat=len(POINTS)):
            at = dict(zip(POINTS, values, strict=True))
            bindings = {point.name: value for point, value in at.items()}
            bindings["related"] = lambda x: lambda y: table[SIZE * x + y]
            assert evaluated(term, bindings) is bool(holds(table, at))


@seeded
@given(formulas(), fractions, fractions)
def test_a_formula_lies_between_bounds_that_mpmath_gives(formula, x, y):
    expected = reference(formula, {"x": x, "y": y})
    assume(expected is not None)
    centre, margin = Fraction(mpmath.nstr(expected, 30)), Fraction(1, 10**12) * (1 + int(abs(expected)))
    with Run().active():
        value = evaluated(parse(f"{formula.text} + 0*x"), {"x": scalars.plain(x), "y": scalars.plain(y)})
        assert scalars.below(centre - margin, value) is True
        assert scalars.below(centre + margin, value) is False
