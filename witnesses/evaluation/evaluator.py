"""Evaluate a term: by a witness's rule if one fits, else by its definition or the language's meaning."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from typing import Any, NamedTuple

import numpy as np

from lemmalab.statements.core import logic
from lemmalab.statements.core.arithmetic import CAST
from lemmalab.statements.core.definitions import RECURSION, Definition, Projection
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import (
    INT,
    NAT,
    REAL,
    TYPE,
    Fin,
    MatrixOf,
    Vector,
    is_number,
    is_point,
    is_tuple,
)
from lemmalab.statements.core.terms import App, Apply, Lambda, Num, Term, Transparent, Var
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.statements.syntax.lowering import lower
from lemmalab.witnesses.evaluation.conversions import for_library, for_witness
from lemmalab.witnesses.evaluation.operations import ONE, ZERO, can_add, diagonal, is_array, operation_of
from lemmalab.witnesses.evaluation.witness import Rule, Witness
from lemmalab.witnesses.grounding.compiler import evaluated, has_meaning
from lemmalab.witnesses.grounding.run import NeedsValue, NoMeaning, OutOfWork, Run
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.numbers.effort import SEARCH, Effort, NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth, all_of, any_of
from lemmalab.witnesses.symbolic.arithmetics.long_sums import in_balls
from lemmalab.witnesses.symbolic.arithmetics.quantities import MAX_TERMS, exact_operation
from lemmalab.witnesses.symbolic.formula import Formula, coordinates

NO_VALUE_FOUND = "a search for the value of an ∃, which found none"
_MICROSECONDS_PER_TERM = 10
_LONG_SUM = 3000
_SAMPLED_POINTS = 6
_ABSENT = object()


class Missing(Exception):
    """The instance gives no value for these keys."""

    def __init__(self, *names: str) -> None:
        super().__init__(f"the instance lacks {', '.join(names)}")
        self.names = names


class NoRule(NoMethod):
    """Nothing gives this notion a value, on any instance."""


class Space(NamedTuple):
    """The value of a Euclidean type variable."""

    dimension: int


@contextmanager
def library_run(run: Run) -> Iterator[None]:
    """The library's ways of giving up become those that trials know."""
    try:
        with run.active():
            yield
    except NoMeaning as error:
        raise NoRule(str(error)) from None
    except (OutOfWork, RecursionError, NeedsValue):
        raise NoMethod("the evaluation is too long") from None


