"""Restate a goal so that what it asks of its functions stands in plain view. The meaning stays the same.

Structures are split into their fields, predicates are unfolded, a gradient that goes by another name gets
its own back, and each hypothesis that states a trait is marked.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.datatypes import Constructor
from lemmalab.statements.core.definitions import Definition, Projection, Structure, structure_of, unfolded
from lemmalab.statements.core.rewriting import as_lambda, rewrite, substitute
from lemmalab.statements.core.sorts import PROP, REAL, Euclidean, Fin, Vector
from lemmalab.statements.core.terms import ARROW, App, Lambda, Term, Var, bare, specialised
from lemmalab.witnesses.grounding.goals import RESTATEMENTS, Goal, conjuncts_of
from lemmalab.witnesses.library.calculus.classes.reading import DERIVATIVES, trait_of
from lemmalab.witnesses.library.calculus.classes.traits import HAS_TRAIT


def is_on_a_normed_space(sort: Term) -> bool:
    """Of a function."""
    source = sort.children[0] if sort.is_a(ARROW) else PROP
    if isinstance(source, Var):
        return any(name.startswith(("NormedSpace", "InnerProductSpace")) for name in source.classes)
    return source == REAL or source.is_a(Vector, Euclidean)


def _each_part(goal: Goal, change: Callable[[Term], Sequence[Term]]) -> Goal:
    hypotheses = tuple(
        (h, tuple(new for part in parts for new in change(part))) for h, parts in goal.hypotheses
    )
    return replace(goal, hypotheses=hypotheses)


def _unfolded(part: Term, names: set[str]) -> list[Term]:
    """A user's predicate about one of these variables, also under a ∀."""

    def opened(claim: Term) -> Term | None:
        is_predicate = isinstance(claim, App) and isinstance(claim.head, Definition) and claim.sort == PROP
        if is_predicate and not names.isdisjoint(claim.free):
            assert isinstance(claim, App)
            return rewrite(unfolded(claim), opened)
        is_passed = isinstance(claim, Lambda) or claim is not bare(claim)
        return None if is_passed or claim.is_a(logic.FORALL, logic.IMPLIES, logic.AND) else claim

    changed = rewrite(part, opened)
    return [part] if changed is part else conjuncts_of(changed)


def _has_functions(structure: Structure) -> bool:
    """Or sequences, also in a structure that it extends."""
    inner = filter(None, (structure_of(field.sort) for field in structure.fields))
    return any(map(_has_functions, inner)) or any(
        field.sort.is_a(ARROW) and not field.sort.children[0].is_a(Fin) for field in structure.fields
    )


def _can_be_split(goal: Goal, record: Var, structure: Structure) -> bool:
    """No sort may rest on it."""
    terms = (goal.claim, *goal.variables, *(part for _, part in goal.parts))
    is_in_a_sort = any(record.name in t.sort.free for term in terms for t in term.subterms())
    return not (
        is_in_a_sort or record.name in goal.definers or any(map(structure.earlier_in, structure.fields))
    )


def _with_conditions(goal: Goal, record: Var, structure: Structure) -> Goal:
    """Those of an inner structure are no hypotheses. They join the first one, so that they are checked."""
    (first, parts), *others = goal.hypotheses
    added = (part for condition in structure.conditions_on(record) for part in conjuncts_of(condition))
    return replace(goal, hypotheses=((first, (*parts, *added)), *others))


def _with_structures_split(goal: Goal) -> Goal:
    pending, can_nest = (
        [variable for variable in goal.variables if variable.name not in goal.opened],
        bool(goal.parts),
    )
    while pending:
        structure = structure_of((record := pending.pop(0)).sort)
        if structure and _has_functions(structure) and _can_be_split(goal, record, structure):
            known = goal.variables
            goal = _split(
                _with_conditions(goal, record, structure) if record.name in goal.opened else goal,
                record,
                structure,
            )
            pending += [variable for variable in goal.variables if can_nest and variable not in known]
    return goal


def _split(goal: Goal, record: Var, structure: Structure) -> Goal:
    """Each field becomes a variable, such as P.f, and they define the structure."""
    given = structure.inferred(record.sort.children)
    fields = {f.name: Var(f"{record.name}.{f.name}", specialised(f.sort, given)) for f in structure.fields}

    def field_of(term: Term) -> Term | None:
        if isinstance(term, Lambda) and term.variable.name == record.name:
            return term
        if isinstance(term, App) and isinstance(term.head, Projection) and term.arguments == (record,):
            return fields[term.head.field.name]
        return None

    goal = _each_part(goal, lambda part: [rewrite(p, field_of) for p in _unfolded(part, {record.name})])
    made = App(ar.EQ, record, App(Constructor(structure), *fields.values(), record.sort))
    place = goal.variables.index(record)
    return replace(
        goal,
        variables=(*goal.variables[:place], *fields.values(), *goal.variables[place:]),
        hypotheses=(*goal.hypotheses, (logic.assume("", App(ar.EQ, record, record)), (made,))),
        claim=rewrite(goal.claim, field_of),
        opened=goal.opened | {field.name for field in fields.values()},
    )


def _with_derivatives_named(goal: Goal) -> Goal:
    """Beside ∀ x, HasGradientAt f (g x) x, the other hypotheses speak of ∇f and not of g."""
    for name, definer in goal.definers.items():
        equation = definer.equations[0]
        points = [p.variable for p in equation.patterns if p.variable is not None]
        slope = logic.lam(*points, equation.value)
        is_plain = len(definer.equations) == 1 and not (equation.guards or definer.is_recursive)
        is_function = is_on_a_normed_space(slope.sort) and len(points) == len(equation.patterns) <= 1
        if is_plain and is_function and bare(as_lambda(slope).body).is_a(*DERIVATIVES):
            goal = _with_value(goal, name, slope, equation.part)
    return goal


def _with_value(goal: Goal, name: str, value: Term, definition: Term) -> Goal:
    def change(part: Term) -> list[Term]:
        if part is definition or name not in part.free:
            return [part]
        changed = substitute(part, {name: value})
        return [part if trait_of(changed) is None else changed]

    return _each_part(goal, change)


def _restated(goal: Goal) -> Goal:
    goal = _with_structures_split(goal)
    names = {variable.name for variable in goal.variables if is_on_a_normed_space(variable.sort)}
    if not names:
        return goal
    goal = _with_derivatives_named(_each_part(goal, lambda part: _unfolded(part, names)))
    free = names - goal.definers.keys()
    equations = {equation.part for definer in goal.definers.values() for equation in definer.equations}

    def marked(part: Term) -> list[Term]:
        trait = None if part in equations or free.isdisjoint(part.free) else trait_of(part)
        return [HAS_TRAIT(part) if trait is not None and trait.function.name in free else part]

    return _each_part(goal, marked)


RESTATEMENTS.append(_restated)
