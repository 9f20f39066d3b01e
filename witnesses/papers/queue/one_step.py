"""The mean of a piecewise polynomial under a Gaussian law, such as that of one Euler step, in closed form."""

from flint import ctx, fmpq, fmpq_mpoly

from lemmalab.witnesses.numbers.quantity import Quantity, method
from lemmalab.witnesses.numerics.normal_means import polynomial_mean, polynomial_tail_mean
from lemmalab.witnesses.papers.queue.exact import Exact
from lemmalab.witnesses.papers.queue.model import QueueModel
from lemmalab.witnesses.papers.queue.piecewise import Piecewise

_METHOD = "truncated Gaussian moments"
_GUARD_BITS = 256


def step_mean(model: QueueModel, function: Piecewise, start: Exact, step: fmpq) -> Quantity:
    """E f(x + ηg(x) + √η σξ)."""
    return normal_mean(function, start + model.exact_drift(start) * step, model.covariance * step)


def normal_mean(function: Piecewise, mean: Exact, covariance: Exact) -> Quantity:
    """Given s the other directions are Gaussian, which leaves polynomials in s."""
    centre, variance = mean.sum(), covariance.sum()
    left, middle, right = (_given_total(piece, mean, covariance) for piece in function.pieces)
    # The piece that holds the mean is integrated exactly, and the others as corrections to it.
    index = (centre > -1) + (centre > 0)
    whole = (left, middle, right)[index]
    exact_part = Quantity(polynomial_mean(whole, variance), None, method(_METHOD))
    jumps = [(middle - left, fmpq(-1)), (right - middle, fmpq(0))]
    if all(jump.is_zero() for jump, _ in jumps):
        return exact_part
    with ctx.extraprec(_GUARD_BITS):
        tails = sum(
            polynomial_tail_mean(jump, variance, joint - centre, 1 if position >= index else -1)
            for position, (jump, joint) in enumerate(jumps)
        )
    return exact_part + Quantity.enclosed(tails, _METHOD)


def _given_total(polynomial: fmpq_mpoly, mean: Exact, covariance: Exact) -> fmpq_mpoly:
    """The conditional mean given s, as a polynomial in the deviation of s from its mean."""
    with_total = covariance.sum(axis=1)
    slope = with_total / covariance.sum()
    residual = covariance - slope[:, None] * with_total
    across = range(len(mean) - 1)
    smoothed, term, order = polynomial, polynomial, 0
    while not term.is_zero():
        order += 1
        second = (term.derivative(i + 1).derivative(j + 1) * residual[i, j] for i in across for j in across)
        term = sum(second, 0 * term) / (2 * order)
        smoothed = smoothed + term
    deviation = polynomial.context().gen(0)
    return smoothed.compose(deviation + mean.sum(), *(deviation * slope[i] + mean[i] for i in across))
