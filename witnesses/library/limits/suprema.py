"""Suprema and infima of sets and families, with Mathlib's junk values for the empty and the unbounded."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda, substitute
from lemmalab.statements.core.sorts import Pair
from lemmalab.statements.core.terms import App, Term, Var, bare
from lemmalab.statements.mathlib import bounds as notions, functions as fn, linear, sets as set_notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import Bindings, Code, compiled
from lemmalab.witnesses.grounding.meanings import form
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, deny, either, implies, node_of_prop
from lemmalab.witnesses.grounding.quantifiers import exists, for_all
from lemmalab.witnesses.grounding.run import NeedsValue, NoMeaning, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import (
    BOTTOM,
    EXTENDED_REALS,
    TOP,
    Extended,
    ExtendedNumbers,
)
from lemmalab.witnesses.library.carriers.filters import Function, Principal, filters
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import PROPOSITIONS, RATIONALS, REALS, Numbers, Truths
from lemmalab.witnesses.library.limits.convergence import is_bounded
from lemmalab.witnesses.library.limits.following import far_out, first_regular_index, need_values
from lemmalab.witnesses.library.limits.neighbourhoods import cofinite
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.asymptotics.maxima import least_upper_bound
from lemmalab.witnesses.symbolic.nodes import constant

_SCANNED = 300
"""Natural numbers that are tried in turn for the least member of a set."""
_WORK_PER_MAXIMUM = 400
_GUESSES, _HUGE, _TINY = 24, 10**9, Fraction(1, 10**7)


class Family(NamedTuple):
    """The values in the `carrier` that a function takes on a set. With no function, that set itself."""

    domain: Members
    function: Function | None
    carrier: Carrier

    def at(self, index: Any) -> Any:
        return index if self.function is None else self.function(index)

    def some(self, predicate: Callable[[Any], Prop]) -> Prop:
        return self.domain.some(lambda index: predicate(self.at(index)))


def _signed(value: Extended, side: int) -> Extended:
    return value if side > 0 else EXTENDED_REALS.negate(value)


def extreme(family: Family, side: int) -> Extended:
    """Of a family of numbers: its supremum in EReal, or for the side −1 its infimum."""
    domain, carrier = family.domain, family.carrier

    def height(index: Any) -> Extended:
        value = family.at(index)
        return _signed(
            value if isinstance(carrier, ExtendedNumbers) else Extended(carrier.number(value)), side
        )

    if family.function is None and domain.ends is not None and isinstance(carrier, Numbers):
        return _end(domain, carrier, side)
    if domain.candidates() is not None:
        return _signed(_largest((height(x), counts) for x, counts in domain.listed()), side)
    if family.function is None and side < 0 and (least := _least_member(domain)) is not None:
        return Extended(least)
    if isinstance(carrier, ExtendedNumbers):
        if certain(domain.some(lambda x: height(x).is_top)):
            return _signed(TOP, side)
        domain = domain.where(lambda x: height(x).is_finite)
    return _signed(_supremum(domain, lambda x: height(x).finite), side)


def _largest(entries: Iterator[tuple[Extended, Prop]]) -> Extended:
    def larger(first: Extended, second: Extended) -> Extended:
        if first.is_finite is True and second.is_finite is True:
            return Extended(scalars.maximum(first.finite, second.finite))
        return EXTENDED_REALS.maximum(first, second)

    return reduce(larger, (EXTENDED_REALS.choose(counts, x, BOTTOM) for x, counts in entries), BOTTOM)


def _end(members: Members, carrier: Numbers, side: int) -> Extended:
    assert members.ends is not None
    low, high, has_low, has_high = members.ends
    low, has_low = (carrier.lowest, True) if low is None else (low, has_low)
    in_order = scalars.at_most if has_low and has_high else scalars.below
    is_inhabited = low is None or high is None or in_order(low, high)
    end = high if side > 0 else low
    return EXTENDED_REALS.choose(
        is_inhabited, _signed(TOP, side) if end is None else Extended(end), _signed(BOTTOM, side)
    )


def _least_member(members: Members) -> int | None:
    first = members.carrier.first_index
    for number in () if first is None else range(first, _SCANNED):
        if certain(members(number)):
            return number
    return None


def _supremum(domain: Members, height: Callable[[Any], Scalar]) -> Extended:
    try:
        return _of_one_variable(domain, height)
    except NoMethod:
        found = _by_questions(domain, height)
        if found is None:
            raise
        return found


def _of_one_variable(domain: Members, height: Callable[[Any], Scalar]) -> Extended:
    points, run = domain.carrier, current()
    if points.involves(RATIONALS) or len(points.kinds()) != 1:
        raise NoMethod(f"a supremum over {points.name} is out of reach")
    unknown = run.fresh(points.kinds()[0])
    early = range(points.underlying().first_index or 0, first_regular_index() if unknown.kind == "nat" else 0)
    point = points.assembled(iter([scalars.add(unknown, early.stop)]))
    try:
        with far_out():
            inside, value = node_of_prop(both(points.admits(point), domain(point))), constant(height(point))
    except NeedsValue as need:
        if unknown.name not in need.names:
            raise
        raise NoMethod("a supremum is taken of what has no formula") from None
    need_values(inside, value, but=unknown)
    run.spend(_WORK_PER_MAXIMUM)
    limit = least_upper_bound(value, inside, unknown)
    rest = (
        Extended(scalars.plain(limit.value))
        if limit.value is not None
        else TOP
        if limit.direction > 0
        else BOTTOM
    )
    first = [points.assembled(iter([k])) for k in early]
    counts = [both(points.admits(x), domain(x)) for x in first]
    return _largest(
        iter(
            [
                *((Extended(height(x)), c) for x, c in zip(first, counts, strict=True) if c is not False),
                (rest, True),
            ]
        )
    )


def _by_questions(domain: Members, height: Callable[[Any], Scalar]) -> Extended | None:
    """A short fraction, found by asking what the values exceed, that is then shown to be the supremum."""

    def exceeds(level: Scalar) -> Prop:
        return domain.some(lambda x: scalars.below(level, height(x)))

    def is_least(level: Scalar) -> bool:
        if not certain(exceeds(scalars.subtract(level, _TINY))):
            return False
        is_met = domain.some(lambda x: scalars.at_most(level, height(x)))
        return is_met is True or certain(
            for_all(REALS, lambda t: implies(scalars.below(t, level), exceeds(t)))
        )

    with suppress(Undecided):
        if not certain(domain.some(lambda _: True)):
            return BOTTOM
        if certain(exceeds(_HUGE)):
            return TOP if certain(for_all(REALS, exceeds)) else None
        # The mediants of the Stern–Brocot tree, on the side of 0 where it lies.
        side = 1 if certain(exceeds(0)) else -1
        if side < 0 and is_least(0):
            return Extended(0)
        inner, outer = (0, 1), (side, 0)
        for _ in range(_GUESSES):
            middle = inner[0] + outer[0], inner[1] + outer[1]
            level = scalars.plain(Fraction(*middle))
            is_exceeded = certain(exceeds(level))
            if not is_exceeded and is_least(level):
                return Extended(level)
            inner, outer = (middle, outer) if is_exceeded == (side > 0) else (inner, middle)
    return None


def in_carrier(value: Extended, carrier: Carrier, what: str) -> Any:
    """ℝ, ℤ, ℕ and ℝ≥0 have 0 where EReal has an infinity."""
    if isinstance(carrier, ExtendedNumbers):
        return (
            value
            if carrier.has_bottom
            else carrier.choose(value.is_bottom, Extended(0), value._replace(is_bottom=False))
        )
    if value.is_finite is False:
        current().junk(f"the {what} of what is empty or unbounded is 0")
    return value.real


def _is_conditionally_complete(carrier: Carrier) -> bool:
    return isinstance(carrier, Numbers) and carrier is not RATIONALS and not carrier.lowest


def bound(family: Family, side: int) -> Any:
    """`sSup`, or for the side −1 `sInf`."""
    carrier, domain = family.carrier, family.domain
    if isinstance(carrier, ExtendedNumbers) or _is_conditionally_complete(carrier):
        return in_carrier(extreme(family, side), carrier, "supremum" if side > 0 else "infimum")
    if type(carrier) is Functions:
        return lambda x: bound(Family(domain, lambda i: family.at(i)(x), carrier.target), side)
    if domain.candidates() is None and isinstance(carrier, Truths):
        return (domain.some if side > 0 else domain.every)(family.at)
    if domain.candidates() is None and isinstance(carrier, Sets):
        return Members(
            carrier.points, lambda x: bound(Family(domain, lambda i: family.at(i)(x), PROPOSITIONS), side)
        )
    if domain.candidates() is None:
        values = [(value, family.some(partial(carrier.equal, value))) for value in carrier.listed()]
    else:
        values = [(family.at(x), counts) for x, counts in domain.listed()]
    # Only a complete lattice has both ends.
    start, pick = [(carrier.top(), carrier.minimum), (carrier.bottom(), carrier.maximum)][side > 0]
    return reduce(pick, (carrier.choose(counts, value, start) for value, counts in values), start)


def _in_order(carrier: Carrier, side: int) -> Callable[[Any, Any], Prop]:
    return carrier.at_most if side > 0 else lambda first, second: carrier.at_most(second, first)


def _is_bound(family: Family, side: int, value: Any) -> Prop:
    in_order = _in_order(family.carrier, side)
    return family.domain.every(lambda x: in_order(family.at(x), value))


def has_bound(family: Family, side: int) -> Prop:
    carrier, domain = family.carrier, family.domain
    with suppress(NoMeaning):
        if carrier.size != 0 and (carrier.top() if side > 0 else carrier.bottom()) is not None:
            return True
    if isinstance(carrier, Numbers):
        if domain.candidates() is not None:
            return True
        if isinstance(domain.carrier, Numbers) and domain.carrier.is_whole:
            far = filters(domain.carrier).minimum(cofinite(domain.carrier), Principal(domain))
            return is_bounded(family.at, far, [side])
        with suppress(NoMethod, Undecided):
            return deny(_signed(extreme(family, side), side).is_top)
    return exists(carrier, partial(_is_bound, family, side))


def is_best_bound(family: Family, side: int, value: Any) -> Prop:
    """`IsLUB`, or for the side −1 `IsGLB`."""
    carrier = family.carrier
    if isinstance(carrier, ExtendedNumbers):
        return carrier.equal(bound(family, side), value)
    if isinstance(carrier, Numbers):
        with suppress(NoMethod, Undecided):
            found = extreme(family, side)
            is_lowest = side > 0 and carrier.lowest is not None and scalars.equal(value, carrier.lowest)
            return either(EXTENDED_REALS.equal(found, Extended(value)), both(found.is_bottom, is_lowest))
    in_order, is_bound = _in_order(carrier, side), _is_bound(family, side, value)
    return is_bound is not False and both(
        is_bound,
        for_all(carrier, lambda other: implies(_is_bound(family, side, other), in_order(value, other))),
    )


def _parametrised(members: Term) -> tuple[Term, Term] | None:
    """A function and a set of which this is the image."""
    members = bare(members)
    if members.is_a(set_notions.image):
        return members.children[0], members.children[1]
    if members.is_a(set_notions.values_of):
        return members.children[0], set_notions.everything(members.children[0].sort.children[0])
    if not members.is_a(fn.SET):
        return None
    builder = as_lambda(members.children[0])
    value, bound_variables, conditions, pending = builder.variable, list[Var](), list[Term](), [builder.body]
    while pending:
        part = bare(pending.pop())
        if part.is_a(logic.AND):
            pending += reversed(part.children)
        elif part.is_a(logic.EXISTS) and _is_new(
            inner := as_lambda(part.children[0]), builder, bound_variables
        ):
            bound_variables.append(inner.variable)
            pending.append(inner.body)
        else:
            conditions.append(part)
    sides = ((c, bare(a), b) for c in conditions if c.is_a(ar.EQ) for a, b in (c.children, c.children[::-1]))
    found = next(((c, b) for c, a, b in sides if a == value and value.name not in b.free), None)
    if found is None or not bound_variables:
        return None
    rest = [substitute(c, {value.name: found[1]}) for c in conditions if c is not found[0]]
    point, parts = _as_one(bound_variables)
    condition = logic.And(*rest) if rest else logic.TRUE
    return logic.lam(point, substitute(found[1], parts)), fn.set_of(point, substitute(condition, parts))


def _is_new(inner: Any, builder: Any, earlier: list[Var]) -> bool:
    """Whether the variable can be brought to the front without meeting another."""
    names = {builder.variable.name, *(variable.name for variable in earlier)}
    return inner.variable.name not in names | builder.free.keys() and names.isdisjoint(
        inner.variable.sort.free
    )


def _as_one(variables: list[Var]) -> tuple[Var, dict[str, Term]]:
    """One variable for them all, and each as a part of it."""
    if len(variables) == 1:
        return variables[0], {}
    sort = reduce(lambda rest, variable: Pair(variable.sort, rest), variables[-2::-1], variables[-1].sort)
    point = Var(", ".join(variable.name for variable in variables), sort)
    parts: dict[str, Term] = {}
    rest: Term = point
    for variable in variables[:-1]:
        parts[variable.name], rest = linear.first(rest), linear.second(rest)
    return point, {**parts, variables[-1].name: rest}


def _over(function: Term | None, domain: Term, sort: Term, action: Callable[..., Any], *others: Term) -> Code:
    codes = [compiled(term) for term in (domain, sort, *others)]
    value, names = (
        None if function is None else compiled(function),
        (*domain.free, *(() if function is None else function.free)),
    )

    def result(bindings: Bindings) -> Any:
        # Sequences set the horizon as they get their values.
        for name in names:
            bindings[name]
        members, carrier, *rest = (code(bindings) for code in codes)
        return action(Family(members, value and value(bindings), carrier), *rest)

    return result


def _register(action: Callable[..., Any], upper: Any, lower: Any) -> None:
    @form(upper, lower)
    def _of_set(term: App) -> Code:
        members, *others = term.arguments
        function, domain = _parametrised(members) or (None, members)
        side = 1 if term.is_a(upper) else -1
        return _over(function, domain, members.sort.children[0], lambda f, *x: action(f, side, *x), *others)


_register(bound, notions.sSup, notions.sInf)
_register(has_bound, notions.BddAbove, notions.BddBelow)
_register(is_best_bound, notions.IsLUB, notions.IsGLB)


@form(notions.iSup, notions.iInf)
def _indexed(term: App) -> Code:
    function, side = term.arguments[0], 1 if term.is_a(notions.iSup) else -1
    domain = set_notions.everything(function.sort.children[0])
    return _over(function, domain, term.sort, lambda family: bound(family, side))
