"""The modes that a linear test function sees of a large matrix, found in a Krylov subspace.

Every moment is made of rows v·g(A), for the gradient v and functions g that are smooth on the
spectrum of A. A few dozen powers of A and of its inverse span those rows almost exactly.
"""

from functools import lru_cache

import numpy as np
from flint import acb_mat, ctx
from scipy import linalg

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.papers.multilevel.coefficients import AffineDrift
from lemmalab.witnesses.papers.multilevel.methods.modes import Spectrum
from lemmalab.witnesses.symbolic.formula import Formula

_BITS = 192
_JITTER = 1e-13
_EXHAUSTED = 1e-10


@lru_cache(maxsize=16)
def projected_spectrum(drift: AffineDrift, test: Formula, order: int) -> Spectrum:
    """Each order jitters the matrix its own way, so that two of them also differ by what rounding does."""
    matrix, gradient = drift.matrix.astype(float), test.derivative(drift.centre).astype(float)
    matrix *= 1 + _JITTER * np.random.default_rng(order).standard_normal(matrix.shape)
    basis = _krylov_basis(matrix, gradient, order)
    # Far from a normal matrix the eigenvectors are nearly parallel, and doubles would lose them.
    with ctx.workprec(_BITS):
        projected = acb_mat((basis @ matrix @ basis.T).tolist())
        values, vectors = projected.eig(right=True, algorithm="approx")
        amplitudes = (acb_mat([(basis @ gradient).tolist()]) * vectors).entries()
        duals = vectors.solve(acb_mat(basis.tolist()), algorithm="approx").tolist()
        rows = [
            [amplitude * entry for entry in dual] for amplitude, dual in zip(amplitudes, duals, strict=True)
        ]
        return Spectrum([-value for value in values], acb_mat(rows).mid())


def _krylov_basis(matrix: Floats, gradient: Floats, order: int) -> Floats:
    """Orthonormal rows that span v, vA⁻¹, vA, vA⁻², …"""
    factors = linalg.lu_factor(matrix.T)
    rows = (gradient / np.linalg.norm(gradient))[None]
    while len(rows) < min(order, len(matrix)):
        source = rows[max(len(rows) - 2, 0)]
        row = linalg.lu_solve(factors, source) if len(rows) % 2 else source @ matrix
        length = np.linalg.norm(row)
        for _ in range(2):
            row -= rows @ row @ rows
        if np.linalg.norm(row) <= _EXHAUSTED * length:
            break
        rows = np.vstack([rows, row / np.linalg.norm(row)])
    return rows
