"""The values of the Langevin notions, with no family: what another statement about them builds on."""

from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers import measures
from lemmalab.witnesses.papers.langevin import expectations, hypotheses, processes

witness = Witness(hypotheses.witness, processes.witness, expectations.witness, measures.witness)
