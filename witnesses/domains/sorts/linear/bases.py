"""Bases and special maps. A basis is written as the matrix that has its vectors as columns."""

from lemmalab.witnesses.domains.choices import Choices, Impossible
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, read, shape, write
from lemmalab.witnesses.domains.sorts.linear.families import Request, isometry
from lemmalab.witnesses.domains.sorts.linear.matrices import LinearMapDomain
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.linear.bases import Bases, SpecialMaps
from lemmalab.witnesses.library.linear.maps import is_euclidean


@domain_for(SpecialMaps)
class SpecialMapDomain(LinearMapDomain):
    carrier: SpecialMaps

    def shape(self, choices: Choices, name: str) -> Function:
        maps = self.carrier
        spare = maps.codomain.dimension - maps.domain.dimension
        if spare < 0 or (spare and maps.is_invertible):
            raise Impossible
        if not maps.is_isometric:
            value = super().shape(choices, name)
            choices.require(maps.admits(value))
            return value
        if not (is_euclidean(maps.source) and is_euclidean(maps.target)):
            raise maps.lacks("searching for an isometry")
        choices.shapes.add("isometries by their rotations")
        return maps.of_matrix(isometry(Request(maps.matrices, choices, name, is_turned=True)))


@domain_for(Bases)
class BasisDomain(Domain[Bases]):
    def shape(self, choices: Choices, name: str) -> Function:
        dimension, count = self.carrier.maps.codomain.dimension, self.carrier.tuples.source.size
        if count is not None and count != dimension:
            raise Impossible
        value: Function = shape(self.carrier.maps, choices, name)
        return value

    def write(self, value: Function, point: Point) -> Raw:
        return write(self.carrier.maps, value, point)

    def read(self, raw: Raw, point: Point) -> Function:
        value: Function = read(self.carrier.maps, raw, point)
        return value
