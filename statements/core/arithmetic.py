"""Python's operators on terms, with Lean's rules for mixing number types.

As in Lean, a cast goes to the leaves of a sum or product: with n : ℕ, `(n - 1) * x` subtracts in
ℝ, while the exponent of `x ** (n - 1)` subtracts in ℕ. `cast` is the way to stop that. Unlike Lean,
`/` never rounds: whole-number division is `//`.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial

import sympy

from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import applied
from lemmalab.statements.core.sorts import (
    COMPLEX,
    ENNREAL,
    INT,
    NAT,
    NNREAL,
    PROP,
    RAT,
    REAL,
    A,
    B,
    C,
    ContinuousLinearMap,
    Euclidean,
    Fin,
    Fn,
    LinearMap,
    MatrixOf,
    PolynomialOf,
    Vector,
    ZMod,
    is_algebraic,
    is_number,
)
from lemmalab.statements.core.terms import ARROW, App, Notion, Num, Operand, Term, Var

_a, _b = Var("a", A), Var("b", A)
ADD, SUBTRACT, MULTIPLY, DIVIDE, QUOTIENT, REMAINDER, MIN, MAX = (
    Notion(name, [_a, _b], A)
    for name in ("add", "subtract", "multiply", "divide", "quotient", "remainder", "min", "max")
)
LE, LT, GE, GT, EQ, NE = (Notion(name, [_a, _b], PROP) for name in ("le", "lt", "ge", "gt", "eq", "ne"))
COMPARISONS = (LE, LT, GE, GT, EQ, NE)
NEGATE, ABS, INVERSE = (Notion(name, [_a], A) for name in ("negate", "abs", "inverse"))
POWER = Notion("power", [_a, Var("exponent", B)], A)
SCALE = Notion("scale", [_a, Var("vector", B)], B)
CAST = Notion("cast", [_a, B], B)
COORDINATE = Notion("coordinate", [_a, Var("index", B)], REAL)
AS = Notion("as", [_a, B], B, lean="(#{a:0} : #{B:0})", latex="#a")
"""The same value in a sort that Lean finds equal to its own once definitions are unfolded."""
CALL = Notion(
    "call",
    [_a, Var("argument", B), C],
    C,
    lean="#{a:1022} #argument",
    latex=r"#{a:1024}\left(#argument\right)",
)
"""A bundled function, such as a permutation or a kernel, at one argument."""
BUNDLED: dict[Notion, tuple[int, int]] = {LinearMap: (1, 2), ContinuousLinearMap: (1, 2)}
"""The sorts whose values can be called, with the places of their source and target among their arguments."""

MAX_HEIGHT = 150
"""The printers and the evaluator recurse on a term."""
LONGEST_CHAIN = 40
"""A longer sum, product or conjunction is regrouped, to stay shallow."""

_WIDER = {NAT: (INT, RAT, NNREAL, REAL, ENNREAL), INT: (RAT, REAL), RAT: (REAL,), NNREAL: (REAL, ENNREAL)}
_FIELD_OPERATIONS = (ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE)


def term_of(value: Operand) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, sympy.Rational):
        value = Fraction(int(value.p), int(value.q))
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        hint = (
            "write Fraction(1, 2) or real(1) / 2" if isinstance(value, float) else "use lemmalab's functions"
        )
        if isinstance(value, bool):
            hint = "== compares trees, so write Eq(a, b)"
        raise StatementError(f"{value!r} is a {type(value).__name__}, not a term: {hint}")
    if value < 0:
        return negate(-value)
    if value.denominator == 1:
        return Num(value, NAT)
    return divide(value.numerator, value.denominator)


def coerce(value: Operand, sort: Term) -> Term:
    """The value in a wider sort, as Lean elaborates it when that sort is expected."""
    term = term_of(value)
    if term.sort is sort or term.sort == sort:
        return term
    if term.sort.is_a(Fin) and is_number(sort):
        return coerce(App(CAST, term, NAT), sort)
    if not _widens(term.sort, sort) and not _adapts(term, sort):
        raise StatementError(f"{term} : {term.sort} cannot stand where {sort} is expected")
    if isinstance(term, Num):
        return Num(term.value, sort)
    if term.is_a(*_FIELD_OPERATIONS):
        return term.rebuilt([coerce(child, sort) for child in term.children])
    if term.is_a(CAST) and term.sort == INT:
        return App(CAST, term.children[0], sort)
    if term.is_a(POWER) and (sort != COMPLEX or term.children[1].sort != REAL):
        return App(POWER, coerce(term.children[0], sort), term.children[1])
    return App(CAST, term, sort)


def cast(value: Operand, sort: Term = REAL) -> Term:
    """Compute in the value's own sort first, then widen the result."""
    term = term_of(value)
    if term.sort.is_a(Fin):
        return coerce(term, sort)
    coerce(term, sort)
    return term if term.sort == sort else App(CAST, term, sort)


