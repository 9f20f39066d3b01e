"""A proposition laid out as a paper does: what is given and assumed, then the parts of the claim."""

from typing import Literal, NamedTuple, TypeAlias

from lemmalab.statements.core import logic
from lemmalab.statements.core.arithmetic import COMPARISONS, EQ
from lemmalab.statements.core.rewriting import as_lambda
from lemmalab.statements.core.terms import App, Hypothesis, Labelled, Let, Local, Term, Transparent, Var

Kind: TypeAlias = Literal["forall", "exists", "unique", "assume", "let", "fields"]
_KINDS: dict[str, Kind] = {"∀": "forall", "∃": "exists", "∃!": "unique"}


class Premise(NamedTuple):
    """A run of variables, of hypotheses or of `let`s. After ∃, the variables' own bounds are among them."""

    kind: Kind
    terms: list[Term]


class Outline(NamedTuple):
    """Under its premises stands either one claim or several parts."""

    label: str
    premises: list[Premise]
    claim: Term | None
    parts: list["Outline"]


def outline(term: Term, label: str = "") -> Outline:
    premises: list[Premise] = []
    while True:
        if isinstance(term, Labelled) and not label:
            label, term = term.label, term.body
        elif (peeled := _peeled(term)) is not None:
            kind, binder, term = peeled
            _add_premise(premises, kind, binder)
        elif isinstance(term, Hypothesis):
            term = term.body
        elif premises and term.is_a(logic.AND) and _is_condition(term.children[0], premises[-1]):
            premises[-1].terms.append(term.children[0])
            term = term.children[1]
        else:
            break
    parts = logic.conjuncts(term)
    if isinstance(term, Labelled) or any(map(_is_compound, parts)) or len(parts) > 2:
        return Outline(label, premises, None, [outline(part) for part in parts])
    return Outline(label, premises, term, [])


def _add_premise(premises: list[Premise], kind: Kind, binder: Term) -> None:
    """A ∀ joins the last one if only premises that do not mention it lie between: the meaning stays."""
    for premise in reversed(premises):
        if premise.kind == kind != "unique" and (kind != "forall" or binder not in premise.terms):
            premise.terms.append(binder)
            return
        if kind != "forall" or premise.kind not in ("assume", "let") or _is_tied(binder, premise):
            break
    premises.append(Premise(kind, [binder]))


def _is_condition(claim: Term, premise: Premise) -> bool:
    """Like the 0 < C of "there is C > 0 such that", or an equation that the variable meets."""
    names = {term.name for term in premise.terms if isinstance(term, Var)}
    is_bound = claim.is_a(*COMPARISONS) and claim.free.keys() <= names
    return premise.kind == "exists" and (is_bound or (claim.is_a(EQ) and not names.isdisjoint(claim.free)))


def _is_tied(variable: Term, premise: Premise) -> bool:
    return bool(variable.sort.open_locals) or any(str(variable) in term.free for term in premise.terms)


def _peeled(term: Term) -> tuple[Kind, Term, Term] | None:
    if isinstance(term, Let):
        return "let", term.local, term.body
    if term.is_a(logic.IMPLIES):
        return "assume", term.children[0], term.children[1]
    if isinstance(term, App) and term.head in logic.QUANTIFIERS:
        function = as_lambda(term.children[0])
        return _KINDS[logic.QUANTIFIERS[term.head]], function.variable, function.body
    return None


def _is_compound(term: Term) -> bool:
    return (isinstance(term, Transparent) and not isinstance(term, Local)) or _peeled(term) is not None
