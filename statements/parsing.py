"""Formulas in sympy's syntax, read into terms. Nothing in a formula is ever executed."""

import difflib
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from lemmalab.statements import arithmetic as ar, functions as fn, logic
from lemmalab.statements.errors import InputError, StatementError
from lemmalab.statements.sorts import INT, NAT, PROP, REAL
from lemmalab.statements.terms import Notion, Num, Term, Var
from lemmalab.statements.tokens import Token, error_at, tokenize

Arithmetic: TypeAlias = Literal["real", "lean"]

MAX_NESTING = 60
MAX_DIGITS = 4000
_LONGEST_CHAIN = 24
_MAX_HEIGHT = 150

_RELATIONS = {"<=": ar.LE, "<": ar.LT, ">=": ar.GE, ">": ar.GT, "==": ar.EQ, "!=": ar.NE}


def _whole(term: Term, rounding: Notion) -> Term:
    return term if term.sort in (NAT, INT) else rounding(term)


def _natural(term: Term) -> Term:
    if term.sort not in (NAT, INT):
        raise StatementError(f"{term} must be a whole number: declare its variables nat or int")
    return term if term.sort == NAT else fn.to_nat(term)


def _modulo(value: Term, modulus: Term) -> Term:
    if value.sort in (NAT, INT) and modulus.sort in (NAT, INT):
        return ar.remainder(value, modulus)
    return ar.real(value) - modulus * fn.floor(value / modulus)


def _relation(notion: Notion) -> Callable[[Term, Term], Term]:
    return lambda left, right: ar.operate(notion, left, right)


_SAME_NAME = "exp sqrt sin cos tan sinh cosh tanh asin acos atan asinh sign"
_ONE_ARGUMENT: dict[str, Callable[[Term], Term]] = {
    **{name: getattr(fn, name) for name in _SAME_NAME.split()},
    **{f"arc{name}": getattr(fn, f"a{name}") for name in ("sin", "cos", "tan", "sinh")},
    **dict.fromkeys(["log", "ln"], fn.log),
    **dict.fromkeys(["Abs", "abs"], ar.absolute),
    **dict.fromkeys(["ceiling", "ceil"], lambda x: _whole(x, fn.ceiling)),
    "floor": lambda x: _whole(x, fn.floor),
    "frac": lambda x: x - fn.floor(x),
    "log2": lambda x: fn.logb(2, x),
    "log10": lambda x: fn.logb(10, x),
    "cbrt": lambda x: x ** Fraction(1, 3),
    "cot": lambda x: fn.cos(x) / fn.sin(x),
    "sec": lambda x: 1 / fn.cos(x),
    "csc": lambda x: 1 / fn.sin(x),
    "coth": lambda x: fn.cosh(x) / fn.sinh(x),
    "sech": lambda x: 1 / fn.cosh(x),
    "atanh": lambda x: fn.log(fn.sqrt((1 + x) / (1 - ar.real(x)))),
    "acosh": lambda x: fn.log(x + fn.sqrt(ar.real(x) ** 2 - 1)),
    "factorial": lambda n: fn.factorial(_natural(n)),
    "Not": logic.Not,
}
_TWO_ARGUMENTS: dict[str, Callable[[Term, Term], Term]] = {
    **{notion.name.capitalize(): _relation(notion) for notion in ar.COMPARISONS},
    "log": lambda x, base: fn.logb(base, x),
    "root": lambda x, degree: x ** (1 / degree),
    "binomial": lambda n, k: fn.binomial(_natural(n), _natural(k)),
    "gcd": fn.gcd,
    "Mod": _modulo,
    "Pow": ar.power,
    "Rational": ar.divide,
    "Implies": logic.Implies,
    "Equivalent": logic.Iff,
}
_ANY_ARGUMENTS: dict[str, Callable[..., Term]] = {
    "Min": ar.Min,
    "Max": ar.Max,
    "min": ar.Min,
    "max": ar.Max,
    "And": logic.And,
    "Or": logic.Or,
}
_FUNCTIONS = {*_ONE_ARGUMENT, *_TWO_ARGUMENTS, *_ANY_ARGUMENTS, "Sum", "Product", "Piecewise"}


