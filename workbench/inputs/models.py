"""From the keys of a model to the diffusion that it describes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sympy

from lemmalab.inputs.files import located
from lemmalab.inputs.model_values import exact_numbers, floats, formulas, highest_used
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, Field, size_of
from lemmalab.witnesses.simulation.gibbs import force_of, langevin, require_defined
from lemmalab.witnesses.simulation.modes.landscape import Landscape, landscape_of
from lemmalab.witnesses.simulation.paths import LANES
from lemmalab.witnesses.symbolic.formula import Array, Formula, coordinates, exact_value, expression_of

MOST_DIMENSIONS, MOST_TEST_FUNCTIONS = 5000, 5000
LARGEST_SIGMA = 1e100
DRIFT_KEYS = ("b", "U", "grad_U")
CONSTANT_KEYS = ("alpha", "L", "lap_norm_sq", "grad_norm", "gamma0", "a", "delta", "c2", "c3", "c4")
QUEUE_RANKS = {"p": (0, 1), "v": (0, 1), "P": (2,), "alpha": (0,), "beta": (0,), "sigma": (0, 2), "ca2": (0,)}


@dataclass(frozen=True)
class Model:
    diffusion: Diffusion
    start: Floats
    names: tuple[str, ...]
    """Of the test functions."""
    exact: Mapping[str, Any] = field(default_factory=dict)
    """In sympy: x0 and the constants given, and b and sigma if they are formulas and one number."""
    potential: sympy.Expr | None = None
    is_queue: bool = False

    def landscape(self, eps: float, seed: int) -> Landscape:
        if self.is_queue:  # a quadratic Lyapunov function draws its fluid limit to one point
            return Landscape(self.start)
        return landscape_of(self.diffusion, self.potential, self.start, eps, seed)

    def as_instance(self, eps: float) -> dict[str, Any]:
        """The values that a theorem's statement is evaluated on."""
        exact = {**self.exact, "eps": expression_of(str(eps)), "d": sympy.Integer(len(self.start))}
        values = {
            key: np.vectorize(exact_value, otypes=[object])(value)[()]
            for key, value in exact.items()
            if key != "b"
        }
        return values | ({"b": Formula(exact["b"], len(self.start))} if "b" in exact else {})


def read_model(keys: Mapping[str, Any]) -> Model:
    is_queue = not keys.keys() & DRIFT_KEYS and keys.keys() & {"p", "v", "P", "beta", "ca2"}
    return _queue(keys) if is_queue else _diffusion(keys)


def _diffusion(keys: Mapping[str, Any]) -> Model:
    reject_unknown_keys(keys, [*DRIFT_KEYS, "f", "sigma", "x0", "d", "data", *CONSTANT_KEYS])
    given = [key for key in DRIFT_KEYS if key in keys]
    if len(given) != 1:
        found = f", not {' and '.join(given)}" if given else ""
        raise InputError(f"give either a drift b or a potential U{found}")
    if "f" not in keys:
        raise InputError('f: give the function to average, such as f = "x1^2"')
    (key,) = given
    written = (
        None
        if _is_function(keys[key]) and key != "U"
        else formulas(keys, key, (0,) if key == "U" else (0, 1))
    )
    if written is not None and "data" in keys:
        raise InputError("data: only a Python function, as b or grad_U, takes data")
    dimension = _dimension(keys, key, written)
    exact = {name: exact_numbers(keys, name) for name in CONSTANT_KEYS if name in keys}
    exact["x0"] = _start(keys, dimension)
    start, sigma = floats("x0", exact["x0"]), _sigma(keys, dimension)
    drift = _drift(keys, key, written, start)
    observables, names = _test_functions(keys, start)
    if key == "b":
        diffusion = Diffusion(drift, sigma.tolist(), observables)
    else:
        diffusion = langevin(drift, _invertible(sigma), observables)
    if isinstance(drift, list) and sigma.ndim == 0 and sigma.item().is_number:
        scale = sympy.S.One if key == "b" else sigma.item() ** 2 / 2
        exact |= {
            "sigma": abs(sigma.item()),
            "b": drift if scale == 1 else [scale * entry for entry in drift],
        }
    _require_computable(diffusion, key)
    return Model(
        diffusion, start, names, exact, written.item() if key == "U" and written is not None else None
    )


def _dimension(keys: Mapping[str, Any], key: str, written: Array | None) -> int:
    if written is not None:
        dimension = highest_used(written) if key == "U" else written.size
    elif "d" in keys or isinstance(keys.get("x0"), list | tuple | np.ndarray):
        dimension = keys["d"] if "d" in keys else len(keys["x0"])
    else:
        raise InputError(f"x0: give the start as a list, so that {key} knows its dimension")
    if not isinstance(dimension, int) or not 1 <= dimension <= MOST_DIMENSIONS:
        raise InputError(f"{key}: the dimension is {dimension}, and must be from 1 to {MOST_DIMENSIONS}")
    if "d" in keys and exact_numbers(keys, "d") != dimension:
        raise InputError(f"d: it is {keys['d']}, but {key} is in dimension {dimension}")
    return dimension


