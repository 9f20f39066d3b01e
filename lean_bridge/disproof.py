"""The negation of a scalar statement, with a proof attempt at its rational counterexample."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lemmalab.lean_bridge.layout import Fill, render
from lemmalab.statements import arithmetic as ar, functions as fn, logic
from lemmalab.statements.definitions import notions_in
from lemmalab.statements.rewriting import as_lambda
from lemmalab.statements.sorts import INT, NAT, REAL
from lemmalab.statements.terms import Notion, Num, Term, bare

TACTICS = ("Mathlib.Tactic.NormNum",)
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
_LEMMA_MODULES = {
    fn.SUM: "Mathlib.Algebra.BigOperators.Intervals",
    fn.PRODUCT: "Mathlib.Algebra.BigOperators.Intervals",
}


def attempt(statement: Term, instance: Mapping[str, Any], with_mathlib: bool) -> str | None:
    """A proof of `¬ statement`. None unless it quantifies only numbers, all rational in `instance`."""
    arguments, body = [], bare(statement)
    while body.is_a(logic.FORALL):
        function = as_lambda(body.children[0])
        value = str(
            instance.get(function.variable.name, "" if function.variable.name in function.body.free else 0)
        )
        if function.variable.sort not in (NAT, INT, REAL) or not _RATIONAL.fullmatch(value):
            return None
        arguments.append(_literal(Fraction(value)))
        body = bare(function.body)
    if any(term.is_a(logic.FORALL, logic.EXISTS, logic.EXISTS_LEAST) for term in body.subterms()):
        return None
    notions = set(notions_in(statement))
    lemmas = [lemma for notion, names in _LEMMAS.items() if notion in notions for lemma in names]
    hints = [f"{word}," for word in lemmas[:-1]] + lemmas[-1:]
    tactic = render(Fill("norm_num", *_listed(hints)), 2) if with_mathlib else "  decide"
    steps = ["  intro claim", render(Fill("have counterexample := @claim", *arguments), 2)]
    steps.append("  revert counterexample")
    if not notions <= _COMPUTED | _LEMMAS.keys() or any(map(_may_fall_short, body.subterms())):
        # The attempt may fall short here. The file should still build, and say so by its `sorry`.
        return "\n".join([" := by", *steps, f"  first\n  | ({tactic.strip()}; done)\n  | sorry"])
    return "\n".join([" := by", *steps, tactic])


def modules_for_attempt(statement: Term) -> tuple[str, ...]:
    notions = set(notions_in(statement))
    return (*TACTICS, *(module for notion, module in _LEMMA_MODULES.items() if notion in notions))


def _listed(words: list[str]) -> list[str]:
    return f"[{' '.join(words)}]".split() if words else []


def _may_fall_short(term: Term) -> bool:
    if term.is_a(fn.SUM, fn.PRODUCT):
        return not all(isinstance(bound, Num) and bound.value <= _LONGEST_SUM for bound in term.children[1:])
    return term.is_a(fn.factorial, fn.binomial) or (term.is_a(ar.POWER) and term.children[1].sort == REAL)


def _literal(value: Fraction) -> str:
    return str(value) if value.denominator == 1 and value >= 0 else f"({str(value).replace('/', ' / ')})"
