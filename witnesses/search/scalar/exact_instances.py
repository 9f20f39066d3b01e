"""A row of a chart as an instance file holds it, in exact values."""

from collections.abc import Mapping, Sequence

from flint import arb, ctx

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains import instances
from lemmalab.witnesses.domains.instances import ROOT_WORDS
from lemmalab.witnesses.domains.root_values import real_roots
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.numbers.effort import NoMethod, Undecided
from lemmalab.witnesses.numbers.sympy_limit import SYMPY_FAILURES, limited_sympy
from lemmalab.witnesses.search.scalar.chart import Chart
from lemmalab.witnesses.symbolic.arithmetics.balls import Balls, whole_number
from lemmalab.witnesses.symbolic.formula import Array
from lemmalab.witnesses.symbolic.nodes import (
    Node,
    constant,
    substituted,
    variable,
)
from lemmalab.witnesses.symbolic.printing import text_of, written_size
from lemmalab.witnesses.symbolic.recognition import (
    RECOGNITION_BITS,
    algebraic_forms,
    polynomial_root,
    recognised,
)

_COST = 100_000
_TIDY_LENGTH = 16
_MAX_OPERATIONS = 2000


def instance_at(chart: Chart, row: Array, *, as_roots: bool = False) -> dict[str, int | str] | None:
    """None if the pivots have no root there, or a value is too long to write.

    `as_roots` keeps pivots as roots, though they have a closed form.
    """
    exact = chart.exact_part(row)
    if as_roots:
        exact = {node: value for node, value in exact.items() if node.whole or node in chart.free}
    chart.work.spent += _COST * (1 + 10 * len(chart.pivots))
    with ctx.workprec(RECOGNITION_BITS):
        point = chart.in_balls(row, exact)
        if point is None:
            return None
        balls = Balls(point)
        forms = {node.name: form for node, form in (exact | _roots(chart, point, exact, as_roots)).items()}
        values = [
            value if as_roots else _plainest(value, balls.value(formula), node.whole)
            for node, formula, value in zip(
                chart.problem.variables, chart.values, substituted(chart.values, forms), strict=True
            )
        ]
    if any(written_size(value) > _MAX_OPERATIONS for value in values):
        return None
    return {
        node.name: _raw(value, node.whole)
        for node, value in zip(chart.problem.variables, values, strict=True)
    }


def _roots(
    chart: Chart, point: Mapping[Node, arb], exact: Mapping[Node, Node], as_roots: bool
) -> dict[Node, Node]:
    """Closed forms for the pivots if all have one, and otherwise their equations."""
    unknowns = [node for node in chart.pivots if node not in exact]
    forms = {node: form for node in unknowns if (form := recognised(point[node])) is not None}
    if len(forms) == len(unknowns) and not (as_roots and unknowns):
        return forms
    names = ["t"] if len(unknowns) == 1 else [f"t{n}" for n in range(1, len(unknowns) + 1)]
    renaming = {node.name: variable(name) for node, name in zip(unknowns, names, strict=True)}
    equations = substituted(
        chart.equations_on(unknowns), {n.name: form for n, form in exact.items()} | renaming
    )
    roots = _root_forms(equations[: len(unknowns)], names, [point[node] for node in unknowns])
    return dict(zip(unknowns, roots, strict=True))


def _root_forms(equations: Sequence[Node], names: Sequence[str], root: Sequence[arb]) -> list[Node]:
    """Each is a variable whose name is its text, or a polynomial in one."""
    formulas, guesses = [text_of(e) for e in equations], [f"{float(part):.12g}" for part in root]
    if len(names) > 1:
        call = ", ".join(f"({', '.join(parts)})" for parts in (formulas, names, guesses))
        return algebraic_forms(root) or [variable(f"nsolve({call})[{place}]") for place in range(len(names))]
    for value, minimal in real_roots(equations[0]) or []:
        if value.overlaps(root[0]):
            return [polynomial_root([int(c) for c in minimal.numer().coeffs()], root[0])]
    return [variable(f"nsolve({formulas[0]}, {names[0]}, {guesses[0]})")]


def has_root(instance: Instance) -> bool:
    return any(word in str(value) for value in instance.values() for word in ROOT_WORDS)


def _plainest(value: Node, ball: arb, whole: bool) -> Node:
    if value.number is not None:
        return value
    if whole:
        number = whole_number(ball)
        return value if number is None else constant(number)
    form = recognised(ball)
    if form is None or written_size(value) > _MAX_OPERATIONS:
        return form or value
    return form if len(text_of(form)) <= len(text_of(value)) + 4 else value


def _raw(value: Node, whole: bool) -> int | str:
    number = value.number
    if number is not None and number.denominator == 1 and abs(number) < (10**40 if whole else 10**7):
        return int(number) if abs(number) < 2**53 else str(number)
    return _tidied(text_of(value)) if number is None else text_of(value)


def _tidied(text: str) -> str:
    """As sympy writes it, where that is shorter and can be read back."""
    if len(text) < _TIDY_LENGTH or any(word in text for word in ROOT_WORDS):
        return text
    try:
        with limited_sympy():
            shorter = min(text, str(instances.number(text).symbolic()), key=len)
        instances.number(shorter)
    except (InputError, Undecided, NoMethod, *SYMPY_FAILURES):
        return text
    return shorter
