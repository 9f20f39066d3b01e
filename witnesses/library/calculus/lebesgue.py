"""Lebesgue's measure on the line, and the integral from one number to another."""

from __future__ import annotations

from typing import Any

from lemmalab.statements.mathlib import measures
from lemmalab.statements.mathlib.calculus import integrals as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, deny, implies
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.analysis.cells import Stretch, layout_of
from lemmalab.witnesses.library.calculus.analysis.curves import span_of
from lemmalab.witnesses.library.calculus.analysis.expressions import branch, compared, unknowns_in
from lemmalab.witnesses.library.calculus.analysis.smoothness import ANALYTIC
from lemmalab.witnesses.library.calculus.integration.convergence import is_integrable_on
from lemmalab.witnesses.library.calculus.integration.enclosures import proper_integral
from lemmalab.witnesses.library.calculus.integration.values import integral_between, integral_over
from lemmalab.witnesses.library.calculus.maps import map_of
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.measure import (
    NOT_INTEGRABLE,
    Density,
    Measure,
    Predicate,
    RealFunction,
)
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import ONE, ZERO, Node, constant


class Lebesgue(Measure):
    """Restricted to a set, if one is given."""

    def __init__(self, within: Members | None = None) -> None:
        super().__init__(REALS)
        self.within = within

    def restricted(self, members: Members) -> Measure:
        return Lebesgue(members if self.within is None else self.within.where(members))

    def _written(self, function: RealFunction) -> tuple[Node, Node, Stretch]:
        """The formula, its variable, and an interval outside which it counts for nothing."""
        formulas = map_of(function, REALS, REALS, self.within)
        (x,), (formula,) = formulas.variables, formulas.entries
        span = span_of(formulas.domain, x)
        return (branch(formulas.domain, formula, ZERO), x, Stretch()) if span is None else (formula, x, span)

    def real_integral(self, function: RealFunction) -> Scalar:
        return scalars.plain(integral_over(*self._written(function)))

    def is_integrable(self, function: RealFunction) -> Prop:
        return _is_integrable(*self._written(function))

    def lower_integral(self, function: Density) -> Extended:
        def finite_part(x: Scalar) -> Scalar:
            return function(x).real

        is_finite = self.almost_everywhere(lambda x: function(x).is_finite)
        is_finite = is_finite is not False and both(is_finite, self.is_integrable(finite_part))
        return Extended(0 if is_finite is False else self.real_integral(finite_part), deny(is_finite))

    def almost_everywhere(self, predicate: Predicate) -> Prop:
        breach, x, stretch = self._written(lambda y: scalars.choose(predicate(y), 0, 1))
        try:
            cells = layout_of(breach, x, stretch).cells
        except (NeedsValue, NoMethod):
            if for_all(REALS, lambda y: implies(self.within is None or self.within(y), predicate(y))) is True:
                return True
            raise
        return all_of(implies(part.is_inhabited, compared("eq", level, 0)) for part, level in cells)

    def is_sigma_finite(self) -> Prop:
        return True


def _is_integrable(formula: Node, x: Node, stretch: Stretch) -> Prop:
    try:
        return is_integrable_on(formula, x, stretch)
    except NoMethod:
        low, high = stretch.low, stretch.high
        if low is None or high is None or unknowns_in([formula, low, high]) - {x.name}:
            raise
        if not proper_integral(formula, x, low, high).is_finite():
            raise
        return True


@meaning(notions.volume)
def _volume(space: Carrier) -> Measure:
    if space is not REALS:
        raise space.lacks("volume")
    return Lebesgue()


@meaning(measures.INTERVAL_INTEGRAL)
def _interval_integral(function: Function, start: Scalar, stop: Scalar, *, B: Carrier) -> Any:
    formulas = map_of(function, REALS, B)
    (x,), first, last = formulas.variables, constant(start), constant(stop)
    if formulas.order == ANALYTIC:
        return B.assembled(
            scalars.plain(integral_between(entry, x, first, last)) for entry in formulas.entries
        )
    stretch = Stretch((constant(scalars.minimum(start, stop)),), (constant(scalars.maximum(start, stop)),))
    is_integrable = all_of(_is_integrable(entry, x, stretch) for entry in formulas.entries)
    if is_integrable is False:
        current().junk(NOT_INTEGRABLE)
        return B.numeral(0)
    sign = branch(compared("le", start, stop), ONE, -ONE)
    parts = (
        branch(is_integrable, sign * integral_over(entry, x, stretch), ZERO) for entry in formulas.entries
    )
    return B.assembled(map(scalars.plain, parts))
