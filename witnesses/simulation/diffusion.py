"""A diffusion dX = b(X) dt + σ(X) dW with its test functions, and its Euler step as a program."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np
import sympy
from numpy.typing import NDArray

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.kernel.euler import Layout
from lemmalab.witnesses.simulation.kernel.operators import compact, rows_of
from lemmalab.witnesses.simulation.kernel.program import Program
from lemmalab.witnesses.simulation.kernel.shapes import Dissected, Shape
from lemmalab.witnesses.simulation.kernel.stages import LINE

_ROW, _NUMBER = Shape("row"), Shape("number")
_SCALED = Shape("Mul", (_NUMBER, _ROW))
# (x + spread·noise) + gain·drift: the drift is ready last, so it is added last.
_EULER_UPDATE = Shape("Add", (_ROW, _SCALED, _SCALED))


class ExplosionError(InputError):
    """A path, or a test function on it, left the range of a double."""


@runtime_checkable
class CompiledField(Protocol):
    """A function of the state that is machine code already."""

    address: int
    outputs: int
    work: int


Field = Sequence[sympy.Basic] | CompiledField


def size_of(functions: Field) -> int:
    return functions.outputs if isinstance(functions, CompiledField) else len(functions)


def aligned_zeros(*shape: int) -> Floats:
    """An array that starts on a cache line."""
    size = math.prod(shape)
    padded = np.zeros(size + LINE)
    return padded[-(padded.ctypes.data // padded.itemsize) % LINE :][:size].reshape(shape)


@dataclass(frozen=True)
class Plan:
    """A model laid out for the kernel. The step enters through two runs of the table of numbers."""

    layout: Layout
    height: int
    numbers: Floats
    indices: NDArray[np.int64]
    spreads: slice
    gains: slice
    work: int
    """About how many nanoseconds one step of one path takes. Counted, so that a seed fixes every choice."""

    def numbers_for(self, step: float, noise_variance: float) -> Floats:
        numbers = aligned_zeros(len(self.numbers))
        numbers[:] = self.numbers
        numbers[self.gains] *= step
        numbers[self.spreads] *= math.sqrt(noise_variance)
        return numbers


@dataclass(frozen=True, eq=False)
class Diffusion:
    """Formulas are in symbols named x1 … xd. `sigma` is one number or formula, a diagonal, or d rows of d."""

    drift: Field
    sigma: Any
    observables: Field = ()
    mobility: Floats | None = None
    """σσᵀ/2 for a Gibbs target. Then `drift` is −∇U, and b is this times it."""
    _plans: dict[int, Plan] = field(default_factory=dict, init=False, repr=False)

    @property
    def dimension(self) -> int:
        return size_of(self.drift)

    def plan(self, lanes: int) -> Plan:
        if lanes not in self._plans:
            self._plans[lanes] = self._lay_out(lanes)
        return self._plans[lanes]

    @property
    def _dense_factor(self) -> Floats | None:
        """The σ of a Gibbs target, unless it is diagonal."""
        factor = None if self.mobility is None else constant_noise(self.sigma)
        return factor if factor is not None and factor.ndim == 2 else None

    def _name_drift(self, program: Program, force: range) -> None:
        if isinstance(self.observables, CompiledField):
            return
        names = {x.name for f in self.observables for x in sympy.sympify(f, strict=True).free_symbols}
        if used := [coordinate for coordinate in range(len(force)) if f"b{coordinate + 1}" in names]:
            mobility = rows_of(np.ones(()) if self.mobility is None else self.mobility, used, len(force))
            program.name(map(drift_symbol, used), program.product(mobility, force))

    def _lay_out(self, lanes: int) -> Plan:
        size = self.dimension
        program = Program(size, lanes)
        normals = program.allocate(size)
        force, factor = _evaluate(program, self.drift), self._dense_factor
        gains, drift = _linear_map(program, self.mobility if factor is None else factor.T / 2, force)
        drift_stages = program.take_stages()
        spreads, noise = _noise(program, self.sigma if factor is None else 1, normals)
        first = program.add_numbers([*spreads, *gains])
        if factor is None:
            program.add_family(
                _EULER_UPDATE, program.state, [program.state, noise, drift], (first, first + size)
            )
        else:
            # σ(σᵀ force·γ/2 + noise) takes two triangular products, in place of one and a full one.
            push = program.allocate(size)
            program.add_family(Shape("Add", (_SCALED, _SCALED)), push, [noise, drift], (first, first + size))
            program.add_family(
                Shape("Add", (_ROW, _ROW)), program.state, [program.state, program.product(factor, push)]
            )
        move_stages = program.take_stages()
        self._name_drift(program, force)
        observed = _evaluate(program, self.observables)
        return Plan(
            Layout(lanes, drift_stages, move_stages, program.take_stages(), normals, observed),
            program.height,
            np.array(program.numbers),
            np.array(program.indices, dtype=np.int64),
            spreads=slice(first, first + size),
            gains=slice(first + size, first + 2 * size),
            work=size + program.work,
        )


def drift_symbol(coordinate: int) -> sympy.Symbol:
    """In a test function this stands for a coordinate of the drift, counted from 0."""
    return sympy.Symbol(f"b{coordinate + 1}", real=True)


def _evaluate(program: Program, functions: Field) -> range:
    if isinstance(functions, CompiledField):
        return program.call(functions.address, functions.outputs, functions.work)
    return program.formulas([sympy.sympify(function, strict=True) for function in functions])


def _linear_map(program: Program, operator: Floats | None, rows: range) -> tuple[list[float], range]:
    """operator·rows, as a factor for each coordinate and the rows that it multiplies."""
    operator = np.ones(()) if operator is None else compact(operator)
    if operator.ndim < 2:
        return np.broadcast_to(operator, len(rows)).tolist(), rows
    return [1.0] * len(operator), program.product(operator, rows)


def constant_noise(sigma: Any) -> Floats | None:
    """σ in floats, or None if it depends on the state."""
    try:
        return np.asarray(sigma, dtype=float)
    except TypeError:
        return None


def _noise(program: Program, sigma: Any, normals: range) -> tuple[list[float], range]:
    size, constant = len(normals), constant_noise(sigma)
    if constant is not None:
        return _linear_map(program, constant, normals)
    entries = np.asarray(sigma, dtype=object)
    if entries.ndim < 2:
        return [1.0] * size, _products(program, np.broadcast_to(entries, size), normals)
    rows, columns = (entries != 0).nonzero()
    terms = _products(program, entries[rows, columns], [normals[column] for column in columns])
    return _linear_map(program, np.equal.outer(np.arange(size), rows).astype(float), terms)


def _products(program: Program, formulas: NDArray[Any], factors: Sequence[int]) -> range:
    """Each formula times a row."""
    values, products = _evaluate(program, formulas.tolist()), program.allocate(len(factors))
    pairs = zip(values, factors, strict=True)
    program.assign(products, [Dissected(Shape("Mul", (_ROW, _ROW)), pair, ()) for pair in pairs])
    return products
