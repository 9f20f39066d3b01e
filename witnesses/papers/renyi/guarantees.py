"""What the theorems promise for one sampler. Bounds and hypotheses are read from their statements."""

from typing import NamedTuple

from flint import ctx

from lemmalab.statements.core.terms import Term
from lemmalab.statements.papers.catalogue import collection
from lemmalab.witnesses.domains.instances import number, read_instance
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.resolution import InstanceScope
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.digits import decimal
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.catalogue import witness_of

# By id: the public names import this module, and the catalogue's files import the public names.
_BY_ID = {milestone.id: milestone for milestone in collection("renyi").milestones}
comparison, program = _BY_ID["renyi.clipped_renyi_comparison"], _BY_ID["renyi.clipped_gradient_program"]
COMPARISON = Subject(comparison, witness_of("renyi"))
_DIGITS = 6


class Guarantee(NamedTuple):
    """The bounds are None unless every hypothesis of the comparison is established."""

    holds: bool
    order: str
    epsilon: str | None
    """Of each integral of the ℓ-th power of a density, less 1."""
    divergence: str | None
    """Of the Rényi divergence between the output and the ideal law, in either direction."""
    failed_hypotheses: list[str]
    unestablished_hypotheses: list[str]


def _value(term: Term, instance: Instance) -> Quantity:
    with ctx.workprec(Effort().precision):
        scope = InstanceScope(COMPARISON.witness, Effort(), read_instance(instance, COMPARISON.readers))
        value: Quantity = scope.value(term)
        return value


def least_acceptance(instance: Instance) -> str:
    return decimal(_value(program.clause("acceptance_lower").lhs, instance).ball, _DIGITS)


def greatest_cost(instance: Instance) -> str:
    return decimal(_value(program.clause("cost_upper").rhs, instance).ball, _DIGITS)


def renyi_guarantee(instance: Instance) -> Guarantee:
    # Every clause has the same hypotheses, and this one needs no quadrature.
    trial = COMPARISON.trial(instance, comparison.clause("qhat_probability"), Effort(), replay=True)
    order, doubts = str(instance["ell"]), [*trial.sampled, *trial.unknown, *trial.lacking]
    if not trial.admissible:
        return Guarantee(False, order, None, None, trial.broken, doubts)
    epsilon = _value(comparison.clause("forward").rhs, instance).ball
    divergence = epsilon.log1p() / (number(instance["ell"]).ball - 1)
    return Guarantee(True, order, decimal(epsilon, _DIGITS), decimal(divergence, _DIGITS), [], [])
