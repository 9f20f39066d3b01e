"""Rational vectors and matrices, as numpy arrays of flint's `fmpq`."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import arb, fmpq, fmpq_mat
from numpy.typing import NDArray

Exact: TypeAlias = NDArray[np.object_]


def rational(value: Fraction | float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def nearest_rational(value: sympy.Expr) -> fmpq:
    """The number itself if it is rational, and otherwise its first 60 digits."""
    ratio = value if value.is_Rational else sympy.Rational(value.evalf(60))
    return fmpq(int(ratio.p), int(ratio.q))


def exact(entries: Iterable[Any]) -> Exact:
    array: Exact = np.array(list(entries), dtype=object) * fmpq(1)
    return array


def identity(size: int) -> Exact:
    return exact(np.eye(size, dtype=int).tolist())


def inverse(matrix: Exact) -> Exact:
    """Raises ZeroDivisionError on a singular matrix."""
    return exact(fmpq_mat(matrix.tolist()).inv().tolist())


def is_positive_definite(matrix: Exact) -> bool:
    """Sylvester's criterion, for a symmetric matrix."""
    return all(fmpq_mat(matrix[:k, :k].tolist()).det() > 0 for k in range(1, len(matrix) + 1))


def rounded(value: float | fmpq, *, up: bool, digits: int = 3) -> fmpq:
    """A short decimal strictly above or below a positive number."""
    unit = fmpq(10) ** (math.floor(float(arb(value).log_base(10))) + 1 - digits)
    count = (value if isinstance(value, fmpq) else rational(value)) / unit
    return unit * (count.floor() + 1 if up else count.ceil() - 1)
