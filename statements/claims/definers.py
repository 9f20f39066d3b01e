"""Find the hypotheses that define a variable: v = e, ∀ x, p x ↔ …, or a recurrence.

Such a variable is solved for, not drawn, and the hypothesis then holds by construction. That is sound
only if no two equations cover the same argument, and every recursion goes to smaller indices.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import INT, NAT, PNAT, REAL, TYPE, Fin, MatrixOf, Pair
from lemmalab.statements.core.terms import ARROW, Apply, Lambda, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, sets

_UNKNOWN_SHIFT = 10**6
"""Of a call whose index cannot be compared with the one being defined. No cycle through it descends."""


class Pattern(NamedTuple):
    """The argument `stride`·variable + `shift`, or with no variable the number `shift`."""

    variable: Var | None
    stride: int = 1
    shift: int = 0


@dataclass(frozen=True)
class Equation:
    part: Term
    """The hypothesis, as it stands."""
    patterns: tuple[Pattern, ...]
    guards: tuple[Term, ...]
    value: Term
    is_exact: bool
    """An inequality is met with equality, but leaves room for other values."""

    @property
    def index(self) -> Pattern:
        return self.patterns[0] if self.patterns else Pattern(None, 0)


@dataclass
class Definer:
    equations: list[Equation] = field(default_factory=list)
    """Those for a single index come first, and overrule the others."""
    is_recursive: bool = False

    @property
    def is_optional(self) -> bool:
        return not all(equation.is_exact for equation in self.equations)


def definers_of(parts: Sequence[Term], variables: Sequence[Var]) -> dict[str, Definer]:
    """A later variable is defined by earlier ones where there is a choice."""
    known = {variable.name: variable for variable in variables if variable.sort != TYPE}
    order = {name: place for place, name in enumerate(known)}
    in_sorts = {name for variable in variables for name in variable.sort.free}
    offers = [
        (name, equation)
        for part in parts
        for name, equation in _equations(part, known)
        if name not in in_sorts or not equation.value.free or _is_parameter(name, equation, known)
    ]
    offers.sort(key=lambda offer: (not offer[1].is_exact, -offer[1].index.shift, -order[offer[0]]))
    found: dict[str, Definer] = {}
    used: set[Term] = set()
    for name, equation in offers:
        trial = {**found, name: Definer([*found.get(name, Definer()).equations, equation])}
        is_useful = equation.is_exact or name in equation.value.free
        is_new = equation.part not in used and all(
            _are_apart(equation, e) for e in trial[name].equations[:-1]
        )
        if is_useful and is_new and all(depth < 0 for depth in _cycles(trial, known).values()):
            found = trial
            used.add(equation.part)
    for name in _cycles(found, known):
        found[name].is_recursive = True
    for definer in found.values():
        definer.equations.sort(key=lambda equation: equation.index.variable is not None)
    return found


def _is_parameter(name: str, equation: Equation, known: Mapping[str, Var]) -> bool:
    """A function that the sort of a structure mentions may be defined by what does not rest on it."""
    sources = (known[other] for other in equation.value.free if other in known and other != name)
    return known[name].sort.is_a(ARROW) and not any(name in source.sort.free for source in sources)


def _equations(part: Term, known: Mapping[str, Var]) -> Iterator[tuple[str, Equation]]:
    claim, bound, guards = bare(part), dict[str, Var](), list[Term]()
    while claim.is_a(logic.FORALL, logic.IMPLIES):
        if claim.is_a(logic.IMPLIES):
            guards.append(claim.children[0])
            claim = bare(claim.children[1])
        else:
            function = as_lambda(claim.children[0])
            if function.variable.name in bound or any(function.variable.name in g.free for g in guards):
                return
            bound[function.variable.name], claim = function.variable, bare(function.body)
    if not claim.is_a(ar.EQ, logic.IFF, ar.LE):
        return
    for side, value in (claim.children, claim.children[::-1]):
        if bare(side).is_a(fn.member) and not guards and [bare(side).children[0]] == [*bound.values()]:
            members, (point,) = bare(side).children[1], bound.values()
            if isinstance(members, Var) and members.name in known and claim.is_a(logic.IFF):
                yield members.name, Equation(part, (), (), fn.set_of(point, value), True)
            continue
        head, arguments = _spine(side)
        if not isinstance(head, Var) or head.name in bound or head.name not in known:
            continue
        patterns = [_pattern(argument, bound) for argument in arguments]
        present = tuple(pattern for pattern in patterns if pattern is not None)
        named = sorted(pattern.variable.name for pattern in present if pattern.variable is not None)
        is_sequence = (
            bool(arguments) and arguments[0].sort == NAT and bool(present) and bool(present[0].variable)
        )
        is_matched = len(present) == len(patterns) and named == sorted(bound) and (arguments or not guards)
        if is_matched and _is_guarded_by_entries(arguments, guards, known):
            continue
        if is_matched and (is_sequence or not claim.is_a(ar.LE)):
            yield head.name, Equation(part, present, tuple(guards), value, not claim.is_a(ar.LE))


def _is_guarded_by_entries(
    arguments: Sequence[Term], guards: Sequence[Term], known: Mapping[str, Var]
) -> bool:
    """Like `q i = 0 → p i = 0` on a finite type, where the entries that it fixes are not known in advance."""
    sorts = [known[name].sort for guard in guards for name in guard.free if name in known]
    has_entries = any(sort.is_a(ARROW, MatrixOf) and REAL in sort.subterms() for sort in sorts)
    return has_entries and all(_is_finite(argument.sort) for argument in arguments)


def _is_finite(sort: Term) -> bool:
    if sort.is_a(Pair):
        return all(map(_is_finite, sort.children))
    return sort.is_a(Fin) or (isinstance(sort, Var) and not {"Fintype", "Finite"}.isdisjoint(sort.classes))


def _spine(term: Term) -> tuple[Term, list[Term]]:
    arguments: list[Term] = []
    while isinstance(term := bare(term), Apply):
        term, argument = term.children
        arguments.insert(0, bare(argument))
    return term, arguments


def _pattern(argument: Term, bound: Mapping[str, Var]) -> Pattern | None:
    if isinstance(argument, Var):
        return Pattern(argument) if argument.name in bound else None
    found = affine(argument) if argument.sort in (NAT, INT, PNAT) else None
    is_bound = found is not None and (found.variable is None or found.variable.name in bound)
    return found if found is not None and is_bound and found.shift >= 0 else None


def affine(term: Term) -> Pattern | None:
    term = bare(term)
    if isinstance(term, Var | Num):
        return Pattern(term) if isinstance(term, Var) else Pattern(None, 0, int(term.value))
    parts = [affine(side) for side in term.children] if term.is_a(ar.ADD, ar.SUBTRACT, ar.MULTIPLY) else []
    if not parts or parts[0] is None or parts[1] is None:
        return None
    first, second = parts[0], parts[1]
    if first.variable is None and not term.is_a(ar.SUBTRACT):
        first, second = second, first
    if second.variable is not None:
        return None
    if term.is_a(ar.MULTIPLY):
        is_plain = second.shift > 0 and first.shift >= 0
        return (
            Pattern(first.variable, first.stride * second.shift, first.shift * second.shift)
            if is_plain
            else None
        )
    if first.shift < 0:
        return None
    return first._replace(shift=first.shift + (second.shift if term.is_a(ar.ADD) else -second.shift))


def _are_apart(first: Equation, second: Equation) -> bool:
    """Or one is for a single index, where the other is then checked."""
    if not (first.patterns and second.patterns):
        return False
    a, b = first.index, second.index
    if (a.variable is None) != (b.variable is None):
        return True
    return any(
        (p.shift != q.shift if p.variable is None and q.variable is None else _never_meet(p, q))
        for p, q in zip(first.patterns, second.patterns, strict=False)
    )


def _never_meet(first: Pattern, second: Pattern) -> bool:
    if first.variable is not None and second.variable is not None:
        return first.stride == second.stride and (first.shift - second.shift) % first.stride != 0
    fixed, moving = (first, second) if first.variable is None else (second, first)
    return moving.variable is not None and moving.variable.sort != INT and fixed.shift < moving.shift


def _cycles(definers: Mapping[str, Definer], known: Mapping[str, Var]) -> dict[str, int]:
    """For each variable that depends on itself: the most by which the index rises on the way round."""
    rises: dict[tuple[str, str], int] = {}
    for name, definer in definers.items():
        for other in known[name].sort.free.keys() & definers.keys():
            rises[name, other] = _UNKNOWN_SHIFT
        for equation in definer.equations:
            hidden = {p.variable.name for p in equation.patterns if p.variable is not None}
            for source in (equation.value, *equation.guards):
                for other, rise in _calls(source, definers.keys() - hidden, equation.index, {}):
                    rises[name, other] = max(rise, rises.get((name, other), rise))
    for middle, start, end in product(definers, repeat=3):
        if (start, middle) in rises and (middle, end) in rises:
            rise = rises[start, middle] + rises[middle, end]
            rises[start, end] = max(rise, rises.get((start, end), rise))
    return {name: rises[name, name] for name in definers if (name, name) in rises}


def _calls(
    term: Term, names: set[str], index: Pattern, ceilings: Mapping[str, int | None]
) -> Iterator[tuple[str, int]]:
    """Each use of one of these variables, with how far its index can lie above the one being defined."""
    term = bare(term)
    if names.isdisjoint(term.free):
        return
    head, arguments = _spine(term)
    if isinstance(head, Var):
        if head.name in names:
            yield head.name, _rise(arguments[0], index, ceilings) if arguments else _UNKNOWN_SHIFT
        for argument in arguments:
            yield from _calls(argument, names, index, ceilings)
    elif isinstance(term, Lambda):
        yield from _calls(
            term.body, names - {term.variable.name}, index, {**ceilings, term.variable.name: None}
        )
    elif term.is_a(sets.SUM_OVER, sets.PRODUCT_OVER) and (over := bare(term.children[0])).is_a(sets.below):
        function = as_lambda(term.children[1])
        inner = {**ceilings, function.variable.name: _rise(over.children[0], index, ceilings) - 1}
        yield from _calls(over, names, index, ceilings)
        yield from _calls(function.body, names - {function.variable.name}, index, inner)
    else:
        for child in term.children:
            yield from _calls(child, names, index, ceilings)


def _is_share(argument: Term, index: Pattern) -> bool:
    """Like n / 2, (n + 1) / 2 or n - n / 2, which fall below the index once that passes their numerals."""
    if argument.sort != NAT or index.stride != 1:
        return False
    if argument.is_a(ar.SUBTRACT) and bare(argument.children[0]) == index.variable:
        taken = bare(argument.children[1])
        return taken.is_a(ar.QUOTIENT) and _is_share(taken, index)
    if not argument.is_a(ar.QUOTIENT) or not isinstance(divisor := bare(argument.children[1]), Num):
        return False
    top = affine(argument.children[0])
    is_plain = top is not None and top.variable == index.variable and 0 <= top.shift <= divisor.value
    return is_plain and top is not None and top.stride < divisor.value


def _rise(argument: Term, index: Pattern, ceilings: Mapping[str, int | None]) -> int:
    """With ℕ's subtraction it may be more at the first few indices, which are checked one by one."""
    if index.variable is not None and index.variable.name not in ceilings and _is_share(argument, index):
        return -1
    found = affine(argument) if argument.sort in (NAT, PNAT) else None
    if found is None or (found.variable is not None and found.stride != 1):
        return _UNKNOWN_SHIFT
    if found.variable is None:
        return found.shift - index.shift
    if found.variable.name in ceilings:
        ceiling = ceilings[found.variable.name]
        return _UNKNOWN_SHIFT if ceiling is None else ceiling + found.shift
    return found.shift - index.shift if found.variable == index.variable else _UNKNOWN_SHIFT
