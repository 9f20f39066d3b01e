"""Subrings, and what homomorphisms and powers make of ideals."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

from lemmalab.statements.mathlib.discrete import rings as notions
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.discrete.carriers.groups import Law, Subgroups
from lemmalab.witnesses.library.discrete.groups import center
from lemmalab.witnesses.library.linear.rings import is_zero


class Subrings(Subgroups):
    def __init__(self, ring: Carrier) -> None:
        super().__init__(Law(ring, is_additive=True))
        self.name = f"Subring ({ring.name})"

    def generated(self, generators: Iterable[Any]) -> dict[Hashable, Any]:
        """The sums of the products."""
        return self.law.generated(Law(self.points, is_additive=False).generated(generators).values())

    def bottom(self) -> Members:
        return self.closure(())


@meaning(notions.radical)
def _radical(ideal: Members, *, A: Carrier) -> Members:
    """In a finite ring, no power brings anything new after as many as there are values."""
    return Members(A, lambda x: ideal(A.power(x, len(A.listed()), NATURALS)))


meaning(notions.Subring)(lru_cache(maxsize=64)(lambda ring: Subrings(ring)))
meaning(notions.subring_closure)(lambda s, *, result: result.closure(s.values()))
meaning(notions.center)(center)
meaning(notions.kernel)(lambda f, *, A, B: Members(A, lambda x: is_zero(B, f(x))))
meaning(notions.image)(lambda f, ideal, *, result: result.closure(map(f, ideal.values())))
meaning(notions.preimage)(lambda f, ideal, *, A: Members(A, lambda x: ideal(f(x))))
