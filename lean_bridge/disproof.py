"""The negation of a scalar statement, with a proof attempt at its rational counterexample."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lemmalab.lean_bridge.line_breaks import Fill, Row, render
from lemmalab.statements import arithmetic as ar, functions as fn, logic
from lemmalab.statements.definitions import notions_in
from lemmalab.statements.rewriting import as_lambda
from lemmalab.statements.sorts import INT, NAT, REAL
from lemmalab.statements.terms import Notion, Num, Term, bare

_LONGEST_SUM = 20
_RATIONAL = re.compile(r"-?\d{1,4000}(/\d{1,4000}|(\.\d{1,4000})?(e[-+]?\d{1,3})?)")

# What `norm_num` settles at a rational point with no help.
_COMPUTED = {
    *(ar.ADD, ar.SUBTRACT, ar.MULTIPLY, ar.DIVIDE, ar.QUOTIENT, ar.REMAINDER, ar.NEGATE, ar.INVERSE),
    *(ar.POWER, ar.CAST, *ar.COMPARISONS),
    *(logic.AND, logic.OR, logic.NOT, logic.IMPLIES, logic.IFF, logic.IF, logic.FORALL),
    *(sort.args[0] for sort in (NAT, INT, REAL)),
}
_LEMMAS: dict[Notion, tuple[str, ...]] = {
    ar.ABS: ("abs_of_nonneg", "abs_of_nonpos"),
    ar.MIN: ("min_def",),
    ar.MAX: ("max_def",),
    fn.SUM: ("Finset.sum_Icc_succ_top",),
    fn.PRODUCT: ("Finset.prod_Icc_succ_top",),
    fn.factorial: ("Nat.factorial",),
    fn.binomial: ("Nat.choose",),
}
_INTERVALS = "Mathlib.Algebra.BigOperators.Intervals"
_QUIET = tuple(f"set_option linter.{name} false in" for name in ("unusedTactic", "unreachableTactic"))


class Attempt(NamedTuple):
    """The text of a proof from its `:=` on, with what its file and its declaration need."""

    proof: str
    imports: tuple[str, ...] = ()
    preface: tuple[str, ...] = ()


def attempt(
    statement: Term, instance: Mapping[str, Any], definitions: Sequence[str], with_mathlib: bool
) -> Attempt | None:
    """A proof of `¬ statement` that unfolds the named `definitions`.

    None unless the statement quantifies only numbers, all rational in `instance`.
    """
    arguments = _arguments(statement, instance, "(by norm_num)" if with_mathlib else "(by decide)")
    if arguments is None:
        return None
    specialised = render(Fill("have counterexample := @claim", *arguments), 2)
    opening = f" := by\n  intro claim\n{specialised}\n  revert counterexample\n"
    if not with_mathlib:
        return Attempt(opening + "  decide")
    notions = set(notions_in(statement))
    helpful = [lemma for notion, names in _LEMMAS.items() if notion in notions for lemma in names]
    lemmas = ", ".join([*definitions, *helpful])
    tactic = Fill("norm_num", *(f"[{lemmas}]".split() if lemmas else ()))
    imports = ("Mathlib.Tactic.NormNum", *([] if notions.isdisjoint([fn.SUM, fn.PRODUCT]) else [_INTERVALS]))
    if notions <= _COMPUTED | _LEMMAS.keys() and not any(map(_may_fall_short, statement.subterms())):
        return Attempt(opening + render(tactic, 2), imports)
    # The file should build even if the attempt falls short, and say so by its `sorry`.
    tentative = f"  first\n{render(Row('| (', tactic, '; done)', indent=4), 2)}\n  | sorry"
    return Attempt(opening + tentative, imports, _QUIET)


def _arguments(statement: Term, instance: Mapping[str, Any], proof: str) -> list[str] | None:
    arguments, body = [], bare(statement)
    while any(term.is_a(logic.FORALL) for term in body.subterms()) and body.is_a(logic.FORALL, logic.IMPLIES):
        if body.is_a(logic.IMPLIES):
            # A hypothesis that stands between two variables has to be met on the way.
            arguments.append(proof)
            body = bare(body.children[1])
            continue
        function = as_lambda(body.children[0])
        name, body = function.variable.name, bare(function.body)
        value = str(instance.get(name, "" if name in body.free else 0))
        if function.variable.sort not in (NAT, INT, REAL) or not _RATIONAL.fullmatch(value):
            return None
        arguments.append(_literal(Fraction(value)))
    quantifiers = (logic.FORALL, logic.EXISTS, logic.EXISTS_LEAST)
    return None if any(term.is_a(*quantifiers) for term in body.subterms()) else arguments


def _may_fall_short(term: Term) -> bool:
    if term.is_a(fn.SUM, fn.PRODUCT):
        return not all(isinstance(bound, Num) and bound.value <= _LONGEST_SUM for bound in term.children[1:])
    return term.is_a(fn.factorial, fn.binomial) or (term.is_a(ar.POWER) and term.children[1].sort == REAL)


def _literal(value: Fraction) -> str:
    return str(value) if value.denominator == 1 and value >= 0 else f"({str(value).replace('/', ' / ')})"
