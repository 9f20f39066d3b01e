"""One record for each scalar function, from which every arithmetic takes what it knows of it.

The library's records are in `library/functions.py`, and a user's come through `Witness.function`.
Only the nodes' own operations have none: + − × / ^, abs, min, max, and the floor and sign that
whole-number division is made of.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeAlias

import sympy

from lemmalab.statements.core.arithmetic import coerce
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import substitute
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import Notion, Operand, Term
from lemmalab.statements.mathlib.spellings import LIBRARY_SPELLINGS, USER_SPELLINGS, Spelling
from lemmalab.statements.syntax.formula_functions import LIBRARY_NAMES
from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.symbolic import RECORD_MODULES

Stretch: TypeAlias = tuple[int | Fraction | None, int | Fraction | None]
"""An open interval, with None for an end at infinity."""

_OWN_OPERATIONS = {
    *("const", "var", "pi", "add", "sub", "mul", "div", "neg", "pow", "abs", "min", "max", "floor", "sign"),
    *("le", "lt", "eq", "ne", "and", "or", "if", "sum", "product", "forall", "exists", "undecided"),
}
_OF_ONE_ARGUMENT = ("derivative", "inverse", "increasing", "decreasing", "period")
_BY_OP: dict[str, ScalarFunction] = {}
_USER_RECORDS: dict[Notion, ScalarFunction] = {}


class MissingField(NoMethod):
    """A method needs something that a function's record does not say."""


@dataclass(frozen=True, eq=False)
class ScalarFunction:
    """What a notion from numbers to a number means: a `formula`, or else `ball`, `floats` and what is known.

    Each claim must hold of Lean's total function, junk values included. Claims are functions of terms.
    """

    notion: Notion
    _: KW_ONLY
    formula: Callable[..., Operand] | None = None
    """Its value in other functions, from which all else follows."""
    ball: Callable[..., Any] | None = None
    """On Arb balls: an enclosure of all its values on them."""
    floats: Callable[..., Any] | None = None
    """On numpy arrays."""
    rational: Callable[..., int | Fraction | None] = lambda *_: None
    """On fractions: its value where that is rational and no junk value, and otherwise None."""
    in_sympy: Callable[..., Any] | None = None
    """For a user's notion. With it, algebra can show that two values are equal."""
    derivative: Callable[[Term], Operand] | None = None
    """It claims that the function is smooth wherever none of its `breaks` is 0."""
    breaks: Callable[..., Sequence[Term]] | None = None
    """Terms that vanish at its jumps, kinks and poles, and where its junk values begin."""
    inverse: Callable[[Term], Sequence[Term]] | None = None
    """Arguments that may give this value, within one period. The search checks them."""
    period: Term | None = None
    increasing: bool | Stretch = False
    """Strictly: on all of ℝ, or on one stretch."""
    decreasing: bool | Stretch = False
    bounds: tuple[Operand | None, Operand | None] = (None, None)
    """The infimum and the supremum of its values."""
    facts: Callable[..., Sequence[Term]] | None = None
    """For z3: polynomial propositions about its value, which comes first, and its arguments."""

    # The rest is for the library, whose functions have junk values and whose speed matters.
    exact: Callable[..., Any] | None = None
    """On quantities, where `ball` and `rational`, or the formula, would not record its junk values well."""
    in_balls: Callable[..., Any] | None = None
    """In place of `ball`. It takes the `Balls` first, to ask for signs and to mark junk."""
    in_floats: Callable[..., Any] | None = None
    """In place of `floats`. It takes the `Floats` first, and `Value`s."""
    in_intervals: Callable[..., Any] | None = None
    steepness: Callable[[Any, Any], Any] | None = None
    """The size of its derivative, from float arguments and values. It saves two calls of `floats`."""
    junk_zeros: tuple[int, ...] = ()
    """Arguments at which it has the junk value 0."""
    undoes: Notion | None = None
    """The function g with f(g(x)) = x for every x, whose values fill the stretch where f increases."""
    identities: Mapping[Notion, Callable[[Term, Term], Term]] = field(default_factory=dict)
    """For z3: how its value and another function's are related at the same argument."""
    chords: Callable[[Term, Term, Term, Term], Sequence[Term]] | None = None
    """For z3: how its values y at x and v at u are related. It takes y, x, v and u."""
    facts_define: bool = False
    """Whether only its true value meets its `facts`."""
    for_large: Callable[[Term], Term] | None = None
    """Of an odd function: a form for positive arguments that shows how it behaves at infinity."""
    c_name: str | None = None
    """In C's math library."""
    is_cheap: bool = False
    """Whether a ball of it costs no more than a product."""

    def __post_init__(self) -> None:
        sorts = [*(parameter.sort for parameter in self.notion.parameters), self.notion.result]
        if len(sorts) < 2 or not all(sort in (REAL, INT, NAT) for sort in sorts):
            raise StatementError(f"{self.notion} must take and give numbers in ℝ, ℤ or ℕ to have a record")
        for name in ("ball", "floats") if self.formula is None else ():
            if getattr(self, name) is None and getattr(self, f"in_{name.rstrip('s')}s") is None:
                raise StatementError(f"the record of {self.notion} needs `{name}`, or a `formula`")
        for name in _OF_ONE_ARGUMENT if len(sorts) > 2 else ():
            if getattr(self, name) not in (None, False):
                raise StatementError(f"the record of {self.notion}: `{name}` is for functions of one number")

    def required(self, name: str) -> Any:
        if getattr(self, name) is None:
            raise MissingField(f"the record of {self.notion} has no `{name}`")
        return getattr(self, name)

    @cached_property
    def body(self) -> Term:
        """The formula at the notion's own parameters."""
        return coerce(self.required("formula")(*self.notion.parameters), self.notion.result)

    @cached_property
    def stretches(self) -> list[tuple[int, Stretch]]:
        """Where it is strictly monotone, with 1 for increasing and −1 for decreasing."""
        claims = ((1, self.increasing), (-1, self.decreasing))
        return [
            (sign, where if isinstance(where, tuple) else (None, None)) for sign, where in claims if where
        ]

    @property
    def is_smooth_everywhere(self) -> bool:
        return self.derivative is not None and self.breaks is None

    @cached_property
    def is_in_library(self) -> bool:
        return _library().get(self.notion) is self

    @cached_property
    def op(self) -> str:
        """Of its nodes. Nodes outlive a witness in caches, so no two users' records share one."""
        op = self.spelling.names[0] if self.is_in_library else f"{self.notion.name}#{id(self)}"
        _BY_OP[op] = self
        return op

    @cached_property
    def spelling(self) -> Spelling:
        if self.is_in_library:
            return LIBRARY_SPELLINGS[self.notion]
        name = re.sub(r"[^A-Za-z0-9]", "_", self.notion.name)
        name = name if name[:1].isalpha() else f"f{name}"
        while name in LIBRARY_NAMES:
            name += "_"
        if self.formula is not None:
            return Spelling((name,), self.in_sympy, self.body)
        return Spelling((name,), self.in_sympy or sympy.Function(name, real=True))


