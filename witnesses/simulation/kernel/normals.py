"""Standard normal numbers: SFC64 streams side by side in one vector, through the Box–Muller transform.

SFC64 is Chris Doty-Humphrey's generator. Each stream is seeded by numpy and gives the words that
`numpy.random.SFC64` would. Box–Muller has no rejection step, so all streams advance together.
With 52 bits in the radius, the tails reach 8.5 standard deviations.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lemmalab.witnesses.simulation.kernel import vector_math
from lemmalab.witnesses.simulation.kernel.machine import REAL, WORD, Code, Compiled, Memory, Value, new_module

STREAMS = 16
BATCH = 2 * STREAMS
"""Normals come in multiples of this."""


def seeded_streams(seed: np.random.SeedSequence) -> NDArray[np.uint64]:
    """The four words of state of each stream, a stream to a column."""
    states = [np.random.SFC64(child).state["state"]["state"] for child in seed.spawn(STREAMS)]
    return np.ascontiguousarray(np.transpose(states))


def next_words(streams: Memory) -> Value:
    a, b, c, counter = (streams.load(row * STREAMS, STREAMS) for row in range(4))
    output = a + b + counter
    for row, value in enumerate((b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + output, counter + 1)):
        streams.store(row * STREAMS, value)
    return output


def _between_one_and_two(words: Value) -> Value:
    return ((words >> 12) | vector_math.ONE_BITS).reinterpret()


def _box_muller(radial: Value, angular: Value) -> tuple[Value, Value]:
    uniform = _between_one_and_two(radial) - (1 - 2.0**-53)  # the midpoints of 2⁵² cells of (0, 1)
    radius = (vector_math.log_of_normal_number(uniform) * -2.0).intrinsic("sqrt")
    # The high bits pick an angle in the right half of the circle, and the lowest bit picks the half.
    angle = (_between_one_and_two(angular) - 1.5) * math.pi
    signed_radius = (radius.reinterpret() ^ (angular << 63)).reinterpret()
    return signed_radius * vector_math.cosine_near_zero(angle), radius * vector_math.sine_near_zero(angle)


def write_batch(streams: Memory, out: Memory) -> None:
    first, second = _box_muller(next_words(streams), next_words(streams))
    out.store(0, first)
    out.store(STREAMS, second)


@cache
def normal_filler() -> Compiled:
    """fill(streams, out, count) writes `count` normals, a multiple of BATCH."""
    code = Code(new_module(), "fill", [WORD, REAL], words=1)
    (streams, out), (count,) = code.arrays, code.words
    with code.loop(0, count, BATCH) as index:
        write_batch(streams, out.at(index))
    code.finish()
    return Compiled(code, optimise=True)
