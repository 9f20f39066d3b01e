"""The squares that `nlinarith` needs to see why a quadratic inequality holds."""

from collections.abc import Iterator
from fractions import Fraction
from operator import add, mul, neg, sub, truediv

import sympy

from lemmalab.lean_bridge.disproof.values.writing import atom, printed
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.reading.theorems import Reading
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import App, Hypothesis, Num, Term, bare

_OPERATIONS = {ar.ADD: add, ar.SUBTRACT: sub, ar.MULTIPLY: mul, ar.NEGATE: neg}
_MOST_ATOMS = 6
_HIGHEST_POWER = 4


def squares_for(reading: Reading) -> list[str]:
    """Linear forms, from completing the square in each comparison of a goal with its context."""
    milestone, atoms = reading.milestone, dict[Term, sympy.Symbol]()
    hypotheses = [term.body for term in milestone.given if isinstance(term, Hypothesis)]
    claims = [*_comparisons(milestone.conclusion), *(c for body in hypotheses for c in _comparisons(body))]
    gaps = [(c, sympy.expand(sub(*(_polynomial(side, atoms) for side in c.children)))) for c in claims]
    if not 0 < len(atoms) <= _MOST_ATOMS:
        return []
    symbols = list(atoms.values())
    linear = [gap for claim, gap in gaps if claim.is_a(ar.EQ) and sympy.total_degree(gap, *symbols) == 1]
    solved: dict[sympy.Symbol, sympy.Expr] = (
        next(iter(sympy.solve(linear, symbols, dict=True)), {}) if linear else {}
    )
    forms = (form for _, gap in gaps for form in _completed(sympy.expand(gap.subs(solved)), symbols))
    names = {binder.name: identifier(binder.lean) for binder in reading.binders if binder.kind == "variable"}
    texts = {symbol: atom(printed(term, names)) for term, symbol in atoms.items()}
    return list(dict.fromkeys(_text(form, texts) for form in forms))


def _comparisons(claim: Term) -> Iterator[Term]:
    claim = bare(claim)
    if claim.is_a(logic.AND, logic.OR, logic.NOT):
        yield from (found for part in claim.children for found in _comparisons(part))
    elif claim.is_a(*ar.COMPARISONS) and claim.children[0].sort == REAL:
        yield claim


def _polynomial(term: Term, atoms: dict[Term, sympy.Symbol]) -> sympy.Expr:
    """In `atoms`, which gains each part that is no polynomial."""
    term = bare(term)
    if isinstance(term, Num):
        return sympy.Rational(term.value)
    if isinstance(term, App) and term.head in _OPERATIONS:
        return _OPERATIONS[term.head](*(_polynomial(part, atoms) for part in term.children))  # type: ignore[operator]
    last = bare(term.children[-1]) if term.children else term
    if term.is_a(ar.DIVIDE) and isinstance(last, Num) and last.value:
        return truediv(*(_polynomial(part, atoms) for part in term.children))
    if term.is_a(ar.POWER) and isinstance(last, Num) and last.value in range(_HIGHEST_POWER + 1):
        return _polynomial(term.children[0], atoms) ** int(last.value)
    return atoms.setdefault(term, sympy.Symbol(f"t{len(atoms)}"))


def _completed(gap: sympy.Expr, symbols: list[sympy.Symbol]) -> Iterator[sympy.Expr]:
    for symbol in symbols if sympy.total_degree(gap, *symbols) == 2 else ():
        if leading := gap.coeff(symbol, 2):
            form = sympy.expand(gap.diff(symbol) / (2 * leading))
            gap = sympy.expand(gap - leading * form**2)
            yield form


def _text(form: sympy.Expr, texts: dict[sympy.Symbol, str]) -> str:
    parts = []
    for monomial, factor in sorted(
        form.as_coefficients_dict().items(), key=lambda part: (part[0] == 1, str(part[0]))
    ):
        size = str(abs(Fraction(factor.p, factor.q))).replace("/", " / ")
        term = size if monomial == 1 else texts[monomial] if size == "1" else f"{size} * {texts[monomial]}"
        parts.append(f"{'-' if factor < 0 else '+'} {term}")
    return " ".join(parts).removeprefix("+ ")
