"""Formulas laid out as stages on the rows of a workspace.

Long sums become matrix products, and what is left is grouped by shape. The code then stays a few loops
long, however many coordinates there are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import sympy

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.simulation.kernel.shapes import Dissected, Shape, dissect, real_number
from lemmalab.witnesses.simulation.kernel.stages import LINE, Call, Family, Product, Rows, Stage, tile_height

LONGEST_INLINE_SUM = 6
LEAVES_PER_NANOSECOND, PRODUCTS_PER_NANOSECOND = 10, 40


class Program:
    """Stages and their tables, built up in order. Row 0 onwards holds the state."""

    def __init__(self, dimension: int, lanes: int) -> None:
        self.lanes = lanes
        self.height = self.work = 0
        self.state = self.allocate(dimension)
        self.numbers: list[float] = []
        self.indices: list[int] = []
        self._stages: list[Stage] = []
        self._known: dict[sympy.Basic, int] = {}

    def allocate(self, count: int) -> range:
        self.height += count
        return range(self.height - count, self.height)

    def take_stages(self) -> tuple[Stage, ...]:
        """The stages added since the last call. Later ones will not rely on their results."""
        stages, self._stages, self._known = tuple(self._stages), [], {}
        return stages

    def name(self, formulas: Iterable[sympy.Basic], rows: range) -> None:
        """Note that these rows hold these formulas."""
        self._known |= zip(formulas, rows, strict=True)

    def formulas(self, formulas: Sequence[sympy.Basic]) -> range:
        """Compute formulas in x1, x2, … and return the rows of their values."""
        sums = list(dict.fromkeys(found for formula in formulas for found in self._long_sums(formula)))
        if sums:
            self.name(sums, self._sums(sums))
        targets = self.allocate(len(formulas))
        self.assign(targets, [dissect(formula, self._known) for formula in formulas])
        return targets

    def assign(self, targets: Sequence[int], formulas: Sequence[Dissected]) -> None:
        families: dict[Shape, list[int]] = defaultdict(list)
        for position, formula in enumerate(formulas):
            families[formula.shape].append(position)
        for shape, members in families.items():
            operands = list(zip(*(formulas[member].rows for member in members), strict=True))
            numbers = list(zip(*(formulas[member].numbers for member in members), strict=True))
            # Equal leaves get one place, so that LLVM computes a repeated part once.
            rows = {column: self._rows(column) for column in dict.fromkeys(operands)}
            offsets = {column: self.add_numbers(column) for column in dict.fromkeys(numbers)}
            self.work += len(members) * (len(operands) + len(numbers)) // LEAVES_PER_NANOSECOND
            target = self._rows([targets[member] for member in members])
            leaves = tuple(rows[column] for column in operands), tuple(offsets[column] for column in numbers)
            self._stages.append(Family(shape, len(members), target, *leaves))

    def product(self, matrix: Floats, operands: Sequence[int]) -> range:
        """Multiply rows by a matrix and return the rows of the result."""
        height = tile_height(self.lanes, len(matrix))
        padded = np.pad(matrix, ((0, -len(matrix) % height), (0, 0)))
        tiles = padded.reshape(-1, height, len(operands)).transpose(0, 2, 1)
        used = np.asarray(tiles.any(axis=2))
        bounds = self._add_indices([0, *used.sum(axis=1).cumsum().tolist()])
        columns = self._add_indices(np.asarray(operands)[used.nonzero()[1]].tolist())
        self.add_numbers([0.0] * (-len(self.numbers) % LINE))
        entries = self.add_numbers(tiles[used].ravel().tolist())
        targets = self.allocate(len(padded))
        self.work += int(used.sum()) * height // PRODUCTS_PER_NANOSECOND
        self._stages.append(Product(targets.start, len(tiles), height, bounds, columns, entries))
        return targets[: len(matrix)]

    def call(self, address: int, outputs: int, work: int) -> range:
        """Call a compiled function of the state and return the rows of its values."""
        targets = self.allocate(outputs)
        self.work += work
        self._stages.append(Call(self._add_indices([address]), targets.start))
        return targets

    def add_family(
        self, shape: Shape, target: range, operands: Sequence[range], numbers: tuple[int, ...] = ()
    ) -> None:
        """One formula for each row of `target`, on runs of rows and on runs of numbers at these offsets."""
        runs = tuple(Rows(rows.start, 1) for rows in operands)
        self._stages.append(Family(shape, len(target), Rows(target.start, 1), runs, numbers))

    def add_numbers(self, numbers: Sequence[float]) -> int:
        self.numbers += numbers
        return len(self.numbers) - len(numbers)

    def _add_indices(self, indices: Sequence[int]) -> int:
        self.indices += indices
        return len(self.indices) - len(indices)

    def _rows(self, rows: Sequence[int]) -> Rows:
        strides = set(np.diff(rows).tolist()) or {1}
        return Rows(rows[0], strides.pop()) if len(strides) == 1 else Rows(self._add_indices(rows), None)

    def _long_sums(self, formula: sympy.Basic) -> Iterator[sympy.Basic]:
        """The outermost long sums that are not computed yet. Notes the rows of variables on its way."""
        if formula in self._known:
            return
        if formula.is_Symbol:
            self._note_variable(formula)
        elif formula.is_Add and len(formula.args) > LONGEST_INLINE_SUM:
            yield formula
        else:
            for argument in formula.args:
                yield from self._long_sums(argument)

    def _note_variable(self, symbol: sympy.Symbol) -> None:
        letter, number = symbol.name[0], symbol.name[1:]
        if letter == "x" and number.isdecimal() and 1 <= int(number) <= len(self.state):
            self._known[symbol] = int(number) - 1

    def _sums(self, sums: Sequence[sympy.Expr]) -> range:
        split = [[term.as_coeff_Mul() for term in total.args] for total in sums]
        terms = list(dict.fromkeys(term for total in split for _, term in total))
        for term in terms:
            if term.is_Symbol:
                self._note_variable(term)
        missing = [term for term in terms if term not in self._known]
        self.name(missing, self.formulas(missing))
        column_of = {term: column for column, term in enumerate(terms)}
        matrix = np.zeros((len(sums), len(terms)))
        for row, total in enumerate(split):
            for coefficient, term in total:
                matrix[row, column_of[term]] += real_number(coefficient)
        return self.product(matrix, [self._known[term] for term in terms])
