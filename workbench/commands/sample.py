"""`lemmalab sample`. Heavy imports wait inside the function, so that `--help` stays quick."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lemmalab.commands.options import Jobs, Json, Seed
from lemmalab.commands.progress import progress_bar
from lemmalab.statements.core.errors import InputError
from lemmalab.statements.core.files import replacing

if TYPE_CHECKING:
    from lemmalab.sampling import Sample
    from lemmalab.witnesses.papers.renyi.guarantees import Guarantee


def sample(
    model: Annotated[str, typer.Argument(help="A TOML or JSON file with f, eta, B, x0 and optionally xp.")],
    n: Annotated[int, typer.Option("-n", min=1, help="How many points to draw.")] = 1000,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.npy", help="Where to save them, as an array of n rows.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Draw from the clipped rejection sampler."""
    import numpy as np

    from lemmalab import sampling

    if out is not None and out.suffix != ".npy":
        raise InputError(f"--out: the name must end in .npy, but is {out}")
    with progress_bar("Points", "Points") as progress:
        result = sampling.sample(model, n, seed=seed, jobs=jobs, progress=progress)
    if out is not None:
        with replacing(out) as scratch, scratch.open("wb") as file:
            np.save(file, result.points)
    print(json.dumps({**result.as_json(), "out": out and str(out)}) if as_json else _described(result, out))


def _described(result: "Sample", out: Path | None) -> str:
    count, dimension = result.points.shape
    kept = f"saved in {out}" if out else "not saved (give --out FILE.npy)"
    rows = {
        "Acceptance rate": f"{result.acceptance_rate:<9.4g} theorem: at least {result.acceptance_bound}",
        "Queries a point": f"{result.queries_per_point:<9.4g} theorem: at most {result.queries_bound}",
        "Queries clipped": f"{100 * result.clipped_share:.3g}%",
        "Total variation": f"about {result.distance:.2g} from the ideal law",
        "Proposal": f"variance {result.proposal_variance:.4g}",
        "Rényi guarantee": _guarantee(result.renyi),
    }
    lines = [f"{name:<18}{text}" for name, text in rows.items()]
    return "\n".join(
        [f"{count:,} points in dimension {dimension}, in {result.seconds:.2g} s, {kept}.", *lines]
    )


def _guarantee(guarantee: "Guarantee | None") -> str:
    if guarantee is None:
        return "not asked for (give the order ell, and beta if you know it)"
    if guarantee.holds:
        return (
            f"divergence of order {guarantee.order} from the ideal law at most {guarantee.divergence}, "
            f"both ways (ε = {guarantee.epsilon})"
        )
    reasons = {"fails": guarantee.failed_hypotheses, "is not established": guarantee.unestablished_hypotheses}
    return "none: " + "; ".join(
        f"the hypothesis {name} {why}" for why, names in reasons.items() for name in names
    )
