"""Where Lean must be told a type, and where it finds it alone.

Lean elaborates a tree of `+ - * / %`, negations and bases of powers in the widest type among its
leaves, and casts the other leaves up to it. So a tree needs one leaf of its own type, an *anchor*,
and no other cast in it has to be written. Exponents, scalars and arguments are trees of their own.
"""

from collections.abc import Iterator
from enum import Enum, auto

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import Declaration
from lemmalab.statements.core.sorts import NAT, NNREAL, Pair, is_number
from lemmalab.statements.core.terms import App, Apply, Lambda, Num, Term, Var

OPERATIONS = (ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE, ar.QUOTIENT, ar.REMAINDER, ar.NEGATE)
_MONOMORPHIC = ("Real.", "Nat.", "Int.", "ENNReal.", "NNReal.")


class Expected(Enum):
    """What Lean knows of a term's type when it reaches the term."""

    KNOWN = auto()
    LATER = auto()
    """Soon enough for numerals, which wait, but not for casts, which do not."""
    NOTHING = auto()


def leaves(term: Term) -> Iterator[Term]:
    pending = [term]
    while pending:
        term = pending.pop()
        if term.is_a(*OPERATIONS):
            pending += reversed(term.children)
        elif term.is_a(ar.POWER, ar.SCALE):
            pending.append(term.children[term.is_a(ar.SCALE)])
        else:
            yield term


def is_silent_cast(term: Term) -> bool:
    """Only between numbers. ℝ≥0 cannot be compared with ℤ, which would stop Lean's search."""
    source = term.children[0].sort if term.is_a(ar.CAST) else None
    return source is not None and source != NNREAL and is_number(source) and is_number(term.sort)


def has_silent_cast(term: Term) -> bool:
    return any(map(is_silent_cast, leaves(term)))


def is_anchored(*terms: Term) -> bool:
    return any(not (isinstance(x, Num) or is_silent_cast(x)) for term in terms for x in leaves(term))


def keeps_its_sort(term: Term) -> bool:
    """Whether an ascription casts the term. Into `max m n` or a sum, it would be pushed instead."""
    return not isinstance(term, Num) and not (isinstance(term, App) and not is_number(term.head.result))


def expectations(term: App) -> dict[str, Expected]:
    """For each parameter of a notion, what Lean knows of the argument's type.

    A notion declared on ℝ may be generic in Mathlib, as `Set.Ioc` is. Then one argument of each sort
    has to state it.
    """
    head, found = term.head, {}
    is_exact = isinstance(head, Declaration) or (head.lean is None and head.name.startswith(_MONOMORPHIC))
    settled = {argument.sort for argument in term.arguments if is_anchored(argument)}
    for parameter, argument in zip(head.parameters, term.arguments, strict=False):
        if (is_exact and not isinstance(parameter.sort, Var)) or parameter.sort == NNREAL:
            found[parameter.name] = Expected.KNOWN
        elif argument.sort in settled and is_number(argument.sort):
            found[parameter.name] = Expected.LATER
        else:
            found[parameter.name] = Expected.NOTHING
            settled.add(argument.sort)
    return found


def by_default(term: Term) -> Expected:
    """For an exponent or a comparison, whose numerals Lean takes to be in ℕ if nothing says otherwise."""
    return Expected.LATER if term.sort == NAT else Expected.NOTHING


def is_inferred(function: Lambda) -> bool:
    """Whether the bound variable's type follows from its being an argument of something."""
    variable = function.variable
    if is_number(variable.sort) or variable.sort.is_a(Pair):
        return False
    return any(variable in _typed_arguments(node) for node in function.body.subterms())


def _typed_arguments(term: Term) -> list[Term]:
    """Those whose sort follows from the function and from its other arguments."""
    if isinstance(term, Apply) or term.is_a(ar.COORDINATE):
        return [term.children[1]]
    given = list(zip(term.head.parameters, term.arguments, strict=False)) if isinstance(term, App) else []
    return [
        argument
        for parameter, argument in given
        if not isinstance(parameter.sort, Var)
        and parameter.sort.free.keys()
        <= {name for other, _ in given if other != parameter for name in other.free}
    ]
