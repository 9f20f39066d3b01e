"""What the search for a proof may ask of the evaluator. It only steers: Lean checks every step."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.terms import Term

Instance: TypeAlias = Mapping[str, Any]


class Oracle(NamedTuple):
    """Values are as an instance writes them, and each answer is None where there is none."""

    counterexample: Callable[[Milestone], Instance | None]
    elements: Callable[[Term], Sequence[Any] | None]
    """Of a finite type."""
    value: Callable[[Term], Any]
    """Of a closed term or proposition."""
