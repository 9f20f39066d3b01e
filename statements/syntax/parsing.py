"""Formulas in sympy's syntax, read into terms. Nothing in a formula is ever executed."""

import difflib
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.sorts import INT, NAT, PROP, REAL
from lemmalab.statements.core.terms import Num, Term, Var
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.spellings import argument_copies
from lemmalab.statements.syntax.ambiguities import hint_for, refuse_ambiguous_signs
from lemmalab.statements.syntax.formula_functions import (
    LIBRARY_NAMES,
    RESERVED_NAMES,
    called,
    is_function_name,
    whole,
)
from lemmalab.statements.syntax.tokens import Token, error_at, subscript_of, tokenize

Arithmetic: TypeAlias = Literal["real", "lean"]

MAX_NESTING = 60
MAX_DIGITS = 4000
MAX_REPEATED = 20_000
"""Operations beyond those typed. A function such as Mod repeats its argument, so nesting doubles them."""

_RELATIONS = {"<=": ar.LE, "<": ar.LT, ">=": ar.GE, ">": ar.GT, "==": ar.EQ, "!=": ar.NE}
_BINDING_CALLS = ("Sum", "Product", "Piecewise")
_BRACKETS: dict[str, tuple[str, Callable[[Term], Term]]] = {
    "(": (")", lambda inner: inner),
    "[": ("]", lambda inner: inner),
    "|": ("|", ar.absolute),
    "‖": ("‖", ar.absolute),
    "⌊": ("⌋", lambda inner: called("floor", [inner])),
    "⌈": ("⌉", lambda inner: called("ceiling", [inner])),
}
_CONSTANTS = {"pi": fn.pi, "E": fn.exp(1), "e": fn.exp(1), "GoldenRatio": (1 + fn.sqrt(5)) / 2}
_NOT_VARIABLES = {
    **dict.fromkeys(["oo", "zoo", "inf", "Inf", "infty", "infinity", "Infinity"], "is not a real number"),
    **dict.fromkeys(["nan", "NaN"], "is not a real number"),
    **dict.fromkeys(["EulerGamma", "Catalan", "TribonacciConstant"], "is a constant that formulas lack"),
}


def parse(source: str, variables: Mapping[str, Var] | None = None, arithmetic: Arithmetic = "real") -> Term:
    """Read a formula. Names not among `variables` are real variables; the caller may refuse them.

    In real arithmetic, subtraction and division of whole numbers leave ℕ and ℤ as on paper.
    In Lean's, they stay there unless a real number stands in the same sum or comparison.
    """
    return Parser(source, variables or {}, arithmetic).whole()


