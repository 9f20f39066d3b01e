"""The witness of the two convex collections, their goals apart."""

from lemmalab.witnesses.langevin import contraction, families, rules, sweeps
from lemmalab.witnesses.witness import Witness

witness = Witness(rules.witness, families.witness, sweeps.witness, contraction.witness)
