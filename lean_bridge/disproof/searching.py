"""Search for a tactic proof of a goal about explicit values.

Lean first tries to compute the goal. What is left is taken apart by its logical form, with an oracle
for the witnesses and for which way to go, and the ends go to Lean's decision procedures. Effort is
counted in heartbeats, so that a run can be repeated.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from lemmalab.lean_bridge.disproof.certificates import completions, word_in
from lemmalab.lean_bridge.disproof.instantiating import Instantiation, applying, exhibiting, leading_types
from lemmalab.lean_bridge.disproof.oracle import Instance, Oracle
from lemmalab.lean_bridge.disproof.proofs import Proof
from lemmalab.lean_bridge.disproof.prover import Goal, Outcome, Prover, Refused
from lemmalab.lean_bridge.disproof.scalar import by_enclosures
from lemmalab.lean_bridge.disproof.squares import squares_for
from lemmalab.lean_bridge.disproof.steps import (
    case_splits,
    finishers,
    guesses,
    is_choice,
    is_comparison,
    is_forked,
    is_read_off,
    logical_steps,
    nonlinear,
    reductions,
    specialisations,
)
from lemmalab.lean_bridge.disproof.tables import lemmas_for, rewrites_for
from lemmalab.lean_bridge.disproof.values.writing import Unwritable, Values
from lemmalab.lean_bridge.reading.theorems import Reading
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.mathlib.index import readings_of

_DEEPEST = 24
_STEP = 20_000
"""The most heartbeats for one tactic: a tenth of what Lean gives a theorem."""
_QUICK = 3_000
_ENCLOSING = 150_000
"""Interval arithmetic is sure to end, and may take its time."""
_OVERHEAD = 50
"""What each request counts for at least, and `_CONSULTATION` each question to the oracle."""
_CONSULTATION = 1_500
_NAMING = re.compile(r"intro \w+")
_PLAIN_TYPES = ("Fin 2", "Real", "Fin 3")
_BOUNDING = (
    *("Classical.or_iff_not_imp_left", "Classical.not_not", "ExistsUnique", "Set.mem_setOf_eq"),
    *("←Finset.coe_Icc", "←Finset.coe_Ico", "Finset.mem_coe"),
)
"""They bring a bounded quantifier to a form that Lean can decide."""


@dataclass
class Search:
    prover: Prover
    oracle: Oracle
    hints: Instance = field(default_factory=dict)
    """The counterexample, which has values for some inner variables too."""
    is_trusting: bool = True
    """Whether to pass over what the oracle finds false."""
    left: int = 0
    """Heartbeats."""
    tried: set[tuple[str, str]] = field(default_factory=set)
    """The goals that have failed or are under way, since different steps often lead to the same one."""
    computed: dict[int, Sequence[str]] = field(default_factory=dict)
    """By the number of a goal: the lemmas that leave it as it is."""
    too_long: float = math.inf
    """The length of the shortest goal that ran out of heartbeats when it was simplified."""
    proved: dict[tuple[str, str], Proof] = field(default_factory=dict)

    @property
    def has_mathlib(self) -> bool:
        return bool(self.prover.known(["Mathlib.Tactic.normNum"]))

    def values(self, instance: Instance) -> Values:
        return Values(instance, self.oracle.elements, self.has_mathlib)

    def proof(self, goal: Goal, heartbeats: int) -> Proof | None:
        self.left, self.tried = heartbeats, set()
        return self._proof(goal, 0)

    def elsewhere(self, goal: Goal, reading: Reading, heartbeats: int) -> Proof | None:
        """A disproof at some other counterexample, first in a type that Lean's tactics know well."""
        self.left, self.tried, self.hints = heartbeats, set(), {}
        starts = (leading_types(reading, model) for model in _PLAIN_TYPES)
        plain = chain(map(applying, filter(None, starts)), guesses(goal) if goal.subject == "Nat" else ())
        return self._first(goal, plain, 0, is_gamble=True) or (
            self._proof(goal, 0) if reading.binders else None
        )

    def run(self, goal: Goal, tactic: str, limit: int = _STEP) -> Outcome:
        outcome = self.prover.run(goal, tactic, limit)
        self.left -= min(outcome.heartbeats, limit) + _OVERHEAD
        return outcome

    def _proof(self, goal: Goal, depth: int, computed_by: Sequence[str] | None = None) -> Proof | None:
        """`computed_by` holds the lemmas that gave this goal, and so have nothing more to do."""
        place = goal.text, repr([goal.context, goal.variables, goal.rules])
        if place in self.proved:
            return self.proved[place]
        if depth > _DEEPEST or self.left <= 0 or place in self.tried:
            return None
        self.tried.add(place)
        found = self._first(goal, _deciders(goal), depth, _QUICK)
        found = found or self._first(goal, self._rewrites(goal, is_early=True), depth)
        if not found and is_choice(goal) and goal.has_quantifier:
            # To compute every part would cost far more than to prove the one that will do.
            found = self._first(goal, logical_steps(goal, depth, self.has_mathlib), depth, is_gamble=True)
        elif not found and is_read_off(goal):
            found = self._first(goal, logical_steps(goal, depth, self.has_mathlib), depth)
        found = found or self._computed(goal, depth, computed_by)
        if found:
            self.proved[place] = found
        return found

    def _computed(self, goal: Goal, depth: int, computed_by: Sequence[str] | None) -> Proof | None:
        lemmas = [*goal.definitions, *self.prover.known(lemmas_for(goal))]
        computing = self._computing(goal, lemmas)
        is_new = computed_by is None or not set(lemmas) <= set(computed_by)
        outcome = self._simplified(goal, computing) if is_new else Outcome(None, 0)
        if outcome.goals == []:
            # The budget is mostly for what leads nowhere.
            self.left += 3 * outcome.heartbeats // 4
            return self._pruned(goal, lemmas, outcome.heartbeats)
        computed = outcome.goals[0] if outcome.goals else goal
        if computed.text == "False" and computed.is_closed:
            return None
        if found := self._closed_by(goal, self._kernel(goal)):
            return found
        if found := self._first(goal, self._instantiations(goal), depth):
            return found
        steps = logical_steps(goal, depth, self.has_mathlib)
        if is_choice(goal) and (found := self._first(goal, steps, depth, is_gamble=True)):
            return found
        is_changed = (computed.text, computed.context) != (goal.text, goal.context)
        if not is_changed and (outcome.goals or not is_new):
            self.computed[goal.number] = computed_by or lemmas
        if is_changed and (rest := self._proof(computed, depth + 1, lemmas)):
            return Proof(computing, [rest], outcome.heartbeats)
        if is_changed and (is_comparison(goal) or not goal.is_closed):
            return None
        return (
            self._first(goal, reductions(goal), depth, _QUICK)
            or self._enclosed(goal)
            or self._detached(goal, depth)
            or self._closed_by(goal, ["grind"] * (goal.head == "Or" and not goal.is_closed), _QUICK)
            or self._first(goal, self._rewrites(goal), depth, is_gamble=True)
            or self._first(goal, steps, depth, is_gamble=goal.is_negated)
            or self._first(goal, guesses(goal), depth, is_gamble=True)
            or self._closed_by(goal, self._finishers(goal))
            or self._first(goal, case_splits(goal, self.has_mathlib), depth, 2 * _QUICK)
            or self._first(goal, specialisations(goal), depth)
        )

    def _simplified(self, goal: Goal, tactic: str) -> Outcome:
        """A goal with quantifiers is better taken apart than simplified at any price."""
        if not goal.has_quantifier or goal.subject == "Fin" or goal.head in ("LE.le", "LT.lt"):
            return self.run(goal, tactic)
        if 2 * len(goal.text) > self.too_long and "∃" in goal.text:
            return Outcome(None, 0)
        outcome = self.run(goal, tactic, _STEP // 2)
        if outcome.heartbeats >= _STEP // 2:
            self.too_long = min(self.too_long, len(goal.text))
        return outcome

    def _detached(self, goal: Goal, depth: int) -> Proof | None:
        """Without its context, if it mentions none of it, so that the oracle can help."""
        if goal.is_closed or goal.text == "False" or not self.has_mathlib:
            return None
        outcome = self.run(goal, "clear * -")
        is_promising = outcome.goals and outcome.goals[0].is_closed and not self._is_false(outcome.goals[0])
        branches = self._all(outcome.goals or (), depth + 1) if is_promising else None
        return Proof("clear * -", branches, outcome.heartbeats) if branches else None

    def _kernel(self, goal: Goal) -> Iterator[str]:
        if _may_be_decidable(goal) and goal.is_closed and not goal.is_large:
            yield "decide +kernel"
            if goal.definitions or goal.has_quantifier:
                wanted = [
                    *_BOUNDING,
                    *["Disproof.ite_decided"] * ("Classical.propDecidable" in goal.constants),
                ]
                lemmas = ", ".join([*goal.definitions, *self.prover.known(wanted)])
                yield f"set_option synthInstance.maxSize 2048 in\ntry simp only [{lemmas}]\ndecide +kernel"

    def _rewrites(self, goal: Goal, *, is_early: bool = False) -> Iterator[str]:
        """The parts of a connective are rewritten one by one."""
        is_whole = self.has_mathlib and (is_early or goal.head not in ("And", "Or", "Iff"))
        for constant, tactic in rewrites_for(goal, is_early=is_early) if is_whole else ():
            if not word_in(tactic):
                yield tactic
                continue
            with suppress(Refused):
                yield from completions(
                    tactic, constant, self.prover.read(goal).milestone.statement, self.oracle
                )

    def _pruned(self, goal: Goal, lemmas: list[str], heartbeats: int) -> Proof:
        """Without the lemmas that it can do without, where that is quick to find out."""
        for spare in (
            [set(lemmas), *({lemma} for lemma in lemmas)] if heartbeats * len(lemmas) < _QUICK else ()
        ):
            fewer = [lemma for lemma in lemmas if lemma not in spare]
            if fewer != lemmas and self.prover.run(goal, self._computing(goal, fewer), _QUICK).goals == []:
                lemmas = fewer
        return Proof(self._computing(goal, lemmas), heartbeats=heartbeats)

    def _finishers(self, goal: Goal) -> Iterator[str]:
        """On a real inequality, `nlinarith` is the likeliest once the two quickest have failed."""
        tactics = finishers(goal, self.has_mathlib)
        is_inequality = goal.subject == "Real" and goal.head in ("LE.le", "LT.lt")
        yield from islice(tactics, 2 if is_inequality else None)
        yield from self._nonlinear(goal)
        yield from tactics

    def _nonlinear(self, goal: Goal) -> Iterator[str]:
        if self.has_mathlib and is_comparison(goal) and not (goal.is_closed or is_forked(goal)):
            with suppress(Refused, StatementError):
                yield from nonlinear(goal, squares_for(self.prover.read(goal)))

    def _first(
        self, goal: Goal, tactics: Iterator[str], depth: int, limit: int = _STEP, *, is_gamble: bool = False
    ) -> Proof | None:
        """By the first tactic that leaves only goals which can be proved. A gamble may leave false ones."""
        for tactic in tactics:
            if self.left <= 0:
                break
            outcome = self.run(goal, tactic, limit)
            if outcome.goals is None or (is_gamble and any(map(self._is_false, outcome.goals))):
                continue
            # `norm_num` works under binders, so it has nothing new to do once a variable has a name.
            done = self.computed.get(goal.number) if _NAMING.fullmatch(tactic) else None
            if (branches := self._all(outcome.goals, depth + 1, done)) is not None:
                return Proof(tactic, branches, outcome.heartbeats)
        return None

    def _all(
        self, goals: Sequence[Goal], depth: int, computed_by: Sequence[str] | None = None
    ) -> list[Proof] | None:
        proofs = []
        for goal in goals:
            if (found := self._proof(goal, depth, computed_by)) is None:
                return None
            proofs.append(found)
        return proofs

    def _closed_by(self, goal: Goal, tactics: Iterable[str], limit: int = _STEP // 2) -> Proof | None:
        for tactic in tactics:
            if self.left > 0 and (outcome := self.run(goal, tactic, limit)).goals == []:
                return Proof(tactic, heartbeats=outcome.heartbeats)
        return None

    def _computing(self, goal: Goal, lemmas: Sequence[str]) -> str:
        tactic = "norm_num" if self.has_mathlib else "simp"
        return tactic + f" [{', '.join(lemmas)}]" * bool(lemmas) + " at *" * goal.has_hypotheses

    def _is_false(self, goal: Goal) -> bool:
        if not (goal.is_closed and self.is_trusting):
            return False
        with suppress(Refused):
            milestone = self.prover.read(goal).milestone
            if (holds := self.oracle.value(milestone.statement)) is not None:
                return not holds
            return goal.has_quantifier and self._counterexample(milestone) is not None
        return False

    def _counterexample(self, milestone: Milestone) -> Instance | None:
        self.left -= _CONSULTATION
        return self.oracle.counterexample(milestone)

    def _instantiations(self, goal: Goal) -> Iterator[str]:
        """The step that gives an ∃ its witness, or a ∀ that fails its counterexample."""
        if not goal.is_closed or (goal.is_negated, goal.head) not in ((True, "∀"), (False, "Exists")):
            return
        with suppress(Refused, Unwritable):
            reading = self.prover.read(goal, is_opposed=True)
            names = [binder.name for binder in reading.binders if binder.kind == "variable"]
            if set(names) <= self.hints.keys():
                with suppress(Unwritable):
                    yield _at(goal, reading, self.values(self.hints))
            instance = self._counterexample(reading.milestone)
            if instance is not None and any(instance.get(name) != self.hints.get(name) for name in names):
                yield _at(goal, reading, self.values(instance))

    def _enclosed(self, goal: Goal) -> Proof | None:
        functions = (name for name in goal.constants if name.startswith("Real."))
        if not (goal.is_closed and any(name == "Real.instPow" or readings_of(name) for name in functions)):
            return None
        with suppress(Refused):
            if tactic := by_enclosures(self.prover.read(goal).milestone.statement):
                outcome = self.run(goal, tactic, _ENCLOSING)
                if outcome.goals == []:
                    self.left += outcome.heartbeats
                    return Proof(tactic, heartbeats=outcome.heartbeats)
        return None


def _at(goal: Goal, reading: Reading, values: Values) -> str:
    return Instantiation(reading, values).tactic if goal.is_negated else exhibiting(reading, values)


def _deciders(goal: Goal) -> Iterator[str]:
    if goal.is_class:
        yield "infer_instance"
    if _may_be_decidable(goal) and goal.is_closed:
        yield "decide"


def _may_be_decidable(goal: Goal) -> bool:
    return not goal.has_hypotheses and {"Real", "Complex", "NNReal", "ENNReal"}.isdisjoint(goal.constants)
