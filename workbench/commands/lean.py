"""The commands `lean` and `blueprint`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lemmalab.commands.options import (
    AllTheorems,
    ArithmeticName,
    ArithmeticOption,
    Jobs,
    Json,
    Modules,
    Seed,
    Targets,
    WitnessFile,
)

if TYPE_CHECKING:
    from lemmalab.disproofs import Disproof
    from lemmalab.inputs.targets import Target
    from lemmalab.lean_bridge.checking.comparison import Comparison
    from lemmalab.lean_bridge.checking.verification import Verified
    from lemmalab.skeletons import Skeletons


class LayoutName(StrEnum):
    lake = "lake"
    prove2me = "prove2me"


def _option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def lean(
    out: Annotated[Path, _option("The project's folder. What you wrote in it is kept.", metavar="DIR")],
    targets: Targets = None,
    modules: Modules = None,
    all_theorems: AllTheorems = False,
    witness: WitnessFile = None,
    layout: Annotated[LayoutName | None, _option("lake, unless the folder holds the other.")] = None,
    verify: Annotated[
        bool, _option("Have Lean elaborate each file, and store its status.", "--verify")
    ] = False,
    against: Annotated[
        list[Path] | None, _option("Have Lean compare the theorems of this file with ours.", metavar="FILE")
    ] = None,
    check: Annotated[
        bool | None,
        _option(
            "Search every target for a counterexample first, or none. By default: your own files, "
            "and false milestones that you name.",
            "--check/--no-check",
        ),
    ] = None,
    toolchain: Annotated[str | None, _option("Such as leanprover/lean4:v4.33.0.", metavar="NAME")] = None,
    mathlib: Annotated[str | None, _option("A tag or commit, or none for Lean alone.", metavar="REV")] = None,
    timeout: Annotated[float, typer.Option(min=1, metavar="SECONDS", help="For each run of Lean.")] = 600,
    arithmetic: ArithmeticOption = ArithmeticName.real,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Write Lean skeletons and disproofs, check them, or compare them with a reference."""
    from lemmalab import skeletons
    from lemmalab.commands.progress import progress_bar

    with progress_bar("Reading", "Checking") as progress:
        written = skeletons.lean(
            *targets or (),
            out=out,
            modules=modules or (),
            all_theorems=all_theorems,
            witness=witness,
            layout=layout.value if layout else None,
            verify=verify,
            against=against or (),
            check=check,
            toolchain=toolchain,
            mathlib=mathlib,
            timeout=timeout,
            arithmetic=arithmetic.value,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    for file, messages in written.rejected.items():
        typer.echo("\n".join([f"Not read: {file}", *messages]), err=True)
    for notice in written.project.notices:
        typer.echo(notice, err=True)
    print(json.dumps(_as_json(written), ensure_ascii=False) if as_json else "\n".join(_lines(written)))
    raise typer.Exit(written.exit_status)


def blueprint(
    out: Annotated[
        Path, _option("The Lean project, which gets blueprint/src. What you wrote is kept.", metavar="DIR")
    ],
    targets: Targets = None,
    arithmetic: ArithmeticOption = ArithmeticName.real,
) -> None:
    """Write leanblueprint sources."""
    from lemmalab import skeletons

    written = skeletons.blueprint(*targets or (), out=out, arithmetic=arithmetic.value)
    for notice in written.notices:
        typer.echo(notice, err=True)
    print(f"Blueprint: {written.sources}")


def _lines(written: "Skeletons") -> Iterator[str]:
    if written.project.milestones:
        yield from _lines_of_project(written)
    if written.read:
        yield from _lines_of_disproofs(written)


def _lines_of_disproofs(written: "Skeletons") -> Iterator[str]:
    files = [found.file for found in written.disproofs if found.file]
    read = f"{len(written.read)} theorem{'s' * (len(written.read) > 1)}"
    if files:
        place = files[0] if len(set(files)) == 1 else files[0].parent
        yield f"Read {read}, and wrote {len(files)} disproof{'s' * (len(files) > 1)}: {place}"
    else:
        yield f"Read {read}, and wrote no disproof"
    for found in written.disproofs:
        line, column = found.theorem.exported["position"]
        yield f"{found.theorem.path}:{line}:{column}: {found.theorem.exported['name']} {found.in_words}"
        yield from (indent(message, "    ") for message in found.messages)


def _lines_of_project(written: "Skeletons") -> Iterator[str]:
    project = written.project
    count, disproofs = len(project.milestones), len(project.disproofs)
    extra = f" and {disproofs} disproof{'s' * (disproofs > 1)}" if disproofs else ""
    place = project.folder / project.manifest.theorems[project.milestones[0].id].file
    yield f"Wrote {count} theorem{'s' * (count > 1)}{extra}: {place if count == 1 else project.folder}"
    column = max(len(milestone.id) for milestone in project.milestones)
    shown: set[str] = set()
    for found in written.verified:
        yield f"{found.id:{column}}  {_in_words(found)}"
        messages = [*found.status.messages, *(found.disproof.messages if found.disproof else ())]
        yield from (indent(message, "    ") for message in messages if message not in shown)
        shown.update(messages)
    for comparison in written.compared:
        yield f"{comparison.id:{column}}  {_comparison_in_words(comparison)}"
        details = [str(part) for part in (comparison.difference, *comparison.messages) if part]
        yield from (indent(detail, "    ") for detail in details)


def _in_words(found: "Verified") -> str:
    from lemmalab.lean_bridge.checking.verification import STANDARD_AXIOMS

    status, disproof = found.status, found.disproof
    words = {"unchecked": "not checked", "rejected": "rejected", "proved": "proved"}.get(status.state)
    if words is None and status.has_own_sorry:
        words = "stated, with sorry"
    elif words is None:
        words = f"stated: its proof rests on {', '.join(sorted(set(status.axioms) - STANDARD_AXIOMS))}"
    if disproof is None:
        return words
    if not found.is_disproved:
        return f"{words}; the disproof {'was not checked' if disproof.state == 'unchecked' else 'fell short'}"
    return f"{words}; the disproof went through" + ", given its imports" * (disproof.state != "proved")


def _comparison_in_words(comparison: "Comparison") -> str:
    return {
        "same": f"same type as {comparison.theorem}" + ", and in every universe" * comparison.more_general,
        "different": f"differs from {comparison.theorem}",
        "rejected": "not compared: Lean rejects a file",
        "unchecked": "not compared",
    }[comparison.outcome]


def _read_as_json(target: "Target", found: "Disproof | None") -> dict[str, Any]:
    assert target.lean is not None
    disproof = found and {
        "file": found.file and "/".join(found.file.parts[-2:]),
        "name": found.entry.attempt.name or None,
        "kind": "vacuous" if found.entry.is_vacuous else "false",
        "went_through": found.status and found.went_through,
        "withdrawn": found.is_withdrawn,
        "messages": found.messages,
        "status": found.status and found.status.model_dump(exclude={"edits"}),
    }
    place = {"id": target.milestone.id, "lean_name": target.lean.exported["name"], "file": target.lean.path}
    return place | {"digest": None, "status": None, "disproof": disproof}


def _as_json(written: "Skeletons") -> dict[str, Any]:
    project, by_id = written.project, {found.id: found for found in written.verified}
    theorems = []
    for milestone in project.milestones:
        entry, found = project.manifest.theorems[milestone.id], by_id.get(milestone.id)
        disproof = None
        if milestone.id in project.disproofs:
            disproof = {
                "file": project.disproofs[milestone.id][0],
                "went_through": found and found.is_disproved,
                "status": found and found.disproof and found.disproof.model_dump(exclude={"edits"}),
            }
        theorems.append(
            {
                "id": milestone.id,
                "lean_name": entry.name,
                "file": entry.file,
                "digest": entry.digest,
                "status": found and found.status.model_dump(exclude={"edits"}),
                "disproof": disproof,
            }
        )
    disproofs = {found.id: found for found in written.disproofs}
    theorems += [_read_as_json(target, disproofs.get(target.milestone.id)) for target in written.read]
    comparisons = [asdict(comparison) for comparison in written.compared]
    return {
        "out": str(project.folder),
        "theorems": theorems,
        "against": comparisons,
        "notices": project.notices,
        "rejected": [{"file": file, "messages": messages} for file, messages in written.rejected.items()],
    }
