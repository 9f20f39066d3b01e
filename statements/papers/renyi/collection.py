"""The milestones in the order of the proof, and then their variants."""

from lemmalab import Collection
from lemmalab.statements.papers.renyi import comparison, parents, steps
from lemmalab.statements.papers.renyi.program import program

COLLECTION = Collection(
    "renyi",
    milestones=[
        program, parents.mean_exponential, parents.ideal_law, *steps.STEPS, comparison.comparison,
        *comparison.VARIANTS, *parents.VARIANTS, *steps.VARIANTS,
    ],
    title="The clipped rejection sampler",
    summary="A restricted Gaussian oracle can be run from gradients alone, by rejection sampling with a "
    "clipped estimator. Its output is then exponentially close to the ideal oracle's in Rényi divergence.",
    goal=comparison.comparison.id,
)
