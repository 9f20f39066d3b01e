"""The results in the folder of `run`: a run adds its own, keeps the others, and marks those out of date."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from lemmalab.inputs.targets import Target, find
from lemmalab.lean_bridge.project.statuses import stored_states
from lemmalab.reports.merging import checked_in, merged
from lemmalab.reports.record import Run, Statement, load_run
from lemmalab.running.cache import code_digest, statement_digest
from lemmalab.running.reads import Reads, state_of
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import replacing, write_file

RESULTS = "results.json"
_BASES = ".lemmalab-inputs.json"
"""Apart from the results, which are the same on every machine and hold none of its paths."""
_OUR_START = b'{"format":1,"seed":'


class Basis(BaseModel):
    """What a stored result was computed from."""

    code: str
    statement: str
    file: str
    file_state: str
    has_witness: bool
    reads: Reads = Reads()


def bases_of(targets: Sequence[Target]) -> list[Basis]:
    """To be taken before the search, during which a file may be edited."""
    paths = {target.file: str(Path(target.file).resolve()) for target in targets if target.file}
    states = {file: state_of("file", path) for file, path in paths.items()}
    return [
        Basis(
            code=code_digest(),
            statement=statement_digest(target.milestone),
            file=paths.get(target.file, ""),
            file_state=states.get(target.file, ""),
            has_witness=_has_witness(target),
        )
        for target in targets
    ]


def _has_witness(target: Target) -> bool:
    """Whether code in its file bears on the result, so that any edit of the file may change that."""
    if not target.file:
        return False
    parts = dict(vars(target.source.witness()))
    return any(vars(parts.pop("tables")).values()) or any(parts.values())


def earlier_run(out: Path) -> Run | None:
    """A file of ours that was cut short is set aside. Anything else that cannot be read is refused."""
    path = out / RESULTS
    if not path.exists():
        return None
    try:
        return load_run(path)
    except InputError as error:
        with suppress(OSError):
            contents = path.read_bytes()
            if _OUR_START.startswith(contents[: len(_OUR_START)]):
                with replacing(path.with_suffix(".damaged.json")) as aside:
                    path.replace(aside)
                return None
        raise InputError(f"{error}. It is left as it is: move it, or choose another --out") from None


def store(out: Path, run: Run, targets: Sequence[Target], bases: Sequence[Basis]) -> Run:
    """Write results.json, and return its contents. The caller holds the folder's lock."""
    earlier, stored = earlier_run(out), _stored_bases(out)
    current = {target.milestone.id: (target, basis) for target, basis in zip(targets, bases, strict=True)}

    def is_redone(statement: Statement) -> bool:
        """Two files may use one id, and one file may be named in several ways or have moved."""
        if statement.id not in current:
            return False
        (target, basis), old = current[statement.id], stored.get(statement.target)
        file = old.file if old else statement.target.removesuffix(statement.id).removesuffix(":")
        is_same_file = file and (not Path(file).exists() or str(Path(file).resolve()) == basis.file)
        return statement.target == target.text or bool(is_same_file)

    whole = run if earlier is None else merged(earlier, run, is_redone)
    fresh = {target.text: basis for target, basis in current.values()}
    kept = [statement for statement, _ in checked_in(whole) if statement.target not in fresh]
    loaded = {basis.file: target for target, basis in current.values()}
    digests = {statement.id: statement.lean_digest for statement in (*kept, *run.statements)}
    states = stored_states(out / "lean", digests) if kept else {}
    for statement in kept:
        statement.out_of_date = _why_out_of_date(statement.id, stored.get(statement.target), loaded)
        is_shadowed = digests[statement.id] != statement.lean_digest
        statement.lean_status = "unchecked" if is_shadowed else states.get(statement.id, "unchecked")
    fresh |= {s.target: stored[s.target] for s in kept if s.target in stored}
    write_file(out / RESULTS, whole.model_dump_json() + "\n")
    write_file(out / _BASES, json.dumps({target: basis.model_dump() for target, basis in fresh.items()}))
    return whole


def _stored_bases(out: Path) -> dict[str, Basis]:
    """By target. Without them, every earlier result counts as out of date."""
    try:
        return TypeAdapter(dict[str, Basis]).validate_python(json.loads((out / _BASES).read_bytes()))
    except (OSError, ValueError):
        return {}


def _why_out_of_date(id: str, basis: Basis | None, loaded: Mapping[str, Target]) -> str:
    """`loaded` has a target of each file that this run has read. No other file is run just to find out."""
    if basis is None or basis.code != code_digest():
        return "It was checked with another version of lemmalab or its libraries."
    if not basis.file:
        return ""
    name, state = Path(basis.file).name, state_of("file", basis.file)
    if state == "absent":
        return f"{name} has been moved or deleted since it was checked."
    if (sibling := loaded.get(basis.file)) is not None:
        try:
            milestone = find(sibling.collection.milestones, id)
        except InputError:
            milestone = None
        if milestone is None and state != basis.file_state:
            return f"{name} no longer has this statement."
        if milestone is not None and statement_digest(milestone) != basis.statement:
            return f"Its statement in {name} has changed since it was checked."
        if not (basis.has_witness or _has_witness(sibling)):
            basis.file_state = state
    changed = basis.file if state != basis.file_state else next(basis.reads.changed("file", "listing"), "")
    return changed and f"{Path(changed).name} has changed since it was checked."
