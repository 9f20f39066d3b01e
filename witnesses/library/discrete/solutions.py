"""List the members of a set of numbers that no part of its condition bounds, so that they can be counted."""

from lemmalab.witnesses.grounding import scalars
from lemmalab.witnesses.grounding.propositions import both, implies
from lemmalab.witnesses.grounding.quantifiers import closed_over
from lemmalab.witnesses.grounding.run import NeedsValue, current
from lemmalab.witnesses.library.calculus.analysis.cells import layout_of
from lemmalab.witnesses.library.calculus.maps import region_of
from lemmalab.witnesses.library.carriers.members import Members
from lemmalab.witnesses.library.carriers.numbers import REALS
from lemmalab.witnesses.library.sets import SOLVERS
from lemmalab.witnesses.symbolic.nodes import FALSE

_BOUNDS = (30, 3000)


def _real_solutions(members: Members) -> Members | None:
    """Where it fails on every cell of the line, only the breaks between them are left."""
    if members.carrier is not REALS:
        return None
    region = region_of(members)
    layout = layout_of(region.domain, region.variables[0])
    if any(cell.formula is not FALSE for cell in layout.cells):
        return None
    return Members(REALS, members, lambda: list(map(scalars.plain, layout.breaks)))


def _whole_solutions(members: Members) -> Members | None:
    numbers = members.carrier
    if not numbers.is_whole:
        return None
    point = current().fresh("int")
    try:
        is_member = both(numbers.admits(point), members(point))
    except NeedsValue as need:
        if point.name not in need.names:
            raise
        return None

    def is_bound(size: int) -> bool:
        return (
            closed_over([point], implies(is_member, scalars.at_most(scalars.absolute(point), size))) is True
        )

    if (bound := next(filter(is_bound, _BOUNDS), None)) is None:
        return None
    first = -bound if numbers.first_index is None else numbers.first_index
    return Members(numbers, members, lambda: range(first, bound + 1))


SOLVERS += [_real_solutions, _whole_solutions]
