"""Newton's method for the equations that have no closed form: in floats, in balls, and with a proof."""

from collections.abc import Mapping, Sequence

import numpy as np
from flint import arb, arb_mat, ctx

from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls
from lemmalab.witnesses.symbolic.arithmetics.floats import ROUNDING, Floats, Value
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import Node, steps
from lemmalab.witnesses.symbolic.records import MissingField, record_named
from lemmalab.witnesses.symbolic.translation import nodes_at

_DIFFERENCE = 1e-7
_BALL_STEPS = 30
_FAR_APART = 5


def float_roots(
    equations: Sequence[Node], unknowns: Sequence[Node], given: Mapping[Node, Array], start: Array, limit: int
) -> tuple[Array, Array, int]:
    """From each row of `start`: where it ends, the error there, and the work that all of them took."""
    roots, errors, work = start.copy(), np.zeros_like(start), 0
    active, copies = np.arange(len(start)), len(unknowns) + 1
    for _ in range(limit):
        here = roots[active]
        widths = _DIFFERENCE * (abs(here) + _DIFFERENCE)
        shifted = np.vstack([here, *(here + widths * unit for unit in np.eye(len(unknowns)))])
        columns = {node: np.tile(column[active], copies) for node, column in given.items()}
        columns |= dict(zip(unknowns, shifted.T, strict=True))
        floats = Floats(
            {node: Value(column, np.float64(0)) for node, column in columns.items()}, len(shifted)
        )
        residuals = np.stack([_residuals(equation, floats, copies) for equation in equations], -1)
        work += floats.work + 20 * copies * len(shifted) + 30_000
        jacobians = np.moveaxis(residuals[1:] - residuals[0], 0, -1) / widths[:, None, :]
        step = _least_squares(jacobians, residuals[0])
        step /= np.maximum(1, abs(step) / (3 * abs(here) + 2)).max(axis=1, keepdims=True)
        roots[active] = here - step
        is_close = abs(step) < _DIFFERENCE * (1 + abs(here))
        errors[active] = 16 * ROUNDING * abs(here) + np.where(is_close, 4 * abs(step), 0)
        active = active[(abs(step) > 1e-13 * abs(here) + 1e-30).any(axis=1)]
        if not len(active):
            break
    return roots, errors, work


def _residuals(equation: Node, floats: Floats, copies: int) -> Array:
    """Where the sides are orders of magnitude apart, their gap shrinks slowly and its logarithm fast."""
    gaps = floats.column(equation).reshape(copies, -1)
    if equation.op != "sub":
        return gaps
    ratios = np.divide(*(floats.column(side).reshape(copies, -1) for side in equation.args))
    logarithms = np.log(ratios)
    return np.where(np.isfinite(logarithms).all(axis=0) & (abs(logarithms[0]) > _FAR_APART), logarithms, gaps)


def _least_squares(matrices: Array, targets: Array) -> Array:
    """Damped a little, since a system may have more equations than unknowns or a singular Jacobian."""
    if matrices.shape[1:] == (1, 1):
        return np.where(targets == 0, 0, targets / matrices[:, 0])
    sizes = abs(matrices).max(axis=2, keepdims=True) + 1e-300
    scaled = np.nan_to_num(matrices / sizes, posinf=0, neginf=0)
    normal = scaled.mT @ scaled
    damping = 1e-13 * normal.diagonal(axis1=1, axis2=2)[:, None, :] + 1e-200
    system = normal + damping * np.eye(normal.shape[1])
    return np.linalg.solve(system, scaled.mT @ (targets[..., None] / sizes))[..., 0]


def _jacobian(equations: Sequence[Node], unknowns: Sequence[Node], balls: Balls) -> arb_mat:
    """NaN where a record has no derivative, so that no root is found or proved."""
    try:
        return arb_mat([[balls.value(derivative(e, x.name)) for x in unknowns] for e in equations])
    except MissingField:
        return arb_mat([[arb("nan")] * len(unknowns)] * len(equations))


def _meets_a_break(equations: Sequence[Node], balls: Balls) -> bool:
    for node in steps(*equations):
        record = record_named(node.op) if node.free else None
        breaks = () if record is None or record.breaks is None else nodes_at(record, "breaks", *node.args)
        if any(balls.value(part).contains(0) for part in breaks):
            return True
    return False


def _column(entries: Sequence[arb]) -> arb_mat:
    return arb_mat([[entry] for entry in entries])


def ball_root(
    equations: Sequence[Node], unknowns: Sequence[Node], given: Mapping[Node, arb], start: Sequence[arb]
) -> list[arb] | None:
    """A simple root near `start`, to half the working precision. The balls are not yet proved to hold it."""
    root, tolerance = _column(start).mid(), arb(2) ** -(ctx.prec // 2)
    for _ in range(_BALL_STEPS):
        balls = Balls({**given, **dict(zip(unknowns, root.entries(), strict=True))})
        jacobian = _jacobian(equations, unknowns, balls).mid()
        residual = _column([balls.value(equation) for equation in equations]).mid()
        if len(equations) > len(unknowns):
            jacobian, residual = jacobian.transpose() * jacobian, jacobian.transpose() * residual
        step = jacobian.solve(residual, nonstop=True)
        if not all(entry.is_finite() for entry in step.entries()):
            return None
        root = (root - step).mid()
        radii = [tolerance * (abs(entry) + tolerance.sqrt()) for entry in root.entries()]
        if all(abs(entry) < radius for entry, radius in zip(step.entries(), radii, strict=True)):
            return [entry + arb(0, 1) * radius for entry, radius in zip(root.entries(), radii, strict=True)]
    return None


def holds_one_root(equations: Sequence[Node], unknowns: Sequence[Node], box: Sequence[arb]) -> bool:
    """Krawczyk's test: a box that its Newton image falls strictly inside holds exactly one root."""
    centre = _column(box).mid()
    on_box = Balls(dict(zip(unknowns, box, strict=True)))
    at_centre = Balls(dict(zip(unknowns, centre.entries(), strict=True)))
    is_finite = all(on_box.value(equation).is_finite() for equation in equations)
    jacobian = _jacobian(equations, unknowns, on_box)
    residual = _column([at_centre.value(equation) for equation in equations])
    # With no ball taken for 0, no junk value and no break, every operation is smooth on the whole box.
    if not is_finite or on_box.tied or on_box.junk or _meets_a_break(equations, on_box):
        return False
    inverse = jacobian.mid().inv(nonstop=True).mid()
    identity = arb_mat(np.eye(len(box), dtype=int).tolist())
    image = centre - inverse * residual + (identity - inverse * jacobian) * (_column(box) - centre)
    return all(side.contains_interior(part) for side, part in zip(box, image.entries(), strict=True))
