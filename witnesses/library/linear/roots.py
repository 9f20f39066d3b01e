"""The roots of a polynomial with rational coefficients: in closed form up to degree 2, and else enclosed."""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb, fmpq_poly

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Rational, Scalar
from lemmalab.witnesses.library.linear.complexes import Complex
from lemmalab.witnesses.library.linear.elimination import from_flint, to_flint
from lemmalab.witnesses.numbers.quantity import Quantity


def enclosed(ball: arb, method: str) -> Scalar:
    return 0 if ball.is_zero() else current().enclosing(Quantity.enclosed(ball, method))


def complex_roots(coefficients: Sequence[Rational]) -> list[Complex]:
    """With multiplicity, from the coefficients with the constant one first. A real root has `im` 0."""
    current().spend(len(coefficients) ** 2)
    factors = fmpq_poly(list(map(to_flint, coefficients))).factor()[1]
    return [root for factor, times in factors for root in _of_irreducible(factor) * times]


def real_roots(coefficients: Sequence[Rational]) -> list[Scalar]:
    """The largest first."""
    roots = [root.re for root in complex_roots(coefficients) if root.im == 0]
    return sorted(roots, key=lambda root: scalars.quantity(root).ball.mid(), reverse=True)


def _of_irreducible(factor: fmpq_poly) -> list[Complex]:
    """They are remembered, so that one root is one enclosure and equals itself."""
    monic = tuple(scalars.rational(from_flint(c / factor.leading_coefficient())) for c in factor.coeffs())
    if len(monic) == 2:
        return [Complex(-monic[0])]
    if len(monic) == 3:
        middle = scalars.plain(Fraction(-monic[1]) / 2)
        square = scalars.subtract(scalars.power(middle, 2), monic[0])
        reach = scalars.root(scalars.absolute(square))
        return [
            Complex(scalars.add(middle, step)) if scalars.below(0, square) else Complex(middle, step)
            for step in (reach, scalars.negate(reach))
        ]
    memory, key = current().memory, (_of_irreducible, monic)
    if key not in memory:
        memory[key] = [
            Complex(*(enclosed(part, "isolated roots") for part in (root.real, root.imag)))
            for root, _ in factor.complex_roots()
        ]
    roots: list[Complex] = memory[key]
    return roots
