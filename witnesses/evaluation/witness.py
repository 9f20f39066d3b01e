"""What a paper's numerics tell the evaluator: values for notions, and families of instances.

A rule is a plain function. Its parameters are filled by name: from the pattern's free variables,
else from the instance's variables and keys, and `effort` from the search. A parameter with a
default may be absent. A rule may return `NotImplemented` to leave the term to the next one.
"""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.definitions import with_contents
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.rewriting import match
from lemmalab.statements.core.terms import App, Notion, Term, Var, bare
from lemmalab.witnesses.symbolic.records import ScalarFunction

Instance: TypeAlias = Mapping[str, Any]
"""The contents of an instance file: whole numbers, fractions, texts and lists of them."""
Prover: TypeAlias = Callable[[Obligation], str | None]
_F = TypeVar("_F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Rule:
    function: Callable[..., Any]
    pattern: Term | None = None

    @cached_property
    def parameters(self) -> Mapping[str, bool]:
        """Each parameter's name, and whether it is optional."""
        parameters = inspect.signature(self.function).parameters
        return {name: p.default is not inspect.Parameter.empty for name, p in parameters.items()}

    @cached_property
    def holes(self) -> Callable[[Term], Mapping[str, Term] | None]:
        """How the pattern fits a term, if it does. A search asks about the same terms at every instance."""
        return lru_cache(4096)(lambda term: None if self.pattern is None else match(self.pattern, term))


class Work(NamedTuple):
    """What the search can afford of a family. The counts are evaluations, so a seed reproduces a search."""

    draws: int
    climbs: int
    """For one clause. Several share them."""
    spread: float
    """By what factor a number is drawn above or below its unit."""
    reach: float
    """By how many powers of ten it is pushed from there."""


Method: TypeAlias = Literal["formula", "quadrature", "grid", "simulation"]
WORK: dict[Method | None, Work] = {
    None: Work(draws=40, climbs=80, spread=10, reach=6),
    "formula": Work(draws=18, climbs=110, spread=30, reach=8),
    "quadrature": Work(draws=12, climbs=40, spread=30, reach=6),
    "grid": Work(draws=6, climbs=10, spread=2.5, reach=1),
    "simulation": Work(draws=2, climbs=0, spread=2, reach=0),
}
"""A formula costs little at any scale, and a quadrature more. A grid grows as the scales part."""


@dataclass(frozen=True)
class Family:
    """A way to draw instances."""

    build: Callable[[Any], None]
    milestones: frozenset[str]
    clauses: frozenset[str] | None = None
    method: Method | None = None
    work: Work = WORK[None]


@dataclass(frozen=True)
class Sweep:
    """Both sides of a clause along one key of the instance, for a plot and a fitted order."""

    instances: Callable[[Instance], Iterable[Instance]]
    milestones: frozenset[str]
    clause: str
    key: str
    title: str
    log_x: bool
    fit: bool


@dataclass
class _Tables:
    values: defaultdict[object, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    choices: defaultdict[object, list[tuple[str, Rule]]] = field(default_factory=lambda: defaultdict(list))
    defaults: defaultdict[object, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    productions: defaultdict[object, list[Rule]] = field(default_factory=lambda: defaultdict(list))


def head_of(term: Term) -> object:
    """What rules are filed under."""
    term = bare(term)
    return term.head if isinstance(term, App) else type(term)


@lru_cache(maxsize=4096)
def _heads_under(term: Term) -> frozenset[object]:
    return frozenset(head_of(part) for source in with_contents(term) for part in source.subterms())


def _ids(milestones: Iterable[Milestone | str]) -> frozenset[str]:
    return frozenset(m if isinstance(m, str) else m.id for m in milestones)


def _name(variable: Var | str) -> str:
    return variable if isinstance(variable, str) else variable.name


class Witness:
    """A registry of rules and families. It starts with all that the `included` ones hold by now."""

    def __init__(self, *included: Witness) -> None:
        self.tables = _Tables()
        self.readers: dict[str, Any] = {}
        self.reasons: list[tuple[Term, str]] = []
        self.families: list[Family] = []
        self.sweeps: list[Sweep] = []
        self.provers: list[Prover] = []
        self.functions: list[ScalarFunction] = []
        for other in included:
            self.readers |= other.readers
            for name in ("reasons", "families", "sweeps", "provers", "functions"):
                _extend(getattr(self, name), getattr(other, name))
            for name, table in vars(other.tables).items():
                for key, rules in table.items():
                    _extend(getattr(self.tables, name)[key], rules)

    def value(self, *patterns: Term) -> Callable[[_F], _F]:
        """The function gives the value of terms that fit a pattern: a Quantity, a Truth or any object.

        On a definition it is a faster evaluator, and the body is the fallback.
        """

        def register(function: _F) -> _F:
            for pattern in patterns:
                self.tables.values[head_of(pattern)].append(Rule(function, pattern))
            return function

        return register

    def function(self, notion: Notion, **fields: Any) -> None:
        """The record of a function of numbers, which is then searched as the built-in ones are.

        `fields` are those of `ScalarFunction`: a `formula`, or `ball`, `floats` and whatever else is known.
        """
        self.functions.append(ScalarFunction(notion, **fields))

    def choice(self, variable: Var, *hypotheses: Term) -> Callable[[_F], _F]:
        """The function gives the object that such a hypothesis singles out, like an invariant law.

        The hypothesis then holds by construction. If there is no such object, raise `Inadmissible`.
        """

        def register(function: _F) -> _F:
            for hypothesis in hypotheses:
                self.tables.choices[head_of(hypothesis)].append((variable.name, Rule(function, hypothesis)))
            return function

        return register

    def default(self, variable: Var | str) -> Callable[[_F], _F]:
        """The function gives a variable or key that the instance leaves out, from those that it has."""
        return _filing(self.tables.defaults[_name(variable)])

    def produces(self, variable: Var | str) -> Callable[[_F], _F]:
        """The function gives a value for an ∃ variable. A violation under it is at most suspect."""
        return _filing(self.tables.productions[_name(variable)])

    def key(self, name: Var | str, reader: Any) -> None:
        """A key that is no variable of the statements, or one whose sort does not say how to read it."""
        self.readers[_name(name)] = reader

    def unwitnessed(self, pattern: Term, reason: str) -> None:
        """Claims that fit the pattern have no numerical meaning, for this reason."""
        self.reasons.append((pattern, reason))

    def prover(self, function: Prover) -> Prover:
        """The function shows an obligation for all admissible values and says how, or gives None."""
        self.provers.append(function)
        return function

    def family(
        self,
        *milestones: Milestone | str,
        clauses: Sequence[str] | None = None,
        by: Method | None = None,
        draws: int | None = None,
        climbs: int | None = None,
        rays: bool = True,
    ) -> Callable[[_F], _F]:
        """The function fills a `Draw` with an instance of these milestones, or of their variants.

        `by` names the method that evaluates them, which sets the search's work. `draws` are random; then
        each clause gets `climbs` steps towards a worse ratio. Without `rays`, no number leaves its range.
        """
        if by not in WORK:
            raise InputError(f"by: expected one of {', '.join(filter(None, WORK))}, not {by!r}")
        usual = WORK[by]
        draws = usual.draws if draws is None else draws
        climbs = draws * usual.climbs // usual.draws if climbs is None else climbs
        work = Work(draws, climbs, usual.spread, usual.reach if rays else 0)

        def register(function: _F) -> _F:
            labels = None if clauses is None else frozenset(clauses)
            self.families.append(Family(function, _ids(milestones), labels, by, work))
            return function

        return register

    def sweep(
        self,
        *milestones: Milestone | str,
        clause: str,
        key: str,
        title: str,
        log_x: bool = True,
        fit: bool = False,
    ) -> Callable[[_F], _F]:
        """The function turns the worst instance found into a list that varies `key`.

        With `fit`, the order of the left side in that key is fitted and set beside the right side's.
        """

        def register(function: _F) -> _F:
            self.sweeps.append(Sweep(function, _ids(milestones), clause, key, title, log_x, fit))
            return function

        return register

    def bears_on(self, term: Term) -> bool:
        """Whether a rule may give some part of the term, or of a definition under it, its value."""
        return any(self.tables.values.get(head) for head in _heads_under(term))

    def families_of(self, milestone: Milestone) -> list[Family]:
        return [family for family in self.families if family.milestones & _ids(milestone.lineage)]

    def sweeps_of(self, milestone: Milestone) -> list[Sweep]:
        return [sweep for sweep in self.sweeps if sweep.milestones & _ids(milestone.lineage)]


def _filing(rules: list[Rule]) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        rules.append(Rule(function))
        return function

    return register


def _extend(mine: list[Any], theirs: list[Any]) -> None:
    mine.extend(item for item in theirs if not any(item is held for held in mine))
