"""Turn an obligation's terms into nodes.

`node_operation(notion)` is the meaning on nodes of a scalar function, a user's included.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import count

from lemmalab.statements.claims.clauses import Obligation, name_of
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, unfolded
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import INT, NAT, NNREAL, PROP, REAL
from lemmalab.statements.core.terms import App, Notion, Num, Operand, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn, linear
from lemmalab.witnesses.symbolic.nodes import (
    ONE,
    PI,
    ZERO,
    Kind,
    Node,
    apply,
    combined,
    conjunction,
    constant,
    loop,
    negation,
    substituted,
    variable,
)
from lemmalab.witnesses.symbolic.records import ScalarFunction, record_of

_MAX_UNROLLED = 400
_LONGEST_UNROLLED = 24
KINDS: dict[Term, Kind] = {REAL: "real", NNREAL: "real", INT: "int", NAT: "nat"}


class NotScalar(Exception):
    """The term speaks of more than real and whole numbers."""


@dataclass(frozen=True)
class Problem:
    """`domain` holds what the variables' sorts say, such as 0 ≤ n."""

    variables: tuple[Node, ...]
    domain: tuple[Node, ...]
    hypotheses: tuple[tuple[str, Node], ...]
    claim: Node

    @cached_property
    def condition(self) -> Node:
        return conjunction([*self.domain, *(hypothesis for _, hypothesis in self.hypotheses)])

    def given(self, values: Mapping[str, Fraction]) -> Problem:
        """With some of its variables fixed."""
        fixed = {name: constant(value) for name, value in values.items()}
        hypotheses = [(name, substituted([premise], fixed)[0]) for name, premise in self.hypotheses]
        return Problem(
            tuple(unknown for unknown in self.variables if unknown.name not in fixed),
            tuple(premise for premise in self.domain if premise.free.isdisjoint(fixed)),
            tuple((name, premise) for name, premise in hypotheses if premise.free),
            substituted([self.claim], fixed)[0],
        )


def problem_of(obligation: Obligation) -> Problem:
    """The obligation itself, if it is scalar throughout and has no ∃."""
    if obligation.constants or obligation.thresholds:
        raise NotScalar
    translator = Translator(abstracting=False)
    for declared in obligation.variables:
        translator.node(declared)
    hypotheses = [(name_of(h), translator.node(h)) for h in obligation.hypotheses]
    return translator.problem(hypotheses, translator.node(obligation.claim))


def generalisation_of(obligation: Obligation) -> Problem:
    """A scalar problem that implies it: other numbers become unknowns, and other hypotheses are dropped."""
    if obligation.constants:
        raise NotScalar
    translator = Translator(abstracting=True)
    claim, hypotheses = translator.node(obligation.claim), []
    for hypothesis in obligation.hypotheses:
        for part in logic.conjuncts(bare(hypothesis)):
            try:
                if part.free.keys().isdisjoint(obligation.thresholds):
                    hypotheses.append((name_of(hypothesis), translator.node(part)))
            except NotScalar:
                continue
    return translator.problem(hypotheses, claim)


def node_of(term: Term) -> Node:
    return Translator(abstracting=False).node(term)


def _named(op: str) -> Callable[..., Node]:
    return lambda *operands: apply(op, *operands)


def _quotient(dividend: Node, divisor: Node) -> Node:
    if divisor.kind == "nat":
        return apply("floor", dividend / divisor)
    return apply("floor", dividend / apply("abs", divisor)) * apply("sign", divisor)


def _positive_part(value: Node) -> Node:
    return value if value.kind == "nat" else apply("max", value, 0)


def _implies(premise: Node, conclusion: Node) -> Node:
    return apply("or", negation(premise), conclusion)


def node_operation(notion: Notion) -> Callable[..., Node] | None:
    """For a function with a record, and for π, the roundings and the conversions. None for an operator."""
    record = record_of(notion)
    return _WITHOUT_RECORD.get(notion) if record is None else record_operation(record)


def record_operation(record: ScalarFunction) -> Callable[..., Node]:
    return _named(record.op) if record.formula is None else partial(node_at, record, "formula")


def node_at(record: ScalarFunction, field: str, *operands: Node) -> Node:
    """The term that a field of a record makes of these operands. Raises `MissingField` if it has none."""
    return nodes_at(record, field, *operands)[0]


@lru_cache(maxsize=4096)
def nodes_at(record: ScalarFunction, field: str, *operands: Node) -> tuple[Node, ...]:
    """As `node_at`, for a field that makes several terms."""
    try:
        if field != "formula":
            return instantiated(record.required(field), *operands)
        names = (parameter.name for parameter in record.notion.parameters)
        return (Translator(abstracting=False).node(record.body, dict(zip(names, operands, strict=True))),)
    except NotScalar as error:
        cause = str(error) or "it speaks of more than numbers"
        raise StatementError(
            f"the record of {record.notion} has a `{field}` that cannot be used: {cause}"
        ) from None


def instantiated(function: Callable[..., Operand | Sequence[Term]], *operands: Node) -> tuple[Node, ...]:
    """The terms that a function makes of real variables, with the operands for those."""
    values = {f"x{place}": operand for place, operand in enumerate(operands)}
    return tuple(Translator(abstracting=False).node(term, values) for term in _made(function, *values))


