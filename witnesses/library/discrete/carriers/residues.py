"""`ZMod n`."""

from functools import lru_cache
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import Indices, Numbers
from lemmalab.witnesses.library.discrete.integers import bezout


class Residues(Indices):
    """`ZMod n` for a positive n. What is no unit has the inverse that Euclid's algorithm gives."""

    def __init__(self, size: int) -> None:
        self.name, self.size = f"ZMod {size}", size

    def of_number(self, number: Scalar) -> int:
        exact = scalars.rational(number)
        top = exact.numerator % self.size
        return top if exact.denominator == 1 else self.divide(top, exact.denominator % self.size)

    def inverse(self, value: int) -> int:
        return bezout(value, self.size)[0] % self.size

    def divide(self, first: int, second: int) -> int:
        return self.multiply(first, self.inverse(second))

    def remainder(self, first: int, second: int) -> int:
        """That of a field is not that of `Fin n`."""
        raise self.lacks("%")

    def power(self, base: int, exponent: Any, exponents: Carrier) -> int:
        if not exponents.is_whole:
            raise self.lacks(f"a power in {exponents.name}")
        times = scalars.whole(exponents.number(exponent))
        return pow(base if times >= 0 else self.inverse(base), abs(times), self.size)

    def scale(self, factor: Any, value: int, factors: Carrier) -> int:
        if not factors.is_whole and not factors.is_same(self):
            raise self.lacks(f"• by {factors.name}")
        return self.multiply(self.of_number(factors.number(factor)), value)


class _NoResidues(Numbers):
    """`ZMod 0` is ℤ, with the sign for an inverse."""

    def inverse(self, value: Scalar) -> Scalar:
        return scalars.sign(value)


_WHOLE = _NoResidues("ZMod 0", "int")


@lru_cache(maxsize=256)
def residues(modulus: int) -> Carrier:
    return Residues(modulus) if modulus else _WHOLE


meaning(sorts.ZMod)(lambda modulus: residues(scalars.whole(modulus)))
