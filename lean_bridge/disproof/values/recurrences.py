"""A function that the hypotheses define, as a Lean definition of its own."""

from collections.abc import Callable, Iterator, Mapping
from textwrap import indent

from lemmalab.lean_bridge.disproof.values.writing import Raw, Unwritable, Values, atom, cases, printed
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.statements.claims.definers import Definer, Equation, affine
from lemmalab.statements.core import arithmetic as ar
from lemmalab.statements.core.rewriting import rewrite, substitute
from lemmalab.statements.core.sorts import NAT
from lemmalab.statements.core.terms import Apply, Num, Term, Var, bare

ONWARDS = "..."
Spelling = Callable[[Var], str]
"""The text of another of the statement's variables."""


def is_left_to_equations(raw: Raw) -> bool:
    """Whether an instance gives no more than what the equations leave open."""
    is_started = isinstance(raw, list) and raw[-1:] == [ONWARDS]
    return raw is None or is_started or (isinstance(raw, dict) and "elsewhere" in raw)


def definition(name: str, variable: Var, definer: Definer, values: Values, spelled: Spelling) -> str:
    *singles, general = definer.equations
    if not all(p.stride == 1 and p.variable for p in general.patterns) or any(
        e.index.variable for e in singles
    ):
        raise Unwritable(f"the equations for {variable.name} have no Lean definition here")
    opening = f"noncomputable def {name} : {values.type_text(variable.sort)}"
    if not definer.is_recursive and not singles and not any(p.shift for p in general.patterns):
        return f"open Classical in\n{opening} :=\n  {_guarded(variable, general, values, spelled)}"
    if general.index.variable is None or general.index.variable.sort != NAT:
        raise Unwritable(f"the recurrence for {variable.name} is not over ℕ")
    return opening + "\n" + indent("\n".join(_arms(variable, definer, values, spelled)), "  ")


def _guarded(variable: Var, equation: Equation, values: Values, spelled: Spelling) -> str:
    names = {p.variable.name: identifier(p.variable.name) for p in equation.patterns if p.variable}
    body = _text(equation.value, names, values, spelled)
    if equation.guards and (raw := values.instance.get(variable.name)) is not None:
        condition = " ∧ ".join(f"({_text(guard, names, values, spelled)})" for guard in equation.guards)
        body = cases([(condition, body)], " ".join([_elsewhere(variable, raw, values), *names.values()]))
    return f"fun {' '.join(names.values())} => {body}" if names else body


def _arms(variable: Var, definer: Definer, values: Values, spelled: Spelling) -> Iterator[str]:
    """The first terms, and then the step in the form that Lean takes as structural."""
    *singles, general = definer.equations
    n, shift = general.index.variable, general.index.shift
    assert n is not None
    fixed = {equation.index.shift: equation for equation in singles}
    start = max(shift, _reach(general), *(index + 1 for index in fixed), len(_first_terms(variable, values)))
    for index in range(start):
        if index in fixed:
            unguarded = _unguarded(variable, str(index), values)
            yield f"| {index} => {_body(fixed[index], {}, values, spelled, unguarded)}"
        else:
            yield f"| {index} => {_free_term(variable, index, values)}"
    shifted = {n.name: n + (start - shift)} if start > shift else {}
    place = identifier(n.name) + f" + {start}" * bool(start)
    yield f"| {place} => {_body(general, shifted, values, spelled, _unguarded(variable, place, values))}"


def _first_terms(variable: Var, values: Values) -> list[Raw]:
    raw = values.instance.get(variable.name)
    return raw[:-1] if isinstance(raw, list) else []


def _free_term(variable: Var, index: int, values: Values) -> str:
    sort, first = values.concrete(variable.sort), _first_terms(variable, values)
    if index < len(first):
        return values.term(sort.children[1], first[index])
    return _unguarded(variable, str(index), values) or "0"


def _unguarded(variable: Var, index: str, values: Values) -> str:
    """Its term where no equation applies, if the instance gives one."""
    raw = values.instance.get(variable.name)
    return f"{_elsewhere(variable, raw, values)} {atom(index)}" if isinstance(raw, dict) else ""


def _elsewhere(variable: Var, raw: Raw, values: Values) -> str:
    sort = values.concrete(variable.sort)
    return f"({values.term(sort, raw['elsewhere'])} : {values.type_text(sort)})"


def _reach(equation: Equation) -> int:
    """How far back the step looks, or from where its guard lets it apply."""
    calls = (affine(part.children[1]) for part in equation.value.subterms() if isinstance(part, Apply))
    backs = [-call.shift for call in calls if call and call.variable == equation.index.variable]
    for guard in map(bare, equation.guards):
        low, high = guard.children[::-1] if guard.is_a(ar.GE, ar.GT) else (*guard.children, None, None)[:2]
        if (
            guard.is_a(ar.LE, ar.LT, ar.GE, ar.GT)
            and isinstance(low, Num)
            and high == equation.index.variable
        ):
            backs.append(int(low.value) + guard.is_a(ar.LT, ar.GT))
    return equation.index.shift + max([0, *backs])


def _body(
    equation: Equation, shifted: Mapping[str, Term], values: Values, spelled: Spelling, unguarded: str
) -> str:
    names = {p.variable.name: identifier(p.variable.name) for p in equation.patterns if p.variable}
    later = [identifier(p.variable.name) if p.variable else "_" for p in equation.patterns[1:]]
    text, *guards = (
        _text(rewrite(substitute(term, shifted), _tidied), names, values, spelled)
        for term in (equation.value, *equation.guards)
    )
    if guards and unguarded and "_" not in later:
        condition = " ∧ ".join(f"({guard})" for guard in guards)
        text = "open Classical in " + cases([(condition, text)], " ".join([unguarded, *later]))
    return f"fun {' '.join(later)} => {text}" if later else text


def _tidied(term: Term) -> Term | None:
    """n + 2 - 1 as n + 1, since Lean sees no descent in a subtraction."""
    found = affine(term) if term.sort == NAT and term.is_a(ar.ADD, ar.SUBTRACT) else None
    if found is None or found.variable is None or found.stride != 1 or found.shift < 0:
        return None
    return found.variable + found.shift if found.shift else found.variable


def _text(term: Term, bound: Mapping[str, str], values: Values, spelled: Spelling) -> str:
    others = {name: spelled(variable) for name, variable in term.free.items() if name not in bound}
    return printed(term, {**others, **bound})
