"""The bumps that a formula is built from.

No scan of space meets a narrow mode in ten dimensions, but the formula says where it is: exp(−g) and 1/g
peak where g is least, and that is also where g is most likely to win a Min.
"""

from collections.abc import Iterable, Iterator

import sympy

from lemmalab.witnesses.simulation.modes.convexity import degree

_JUMPS = (sympy.sign, sympy.floor, sympy.ceiling, sympy.Mod, sympy.Heaviside, sympy.Piecewise)


def bump_potentials(formulas: Iterable[sympy.Basic]) -> list[sympy.Expr]:
    """For each bump, a function whose minimum is at its peak. For a term of a mixture it is −log of it."""
    seen: set[sympy.Basic] = set()
    found: dict[sympy.Expr, None] = {}
    pending = list(formulas)
    while pending:
        part = pending.pop()
        if part not in seen and not part.is_number:
            seen.add(part)
            pending += part.args
            found |= dict.fromkeys(bump.as_coeff_Add()[1] for bump in _bumps(part))
    return [bump for bump in found if degree(bump) > 1 and not bump.has(*_JUMPS)]


def _bumps(part: sympy.Basic) -> Iterator[sympy.Expr]:
    if part.func in (sympy.Min, sympy.Max):
        yield from (argument if part.func is sympy.Min else -argument for argument in part.args)
    elif part.is_Mul or part.is_Pow or part.func is sympy.exp:
        yield sympy.Add(*map(_negative_log, sympy.Mul.make_args(part)))


def _negative_log(factor: sympy.Expr) -> sympy.Expr:
    """Of a factor that may peak, and 0 for any other."""
    base, exponent = factor.as_base_exp()
    if factor.is_number:
        return sympy.S.Zero
    if base.is_number:
        return -exponent * sympy.log(base) if base.is_positive else sympy.S.Zero
    # The reciprocal of a whole mixture, as in its gradient, has no one peak.
    is_peak = exponent.is_Number and exponent < 0 and degree(base) > 1 and not base.has(sympy.exp)
    return -exponent * sympy.log(base) if is_peak else sympy.S.Zero
