"""The state of one evaluation of a statement, and the ways in which it can stop."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from lemmalab.statements.core.terms import Term
from lemmalab.witnesses.numbers.effort import DEFAULT_WORK, NoMethod
from lemmalab.witnesses.numbers.quantity import ARITHMETIC, Origin, Quantity
from lemmalab.witnesses.symbolic.nodes import Kind, Node, variable

BOUND, INDEX = "!", "#"
"""How the names begin of the variables of quantifiers, and of the indices of loops."""
MICROSECONDS_PER_CALL, MICROSECONDS_PER_EXACT_CALL = 8, 5
"""With no unknowns, no formula is built."""
ESTIMATE = "an estimate with no bound on its error"
"""The method of an enclosure on which nothing more than `likely` may rest."""
MICROSECONDS_PER_OPEN_QUESTION = 25_000
_MOST_OPEN_QUESTIONS = 64
"""Enough for one at each sample of a quantifier."""
_CALLS_PER_TERM = 5
"""Of a sum that is worked out with its errors."""
_FRAMES = 20_000
"""A recursive definition takes about ten of Python's frames for each of its own."""


class NoMeaning(NoMethod):
    """Nothing gives this notion a value, on any instance."""


class NeedsValue(Exception):
    """A meaning cannot go on while these variables are symbolic. Whoever made them tries values instead."""

    def __init__(self, names: frozenset[str]) -> None:
        super().__init__(names)
        self.names = names


class OutOfWork(Exception):
    """The evaluation as a whole is too long, so no part of it may catch this and go on."""


def _no_variable(name: str) -> Any:
    raise NoMeaning(f"{name} has no value")


class Rules:
    """What a witness adds to the library. This one adds nothing."""

    heads: Container[object] = frozenset()
    """The notions and definitions that it has a rule for."""

    def value(self, term: Term, bindings: Mapping[str, Any]) -> Any:
        raise NoMeaning(f"{term.args[0]} has no meaning here")


class Run:
    def __init__(self, work: int = DEFAULT_WORK) -> None:
        self.work_left = work
        self.open_questions = 0
        """Quantifiers on which every method was tried in vain, which takes far longer than deciding one."""
        self.unspent = 0
        """What was left when a step asked for more than that, and so was not begun."""
        self.lookup: Callable[[str], Any] = _no_variable
        """The values of the statement's own variables."""
        self.samples: Callable[[Any, int], Sequence[Any]] = lambda carrier, count: ()
        """Up to so many values of a carrier, for a quantifier that cannot be decided."""
        self.sample_limit: int | None = None
        """For samples that grow ever dearer. The first with no truth then ends them."""
        self.by_witness = Rules()
        self.whole_unknowns: set[str] = set()
        """The search can count through these, if a meaning needs their values."""
        self.is_deferred = False
        """Whether some proposition waits for the values of real unknowns."""
        self.is_sketched = False
        """Whether some value in unknowns is only near the true one, so that the claim proves nothing."""
        self.horizon = 0
        """From this index on, every sequence met so far follows one formula."""
        self.facts: list[Node] = []
        """What the hypotheses so far say of the unknowns. A value need only be right where these hold."""
        self.is_far = False
        """Whether a limit is being taken, for which recurrences are worth solving."""
        self.origin: Origin = ARITHMETIC
        self.enclosures: dict[str, Quantity] = {}
        self.spellings: dict[str, Node] = {}
        """For the enclosures that can be written exactly: a variable whose name is that text."""
        self.exact_roots: set[Node] = set()
        """Square roots of what cannot be negative, which squaring undoes."""
        self.type_variables: set[str] = set()
        self.blocks: dict[Any, Sequence[Any]] = {}
        """The lengths that add up to a size, for a size whose indices come in blocks."""
        self.inductions: dict[Node, Induction] = {}
        self.memory: dict[object, Any] = {}
        self.depth = self.open_branches = self._count = 0

    def spend(self, work: int = 1) -> None:
        self.work_left -= work
        if self.work_left < 0:
            self.unspent = max(self.unspent, self.work_left + work)
            raise OutOfWork

    def leave_open(self) -> None:
        self.open_questions += 1
        if self.open_questions > _MOST_OPEN_QUESTIONS:
            raise OutOfWork

    def spend_on_terms(self, count: int) -> None:
        self.spend(_CALLS_PER_TERM * count)

    def fresh(self, kind: Kind = "real", prefix: str = BOUND) -> Node:
        self._count += 1
        return variable(f"{prefix}{self._count}", kind)

    def enclosing(self, quantity: Quantity, text: str = "") -> Node:
        """A number that is known only within its error, such as an integral or an eigenvalue."""
        node = self.fresh(prefix="@")
        self.enclosures[node.name] = quantity
        self.spellings |= {node.name: variable(f"({text})")} if text else {}
        self.note(quantity.origin)
        return node

    def is_closed(self, node: Node) -> bool:
        return not node.free or node.free <= self.enclosures.keys()

    def can_supply(self, names: frozenset[str]) -> bool:
        return any(name[0] in (BOUND, INDEX) or name in self.whole_unknowns for name in names)

    def sketch(self, names: frozenset[str]) -> None:
        """Call it before giving a rough formula in these unknowns, which serves the search alone."""
        if self.can_supply(names):
            raise NeedsValue(names)
        self.is_sketched = True

    def note(self, origin: Origin) -> None:
        self.origin = self.origin.merged(origin)

    def junk(self, convention: str) -> None:
        if convention not in self.origin.junk:
            self.note(Origin(junk=frozenset([convention])))

    @contextmanager
    def active(self) -> Iterator[Run]:
        token, frames = _current.set(self), sys.getrecursionlimit()
        sys.setrecursionlimit(max(frames, _FRAMES))
        try:
            yield self
        finally:
            _current.reset(token)
            sys.setrecursionlimit(frames)


class Induction:
    """A step of induction from `start` + m, where sequences up to that index have any values at all."""

    def __init__(self, start: int, owner: object = None) -> None:
        self.start, self.owner = start, owner
        """With an `owner`, that recurrence alone has any values."""
        self.variables: list[Node] = []
        self.sequences: list[Callable[[Any], Any]] = []
        """Those among them whose terms are numbers."""
        self.duties: list[Callable[[], bool]] = []
        """Where those values were given a form: whether the next term has it too. One may add others."""


_current: ContextVar[Run] = ContextVar("run")
current = _current.get
