"""A milestone of a paper, its variants, and the collection that holds them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from lemmalab.statements.claims.clauses import Clause, Obligation, is_arithmetic
from lemmalab.statements.claims.derivation import Supremum, derive
from lemmalab.statements.claims.editing import dropped, replaced, weakened
from lemmalab.statements.core.definitions import Declaration, declarations_in
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.logic import IMPLIES, And, Binder, Some, clause, forall
from lemmalab.statements.core.sorts import PROP
from lemmalab.statements.core.terms import Hypothesis, Labelled, Let, Local, Operand, Term, Var
from lemmalab.statements.syntax.quoting import as_terms

_MAX_BINDERS = 200


class ProofStep(NamedTuple):
    """A step of the paper's proof, with the id of the milestone that checks it, if one does."""

    text: str
    milestone: str | None = None


@dataclass(frozen=True, eq=False)
class Milestone:
    """One statement: the `conclusion` under the binders `given`, which are in Lean's order."""

    id: str
    _: KW_ONLY
    conclusion: Term
    given: Sequence[Binder] = ()
    title: str = ""
    summary: str = ""
    """The statement in plain words."""
    source: str = ""
    added: Sequence[str] = ()
    """What the formalization added to the source, or changed."""
    lean_name: str = ""
    """With its namespace. By default it comes from the id."""
    any_universe: bool = False
    """Whether Lean lets a `silent` space range over `Type*`, and not only over `Type`."""
    depends_on: Sequence[str] = ()
    expected: bool = True
    """Only the exit status and the report read this. The search never does."""
    reconstructed: bool = False
    suprema: Sequence[Supremum] = ()
    properties: Sequence[Term] = ()
    """Labelled facts about its constants, under the same binders, for `check --constants`."""
    proof: Sequence[ProofStep] = ()
    only: Sequence[str] | None = None
    """The labels to check, if not all."""
    parent: Milestone | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        try:
            self._check()
        except StatementError as error:
            raise StatementError(f"{self.id}: {error}") from None

    def _check(self) -> None:
        if not isinstance(self.conclusion, Term) or self.conclusion.sort != PROP:
            raise StatementError("the conclusion must be a proposition, such as a <= b or Eq(a, b)")
        for name in ("given", "added", "depends_on", "suprema", "properties", "proof"):
            if not isinstance(getattr(self, name), list | tuple):
                raise StatementError(f"`{name}` must be a list")
        if len(self.given) > _MAX_BINDERS:
            raise StatementError(f"`given` may have at most {_MAX_BINDERS} entries")
        if not all(isinstance(id, str) for id in self.depends_on):
            raise StatementError("`depends_on` takes ids, such as lemma.id")
        if unbound := [*self.statement.free, *map(str, self.statement.open_locals)]:
            raise StatementError(f"{', '.join(unbound)} must be listed in `given` before being used")
        _ = self.clauses

    @cached_property
    def statement(self) -> Term:
        """The published form, as one closed proposition."""
        return forall(*self.given, self.conclusion)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        derived = derive(self.statement, self.suprema)
        return tuple(clause for clause in derived if self.only is None or clause.label in self.only)

    @property
    def obligations(self) -> list[Obligation]:
        return [obligation for clause in self.clauses for obligation in clause.obligations]

    def clause(self, label: str) -> Obligation:
        """The main obligation under a label."""
        return {clause.label: clause.main for clause in self.clauses}[label]

    @cached_property
    def hypotheses(self) -> Mapping[str, Hypothesis]:
        """The named hypotheses of the statement itself, which are those that a variant can drop."""
        premises = (term.children[0] for term in self.statement.subterms() if term.is_a(IMPLIES))
        return {p.name: p for p in premises if isinstance(p, Hypothesis) and p.name}

    @cached_property
    def variables(self) -> Mapping[str, Var]:
        """Every variable of the pointwise form, existential ones included."""
        found = [v for o in self.obligations for v in (*o.variables, *(e.variable for e in o.existentials))]
        return {variable.name: variable for variable in found}

    @cached_property
    def declarations(self) -> list[Declaration]:
        return declarations_in(self.statement)

    @property
    def locals(self) -> list[Local]:
        return [term.local for term in self.statement.subterms() if isinstance(term, Let)]

    @property
    def lineage(self) -> list[Milestone]:
        """This milestone, the one that it is a variant of, and so on."""
        return [self, *(self.parent.lineage if self.parent else ())]

    @property
    def full_lean_name(self) -> str:
        """Not yet escaped: the Lean printer does that."""
        if self.lean_name or self.parent is None:
            return self.lean_name or self.id
        return self.parent.full_lean_name + self.id.removeprefix(self.parent.id).replace(".", "_")

    def variant(
        self,
        name: str,
        *,
        replacing: Mapping[Any, Operand | str] | None = None,
        dropping: Sequence[str] = (),
        weakening: Mapping[str, Term] | None = None,
        **details: Any,
    ) -> Milestone:
        """ID.name: this statement with subterms replaced, or named hypotheses dropped or weakened.

        Both may be text, as `show` prints it. A subterm is also replaced inside the definitions that the
        statement uses, which then get new names. `details` are other fields, such as `expected`.
        """
        missing = {*dropping, *(weakening or ())} - self.hypotheses.keys()
        if missing:
            known = ", ".join(self.hypotheses) or "none"
            raise StatementError(
                f"{self.id} has no hypothesis {', '.join(sorted(missing))} (it has: {known})"
            )
        terms = [binder.variable if isinstance(binder, Some) else binder for binder in self.given]
        terms.append(self.conclusion)
        edited = replaced(terms, as_terms(replacing or {}, terms), name)
        *binders, conclusion = (weakened(dropped(term, dropping), weakening or {}) for term in edited)
        given = [
            old if isinstance(old, Some) else new
            for old, new in zip(self.given, binders, strict=True)
            if not (isinstance(old, Hypothesis) and old.name in dropping)
        ]
        title = f"{self.title or self.id}, {name.replace('_', ' ')}"
        return self._derived(
            name, given=given, conclusion=conclusion, **{"title": title, "proof": ()} | details
        )

    def without(self, name: str, **details: Any) -> Milestone:
        details.setdefault("summary", f"The same statement with its hypothesis {name} dropped.")
        return self.variant(f"without_{name}", dropping=[name], **details)

    def of_constants(self) -> Milestone | None:
        """ID.constants: its `properties`, and its arithmetic clauses unless it is declared false."""
        labels = [clause.label for clause in self.clauses if self.expected and is_arithmetic(clause.main)]
        labels += [t.label for fact in self.properties for t in fact.subterms() if isinstance(t, Labelled)]
        if not labels:
            return None
        labelled = any(isinstance(term, Labelled) for term in self.conclusion.subterms())
        conclusion = self.conclusion if labelled else clause(self.clauses[0].label, self.conclusion)
        return self._derived("constants", conclusion=And(conclusion, *self.properties), only=labels)

    def _derived(self, name: str, **changes: Any) -> Milestone:
        not_inherited: dict[str, Any] = {"lean_name": "", "expected": True, "properties": ()}
        return replace(self, id=f"{self.id}.{name}", parent=self, **not_inherited | changes)


@dataclass(frozen=True, eq=False)
class Collection:
    """The milestones of one proof, with their declared variants."""

    name: str
    _: KW_ONLY
    milestones: Sequence[Milestone]
    title: str = ""
    summary: str = ""
    goal: str | None = None
    """The id of the theorem that the others lead to."""
