"""The `lemmalab` command. Each command imports what it needs when it runs, so that --help is quick."""

import gc
import io
import sys
from typing import Annotated

import typer

from lemmalab.commands import (
    browse as browse_commands,
    estimate as estimate_command,
    lean as lean_command,
    sample as sample_command,
    tactic as tactic_commands,
    verdicts as check_commands,
)
from lemmalab.statements.core.collector import collect_garbage_seldom
from lemmalab.statements.core.errors import InputError

app = typer.Typer(
    help="Find out whether a statement is true before proving it in Lean.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("run")(check_commands.run)
app.command("check")(check_commands.check)
# A formula may begin with a minus sign.
app.command("try", context_settings={"ignore_unknown_options": True})(check_commands.try_claim)
app.command("list")(browse_commands.list_milestones)
app.command("show")(browse_commands.show)
app.command("notions")(browse_commands.notions)
app.command("eval")(browse_commands.evaluate)
app.command("lean")(lean_command.lean)
app.command("tactic")(tactic_commands.tactic)
app.command("goal", hidden=True)(tactic_commands.goal)
app.command("blueprint")(lean_command.blueprint)
app.command("report")(check_commands.report)
app.command("estimate")(estimate_command.estimate)
app.command("sample")(sample_command.sample)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lemmalab {version('lemmalab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_garbage_seldom()
    # Lean text and mathematics must come out whole in any locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="lemmalab")
    except InputError as error:
        print(f"lemmalab: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        # Python's last collection would take a fifth of a second.
        gc.freeze()
