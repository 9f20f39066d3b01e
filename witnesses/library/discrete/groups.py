"""Permutations, the orders of elements, and subgroups."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from lemmalab.statements.mathlib.discrete import groups as notions, permutations
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, both, certain, iff
from lemmalab.witnesses.grounding.quantifiers import exists, for_all
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar, whole
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import Numbers
from lemmalab.witnesses.library.discrete.carriers.bundles import Bundle, composed, swapping
from lemmalab.witnesses.library.discrete.carriers.groups import Law, Magma, Multiplicative, Subgroups
from lemmalab.witnesses.library.discrete.carriers.multiples import Multiples
from lemmalab.witnesses.library.discrete.carriers.quotients import subgroups
from lemmalab.witnesses.library.linear.complexes import COMPLEXES
from lemmalab.witnesses.library.linear.monoids import Submonoids
from lemmalab.witnesses.library.linear.rings import is_unit
from lemmalab.witnesses.numbers.effort import NoMethod

_LONGEST_ORDER = 120
"""That is sought in an infinite monoid."""

meaning(permutations.identity)(lambda points: swapping(points, ()))
meaning(permutations.swap)(lambda x, y, *, A: swapping(A, [(x, y)]))
meaning(permutations.bijection)(lambda forward, backward: Bundle(forward, backward))
meaning(permutations.embedding)(lambda forward: Bundle(forward))
meaning(permutations.trans)(lambda inner, outer, *, A: composed(outer, inner, A))
meaning(notions.mul_comp, notions.add_comp, notions.ring_comp)(lambda g, f, *, A: composed(g, f, A))
meaning(permutations.rotation)(lambda n: Bundle(lambda i: (i + 1) % whole(n)))
meaning(permutations.reversal)(lambda n: Bundle(lambda i: whole(n) - 1 - i))
meaning(permutations.symm, notions.mul_symm, notions.add_symm, notions.ring_symm)(
    lambda bijection, *, sorts: sorts[0].reversed(bijection)
)
meaning(notions.of_add, notions.to_add, notions.unit_value)(lambda value: value)


def _cycles(permutation: Bundle, points: Carrier) -> list[set[Any]]:
    """The keys in each cycle that is more than a fixed point."""
    moved = points.listed() if permutation.swaps is None else [x for swap in permutation.swaps for x in swap]
    cycles: list[set[Any]] = []
    for x in moved:
        if not any(points.key(x) in cycle for cycle in cycles):
            cycles.append(set())
            while points.key(x) not in cycles[-1]:
                cycles[-1].add(points.key(x))
                x = permutation(x)
    return [cycle for cycle in cycles if len(cycle) > 1]


meaning(permutations.cycle_type)(lambda sigma, *, A: tuple(map(len, _cycles(sigma, A))))
meaning(permutations.IsCycle)(lambda sigma, *, A: len(_cycles(sigma, A)) == 1)


@meaning(notions.sign)
def sign(permutation: Bundle, *, A: Carrier) -> int:
    return 1 - 2 * (sum(len(cycle) - 1 for cycle in _cycles(permutation, A)) % 2)


meaning(notions.alternating)(
    lambda points, *, result: Members(result.points, lambda p: sign(p, A=points) == 1)
)


@meaning(permutations.SameCycle)
def _same_cycle(permutation: Bundle, first: Any, second: Any, *, A: Carrier) -> bool:
    keys = {A.key(first), A.key(second)}
    return len(keys) == 1 or any(keys <= cycle for cycle in _cycles(permutation, A))


def _order(value: Any, law: Law) -> int:
    """0 if no power of it is neutral."""
    carrier, power = law.carrier, value
    if isinstance(carrier, Multiplicative):
        return _order(value, Law(carrier.additive, is_additive=True))
    is_finite = carrier.size not in (None, math.inf)
    is_real = isinstance(
        carrier.target if law.is_additive and isinstance(carrier, Functions) else carrier, Numbers
    )
    if carrier is COMPLEXES and (law.is_additive or not certain(scalars.equal(carrier.norm(value), 1))):
        is_real = True
    steps = 2 if is_real else int(carrier.size or 0) if is_finite else _LONGEST_ORDER
    for order in range(1, steps + 1):
        if certain(carrier.equal(power, law.neutral)):
            return order
        power = law.combine(power, value)
    if not (is_finite or is_real):
        raise NoMethod(f"no order was found for a value of {carrier.name}")
    current().junk("an element of infinite order has order 0")
    return 0


def _orders(carrier: Carrier, *, is_additive: bool) -> list[int]:
    return [_order(x, Law(carrier, is_additive)) for x in carrier.listed()]


def _is_cyclic(group: Carrier, *, is_additive: bool) -> bool:
    orders = _orders(group, is_additive=is_additive)
    if 0 in orders:
        raise NoMethod(f"{group.name} is no group")
    return len(orders) in orders


for _is_additive, (_order_of, _exponent, _cyclic) in {
    False: (notions.order_of, notions.exponent, notions.IsCyclic),
    True: (notions.add_order_of, notions.add_exponent, notions.IsAddCyclic),
}.items():
    meaning(_order_of)(lambda x, *, A, by=_is_additive: _order(x, Law(A, by)))
    meaning(_exponent)(lambda monoid, by=_is_additive: math.lcm(*_orders(monoid, is_additive=by)))
    meaning(_cyclic)(lambda group, by=_is_additive: _is_cyclic(group, is_additive=by))

meaning(notions.characteristic)(lambda ring: _order(ring.numeral(1), Law(ring, is_additive=True)))


@meaning(notions.IsPGroup)
def _is_p_group(base: Scalar, group: Carrier) -> bool:
    return all(pow(whole(base), order, order) == 0 for order in _orders(group, is_additive=False))


def _commutes(value: Any, others: Members) -> Prop:
    carrier = others.carrier
    return others.every(lambda x: carrier.equal(carrier.multiply(value, x), carrier.multiply(x, value)))


@meaning(notions.IsConj)
def _is_conjugate(first: Any, second: Any, *, A: Carrier) -> Prop:
    return exists(A, lambda c: both(A.equal(A.multiply(c, first), A.multiply(second, c)), is_unit(A, c)))


@meaning(notions.centralizer)
def _centralizer(members: Members) -> Members:
    return Members(members.carrier, lambda x: _commutes(x, members))


@meaning(notions.center, notions.set_center)
def center(group: Carrier) -> Members:
    """Mathlib also asks that a member associate with all others, which only a `Magma` may fail."""
    if group.involves(Magma):
        raise group.lacks("the centre")
    return _centralizer(Members(group, lambda _: True))


meaning(notions.closure, notions.add_closure, notions.ideal_span)(
    lambda s, *, result: result.closure(s.values())
)
meaning(notions.powers, notions.multiples)(lambda x, *, result: result.closure([x]))
meaning(notions.image, notions.add_image)(lambda f, H, *, B: Members.of(B, map(f, H.values())))
meaning(notions.hom_range, notions.add_range)(lambda f, *, A, B: Members.of(B, map(f, A.listed())))
meaning(notions.preimage, notions.add_preimage)(lambda f, H, *, A: Members(A, lambda x: H(f(x))))


@meaning(notions.index, notions.add_index)
def _index(subgroup: Members, *, A: Carrier) -> int:
    if not isinstance(subgroup, Multiples):
        return len(A.listed()) // len(subgroup.values())
    if not subgroup.step:
        current().junk("an infinite index counts as 0")
    return subgroup.step


@meaning(notions.kernel, notions.add_kernel)
def _kernel(hom: Bundle, *, B: Carrier, result: Subgroups) -> Members:
    neutral = Law(B, result.law.is_additive).neutral
    return Members(result.points, lambda x: B.equal(hom(x), neutral))


@meaning(notions.Normal, notions.AddNormal)
def _is_normal(subgroup: Members, *, sorts: Sequence[Subgroups]) -> Prop:
    law, group = sorts[0].law, sorts[0].points
    undo = group.negate if law.is_additive else group.inverse
    return subgroup.every(
        lambda h: for_all(group, lambda g: subgroup(law.combine(law.combine(g, h), undo(g))))
    )


@meaning(notions.normalizer)
def _normalizer(members: Members, *, A: Carrier) -> Members:
    def keeps(g: Any) -> Prop:
        return for_all(A, lambda x: iff(members(x), members(_conjugate(A, g, x))))

    return Members(A, keeps)


def _conjugate(group: Carrier, by: Any, value: Any) -> Any:
    return group.divide(group.multiply(by, value), by)


@meaning(notions.conjugation)
def _conjugation(by: Any, *, A: Carrier) -> Bundle:
    return Bundle(lambda x: _conjugate(A, by, x), lambda x: _conjugate(A, A.inverse(by), x))


@meaning(notions.normal_closure)
def _normal_closure(members: Members, *, A: Carrier, result: Subgroups) -> Members:
    conjugates = (_conjugate(A, g, x) for g, x in product(A.listed(), members.values()))
    return result.closure(Members.of(A, conjugates).values())


@meaning(notions.normal_core)
def _normal_core(subgroup: Members, *, A: Carrier) -> Members:
    return subgroup.where(lambda x: for_all(A, lambda g: subgroup(_conjugate(A, g, x))))


@meaning(notions.bracket)
def _bracket(first: Members, second: Members, *, result: Subgroups) -> Members:
    group, couples = result.points, product(first.values(), second.values())
    brackets = (group.divide(_conjugate(group, a, b), b) for a, b in couples)
    return result.closure(Members.of(group, brackets).values())


def _descends_to_one(group: Carrier, *, is_central: bool) -> bool:
    """Along the lower central series, or else along the derived one."""
    lattice = subgroups(Law(group, is_additive=False))
    part = whole_group = lattice.top()
    while True:
        smaller = _bracket(part, whole_group if is_central else part, result=lattice)
        if len(smaller.values()) == len(part.values()):
            return len(part.values()) == 1
        part = smaller


meaning(notions.commutator)(lambda _, *, result: _bracket(result.top(), result.top(), result=result))
meaning(notions.IsSolvable)(lambda group: _descends_to_one(group, is_central=False))
meaning(notions.IsNilpotentGroup)(lambda group: _descends_to_one(group, is_central=True))


@meaning(notions.IsSimple)
def _is_simple(group: Carrier) -> bool:
    lattice = subgroups(Law(group, is_additive=False))
    return sum(certain(_is_normal(subgroup, sorts=[lattice])) for subgroup in lattice.listed()) == 2


meaning(notions.inside, notions.add_inside)(lambda subgroup, _, lattice: Members(lattice.points, subgroup))
meaning(notions.as_hom)(lambda f, _, __, *, C: Bundle(lambda x: C.call(f, x)))
meaning(notions.inclusion)(lambda *_: Bundle(lambda x: x))
meaning(notions.Subsemigroup, notions.AddSubmonoid, notions.AddSubsemigroup)(lambda whole: Submonoids(whole))
meaning(notions.members_of)(lambda part, _, *, A: part if isinstance(part, Members) else A.members(part))


@meaning(notions.as_equiv)
def _as_equiv(bijection: Any, *_: Carrier, C: Carrier) -> Bundle:
    if not isinstance(bijection, Bundle):
        raise C.lacks("taking the bijection")
    return bijection


@meaning(notions.product)
def _product(first: Members, second: Members, *, result: Subgroups) -> Members:
    return Members(result.points, lambda pair: both(first(pair[0]), second(pair[1])))
