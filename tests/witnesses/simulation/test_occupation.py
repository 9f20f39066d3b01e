import math

import numpy as np
import pytest
import sympy
from hypothesis import given, strategies as st

from lemmalab.witnesses.simulation.diffusion import Diffusion, ExplosionError, drift_symbol
from lemmalab.witnesses.simulation.gibbs import langevin
from lemmalab.witnesses.simulation.kernel.normals import normal_filler, seeded_streams
from lemmalab.witnesses.simulation.occupation import Schedule, replicate_level, window
from lemmalab.witnesses.simulation.paths import LANES, Paths, coupled_end_states, end_states
from lemmalab.witnesses.symbolic.formula import Formula, coordinates

x1, x2 = coordinates(2)
DRIFT = [-x1 + x2 / 2 - sympy.tanh(x1), -x2 - sympy.sin(x1)]
NOISES = {
    "scalar": 0.7,
    "diagonal": [[0.5, 0], [0, 2]],
    "matrix": [[1, 0.3], [-0.2, 0.8]],
    "multiplicative": [[1 + sympy.sin(x2) / 4, x1 / 5], [0, sympy.cos(x1)]],
}


@pytest.mark.parametrize("lanes", [1, LANES])
@pytest.mark.parametrize("noise", NOISES)
def test_coupled_paths_follow_the_recursion_on_the_same_normals(noise, lanes):
    cells, step, model = 150, 0.1, Diffusion(DRIFT, NOISES[noise], [x1 * x2])
    streams, normals = seeded_streams(np.random.SeedSequence(5)), np.empty((cells + 2, 2, 2, lanes))
    normal_filler().call(streams.ctypes.data, normals.ctypes.data, normals.size)
    increments = normals.transpose(0, 1, 3, 2)[:cells] * math.sqrt(step / 2)
    sigma = sympy.Matrix(NOISES[noise]) if noise != "scalar" else sympy.eye(2) * NOISES[noise]

    def euler(x, length, increment):
        shock = np.einsum("lij,lj->li", Formula(sigma.tolist(), 2).floats(x), increment)
        return x + length * Formula(DRIFT, 2).floats(x) + shock

    fine = coarse = np.full((lanes, 2), 2.0)
    total = np.zeros(lanes)
    for first, second in increments:
        total += fine.prod(axis=1) - coarse.prod(axis=1)
        fine, coarse = (
            euler(euler(fine, step / 2, first), step / 2, second),
            euler(coarse, step, first + second),
        )

    paths = Paths(model, step, np.random.SeedSequence(5), substeps=2, lanes=lanes)
    paths.restart([2, 2])
    observed = paths.observe(37) + paths.observe(cells - 37)
    np.testing.assert_allclose(observed[:, 0], total, atol=1e-10)
    np.testing.assert_allclose([paths.fine, paths.coarse], [fine, coarse], atol=1e-11)


@pytest.mark.parametrize("lanes", [1, LANES])
@pytest.mark.parametrize("factor", [[[0.5, 0], [0, 2]], [[1, 0], [-0.4, 0.8]]], ids=["diagonal", "dense"])
def test_a_gibbs_chain_is_the_chain_of_its_drift_written_out(factor, lanes):
    factor, observed = np.array(factor), [x1 * drift_symbol(1)]
    written_out = Diffusion(list(factor @ factor.T @ DRIFT / 2), factor, observed)
    sums = []
    for model in (langevin(DRIFT, factor, observed), written_out):
        paths = Paths(model, 0.1, np.random.SeedSequence(5), substeps=2, lanes=lanes)
        paths.restart([2, 2])
        sums.append(paths.observe(100))
    np.testing.assert_allclose(*sums, atol=1e-10)


@given(st.floats(-3, 20), st.floats(-3, 20))
def test_a_cell_weighs_as_much_as_it_overlaps_the_window(start, end):
    low, high = sorted((start, end))
    weights = [weight for cells, weight in window(start, end) for _ in range(cells)]
    overlaps = [max(0, min(high, k + 1) - (max(low, k) if k else low)) for k in range(21)]
    expected = [overlap / (high - low) if high > low else 0 for overlap in overlaps]
    assert weights + [0] * (21 - len(weights)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("slope", "variances"),
    [(0, (0.262466242284, 0.00622607981729)), (0.5, (0.838451244213, 0.0549393352322))],
)
def test_the_terms_have_the_exact_moments_and_are_uncorrelated(slope, variances):
    model, count = Diffusion([-x1], [[1 + slope * x1]], [x1]), 60_000
    rng = np.random.default_rng(0)
    terms = np.hstack(
        [replicate_level(model, [2], 0.5, 0.3, 2.1, count, rng, coupled) for coupled in (False, True)]
    )
    offsets = terms - [0.715277777778, 0.105226304796]
    for errors in (offsets, offsets**2 - variances, offsets.prod(axis=1)):
        assert (np.abs(errors.mean(axis=0)) < 4 * errors.std(axis=0) / math.sqrt(count)).all()


def test_without_noise_a_level_is_the_weighted_sum_of_the_orbit():
    average = replicate_level(Diffusion([-x1], 0, [x1]), [1], 0.5, 0.25, 1.25, 3, np.random.default_rng(0))
    assert average == pytest.approx(np.full((3, 1), 0.25 * 1 + 0.5 * 0.5 + 0.25 * 0.25))


def test_the_cost_counts_fine_and_coarse_steps():
    assert Schedule(0.5, 1, (8, 4, 2)).cost == 8 / 0.5 + (4 / 0.25 + 4 / 0.5) + (2 / 0.125 + 2 / 0.25)


def test_each_path_keeps_its_own_start():
    starts = np.arange(45.0)[:, None]
    assert end_states(Diffusion([-x1], 0), starts, 0.5, 2, 45, np.random.default_rng(0)) == pytest.approx(
        starts / 4
    )


def test_two_starts_on_one_noise_differ_by_the_contraction_alone():
    rng = np.random.default_rng(0)
    fine, coarse = coupled_end_states(Diffusion([-x1], 1), [0], 0.5, 3, 40, rng, substeps=1, fine_start=[8])
    assert fine - coarse == pytest.approx(np.ones((40, 1)))
    assert len(np.unique(coarse)) == 40


def test_an_explosion_is_an_error():
    with pytest.raises(ExplosionError, match="exploded"):
        end_states(Diffusion([-(x1**3)], 1), [10], 0.5, 100, 4, np.random.default_rng(0))
