"""Look beyond the end of a walk: by sympy's limits, or at sizes that only ball arithmetic can hold.

log log x has reached only 4 at x = 10³², and log x ≤ C·xᵃ with a tiny a needs ever more of C up to there.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import sympy
from flint import arb, fmpz

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.grounding.propositions import node_of_prop
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.sympy_limit import limited_sympy
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.growth.courses import Heading
from lemmalab.witnesses.symbolic.algebra import linear_parts
from lemmalab.witnesses.symbolic.balls import Balls
from lemmalab.witnesses.symbolic.nodes import (
    QUANTIFIERS,
    Node,
    conjuncts,
    constant,
    schedule,
    substituted,
    variable,
)
from lemmalab.witnesses.symbolic.sympy_forms import sympy_of
from lemmalab.witnesses.symbolic.translation import NotScalar

_OCTAVES = (10**20, 10**30)
_CALLS = 20_000
_FAR, _CONSTANT = variable("far", "nat"), variable("constant")
"""The factor by which a course has gone out, and the common value of the open constants."""


def is_unbounded(headings: Sequence[Heading], trial: Trial, with_algebra: bool) -> bool | None:
    """Whether the need has no bound at the end of the course, or else whether the claim fails there."""
    claim = _claim_along(headings, trial)
    if claim is None:
        return None
    if trial.need is None:
        truths = {_far_out(claim, octaves) for octaves in _OCTAVES}
        return None if len(truths) > 1 or None in truths else truths == {False}
    parts = linear_parts(claim.gap, _CONSTANT) if claim.op in ("le", "lt") else None
    if parts is None:
        return None
    value, name = -parts[1] / parts[0], trial.need.name
    need = 1 / value if name.startswith("1/") else -value if name.startswith("-") else value
    found = _by_limit(need) if with_algebra else None
    return _by_balls(need) if found is None else found


def _claim_along(headings: Sequence[Heading], trial: Trial) -> Node | None:
    """In terms of `_FAR` and `_CONSTANT`. None if it is no such formula, or the hypotheses fail far out."""
    obligation, moved = trial.obligation, {heading.name for heading in headings}
    given = {key: value for key, value in trial.instance.items() if key not in moved}
    attempt = Attempt(replace(goal_of(obligation), given=given), Choices({}), _CALLS, None)
    if not attempt.is_grounded or not isinstance(attempt.claim, Node):
        return None
    values = {f"?{heading.name}": _node_of(heading) for heading in headings}
    values |= {f"?{name}": _CONSTANT for name in obligation.constants}
    # What stands for a variable here is its unknown itself only in the plain sorts of numbers.
    if any(
        attempt.valuation.values.get(name) is not attempt.choices.unknowns.get(f"?{name}") for name in moved
    ):
        return None
    claim, premise = substituted([attempt.claim, node_of_prop(attempt.premise)], values)
    if not claim.free <= {_FAR.name, _CONSTANT.name}:
        return None
    bounds = (part for part in conjuncts(premise) if part.free == {_FAR.name})
    return None if any(_far_out(part, _OCTAVES[0]) is False for part in bounds) else claim


def _node_of(heading: Heading) -> Node:
    if isinstance(heading.end, Fraction):
        return constant(heading.end) + constant(heading.start - heading.end) / _FAR
    return constant(heading.at(0)) * _FAR


def _far_out(node: Node, octaves: int) -> arb | bool | None:
    """None unless the value is rigorous."""
    if any(part.op in (*QUANTIFIERS, "undecided") for part in schedule([node], into_loops=True)):
        return None
    balls = Balls({_FAR: arb(2) ** fmpz(octaves)})
    try:
        value: arb | bool | None = balls.value(node) if node.free <= {_FAR.name} else None
    except (NoMethod, Undecided):
        return None
    return None if balls.tied or balls.junk else value


def _by_balls(need: Node) -> bool | None:
    nearer, farther = (_far_out(need, octaves) for octaves in _OCTAVES)
    if not (isinstance(nearer, arb) and isinstance(farther, arb)):
        return None
    margin = nearer + abs(nearer) / 100
    return True if farther > margin and nearer > 0 else False if farther <= margin else None


def _by_limit(need: Node) -> bool | None:
    far = sympy.Symbol("far", positive=True)
    try:
        with limited_sympy():
            limit = sympy.limit(sympy_of(need, {_FAR.name: far}).doit(), far, sympy.oo)
    except (NotScalar, NoMethod, Undecided, NotImplementedError, ValueError, TypeError):
        return None
    return True if limit is sympy.oo else False if limit.is_number and limit.is_real else None
