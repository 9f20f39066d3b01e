"""The commands that look at statements: list, show, notions and eval."""

import json
import sys
from contextlib import redirect_stdout
from enum import StrEnum
from typing import Annotated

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

Id = Annotated[str, typer.Argument(metavar="ID", help="A milestone id, or FILE:ID.")]


class Form(StrEnum):
    text = "text"
    latex = "latex"
    lean = "lean"


def list_milestones(
    targets: Targets = None, modules: Modules = None, all_theorems: AllTheorems = False, as_json: Json = False
) -> None:
    """List milestones."""
    from lemmalab.browsing import milestones
    from lemmalab.lean_bridge.printing.names import qualified, theorem_name

    rows = [
        {
            "id": milestone.id,
            "title": milestone.title,
            "expected": str(milestone.expected).lower(),
            "lean_name": qualified(theorem_name(milestone)),
            "depends_on": list(milestone.depends_on),
            "hypotheses": list(milestone.hypotheses),
            "clauses": [clause.label for clause in milestone.clauses],
            "variant_of": milestone.parent and milestone.parent.id,
            "reconstructed": milestone.reconstructed,
        }
        for milestone in milestones(*targets or [], modules=modules or (), all_theorems=all_theorems)
    ]
    if as_json:
        print(json.dumps(rows, indent=1))
        return
    width = max(len(str(row["id"])) for row in rows)
    for row in rows:
        print(f"{row['id']:<{width}}  {'false' if row['expected'] == 'false' else '':<5}  {row['title']}")


def show(
    name: Id,
    form: Annotated[Form, typer.Option("--as", help="How to print it.")] = Form.text,
    arithmetic: ArithmeticOption = ArithmeticName.real,
) -> None:
    """Print one statement."""
    from lemmalab import browsing

    print(browsing.show(browsing.milestone(name, arithmetic=arithmetic.value), form.value))


def notions() -> None:
    """List the Lean constants that have a meaning here, as Markdown."""
    from lemmalab import browsing

    print(browsing.notions())


def evaluate(
    name: Id,
    instance: Annotated[str, typer.Argument(help="A JSON or TOML file, or the text of a JSON object.")],
    clause: Annotated[str | None, typer.Option(metavar="LABEL", help="Only this clause.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    witness: WitnessFile = None,
    arithmetic: ArithmeticOption = ArithmeticName.real,
    as_json: Json = False,
) -> None:
    """Evaluate both sides of each clause on one instance."""
    from lemmalab import api
    from lemmalab.statements.core.errors import InputError, described

    with redirect_stdout(sys.stderr):
        try:
            evaluation = api.evaluate(
                name, instance, clause=clause, seed=seed, witness_file=witness, arithmetic=arithmetic.value
            )
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"an evaluator failed on the instance: {described(error)}") from None
    if as_json:
        print(evaluation.model_dump_json(indent=1))
    else:
        from lemmalab.commands.display import print_evaluation

        print_evaluation(evaluation)