class Scope:
    """The values of variables, and a memory of the terms evaluated under them.

    An inner scope binds a few names and leaves every term that mentions none of them to its parent.
    """

    def __init__(
        self,
        witness: Witness,
        effort: Effort,
        bindings: Mapping[str, Callable[[], Any]] | None = None,
        parent: Scope | None = None,
        root: Scope | None = None,
    ) -> None:
        self.witness, self.effort = witness, effort
        self.bindings, self.parent, self._root = bindings or {}, parent, root
        self.terms_left = MAX_TERMS
        self.work_on_terms = 0
        """In rough microseconds."""
        self._memory: dict[Term, Any] = {}
        self._arguments: Mapping[str, tuple[Scope, Term]] = {}
        self._calls: dict[object, Any] = {}
        self._token = object()
        """Stands for it in keys. A scope that held itself would leave all its values to the collector."""

    @property
    def root(self) -> Scope:
        return self._root or self

    def is_plain(self, term: Term) -> bool:
        """Whether the term means what the library says, as no rule of the witness bears on it."""
        return not self.witness.bears_on(term)

    def binds(self, name: str) -> bool:
        """Whether it has the name from a binder, and not from the instance."""
        return self is not self.root and (
            name in self.bindings or (self.parent is not None and self.parent.binds(name))
        )

    def preferred_value(self, term: Term, scope: Scope) -> Any:
        """Of a root scope that evaluates every term in its own way."""
        return _ABSENT

    def binding(self, values: Mapping[str, Any]) -> Scope:
        thunks = {name: (lambda value=value: value) for name, value in values.items()}
        return Scope(self.witness, self.effort, thunks, self, self.root)

    def lookup(self, name: str) -> Any:
        if name in self.bindings:
            return self.bindings[name]()
        if self.parent is None:
            raise Missing(name)
        return self.parent.lookup(name)

    def value(self, term: Term) -> Any:
        if self.parent is not None and self.bindings.keys().isdisjoint(term.free):
            return self.parent.value(term)
        known = self._memory.get(term, _ABSENT)
        if known is _ABSENT:
            known = self._evaluate(term)
            if not (isinstance(known, Closure) and known.scope is self):
                self._memory[term] = known
        return known

    def truth(self, claim: Term) -> Truth:
        truth: Truth = self.value(claim)
        return truth

    def call(self, rule: Rule, holes: Mapping[str, Term]) -> Any:
        """Run a rule, evaluating only what its parameters name."""
        arguments = {}
        for name, optional in rule.parameters.items():
            try:
                if name == "effort":
                    arguments[name] = self.effort
                else:
                    arguments[name] = self.value(holes[name]) if name in holes else self.root.lookup(name)
            except Missing:
                if not optional:
                    raise
        result = rule.function(**arguments)
        if isinstance(result, bool):
            return Truth(result)
        return Quantity.of(result) if isinstance(result, int | Fraction) else result

    def _evaluate(self, term: Term) -> Any:
        if isinstance(term, Var) and term.name in self.bindings:
            return self.lookup(term.name)
        if (preferred := self.root.preferred_value(term, self)) is not _ABSENT:
            return preferred
        if isinstance(term, Var):
            return self.lookup(term.name)
        if isinstance(term, Num):
            return self._numeral(term)
        if isinstance(term, Transparent):
            return self.value(term.body)
        for rule in self.witness.tables.values.get(term.head if isinstance(term, App) else type(term), ()):
            holes = rule.holes(term)
            if holes is not None and (result := self.call(rule, holes)) is not NotImplemented:
                return result
        if isinstance(term, App) and not term.is_partial:
            return _method_for(term)(self)
        if isinstance(term, Apply):
            return apply_value(*map(self.value, term.children))
        function = Closure(as_lambda(term), self)
        if is_tuple(term.sort):
            return np.array([function(index) for index in self.indices(term.sort.children[0])], object)
        return function

    def _numeral(self, term: Num) -> Any:
        sort, value = term.sort, Quantity.of(term.value)
        if is_number(sort):
            return value
        if not is_array(sort):
            return self._by_library(term)
        size = len(self.indices(sort if is_point(sort) else sort.children[0]))
        if not sort.is_a(MatrixOf):
            return np.full(size, value)
        return diagonal(np.full(size, value), len(self.indices(sort.children[1])))

    def indices(self, sort: Term) -> range:
        """Of `Fin n`, or the coordinates of a Euclidean space."""
        if sort.is_a(Fin, Vector):
            return range(int(self.value(sort.children[0])))
        if not isinstance(space := self.value(sort), Space):
            raise Missing(f"the dimension of {sort}")
        return range(space.dimension)

    def _by_library(self, term: Term) -> Any:
        """The witness's rules serve what they fit, and the library serves the rest."""
        run, is_plain = Run(), self.is_plain(term)
        run.lookup = cache(lambda name: self._for_library(term.free[name]))
        if not isinstance(term, App) or has_meaning(term.head):
            with suppress(NoRule), library_run(run):
                value = (
                    self._on_arguments(term) if isinstance(term, App) and not is_plain else evaluated(term)
                )
                value = for_witness(value, term.sort, evaluated(term.sort))
                if is_plain or not (isinstance(value, Truth) and value.holds is None and not value.likely):
                    return value
        name = term.head.name.rpartition(".")[2] if isinstance(term, App) else term.sort
        raise NoRule(f"no rule gives a value to {name} in {term}")

    def _on_arguments(self, term: App) -> Any:
        names = [Var(f"argument {place}", argument.sort) for place, argument in enumerate(term.arguments)]
        is_kept = [argument.sort == TYPE or self.is_plain(argument) for argument in term.arguments]
        parts = list(zip(names, term.arguments, is_kept, strict=True))
        values = {name.name: self._for_library(argument) for name, argument, kept in parts if not kept}
        try:
            return evaluated(
                term.rebuilt([argument if kept else name for name, argument, kept in parts]), values
            )
        except StatementError:
            raise NoRule from None

    def _for_library(self, term: Term) -> Any:
        if term.sort != TYPE:
            return for_library(self.value(term), term.sort, evaluated(term.sort))
        if not is_point(term):
            raise NoRule(f"the instance does not say which type {term} is")
        return evaluated(Vector(len(self.indices(term))))

    def _unfolded(self, definition: Definition, arguments: Mapping[str, Term]) -> Any:
        """Definitions that hand their parameters on to the same other one share its value."""
        sources = {
            name: self._arguments.get(term.name, (self, term)) if isinstance(term, Var) else (self, term)
            for name, term in arguments.items()
        }
        call = definition, *[(scope._token, term) for scope, term in sources.values()]
        value = self._calls.get(call, _ABSENT)
        if value is _ABSENT:
            thunks = {name: partial(scope.value, term) for name, (scope, term) in sources.items()}
            inner = Scope(self.witness, self.effort, thunks, root=self.root)
            inner._arguments, inner._calls = sources, self._calls
            value = self._calls[call] = inner.value(definition.body)
        return value

    def spend(self, terms: int) -> None:
        self._allow(terms)
        self.root.work_on_terms += _MICROSECONDS_PER_TERM * max(0, terms)

    def _allow(self, terms: int) -> None:
        self.root.terms_left -= max(0, terms)
        if self.root.terms_left < 0:
            raise NoMethod(f"sums and recursions may have at most {MAX_TERMS} terms in all")

    def _over_range(self, function: Term, low: Term, high: Term, *, product: bool) -> Any:
        first, last = self.value(low), self.value(high)
        length = int(last) - int(first) + 1
        is_nested = any(part.is_a(fn.SUM, fn.PRODUCT) for part in function.subterms())
        if length > _LONG_SUM ** (0.5 if is_nested else 1):
            quick = self._in_balls(App(fn.PRODUCT if product else fn.SUM, function, low, high))
            if quick is not None:
                return quick
        self.spend(length)
        summand = self.value(function)
        terms = [apply_value(summand, Quantity.of(index)) for index in range(int(first), int(last) + 1)]
        if not terms:
            return ONE.as_junk("an empty product is 1") if product else ZERO.as_junk("an empty sum is 0")
        total = reduce(operator.mul if product else operator.add, terms)
        return total.using(first.origin.merged(last.origin)) if isinstance(total, Quantity) else total

    def _in_balls(self, term: Term) -> Quantity | None:
        if not all(is_number(variable.sort) for variable in term.free.values()):
            return None
        values = {name: self.value(variable) for name, variable in term.free.items()}
        total, terms, operations = in_balls(term, values, self.root.terms_left)
        self.root.work_on_terms += operations
        if total is not None or terms > self.root.terms_left:
            self._allow(terms)
        return total

    def _over_indices(self, function: Term) -> list[Any]:
        values, indices = self.value(function), self.indices(function.sort.children[0])
        return [apply_value(values, index) for index in indices]

    def _recursion(self, zero: Term, step: Term, count: Term) -> Any:
        steps, value, advance = int(self.value(count)), self.value(zero), self.value(step)
        self.spend(steps)
        for index in range(steps):
            value = advance(Quantity.of(index))(value)
        return value

    def _if(self, condition: Term, then: Term, otherwise: Term) -> Any:
        truth = self.truth(condition)
        if truth.holds is None:
            raise Undecided(f"cannot tell whether {condition}")
        value = self.value(then if truth.holds else otherwise)
        return value.using(truth.origin) if isinstance(value, Quantity) else value

    def _member(self, point: Term, collection: Term) -> Any:
        members = self.value(collection)
        if isinstance(members, Members):
            return self._by_library(App(fn.member, point, collection))
        return apply_value(members, self.value(point))

    def _truths(self, *claims: Term) -> Iterator[Truth]:
        return map(self.truth, claims)

    def _implies(self, premise: Term, conclusion: Term) -> Truth:
        denied = self.truth(premise).negated()
        return denied if denied.holds else any_of([self.truth(conclusion), denied])

    def _iff(self, first: Term, second: Term) -> Truth:
        return all_of([self._implies(first, second), self._implies(second, first)])

    def _forall(self, predicate: Term) -> Truth:
        """Exact over `Fin n`. Over numbers and vectors, what cannot be decided is sampled."""
        domain = predicate.sort.children[0]
        if domain.is_a(Fin):
            return all_of(self._over_indices(predicate))
        if (truth := self._decided(logic.FORALL(predicate))) is not None:
            return truth
        holds = self.value(predicate)
        found = all_of(holds(point) for point in self._sample(domain))
        return found if found.holds is False else all_of([found, Truth.sampled(f"∀ over {domain}, sampled")])

    def _exists(self, predicate: Term) -> Truth:
        domain = predicate.sort.children[0]
        if domain.is_a(Fin):
            return any_of(self._over_indices(predicate))
        if (truth := self._decided(logic.EXISTS(predicate))) is not None:
            return truth
        holds = self.value(predicate)
        found = any_of(holds(point) for point in self._sample(domain))
        return found if found.holds else Truth.shown(None, NO_VALUE_FOUND)

    def _decided(self, quantified: Term) -> Truth | None:
        """A search only samples a ∀, and leaves the proof to the confirmation of a violation."""
        is_sampled = quantified.is_a(logic.FORALL) and _can_sample(quantified.children[0].sort.children[0])
        if (is_sampled and self.effort.level == SEARCH) or not self.is_plain(quantified):
            return None
        try:
            truth: Truth = self._by_library(quantified)
        except NoMethod:
            return None
        return None if truth.holds is None else truth

    def _sample(self, sort: Term) -> Iterator[Any]:
        if not _can_sample(sort):
            raise NoRule(f"no rule decides a quantifier over {sort}")
        generator = self.effort.generator(self.root.terms_left)
        scales = np.geomspace(0.1, 100, _SAMPLED_POINTS)
        self.spend(len(scales))
        size = 1 if is_number(sort) else len(self.indices(sort.children[0] if is_tuple(sort) else sort))
        for scale in scales:
            draws = generator.normal(scale=scale, size=size)
            point = np.array([Quantity.of(Fraction(draw).limit_denominator(1000)) for draw in draws], object)
            if not is_number(sort):
                yield point
            else:
                number = Quantity.of(round(draws[0])) if sort in (NAT, INT) else point[0]
                yield number if sort in (INT, REAL) else abs(number)


