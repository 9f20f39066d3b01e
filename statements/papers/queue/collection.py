"""The milestones on the way to Theorem 1.2 (i), each followed by its variants."""

from lemmalab import Collection
from lemmalab.statements.papers.queue import chain, lyapunov, stein

COLLECTION = Collection(
    "queue",
    milestones=[
        lyapunov.existence,
        lyapunov.existence_as_published,
        lyapunov.existence_for_any_kappa,
        lyapunov.existence_from_one_regime,
        lyapunov.generator_bound,
        lyapunov.moments,
        lyapunov.ergodicity,
        chain.smoothing,
        chain.one_step_error,
        chain.chain_drift,
        chain.chain_drift_without_remainder,
        chain.chain_drift_for_any_step,
        chain.chain_ergodicity,
        chain.chain_ergodicity_for_any_step,
        chain.chain_ergodicity_for_all_starts,
        stein.regularity,
        stein.regularity_for_any_exponent,
        stein.remainder,
        stein.theorem,
        stein.theorem_for_any_step,
    ],
    title="Euler–Maruyama for the diffusion limit of the G/Ph/n+GI queue",
    summary="A many-server queue with phase-type service and impatient customers has a diffusion limit whose "
    "steady state has no formula. Stein's method shows that the Euler chain's steady state is close to it.",
    goal=stein.theorem.id,
)
