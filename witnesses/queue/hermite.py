"""Orthonormal Hermite polynomials of bounded total degree in a few variables."""

import math
from functools import cache, cached_property
from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss, hermevander

from lemmalab.witnesses.queue.exact import Floats
from lemmalab.witnesses.queue.panels import tensor


class HermiteBasis:
    """With no variables it is the single constant 1, which makes d = 1 no special case."""

    def __init__(self, variables: int, degree: int) -> None:
        self.variables, self.degree = variables, degree
        orders = [order for order in product(range(degree + 1), repeat=variables) if sum(order) <= degree]
        self.size = len(orders)
        self._orders = np.array(orders, dtype=int).reshape(self.size, variables)

    def __call__(self, points: Floats) -> Floats:
        """Every polynomial's value, along a new last axis in place of the points' own."""
        norms = np.sqrt([float(math.factorial(order)) for order in range(self.degree + 1)])
        values = np.ones((*points.shape[:-1], self.size))
        for axis in range(self.variables):
            values *= (hermevander(points[..., axis], self.degree) / norms)[..., self._orders[:, axis]]
        return values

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
        line, weights = hermegauss(self.degree + 4)
        nodes = tensor([line] * self.variables)
        return nodes, tensor([weights / weights.sum()] * self.variables).prod(axis=1)[:, None] * self(nodes)


hermite_basis = cache(HermiteBasis)
