"""Group elements, subgroups and bundled functions.

A bundled function on a finite type is a table. On any other it is one of

{"swaps": [[a, b], …]}     a product of swaps, the first applied first; with none, the identity
{"one to": c}              n ↦ n • c, from ℕ or ℤ
"trivial"                  everything goes to the neutral element
"""

from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices, Impossible
from lemmalab.witnesses.domains.domain import (
    Domain,
    Point,
    Raw,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import INTEGERS, NATURALS
from lemmalab.witnesses.library.discrete.carriers.bundles import Bundle, Bundles, swapping
from lemmalab.witnesses.library.discrete.carriers.groups import Law, Metacyclic, Multiplicative, Subgroups
from lemmalab.witnesses.library.discrete.carriers.multiples import CyclicSubgroups, step_of
from lemmalab.witnesses.library.discrete.carriers.quotients import Cosets
from lemmalab.witnesses.numbers.effort import NoMethod

_MAX_TABLE = 64


@domain_for(Multiplicative)
class MultiplicativeDomain(Domain[Multiplicative]):
    def shape(self, choices: Choices, name: str) -> Any:
        return shape(self.carrier.additive, choices, name)

    def write(self, value: Any, point: Point) -> Raw:
        return write(self.carrier.additive, value, point)

    def read(self, raw: Raw, point: Point) -> Any:
        return read(self.carrier.additive, raw, point)


@domain_for(Metacyclic)
class MetacyclicDomain(Domain[Metacyclic]):
    """By Mathlib's constructors: "r 1" and "sr 1", or "a 1" and "xa 1"."""

    @property
    def _words(self) -> tuple[str, str]:
        return ("a", "xa") if self.carrier.square else ("r", "sr")

    def shape(self, choices: Choices, name: str) -> tuple[int, int]:
        return choices.option(f"{name} flips", (0, 1)), choices.option(
            f"{name} turns", range(self.carrier.turns)
        )

    def write(self, value: tuple[int, int], point: Point) -> Raw:
        return f"{self._words[value[0]]} {value[1]}"

    def read(self, raw: Raw, point: Point) -> tuple[int, int]:
        word, _, turn = str(raw).partition(" ")
        if word not in self._words or not turn.isdecimal():
            raise InputError(f"expected {' or '.join(self._words)} and a whole number, not {raw}")
        return self._words.index(word), read(NATURALS, turn) % self.carrier.turns


@domain_for(Subgroups)
class SubgroupDomain(Domain[Subgroups]):
    """The list of its members."""

    def shape(self, choices: Choices, name: str) -> Members:
        found = self.carrier.generating_sets()
        if found is None:
            choices.give_up(f"the subgroups of {self.carrier.points.name} are not searched")
        return self.carrier.closure(choices.option(name, found))

    def write(self, value: Members, point: Point) -> Raw:
        return [write(self.carrier.points, member, point) for member in value.values()]

    def read(self, raw: Raw, point: Point) -> Members:
        return Members.of(self.carrier.points, [read(self.carrier.points, x, point) for x in listed(raw)])


@domain_for(CyclicSubgroups)
class CyclicSubgroupDomain(Domain[CyclicSubgroups]):
    """{"multiples of": n}."""

    def shape(self, choices: Choices, name: str) -> Members:
        choices.shapes.add("the multiples of small numbers")
        return self.carrier.closure([choices.option(f"step of {name}", range(_MAX_TABLE))])

    def write(self, value: Members, point: Point) -> Raw:
        return {"multiples of": write(INTEGERS, step_of(value))}

    def read(self, raw: Raw, point: Point) -> Members:
        return self.carrier.closure(read(INTEGERS, step) for step in table(raw, "multiples of"))


class _Multiples(Bundle):
    def __init__(self, carrier: Bundles, of_one: Any) -> None:
        super().__init__(lambda n: carrier.target.scale(n, of_one, carrier.source))
        self.of_one = of_one


class _Trivial(Bundle):
    def __init__(self, carrier: Bundles) -> None:
        super().__init__(lambda _: Law(carrier.target, carrier.laws[0]).neutral)


@domain_for(Bundles)
class BundleDomain(Domain[Bundles]):
    def __init__(self, carrier: Bundles) -> None:
        super().__init__(carrier)
        self.source, self.target = carrier.source, carrier.target

    def shape(self, choices: Choices, name: str) -> Bundle:
        carrier, points = self.carrier, self.source.elements()
        if current().blocks:
            raise NoMethod("a bijection has no blocks of equal values")
        if carrier.is_impossible:
            raise Impossible
        if carrier.laws and (found := carrier.elements()) is not None:
            return choices.option(name, found)
        if not carrier.laws and points is not None and len(points) <= _MAX_TABLE:
            return self._injection(choices, name, len(points))
        if not (kinds := self._kinds()):
            choices.give_up(f"no value of {carrier.name} is known")
        choices.shapes.add("the plainest bijections and homomorphisms")
        kind = choices.option(f"kind of {name}", kinds)
        if kind == "trivial":
            return _Trivial(carrier)
        if kind == "one to":
            is_ring = len(carrier.laws) > 1
            return _Multiples(
                carrier, self.target.numeral(1) if is_ring else shape(self.target, choices, f"{name}(1)")
            )
        count = 0 if carrier.laws else choices.size(f"swaps of {name}", range(MAX_SIZE))
        ends = [shape(self.source, choices, f"{name} swap {i}") for i in range(2 * count)]
        return swapping(self.source, list(zip(ends[::2], ends[1::2], strict=True)))

    def _kinds(self) -> list[str]:
        laws, is_plain = self.carrier.laws, not self.carrier.is_injective
        is_counted = self.source is NATURALS or (self.source is INTEGERS and self._has_negatives())
        fits = {
            # Two subtypes can share a name.
            "swaps": self.source is self.target,
            "one to": is_plain and is_counted and True in laws,
            "trivial": is_plain and len(laws) == 1,
        }
        return [kind for kind, does in fits.items() if does]

    def _has_negatives(self) -> bool:
        try:
            return self.target.admits(self.target.negate(self.target.numeral(1))) is True
        except NoMethod:
            return False

    def _injection(self, choices: Choices, name: str, count: int) -> Bundle:
        values = self.target.elements()
        if values is None:
            found = self.carrier.tabulated(
                [shape(self.target, choices, f"{name}({i})") for i in range(count)]
            )
            choices.require(self.carrier.admits(found))
            return found
        left = list(values)
        return self.carrier.tabulated(
            [left.pop(choices.option(f"{name}({i})", range(len(left)))) for i in range(count)]
        )

    def write(self, value: Bundle, point: Point) -> Raw:
        if self.source.elements() is not None:
            return [write(self.target, image, point) for image in self.carrier.functions.values(value)]
        if value.swaps is not None:
            return {"swaps": [[write(self.source, x, point) for x in swap] for swap in value.swaps]}
        if isinstance(value, _Multiples):
            return {"one to": write(self.target, value.of_one, point)}
        if isinstance(value, _Trivial):
            return "trivial"
        raise self.carrier.lacks("writing a value")

    def read(self, raw: Raw, point: Point) -> Bundle:
        if (points := self.source.elements()) is not None:
            found = self.carrier.tabulated([read(self.target, y, point) for y in listed(raw, len(points))])
            if self.carrier.admits(found) is False:
                raise InputError(f"{raw} is no value of {self.carrier.name}")
            return found
        kind = next(iter(raw), None) if isinstance(raw, dict) else raw
        if kind not in self._kinds():
            raise InputError(f"expected one of: {', '.join(self._kinds()) or 'nothing that can be written'}")
        if kind == "trivial":
            return _Trivial(self.carrier)
        (given,) = table(raw, kind)
        if kind == "one to":
            of_one = read(self.target, given, point)
            if len(self.carrier.laws) > 1 and self.target.equal(of_one, self.target.numeral(1)) is not True:
                raise InputError("a homomorphism of rings takes 1 to 1")
            return _Multiples(self.carrier, of_one)
        if given and self.carrier.laws:
            raise InputError("a homomorphism can have no swaps")
        swaps = [[read(self.source, x, point) for x in listed(swap, 2)] for swap in listed(given)]
        return swapping(self.source, [(a, b) for a, b in swaps])


@domain_for(Cosets)
class CosetDomain(Domain[Cosets]):
    """Any member stands for its coset."""

    def shape(self, choices: Choices, name: str) -> Any:
        return choices.option(name, self.carrier.elements())

    def write(self, value: Any, point: Point) -> Raw:
        return write(self.carrier.whole, value, point)

    def read(self, raw: Raw, point: Point) -> Any:
        return self.carrier.coset_of(read(self.carrier.whole, raw, point))
