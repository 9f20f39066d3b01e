"""Rational vectors and matrices, as numpy arrays of flint's `fmpq`."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.digits import rounded

Exact: TypeAlias = NDArray[np.object_]
_NUDGE = Fraction(1, 10**12)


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


def fractions(values: Any) -> Any:
    """A rational or an array of them, as an instance holds it."""
    return Fraction(int(values.p), int(values.q)) if isinstance(values, fmpq) else [*map(fractions, values)]


def just_above(value: float | fmpq, digits: int = 3) -> fmpq:
    """A short decimal strictly above a positive number."""
    return rational(rounded(_fraction(value) * (1 + _NUDGE), digits, ROUND_CEILING))


def just_below(value: float | fmpq, digits: int = 3) -> fmpq:
    return rational(rounded(_fraction(value) * (1 - _NUDGE), digits, ROUND_FLOOR))


def _fraction(value: float | fmpq) -> Fraction:
    return fractions(value) if isinstance(value, fmpq) else Fraction(value)
