"""The values of closed terms, and the verdicts of statements, with no witness."""

from lemmalab import Milestone, assume, check, evaluate
from lemmalab.statements.core.sorts import PROP
from lemmalab.witnesses.domains.domain import samples, write
from lemmalab.witnesses.grounding.compiler import evaluated
from lemmalab.witnesses.grounding.run import Run


def value_of(term, **bindings):
    """As an instance would write it."""
    run = Run()
    run.samples = samples
    with run.active():
        value = evaluated(term, bindings)
        return value if term.sort == PROP else write(evaluated(term.sort, bindings), value)


def verdict_of(*parts, effort=0.1):
    """Of the last part, given the others. A counterexample must replay."""
    *given, conclusion = parts
    given = [assume(f"h{place}", part) if part.sort == PROP else part for place, part in enumerate(given)]
    milestone = Milestone("trial", given=given, conclusion=conclusion)
    result = check(milestone, effort=effort)
    if result.verdict == "refuted":
        replay = evaluate(milestone, result.counterexample.instance)
        assert replay.admissible
        assert any(clause.holds is False for clause in replay.clauses)
    return result.verdict
