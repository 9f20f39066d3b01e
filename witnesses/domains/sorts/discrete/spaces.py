"""Finite models of a space: every topology on up to three points, and points of a line."""

from functools import cache

from lemmalab.statements.core.sorts import SetOf, Subtype
from lemmalab.statements.core.terms import bare
from lemmalab.statements.mathlib.discrete import families
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.domain import Domain, Point, Raw, domain_for, read, shape, write
from lemmalab.witnesses.domains.models import MODELS, Model, classes
from lemmalab.witnesses.domains.sorts import types
from lemmalab.witnesses.domains.sorts.functions import SHAPERS
from lemmalab.witnesses.grounding.goals import Goal
from lemmalab.witnesses.library.calculus.maps import is_real_space
from lemmalab.witnesses.library.carriers.functions import Function, Functions, Patched
from lemmalab.witnesses.library.carriers.numbers import indices
from lemmalab.witnesses.library.discrete.carriers.groups import Magma
from lemmalab.witnesses.library.discrete.carriers.spaces import FiniteSpace, SpacedIndices
from lemmalab.witnesses.library.discrete.separation import COUNTABILITY, ON_FINITE_SPACES, Basis
from lemmalab.witnesses.library.networks import nx

_BASES = (
    *("0 01", "01 01"),
    *("0 01 012", "0 01 02", "0 1 012", "0 01 2", "01 01 2", "01 01 012", "0 012 012", "012 012 012"),
)
"""One of each kind but the discrete ones, by the smallest open set around each point."""

_OF_ANY = classes(
    "TopologicalSpace DecidableEq Nonempty Nontrivial Countable Fintype Finite CompactSpace SeqCompactSpace"
    " SigmaCompactSpace WeaklyLocallyCompactSpace LocallyPathConnectedSpace"
)
_CONNECTED = classes("PreconnectedSpace ConnectedSpace PathConnectedSpace")
_ASKS_FOR_MORE = classes(
    "UniformSpace PseudoEMetricSpace EMetricSpace PseudoMetricSpace MetricSpace OrderTopology"
)


@domain_for(FiniteSpace, Magma)
class PointDomain(Domain[FiniteSpace | Magma]):
    """Written as the indices are."""

    def shape(self, choices: Choices, name: str) -> int:
        return int(shape(indices(self.carrier.size), choices, name))

    def write(self, value: int, point: Point) -> Raw:
        return write(indices(self.carrier.size), value, point)

    def read(self, raw: Raw, point: Point) -> int:
        return int(read(indices(self.carrier.size), raw, point))


def _model(text: str) -> Model:
    space = FiniteSpace(tuple(tuple(map(int, part)) for part in text.split()))

    @cache
    def qualities(_: int) -> frozenset[str]:
        basis: Basis = {point: frozenset(part) for point, part in enumerate(space.basis)}
        found = _OF_ANY | {quality.name for quality, holds in ON_FINITE_SPACES.items() if holds(basis)}
        return found | _CONNECTED if nx.is_connected(nx.Graph(basis)) else found

    return Model(space.name, lambda _: space, qualities, rank=1, only_for=classes("TopologicalSpace"))


def _of_spaced(size: int) -> frozenset[str]:
    metric = types.METRIC | types.COMPLETE | classes("OrderTopology OrderClosedTopology")
    return types.by_size(size) | types.LINEAR_ORDER | types.finite_and_discrete(size) | metric


FINITE_SPACES = list(map(_model, _BASES))
MODELS += [
    *FINITE_SPACES,
    Model(SpacedIndices.PATTERN, SpacedIndices, _of_spaced, range(5), rank=1, only_for=_ASKS_FOR_MORE),
]


def _constant(carrier: Functions, choices: Choices, name: str) -> Function | None:
    """From a real space to a finite one. Of any other, it cannot be told whether it is continuous."""
    if not (is_real_space(carrier.source) and isinstance(carrier.target, FiniteSpace | SpacedIndices)):
        return None
    choices.shapes.add("constant maps to finite spaces")
    value = shape(carrier.target, choices, f"{name} everywhere")
    return Patched(carrier, (), lambda _: value)


SHAPERS.insert(0, _constant)


def is_beyond_the_models(goal: Goal) -> bool:
    """Whether it claims a kind of countability that every space and every family of sets here has."""
    claim = bare(goal.claim)
    if claim.is_a(*COUNTABILITY):
        return bool(claim.free)
    if not claim.is_a(families.Countable, families.IsCountable):
        return False
    subject = claim.children[0]
    condition = subject.children[0] if subject.is_a(Subtype) else subject
    return bool(claim.free) and any(sort.is_a(SetOf) for sort in condition.sort.children[:1])
