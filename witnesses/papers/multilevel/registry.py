"""The witness of the general collection, and of the goals of the two convex ones."""

from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.langevin import rules as langevin
from lemmalab.witnesses.papers.multilevel import costs, families, goal_families, readings, rules, sweeps

witness = Witness(
    langevin.witness,
    *(module.witness for module in (rules, readings, costs, families, goal_families, sweeps)),
)
