"""What the papers' measures have in common, and the rules that need no more than that."""

from typing import Any

from lemmalab.statements.core.sorts import REAL, Fn, Measure, space
from lemmalab.statements.core.terms import Var
from lemmalab.statements.mathlib.measures import IsProbabilityMeasure, integral
from lemmalab.witnesses.evaluation.operations import ONE
from lemmalab.witnesses.evaluation.resolution import Ambient
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import compare

witness = Witness()
"""It goes last in a paper's witness, after the rules for particular integrands."""

_X = space("X")
_mu, _f, _x = Var("mu", Measure(_X)), Var("f", Fn(_X, REAL)), Var("x", _X)


class MeasureValue:
    """The value of a measure: by default a probability, with no method for its integrals."""

    @property
    def mass(self) -> Quantity:
        return ONE

    def mean(self, function: Any, effort: Effort) -> Any:
        """The integral of a real function, or NotImplemented to leave it to another rule."""
        return NotImplemented


@witness.value(IsProbabilityMeasure(_mu))
def _is_probability(mu: object) -> Any:
    if isinstance(mu, MeasureValue):
        return compare("eq", mu.mass, ONE)._replace(sides=None)
    return isinstance(mu, Ambient) or NotImplemented


@witness.value(integral(_x, _f(_x), _mu))
def _integral(f: Any, mu: object, effort: Effort) -> Any:
    return mu.mean(f, effort) if isinstance(mu, MeasureValue) else NotImplemented
