"""Every domain keeps the contract of `Domain`: on the sorts of the library, or in a statement."""

import itertools
import json
import random
from functools import cache
from unittest.mock import patch

import pytest

from lemmalab import Eq, IsProbabilityMeasure, Measure, Milestone, Structure, Var, integral
from lemmalab.statements.core.arithmetic import cast
from lemmalab.statements.core.datatypes import ITSELF, Inductive, Variant, dependent_sort
from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import INT, NAT, PROP, REAL, TYPE, Fin, Fn, SetOf, Vector, space
from lemmalab.statements.core.terms import Num
from lemmalab.statements.mathlib import bases, probability, processes
from lemmalab.statements.mathlib.discrete import graphs, groups
from lemmalab.statements.mathlib.index import subjects
from lemmalab.witnesses.domains import domain
from lemmalab.witnesses.domains.choices import Choices
from lemmalab.witnesses.domains.models import MODELS
from lemmalab.witnesses.domains.sources import Written, valuation_of
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.goals import goal_of
from lemmalab.witnesses.grounding.meanings import import_all
from lemmalab.witnesses.grounding.run import Rules, Run
from lemmalab.witnesses.numbers.effort import DEFAULT_WORK, NoMethod
from lemmalab.witnesses.search.grounded.attempts import Attempt

PLAIN = {TYPE: [Fin(2), REAL, NAT, INT], NAT: [Num(3, NAT)], INT: [Num(2, INT)]}


def _instances(notion):
    for arguments in itertools.product(*(PLAIN.get(parameter.sort, []) for parameter in notion.parameters)):
        try:
            yield notion(*arguments)
        except StatementError:
            continue


def _carrier_if_shaped(make):
    with Run().active():
        try:
            return carrier if domain.samples(carrier := make(), 1) else None
        except NoMethod:
            return None


@cache
def shaped_carriers():
    import_all("lemmalab.witnesses.domains.sorts")
    notions = [notion for declared in subjects().values() for notion in declared if notion.result == TYPE]
    sorts = [sort for notion in notions for sort in _instances(notion)]
    sorts += [PROP, Fin(3), Vector(2), *(Fn(*pair) for pair in itertools.product(PLAIN[TYPE], repeat=2))]
    makers = {str(sort): lambda sort=sort: evaluated(sort) for sort in sorts}
    makers |= {model.pattern: lambda model=model: model.carrier(model.sizes[:3][-1]) for model in MODELS}
    return {name: make for name, make in makers.items() if _carrier_if_shaped(make)}


@pytest.mark.parametrize("name", shaped_carriers())
def test_a_value_is_admitted_and_survives_being_written_and_read(name):
    run = Run()
    run.samples = domain.samples
    with run.active():
        carrier = shaped_carriers()[name]()
        for value in domain.samples(carrier, 6):
            written = json.loads(json.dumps(domain.write(carrier, value)))
            again = domain.read(carrier, written)
            assert carrier.admits(value) is not False
            assert carrier.admits(again) is not False
            if carrier.elements() is not None or domain.coordinate_kinds(carrier):
                assert carrier.equal(value, again) is True
            rewritten = domain.write(carrier, again)
            assert domain.write(carrier, domain.read(carrier, rewritten)) == rewritten


k = Var("k", Fin(2))
x, G, group = Var("x"), Var("G", graphs.SimpleGraph(Fin(3))), space("K", ["Group"])
H, Omega = Var("H", groups.Subgroup(group)), space("Omega")
P, omega, Z = Var("P", Measure(Omega)), Var("omega", Omega), Var("Z", Fn(NAT, Omega, REAL))
X, F = Var("X", Fn(Omega, REAL)), Var("F", processes.Filtration(NAT, Omega))
tree = Inductive("Tree", [], [Variant("leaf", ()), Variant("node", (x, Var("rest", ITSELF)))])
in_a_space = [Omega, P, IsProbabilityMeasure(P)]


def value_of(sort):
    return Var("value", sort)


STATEMENTS = {
    "walk": [G, value_of(graphs.Walk(G, Num(0, Fin(3)), Num(1, Fin(3))))],
    "subgraph": [G, value_of(graphs.Subgraph(G))],
    "coset": [group, H, value_of(groups.Quotient(group, H))],
    "basis": [value_of(bases.Basis(Fin(2), REAL, Vector(2)))],
    "structure": [value_of(Structure("Positive", [], [x, Var("T", TYPE)], [])())],
    "tree": [value_of(tree())],
    "dependent": [value_of(dependent_sort(k, Fin(cast(k, NAT) + 1)))],
    "coarse": [*in_a_space, X, 0 <= integral(omega, X(omega), P)],
    "draws": [*in_a_space, Z, probability.iIndepFun(Z, P), omega, Var("A", SetOf(Omega))],
    "filtration": [*in_a_space, F, Z, processes.Martingale(Z, F, P)],
}


def written_instances(name):
    [obligation] = Milestone("toy", given=STATEMENTS[name], conclusion=Eq(0, 0)).obligations
    goal, generator = goal_of(obligation), random.Random(0)
    for _ in range(12):
        attempt = Attempt(goal, Choices({}, {}, generator=generator), 10_000, Rules())
        if attempt.is_grounded and (instance := attempt.instance()) is not None:
            yield goal, json.loads(json.dumps(instance))


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_value_whose_sort_rests_on_other_variables_survives_too(name):
    found = list(written_instances(name))
    assert found
    for goal, instance in found:
        valuation = valuation_of(goal, Written(goal, instance), DEFAULT_WORK)
        with valuation.run.active():
            assert False not in [valuation.truth(part) for _, part in goal.parts]
            values = {variable.name: valuation.lookup(variable.name) for variable in goal.variables}
            for key, carrier in valuation.carriers.items():
                rewritten = domain.write(carrier, values[key])
                assert domain.write(carrier, domain.read(carrier, rewritten)) == rewritten


def test_these_reach_every_domain():
    """A new domain needs a sort of the library, a model or one of the statements above."""
    reached, domain_of = set(), domain.domain_of

    def spy(carrier):
        reached.update(type(found := domain_of(carrier)).__mro__)
        return found

    def subclasses(kind):
        return {found for child in kind.__subclasses__() for found in (child, *subclasses(child))}

    with patch.object(domain, "domain_of", spy), Run().active():
        for make in shaped_carriers().values():
            spy(make())
        for name in STATEMENTS:
            list(written_instances(name))
    # Blocks serve the search alone, and are written as the indices that they stand for.
    assert {kind.__name__ for kind in subclasses(domain.Domain) - reached} == {"BlockDomain"}
