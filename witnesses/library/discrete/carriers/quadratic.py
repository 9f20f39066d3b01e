"""The rings ℤ√d, whose values are the pairs (a, b) for a + b√d."""

import math
from functools import lru_cache
from itertools import product
from typing import Any

from lemmalab.statements.mathlib.discrete import rings as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, all_of, certain
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.numbers import INTEGERS
from lemmalab.witnesses.library.carriers.products import Couple, pairs
from lemmalab.witnesses.library.discrete import integers
from lemmalab.witnesses.library.discrete.divisibility import divides, is_irreducible
from lemmalab.witnesses.library.linear.rings import is_unit, star

_LARGEST_NORM = 10**7


class Quadratic(Carrier):
    size = math.inf

    def __init__(self, square: int) -> None:
        self.square, self.name, self.pairs = square, f"ℤ√({square})", pairs(INTEGERS, INTEGERS)
        for operation in ("kinds", "coordinates", "assembled", "choose", "add", "negate"):
            setattr(self, operation, getattr(self.pairs, operation))

    def of_number(self, number: Scalar) -> Couple:
        return number, 0

    def multiply(self, first: Couple, second: Couple) -> Couple:
        (a, b), (c, d), times = first, second, scalars.multiply
        whole_part = scalars.add(times(a, c), times(self.square, times(b, d)))
        return whole_part, scalars.add(times(a, d), times(b, c))

    def norm_of(self, value: Couple) -> Scalar:
        """It is multiplicative, and no distance."""
        found: Scalar = self.multiply(value, _conjugate(self, value))[0]
        return found


@star.register
def _conjugate(_: Quadratic, value: Couple) -> Couple:
    return value[0], scalars.negate(value[1])


@is_unit.register
def _is_unit(ring: Quadratic, value: Couple) -> Prop:
    return is_unit(INTEGERS, ring.norm_of(value))


@divides.register
def _divides(ring: Quadratic, divisor: Couple, value: Couple) -> Prop:
    norm = scalars.whole(ring.norm_of(divisor))
    if not norm:
        return divides.dispatch(Carrier)(ring, divisor, value)
    return all_of(divides(INTEGERS, norm, part) for part in ring.multiply(value, _conjugate(ring, divisor)))


@is_irreducible.register
def _is_irreducible(ring: Quadratic, value: Couple) -> Prop:
    """Of two factors, one has a norm up to the root of this one's. For a negative d those are few."""
    if ring.square >= 0:
        raise ring.lacks("telling what is irreducible")
    norm = integers.at_most(ring.norm_of(value), _LARGEST_NORM)
    reach = math.isqrt(math.isqrt(norm))
    small: Any = product(range(reach + 1), range(-reach, reach + 1))
    proper = (x for x in small if 1 < scalars.whole(ring.norm_of(x)) < norm)
    return norm > 1 and not any(certain(_divides(ring, x, value)) for x in proper)


_rings = lru_cache(maxsize=32)(Quadratic)

meaning(notions.Zsqrtd)(lambda square: _rings(scalars.whole(square)))
meaning(notions.quadratic)(lambda _, a, b: (a, b))
meaning(notions.whole_part)(lambda value: value[0])
meaning(notions.root_part)(lambda value: value[1])
meaning(notions.norm)(lambda value, *, sorts: sorts[0].norm_of(value))
