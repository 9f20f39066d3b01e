"""The witness of the Rényi collection. Rules for particular terms come before the general ones."""

from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers import measures
from lemmalab.witnesses.papers.renyi import families, finiteness, measure_rules, oracle_rules, program_rules

witness = Witness(
    program_rules.witness,
    oracle_rules.witness,
    measure_rules.witness,
    measures.witness,
    families.witness,
    finiteness.witness,
)
