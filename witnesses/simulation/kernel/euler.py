"""The one Euler loop, for every model: alone or coupled, on a block of paths or on a single one.

    for each cell:
        sums += f(fine) - f(coarse)
        for each substep:  fine takes a step on fresh normals
        coarse takes one step on the sum of those normals

With no substeps there is no coarse chain, and a cell is one step of the fine one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lemmalab.witnesses.simulation.kernel.machine import REAL, WORD, Code, Compiled, Memory, Value, new_module
from lemmalab.witnesses.simulation.kernel.normals import BATCH, write_batch
from lemmalab.witnesses.simulation.kernel.stages import WIDTH, Frame, Stage

NOISE_BLOCK = 1024
"""Normals are drawn about this many at a time: enough to pay for the call, few enough to stay in cache."""


@dataclass(frozen=True)
class Layout:
    """All that the machine code of a model depends on."""

    lanes: int
    drift: tuple[Stage, ...]
    move: tuple[Stage, ...]
    observe: tuple[Stage, ...]
    noise_rows: range
    observed_rows: range

    @property
    def normals_per_step(self) -> int:
        return len(self.noise_rows) * self.lanes

    @property
    def draws_ahead(self) -> bool:
        """One path in few dimensions leaves the processor idle enough to draw the next normals meanwhile."""
        return self.normals_per_step <= BATCH // 3

    @property
    def normals_per_block(self) -> int:
        if self.draws_ahead:
            return BATCH
        wanted = self.normals_per_step * -(-NOISE_BLOCK // self.normals_per_step)
        return wanted + -wanted % BATCH


@lru_cache(maxsize=1024)
def compiled_kernel(layout: Layout) -> Compiled:
    """advance(fine, coarse, fine numbers, coarse numbers, indices, sums, noise, streams, cursor,
    address of the normal filler, substeps, cells)."""
    # A single path waits on each result in turn, so its state must stay in registers across steps.
    return Compiled(_Loop(layout).write(), optimise=layout.lanes == 1)


class _Loop:
    def __init__(self, layout: Layout) -> None:
        self.layout, module = layout, new_module()
        self.drift = self._function(module, "drift", layout.drift)
        self.move = self._function(module, "move", layout.move)
        self.observe = self._function(module, "observe", layout.observe)
        self.code = Code(module, "advance", [REAL, REAL, REAL, REAL, WORD, REAL, REAL, WORD, WORD], words=3)
        self.fine, self.coarse, self.fine_numbers, self.coarse_numbers = self.code.arrays[:4]
        self.indices, self.sums, self.noise, self.streams, self.cursor = self.code.arrays[4:]
        self.filler, self.substeps, self.cells = self.code.words

    def _function(self, module: Any, name: str, stages: tuple[Stage, ...]) -> Code:
        code = Code(module, name, [REAL, REAL, WORD])
        code.function.linkage = "internal"
        code.function.attributes.add("alwaysinline")
        work, numbers, indices = code.arrays
        for stage in stages:
            stage.write(Frame(code, work, numbers, indices, self.layout.lanes))
        code.finish()
        return code

    def write(self) -> Code:
        code = self.code
        with code.when(self.substeps.compare("==", 0)), code.loop(0, self.cells):
            self._single_cell()
        with code.when(self.substeps.compare(">", 0)), code.loop(0, self.cells):
            self._coupled_cell()
        code.finish()
        return code

    def _single_cell(self) -> None:
        self._on_fine(self.drift, self.observe)
        observed = self._rows(self.fine, self.layout.observed_rows)
        self._accumulate(observed.load)
        self._move_fine()

    def _coupled_cell(self) -> None:
        code, count = self.code, self.layout.normals_per_step
        self._on_fine(self.drift, self.observe)
        self._on_coarse(self.drift, self.observe)
        fine, coarse = (self._rows(work, self.layout.observed_rows) for work in (self.fine, self.coarse))
        self._accumulate(lambda at, width: fine.load(at, width) - coarse.load(at, width))
        last, total = (self._rows(work, self.layout.noise_rows) for work in (self.fine, self.coarse))
        self._fill(total, count, lambda _, width: code.filled(0.0, width))
        with code.loop(0, self.substeps) as substep:
            with code.when(substep.compare(">", 0)):
                self._on_fine(self.drift)
            self._move_fine()
            self._fill(total, count, lambda at, width: total.load(at, width) + last.load(at, width))
        self._on_coarse(self.move)

    def _move_fine(self) -> None:
        code, count, block = self.code, self.layout.normals_per_step, self.layout.normals_per_block
        with code.when(self.cursor.scalar(0).compare(">", block - count)):
            if self.layout.draws_ahead:
                self._fill(self.noise, BATCH, self.noise.at(BATCH).load)
                write_batch(self.streams, self.noise.at(BATCH))
            else:
                code.call_address(self.filler, self.streams, self.noise, code.word(block))
            self.cursor.store(0, code.word(0))
        fresh = self.noise.at(self.cursor.scalar(0))
        self.cursor.store(0, self.cursor.scalar(0) + count)
        self._fill(self._rows(self.fine, self.layout.noise_rows), count, fresh.load)
        self._on_fine(self.move)

    def _on_fine(self, *functions: Code) -> None:
        for function in functions:
            self.code.call(function, self.fine, self.fine_numbers, self.indices)

    def _on_coarse(self, *functions: Code) -> None:
        for function in functions:
            self.code.call(function, self.coarse, self.coarse_numbers, self.indices)

    def _accumulate(self, term: Callable[[Value, int], Value]) -> None:
        count = len(self.layout.observed_rows) * self.layout.lanes
        self._fill(self.sums, count, lambda at, width: self.sums.load(at, width) + term(at, width))

    def _rows(self, work: Memory, rows: range) -> Memory:
        return work.at(rows.start * self.layout.lanes)

    def _fill(self, target: Memory, count: int, value: Callable[[Value, int], Value]) -> None:
        whole = count - count % WIDTH
        if whole:
            with self.code.loop(0, whole, WIDTH) as at:
                target.store(at, value(at, WIDTH))
        if whole < count:
            target.store(whole, value(self.code.word(whole), count - whole))
