"""The values of the Langevin notions, with no family: what another statement about them builds on."""

from lemmalab.witnesses.langevin import expectations, hypotheses, processes
from lemmalab.witnesses.witness import Witness

witness = Witness(hypotheses.witness, processes.witness, expectations.witness)
