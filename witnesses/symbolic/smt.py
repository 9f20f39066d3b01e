"""Ask z3 whether propositions can hold together.

Polynomials, quotients, roots and floors are stated exactly, with Lean's junk values. Any other
function becomes an unknown about which only a few true facts are given. So "no" is a proof, while
a model with such an unknown is only a candidate.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import z3
from flint import arb, ctx

from lemmalab.witnesses.symbolic.algebra import polynomial_in
from lemmalab.witnesses.symbolic.arithmetics.balls import ball_of
from lemmalab.witnesses.symbolic.arithmetics.intervals import Intervals, range_of
from lemmalab.witnesses.symbolic.nodes import (
    LOOPS,
    QUANTIFIERS,
    Node,
    constant,
    schedule,
    steps,
    variable,
    variables_in,
)
from lemmalab.witnesses.symbolic.recognition import RECOGNITION_BITS, recognised
from lemmalab.witnesses.symbolic.records import ScalarFunction, Stretch, library_records, record_named
from lemmalab.witnesses.symbolic.translation import instantiated, nodes_at

_MAX_NODES = 500
_MAX_DEGREE = 12
_MAX_ROOT = 4
_MAX_BITS = 400
_MAX_PAIRED = 6
_WORK_FOR_PORTFOLIO = 50_000
"""z3's portfolio of methods takes longer to set up than its decision procedure takes on a small question."""
_BACKSTOP_MILLISECONDS = 3000
"""z3 counts its own work, but not in every routine."""


class Answer(NamedTuple):
    """A model gives each variable's value, and an equation that pins it exactly."""

    is_impossible: bool = False
    point: dict[str, float] | None = None
    equations: tuple[Node, ...] = ()
    is_solution: bool = False
    """Whether the model is more than a candidate, as everything was stated exactly."""


