"""Functions and sequences."""

import re
from collections.abc import Sequence
from itertools import groupby

from lemmalab.lean_bridge.disproof.values.writing import (
    Raw,
    Unwritable,
    Values,
    atom,
    cases,
    listed,
    writes,
)
from lemmalab.statements.core import sorts
from lemmalab.statements.core.rewriting import applied, as_lambda
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Num, Term, bare

LONGEST_LIST = 16


@writes("→")
def _function(values: Values, sort: Term, raw: Raw) -> str:
    source, target = map(bare, sort.children)
    x, inner = values.inside(source)
    if isinstance(raw, dict) and "through" in raw:
        place = f"![{', '.join(text for text, _ in inner.point[len(values.point) :])}]"
        return lambda_of(x, _interpolated(values, target, raw, place))
    if isinstance(raw, dict) and "otherwise" in raw:
        at = [(f"{x} = {values.term(source, p)}", values.term(target, y)) for p, y in raw.get("at", ())]
        return lambda_of(x, cases(at, inner.term(target, raw["otherwise"])))
    if (isinstance(raw, dict) and "first" in raw) or (source == NAT and isinstance(raw, list)):
        first, then = (raw["first"], inner.term(target, raw["then"])) if isinstance(raw, dict) else (raw, "0")
        start = 1 if source == sorts.PNAT else 0
        terms = [(f"{x} = {n}", values.term(target, y)) for n, y in enumerate(listed(first), start)]
        return lambda_of(x, cases([term for term in terms if term[1] != then], then))
    if isinstance(raw, list) and len(inner.point) == len(values.point):
        return table(values, source, [values.term(target, entry) for entry in listed(raw)])
    return lambda_of(x, inner.term(target, raw))


def _interpolated(values: Values, target: Term, raw: Raw, place: str) -> str:
    def number(entry: Raw) -> str:
        return values.argument(sorts.REAL, entry)

    def vector(entries: Raw) -> str:
        return f"![{', '.join(map(number, listed(entries)))}]"

    if "lipschitz" in raw:
        rows = ", ".join(f"({vector(row['at'])}, {vector(row['value'])})" for row in raw["through"])
        image = f"Disproof.extension {number(raw['lipschitz'])} [{rows}] {place}"
        return f"{image} 0" if target == sorts.REAL else f"WithLp.toLp 2 ({image})"
    # The greatest function is minus the least one through the opposite data.
    sign = "-" * (raw.get("extension") == "greatest")
    ends = " ".join(atom(sign + number(end)) for end in raw["curvature"][:: -1 if sign else 1])
    rows = ", ".join(
        f"({vector(row['at'])}, {sign}{number(row['value'])}, {sign}{vector(row['gradient'])})"
        for row in raw["through"]
    )
    return f"{sign}Disproof.least {ends} [{rows}] {place}"


@writes("Pi")
def _dependent(values: Values, sort: Term, raw: Raw) -> str:
    family = as_lambda(sort.children[0])
    if not family.variable.sort.is_a(sorts.Fin):
        raise Unwritable(f"a dependent function on {family.variable.sort} has no Lean term here")
    function = "finZeroElim"
    for place, entry in reversed(list(enumerate(listed(raw)))):
        value = values.argument(applied(family, Num(place, family.variable.sort)), entry)
        function = f"Fin.cons {value} {atom(function)}"
    return function


def lambda_of(variable: str, body: str) -> str:
    is_used = re.search(rf"(?<![\w.]){variable}(?![\w'])", body)
    return f"fun {variable if is_used else '_'} => {body}"


def table(values: Values, source: Term, entries: Sequence[str]) -> str:
    """The function on a finite type that has these values."""
    x, _ = values.inside(source)
    if not source.is_a(sorts.Fin):
        points = zip(values.listing(source), entries, strict=True)
        others = [(f"{x} = {point}", y) for point, y in points if y != entries[-1]]
        return lambda_of(x, cases(others, entries[-1] if entries else "default"))
    if values.has_mathlib and len(entries) <= LONGEST_LIST:
        return f"![{', '.join(entries)}]"
    if not entries:
        return "Fin.elim0"
    ends, end = [], 0
    for entry, run in groupby(entries):
        end += len(list(run))
        ends.append((f"{x}.val < {end}", entry))
    return lambda_of(x, cases(ends[:-1], entries[-1]))
