"""Decide a scalar formula that has quantifiers and no other unknowns."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import arb

from lemmalab.witnesses.grounding.propositions import (
    Prop,
    deny,
    is_leaning,
    likely,
    reasons,
    unknown,
)
from lemmalab.witnesses.grounding.relaxing import Relaxation
from lemmalab.witnesses.grounding.run import ESTIMATE, current
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import as_fraction
from lemmalab.witnesses.symbolic.asymptotics.maxima import is_ever_met
from lemmalab.witnesses.symbolic.nodes import (
    Node,
    apply,
    conjunction,
    conjuncts,
    constant,
    negation,
    schedule,
    substituted,
    variable,
    variables_in,
)
from lemmalab.witnesses.symbolic.proving import quantified_truth
from lemmalab.witnesses.symbolic.satisfying import satisfaction

Argument: TypeAlias = Callable[[Node], bool | None]
ARGUMENTS: list[Argument] = []
"""Further ways to decide a closed formula that begins with ∃ and has a ∀ inside, such as by a limit."""

_LARGEST_ENCLOSED = 2**2000
_WORK_PER_QUESTION = 1500
"""A question costs about as much time as so many calls."""
_GENEROUS = (10**3, 10**9, Fraction(1, 10**3), Fraction(1, 10**9), -(10**9))
"""An ∃ before a ∀ is most often a bound or a threshold, which any value far enough out serves."""


def decided(claim: Node) -> Prop:
    """Of a claim that begins with ∀."""
    run = current()
    run.spend(_WORK_PER_QUESTION)
    breach = negation(claim)
    if claim.free:
        # Its enclosures become unknowns within their errors, so that only "no breach" is conclusive.
        is_met = False if _can_be_met(conjunction([breach, *map(_within, claim.free)])) is False else None
    else:
        is_met = _can_be_met(breach)
    if is_met is False and any(ESTIMATE in run.enclosures[name].origin.methods for name in claim.free):
        return likely(ESTIMATE)
    if is_met is not None:
        return not is_met
    run.leave_open()
    if (stuck := _stuck_part(claim)) is not None:
        return unknown(reasons(stuck)[0])
    if claim.free:
        return unknown("a quantifier over approximate values could not be decided")
    return _leaning_of(breach)


def _within(name: str) -> Node:
    ball, unknown_value = current().enclosures[name].ball, variable(name)
    if not abs(ball) < _LARGEST_ENCLOSED:
        raise Undecided("a number is too large to be quantified around")
    # Widened a little, so that no end is too small to write out.
    widened = ball + arb(0, 1) / _LARGEST_ENCLOSED
    low, high = as_fraction(widened.lower().fmpq()), as_fraction(widened.upper().fmpq())
    return apply("and", apply("le", low, unknown_value), apply("le", unknown_value, high))


def _stuck_part(claim: Node) -> Node | None:
    parts = schedule([claim], is_leaning, into_loops=True)
    return next((part for part in parts if part.op == "undecided"), None)


def _leaning_of(breach: Node) -> Prop:
    """No screening meets an equation, so there it is no evidence that nothing was found."""
    relaxation = Relaxation(breach, is_hopeful=True)
    has_equation = any(part.op == "eq" and part.free for part in conjuncts(relaxation.formula))
    is_met = _satisfied(relaxation.formula)
    if is_met is False or (is_met is None and relaxation.is_exact and not has_equation):
        return likely("a ∀ was screened in floats")
    if is_met and not relaxation.has_instances:
        return deny(likely("an inner quantifier was sampled"))
    return unknown("a quantifier could not be decided")


def _satisfied(condition: Node) -> bool | None:
    try:
        return satisfaction(condition).is_met
    except (NoMethod, Undecided):
        return None


@lru_cache(maxsize=4096)
def _can_be_met(claim: Node) -> bool | None:
    relaxation = Relaxation(claim)
    is_met = _satisfied(relaxation.formula)
    if is_met is None and relaxation.is_exact and _is_about_one_index(claim):
        return is_ever_met(claim.args[1], claim.args[0])
    if relaxation.is_exact or is_met is False:
        return is_met
    if claim.free:
        return None
    if (truth := quantified_truth(claim)) is not None:
        return truth
    if not relaxation.outermost:
        return _holds(claim)
    if any(_holds(_at(claim, point)) for point in _guesses(relaxation, is_met)):
        return True
    return next((found for argument in ARGUMENTS if (found := argument(claim)) is not None), None)


def _is_about_one_index(claim: Node) -> bool:
    is_simple = claim.op == "exists" and not claim.free and claim.args[1].is_plain
    return is_simple and claim.args[0].kind == "nat"


def _guesses(relaxation: Relaxation, is_met: bool | None) -> Iterator[Mapping[str, Node]]:
    present = {unknown.name for unknown in variables_in(relaxation.formula)}
    for point in satisfaction(relaxation.formula).points if is_met else ():
        yield {x.name: point[x.name] if x.name in present else constant(0) for x in relaxation.outermost}
    for value in _GENEROUS:
        if all(
            x.kind == "real" or (value > 1 or (x.kind == "int" and value < 0)) for x in relaxation.outermost
        ):
            yield {x.name: constant(value) for x in relaxation.outermost}


def _at(claim: Node, point: Mapping[str, Node]) -> Node:
    """With these values for its outermost ∃ variables."""
    if claim.op == "exists" and claim.args[0].name in point:
        name = claim.args[0].name
        return _at(substituted([claim.args[1]], {name: point[name]})[0], point)
    if claim.op in ("and", "or"):
        return apply(claim.op, *(_at(part, point) for part in claim.args))
    return claim


def _holds(claim: Node) -> bool | None:
    """Of a closed claim whose outermost quantifiers are ∀."""
    if claim.op in ("and", "or"):
        decisive, first = claim.op == "or", _holds(claim.args[0])
        second = first if first is decisive else _holds(claim.args[1])
        return decisive if decisive in (first, second) else None if None in (first, second) else not decisive
    if claim.op == "forall" and not is_leaning(claim):
        is_broken = _can_be_met(negation(claim))
        return None if is_broken is None else not is_broken
    relaxation = Relaxation(claim)
    return _satisfied(relaxation.formula) if relaxation.is_exact else None
