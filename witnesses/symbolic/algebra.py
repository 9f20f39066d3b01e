"""Nodes as quotients of polynomials, and their derivatives.

Whatever is no field operation, such as exp(x), counts as one more indeterminate. Cancelling forgets
that x/0 = 0, so a result equals its node only where no divisor vanishes.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from lemmalab.witnesses.numbers.quantity import as_fraction
from lemmalab.witnesses.symbolic.nodes import (
    LOOPS,
    ONE,
    PROPOSITIONS,
    ZERO,
    Node,
    apply,
    combined,
    constant,
    index_of,
    loop,
    schedule,
)
from lemmalab.witnesses.symbolic.records import required_record
from lemmalab.witnesses.symbolic.translation import node_at

Polynomial: TypeAlias = Any

_MAX_DEGREE = 48
_MAX_TERMS = 400
_MAX_GENERATORS = 40
_MAX_COEFFICIENT_BITS = 4000


class _TooLarge(Exception):
    """Too large for algebra."""


class Ratio(NamedTuple):
    numerator: Polynomial
    denominator: Polynomial
    generators: tuple[Node, ...]

    def node(self, polynomial: Polynomial) -> Node:
        added, taken = list[Node](), list[Node]()
        for powers, coefficient in polynomial.terms():
            monomial = combined(
                "mul", (g ** int(k) for g, k in zip(self.generators, powers, strict=False) if k), ONE
            )
            (added if coefficient > 0 else taken).append(abs(as_fraction(coefficient)) * monomial)
        return combined("add", added, ZERO) - combined("add", taken, ZERO)

    def coefficients(self, polynomial: Polynomial, position: int) -> dict[int, Node]:
        """By power of one generator, leaving out those that vanish."""
        groups: dict[int, dict[tuple[int, ...], fmpq]] = {}
        for powers, coefficient in polynomial.terms():
            rest = (*powers[:position], 0, *powers[position + 1 :])
            groups.setdefault(int(powers[position]), {})[rest] = coefficient
        return {power: self.node(polynomial.context().from_dict(terms)) for power, terms in groups.items()}

    def present(self, polynomial: Polynomial) -> list[tuple[int, Node]]:
        """The generators that occur in it, with their positions."""
        return [(i, g) for i, g in enumerate(self.generators) if polynomial.degrees()[i] > 0]

    def factored(self) -> Node:
        return self._factored(self.numerator) / self._factored(self.denominator)

    def _factored(self, polynomial: Polynomial) -> Node:
        content, factors = polynomial.factor()
        powers = (self.node(factor) ** int(power) for factor, power in factors)
        return combined("mul", powers, ONE) * as_fraction(content)


def polynomial_in(unknown: Node, coefficients: Sequence[int | Fraction]) -> Node:
    """From its coefficients, the constant one first."""
    total = ZERO
    for power, coefficient in reversed(list(enumerate(coefficients))):
        term = abs(Fraction(coefficient)) * (unknown**power if power else ONE)
        total = total + term if coefficient > 0 else total - term
    return total


def whole_exponent(node: Node) -> int | None:
    exponent = node.args[1].number if node.op == "pow" else None
    return int(exponent) if exponent is not None and exponent.denominator == 1 else None


def _is_generator(node: Node) -> bool:
    if node.op == "pow":
        return not 0 < abs(whole_exponent(node) or 0) <= _MAX_DEGREE
    return node.op not in ("const", "add", "sub", "mul", "div", "neg")


@lru_cache(maxsize=2048)
def ratio_of(root: Node) -> Ratio | None:
    """In lowest terms, or None if it is too large."""
    nodes = schedule([root], _is_generator)
    generators = tuple(filter(_is_generator, nodes))
    if len(generators) > _MAX_GENERATORS:
        return None
    ring = fmpq_mpoly_ctx.get(("g", max(1, len(generators))))
    one = ring.constant(1)
    values = {node: (generator, one) for node, generator in zip(generators, ring.gens(), strict=False)}
    try:
        for node in nodes:
            if node.number is not None:
                values[node] = _reduced(ring.constant(fmpq(*node.number.as_integer_ratio())), one)
            elif node not in values:
                values[node] = _reduced(
                    *_field_operation(node, *values[node.args[0]], *values[node.args[-1]])
                )
    except _TooLarge:
        return None
    return Ratio(*values[root], generators)


def _field_operation(
    node: Node, a: Polynomial, b: Polynomial, c: Polynomial, d: Polynomial
) -> tuple[Any, Any]:
    """On a/b and c/d."""
    if node.op in ("add", "sub"):
        return a * d + (c if node.op == "add" else -c) * b, b * d
    if node.op in ("mul", "div"):
        return (a * c, b * d) if node.op == "mul" else (a * d, b * c)
    if node.op == "neg":
        return -a, b
    exponent = whole_exponent(node) or 0
    if math.comb(max(len(a), len(b)) + abs(exponent) - 1, abs(exponent)) > 50 * _MAX_TERMS:
        raise _TooLarge
    return (a**exponent, b**exponent) if exponent > 0 else (b**-exponent, a**-exponent)


def _reduced(numerator: Polynomial, denominator: Polynomial) -> tuple[Polynomial, Polynomial]:
    if denominator.is_zero():
        return denominator, denominator + 1
    for part in (numerator, denominator):
        if len(part) > _MAX_TERMS or part.total_degree() > _MAX_DEGREE:
            raise _TooLarge
        if any(coefficient.height_bits() > _MAX_COEFFICIENT_BITS for coefficient in part.coeffs()):
            raise _TooLarge
    if denominator.is_one():
        return numerator, denominator
    common = denominator if denominator.is_constant() else numerator.gcd(denominator)
    return numerator / common, denominator / common


def linear_parts(node: Node, unknown: Node) -> tuple[Node, Node] | None:
    """The slope and the offset, if the node is slope·unknown + offset."""
    ratio = ratio_of(node)
    if ratio is None or [g for g in ratio.generators if unknown.name in g.free] != [unknown]:
        return None
    position = ratio.generators.index(unknown)
    if ratio.numerator.degrees()[position] != 1 or ratio.denominator.degrees()[position]:
        return None
    parts, divisor = ratio.coefficients(ratio.numerator, position), ratio.node(ratio.denominator)
    return parts[1] / divisor, parts.get(0, ZERO) / divisor


@lru_cache(maxsize=2048)
def derivative(root: Node, name: str) -> Node:
    """Right wherever every operation on the way is smooth. Raises `MissingField` if a record gives none."""
    slopes: dict[Node, Node] = {}
    for node in schedule([root], lambda node: name not in node.free, into_loops=True):
        if name not in node.free or node.op == "var":
            slopes[node] = ONE if name in node.free else ZERO
        else:
            slopes[node] = chain_rule(node, [slopes[arg] for arg in node.args])
    return slopes[root]


def chain_rule(node: Node, slopes: Sequence[Node]) -> Node:
    first, last = node.args[0], node.args[-1]
    if node.op in ("floor", "sign", *PROPOSITIONS):
        return ZERO
    if node.op in ("neg", "abs"):
        return (constant(-1) if node.op == "neg" else apply("sign", first)) * slopes[0]
    if node.op in ("add", "sub"):
        return apply(node.op, *slopes)
    if node.op == "mul":
        return slopes[0] * last + first * slopes[1]
    if node.op == "div":
        return slopes[0] / last if slopes[1] is ZERO else (slopes[0] * last - first * slopes[1]) / last**2
    if node.op == "pow":
        if slopes[1] is ZERO and last.number is not None:
            return last * first ** (last - 1) * slopes[0]
        return node * (
            slopes[1] * apply("log", first) + (ZERO if slopes[0] is ZERO else last * slopes[0] / first)
        )
    if node.op in ("min", "max"):
        return apply("if", apply("le", first, last), *(slopes if node.op == "min" else reversed(slopes)))
    if node.op == "if":
        return apply("if", first, *slopes[1:])
    if node.op in LOOPS:
        body = slopes[0] if node.op == "sum" else slopes[0] / first
        total = loop("sum", index_of(node), body, *node.args[1:])
        return total if node.op == "sum" else node * total
    record = required_record(node.op)
    # A function with whole values is constant wherever it is smooth.
    if node.whole or all(slope is ZERO for slope in slopes):
        return ZERO
    return node_at(record, "derivative", first) * slopes[0]
