"""An edit of a statement, and a remedy: a run of ever stronger edits with what they cost.

A cost says how much of the statement an edit changes. Strict to weak costs 1/2, a side condition
that a paper would leave unsaid about 1, and an edit that alters what is claimed 2 or more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.claims.sites import Site, assuming, sites_of
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import PROP
from lemmalab.statements.core.terms import Term, Var, bare


@dataclass(frozen=True)
class Edit:
    words: tuple[str | Term, ...]
    """What changed. The terms stay terms, as their syntax is the user's."""
    milestone: Milestone

    def told(self, shown: Callable[[Term], str] = str) -> str:
        return "".join(word if isinstance(word, str) else shown(word) for word in self.words)

    def then(self, later: Edit) -> Edit:
        return Edit((*self.words, ", and ", *later.words), later.milestone)


@dataclass(frozen=True)
class Remedy:
    """Of its steps, the first that stands is wanted."""

    cost: float
    topics: frozenset[object]
    """Two repairs with a topic in common would say much the same."""
    steps: Sequence[Callable[[], Edit]]
    further: Sequence[float] = ()
    """What each step adds to the cost."""
    sharpened: Callable[[int, float], Iterable[Edit]] = field(default=lambda _step, _ratio: ())
    """Edits short of a step that stands, which its worst ratio suggests."""

    def cost_at(self, step: int) -> float:
        return self.cost + (self.further[step] if self.further else 0)


def assumed(milestone: Milestone, *conditions: Term) -> Edit:
    listed = [word for condition in conditions for word in (", ", condition)]
    return Edit(("assume ", *listed[1:]), assuming(milestone, conditions))


def replaced(site: Site, new: Term) -> Edit:
    """It is told by the smallest term around it that occurs once, as "2 by 1" would not say which 2."""
    everywhere = [other.term for other in sites_of(site.milestone)]
    for old, changed in zip((site.term, *site.above[::-1]), site.edited(new), strict=True):
        is_name = isinstance(old.children[0] if old.is_a(ar.CAST) else old, Var)
        is_telling = not is_name and (old.free or site.above[-1].sort == PROP)
        if old.sort == PROP or (is_telling and everywhere.count(old) == 1):
            return Edit(("replace ", old, " by ", changed), site.replaced_by(new))
    raise AssertionError("a site lies in a proposition")


def replacing(site: Site, cost: float, *terms: Term) -> Remedy:
    return Remedy(cost, topics_of(site), [partial(replaced, site, term) for term in terms])


def topics_of(site: Site) -> frozenset[object]:
    """An edit of an assumed bound on one variable is about that variable, as a side condition is."""
    around = (term for term in (site.term, *site.above[::-1]) if term.is_a(*ar.COMPARISONS))
    if site.is_assumed and (bound := next(around, None)) is not None and len(bound.free) == 1:
        return frozenset(bound.free)
    return frozenset([(site.place, site.path)])


def ordered(term: Term) -> tuple[Term, Term] | None:
    """The smaller side of an inequality, then the larger."""
    term = bare(term)
    if not term.is_a(ar.LE, ar.LT, ar.GE, ar.GT):
        return None
    left, right = term.children
    return (left, right) if term.is_a(ar.LE, ar.LT) else (right, left)


def lies_in_equation(site: Site) -> bool:
    return any(term.is_a(ar.EQ) for term in site.above)
