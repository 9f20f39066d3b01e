"""Arithmetic on scalars: exact where they are rational, and else on nodes. Division by 0 gives 0."""

import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from lemmalab.witnesses.grounding.propositions import Prop, certain, deny, likely, reasons, unknown
from lemmalab.witnesses.grounding.run import ESTIMATE, NeedsValue, current
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES
from lemmalab.witnesses.symbolic.arithmetics.quantities import quantity_of, truth_of
from lemmalab.witnesses.symbolic.nodes import Node, apply, constant
from lemmalab.witnesses.symbolic.sympy_forms import node_of_sympy
from lemmalab.witnesses.symbolic.translation import NotScalar

Rational: TypeAlias = int | Fraction
Scalar: TypeAlias = int | Fraction | Node

TIE = "a tie within tiny errors"
MAX_BITS = 400_000
"""Of an exact number. One product of this size takes some milliseconds."""
_MAX_DENOMINATOR_BITS = 20_000
"""Fractions are far slower than whole numbers, as each step takes a gcd."""


def plain(value: Scalar) -> Scalar:
    """A rational as an int or Fraction, however it was held."""
    number = value.number if isinstance(value, Node) else value
    if number is None:
        return value
    return number.numerator if number.denominator == 1 else number


def operation(op: str, *operands: Scalar) -> Scalar:
    """Any operation of nodes, such as exp or floor."""
    return settled(apply(op, *operands))


def settled(node: Node) -> Scalar:
    """A whole number that depends on no unknown is worked out at once, as it may be an index."""
    if node.number is None and node.whole and current().is_closed(node):
        value = quantity(node)
        return int(value) if value.is_exact else node
    return plain(node)


def quantity(value: Scalar) -> Quantity:
    if not isinstance(value, Node):
        return Quantity.of(value)
    run = current()
    if not run.is_closed(value):
        raise NeedsValue(value.free)
    found = quantity_of(value, run.enclosures, run.spend_on_terms)
    if ESTIMATE in found.origin.methods:
        raise Undecided(f"a value is needed, and there is only {ESTIMATE}")
    run.note(found.origin)
    return found


def scalar_of(value: Quantity) -> Scalar:
    """A closed form stays one, so that algebra can decide its ties."""
    current().note(value.origin)
    if value.is_exact:
        return plain(value.fraction)
    try:
        found = node_of_sympy(value.symbolic())
    except (Undecided, NotScalar, *SYMPY_FAILURES):
        return current().enclosing(value)
    # A root with no closed form is a symbol to sympy.
    return current().enclosing(value) if found.free else plain(found)


def rational(value: Scalar) -> Rational:
    """For a meaning that works on exact numbers only."""
    if not isinstance(value, Node):
        return value
    found = quantity(value)
    if not found.is_exact:
        raise NoMethod("an irrational number stands where only rational ones can be handled")
    return found.fraction


def whole(value: Scalar) -> int:
    return value if type(value) is int else int(rational(value))


def split_offset(value: Scalar) -> tuple[Scalar, Rational]:
    """As the sum of a node, or 0, and a rational."""
    if not isinstance(value, Node):
        return 0, value
    if value.op == "add" and (offset := value.args[1].number) is not None:
        return value.args[0], offset.numerator if offset.denominator == 1 else offset
    return value, 0


def least(value: Scalar) -> Rational | None:
    """A lower bound that its form shows at a glance."""
    if not isinstance(value, Node) or value.number is not None:
        return rational(plain(value))
    if value.op in ("add", "mul") and value.whole:
        first, second = map(least, value.args)
        if first is not None and second is not None and (value.op == "add" or min(first, second) >= 0):
            return first + second if value.op == "add" else first * second
    return 0 if value.kind == "nat" or value.op in ("sqrt", "abs") else None


def add(first: Scalar, second: Scalar) -> Scalar:
    """Rational terms gather at the end, so that the index (m + 2) + 1 is m + 3."""
    if not isinstance(first, Node):
        if not isinstance(second, Node):
            return first + second
        first, second = second, first
    if isinstance(second, Node):
        return plain(first + second)
    rest, offset = split_offset(first)
    return plain(apply("add", rest, offset + second))


