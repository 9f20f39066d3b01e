"""Enclose a sum with too many terms to add up, block by block.

By Taylor's theorem a block of N terms around m adds up to N·f(m) + f″(ξ)·N(N² − 1)/24, for some ξ in it.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from flint import arb

from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.nodes import Node, apply, steps
from lemmalab.witnesses.symbolic.records import record_named

MAX_INDEX = 10**32
_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow")
_BLOCKS_PER_DOUBLING = 8


class _Block(NamedTuple):
    """The one with the largest error sorts first."""

    minus_error: float
    first: int
    last: int
    total: arb


def can_bound(loop: Node, low: int, high: int) -> bool:
    if max(abs(low), abs(high)) > MAX_INDEX or not _is_smooth(loop.loop_steps):
        return False
    # The bound takes a second derivative, which not every record has.
    slope = derivative(loop.args[0], loop.name)
    return all(_has_derivative(node) for node in steps(slope) if loop.name in node.free)


def _is_smooth(nodes: Iterable[Node]) -> bool:
    """Wherever balls give them a finite value and no junk, which is how `in_balls` marks a break."""
    for node in nodes:
        record = record_named(node.op)
        is_marked = record is not None and (record.breaks is None or record.in_balls is not None)
        if node.op not in _ARITHMETIC and not (is_marked and _has_derivative(node)):
            return False
    return True


def _has_derivative(node: Node) -> bool:
    record = record_named(node.op)
    return record is None or record.derivative is not None


def bounded(loop: Node, low: int, high: int, at: Callable[[Node, arb], arb], splits: int) -> arb:
    """`at` gives a node's value for a ball of indices, and NaN where that meets a junk value.

    The worst block is halved `splits` times. A product is the exponential of a sum.
    """
    term = loop.args[0] if loop.op == "sum" else apply("log", loop.args[0])
    curvature = derivative(derivative(term, loop.name), loop.name)

    def block(first: int, last: int) -> _Block:
        count, indices = last - first + 1, arb(first).union(last)
        total = count * at(term, arb(first + last) / 2)
        if count > 1:
            is_smooth = at(term, indices).is_finite()
            total += at(curvature, indices) * (count**3 - count) / 24 if is_smooth else arb("nan")
        return _Block(-float(total.rad()), first, last, total)

    blocks = [block(*ends) for ends in _partition(low, high)]
    heapq.heapify(blocks)
    for _ in range(splits):
        _, first, last, _ = blocks[0]
        if first == last:
            break
        heapq.heapreplace(blocks, block(first, (first + last) // 2))
        heapq.heappush(blocks, block((first + last) // 2 + 1, last))
    total = sum((part.total for part in blocks), arb(0))
    return total if loop.op == "sum" else total.exp()


def _partition(low: int, high: int) -> Iterator[tuple[int, int]]:
    """Blocks that are short against their distance from 0."""
    while low <= high:
        last = min(high, low + abs(low) // _BLOCKS_PER_DOUBLING)
        yield low, last
        low = last + 1
