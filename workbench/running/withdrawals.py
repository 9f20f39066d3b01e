"""Findings that Lean has shown to be wrong. They are kept, so that a later check does not repeat them."""

import json
from contextlib import suppress
from pathlib import Path

from lemmalab.inputs.targets import Target
from lemmalab.running.cache import code_digest
from lemmalab.running.cache_root import cache_root
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import digest, write_file
from lemmalab.witnesses.verdicts.results import Result

_FINDINGS = ("refuted", "vacuous")


def withdrawn(result: Result, retraction: str) -> Result:
    retracted = {"verdict": "inconclusive", "counterexample": None}
    clauses = [
        clause.model_copy(update=retracted | {"note": retraction}) if clause.verdict in _FINDINGS else clause
        for clause in result.clauses
    ]
    notes = [retraction, *result.notes]
    return result.model_copy(update=retracted | {"clauses": clauses, "notes": notes, "repairs": []})


def remember(target: Target, result: Result, retraction: str) -> None:
    with suppress(InputError):
        write_file(_entry(target, result), retraction)


def unless_withdrawn(target: Target, result: Result) -> Result:
    if target.lean is None or result.verdict not in _FINDINGS:
        return result
    try:
        return withdrawn(result, _entry(target, result).read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return result


def _entry(target: Target, result: Result) -> Path:
    """By statement and counterexample, whichever seed or effort finds it and however the file is named."""
    assert target.lean is not None
    instance = json.dumps(result.counterexample and result.counterexample.instance, sort_keys=True)
    key = digest(code_digest(), target.lean.source.export, target.lean.variant, str(target.edit), instance)
    return cache_root() / "withdrawn" / f"{key}.txt"
