"""What each sort offers beyond its mathematics: a written form for its values, and shapes to search."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.sizes import listed as listed
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import import_all
from lemmalab.witnesses.grounding.run import NoMeaning, current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.nodes import Kind

Raw: TypeAlias = Any
"""A value as JSON or TOML holds it."""
Point: TypeAlias = Sequence[Scalar]
"""The values of x1, x2, …: the coordinates of the arguments of the functions that a value lies inside."""
_C = TypeVar("_C", bound=Carrier)
_D = TypeVar("_D", bound="type[Domain[Any]]")


class Domain(Generic[_C]):
    """`read(write(value))` is the value again, for every shape whose unknowns are numbers."""

    def __init__(self, carrier: _C) -> None:
        self.carrier = carrier

    def shape(self, choices: Choices, name: str) -> Any:
        """A value in unknowns.

        The names of its picks and unknowns begin with `name`, unless they are shared.
        """
        raise self.carrier.lacks("searching for a value")

    def write(self, value: Any, point: Point) -> Raw:
        raise self.carrier.lacks("writing a value")

    def read(self, raw: Raw, point: Point) -> Any:
        """Raises `InputError`. What the carrier `admits` is checked afterwards."""
        raise self.carrier.lacks("reading a value")


_domains: dict[type[Carrier], type[Domain[Any]]] = {}


def domain_for(*carriers: type[Carrier]) -> Callable[[_D], _D]:
    """It serves their subclasses too, unless those have a domain of their own."""

    def register(domain: _D) -> _D:
        _domains.update(dict.fromkeys(carriers, domain))
        return domain

    return register


SPECIAL_DOMAINS: list[Callable[[Carrier], Domain[Any] | None]] = []
"""For carriers that their class does not tell apart, such as the functions on one kind of source."""
CONSTRUCTIONS: list[Callable[[Carrier, Choices, str], Any]] = []
"""Each gives a shape that meets by construction what the goal asks of the variable so named, or else None."""


def domain_of(carrier: Carrier) -> Domain[Any]:
    import_all(f"{__package__}.sorts")
    if special := next(filter(None, (offer(carrier) for offer in SPECIAL_DOMAINS)), None):
        return special
    return next((_domains[kind] for kind in type(carrier).__mro__ if kind in _domains), Domain)(carrier)


def shape(carrier: Carrier, choices: Choices, name: str) -> Any:
    domain = domain_of(carrier)
    for construct in CONSTRUCTIONS:
        if (value := construct(carrier, choices, name)) is not None:
            return value
    return domain.shape(choices, name)


def write(carrier: Carrier, value: Any, point: Point = ()) -> Raw:
    return domain_of(carrier).write(value, point)


def read(carrier: Carrier, raw: Raw, point: Point = ()) -> Any:
    return domain_of(carrier).read(raw, point)


def coordinate_kinds(carrier: Carrier) -> Sequence[Kind]:
    """Empty where a formula cannot speak of its values."""
    try:
        return carrier.kinds()
    except NoMeaning:
        return ()


def table(raw: Raw, *keys: str) -> list[Raw]:
    """The entries of a table that has just these keys."""
    if not isinstance(raw, dict) or raw.keys() != set(keys):
        raise InputError(f"expected a table with the keys {', '.join(keys)}")
    return [raw[key] for key in keys]


def samples(carrier: Carrier, count: int) -> list[Any]:
    """Plain concrete values, the same on every run. The plainest comes first."""
    run, key = current(), (samples, carrier, count)
    if key not in run.memory:
        found, generator = list[Any](), random.Random(0)
        for attempt in range(3 * count):
            try:
                choices = Choices({}, {}, generator=generator if attempt else None)
                value = shape(carrier, choices, "")
            except Impossible:
                continue
            except (NoMethod, Undecided):
                break
            found += [] if choices.conditions else [value]
            if len(found) == count:
                break
        run.memory[key] = found
    values: list[Any] = run.memory[key]
    return values