def subtract(first: Scalar, second: Scalar) -> Scalar:
    if not isinstance(second, Node):
        return add(first, -second)
    (rest, offset), (other, other_offset) = split_offset(first), split_offset(second)
    return offset - other_offset if rest is other else plain(first - second)


def negate(value: Scalar) -> Scalar:
    return plain(-value)


def multiply(first: Scalar, second: Scalar) -> Scalar:
    if isinstance(first, Node) or isinstance(second, Node):
        return power(first, 2) if first is second else plain(first * second)
    return _bounded(first * second)


def _bounded(value: Rational) -> Rational:
    if value.numerator.bit_length() > MAX_BITS or value.denominator.bit_length() > _MAX_DENOMINATOR_BITS:
        raise NoMethod("an exact number grew too long")
    return value


def divide(dividend: Scalar, divisor: Scalar) -> Scalar:
    if not isinstance(divisor, Node) and not divisor:
        current().junk("x/0 = 0")
        return 0
    if isinstance(dividend, Node) or isinstance(divisor, Node):
        return 0 if dividend == 0 else operation("div", dividend, divisor)
    return plain(_bounded(Fraction(dividend) / divisor))


def quotient(dividend: Scalar, divisor: Scalar) -> Scalar:
    """Lean's division on ℤ, which leaves a remainder that is never negative."""
    size = absolute(divisor)
    if isinstance(dividend, Node) or isinstance(size, Node) or not size:
        return multiply(operation("floor", divide(dividend, size)), 1 if size is divisor else sign(divisor))
    return dividend // size if divisor == size else -(dividend // size)


def _residue(value: Node, modulus: int) -> int | None:
    """Of a whole number that is too long to write out, such as a tower of powers."""
    if value.number is not None:
        return int(value.number) % modulus if value.number.denominator == 1 else None
    if value.op == "pow":
        base, times = _residue(value.args[0], modulus), value.args[1].number
        is_natural = times is not None and times.denominator == 1 and times >= 0
        return pow(base, int(times or 0), modulus) if base is not None and is_natural else None
    parts = [_residue(part, modulus) for part in value.args] if value.op in ("add", "sub", "mul") else [None]
    return None if None in parts else int(getattr(operator, value.op)(*parts) % modulus)


def remainder(dividend: Scalar, divisor: Scalar) -> Scalar:
    is_long = isinstance(dividend, Node) and not dividend.free and isinstance(divisor, int) and divisor
    if is_long and (residue := _residue(constant(dividend), abs(whole(divisor)))) is not None:
        return residue
    if isinstance(dividend, Node) or isinstance(divisor, Node):
        return subtract(dividend, multiply(divisor, quotient(dividend, divisor)))
    return dividend % max(divisor, -divisor) if divisor else dividend


