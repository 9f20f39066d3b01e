"""The functions that a formula may call, under sympy's names, as terms."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import Notion, Num, Term
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.discrete import divisibility, whole_numbers
from lemmalab.statements.mathlib.spellings import LIBRARY_SPELLINGS, user_function_named


def whole(term: Term, rounding: Notion) -> Term:
    return term if term.sort in (NAT, INT) else rounding(term)


def _natural(term: Term) -> Term:
    if term.sort not in (NAT, INT):
        raise StatementError(f"{term} must be a whole number: declare its variables nat or int")
    return term if term.sort == NAT else fn.to_nat(term)


def _binomial(n: Term, k: Term) -> Term:
    if k.sort == INT:
        return logic.If(k < 0, 0, _binomial(n, fn.to_nat(k)))
    return fn.binomial(_natural(n), _natural(k))


def _modulo(value: Term, modulus: Term, *, as_lean: bool = False) -> Term:
    """On paper it has the sign of the modulus, and in Lean's ℤ it is never negative."""
    if value.sort not in (NAT, INT) or modulus.sort not in (NAT, INT):
        return ar.real(value) - modulus * fn.floor(value / modulus)
    if as_lean or modulus.sort == NAT:
        return value % modulus
    return logic.If(modulus < 0, -(-value % modulus), value % modulus)


def _root(value: Term, degree: Term) -> Term:
    """An odd root of a negative number is negative, which Lean's real power is not."""
    power = Num(1, REAL) / degree
    odd_root = fn.sign(ar.real(value)) * ar.absolute(value) ** power
    if isinstance(degree, Num):
        return odd_root if degree.value % 2 == 1 else value**power
    is_odd = ar.operate(ar.EQ, _modulo(degree, Num(2, NAT)), Num(1, NAT))
    return logic.If(is_odd, odd_root, value**power)


def _integer(term: Term) -> Term:
    _natural(term)
    return ar.coerce(term, INT)


def _at_naturals(notion: Notion) -> Callable[..., Term]:
    return lambda *arguments: notion(*map(_natural, arguments))


_OF_ONE_WHOLE_NUMBER: dict[str, Callable[[Term], Term]] = {
    "isprime": _at_naturals(divisibility.Prime),
    "totient": _at_naturals(whole_numbers.totient),
    "fibonacci": _at_naturals(whole_numbers.fib),
    "primepi": _at_naturals(whole_numbers.prime_counting),
    "mobius": _at_naturals(whole_numbers.moebius),
    "divisor_count": lambda n: whole_numbers.sigma(0, _natural(n)),
    "divisor_sigma": lambda n: whole_numbers.sigma(1, _natural(n)),
}
_OF_TWO_WHOLE_NUMBERS: dict[str, Callable[[Term, Term], Term]] = {
    "lcm": lambda m, n: divisibility.int_lcm(_integer(m), _integer(n)),
    "divides": lambda m, n: divisibility.divides(_integer(m), _integer(n)),
}
# These tables hold what is not just a notion applied to its arguments. The rest comes from the spellings.
_ONE_ARGUMENT: dict[str, Callable[[Term], Term]] = {
    **dict.fromkeys(["Abs", "abs"], ar.absolute),
    **dict.fromkeys(["ceiling", "ceil"], lambda x: whole(x, fn.ceiling)),
    "floor": lambda x: whole(x, fn.floor),
    "frac": lambda x: x - fn.floor(x),
    "log2": lambda x: fn.logb(2, x),
    "log10": lambda x: fn.logb(10, x),
    "cbrt": lambda x: _root(x, Num(3, NAT)),
    "sec": lambda x: 1 / fn.cos(x),
    "csc": lambda x: 1 / fn.sin(x),
    "coth": lambda x: fn.cosh(x) / fn.sinh(x),
    "sech": lambda x: 1 / fn.cosh(x),
    "factorial": lambda n: fn.factorial(_natural(n)),
    "Not": logic.Not,
    **_OF_ONE_WHOLE_NUMBER,
}
_TWO_ARGUMENTS: dict[str, Callable[[Term, Term], Term]] = {
    **{notion.name.capitalize(): partial(ar.operate, notion) for notion in ar.COMPARISONS},
    "log": lambda x, base: fn.logb(base, x),
    "root": _root,
    "binomial": _binomial,
    "Mod": _modulo,
    "Pow": ar.power,
    "Rational": ar.divide,
    "Implies": logic.Implies,
    "Equivalent": logic.Iff,
    **_OF_TWO_WHOLE_NUMBERS,
}
_ANY_ARGUMENTS: dict[str, Callable[..., Term]] = {
    "Min": ar.Min,
    "Max": ar.Max,
    "min": ar.Min,
    "max": ar.Max,
    "And": logic.And,
    "Or": logic.Or,
}
_TABLES: dict[int, Mapping[str, Callable[..., Term]]] = {1: _ONE_ARGUMENT, 2: _TWO_ARGUMENTS}
_SPELLED = {name: notion for notion, entry in LIBRARY_SPELLINGS.items() for name in entry.names}
LIBRARY_NAMES = frozenset({*_ONE_ARGUMENT, *_TWO_ARGUMENTS, *_ANY_ARGUMENTS, *_SPELLED})
RESERVED_NAMES = LIBRARY_NAMES - {
    "frac",
    "fract",
    "root",
    "gamma",
    "Gamma",
    "round",
    "sigmoid",
    *_OF_ONE_WHOLE_NUMBER,
    *_OF_TWO_WHOLE_NUMBERS,
}
"""No variable may have these. The others are functions only where they are called, as a user's are."""


def is_function_name(name: str) -> bool:
    return name in LIBRARY_NAMES or user_function_named(name) is not None


def called(name: str, arguments: Sequence[Term], *, as_lean: bool = False) -> Term:
    """`name` is a function's name."""
    function = _ANY_ARGUMENTS.get(name) or _TABLES.get(len(arguments), {}).get(name)
    if function is not None:
        return _modulo(*arguments, as_lean=as_lean) if name == "Mod" else function(*arguments)
    notion = _SPELLED.get(name) or user_function_named(name)
    if notion is None or len(notion.parameters) != len(arguments):
        raise StatementError(f"{name} does not take {len(arguments)} argument(s)")
    return notion(*arguments)
