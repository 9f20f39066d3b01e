"""A user's numba function of the state, as something that the kernel can call."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats

_CALL_WORK = 50
_ROWS = numba.types.CPointer(numba.float64)


class NumbaField:
    """x ↦ factor · function(x, *data), a number or an array. Where the function raises, it is NaN."""

    def __init__(
        self, function: Callable[..., Any], start: Floats, data: Sequence[Any] = (), factor: float = 1.0
    ) -> None:
        jitted, arguments = function if is_jitted(function) else numba.njit(function), tuple(data)
        dimension = len(start)

        @numba.njit
        def values_at(point: Floats) -> Floats:
            return np.asarray(jitted(point, *arguments)).ravel()

        try:
            outputs = len(values_at(start.copy()))
        except NumbaError as error:
            raise InputError(f"numba cannot compile the function with these data: {error}") from None

        @numba.njit
        def fill(point: Floats, column: Floats) -> None:
            values = values_at(point)
            for row in range(outputs):
                column[row] = factor * values[row] if len(values) == outputs else np.nan

        @numba.cfunc(numba.void(_ROWS, _ROWS, numba.int64))
        def on_block(state: Any, target: Any, lanes: int) -> None:
            points, results = numba.carray(state, (dimension, lanes)), numba.carray(target, (outputs, lanes))
            for lane in range(lanes):
                try:
                    fill(points[:, lane].copy(), results[:, lane])
                except Exception:  # it could not cross the kernel, which would go on with stale values
                    results[:, lane] = np.nan

        self._machine_code, self._data = on_block, arguments
        self.address: int = on_block.address
        self.outputs = outputs
        self.work = _CALL_WORK + dimension + sum(np.size(item) for item in arguments)
