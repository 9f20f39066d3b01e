"""The pointwise form of a statement: what is evaluated on one instance."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from lemmalab.statements.core.arithmetic import COMPARISONS
from lemmalab.statements.core.definitions import with_contents
from lemmalab.statements.core.sorts import ENNREAL, PROP, REAL, A, B, Fn, Measure, is_number
from lemmalab.statements.core.terms import Hypothesis, Notation, Notion, Term, Var, bare
from lemmalab.statements.mathlib.measures import INTERVAL_INTEGRAL

_condition, _value = Var("condition", Fn(A, PROP)), Var("value", Fn(A, B))
SUPREMUM, INFIMUM = (
    Notion(
        name,
        [_condition, _value],
        B,
        # Not `⨆ x, ⨆ _ : condition, value`, which in ℝ counts 0 wherever the condition fails.
        lean=constant + " (Set.image #value {#{condition.var} | #{condition.body:0}})",
        latex=Notation(command + r"\left\{#{value.body} : #{condition.body}\right\}", 66),
    )
    for name, constant, command in (
        ("supremum", "sSup", r"\sup_{#{value.var}}"),
        ("infimum", "sInf", r"\inf_{#{value.var}}"),
    )
)
EXTENDED = Notion("extended", [Var("x", ENNREAL)], REAL, latex="#x")
"""ℝ≥0∞ among the reals. Unlike `toReal` it keeps ∞, which must not pass for 0."""


@dataclass(frozen=True)
class Existential:
    """An ∃ variable. It may depend on the variables `after` which it stands, and on no other."""

    variable: Var
    after: tuple[Var, ...]
    conditions: tuple[Term, ...] = ()
    whole: "Obligation | None" = field(default=None, compare=False)
    """The ∃ as it stands, as one claim about what comes before it."""


@dataclass(frozen=True)
class Obligation:
    """One claim with no quantifier in front, and all that the statement gives it."""

    claim: Term
    label: str = ""
    variables: tuple[Var, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    existentials: tuple[Existential, ...] = ()
    steps: tuple[str, ...] = ()
    """How it was derived from the published form, in words."""
    classes: tuple[tuple[str, ...], ...] = field(init=False, repr=False)
    """Those of its variables. They tell apart claims about groups and about monoids, which `Var` does not."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "classes", tuple(variable.classes for variable in self.variables))

    def __hash__(self) -> int:
        # It keys several tables in every trial, and this much tells nearly all of them apart.
        return hash(self.claim)

    def noting(self, step: str) -> "Obligation":
        return replace(self, steps=(*self.steps, step))

    @cached_property
    def is_comparison(self) -> bool:
        claim = bare(self.claim)
        return claim.is_a(*COMPARISONS) and is_number(claim.children[0].sort)

    @property
    def lhs(self) -> Term:
        return bare(self.claim).children[0]

    @property
    def rhs(self) -> Term:
        return bare(self.claim).children[1]

    @cached_property
    def thresholds(self) -> Mapping[str, Existential]:
        """The existentials that hypotheses mention, like the η₀ of "for all η ≤ η₀"."""
        premised = {name for hypothesis in self.hypotheses for name in hypothesis.free}
        return {e.variable.name: e for e in self.existentials if e.variable.name in premised}

    @cached_property
    def constants(self) -> Mapping[str, Existential]:
        """The existentials that the claim mentions."""
        return {e.variable.name: e for e in self.existentials if e.variable.name in self.claim.free}


@dataclass(frozen=True)
class Clause:
    """All the obligations under one label. The last comparison is the one that reports show."""

    label: str
    obligations: tuple[Obligation, ...]

    @property
    def main(self) -> Obligation:
        return next((o for o in reversed(self.obligations) if o.is_comparison), self.obligations[-1])


def name_of(hypothesis: Hypothesis) -> str:
    return hypothesis.name or str(hypothesis.body)


def is_arithmetic(obligation: Obligation) -> bool:
    """Whether it compares numbers with no measure or integral in them, in any definition either."""
    return obligation.is_comparison and not any(
        term.sort.is_a(Measure) or term.is_a(INTERVAL_INTEGRAL)
        for source in with_contents(obligation.claim)
        for term in source.subterms()
    )
