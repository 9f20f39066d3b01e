"""The least value of an ∃ constant that one instance needs."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from lemmalab.statements import arithmetic as ar
from lemmalab.statements.clauses import Obligation
from lemmalab.statements.functions import of_real
from lemmalab.statements.sorts import is_number
from lemmalab.statements.terms import Num, Term, Var, bare
from lemmalab.witnesses.effort import NoMethod
from lemmalab.witnesses.evaluator import Scope
from lemmalab.witnesses.operations import ONE, ZERO
from lemmalab.witnesses.quantity import Quantity
from lemmalab.witnesses.truth import Truth

_OCTAVES = 1000
_BISECTIONS = 24


class Need(NamedTuple):
    """`least` is None when no positive value will do; `hopeless` says that no value at all will."""

    name: str
    least: Quantity | None
    hopeless: bool = False


def _degree(term: Term, names: Sequence[str]) -> int | None:
    """As a polynomial in the named variables, or None if it is not written as one."""
    term = bare(term)
    if term.free.keys().isdisjoint(names):
        return 0
    if isinstance(term, Var):
        return 1
    degrees = [_degree(child, names) for child in term.children]
    known = [degree for degree in degrees if degree is not None]
    if len(known) < len(degrees):
        return None
    if term.is_a(ar.ADD, ar.SUBTRACT, ar.NEGATE, ar.CAST) or (term.is_a(ar.DIVIDE) and not known[1]):
        return max(known)
    exponent = term.children[-1]
    if term.is_a(ar.POWER) and isinstance(exponent, Num) and exponent.value.denominator == 1:
        return known[0] * int(exponent.value)
    return sum(known) if term.is_a(ar.MULTIPLY) else None


def _sides(obligation: Obligation) -> tuple[Term, Term] | None:
    """The smaller side, then the larger without its `ofReal`."""
    claim = bare(obligation.claim)
    if not claim.is_a(ar.LE, ar.LT, ar.GE, ar.GT):
        return None
    small, large = claim.children if claim.is_a(ar.LE, ar.LT) else reversed(claim.children)
    return small, bare(large).children[0] if bare(large).is_a(of_real) else large


def is_multiplicative(name: str, obligation: Obligation) -> bool:
    """Whether the constant stands only in the larger side, and there as in a polynomial."""
    sides = _sides(obligation)
    if sides is None or name not in obligation.constants:
        return False
    number = is_number(obligation.constants[name].variable.sort)
    return number and name not in sides[0].free and _degree(sides[1], [name]) is not None


def least_constant(obligation: Obligation, scope: Scope, names: Sequence[str]) -> Need:
    """Several open constants are given one common value."""
    sides, name = _sides(obligation), ", ".join(names)

    def at(value: Quantity) -> Scope:
        return scope.binding(dict.fromkeys(names, value))

    def truth_at(value: Quantity) -> Truth:
        return at(value).truth(obligation.claim)

    if sides is None or not all(is_multiplicative(constant, obligation) for constant in names):
        return _by_search(name, truth_at)
    small, base = scope.value(sides[0]), at(ZERO).value(sides[1])
    degree = _degree(sides[1], names) or 0
    changes = [at(Quantity.of(value)).value(sides[1]) - base for value in range(1, degree + 1)]
    if small.is_infinite or all(change.sign() == 0 for change in changes):
        holds = truth_at(ONE)
        if holds.holds is False:
            return Need(name, None, hopeless=len(names) == 1 or small.is_infinite)
        if holds.holds or holds.likely:
            return Need(name, ZERO.using(holds.origin))
    if degree == 1 and changes[0].sign() == 1:
        return Need(name, (small - base) / changes[0])
    return _bisected(name, truth_at)


def _by_search(name: str, truth_at: Callable[[Quantity], Truth]) -> Need:
    """A constant that should be small, like a rate, is measured by its inverse."""
    large, small = (truth_at(Quantity.of(Fraction(2) ** octave)).holds for octave in (40, -40))
    if small and not large:
        return _bisected(f"1/{name}", lambda value: truth_at(value.inverse()))
    need = _bisected(name, truth_at)
    if need.least is None:
        raise NoMethod(
            f"no value tried for {name} serves, and the claim is not monotone in it: supply one by a witness"
        )
    return need


def _bisected(name: str, truth_at: Callable[[Quantity], Truth]) -> Need:
    def value(octave: float) -> Quantity:
        return Quantity.of(Fraction(2) ** int(octave // 1) * Fraction(2 ** (octave % 1)))

    def boundary(is_enough: Callable[[Truth], bool]) -> tuple[float, float]:
        high = next((o for o in (0, 8, 64, _OCTAVES) if is_enough(truth_at(value(o)))), None)
        if high is None:
            return _OCTAVES, float("inf")
        low = float(-_OCTAVES if high == 0 else 0)
        top = float(high)
        for _ in range(_BISECTIONS):
            middle = (low + top) / 2
            low, top = (low, middle) if is_enough(truth_at(value(middle))) else (middle, top)
        return low, top

    lower = boundary(lambda truth: truth.holds is not False)
    if lower[1] == float("inf"):
        return Need(name, None)
    upper = (
        lower
        if truth_at(value(lower[1])).holds
        else boundary(lambda truth: bool(truth.holds or truth.likely))
    )
    if upper[1] == float("inf"):
        raise NoMethod(f"the errors are too wide to say what {name} must be")
    origin = truth_at(ONE).origin
    return Need(name, Quantity.between(value(lower[0]), value(upper[1]), "bisection").using(origin))
