"""Where a valuation gets its values: from shapes during a search, or from an instance."""

from __future__ import annotations

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from lemmalab.statements.claims.definers import Definer
from lemmalab.statements.core.definitions import structure_of
from lemmalab.statements.core.errors import InputError, reject_unknown_keys
from lemmalab.statements.core.sorts import NAT, TYPE, is_point
from lemmalab.statements.core.terms import Var
from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices
from lemmalab.witnesses.domains.domain import Raw, read, samples, shape, write
from lemmalab.witnesses.domains.models import chosen_model, named_model
from lemmalab.witnesses.domains.sequences import SLACK
from lemmalab.witnesses.domains.sizes import (
    DIMENSION,
    MAX_DIMENSION,
    fields_of,
    lengths,
    list_sizes,
    size_variables,
)
from lemmalab.witnesses.evaluation.evaluator import Missing
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.grounding.propositions import Prop
from lemmalab.witnesses.grounding.run import NeedsValue, Run, current
from lemmalab.witnesses.grounding.valuation import Source, Start, Valuation
from lemmalab.witnesses.library.carriers.functions import Functions, Prefixed
from lemmalab.witnesses.library.carriers.numbers import NATURALS
from lemmalab.witnesses.library.carriers.products import Records
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided

ONWARDS = "..."
"""Ends the list of a sequence's first terms, from where it follows its recurrence."""
_TWO_BLOCKS, _THREE_BLOCKS = "two blocks", "three blocks"
_SIZES = (0, 1, 2, 3, _TWO_BLOCKS, 4, 5, _THREE_BLOCKS, *range(6, MAX_SIZE + 1))
LONGEST_IN_BLOCKS = 10**4


def valuation_of(goal: Goal, source: Source, work: int) -> Valuation:
    run = Run(work)
    run.samples = samples
    run.type_variables = {variable.name for variable in goal.variables if variable.sort == TYPE}
    return Valuation(goal, source, run)


@lru_cache(maxsize=256)
def sizes_in(goal: Goal) -> frozenset[str]:
    return size_variables(goal.variables)


class Shapes:
    """It remembers enough to write the instance, once every unknown is a number."""

    def __init__(self, goal: Goal, choices: Choices) -> None:
        self.choices, self.sizes = choices, sizes_in(goal)
        choices.goal = goal
        self.given = Written(goal, goal.given)
        self.types: dict[str, str] = {}
        self.bases: dict[str, Any] = {}
        """Of defined functions: what they are where no equation says."""

    def value(self, variable: Var, carrier: Carrier | None, definer: Definer | None) -> Any:
        name, choices = variable.name, self.choices
        if name in self.given.instance:
            return self.given.value(variable, carrier, definer)
        if carrier is None:
            model, self.types[name] = chosen_model(variable, choices)
            return model
        if definer is None or (definer.is_optional and choices.option(f"{name} is free", (False, True))):
            return self._size(name) if name in self.sizes else shape(carrier, choices, name)

        @cache
        def base() -> Any:
            self.bases[name] = self._base(carrier, name, definer)
            return self.bases[name]

        return Start(base, len(base().first) if definer.is_optional else 0)

    def _base(self, carrier: Carrier, name: str, definer: Definer) -> Any:
        """Where a recurrence covers every later index, only the first terms are free."""
        last = definer.equations[-1]
        is_covered = (
            len(last.patterns) >= 1 and not last.guards and last.index.stride == 1 and last.index.variable
        )
        if not (
            isinstance(carrier, Functions)
            and carrier.source is NATURALS
            and (is_covered or definer.is_optional)
        ):
            return shape(carrier, self.choices, name)
        slack = self.choices.size(SLACK, (1, 0, 3, 6)) if definer.is_optional else 0
        self.choices.shapes.add("recurrences with free first terms")
        count = max(1, last.index.shift + slack)
        first = [shape(carrier.target, self.choices, f"{name}({place})") for place in range(count)]
        return _FirstTerms(carrier, first, lambda _: first[-1])

    def _size(self, name: str) -> Any:
        size: Any = self.choices.size(name, _SIZES)
        if isinstance(size, str):
            blocks = [
                self.choices.whole(f"{name} block {i}", 1) for i in range(2 if size == _TWO_BLOCKS else 3)
            ]
            size = scalars.total(blocks)
            self.choices.require(scalars.at_most(size, LONGEST_IN_BLOCKS))
            current().blocks[size] = blocks
        self.choices.sizes.append(size)
        return size

    def instance(self, valuation: Valuation) -> dict[str, Raw]:
        written: dict[str, Raw] = {}
        for name, variable in valuation.variables.items():
            value = valuation.lookup(name)
            if name in self.given.instance:
                written[name] = self.given.instance[name]
            elif variable.sort == TYPE:
                written[name] = self.types[name]
            elif name not in valuation.starts:
                written[name] = write(valuation.carriers[name], value)
            else:
                written |= self._defined(name, valuation.carriers[name], value)
        for record, names in _split_structures(valuation.goal).items():
            written[record] = {n: written.pop(f"{record}.{n}") for n in names if f"{record}.{n}" in written}
        return written

    def _defined(self, name: str, carrier: Carrier, value: Any) -> dict[str, Raw]:
        """Its value if that is short and exact, and else whatever its equations leave open."""
        with suppress(NoMethod, Undecided, NeedsValue):
            if len(str(carrier.key(value))) < 2000:
                return {name: write(carrier, value)}
        base = self.bases.get(name)
        if isinstance(base, _FirstTerms):
            return {name: [*(write(base.target, value(i)) for i in range(len(base.first))), ONWARDS]}
        return {} if base is None else {name: {"elsewhere": write(carrier, base)}}


