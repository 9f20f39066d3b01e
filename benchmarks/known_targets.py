"""Targets with known answers, shared by the estimator's benchmarks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.integrate import quad

CORRELATION = 0.9


@dataclass(frozen=True)
class Target:
    """exp(−U) with f = |x1|."""

    name: str
    dimension: int
    formula: str
    potential: Callable[[Any, Any], Any]
    """U of a point, in an array library."""
    answer: float

    @property
    def model(self) -> dict[str, str]:
        return {"U": self.formula, "f": "Abs(x1)"}


def _hyperbolic_well(x: Any, library: Any) -> Any:
    return library.sum(x**2 / 2 + library.sqrt(1 + x**2))


def _hyperbolic_answer() -> float:
    mass, moment = (quad(lambda x, k=k: x**k * math.exp(-_hyperbolic_well(x, np)), 0, 40)[0] for k in (0, 1))
    return float(moment / mass)


def gaussian(dimension: int) -> Target:
    formula = " + ".join(f"x{i + 1}^2/2" for i in range(dimension))
    return Target(
        "gaussian", dimension, formula, lambda x, library: library.sum(x**2) / 2, math.sqrt(2 / math.pi)
    )


def hyperbolic(dimension: int) -> Target:
    formula = " + ".join(f"x{i + 1}^2/2 + sqrt(1 + x{i + 1}^2)" for i in range(dimension))
    return Target("hyperbolic", dimension, formula, _hyperbolic_well, _hyperbolic_answer())


def correlated(dimension: int) -> Target:
    """An autoregression whose innovations have the hyperbolic law. x1 is the first of them."""
    innovations = ["x1"] + [
        f"((x{i + 1} - {CORRELATION}*x{i})/sqrt(1 - {CORRELATION}^2))" for i in range(1, dimension)
    ]

    def potential(x: Any, library: Any) -> Any:
        later = (x[1:] - CORRELATION * x[:-1]) / math.sqrt(1 - CORRELATION**2)
        return _hyperbolic_well(x[:1], library) + _hyperbolic_well(later, library)

    formula = " + ".join(f"{z}^2/2 + sqrt(1 + {z}^2)" for z in innovations)
    return Target("correlated", dimension, formula, potential, _hyperbolic_answer())