def power(base: Scalar, exponent: Scalar) -> Scalar:
    """`Real.rpow`, which agrees with the natural and integer powers."""
    if isinstance(exponent, Node) or exponent.denominator != 1:
        if not isinstance(base, Node) and (base == 1 or (base == 0 and (least(exponent) or 0) > 0)):
            return base
        return operation("pow", base, exponent)
    times = int(exponent)
    if times == 0:
        return 1
    if isinstance(base, Node):
        if times % 2 == 0 and (_is_exact_root(base) or base.op == "abs"):
            return power(plain(base.args[0]), times if base.op == "abs" else times // 2)
        return plain(base**times)
    limit = MAX_BITS if base.denominator == 1 and times > 0 else _MAX_DENOMINATOR_BITS
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(times) > limit:
        return apply("pow", base, times)
    return plain(base**times) if times > 0 else divide(1, base**-times)


def root(square: Scalar) -> Scalar:
    """The square root of what cannot be negative, such as a sum of squares."""
    found = operation("sqrt", square)
    if isinstance(found, Node):
        current().exact_roots.add(found)
    return found


def _is_exact_root(value: Node) -> bool:
    return value.op == "sqrt" and value in current().exact_roots


def absolute(value: Scalar) -> Scalar:
    if not isinstance(value, Node):
        return -value if value < 0 else value
    return value if _is_nonnegative(value) else operation("abs", value)


def _is_nonnegative(value: Scalar) -> bool:
    bound = least(value)
    return bound is not None and bound >= 0


def sign(value: Scalar) -> Scalar:
    return operation("sign", value) if isinstance(value, Node) else (value > 0) - (value < 0)


def maximum(first: Scalar, second: Scalar) -> Scalar:
    order = _order_at_a_glance(first, second)
    return operation("max", first, second) if order is None else second if order else first


def minimum(first: Scalar, second: Scalar) -> Scalar:
    order = _order_at_a_glance(first, second)
    return operation("min", first, second) if order is None else first if order else second


def _order_at_a_glance(first: Scalar, second: Scalar) -> bool | None:
    """True if first ≤ second, False if second ≤ first."""
    if not isinstance(first, Node):
        bound = least(second)
        return None if bound is None or (bound < first and isinstance(second, Node)) else first <= bound
    if not isinstance(second, Node) and _order_at_a_glance(second, first):
        return False
    return True if first is second else None


def total(terms: Iterable[Scalar]) -> Scalar:
    return reduce(add, terms, plain(0))


def largest(values: Iterable[Scalar]) -> Scalar:
    """Of values that are not negative, and 0 if there are none."""
    return reduce(maximum, values, plain(0))


def product(factors: Iterable[Scalar]) -> Scalar:
    return reduce(multiply, factors, plain(1))


def choose(condition: Prop, then: Scalar, otherwise: Scalar) -> Scalar:
    if not isinstance(condition, Node) or current().is_closed(condition):
        return then if certain(condition) else otherwise
    if then == otherwise:
        return then
    if reasons(condition):
        # Branches on two different propositions would become one node, and so pass for equal.
        raise NeedsValue(condition.free)
    return apply("if", condition, then, otherwise)


def at_most(first: Scalar, second: Scalar) -> Prop:
    if isinstance(first, Node) or isinstance(second, Node):
        return _compared("le", first, second)
    return first <= second


def below(first: Scalar, second: Scalar) -> Prop:
    if isinstance(first, Node) or isinstance(second, Node):
        return _compared("lt", first, second)
    return first < second


def equal(first: Scalar, second: Scalar) -> Prop:
    if isinstance(first, Node) or isinstance(second, Node):
        return _compared("eq", first, second)
    return first == second


def _compared(relation: str, first: Scalar, second: Scalar) -> Prop:
    if (sure := _compared_at_a_glance(relation, first, second)) is not None:
        return sure
    claim, run = apply(relation, *_unrooted(first, second)), current()
    if not run.is_closed(claim):
        return claim
    truth = truth_of(claim, run.enclosures, run.spend_on_terms)
    run.note(truth.origin)
    if ESTIMATE in truth.origin.methods:
        holds = truth.holds is not False and (truth.holds or relation != "lt")
        return likely(ESTIMATE) if holds else deny(likely(ESTIMATE))
    if truth.holds is not None:
        return truth.holds
    return likely(TIE) if truth.likely else unknown("the errors were too wide")


def _compared_at_a_glance(relation: str, first: Scalar, second: Scalar) -> bool | None:
    (rest, offset), (other, other_offset) = split_offset(first), split_offset(second)
    if rest is other:
        return {"le": offset <= other_offset, "lt": offset < other_offset}.get(
            relation, offset == other_offset
        )
    if not isinstance(first, Node) and (bound := least(second)) is not None:
        return relation != "eq" if first < bound else True if first == bound and relation == "le" else None
    if not isinstance(second, Node) and (bound := least(first)) is not None:
        return False if second < bound or (second == bound and relation == "lt") else None
    return None


def _unrooted(*sides: Scalar) -> list[Any]:
    """Norms are compared by their squares, which keeps the claim a polynomial one."""
    if all(_is_exact_root(side) if isinstance(side, Node) else side >= 0 for side in sides):
        return [power(side, 2) for side in sides]
    return list(map(constant, sides))
