"""The shapes of a sequence: a few free terms, and then a formula."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from lemmalab.statements.core import logic
from lemmalab.statements.core.definitions import with_contents
from lemmalab.statements.core.sorts import NAT, PNAT
from lemmalab.statements.core.terms import ARROW, App, Term
from lemmalab.statements.mathlib import bounds, filters, limits
from lemmalab.witnesses.domains.choices import Choices, Pick
from lemmalab.witnesses.domains.domain import coordinate_kinds, shape
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.meanings import expansion_of
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.library.carriers.extended import Extended, ExtendedNumbers
from lemmalab.witnesses.library.carriers.functions import Function, Functions, Prefixed
from lemmalab.witnesses.library.carriers.numbers import RATIONALS, REALS, Numbers
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic.asymptotics.sparse import is_square
from lemmalab.witnesses.symbolic.nodes import Node, apply, constant

Profile = Callable[[Scalar], Scalar]

_LENGTH, SLACK, _KIND = "length of the sequences", "terms with slack", " goes on"
"""The names of picks."""
IRREGULAR = "sparse spikes and slow waves"
_WEIGHT_OF_KINDS = 0.55
_LENGTHS = (2, 0, 4, 1, 7)
"""All the sequences of a statement share it. Two free terms already show most slips of an index."""
_LENGTHS_FOR_LIMITS = (0, 2, 4)
_HALF = Fraction(1, 2)
_EXPONENTS: Sequence[Rational] = (-1, -_HALF, 0, 1, -2)
_SIZES, _SHIFTS = (1, -1, _HALF, 3, None), (0, 1, -1, None)
"""Of a tail in a statement about limits, where None is an unknown. Numbers rule a tail out at once."""
_FAR_REACHING = (
    *(limits.Summable, limits.HasSum, limits.tsum, limits.Multipliable, limits.HasProd, limits.tprod),
    *(limits.CauchySeq, filters.atTop, filters.cofinite, bounds.BddAbove, bounds.BddBelow),
    *(bounds.iSup, bounds.iInf, bounds.sSup, bounds.sInf, bounds.IsLUB, bounds.IsGLB),
)


def _power(exponent: Rational) -> Profile:
    return lambda n: scalars.power(scalars.add(n, 1), exponent)


def _geometric(ratio: Scalar) -> Profile:
    return partial(scalars.power, ratio)


def _logarithm(exponent: int) -> Profile:
    return lambda n: scalars.power(scalars.operation("log", scalars.add(n, 3)), exponent)


def _times(first: Profile, second: Profile) -> Profile:
    return lambda n: scalars.multiply(first(n), second(n))


def _square(index: Scalar) -> Scalar:
    return scalars.power(index, 2)


def _parity(index: Scalar) -> Scalar:
    return scalars.remainder(index, 2)


def _zigzag(index: Scalar) -> Scalar:
    """Positive, and neither rising nor falling."""
    return scalars.add(scalars.power(-1, index), 2)


def _at_squares(index: Scalar) -> Scalar:
    """1 where the next number is a square, and else 0."""
    if isinstance(index, Node):
        return apply("if", is_square(constant(scalars.add(index, 1))), 1, 0)
    return int(math.isqrt(int(index) + 1) ** 2 == index + 1)


def _slow_wave(index: Scalar) -> Scalar:
    """Its steps tend to 0, and neither it nor its means have a limit."""
    return scalars.operation("sin", scalars.operation("log", scalars.add(index, 1)))


_SIGNS = _geometric(-1)
_RATIONAL_PROFILES: Sequence[Profile | None] = (
    *(_power(-1), None, _power(1), _SIGNS, _power(-2), _times(_SIGNS, _power(-1)), _zigzag, _parity),
    *(
        _geometric(2),
        _square,
        _times(_SIGNS, _power(1)),
        _times(_zigzag, _power(-1)),
        _times(_parity, _power(1)),
    ),
)
"""None is geometric, with a ratio that is chosen apart."""
_REAL_PROFILES = (
    *_RATIONAL_PROFILES[:5],
    _power(-_HALF),
    *_RATIONAL_PROFILES[5:7],
    *(_power(_HALF), _times(_SIGNS, _power(-_HALF))),
    *_RATIONAL_PROFILES[7:],
    *(_logarithm(1), _logarithm(-1), _times(_power(-1), _logarithm(-1)), _power(-3 * _HALF)),
)
"""On both sides of the thresholds of convergence, of summability and of square summability."""
_IRREGULAR_PROFILES = (_times(_at_squares, _power(-1)), _at_squares, _slow_wave)
"""Sparse spikes and ever longer swings, which only a statement about limits can tell from the others."""
_WHOLE_PROFILES: Sequence[Profile] = (lambda n: n, _geometric(2), _square, _parity)


@lru_cache(maxsize=256)
def speaks_of_limits(goal: Goal | None) -> bool:
    """Whether it looks at all the terms of a sequence at once, so that the tails matter most."""
    terms = [] if goal is None else [goal.claim, *(part for _, part in goal.parts)]
    terms = with_contents(*terms)
    return any(map(_reaches_far, (part for term in terms for part in term.subterms())))


def has_sequence(goal: Goal) -> bool:
    return any(v.sort.is_a(ARROW) and v.sort.children[0] in (NAT, PNAT) for v in goal.variables)


def tails_first(picks: Iterable[Pick]) -> list[Pick]:
    """Without those that add first terms, and with the kinds of tail made cheap."""
    kept = (pick for pick in picks if pick.name not in (_LENGTH, SLACK))
    return [replace(pick, weight=_WEIGHT_OF_KINDS) if pick.name.endswith(_KIND) else pick for pick in kept]


def _reaches_far(term: Term) -> bool:
    is_idiom = (
        isinstance(term, App) and term.is_a(logic.EXISTS, logic.FORALL) and expansion_of(term) is not None
    )
    return is_idiom or term.is_a(*_FAR_REACHING)


def sequence_shape(carrier: Functions, choices: Choices, name: str) -> Prefixed:
    choices.shapes.add("sequences of a few free terms, then constant, geometric, power-like or alternating")
    target, is_far = carrier.target, speaks_of_limits(choices.goal)
    length = choices.size(_LENGTH, _LENGTHS_FOR_LIMITS if is_far else _LENGTHS)
    first = [shape(target, choices, f"{name}({place})") for place in range(length)]
    return Prefixed(carrier, first, _tail(target, choices, name, is_far=is_far))


def falling_entries(carrier: Functions, choices: Choices, name: str) -> Function:
    """Of a vector that is too long for each entry to be an unknown."""
    choices.shapes.add(f"{carrier.source.size} entries that follow a power")
    choices.is_extra = True
    profile = _power(choices.option(name + _KIND, _EXPONENTS))
    size = choices.real(f"{name} later")
    return carrier.tabulated(scalars.multiply(size, profile(index)) for index in carrier.source.listed())


def _tail(target: Carrier, choices: Choices, name: str, *, is_far: bool) -> Function:
    if isinstance(target, ExtendedNumbers) and not choices.option(f"{name} is extended", (False, True)):
        finite = _tail(target.finite, choices, name, is_far=is_far)
        return lambda index: Extended(finite(index))
    constants: list[Any] = ["zero", "constant"] if _has_zero(target) else ["constant"]
    profiles = _profiles(target)
    kinds = [*profiles[:1], *constants, *profiles[1:]] if is_far else [*constants, *profiles]
    if is_far and target is REALS:
        kinds += _IRREGULAR_PROFILES
    profile = _kind(kinds, choices, name) if is_far else choices.option(name + _KIND, kinds)
    if profile in _IRREGULAR_PROFILES:
        choices.shapes.add(IRREGULAR)
        choices.is_extra = True

    def number(role: str, plain: Sequence[Rational | None]) -> Any:
        if is_far and isinstance(target, Numbers):
            fitting = [x for x in plain if x is None or _is_value(x, target)]
            if (found := choices.option(f"{name} {role} is", fitting)) is not None:
                return found
        return shape(target, choices, f"{name} {role}")

    size = target.numeral(0) if profile == "zero" else number("later", _SIZES)
    if isinstance(profile, str):
        return lambda _: size
    profile = profile or _geometric(_ratio(choices, name, is_far=is_far))
    has_shift = isinstance(target, Numbers) and (
        is_far or choices.option(f"{name} is shifted", (False, True))
    )
    shift = number("shift", _SHIFTS) if has_shift else None
    factors = target if target.is_whole else REALS

    def term(index: Scalar) -> Any:
        value = target.scale(profile(index), size, factors)
        return value if shift is None else target.add(value, shift)

    return term


def _kind(kinds: Sequence[Any], choices: Choices, name: str) -> Any:
    """That of the first sequence comes early for the others, as hypotheses often compare their growth."""
    first = next((pick for pick in choices.picks.values() if pick.name.endswith(_KIND)), None)
    if first is not None and first.name != name + _KIND and first.count == len(kinds) and first.index:
        kinds = list(dict.fromkeys([kinds[0], kinds[first.index], *kinds]))
    return choices.option(name + _KIND, kinds)


def _ratio(choices: Choices, name: str, *, is_far: bool) -> Scalar:
    plain = choices.option(f"{name} ratio is", (_HALF, Fraction(9, 10), None)) if is_far else None
    return choices.positive(f"{name} ratio") if plain is None else plain


def _is_value(number: Rational, target: Numbers) -> bool:
    return target.admits(number) is True and (number.denominator == 1 or not target.is_whole)


def _profiles(target: Carrier) -> Sequence[Profile | None]:
    """Each keeps a sequence inside its carrier."""
    if not isinstance(target, Numbers):
        is_real = set(coordinate_kinds(target)) == {"real"} and target.underlying() is target
        return _RATIONAL_PROFILES[:7] if is_real and _has_negatives(target) else ()
    if target.is_whole:
        signed = (_SIGNS,) * (target.lowest is None)
        return (_power(1), _geometric(2)) if target.lowest else (*_WHOLE_PROFILES, *signed)
    profiles = _RATIONAL_PROFILES if target is RATIONALS else _REAL_PROFILES
    return profiles if target.lowest is None else [p for p in profiles if p is None or _is_positive(p)]


def _is_positive(profile: Profile) -> bool:
    """The signs of every profile have the period 2."""
    return scalars.at_most(0, profile(1)) is True


def _has_negatives(target: Carrier) -> bool:
    try:
        value = target.generic()[0]
        return target.admits(target.scale(-1, value, REALS)) is True
    except NoMethod:
        return False


def _has_zero(target: Carrier) -> bool:
    try:
        return target.admits(target.numeral(0)) is True
    except NoMethod:
        return False
