"""Every domain keeps the contract of `Domain`, on every sort of the library that it serves."""

import itertools
import json
from functools import cache

import pytest

from lemmalab.statements.core.errors import StatementError
from lemmalab.statements.core.sorts import INT, NAT, PROP, REAL, TYPE, Fin, Fn, Vector
from lemmalab.statements.core.terms import Num
from lemmalab.statements.mathlib.index import subjects
from lemmalab.witnesses.domains import domain
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run
from lemmalab.witnesses.numbers.effort import NoMethod

PLAIN = [Fin(2), REAL, NAT, INT]


def _instances(notion):
    options = [PLAIN if p.sort == TYPE else [Num(3, NAT)] * (p.sort == NAT) for p in notion.parameters]
    for arguments in itertools.product(*options):
        try:
            yield notion(*arguments)
        except StatementError:
            continue


@cache
def shaped_sorts():
    notions = [notion for declared in subjects().values() for notion in declared if notion.result == TYPE]
    sorts = [sort for notion in notions for sort in _instances(notion)]
    sorts += [PROP, Fin(3), Vector(2), *(Fn(*pair) for pair in itertools.product(PLAIN, repeat=2))]
    return [sort for sort in dict.fromkeys(sorts) if _has_samples(sort)]


def _has_samples(sort):
    with Run().active():
        try:
            return bool(domain.samples(evaluated(sort), 1))
        except NoMethod:
            return False


@pytest.mark.parametrize("sort", shaped_sorts(), ids=str)
def test_a_value_is_admitted_and_survives_being_written_and_read(sort):
    run = Run()
    run.samples = domain.samples
    with run.active():
        carrier = evaluated(sort)
        for value in domain.samples(carrier, 6):
            written = json.loads(json.dumps(domain.write(carrier, value)))
            again = domain.read(carrier, written)
            assert carrier.admits(value) is not False
            assert carrier.admits(again) is not False
            if carrier.elements() is not None or domain.coordinate_kinds(carrier):
                assert carrier.equal(value, again) is True
            rewritten = domain.write(carrier, again)
            assert domain.write(carrier, domain.read(carrier, rewritten)) == rewritten
