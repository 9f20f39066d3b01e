"""A family made from the statement alone, for what the scalar search cannot take.

That is ∃ constants and thresholds, which need rays, and vectors, functions and the user's own notions.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from lemmalab.statements import functions as fn
from lemmalab.statements.arithmetic import EQ
from lemmalab.statements.clauses import Obligation
from lemmalab.statements.definitions import RECURSION, declarations_in
from lemmalab.statements.logic import conjuncts
from lemmalab.statements.sorts import INT, NAT, REAL, is_number
from lemmalab.statements.terms import Num, Term, Var, bare
from lemmalab.witnesses import instances
from lemmalab.witnesses.draws import Draw
from lemmalab.witnesses.effort import Inadmissible
from lemmalab.witnesses.evaluator import Missing
from lemmalab.witnesses.trial import Subject
from lemmalab.witnesses.witness import Family

_FAR = 1e120
_LONGEST_SUM = 2000
_ZERO_VECTORS, _PARALLEL_VECTORS = 0.05, 0.2
_SHAPES = ("{x}", "{x}**2", "sin({x})", "Abs({x})", "tanh({x})", "sqrt(1 + {x}**2)", "exp(-{x}**2)", "1")


def plain_family(subject: Subject, obligations: Sequence[Obligation]) -> Family:
    labels = frozenset(obligation.label for obligation in obligations)
    builder = _Builder(subject, [o for o in subject.milestone.obligations if o.label in labels])
    return Family(builder.build, frozenset([subject.milestone.id]), labels, 160, 120)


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
        written = [part for o in obligations for part in (o.claim, *o.hypotheses)]
        bodies = [content for declared in declarations_in(*written) for content in declared.contents]
        terms = [term for part in (*written, *bodies) for term in part.subterms()]
        self.has_loops = any(term.is_a(fn.SUM, fn.PRODUCT, RECURSION) for term in terms)
        self.centres = sorted(
            {sign * t.value for t in terms if isinstance(t, Num) and t.value for sign in (1, -1)}
        )
        self.defined = dict(_definitions(obligations))

    def build(self, draw: Draw) -> None:
        for variable in sorted(self.variables, key=lambda variable: variable.name in self.defined):
            if variable.name in self.sizes:
                draw.give(**{variable.name: draw.count(variable.name, 1, 4, towards=[60])})
            elif variable.name in self.defined:
                draw.give(**{variable.name: _solved(draw, self.defined[variable.name])})
            elif is_number(variable.sort):
                self._number(draw, variable)
            else:
                draw.give(**{variable.name: self._compound(draw, variable)})

    def _number(self, draw: Draw, variable: Var) -> None:
        """A real one may also approach a number in the statement, where a pole would be."""
        name, is_whole = variable.name, variable.sort in (NAT, INT)
        if is_whole and self.has_loops:
            draw.admissible(variable, 1, 12, towards=[_LONGEST_SUM])
        elif not is_whole and self.centres and draw.chance(f"{name} near a number", 0.25):
            centre = draw.choice(f"the number near {name}", self.centres)
            offset = draw.signed(f"|{name} - {centre}|", 1e-3, 1, towards=[1e-30])
            draw.give(**{name: centre + offset if variable.sort == REAL else abs(centre + offset)})
        else:
            reach = draw.choice(f"reach of {name}", (10, 10, 1e3, 1e12))
            towards = [_FAR] if is_whole else [_FAR, 1 / _FAR]
            draw.admissible(variable, 1 if is_whole else 1 / reach, reach, towards)

    def _compound(self, draw: Draw, variable: Var) -> Any:
        name, reader, size_term = variable.name, self.readers[variable.name], _size_term(variable.sort)
        size = draw.count("d", 1, 4) if size_term is None else int(draw.value(size_term))
        if reader is instances.INDEX:
            return draw.choice(name, range(1, size + 1))
        scale = draw.scale(f"size of {name}", 0.1, 10, towards=[1e9, 1e-9])
        if reader is instances.MATRIX:
            return _matrix(draw, name, size, scale)
        if reader is instances.VECTOR_FUNCTION:
            return [_formula(draw, f"{name}[{i}]", size, scale) for i in range(size)]
        if reader is instances.FUNCTION:
            return _formula(draw, name, size, scale)
        if reader is instances.LIST:
            size = draw.count(f"length of {name}", 1, 12)
        return _vector(draw, name, size, scale)


def _vector(draw: Draw, name: str, size: int, scale: Fraction) -> list[Fraction]:
    """Now and then it is 0, or along a direction that others share, which makes a matrix singular."""
    if draw.chance(f"{name} is zero", _ZERO_VECTORS):
        return [Fraction(0)] * size
    direction = "shared direction" if draw.chance(f"{name} is parallel", _PARALLEL_VECTORS) else name
    return [scale * entry for entry in draw.direction(direction, size)]


def _matrix(draw: Draw, name: str, size: int, scale: Fraction) -> list[list[Fraction]]:
    rows = [_vector(draw, f"{name}[{i}]", size, scale) for i in range(size)]
    if not draw.chance(f"{name} is symmetric", 0.5):
        return rows
    return [[rows[min(i, j)][max(i, j)] for j in range(size)] for i in range(size)]


def _formula(draw: Draw, name: str, size: int, scale: Fraction) -> str:
    shape, weights = draw.choice(f"shape of {name}", _SHAPES), _vector(draw, name, size, scale)
    return " + ".join(f"({weight})*" + shape.format(x=f"x{i}") for i, weight in enumerate(weights, 1))


def _definitions(obligations: Sequence[Obligation]) -> Iterator[tuple[str, Term]]:
    """Hypotheses of the form x = …, which no random x would meet."""
    for hypothesis in dict.fromkeys(h for obligation in obligations for h in obligation.hypotheses):
        for part in map(bare, conjuncts(bare(hypothesis))):
            for side, other in (part.children, part.children[::-1]) if part.is_a(EQ) else ():
                if isinstance(side, Var) and is_number(side.sort) and side.name not in other.free:
                    yield side.name, other
                    break


def _solved(draw: Draw, value: Term) -> Any:
    try:
        number = draw.value(value)
    except Missing as missing:
        raise Inadmissible(str(missing)) from None
    return number.fraction if number.is_exact else number.symbolic()