def _can_sample(sort: Term) -> bool:
    return is_number(sort) or sort.is_a(Vector) or is_tuple(sort)


_SPECIAL_FORMS: dict[Any, Callable[..., Any]] = {
    logic.AND: lambda scope, *parts: all_of(scope._truths(*parts)),
    logic.OR: lambda scope, *parts: any_of(scope._truths(*parts)),
    logic.NOT: lambda scope, claim: scope.truth(claim).negated(),
    logic.IMPLIES: Scope._implies,
    logic.IFF: Scope._iff,
    logic.IF: Scope._if,
    logic.FORALL: Scope._forall,
    logic.EXISTS: Scope._exists,
    logic.EXISTS_LEAST: Scope._exists,
    fn.SUM: lambda scope, *parts: scope._over_range(*parts, product=False),
    fn.PRODUCT: lambda scope, *parts: scope._over_range(*parts, product=True),
    fn.SUM_ALL: lambda scope, function: reduce(operator.add, scope._over_indices(function), ZERO),
    fn.PRODUCT_ALL: lambda scope, function: reduce(operator.mul, scope._over_indices(function), ONE),
    fn.SET: Scope.value,
    fn.member: Scope._member,
    linear.matrix_of: lambda scope, function: np.array(scope._over_indices(function), object),
    RECURSION: Scope._recursion,
}


