"""The measures that a statement builds: point masses, images, products and mixtures."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import Any

from lemmalab.statements.mathlib import measures as notions
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import all_of, certain, either
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Functions
from lemmalab.witnesses.library.carriers.members import key_if_concrete
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.measures.atomic import Atomic, Measures, as_atomic, point_mass, summed
from lemmalab.witnesses.library.measures.measure import MASSES, ONE, Atom, Function, Measure, integral

meaning(notions.dirac)(lambda x, *, A: point_mass(A, x))
meaning(notions.counting)(lambda points: Atomic(points, (Atom(x, ONE, True) for x in points.listed())))
meaning(notions.restrict)(lambda mu, s: mu.restricted(s))
meaning(notions.with_density)(lambda mu, f: mu.weighted(f))
meaning(notions.first_marginal)(lambda rho, *, A: rho.mapped(lambda pair: pair[0], A))
meaning(notions.second_marginal)(lambda rho, *, B: rho.mapped(lambda pair: pair[1], B))
meaning(notions.sum_of_family)(lambda family, *, A, B: summed(A, [family(i) for i in B.listed()]))


@meaning(notions.push_forward)
def law_of(measure: Measure, function: Function, *, B: Carrier) -> Measure:
    if certain(measure.is_measurable(function, B)):
        return measure.mapped(function, B)
    current().junk("the image of a measure under a function that is not measurable = 0")
    return Atomic(B, ())


@meaning(notions.tilted)
def _tilted(measure: Measure, function: Function) -> Measure:
    total = integral(measure, lambda x: scalars.operation("exp", function(x)), REALS)
    return measure.weighted(lambda x: Extended(scalars.divide(scalars.operation("exp", function(x)), total)))


def jointly(points: Carrier, factors: Sequence[Measure], joined: Callable[[Sequence[Any]], Any]) -> Measure:
    """The product of measures. `joined` makes one point of a point from each."""
    parts = [as_atomic(factor) for factor in factors]

    def atom(chosen: Sequence[Atom]) -> Atom:
        current().spend(len(chosen))
        weight = MASSES.product(each.weight for each in chosen)
        return Atom(joined([each.point for each in chosen]), weight, all_of(e.is_charged for e in chosen))

    total = ONE if all(part.known_total == ONE for part in parts) else None
    return Atomic(points, map(atom, product(*(part.atoms() for part in parts))), total)


meaning(notions.product_measure)(lambda mu, nu, *, result: jointly(result.points, [mu, nu], tuple))


@meaning(notions.product_of_family)
def _product_of_family(family: Function, *, result: Measures) -> Measure:
    tuples = result.points
    assert isinstance(tuples, Functions)
    return jointly(tuples, [family(index) for index in tuples.source.listed()], tuples.tabulated)


@meaning(notions.bind)
def mixed(measure: Measure, kernel: Callable[[Any], Measure], *, B: Carrier) -> Measure:
    parts = [(atom, kernel(atom.point)) for atom in measure.atoms()]
    if not all(isinstance(part, Atomic) for _, part in parts):
        return summed(B, [part.scaled(atom.weight) for atom, part in parts])
    atoms = (
        Atom(
            inner.point,
            MASSES.multiply(atom.weight, inner.weight),
            all_of([atom.is_charged, inner.is_charged]),
        )
        for atom, part in parts
        for inner in part.atoms()
    )
    is_kept = all(part.total() == ONE for _, part in parts)
    return Atomic(B, _gathered(B, list(atoms)), measure.total() if is_kept else None)


def _gathered(points: Carrier, atoms: Sequence[Atom]) -> Sequence[Atom]:
    """One atom to a point where the points are concrete, or each step of a chain would multiply them."""
    by_key: dict[Hashable, Atom] = {}
    for atom in atoms:
        key = key_if_concrete(points, atom.point)
        if key is None:
            return atoms
        if known := by_key.get(key):
            atom = Atom(
                atom.point, MASSES.add(known.weight, atom.weight), either(known.is_charged, atom.is_charged)
            )
        by_key[key] = atom
    return list(by_key.values())
