"""Norms, inner products, vectors and matrices."""

from typing import Any

from lemmalab.statements.mathlib import linear
from lemmalab.witnesses.grounding.carrier import remembering
from lemmalab.witnesses.grounding.meanings import meaning
from lemmalab.witnesses.library.carriers.extended import Extended
from lemmalab.witnesses.library.carriers.functions import Function, Functions
from lemmalab.witnesses.library.carriers.matrices import matrix

meaning(linear.norm)(lambda value, *, A: A.norm(value))
meaning(linear.enorm)(lambda value, *, A: Extended(A.norm(value)))
meaning(linear.inner)(lambda first, second, *, A: A.inner(first, second))
meaning(linear.as_tuple, linear.as_vector, linear.matrix_of)(lambda entries: entries)
meaning(linear.entry)(lambda entries, row, column: entries(row)(column))
meaning(linear.transpose)(lambda entries: matrix(lambda i, j: entries(j)(i)))
meaning(linear.diagonal)(lambda values, *, result: result.diagonal(values))
meaning(linear.dot)(lambda first, second, *, sorts: dot(first, second, sorts[1]))
meaning(linear.times_vector)(lambda rows, v, *, sorts: remembering(lambda i: dot(rows(i), v, sorts[1])))


def dot(first: Function, second: Function, tuples: Functions) -> Any:
    return tuples.summed(lambda i: tuples.target.multiply(first(i), second(i)), tuples.target)