def real(value: Operand) -> Term:
    return coerce(value, REAL)


def _widens(narrow: Term, wide: Term) -> bool:
    return (
        wide in _WIDER.get(narrow, ())
        or (narrow in (NAT, INT) and wide.is_a(ZMod, PolynomialOf))
        or (wide == COMPLEX and narrow in (NAT, INT, RAT, REAL))
    )


def _adapts(term: Term, sort: Term) -> bool:
    """Numerals also take the sort of a matrix or of ℝ≥0∞ beside them."""
    if isinstance(term, Num) and sort.is_a(Fin) and isinstance(size := sort.children[0], Num):
        # Lean would wrap a larger index round.
        return term.sort == NAT and term.value < size.value
    if sort == RAT and term.is_a(*_FIELD_OPERATIONS):
        return all(_adapts(child, sort) for child in term.children)
    if isinstance(term, Num):
        return term.value.denominator == 1 and sort != PROP and (term.sort == NAT or sort not in (NAT, INT))
    return (
        sort in (NNREAL, ENNREAL)
        and term.is_a(ADD, MULTIPLY, DIVIDE)
        and all(_adapts(child, sort) for child in term.children)
    )


def unified(first: Operand, second: Operand, at_least: Term = NAT) -> tuple[Term, Term]:
    """Both operands in the narrowest sort that holds them."""
    left, right = term_of(first), term_of(second)
    if left.sort is right.sort and (at_least is NAT or left.sort is REAL):
        return left, right
    if not (is_number(left.sort) and is_number(right.sort)):
        number, other = (left, right) if is_number(left.sort) else (right, left)
        is_wider = (
            number.sort == REAL if other.sort == RAT else other.sort.is_a(Fin) and is_number(number.sort)
        )
        sort = (
            number.sort
            if is_wider and not _adapts(number, other.sort) and not _is_index(number)
            else other.sort
        )
        return coerce(left, sort), coerce(right, sort)
    narrowest = _narrowest(left.sort, right.sort, at_least)
    if narrowest is None and not any(
        _adapts(term, ENNREAL) for term in (left, right) if term.sort != ENNREAL
    ):
        raise StatementError(f"cannot combine {left} : {left.sort} with {right} : {right.sort}")
    sort = narrowest or ENNREAL
    return coerce(left, sort), coerce(right, sort)


def _is_index(term: Term) -> bool:
    """A numeral beside a value of `Fin n` is one too, however large it is."""
    return isinstance(term, Num) and term.sort == NAT


@cache
def _narrowest(first: Term, second: Term, at_least: Term) -> Term | None:
    """ℝ≥0 and ℝ≥0∞ count as wide as ℝ, and are chosen only where an operand is in them."""
    whole = [sort for sort in (NAT, INT) if _holds(sort, at_least)]
    fields = [sort for sort in (NNREAL, REAL, ENNREAL) if sort in (first, second, REAL)]
    return next((sort for sort in (*whole, *fields) if _holds(sort, first) and _holds(sort, second)), None)


def _holds(wide: Term, narrow: Term) -> bool:
    return wide == narrow or wide in _WIDER.get(narrow, ())


