"""A family made from the statement alone, for what the scalar search cannot take.

That is ∃ constants and thresholds, which need rays, and vectors, functions and the user's own notions.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.arithmetic import EQ
from lemmalab.statements.core.definitions import RECURSION, declarations_in
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.logic import QUANTIFIERS, conjuncts
from lemmalab.statements.core.sorts import ENNREAL, INT, NAT, REAL, Fin, MatrixOf, is_number
from lemmalab.statements.core.terms import ARROW, Apply, Num, Term, Var, bare
from lemmalab.statements.mathlib import functions as fn
from lemmalab.statements.mathlib.linear import LipschitzWith
from lemmalab.witnesses.domains import instances
from lemmalab.witnesses.domains.draws import Draw
from lemmalab.witnesses.domains.instances import number
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.evaluation.recurrences import ONWARDS, recurrence_of
from lemmalab.witnesses.evaluation.trial import Subject
from lemmalab.witnesses.evaluation.witness import Family
from lemmalab.witnesses.numbers.effort import Inadmissible
from lemmalab.witnesses.numbers.elementary import sqrt
from lemmalab.witnesses.numbers.quantity import Quantity
from lemmalab.witnesses.search import plain_objects as objects
from lemmalab.witnesses.symbolic.formula import Array

_FAR = 1e120
_LONGEST_SUM = 2000
_VECTOR_SIZES, _MATRIX_SIZES = (24, 200), (7, 16)
"""The largest that is drawn, and where a ray leads."""
_SMALL_SHARE = 0.3
_SMALL = (1, 0, 0, 2, Fraction(1, 2), 3, -1, 4, -2, Fraction(1, 4))


def plain_family(subject: Subject, obligations: Sequence[Obligation]) -> Family:
    labels = frozenset(obligation.label for obligation in obligations)
    builder = _Builder(subject, [o for o in subject.milestone.obligations if o.label in labels])
    # An inner quantifier is a search of its own on each instance.
    draws, climbs = (100, 30) if builder.has_quantifiers else (160, 120)
    return Family(builder.build, frozenset([subject.milestone.id]), labels, draws, climbs, is_plain=True)


def _size_term(sort: Term) -> Term | None:
    """The n of ℝⁿ, wherever it stands in the sort."""
    return next((part for part in sort.subterms() if is_number(part.sort)), None)


class _Builder:
    def __init__(self, subject: Subject, obligations: Sequence[Obligation]) -> None:
        self.readers = subject.readers
        listed = {
            field.name: field for o in obligations for v in o.variables for field in instances.fields_of(v)
        }
        derived = subject.witness.tables.defaults
        self.variables = [v for name, v in listed.items() if name in self.readers and not derived.get(name)]
        self.sizes = {name for variable in listed.values() for name in variable.sort.free}
        hypotheses = list(dict.fromkeys(h for o in obligations for h in o.hypotheses))
        written = [*(o.claim for o in obligations), *hypotheses]
        bodies = [content for declared in declarations_in(*written) for content in declared.contents]
        terms = [term for part in (*written, *bodies) for term in part.subterms()]
        self.recurrences = {name: found for name in listed if (found := recurrence_of(name, hypotheses))}
        self.has_loops = bool(self.recurrences) or any(t.is_a(fn.SUM, fn.PRODUCT, RECURSION) for t in terms)
        self.has_thresholds = any(obligation.thresholds for obligation in obligations)
        self.has_matrices = any(term.sort.is_a(MatrixOf) for term in terms)
        self.has_quantifiers = any(
            term.is_a(LipschitzWith)
            or (term.is_a(*QUANTIFIERS) and not term.children[0].sort.children[0].is_a(Fin))
            for term in terms
        )
        self.centres = sorted(
            {sign * t.value for t in terms if isinstance(t, Num) and t.value for sign in (1, -1)}
        )
        self.equations = list(_equations(hypotheses))
        self.defined: dict[str, Term] = {}
        for side, other in self.equations:
            is_reversed = isinstance(other, Var) and self.defined.get(other.name) == side
            if isinstance(side, Var) and side.name not in {*self.defined, *other.free} and not is_reversed:
                self.defined[side.name] = other

    def build(self, draw: Draw) -> None:
        for variable in sorted(self.variables, key=self._turn):
            name = variable.name
            if name in self.sizes:
                self._size(draw, name)
            elif name in self.defined and not variable.sort.is_a(ARROW):
                draw.give(**{name: _solved(draw, self.defined[name])})
            elif is_number(variable.sort):
                self._number(draw, variable)
            else:
                draw.give(**{name: self._compound(draw, variable)})
                if self.readers[name] is instances.VECTOR:
                    self._normalise(draw, name)

    def _size(self, draw: Draw, name: str) -> None:
        large, largest = _MATRIX_SIZES if self.has_matrices else _VECTOR_SIZES
        is_large = not self.has_quantifiers and draw.chance(f"large {name}", 0.15)
        draw.give(**{name: draw.count(name, *((5, large) if is_large else (1, 4)), towards=[largest])})

    def _turn(self, variable: Var) -> int:
        """What an equation may tie to other variables comes after them."""
        if variable.name in self.sizes:
            return -1
        return 2 if variable.name in self.recurrences else int(variable.name in self.defined)

    def _number(self, draw: Draw, variable: Var) -> None:
        """Ties lie at small numbers. A real one may also approach a possible pole, or another variable."""
        name, is_whole = variable.name, variable.sort in (NAT, INT)
        if variable.sort == ENNREAL and draw.chance(f"{name} is infinite", 0.2):
            draw.give(**{name: instances.INFINITY})
        elif draw.chance("small numbers", _SMALL_SHARE):
            fitting = [v for v in _SMALL if v.denominator == 1 or not is_whole]
            fitting = [v for v in fitting if v >= 0 or variable.sort in (REAL, INT)]
            draw.give(**{name: draw.choice(f"small {name}", fitting)})
        elif is_whole and self.has_loops:
            longest = draw.choice(f"reach of {name}", (12, 12, 12, 100))
            draw.admissible(variable, 1, longest, towards=[_LONGEST_SUM])
        elif not is_whole and (centres := self._centres(draw)) and draw.chance(f"{name} near a number", 0.25):
            label = draw.choice(f"the number near {name}", list(centres))
            value = centres[label] + draw.signed(f"|{name} - {label}|", 1e-3, 1, towards=[1e-30])
            draw.give(**{name: value if variable.sort == REAL else abs(value)})
        else:
            reach = draw.choice(f"reach of {name}", (10, 10, 1e3, 1e12))
            towards = [_FAR] if is_whole else [_FAR, 1 / _FAR]
            value = draw.admissible(variable, 1 if is_whole else 1 / reach, reach, towards)
            if is_whole and self.has_thresholds:
                # Far out, every round number is even.
                draw.give(**{name: value + draw.choice(f"last digit of {name}", range(4))})

    def _centres(self, draw: Draw) -> dict[str, Fraction]:
        reals = [v.name for v in self.variables if v.sort == REAL and v.name in draw.instance]
        earlier = {name: Fraction(draw.instance[name]) for name in reals if name not in self.defined}
        return {str(centre): centre for centre in self.centres} | earlier

    def _compound(self, draw: Draw, variable: Var) -> Any:
        name, reader, size_term = variable.name, self.readers[variable.name], _size_term(variable.sort)
        size = draw.count("d", 1, 4) if size_term is None else int(draw.value(size_term))
        if reader is instances.INDEX:
            return draw.choice(name, range(1, size + 1))
        is_small = draw.chance("small numbers", _SMALL_SHARE)
        scale = Fraction(1) if is_small else draw.scale(f"size of {name}", 0.1, 10, towards=[1e9, 1e-9])
        if reader is instances.MATRIX:
            return objects.matrix(draw, name, size, scale)
        if reader is instances.VECTOR_FUNCTION:
            return [objects.formula(draw, f"{name}[{i}]", size, scale) for i in range(size)]
        if reader is instances.FUNCTION or reader is instances.REAL_FUNCTION:
            return objects.formula(draw, name, size if reader is instances.FUNCTION else 1, scale)
        if reader is instances.VECTOR_SEQUENCE:
            return self._start(draw, variable, lambda label: objects.vector(draw, label, size, scale))
        if reader is instances.SEQUENCE and name in self.recurrences and not draw.chance(f"free {name}", 0.3):
            return self._start(draw, variable, lambda label: objects.vector(draw, label, 1, scale)[0])
        if reader is instances.SEQUENCE:
            return objects.sequence(draw, name, scale)
        return objects.vector(draw, name, size, scale)

    def _start(self, draw: Draw, sequence: Var, drawn: Callable[[str], Any]) -> list[Any]:
        """The first terms, which an equation such as u(0) = 1 may fix."""
        order = self.recurrences[sequence.name].order if sequence.name in self.recurrences else 1
        known = {side: other for side, other in self.equations if sequence.name not in other.free}
        terms = [Apply(sequence, Num(place, NAT)) for place in range(order)]
        return [
            *(_solved(draw, known[term]) if term in known else drawn(str(term)) for term in terms),
            ONWARDS,
        ]

    def _normalise(self, draw: Draw, name: str) -> None:
        for side, other in self.equations:
            if name in side.free and name not in other.free and is_number(side.sort):
                with suppress(Missing):
                    _meet(draw, name, side, draw.value(other))


def _meet(draw: Draw, name: str, side: Term, target: Quantity) -> None:
    """Scale a vector to meet Σ wᵢ = 1 or ⟨x, x⟩ = r, or move its last entry to meet ⟨x, y⟩ = 0."""

    def value_at(vector: Array) -> Quantity:
        draw.give(**{name: _written(vector)})
        value: Quantity = draw.value(side)
        return value

    drawn = np.array([number(entry) for entry in draw.instance[name]], object)
    last = np.eye(len(drawn), dtype=int)[-1].astype(object)
    first = value_at(drawn)
    moved = drawn + last * ((target - first) / (value_at(drawn + last) - first))
    scaled = [drawn * (target / first), drawn * sqrt(target / first)] if target.sign() else []
    if not any((value_at(vector) - target).sign() == 0 for vector in (*scaled, moved)):
        value_at(drawn)


def _equations(hypotheses: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each both ways round. No random draw would meet them."""
    for hypothesis in hypotheses:
        for part in map(bare, conjuncts(bare(hypothesis))):
            if part.is_a(EQ):
                first, second = part.children
                yield from ((first, second), (second, first))


def _solved(draw: Draw, value: Term) -> Any:
    try:
        return _written(draw.value(value))
    except Missing as missing:
        raise Inadmissible(str(missing)) from None


def _written(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return list(map(_written, value))
    if isinstance(value, int):
        return value + 1
    if value.is_infinite:
        return instances.INFINITY
    try:
        number(text := str(value.symbolic()))
    except (InputError, ValueError):
        raise Inadmissible("the value has no form that an instance can hold") from None
    return value.fraction if value.is_exact else text
