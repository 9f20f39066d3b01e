"""`lemmalab estimate`. Heavy imports wait inside the functions, so that `--help` stays quick."""

import json
import sys
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lemmalab.commands.options import Jobs, Json, Seed
from lemmalab.commands.progress import progress_bar
from lemmalab.statements.core.errors import InputError

if TYPE_CHECKING:
    from lemmalab.witnesses.simulation.estimator.results import Estimate


def estimate(
    model: Annotated[str, typer.Argument(help="A model file, in TOML or JSON.")],
    eps: Annotated[str, typer.Option(metavar="E", help="The root-mean-square error wanted.")] = "0.01",
    schedule: Annotated[
        str, typer.Option(metavar="tuned|theorem", help="Where the steps and horizons come from.")
    ] = "tuned",
    theorem: Annotated[
        str | None,
        typer.Option(metavar="2.1|2.2|2.3", help="Whose schedule. By default, the cheapest that applies."),
    ] = None,
    step: Annotated[str | None, typer.Option(metavar="G", help="Run one Euler average at this step.")] = None,
    horizon: Annotated[
        str | None, typer.Option(metavar="T", help="Its length. By default, what --eps needs.")
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="No preconditioning and no control variates.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Estimate the mean of f under the invariant law of a diffusion or a queue."""
    from lemmalab import estimation

    with progress_bar("Pilot runs", "Euler steps") as progress:
        result = estimation.estimate(
            model,
            eps=_number("--eps", eps),
            schedule=schedule,
            theorem=theorem,
            step=_number("--step", step),
            horizon=_number("--horizon", horizon),
            plain=plain,
            seed=seed,
            jobs=jobs,
            progress=progress,
            announce=lambda text: print(text, file=sys.stderr if as_json else sys.stdout, flush=True),
        )
    print(json.dumps(result.as_json(), allow_nan=False) if as_json else describe(result))


def _number(option: str, text: str | None) -> Any:
    """Exact, because a theorem's number of levels jumps at powers of 2."""
    if text is None:
        return None
    try:
        return Fraction(text if "/" in text else repr(float(text)))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{option}: expected a number such as 0.01, 1e-2 or 1/100, not {text!r}") from None


def describe(result: "Estimate") -> str:
    names = [
        name if len(name) <= 40 else f"{name[:39]}…"
        for name in (" ".join(name.split()) for name in result.names)
    ]
    width = max(map(len, names))
    lines = [
        f"{name:<{width}}  {_with_error(value, error)}"
        for name, value, error in zip(names, result.values, result.errors, strict=True)
    ]
    if result.modes:
        return "\n".join([*lines, "", *_modes(result)])
    meaning = "bias included" if result.biases else "WITHOUT the bias of the step"
    aids = {"preconditioned": result.preconditioned, "control variates": result.control_variates}
    lines += [
        "",
        f"Errors are root-mean-square, {meaning}.",
        f"Schedule: {', '.join([result.method, *(aid for aid, used in aids.items() if used)])}.",
        f"Cost: {result.steps:,} Euler steps, after {result.pilot_steps:,} in pilot runs and warm starts.",
        "",
        *([f"For {names[0]}:"] if len(names) > 1 else []),
        f"{'level':>5} {'step':>10} {'horizon':>10} {'mean':>13} {'variance':>10} {'cost':>10} {'weight':>6}",
    ]
    lines += [
        f"{row.level:>5} {row.step:>10.4g} {row.horizon:>10.3g} {row.mean:>13.6g} {row.variance:>10.2e} "
        f"{row.cost:>10.2e} {row.weight:>6g}"
        for row in result.levels
    ]
    return "\n".join(lines)


def _modes(result: "Estimate") -> list[str]:
    lines = [
        "Errors are root-mean-square.",
        "The chain does not cross between the target's modes, so they were weighed by importance sampling.",
        "",
        f"{'mass':>10}  centre",
    ]
    for mode in result.modes:
        shown = ", ".join(f"{coordinate:.4g}" for coordinate in mode.centre[:6])
        lines.append(f"{mode.mass:>10.4g}  ({shown}{', …' if len(mode.centre) > 6 else ''})")
    return lines


def _with_error(value: float, error: float) -> str:
    """The value down to the second digit of its error."""
    value_power, error_power = (int(f"{number:.1e}".partition("e")[2]) for number in (value, error))
    return f"{value:#.{min(max(value_power - error_power + 2, 1), 17)}g} ± {error:#.2g}"
