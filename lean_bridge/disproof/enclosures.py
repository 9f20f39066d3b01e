"""Lean proofs by interval arithmetic, for claims at a rational point that have roots, exp, log or waves.

A proof follows the term and never prints it: Lean unifies each lemma of `static/Bounds.lean` with
its subterm, and checks the rational bounds that are found here.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import sympy

from lemmalab.lean_bridge.printing.line_breaks import Doc, Fill, bracketed
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import Definition, declarations_in, unfolded
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.rewriting import substitute
from lemmalab.statements.core.sorts import NAT, REAL
from lemmalab.statements.core.terms import App, Notion, Num, Term, bare
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.spellings import LIBRARY_SPELLINGS
from lemmalab.statements.syntax.lowering import lower
from lemmalab.statements.syntax.text import numeral

LONGEST_SUM = 20
_LONGEST_NUMBER = 10_000
"""In bits."""
_LARGEST_EXPONENT = 200
"""`norm_num` computes no power above 256."""


class OutOfReach(Exception):
    """No lemma covers a term, or its enclosure is too wide for the one that does."""


class Enclosure(NamedTuple):
    low: Fraction
    high: Fraction
    proof: Doc


def literal(value: Fraction) -> str:
    is_decimal = 10**40 % value.denominator == 0 and value.denominator > 4
    size = numeral(Num(abs(value), REAL)) if is_decimal else str(abs(value)).replace("/", " / ")
    return f"({'-' * (value < 0)}{size})" if value < 0 or " " in size else size


def cited(lemma: str, *arguments: Doc) -> Doc:
    return bracketed(Fill(lemma, *arguments))


def is_rational(term: Term) -> bool:
    """Whether it has no root, exp, log, wave, π or real power, in any definition either."""
    bodies = [found.body for found in declarations_in(term) if isinstance(found, Definition)]
    return not any(
        part.is_a(*_IRRATIONAL) or (part.is_a(ar.POWER) and part.children[1].sort == REAL)
        for source in (term, *bodies)
        for part in source.subterms()
    )


def exactly(term: Term) -> Fraction | bool | None:
    """The value of a closed term, if it is rational and within the reach of `norm_num`."""
    if not is_rational(term):
        return None
    try:
        value = lower(term)
        ranges = [limit for total in value.atoms(sympy.Sum, sympy.Product) for limit in total.limits]
        if not all(high - low < LONGEST_SUM for _, low, high in ranges):
            return None
        value = value.doit()
    except (StatementError, TypeError, ValueError, ZeroDivisionError):
        # sympy has no value for x/0, and cannot compare what has none.
        return None
    if value in (sympy.true, sympy.false):
        return bool(value)
    return Fraction(value.p, value.q) if value.is_Rational else None


class Encloser:
    """Bounds are rounded outward to a number of decimal `places`."""

    def __init__(self, places: int) -> None:
        self.places, self.unit = places, Fraction(1, 10**places)

    def __call__(self, term: Term) -> Enclosure:
        term = bare(term)
        if term.sort != REAL:
            raise OutOfReach
        if isinstance(value := exactly(term), Fraction):
            return Enclosure(value, value, cited("number", _short(value)))
        if isinstance(term, App) and isinstance(term.head, Definition):
            return self(unfolded(term))
        if term.is_a(fn.tan):
            return _rewritten("of_tan", self(fn.sin(*term.children) / fn.cos(*term.children)))
        if term.is_a(fn.sin):
            return _rewritten("of_sin", self(fn.cos(fn.pi / 2 - term.children[0])))
        if term.is_a(ar.POWER):
            return self._power(self(term.children[0]), term.children[1])
        if isinstance(term, App) and (body := _BODIES.get(term.head)) is not None:
            # Lean unfolds Mathlib's definition when it unifies the lemma with the term.
            return self(substitute(body, term.head.inferred(term.arguments)))
        if not isinstance(term, App) or term.head not in _RULES:
            raise OutOfReach
        return _RULES[term.head](self, *map(self, term.arguments))

    def _by(self, lemma: str, values: Sequence[Fraction], *operands: Enclosure) -> Enclosure:
        """The hull of the values. An exact one stays exact, so that a tie can be shown."""
        low, high = min(values), max(values)
        if low != high:
            low, high = self._outward(low, high)
        return Enclosure(low, high, cited(lemma, _short(low), _short(high), *(x.proof for x in operands)))

    def _outward(self, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
        return math.floor(low / self.unit) * self.unit, math.ceil(high / self.unit) * self.unit

    def _multiply(self, x: Enclosure, y: Enclosure) -> Enclosure:
        return self._by("of_mul", [s * t for s in (x.low, x.high) for t in (y.low, y.high)], x, y)

    def _invert(self, x: Enclosure) -> Enclosure:
        if x.low <= 0 <= x.high and x.low != x.high:
            raise OutOfReach
        return self._by("of_inv", [end and 1 / end for end in (x.low, x.high)], x)

    def _divide(self, x: Enclosure, y: Enclosure) -> Enclosure:
        return _rewritten("of_div", self._multiply(x, self._invert(y)))

    def _abs(self, x: Enclosure) -> Enclosure:
        return self._by("of_abs", [max(x.low, -x.high, Fraction(0)), max(-x.low, x.high)], x)

    def _power(self, x: Enclosure, exponent: Term) -> Enclosure:
        if exponent.sort == REAL and x.low > 0:
            power = self._exp(self._multiply(self._log(x), self(exponent)))
            return _rewritten("of_rpow", power, cited("below", "(number 0)", x.proof))
        n = exactly(exponent) if exponent.sort == NAT else None
        if n is None or n > _LARGEST_EXPONENT or (x.low < 0 and n % 2):
            raise OutOfReach
        if x.low < 0:
            return _rewritten("of_even_pow", self._power(self._abs(x), exponent))
        return self._by("of_pow", [x.low ** int(n), x.high ** int(n)], x)

    def _sqrt(self, x: Enclosure) -> Enclosure:
        low, high = (max(end, Fraction(0)) for end in (x.low, x.high))
        below, above = (math.isqrt(math.floor(end / self.unit**2)) * self.unit for end in (low, high))
        return self._by("of_sqrt", [below, above + self.unit * (above**2 < high)], x)

    def _exp(self, x: Enclosure) -> Enclosure:
        ends = [self._taylor(x.low), self._taylor(x.high)]
        return self._by("of_exp", [bound for end in ends for bound in (end.low, end.high)], x, *ends)

    def _log(self, x: Enclosure) -> Enclosure:
        if x.low <= 0:
            raise OutOfReach
        context = Context(prec=self.places + 10)
        low, high = (
            Fraction(context.ln(context.divide(Decimal(end.numerator), end.denominator))) for end in x[:2]
        )
        # Decimal has rounded, except at log 1.
        margin = 0 if x.low == x.high == 1 else self.unit / 10
        low, high = self._outward(low - margin, high + margin)
        return self._by("of_log", [low, high], x, self._taylor(low), self._taylor(high))

    def _cos(self, x: Enclosure) -> Enclosure:
        if abs(x.low) > _LARGEST_EXPONENT:
            raise OutOfReach
        start, width = _cosine(x.low, self.unit / 10), x.high - x.low
        return self._by("of_cos", [start.low - width, start.high + width], x, start)

    def _pi(self) -> Enclosure:
        """Its half lies where the cosine changes its sign."""
        near = Fraction(str(sympy.pi.evalf(self.places + 10)))
        low, high = self._outward(near - self.unit / 4, near + self.unit / 4)
        return self._by("of_pi", [low, high], *(_cosine(end / 2, self.unit / 10) for end in (low, high)))

    def _taylor(self, q: Fraction) -> Enclosure:
        """exp q as the m-th power of n terms of the series at q/m."""
        m = max(1, math.ceil(abs(q)))
        if m > _LARGEST_EXPONENT:
            raise OutOfReach
        rests = ((n, abs(q / m) ** n * (n + 1) / (math.factorial(n) * n)) for n in count(1))
        n, rest = next(pair for pair in rests if pair[1] < self.unit / (100 * m))
        total = sum((q / m) ** i / math.factorial(i) for i in range(n))
        return Enclosure((total - rest) ** m, (total + rest) ** m, cited("taylor", str(m), str(n)))


def _cosine(q: Fraction, error: Fraction) -> Enclosure:
    """From two terms of the series at a small angle, which is then doubled and errs four times as much."""
    rounding = Encloser(len(str(math.ceil(20 / error))))
    if abs(q) <= 1 and (rest := q**4 / 19) <= error / 4:
        return rounding._by("cos_small", [1 - q**2 / 2 - rest, 1 - q**2 / 2 + rest])
    half = _cosine(q / 2, error / 5)
    extremes = [half.low, half.high, *[Fraction(0)] * (half.low < 0 < half.high)]
    return rounding._by("cos_doubled", [2 * end**2 - 1 for end in extremes], half)


def _short(value: Fraction) -> str:
    if max(abs(value.numerator), value.denominator).bit_length() > _LONGEST_NUMBER:
        raise OutOfReach
    return literal(value)


def _rewritten(lemma: str, enclosure: Enclosure, *premises: Doc) -> Enclosure:
    return enclosure._replace(proof=cited(lemma, *premises, enclosure.proof))


_RULES: dict[Notion, Callable[..., Enclosure]] = {
    ar.ADD: lambda self, x, y: self._by("of_add", [x.low + y.low, x.high + y.high], x, y),
    ar.SUBTRACT: lambda self, x, y: self._by("of_sub", [x.low - y.high, x.high - y.low], x, y),
    ar.NEGATE: lambda self, x: self._by("of_neg", [-x.high, -x.low], x),
    ar.MIN: lambda self, x, y: self._by("of_min", [min(x.low, y.low), min(x.high, y.high)], x, y),
    ar.MAX: lambda self, x, y: self._by("of_max", [max(x.low, y.low), max(x.high, y.high)], x, y),
    ar.MULTIPLY: Encloser._multiply,
    ar.DIVIDE: Encloser._divide,
    ar.INVERSE: Encloser._invert,
    ar.ABS: Encloser._abs,
    fn.sqrt: Encloser._sqrt,
    fn.exp: Encloser._exp,
    fn.log: Encloser._log,
    fn.cos: Encloser._cos,
    fn.pi.args[0]: Encloser._pi,
}
_BODIES = {
    notion: spelling.body for notion, spelling in LIBRARY_SPELLINGS.items() if spelling.body is not None
}
_ENCLOSED = (fn.sqrt, fn.exp, fn.log, fn.sin, fn.cos, fn.pi.args[0])
_IRRATIONAL = (
    *_ENCLOSED,
    *(notion for notion, body in _BODIES.items() if any(part.is_a(*_ENCLOSED) for part in body.subterms())),
)