def _start(keys: Mapping[str, Any], dimension: int) -> list[sympy.Expr]:
    start = exact_numbers({"x0": 0, **keys}, "x0", (0, 1))
    if not isinstance(start, list):
        return [start] * dimension
    if len(start) != dimension:
        raise InputError(f"x0: it has {len(start)} entries, but the dimension is {dimension}")
    return start


def _sigma(keys: Mapping[str, Any], dimension: int) -> Array:
    """One formula, a diagonal or a square matrix of them."""
    sigma = formulas({"sigma": "sqrt(2)", **keys}, "sigma", (0, 1, 2), dimension)
    if sigma.shape != (dimension,) * sigma.ndim:
        raise InputError(
            f"sigma: give one value, a diagonal of {dimension}, or {dimension} rows of {dimension}"
        )
    if all(entry == 0 for entry in sigma.flat):
        raise InputError("sigma: it is 0, so there is no noise and no law to average over")
    if any(entry.is_number and abs(entry) > LARGEST_SIGMA for entry in sigma.flat):
        raise InputError(f"sigma: its entries may be at most {LARGEST_SIGMA:g}")
    return sigma.reshape(()) if sigma.size == 1 else sigma


def _invertible(sigma: Array) -> Floats:
    if highest_used(sigma):
        raise InputError(
            "sigma: with a potential it must be constant; for noise that varies, give the drift b"
        )
    factor = floats("sigma", sigma)
    if np.linalg.slogdet(factor).sign == 0 if factor.ndim == 2 else not factor.all():
        raise InputError("sigma: it is singular, so the chain cannot reach all of exp(−U); leave it out")
    return factor


def _drift(keys: Mapping[str, Any], key: str, written: Array | None, start: Floats) -> Field:
    """b, or −∇U."""
    with located(key):
        if written is None:
            drift = _compiled(keys[key], start, keys.get("data", ()), -1.0 if key == "grad_U" else 1.0)
            if size_of(drift) != len(start):
                raise InputError(f"it returns {size_of(drift)} numbers, but the dimension is {len(start)}")
            return drift
        if key == "U":
            require_defined(written.item(), start)
            return force_of(written.item(), coordinates(len(start)))
        if (highest := highest_used(written)) > len(start):
            raise InputError(f"x{highest} is used, but it has {len(start)} entries, one for each coordinate")
        return [-entry for entry in written.flat] if key == "grad_U" else list(written.flat)


def _test_functions(keys: Mapping[str, Any], start: Floats) -> tuple[Field, tuple[str, ...]]:
    if _is_function(keys["f"]):
        with located("f"):
            compiled = _compiled(keys["f"], start, (), 1.0)
        return compiled, tuple(f"f{index + 1}" for index in range(size_of(compiled)))
    functions = formulas(keys, "f", (0, 1), len(start), events=True)
    if functions.size > MOST_TEST_FUNCTIONS:
        raise InputError(f"f: a run takes at most {MOST_TEST_FUNCTIONS} test functions")
    return list(functions.flat), tuple(map(str, np.array(keys["f"], dtype=object).flat))


def _is_function(value: Any) -> bool:
    return callable(value) and not isinstance(value, sympy.Basic)


def _compiled(function: Any, start: Floats, data: Any, factor: float) -> Field:
    from lemmalab.witnesses.simulation.kernel.numba_field import NumbaField  # numba is slow to import

    return NumbaField(function, start, data if isinstance(data, tuple | list) else (data,), factor)


def _require_computable(diffusion: Diffusion, key: str) -> None:
    with located(f"{key}, sigma or f"):
        diffusion.plan(LANES)


def _queue(keys: Mapping[str, Any]) -> Model:
    from lemmalab.witnesses.papers.queue.model import queue_model
    from lemmalab.witnesses.papers.queue.observables import default_observables, drift_formulas

    reject_unknown_keys(keys, [*QUEUE_RANKS, "f", "x0", "d"])
    if missing := [key for key in ("p", "v", "alpha", "beta") if key not in keys]:
        raise InputError(f"{missing[0]}: a queue model needs p, v, P, alpha, beta, and sigma or ca2")
    values = {key: exact_numbers(keys, key, ranks) for key, ranks in QUEUE_RANKS.items() if key in keys}
    values |= {key: np.atleast_1d(values[key]).tolist() for key in ("p", "v")}
    dimension = _dimension(keys, "p", np.array(values["p"]))
    queue = queue_model(**{"P": [[0] * dimension] * dimension, **values})
    start = floats("x0", _start(keys, dimension))
    if "f" in keys:
        observables, names = _test_functions(keys, start)
    else:
        defaults = default_observables(queue)
        observables, names = list(defaults.values()), tuple(defaults)
    return Model(Diffusion(drift_formulas(queue), queue.sigma, observables), start, names, is_queue=True)
