"""The milestones on the way to Theorem 2.1, each followed by its variants."""

from lemmalab import Collection
from lemmalab.statements.papers.general import bounds, theorem

COLLECTION = Collection(
    "general",
    milestones=[
        bounds.lemma_3_1,
        bounds.lemma_3_1_printed,
        bounds.lemma_3_1_on_any_window,
        bounds.proposition_3_2,
        bounds.display_32,
        bounds.lemma_3_2,
        bounds.lemma_3_2_printed,
        bounds.lemma_3_2.without("gamma_le_half", expected=False),
        bounds.proposition_3_3,
        bounds.proposition_3_3_printed,
        bounds.proposition_3_3.without("eta0_le_half", expected=False),
        bounds.display_28,
        bounds.proposition_3_1,
        theorem.theorem_2_1_i,
        theorem.theorem_2_1_ii,
        *theorem.VARIANTS,
    ],
    title="Multilevel Langevin averages under abstract assumptions",
    summary="A time average along one Euler scheme is biased by its step. Correcting it with shorter "
    "averages at finer steps removes the bias at almost no cost, for any diffusion that meets four "
    "assumptions.",
    goal=theorem.theorem_2_1_ii.id,
)
