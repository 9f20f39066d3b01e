"""Lipschitz constants and uniform continuity."""

from dataclasses import replace
from typing import Any

from lemmalab.statements.mathlib import linear
from lemmalab.statements.mathlib.calculus import topology
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, both, either, implies, unknown
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.calculus.analysis.curves import Curve
from lemmalab.witnesses.library.calculus.analysis.expressions import at
from lemmalab.witnesses.library.calculus.analysis.germs import Side
from lemmalab.witnesses.library.calculus.analysis.signs import is_semidefinite
from lemmalab.witnesses.library.calculus.analysis.singular import far_answers, limit_at_infinity
from lemmalab.witnesses.library.calculus.analysis.smoothness import slope
from lemmalab.witnesses.library.calculus.maps import (
    Map,
    every_pair,
    has_formulas,
    is_round,
    map_of,
    or_by_definition,
)
from lemmalab.witnesses.library.calculus.regularity import is_discrete, is_smooth
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.nodes import TRUE, ZERO, Node, constant


def _is_lipschitz(limit: Scalar, function: Function, within: Members | None, *spaces: Carrier) -> Prop:
    source, target = spaces

    def is_gentle(x: Any, y: Any) -> Prop:
        rise, run = target.distance(function(x), function(y)), source.distance(x, y)
        if len(source.kinds()) > 1:
            # Squares undo the roots in Euclidean distances.
            return scalars.at_most(
                scalars.power(rise, 2), scalars.multiply(*(scalars.power(a, 2) for a in (limit, run)))
            )
        return scalars.at_most(rise, scalars.multiply(limit, run))

    def by_slopes() -> Prop | None:
        if not (has_formulas(source, target) and is_round(source) and is_round(target)):
            return None
        return _has_gentle_slopes(map_of(function, source, target, within), constant(limit))

    return or_by_definition(by_slopes, lambda: every_pair(source, within, is_gentle))


def _has_gentle_slopes(function: Map, limit: Node) -> Prop | None:
    own = [entry.free & function.names for entry in function.entries]
    is_diagonal = all(len(names) <= 1 for names in own) and sum(map(len, own)) == len(set().union(*own))
    if is_diagonal and function.intervals is not None:
        return all_of(c.is_lipschitz(limit) for c in function.intervals if c.x.name in c.formula.free)
    if function.domain is not TRUE or function.order < 1:
        return None
    rows = function.jacobian()
    # A matrix and its transpose have the same norm, and the shorter side gives fewer minors.
    rows = rows if len(rows) <= len(function.variables) else [list(row) for row in zip(*rows, strict=True)]

    def is_gentle_at(value: Any) -> Prop:
        here = [[at(rate, function.point(value)) for rate in row] for row in rows]
        margins = [
            [
                (limit**2 if p is q else ZERO) - sum((a * b for a, b in zip(p, q, strict=True)), ZERO)
                for q in here
            ]
            for p in here
        ]
        return is_semidefinite(margins)

    return for_all(function.source, is_gentle_at)


meaning(linear.LipschitzWith)(lambda K, f, *, A, B: _is_lipschitz(K, f, None, A, B))
meaning(topology.LipschitzOnWith)(lambda K, f, s, *, A, B: _is_lipschitz(K, f, s, A, B))


def _is_uniformly_continuous(function: Function, within: Members | None, *spaces: Carrier) -> Prop:
    if is_discrete(spaces[0]) or (within is not None and within.candidates() is not None):
        return True
    formulas = map_of(function, spaces[0], spaces[1], within)
    if (is_continuous := is_smooth(formulas, 0)) is False:
        return False
    if formulas.intervals is not None:
        return both(is_continuous, all_of(map(_is_calm_at_its_ends, formulas.intervals)))
    whole = replace(formulas, domain=TRUE)
    if whole.intervals is not None:
        is_calm = both(is_smooth(whole, 0), all_of(map(_is_calm_at_its_ends, whole.intervals)))
    else:
        is_calm = whole.order >= 1 and all(
            r.free.isdisjoint(whole.names) for row in whole.jacobian() for r in row
        )
    return both(is_continuous, either(is_calm, unknown("cannot tell whether continuity is uniform")))


def _is_calm_at_its_ends(curve: Curve) -> Prop:
    """Of a function that is continuous on an interval."""
    span, claims = curve.span, list[Prop]()
    assert span is not None
    for direction, end in ((-1, span.low), (1, span.high)):
        if end is None:
            claims.append(_is_calm_far_out(at(curve.formula, {curve.x: direction * curve.x}), curve.x))
        elif curve.order < 0:
            side = Side(curve.x, end, -direction)
            claims.append(side.limit(side.germ(curve.formula)).is_finite)
    return implies(span.is_inhabited, all_of(claims))


def _is_calm_far_out(formula: Node, x: Node) -> Prop:
    """A bounded slope or a finite limit suffices. A slope that tends to ±∞ or unbounded steps rule it out."""
    claims = []
    for guard, (answers, failure) in far_answers(slope(formula, x), x, limits.direction):
        if failure:
            steps = far_answers(at(formula, {x: x + 1}) - formula, x, limits.direction)
            if any(is_so is True and any(found.answers) for is_so, found in steps):
                return False
            has_limit = limit_at_infinity(formula, x).is_finite
            claims.append(implies(guard, either(has_limit, unknown("a function oscillates ever faster"))))
        else:
            claims.append(implies(guard, not any(answers)))
    return all_of(claims)


meaning(topology.UniformContinuous)(lambda f, *, A, B: _is_uniformly_continuous(f, None, A, B))
meaning(topology.UniformContinuousOn)(lambda f, s, *, A, B: _is_uniformly_continuous(f, s, A, B))
