"""The command that adds the `lemmalab` tactic to a project, and the one that the tactic calls."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from lemmalab.running.spawning import ONE_THREAD


def tactic(
    project: Annotated[Path, typer.Argument(help="A folder of a Lake project.")] = Path(),
    library: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The lean_lib that gets the file; the first by default."),
    ] = None,
) -> None:
    """Add one Lean file to a project, which gives the tactic `lemmalab`."""
    from lemmalab.lean_bridge.reading.tactic import add_tactic

    file, module = add_tactic(project, library)
    print(f"Wrote {file}\nAdd `import {module}` to a file, and write `lemmalab` at any goal.")


def goal(budget: Annotated[float, typer.Option(min=0.001)] = 10) -> None:
    """Check the exported goal on the first line of standard input."""
    os.environ.update(ONE_THREAD)
    from lemmalab.commands.display import print_results
    from lemmalab.pipeline import check_goal

    checked = check_goal(sys.stdin.buffer.readline().decode(), budget)
    print_results(checked)
    raise typer.Exit(checked.exit_status)
