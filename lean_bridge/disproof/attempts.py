"""One theorem's disproof: its negation at the counterexample, or `False` from its hypotheses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Literal, NamedTuple

from lemmalab.lean_bridge.disproof.instantiating import CONCLUSION, Instantiation
from lemmalab.lean_bridge.disproof.oracle import Instance
from lemmalab.lean_bridge.disproof.proofs import SORRY, Proof
from lemmalab.lean_bridge.disproof.prover import Goal, Outcome, Refused, Stopped
from lemmalab.lean_bridge.disproof.searching import Search
from lemmalab.lean_bridge.disproof.values.writing import Unwritable
from lemmalab.lean_bridge.printing.names import docstring
from lemmalab.lean_bridge.project.findings import equations_of
from lemmalab.lean_bridge.reading.theorems import Reading

_GOAL = 40_000
"""Heartbeats for each hypothesis and for the conclusion. After a failure, `_AFTER_FAILURE`."""
_AFTER_FAILURE = 6_000
_USUAL_LIMIT = 200_000


class Claim(NamedTuple):
    """A theorem that was found false at `instance`, or with none, vacuous."""

    name: str
    reading: Reading
    instance: Instance | None


@dataclass(frozen=True)
class Attempt:
    outcome: Literal["complete", "incomplete", "wrong", "none"]
    """`wrong` means that Lean showed the counterexample to be none."""
    name: str = ""
    text: str = ""
    """The declaration, where there is one."""
    messages: Sequence[str] = ()
    definitions: str = ""
    """Those of its values, with which the text starts."""


def attempt(claim: Claim, search: Search, *, has_neighbours: bool) -> Attempt:
    """An error would cost the neighbours in its file their check, so then Lean first reads it as a whole."""
    found = _searched(claim, search)
    if has_neighbours and found.text and search.prover.is_running:
        try:
            search.prover.declare(found.text.removeprefix(found.definitions))
        except Refused as error:
            return Attempt("none", messages=[f"Lean rejects the proof as it was written: {error}"])
    return found


def _searched(claim: Claim, search: Search) -> Attempt:
    signature, goal = search.prover.start(claim.name, is_vacuous=claim.instance is None)
    if claim.instance is None:
        if (proof := search.proof(goal, _GOAL)) is None:
            return Attempt("none", messages=["no tactic found the contradiction in its hypotheses"])
        return _declared(signature, f"The hypotheses of `{claim.name}` contradict each other.", proof)
    search.hints = claim.instance
    values = ", ".join(equations_of(claim.instance))
    summary = f"`{claim.name}` is false{' at ' * bool(values)}{values}."
    try:
        steps = Instantiation(claim.reading, search.values(claim.instance), _name_in(signature))
        found = _at_counterexample(claim, steps, summary, search)
    except (Unwritable, Refused) as error:
        found = _declared(signature, summary, Proof(SORRY), [str(error)])
    with suppress(Stopped):
        if found.outcome == "incomplete" and (other := search.elsewhere(goal, claim.reading, _GOAL // 3)):
            return _declared(signature, f"`{claim.name}` is false.", other)
    return found


def _at_counterexample(claim: Claim, steps: Instantiation, summary: str, search: Search) -> Attempt:
    if steps.declarations:
        search.prover.declare(steps.declarations)
    signature, goal = search.prover.start(claim.name, is_vacuous=False)
    tactic = steps.tactic
    outcome = search.run(goal, tactic) if steps.terms else Outcome([goal], 0)
    if outcome.goals is None and "Decidable" in outcome.error:
        tactic = tactic.replace("inferInstance", "(open Classical in inferInstance)")
        outcome = search.run(goal, tactic)
    if outcome.goals is None:
        raise Unwritable(f"Lean does not accept the counterexample as terms: {outcome.error}")
    proofs: list[Proof] = []
    messages: list[str] = []
    for part in outcome.goals:
        proof = search.proof(part, _AFTER_FAILURE if messages else _GOAL)
        if proof is None and steps.is_faithful and part.is_closed and (objection := _objection(part, search)):
            return Attempt("wrong", messages=[objection])
        proofs.append(proof or Proof(SORRY))
        messages += [] if proof else [f"left to prove: {part.text}"]
    labels = [part.tag if part.tag in (*steps.labels, CONCLUSION) else "" for part in outcome.goals]
    whole = Proof(tactic, proofs, outcome.heartbeats, labels) if steps.terms else proofs[0]
    found = _declared(signature, summary, whole, messages)
    return replace(
        found, text=f"{steps.declarations}\n\n{found.text}".lstrip(), definitions=steps.declarations
    )


def _name_in(signature: str) -> str:
    return signature.split(" :")[0].split(".{")[0]


def _objection(goal: Goal, search: Search) -> str:
    """Lean's proof that something which the counterexample needs is false, if one is found."""
    opposite = search.prover.opposite(goal)
    # The evaluator is what is in doubt, so it must not rule a way out.
    proof = replace(search, is_trusting=False).proof(opposite, _AFTER_FAILURE)
    return f"Lean proves {opposite.text} by\n{indent(proof.text(), '  ')}" if proof else ""


def _declared(signature: str, summary: str, proof: Proof, messages: Sequence[str] = ()) -> Attempt:
    needed = 2 * sum(step.heartbeats for step in proof.steps())
    limit = [f"set_option maxHeartbeats {round(needed, -5) + _USUAL_LIMIT} in"] * (needed > _USUAL_LIMIT)
    lines = [*limit, docstring(summary), f"theorem {signature} := by", indent(proof.text(), "  ")]
    name = _name_in(signature)
    if proof.is_complete:
        return Attempt("complete", name, "\n".join(lines))
    return Attempt("incomplete", name, "\n".join(lines), messages)