def _has_special_form(term: App) -> bool:
    """Sums, products and matrices have theirs only for the values that rules see, and over `Fin n`."""
    if term.is_a(fn.SUM_ALL, fn.PRODUCT_ALL) and not term.arguments[0].sort.children[0].is_a(Fin):
        return False
    if term.is_a(fn.SUM, fn.SUM_ALL):
        return can_add(term.sort)
    if term.is_a(fn.PRODUCT, fn.PRODUCT_ALL):
        return is_number(term.sort) or is_tuple(term.sort)
    return is_array(term.sort) if term.is_a(linear.matrix_of) else term.head in _SPECIAL_FORMS


@lru_cache(maxsize=20_000)
def _method_for(term: App) -> Callable[[Scope], Any]:
    """For a term that no rule fits. It is chosen once, as a search evaluates the term on every instance."""
    head, arguments = term.head, term.arguments
    if isinstance(head, Definition):
        inferred = head.inferred(arguments)
        return lambda scope: scope._unfolded(head, inferred)
    if isinstance(head, Projection):
        return lambda scope: getattr(scope.value(arguments[0]), head.field.name)
    if _has_special_form(term):
        form = _SPECIAL_FORMS[head]
        return lambda scope: form(scope, *arguments)
    # The second argument of a cast is a sort.
    built_in, operands = operation_of(term), arguments[:1] if head == CAST else arguments

    def operate(scope: Scope) -> Any:
        # A user's record comes and goes, so it is looked up each time.
        operation = built_in or exact_operation(head)
        if operation is None:
            return scope._by_library(term)
        values = [*map(scope.value, operands)]
        try:
            return operation(*values)
        except (TypeError, AttributeError):
            if all(isinstance(value, Quantity | np.ndarray) for value in values):
                raise
            raise NoRule(f"no rule gives a value to {term}") from None

    return operate


