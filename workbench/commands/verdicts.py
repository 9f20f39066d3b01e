"""The commands that give verdicts: run, check and try, and report, which shows stored ones."""

import inspect
from contextlib import nullcontext
from pathlib import Path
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
from lemmalab.commands.progress import progress_bar
from lemmalab.running.spawning import head_start

if TYPE_CHECKING:
    from lemmalab.pipeline import Checked

Budget = Annotated[
    float | None, typer.Option(min=0.001, metavar="SECONDS", help="Cap the time per milestone.")
]
EffortOption = Annotated[
    float, typer.Option("--effort", min=0.01, max=1000, help="Multiply the counted work.")
]
Ablate = Annotated[bool, typer.Option("--ablate", help="Also check each statement without each hypothesis.")]
RepairOption = Annotated[
    bool | None,
    typer.Option("--repair/--no-repair", help="Suggest repairs for false statements, as run does."),
]


def run(
    targets: Targets = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write.")] = Path("lemmalab-out"),
    seed: Seed = 0,
    effort: EffortOption = 1.0,
    budget: Budget = None,
    timeout: Annotated[
        float | None,
        typer.Option(min=0.1, metavar="SECONDS", help="Give a milestone up as inconclusive after this long."),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor write cached results.")
    ] = False,
    constants: Annotated[
        bool, typer.Option("--constants", help="Only the constants' properties and the arithmetic clauses.")
    ] = False,
    ablate: Ablate = False,
    repair: RepairOption = None,
    arithmetic: ArithmeticOption = ArithmeticName.real,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    modules: Modules = None,
    all_theorems: AllTheorems = False,
    witness: WitnessFile = None,
    lean_timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="Give a Lean file up after this long.")
    ] = 120,
    as_json: Json = False,
) -> None:
    """Check, then write results.json, the Lean skeletons and the report."""
    with nullcontext() if scheduler else head_start(), progress_bar("Checking", "Checking") as progress:
        from lemmalab import pipeline

        checked = pipeline.run(
            *targets or [],
            out=out,
            seed=seed,
            effort=effort,
            budget=budget,
            timeout=timeout,
            cache=not no_cache,
            constants=constants,
            ablate=ablate,
            repair=repair,
            arithmetic=arithmetic.value,
            jobs=jobs,
            scheduler=scheduler,
            modules=modules or (),
            all_theorems=all_theorems,
            witness=witness,
            lean_timeout=lean_timeout,
            progress=progress,
        )
    _finish(checked, as_json)


def check(**options: Any) -> None:
    """Sample, search for counterexamples and give verdicts."""
    run(out=None, **options)


# Typer reads a command's options from its signature, and `check` has those of `run` but for --out.
check.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [option for name, option in inspect.signature(run).parameters.items() if name != "out"]
)


def try_claim(
    formula: Annotated[str, typer.Argument(help='The claim, such as "log(1 + x) <= x".')],
    given: Annotated[
        list[str] | None, typer.Option(metavar="FORMULA", help="A hypothesis. Repeat for more.")
    ] = None,
    nat: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A variable in ℕ.")] = None,
    integer: Annotated[
        list[str] | None, typer.Option("--int", metavar="NAME", help="A variable in ℤ.")
    ] = None,
    real: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A real variable with a name such as E or pi.")
    ] = None,
    seed: Seed = 0,
    effort: EffortOption = 1.0,
    budget: Budget = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", hidden=True)] = False,
    ablate: Ablate = False,
    repair: RepairOption = None,
    arithmetic: ArithmeticOption = ArithmeticName.real,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Check one claim about numbers. Variables are real unless declared."""
    from lemmalab.commands.display import print_reading
    from lemmalab.inputs.claims import claim_of
    from lemmalab.pipeline import try_one
    from lemmalab.witnesses.verdicts.settings import Settings

    naturals, integers, reals = (
        " ".join(names or []).replace(",", " ").split() for names in (nat, integer, real)
    )
    claim = claim_of(formula, given or [], naturals, integers, arithmetic.value, real=reals)
    print_reading(claim.milestone(), to_error=as_json)
    settings = Settings(seed, effort, budget)
    _finish(try_one(claim, settings, ablate=ablate, repair=bool(repair), reals=reals), as_json)


def report(
    results: Annotated[Path, typer.Argument(help="A results.json, or the output of check --json.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The site's folder.")],
) -> None:
    """Build the HTML report from stored results."""
    from lemmalab import reporting

    print(reporting.report(results, out=out))


def _finish(checked: "Checked", as_json: bool) -> None:
    from lemmalab.commands import display

    if as_json:
        print(checked.record.model_dump_json())
        display.announce(checked)
    else:
        display.print_results(checked)
    raise typer.Exit(checked.exit_status)
