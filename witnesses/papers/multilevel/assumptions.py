"""Decide (H₁)–(H₄) on an instance: by a certificate for all steps and times, or else by a scan.

A scan can refute an assumption. If it does not, the assumption counts as sampled, not established.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from lemmalab.witnesses.evaluation.operations import ONE, ZERO
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.elementary import exp, rpow, sqrt
from lemmalab.witnesses.numbers.quantity import Grade, Quantity
from lemmalab.witnesses.numbers.truth import Truth, compare
from lemmalab.witnesses.numerics.matrices import Point, as_floats
from lemmalab.witnesses.papers.multilevel import moments, orbits, stability
from lemmalab.witnesses.papers.multilevel.averages import Average, Model, Window
from lemmalab.witnesses.papers.multilevel.methods import simulation
from lemmalab.witnesses.symbolic.analysis.regularity import lipschitz_constant
from lemmalab.witnesses.symbolic.formula import Formula

_CERTIFICATES = (
    ("contraction bounds for all steps and times", Grade.CERTIFIED),
    ("subdivision of the steps", Grade.NUMERICAL),
)
SCAN = "a scan of steps and times"
_HALVINGS = (0, 2, 5, 20)
_STEPS: tuple[int, ...] = (1, 2, 4, 16, 64, 256)
_OFFSETS: tuple[int, ...] = (0, 1, -1, 100, -100)

Sides = tuple[Quantity, Quantity]


def _decided(scan: Callable[[], Iterator[Sides]], *certificates: Callable[[], bool]) -> Truth:
    """The certificates are the contraction bound and, if there is one, the subdivision."""
    for certificate, (name, grade) in zip(certificates, _CERTIFICATES, strict=False):
        with suppress(NoMethod, Undecided):
            if certificate():
                return Truth.shown(True, name, grade)
    scanned = False
    with suppress(NoMethod, Undecided):
        for lhs, rhs in scan():
            if (truth := compare("le", lhs, rhs)).holds is False:
                return truth
            scanned = True
    return Truth.sampled(SCAN) if scanned else Truth(None)


def _at_most(lhs: Quantity, rhs: Quantity) -> bool:
    return compare("le", lhs, rhs).holds is True


def _steps_up_to(top: Quantity) -> list[Quantity]:
    return [top / 2**halvings for halvings in _HALVINGS]


def forgets_its_start(model: Model, rate: Quantity, top: Quantity, c1: Formula, effort: Effort) -> Truth:
    """(H₁), for the steps up to `top`."""

    def certificate() -> bool:
        if model.test.is_constant:
            return stability.forgets_at(model, ZERO, top)
        cone = stability.cone_of(c1)
        high_enough = _at_most(stability.least_height(model, cone.apex, top), cone.height)
        return high_enough and _at_most(ONE, cone.slope) and stability.forgets_at(model, rate, top)

    def scan() -> Iterator[Sides]:
        steepness, size = lipschitz_constant(model.test), model.dimension
        # A grid cannot follow the tiniest steps or the farthest starts, which a closed form can.
        steps, offsets, counts = _steps_up_to(top), _OFFSETS, (0, *_STEPS, 2**14, 2**28)
        if not stability.is_linear(model):
            steps, offsets, counts = steps[:3], offsets[:3], counts[:5]
        for step, offset, axis in product(steps, offsets, np.eye(size, dtype=int)[:3].tolist()):
            start = tuple(Quantity.of(offset * entry) for entry in axis)
            for count in counts:
                cell = Average(start, Window(step, step * count, step * (count + 1)))
                bound = c1(start) * steepness * exp(-rate * step * count)
                yield abs(moments.transient(model, cell, effort)), bound

    return _decided(scan, certificate)


def is_confluent(
    model: Model, start: Point, top: Quantity, order: Quantity, c2: Quantity, effort: Effort
) -> Truth:
    """(H₂), less the sign of c₂."""

    def scan() -> Iterator[Sides]:
        for step, fine, coarse in _simulated(model, start, top, effort):
            yield _l2_norm(fine - coarse, effort), c2 * rpow(step, order / 2)

    return _decided(
        scan,
        lambda: _at_most(stability.least_c2(model, start, top, order), c2),
        lambda: orbits.is_confluent(model, start, top, order, c2),
    )


def has_weak_order(model: Model, top: Quantity, order: Quantity, c3: Quantity, effort: Effort) -> Truth:
    """(H₃), less the sign of c₃ and the range of δ."""

    def scan() -> Iterator[Sides]:
        limit = moments.equilibrium(model, None, effort)
        for step in _steps_up_to(top):
            bound = c3 * lipschitz_constant(model.test) * rpow(step, order)
            yield abs(moments.equilibrium(model, step, effort) - limit), bound

    return _decided(scan, lambda: _at_most(stability.least_c3(model, top, order), c3))


def has_bounded_moments(
    model: Model, start: Point, top: Quantity, c1: Formula, c4: Quantity, effort: Effort
) -> Truth:
    """(H₄), after time 0. The certificate covers the times between the grid's too."""

    def scan() -> Iterator[Sides]:
        for _, _, states in _simulated(model, start, top, effort):
            yield _l2_norm(states - as_floats(start), effort) + _l2_norm(c1.floats(states), effort), c4

    return _decided(
        scan,
        lambda: _at_most(stability.least_c4(model, start, top, stability.cone_of(c1)), c4),
        lambda: orbits.has_bounded_moments(model, start, top, stability.cone_of(c1), c4),
    )


def _simulated(
    model: Model, start: Point, top: Quantity, effort: Effort
) -> Iterator[tuple[Quantity, Floats, Floats]]:
    for count, step in product(_STEPS, _steps_up_to(top)):
        yield step, *simulation.pairs(model, start, float(step), count, effort)


def _l2_norm(sample: Floats, effort: Effort) -> Quantity:
    sizes = np.linalg.norm(sample.reshape(len(sample), -1), axis=1)
    return sqrt(abs(simulation.mean_square(sizes, effort))) if sizes.any() else ZERO
