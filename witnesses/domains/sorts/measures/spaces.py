"""The models of a sample space, and how what lives on a space of draws is written.

{"draws": [[0, 0], [1, 0]], "values": [a, b, c, d]}     a variable, by the draws in rows 0 and 1 at time 0
{"draw": [0, 0], "times": 2, "plus": 1}                 a variable, by a draw that is a number
{"rows": [[law at time 0, law from then on], …]}        a measure
{"rows": 1, "ahead": 0}                                 a filtration
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import NAT, REAL, Measure as MeasureSort, SigmaAlgebra
from lemmalab.statements.core.terms import ARROW, Var
from lemmalab.statements.mathlib.processes import Kernel
from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices, Impossible
from lemmalab.witnesses.domains.domain import (
    SPECIAL_DOMAINS,
    Domain,
    Point,
    Raw,
    domain_for,
    listed,
    read,
    shape,
    table,
    write,
)
from lemmalab.witnesses.domains.models import MODELS, SELECTIONS, Model, classes
from lemmalab.witnesses.domains.sorts.measures.demands import Space, demands_of
from lemmalab.witnesses.domains.sorts.measures.laws import read_probability
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.functions import Functions, Patched, functions
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import (
    INTEGERS,
    NATURALS,
    PROPOSITIONS,
    REALS,
    Numbers,
    indices,
)
from lemmalab.witnesses.library.carriers.products import pairs
from lemmalab.witnesses.library.measures.algebras import Algebra, Algebras, Partition, Revealed, draws_of
from lemmalab.witnesses.library.measures.atomic import Measures, measures
from lemmalab.witnesses.library.measures.coarse import GLUED, glued
from lemmalab.witnesses.library.measures.draws import Draws, settled
from lemmalab.witnesses.library.measures.measure import Function, Measure
from lemmalab.witnesses.library.measures.paths import Affine, Draw, Outcome, Paths, Table, are_distinct, paths
from lemmalab.witnesses.library.measures.processes import Filtrations, Unfolding

_FINITE_DRAWS, _REAL_DRAWS, _COUNTS = "ℕ × ℕ → Fin {}", "ℕ × ℕ → ℝ", "ℕ × ℕ → ℕ"
_CLASSES = classes(
    "MeasurableSpace MeasurableSingletonClass MeasurableEq StandardBorelSpace DecidableEq Nonempty Inhabited"
)
_FINITE_CLASSES = classes("Fintype Finite Countable DiscreteMeasurableSpace")
_COARSE = "Fin {}" + GLUED
_COARSE_CLASSES = classes("MeasurableSpace DecidableEq Nonempty Inhabited Fintype Finite Countable")
_IF_SELECTED = classes("SampleSpace")
"""No variable has this class, so that only a selection brings these models."""
LAST_TIME = 10
"""Up to which processes are followed, since each step may double the outcomes."""
_MAX_ENTRIES = 64
_WORDS = ("draw", "size of draw")

MODELS += [
    Model(
        pattern,
        carrier,
        lambda size: _CLASSES if size != 1 else frozenset(),
        sizes,
        only_for=_IF_SELECTED,
    )
    for pattern, carrier, sizes in (
        (_FINITE_DRAWS, lambda size: paths(indices(max(size, 2))), (2, 3, 4)),
        (_REAL_DRAWS, lambda _: paths(REALS), (0,)),
        (_COUNTS, lambda _: paths(NATURALS), (0,)),
    )
]

MODELS.append(
    Model(
        _COARSE,
        glued,
        lambda size: _COARSE_CLASSES if size > 1 else frozenset(),
        (2, 3),
        only_for=_IF_SELECTED,
    )
)


def _models_of_space(variable: Var, goal: Goal) -> Mapping[str, Sequence[int]]:
    """A finite type, unless independence or time asks for draws. Real draws bring the heavy tails."""
    space = demands_of(goal).spaces.get(variable)
    if space is None or not set(variable.classes) <= _CLASSES | _FINITE_CLASSES:
        return {}
    finite = {"Fin {}": (2, 3, 1, 4, 0, 5, 6)}
    if not _FINITE_CLASSES.isdisjoint(variable.classes) or not _is_only_sampled(space, goal):
        return finite
    sorts = [other.sort for other in goal.variables if other.name in (w.name for w in space.variables)]
    laws = [wanted.law.term.sort for wanted in space.variables if wanted.law]
    has_reals = any(
        sort.children[-1] == REAL for whole in sorts for sort in whole.subterms() if sort.children
    )
    is_stepwise = any(wanted.is_martingale or wanted.is_stopping_time for wanted in space.variables)
    return {
        **({_FINITE_DRAWS: (2, 3, 4)} if space.needs_draws else finite),
        **({_COUNTS: (0,)} if MeasureSort(NAT) in laws else {}),
        **({_REAL_DRAWS: (0,)} if has_reals and not is_stepwise else {}),
        **({_COARSE: (2, 3)} if _may_be_coarse(space, goal) else {}),
    }


def _may_be_coarse(space: Space, goal: Goal) -> bool:
    """Whether something on it need not be measurable, and no other σ-algebra is spoken of."""
    terms = [goal.claim, *(part for _, part in goal.parts), *(variable.sort for variable in goal.variables)]
    has_algebras = any(part.sort.is_a(SigmaAlgebra) for term in terms for part in term.subterms())
    return not (space.needs_draws or has_algebras or all(wanted.is_measurable for wanted in space.variables))


def _is_only_sampled(space: Space, goal: Goal) -> bool:
    """Whether no variable takes its values there, as a map or a kernel into it would."""
    own = {wanted.name for wanted in space.variables}
    for variable in goal.variables:
        sort = variable.sort
        while sort.is_a(ARROW):
            sort = sort.children[1]
        if (sort == space.sort and variable.sort != sort) or (
            sort.is_a(Kernel) and space.sort in sort.children
        ):
            return False
    return bool(own) or space.needs_draws


def _models_of_index(variable: Var, goal: Goal) -> Mapping[str, Sequence[int]]:
    """The members of a family need to be two or three for independence to say anything."""
    is_index = any(
        variable in wanted.indices and wanted.is_source for wanted in demands_of(goal).wanted.values()
    )
    return {"Fin {}": (2, 3, 1, 0, 4, 5)} if is_index and variable not in demands_of(goal).spaces else {}


SELECTIONS += [_models_of_space, _models_of_index]


def tabulated(space: Paths, draws: Sequence[Draw], function: Function, values: Carrier) -> Table:
    """Of a function of just these draws."""
    ways = len(space.values.listed()) if draws else 1
    if ways ** len(draws) > _MAX_ENTRIES:
        raise Impossible
    current().spend(ways ** len(draws))
    outcomes = (
        dict(zip(draws, row, strict=True)).__getitem__ for row in product(range(ways), repeat=len(draws))
    )
    return Table(ways, draws, [settled(function(outcome), values) for outcome in outcomes])


def _write_draw(draw: Draw, point: Point) -> Raw:
    return [draw[0], write(INTEGERS, draw[1], point)]


def _read_draw(raw: Raw, point: Point) -> Draw:
    row, time = listed(raw, 2)
    return read(NATURALS, row), read(INTEGERS if point and isinstance(time, str) else NATURALS, time, point)


class VariableDomain(Domain[Functions]):
    """Its own shape is a constant. Those that vary are constructed from what the goal asks."""

    def shape(self, choices: Choices, name: str) -> Table:
        return Table(1, (), [shape(self.carrier.target, choices, name)], is_injective=True)

    def write(self, value: Function, point: Point) -> Raw:
        space, target = self.carrier.source, self.carrier.target
        assert isinstance(space, Paths)
        if isinstance(value, Affine):
            times, plus = (write(target, number, point) for number in (value.slope, value.shift))
            return {_WORDS[value.is_folded]: _write_draw(value.draw, point), "times": times, "plus": plus}
        if not isinstance(value, Table):
            value = tabulated(space, sorted(draws_of(space, value, target)), value, target)
        draws = [_write_draw(draw, point) for draw in value.draws]
        return {"draws": draws, "values": [write(target, entry, point) for entry in value.values]}

    def read(self, raw: Raw, point: Point) -> Function:
        space, target = self.carrier.source, self.carrier.target
        assert isinstance(space, Paths)
        if isinstance(raw, dict) and (word := next((word for word in _WORDS if word in raw), None)):
            if not isinstance(space.values, Numbers) or target not in (space.values, REALS):
                raise InputError(f"a draw in {space.values.name} is no number in {target.name}")
            draw, *numbers = table(raw, word, "times", "plus")
            slope, shift = (read(target, number, point) for number in numbers)
            return Affine(_read_draw(draw, point), slope, shift, is_folded=word != "draw")
        written, entries = table(raw, "draws", "values")
        draws = [_read_draw(draw, point) for draw in listed(written)]
        if draws and space.values.elements() is None:
            raise InputError("a table needs draws with finitely many values")
        ways = len(space.values.listed()) if draws else 1
        values = [read(target, entry, point) for entry in listed(entries, ways ** len(draws))]
        return Table(ways, draws, values, is_injective=are_distinct(values, target))


class EventDomain(Domain[Sets]):
    def shape(self, choices: Choices, name: str) -> Members:
        return Members(
            self.carrier.points, shape(functions(self.carrier.points, PROPOSITIONS), choices, name)
        )

    def write(self, value: Members, point: Point) -> Raw:
        return write(functions(self.carrier.points, PROPOSITIONS), value, point)

    def read(self, raw: Raw, point: Point) -> Members:
        return Members(self.carrier.points, read(functions(self.carrier.points, PROPOSITIONS), raw, point))


class Row:
    """The laws of a row of draws, of which the last holds from its time on."""

    def __init__(self, laws: Sequence[Measure]) -> None:
        self.laws = laws
        run = current()
        run.horizon, run.sample_limit = max(run.horizon, len(laws) - 1), LAST_TIME + 2

    def __call__(self, time: Scalar) -> Measure:
        is_late = len(self.laws) == 1 or scalars.at_most(len(self.laws) - 1, time) is True
        return self.laws[-1 if is_late else scalars.whole(time)]


class DrawsDomain(Domain[Measures]):
    def write(self, value: Measure, point: Point) -> Raw:
        if not isinstance(value, Draws):
            raise self.carrier.lacks("writing this measure")
        laws = measures(value.points.values)
        return {
            "rows": [[write(laws, law) for law in row.laws] for row in value.rows if isinstance(row, Row)]
        }

    def read(self, raw: Raw, point: Point) -> Measure:
        space, rows = self.carrier.points, [listed(row) for row in listed(table(raw, "rows")[0])]
        assert isinstance(space, Paths)
        if not rows or not all(rows):
            raise InputError("there must be a row, and each row needs a law")
        return Draws(space, [Row([read_probability(space.values, law, ()) for law in row]) for row in rows])


def _on_draws(carrier: Carrier) -> Domain[Any] | None:
    if isinstance(carrier, Functions):
        return VariableDomain(carrier) if isinstance(carrier.source, Paths) else None
    if isinstance(carrier, Sets) and isinstance(carrier.points, Paths) and not carrier.is_finite:
        return EventDomain(carrier)
    return (
        DrawsDomain(carrier) if isinstance(carrier, Measures) and isinstance(carrier.points, Paths) else None
    )


SPECIAL_DOMAINS.append(_on_draws)


@domain_for(Paths)
class OutcomeDomain(Domain[Paths]):
    """One outcome, as a function of the row and the time."""

    def __init__(self, carrier: Paths) -> None:
        super().__init__(carrier)
        self.functions = functions(pairs(NATURALS, NATURALS), carrier.values)

    def shape(self, choices: Choices, name: str) -> Outcome:
        early = [((0, time), shape(self.carrier.values, choices, f"{name}({time})")) for time in range(2)]
        usual = shape(self.carrier.values, choices, f"{name} otherwise")
        return Patched(self.functions, early, lambda _: usual)

    def write(self, value: Outcome, point: Point) -> Raw:
        return write(self.functions, value, point)

    def read(self, raw: Raw, point: Point) -> Outcome:
        outcome: Outcome = read(self.functions, raw, point)
        return outcome


@domain_for(Algebras)
class AlgebraDomain(Domain[Algebras]):
    """On a finite type a label for each point, and on a space of draws the draws that it has seen."""

    def shape(self, choices: Choices, name: str) -> Algebra:
        points, labels = self.carrier.points, list[int]()
        if isinstance(points, Paths):
            draws = product(range(2), repeat=2)
            return Revealed(
                points, [(r, t) for r, t in draws if choices.option(f"{name} has {r} {t}", (0, 1))]
            )
        for place in range(len(points.listed())):
            labels.append(choices.option(f"cell of {place} in {name}", range(max(labels, default=-1) + 2)))
        return Partition(points, labels)

    def write(self, value: Algebra, point: Point) -> Raw:
        if isinstance(value, Revealed):
            return {"draws": [_write_draw(draw, point) for draw in value.draws]}
        if not isinstance(value, Partition):
            raise self.carrier.lacks("writing this σ-algebra")
        return list(value.labels.values())

    def read(self, raw: Raw, point: Point) -> Algebra:
        points = self.carrier.points
        if isinstance(points, Paths):
            return Revealed(points, [_read_draw(draw, point) for draw in listed(table(raw, "draws")[0])])
        return Partition(points, (read(NATURALS, label) for label in listed(raw, len(points.listed()))))


@domain_for(Filtrations)
class FiltrationDomain(Domain[Filtrations]):
    def write(self, value: Callable[[Any], Algebra], point: Point) -> Raw:
        if not isinstance(value, Unfolding):
            raise self.carrier.lacks("writing this filtration")
        return {"rows": value.rows, "ahead": value.ahead}

    def read(self, raw: Raw, point: Point) -> Unfolding:
        if not isinstance(self.carrier.points, Paths):
            raise InputError("a filtration needs a space of draws, such as ℕ × ℕ → Fin 2")
        rows, ahead = (read(NATURALS, number) for number in table(raw, "rows", "ahead"))
        if rows > MAX_SIZE:
            raise InputError(f"a filtration may have at most {MAX_SIZE} rows")
        return Unfolding(self.carrier, rows, ahead)