def apply_value(function: Any, argument: Any) -> Any:
    """A list stands for a function on its positions, and is 0 beyond them."""
    if isinstance(function, np.ndarray):
        return function[int(argument)] if int(argument) < len(function) else ZERO
    if not callable(function):
        raise NoRule(f"no rule applies a {type(function).__name__} to an argument")
    return function([argument] if isinstance(function, Formula) and np.ndim(argument) == 0 else argument)


@dataclass(frozen=True)
class Closure:
    """The value of a function written in the language."""

    term: Lambda
    scope: Scope

    def __call__(self, argument: Any) -> Any:
        return self.scope.binding({self.term.variable.name: argument}).value(self.term.body)

    def symbolic(self, point: Any) -> Any:
        return lower(
            self.term.body, {self.term.variable.name: point}, lambda term: _symbolic(self.scope.value(term))
        )


def _symbolic(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return np.vectorize(_symbolic, otypes=[object])(value)
    if isinstance(value, Truth):
        if value.holds is None:
            raise Undecided("a condition inside a function is undecided")
        return value.holds
    if isinstance(value, Quantity):
        return value.symbolic()
    return getattr(value, "symbolic", value)


def as_formula(function: Formula | Closure, dimension: int) -> Formula:
    """A function of a point as a formula, whether the instance gave it or the statement did."""
    if isinstance(function, Formula):
        return function
    try:
        return Formula(function.symbolic(np.array(coordinates(dimension), object)), dimension)
    except StatementError as error:
        raise NoMethod(str(error)) from None
