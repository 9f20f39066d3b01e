"""The least value of an ∃ constant that one instance needs, and the range that it leaves to it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lemmalab.statements.claims.clauses import Existential, Obligation
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import ENNREAL, INT, NAT, NNREAL, REAL, is_number
from lemmalab.statements.core.terms import Num, Term, Var, bare
from lemmalab.statements.mathlib.functions import of_real
from lemmalab.witnesses.evaluation.evaluator import Scope
from lemmalab.witnesses.evaluation.operations import ONE, ZERO, is_inequality, ordered_sides
from lemmalab.witnesses.numbers.allowed_ranges import Limit, Room
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.elementary import ceiling
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.numbers.truth import Truth

_OCTAVES = 1000
_BISECTIONS = 24
_NEGLIGIBLE = 1e-290
_PROBED_POWERS = (-20, -4, -2, -1, 1, 2, 4, 20)
_PROBES = (Fraction(1, 2**40), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), 1 - Fraction(1, 2**40))


class Unserved(NoMethod):
    """No value was found for an ∃ variable, and none was ruled out."""


class Need(NamedTuple):
    """`least` is None when no value tried will do; `hopeless` says that no value at all will.

    `name` says what `least` is of: C itself, or 1/C or -C where the claim wants C small.
    """

    name: str
    least: Quantity | None
    hopeless: bool = False
    room: Room | None = None
    """All the values that serve this instance and meet the conditions, if the claim is linear."""


@lru_cache(maxsize=4096)
def _degree(term: Term, *names: str) -> int | None:
    """As a polynomial in the named variables, or None if it is not written as one."""
    term = bare(term)
    if term.free.keys().isdisjoint(names):
        return 0
    if isinstance(term, Var):
        return 1
    degrees = [_degree(child, *names) for child in term.children]
    known = [degree for degree in degrees if degree is not None]
    if len(known) < len(degrees) or _truncates(term):
        return None
    if term.is_a(ar.ADD, ar.SUBTRACT, ar.NEGATE, ar.CAST) or (term.is_a(ar.DIVIDE) and not known[1]):
        return max(known)
    exponent = term.children[-1]
    if term.is_a(ar.POWER) and isinstance(exponent, Num) and exponent.value.denominator == 1:
        return known[0] * int(exponent.value)
    return sum(known) if term.is_a(ar.MULTIPLY) else None


def _truncates(term: Term) -> bool:
    if term.is_a(ar.SUBTRACT):
        return term.sort not in (REAL, INT)
    return term.is_a(ar.DIVIDE) and term.sort in (NAT, INT)


def _sides(obligation: Obligation) -> tuple[Term, Term] | None:
    """The smaller side, then the larger without its `ofReal`."""
    sides = ordered_sides(obligation.claim)
    if sides is None:
        return None
    small, large = sides
    return small, bare(large).children[0] if bare(large).is_a(of_real) else large


def is_multiplicative(name: str, obligation: Obligation) -> bool:
    """Whether the constant stands only in the larger side, and there as in a polynomial."""
    sides = _sides(obligation)
    if sides is None or name not in obligation.constants:
        return False
    number = is_number(obligation.constants[name].variable.sort)
    return number and name not in sides[0].free and _degree(sides[1], name) is not None


def least_constant(
    obligation: Obligation, scope: Scope, names: Sequence[str], parts: Sequence[Obligation]
) -> Need:
    """Several open constants are given one common value. `parts` are all the milestone's obligations."""
    allowed = Room()
    for name in names:
        allowed &= allowed_to(obligation.constants[name], obligation, parts, scope)
    variable = obligation.constants[names[0]].variable
    solved = _solved(obligation.claim, variable, scope) if len(names) == 1 else None
    if solved is not None:
        return _linear_need(variable, solved, allowed)

    def truth_at(value: Quantity) -> Truth:
        try:
            value = ceiling(value) if variable.sort in (NAT, INT) else value
            return scope.binding(dict.fromkeys(names, value)).truth(obligation.claim)
        except Undecided:
            return Truth(None)

    need = _polynomial_need(obligation, scope, names, truth_at) or _by_search(", ".join(names), truth_at)
    if scope.is_plain(obligation.claim) and need.least is None and not need.hopeless:
        raise _unserved(need.name)
    if not _is_ruled_out(need, allowed, truth_at):
        return (
            _with_room(variable, need, allowed, truth_at)
            if scope.is_plain(obligation.claim) and len(names) == 1
            else need
        )
    if len(names) > 1:
        raise NoMethod(f"no common value of {need.name} meets their conditions: supply them by a witness")
    return Need(variable.name, None)


def _with_room(variable: Var, need: Need, allowed: Room, truth_at: Callable[[Quantity], Truth]) -> Need:
    """A need that was searched for bounds the constant only if the claim turns there and nowhere else."""
    if need.least is None or need.least.is_infinite or not need.least.ball > _NEGLIGIBLE:
        return need
    wants_small = need.name.startswith("1/")
    limit = Limit(need.least.inverse() if wants_small else need.least)
    room = Room(ceiling=limit) if wants_small else Room(floor=limit)

    def agrees(value: Quantity) -> bool:
        only = Room(Limit(value), Limit(value))
        return (only & allowed).is_empty or truth_at(value).holds in (None, not (only & room).is_empty)

    probes = [limit.value * Fraction(3) ** power for power in _PROBED_POWERS]
    if not all(map(agrees, probes)):
        raise Unserved(f"the claim is not monotone in {variable.name}: supply a value by a witness")
    if not all(agrees(-probe) for probe in probes):
        return need
    room &= allowed
    return need._replace(room=room.in_whole_numbers() if variable.sort in (NAT, INT) else room)


