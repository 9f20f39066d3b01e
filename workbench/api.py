"""Work with one milestone from Python, in this process."""

import re
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmalab.inputs.files import table_of
from lemmalab.inputs.lean_targets import LeanOptions
from lemmalab.inputs.sources import catalogue_name
from lemmalab.inputs.targets import Target, resolve_one
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.statements.core.errors import reject_unknown_keys
from lemmalab.statements.papers.catalogue import collection
from lemmalab.statements.syntax.parsing import Arithmetic
from lemmalab.witnesses.domains.sizes import listed
from lemmalab.witnesses.domains.subject import Subject
from lemmalab.witnesses.evaluation.witness import Instance, Witness
from lemmalab.witnesses.papers.catalogue import witness_of
from lemmalab.witnesses.verdicts import replay
from lemmalab.witnesses.verdicts.results import Result
from lemmalab.witnesses.verdicts.settings import Settings

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def _subject(
    target: Milestone | Target | str,
    witness: Witness | None,
    arithmetic: Arithmetic = "real",
    witness_file: Path | str | None = None,
) -> Subject:
    """A variant of a catalogue milestone gets the catalogue's witness, after the one given."""
    own = [] if witness is None else [witness]
    if isinstance(target, str):
        target = resolve_one(target, arithmetic, LeanOptions(witness=witness_file))
    if isinstance(target, Target):
        return Subject(target.milestone, Witness(*own, target.source.witness()), target.collection.milestones)
    home = catalogue_name(target.lineage[-1])
    if home is None:
        return Subject(target, witness)
    return Subject(target, Witness(*own, witness_of(home)), collection(home).milestones)


def check(
    target: Milestone | str,
    witness: Witness | None = None,
    *,
    seed: int = 0,
    effort: float = 1.0,
    budget: float | None = None,
    repair: bool = False,
) -> Result:
    """Search for a counterexample and give a verdict, and with `repair` the edits that make it stand."""
    from lemmalab.witnesses.search import checking

    named = resolve_one(target) if isinstance(target, str) else None
    subject, settings = _subject(named or target, witness), Settings(seed, effort, budget)
    result = checking.check(subject, settings)
    if not repair:
        return result
    from lemmalab.running.repairing import syntax_of, with_repairs

    return with_repairs(subject, result, settings, syntax_of(named.source if named else None))


def evaluate(
    target: Milestone | str,
    instance: Instance | Path | str,
    witness: Witness | None = None,
    *,
    clause: str | None = None,
    seed: int = 0,
    arithmetic: Arithmetic = "real",
    witness_file: Path | str | None = None,
) -> replay.Evaluation:
    """Both sides of each clause on one instance, which is a file or a mapping with its keys."""
    subject = _subject(target, witness, arithmetic, witness_file)
    reject_unknown_keys(
        [] if clause is None else [clause], [known.label for known in subject.milestone.clauses], "clause"
    )
    with table_of(instance) as values:
        return replay.evaluate(subject, values, clause, seed)


def assert_holds(
    target: Milestone | str, witness: Witness | None = None, *, seed: int = 0, effort: float = 1.0
) -> None:
    """Fail, with the shrunk counterexample, unless the verdict is `supported`."""
    __tracebackhide__ = True
    result = check(target, witness, seed=seed, effort=effort)
    if result.verdict != "supported":
        clause = next(clause for clause in result.clauses if clause.verdict == result.verdict)
        message, found = (
            f"{result.id} is {result.verdict} in its clause {clause.label}",
            clause.counterexample,
        )
        if found is not None:
            message += " at " + ", ".join(f"{key} = {value}" for key, value in found.instance.items())
        if found is not None and found.lhs is not None and found.rhs is not None:
            message += f": lhs = {found.lhs.value}, rhs = {found.rhs.value}"
        raise AssertionError(message + (f" ({clause.note})" if clause.note else ""))


def instances(target: Milestone | str, witness: Witness | None = None) -> "SearchStrategy[dict[str, Any]]":
    """A Hypothesis strategy of instances that meet the hypotheses.

    Rational values are ints or Fractions, and lists are written out. Formulas and irrational values are text.
    """
    from lemmalab.witnesses.search.strategies import admissible_instances

    strategy = admissible_instances(_subject(target, witness))
    return strategy.map(lambda instance: {key: _with_fractions(value) for key, value in instance.items()})


def _with_fractions(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_fractions(entry) for entry in listed(value)]
    return Fraction(value) if isinstance(value, str) and re.fullmatch(r"-?\d+(/\d+)?", value) else value
