"""What a step of `static/rewrites.txt` must be told about a closed term, such as its value or a primitive."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

import sympy

from lemmalab.lean_bridge.disproof.oracle import Oracle
from lemmalab.lean_bridge.disproof.values.writing import Unwritable, Values, atom, listed
from lemmalab.statements.core.errors import InputError, StatementError
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import App, Term
from lemmalab.statements.mathlib.index import readings_of
from lemmalab.statements.syntax.lowering import lower

_X = sympy.Symbol("x1", real=True)
_KINKS = (sympy.Max, sympy.Min, sympy.Abs, sympy.Piecewise)
_MOST_USES = 3


def word_in(tactic: str) -> str | None:
    """The one that has to be worked out."""
    return next((word for word in _CERTIFICATES if word in tactic), None)


def completions(tactic: str, constant: str, statement: Term, oracle: Oracle) -> Iterator[str]:
    """The tactic for each closed use of the constant, since Lean rewrites only the first that it meets."""
    word, notions = word_in(tactic), [reading.notion for reading in readings_of(constant)]
    assert word is not None
    uses = (term for term in statement.subterms() if term.is_a(*notions) and not term.free)
    for term in list(dict.fromkeys(uses))[:_MOST_USES]:
        assert isinstance(term, App)
        with suppress(Unwritable, InputError, StatementError, LookupError, TypeError, ValueError):
            yield tactic.replace(word, _CERTIFICATES[word](term, oracle))


def _value(term: Term, oracle: Oracle) -> str:
    if (raw := oracle.value(term)) is None:
        raise Unwritable(f"{term} has no value here")
    return Values({}, oracle.elements).argument(term.sort, raw)


def _members(term: App, oracle: Oracle) -> str:
    return _value(readings_of("Set.toFinset")[0].notion(term.arguments[0]), oracle)


def _factors(term: App, oracle: Oracle) -> str:
    """The rank r, then B and D through r dimensions, and their inverses on the left and on the right."""
    matrix = _matrix(term.arguments[0], oracle)
    reduced, pivots = matrix.rref()
    if not pivots:
        return "0 0 0 0 0"
    left, right = matrix[:, list(pivots)], reduced[: len(pivots), :]
    picking = sympy.eye(matrix.cols)[:, list(pivots)]
    rows = (part.tolist() for part in (left, right, left.pinv(), picking))
    texts = ("; ".join(", ".join(map(_formula, row)) for row in part) for part in rows)
    return " ".join([str(len(pivots)), *(f"!![{text}]" for text in texts)])


def _eigenvalues(term: App, oracle: Oracle) -> str:
    matrix = _matrix(term.arguments[0], oracle)
    roots = sympy.roots(matrix.charpoly(), multiple=True, cubics=False, quartics=False)
    if len(roots) < matrix.rows:
        raise Unwritable("its eigenvalues need more than square roots")
    return f"[{', '.join(map(_formula, roots))}]"


def _matrix(term: Term, oracle: Oracle) -> sympy.Matrix:
    return sympy.Matrix([[sympy.Rational(x) for x in listed(row)] for row in listed(oracle.value(term))])


def _pieces(term: App, _: Oracle) -> str:
    """The integral from knot to knot, each time by a primitive of the formula that holds there."""
    function = as_lambda(term.arguments[0])
    integrand = lower(function.body, {function.variable.name: _X})
    low, high = (lower(end) for end in term.arguments[1:3])
    knots = sorted(knot for knot in _knots(integrand) if low < knot < high)
    ends = ["_", *(atom(_formula(knot)) for knot in knots), "_"]
    whole = ""
    for (start, end), texts in zip(pairwise([low, *knots, high]), pairwise(ends), strict=True):
        formula = _near(integrand, (start + end) / 2)
        primitive = sympy.integrate(sympy.expand(formula), _X, meijerg=False, heurisch=False)
        functions = (f"(fun x => {_formula(part)})" for part in (formula, primitive))
        piece = " ".join(["Disproof.piece", *texts, *functions, "?_ ?_ ?_"])
        whole = f"Disproof.joined ({whole}) ({piece})" if whole else piece
    return whole


def _knots(formula: sympy.Expr) -> set[sympy.Expr]:
    """Where a linear formula inside a maximum, a modulus or a condition changes its sign."""
    forks = formula.atoms(sympy.Max, sympy.Min, sympy.core.relational.Relational)
    gaps = [fork.args[0] - fork.args[1] for fork in forks] + [
        size.args[0] for size in formula.atoms(sympy.Abs)
    ]
    lines = (gap.as_poly(_X) for gap in gaps)
    return {-line.nth(0) / line.nth(1) for line in lines if line is not None and line.degree() == 1}


def _near(formula: sympy.Expr, point: sympy.Expr) -> sympy.Expr:
    """Without its forks, of which each goes the way that it does at the point."""

    def taken(fork: sympy.Expr) -> sympy.Expr:
        if isinstance(fork, sympy.Piecewise):
            return next(value for value, condition in fork.args if condition.subs(_X, point))
        if isinstance(fork, sympy.Abs):
            return fork.args[0] * (1 if fork.args[0].subs(_X, point) >= 0 else -1)
        return next(side for side in fork.args if side.subs(_X, point) == fork.subs(_X, point))

    return formula.replace(lambda part: isinstance(part, _KINKS), taken)


def _formula(formula: sympy.Expr) -> str:
    if formula.has(sympy.Integral):
        raise Unwritable("it has no primitive here")
    return Values({}, lambda _: None, point=[("x", REAL)]).term(REAL, str(formula))


_CERTIFICATES: dict[str, Callable[[App, Oracle], str]] = {
    "EIGENVALUES": _eigenvalues,
    "VALUE": _value,
    "MEMBERS": _members,
    "FACTORS": _factors,
    "PIECES": _pieces,
}
