"""The shapes of a sequence: a few free terms, and then a formula."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import coordinate_kinds, shape
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Function, Functions, Prefixed
from lemmalab.witnesses.library.carriers.numbers import REALS, Numbers
from lemmalab.witnesses.numbers.effort import NoMethod

_LENGTHS = (2, 0, 4, 1, 7)
"""All the sequences of a statement share it. Two free terms already show most slips of an index."""
_POWERS = (-1, 1, -2, Fraction(-1, 2), 2, Fraction(1, 2))
"""On both sides of the thresholds of convergence, of summability and of square summability."""

Profile = Callable[[Scalar], Scalar]


def sequence_shape(carrier: Functions, choices: Choices, name: str) -> Prefixed:
    choices.shapes.add("sequences of a few free terms, then constant, geometric, power-like or alternating")
    length, target = choices.size("length of the sequences", _LENGTHS), carrier.target
    first = [shape(target, choices, f"{name}({place})") for place in range(length)]
    return Prefixed(carrier, first, _tail(target, choices, name))


def _tail(target: Carrier, choices: Choices, name: str) -> Function:
    profiles = (
        _whole_profiles(target)
        if target.is_whole
        else _real_profiles(choices, name)
        if _is_real(target)
        else []
    )
    kinds: list[Any] = ["zero", "constant"] if _has_zero(target) else ["constant"]
    kind = choices.option(f"{name} goes on", [*kinds, *profiles])
    size = target.numeral(0) if kind == "zero" else shape(target, choices, f"{name} later")
    if isinstance(kind, str):
        return lambda _: size
    profile = kind()
    has_limit = isinstance(target, Numbers) and choices.option(f"{name} is shifted", (False, True))
    shift = shape(target, choices, f"{name} shift") if has_limit else None
    factors = target if target.is_whole else REALS

    def term(index: Scalar) -> Any:
        value = target.scale(profile(index), size, factors)
        return value if shift is None else target.add(value, shift)

    return term


def _whole_profiles(target: Carrier) -> list[Callable[[], Profile]]:
    growing: list[Profile] = [lambda n: n, lambda n: scalars.power(2, n), lambda n: scalars.power(n, 2)]
    profiles = [*growing, lambda n: scalars.remainder(n, 2)] if isinstance(target, Numbers) else []
    if target.first_index:
        profiles = [lambda n: scalars.maximum(n, 1), growing[1]]
    return [lambda profile=profile: profile for profile in profiles]  # type: ignore[misc]


def _real_profiles(choices: Choices, name: str) -> list[Callable[[], Profile]]:
    def geometric() -> Profile:
        ratio = choices.positive(f"{name} ratio")
        return lambda n: scalars.power(ratio, n)

    def power_like() -> Profile:
        exponent = choices.option(f"{name} power", _POWERS)
        return lambda n: scalars.power(scalars.add(n, 1), exponent)

    def alternating() -> Profile:
        exponent = choices.option(f"{name} power", (0, -1, Fraction(-1, 2), 1))
        return lambda n: scalars.multiply(scalars.power(-1, n), scalars.power(scalars.add(n, 1), exponent))

    return [power_like, geometric, alternating]


def _is_real(target: Carrier) -> bool:
    """Whether it is made of real numbers, so that a real factor scales it."""
    return set(coordinate_kinds(target)) == {"real"}


def _has_zero(target: Carrier) -> bool:
    try:
        return target.admits(target.numeral(0)) is True
    except NoMethod:
        return False
