"""Admissible points that a supported claim must also be tried on, for its result to say the right thing.

They are where the claim is undefined on paper, and where a hypothesis that a variant dropped fails.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lemmalab.statements.claims.clauses import Obligation
from lemmalab.statements.core.errors import InputError
from lemmalab.witnesses.evaluation.trial import Trial
from lemmalab.witnesses.evaluation.witness import Instance
from lemmalab.witnesses.search.scalar.chart import Chart
from lemmalab.witnesses.search.scalar.counterexamples import Finding, Search
from lemmalab.witnesses.symbolic.nodes import Node, apply, conjunction, negation, steps
from lemmalab.witnesses.symbolic.subdivision import is_shown
from lemmalab.witnesses.symbolic.translation import NotScalar, Problem, node_of
from lemmalab.witnesses.verdicts.dropped import breaks
from lemmalab.witnesses.verdicts.evidence import junk_relied_on
from lemmalab.witnesses.verdicts.inquiry import Inquiry

# These points only add a remark, so they get a small share of the effort and few boxes of subdivision.
_EFFORT, _BOXES = 0.2, 50


def visit_edges(inquiry: Inquiry, obligation: Obligation, problem: Problem, effort: float) -> None:
    def look(conditions: list[Node], is_wanted: Callable[[Trial], bool]) -> None:
        """For an instance that breaks one of the conditions."""

        def confirm(instance: Instance, _: Chart) -> Finding:
            with suppress(InputError):
                trial = inquiry.subject.trial(instance, obligation, inquiry.next_effort())
                if trial.is_decided and not trial.sampled and is_wanted(trial):
                    inquiry.tally(trial)
                    return Finding.CLEAN
            return Finding.NOTHING

        claim = conjunction(conditions)
        if claim.free <= {unknown.name for unknown in problem.variables} and not is_shown(
            problem.condition, claim, _BOXES
        ):
            generator = np.random.default_rng([inquiry.settings.seed % 2**64, inquiry.stream])
            search = Search(replace(problem, claim=claim), confirm, generator, lambda: inquiry.out_of_time)
            search.glance(effort * _EFFORT)
            search.deepen(effort * _EFFORT / 2)

    evidence = inquiry.evidence[obligation]
    if evidence.held_by_junk is None and (defined := list(_definedness(problem.claim))):
        look(defined, lambda trial: bool(junk_relied_on(trial)))
    if inquiry.dropped and not (inquiry.broke_dropped or evidence.proof):
        with suppress(NotScalar):
            look(list(map(node_of, inquiry.dropped)), lambda t: breaks(inquiry.subject, inquiry.dropped, t))


def _definedness(claim: Node) -> Iterator[Node]:
    """The conditions under which its partial operations are defined on paper."""
    for node in steps(claim):
        if not node.free or not node.args:
            continue
        first, last = node.args[0], node.args[-1]
        if node.op == "div" and last.free:
            yield apply("ne", last, 0)
        elif node.op == "log":
            yield apply("lt", 0, first)
        elif node.op == "sqrt" or (node.op == "pow" and not last.whole):
            yield apply("le", 0, first)
        elif node.op == "asin":
            yield apply("le", apply("abs", first), 1)
        if node.op == "pow" and last.kind != "nat":
            yield negation(apply("and", apply("eq", first, 0), apply("lt", last, 0)))
