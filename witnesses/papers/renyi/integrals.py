"""The integrals of the theorems for one oracle, with the cases that need no quadrature."""

from lemmalab.witnesses.evaluation.operations import ONE
from lemmalab.witnesses.numbers import elementary
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.renyi.methods import moments
from lemmalab.witnesses.papers.renyi.methods.quadratic import Blocks
from lemmalab.witnesses.papers.renyi.oracle import UNCLIPPED, Oracle
from lemmalab.witnesses.papers.renyi.potential import gradient_of, is_quadratic
from lemmalab.witnesses.symbolic.analysis.regularity import lipschitz_bound


def power_integral(oracle: Oracle, alpha: Quantity, effort: Effort) -> Quantity:
    """∫(dq̂/dπ)ᵅ dπ, which must be finite. The exact 1 stays apart from the rest, however small that is."""
    if oracle.is_unclipped or (alpha * (alpha - 1)).sign() == 0:
        return 1 + UNCLIPPED
    bracket = sandwich(oracle, alpha) if is_quadratic(oracle.proposal.potential) else None
    if bracket is None or not bracket.ball > 1:
        return 1 + moments.power_excess(oracle.method, alpha, effort)
    if effort.level == SEARCH:
        return bracket
    try:
        value = 1 + moments.power_excess(oracle.method, alpha, effort)
    except (NoMethod, Undecided):
        return bracket
    return value if value.ball.rad() < bracket.ball.rad() else bracket


def sandwich(oracle: Oracle, alpha: Quantity) -> Quantity | None:
    """For a quadratic f: since |ln(dq̂/dq)| ≤ 2B, q may stand for q̂ at the price of exp(2B|α|)."""
    proposal = oracle.proposal
    if proposal.is_flat:
        return None
    blocks = Blocks.of(*proposal.spectrum(proposal.reference))
    try:
        logarithm = blocks.log_moment(float(1 - alpha)) - (1 - alpha) * blocks.log_moment(1)
    except Undecided:
        return None
    slack = 2 * abs(alpha) * elementary.maximum(oracle.level, 0)
    ends = (elementary.exp(logarithm + side * slack) for side in (-1, 1))
    return Quantity.between(next(ends), next(ends), "Gaussian sandwich")


def normalizer(oracle: Oracle, effort: Effort) -> Quantity:
    """Z = E_q exp(m_B)."""
    if oracle.is_unclipped:
        return 1 + UNCLIPPED
    try:
        has_ideal_law = oracle.proposal.has_moment(ONE)
    except Undecided:
        has_ideal_law = False
    if has_ideal_law:
        return moments.normalizer_through_ideal(oracle.method, effort)
    return moments.clipped_normalizer(oracle.method, effort)


def has_exponential_moment(oracle: Oracle, rate: Quantity) -> bool:
    """Whether exp(rate·V), and so exp(rate·|D|), is integrable under q and q̂.

    Far out, V and |D| grow like |m|, which is at most βη‖u‖²/2 and reaches that for a quadratic f.
    """
    potential = oracle.proposal.potential
    margin = (1 - rate * oracle.proposal.step * lipschitz_bound(gradient_of(potential))).sign()
    if margin == 1 or (margin == -1 and is_quadratic(potential)):
        return margin == 1
    raise Undecided("the bounds on the curvature of f do not show whether the moment is finite")


def exponential_moment(
    oracle: Oracle, rate: Quantity, effort: Effort, *, of_bias: bool, clipped_law: bool
) -> Quantity:
    """E[exp(rate·S) − 1], where S is |D| or V, under q̂ or q. It must be finite."""
    if oracle.is_unclipped or rate.sign() == 0:
        return UNCLIPPED
    moment = moments.growth(oracle.method, float(rate), effort, of_bias=of_bias, weighted=clipped_law)
    return moment / normalizer(oracle, effort) if clipped_law else moment
