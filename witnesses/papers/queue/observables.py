"""A queue model as formulas in x1…xd, for the estimator."""

import sympy
from flint import fmpq

from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.symbolic.formula import coordinates


def _number(value: fmpq) -> sympy.Rational:
    return sympy.Rational(int(value.p), int(value.q))


def drift_formulas(model: QueueModel) -> list[sympy.Expr]:
    state = coordinates(model.dimension)
    queue = sympy.Max(sum(state), 0)
    idle, busy = model.regimes
    return [
        _number(-model.beta * first)
        - sum(_number(rate) * x for rate, x in zip(row, state, strict=True))
        + _number(kink) * queue
        for first, row, kink in zip(model.p, idle, (idle - busy)[:, 0], strict=True)
    ]


def default_observables(model: QueueModel) -> dict[str, sympy.Expr]:
    """With n servers, the first two are counts divided by √n."""
    total = sum(coordinates(model.dimension))
    return {
        "queue length": sympy.Max(total, 0),
        "idleness": sympy.Max(-total, 0),
        "probability of waiting": sympy.Piecewise((1, total > 0), (0, True)),
    }
