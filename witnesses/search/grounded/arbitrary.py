"""Find a hypothesis that fails whatever the numbers and real sequences in it are."""

from contextlib import suppress
from typing import Any

from lemmalab.statements.claims.definers import Definer
from lemmalab.statements.core.terms import Var
from lemmalab.witnesses.domains.sources import valuation_of
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.run import NeedsValue, OutOfWork, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.grounding.valuation import Start
from lemmalab.witnesses.library.carriers.functions import functions
from lemmalab.witnesses.library.carriers.numbers import NATURALS, REALS, Numbers
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import apply, undecided

_WORK = 30_000
_UNKNOWN = "?any"


def _term(index: Scalar) -> Scalar:
    """No method can see through it, so only what multiplies it by 0 is decided."""
    one, other = (current().fresh(prefix=_UNKNOWN) for _ in range(2))
    return apply(
        "if", apply("and", undecided("the sequence is arbitrary"), apply("lt", one, index)), one, other
    )


def _no_value() -> Any:
    raise NoMethod("no one value stands for all")


class _Arbitrary:
    def value(self, variable: Var, carrier: Carrier | None, definer: Definer | None) -> Any:
        if definer is not None and not definer.is_optional:
            return Start(_no_value)
        if isinstance(carrier, Numbers):
            return current().fresh(carrier.kind, _UNKNOWN)
        is_sequence = carrier is not None and carrier.is_same(functions(NATURALS, REALS))
        return remembering(_term) if is_sequence else _no_value()


def always_broken(goal: Goal) -> list[str]:
    """The name of such a hypothesis, after those of the ones that define its variables."""
    equations = {equation.part for definer in goal.definers.values() for equation in definer.equations}
    for name, part in goal.parts:
        valuation = valuation_of(goal, _Arbitrary(), _WORK)
        with valuation.run.active(), suppress(NeedsValue, NoMethod, Undecided, OutOfWork, RecursionError):
            if valuation.truth(part) is False and not valuation.run.is_sketched:
                defining = [other for other, own in goal.parts if own in equations and valuation.starts]
                return list(dict.fromkeys([*defining, name]))
    return []
