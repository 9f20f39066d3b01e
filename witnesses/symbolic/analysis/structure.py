"""The structure that a formula shows: independent blocks, radial symmetry, the directions it sees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import sympy

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.sympy_limit import limited
from lemmalab.witnesses.symbolic.formula import Formula, coordinates

Direction: TypeAlias = frozenset[tuple[sympy.Symbol, sympy.Expr]]
Block: TypeAlias = tuple[tuple[int, ...], Formula]

KINKS = (sympy.Abs, sympy.sign, sympy.Heaviside, sympy.Max, sympy.Min, sympy.Piecewise)
SQUARE = sympy.Dummy("s", positive=True)
"""The squared distance to the centre, in a radial profile."""


def used_coordinates(expression: sympy.Expr) -> set[int]:
    return {int(symbol.name[1:]) - 1 for symbol in expression.free_symbols}


def renumbered(formula: Formula, entries: object, kept: tuple[int, ...]) -> Formula:
    """Entries that use only the kept coordinates, as a function of those alone."""
    part = Formula(entries, len(kept))
    if kept == tuple(range(len(kept))):
        return part
    names = {formula.symbols[old]: new for old, new in zip(kept, coordinates(len(kept)), strict=True)}
    renamed = np.array([entry.xreplace(names) for entry in part.entries.flat], dtype=object)
    return Formula(renamed.reshape(part.shape), len(kept))


@lru_cache(maxsize=512)
def blocks(drift: Formula) -> tuple[Block, ...]:
    """The groups of coordinates that evolve independently, each with its own drift."""
    group = {index: {index} for index in range(drift.dimension)}
    for index, entry in enumerate(drift.entries):
        for other in used_coordinates(entry):
            if other not in group[index]:
                merged = group[index] | group[other]
                group.update(dict.fromkeys(merged, merged))
    groups = sorted({tuple(sorted(members)) for members in group.values()})
    if len(groups) == 1:
        return ((groups[0], drift),)
    return tuple((kept, renumbered(drift, drift.entries[list(kept)], kept)) for kept in groups)


@lru_cache(maxsize=64)
def _blocks_by_coordinate(drift: Formula) -> dict[int, Block]:
    return {index: block for block in blocks(drift) for index in block[0]}


def block_around(drift: Formula, used: set[int]) -> Block:
    """The least group of coordinates that holds these and evolves on its own, with its drift."""
    found = {_blocks_by_coordinate(drift)[index] for index in used}
    if len(found) == 1:
        return found.pop()
    kept = tuple(sorted(index for group, _ in found for index in group))
    return kept, drift if len(kept) == drift.dimension else renumbered(drift, drift.entries[list(kept)], kept)


@lru_cache(maxsize=64)
def approximate_zero(drift: Formula) -> Floats:
    from scipy.optimize import root

    found: Floats = root(drift.floats, np.zeros(drift.dimension), jac=drift.derivative.floats).x
    return found


def has_kink(formula: Formula) -> bool:
    return any(entry.has(*KINKS) for entry in formula.entries.flat)


def is_affine(expression: sympy.Expr) -> bool:
    if expression.is_Add:
        return all(map(is_affine, expression.args))
    if expression.is_Mul:
        moving = [factor for factor in expression.args if factor.free_symbols]
        return len(moving) <= 1 and all(map(is_affine, moving))
    return bool(expression.is_Symbol or not expression.free_symbols)


@lru_cache(maxsize=4096)
def directions(expression: sympy.Basic) -> frozenset[Direction]:
    """Linear forms, each up to a factor, of which the expression is a function."""
    if not expression.free_symbols:
        return frozenset()
    if isinstance(expression, sympy.Expr) and is_affine(expression):
        symbols = sorted(expression.free_symbols, key=str)
        if len(symbols) == 1:
            return frozenset([frozenset([(symbols[0], sympy.S.One)])])
        form = [(symbol, slope) for symbol in symbols if (slope := expression.diff(symbol)) != 0]
        return frozenset([frozenset((symbol, slope / form[0][1]) for symbol, slope in form)])
    parts = expression.args
    if expression.is_Add:
        parts = (sympy.Add(*filter(is_affine, parts)), *(part for part in parts if not is_affine(part)))
    return frozenset().union(*map(directions, parts))


def along_direction(expression: sympy.Expr) -> sympy.Expr | None:
    """A function of one linear form, as a function of one coordinate that has the same range."""
    if len(directions(expression)) != 1:
        return None
    _, *others = sorted(expression.free_symbols, key=str)
    return expression.xreplace(dict.fromkeys(others, sympy.S.Zero))


def slopes(forms: Iterable[Direction], symbols: Sequence[sympy.Symbol]) -> Floats:
    """The forms as the rows of a matrix, in an order that does not depend on hashing."""
    return np.array(sorted([float(dict(form).get(symbol, 0)) for symbol in symbols] for form in forms))


@dataclass(frozen=True)
class RadialDrift:
    """b(centre + x) = pull·x + swirl·Jx, with J a quarter turn and both factors functions of SQUARE."""

    centre: tuple[sympy.Expr, ...]
    pull: sympy.Expr
    swirl: sympy.Expr


@dataclass(frozen=True)
class RadialFunction:
    centre: tuple[sympy.Expr, ...]
    profile: sympy.Expr


def _around_centre(formula: Formula) -> tuple[tuple[sympy.Expr, ...], list[sympy.Expr]] | None:
    """The entries about the centre of the round quadratics in them, with those written in SQUARE."""
    symbols = formula.symbols
    centres, rewritten = set(), {}
    for node in set().union(*(entry.atoms(sympy.Add) for entry in formula.entries.flat)):
        if len(node.free_symbols) < len(symbols) or is_affine(node) or not node.is_polynomial(*symbols):
            continue
        polynomial = limited(node.as_poly, *symbols)
        if (weight := polynomial.coeff_monomial(symbols[0] ** 2)) == 0:
            continue
        centre = tuple(-polynomial.coeff_monomial(symbol) / (2 * weight) for symbol in symbols)
        square = sympy.Add(*((symbol - at) ** 2 for symbol, at in zip(symbols, centre, strict=True)))
        if not (rest := limited(sympy.expand, node - weight * square)).free_symbols:
            centres.add(centre)
            rewritten[node] = weight * SQUARE + rest
    if len(centres) != 1:
        return None
    centre = centres.pop()
    shift = {symbol: symbol + at for symbol, at in zip(symbols, centre, strict=True)}
    return centre, [entry.xreplace(rewritten).xreplace(shift) for entry in formula.entries.flat]


@lru_cache(maxsize=256)
def radial_function(function: Formula) -> RadialFunction | None:
    found = _around_centre(function) if function.dimension > 1 else None
    if found is None or found[1][0].free_symbols - {SQUARE}:
        return None
    return RadialFunction(found[0], found[1][0])


@lru_cache(maxsize=256)
def radial_drift(drift: Formula) -> RadialDrift | None:
    found = _around_centre(drift) if drift.dimension > 1 else None
    if found is None:
        return None
    centre, entries = found
    origin = dict.fromkeys(drift.symbols, sympy.S.Zero)
    matrix = sympy.Matrix(entries).jacobian(drift.symbols)
    if matrix.free_symbols - {SQUARE} or any(
        limited(sympy.expand, entry.xreplace(origin)) != 0 for entry in entries
    ):
        return None
    one, pull = sympy.eye(drift.dimension), matrix[0, 0]
    skew = limited((matrix - pull * one).expand)
    swirl = next((entry for entry in skew if entry != 0), sympy.S.Zero)
    if swirl == 0:
        return RadialDrift(centre, pull, swirl)
    turn = skew.applyfunc(lambda entry: limited(sympy.cancel, entry / swirl))
    square = limited((turn.T * turn).expand)
    if turn.free_symbols or turn.T != -turn or square != square[0, 0] * one:
        return None
    return RadialDrift(centre, pull, swirl * sympy.sqrt(square[0, 0]))


def along_radius(profile: sympy.Expr) -> sympy.Expr:
    """A radial profile as a function of the signed radius x1."""
    return profile.xreplace({SQUARE: coordinates(1)[0] ** 2})
