"""The negation of a scalar statement, with a proof attempt at its rational counterexample."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from textwrap import indent
from typing import Any, NamedTuple

from lemmalab.lean_bridge.disproof.deciding import Decider, value_for
from lemmalab.lean_bridge.disproof.enclosures import LONGEST_SUM, is_rational, literal
from lemmalab.lean_bridge.printing.line_breaks import Doc, Fill, Lines, Row, bracketed, render
from lemmalab.lean_bridge.templating import static_text
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.definitions import Definition, notions_in
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import INT, NAT, REAL
from lemmalab.statements.core.terms import App, Notion, Num, Term, bare
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.spellings import argument_copies

_LARGEST_TERM = 5000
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
_EXPANDING = "norm_num [Finset.sum_range_succ, Nat.factorial, abs_of_nonneg, abs_of_nonpos]"
_INTERVALS = "Mathlib.Algebra.BigOperators.Intervals"
_POWERS = "Mathlib.Analysis.SpecialFunctions.Pow.Real"
_WAVES = "Mathlib.Analysis.SpecialFunctions.Trigonometric.Bounds"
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
    point = {
        name: Fraction(str(value)) for name, value in instance.items() if _RATIONAL.fullmatch(str(value))
    }
    if not with_mathlib:
        steps = _specialised(statement, point, "decide", "decide")
        return None if steps is None else Attempt(_opened([render(Lines(*steps), 2)]))
    notions = set(notions_in(statement))
    lemmas = ", ".join(
        [*definitions, *(n for notion in _LEMMAS if notion in notions for n in _LEMMAS[notion])]
    )
    tactic = Fill("norm_num", *(f"[{lemmas}]".split() if lemmas else ()))
    imports = ("Mathlib.Tactic.NormNum", *([] if notions.isdisjoint([fn.SUM, fn.PRODUCT]) else [_INTERVALS]))
    steps = _specialised(statement, point, tactic, tactic)
    if steps is None:
        return None
    if notions <= _COMPUTED | _LEMMAS.keys() and not any(map(_may_fall_short, statement.subterms())):
        return Attempt(_opened([render(Lines(*steps), 2)]), imports)
    needs_bounds = not is_rational(statement) and _unfolded_size(statement) <= _LARGEST_TERM
    decided = Decider(point, _by(_guarded(tactic)))(statement) if needs_bounds else None
    if decided is None or decided.holds:
        steps = _specialised(statement, point, tactic, _guarded(tactic)) or []
        return Attempt(_opened([_tentative([*steps, "done"])]), imports, _QUIET)
    proof = _tentative([Fill("exact", decided.proof)])
    bounds = _bounds_for(proof, tactic, _guarded)
    needed = (*imports, _POWERS, *[_WAVES] * ("of_cos" in proof))
    return Attempt(_opened([*(indent(b, "  ") for b in bounds), proof]), needed, _QUIET)


def by_enclosures(claim: Term) -> str | None:
    """The tactics that prove a closed claim with irrational functions, if interval arithmetic shows it."""
    is_in_reach = not is_rational(claim) and _unfolded_size(claim) <= _LARGEST_TERM
    decided = Decider({}, _by("norm_num"))(claim) if is_in_reach else None
    if decided is None or not decided.holds:
        return None
    proof = render(Fill("exact", decided.proof))
    return "\n".join([*_bounds_for(proof, "norm_num", str), proof])


def _opened(lines: Sequence[str]) -> str:
    return "\n".join([" := by", *lines])


def _by(tactic: Doc) -> Doc:
    return bracketed(Row("by ", tactic))


def _guarded(tactic: Doc) -> str:
    """A nested `by` reports its own errors, which the `first` of `_tentative` never sees.

    It stays on one line, because Lean wants each of its parts to the right of its start.
    """
    return f"first | ({' '.join(render(tactic).split())}; done) | sorry"


def _tentative(steps: Sequence[Doc]) -> str:
    """The file should build even if the attempt falls short, and say so by its `sorry`."""
    return "\n".join(["  first", render(Row("| ", Lines(*steps)), 2), "  | sorry"])


def _bounds_for(proof: str, tactic: Doc, finished: Callable[[Doc], str]) -> list[str]:
    """The lemmas on intervals that the proof cites. `finished` gives a tactic its final form."""
    words = set(re.findall(r"\w+", proof))
    lemmas = [text for text in static_text("Bounds.lean").strip().split("\n\n") if text.split()[1] in words]
    tactics = {"COMPUTE": tactic, "CHECK": "norm_num", "EXPAND": _EXPANDING}
    return [re.sub("|".join(tactics), lambda word: finished(tactics[word[0]]), text) for text in lemmas]


def _specialised(
    statement: Term, point: Mapping[str, Fraction], tactic: Doc, on_the_way: Doc
) -> list[Doc] | None:
    """The steps that take the statement at the point, and leave the rest to the tactic."""
    arguments: list[Doc] = []
    body = bare(statement)
    while any(term.is_a(logic.FORALL) for term in body.subterms()) and body.is_a(logic.FORALL, logic.IMPLIES):
        if body.is_a(logic.IMPLIES):
            # A hypothesis that stands between two variables has to be met on the way.
            arguments.append(_by(on_the_way))
            body = bare(body.children[1])
            continue
        function = as_lambda(body.children[0])
        if (value := value_for(function, point)) is None:
            return None
        arguments.append(literal(value))
        body = bare(function.body)
    if any(term.is_a(*logic.QUANTIFIERS) for term in body.subterms()):
        return None
    return ["intro claim", Fill("have counterexample := @claim", *arguments), "revert counterexample", tactic]


@lru_cache(maxsize=_LARGEST_TERM)
def _unfolded_size(term: Term) -> int:
    """At most. It can be exponential in the number of definitions."""
    if isinstance(term, App) and isinstance(term.head, Definition):
        return _unfolded_size(term.head.body) * max(map(_unfolded_size, term.children), default=1)
    return 1 + argument_copies(term) * sum(map(_unfolded_size, term.children))


def _may_fall_short(term: Term) -> bool:
    if term.is_a(fn.SUM, fn.PRODUCT):
        return not all(isinstance(bound, Num) and bound.value <= LONGEST_SUM for bound in term.children[1:])
    return term.is_a(fn.factorial, fn.binomial) or (term.is_a(ar.POWER) and term.children[1].sort == REAL)
