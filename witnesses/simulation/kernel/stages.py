"""The three kinds of stage in a compiled formula, and the loops that run them.

A stage reads and writes rows of a workspace. A row holds one number for each of `lanes` paths. With many
lanes the vectors run across paths; with one they run across coordinates. A stage holds offsets into the
tables of numbers and indices, never the numbers, so it serves as the key to its machine code.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from lemmalab.witnesses.simulation.kernel.machine import Code, Memory, Value
from lemmalab.witnesses.simulation.kernel.shapes import Shape, compute

WIDTH = 16
"""Doubles in a vector: two or more registers, whose independent work hides each other's latency."""
LINE = 8
"""Doubles in a cache line. A vector that straddles two lines costs two loads."""


class Frame(NamedTuple):
    """What a stage works on."""

    code: Code
    work: Memory
    numbers: Memory
    indices: Memory
    lanes: int


class Rows(NamedTuple):
    """One row for each member of a family: a progression, or with no stride a list in the index table."""

    start: int
    stride: int | None

    def row(self, frame: Frame, member: Value) -> Value:
        if self.stride is None:
            return frame.indices.scalar(member + self.start)
        return member * self.stride + self.start


@dataclass(frozen=True)
class Family:
    """Formulas of one shape."""

    shape: Shape
    size: int
    target: Rows
    operands: tuple[Rows, ...]
    numbers: tuple[int, ...]

    def write(self, frame: Frame) -> None:
        if frame.lanes > 1:
            self._write_across_paths(frame)
            return
        adjacent = self.target.stride == 1 and all(rows.stride in (0, 1) for rows in self.operands)
        width = WIDTH if adjacent else 1
        whole = self.size - self.size % width
        if whole:
            with frame.code.loop(0, whole, width) as member:
                self._write_across_members(frame, member, width)
        if whole < self.size:
            self._write_across_members(frame, frame.code.word(whole), self.size - whole)

    def _write_across_paths(self, frame: Frame) -> None:
        with frame.code.loop(0, self.size) as member, frame.code.loop(0, frame.lanes, WIDTH) as lane:
            places = {rows: rows.row(frame, member) * frame.lanes + lane for rows in self.operands}
            operands = (frame.work.load(places[rows], WIDTH) for rows in self.operands)
            numbers = (frame.numbers.broadcast(member + offset, WIDTH) for offset in self.numbers)
            result = compute(self.shape, operands, numbers)
            frame.work.store(self.target.row(frame, member) * frame.lanes + lane, result)

    def _write_across_members(self, frame: Frame, first: Value, width: int) -> None:
        operands = (
            (frame.work.load if rows.stride else frame.work.broadcast)(rows.row(frame, first), width)
            for rows in self.operands
        )
        numbers = (frame.numbers.load(first + offset, width) for offset in self.numbers)
        frame.work.store(self.target.row(frame, first), compute(self.shape, operands, numbers))


def tile_height(lanes: int, rows: int) -> int:
    """How many rows of a matrix product are summed at once, in registers."""
    if lanes > 1 or rows <= LINE:
        return min(6 if lanes > 1 else LINE, rows)
    tiles = math.ceil(rows / (8 * LINE))
    return LINE * math.ceil(rows / tiles / LINE)


@dataclass(frozen=True)
class Product:
    """A matrix times rows. Each tile of the matrix keeps only its non-zero columns.

    The index table has where each tile's columns begin, from `bounds`, and the row that each column
    multiplies, from `columns`. Their entries follow one another from `entries`.
    """

    target: int
    tiles: int
    height: int
    bounds: int
    columns: int
    entries: int

    def write(self, frame: Frame) -> None:
        code, lanes = frame.code, frame.lanes
        # Across paths a vector is one row of the tile. On one path it is a run of rows.
        rows_per_vector = 1 if lanes > 1 else min(self.height, LINE)
        width, rows = WIDTH if lanes > 1 else rows_per_vector, range(0, self.height, rows_per_vector)
        entry_of = frame.numbers.broadcast if lanes > 1 else frame.numbers.load
        operand_of = frame.work.load if lanes > 1 else frame.work.broadcast
        with code.loop(0, self.tiles) as tile, code.loop(0, lanes, WIDTH) as lane:
            sums = {row: code.variable(code.filled(0.0, width)) for row in rows}
            first, last = (frame.indices.scalar(tile + self.bounds + end) for end in (0, 1))
            with code.loop(first, last) as column:
                operand = operand_of(frame.indices.scalar(column + self.columns) * lanes + lane, width)
                for row, total in sums.items():
                    entry = entry_of(column * self.height + (self.entries + row), width)
                    total.store(0, entry * operand + total.scalar(0))
            for row, total in sums.items():
                frame.work.store((tile * self.height + (self.target + row)) * lanes + lane, total.scalar(0))


@dataclass(frozen=True)
class Call:
    """A function compiled elsewhere, whose address is in the index table: f(state, target, lanes)."""

    address: int
    target: int

    def write(self, frame: Frame) -> None:
        target, lanes = frame.work.at(self.target * frame.lanes), frame.code.word(frame.lanes)
        frame.code.call_address(frame.indices.scalar(self.address), frame.work, target, lanes)


Stage = Family | Product | Call
