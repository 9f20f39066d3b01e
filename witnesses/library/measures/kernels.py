"""Kernels: functions into measures, multiplied by composition."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from lemmalab.statements.mathlib import processes as notions
from lemmalab.witnesses.grounding.carrier import Carrier, remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import Prop, either
from lemmalab.witnesses.grounding.quantifiers import for_all
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import functions
from lemmalab.witnesses.library.carriers.products import pairs
from lemmalab.witnesses.library.measures.atomic import atomic_if_known, measures, point_mass
from lemmalab.witnesses.library.measures.constructions import jointly
from lemmalab.witnesses.library.measures.integrals import is_probability
from lemmalab.witnesses.library.measures.measure import Measure
from lemmalab.witnesses.numbers.effort import NoMethod

Kernel: TypeAlias = Callable[[Any], Measure]


def _after(second: Kernel, first: Kernel, *, C: Carrier) -> Kernel:
    return remembering(lambda x: atomic_if_known(first(x)).mixed(second, C))


class Kernels(Carrier):
    def __init__(self, source: Carrier, target: Carrier) -> None:
        self.source, self.target, self.name = source, target, f"Kernel ({source.name}) ({target.name})"
        self.functions = functions(source, measures(target))

    def equal(self, first: Kernel, second: Kernel) -> Prop:
        return self.functions.equal(first, second)

    def at_most(self, first: Kernel, second: Kernel) -> Prop:
        return self.functions.at_most(first, second)

    def add(self, first: Kernel, second: Kernel) -> Kernel:
        return self.functions.add(first, second)

    def multiply(self, first: Kernel, second: Kernel) -> Kernel:
        return _after(first, second, C=self.target)

    def of_number(self, number: Scalar) -> Kernel:
        return (lambda x: point_mass(self.target, x)) if number == 1 else self.functions.of_number(number)


kernels = lru_cache(maxsize=64)(Kernels)
meaning(notions.Kernel)(lambda source, target: kernels(source, target))
meaning(notions.kernel_of)(lambda f: f)
meaning(notions.kernel_after)(_after)
meaning(notions.constant_kernel)(lambda _, mu: lambda _: mu)
meaning(notions.deterministic_kernel)(lambda f, *, B: lambda x: point_mass(B, f(x)))
meaning(notions.identity_kernel)(lambda points: lambda x: point_mass(points, x))
meaning(notions.kernel_comap)(lambda kappa, g: lambda x: kappa(g(x)))
meaning(notions.kernel_map)(lambda kappa, f, *, C: remembering(lambda x: kappa(x).mapped(f, C)))


@meaning(notions.IsMarkovKernel)
def _is_markov(kernel: Kernel, *, A: Carrier) -> Prop:
    return for_all(A, lambda x: is_probability(kernel(x)))


@meaning(notions.IsZeroOrMarkovKernel)
def _is_zero_or_markov(kernel: Kernel, *, A: Carrier) -> Prop:
    return either(_is_markov(kernel, A=A), for_all(A, lambda x: kernel(x).total().is_zero))


@meaning(notions.IsFiniteKernel)
def _is_finite(kernel: Kernel, *, A: Carrier) -> Prop:
    """On an infinite source the masses would need one bound."""
    if A.elements() is None and _is_markov(kernel, A=A) is not True:
        raise NoMethod("cannot tell whether a kernel is finite")
    return for_all(A, lambda x: kernel(x).total().is_finite)


@meaning(notions.IsSFiniteKernel)
def _is_s_finite(kernel: Kernel, *, A: Carrier, B: Carrier) -> Prop:
    """An infinite weight is a countable sum of finite ones."""
    if B.elements() is None and _is_finite(kernel, A=A) is not True:
        raise NoMethod("cannot tell whether a kernel is s-finite")
    return True


@meaning(notions.kernel_product)
def _product(first: Kernel, second: Kernel, *, A: Carrier, B: Carrier, C: Carrier) -> Kernel:
    _is_s_finite(first, A=A, B=B)
    _is_s_finite(second, A=A, B=C)
    return remembering(lambda x: jointly(pairs(B, C), [first(x), second(x)], tuple))


@meaning(notions.joint_law)
def _joint_law(measure: Measure, kernel: Kernel, *, A: Carrier, B: Carrier) -> Measure:
    _is_s_finite(kernel, A=A, B=B)
    return atomic_if_known(measure).mixed(
        lambda x: kernel(x).mapped(lambda y: (x, y), pairs(A, B)), pairs(A, B)
    )


@meaning(notions.kernel_then)
def _then(first: Kernel, second: Kernel, *, A: Carrier, B: Carrier, C: Carrier) -> Kernel:
    _is_s_finite(first, A=A, B=B)
    _is_s_finite(second, A=pairs(A, B), B=C)
    return remembering(lambda x: _joint_law(first(x), lambda y: second((x, y)), A=B, B=C))


@meaning(notions.kernel_beside)
def _beside(first: Kernel, second: Kernel, *, A: Carrier, B: Carrier, C: Carrier, D: Carrier) -> Kernel:
    return _product(lambda x: first(x[0]), lambda x: second(x[1]), A=pairs(A, C), B=B, C=D)


@meaning(notions.Invariant)
def _is_invariant(kernel: Kernel, measure: Measure, *, A: Carrier) -> Prop:
    return measures(A).equal(atomic_if_known(measure).mixed(kernel, A), measure)


@meaning(notions.IsReversible)
def _is_reversible(kernel: Kernel, measure: Measure, *, A: Carrier) -> Prop:
    joint = _joint_law(measure, kernel, A=A, B=A)
    return measures(joint.points).equal(joint, joint.mapped(lambda pair: pair[::-1], joint.points))
