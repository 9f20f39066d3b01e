"""All that the evaluator and the search know of the queue."""

from lemmalab.witnesses.queue import families, law_rules, lyapunov_rules, model_rules, stein_rules
from lemmalab.witnesses.witness import Witness

witness = Witness(
    model_rules.witness, lyapunov_rules.witness, law_rules.witness, stein_rules.witness, families.witness
)
