"""A short way to declare the many notions of one subject."""

from collections.abc import Sequence
from dataclasses import dataclass

from lemmalab.statements.core.terms import Notation, Notion, Term, Var

BODIES: dict[Notion, Term] = {}
"""What a notion means in other notions, as a term in its parameters."""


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

    def defined(
        self,
        constant: str,
        parameters: Sequence[Var],
        body: Term,
        latex: Notation | str | None = None,
        *,
        lean: Notation | str | None = None,
        reads: Sequence[str] | None = None,
    ) -> Notion:
        """One whose `body` is Mathlib's definition, or equal to it on all arguments. It needs no meaning."""
        notion = self(constant, parameters, body.sort, latex, lean=lean, reads=reads)
        BODIES[notion] = body
        return notion


def relation(template: str) -> Notation:
    """It binds as ≤ does."""
    return Notation(template, 50)
