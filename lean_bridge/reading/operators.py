"""The constants that are the core's own: arithmetic, logic, numerals and coercions.

Each rule gives None where it does not apply. A call reaches them only if its instances are standard.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from lemmalab.lean_bridge.reading.calls import Call, library_term
from lemmalab.lean_bridge.reading.conforming import conformed, is_opaque, opaque, sort_of
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.datatypes import CHOSEN
from lemmalab.statements.core.rewriting import as_lambda, fresh
from lemmalab.statements.core.sorts import (
    ENAT,
    ENNREAL,
    EREAL,
    INT,
    NAT,
    NNREAL,
    PNAT,
    PROP,
    REAL,
    Fin,
    Measure,
    SetOf,
    SigmaAlgebra,
    Subtype,
)
from lemmalab.statements.core.terms import App, Lambda, Notion, Num, Term, Var
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.statements.mathlib.measures import mass

Rule = Callable[[Call], Term | None]

_LARGEST_EXPONENT = 4000
"""Of a decimal such as 1e-9, as in an instance file."""
_UNIFORM = {
    ar.ADD: "HAdd.hAdd Add.add Nat.add Int.add",
    ar.SUBTRACT: "HSub.hSub Sub.sub Nat.sub Int.sub",
    ar.MULTIPLY: "HMul.hMul Mul.mul Nat.mul Int.mul",
    ar.DIVIDE: "HDiv.hDiv Div.div Nat.div Int.ediv",
    ar.REMAINDER: "HMod.hMod Mod.mod Nat.mod Int.emod",
    ar.NEGATE: "Neg.neg Int.neg",
    ar.INVERSE: "Inv.inv",
    ar.ABS: "abs",
    ar.MIN: "Min.min",
    ar.MAX: "Max.max",
    ar.LE: "LE.le Nat.le",
    ar.LT: "LT.lt Nat.lt",
    ar.EQ: "Eq",
    ar.NE: "Ne",
    logic.AND: "And",
    logic.OR: "Or",
    logic.IFF: "Iff",
    logic.NOT: "Not",
}
"""Their operands all have one sort."""
_ON_PROPOSITIONS = {ar.EQ: logic.IFF, ar.LE: logic.IMPLIES, ar.MIN: logic.AND, ar.MAX: logic.OR}
_CASTS = """Int.cast IntCast.intCast Rat.cast RatCast.ratCast Int.ofNat
    NNReal.toReal NNReal.mk ENNReal.ofNNReal ENNReal.toEReal ENat.toENNReal Real.toEReal Complex.ofReal
    RCLike.ofReal PNat.val Fin.val Fin.mk Fin.cast Fin.castLE Fin.castLT Fin.castSucc Subtype.val
    Subtype.mk SetLike.coe Finset.toSet"""


def numeral(value: int | Fraction, sort: Term) -> Term:
    return opaque(str(value), [], sort, constants=[]) if is_opaque(sort) else Num(value, sort)


def cast(value: Term, sort: Term) -> Term:
    if value.is_a(ar.AS) and value.children[0].sort in (NNREAL, PNAT):
        value = value.children[0]
    if is_opaque(sort) or is_opaque(value.sort):
        return opaque("↑", [value], sort, constants=[])
    return value if value.sort == sort else App(ar.CAST, value, sort)


def choice(condition: Term, then: Term, otherwise: Term) -> Term:
    return App(logic.IF, condition, then, conformed(otherwise, then.sort))


def _uniform(notion: Notion, call: Call, *, is_flipped: bool = False) -> Term | None:
    operands = call.operands[::-1] if is_flipped else call.operands
    if not operands:
        # Both sides are proofs, and any two are equal.
        return {ar.EQ: logic.TRUE, ar.NE: logic.FALSE}.get(notion)
    sort = operands[0].sort
    if any(operand.sort != sort for operand in operands) or call.sort not in (sort, PROP):
        return None
    if sort == PROP and notion is ar.NE:
        return logic.NOT(logic.IFF(*operands))
    if sort == PROP:
        notion = _ON_PROPOSITIONS.get(notion, notion)
    return App(ar.QUOTIENT if notion is ar.DIVIDE and sort in (NAT, INT) else notion, *operands)


def _of_natural(call: Call) -> Term | None:
    value = call.operands[0]
    return numeral(value.value, call.sort) if isinstance(value, Num) else _natural_cast(call)


def _natural_cast(call: Call) -> Term:
    """Into `Fin n` it wraps round, which tells it from `Fin.mk`."""
    value = call.operands[-1]
    return cast(App(ar.REMAINDER, value, call.sort.children[0]) if call.sort.is_a(Fin) else value, call.sort)


def _scientific(call: Call) -> Term | None:
    mantissa, sign, exponent = call.explicit
    digits, places = call.reader.term(mantissa), call.reader.term(exponent)
    direction = {"Bool.true": -1, "Bool.false": 1}.get(call.node(sign)[1])
    if (
        not (isinstance(digits, Num) and isinstance(places, Num) and direction)
        or places.value > _LARGEST_EXPONENT
    ):
        return None
    return numeral(digits.value * Fraction(10) ** (direction * int(places.value)), call.sort)


def _conditional(call: Call) -> Term:
    condition, *branches = call.explicit
    then, otherwise = (call.reader.after_proof(branch) for branch in branches)
    return choice(call.reader.term(condition), conformed(then, call.sort), otherwise)


def _quantified(quantifier: Notion, call: Call) -> Term | None:
    predicate = call.operands[0]
    return None if is_opaque(predicate.sort) else App(quantifier, as_lambda(predicate))


def _chosen(call: Call) -> Term:
    return App(CHOSEN, as_lambda(call.reader.term(call.arguments[1])))


def _subtype(call: Call) -> Term:
    return sort_of(Subtype, call.operands)


def _elements(call: Call) -> Term | None:
    members = call.operands[0]
    if not members.sort.is_a(SetOf):
        return None
    element = fresh(Var("x", members.sort.children[0]), set(members.free))
    return sort_of(Subtype, [Lambda(element, library_term("Membership.mem", [members, element], PROP))])


def _bundled(call: Call) -> Term | None:
    """The index may read a bundled constant, such as `Polynomial.C`, together with its argument."""
    function, argument = call.explicit
    if (node := call.node(function))[0] == "app":
        inner, further = Call(call.reader, *node[1:]), [argument]
        if inner.key == call.key and not inner.foreign and (node := call.node(inner.explicit[0]))[0] == "app":
            # A bilinear one, such as `crossProduct`, is called twice.
            inner, further = Call(call.reader, *node[1:]), [inner.explicit[1], argument]
        if (
            not inner.constant["is_own"]
            and (term := inner.by_readings(readings_of(inner.key), further, call.sort)) is not None
        ):
            return term
    if (term := call.by_readings(readings_of(call.key))) is not None:
        return term
    bundle, point = call.operands
    return App(mass, bundle, point) if bundle.sort.is_a(Measure) else App(ar.CALL, bundle, point, call.sort)


def _over_proofs(when_empty: Callable[[Term], Term | None], call: Call) -> Term | None:
    """`⨆ x ∈ s, f x` holds a supremum over the proofs of x ∈ s, of which there is one or none."""
    node = call.node(call.explicit[0])
    if node[0] != "fun" or (condition := call.reader.premise(node[1])) is None:
        return None
    empty = when_empty(call.sort)
    return None if empty is None else choice(condition, call.reader.term(node[2]), empty)


def _empty_bound(extreme: str, sort: Term) -> Term | None:
    """A conditionally complete order has 0 for the supremum and for the infimum of nothing."""
    if sort in (REAL, NNREAL, NAT, INT) or (sort in (ENNREAL, ENAT) and extreme == "Bot.bot"):
        return Num(0, sort)
    if sort.is_a(SetOf):
        return library_term(
            "Set.univ" if extreme == "Top.top" else "EmptyCollection.emptyCollection", [], sort
        )
    if sort in (ENNREAL, ENAT, EREAL) or sort.is_a(SigmaAlgebra):
        return library_term(extreme, [], sort)
    nothing = library_term("EmptyCollection.emptyCollection", [], SetOf(sort))
    return library_term("SupSet.sSup" if extreme == "Bot.bot" else "InfSet.sInf", [nothing], sort)


def _named(names: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


RULES: dict[str, Rule] = {
    **{name: partial(_uniform, notion) for notion, names in _UNIFORM.items() for name in names.split()},
    "GE.ge": partial(_uniform, ar.LE, is_flipped=True),
    "GT.gt": partial(_uniform, ar.LT, is_flipped=True),
    **_named(
        "HPow.hPow Pow.pow Nat.pow Int.pow Real.rpow NNReal.rpow ENNReal.rpow Complex.cpow",
        lambda call: App(ar.POWER, *call.operands) if call.operands[0].sort == call.sort else None,
    ),
    **_named(
        "HSMul.hSMul SMul.smul",
        lambda call: App(ar.SCALE, *call.operands) if call.operands[1].sort == call.sort else None,
    ),
    **_named(_CASTS, lambda call: cast(call.operands[-1], call.sort)),
    **_named("Zero.zero Nat.zero", lambda call: numeral(0, call.sort)),
    **_named("Nat.cast NatCast.natCast", _natural_cast),
    "One.one": lambda call: numeral(1, call.sort),
    "OfNat.ofNat": _of_natural,
    "OfScientific.ofScientific": _scientific,
    "Nat.succ": lambda call: App(ar.ADD, call.operands[0], Num(1, NAT)),
    "Nat.pred": lambda call: App(ar.SUBTRACT, call.operands[0], Num(1, NAT)),
    "Int.negSucc": lambda call: App(ar.NEGATE, App(ar.ADD, cast(call.operands[0], INT), Num(1, INT))),
    "True": lambda _: logic.TRUE,
    "False": lambda _: logic.FALSE,
    "Nonempty": lambda call: call.operands[0] if call.operands[0].sort == PROP else None,
    **_named("ite dite", _conditional),
    "Exists": partial(_quantified, logic.EXISTS),
    "ExistsUnique": partial(_quantified, logic.EXISTS_UNIQUE),
    **_named("Classical.choose Exists.choose", _chosen),
    "Subtype": _subtype,
    "Set.Elem": _elements,
    "PUnit": lambda _: App(Fin, Num(1, NAT)),
    "PUnit.unit": lambda call: Num(0, call.sort),
    **_named("Empty PEmpty", lambda _: App(Fin, Num(0, NAT))),
    "DFunLike.coe": _bundled,
    **_named("iSup Set.iUnion", partial(_over_proofs, partial(_empty_bound, "Bot.bot"))),
    **_named("iInf Set.iInter", partial(_over_proofs, partial(_empty_bound, "Top.top"))),
    "finsum": partial(_over_proofs, partial(numeral, 0)),
    "finprod": partial(_over_proofs, partial(numeral, 1)),
}