def parse(source: str, variables: Mapping[str, Var] | None = None, arithmetic: Arithmetic = "real") -> Term:
    """Read a formula. Names not among `variables` are real variables; the caller may refuse them.

    In real arithmetic, subtraction and division of whole numbers leave ℕ and ℤ as on paper.
    In Lean's, they stay there unless a real number stands in the same sum or comparison.
    """
    parser = _Parser(source, variables or {}, arithmetic)
    try:
        term = parser.formula()
    except StatementError as error:
        raise parser.error(str(error), parser.tokens[max(0, parser.place - 1)]) from None
    if parser.next.kind != "end":
        raise parser.unexpected()
    if _height(term) > _MAX_HEIGHT:
        raise InputError(f"the formula is nested more than {_MAX_HEIGHT} operations deep")
    return term


def _height(term: Term) -> int:
    height, level = 0, {id(term): term}
    while level:
        height, level = height + 1, {id(child): child for node in level.values() for child in node.children}
    return height


def _balanced(combine: Callable[[Term, Term], Term], operands: list[Term]) -> Term:
    """A sum of thousands of terms, as a tree shallow enough to recurse on."""
    half = len(operands) // 2
    return (
        combine(_balanced(combine, operands[:half]), _balanced(combine, operands[half:]))
        if half
        else operands[0]
    )