def is_linear(claim: Term, name: str) -> bool:
    """Whether it compares finite numbers, each of degree at most 1 in the variable."""
    claim = bare(claim)
    return (
        (is_inequality(claim) or claim.is_a(ar.EQ))
        and claim.children[0].sort in (REAL, NNREAL, INT, NAT)
        and {_degree(side, name) for side in claim.children} <= {0, 1}
    )


def _solved(claim: Term, variable: Var, scope: Scope) -> Room | None:
    """The values at which a comparison holds, if it is linear in the variable with a slope of known sign."""
    claim = bare(claim)
    if not is_linear(claim, variable.name):
        return None
    scopes = [scope.binding({variable.name: value}) for value in (ZERO, ONE)]
    (small, small_at_one), (large, large_at_one) = (
        [at.value(side) for at in scopes] for side in ordered_sides(claim) or claim.children
    )
    if any(value.is_infinite for value in (small, small_at_one, large, large_at_one)):
        return None
    # A side that does not move must not add its error to the slope.
    slope = (ZERO if large_at_one is large else large_at_one - large) - (
        ZERO if small_at_one is small else small_at_one - small
    )
    if not slope.sign():
        return None
    limit = Limit(_sharp((small - large) / slope), strict=claim.is_a(ar.LT, ar.GT))
    if claim.is_a(ar.EQ):
        return Room(limit, limit)
    return Room(floor=limit) if slope.sign() == 1 else Room(ceiling=limit)


def _sharp(value: Quantity) -> Quantity:
    """With more bits where its terms cancel, as in the remainder of a series near 0."""
    for bits in (1024, 8192):
        if not value.is_exact and value.ball.rel_accuracy_bits() < _BISECTIONS:
            value = value.recomputed(bits)
    return value


def allowed_to(
    constant: Existential, obligation: Obligation, parts: Sequence[Obligation], scope: Scope
) -> Room:
    """What is left to an ∃ variable by its sort, and by parts such as ρ < 1 or N ≤ 1/ε."""
    name = constant.variable.name
    earlier = {v.name for v in constant.after if scope.is_plain(obligation.claim) and is_number(v.sort)}
    beside = [
        part.claim
        for part in parts
        if part.constants.get(name) is constant and set(part.hypotheses) <= set(obligation.hypotheses)
    ]
    room = Room(floor=Limit(ZERO)) if constant.variable.sort in (NAT, NNREAL) else Room()
    for condition in (*constant.conditions, *beside):
        if condition.free.keys() - earlier == {name}:
            room &= _solved(condition, constant.variable, scope) or Room()
    return room


def _linear_need(variable: Var, solved: Room, allowed: Room) -> Need:
    name, room = variable.name, solved & allowed
    room = room.in_whole_numbers() if variable.sort in (NAT, INT) else room
    if solved.floor is not None:
        return Need(name, solved.floor.value, room=room)
    assert solved.ceiling is not None
    most = solved.ceiling.value
    if most.sign() == 1 and (allowed & Room(ceiling=Limit(ZERO))).is_empty:
        return Need(f"1/{name}", most.inverse(), room=room)
    return Need(f"-{name}", -most, room=room)


def _is_ruled_out(need: Need, allowed: Room, truth_at: Callable[[Quantity], Truth]) -> bool:
    """Whether the need reaches the limit that the conditions set, and nothing tried within it serves."""
    wants_small = need.name.startswith("1/")
    limit = allowed.floor if wants_small else allowed.ceiling
    if need.least is None or limit is None or limit.value.sign() != 1:
        return False
    if (need.least - (limit.value.inverse() if wants_small else limit.value)).sign() == -1:
        return False
    probes = [limit.value / share if wants_small else limit.value * share for share in _PROBES]
    probes += [] if limit.strict else [limit.value]
    return all(truth_at(value).holds is False for value in probes)


def _polynomial_need(
    obligation: Obligation, scope: Scope, names: Sequence[str], truth_at: Callable[[Quantity], Truth]
) -> Need | None:
    sides, name = _sides(obligation), ", ".join(names)
    if sides is None or not all(is_multiplicative(constant, obligation) for constant in names):
        return None
    small, degree = scope.value(sides[0]), _degree(sides[1], *names) or 0
    base, *others = (
        scope.binding(dict.fromkeys(names, Quantity.of(value))).value(sides[1]) for value in range(degree + 1)
    )
    changes = [other - base for other in others]
    if small.is_infinite or all(change.sign() == 0 for change in changes):
        holds = truth_at(ONE)
        if holds.holds is False and small.is_infinite and _may_be_infinite(obligation, names):
            raise _unserved(name)
        if holds.holds is False:
            return Need(name, None, hopeless=len(names) == 1 or small.is_infinite)
        if holds.holds or holds.likely:
            return Need(name, ZERO.using(holds.origin))
    if degree == 1 and changes[0].sign() == 1:
        return Need(name, (small - base) / changes[0])
    return _bisected(name, truth_at)


def _may_be_infinite(obligation: Obligation, names: Sequence[str]) -> bool:
    return any(obligation.constants[name].variable.sort == ENNREAL for name in names)


def _by_search(name: str, truth_at: Callable[[Quantity], Truth]) -> Need:
    """A constant that should be small, like a rate, is measured by its inverse."""
    large, small = (truth_at(Quantity.of(Fraction(2) ** octave)).holds for octave in (40, -40))
    if small and not large:
        return _bisected(f"1/{name}", lambda value: truth_at(value.inverse()))
    need = _bisected(name, truth_at)
    if need.least is None:
        raise _unserved(name)
    return need


def _unserved(name: str) -> Unserved:
    return Unserved(f"no value tried for {name} serves: supply one by a witness")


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
