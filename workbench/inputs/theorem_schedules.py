"""The schedules of Theorems 2.1 to 2.3, evaluated from the statements that the catalogue checks."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flint import ctx

from lemmalab.inputs.models import Model
from lemmalab.statements.claims.clauses import name_of
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.terms import Term, bare
from lemmalab.statements.papers.convex_a1 import goals as first_order
from lemmalab.statements.papers.convex_a2 import goals as second_order
from lemmalab.statements.papers.general.theorem import theorem_2_1_ii
from lemmalab.statements.papers.langevin import multilevel
from lemmalab.statements.papers.langevin.tuning import Tuning
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.numbers.effort import CONFIRM, Effort, Inadmissible, NoMethod, Undecided
from lemmalab.witnesses.numbers.elementary import minimum
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.papers.catalogue import witness_of
from lemmalab.witnesses.simulation.occupation import Schedule

_EFFORT = Effort(CONFIRM)
_GENERAL_KEYS = ("alpha", "gamma0", "a", "delta", "c2", "c3", "c4")
_TUNED_THEOREMS = {
    "2.2": (first_order.theorem_2_2, first_order.TUNING),
    "2.3": (second_order.theorem_2_3, second_order.TUNING),
}


@dataclass(frozen=True)
class TheoremSchedule:
    theorem: str
    schedule: Schedule
    cost: float
    assumed: tuple[str, ...]
    """The hypotheses that could be neither shown nor refuted."""

    @property
    def summary(self) -> str:
        schedule = self.schedule
        return (
            f"Theorem {self.theorem}: R = {len(schedule.horizons) - 1}, γ₀ = {schedule.step:.6g}, "
            f"τ = {schedule.warm_start:.6g}, T₀ = {schedule.horizons[0]:.6g}; "
            f"cost {self.cost:,.0f} Euler steps.\n"
            "For a Lipschitz f it bounds the error by a universal multiple of [f]₁·ε"
            + (f", assuming {', '.join(self.assumed)}." if self.assumed else ".")
        )


def theorem_schedule(model: Model, eps: float, theorem: str | None = None) -> TheoremSchedule:
    """The schedule of one theorem, or the cheapest of those that apply."""
    reject_unknown_keys([theorem or "2.1"], ["2.1", *_TUNED_THEOREMS], "theorem")
    with ctx.workprec(_EFFORT.precision):
        values = model.as_instance(eps)
        if theorem == "2.1" or (theorem is None and "c2" in values):
            return _general_schedule(values)
        if "b" not in values:
            raise InputError(
                "sigma: Theorems 2.2 and 2.3 need a drift or potential in formulas and one number for sigma; "
                f"Theorem 2.1 takes any model, given {', '.join(_GENERAL_KEYS)}"
            )
        schedules, refusals = [], []
        for name in [theorem] if theorem else _TUNED_THEOREMS:
            try:
                schedules.append(_tuned_schedule(name, *_TUNED_THEOREMS[name], values))
            except InputError as refusal:
                refusals.append(refusal)
    if not schedules:
        raise refusals[0]
    return min(schedules, key=lambda schedule: schedule.cost)


def _tuned_schedule(
    theorem: str, milestone: Milestone, tuning: Tuning, values: Mapping[str, Any]
) -> TheoremSchedule:
    reading = _Reading(theorem, milestone, values)
    reading.require("alpha", "L")
    if "gamma0" not in values:
        reading.take_bound("gamma0", "step_bound")
    return reading.schedule(tuning.levels, tuning.horizons, tuning.warm_start)


def _general_schedule(values: Mapping[str, Any]) -> TheoremSchedule:
    reading = _Reading(
        "2.1", theorem_2_1_ii, {key: values[key] for key in (*_GENERAL_KEYS, "eps") if key in values}
    )
    reading.require(*_GENERAL_KEYS)
    reading.values["eta0"] = values["gamma0"]
    for key, hypothesis in {"r0": "r0_ge_c3", "t_frak": "t_ge_t0", "tau": "warm_start"}.items():
        reading.take_bound(key, hypothesis)
    terms = multilevel.scheduled_levels, multilevel.scheduled_horizons, multilevel.tau
    return reading.schedule(*terms, assumed=("(H₁)–(H₄) with the constants given",))


class _Reading:
    """A theorem's terms, on a model."""

    def __init__(self, theorem: str, milestone: Milestone, values: Mapping[str, Any]) -> None:
        self._theorem, self.values = theorem, dict(values)
        self._subject = Subject(milestone, witness_of(milestone.id.partition(".")[0]))
        self._cost = next(obligation for obligation in milestone.obligations if obligation.label == "cost")
        self._bounds: list[str] = []

    def _scope(self) -> Any:
        return self._subject.scope(self._cost, self.values, _EFFORT, replay=True)

    def require(self, *keys: str) -> None:
        for key in keys:
            try:
                self.values[key] = self._scope().lookup(key)
            except (Missing, NoMethod, Inadmissible):
                raise InputError(
                    f"{key}: the schedule of Theorem {self._theorem} needs it; "
                    "give it, or use the tuned schedule"
                ) from None
        # The theorems want α ≤ 1, and a drift that contracts at one rate does so at any slower one.
        self.values["alpha"] = minimum(self.values["alpha"], Quantity.of(1))

    def take_bound(self, key: str, hypothesis: str) -> None:
        """Give a variable the end of the range that a hypothesis leaves it."""
        sides = bare(next(h for h in self._cost.hypotheses if h.name == hypothesis)).children
        self.values[key] = self._scope().value(next(side for side in sides if key not in side.free))
        self._bounds.append(hypothesis)

    def schedule(
        self, levels: Term, horizons: Term, warm_start: Term, assumed: tuple[str, ...] = ()
    ) -> TheoremSchedule:
        scope = self._scope()
        assumed += self._unsettled_hypotheses(scope)
        try:
            ends = tuple(float(scope.value(horizons(rank))) for rank in range(int(scope.value(levels)) + 1))
            schedule = Schedule(float(self.values["gamma0"]), float(scope.value(warm_start)), ends)
            cost = float(scope.value(multilevel.cost(levels, multilevel.gamma0, horizons)))
        except (NoMethod, Undecided) as error:
            raise InputError(
                f"the schedule of Theorem {self._theorem} cannot be worked out: {error}"
            ) from None
        return TheoremSchedule(self._theorem, schedule, cost, assumed)

    def _unsettled_hypotheses(self, scope: Any) -> tuple[str, ...]:
        unsettled = []
        for hypothesis in self._cost.hypotheses:
            if hypothesis.free.keys() <= self.values.keys() and hypothesis.name not in self._bounds:
                holds = None
                with suppress(NoMethod, Undecided, Missing):
                    holds = scope.truth(hypothesis).holds
                if holds is False:
                    raise InputError(
                        f"Theorem {self._theorem} does not apply, because its hypothesis "
                        f"{name_of(hypothesis)} fails: {hypothesis.body}. "
                        "Correct the constants or eps, or use the tuned schedule"
                    )
                unsettled += [name_of(hypothesis)] if holds is None else []
        return tuple(unsettled)
