"""The values of a model file: formulas, numbers and lists of them, each refused by the name of its key."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from lemmalab.inputs.files import located
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import PROP
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.sympy_limit import TooMuchWork, limited_sympy
from lemmalab.witnesses.simulation.kernel.shapes import real_number
from lemmalab.witnesses.symbolic.formula import Array, expression_of, highest_coordinate

_RANKS = ("one value", "a list", "a list of rows")


def formulas(
    keys: Mapping[str, Any],
    key: str,
    ranks: Sequence[int],
    dimension: int | None = None,
    events: bool = False,
) -> Array:
    """An array of sympy expressions, with one of the given numbers of axes.

    With `events`, a condition stands for its indicator.
    """
    with located(key):
        entries = np.array(keys[key], dtype=object)
        if entries.ndim not in ranks or not entries.size:
            raise InputError(f"give {' or '.join(_RANKS[rank] for rank in ranks)}")
        expressions: Array = np.vectorize(_expression, otypes=[object])(entries, events)
        if dimension is not None and (highest := highest_used(expressions)) > dimension:
            limit = f"the dimension is {dimension}" if dimension else "it must be a number"
            raise InputError(f"x{highest} is used, but {limit}")
    return expressions


def exact_numbers(keys: Mapping[str, Any], key: str, ranks: Sequence[int] = (0,)) -> Any:
    """A sympy number, or lists of them."""
    return formulas(keys, key, ranks, dimension=0).tolist()


def floats(key: str, constants: Any) -> Floats:
    with located(key):
        return np.asarray(np.vectorize(real_number, otypes=[float])(np.array(constants, dtype=object)))


def highest_used(expressions: Array) -> int:
    return max(map(highest_coordinate, expressions.flat))


def _expression(entry: Any, events: bool) -> sympy.Expr:
    if entry is None or isinstance(entry, bool | list | dict):
        raise InputError(f"expected a number or a formula, not {entry!r:.60}")
    is_event = events and parse(str(entry)).sort == PROP
    expression = expression_of(f"Piecewise((1, {entry}), (0, True))" if is_event else str(entry))
    if not expression.has(sympy.Sum, sympy.Product):
        return expression
    try:
        with limited_sympy():
            return expression.doit()
    except TooMuchWork:
        raise InputError("its sums or products are too long to write out") from None
