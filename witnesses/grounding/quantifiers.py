"""∀ and ∃ over any carrier.

A finite one is written out. Any other gets a value in new variables, and the scalar formula that
results is decided. Where a meaning needs concrete values, they are sampled: a ∀ is then at best likely.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.deciding import decided
from lemmalab.witnesses.grounding.propositions import (
    Prop,
    all_of,
    both,
    deny,
    implies,
    leaning,
    likely,
    reasons,
    unknown,
)
from lemmalab.witnesses.grounding.run import Induction, NeedsValue, NoMeaning, current
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.nodes import Node, apply

Predicate: TypeAlias = Callable[[Any], Prop]

_SAMPLES = (60, 12, 5, 3)
"""By how many sampled quantifiers lie around this one, so that their product stays affordable."""
_SYMBOLIC_SAMPLES = 4
"""Each sample that still holds unknowns lengthens the claim that the search must solve."""


def exists(carrier: Carrier, predicate: Predicate) -> Prop:
    return deny(for_all(carrier, lambda value: deny(predicate(value))))


def for_all(carrier: Carrier, predicate: Predicate) -> Prop:
    if (own := carrier.every(predicate)) is not None:
        return own
    elements = carrier.elements()
    if elements is not None:
        current().spend(len(elements))
        return all_of(map(predicate, elements))
    if carrier.first_index is not None:
        return _for_all_indices(carrier, carrier.first_index, predicate)
    try:
        value, variables = carrier.generic()
    except NoMeaning:
        return _sampled(carrier, predicate)
    claim = _attempted(variables, lambda: implies(carrier.admits(value), predicate(value)))
    return _sampled(carrier, predicate) if claim is None else claim


def closed_over(variables: Sequence[Node], claim: Prop) -> Prop:
    """That the claim holds for all values of these variables. It is decided if it has no others."""
    if not isinstance(claim, Node) or claim.free.isdisjoint(variable.name for variable in variables):
        return claim
    for variable in reversed(variables):
        if variable.name in claim.free:
            claim = apply("forall", variable, claim)
    return decided(claim) if current().is_closed(claim) else claim


def _attempted(variables: Sequence[Node], body: Callable[[], Prop]) -> Prop | None:
    """None where sampling may do better."""
    try:
        claim = body()
    except NeedsValue as need:
        if need.names.isdisjoint(variable.name for variable in variables):
            raise
        return None
    claim = closed_over(variables, claim)
    is_stuck = isinstance(claim, Node) and current().is_closed(claim) and leaning(claim) is None
    return None if is_stuck else claim


def _for_all_indices(carrier: Carrier, first: int, predicate: Predicate) -> Prop:
    """One by one up to the horizon, and beyond it all at once, since every sequence has one formula there."""
    run = current()
    start = max(first, run.horizon)
    early = all_of(map(predicate, range(first, start)))
    if early is False:
        return False
    step = run.fresh("nat")
    later = _attempted([step], lambda: predicate(scalars.add(step, start)))
    if later is None:
        # A few samples show most failures, and an induction then spares the rest.
        later = _sampled(carrier, predicate, range(start, start + _SAMPLES[-1]))
        if leaning(later) and _follows_by_induction(start, predicate):
            later = predicate(start)
        elif later is not False:
            later = _sampled(carrier, predicate, range(start, start + _SAMPLES[0]))
    return both(early, later)


def _follows_by_induction(start: int, predicate: Predicate) -> bool:
    """Whether each step of the recurrences keeps it true, whatever the earlier terms are."""
    run = current()
    step = run.fresh("nat")
    induction = run.inductions[step] = Induction(start)
    try:
        claim = implies(predicate(scalars.add(step, start)), predicate(scalars.add(step, start + 1)))
        if not all(duty() for duty in induction.duties):
            return False
    except NeedsValue:
        return False
    if closed_over([step, *induction.variables], claim) is True:
        return True
    with suppress(NeedsValue, NoMethod):
        for invariant in _invariants(induction, start):
            now, later = (scalars.add(step, start + k) for k in (0, 1))
            stronger = implies(both(predicate(now), invariant(now)), both(predicate(later), invariant(later)))
            if invariant(start) is True and closed_over([step, *induction.variables], stronger) is True:
                return True
    return False


def _invariants(induction: Induction, start: int) -> list[Predicate]:
    """What a sequence of numbers may also keep to: one side of its first term, and of 0."""
    if len(induction.variables) != 1 or len(induction.sequences) != 1:
        return []
    [term] = induction.sequences

    def falls(index: Any) -> Prop:
        return scalars.at_most(term(index), term(start))

    def falls_to_zero(index: Any) -> Prop:
        return both(scalars.at_most(0, term(index)), falls(index))

    return [falls, falls_to_zero, lambda index: scalars.at_most(term(start), term(index))]


def _sampled(carrier: Carrier, predicate: Predicate, values: Sequence[Any] | None = None) -> Prop:
    run = current()
    count = min(_SAMPLES[min(run.depth, len(_SAMPLES) - 1)], run.sample_limit or _SAMPLES[0])
    values = run.samples(carrier, count) if values is None else values[:count]
    if not values:
        return unknown(f"a quantifier over {carrier.name} could not be decided")
    run.depth += 1
    try:
        return all_of(
            chain(_tried(values, predicate), [likely(f"a quantifier over {carrier.name} was sampled")])
        )
    finally:
        run.depth -= 1


def _tried(values: Sequence[Any], predicate: Predicate) -> Iterator[Prop]:
    """A few samples with no truth, such as far terms that grew too long, do not spoil the others."""
    run, symbolic, failures, passed = current(), 0, list[Prop](), 0
    for value in values:
        claim = predicate(value)
        if isinstance(claim, Node) and run.is_closed(claim) and leaning(claim) is None:
            failures.append(claim)
        else:
            passed += 1
            symbolic += isinstance(claim, Node) and not run.is_closed(claim)
            yield claim
        if max(symbolic, len(failures)) >= _SYMBOLIC_SAMPLES or (failures and run.sample_limit):
            break
    if len(failures) > passed:
        yield unknown(next(iter(reasons(failures[0])), "a quantifier could not be decided"))
