from contextlib import suppress

import mpmath
from formulas import DIGITS, formulas, fractions, number, reference
from hypothesis import given, settings, strategies as st

from lemmalab import parse, real
from lemmalab.lean_bridge.disproof.enclosures import Encloser, OutOfReach
from lemmalab.statements.core.rewriting import substitute


@settings(max_examples=300)
@given(formulas("x", leaves=4), fractions, st.sampled_from([2, 8]))
def test_an_enclosure_holds_the_value(formula, x, places):
    value = reference(formula, {"x": x})
    with suppress(OutOfReach), mpmath.workdps(DIGITS):
        low, high, _ = Encloser(places)(real(substitute(parse(formula.text), {"x": real(x)})))
        assert value is None or number(low) - 1e-60 <= value <= number(high) + 1e-60
