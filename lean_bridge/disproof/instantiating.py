"""The arguments that apply a statement to its counterexample."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from lemmalab.lean_bridge.disproof.values.writing import Unwritable, Values, atom
from lemmalab.lean_bridge.printing.names import identifier
from lemmalab.lean_bridge.reading.theorems import Reading
from lemmalab.statements.core import arithmetic as ar, logic
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.sorts import TYPE
from lemmalab.statements.core.terms import Apply, Hypothesis, Term, Var, bare


class Arguments(NamedTuple):
    terms: list[str]
    labels: list[str]
    """The names of the holes, one for each hypothesis that is left to prove."""
    is_faithful: bool
    """False if a value was guessed, so that a failure says nothing about the counterexample."""


class _Definition(NamedTuple):
    hypothesis: str
    proof: str


def arguments_for(reading: Reading, values: Values, *, is_labelled: bool = False) -> Arguments:
    """A variable that a hypothesis defines is left to Lean, which finds it from that proof by `rfl`."""
    given = reading.milestone.given
    variables = {term.name: term for term in given if isinstance(term, Var)}
    defined = _definitions([term for term in given if isinstance(term, Hypothesis)], variables)
    proofs = dict(defined.values())
    terms, labels, is_faithful = [], [], True
    for binder in reading.binders:
        if binder.kind == "class":
            terms.append("inferInstance")
        elif binder.kind == "variable" and binder.name in defined:
            terms.append("_")
        elif binder.kind == "variable" and binder.name in values.instance:
            terms.append(atom(values.of(variables[binder.name])))
        elif binder.kind == "variable":
            terms.append("default")
            is_faithful = False
        elif binder.kind == "hypothesis" and binder.name in proofs:
            terms.append(atom(proofs[binder.name]))
        elif binder.kind == "hypothesis":
            labels += [identifier(binder.name)] * is_labelled
            terms.append(f"?{labels[-1]}" if is_labelled else "?_")
    return Arguments(terms, labels, is_faithful)


def leading_types(reading: Reading, model: str) -> list[str]:
    """The arguments that give this model to all the type variables that the statement starts with."""
    types = {term.name for term in reading.milestone.given if isinstance(term, Var) and term.sort == TYPE}
    leading = takewhile(lambda binder: binder.kind == "class" or binder.name in types, reading.binders)
    return ["inferInstance" if binder.kind == "class" else atom(model) for binder in leading]


def witness_for(reading: Reading, values: Values) -> str:
    """The value of the first variable."""
    first = next(iter(reading.milestone.given), None)
    if not isinstance(first, Var):
        raise Unwritable("it binds no variable")
    return values.of(first)


def _definitions(hypotheses: list[Hypothesis], variables: Mapping[str, Var]) -> dict[str, _Definition]:
    """Lean's unifier solves for a variable only in terms of those that it knows by then."""
    found: dict[str, _Definition] = {}
    order = list(variables)
    for hypothesis in hypotheses:
        for name, value, proof in _equations(hypothesis.body):
            is_free = name in variables and name not in found and name not in value.free
            if is_free and _is_structured(variables[name]) and _is_settled(value, name, order, found):
                found[name] = _Definition(hypothesis.name, proof)
                break
    return found


def _is_structured(variable: Var) -> bool:
    """A number reads better as its value."""
    return bool(variable.sort.children)


def _is_settled(value: Term, name: str, order: list[str], defined: Mapping[str, _Definition]) -> bool:
    return not any(other in defined and order.index(other) > order.index(name) for other in value.free)


def _equations(claim: Term) -> Iterator[tuple[str, Term, str]]:
    """If it is `∀ x y, f x y = value`: the name of f, the value, and the proof once f is that function."""
    claim, bound = bare(claim), []
    while claim.is_a(logic.FORALL):
        function = as_lambda(claim.children[0])
        bound.append(function.variable)
        claim = bare(function.body)
    if not claim.is_a(ar.EQ, logic.IFF):
        return
    proof = "rfl" if claim.is_a(ar.EQ) else "Iff.rfl"
    for side, value in (claim.children, claim.children[::-1]):
        arguments = []
        while isinstance(side := bare(side), Apply):
            side, argument = side.children
            arguments.append(bare(argument))
        if isinstance(side, Var) and len(arguments) == len(bound) and set(arguments) == set(bound):
            yield side.name, value, f"@fun {'_ ' * len(bound)}=> {proof}" if bound else proof
