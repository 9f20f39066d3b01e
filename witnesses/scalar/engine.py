"""The two entry points of the scalar search."""

from lemmalab.statements.clauses import Obligation
from lemmalab.witnesses.inquiry import Inquiry


def explore(inquiry: Inquiry) -> None:
    """Search a milestone that has no family."""
    raise NotImplementedError


def prove(obligation: Obligation) -> str | None:
    """How the obligation is shown for all admissible values, if it can be."""
    return None
