"""The witness of the two convex collections, their goals apart."""

from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers.langevin import contraction, families, rules, sweeps

witness = Witness(rules.witness, families.witness, sweeps.witness, contraction.witness)
