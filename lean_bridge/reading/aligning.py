"""Restate a theorem that was read in the terms of a milestone that it resembles.

Rules and families know a milestone's variables by name, and its clauses by label and by spelling. The
milestone's Lean text, read back, shows which of the theorem's parts say the same as the milestone's.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from lemmalab.lean_bridge.reading.outlines import outline
from lemmalab.lean_bridge.reading.theorems import Reading
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core import logic
from lemmalab.statements.core.rewriting import substitute
from lemmalab.statements.core.terms import App, Hypothesis, Labelled, Lambda, Let, Term, Var


def resemblance(first: Term, second: Term) -> float:
    """The share of their parts that both have. It is above 1 only if they say the same."""
    some, others = ({outline(part) for part in term.subterms()} for term in (first, second))
    return len(some & others) / len(some | others) + (outline(first) == outline(second))


def aligned(reading: Reading, read_back: Milestone, model: Milestone) -> Reading:
    """It says what it said before, under its own name."""
    conclusion = _Aligner().term(reading.milestone.statement, read_back.statement, model.statement)
    given: list[Term] = []
    names: dict[tuple[str, str], str] = {}
    for old in reading.milestone.given:
        if isinstance(old, Var) and conclusion.is_a(logic.FORALL):
            variable, conclusion = conclusion.children[0].children
            names["variable", old.name] = str(variable)
            given.append(variable)
        elif isinstance(old, Hypothesis) and conclusion.is_a(logic.IMPLIES):
            premise, conclusion = conclusion.children
            assert isinstance(premise, Hypothesis)
            names["hypothesis", old.name] = premise.name
            given.append(premise)
        else:
            break
    milestone = replace(reading.milestone, given=given, conclusion=conclusion, suprema=model.suprema)
    binders = [b._replace(name=names.get((b.kind, b.name), b.name)) for b in reading.binders]
    return replace(reading, milestone=milestone, binders=binders)


@dataclass
class _Aligner:
    premises: dict[Hashable, Term] = field(default_factory=dict)
    """The model's, by how they read back. The theorem may have fewer, or more."""

    def term(self, term: Term, read_back: Term, model: Term) -> Term:
        if isinstance(model, Labelled):
            return model.rebuilt([self.term(term, read_back, model.body)])
        if read_back.is_a(logic.IMPLIES) and model.is_a(logic.IMPLIES):
            self.premises[outline(read_back.children[0])] = model.children[0]
            return self.term(term, read_back.children[1], model.children[1])
        if term.is_a(logic.IMPLIES):
            premise, rest = term.children
            return logic.IMPLIES(self._premise(premise), self.term(rest, read_back, model))
        # Under a ∀ there may be hypotheses, which keep the theorem's binders.
        is_same = outline(term) == outline(read_back)
        is_opened = not is_same or term.is_a(logic.FORALL) or isinstance(term, Lambda)
        by_parts = self._by_parts(term, read_back, model) if is_opened else None
        return by_parts if by_parts is not None else model if is_same else term

    def _premise(self, premise: Term) -> Term:
        """It takes the model's name, by which a family asks whether it is assumed."""
        known = self.premises.get(outline(premise), premise)
        if not isinstance(premise, Hypothesis):
            return known
        if not isinstance(known, Hypothesis):
            return premise.rebuilt([known])
        return logic.assume(known.name or premise.name, known.body, lean=premise.binder)

    def _by_parts(self, term: Term, read_back: Term, model: Term) -> Term | None:
        if isinstance(term, Lambda) and isinstance(read_back, Lambda) and isinstance(model, Lambda):
            variable = model.variable
            sorts = {outline(function.variable.sort) for function in (term, read_back, model)}
            if (
                len(sorts) > 1
                or variable.name in term.free
                or {*term.variable.classes} != {*variable.classes}
            ):
                return None
            own, reference = (substitute(f.body, {f.variable.name: variable}) for f in (term, read_back))
            return Lambda(variable, self.term(own, reference, model.body))
        if isinstance(term, Let) or not (isinstance(term, App) and isinstance(model, App)):
            return None
        head = logic.EXISTS if model.is_a(logic.EXISTS_LEAST) else model.head
        if not (term.is_a(head) and read_back.is_a(head)):
            return None
        if not len(term.children) == len(read_back.children) == len(model.children):
            return None
        return App(model.head, *map(self.term, term.children, read_back.children, model.children))
