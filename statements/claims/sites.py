"""Edit one occurrence of a subterm in a milestone, or give it one more hypothesis."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.logic import IMPLIES, NOT, Binder, assume
from lemmalab.statements.core.sorts import TYPE
from lemmalab.statements.core.terms import App, Hypothesis, Labelled, Lambda, Local, Term, Var

SUFFIX = "repaired"
_CLASSES = ("Nonempty", "MeasureTheory.IsFiniteMeasure", "MeasureTheory.IsProbabilityMeasure")
"""Lean takes these in square brackets."""


@dataclass(frozen=True, eq=False)
class Site:
    """A subterm, at the end of a `path` of children from one of the binders, or else from the conclusion."""

    milestone: Milestone
    place: int
    path: tuple[int, ...]
    term: Term
    above: tuple[Term, ...]
    """The terms that it lies in, the outermost first."""

    @property
    def is_assumed(self) -> bool:
        """Whether it lies in a hypothesis, so that making it stronger makes the statement weaker."""
        turns = (
            term.is_a(IMPLIES, NOT) and child == 0 for term, child in zip(self.above, self.path, strict=True)
        )
        return (self.place < len(self.milestone.given)) != (sum(turns) % 2 == 1)

    @property
    def label(self) -> str | None:
        return next((term.label for term in self.above if isinstance(term, Labelled)), None)

    def edited(self, new: Term) -> list[Term]:
        """The new term, then each of those above it as it becomes."""
        terms = [new]
        for term, child in zip(self.above[::-1], self.path[::-1], strict=True):
            terms.append(term.rebuilt([*term.children[:child], terms[-1], *term.children[child + 1 :]]))
        return terms

    def replaced_by(self, new: Term) -> Milestone:
        parts: list[Binder] = [*self.milestone.given, self.milestone.conclusion]
        parts[self.place] = self.edited(new)[-1]
        *given, conclusion = parts
        assert isinstance(conclusion, Term)
        return _repaired(self.milestone, given, conclusion)


def sites_of(milestone: Milestone) -> Iterator[Site]:
    """Those of the conclusion first. Types, and what a `let` names, are left alone."""

    def within(site: Site) -> Iterator[Site]:
        yield site
        for child, term in enumerate(() if isinstance(site.term, Local) else site.term.children):
            if term.sort != TYPE and not (isinstance(site.term, Lambda) and child == 0):
                yield from within(
                    Site(milestone, site.place, (*site.path, child), term, (*site.above, site.term))
                )

    yield from within(Site(milestone, len(milestone.given), (), milestone.conclusion, ()))
    for place, binder in enumerate(milestone.given):
        if isinstance(binder, Term) and not isinstance(binder, Var | Local):
            yield from within(Site(milestone, place, (), binder, ()))


def assuming(milestone: Milestone, conditions: Sequence[Term]) -> Milestone:
    """Each condition goes right after the last of the variables that it speaks of."""
    given, taken = list(milestone.given), {*milestone.hypotheses, *milestone.variables}
    for condition in conditions:
        name = next(
            name for number in range(len(taken) + 1) if (name := f"h_side{number or ''}") not in taken
        )
        taken.add(name)
        places = [
            at for at, binder in enumerate(given) if isinstance(binder, Var) and binder.name in condition.free
        ]
        place = max(places, default=-1) + 1
        while place < len(given) and isinstance(given[place], Hypothesis):
            place += 1
        is_class = isinstance(condition, App) and condition.head.name in _CLASSES
        given.insert(place, assume(name, condition, lean=Hypothesis.INSTANCE if is_class else name))
    return _repaired(milestone, given, milestone.conclusion)


def _repaired(milestone: Milestone, given: Sequence[Binder], conclusion: Term) -> Milestone:
    name = f"{milestone.id}.{SUFFIX}"
    return replace(milestone, id=name, parent=milestone, given=given, conclusion=conclusion, properties=())
