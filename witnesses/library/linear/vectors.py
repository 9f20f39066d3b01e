"""Norms and inner products, and the spaces that carry a p-norm."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from lemmalab.statements.mathlib import linear
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.grounding.propositions import certain
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Function, Functions, euclidean
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.carriers.products import Couple, Pairs
from lemmalab.witnesses.library.linear.complexes import COMPLEXES, Complex
from lemmalab.witnesses.numbers.effort import NoMethod

meaning(linear.norm, linear.sup_norm, linear.nnnorm)(lambda value, *, A: A.norm(value))
meaning(linear.enorm, linear.sup_enorm)(lambda value, *, A: Extended(A.norm(value)))
meaning(linear.inner)(lambda first, second, *, A: A.inner(first, second))
meaning(linear.as_tuple, linear.as_vector, linear.of_euclidean, linear.to_euclidean, linear.of_lp)(
    lambda x: x
)
meaning(linear.to_lp)(lambda _, value: value)


def inner_in(field: Carrier, space: Carrier, first: Any, second: Any) -> Any:
    """The imaginary part of ⟪x, y⟫ is the real part of ⟪i x, y⟫."""
    if field is COMPLEXES:
        turned = space.scale(Complex(0, 1), first, COMPLEXES)
        return Complex(space.inner(first, second), 0 if first is second else space.inner(turned, second))
    if field is not REALS:
        raise field.lacks("an inner product")
    return space.inner(first, second)


meaning(linear.inner_over)(lambda field, first, second, *, A: inner_in(field, A, first, second))


def _root(total: Scalar, exponent: Scalar) -> Scalar:
    return scalars.root(total) if exponent == 2 else scalars.power(total, scalars.divide(1, exponent))


class LpFunctions(Functions):
    def __init__(self, plain: Functions, exponent: Scalar) -> None:
        super().__init__(plain.source, plain.target)
        self.exponent, self.name = exponent, f"WithLp p ({plain.name})"

    def norm(self, value: Function) -> Scalar:
        total = self.summed(lambda i: scalars.power(self.target.norm(value(i)), self.exponent), REALS)
        return _root(total, self.exponent)

    def distance(self, first: Function, second: Function) -> Scalar:
        return self.norm(self.subtract(first, second))


class LpPairs(Pairs):
    def __init__(self, plain: Pairs, exponent: Scalar) -> None:
        super().__init__(*plain.parts)
        self.exponent, self.name = exponent, f"WithLp p ({plain.name})"

    def norm(self, value: Couple) -> Scalar:
        sizes = (part.norm(x) for part, x in zip(self.parts, value, strict=True))
        return _root(scalars.total(scalars.power(size, self.exponent) for size in sizes), self.exponent)

    def distance(self, first: Couple, second: Couple) -> Scalar:
        return self.norm(self.subtract(first, second))

    def inner(self, first: Couple, second: Couple) -> Scalar:
        return scalars.total(part.inner(a, b) for part, a, b in zip(self.parts, first, second, strict=True))


@lru_cache(maxsize=128)
def _with_exponent(plain: Carrier, exponent: Scalar) -> Carrier:
    if type(plain) is Functions:
        return euclidean(plain.source, plain.target) if exponent == 2 else LpFunctions(plain, exponent)
    if type(plain) is Pairs:
        return LpPairs(plain, exponent)
    raise plain.lacks("a p-norm")


@meaning(linear.WithLp)
def _with_lp(exponent: Extended, plain: Carrier) -> Carrier:
    if certain(exponent.is_top):
        return plain
    if certain(scalars.equal(exponent.finite, 0)):
        raise NoMethod("the 0-norm has no meaning here")
    return _with_exponent(plain, exponent.finite)
