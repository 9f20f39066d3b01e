"""The mean positive part of a Gaussian quadratic form, with relative accuracy far into its tail.

For Y = shift + Σⱼ (Aⱼ‖ζⱼ‖² + ⟨Lⱼ, ζⱼ⟩), with ζⱼ standard Gaussian of dimension nⱼ, Laplace inversion
gives E Y₊ = (1/π) Im ∫ exp Φ(ξ) dξ, where Φ(ξ) = ln E exp(ξY) − 2 ln ξ and the path rises from the
positive real axis. Started at the saddle point and kept near the direction of steepest descent,
the integrand does not oscillate, so nothing cancels. Every function handles many forms at once.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmalab.witnesses.numbers.arrays import Floats
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.numerics.quadrature import legendre_rule

Complexes = NDArray[np.complex128]

SADDLE_ERROR = 0.2
"""Relative error of the saddle-point value. The worst tail is that of one square, where the
approximation is Stirling's for Γ(1/2), which is 14 % low."""
CONTOUR_ERROR = 3e-6

_MAX_STEPS = 200
_ROOTS, _WEIGHTS = legendre_rule(5)


class Forms(NamedTuple):
    """One quadratic form to a column, one group of coordinates to a row."""

    squares: Floats
    """A."""
    slopes: Floats
    """‖L‖²."""
    shift: Floats
    sizes: Floats
    """n, as a column."""

    def only(self, chosen: NDArray[np.bool_]) -> Forms:
        # Indexing would store the result by columns, where a sum over the groups is far slower.
        squares, slopes, shift = (part.compress(chosen, axis=-1) for part in self[:3])
        return Forms(squares, slopes, shift, self.sizes)

    def can_be_positive(self) -> NDArray[np.bool_]:
        tops = self.shift + (self.slopes / (4 * np.abs(self.squares))).sum(axis=0)
        positive: NDArray[np.bool_] = (self.squares > 0).any(axis=0) | (tops > 1e-9 * np.abs(self.shift))
        return positive

    def exponent(self, xi: Floats) -> Floats:
        """Φ(ξ), on the real axis."""
        exponent: Floats = self.cumulant(xi) - 2 * np.log(xi)
        return exponent

    def cumulant(self, xi: NDArray[Any]) -> NDArray[Any]:
        """ln E exp(ξY)."""
        room = 1 - 2 * xi * self.squares
        groups = xi * xi * self.slopes / room - self.sizes * principal_log(room)
        cumulant: NDArray[Any] = xi * self.shift + groups.sum(axis=0) / 2
        return cumulant

    def derivatives(self, xi: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Φ′(ξ) and Φ″(ξ)."""
        inverse = 1 / (1 - 2 * xi * self.squares)
        pull, spread = self.squares * inverse, self.slopes * inverse
        first = (self.sizes * pull + xi * spread * (1 + inverse) / 2).sum(axis=0)
        second = (2 * self.sizes * pull * pull + spread * inverse * inverse).sum(axis=0)
        return self.shift - 2 / xi + first, 2 / (xi * xi) + second


def principal_log(z: NDArray[Any]) -> NDArray[Any]:
    """Several times faster than numpy's complex logarithm, which guards digits near 1."""
    if not np.iscomplexobj(z):
        return np.log(z)  # type: ignore[no-any-return]
    real, imaginary, logarithm = z.real.copy(), z.imag.copy(), np.empty_like(z)
    logarithm.real = np.log(real * real + imaginary * imaginary) / 2
    logarithm.imag = np.arctan2(imaginary, real)
    return logarithm


def saddle_points(forms: Forms) -> Floats:
    """The minimum of Φ on the real axis, for forms that can be positive.

    Newton's method runs in a bracket on s, where ξ = 1/(exp(−s) + 2 max A₊) can never pass the pole.
    """
    pole = 2 * np.maximum(forms.squares.max(axis=0), 0)
    mean = forms.shift + (forms.sizes * forms.squares).sum(axis=0)
    variance = (forms.slopes + 2 * forms.sizes * forms.squares**2).sum(axis=0)
    # The saddle point of a Gaussian with the same mean and variance.
    s = np.log(2 / variance) / 2 - np.arcsinh(mean / np.sqrt(8 * variance))
    low, high = np.full_like(s, -np.inf), np.full_like(s, np.inf)
    saddles, open_places = np.empty(len(s)), np.arange(len(s))
    for _ in range(_MAX_STEPS):
        xi = 1 / (np.exp(-s) + pole)
        saddles[open_places] = xi
        first, second = forms.derivatives(xi)
        going = ~(first * first <= 1e-3 * second)
        if not going.any():
            return saddles
        low, high = np.where(first < 0, s, low), np.where(first > 0, s, high)
        s = s - np.clip(first / (second * xi * xi * np.exp(-s)), -2, 2)
        s = np.where((low < s) & (s < high), s, (low + high) / 2)
        forms = forms.only(going)
        s, low, high, pole, open_places = s[going], low[going], high[going], pole[going], open_places[going]
    raise Undecided("a saddle point was not found")


def log_saddle_value(forms: Forms, saddles: Floats) -> Floats:
    """ln E Y₊, within SADDLE_ERROR."""
    value: Floats = forms.exponent(saddles) - np.log(2 * np.pi * forms.derivatives(saddles)[1]) / 2
    return value


def log_contour_value(forms: Forms, saddles: Floats) -> Floats:
    """ln E Y₊, within CONTOUR_ERROR."""
    heights = forms.exponent(saddles)
    totals, open_places = np.zeros_like(saddles), np.arange(len(saddles))
    xi, direction = saddles.astype(complex), np.full(len(saddles), 1j)
    first, second = forms.derivatives(xi)
    for _ in range(_MAX_STEPS):
        step = direction * _step_length(forms, xi, direction, first, second)
        piece, open_heights = np.zeros_like(xi), heights[open_places]
        for root, weight in zip(_ROOTS, _WEIGHTS, strict=True):
            node = xi + step * root
            last = np.exp(forms.cumulant(node) - open_heights) / (node * node)
            piece += weight * last
        totals[open_places] += (piece * step).imag
        xi = xi + step
        first, second = forms.derivatives(xi)
        going = np.abs(last / first) > CONTOUR_ERROR / 4 * np.abs(totals[open_places])
        if not going.any():
            return heights + np.log(totals / np.pi)
        forms, open_places = forms.only(going), open_places[going]
        xi, first, second = xi[going], first[going], second[going]
        direction = -first.conj() / np.abs(first)
    raise Undecided("a contour integral did not converge")


def _step_length(
    forms: Forms, xi: Complexes, direction: Complexes, first: Complexes, second: Complexes
) -> Floats:
    """Short enough for five Gauss nodes, and clear of the singularities on the real axis."""
    clearance = np.minimum(np.abs(xi), np.abs(xi - 0.5 / forms.squares).min(axis=0))
    length = 1 / np.maximum(np.abs(first) / 3.5, np.sqrt(np.abs(second)) / 1.5)
    descent = np.where(direction.imag < 0, xi.imag / (2 * np.abs(direction.imag) + 1e-300), np.inf)
    return np.minimum(np.minimum(length, 0.6 * clearance), descent)  # type: ignore[no-any-return]
