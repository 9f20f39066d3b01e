"""Give each variable of an obligation its value on one instance."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from lemmalab.statements.core.definitions import structure_of
from lemmalab.statements.core.sorts import TYPE, Fin, Measure
from lemmalab.statements.core.terms import Hypothesis, Term, Var
from lemmalab.witnesses.evaluation.evaluator import Missing, Scope
from lemmalab.witnesses.evaluation.witness import Rule, Witness, head_of
from lemmalab.witnesses.numbers.effort import Effort


class Ambient:
    """The value of a type, or of the probability on an abstract space, which no instance spells out."""


class Record:
    """The value of a structure: its fields as attributes, named by their keys."""

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


class InstanceScope(Scope):
    """The root scope of one instance.

    A variable's value is, in this order: its key in the instance, a structure of such keys, a
    default, the object that a hypothesis singles out, or a witness's own value for an ∃ variable.
    `producible` gives, for each of the last kind, the variables that stand before it.
    """

    def __init__(
        self,
        witness: Witness,
        effort: Effort,
        values: Mapping[str, Any],
        variables: Iterable[Var] = (),
        hypotheses: Iterable[Hypothesis] = (),
        producible: Mapping[str, Iterable[Var]] | None = None,
        withheld: Iterable[str] = (),
    ) -> None:
        super().__init__(witness, effort)
        self.given, self.hypotheses = values, tuple(hypotheses)
        self.variables = {variable.name: variable for variable in variables}
        self.producible, self.withheld = producible or {}, frozenset(withheld)
        self.by_construction: set[Hypothesis] = set()
        self.shared: dict[Term, Any] = {}
        """The truths of hypotheses about the instance's own keys, which its other scopes can reuse."""
        self._resolved: dict[str, tuple[Any, frozenset[str]]] = {}
        self._resolving: list[tuple[str, set[str]]] = []

    @property
    def work(self) -> int:
        """In rough microseconds."""
        return self.work_on_terms

    def lookup(self, name: str) -> Any:
        if name not in self._resolved:
            if any(name == pending for pending, _ in self._resolving):
                raise Missing(name)
            self._resolving.append((name, set()))
            try:
                value = self._resolve(name)
            finally:
                keys = self._resolving.pop()[1]
            self._resolved[name] = value, frozenset(keys)
        value, sources = self._resolved[name]
        if self._resolving:
            self._resolving[-1][1].update(sources)
        return value

    def value(self, term: Term) -> Any:
        # A remembered variable must still be noted as a source of whatever is being resolved.
        if isinstance(term, Var):
            return self.lookup(term.name)
        if not (isinstance(term, Hypothesis) and all(map(self._is_data, term.free.values()))):
            return super().value(term)
        if term not in self.shared:
            self.shared[term] = super().value(term)
        return self.shared[term]

    def _is_data(self, variable: Var) -> bool:
        return variable.name in self.given or structure_of(variable.sort) is not None

    def has(self, name: str) -> bool:
        try:
            self.lookup(name)
        except Missing:
            return False
        return True

    def may_be_empty(self, sort: Term) -> bool:
        """A witness vouches for the sorts that only its rules give values."""
        return sort.is_a(Fin) and all(map(self.has, sort.free)) and not self.indices(sort)

    def sources(self, name: str) -> frozenset[str]:
        """The keys that the variable's value was read or made from."""
        return self._resolved[name][1] if self.has(name) else frozenset()

    def _resolve(self, name: str) -> Any:
        if name in self.given:
            self._resolving[-1][1].add(name)
            return self.given[name]
        sort = self.variables[name].sort if name in self.variables else None
        if structure := structure_of(sort):
            return Record(**{field.name: self.lookup(field.name) for field in structure.fields})
        lacking: tuple[str, ...] = (name,)
        for rule, holes, hypothesis in self._sources_of(name):
            try:
                value = self.call(rule, holes)
            except Missing as missing:
                lacking = missing.names if hypothesis is not None else lacking
                continue
            if name in self.producible and hypothesis is None and self._has_looked_ahead(name):
                self._resolving[-1][1].clear()
            elif value is not NotImplemented:
                self.by_construction.update([] if hypothesis is None else [hypothesis])
                return value
        if sort == TYPE or (sort is not None and sort.is_a(Measure) and _is_abstract(sort.children[0])):
            return Ambient()
        raise Missing(*lacking)

    def _has_looked_ahead(self, name: str) -> bool:
        """Whether the value being made read a later variable, as it may once a variant has moved the ∃."""
        read = frozenset(self._resolving[-1][1])
        earlier = [variable.name for variable in self.producible[name]]
        later = (other for other in self._resolved if other in self.variables and other not in self.withheld)
        ahead = {key for other in later if other not in earlier for key in self._resolved[other][1]} & read
        return bool(ahead and ahead - frozenset().union(*map(self.sources, earlier)))

    def _sources_of(self, name: str) -> Iterable[tuple[Rule, Mapping[str, Term], Hypothesis | None]]:
        tables = self.witness.tables
        if name in self.producible:
            yield from ((rule, {}, None) for rule in tables.productions.get(name, ()))
        if name in self.withheld:
            return
        yield from ((rule, {}, None) for rule in tables.defaults.get(name, ()))
        for hypothesis in self.hypotheses:
            for hole, rule in tables.choices.get(head_of(hypothesis), ()) if name in hypothesis.free else ():
                holes = rule.holes(hypothesis)
                if holes is not None and holes[hole] == self.variables.get(name):
                    yield rule, holes, hypothesis


def _is_abstract(space: Term) -> bool:
    return isinstance(space, Var) and space.silent
