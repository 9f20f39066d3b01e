"""The milestones in the order of the proof."""

from lemmalab import Collection
from lemmalab.statements.papers.convex_a2 import discretisation, goals, stability, verification

COLLECTION = Collection(
    "convex_a2",
    milestones=[
        *stability.MILESTONES,
        *discretisation.MILESTONES,
        *verification.MILESTONES,
        *goals.MILESTONES,
    ],
    title="Multilevel Langevin averages for a smooth contractive drift",
    summary="When the contractive drift also has bounded second derivatives, the Euler scheme has strong "
    "order 1 and the multilevel average reaches accuracy ε at a cost of order ε⁻², with no logarithm.",
    goal="convex_a2.theorem_2_3",
)
