"""Questions about formulas as one variable, real or whole, tends to +∞. Every answer is established.

    limit_of(node, x)                 its `Limit`, or None. To approach a from the right, put a + 1/x for x
    along(x, nodes, question)         any question, case by case of the signs of other variables

A formula such as (−1)ⁿ is followed along each residue of n. One such as sin x is followed as a whole
where its bounds suffice, and else along the points of a few phases, which cannot show what always holds.
One that asks whether n is a square is followed along the squares, and off them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.symbolic.asymptotics.differences import at, is_summable
from lemmalab.witnesses.symbolic.asymptotics.expansions import Imprecise
from lemmalab.witnesses.symbolic.asymptotics.germs import Germs, Periodic
from lemmalab.witnesses.symbolic.asymptotics.loops import LoopGerms
from lemmalab.witnesses.symbolic.asymptotics.series import sum_constant
from lemmalab.witnesses.symbolic.asymptotics.signs import Case, Signs, TooManyCases, Wavering, cases
from lemmalab.witnesses.symbolic.asymptotics.sparse import branches, spikes_of, with_spikes_summed_apart
from lemmalab.witnesses.symbolic.nodes import COMPARISONS, TRUE, Node, conjuncts, steps, substituted, variable
from lemmalab.witnesses.symbolic.translation import NotScalar

_T = TypeVar("_T")
Question: TypeAlias = Callable[[Germs, Node], _T]

_DEPTHS = (3, 6, 10)
_MAX_PERIOD, _LONGEST_FACT = 24, 20
_PHASES = tuple(Fraction(k, 4) for k in range(4))
_FAILURES = (NoMethod, Undecided, NotScalar, RecursionError)


class Limit(NamedTuple):
    direction: int
    """1 for +∞, −1 for −∞, and 0 for a finite limit."""
    value: Node | None = None
    """Of a finite limit, unless it is only known to exist."""


class Strands(NamedTuple, Generic[_T]):
    """The answers along some subsequences."""

    answers: tuple[_T, ...]
    failure: str = ""
    """Empty if those subsequences leave out nothing, far out."""


def limit_of(node: Node, unknown: Node) -> Limit | None:
    """None if it has no limit, if none is established, or if that turns on other variables."""
    with suppress(TooManyCases):
        found = along(unknown, node, limit)
        limits = {answer for case in found for answer in case.answer.answers}
        if len(limits) == 1 and not any(case.answer.failure for case in found):
            only = limits.pop()
            return Limit(0) if any(case.enclosures for case in found) and not only.direction else only
    return None


def along(
    unknown: Node, node: Node, question: Question[_T], where: Node = TRUE, facts: Sequence[Node] = ()
) -> Sequence[Case[Strands[_T]]]:
    """Only through the points `where` holds. Raises `TooManyCases`."""
    index = variable("#far", unknown.kind)
    nodes = substituted(map(with_spikes_summed_apart, (node, where)), {unknown.name: index})
    found = _along(index, *nodes, question, _about(facts, node, where))
    if found is None:
        raise TooManyCases
    return found


@lru_cache(maxsize=4096)
def _along(
    index: Node, node: Node, where: Node, question: Question[_T], facts: tuple[Node, ...]
) -> list[Case[Strands[_T]]] | None:
    try:
        return list(cases(lambda signs: _strands(index, signs, (node, where), question), facts))
    except TooManyCases:
        return None


def _about(facts: Sequence[Node], *nodes: Node) -> tuple[Node, ...]:
    """The plain comparisons among them that bear on these."""
    names = frozenset[str]().union(*(node.free for node in nodes))
    parts = (part for fact in facts for part in conjuncts(fact))
    return tuple(
        p for p in parts if p.op in COMPARISONS and p.free & names and len(steps(p)) <= _LONGEST_FACT
    )


def _strands(
    index: Node,
    signs: Signs,
    nodes: Sequence[Node],
    question: Question[_T],
    period: int = 1,
    phase: Fraction | None = None,
) -> Strands[_T]:
    if parts := [_strands(index, signs, some, question, period) for some in branches(nodes, index)]:
        return _joined(parts, next((part.failure for part in parts if part.failure), ""))
    try:
        return _deepening(lambda depth: LoopGerms(index, signs, depth, phase), nodes, question)
    except Periodic as found:
        if found.index is not index or period * found.period > _MAX_PERIOD:
            return Strands((), "a period is too long")
        residues = (substituted(nodes, {index.name: found.period * index + r}) for r in range(found.period))
        parts = [_strands(index, signs, some, question, period * found.period) for some in residues]
        failure = next((part.failure for part in parts if part.failure), "")
    except _FAILURES as error:
        # The whole numbers near one phase are too few to tell whether a series converges.
        has_phases = isinstance(error, Wavering) and not (index.whole and question is summability)
        phases = _PHASES if has_phases and phase is None else ()
        parts = [_strands(index, signs, nodes, question, period, phase) for phase in phases]
        failure = str(error) or "a formula cannot be followed to ∞"
    return _joined(parts, failure)


def _joined(parts: Sequence[Strands[_T]], failure: str) -> Strands[_T]:
    return Strands(tuple(dict.fromkeys(answer for part in parts for answer in part.answers)), failure)


def _deepening(
    germs_at: Callable[[int], Germs], nodes: Sequence[Node], question: Question[_T]
) -> Strands[_T]:
    def answer(depth: int) -> Strands[_T]:
        germs = germs_at(depth)
        return Strands((question(germs, nodes[0]),) if germs.truth(nodes[1]) else ())

    for depth in _DEPTHS[:-1]:
        with suppress(Imprecise):
            return answer(depth)
    return answer(_DEPTHS[-1])


class Total(NamedTuple):
    converges: bool | None
    """Absolutely. None if that is not established."""
    value: Node | None = None
    failure: str = ""


def sums(unknown: Node, term: Node, facts: Sequence[Node] = ()) -> Sequence[Case[Total]]:
    """Over the whole numbers from 0. Raises `TooManyCases`."""
    index = variable("#far", "int")
    own = at(term, unknown, index)
    found = _sums(index, spikes_of(own, index) or own, _about(facts, term))
    if found is None:
        raise TooManyCases
    return found


@lru_cache(maxsize=1024)
def _sums(index: Node, term: Node, facts: tuple[Node, ...]) -> list[Case[Total]] | None:
    def total(signs: Signs) -> Total:
        strands = _strands(index, signs, (term, TRUE), summability)
        if False in strands.answers or strands.failure:
            return Total(False) if False in strands.answers else Total(None, None, strands.failure)
        try:
            found = _deepening(lambda depth: LoopGerms(index, signs, depth), (term, TRUE), sum_constant)
            return Total(True, signs.resolved(found.answers[0]))
        except (*_FAILURES, Periodic) as error:
            if term.free - {index.name}:
                raise TooManyCases from None
            return Total(True, None, str(error))

    try:
        return list(cases(total, facts))
    except TooManyCases:
        return None


# The questions


def truth(germs: Germs, claim: Node) -> bool:
    return germs.truth(claim)


def direction(germs: Germs, node: Node) -> int:
    """1 or −1 if it tends to that infinity, and 0 if it is bounded."""
    return germs.direction(germs.of(node))


def bare_limit(germs: Germs, node: Node) -> Limit:
    """Its value may hold constants that are only known to exist, which spares summing their series."""
    if side := direction(germs, node):
        return Limit(side)
    value = germs.split(germs.of(node))[1]
    if not germs.signs.is_steady(value):
        raise Wavering("a formula is bounded, but may have no limit")
    return Limit(0, value)


def limit(germs: Germs, node: Node) -> Limit:
    found = bare_limit(germs, node)
    try:
        return found if found.value is None else Limit(0, germs.signs.resolved(found.value))
    except (NoMethod, Undecided, Periodic):
        return Limit(0)


def summability(germs: Germs, term: Node) -> bool:
    """Whether the absolute values have a finite sum."""
    expansion = germs.of(term)
    if expansion.order is None or is_summable(germs, expansion.order):
        return True
    try:
        terms = germs.trimmed(expansion).terms
    except Imprecise:
        if expansion.error is not None and is_summable(germs, expansion.error):
            return True
        raise
    return not terms or is_summable(germs, terms[0][0])
