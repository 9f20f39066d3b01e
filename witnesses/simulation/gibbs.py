"""Langevin diffusions whose invariant law is exp(−U)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import sympy
from sympy.core.parameters import distribute

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.diffusion import Diffusion, Field
from lemmalab.witnesses.simulation.kernel.operators import compact, times
from lemmalab.witnesses.simulation.paths import LANES, evaluator

_MAY_JUMP = (sympy.sign, sympy.floor, sympy.ceiling, sympy.Mod, sympy.Heaviside, sympy.Piecewise)


def langevin(force: Field, sigma: Floats, observables: Field) -> Diffusion:
    """dX = σσᵀ force/2 dt + σ dW, where the force is −∇U. Every invertible σ gives the same law."""
    factor = compact(sigma)
    return Diffusion(force, factor, observables, mobility=times(factor, factor.T) / 2)


def require_defined(potential: sympy.Expr, start: Floats) -> None:
    """Refuse a target on part of the space: Euler's scheme would step out, where ∇U may still make sense."""
    present = {symbol.name for symbol in potential.free_symbols}
    if absent := [f"x{index + 1}" for index in range(len(start)) if f"x{index + 1}" not in present]:
        raise InputError(f"it does not depend on {absent[0]}, so exp(−U) is not a probability density")
    points = np.random.default_rng(0).normal(start, 1 + np.abs(start), (LANES, len(start)))
    undefined = np.isnan(evaluator([potential], len(start))(points)[:, 0])
    if undefined.any():
        raise InputError(
            f"it is undefined at x = {np.array2string(points[undefined][0], precision=3, threshold=8)}, and "
            "the target must live on the whole space; change variables, as x1 = exp(y) does for a positive x1"
        )


def force_of(potential: sympy.Expr, variables: Sequence[sympy.Symbol]) -> list[sympy.Expr]:
    """−∇U, by one sweep from the root down: `sympy.diff` would sweep once for each variable."""
    terms: dict[sympy.Basic, list[sympy.Expr]] = defaultdict(list)

    def sweep(part: sympy.Expr, weight: sympy.Expr) -> None:
        if part.is_Symbol:
            terms[part].append(weight)
            return
        if part.func is sympy.log and (stable := _logarithmic_derivative(part.args[0])):
            sweep(stable[0], weight * stable[1])
            return
        for place, argument in enumerate(part.args):
            if not argument.is_number:
                sweep(argument, weight * _partial(part, place))

    # A sum that stays whole is computed once for all the coordinates that use it.
    with distribute(False):
        sweep(potential, sympy.S.NegativeOne)
        return [sympy.Add(*terms[variable]) for variable in variables]


def _logarithmic_derivative(inner: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr] | None:
    """u and the derivative in u of log cosh u or log(1 + exp u), in forms that do not reach ∞/∞."""
    if inner.func is sympy.cosh:
        return inner.args[0], sympy.tanh(inner.args[0])
    constant, rest = inner.as_coeff_Add()
    if constant == 1 and rest.func is sympy.exp:
        return rest.args[0], 1 / (1 + sympy.exp(-rest.args[0]))
    return None


def _partial(part: sympy.Expr, place: int) -> sympy.Expr:
    """The derivative of an operation in one of its arguments."""
    if part.is_Add:
        return sympy.S.One
    if part.is_Mul:
        return sympy.Mul(*part.args[:place], *part.args[place + 1 :])
    if part.is_Pow:
        return part * sympy.log(part.base) if place else part.exp * part.base ** (part.exp - 1)
    if isinstance(part, _MAY_JUMP) or not hasattr(part, "fdiff"):
        raise InputError(
            f"{type(part).__name__} may jump, and a gradient would miss the jump; "
            "write U with Abs, Min and Max, or give the drift b"
        )
    return part.fdiff(place + 1)
