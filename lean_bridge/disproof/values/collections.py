"""Pairs, subtypes, lists, sets, filters and graphs."""

from lemmalab.lean_bridge.disproof.values.writing import (
    Raw,
    Values,
    atom,
    listed,
    name_of,
    writes,
)
from lemmalab.statements.core import sorts
from lemmalab.statements.core.rewriting import as_lambda, substitute
from lemmalab.statements.core.terms import App, Term, bare
from lemmalab.statements.mathlib.declaring import BODIES


@writes("Prod")
def _pair(values: Values, sort: Term, raw: Raw) -> str:
    return f"({', '.join(values.term(*part) for part in zip(sort.children, listed(raw), strict=True))})"


@writes("Subtype")
def _in_subtype(values: Values, sort: Term, raw: Raw) -> str:
    return f"⟨{values.term(as_lambda(sort.children[0]).variable.sort, raw)}, ?_⟩"


@writes("ContinuousMap", "OrderEmbedding", "OrderIso", "Homeomorph", "Nat.Primes")
def _with_laws(values: Values, sort: Term, raw: Raw) -> str:
    """Each is read as a subtype."""
    assert isinstance(sort, App)
    subtype = substitute(BODIES[sort.head], sort.head.inferred(sort.arguments))
    text = values.term(subtype, raw)
    return text.removesuffix("⟩") + ", ?_⟩" if name_of(sort) == "Homeomorph" else text


@writes("List")
def _list(values: Values, sort: Term, raw: Raw) -> str:
    return f"[{', '.join(values.term(sort.children[0], entry) for entry in listed(raw))}]"


@writes("Set", "Finset", "Multiset")
def _set(values: Values, sort: Term, raw: Raw) -> str:
    points = bare(sort.children[0])
    if isinstance(raw, list) and points.is_a(sorts.Fin) and any(isinstance(entry, bool) for entry in raw):
        # An event, by its truth at each outcome.
        raw = [place for place, is_member in enumerate(raw) if is_member]
    if isinstance(raw, list):
        members = ", ".join(values.term(points, member) for member in listed(raw))
        return "{" + members + "}" if members else "∅"
    if raw == "everything":
        return "Set.univ"
    if isinstance(raw, dict):
        low = "c" if "from" in raw else "o" if "above" in raw else "i"
        high = "c" if "to" in raw else "o" if "below" in raw else "i"
        ends = (values.argument(points, raw[key]) for key in ("from", "above", "to", "below") if key in raw)
        return f"Set.I{low}{high} {' '.join(ends)}"
    x, inner = values.inside(points)
    return f"{{{x} | {inner.formula(raw, sorts.PROP)}}}"


@writes("Filter")
def _filter(values: Values, sort: Term, raw: Raw) -> str:
    points = sort.children[0]
    if isinstance(raw, str):
        return f"Filter.{raw}"
    if "principal" in raw:
        return f"Filter.principal {values.argument(sorts.SetOf(points), raw['principal'])}"
    centre = values.argument(points, raw["near"])
    if "within" in raw:
        return f"nhdsWithin {centre} {values.argument(sorts.SetOf(points), raw['within'])}"
    return f"nhds {centre}"


@writes("WithTop")
def _with_top(values: Values, sort: Term, raw: Raw) -> str:
    return raw if raw == "⊤" else f"WithTop.some {values.argument(sort.children[0], raw)}"


@writes("WithBot")
def _with_bottom(values: Values, sort: Term, raw: Raw) -> str:
    return raw if raw == "⊥" else f"WithBot.some {values.argument(sort.children[0], raw)}"


@writes("Option")
def _option(values: Values, sort: Term, raw: Raw) -> str:
    return f"some {values.argument(sort.children[0], raw[0])}" if raw else "none"


@writes("Sum")
def _side(values: Values, sort: Term, raw: Raw) -> str:
    if "left" in raw:
        return f"Sum.inl {values.argument(sort.children[0], raw['left'])}"
    return f"Sum.inr {values.argument(sort.children[1], raw['right'])}"


@writes("Finsupp")
def _sparse(values: Values, sort: Term, raw: Raw) -> str:
    source, target = sort.children
    singles = (f"Finsupp.single {values.argument(source, x)} {values.argument(target, y)}" for x, y in raw)
    return " + ".join(singles) or "0"


@writes("Sym2")
def _edge(values: Values, sort: Term, raw: Raw) -> str:
    return f"s({', '.join(values.term(sort.children[0], end) for end in raw)})"


@writes("SimpleGraph")
def _graph(values: Values, sort: Term, raw: Raw) -> str:
    edges = values.term(sorts.ListOf(sorts.Pair(*sort.children * 2)), raw)
    return f"SimpleGraph.fromRel fun v w => (v, w) ∈ {edges}" if raw else "⊥"


@writes("SimpleGraph.Subgraph")
def _subgraph(values: Values, sort: Term, raw: Raw) -> str:
    graph = sort.children[0].sort
    points = graph.children[0]
    vertices = values.term(
        sorts.SetOf(points), [*raw["vertices"], *(v for edge in raw["edges"] for v in edge)]
    )
    return f"⟨{vertices}, SimpleGraph.Adj {values.argument(graph, raw['edges'])}, ?_, ?_, SimpleGraph.symm _⟩"


@writes("SimpleGraph.Walk")
def _walk(values: Values, sort: Term, raw: Raw) -> str:
    walk = ".nil"
    for vertex in reversed(raw[1:]):
        walk = f".cons (v := {values.term(sort.children[1].sort, vertex)}) (by decide) {atom(walk)}"
    return walk
