"""All that the evaluator and the search know of the queue."""

from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.papers import measures
from lemmalab.witnesses.papers.queue import families, law_rules, lyapunov_rules, model_rules, stein_rules

witness = Witness(
    model_rules.witness,
    lyapunov_rules.witness,
    law_rules.witness,
    stein_rules.witness,
    families.witness,
    measures.witness,
)
