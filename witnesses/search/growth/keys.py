"""The courses of an instance that no family drew: its numbers, lists and sizes, alone and in pairs."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

from lemmalab.statements.core.definitions import declarations_in
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.sorts import (
    INT,
    NAT,
    NNREAL,
    PNAT,
    RAT,
    REAL,
    Fin,
    Fn,
    MatrixOf,
    Vector,
    is_number,
)
from lemmalab.statements.core.terms import ARROW, Num, Term, Var, bare
from lemmalab.witnesses.domains.bounds import admissible_range
from lemmalab.witnesses.domains.domain import Raw, listed
from lemmalab.witnesses.domains.instances import number, plain
from lemmalab.witnesses.domains.sources import sizes_in
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.numbers.digits import rounded
from lemmalab.witnesses.numbers.effort import Undecided
from lemmalab.witnesses.search.growth.asymptotes import is_unbounded
from lemmalab.witnesses.search.growth.courses import Course, Heading
from lemmalab.witnesses.verdicts.evidence import severity

_REACH, _SIZE_REACH = 16, 4 * math.log10(4)
"""Sizes go up by factors of 4, whose roots are whole."""
_MOST_ENTRIES = 5000
_PAST_EVERY_SCALE = 10
_WHOLE = (NAT, INT, PNAT)
_PARITIES = (0, 1)
_TAILS = ("1", "x1 + 1", "1/(x1 + 1)", "(-1)**x1")

Judge = Callable[[Instance], Trial | None]


def courses_from(subject: Subject, start: Trial, movable: Sequence[Var], judge: Judge) -> list[Course]:
    """The single ones first. `judge` gives the trial of an instance, if it is decided."""
    sizes = sizes_in(goal_of(start.obligation))
    sorts = {v.name: v.sort for v in movable if v.name in start.instance}
    numbers = [variable for variable in movable if variable.name in sorts.keys() - sizes]
    headings = [h for v in numbers for h in _headings(subject, start, v, ())]
    # Variables that bound each other, as in x ≤ y ≤ 2x, go further together than alone.
    joint = [h for v in numbers for h in _headings(subject, start, v, sorts.keys() - {v.name})]
    telling = math.log10(_PAST_EVERY_SCALE * _largest_scale(start, movable))

    def course(*some: Heading) -> Course:
        def trial_at(distance: float) -> Trial | None:
            trials = filter(None, map(judge, _moved(start.instance, some, sorts, distance)))
            return max(trials, key=severity, default=None)

        is_whole = any(sorts[heading.name] in _WHOLE for heading in some)
        return Course(
            some, trial_at, 0.5 if is_whole else 2, _REACH, telling, partial(is_unbounded, some, start)
        )

    pairs = (pair for pair in combinations(joint, 2) if pair[0].name != pair[1].name)
    return [
        *map(course, headings),
        *(c for size in sorted(sizes & sorts.keys()) for c in _larger(start, size, movable, judge, telling)),
        *(course(*pair) for pair in pairs),
    ]


def with_other_tails(instance: Instance, movable: Sequence[Var]) -> Iterator[Instance]:
    """A sequence that asks the most at a small index may ask little later, where its tail decides."""
    names = [v.name for v in movable if v.sort == Fn(NAT, REAL) and v.name in instance]
    for tail in _TAILS if names else ():
        yield {**instance, **{name: _with_tail(instance[name], tail) for name in names}}


def _with_tail(sequence: Raw, tail: str) -> Raw:
    match sequence:
        case {"elsewhere": rest}:
            return {"elsewhere": _with_tail(rest, tail)}
        case {"first": first} | (list() as first):
            return {"first": first, "then": tail}
    return {"otherwise": tail}


def _headings(subject: Subject, start: Trial, variable: Var, others: Collection[str]) -> Iterator[Heading]:
    """To the ends that it has whatever the `others` are. A list gets a factor on all its entries."""
    name, raw = variable.name, start.instance[variable.name]
    if not (is_number(variable.sort) or variable.sort in (RAT, PNAT)):
        if _entry_sort(variable.sort) in (REAL, NNREAL) and _scaled(raw, Fraction(2)) != raw:
            yield from (Heading(name, Fraction(1), end) for end in (math.inf, Fraction(0)))
        return
    if (value := _fraction(raw)) is None:
        return
    loose = {*others, *start.obligation.thresholds}
    fixed = [h for h in start.obligation.hypotheses if h.free.keys().isdisjoint(loose)]
    try:
        bottom, top = admissible_range(variable, fixed, subject.scope_of(start), 1, 1)
    except InputError:
        bottom = top = None
    low = bottom.value if bottom else -math.inf if variable.sort in (REAL, INT, RAT) else Fraction(0)
    high = top.value if top else math.inf
    ends: list[Fraction | float] = [high, low, *([Fraction(0)] if low < 0 < high else [])]
    for end in ends:
        if isinstance(end, float) or (variable.sort not in _WHOLE and low < high):
            inner = (low + high) / 2 if math.isfinite(low + high) else end + (1 if end < high else -1)
            yield Heading(name, Fraction(inner) if end == value else value, end)


def _fraction(raw: Raw) -> Fraction | None:
    """The number, or one near it."""
    try:
        value = number(raw)
        return None if value.is_infinite else value.fraction if value.is_exact else rounded(float(value))
    except (InputError, Undecided, OverflowError):
        return None


def _moved(
    instance: Instance, headings: Sequence[Heading], sorts: dict[str, Term], distance: float
) -> Iterator[Instance]:
    """A whole number is also taken one further, as a sequence may alternate."""
    for shift in _PARITIES if any(sorts[heading.name] in _WHOLE for heading in headings) else _PARITIES[:1]:
        values: dict[str, Any] = {}
        for heading in headings:
            name, value = heading.name, heading.at(distance)
            if sorts[name] in _WHOLE:
                values[name] = round(value) + shift
            else:
                values[name] = _scaled(instance[name], value) if isinstance(instance[name], list) else value
        yield {**instance, **plain(values)}


def _entry_sort(sort: Term) -> Term | None:
    if sort.is_a(Vector):
        return REAL
    if not sort.is_a(ARROW, MatrixOf):
        return None
    return _entry_sort(sort.children[-1]) or sort.children[-1]


def _scaled(raw: Raw, factor: Fraction, *, is_entry: bool = False) -> Raw:
    if isinstance(raw, list):
        return [_scaled(entry, factor, is_entry=True) for entry in listed(raw)]
    value = _fraction(raw) if is_entry and factor != 1 else None
    return raw if value is None else plain(value * factor)


def _larger(start: Trial, size: str, others: Sequence[Var], judge: Judge, telling: float) -> Iterator[Course]:
    """Lists are repeated, and shrunk where that keeps a sum or a norm. A matrix also goes down a diagonal."""
    length = start.instance[size]
    axes = {v.name: _axes(v.sort, size) for v in others if isinstance(start.instance.get(v.name), list)}
    rank = max(map(sum, axes.values()), default=0)
    if not (isinstance(length, int) and length):
        return

    def instances(copies: int, is_diagonal: bool) -> Iterator[Instance]:
        for factor in (Fraction(1), rounded(copies**-0.5), Fraction(1, copies)):
            lists = {
                name: _scaled(_repeated(start.instance[name], along, copies, is_diagonal), factor)
                for name, along in axes.items()
                if any(along)
            }
            yield {**start.instance, **lists, size: length * copies}

    def trial_at(is_diagonal: bool, distance: float) -> Trial | None:
        copies = round(10**distance)
        if (length * copies) ** max(1, rank) > _MOST_ENTRIES or abs(copies / 10**distance - 1) > 0.01:
            return None
        return next(filter(None, map(judge, instances(copies, is_diagonal))), None)

    reach = _SIZE_REACH / max(1, rank)
    heading = Heading(size, Fraction(length), math.inf)
    course = Course([heading], partial(trial_at, False), reach / 4, reach, telling - math.log10(length))
    yield course
    if rank > 1:
        yield replace(course, trial_at=partial(trial_at, True))


def _axes(sort: Term, size: str) -> list[bool]:
    """For each level of the lists that a value is written as, whether it has this size."""
    if sort.is_a(Vector):
        return [str(bare(sort.children[0])) == size]
    if not sort.is_a(ARROW, MatrixOf):
        return []
    own = [index.is_a(Fin) and str(bare(index.children[0])) == size for index in sort.children[:-1]]
    return [*own, *_axes(sort.children[-1], size)]


def _repeated(raw: Raw, axes: Sequence[bool], copies: int, is_diagonal: bool) -> Raw:
    if not any(axes):
        return raw
    entries = listed(raw)
    if is_diagonal and list(axes) == [True, True]:
        zeros = [0] * len(entries)
        return [
            zeros * at + listed(row) + zeros * (copies - 1 - at) for at in range(copies) for row in entries
        ]
    return [_repeated(entry, axes[1:], copies, is_diagonal) for entry in entries] * (copies if axes[0] else 1)


def _largest_scale(start: Trial, movable: Sequence[Var]) -> int:
    """A sum of 0.9999ᵏ looks like k for thousands of terms: the numbers at hand say for how many."""
    terms = [start.obligation.claim, *start.obligation.hypotheses]
    terms += [content for declared in declarations_in(*terms) for content in declared.contents]
    numerals = [part.value for term in terms for part in term.subterms() if isinstance(part, Num)]
    moved = {variable.name for variable in movable}
    fixed = [value for key, value in start.instance.items() if key not in moved]
    return max([1, *map(int, re.findall("[0-9]+", str([numerals, fixed])))])
