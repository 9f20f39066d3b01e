"""Make terms agree with Lean's types, and stand in for what has no meaning here."""

from collections.abc import Iterable, Sequence

from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.definitions import Opaque, notions_in
from lemmalab.statements.core.files import digest
from lemmalab.statements.core.rewriting import as_lambda, fresh, rewrite, substitute
from lemmalab.statements.core.sorts import (
    ENNREAL,
    NAT,
    NNREAL,
    PNAT,
    PROP,
    REAL,
    TYPE,
    Euclidean,
    Fin,
    Subtype,
    Vector,
)
from lemmalab.statements.core.terms import ARROW, App, Apply, Lambda, Notion, Num, Term, Transparent, Var
from lemmalab.statements.mathlib.linear import WithLp

_ON_NUMERALS = {
    ar.ADD: lambda a, b: a + b,
    ar.MULTIPLY: lambda a, b: a * b,
    ar.SUBTRACT: lambda a, b: max(a - b, 0),
}


def opaque(
    name: str,
    arguments: Sequence[Term],
    sort: Term,
    constants: Sequence[str] | None = None,
    hidden: Sequence[Term] = (),
) -> Term:
    """A sort with variables is passed as an argument too, so that a substitution reaches them."""
    given = [*arguments, *hidden, *[sort] * bool(sort.free)]
    parameters = [Var(f"_{place}", Var(f"_sort{place}", TYPE)) for place in range(len(given))]
    if sort.free:
        sort = parameters[-1] = Var("_result", TYPE)
    notion = Opaque(name, parameters, sort)
    notion.constants, notion.written = tuple([name] if constants is None else constants), len(arguments)
    return App(notion, *given)


def mark(identity: str) -> Term:
    """A hidden argument that tells an opaque term from others of the same name."""
    return Num(int(digest(identity)[:16], 16), NAT)


def opaque_in(terms: Iterable[Term]) -> list[Opaque]:
    """Definitions stay folded."""
    notions = (notion for term in terms for part in (term, term.sort) for notion in notions_in(part))
    return [notion for notion in dict.fromkeys(notions) if isinstance(notion, Opaque)]


def is_opaque(term: Term) -> bool:
    return isinstance(term, App) and isinstance(term.head, Opaque)


def conformed(term: Term, sort: Term) -> Term:
    """The term in a sort that Lean finds equal to its own."""
    if term.sort == sort:
        return term
    if term.is_a(ar.AS):
        return conformed(term.children[0], sort)
    if term.sort == PROP and sort == TYPE:
        return opaque("proofs", [term], TYPE, constants=["a proposition as a type"])
    if is_alike(term.sort, sort):
        return Num(term.value, sort) if isinstance(term, Num) else App(ar.AS, term, sort)
    if opaque_in([term.sort, sort]):
        # An unknown type may be a synonym with other instances, as the dual order is.
        return opaque("id", [term], sort, constants=[])
    if term.is_a(ar.CAST) and term.sort.is_a(Subtype) and sort in (NNREAL, PNAT):
        return App(ar.CAST, term.children[0], sort)
    return App(ar.AS, term, sort)


def is_alike(first: Term, second: Term) -> bool:
    """Whether two sorts differ only in how their sizes and other values are written."""
    if first == second or first.sort != TYPE:
        return True
    if isinstance(first, Apply) and isinstance(second, Apply):
        return first.children[0] == second.children[0]
    first, second = spelled_out(first), spelled_out(second)
    return (
        isinstance(first, App)
        and isinstance(second, App)
        and first.head.name == second.head.name
        and len(first.children) == len(second.children)
        and all(map(is_alike, first.children, second.children))
    )


def spelled_out(sort: Term) -> Term:
    return App(Euclidean, REAL, App(Fin, sort.children[0])) if sort.is_a(Vector) else sort


def sort_of(notion: Notion, arguments: Sequence[Term]) -> Term:
    """A sort in its one spelling, so that `Fin (2 + 1)` is `Fin 3`."""
    parts = [_computed(_unnamed(argument)) for argument in arguments]
    if notion is WithLp and parts[0] == Num(2, ENNREAL) and parts[1].is_a(ARROW):
        return sort_of(Euclidean, parts[1].children[::-1])
    if notion is Euclidean and parts[0] == REAL and parts[1].is_a(Fin):
        return App(Vector, parts[1].children[0])
    if notion is Subtype:
        predicate = as_lambda(parts[0])
        element = fresh(Var("x", predicate.variable.sort), set(predicate.free))
        parts = [Lambda(element, substitute(predicate.body, {predicate.variable.name: element}))]
    return App(notion, *parts)


def _unnamed(term: Term) -> Term:
    return rewrite(term, lambda part: _unnamed(part.body) if isinstance(part, Transparent) else None)


def _computed(size: Term) -> Term:
    if isinstance(size, App) and size.sort == NAT and size.head in _ON_NUMERALS:
        left, right = map(_computed, size.children)
        if isinstance(left, Num) and isinstance(right, Num):
            return Num(_ON_NUMERALS[size.head](left.value, right.value), NAT)
    return size
