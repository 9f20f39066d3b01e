"""The arguments and options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class ArithmeticName(StrEnum):
    real = "real"
    lean = "lean"


Targets = Annotated[
    list[str] | None,
    typer.Argument(
        help="Milestone ids, collections, Python files, claims files or FILE:ID. None means the catalogue.",
        show_default=False,
    ),
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Cores to use; all by default.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
ArithmeticOption = Annotated[
    ArithmeticName, typer.Option(help="With lean, claims subtract and divide whole numbers as Lean does.")
]
