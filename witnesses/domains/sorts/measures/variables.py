"""Random variables that are independent, identically distributed, centred or adapted by construction."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from lemmalab.statements.core import sorts
from lemmalab.statements.mathlib.processes import Filtration
from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.domain import CONSTRUCTIONS, coordinate_kinds, shape
from lemmalab.witnesses.domains.sorts.measures.demands import Wanted, demands_of
from lemmalab.witnesses.domains.sorts.measures.layout import MAX_OUTCOMES, Layout
from lemmalab.witnesses.domains.sorts.measures.spaces import LAST_TIME, tabulated
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import current
from lemmalab.witnesses.grounding.scalars import Scalar
from lemmalab.witnesses.library.carriers.extended import EXTENDED_NATURALS, TOP
from lemmalab.witnesses.library.carriers.functions import Functions, Prefixed
from lemmalab.witnesses.library.carriers.members import Members, Sets
from lemmalab.witnesses.library.carriers.numbers import (
    NATURALS,
    NONNEGATIVE_REALS,
    PROPOSITIONS,
    REALS,
    Blocks,
    Numbers,
)
from lemmalab.witnesses.library.measures.algebras import Algebras, Partition, Revealed
from lemmalab.witnesses.library.measures.atomic import Measures
from lemmalab.witnesses.library.measures.draws import settled
from lemmalab.witnesses.library.measures.measure import Function, integral
from lemmalab.witnesses.library.measures.paths import Affine, Draw, Paths, Table, are_distinct
from lemmalab.witnesses.library.measures.processes import Filtrations, Unfolding

_FORMS = ((1, False), (1, True), (-1, False), (0, False), (-1, True))
"""The slope of a variable in its draw, and whether it takes the absolute value."""
_TIMES = (2, 1, 3, 0, *range(4, LAST_TIME + 1))
"""Two steps show most slips, and none shows few."""
_PAIRWISE_TIMES = (3, 2, 1, 0, *_TIMES[4:])
"""Independence in pairs is weaker only for three variables or more."""
_STEPS = (2, 1, 3)
"""Of a process before it follows one rule."""


class Builder:
    """For one variable, or one family of them, on a space of draws."""

    def __init__(self, wanted: Wanted, layout: Layout, member: Carrier) -> None:
        self.wanted, self.layout, self.member, self.choices = wanted, layout, member, layout.choices
        self.target: Carrier = member.target if isinstance(member, Functions) else PROPOSITIONS
        self.is_linear = (
            set(coordinate_kinds(self.target)) == {"real"} and self.target is not NONNEGATIVE_REALS
        )
        self.name = wanted.name

    # Single variables

    def constant(self, value: Any) -> Table:
        return Table(1, (), [value], is_injective=True)

    def _entries(self, name: str, size: int) -> list[Any]:
        return [shape(self.target, self.choices, f"{name}[{place}]") for place in range(size)]

    def _affine(self, draw: Draw, name: str, mean: Any) -> Function:
        if self.target is not REALS:
            return self.constant(shape(self.target, self.choices, f"{name} value"))
        slope, is_folded = self.choices.option(f"form of {name}", _FORMS)
        if mean is None:
            return Affine(draw, slope, self.choices.real(f"{name} shift"), is_folded)
        plain = Affine(draw, slope, 0, is_folded)
        return replace(plain, shift=scalars.subtract(mean, integral(self.layout.main, plain, REALS)))

    def _with_mean(self, draws: Sequence[Draw], settled_count: int, name: str, mean: Any) -> Table:
        """Given the first few of its draws, its mean is this."""
        ways = self.layout.ways or 1
        target, block = self.target, ways ** (len(draws) - settled_count)
        weights: list[Scalar] = [1]
        for draw in draws[settled_count:]:
            law = self.layout.main.law(draw)
            chances = [law.mass(Members.of(law.points, [value])).real for value in range(ways)]
            weights = [scalars.multiply(weight, chance) for weight in weights for chance in chances]
        values = []
        for part in range(ways**settled_count):
            free = [target.numeral(0), *self._entries(f"{name} {part}", block - 1)]
            centre = target.total(target.scale(w, x, REALS) for w, x in zip(weights, free, strict=True))
            values += [settled(target.add(target.subtract(x, centre), mean), target) for x in free]
        return Table(ways, draws, values)

    def _mean_at(self, index: Any) -> Any:
        mean = self.layout.twin_of(self.wanted).mean
        if not self.is_linear or not (self.wanted.is_difference or mean):
            return None
        return self.target.numeral(0) if mean is None or self.wanted.is_difference else mean.at(index)

    def on_draws(
        self, draws: Sequence[Draw], name: str, mean: Any = None, settled_count: int = 0
    ) -> Function:
        """Any function of these draws."""
        if self.layout.ways is None and draws:
            return self._affine(draws[-1], name, mean)
        if mean is not None:
            return self._with_mean(draws, settled_count, name, mean)
        ways = self.layout.ways or 1
        return Table(ways, draws, self._entries(name, ways ** len(draws)), is_injective=not draws)

    def _levels(self, draw: Draw, name: str, index: Any) -> tuple[Sequence[Any], bool]:
        """The values of a source for those of its draw, and whether they are known to differ."""
        ways, target, elements = self.layout.ways or 1, self.target, self.target.elements()
        if (law := self.layout.prescribed(self.wanted, index)) is not None:
            points = [atom.point for atom in law.atoms()]
            return [points[min(place, len(points) - 1)] for place in range(ways)], False
        if elements is not None and len(elements) > 1:
            shift = self.choices.option(f"{name} begins at", range(len(elements)))
            return [elements[(place + shift) % len(elements)] for place in range(ways)], False
        if not isinstance(target, Numbers):
            return self._table_values(draw, name, index), False
        kinds = ("unknown", "counts", "signs")[: 3 if target.lowest is None else 2]
        kind = self.choices.option(f"values on {self.layout.name}", kinds)
        if kind != "unknown":
            step, first = (
                (1, target.lowest or 0) if kind == "counts" else (2 - ways % 2, -(ways - 1) // (1 + ways % 2))
            )
            return [first + step * place for place in range(ways)], True
        values = self._table_values(draw, name, index)
        for earlier, later in pairwise(values):
            self.choices.require(scalars.below(earlier, later))
        return values, True

    def _table_values(self, draw: Draw, name: str, index: Any) -> Sequence[Any]:
        table = self.on_draws([draw], name, self._mean_at(index))
        assert isinstance(table, Table)
        return table.values

    def source(self, time: int, name: str, index: Any) -> Callable[[Draw], Function]:
        """A variable with the law that its row has at this time, for any draw that has that law."""
        own = self.layout.row_of(self.wanted), time
        if isinstance(self.member, Algebras):
            return lambda draw: Revealed(self.layout.points, [draw])  # type: ignore[return-value]
        if self.layout.ways is None:
            is_given = self.layout.twin_of(self.wanted).law is not None
            found = Affine(own, 1, 0) if is_given else self._affine(own, name, self._mean_at(index))
            return lambda draw: _moved(found, draw)
        values, is_injective = self._levels(own, name, index)
        is_injective = is_injective or are_distinct(values, self.target)
        return lambda draw: Table(len(values), [draw], values, is_injective=is_injective)

    def coupled(self, at: Callable[[Draw], Function], time: Scalar, place: int | None) -> Function:
        """On a draw of its own, or on those of others as far as the hypotheses may allow."""
        wanted, layout, row = self.wanted, self.layout, self.layout.row_of(self.wanted)
        first = layout.twin_of(wanted).twin if not wanted.is_independent else wanted.partner
        rows = {source.name: layout.row_of(source) for source in layout.sources}
        if first in rows and (first != wanted.name or wanted.indices):
            coupling = self.choices.option(f"coupling of {self.name}", ("apart", "together", "opposite"))
            if coupling != "apart":
                found = at((rows[first], 0 if first == wanted.name else time))
                is_mirrored = coupling == "opposite" and (first != wanted.name or place == 1)
                if is_mirrored and isinstance(found, Table):
                    return replace(found, values=found.values[::-1])
                return found
        own = at((row, time))
        is_third = place == 2 if wanted.indices else row == 2
        if not (is_third and wanted.is_pairwise and isinstance(own, Table) and own.draws):
            return own
        if not self._is_coupled():
            return own
        # Under a fair law, the sum of two draws is independent of each, but not of both.
        values = [own.values[(a + b) % own.ways] for a in range(own.ways) for b in range(own.ways)]
        return Table(own.ways, [(row, 0), (row, 1)] if wanted.indices else [(0, 0), (1, 0)], values)

    def stopping_time(self) -> Function:
        """At each node of the tree of draws it stops or goes on."""
        layout, steps = self.layout, self.steps
        if (times := self.target.elements()) is not None and len(times) <= steps + 1:
            raise Impossible
        draws = layout.history(steps + layout.ahead)
        is_unbounded = self.target is EXTENDED_NATURALS and self.choices.option(
            f"{self.name} may be ⊤", (0, 1)
        )

        def stop(outcome: Callable[[Draw], Any]) -> Any:
            for time in range(steps + is_unbounded):
                seen = [outcome(draw) for draw in draws if scalars.whole(draw[1]) < time + layout.ahead]
                if self.choices.option(f"{self.name} stops at {time} after {seen}", (False, True)):
                    return self.target.numeral(time)
            return TOP if is_unbounded else self.target.numeral(steps)

        current().horizon = max(current().horizon, steps + 1)
        return tabulated(layout.points, draws, stop, self.target)

    def free(self, name: str, index: Any) -> Function:
        """A variable that nothing ties to a time."""
        layout, wanted = self.layout, self.wanted
        if wanted.is_stopping_time:
            return self.stopping_time()
        if wanted.algebra is not None and isinstance(algebra := evaluated(wanted.algebra), Revealed):
            draws = algebra.listed()[-(3 if layout.ways == 2 else 2) :]
        elif layout.space.has_filtration:
            draws = layout.history(self.steps + layout.ahead)
        else:
            draws = layout.history(1 + (layout.row_count == 1 and layout.ways == 2))
        return self.on_draws(draws, name, self._mean_at(index))

    # Families

    @property
    def steps(self) -> int:
        return self.choices.size(f"steps on {self.layout.name}", _STEPS)

    @property
    def reach(self) -> int:
        """The member at n depends on the draws before n plus this."""
        lag, layout = self.wanted.lag, self.layout
        if not layout.space.has_filtration:
            return 1
        if lag is None:
            lag = 0 if self.wanted.is_source else self.choices.option(f"lag of {self.name}", (1, 0))
        return lag + layout.ahead

    def _step(self, time: int, earlier: Sequence[Function]) -> Function:
        layout, wanted, name = self.layout, self.wanted, f"{self.name}({time})"
        end = time + self.reach
        draws = layout.history(end)
        before = sum(scalars.whole(at) < end - 1 for _, at in draws)
        if not (wanted.is_martingale and earlier and self.is_linear):
            return self.on_draws(draws, name, self._mean_at(time), before * wanted.is_difference)
        last, jump = earlier[-1], self.on_draws(draws, name, self.target.numeral(0), before)
        assert isinstance(last, Table)
        needed = list(dict.fromkeys([*last.draws, *draws]))
        return tabulated(layout.points, needed, lambda x: self.target.add(last(x), jump(x)), self.target)

    def _onwards(self, first: Sequence[Function]) -> Callable[[Scalar], Function]:
        """From some time on a process stays, vanishes, drifts, or is drawn afresh at each step."""
        wanted, target, last, start = self.wanted, self.target, first[-1], len(first)
        kinds = ["stays", "zero", "fresh", "drifts"] if self.is_linear else ["stays", "fresh"]
        kinds = ["zero", "fresh"] if wanted.is_difference and self.is_linear else kinds
        kind = self.choices.option(f"{self.name} goes on", kinds[:1] if wanted.is_martingale else kinds)
        if kind == "fresh":
            self.choices.is_extra = True
            self.layout.limit_times()
            fresh = self.on_draws([(0, start)], f"{self.name} later", self._mean_at(start))
            return lambda time: _moved(fresh, (0, scalars.add(time, self.reach - 1)))
        if kind == "drifts" and isinstance(last, Table):
            slope = shape(target, self.choices, f"{self.name} drift")

            def drifted(time: Scalar) -> Table:
                shift = target.scale(scalars.add(time, 1 - start), slope, REALS)
                return Table(last.ways, last.draws, [target.add(x, shift) for x in last.values])

            return drifted
        later = self.constant(target.numeral(0)) if kind == "zero" else last
        return lambda _: later

    def sequence(self) -> tuple[list[Function], Callable[[Scalar], Function]]:
        self.choices.shapes.add("processes of a few free steps")
        if not self.wanted.is_source:
            first: list[Function] = []
            for time in range(self.steps + (self.reach <= 0)):
                first.append(self._step(time, first))
            return first, self._onwards(first)
        shift, twin = self.reach - 1, self.layout.twin_of(self.wanted)
        is_identical = self.wanted.is_identical or twin.law is not None or self.layout.ways is None
        length = max(0 if is_identical else self.choices.size("own laws", (0, 2, 3)), 3 * self._is_coupled())
        length = max(length, self.layout.changes_until(self.wanted))
        names = [twin.twin if is_identical else f"{self.name}({time})" for time in range(length)]
        first = [self.coupled(self.source(t, name, t), t + shift, t) for t, name in enumerate(names)]
        if first and not is_identical and self.is_linear and self.choices.option(f"{self.name} ends", (0, 1)):
            return first, lambda _: self.constant(self.target.numeral(0))
        later = self.source(length, twin.twin, length)
        self.layout.limit_times()
        return first, lambda time: self.coupled(later, scalars.add(time, shift), None)

    def _is_coupled(self) -> bool:
        """Whether its first members may depend on each other."""
        if self.wanted.is_independent and self.layout.ways is None:
            return False
        return not self.wanted.is_mutual and self.choices.option(f"{self.name} is coupled", (False, True))

    def family(self, carrier: Carrier, depth: int, places: count[int], index: Any) -> Any:
        """Finitely many members take the times 0, 1, … in turn."""
        wanted, layout = self.wanted, self.layout
        if depth == len(wanted.indices):
            place = next(places)
            name = layout.twin_of(wanted).twin if wanted.is_identical else f"{self.name}({place})"
            if not wanted.is_source:
                is_timed = wanted.lag is not None and wanted.indices
                return self.wrapped(self._step(place, ()) if is_timed else self.free(name, index))
            if (layout.ways or 2) ** (place + 1) > MAX_OUTCOMES:
                raise Impossible
            return self.wrapped(self.coupled(self.source(place, name, index), place, place))
        assert isinstance(carrier, Functions)
        if carrier.source is NATURALS and len(wanted.indices) == 1:
            first, then = self.sequence()
            return Prefixed(carrier, list(map(self.wrapped, first)), lambda time: self.wrapped(then(time)))
        if isinstance(carrier.source, Blocks):
            raise Impossible
        return carrier.tabulated(
            self.family(carrier.target, depth + 1, places, i) for i in carrier.source.listed()
        )

    def wrapped(self, function: Function) -> Any:
        return Members(self.layout.points, function) if isinstance(self.member, Sets) else function


def _moved(function: Function, draw: Draw) -> Function:
    """The same function of another draw."""
    if isinstance(function, Affine):
        return replace(function, draw=draw)
    assert isinstance(function, Table)
    return replace(function, draws=[draw][: len(function.draws)])


def _by_cells(wanted: Wanted, carrier: Carrier, choices: Choices) -> Any:
    """On a finite space, a function or an event that a partition makes measurable."""
    algebra = None if wanted.algebra is None or wanted.indices else evaluated(wanted.algebra)
    if not isinstance(algebra, Partition) or isinstance(carrier, Algebras):
        return None
    target = carrier.target if isinstance(carrier, Functions) else PROPOSITIONS
    values = [shape(target, choices, f"{wanted.name} on cell {label}") for label in algebra.labels.values()]
    if isinstance(carrier, Functions):
        return carrier.tabulated(values)
    return Members.of(
        algebra.points, (x for x, is_in in zip(algebra.points.listed(), values, strict=True) if is_in)
    )


def _constructed(carrier: Carrier, choices: Choices, name: str) -> Any:
    if choices.goal is None or not ((demands := demands_of(choices.goal)).spaces or demands.times):
        return None
    if carrier is NATURALS and name in demands.times:
        is_pairwise = any(wanted.is_pairwise for wanted in demands.wanted.values())
        choices.sizes.append(time := choices.size(name, _PAIRWISE_TIMES if is_pairwise else _TIMES))
        return time
    if (wanted := demands.wanted.get(name)) is not None:
        if not isinstance(points := evaluated(wanted.space.sort), Paths):
            return _by_cells(wanted, carrier, choices)
        member = carrier
        for _ in wanted.indices:
            assert isinstance(member, Functions)
            member = member.target
        if isinstance(member, Algebras) and not wanted.is_source:
            return None
        return Builder(wanted, Layout(wanted.space, points, choices), member).family(carrier, 0, count(), 0)
    if not (isinstance(carrier, Measures | Filtrations) and isinstance(carrier.points, Paths)):
        return None
    sort = next((v.sort for v in choices.goal.variables if v.name == name), None)
    if sort is None or not sort.is_a(sorts.Measure, Filtration):
        return None
    layout = Layout(demands.spaces[sort.children[-1]], carrier.points, choices)
    return (
        Unfolding(carrier, layout.row_count, layout.ahead)
        if isinstance(carrier, Filtrations)
        else layout.measure(name)
    )


CONSTRUCTIONS.append(_constructed)
