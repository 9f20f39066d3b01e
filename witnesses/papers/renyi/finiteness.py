"""A proof, for all admissible data, of the comparison's clauses that say that an integral is finite.

Since |m_B| ≤ B, the density of q̂ against q lies between exp(−2B) and exp(2B). That of π is a multiple
of exp(m), and a β-Lipschitz gradient keeps |m| below βη‖u‖²/2 plus lower terms. So for |α|βη < 1 the
power α of it is integrable. The clauses need α = 1, ℓ and 1 − ℓ, which leaves scalar conditions.
"""

from dataclasses import replace

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.terms import bare
from lemmalab.statements.papers.renyi.comparison import comparison
from lemmalab.statements.papers.renyi.setting import B, beta, differentiable, ell, eta
from lemmalab.witnesses.evaluation.witness import Witness

witness: Witness = Witness()

_LABELS = "pi_probability qhat_probability pi_ac qhat_ac forward_integrable reverse_integrable"
_CLAIMS = {bare(comparison.clause(label).claim) for label in _LABELS.split()}
_ON_THE_POTENTIAL = {bare(differentiable), bare(comparison.hypotheses["lipschitz"])}
_CONDITIONS = (0 < eta, 0 < B, 1 <= ell, ell * beta * eta < 1)


@witness.prover
def tails_are_gaussian(obligation: Obligation) -> str | None:
    from lemmalab.witnesses.search.scalar.engine import prove  # `sample` needs this witness, but no search

    if bare(obligation.claim) not in _CLAIMS or not _ON_THE_POTENTIAL <= set(
        map(bare, obligation.hypotheses)
    ):
        return None
    if not all(prove(replace(obligation, claim=condition)) for condition in _CONDITIONS):
        return None
    return f"from the Lipschitz gradient, since the hypotheses give {_CONDITIONS[-1]}"
