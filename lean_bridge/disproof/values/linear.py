"""Vectors, matrices, linear maps, subspaces and polynomials."""

from lemmalab.lean_bridge.disproof.values.functions import LONGEST_LIST, table
from lemmalab.lean_bridge.disproof.values.writing import (
    Raw,
    Unwritable,
    Values,
    atom,
    listed,
    name_of,
    writes,
)
from lemmalab.statements.core import sorts
from lemmalab.statements.core.sorts import REAL
from lemmalab.statements.core.terms import ARROW, Term, bare

_SPECIAL_MAPS = {
    "LinearEquiv": "LinearEquiv.ofBijective {} ?_",
    "ContinuousLinearEquiv": "(LinearEquiv.ofBijective {} ?_).toContinuousLinearEquiv",
    "LinearIsometry": "⟨{}, ?_⟩",
    "LinearIsometryEquiv": "⟨LinearEquiv.ofBijective {} ?_, ?_⟩",
}


@writes("EuclideanSpace")
def _vector(values: Values, sort: Term, raw: Raw) -> str:
    field, index = (REAL, sorts.Fin(sort.children[0])) if sort.is_a(sorts.Vector) else sort.children
    entries = table(values, index, [values.term(field, entry) for entry in listed(raw)])
    return f"WithLp.toLp 2 {atom(entries)}"


@writes("Matrix")
def _matrix(values: Values, sort: Term, raw: Raw) -> str:
    rows, columns, entries = map(bare, sort.children)
    grid = [listed(row) for row in listed(raw)]
    sizes = [len(grid), *map(len, grid)]
    if rows.is_a(sorts.Fin) and columns.is_a(sorts.Fin) and 0 < min(sizes) <= max(sizes) <= LONGEST_LIST:
        return f"!![{'; '.join(', '.join(values.term(entries, x) for x in row) for row in grid)}]"
    return f"Matrix.of {values.argument(sorts.Fn(rows, columns, entries), grid)}"


@writes("LinearMap", "ContinuousLinearMap")
def _linear_map(values: Values, sort: Term, raw: Raw) -> str:
    """It is written as its matrix in the standard bases."""
    field, source, target = map(bare, sort.children)
    grid = [listed(row) for row in listed(raw)]
    entries = {
        (i == j, entry) for i, row in enumerate(grid) for j, entry in enumerate(row) if isinstance(entry, int)
    }
    is_whole = all(isinstance(entry, int) for row in grid for entry in row)
    if is_whole and entries <= {(True, 0), (False, 0)}:
        return "0"
    if is_whole and source == target and entries <= {(True, 1), (False, 0)}:
        return "1"
    matrix = values.argument(sorts.Matrix(len(grid), len(grid[0]), field), grid)
    if source == target == field:
        return f"({values.term(field, grid[0][0])} : {values.type_text(field)}) • 1"
    if source.is_a(ARROW) and target.is_a(ARROW):
        plain = f"Matrix.toLin' {matrix}"
    elif all(side.is_a(sorts.Vector, sorts.Euclidean) for side in (source, target)):
        plain = f"Matrix.toEuclideanLin {matrix}"
    else:
        raise Unwritable(f"a map from {source} to {target} has no Lean term here")
    return plain if sort.is_a(sorts.LinearMap) else f"LinearMap.toContinuousLinearMap ({plain})"


@writes(*_SPECIAL_MAPS)
def _special_map(values: Values, sort: Term, raw: Raw) -> str:
    return _SPECIAL_MAPS[name_of(sort)].format(values.argument(sorts.LinearMap(*sort.children), raw))


@writes("Module.Basis", "OrthonormalBasis")
def _basis(values: Values, sort: Term, raw: Raw) -> str:
    """Its vectors are the columns."""
    index, field, space = map(bare, sort.children)
    columns = list(map(list, zip(*map(listed, listed(raw)), strict=True)))
    vectors = [column[0] for column in columns] if space == field else columns
    return f"{name_of(sort)}.mk (v := {values.term(sorts.Fn(index, space), vectors)}) ?_ ?_"


@writes("Submodule")
def _subspace(values: Values, sort: Term, raw: Raw) -> str:
    """Its rows are independent, so as many as their length span everything."""
    space, rows = bare(sort.children[1]), raw["span"]
    if not rows or len(rows) == len(rows[0]):
        return "⊤" if rows else "⊥"
    return "Submodule.span _ {" + ", ".join(values.term(space, row) for row in rows) + "}"


@writes("Polynomial")
def _polynomial(values: Values, sort: Term, raw: Raw) -> str:
    """By its coefficients, the constant one first."""
    terms = []
    for degree, coefficient in enumerate(listed(raw["coefficients"])):
        constant = [f"Polynomial.C {values.argument(sort.children[0], coefficient)}"]
        power = ["Polynomial.X" + f" ^ {degree}" * (degree > 1)] * (degree > 0)
        terms += [" * ".join(power if power and coefficient == 1 else constant + power)] * (coefficient != 0)
    return " + ".join(terms) or "0"


@writes("MvPolynomial")
def _in_several_variables(values: Values, sort: Term, raw: Raw) -> str:
    indices, ring = sort.children
    terms = []
    for exponents, coefficient in raw:
        powers = zip(values.listing(indices), exponents, strict=True)
        factors = (f"MvPolynomial.X {atom(index)} ^ {power}" for index, power in powers if power)
        terms.append(" * ".join([f"MvPolynomial.C {values.argument(ring, coefficient)}", *factors]))
    return " + ".join(terms) or "0"
