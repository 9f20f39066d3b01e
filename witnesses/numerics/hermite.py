"""Orthonormal Hermite polynomials of bounded total degree in a few variables."""

from functools import cache, cached_property
from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from scipy.special import comb, factorial

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numerics.quadrature import normal_rule


class HermiteBasis:
    """With no variables it is the single constant 1, which makes d = 1 no special case."""

    def __init__(self, variables: int, degree: int) -> None:
        self.variables, self.degree = variables, degree
        orders = [order for order in product(range(degree + 1), repeat=variables) if sum(order) <= degree]
        self.size = len(orders)
        self._orders = np.array(orders, dtype=int).reshape(self.size, variables)

    def __call__(self, points: Floats) -> Floats:
        """Every polynomial's value, along a new last axis in place of the points' own."""
        norms = np.sqrt(factorial(np.arange(self.degree + 1)))
        values = np.ones((*points.shape[:-1], self.size))
        for axis in range(self.variables):
            values *= (hermevander(points[..., axis], self.degree) / norms)[..., self._orders[:, axis]]
        return values

    def shifts(self, offsets: Floats) -> Floats:
        """For each row b, the matrix S with H(u + b) = H(u)S."""
        orders = np.arange(self.degree + 1)
        gaps = np.maximum(orders - orders[:, None], 0)
        factors = np.sqrt(comb(orders, orders[:, None]) / factorial(gaps))
        matrices = np.ones((len(offsets), self.size, self.size))
        for own, along in zip(self._orders.T, offsets.T, strict=True):
            matrices *= (factors * (along[:, None] ** orders)[:, gaps])[:, own[:, None], own]
        return matrices

    @cached_property
    def derivatives(self) -> Floats:
        """∂/∂uᵢ acting on coefficients, for each i."""
        raised = self._orders + np.eye(self.variables, dtype=int)[:, None]
        matches = (raised[:, :, None] == self._orders).all(axis=-1)
        derivatives: Floats = matches * np.sqrt(self._orders.T)[:, None]
        return derivatives

    @cached_property
    def positions(self) -> Floats:
        """Multiplication by uᵢ, less what leaves the basis."""
        return self.derivatives + self.derivatives.transpose(0, 2, 1)

    @cached_property
    def projection(self) -> tuple[Floats, Floats]:
        """Gauss–Hermite nodes, and the matrix that takes values there to coefficients."""
        nodes, weights = normal_rule(self.degree + 4, self.variables)
        return nodes, weights[:, None] * self(nodes)


hermite_basis = cache(HermiteBasis)
