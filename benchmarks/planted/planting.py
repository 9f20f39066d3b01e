"""What the rounds of planted errors share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lemmalab import And, Collection, Milestone, Operand, Some, Term, Var, exists, forall
from lemmalab.statements.papers.catalogue import COLLECTION_NAMES, collection

_CATALOGUE = {m.id: m for name in COLLECTION_NAMES for m in collection(name).milestones}


class Round:
    def __init__(self, number: int) -> None:
        self.number, self._planted = number, list[Milestone]()

    def plant(
        self, parent: str, name: str, replacing: Mapping[Term, Operand] | None = None, **edits: Any
    ) -> None:
        self._planted.append(_CATALOGUE[parent].variant(name, replacing=replacing, expected=False, **edits))

    def plant_early_constant(self, parent: str, name: str, constant: Var, before: Var) -> None:
        """This ∃ constant, a binder or the positive head of the conclusion, comes before this variable."""
        variant = _CATALOGUE[parent].variant(name, expected=False)
        given = [binder for binder in variant.given if not isinstance(binder, Some)]
        cut = given.index(before)
        if len(given) < len(variant.given):
            self._planted.append(replace(variant, given=[*given[:cut], Some(constant), *given[cut:]]))
            return
        positive, claim = variant.conclusion.children[-1].children[-1].children
        conclusion = exists(constant, And(positive, forall(*given[cut:], claim)))
        self._planted.append(replace(variant, given=given[:cut], conclusion=conclusion))

    def collection(self) -> Collection:
        title = f"Planted errors, round {self.number}"
        return Collection(f"round_{self.number}", milestones=self._planted, title=title)
