"""Filters.

"atTop", "atBot"                     on numbers
{"principal": set}
{"near": x}, {"near": x, "within": set}
"""

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, read, shape, table, write
from lemmalab.witnesses.library.carriers.filters import Filter, Filters, Meet, Principal
from lemmalab.witnesses.library.carriers.members import Ends, interval, sets
from lemmalab.witnesses.library.carriers.numbers import REALS, Numbers
from lemmalab.witnesses.library.limits.neighbourhoods import Infinity, Near, at_end, near

_ENDS = {"atTop": 1, "atBot": -1}


@domain_for(Filters)
class FilterDomain(Domain[Filters]):
    def __init__(self, carrier: Filters) -> None:
        super().__init__(carrier)
        self.points, self.sets = carrier.points, sets(carrier.points, is_finite=False)

    def shape(self, choices: Choices, name: str) -> Filter:
        """On a finite type every filter is principal."""
        points, kinds = self.points, ["principal"]
        if points.elements() is None:
            choices.shapes.add("filters at infinity, at a point or of a set")
            ends = ["atTop", *["atBot"] * (points.lowest is None)] if isinstance(points, Numbers) else []
            kinds = [*ends[:1], "principal", *["near", "right"] * (points is REALS), *ends[1:]]
        kind = choices.option(f"kind of {name}", kinds)
        if kind in _ENDS:
            return at_end(points, _ENDS[kind])
        if kind == "principal":
            return Principal(shape(self.sets, choices, f"set of {name}"))
        centre = shape(points, choices, f"{name} centre")
        right = Principal(interval(points, Ends(centre, None, has_low=False)))
        return near(centre, points) if kind == "near" else Meet(near(centre, points), right)

    def write(self, value: Filter, point: Point) -> Raw:
        if (members := value.members()) is not None:
            return {"principal": write(self.sets, members, point)}
        if isinstance(value, Infinity) and len(value.sides) == 1:
            return "atTop" if value.sides[0] > 0 else "atBot"
        if isinstance(value, Near):
            return {"near": write(self.points, value.centre, point)}
        if isinstance(value, Meet) and isinstance(value.first, Near) and (inside := value.second.members()):
            return {
                "near": write(self.points, value.first.centre, point),
                "within": write(self.sets, inside, point),
            }
        raise self.carrier.lacks("writing this filter")

    def read(self, raw: Raw, point: Point) -> Filter:
        if isinstance(raw, str) and raw in _ENDS and isinstance(self.points, Numbers):
            return at_end(self.points, _ENDS[raw])
        if isinstance(raw, dict) and "principal" in raw:
            return Principal(read(self.sets, table(raw, "principal")[0], point))
        if not (isinstance(raw, dict) and "near" in raw):
            raise InputError(f"expected atTop, atBot, or a table with the key principal or near, not {raw}")
        centre, inside = table({"within": "everything", **raw}, "near", "within")
        around = near(read(self.points, centre, point), self.points)
        return self.carrier.minimum(around, Principal(read(self.sets, inside, point)))
