"""Linear maps given as one number, a diagonal or a matrix. A diagonal never takes the room of a matrix."""

from collections.abc import Sequence

import numpy as np

from lemmalab.witnesses.numbers.arrays import Floats


def compact(operator: Floats) -> Floats:
    """A diagonal matrix becomes its diagonal."""
    is_square = operator.ndim == 2 and operator.shape[0] == operator.shape[1]
    is_diagonal = is_square and np.count_nonzero(operator) == np.count_nonzero(operator.diagonal())
    return operator.diagonal().copy() if is_diagonal else operator


def rows_of(operator: Floats, rows: Sequence[int], size: int) -> Floats:
    """Some rows of its matrix."""
    if operator.ndim == 2:
        return operator[list(rows)]
    return np.asarray(np.equal.outer(rows, np.arange(size)) * operator, dtype=float)


def times(vectors: Floats, operator: Floats) -> Floats:
    """Row vectors times its matrix."""
    return vectors @ operator if operator.ndim == 2 else vectors * operator
