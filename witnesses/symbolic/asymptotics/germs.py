"""The expansion at ∞ of a formula in Lean's total functions, and the truth that a claim settles on."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Self

from lemmalab.witnesses.numbers.effort import NoMethod
from lemmalab.witnesses.numbers.truth import ALLOWED_SIGNS
from lemmalab.witnesses.symbolic.algebra import derivative, ratio_of
from lemmalab.witnesses.symbolic.arithmetics.intervals import range_of
from lemmalab.witnesses.symbolic.asymptotics.expansions import (
    MINUS,
    UNIT,
    Arithmetic,
    Expansion,
    Imprecise,
    Monomial,
    X,
    inverse_factorial,
    level,
    raised,
    single,
)
from lemmalab.witnesses.symbolic.asymptotics.signs import Signs, Wavering, divisors, times
from lemmalab.witnesses.symbolic.nodes import (
    COMPARISONS,
    ONE,
    PI,
    ZERO,
    Node,
    apply,
    constant,
    steps,
    substituted,
    variable,
)
from lemmalab.witnesses.symbolic.records import ScalarFunction, record_named
from lemmalab.witnesses.symbolic.translation import node_at, nodes_at

_ARGUMENT = variable("~argument")
_HALF = constant(Fraction(1, 2))
_STIRLING = (Fraction(1, 12), Fraction(-1, 360))
_QUARTER_SINES = (0, 1, 0, -1)


def _exp(node: Node) -> Node:
    return apply("exp", node)


_IN_OTHERS: dict[str, Callable[..., Node]] = {
    "sqrt": lambda u: apply("max", u, 0) ** _HALF,
    "sinh": lambda u: (_exp(u) - _exp(-u)) / 2,
    "cosh": lambda u: (_exp(u) + _exp(-u)) / 2,
    "tanh": lambda u: 1 - 2 / (_exp(2 * u) + 1),
    "asinh": lambda u: apply("sign", u) * apply("log", apply("abs", u) + (u**2 + 1) ** _HALF),
    "asin": lambda u: apply(
        "if", apply("lt", u**2, 1), apply("atan", u / (1 - u**2) ** _HALF), apply("sign", u) * PI / 2
    ),
    "factorial": lambda n: apply("gamma", n + 1),
}


class Periodic(Exception):
    """The formula has one expansion for each residue of its whole variable."""

    def __init__(self, index: Node, period: int) -> None:
        super().__init__(period)
        self.index, self.period = index, period


class Germs(Arithmetic):
    """Of formulas in `index`. With a `phase`, that runs only through points where the first wave has it."""

    def __init__(self, index: Node, signs: Signs, depth: int, phase: Fraction | None = None) -> None:
        super().__init__(signs, depth)
        self.index, self.phase = index, phase
        self._pinned: Expansion | None = None
        self._known: dict[Node, Expansion] = {index: single(X)}

    def in_terms_of(self, index: Node, depth: int | None = None) -> Self:
        return type(self)(index, self.signs, depth or self.depth)

    def of(self, node: Node) -> Expansion:
        if self.index.name not in node.free:
            return level(node)
        if node not in self._known:
            self._known[node] = self._expanded(node)
        return self._known[node]

    def sign_of(self, node: Node) -> int:
        try:
            return self.sign(self.of(node))
        except Imprecise:
            if (plainer := self.cancelled(node)) is node:
                raise
            return self.sign(self.of(plainer))

    def cancelled(self, node: Node) -> Node:
        """In lowest terms, if no divisor is 0 far out."""
        ratio = ratio_of(node)
        if ratio is None or not all(self.sign(self.of(divisor)) for divisor in divisors(node)):
            return node
        return ratio.node(ratio.numerator) / ratio.node(ratio.denominator)

    def truth(self, claim: Node) -> bool:
        """The one that it has from some point on."""
        if claim.op in ("and", "or"):
            return self._connective(claim)
        if claim.op not in COMPARISONS:
            raise NoMethod("a quantifier cannot be followed to ∞")
        try:
            return -self.sign_of(claim.gap) in ALLOWED_SIGNS[claim.op]
        except Wavering:
            gap = self.of(claim.gap)
            spans = [self.signs.span(coefficient) for _, coefficient in gap.terms]
            if gap.error is None and claim.op == "le" and all(span.low >= 0 for span in spans):
                return True
            if gap.error is None and claim.op == "lt" and all(span.high <= 0 for span in spans):
                return False
            raise

    def _connective(self, claim: Node) -> bool:
        decisive = claim.op == "or"
        try:
            first = self.truth(claim.args[0])
        except NoMethod:
            if self.truth(claim.args[1]) is decisive:
                return decisive
            raise
        return decisive if first is decisive else self.truth(claim.args[1])

    def _expanded(self, node: Node) -> Expansion:
        op, first, last = node.op, node.args[0], node.args[-1]
        if op in ("add", "sub"):
            return (self.add if op == "add" else self.subtract)(self.of(first), self.of(last))
        if op == "neg":
            return self.scaled(self.of(first), MINUS)
        if op == "mul":
            return self.multiply(self.of(first), self.of(last))
        if op == "div":
            return (
                self.multiply(self.of(first), self.of(1 / last)) if first is not ONE else self._inverse(last)
            )
        if op in ("min", "max", "if"):
            return self._branch(node)
        if op == "sign":
            return self._sign(node)
        if op in ("sin", "cos"):
            return self._wave(first, quarters=int(op == "cos"))
        if (own := getattr(self, f"_of_{op}", None)) is not None:
            found: Expansion = own(*node.args)
            return found
        if op in _IN_OTHERS:
            return self.of(_IN_OTHERS[op](*node.args))
        return self._by_record(node)

    def _inverse(self, node: Node) -> Expansion:
        if self.index.name not in node.free:
            return level(1 / node)
        return self.power(self.of(node), MINUS) if self.sign_of(node) else Expansion()

    def _sign(self, node: Node) -> Expansion:
        try:
            return level(constant(self.sign_of(node.args[0])))
        except Wavering:
            return level(self.signs.wave(node, -1, 1))

    def _branch(self, node: Node) -> Expansion:
        first, last = node.args[-2:]
        test = node.args[0] if node.op == "if" else apply("le", *node.args[:: 1 if node.op == "min" else -1])
        try:
            return self.of(first if self.truth(test) else last)
        except Wavering:
            gap = first - last
            if node.op == "if":
                return self.of(last + self.signs.wave(test, 0, 1) * gap)
            return self.of((first + last + (1 if node.op == "max" else -1) * apply("abs", gap)) / 2)

    def _of_abs(self, node: Node) -> Expansion:
        inner = self.of(node)
        if inner.error is None and len(inner.terms) == 1:
            return single(inner.terms[0][0], apply("abs", inner.terms[0][1]))
        try:
            return self.scaled(inner, constant(self.sign_of(node)))
        except Imprecise:
            return Expansion((), inner.error)
        except Wavering:
            (monomial, coefficient), *rest = inner.terms
            return Expansion(((monomial, apply("abs", coefficient)),), rest[0][0] if rest else inner.error)

    def _of_exp(self, node: Node) -> Expansion:
        return self.exp(self.of(node))

    def _of_log(self, node: Node) -> Expansion:
        sign = self.sign_of(node)
        return self.log(self.scaled(self.of(node), constant(sign))) if sign else Expansion()

    def _of_pow(self, base: Node, exponent: Node) -> Expansion:
        if exponent.number is not None and exponent.number.denominator == 1:
            if exponent.number < 0:
                return self.power(self._inverse(base), -exponent) if self.sign_of(base) else Expansion()
            is_zero = self.of(base).order is None and exponent is not ZERO
            return Expansion() if is_zero else self.power(self.of(base), exponent)
        sign = self.sign_of(base)
        if sign == 0:
            return level(ZERO if self.sign_of(exponent) else ONE)
        if sign < 0:
            return self.of((-base) ** exponent * apply("cos", PI * exponent))
        if base is ONE:
            return level(ONE)
        if self.index.name not in exponent.free and self.signs.is_steady(exponent):
            return self.power(self.of(base), exponent)
        return self.exp(self.multiply(self.of(exponent), self.log(self.of(base))))

    # Periodic functions

    def _fraction_of(self, turns: Expansion, *, is_slow: bool = False) -> Fraction | None:
        """The part that grows, less its floor. None if that keeps changing.

        Whole numbers come ever nearer to each phase of one that `is_slow`, and need not reach it.
        """
        terms = [(m, rate) for m, c in turns.terms if (rate := _in_lowest_terms(c)) is not ZERO]
        if not terms:
            return Fraction(0)
        rates = [rate.number for monomial, rate in terms if self._is_whole(monomial)]
        if len(rates) == len(terms) and None not in rates:
            period = math.lcm(*(rate.denominator for rate in rates if rate is not None))
            if period > 1:
                raise Periodic(self.index, period)
            return Fraction(0)
        is_steady = all(self.signs.is_steady(c) for _, c in terms)
        if self.phase is None or (self.index.whole and not is_slow) or not is_steady:
            return None
        if self._pinned is None and self.direction(turns):
            self._pinned = turns
        if self._pinned is None:
            return None
        multiple = _in_lowest_terms(terms[0][1] / self._pinned.terms[0][1])
        if multiple.number is None or multiple.number.denominator != 1:
            return None
        rest = self.subtract(turns, self.scaled(self._pinned, multiple))
        return None if self.sign(rest) else multiple.number * self.phase % 1

    def _is_whole(self, monomial: Monomial) -> bool:
        power = monomial[0][1].number if len(monomial) == 1 and monomial[0][0] == 1 else None
        return self.index.whole and power is not None and power.denominator == 1

    def _wave(self, angle: Node, quarters: int) -> Expansion:
        """The sine, so many right angles further on."""
        try:
            large, middle, small = self.split(self.of(angle))
            is_slow = self.index.whole and large.order is not None and self.compare(large.order, X) < 0
            turn = self._fraction_of(self.scaled(large, 1 / (2 * PI)), is_slow=is_slow)
        except NoMethod:
            return level(self.signs.wave((angle, quarters), -1, 1))
        if is_slow and turn is not None:
            # It misses its phase by less than it moves in one step.
            small = self.add(small, Expansion((), self.product(large.terms[0][0], raised(X, MINUS))))

        def coefficient(degree: int) -> Node:
            if turn is not None:
                return times(inverse_factorial(degree), _sine(middle, turn + Fraction(quarters + degree, 4)))
            # Angles that differ by something small share their waves, so that these can cancel.
            wave = self.signs.wave((self.index, large, middle, (quarters + degree) % 2), -1, 1)
            return times(inverse_factorial(degree) * (-1) ** ((quarters + degree) // 2), wave)

        return self.taylor(coefficient, small)

    def _of_floor(self, node: Node) -> Expansion:
        inner = self.of(node)
        try:
            large, middle, small = self.split(inner)
            turn = self._fraction_of(large) if self.signs.is_steady(middle) else None
        except Imprecise:
            turn = None
        if turn is None:
            return self.subtract(inner, level(self.signs.wave(("fract", node), 0, 1)))
        below = apply("floor", middle + turn)
        if small.order is not None and not self.signs.of(middle + turn - below) and self.sign(small) < 0:
            below -= 1
        return self.add(large, level(below - turn))

    # Functions with records

    def _of_atan(self, node: Node) -> Expansion:
        side = self.direction(self.of(node))
        return self.of(side * PI / 2 - apply("atan", 1 / node)) if side else self._smooth("atan", node)

    def _of_erf(self, node: Node) -> Expansion:
        if not (side := self.direction(self.of(node))):
            return self._smooth("erf", node)
        return Expansion(((UNIT, constant(side)),), self.of(_exp(-(node**2))).order)

    def _of_gamma(self, node: Node) -> Expansion:
        if self.direction(self.of(node)) <= 0:
            return self._smooth("gamma", node)
        main = (node - _HALF) * apply("log", node) - node + apply("log", 2 * PI) / 2
        series = _STIRLING[0] / node + _STIRLING[1] / node**3
        rest = Expansion((), raised(self.trimmed(self.of(node)).terms[0][0], constant(-5)))
        return self.exp(self.add(self.of(main + series), rest))

    def _of_binomial(self, total: Node, chosen: Node) -> Expansion:
        if self.sign_of(total - chosen) < 0:
            return Expansion()
        if chosen.number is not None and chosen.number < self.depth:
            falling = ONE
            for k in range(int(chosen.number)):
                falling = falling * (total - k) / (k + 1)
            return self.of(falling)
        whole, part, rest = (apply("factorial", n) for n in (total, chosen, total - chosen))
        return self.of(whole / (part * rest))

    def _by_record(self, node: Node) -> Expansion:
        record = record_named(node.op)
        if record is not None and record.formula is not None:
            return self.of(node_at(record, "formula", *node.args))
        if record is None or len(node.args) > 1:
            raise NoMethod(f"{node.op} cannot be followed to ∞")
        return self._smooth(node.op, node.args[0])

    def _smooth(self, op: str, argument: Node) -> Expansion:
        """By Taylor's series, where the argument has a limit at which nothing breaks."""
        record, inner = record_named(op), self.of(argument)
        assert record is not None
        if self.direction(inner):
            return self._bounded(record, argument)
        _, middle, small = self.split(inner)
        breaks = () if record.breaks is None else nodes_at(record, "breaks", middle)
        if small.order is not None and (record.derivative is None or not all(map(self.signs.of, breaks))):
            raise NoMethod(f"{op} is not known to be smooth where its argument tends to")
        if not self.signs.is_steady(middle) and not record.is_smooth_everywhere:
            return self._bounded(record, argument)

        def coefficient(degree: int) -> Node:
            value = substituted([_derived(op, degree)], {_ARGUMENT.name: middle})[0]
            return times(inverse_factorial(degree), value)

        return self.taylor(coefficient, small)

    def _bounded(self, record: ScalarFunction, argument: Node) -> Expansion:
        low, high = range_of(record)
        if not math.isfinite(high - low):
            raise NoMethod(f"{record.op} cannot be followed to ∞")
        return level(self.signs.wave((record.op, argument), low, high))


