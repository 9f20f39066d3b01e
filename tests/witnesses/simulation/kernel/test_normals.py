import mpmath
import numpy as np
import pytest
from scipy import stats

from lemmalab.witnesses.simulation.kernel.machine import WORD, Code, Compiled, new_module
from lemmalab.witnesses.simulation.kernel.normals import (
    BATCH,
    STREAMS,
    next_words,
    normal_filler,
    seeded_streams,
)


def reference_words(seed, count):
    """A row for each draw and a column for each stream, from numpy's own SFC64."""
    children = np.random.SeedSequence(seed).spawn(STREAMS)
    return np.transpose([np.random.SFC64(child).random_raw(count) for child in children])


def normals_from(streams, count):
    out = np.empty(count)
    normal_filler().call(streams.ctypes.data, out.ctypes.data, count)
    return out


@pytest.fixture(scope="module")
def sample():
    return normals_from(seeded_streams(np.random.SeedSequence(1)), 1 << 23)


def test_each_stream_is_numpys_sfc64_bit_for_bit():
    code = Code(new_module(), "words", [WORD, WORD])
    with code.loop(0, 1000 * STREAMS, STREAMS) as index:
        code.arrays[1].store(index, next_words(code.arrays[0]))
    code.finish()
    streams, words = seeded_streams(np.random.SeedSequence(7)), np.empty((1000, STREAMS), dtype=np.uint64)
    compiled = Compiled(code)
    compiled.call(streams.ctypes.data, words.ctypes.data)
    assert (words == reference_words(7, 1000)).all()


def box_muller(radial, angular):
    radius = mpmath.sqrt(-2 * mpmath.log(mpmath.ldexp((radial >> 12) + mpmath.mpf(0.5), -52)))
    angle = mpmath.pi * (mpmath.ldexp(angular >> 12, -52) - 0.5)
    return radius * mpmath.cos(angle) * (-1) ** (angular & 1), radius * mpmath.sin(angle)


def test_the_transform_agrees_with_box_muller_at_high_precision():
    words = reference_words(3, 100).reshape(50, 2, STREAMS)
    drawn = normals_from(seeded_streams(np.random.SeedSequence(3)), 50 * BATCH).reshape(words.shape)
    with mpmath.workdps(40):
        for batch, lane in np.ndindex(50, STREAMS):
            expected = box_muller(*words[batch, :, lane].tolist())
            assert drawn[batch, :, lane] == pytest.approx([float(z) for z in expected], abs=3e-15)


@pytest.mark.parametrize("radial", [0, 1 << 12, 1 << 40, 2**64 - 1])
def test_the_extreme_words_give_finite_and_accurate_normals(radial):
    streams = np.zeros((4, STREAMS), dtype=np.uint64)
    streams[0] = radial  # the first output is a + b + counter, and the second is then 1
    with mpmath.workdps(40):
        expected = float(box_muller(radial, 1)[1])
    assert normals_from(streams, BATCH)[STREAMS] == pytest.approx(expected, rel=1e-14)


def test_the_body_is_normal(sample):
    counts = np.histogram(sample, stats.norm.ppf(np.linspace(0, 1, 257)))[0]
    assert stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("threshold", [3, 4, 4.5])
def test_both_tails_have_their_mass(sample, threshold):
    for count in (np.sum(sample > threshold), np.sum(sample < -threshold)):
        assert stats.binomtest(int(count), sample.size, stats.norm.sf(threshold)).pvalue > 1e-4


@pytest.mark.parametrize(
    "lag", [1, STREAMS, BATCH], ids=["across streams", "within a pair", "along a stream"]
)
def test_neighbours_are_independent(sample, lag):
    cells = np.searchsorted(stats.norm.ppf(np.linspace(0, 1, 17)[1:-1]), sample[: 1 << 21])
    first, second = cells.reshape(-1, 2, lag).transpose(1, 0, 2)
    assert stats.chisquare(np.bincount((16 * first + second).ravel())).pvalue > 1e-4
