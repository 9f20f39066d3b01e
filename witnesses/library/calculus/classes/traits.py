"""What one hypothesis says of a function as a whole."""

from dataclasses import dataclass

from lemmalab.statements.core import logic
from lemmalab.statements.core.sorts import PROP, REAL
from lemmalab.statements.core.terms import Notion, Num, Term, Var

SMOOTH = 1000
"""An order above any that a statement asks for."""
FLAT = Num(0, REAL)
HAS_TRAIT = Notion("has_trait", [Var("claim", PROP)], PROP)
"""Just the claim, marked as one that may be established through its trait."""


@dataclass(frozen=True)
class Trait:
    """The hypothesis holds for each function with these properties everywhere, if the `proviso` does."""

    function: Var
    order: int = -1
    """The k of 𝒞ᵏ."""
    floor: Term | None = None
    """Of its curvature: f − floor·‖x‖²/2 is convex."""
    ceiling: Term | None = None
    is_bent: bool = False
    """Whether that bound makes it convex or concave, as far as its form shows."""
    steepness: Term | None = None
    """A Lipschitz constant."""
    trend: int = 0
    """1 if it rises, and −1 if it falls."""
    side: int = 0
    """1 if it is bounded below, and −1 if it is bounded above: by the `level`, if there is one."""
    level: Term | None = None
    centre: Term | None = None
    """A point at which it takes that level."""
    proviso: Term = logic.TRUE
    is_local: bool = False
    """Whether the hypothesis asks for less than that, as it does on a set."""
    is_spelt_out: bool = False

    @property
    def may_hold_by_junk(self) -> bool:
        """A bound on a derivative does not say that there is one, as it is 0 where there is none."""
        return self.order >= 1 and bool(self.terms or self.trend)

    @property
    def terms(self) -> tuple[Term, ...]:
        """Those that a shape has to know."""
        level = self.level if self.centre is None else self.centre
        return tuple(term for term in (self.floor, self.ceiling, self.steepness, level) if term is not None)


def curving(function: Var, side: int, bound: Term, *, is_bent: bool, order: int = 0) -> Trait:
    """Its curvature is at least the bound, or for the side −1 at most that."""
    floor, ceiling = (bound, None) if side > 0 else (None, bound)
    return Trait(function, order, floor, ceiling, is_bent)