@lru_cache(maxsize=256)
def _derived(op: str, degree: int) -> Node:
    return derivative(_derived(op, degree - 1), _ARGUMENT.name) if degree else apply(op, _ARGUMENT)


def _in_lowest_terms(node: Node) -> Node:
    """A rational, if it is π/π or the like."""
    ratio = ratio_of(node) if node.number is None and all(_is_in_pi(part) for part in steps(node)) else None
    return node if ratio is None else ratio.node(ratio.numerator) / ratio.node(ratio.denominator)


def _is_in_pi(node: Node) -> bool:
    if node.op == "div":
        return not node.free and bool(Signs().of(node.args[1]))
    return node.op in ("const", "pi", "add", "sub", "mul", "neg")


def _sine(angle: Node, turns: Fraction) -> Node:
    """Of the angle and so many whole turns."""
    if (more := _in_lowest_terms(angle / (2 * PI)).number if angle is not ZERO else 0) is not None:
        angle, turns = ZERO, turns + more
    if (4 * turns).denominator != 1:
        return apply("sin", angle + 2 * turns * PI)
    quarters = int(4 * turns) % 4
    if angle is ZERO:
        return constant(_QUARTER_SINES[quarters])
    return times(MINUS if quarters > 1 else ONE, apply("cos" if quarters % 2 else "sin", angle))