class _Parser:
    def __init__(self, source: str, variables: Mapping[str, Var], arithmetic: Arithmetic) -> None:
        self.source, self.tokens, self.place, self.depth = source, tokenize(source), 0, 0
        self.variables, self.as_lean = dict(variables), arithmetic == "lean"
        self.inside_bars = False

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *signs: str) -> str | None:
        if self.next.kind == "sign" and self.next.text in signs:
            self.place += 1
            return self.tokens[self.place - 1].text
        return None

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(sign)

    def error(self, cause: str, token: Token | None = None) -> InputError:
        return error_at(self.source, (token or self.next).position, cause)

    def unexpected(self, wanted: str = "") -> InputError:
        token = self.next
        if token.kind in ("name", "number") or token.text in ("(", "√"):
            return self.error("an operator is missing (a product needs *)")
        if token.text == "," and self.tokens[self.place + 1].kind == "number":
            return self.error("unexpected ',' (a decimal takes a point, and thousands take no separator)")
        found = "the formula ends too early" if token.kind == "end" else f"unexpected {token.text!r}"
        return self.error(f"{found}: {wanted!r} is missing" if wanted else found)

    def nested(self, read: Callable[[], Any]) -> Any:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"brackets and powers may nest at most {MAX_NESTING} deep")
        result = read()
        self.depth -= 1
        return result

    def formula(self) -> Term:
        alternatives = [self.conjunction()]
        while self.take("or") or (not self.inside_bars and self.take("|")):
            alternatives.append(self.conjunction())
        premise = _balanced(logic.Or, alternatives)
        return logic.Implies(premise, self.nested(self.formula)) if self.take(">>") else premise

    def conjunction(self) -> Term:
        parts = [self.comparison()]
        while self.take("&"):
            parts.append(self.comparison())
        return logic.And(*parts) if len(parts) <= _LONGEST_CHAIN else _balanced(logic.And, parts)

    def comparison(self) -> Term:
        if self.take("~"):
            return logic.Not(self.nested(self.comparison))
        left, links = self.sum(), []
        while sign := self.take(*_RELATIONS):
            right = self.sum()
            links.append(ar.operate(_RELATIONS[sign], left, right))
            left = right
        return _balanced(logic.And, links) if links else left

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
        regroups = {signs[0], *(() if self.as_lean else inverses)}
        if len(rest) > _LONGEST_CHAIN and all(sign in regroups for sign, _ in rest):
            return _balanced(combine, [term, *(inverses[s](t) if s in inverses else t for s, t in rest)])
        if len(rest) > _MAX_HEIGHT:
            raise self.error(f"more than {_MAX_HEIGHT} whole-number operations in a row")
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
        return {"+": ar.add, "*": ar.multiply, "%": _modulo}[sign](left, right)

    def signed(self) -> Term:
        if sign := self.take("-", "+"):
            operand: Term = self.nested(self.signed)
            return -operand if sign == "-" else operand
        base = self.atom()
        if self.take("!"):
            base = fn.factorial(_natural(base))
        return ar.power(base, self.nested(self.signed)) if self.take("**") else base

    def atom(self) -> Term:
        token = self.next
        if self.take("√"):
            return fn.sqrt(self.nested(self.atom))
        if opening := self.take("(", "|"):
            inner = self.enclosed(bars=opening == "|")
            self.expect(")" if opening == "(" else "|")
            return inner if opening == "(" else ar.absolute(inner)
        if token.kind not in ("number", "name"):
            raise self.unexpected()
        self.place += 1
        if token.kind == "number":
            return self.number(token)
        if token.text not in self.variables and self.take("("):
            return self.call(token)
        if token.text not in self.variables and token.text in ("pi", "E"):
            return fn.pi if token.text == "pi" else fn.exp(1)
        if token.text not in self.variables and token.text in {*_FUNCTIONS, "oo", "inf", "nan"} - {
            "frac",
            "root",
        }:
            kind = (
                "a function: put its argument in brackets"
                if token.text in _FUNCTIONS
                else "not a real number"
            )
            raise self.error(f"{token.text} is {kind}", token)
        return self.variables.get(token.text, Var(token.text))

    def enclosed(self, *, bars: bool = False) -> Term:
        outer, self.inside_bars = self.inside_bars, bars
        term: Term = self.nested(self.formula)
        self.inside_bars = outer
        return term

    def number(self, token: Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.error(f"a number may have at most {MAX_DIGITS} digits", token)
        return Num(Fraction(token.text), NAT if token.text.replace("_", "").isdigit() else REAL)

    def call(self, name: Token) -> Term:
        if name.text in ("Sum", "Product"):
            return self.big_operator(name.text)
        if name.text == "Piecewise":
            return self.cases()
        if name.text not in _FUNCTIONS:
            close = difflib.get_close_matches(name.text, sorted(_FUNCTIONS), n=1)
            hint = f"did you mean {close[0]}?" if close else "a product needs *"
            raise self.error(f"unknown function {name.text} ({hint})", name)
        arguments = [self.enclosed()]
        while self.take(","):
            arguments.append(self.enclosed())
        self.expect(")")
        if name.text in _ANY_ARGUMENTS:
            combine = _ANY_ARGUMENTS[name.text]
            return combine(*arguments) if len(arguments) <= _LONGEST_CHAIN else _balanced(combine, arguments)
        table: Mapping[str, Callable[..., Term]] = _ONE_ARGUMENT if len(arguments) == 1 else _TWO_ARGUMENTS
        if name.text not in table or len(arguments) > 2:
            raise self.error(f"{name.text} does not take {len(arguments)} argument(s)", name)
        return table[name.text](*arguments)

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
        self.place = body_start
        term = self.enclosed()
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
        low = _whole(self.enclosed(), fn.ceiling)
        self.expect(",")
        high = _whole(self.enclosed(), fn.floor)
        self.expect(")")
        index = self.variables[name.text] = Var(name.text, NAT if low.sort == high.sort == NAT else INT)
        return index, low, high

    def skip_argument(self) -> None:
        depth = 0
        while self.next.kind != "end" and (depth or self.next.text not in (",", ")")):
            depth += {"(": 1, ")": -1}.get(self.next.text, 0)
            self.place += 1
