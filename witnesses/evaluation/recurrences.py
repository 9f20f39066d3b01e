"""A sequence that goes on by the recurrence in a hypothesis, such as ∀ k, u(k + 1) ≤ q·u(k) + b."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.logic import FORALL
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import Apply, Hypothesis, Num, Term, Var, bare
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.quantity import Quantity

ONWARDS = "..."
"""Ends the list of a sequence's first terms."""


class Start(NamedTuple):
    terms: list[Any]


class Recurrence(NamedTuple):
    """The term at `counter` + `order` is `step`. That meets a weak inequality too."""

    hypothesis: Hypothesis
    counter: Var
    order: int
    step: Term


def recurrence_of(name: str, hypotheses: Iterable[Hypothesis]) -> Recurrence | None:
    """An equation is preferred, as no other way of going on would meet it."""
    found = []
    for hypothesis in hypotheses:
        if bare(hypothesis).is_a(FORALL):
            rule = as_lambda(bare(hypothesis).children[0])
            body = bare(rule.body)
            for side, step in (body.children, body.children[::-1]) if body.is_a(ar.EQ, ar.LE) else ():
                if order := _order(bare(side), name, rule.variable):
                    found.append((body.is_a(ar.EQ), Recurrence(hypothesis, rule.variable, order, step)))
    return max(found, key=lambda pair: (pair[0], pair[1].order))[1] if found else None


def _order(side: Term, name: str, index: Var) -> int:
    """The j of u(k + j), or 0 for any other term."""
    if not isinstance(side, Apply):
        return 0
    function, place = map(bare, side.children)
    if not (isinstance(function, Var) and function.name == name and place.is_a(ar.ADD)):
        return 0
    first, shift = place.children
    return int(shift.value) if first == index and isinstance(shift, Num) else 0


class Continued:
    def __init__(self, name: str, start: Start, recurrence: Recurrence, scope: Scope) -> None:
        self._name, self._terms, self._recurrence, self._scope = name, list(start.terms), recurrence, scope
        self._is_busy = False

    def __call__(self, index: Quantity) -> Any:
        if int(index) >= len(self._terms):
            self._extend(int(index) + 1)
        return self._terms[int(index)]

    def _extend(self, length: int) -> None:
        if self._is_busy:
            raise NoMethod(f"the recurrence does not give {self._name} from its earlier terms")
        _, index, order, step = self._recurrence
        self._scope.spend(length - len(self._terms))
        self._is_busy = True
        try:
            for place in range(len(self._terms), length):
                self._terms.append(self._scope.binding({index.name: Quantity.of(place - order)}).value(step))
        finally:
            self._is_busy = False
