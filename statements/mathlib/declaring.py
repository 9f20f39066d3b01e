"""A short way to declare the many notions of one subject."""

from collections.abc import Sequence
from dataclasses import dataclass

from lemmalab.statements.core.terms import Notation, Notion, Term, Var


@dataclass(frozen=True)
class From:
    """Declares notions that importing one Mathlib module brings."""

    module: str

    def __call__(
        self,
        constant: str,
        parameters: Sequence[Var],
        result: Term,
        latex: Notation | str | None = None,
        *,
        lean: Notation | str | None = None,
        reads: Sequence[str] | None = None,
    ) -> Notion:
        return Notion(
            constant,
            parameters,
            result,
            lean=lean,
            latex=latex,
            imports=[f"Mathlib.{self.module}"],
            reads=reads,
        )


def relation(template: str) -> Notation:
    """It binds as ≤ does."""
    return Notation(template, 50)