def operate(notion: Notion, first: Operand, second: Operand, at_least: Term = NAT) -> Term:
    left, right = unified(first, second, at_least)
    if not is_number(left.sort):
        if left.sort == PROP:
            raise StatementError(f"{left} is a proposition, not a value: join propositions by And, Or or Iff")
        if left.sort.is_a(Fin) and notion is DIVIDE:
            left, right = real(left), real(right)
        elif notion in (LE, LT, GE, GT, MIN, MAX, DIVIDE) and not _has(notion, left.sort):
            raise StatementError(f"{notion.name} takes numbers, but {left} : {left.sort}")
    if notion in (QUOTIENT, REMAINDER) and left.sort not in (NAT, INT) and not left.sort.is_a(Fin):
        raise StatementError(f"{notion.name} takes whole numbers, but {left} : {left.sort}")
    if left.height > LONGEST_CHAIN and notion in (ADD, MULTIPLY) and left.is_a(notion):
        # Python's `sum` adds one term at a time.
        earlier, latest = left.children
        if max(latest.height, right.height) < earlier.height:
            return App(notion, earlier, operate(notion, latest, right))
    term = App(notion, left, right)
    if term.height > MAX_HEIGHT:
        raise StatementError(f"a term may be at most {MAX_HEIGHT} operations deep")
    return term


def _has(notion: Notion, sort: Term) -> bool:
    """Whether a sort that is no number has this division or comparison."""
    if notion is DIVIDE:
        return is_algebraic(sort)
    is_ordered = isinstance(sort, Var) and any(
        "order" in name.lower() or "Lattice" in name for name in sort.classes
    )
    return is_ordered or sort == RAT or sort.is_a(Fin)


def balanced(combine: Callable[[Term, Term], Term], operands: Sequence[Term]) -> Term:
    """An associative operation, as the shallowest tree."""
    half = len(operands) // 2
    if not half:
        return operands[0]
    return combine(balanced(combine, operands[:half]), balanced(combine, operands[half:]))


def nested(combine: Callable[[Term, Term], Term], operands: Sequence[Term]) -> Term:
    """An associative operation, grouped to the right unless that would be too deep."""
    if len(operands) > LONGEST_CHAIN:
        return balanced(combine, operands)
    return combine(operands[0], nested(combine, operands[1:])) if len(operands) > 1 else operands[0]


def add(first: Operand, second: Operand) -> Term:
    return operate(ADD, first, second)


def subtract(first: Operand, second: Operand) -> Term:
    return operate(SUBTRACT, first, second)


def multiply(first: Operand, second: Operand) -> Term:
    """A product, or a scalar multiple when only the first factor is a number."""
    left, right = term_of(first), term_of(second)
    if is_algebraic(left.sort) and right.sort.is_a(ARROW, MatrixOf, Euclidean):
        return App(SCALE, left, right)
    if is_algebraic(left.sort) or is_algebraic(right.sort):
        return operate(MULTIPLY, left, right)
    if left.sort in (NAT, INT) and right.sort.is_a(PolynomialOf):
        return operate(MULTIPLY, left, right)
    if is_number(left.sort) and not is_number(right.sort) and right.sort != PROP:
        return App(SCALE, left if left.sort == ENNREAL else real(left), right)
    if left.sort.is_a(Vector) or isinstance(left.sort, Var):
        raise StatementError(f"cannot multiply the vector {left}: put a scalar first, or use inner")
    return operate(MULTIPLY, left, right)


def divide(first: Operand, second: Operand) -> Term:
    return operate(DIVIDE, first, second, REAL)


def quotient(first: Operand, second: Operand) -> Term:
    return operate(QUOTIENT, first, second)


def remainder(first: Operand, second: Operand) -> Term:
    return operate(REMAINDER, first, second)


def power(base: Operand, exponent: Operand) -> Term:
    """A natural, integer or real power, according to the sort of the exponent."""
    if isinstance(base, float):
        # Python turns a Fraction into a float before it hands over the power.
        raise StatementError(f"the base {base} is not a term: write it like (real(1) / 2) ** n")
    base, exponent = term_of(base), term_of(exponent)
    exponent = coerce(exponent, NAT) if exponent.sort.is_a(Fin) else exponent
    if base.sort.is_a(Fin) or (base.sort == RAT and exponent.sort not in (NAT, INT)):
        base = coerce(base, REAL if base.sort == RAT else NAT)
    if (is_algebraic(base.sort) or base.sort.is_a(MatrixOf, PolynomialOf)) and exponent.sort in (NAT, INT):
        return App(POWER, base, exponent)
    if COMPLEX in (base.sort, exponent.sort):
        return App(POWER, coerce(base, COMPLEX), coerce(exponent, COMPLEX))
    base, exponent = (
        _number(base, "a power"),
        _number(real(exponent) if exponent.sort == RAT else exponent, "an exponent"),
    )
    if exponent.sort == NAT:
        return App(POWER, base, exponent)
    return App(POWER, _in_field(base), exponent if exponent.sort == INT else real(exponent))


