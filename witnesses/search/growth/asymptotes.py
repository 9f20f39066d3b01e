"""Look beyond the end of a walk: by the limit of the formula, or at sizes that only balls can hold.

log log x has reached only 4 at x = 10³², and log x ≤ C·xᵃ with a tiny a needs ever more of C up to there.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from flint import arb, fmpz

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.grounding.propositions import node_of_prop
from lemmalab.witnesses.grounding.run import Rules
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.search.grounded.attempts import Attempt
from lemmalab.witnesses.search.growth.courses import Heading
from lemmalab.witnesses.symbolic.algebra import linear_parts
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls
from lemmalab.witnesses.symbolic.asymptotics.germs import Germs
from lemmalab.witnesses.symbolic.asymptotics.limits import along, direction, truth
from lemmalab.witnesses.symbolic.asymptotics.signs import TooManyCases
from lemmalab.witnesses.symbolic.nodes import (
    QUANTIFIERS,
    Node,
    conjunction,
    conjuncts,
    constant,
    schedule,
    substituted,
    variable,
)

_OCTAVES = (10**20, 10**30)
_CALLS = 20_000
_CONSTANT = variable("constant")
"""The common value of the open constants."""
_FAR = "far"
"""The factor by which a course has gone out."""


def is_unbounded(headings: Sequence[Heading], start: Trial) -> bool | None:
    """Whether the need has no bound at the end of the course, or else whether the claim fails there."""
    found = _along(headings, start)
    if found is None:
        return None
    far, claim = found
    if start.need is None:
        truths = _answers(far, claim, truth) or {_far_out(claim, far, octaves) for octaves in _OCTAVES}
        return True if False in truths and None not in truths else False if truths == {True} else None
    parts = linear_parts(claim.gap, _CONSTANT) if claim.op in ("le", "lt") else None
    if parts is None:
        return None
    value, name = -parts[1] / parts[0], start.need.name
    need = 1 / value if name.startswith("1/") else -value if name.startswith("-") else value
    directions = _answers(far, need, direction)
    return 1 in directions if directions else _by_balls(need, far)


def _along(headings: Sequence[Heading], start: Trial) -> tuple[Node, Node] | None:
    """The factor, and the claim in terms of it. None if it is no such formula, or a hypothesis may fail."""
    obligation, moved = start.obligation, {heading.name for heading in headings}
    given = {key: value for key, value in start.instance.items() if key not in moved}
    attempt = Attempt(replace(goal_of(obligation), given=given), Choices({}), _CALLS, Rules())
    unknowns = [attempt.choices.unknowns.get(f"?{name}") for name in moved]
    # Only a plain number is its own unknown.
    if not attempt.is_grounded or any(attempt.valuation.values.get(name) not in unknowns for name in moved):
        return None
    far = variable(_FAR, "nat" if attempt.run.whole_unknowns & {f"?{name}" for name in moved} else "real")
    values = {f"?{h.name}": _node_of(h, far, is_alone=len(headings) == 1) for h in headings}
    values |= {f"?{name}": _CONSTANT for name in obligation.constants}
    claim, premise = substituted(map(node_of_prop, (attempt.claim, attempt.premise)), values)
    bounds = conjunction(part for part in conjuncts(premise) if part.free == {_FAR})
    is_admissible = not bounds.free or _answers(far, bounds, truth) == {True}
    return (far, claim) if is_admissible and claim.free <= {_FAR, _CONSTANT.name} else None


def _node_of(heading: Heading, far: Node, *, is_alone: bool) -> Node:
    if isinstance(heading.end, Fraction):
        return constant(heading.end) + constant(heading.start - heading.end) / far
    return (far if heading.end > 0 else -far) if is_alone else constant(heading.at(0)) * far


def _is_formula(node: Node, far: Node) -> bool:
    parts = schedule([node], into_loops=True)
    return node.free <= {far.name} and not any(part.op in (*QUANTIFIERS, "undecided") for part in parts)


def _answers(far: Node, node: Node, question: Callable[[Germs, Node], Any]) -> set[Any]:
    """Those along subsequences that leave nothing out, or none."""
    with suppress(TooManyCases, NoMethod, Undecided):
        found = [case.answer for case in along(far, node, question)] if _is_formula(node, far) else []
        if not any(strands.failure for strands in found):
            return {answer for strands in found for answer in strands.answers}
    return set()


def _far_out(node: Node, far: Node, octaves: int) -> Any:
    """A ball or a truth, and None unless it is rigorous."""
    balls = Balls({far: arb(2) ** fmpz(octaves)})
    with suppress(NoMethod, Undecided):
        value = balls.value(node) if _is_formula(node, far) else None
        return None if balls.tied or balls.junk else value
    return None


def _by_balls(need: Node, far: Node) -> bool | None:
    nearer, farther = (_far_out(need, far, octaves) for octaves in _OCTAVES)
    if nearer is None or farther is None:
        return None
    margin = nearer + abs(nearer) / 100
    return True if farther > margin and nearer > 0 else False if farther <= margin else None
