"""A space of infinitely many draws as a finite one, where a counterexample looks at only a few of them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from lemmalab.lean_bridge.disproof.values.writing import Raw, Unwritable, listed
from lemmalab.statements.core.terms import Var

_SPACE = re.compile(r"ℕ × ℕ → Fin (\d+)")
_MOST_OUTCOMES = 32
Draw: TypeAlias = tuple[int, int]
"""Its row and its time."""


def with_finite_spaces(instance: Mapping[str, Raw], variables: Sequence[Var]) -> Mapping[str, Raw]:
    found = dict(instance)
    for name, model in instance.items():
        if space := isinstance(model, str) and _SPACE.fullmatch(model):
            on_it = [v.name for v in variables if name in v.sort.free and v.name in instance]
            outcomes = _Outcomes(int(space[1]), _draws_in([instance[other] for other in on_it]))
            found |= {other: outcomes.rewritten(instance[other]) for other in on_it}
            found[name] = f"Fin {len(outcomes.all)}"
    return found


def _draws_in(raw: Raw) -> list[Draw]:
    """The earliest first, so that a filtration sees ever smaller blocks of outcomes."""
    draws = {(row, time) for table in _tables(raw) for row, time in table.get("draws", ())}
    if not all(isinstance(number, int) for draw in draws for number in draw):
        raise Unwritable("a process that takes infinitely many draws has no Lean term here")
    return sorted(draws, key=lambda draw: draw[::-1])


def _tables(raw: Raw) -> Iterator[Mapping[str, Raw]]:
    if isinstance(raw, dict):
        yield raw
    for part in raw.values() if isinstance(raw, dict) else raw if isinstance(raw, list) else ():
        yield from _tables(part)


@dataclass(frozen=True)
class _Outcomes:
    ways: int
    draws: Sequence[Draw]

    @property
    def all(self) -> list[dict[Draw, int]]:
        if self.ways ** len(self.draws) > _MOST_OUTCOMES:
            raise Unwritable(f"its sample space needs more than {_MOST_OUTCOMES} outcomes")
        rows = product(range(self.ways), repeat=len(self.draws))
        return [dict(zip(self.draws, row, strict=True)) for row in rows]

    def rewritten(self, raw: Raw) -> Raw:
        if not isinstance(raw, dict):
            return list(map(self.rewritten, raw)) if isinstance(raw, list) else raw
        if "draws" in raw:
            # A σ-algebra has no values, and its labels are the places themselves.
            places = [self._place(outcome, raw["draws"]) for outcome in self.all]
            return [listed(raw["values"])[place] for place in places] if "values" in raw else places
        if "ahead" in raw:
            times = range(max((time for _, time in self.draws), default=0) + 2)
            *first, then = (self._block(raw["rows"], time + raw["ahead"]) for time in times)
            return {"blocks": {"first": first, "then": then}}
        if "rows" in raw:
            return [str(self._weight(outcome, raw["rows"])) for outcome in self.all]
        return {key: self.rewritten(part) for key, part in raw.items()}

    def _place(self, outcome: Mapping[Draw, int], draws: Sequence[Draw]) -> int:
        return sum(outcome[row, time] * self.ways**power for power, (row, time) in enumerate(draws[::-1]))

    def _block(self, rows: int, end: int) -> int:
        """How many outcomes agree in the draws of these rows before the end."""
        is_seen = [row < rows and time < end for row, time in self.draws]
        if is_seen != sorted(is_seen, reverse=True):
            raise Unwritable("a filtration that skips a row of draws has no Lean term here")
        return int(self.ways ** is_seen.count(False))

    def _weight(self, outcome: Mapping[Draw, int], rows: Sequence[Sequence[Raw]]) -> Fraction:
        """The last row stands for all later ones, and so does the last law of a row."""
        chances = (rows[: row + 1][-1][: time + 1][-1][way] for (row, time), way in outcome.items())
        try:
            return math.prod(map(Fraction, chances), start=Fraction(1))
        except ValueError:
            raise Unwritable("draws with irrational chances have no Lean term here") from None
