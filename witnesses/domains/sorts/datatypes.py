"""Values of inductive types, dependent functions, and types as values.

"leaf"                  a constructor without fields
{"node": [a, b, c]}     one with its fields
[a, b, c]               a dependent function on a finite type
"Fin 3"                 a type
"""

import re

from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.domains.choices import MAX_SIZE, Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, listed, read, shape, write
from lemmalab.witnesses.grounding.carrier import Carrier
from lemmalab.witnesses.library.carriers.datatypes import DependentFunctions, Tree, Trees, Types
from lemmalab.witnesses.library.carriers.functions import Function
from lemmalab.witnesses.library.carriers.numbers import finite

_DEEPEST = 6
_BRANCH = "›"
"""In the name of a pick, once for each constructor above it."""


@domain_for(Trees)
class TreeDomain(Domain[Trees]):
    def shape(self, choices: Choices, name: str) -> Tree:
        variants = self.carrier.variants
        places = sorted(range(len(variants)), key=lambda place: variants[place].is_recursive)
        if any(variant.is_recursive for variant in variants):
            choices.shapes.add(f"values of {self.carrier.name} up to depth {_DEEPEST}")
        if name.count(_BRANCH) >= _DEEPEST:
            places = [place for place in places if not variants[place].is_recursive]
        place = choices.option(f"constructor of {name}", places)
        parts = enumerate(self.carrier.parts(place))
        return Tree(place, tuple(shape(part, choices, f"{name}{_BRANCH}{place}.{i}") for i, part in parts))

    def write(self, value: Tree, point: Point) -> Raw:
        name, parts = self.carrier.variants[value.place].name, self.carrier.parts(value.place)
        fields = [write(part, field, point) for part, field in zip(parts, value.fields, strict=True)]
        return {name: fields} if fields else name

    def read(self, raw: Raw, point: Point) -> Tree:
        names = [variant.name for variant in self.carrier.variants]
        name, fields = next(iter(raw.items())) if isinstance(raw, dict) and len(raw) == 1 else (raw, [])
        if name not in names:
            raise InputError(f"expected one of the constructors {', '.join(names)}")
        parts = self.carrier.parts(place := names.index(name))
        pairs = zip(parts, listed(fields, len(parts)), strict=True)
        return Tree(place, tuple(read(part, field, point) for part, field in pairs))


@domain_for(DependentFunctions)
class DependentDomain(Domain[DependentFunctions]):
    def shape(self, choices: Choices, name: str) -> Function:
        parts = enumerate(map(self.carrier.family, self.carrier.points))
        return self.carrier.tabulated([shape(part, choices, f"{name}({i})") for i, part in parts])

    def write(self, value: Function, point: Point) -> Raw:
        return [write(self.carrier.family(x), value(x), point) for x in self.carrier.points]

    def read(self, raw: Raw, point: Point) -> Function:
        pairs = zip(self.carrier.points, listed(raw, len(self.carrier.points)), strict=True)
        return self.carrier.tabulated([read(self.carrier.family(x), entry, point) for x, entry in pairs])


@domain_for(Types)
class TypeDomain(Domain[Types]):
    def shape(self, choices: Choices, name: str) -> Carrier:
        choices.shapes.add("types inside values as Fin n")
        return finite(choices.count(f"size of {name}"))

    def write(self, value: Carrier, point: Point) -> Raw:
        return value.name

    def read(self, raw: Raw, point: Point) -> Carrier:
        if not (found := re.fullmatch(r"Fin (\d{1,2})", str(raw))) or int(found[1]) > MAX_SIZE:
            raise InputError(f"expected a type from Fin 0 to Fin {MAX_SIZE}")
        return finite(int(found[1]))
