"""Substitution that captures no variable, and matching up to the names of bound variables."""

from collections.abc import Callable, Mapping
from operator import is_

from lemmalab.statements.core.terms import App, Apply, Lambda, Num, Term, Var, bare, specialised


def applied(function: Term, argument: Term) -> Term:
    """Application in normal form: a lambda is reduced and a partial notion is continued."""
    if isinstance(function, Lambda):
        return substitute(function.body, {function.variable.name: argument})
    if isinstance(function, App) and function.is_partial:
        return App(function.head, *function.arguments, argument)
    return Apply(function, argument)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with free variables replaced, by name."""
    values = {name: value for name, value in values.items() if name in term.free and value != term.free[name]}
    if not values:
        return term
    if isinstance(term, Var):
        return values[term.name] if term.name in values else term.with_sort(specialised(term.sort, values))
    if isinstance(term, Num):
        return Num(term.value, specialised(term.sort, values))
    if isinstance(term, Lambda):
        bound = term.variable.with_sort(specialised(term.variable.sort, values))
        if any(bound.name in value.free for value in values.values()):
            taken = {name for source in (term.body, *values.values()) for name in source.free}
            bound = fresh(bound, taken)
        return Lambda(bound, substitute(term.body, {**values, term.variable.name: bound}))
    children = [substitute(child, values) for child in term.children]
    return applied(*children) if isinstance(term, Apply) else term.rebuilt(children)


def fresh(variable: Var, taken: set[str]) -> Var:
    name = variable.name
    while name in taken:
        name += "'"
    primes = name.removeprefix(variable.name)
    lean, latex = (shown and shown + primes for shown in (variable.lean, variable.latex))
    return Var(name, variable.sort, lean, latex, classes=variable.classes)


def as_lambda(function: Term) -> Lambda:
    """A function as x ↦ body, expanded if it is not written that way."""
    if isinstance(function, Lambda):
        return function
    domain = function.sort.children[0]
    point = Var("x", domain)
    if isinstance(function, App) and function.is_partial:
        point = function.head.parameters[len(function.arguments)].with_sort(domain)
    point = fresh(point, set(function.free))
    return Lambda(point, applied(function, point))


def rewrite(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost nodes for which the rule gives a term."""
    done: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if id(node) not in done:
            changed = rule(node)
            if changed is None:
                children = [*map(visit, node.children)]
                changed = node if all(map(is_, children, node.children)) else node.rebuilt(children)
            done[id(node)] = changed
        return done[id(node)]

    return visit(term)


def match(pattern: Term, term: Term) -> dict[str, Term] | None:
    """What the pattern's free variables stand for in the term, if it fits.

    Names and labels are looked through. A free function at a bound variable, as in ∫ f(y) dy,
    fits any body.
    """
    holes: dict[str, Term] = {}
    return holes if _fits(pattern, term, {}, holes) else None


def _fits(pattern: Term, term: Term, bound: Mapping[str, Var], holes: dict[str, Term]) -> bool:
    pattern = bare(pattern)
    if isinstance(pattern, Var) and pattern.name not in bound:
        return _fill(pattern, term, bound, holes)
    term = bare(term)
    if isinstance(pattern, Var):
        return isinstance(term, Var) and term.name == bound[pattern.name].name
    if isinstance(pattern, Num):
        return isinstance(term, Num) and term.value == pattern.value
    if isinstance(pattern, Lambda):
        if not term.sort.is_a(pattern.sort.args[0]):
            return False
        function = as_lambda(term)
        return _fits(pattern.body, function.body, {**bound, pattern.variable.name: function.variable}, holes)
    if isinstance(pattern, Apply):
        return _fits_application(pattern, term, bound, holes)
    return (
        term.is_a(pattern.args[0])
        and len(term.children) == len(pattern.children)
        and all(_fits(*pair, bound, holes) for pair in zip(pattern.children, term.children, strict=True))
    )


def _fits_application(pattern: Apply, term: Term, bound: Mapping[str, Var], holes: dict[str, Term]) -> bool:
    function, argument = pattern.children
    parts = term.children if isinstance(term, Apply) else None
    if (
        isinstance(term, App)
        and term.arguments
        and not term.head.parameters[-1].sort.free.keys() - _known(term)
    ):
        parts = App(term.head, *term.arguments[:-1]), term.arguments[-1]
    attempt = dict(holes)
    if parts and _fits(function, parts[0], bound, attempt) and _fits(argument, parts[1], bound, attempt):
        holes.update(attempt)
        return True
    is_hole = isinstance(function, Var) and function.name not in bound
    if is_hole and isinstance(argument, Var) and argument.name in bound:
        return _fits(function, Lambda(bound[argument.name], term), bound, holes)
    return False


def _known(term: App) -> set[str]:
    """The sort variables that all but the last argument settle."""
    return set(term.head.inferred(term.arguments[:-1]))


def _fill(hole: Var, term: Term, bound: Mapping[str, Var], holes: dict[str, Term]) -> bool:
    if any(variable.name in term.free for variable in bound.values()) or not _same_kind(hole.sort, term.sort):
        return False
    earlier = holes.setdefault(hole.name, term)
    return earlier is term or bare(earlier) == bare(term)


def _same_kind(expected: Term, actual: Term) -> bool:
    if isinstance(expected, Var):
        return True
    return actual.is_a(expected.args[0]) and all(map(_same_kind, expected.children, actual.children))
