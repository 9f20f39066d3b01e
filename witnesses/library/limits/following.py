"""Follow a number or a claim along a path: by its expansion at ∞, and else by a few far terms.

Far terms are evidence only. What rests on them is `likely`, and so never refutes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import Prop, all_of, implies, node_of_prop, unknown
from lemmalab.witnesses.grounding.recurrences import MARGIN
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.filters import Path
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.asymptotics import limits
from lemmalab.witnesses.symbolic.asymptotics.signs import RIPPLE, Case, TooManyCases
from lemmalab.witnesses.symbolic.nodes import Node, constant, steps

_T = TypeVar("_T")
Measure: TypeAlias = Callable[[Any], Scalar]

_WORK_PER_CASE, _WORK_PER_STEP, WORK_OF_GIVING_UP = 50, 3, 8000
_LARGEST = 1e150
_FAR_TIMES = (16, 32, 64, 128, 256)


class Outcome(NamedTuple, Generic[_T]):
    """Under the `condition`, the answers along some subsequences: all, unless there is a `failure`."""

    condition: Prop
    answers: Sequence[_T]
    failure: str = ""


@contextmanager
def far_out() -> Iterator[None]:
    run = current()
    before, run.is_far = run.is_far, True
    try:
        yield
    finally:
        run.is_far = before


def first_regular_index() -> int:
    """From here on every sequence follows one formula, also where a few earlier terms are asked for."""
    return current().horizon + 2 * MARGIN


def condition_of(case: Case[Any]) -> Prop:
    run = current()
    run.spend(_WORK_PER_CASE + _WORK_PER_STEP * case.work)
    run.enclosures |= case.enclosures
    return all_of(
        scalars.below(0, sign * node) if sign else scalars.equal(node, 0)
        for node, sign in case.assumed.items()
    )


def need_values(*nodes: Node, but: Node) -> None:
    """With values for its parameters, a formula that could not be followed may yet be."""
    names = frozenset[str]().union(*(node.free for node in nodes)) - {but.name} - current().enclosures.keys()
    if names := frozenset(name for name in names if name[0] != RIPPLE):
        raise NeedsValue(names)


def followed(path: Path, formula: Callable[[Any], Node], question: limits.Question[_T]) -> list[Outcome[_T]]:
    """Exactly one outcome applies."""
    run = current()
    unknown_time = run.fresh("nat" if path.kind == "nat" else "real")
    time = scalars.add(unknown_time, first_regular_index()) if path.kind == "nat" else unknown_time
    try:
        with far_out():
            inside = path.inside(time)
            if inside is False:
                return [Outcome(True, ())]
            node, where = formula(path.point(time)), node_of_prop(inside)
    except NeedsValue as need:
        if unknown_time.name not in need.names:
            raise
        return [Outcome(True, (), "a sequence has no formula that can be followed to ∞")]
    run.spend(len(steps(node)))
    try:
        found = limits.along(unknown_time, node, question, where, run.facts)
    except TooManyCases:
        run.spend(WORK_OF_GIVING_UP)
        need_values(node, where, but=unknown_time)
        raise NoMethod("a limit has too many cases") from None
    outcomes = [Outcome(condition_of(case), *case.answer) for case in found]
    outcomes = [outcome for outcome in outcomes if outcome.condition is not False]
    if any(outcome.failure for outcome in outcomes):
        need_values(node, where, but=unknown_time)
    return outcomes


def numbers_along(path: Path, measure: Measure, question: limits.Question[_T]) -> list[Outcome[_T]]:
    return followed(path, lambda point: constant(measure(point)), question)


def always(
    outcomes: Sequence[Outcome[_T]], test: Callable[[_T], Prop], evidence: Callable[[], Prop | None]
) -> Prop:
    """That every answer passes. Where some are missing, the `evidence` stands in for them."""

    def verdicts(outcome: Outcome[_T]) -> Iterator[Prop]:
        yield from map(test, outcome.answers)
        if outcome.failure:
            found = evidence()
            yield unknown(outcome.failure) if found is None else found

    return all_of(implies(outcome.condition, all_of(verdicts(outcome))) for outcome in outcomes)


def far_values(path: Path, measure: Measure) -> list[tuple[float, float]]:
    """The least and the greatest of a few neighbouring values, at times that double."""
    found = []
    for time in _FAR_TIMES:
        try:
            times = [time + k for k in range(3) if path.inside(time + k) is True]
            values = [float(scalars.quantity(measure(path.point(t)))) for t in times]
        except (NoMethod, Undecided):
            break
        if not all(abs(value) < _LARGEST for value in values):
            break
        found += [(min(values), max(values))] if values else []
    return found if len(found) >= 3 else []
