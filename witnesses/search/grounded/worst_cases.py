"""Climb to the worst case inside many inequalities, by sequential quadratic programming.

Interpolation conditions leave a thin sliver to a bound that is nearly tight. Least squares stalls short of
it, whereas this slides along the conditions that bind.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from lemmalab.witnesses.search.scalar.least_squares import System
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import Node, conjunction, conjuncts

_MARGIN, _STEPS, _NUDGE = 1e-4, 80, 1e-7
_WORK_PER_STEP = 100
_SPREADS = (0.1, 1.0, 0.3)
_GRIDS = tuple(10**digits for digits in range(3, 9))


def _smooth_pieces(claim: Node) -> list[Node]:
    """a < min(b, c) is a < b and a < c, and likewise for a maximum on the left."""
    if claim.op in ("le", "lt"):
        small, large = claim.args
        if large.op == "min":
            return [piece for end in large.args for piece in _smooth_pieces(claim.rebuilt([small, end]))]
        if small.op == "max":
            return [piece for end in small.args for piece in _smooth_pieces(claim.rebuilt([end, large]))]
    return [claim]


class WorstCases(System):
    """Its solutions meet the strict inequalities by as much as can be had nearby."""

    def __init__(self, unknowns: Sequence[Node], condition: Node, generator: np.random.Generator) -> None:
        pieces = conjunction(
            piece for part in conjuncts(condition) if part.free for piece in _smooth_pieces(part)
        )
        super().__init__(unknowns, pieces, generator)
        self._is_strict = np.array([part.op not in ("le", "eq") for part in conjuncts(pieces)])

    def solutions(self, limit: float) -> Iterator[Array]:
        width, turn = len(self.unknowns), 0
        # SLSQP cannot move under more equations than unknowns, and may write past its buffer.
        if self.is_equation.sum() > width:
            yield from super().solutions(limit)
            return
        while not turn or self.work < limit:
            # In most worst cases, each step is much like the one before.
            start = 1 + _SPREADS[turn % len(_SPREADS)] * self.random.normal(size=width)
            row, turn = self._climbed(start, self._is_strict), turn + 1
            if row is not None:
                # Away from the edges of the conditions, it can be rounded.
                central = self._climbed(row, ~self.is_equation)
                rows = np.array([row] if central is None else [central, row])
                rows = self.descended(
                    rows, np.full(len(rows), _MARGIN / 10), np.ones(rows.shape, bool), 5, np.inf
                )
                yield from rows[self.meets(rows)][:1]

    def in_short_numbers(
        self, row: Array, *, is_thorough: bool, is_close: bool = False
    ) -> dict[str, Fraction]:
        """In decimals, where the sliver is too thin for short fractions."""
        short = super().in_short_numbers(row, is_thorough=is_thorough, is_close=is_close)
        fits = self.meets(np.array([np.rint(row * grid) / grid for grid in _GRIDS]))
        if len(short) == len(row) or self.is_equation.any() or not fits.any():
            return short
        grid = _GRIDS[fits.argmax()]
        return {
            x.name: Fraction(round(value * grid), grid) for x, value in zip(self.unknowns, row, strict=True)
        }

    def _climbed(self, start: Array, is_eased: Array) -> Array | None:
        """The last coordinate is how far these conditions are eased. None unless that can be below 0."""
        # It takes a while to load, and most statements never need it.
        from scipy.optimize import minimize

        width, last = len(start), np.eye(len(start) + 1)[-1]
        known: dict[bytes, tuple[Array, Array]] = {}

        def slack(point: Array) -> tuple[Array, Array]:
            """With its Jacobian, which costs next to nothing more."""
            if point.tobytes() not in known:
                nudges = _NUDGE * (abs(point[:-1]) + 0.1)
                found = -self._shortfalls(point[:-1] + np.eye(width + 1, width, -1) * nudges, _MARGIN)
                slopes = np.column_stack([((found[1:] - found[0]) / nudges[:, None]).T, is_eased])
                known[point.tobytes()] = found[0] + is_eased * point[-1], slopes
                self.work += _WORK_PER_STEP
            return known[point.tobytes()]

        constraints = [
            {"type": kind, "fun": lambda x, m=mask: slack(x)[0][m], "jac": lambda x, m=mask: slack(x)[1][m]}
            for kind, mask in (("eq", self.is_equation), ("ineq", ~self.is_equation))
            if mask.any()
        ]
        found = minimize(
            lambda x: x[-1],
            np.append(start, 1),
            jac=lambda _: last,
            bounds=[*[(None, None)] * width, (-1, None)],
            constraints=constraints,
            method="SLSQP",
            options={"maxiter": _STEPS},
        ).x
        is_met = found[-1] < 0 and (slack(found)[0] > found[-1] / 10).all()
        return np.asarray(found[:-1]) if is_met else None
