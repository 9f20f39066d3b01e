"""The plots: each side of a bound along ε, the step or the warm start."""

from collections.abc import Iterator
from fractions import Fraction

from lemmalab.statements.papers.general import bounds, theorem
from lemmalab.statements.papers.langevin.multilevel import tau_le_half
from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Effort
from lemmalab.witnesses.papers.multilevel.families import REMARKS
from lemmalab.witnesses.papers.multilevel.goal_families import GOALS

witness = Witness()

_TUNED = (theorem.theorem_2_1_i, theorem.theorem_2_1_ii, *REMARKS, *GOALS)
_LATEST_WARM_START = tau_le_half.body.children[1]


@witness.sweep(*_TUNED, clause="cost", key="eps", title="Cost against the accuracy ε", fit=True)
@witness.sweep(*_TUNED, clause="error", key="eps", title="Error against the accuracy ε", fit=True)
def accuracies(instance: Instance) -> Iterator[Instance]:
    """Where τ is the instance's to choose, it is the latest that the schedule allows."""
    for decades in (1, 2, 3, 6, 9, 12):
        finer = {**instance, "eps": Fraction(1, 10**decades)}
        if "tau" in instance:
            values = {name: number(finer[name]) for name in _LATEST_WARM_START.free}
            latest = Scope(Witness(), Effort()).binding(values).value(_LATEST_WARM_START)
            finer["tau"] = latest.fraction if latest.is_exact else rounded(0.99 * float(latest))
        yield finer


@witness.sweep(
    bounds.lemma_3_2, clause="variance", key="gamma", title="A level's variance against its step", fit=True
)
def steps(instance: Instance) -> Iterator[Instance]:
    return ({**instance, "gamma": number(instance["gamma"]).fraction / 4**power} for power in range(9))


@witness.sweep(bounds.lemma_3_1, clause="bias", key="tau", title="Bias against the warm start", log_x=False)
def warm_starts(instance: Instance) -> Iterator[Instance]:
    return ({**instance, "tau": number(instance["T"]).fraction * share / 16} for share in range(1, 9))


@witness.sweep(
    bounds.proposition_3_3, clause="variance", key="T0", title="Variance against the horizon", fit=True
)
@witness.sweep(bounds.proposition_3_1, clause="mse", key="T0", title="Mean-square error against the horizon")
def horizons(instance: Instance) -> Iterator[Instance]:
    return ({**instance, "T0": number(instance["T0"]).fraction * 10**decades} for decades in range(8))


@witness.sweep(
    bounds.display_28, clause="cost", key="R", title="Cost against the number of levels", log_x=False
)
def level_counts(instance: Instance) -> Iterator[Instance]:
    return ({**instance, "R": count} for count in range(0, 21, 2))
