"""The milestones in the order of the proof."""

from lemmalab import Collection
from lemmalab.statements.papers.convex_a1 import discretisation, goals, stability, verification

COLLECTION = Collection(
    "convex_a1",
    milestones=[
        *stability.MILESTONES,
        *discretisation.MILESTONES,
        *verification.MILESTONES,
        *goals.MILESTONES,
    ],
    title="Multilevel Langevin averages for a contractive drift",
    summary="When the drift is Lipschitz and pulls points together, the multilevel average of Euler schemes "
    "reaches accuracy ε at a cost of order ε⁻² log³(1/ε), with explicit dependence on the dimension.",
    goal="convex_a1.theorem_2_2",
)
