"""Enclose a sum with too many terms to add up, block by block.

By Taylor's theorem a block of N terms around m adds up to N·f(m) + f″(ξ)·N(N² − 1)/24, for some ξ in it.
"""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb

from lemmalab.witnesses.symbolic.algebra import derivative
from lemmalab.witnesses.symbolic.nodes import Node, apply

MAX_INDEX = 10**32
_SMOOTH = {"add", "sub", "mul", "div", "neg", "pow", "sqrt", "exp", "log", "sin", "cos", "atan"}
_SMOOTH |= {"sinh", "cosh", "tanh", "asinh"}
_BLOCKS_PER_DOUBLING = 8


class _Block(NamedTuple):
    """The one with the largest error sorts first."""

    minus_error: float
    first: int
    last: int
    total: arb


def can_bound(loop: Node, low: int, high: int) -> bool:
    return max(abs(low), abs(high)) <= MAX_INDEX and all(step.op in _SMOOTH for step in loop.loop_steps)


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
