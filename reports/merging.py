"""Put a run's results together with those that earlier runs left in the same folder."""

from collections.abc import Callable

from lemmalab.reports.record import Run, Statement
from lemmalab.witnesses.verdicts.results import Result


def checked_in(run: Run) -> list[tuple[Statement, Result]]:
    """The bare output of `check` may have no statements."""
    blank = [Statement(id=result.id, target=result.id) for result in run.results[len(run.statements) :]]
    return list(zip([*run.statements, *blank], run.results, strict=False))


def merged(earlier: Run, run: Run, is_redone: Callable[[Statement], bool]) -> Run:
    """The earlier results keep their places, so that their pages keep their names."""
    new = {result.id: (statement, result) for statement, result in checked_in(run)}
    entries, has_kept = [], False
    for statement, result in checked_in(earlier):
        if not is_redone(statement):
            origin = {
                "command": statement.command or earlier.command,
                "arithmetic": statement.arithmetic or earlier.arithmetic,
            }
            entries.append((statement.model_copy(update=origin), result))
            has_kept = True
        elif result.id in new:
            entries.append(new.pop(result.id))
    if not has_kept:
        return run
    entries += new.values()
    statements = [statement for statement, _ in entries]
    known = {s.id: s for part in (earlier, run) for s in part.statements}
    checked = {statement.id for statement in statements}
    for statement in statements:
        if statement.parent in known and statement.parent not in checked:
            checked.add(statement.parent)
            statements.append(known[statement.parent])
    definitions = earlier.definitions | run.definitions
    return run.model_copy(
        update={
            "results": [result for _, result in entries],
            "statements": statements,
            "collections": list({c.name: c for c in (*earlier.collections, *run.collections)}.values()),
            "definitions": {k: definitions[k] for s in statements for k in s.definitions if k in definitions},
        }
    )
