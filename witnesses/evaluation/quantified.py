"""Turn a quantified proposition, on one instance, into a question about nodes alone."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, unfolded
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.rewriting import applied, as_lambda
from lemmalab.statements.core.sorts import NAT, NNREAL, PROP, Fin, Vector, is_number, is_tuple
from lemmalab.statements.core.terms import App, Apply, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.numbers.quantity import ARITHMETIC, Quantity
from lemmalab.witnesses.symbolic import nodes
from lemmalab.witnesses.symbolic.formula import Array, Formula
from lemmalab.witnesses.symbolic.nodes import FALSE, ONE, TRUE, ZERO, Node, apply, combined, constant
from lemmalab.witnesses.symbolic.translation import KINDS, NotScalar, Translator, node_of

_MAX_LENGTH = 12
"""Of the vectors and lists that are written out."""
_ON_ARRAYS: dict[Any, Any] = {
    **dict.fromkeys([linear.as_tuple, linear.as_vector], lambda vector: vector),
    **dict.fromkeys([linear.inner, linear.dot, linear.times_vector], np.dot),
    linear.norm: lambda vector: apply("sqrt", np.dot(vector, vector)),
    ar.ADD: np.add,
    ar.SUBTRACT: np.subtract,
    ar.NEGATE: np.negative,
    ar.SCALE: lambda scalar, vector: vector * scalar,
}


class Question(Translator):
    """Whatever mentions no bound variable takes its value on the instance. `origin` is that of those."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(abstracting=False)
        self.scope, self.origin = scope, ARITHMETIC
        self._vectors: dict[Node, Array] = {}
        self._count = 0

    def sought(self, claim: Term, wanted: bool, bound: Mapping[str, Node]) -> Node:
        """What some values of its variables meet just when the claim has the wanted truth."""
        claim = bare(claim)
        if claim.is_a(logic.NOT):
            return self.sought(claim.children[0], not wanted, bound)
        if claim.is_a(logic.AND, logic.OR, logic.IMPLIES):
            first = self.sought(claim.children[0], wanted != claim.is_a(logic.IMPLIES), bound)
            second = self.sought(claim.children[1], wanted, bound)
            return apply("and" if claim.is_a(logic.AND) == wanted else "or", first, second)
        if claim.is_a(logic.FORALL, logic.EXISTS, logic.EXISTS_LEAST):
            return self._opened(claim, wanted, bound)
        if isinstance(claim, App) and isinstance(claim.head, Definition):
            return self.sought(unfolded(claim), wanted, bound)
        node = self.node(claim, bound)
        return node if wanted else nodes.negation(node)

    def _opened(self, claim: Term, wanted: bool, bound: Mapping[str, Node]) -> Node:
        function, needs_one = as_lambda(claim.children[0]), claim.is_a(logic.FORALL) != wanted
        name, sort = function.variable.name, function.variable.sort
        if sort.is_a(Fin):
            cases = [self.sought(function.body, wanted, {**bound, name: i}) for i in self._indices(sort)]
            return combined("or", cases, FALSE) if needs_one else nodes.conjunction(cases)
        if not needs_one or not (sort in KINDS or _is_vector(sort)):
            raise NotScalar
        unknown = self._fresh(sort)
        body = self.sought(function.body, wanted, {**bound, name: unknown})
        return apply("and", apply("le", 0, unknown), body) if sort in (NAT, NNREAL) else body

    def _fresh(self, sort: Term) -> Node:
        self._count += 1
        unknown = nodes.variable(f"?{self._count}", KINDS.get(sort, "real"))
        if sort not in KINDS:
            entries = [nodes.variable(f"{unknown.name}.{i.number}") for i in self._indices(sort)]
            self._vectors[unknown] = np.array(entries, object)
        return unknown

    def _indices(self, sort: Term) -> list[Node]:
        indices = self.scope.indices(sort)
        if not 0 < len(indices) <= _MAX_LENGTH:
            raise NotScalar
        return list(map(constant, indices))

    def _translated(self, term: Term, indices: Mapping[str, Node]) -> Any:
        """A vector or matrix is an array of nodes."""
        if not indices:
            return self._closed(self.scope.value(term))
        if isinstance(term, Var):
            return self._vectors.get(indices[term.name], indices[term.name])
        if isinstance(term, Apply) or term.is_a(ar.COORDINATE):
            return self._applied(term.children[0], term.children[1], indices)
        if term.is_a(linear.gradient) and term.children[0].free.keys().isdisjoint(indices):
            # Few statements need it, and it takes a while to load.
            from lemmalab.witnesses.evaluation.calculus import gradient_of

            point: Any = self.node(term.children[1], indices)
            return _formula_at(gradient_of(self.scope, term.children[0]), point).reshape(np.shape(point))[()]
        if term.is_a(fn.SUM_ALL, fn.PRODUCT_ALL):
            function = as_lambda(term.children[0])
            name, sort = function.variable.name, function.variable.sort
            parts = [self.node(function.body, {**indices, name: i}) for i in self._indices(sort)]
            return combined("add", parts, ZERO) if term.is_a(fn.SUM_ALL) else combined("mul", parts, ONE)
        if isinstance(term, App) and any(_is_vector(argument.sort) for argument in term.arguments):
            return self._on_vectors(term, indices)
        return super()._translated(term, indices)

    def _on_vectors(self, term: App, indices: Mapping[str, Node]) -> Any:
        if isinstance(term.head, Definition):
            return self.node(unfolded(term), indices)
        if term.is_partial or not (term.head in _ON_ARRAYS or term.is_a(ar.EQ, ar.NE)):
            raise NotScalar
        operands: list[Any] = [self.node(argument, indices) for argument in term.arguments]
        if term.head in _ON_ARRAYS:
            return _ON_ARRAYS[term.head](*operands)
        equal = nodes.conjunction(apply("eq", *pair) for pair in zip(*operands, strict=True))
        return equal if term.is_a(ar.EQ) else nodes.negation(equal)

    def _applied(self, function: Term, argument: Term, indices: Mapping[str, Node]) -> Any:
        if (reduced := applied(bare(function), argument)) != Apply(bare(function), argument):
            return self.node(reduced, indices)
        if argument.sort == PROP or not (
            function.free.keys().isdisjoint(indices) or _is_vector(function.sort)
        ):
            raise NotScalar
        point = self.node(argument, indices)
        value = None if _is_vector(function.sort) else self.scope.value(function)
        if isinstance(value, Formula):
            return _formula_at(value, point)[()]
        listed: Any = self.node(function, indices)
        result = ZERO
        for place, entry in enumerate(listed):
            if point is constant(place):
                return entry
            result = apply("if", apply("eq", point, place), entry, result)
        return result

    def _closed(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and len(value) <= _MAX_LENGTH:
            return np.vectorize(self._closed, otypes=[object])(value) if value.size else value
        if isinstance(value, int):
            return constant(value)
        if isinstance(value, Quantity) and value.is_closed_form and not value.is_infinite:
            self.origin = self.origin.merged(value.origin)
            return constant(value.fraction) if value.is_exact else _node_of_sympy(value.symbolic())
        if getattr(value, "holds", None) is None:
            raise NotScalar
        self.origin = self.origin.merged(value.origin)
        return TRUE if value.holds else FALSE


def _is_vector(sort: Term) -> bool:
    return sort.is_a(Vector) or is_tuple(sort)


def _formula_at(formula: Formula, point: Any) -> Array:
    places = dict(zip(map(str, formula.symbols), np.ravel([point]), strict=True))
    entries = nodes.substituted(map(_node_of_sympy, formula.entries.flat), places)
    return np.array(entries, object).reshape(formula.shape)


@lru_cache(maxsize=256)
def _node_of_sympy(expression: sympy.Expr) -> Node:
    try:
        term = parse(str(expression))
    except (InputError, ValueError):
        raise NotScalar from None
    if not is_number(term.sort) or term.free.keys() != set(map(str, expression.free_symbols)):
        raise NotScalar
    return node_of(term)