def _at(notion: Notion, body: Term) -> Callable[..., Term]:
    names = [parameter.name for parameter in notion.parameters]
    return lambda *arguments: substitute(body, dict(zip(names, arguments, strict=True)))


def by_body(notion: Notion, **fields: Any) -> ScalarFunction:
    """The record of a function that `statements` declares as a formula in others."""
    body = LIBRARY_SPELLINGS[notion].body
    assert body is not None
    return ScalarFunction(notion, formula=_at(notion, body), **fields)


@cache
def _library() -> dict[Notion, ScalarFunction]:
    given = {record.notion: record for name in RECORD_MODULES for record in import_module(name).RECORDS}
    return {n: by_body(n) for n, spelling in LIBRARY_SPELLINGS.items() if spelling.body is not None} | given


def library_records() -> list[ScalarFunction]:
    return list(_library().values())


def adopt(records: Sequence[ScalarFunction]) -> None:
    """Make these the user's records, in place of any that an earlier witness gave."""
    wanted = {record.notion: record for record in records}
    if wanted != _USER_RECORDS:
        _USER_RECORDS.clear()
        USER_SPELLINGS.clear()
        _USER_RECORDS.update(wanted)
        USER_SPELLINGS.update({notion: record.spelling for notion, record in wanted.items()})


def record_of(notion: Notion) -> ScalarFunction | None:
    return _USER_RECORDS.get(notion) or _library().get(notion)


@cache
def record_named(op: str) -> ScalarFunction | None:
    """That of a node's operation, or None for the nodes' own operations."""
    if op in _OWN_OPERATIONS:
        return None
    return _BY_OP.get(op) or next((record for record in library_records() if record.op == op), None)


def required_record(op: str) -> ScalarFunction:
    record = record_named(op)
    if record is None:
        raise MissingField(f"the operation {op} has no record")
    return record


_ARGUMENT = sympy.Dummy("argument")


@cache
def _sympy_call(record: ScalarFunction) -> Any:
    """What sympy makes of it, if that is one call: digamma(x) is polygamma(0, x)."""
    in_sympy = record.spelling.in_sympy
    call = in_sympy(_ARGUMENT) if in_sympy is not None and len(record.notion.parameters) == 1 else None
    return call if isinstance(call, sympy.Function) and _ARGUMENT in call.args else None


@cache
def sympy_records() -> dict[Any, ScalarFunction]:
    """The library's functions of one number, by their classes in sympy."""
    return {call.func: record for record in library_records() if (call := _sympy_call(record)) is not None}


def called_in(expression: Any) -> tuple[ScalarFunction, Any] | None:
    """The record of the function at the head of a sympy expression, and its one argument."""
    for record in (sympy_records().get(expression.func), *_USER_RECORDS.values()):
        call = None if record is None else _sympy_call(record)
        if record is not None and call is not None and call.func == expression.func:
            argument = expression.args[call.args.index(_ARGUMENT)]
            if tuple(argument if part == _ARGUMENT else part for part in call.args) == expression.args:
                return record, argument
    return None