@lru_cache(maxsize=1024)
def _made(function: Callable[..., Operand | Sequence[Term]], *names: str) -> list[Term]:
    made = function(*map(Var, names))
    return list(map(ar.term_of, made if isinstance(made, Sequence) else [made]))


_WITHOUT_RECORD: dict[Notion, Callable[..., Node]] = {
    **dict.fromkeys([fn.to_nat, fn.to_nnreal], _positive_part),
    fn.pi.args[0]: lambda: PI,
    fn.sign: _named("sign"),
    fn.floor: _named("floor"),
    fn.nat_floor: lambda value: _positive_part(apply("floor", value)),
    fn.nat_ceiling: lambda value: _positive_part(-apply("floor", -value)),
}
_OPERATIONS: dict[Notion, Callable[..., Node]] = {
    **{n: _named(n.name) for n in (ar.ADD, ar.ABS, ar.MIN, ar.MAX, ar.LE, ar.LT, ar.EQ, ar.NE)},
    **{n: _named(n.name) for n in (logic.AND, logic.OR, logic.IF)},
    **{n: _named(n.name[:3]) for n in (ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE, ar.NEGATE, ar.POWER)},
    ar.GE: lambda large, small: apply("le", small, large),
    ar.GT: lambda large, small: apply("lt", small, large),
    ar.INVERSE: lambda value: 1 / value,
    ar.QUOTIENT: _quotient,
    ar.REMAINDER: lambda dividend, divisor: dividend - divisor * _quotient(dividend, divisor),
    linear.norm: _named("abs"),
    logic.NOT: negation,
    logic.IMPLIES: _implies,
    logic.IFF: lambda first, second: apply("and", _implies(first, second), _implies(second, first)),
}


def is_built_in(notion: Notion) -> bool:
    """Whether nodes have it with no record: an operator, a cast or a rounding."""
    return notion in _OPERATIONS or notion in _WITHOUT_RECORD or notion == ar.CAST


class Translator:
    def __init__(self, *, abstracting: bool) -> None:
        self.abstracting = abstracting
        self.unknowns: dict[Term, Node] = {}
        self.domain: list[Node] = []
        self.unrolled = 0
        self._known: dict[tuple[Term, tuple[tuple[str, Node], ...]], Node] = {}

    def problem(self, hypotheses: list[tuple[str, Node]], claim: Node) -> Problem:
        return Problem(tuple(self.unknowns.values()), tuple(self.domain), tuple(hypotheses), claim)

    def node(self, term: Term, indices: Mapping[str, Node] | None = None) -> Node:
        term = bare(term)
        indices = {name: index for name, index in (indices or {}).items() if name in term.free}
        key = term, tuple(indices.items())
        if key not in self._known:
            try:
                self._known[key] = self._translated(term, indices)
            except NotScalar:
                if not self.abstracting or indices or term.sort not in KINDS:
                    raise
                self._known[key] = self._unknown(term, f"?{len(self.unknowns)}")
        return self._known[key]

    def _unknown(self, term: Term, name: str) -> Node:
        unknown = self.unknowns[term] = variable(name, KINDS[term.sort])
        if term.sort in (NAT, NNREAL) or term.is_a(linear.norm):
            self.domain.append(apply("le", 0, unknown))
        return unknown

    def _translated(self, term: Term, indices: Mapping[str, Node]) -> Node:
        if term.sort not in KINDS and (term.sort != PROP or not isinstance(term, App)):
            raise NotScalar
        if isinstance(term, Var):
            return indices.get(term.name) or self._unknown(term, term.name)
        if isinstance(term, Num):
            return constant(term.value)
        if not isinstance(term, App):
            raise NotScalar
        if isinstance(term.head, Definition):
            return self.node(unfolded(term), indices)
        if term.is_a(ar.CAST):
            return self.node(term.arguments[0], indices)
        if term.is_a(fn.SUM, fn.PRODUCT):
            return self._loop(term, indices)
        operation = _OPERATIONS.get(term.head) or node_operation(term.head)
        if operation is None:
            raise NotScalar(f"{term.head} has no record")
        if term.is_a(*ar.COMPARISONS) and term.arguments[0].sort == PROP:
            raise NotScalar
        operands = [self.node(argument, indices) for argument in term.arguments]
        if term.is_a(ar.DIVIDE) and term.sort in (NAT, INT):
            return _quotient(*operands)
        result = operation(*operands)
        return _positive_part(result) if term.is_a(ar.SUBTRACT) and term.sort in (NAT, NNREAL) else result

    def _loop(self, term: App, indices: Mapping[str, Node]) -> Node:
        """A short one of fixed length is written out, so that algebra can see into it."""
        function, is_sum = as_lambda(term.arguments[0]), term.is_a(fn.SUM)
        low, high = (self.node(end, indices) for end in term.arguments[1:])

        def body(index: Node) -> Node:
            return self.node(function.body, {**indices, function.variable.name: index})

        if low.number is not None and high.number is not None:
            length = int(high.number - low.number) + 1
            if length <= _LONGEST_UNROLLED and self.unrolled + length <= _MAX_UNROLLED:
                self.unrolled += max(length, 0)
                terms = [body(low + offset) for offset in range(length)]
                return combined("add", terms, ZERO) if is_sum else combined("mul", terms, ONE)
        taken = {name for index in indices.values() for name in index.free}
        index = variable(next(name for depth in count() if (name := f"#{depth}") not in taken), "int")
        return loop("sum" if is_sum else "product", index, body(index), low, high)
