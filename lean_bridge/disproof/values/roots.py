"""Numbers that an instance gives as roots of polynomials, by the intermediate value theorem."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from lemmalab.lean_bridge.disproof.enclosures import literal
from lemmalab.lean_bridge.disproof.values.writing import Raw, Values, printed
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.syntax.lowering import lower, symbol
from lemmalab.statements.syntax.parsing import parse

_ROOT = re.compile(r"CRootOf\(([^(),]+), (\d+)\)")
_SYSTEM = re.compile(r"nsolve\(\(([^,]+(?:, [^,]+)*?)\), \(([\w, ]+)\), \(([-\d.e, ]+)\)\)\[(\d+)\]")
_PLACES = 10**8


def with_roots_named(values: Values) -> tuple[Values, list[str]]:
    """The values with a name in the place of each root, and the tactics that introduce those names."""
    names: dict[tuple[str, ...], str] = {}

    def renamed(raw: Raw) -> Raw:
        if isinstance(raw, str):
            text = _SYSTEM.sub(_on_its_own, raw)
            return _ROOT.sub(lambda root: names.setdefault(root.groups(), f"r{len(names) + 1}"), text)
        if isinstance(raw, Mapping):
            return {key: renamed(entry) for key, entry in raw.items()}
        return list(map(renamed, raw)) if isinstance(raw, list) else raw

    values = replace(values, instance=renamed(values.instance))
    return values, [_obtaining(name, source, int(index)) for (source, index), name in names.items()]


def _on_its_own(system: re.Match[str]) -> str:
    """An unknown of a system as a root of the polynomial that has no other unknown, if there is one."""
    formulas, unknowns, guesses = (system[place].split(", ") for place in (1, 2, 3))
    unknown, guess = unknowns[int(system[4])], float(guesses[int(system[4])])
    for formula in formulas:
        with suppress(InputError, StatementError, BasePolynomialError):
            term = parse(formula)
            if set(term.free) == {unknown}:
                polynomial = sympy.Poly(lower(term), symbol(term.free[unknown]), domain="QQ")
                gaps = [abs(float(root) - guess) for root in polynomial.real_roots()]
                return f"CRootOf({polynomial.as_expr()}, {gaps.index(min(gaps))})"
    return system[0]


def _obtaining(name: str, source: str, index: int) -> str:
    term = parse(source)
    polynomial = sympy.Poly(lower(term))
    root = polynomial.real_roots(radicals=False)[index]
    low = Fraction(int(sympy.floor(root.evalf(40) * _PLACES)), _PLACES)
    high = low + Fraction(1, _PLACES)
    lemma = "intermediate_value_Icc" + "'" * bool(polynomial.eval(sympy.Rational(low)) > 0)
    text = printed(term, dict.fromkeys(term.free, name))
    return (
        f"obtain ⟨{name}, ⟨{name}_low, {name}_high⟩, {name}_root⟩ :\n"
        f"    ∃ {name} : ℝ, ({literal(low)} ≤ {name} ∧ {name} ≤ {literal(high)}) ∧ {text} = 0 :=\n"
        f"  {lemma} (f := fun {name} : ℝ => {text}) (by norm_num) (by fun_prop) (by norm_num)"
    )
