"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class ArithmeticName(StrEnum):
    real = "real"
    lean = "lean"


Targets = Annotated[
    list[str] | None,
    typer.Argument(
        help="Lean files or folders, milestone ids, collections, Python files, claims files or FILE:ID. "
        "None means the catalogue.",
        show_default=False,
    ),
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Cores to use; all by default.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
ArithmeticOption = Annotated[
    ArithmeticName, typer.Option(help="With lean, claims subtract and divide whole numbers as Lean does.")
]
Modules = Annotated[
    list[str] | None,
    typer.Option(
        "--module", metavar="NAME", help="A compiled Lean module. Repeat for more.", show_default=False
    ),
]
AllTheorems = Annotated[bool, typer.Option("--all", help="Take the Lean theorems that have no sorry too.")]
WitnessFile = Annotated[
    Path | None, typer.Option(metavar="FILE.py", help="Rules and families for Lean definitions, by name.")
]