def _split_structures(goal: Goal) -> dict[str, list[str]]:
    """Those whose fields the goal has as variables of their own, such as P.f. The innermost come first."""
    return {
        variable.name: [field.name for field in structure.fields]
        for variable in goal.variables
        if (structure := structure_of(variable.sort))
        if any(f"{variable.name}.{field.name}" in goal.opened for field in structure.fields)
    }


class _FirstTerms(Prefixed):
    """The terms of a sequence that come before its recurrence takes over."""


class Written:
    """Reads an instance. A size or a Euclidean space that it leaves out follows from a list."""

    def __init__(self, goal: Goal, instance: Instance) -> None:
        self.goal, self.instance, self._split = goal, dict(instance), set[str]()
        for record, names in reversed(_split_structures(goal).items()):
            if isinstance(self.instance.get(record), dict):
                reject_unknown_keys(fields := self.instance.pop(record), names)
                self.instance |= {f"{record}.{name}": raw for name, raw in fields.items()}
                self._split.add(record)

    def value(self, variable: Var, carrier: Carrier | None, definer: Definer | None) -> Any:
        try:
            return self._value(variable, carrier, definer)
        except InputError as error:
            is_named = any(str(error).startswith(f"{other.name}: ") for other in self.goal.variables)
            raise (error if is_named else InputError(f"{variable.name}: {error}")) from None

    def _value(self, variable: Var, carrier: Carrier | None, definer: Definer | None) -> Any:
        name, raw = variable.name, self._raw(variable)
        if raw is None and definer is not None and not definer.is_optional:
            return Start(lambda: _missing(name))
        if raw is None:
            raise Missing(name)
        if carrier is None:
            return named_model(variable, raw)
        if isinstance(raw, dict) and raw.keys() == {"elsewhere"} and definer is not None:
            base = read(carrier, raw["elsewhere"])
            return Start(lambda: base)
        if isinstance(raw, list | tuple) and ONWARDS in raw[-1:]:
            if definer is None or not isinstance(carrier, Functions) or carrier.source is not NATURALS:
                raise Missing(f"a recurrence that continues {name}")
            first = [read(carrier.target, term) for term in raw[:-1]]
            return Start(
                lambda: Prefixed(carrier, first, lambda _: _missing(f"more terms of {name}")), len(first)
            )
        value = read(carrier, raw)
        if name in sizes_in(self.goal) and value > MAX_DIMENSION:
            raise InputError(f"the dimension may be at most {MAX_DIMENSION}")
        if self._admits(variable, carrier, value) is not True:
            raise InputError(f"it is not shown to be a value of {carrier.name}")
        return value

    def _admits(self, variable: Var, carrier: Carrier, value: Any) -> Prop:
        """The conditions of a structure are among the hypotheses, unless the search opened its quantifier."""
        if (
            isinstance(carrier, Records)
            and structure_of(variable.sort)
            and variable.name not in self.goal.opened
        ):
            return carrier.admits_fields(value)
        return carrier.admits(value)

    def _raw(self, variable: Var) -> Raw:
        if variable.name in self.instance:
            return self.instance[variable.name]
        if (structure := structure_of(variable.sort)) and variable.name not in self._split:
            if absent := [field.name for field in structure.fields if field.name not in self.instance]:
                raise Missing(*absent)
            return {field.name: self.instance[field.name] for field in structure.fields}
        if variable.sort == TYPE and is_point(variable):
            size = self._dimension(variable)
            return None if size is None else f"EuclideanSpace ℝ (Fin {size})"
        return self._length(variable) if variable.sort == NAT else None

    def _dimension(self, space: Var) -> Raw:
        """The key `d` speaks of the first space, and of any other that no list shows."""
        stated, shown = self.instance.get(DIMENSION.name), self._length(space)
        is_first = space == next(v for v in self.goal.variables if v.sort == TYPE and is_point(v))
        return stated if shown is None or (is_first and stated is not None) else shown

    def _length(self, size: Var) -> int | None:
        for field in (field for variable in self.goal.variables for field in fields_of(variable)):
            if field.name in self.instance:
                shown = dict(zip(list_sizes(field.sort), lengths(self.instance[field.name]), strict=False))
                if size in shown:
                    return shown[size]
        return None


def _missing(name: str) -> Any:
    raise Missing(name)
