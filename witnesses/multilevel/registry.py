"""The witness of the general collection, and of the goals of the two convex ones."""

from lemmalab.witnesses.langevin import rules as langevin
from lemmalab.witnesses.multilevel import costs, families, goal_families, rules, sweeps
from lemmalab.witnesses.witness import Witness

witness = Witness(
    langevin.witness, *(module.witness for module in (rules, costs, families, goal_families, sweeps))
)