def negate(value: Operand) -> Term:
    term = term_of(value)
    if term.sort in (PROP, ENNREAL):
        raise StatementError(f"{term} : {term.sort} has no negative")
    return App(NEGATE, coerce(term, {NAT: INT, NNREAL: REAL}.get(term.sort, term.sort)))


def absolute(value: Operand) -> Term:
    if term_of(value).sort == RAT:
        return App(ABS, term_of(value))
    term = _number(value, "an absolute value (use norm for a vector)")
    return App(ABS, coerce(term, INT if term.sort in (NAT, INT) else REAL))


def inverse(value: Operand) -> Term:
    """x⁻¹, of a number or of a matrix."""
    return App(INVERSE, _in_field(term_of(value)))


def at_most(first: Operand, second: Operand) -> Term:
    return operate(LE, first, second)


def below(first: Operand, second: Operand) -> Term:
    return operate(LT, first, second)


def Eq(first: Operand, second: Operand) -> Term:
    return operate(EQ, first, second)


def Ne(first: Operand, second: Operand) -> Term:
    return operate(NE, first, second)


def Min(first: Operand, *others: Operand) -> Term:
    return nested(partial(operate, MIN), [term_of(operand) for operand in (first, *others)])


def Max(first: Operand, *others: Operand) -> Term:
    return nested(partial(operate, MAX), [term_of(operand) for operand in (first, *others)])


def apply(function: Term, *arguments: Operand) -> Term:
    """A function at its arguments, or an entry of a vector or of a matrix."""
    for argument in arguments:
        if function.sort.is_a(Vector):
            function = App(COORDINATE, function, coerce(argument, Fin(function.sort.children[0])))
        elif function.sort.is_a(MatrixOf):
            function = apply(App(AS, function, Fn(*function.sort.children)), argument)
        elif isinstance(function.sort, App) and function.sort.head in BUNDLED:
            source, target = (function.sort.children[place] for place in BUNDLED[function.sort.head])
            function = App(CALL, function, coerce(argument, source), target)
        elif function.sort.is_a(ARROW):
            function = applied(function, coerce(argument, function.sort.children[0]))
        else:
            raise StatementError(f"{function} : {function.sort} is not a function")
    return function


def apply_notion(notion: Notion, arguments: Sequence[Operand]) -> Term:
    given: list[Term] = []
    for parameter, argument in zip(notion.parameters, arguments, strict=False):
        term = term_of(argument)
        if term.sort is not parameter.sort and (
            is_number(term.sort) or term.sort == RAT or term.sort.is_a(Fin)
        ):
            expected = parameter.sort
            if isinstance(expected, Var):
                expected = notion.inferred(given).get(expected.name) or _ring_of(expected, notion, arguments)
            term = (
                coerce(term, expected)
                if is_number(expected) or (is_algebraic(expected) and not expected.free)
                else term
            )
        given.append(term)
    return apply(App(notion, *given), *arguments[len(given) :])


def _ring_of(sort: Var, notion: Notion, arguments: Sequence[Operand]) -> Term:
    """What a later polynomial says of a sort variable, as in evaluating it at 2."""
    for parameter, argument in zip(notion.parameters, arguments, strict=False):
        if parameter.sort.is_a(PolynomialOf) and parameter.sort.children == (sort,):
            return next(iter(term_of(argument).sort.children), sort)
    return sort


def _number(value: Operand, purpose: str) -> Term:
    term = term_of(value)
    if not is_number(term.sort):
        raise StatementError(f"{term} : {term.sort} cannot be used in {purpose}")
    return term


def _in_field(term: Term) -> Term:
    return real(term) if term.sort in (NAT, INT) else term
