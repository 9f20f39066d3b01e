"""A drift with its noise level, and the views of it that the methods take."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import sympy
from flint import ctx

from lemmalab.witnesses.numbers.effort import Effort, NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numerics.gaussians import Gaussian, GaussianPair
from lemmalab.witnesses.numerics.matrices import ball_matrix, identity
from lemmalab.witnesses.papers.langevin.methods.affine import AffineSystem
from lemmalab.witnesses.papers.langevin.methods.axes import Line, Radius
from lemmalab.witnesses.papers.langevin.methods.clouds import Cloud, cloud_of
from lemmalab.witnesses.papers.langevin.methods.plane import Plane
from lemmalab.witnesses.papers.langevin.methods.walks import Walk
from lemmalab.witnesses.papers.langevin.states import Equilibrium, Scheme, State, restricted
from lemmalab.witnesses.symbolic.analysis.structure import along_radius, block_around, blocks, radial_drift
from lemmalab.witnesses.symbolic.formula import Formula, coordinates

MAX_COUPLED = 400
"""Coordinates that a Gaussian law may have to hold at once."""
_FULL_PRECISION_SIZE = 24
_MAX_RADIAL_DIMENSION = 60


class OtherShape(NoMethod):
    """The method is for another kind of drift or state, which is not worth telling the user."""


@dataclass(frozen=True)
class Model:
    """dX = b(X) dt + σ dW."""

    drift: Formula
    sigma: Quantity

    @property
    def dimension(self) -> int:
        return self.drift.dimension

    @property
    def blocks(self) -> list[tuple[tuple[int, ...], Model]]:
        return [(kept, Model(drift, self.sigma)) for kept, drift in blocks(self.drift)]

    @property
    def is_product(self) -> bool:
        return len(blocks(self.drift)) != 1

    @property
    def is_affine(self) -> bool:
        return all(drift.is_affine for drift in {drift for _, drift in blocks(self.drift)})

    def around(self, used: set[int]) -> tuple[tuple[int, ...], Model]:
        """The least part that evolves on its own and has these coordinates."""
        kept, drift = block_around(self.drift, used)
        return kept, Model(drift, self.sigma)

    @property
    def bits(self) -> int:
        """Large matrices get fewer bits, which is where their time goes."""
        return ctx.prec if self.dimension <= _FULL_PRECISION_SIZE else max(128, ctx.prec // 16)

    @contextmanager
    def system(self) -> Iterator[AffineSystem]:
        self._require_size()
        with ctx.workprec(self.bits):
            yield _system(self, ctx.prec)

    def gaussian_factors(self, state: State) -> list[tuple[tuple[int, ...], Gaussian]]:
        return [(kept, _law(part, restricted(state, kept), part.bits)) for kept, part in self.blocks]

    def paired_factors(self, first: State, second: Equilibrium) -> list[tuple[tuple[int, ...], GaussianPair]]:
        return [(kept, _laws(part, restricted(first, kept), second, part.bits)) for kept, part in self.blocks]

    def gaussian(self, state: State) -> Gaussian:
        self._require_size()
        return Gaussian.product(self.gaussian_factors(state))

    def gaussians(self, first: State, second: Equilibrium) -> GaussianPair:
        self._require_size()
        return GaussianPair.product(self.paired_factors(first, second))

    def _require_size(self) -> None:
        if self.dimension > MAX_COUPLED:
            raise NoMethod(f"a drift or a function may couple at most {MAX_COUPLED} coordinates")

    @property
    def _noise(self) -> float:
        if not 1e-100 < abs(float(self.sigma)) < 1e100:
            raise NoMethod("a method on a grid needs noise")
        return abs(float(self.sigma))

    def line(self) -> Line:
        if self.dimension != 1:
            raise OtherShape
        return _line(self.drift, self._noise)

    def radius(self) -> Radius:
        radial = radial_drift(self.drift) if self.dimension <= _MAX_RADIAL_DIMENSION else None
        if radial is None:
            raise OtherShape
        radius: sympy.Symbol = coordinates(1)[0]
        velocities = Formula([radius * along_radius(factor) for factor in (radial.pull, radial.swirl)], 1)
        centre = tuple(map(float, radial.centre))
        return _radius(velocities, self._noise, centre)

    def axis(self, state: State, *, round_function: bool = False) -> Line:
        """The radius serves a law that the drift's rotations keep, or a function that they keep."""
        if self.dimension == 1:
            return self.line()
        if isinstance(state, Equilibrium) or (round_function and isinstance(state, Scheme) and state.on_grid):
            return self.radius()
        raise OtherShape

    def plane(self) -> Plane:
        if self.dimension != 2:
            raise OtherShape
        return Plane(self.drift, self._noise)

    def walk(self) -> Walk:
        return Walk(self.drift, float(self.sigma))

    def cloud(self, states: tuple[State, ...], effort: Effort) -> Cloud:
        return cloud_of(self.walk(), states, effort)


# Axes are cached, because each remembers where its invariant law lives.
_line, _radius = lru_cache(maxsize=32)(Line), lru_cache(maxsize=32)(Radius)


@lru_cache(maxsize=64)
def _system(model: Model, _bits: int) -> AffineSystem:
    matrix, offset = map(ball_matrix, model.drift.affine_parts() or ())
    return AffineSystem(matrix, offset, identity(model.dimension) * (model.sigma**2).ball)


@lru_cache(maxsize=64)
def _law(model: Model, state: State, _bits: int) -> Gaussian:
    with model.system() as system:
        return system.law(state)


@lru_cache(maxsize=64)
def _laws(model: Model, first: State, second: Equilibrium, bits: int) -> GaussianPair:
    base = _law(model, second, bits)
    with model.system() as system:
        return system.beside(first, second, base)