class Parser:
    def __init__(self, source: str, variables: Mapping[str, Var], arithmetic: Arithmetic) -> None:
        self.source, self.tokens, self.place, self.depth = source, tokenize(source), 0, 0
        self.variables, self.as_lean = dict(variables), arithmetic == "lean"
        self.inside_bars = False
        self.indices: frozenset[str] = frozenset()
        self.sizes: dict[Term, int] = {}
        refuse_ambiguous_signs(source, self.tokens)
        self.calls: dict[str, Token] = {}

    def whole(self) -> Term:
        try:
            term = self.formula()
        except StatementError as error:
            raise self.error(str(error), self.tokens[max(0, self.place - 1)]) from None
        if self.next.kind != "end":
            raise self.unexpected()
        for name, call in self.calls.items():
            if name in term.free:
                raise self.error(f"{name} is both a variable and a function (a product needs *)", call)
        if term.height > ar.MAX_HEIGHT:
            raise InputError(f"the formula is nested more than {ar.MAX_HEIGHT} operations deep")
        return term

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *signs: str) -> str | None:
        text = self.tokens[self.place].text
        if text not in signs:
            return None
        self.place += 1
        return text

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(sign)

    def error(self, cause: str, token: Token | None = None) -> InputError:
        return error_at(self.source, (token or self.next).position, cause)

    def unexpected(self, wanted: str = "") -> InputError:
        token = self.next
        if token.kind in ("name", "number") or token.text in ("(", "[", "⌊", "⌈", "√"):
            return self.error("an operator is missing (a product needs *)")
        if token.text == "," and self.tokens[self.place + 1].kind == "number":
            return self.error("unexpected ',' (a decimal takes a point, and thousands take no separator)")
        if hint := hint_for(token.text):
            return self.error(f"unexpected {token.text!r}{hint}")
        found = "the formula ends too early" if token.kind == "end" else f"unexpected {token.text!r}"
        return self.error(f"{found}: {wanted!r} is missing" if wanted else found)

    def nested(self, read: Callable[[], Any]) -> Any:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"brackets and powers may nest at most {MAX_NESTING} deep")
        result = read()
        self.depth -= 1
        return result

    def size(self, term: Term) -> int:
        """Its operations once written out, as the printers or sympy will do."""
        if term not in self.sizes:
            self.sizes[term] = 1 + argument_copies(term) * sum(map(self.size, term.children))
        return self.sizes[term]

    def formula(self) -> Term:
        left = self.implication()
        return logic.Iff(left, self.implication()) if self.take("iff") else left

    def implication(self) -> Term:
        alternatives = [self.conjunction()]
        while self.take("or") or (not self.inside_bars and self.take("|")):
            if alternatives[-1].sort != PROP and self.tokens[self.place - 1].text == "|":
                cause = "here | would mean `or`: write Mod(n, d) = 0 for d divides n, and * between factors"
                raise self.error(cause, self.tokens[self.place - 1])
            alternatives.append(self.conjunction())
        premise = logic.Or(*alternatives)
        return logic.Implies(premise, self.nested(self.implication)) if self.take(">>") else premise

    def conjunction(self) -> Term:
        parts = [self.comparison()]
        while self.take("&"):
            parts.append(self.comparison())
        return logic.And(*parts)

    def comparison(self) -> Term:
        if self.take("~"):
            return logic.Not(self.nested(self.comparison))
        left, links = self.sum(), list[Term]()
        while sign := self.take(*_RELATIONS):
            if sign == "!=" and links and links[-1].is_a(ar.NE):
                raise self.error("a chain of ≠ may leave its ends equal or not: state each pair")
            right = self.sum()
            links.append(ar.operate(_RELATIONS[sign], left, right))
            left = right
        return logic.And(*links) if links else left

    def sum(self) -> Term:
        return self.chain(self.product, ("+", "-"), ar.add, {"-": ar.negate})

    def product(self) -> Term:
        return self.chain(self.signed, ("*", "/", "//", "%"), ar.multiply, {"/": lambda x: 1 / x})

    def chain(
        self,
        read: Callable[[], Term],
        signs: tuple[str, ...],
        combine: Callable[[Term, Term], Term],
        inverses: Mapping[str, Callable[[Term], Term]],
    ) -> Term:
        term, rest = read(), []
        while sign := self.take(*signs):
            rest.append((sign, read()))
        if len(rest) > ar.LONGEST_CHAIN:
            # Lean's subtraction and division of whole numbers cannot be regrouped.
            regroups = {signs[0], *(() if self.as_lean else inverses)}
            if all(sign in regroups for sign, _ in rest):
                return ar.balanced(
                    combine, [term, *(inverses[s](t) if s in inverses else t for s, t in rest)]
                )
        for sign, operand in rest:
            term = self.binary(sign, term, operand)
        return term

    def binary(self, sign: str, left: Term, right: Term) -> Term:
        if sign == "-":
            return ar.operate(ar.SUBTRACT, left, right, NAT if self.as_lean else INT)
        if sign == "/":
            return ar.operate(ar.DIVIDE, left, right, NAT if self.as_lean else REAL)
        if sign == "//":
            return ar.quotient(left, right) if self.as_lean else fn.floor(left / right)
        if sign == "%":
            return called("Mod", [left, right], as_lean=self.as_lean)
        return ar.add(left, right) if sign == "+" else ar.multiply(left, right)

    def signed(self) -> Term:
        if sign := self.take("-", "+"):
            operand: Term = self.nested(self.signed)
            return -operand if sign == "-" else operand
        is_euler = self.next.text == "e" and "e" not in self.variables
        base = self.atom()
        if self.take("!"):
            base = called("factorial", [base])
        if not self.take("**"):
            return base
        exponent = self.nested(self.signed)
        return fn.exp(exponent) if is_euler else ar.power(base, exponent)

    def atom(self) -> Term:
        token = self.next
        if self.take("√"):
            root = fn.sqrt(self.nested(self.atom))
            if self.next.text == "**" and self.tokens[self.place - 1].kind != "sign":
                raise self.error("it is unclear how far the root reaches: write √(x²) or (√x)²")
            return root
        if opening := self.take(*_BRACKETS):
            closing, meaning = _BRACKETS[opening]
            inner = self.enclosed(bars=opening == "|")
            self.expect(closing)
            if opening == "[" and inner.sort not in (NAT, INT):
                cause = "[…] may be a floor or only brackets: write floor(…), or use round brackets"
                raise self.error(cause, token)
            return meaning(inner)
        if token.kind not in ("number", "name"):
            raise self.unexpected()
        self.place += 1
        if token.kind == "number":
            return self.number(token)
        if subscript_of(token) in self.indices:
            raise self.error(f"{token.typed} is one number, and cannot vary with the index of a sum", token)
        return self.variables[token.text] if token.text in self.variables else self.undeclared(token)

    def undeclared(self, name: Token) -> Term:
        if self.next.text == "[" and not is_function_name(name.text):
            raise self.error(f"a formula has no lists: name the entries {name.text}1, {name.text}2 and so on")
        if opening := self.take("(", "["):
            return self.call(name, _BRACKETS[opening][0])
        if name.text in _CONSTANTS:
            return _CONSTANTS[name.text]
        if name.text in _NOT_VARIABLES:
            raise self.error(f"{name.text} {_NOT_VARIABLES[name.text]}", name)
        if name.text in RESERVED_NAMES or name.text in _BINDING_CALLS:
            raise self.error(f"{name.text} is a function: put its argument in brackets", name)
        return Var(name.text)

    def enclosed(self, *, bars: bool = False) -> Term:
        outer, self.inside_bars = self.inside_bars, bars
        term: Term = self.nested(self.formula)
        self.inside_bars = outer
        # A typed operation becomes a few with its casts.
        if self.size(term) > MAX_REPEATED + 10 * len(self.tokens):
            raise self.error("the nested functions repeat their arguments too often to be written out")
        return term

    def number(self, token: Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.error(f"a number may have at most {MAX_DIGITS} digits", token)
        if token.text.replace("_", "").isdigit():
            return Num(int(token.text), NAT)
        return Num(Fraction(Decimal(token.text)), REAL)

    def call(self, name: Token, closing: str) -> Term:
        if name.text in ("Sum", "Product"):
            return self.big_operator(name.text)
        if name.text == "Piecewise":
            return self.cases()
        if not is_function_name(name.text):
            close = difflib.get_close_matches(name.text, sorted({*LIBRARY_NAMES, *_BINDING_CALLS}), n=1)
            hint = f"did you mean {close[0]}?" if close else "a product needs *"
            raise self.error(f"unknown function {name.text} ({hint})", name)
        self.calls[name.text] = name
        arguments = self.arguments(closing)
        if name.text.lower() in ("min", "max") and len(arguments) == 1:
            raise self.error(
                f"{name.text} takes two or more numbers, and does not range over a variable", name
            )
        return called(name.text, arguments, as_lean=self.as_lean)

    def arguments(self, closing: str) -> list[Term]:
        found = [self.enclosed()]
        while self.take(","):
            found.append(self.enclosed())
        self.expect(closing)
        return found

    def cases(self) -> Term:
        self.expect("(")
        value = self.enclosed()
        self.expect(",")
        if self.next.text == "True":
            self.place += 1
            self.expect(")")
            self.expect(")")
            return value
        condition = self.enclosed()
        self.expect(")")
        if not self.take(","):
            raise self.error("the last case of a Piecewise must have the condition True")
        return logic.If(condition, value, self.nested(self.cases))

    def big_operator(self, name: str) -> Term:
        """The limits come after the body but decide its index's sort, so they are read first."""
        body_start, outer = self.place, self.variables
        self.skip_argument()
        self.variables, ranges = dict(outer), []
        while self.take(","):
            ranges.append(self.place)
            self.skip_argument()
        if not ranges:
            raise self.error(f"{name} needs limits, as in {name}(1/k, (k, 1, n))")
        self.expect(")")
        end = self.place
        limits = [self.limits(start) for start in reversed(ranges)]
        self.place, outer_indices = body_start, self.indices
        self.indices |= {index.name for index, _, _ in limits}
        term = self.enclosed()
        self.indices = outer_indices
        self.expect(",")
        if term.sort == PROP:
            raise self.error(f"the body of a {name} must be a number")
        for limit in reversed(limits):
            term = (fn.Sum if name == "Sum" else fn.Product)(term, limit)
        self.place, self.variables = end, outer
        return term

    def limits(self, start: int) -> tuple[Var, Term, Term]:
        self.place = start
        self.expect("(")
        name = self.next
        if name.kind != "name":
            raise self.error("the limits start with the name of the index")
        self.place += 1
        self.expect(",")
        low = whole(self.enclosed(), fn.ceiling)
        self.expect(",")
        high = whole(self.enclosed(), fn.floor)
        self.expect(")")
        index = self.variables[name.text] = Var(name.text, NAT if low.sort == high.sort == NAT else INT)
        return index, low, high

    def skip_argument(self) -> None:
        depth = 0
        while self.next.kind != "end" and (depth or self.next.text not in (",", ")")):
            depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(self.next.text, 0)
            self.place += 1
