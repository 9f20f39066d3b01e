"""A wrong constant: a numeral, an exponent, a rate, or a factor of the whole bound."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from lemmalab.statements.claims.sites import Site, sites_of
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.sorts import INT, NAT, RAT, REAL, is_number
from lemmalab.statements.core.terms import Num, Term, bare
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.syntax.lowering import lower
from lemmalab.witnesses.search.repairs.edits import (
    Edit,
    Remedy,
    lies_in_equation,
    ordered,
    replaced,
    topics_of,
)
from lemmalab.witnesses.search.repairs.ladders import outwards, recognised
from lemmalab.witnesses.verdicts.results import Counterexample

_SCALING = (ar.MULTIPLY, ar.DIVIDE, ar.NEGATE, ar.CAST, fn.sqrt)
_PER_FACTOR_E = 0.6
"""What it adds to the cost that a constant moves by the factor e."""
_MOST_NUMERALS = 2
"""A constant with more, such as log(4/3)/(4/3), is replaced as a whole."""


def constants(site: Site, examples: Sequence[Counterexample]) -> Iterator[Remedy]:
    """An equation among the hypotheses says what is being spoken of, so its constants stay."""
    term = site.term
    if not (is_number(term.sort) or term.sort == RAT) or (site.is_assumed and lies_in_equation(site)):
        return
    parent = site.above[-1]
    if _is_numeral(term) and not _is_numeral(parent) and not _lies_in_long_constant(site):
        yield from _numerals(site)
    if site.is_assumed:
        return
    if _is_long_constant(term) and not _lies_in_long_constant(site) and not lies_in_equation(site):
        size = lower(term).evalf(6)
        if size.is_Float and size > 0:
            yield from _ladders(
                site, Fraction(str(size)), partial(_renumbered, site), is_whole=False, cost=2.2
            )
    if parent.is_a(ar.EQ):
        yield from _as_the_other_side(site, examples)
    elif term.sort == REAL and term.free and (_is_bound(site) or _is_rate(site)):
        # A factor of the whole bound is a last resort: it says little of where the slip is.
        cost = 2.9 if _is_bound(site) else 1.5
        yield from _ladders(site, Fraction(1), partial(_scaled, site), is_whole=False, cost=cost)
    if term.free and _is_bound(site):
        yield Remedy(2.6, _topics(site), [partial(replaced, site, term + 1)])


def _is_numeral(term: Term) -> bool:
    parts = term.children if term.is_a(ar.DIVIDE) and term.sort not in (NAT, INT) else [term]
    return all(isinstance(part, Num) for part in parts)


def _is_long_constant(term: Term) -> bool:
    return term.sort == REAL and not term.free and _numerals_in(term) > _MOST_NUMERALS


def _numerals_in(term: Term) -> int:
    return isinstance(term, Num) + sum(map(_numerals_in, term.children))


def _lies_in_long_constant(site: Site) -> bool:
    return any(map(_is_long_constant, site.above)) and not lies_in_equation(site)


def _numerals(site: Site) -> Iterator[Remedy]:
    term, parent = site.term, site.above[-1]
    top, bottom, *_ = [*(part.value for part in term.children or [term] if isinstance(part, Num)), 1]
    value = Fraction(top) / (bottom or 1)
    # Inside a quotient, a fraction would read badly.
    in_quotient = any(above.is_a(ar.DIVIDE, ar.NEGATE) for above in _scaled_by(site))
    is_whole = term.sort in (NAT, INT) or (value.denominator == 1 and in_quotient)
    # One that is written twice is most likely meant, and a wrong summand is rarer than a wrong factor.
    is_repeated = value > 2 and sum(other.term == term for other in sites_of(site.milestone)) > 1
    cost = 1.3 + 0.7 * is_repeated + 0.4 * parent.is_a(ar.ADD, ar.SUBTRACT)
    yield from _ladders(site, value, partial(_renumbered, site), is_whole=is_whole, cost=cost)


def _scaled_by(site: Site) -> list[Term]:
    """The products, quotients and roots that it is a factor of, the innermost first."""
    found = []
    for term in site.above[::-1]:
        if not term.is_a(*_SCALING):
            break
        found.append(term)
    return found


def _topics(site: Site) -> frozenset[object]:
    """The factors of one product are one topic, and so are those of the two sides of a comparison."""
    depth = len(site.path) - len(_scaled_by(site))
    depth -= site.above[depth - 1].is_a(*ar.COMPARISONS)
    return topics_of(site) | {("factor", site.place, site.path[:depth])}


def _ladders(
    site: Site, value: Fraction, edit: Callable[[Fraction], Edit], *, is_whole: bool, cost: float
) -> Iterator[Remedy]:
    def sharpened(ladder: Sequence[Fraction], step: int, ratio: float) -> Iterator[Edit]:
        """Where it is a factor of one side, the best constant is off by just the worst ratio."""
        low, high = sorted([ladder[step], ladder[step - 1] if step else value])
        for best in (recognised(float(ladder[step]) * factor) for factor in (ratio, 1 / ratio)):
            if best and low < best < high and (best.denominator == 1 or not is_whole):
                yield edit(best)

    is_base = site.above[-1].is_a(ar.POWER) and site.path[-1] == 0
    for options in outwards(value, is_whole=is_whole):
        # A power of 1 would no longer speak of its exponent.
        ladder = [new for new in options if new != 1 or not is_base]
        further = [_PER_FACTOR_E * abs(math.log(new / value)) if value else 1 + float(new) for new in ladder]
        steps = [partial(edit, new) for new in ladder]
        yield Remedy(cost, _topics(site), steps, further, partial(sharpened, ladder))


def _renumbered(site: Site, value: Fraction) -> Edit:
    """A factor, divisor or exponent of 1 is left out."""
    parent, child = site.above[-1], site.path[-1]
    if value == 1 and (parent.is_a(ar.MULTIPLY) or (child == 1 and parent.is_a(ar.DIVIDE, ar.POWER))):
        around = replace(site, path=site.path[:-1], term=parent, above=site.above[:-1])
        return replaced(around, parent.children[1 - child])
    return replaced(site, ar.coerce(value, site.term.sort))


def _is_bound(site: Site) -> bool:
    sides = ordered(site.above[-1])
    return sides is not None and site.term is sides[1]


def _is_rate(site: Site) -> bool:
    """The first variable in an exponent."""
    exponentials = [term for term in site.above if term.is_a(fn.exp)]
    is_linear = bool(exponentials) and not site.above[-1].is_a(ar.POWER)
    return is_linear and site.term == next(iter(exponentials[-1].free.values()), None)


def _scaled(site: Site, factor: Fraction) -> Edit:
    term = site.term
    if not site.above[-1].is_a(*ar.COMPARISONS):
        multiple = term if factor.numerator == 1 else factor.numerator * term
        return replaced(site, multiple if factor.denominator == 1 else multiple / factor.denominator)
    return Edit(("multiply ", term, f" by {factor}"), site.replaced_by(ar.real(factor) * term))


def _as_the_other_side(site: Site, examples: Sequence[Counterexample]) -> Iterator[Remedy]:
    """An equation holds for one value of a constant, which a counterexample gives away."""
    for example in examples:
        if example.lhs is None or example.rhs is None:
            continue
        own, other = (float(side.value) for side in (example.lhs, example.rhs)[:: 1 - 2 * site.path[-1]])
        if _is_numeral(bare(site.term)) and (value := recognised(other)) is not None:
            yield Remedy(1.5, _topics(site), [partial(replaced, site, ar.coerce(value, site.term.sort))])
        elif site.term.sort == REAL and site.path[-1] == 1 and own and (factor := recognised(other / own)):
            yield Remedy(1.9, _topics(site), [partial(_scaled, site, factor)])
