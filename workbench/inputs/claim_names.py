"""What the names in a claim stand for, where they are not declared and may be meant in two ways.

A name is read as the claim as a whole shows it to be meant. Where that leaves doubt, it is refused.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.terms import Term, Var
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.syntax.tokens import Token, plain_name, subscript_of, tokenize

CONSTANT_OR_VARIABLE = ("e", "E", "pi")
_ORDERS = (ar.LE, ar.LT, ar.GE, ar.GT)
_BESIDE_EULERS_NUMBER = (fn.exp, fn.log, fn.logb, fn.sinh, fn.cosh, fn.tanh, fn.factorial, fn.binomial)
_GREEK_NAMES = {plain_name(chr(code)) for code in range(ord("Α"), ord("ω") + 1)}
_LOOKALIKES = str.maketrans("аеорсухіАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΧο", "aeopcyxiABEKMHOPCTXABEZHIKMNOPTXo", "_")
_GLUED_FUNCTION = re.compile(r"((?:sin|cos|tan)h?|log|ln|exp|sqrt)(.+)")


def _declare(name: str) -> str:
    return f"declare {name} if it is a variable (--real {name}, or under `variables`)"


def constants_among(premises: Sequence[Term], conclusion: Term, undeclared: Collection[str]) -> set[str]:
    """Which of e, E and pi are the constants. The terms have them as variables."""
    terms, conditions = [*premises, conclusion], _conditions(premises, conclusion)
    names = {name for term in terms for name in term.free}
    parts = [part for term in terms for part in term.subterms()]
    powers = [part.children for part in parts if part.is_a(ar.POWER) and part.children[1].free]
    has_growth = bool(powers) or any(part.is_a(*_BESIDE_EULERS_NUMBER) for part in parts)
    constants: set[str] = set()
    for name in [name for name in CONSTANT_OR_VARIABLE if name in undeclared]:
        is_restricted = any(condition.free.keys() == {name} for condition in conditions)
        # In a + b + c + d + e, it is the fifth letter.
        is_in_a_row = name == "e" and {"c", "d"} <= names
        if name == "e" and (is_restricted or is_in_a_row) and all(base != Var("e") for base, _ in powers):
            continue
        is_in_place = name == "pi" or has_growth or names <= set(CONSTANT_OR_VARIABLE)
        if is_restricted or is_in_a_row or not is_in_place or {"e", "E"} <= {name, *constants}:
            meaning = "3.14159…: drop the condition on it" if name == "pi" else "2.71828…: write exp(1)"
            raise InputError(f"{name} may be a variable or the constant {meaning}, or {_declare(name)}")
        constants.add(name)
    return constants


def refuse_imaginary_unit(premises: Sequence[Term], conclusion: Term, undeclared: Collection[str]) -> None:
    """i and I are variables where the claim orders them, as it could not a complex number, or has a j."""
    conditions = [c for c in _conditions(premises, conclusion) if c.is_a(*_ORDERS)]
    ordered = {name for condition in conditions for name in _outside_bars(condition)}
    ordered |= {
        s.name for c in conclusion.subterms() if c.is_a(*_ORDERS) for s in c.children if isinstance(s, Var)
    }
    for name, partner in (("i", "j"), ("I", "J")):
        if name in undeclared and name not in ordered and partner not in undeclared:
            raise InputError(
                f"{name} may be the imaginary unit, and formulas are about real numbers: "
                f"write real and imaginary parts apart, or {_declare(name)}"
            )


def _conditions(premises: Sequence[Term], conclusion: Term) -> list[Term]:
    inner = [part.children[0] for part in conclusion.subterms() if part.is_a(logic.IMPLIES)]
    return [part for premise in (*premises, *inner) for part in logic.conjuncts(premise)]


def _outside_bars(term: Term) -> Iterator[str]:
    if isinstance(term, Var):
        yield term.name
    elif not term.is_a(ar.ABS):
        for child in term.children:
            yield from _outside_bars(child)


def names_typed(sources: Sequence[str], variables: Collection[str]) -> list[Token]:
    """Each way in which one of the variables is typed."""
    tokens = {(t.text, t.typed): t for source in sources for t in tokenize(source) if t.kind == "name"}
    return [token for token in tokens.values() if token.text in variables]


def refuse_lookalikes(tokens: Sequence[Token]) -> None:
    """Letters such as ϕ and φ would be read as one variable, and x₁ and x_1 as two."""
    whole_names = [token for token in tokens if plain_name(token.typed) == token.text]
    for first, second in combinations(whole_names, 2):
        if first.text == second.text:
            # A Greek letter's name in Latin letters goes with any form of that letter.
            is_spelled = _has_greek_name(first.text) and (first.typed.isascii() or second.typed.isascii())
            is_doubtful = not is_spelled and _letters(first.typed) != _letters(second.typed)
        else:
            is_doubtful = _look(first) == _look(second)
        if is_doubtful:
            raise InputError(
                f"{first.typed} and {second.typed} may be one variable or two: "
                "type them alike, or give one of them another name"
            )


def _look(token: Token) -> str:
    return plain_name(token.typed.translate(_LOOKALIKES))


def _has_greek_name(name: str) -> bool:
    return any(greek in name for greek in _GREEK_NAMES)


def _letters(typed: str) -> str:
    """Without what only typesetting adds: italics, subscripts and width. Bold and script letters differ."""

    def upright(character: str) -> str:
        style, *codes = unicodedata.decomposition(character).split() or [""]
        is_italic = re.match("MATHEMATICAL ITALIC|PLANCK CONSTANT$|MICRO", unicodedata.name(character, ""))
        return chr(int(codes[0], 16)) if is_italic or style in ("<sub>", "<wide>") else character

    return re.sub("[′’]", "'", "".join(map(upright, unicodedata.normalize("NFC", typed))))


def refuse_glued_names(tokens: Sequence[Token], undeclared: Collection[str]) -> None:
    """xy beside x and y is a product without its *, and sinx a function without its brackets."""
    names = {token.text for token in tokens}
    for token in tokens:
        name = token.text
        if name in undeclared and token.typed in ("Pi", "PI"):
            raise InputError(f"{name} may be the constant: write pi, or {_declare(name)}")
        if name not in undeclared or name in _GREEK_NAMES or subscript_of(token).isalpha():
            continue
        call = _GLUED_FUNCTION.fullmatch(name)
        if call and (call[2] in {*names, *"xyz", "theta", "pi"} or call[2].isdigit()):
            raise InputError(f"{token.typed} may be {call[1]}({call[2]}): write that, or {_declare(name)}")
        has_pi = "π" in token.typed and all(map(str.isalpha, token.typed))
        factors = list(token.typed) if has_pi else _factors(name, names - {name} | {"pi"})
        if factors:
            raise InputError(f"{token.typed} may be {'*'.join(factors)}: write that, or {_declare(name)}")


def _factors(name: str, others: Collection[str]) -> list[str]:
    """Other names that spell this one when put together, or none."""
    spelled: dict[int, list[str]] = {0: []}
    for start in range(len(name)):
        for other in sorted(others) if start in spelled else ():
            if name.startswith(other, start):
                spelled.setdefault(start + len(other), [*spelled[start], other])
    return spelled.get(len(name), [])
