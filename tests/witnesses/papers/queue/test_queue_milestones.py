from fractions import Fraction

import pytest
from checks import (
    assert_case_agrees,
    assert_tightened_bound_fails,
    assert_verdict_is_right,
    case_id,
    cases,
    checked,
    subject,
)

from lemmalab.statements.core.arithmetic import real
from lemmalab.statements.mathlib.functions import exp, sqrt
from lemmalab.statements.papers.queue import chain, lyapunov, stein
from lemmalab.statements.papers.queue.collection import COLLECTION
from lemmalab.statements.papers.queue.model import x
from lemmalab.statements.papers.queue.processes import eta
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.search.checking import check
from lemmalab.witnesses.verdicts.settings import Settings

REQUIRED = {name: truth == "true" for name, truth in cases("verdicts").items() if name.startswith("queue.")}
EFFORT = 0.25
# A threshold on η absorbs a smaller constant, and 0 has no smaller multiple: these are tightened by hand.
BY_HAND = [
    ("queue.lemma_a_4", "contraction"),
    ("queue.lemma_a_4", "drift"),
    ("queue.lyapunov_a4_a7", "nonneg"),
    ("queue.lemma_a_2", "irreducible"),
]
COMPARISONS = [
    (milestone.id, clause.label)
    for milestone in COLLECTION.milestones
    for clause in milestone.clauses
    if milestone.parent is None and clause.main.is_comparison
]


@pytest.fixture(autouse=True)
def without_plots(monkeypatch):
    monkeypatch.setattr(subject("queue.theorem_1_2_i").witness, "sweeps", [])


def verdict(milestone):
    witness = subject("queue.lemma_a_2").witness
    return check(Subject(milestone, witness, COLLECTION.milestones), Settings(effort=EFFORT)).verdict


@pytest.mark.parametrize("case", cases("queue"), ids=case_id)
def test_a_reference_case_agrees(case):
    assert_case_agrees(case)


@pytest.mark.parametrize("name", REQUIRED)
def test_the_verdict_is_right(name):
    assert subject(name).milestone.expected == REQUIRED[name]
    assert_verdict_is_right(name, effort=EFFORT if REQUIRED[name] else 0.5)


@pytest.mark.parametrize(
    "variant", [m for m in COLLECTION.milestones if m.id not in REQUIRED], ids=lambda m: m.id
)
def test_a_further_false_variant_is_caught(variant):
    assert verdict(variant) in ("refuted", "suspect")


@pytest.mark.parametrize(("name", "label"), COMPARISONS)
def test_every_comparison_is_witnessed_and_fails_once_tightened(name, label):
    assert (
        next(clause for clause in checked(name, effort=EFFORT).clauses if clause.label == label).grade
        != "none"
    )
    if (name, label) not in BY_HAND:
        assert_tightened_bound_fails(name, label, effort=EFFORT)


@pytest.mark.parametrize(
    ("milestone", "old", "new"),
    [
        (
            chain.chain_drift,
            chain.chain_drift.clause("contraction").claim,
            lambda _: exp(-lyapunov.c1 * eta) + sqrt(eta) < 1,
        ),
        (chain.chain_drift, lyapunov.cl / lyapunov.c1, lambda old: old * Fraction(9, 10)),
        (stein.theorem, (1 - stein.varsigma) / 2, lambda _: real(3) / 2),
        (chain.one_step_error, 3 * lyapunov.ell, lambda _: 4 * lyapunov.ell),
        (lyapunov.existence, 0 <= lyapunov.V(x), lambda old: 2 <= old.children[1]),
        (chain.smoothing, chain.reaches_ball, lambda _: real(1) / 100 < chain.chance_of_ball),
    ],
    ids=[
        "faster contraction",
        "smaller offset",
        "order 3/2",
        "local order 2",
        "V at least 2",
        "likely balls",
    ],
)
def test_a_sharper_statement_is_caught(milestone, old, new):
    sharper = milestone.variant("sharper", replacing={old: new(old)})
    assert verdict(sharper) in ("refuted", "suspect")


def test_the_fitted_order_is_twice_the_theorems(monkeypatch):
    monkeypatch.undo()
    plots = check(subject("queue.theorem_1_2_i"), Settings(effort=0.1)).plots
    assert len(plots) == 3
    for order in (plot.order for plot in plots):
        assert order.fitted == pytest.approx(1, abs=0.15)
        assert order.claimed == pytest.approx(0.5, abs=0.01)