def ask(claims: Sequence[Node], work: int) -> Answer:
    """Whole variables are first taken for real ones, where z3 has a decision procedure."""
    nodes = schedule(claims, lambda node: node.op in LOOPS)
    if len(nodes) > _MAX_NODES:
        return Answer()
    has_wholes = any(node.op == "floor" or (node.op == "var" and node.whole) for node in nodes)
    answer = _Encoding(nodes, relaxed=True).answer(claims, work // (1 + has_wholes))
    if answer.is_impossible or not has_wholes:
        return answer
    return _Encoding(nodes, relaxed=False).answer(claims, work // 2)


def ask_quantified(claim: Node, work: int) -> bool | None:
    """The truth of a closed proposition of polynomial pieces, whatever its quantifiers. Else None."""
    nodes, context = schedule([claim], into_loops=True), z3.Context()
    terms: dict[Node, Any] = {}
    for node in nodes[:_MAX_NODES]:
        terms[node] = _without_unknowns(node, [terms[arg] for arg in node.args], context)
        if terms[node] is None:
            return None
    if claim not in terms:
        return None
    solver = z3.Solver(ctx=context)
    solver.set(rlimit=work, timeout=_BACKSTOP_MILLISECONDS // 3)
    solver.add(terms[claim])
    outcome = solver.check()
    return None if outcome == z3.unknown else bool(outcome == z3.sat)


def _without_unknowns(node: Node, operands: list[Any], context: Any) -> Any:
    """Under a quantifier, no new unknown can stand for a value."""
    if node.number is not None:
        is_short = max(map(int.bit_length, node.number.as_integer_ratio())) <= _MAX_BITS
        return (z3.IntVal if node.whole else z3.RealVal)(str(node.number), context) if is_short else None
    if node.op == "var":
        return (z3.Int if node.whole else z3.Real)(node.name, context)
    if node.op in QUANTIFIERS:
        bound, body = operands
        in_range = bound >= 0 if node.args[0].kind == "nat" else z3.BoolVal(True, context)
        if node.op == "forall":
            return z3.ForAll([bound], z3.Implies(in_range, body))
        return z3.Exists([bound], z3.And(in_range, body))
    if node.op == "div":
        dividend, divisor = (z3.ToReal(x) if x.is_int() else x for x in operands)
        return z3.If(divisor == 0, 0, dividend / divisor)
    if node.op == "floor":
        return z3.ToInt(operands[0])
    if node.op == "pow" and node.args[1].number in range(1, _MAX_DEGREE + 1):
        return math.prod([operands[0]] * int(node.args[1].number or 0))
    return _EXACT[node.op](*operands) if node.op in _EXACT else None


def _size(x: Any) -> Any:
    return z3.If(x >= 0, x, -x)


_EXACT: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "neg": lambda a: -a,
    "abs": _size,
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a <= b, b, a),
    "sign": lambda a: z3.If(a > 0, 1, z3.If(a < 0, -1, 0, a.ctx)),
    "le": lambda a, b: a <= b,
    "lt": lambda a, b: a < b,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "and": z3.And,
    "or": z3.Or,
    "if": z3.If,
}
_FACTS: dict[str, Callable[..., list[Any]]] = {
    "div": lambda y, a, b: [z3.If(b == 0, y == 0, y * b == a)],
    "floor": lambda y, x: [y <= x, x < y + 1],
    "pow": lambda y, x, p: [
        z3.Implies(x > 0, y > 0),
        z3.Implies(z3.Or(p == 0, x == 1), y == 1),
        z3.Implies(z3.And(x == 0, p != 0), y == 0),
        z3.Implies(z3.And(x >= 0, p >= 1), y >= 1 + p * (x - 1)),
        z3.Implies(z3.And(x >= 0, 0 <= p, p <= 1), y <= 1 + p * (x - 1)),
        z3.Implies(z3.And(x > 0, (x - 1) * p >= 0), y >= 1),
        z3.Implies(z3.And(x > 0, (x - 1) * p <= 0), y <= 1),
    ],
}


def _inside(stretch: Stretch, *points: Any) -> list[Any]:
    low, high = stretch
    above = [] if low is None else [x > z3.RealVal(str(low), x.ctx) for x in points]
    return above + ([] if high is None else [x < z3.RealVal(str(high), x.ctx) for x in points])


def _ordered_alike(sign: int, x: Any, u: Any, y: Any, v: Any, premises: list[Any]) -> Any:
    """x and u compare as y and v do, or for the sign −1 the other way round."""
    alike = z3.And((x < u) == (y < v if sign > 0 else v < y), (x == u) == (y == v))
    return z3.Implies(z3.And(*premises), alike) if premises else alike


@cache
def _has_paired_facts(record: ScalarFunction) -> bool:
    is_partner = any(record.notion in other.identities for other in library_records())
    return bool(record.stretches or record.identities or record.chords) or is_partner


def _placeholders(count: int) -> list[Node]:
    return [variable(f"~operand {place}") for place in range(count)]


class _Encoding:
    def __init__(self, nodes: Sequence[Node], *, relaxed: bool) -> None:
        # A context of its own, so that no earlier question changes the answer.
        self.context, self.relaxed = z3.Context(), relaxed
        self.terms: dict[Node, Any] = {}
        self.degrees: defaultdict[Node, int] = defaultdict(lambda: 1)
        self.facts: list[Any] = []
        self.is_exact = True
        for node in nodes:
            self.terms[node] = self._term(node)
        records = ((node, record_named(node.op)) for node in nodes)
        functions = [(node, record) for node, record in records if record and _has_paired_facts(record)]
        for first, second in combinations(functions[:_MAX_PAIRED], 2):
            self.facts += self._paired_facts(*first, *second)

    def _paired_facts(self, first: Node, f: ScalarFunction, second: Node, g: ScalarFunction) -> list[Any]:
        """About y = f(x) and v = g(u)."""
        if f.notion is g.undoes or f.notion in g.identities:
            first, f, second, g = second, g, first, f
        x, y, u, v = (self.terms[node] for node in (first.args[0], first, second.args[0], second))
        if f is g:
            orders = [_ordered_alike(sign, x, u, y, v, _inside(where, x, u)) for sign, where in f.stretches]
            chords = instantiated(f.chords, *_placeholders(4)) if f.chords else ()
            return orders + self._stated(chords, [y, x, v, u])
        if g.notion is f.undoes:
            return [_ordered_alike(sign, u, y, v, x, _inside(where, x)) for sign, where in f.stretches]
        if g.notion in f.identities and first.args == second.args:
            return self._stated(instantiated(f.identities[g.notion], *_placeholders(2)), [y, v])
        return []

    def _recorded_facts(self, record: ScalarFunction, value: Any, operands: list[Any]) -> list[Any]:
        if record.facts is not None:
            facts = nodes_at(record, "facts", *_placeholders(1 + len(operands)))
            return self._stated(facts, [value, *operands])
        ends = zip(range_of(record), (1, -1), strict=True)
        return [sign * (value - self._number(Fraction(end))) >= 0 for end, sign in ends if math.isfinite(end)]

    def _stated(self, facts: Sequence[Node], operands: list[Any]) -> list[Any]:
        """Propositions about placeholders, with these operands for them. Only polynomial ones are kept."""
        terms = dict(zip(_placeholders(len(operands)), operands, strict=True))
        for node in steps(*facts):
            parts, last = [terms.get(arg) for arg in node.args], node.args[-1].number if node.args else None
            if node.number is not None:
                terms[node] = self._number(node.number)
            elif any(part is None for part in parts):
                continue
            elif node.op in _EXACT:
                terms[node] = _EXACT[node.op](*parts)
            elif node.op == "div" and last:
                terms[node] = terms[node.args[0]] * self._number(1 / last)
            elif node.op == "pow" and last and last in range(1, _MAX_DEGREE + 1):
                terms[node] = math.prod([terms[node.args[0]]] * int(last))
        return [terms[fact] for fact in facts if fact in terms]

    def _number(self, number: Fraction, whole: bool = False) -> Any:
        return (z3.IntVal if whole and not self.relaxed else z3.RealVal)(str(number), self.context)

    def _unknown(self, whole: bool) -> Any:
        name = f"y{len(self.terms)}_{len(self.facts)}"
        unknown = (z3.Int if whole and not self.relaxed else z3.Real)(name, self.context)
        if whole and self.relaxed:
            self.facts.append(z3.Or(unknown <= -1, unknown == 0, unknown >= 1))
        return unknown

    def _term(self, node: Node) -> Any:
        if node.number is not None and max(map(int.bit_length, node.number.as_integer_ratio())) <= _MAX_BITS:
            self.degrees[node] = 0
            return self._number(node.number, node.whole)
        operands = [] if node.op in LOOPS else [self.terms[arg] for arg in node.args]
        exact = self._exact(node, operands) if operands else None
        if exact is not None:
            return exact
        unknown = self._unknown(node.whole)
        record = record_named(node.op)
        is_defined = record is not None and record.facts_define
        self.is_exact &= (is_defined or node.op in ("var", "div", "floor")) and not (
            node.whole and self.relaxed
        )
        self.facts += _FACTS[node.op](unknown, *operands) if node.op in _FACTS else []
        self.facts += [] if record is None else self._recorded_facts(record, unknown, operands)
        if not node.free and not is_defined:
            ends = zip(Intervals({}).value(node), (1, -1), strict=True)
            usable = [(end, sign) for end, sign in ends if end == 0 or 1e-100 < abs(end) < 1e100]
            self.facts += [sign * (unknown - self._number(Fraction(end))) >= 0 for end, sign in usable]
        return unknown

    def _exact(self, node: Node, operands: list[Any]) -> Any:
        degrees, last = [self.degrees[arg] for arg in node.args], node.args[-1].number
        if node.op == "pow":
            return None if last is None else self._power(node, operands[0], last)
        self.degrees[node] = sum(degrees) if node.op == "mul" else max(degrees)
        if node.op == "div" and last and not degrees[1]:
            return operands[0] * self._number(1 / last)
        if node.op == "lt" and all(arg.whole for arg in node.args):
            return operands[0] + 1 <= operands[1]
        if node.op in _EXACT and self.degrees[node] <= _MAX_DEGREE:
            return _EXACT[node.op](*operands)
        self.degrees[node] = 1
        return None

    def _power(self, node: Node, base: Any, exponent: Fraction) -> Any:
        times, degree = abs(exponent.numerator), self.degrees[node.args[0]]
        if not 0 < times * max(degree, 1) <= _MAX_DEGREE or exponent.denominator > _MAX_ROOT:
            return None
        if exponent == times:
            self.degrees[node] = times * degree
            return math.prod([base] * times)
        value = self._unknown(False)
        raised, power = math.prod([value] * exponent.denominator), math.prod([base] * times)
        relation = z3.If(base == 0, value == 0, raised == power if exponent > 0 else raised * power == 1)
        is_whole = exponent.denominator == 1
        self.is_exact &= is_whole
        self.facts.append(relation if is_whole else z3.Implies(base >= 0, z3.And(value >= 0, relation)))
        return value

    def _solvers(self, work: int) -> Iterator[Any]:
        if not self.relaxed:
            yield z3.SimpleSolver(self.context)
            return
        yield z3.Tactic("qfnra-nlsat", self.context).solver()
        if work >= _WORK_FOR_PORTFOLIO:
            yield z3.SolverFor("QF_NRA", self.context)

    def answer(self, claims: Sequence[Node], work: int) -> Answer:
        for solver in self._solvers(work):
            solver.set(rlimit=max(work, 1), timeout=_BACKSTOP_MILLISECONDS)
            solver.add(*self.facts, *(self.terms[claim] for claim in claims))
            if (outcome := solver.check()) != z3.unknown:
                break
        if outcome != z3.sat:
            return Answer(outcome == z3.unsat)
        model = solver.model()
        values = {n: model.eval(self.terms[n], True) for n in variables_in(*claims) if n in self.terms}
        point = {node.name: float(ball_of(_fraction(value))) for node, value in values.items()}
        equations = tuple(_pinning(node, value) for node, value in values.items())
        return Answer(False, point, equations, self.is_exact)


def _fraction(value: Any) -> Fraction:
    return Fraction((value.approx(180) if z3.is_algebraic_value(value) else value).as_string())


def _pinning(unknown: Node, value: Any) -> Node:
    if not z3.is_algebraic_value(value):
        return unknown - constant(_fraction(value))
    with ctx.workprec(RECOGNITION_BITS):
        form = recognised(ball_of(_fraction(value)) + arb(0, 1e-160))
    return polynomial_in(unknown, [_fraction(c) for c in value.poly()]) if form is None else unknown - form
