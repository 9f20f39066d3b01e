"""Numbers that an instance gives as the root of an equation, in sympy's words for that.

`CRootOf(t**3 - t - 1, 0)` is a polynomial's least real root, `nsolve(t*exp(t) - 1, t, 0.567)` the root
that Newton's method finds from there, and `nsolve((f, g), (s, t), (1.2, 3.4))[0]` one coordinate of
a system's. The root is proved to exist, and it remembers its equations, so that they hold exactly.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import sympy
from flint import arb, ctx, fmpq, fmpq_poly

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import Term
from lemmalab.statements.syntax.parsing import parse
from lemmalab.witnesses.domains.instances import ROOT_WORDS
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.evaluation.witness import Witness
from lemmalab.witnesses.numbers.effort import Effort, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity, derived
from lemmalab.witnesses.numbers.zero_test import Root
from lemmalab.witnesses.symbolic.algebra import ratio_of
from lemmalab.witnesses.symbolic.arithmetics.balls import closed_value
from lemmalab.witnesses.symbolic.newton import ball_root, holds_one_root
from lemmalab.witnesses.symbolic.nodes import PROPOSITIONS, Node, variable
from lemmalab.witnesses.symbolic.translation import node_of

_MAX_UNKNOWNS = 12
_FIRST_BITS = 512


@dataclass(frozen=True, eq=False)
class _System:
    """`box` holds exactly one solution."""

    source: str
    terms: tuple[Term, ...]
    unknowns: tuple[Node, ...]
    box: tuple[arb, ...]

    def coordinate(self, position: int) -> Quantity:
        ball = _narrowed(self, ctx.prec)[position]
        return derived(fmpq(0), ball, partial(self.coordinate, position), partial(self._symbol, position))

    def _symbol(self, position: int) -> Root:
        symbol = Root(f"{self.source}[{position}]", real=True)
        symbol.relations = self._relations
        return symbol

    def _relations(self) -> list[sympy.Expr]:
        solution = {unknown.name: self.coordinate(i) for i, unknown in enumerate(self.unknowns)}
        values = map(Scope(Witness(), Effort()).binding(solution).value, self.terms)
        return [value.symbolic() for value in values if value.is_closed_form]


def _proved_box(
    equations: Sequence[Node], unknowns: Sequence[Node], start: Sequence[arb]
) -> list[arb] | None:
    box = ball_root(equations, unknowns, {}, start)
    return box if box is not None and holds_one_root(equations, unknowns, box) else None


@lru_cache(maxsize=256)
def _narrowed(system: _System, bits: int) -> Sequence[arb]:
    if 2 * bits <= _FIRST_BITS:
        return system.box
    with ctx.workprec(2 * bits):
        box = _proved_box([node_of(term) for term in system.terms], system.unknowns, system.box)
    if box is None or not all(old.contains(new) for old, new in zip(system.box, box, strict=True)):
        raise Undecided(f"cannot refine {system.source}")
    return box


def real_roots(polynomial: Node) -> list[tuple[arb, fmpq_poly]] | None:
    """In increasing order and with multiplicity, each with its minimal polynomial."""
    ratio = ratio_of(polynomial)
    if ratio is None or [g.op for g in ratio.generators] != ["var"] or not ratio.denominator.is_constant():
        return None
    terms = ratio.numerator.to_dict()
    dense = fmpq_poly([terms.get((power,), 0) for power in range(ratio.numerator.total_degree() + 1)])
    found = [
        (root.real, factor)
        for factor, multiplicity in dense.factor()[1]
        for root, _ in factor.complex_roots() * multiplicity
        if root.imag.is_zero()
    ]
    return sorted(found, key=lambda pair: pair[0].mid())


def with_roots_named(source: str) -> tuple[str, dict[str, Quantity]]:
    """The text with a name in place of each root, and the values of those names. It is parsed, never run."""
    try:
        pending: list[ast.AST] = [ast.parse(source := source.strip(), mode="eval")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"cannot read the root in {source[:80]!r}") from None
    shortened, values = source, dict[str, Quantity]()
    while pending:
        part = pending.pop()
        call = part.value if isinstance(part, ast.Subscript) else part
        if not (isinstance(call, ast.Call) and getattr(call.func, "id", "") in ROOT_WORDS):
            pending.extend(ast.iter_child_nodes(part))
            continue
        system = _system(_text(source, call), *(tuple(_texts(source, entry)) for entry in call.args))
        position = (
            _index(_text(source, part.slice), len(system.box)) if isinstance(part, ast.Subscript) else 0
        )
        name = f"root_{len(values)}"
        shortened, values[name] = shortened.replace(_text(source, part), name), system.coordinate(position)
    return shortened, values


def _text(source: str, part: ast.AST) -> str:
    return ast.get_source_segment(source, part) or ""


def _texts(source: str, part: Any) -> list[str]:
    return [_text(source, entry) for entry in getattr(part, "elts", [part])]


def _index(text: str, count: int) -> int:
    if text not in map(str, range(count)):
        raise InputError(f"there is no root or coordinate number {text}: there are {count}, counted from 0")
    return int(text)


def _number_node(text: str) -> Node:
    node = node_of(parse(text))
    if node.op in PROPOSITIONS:
        raise InputError(f"{text!r} must be a number: an equation is written as the formula that vanishes")
    return node


@lru_cache(maxsize=256)
def _system(source: str, *arguments: tuple[str, ...]) -> _System:
    sizes = {len(argument) for argument in arguments}
    if len(arguments) != (2 if source.startswith("CRootOf") else 3) or len(sizes) != 1:
        raise InputError(
            "write CRootOf(polynomial, index), or nsolve(formulas, as many unknowns, their values)"
        )
    if not 1 <= len(arguments[0]) <= _MAX_UNKNOWNS:
        raise InputError(f"nsolve takes from 1 to {_MAX_UNKNOWNS} equations")
    with ctx.workprec(_FIRST_BITS):
        texts, names, start = _root_of_polynomial(*arguments) if len(arguments) == 2 else _guessed(*arguments)
        equations, unknowns = [_number_node(text) for text in texts], tuple(map(variable, names))
        if frozenset[str]().union(*(equation.free for equation in equations)) != set(names):
            raise InputError(f"the variables of {source} must be just its unknowns")
        box = _proved_box(equations, unknowns, start)
    if box is None:
        raise InputError(f"cannot prove that {source} has a simple root there")
    return _System(source, tuple(map(parse, texts)), unknowns, tuple(box))


def _guessed(
    texts: Sequence[str], names: Sequence[str], guesses: Sequence[str]
) -> tuple[Sequence[str], Sequence[str], list[arb]]:
    start = [_number_node(guess) for guess in guesses]
    if any(guess.free for guess in start):
        raise InputError("nsolve starts from numbers")
    return texts, names, [closed_value(guess) for guess in start]


def _root_of_polynomial(texts: Sequence[str], index: Sequence[str]) -> tuple[list[str], list[str], list[arb]]:
    roots = real_roots(_number_node(texts[0]))
    if roots is None:
        raise InputError(
            f"{texts[0]!r} is no polynomial in one variable, with rational coefficients and low degree"
        )
    root, minimal = roots[_index(index[0], len(roots))]
    return [minimal.str(var="t")], ["t"], [root]
