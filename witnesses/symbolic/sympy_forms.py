"""Nodes as ordinary sympy and back: `sympy_of(node)` and `node_of_sympy(expression)`.

The two agree wherever no junk value is met. sympy has none: its x/x is 1, and its log(−1) is complex.
Each raises `NotScalar`, with the name of what has no counterpart.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import sympy

from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import Var
from lemmalab.statements.syntax.formula_functions import called, is_function_name
from lemmalab.statements.syntax.lowering import power, symbol
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    FALSE,
    LOOPS,
    ONE,
    PI,
    TRUE,
    ZERO,
    Kind,
    Node,
    apply,
    combined,
    constant,
    index_of,
    loop,
    negation,
    schedule,
    substituted,
    variable,
)
from lemmalab.witnesses.symbolic.records import called_in, record_named
from lemmalab.witnesses.symbolic.translation import NotScalar, Translator, record_operation

_SORTS = {"real": REAL, "int": INT, "nat": NAT}
_IN_SYMPY: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg")},
    **{op: getattr(sympy, op.capitalize()) for op in (*COMPARISONS, "and", "or", "abs", "min", "max")},
    "div": operator.truediv,
    "pow": power,
    "floor": sympy.floor,
    "sign": sympy.sign,
    "pi": lambda: sympy.pi,
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
}


def _step(x: Node, at_zero: Node) -> Node:
    return apply("if", apply("eq", x, 0), at_zero, (apply("sign", x) + 1) / 2)


_CONSTANTS = {sympy.pi: PI, sympy.true: TRUE, sympy.false: FALSE}
_ON_NODES: dict[Any, Callable[..., Node]] = {
    sympy.Add: lambda *terms: combined("add", terms, ZERO),
    sympy.And: lambda *parts: combined("and", parts, TRUE),
    sympy.Or: lambda *parts: combined("or", parts, FALSE),
    sympy.Min: lambda *parts: combined("min", parts, ZERO),
    sympy.Max: lambda *parts: combined("max", parts, ZERO),
    sympy.Not: negation,
    sympy.Implies: lambda *parts: apply("or", negation(parts[0]), parts[1]),
    **{getattr(sympy, op.capitalize()): partial(apply, op) for op in COMPARISONS},
    sympy.Ge: lambda *sides: apply("le", *reversed(sides)),
    sympy.Gt: lambda *sides: apply("lt", *reversed(sides)),
    sympy.Heaviside: _step,
}


def symbol_of(unknown: Node) -> sympy.Symbol:
    """The symbol that stands for a variable in `sympy_of`."""
    return symbol(Var(unknown.name, _SORTS[unknown.kind]))


def sympy_of(root: Node, values: Mapping[str, Any] | None = None) -> Any:
    """With `values` for some variables, such as symbols known to be positive, and `symbol_of` the rest."""
    forms: dict[Node, Any] = {}
    for node in schedule([root], into_loops=True):
        if node.op == "var":
            forms[node] = values[node.name] if values and node.name in values else symbol_of(node)
            continue
        try:
            forms[node] = _in_sympy(node, [forms[arg] for arg in node.args])
        except (StatementError, TypeError, ValueError) as error:
            # sympy refuses to compare or to order what is not real, such as 1/0.
            raise NotScalar(f"{node.op} has no form in ordinary sympy here: {error}") from None
    return forms[root]


def _in_sympy(node: Node, operands: list[Any]) -> Any:
    if node.number is not None:
        return sympy.Rational(node.number.numerator, node.number.denominator)
    if node.op in LOOPS:
        body, low, high = operands
        # sympy reads a reversed range as a negative sum, where Lean's is empty.
        limits = symbol_of(index_of(node)), low, sympy.Max(high, low - 1)
        return (sympy.Sum if node.op == "sum" else sympy.Product)(body, limits)
    record = record_named(node.op)
    function = _IN_SYMPY.get(node.op) if record is None else record.spelling.in_sympy
    if function is None:
        raise NotScalar(f"{node.op} has no form in ordinary sympy")
    return function(*operands)


@lru_cache(maxsize=4096)
def node_of_sympy(expression: Any) -> Node:
    """A symbol becomes the variable of its name, which is whole if sympy knows the symbol to be."""
    if expression.is_Symbol:
        kind: Kind = "real" if not expression.is_integer else "nat" if expression.is_nonnegative else "int"
        return variable(str(expression), kind)
    if isinstance(expression, sympy.Rational):
        return constant(Fraction(expression.p, expression.q))
    if expression in _CONSTANTS or expression is sympy.E:
        return _CONSTANTS.get(expression) or apply("exp", 1)
    if expression.is_Mul or expression.is_Pow:
        return _quotient(sympy.Mul.make_args(expression))
    if isinstance(expression, sympy.Piecewise):
        return _cases(expression)
    if isinstance(expression, sympy.Sum | sympy.Product):
        return _loops(expression)
    if (call := called_in(expression)) is not None:
        return record_operation(call[0])(node_of_sympy(call[1]))
    if expression.func in _ON_NODES:
        return _ON_NODES[expression.func](*map(node_of_sympy, expression.args))
    return _as_in_formulas(expression)


def _quotient(factors: tuple[Any, ...]) -> Node:
    above, below = list[Node](), list[Node]()
    for factor in factors:
        if not factor.is_Pow:
            above.append(node_of_sympy(factor))
            continue
        is_divisor = factor.exp.is_Rational and factor.exp < 0
        base, exponent = node_of_sympy(factor.base), -factor.exp if is_divisor else factor.exp
        raised = apply("sqrt", base) if exponent is sympy.S.Half else base ** node_of_sympy(exponent)
        (below if is_divisor else above).append(raised)
    return combined("mul", above, ONE) / combined("mul", below, ONE)


def _cases(expression: Any) -> Node:
    *cases, (last, condition) = expression.args
    if condition is not sympy.true:
        raise NotScalar("a Piecewise has no value outside its cases")
    result = node_of_sympy(last)
    for value, condition in reversed(cases):
        result = apply("if", node_of_sympy(condition), node_of_sympy(value), result)
    return result


def _loops(expression: Any) -> Node:
    """A reversed range is empty, as in Lean and in formulas."""
    result = node_of_sympy(expression.function)
    for letter, *ends in expression.limits:
        low, high = map(node_of_sympy, ends)
        if not (low.whole and high.whole):
            raise NotScalar(f"the limits of {expression} are not known to be whole")
        # No loop inside has this name, which grows with the depth.
        depth = sum(node.op in LOOPS for node in schedule([result], into_loops=True))
        index = variable(f"#sympy{depth}", "int")
        [body] = substituted([result], {str(letter): index})
        result = loop("sum" if isinstance(expression, sympy.Sum) else "product", index, body, low, high)
    return result


def _as_in_formulas(expression: Any) -> Node:
    """Formulas are in sympy's syntax, so they know its other functions: sec, atanh, Mod, binomial."""
    name = expression.func.__name__
    if not isinstance(expression, sympy.Function) or not is_function_name(name):
        raise NotScalar(f"{name if expression.args else expression} has no form as a node")
    operands = {f"x{place}": node_of_sympy(part) for place, part in enumerate(expression.args)}
    try:
        term = called(name, [Var(letter, _SORTS[node.kind]) for letter, node in operands.items()])
    except StatementError:
        raise NotScalar(f"{name} has no form as a node on these arguments") from None
    return Translator(abstracting=False).node(term, operands)
