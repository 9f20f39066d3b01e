"""Results for a person at a terminal. Users' text is printed as it is, never as markup."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from lemmalab.inputs.targets import Target
from lemmalab.pipeline import Checked, is_surprise
from lemmalab.reports.numbers import known_digits
from lemmalab.reports.replay import replay_command
from lemmalab.statements.claims.milestone import Milestone
from lemmalab.witnesses.verdicts.results import Ablation, ClauseResult, Counterexample, Measured, Result

if TYPE_CHECKING:
    from lemmalab.witnesses.verdicts.replay import Evaluation

_COLOURS = {
    "refuted": "red",
    "suspect": "magenta",
    "supported": "cyan",
    "vacuous": "yellow",
    "inconclusive": "yellow",
}
_LONGEST_LINE = 400
_DETAILED_UP_TO = 8
_LONGEST_VALUE = 160
_DIGITS = 6
_MOST_UNKNOWN = 20


def print_reading(claim: Milestone, *, to_error: bool) -> None:
    """A claim as it was read, so that a slip in typing it is seen before its verdict is believed."""
    variables = ", ".join(f"{name} ∈ {variable.sort}" for name, variable in claim.variables.items())
    lines = [f"{'read as':<12} {claim.conclusion}", *([f"  for {variables}"] if variables else [])]
    lines += [f"  given {name}: {hypothesis}" for name, hypothesis in claim.hypotheses.items()]
    typer.echo("\n".join(lines), err=to_error)


def print_results(checked: Checked) -> None:
    """Every clause for a few milestones. For many, a line each, and clauses only for surprises."""
    for target, result in zip(checked.targets, checked.results, strict=True):
        surprising = is_surprise(target, result) or result.is_open
        remark = "" if target.milestone.expected else ", declared false"
        plural = "s" * (result.instances != 1)
        verdict = typer.style(f"{result.verdict:<12}", fg=_COLOURS[result.verdict], bold=surprising)
        name = result.id
        if (lean := result.lean) is not None:
            verdict, name = (
                f"{lean.file}:{lean.line}:{lean.column}: {verdict}",
                name.removeprefix(f"{target.file}:"),
            )
        typer.echo(f"{verdict} {name}  ({result.instances} instance{plural}{remark})")
        if surprising or len(checked.results) <= _DETAILED_UP_TO:
            _echo_lines(_details(target, result), indent=2)
        _echo_lines(_repairs(result), indent=2)
        _echo_lines((line for ablation in result.ablations for line in _ablation(target, ablation)), indent=2)
    if len(checked.results) > 1:
        counts: Counter[str] = Counter(result.verdict for result in checked.results)
        surprises = sum(map(is_surprise, checked.targets, checked.results))
        typer.echo(
            "\n" + ", ".join(f"{counts[v]} {v}" for v in _COLOURS if counts[v]) + f"; {surprises} unexpected"
        )
    _print_unknown(checked)
    announce(checked, to_error=False)


def _print_unknown(checked: Checked) -> None:
    """The Lean constants that left the most theorems open."""
    blocked = (result.lean for result in checked.results if result.lean and result.verdict == "inconclusive")
    counts = Counter(name for lean in blocked for name in lean.unknown)
    if counts and len(checked.results) > 1:
        ranked = ", ".join(f"{name} ({count})" for name, count in counts.most_common(_MOST_UNKNOWN))
        typer.echo(f"No meaning here, by the theorems left inconclusive: {ranked}")


def announce(checked: Checked, *, to_error: bool = True) -> None:
    """Refuted published theorems, even expected ones, and what was written."""
    for target, result in zip(checked.targets, checked.results, strict=True):
        milestone, found = target.milestone, result.counterexample
        is_published_form = result.id.endswith(".published")
        if found is not None and milestone.source and (milestone.parent is None or is_published_form):
            typer.secho(
                f"\nFALSE AS PUBLISHED: {result.id}, clause {found.clause}", fg="red", bold=True, err=to_error
            )
            repaired = result.id.removesuffix(".published") if is_published_form else f"{result.id}.corrected"
            repair = next((m.id for m in target.collection.milestones if m.id == repaired), None)
            lines = [
                milestone.source,
                *_counterexample(target, found),
                *([f"repair: {repair}"] if repair else []),
            ]
            typer.echo("\n".join(f"  {line}" for line in lines), err=to_error)
    for file in checked.rejected:
        typer.echo("\n".join([f"\nNot read: {file.file}", *file.messages]), err=to_error)
    if checked.messages:
        typer.echo("\n" + "\n".join(checked.messages), err=to_error)


def _echo_lines(lines: Iterator[str], indent: int) -> None:
    for line in lines:
        typer.echo(" " * indent + line)


def _details(target: Target, result: Result) -> Iterator[str]:
    for clause in result.clauses:
        yield from _clause(target, result, clause)
    is_repeated = any(clause.note == result.searched for clause in result.clauses)
    if result.verdict == "supported" and result.searched and not is_repeated:
        yield f"searched: {result.searched}"
    yield from (note for note in result.notes if all(note != clause.note for clause in result.clauses))
    if result.lean and result.lean.unknown:
        yield f"no meaning here: {', '.join(result.lean.unknown)}"
    for plot in result.plots:
        if plot.order is not None:
            claimed = "" if plot.order.claimed is None else f"; the bound has {plot.order.claimed:g}"
            slope = f"{plot.order.fitted:.5g} ± {plot.order.margin:.2g}"
            yield f"order of {plot.clause} in {plot.key}: {slope}{claimed}"


def _repairs(result: Result) -> Iterator[str]:
    for repair in result.repairs:
        yield f"repair: {repair.change}"
        lines = repair.statement.splitlines()
        is_readable = max(map(len, lines), default=0) <= _LONGEST_LINE
        yield from (f"  {line}" for line in lines) if is_readable else ["  (--json has the whole statement)"]


def _clause(target: Target, result: Result, clause: ClauseResult) -> Iterator[str]:
    if clause.grade == "none":
        is_unwitnessed = clause.is_unwitnessed and result.complete
        yield f"{clause.label}: {'not witnessed' if is_unwitnessed else clause.verdict}: {clause.note}"
        return
    yield f"{clause.label}: {clause.verdict} ({clause.shown_grade})" + (
        f": {clause.note}" if clause.note else ""
    )
    if clause.counterexample is not None:
        yield from (f"  {line}" for line in _counterexample(target, clause.counterexample))
    elif clause.constant is not None and clause.verdict != "inconclusive":
        constant = clause.constant
        least = _with_error(constant.least.value, constant.least.error)
        scope = " on this instance" if constant.depends_on else ""
        yield f"  needs {constant.name} ≥ {least}{scope}, at {_instance(constant.instance)}"
    elif clause.telling_ratio and clause.offset:
        yield f"  worst ratio {_short(clause.telling_ratio)}, with {clause.offset} taken from both sides"
    elif clause.telling_ratio:
        ratio = _with_error(clause.telling_ratio, clause.ratio_error or "0")
        yield f"  worst ratio {ratio}, at {_instance(clause.worst_instance or {})}"
    for rate in clause.rates:
        yield f"  the instances allow {rate.factor} times {rate.term} in {rate.within}, and no more"
    if clause.sampled_hypotheses and clause.verdict != "refuted":
        yield f"  only sampled: {', '.join(clause.sampled_hypotheses)}"


def _counterexample(target: Target, found: Counterexample) -> Iterator[str]:
    yield f"at {_instance(found.instance)}"
    if found.lhs is not None and found.rhs is not None:
        yield f"lhs = {_quantity(found.lhs)}"
        yield f"rhs = {_quantity(found.rhs)}"
    if found.is_tie:
        yield "the sides are equal, which a strict inequality or a ≠ does not allow"
    if found.junk_value:
        yield f"false in Lean, undefined on paper: it relies on {'; '.join(found.junk)}"
    witness = target.lean.source.witness_file if target.lean else None
    command = replay_command(target.text, found, target.arithmetic, witness.path if witness else "")
    if target.is_named and len(command) <= 4 * _LONGEST_VALUE:
        yield f"replay: {command}"


def _ablation(target: Target, ablation: Ablation) -> Iterator[str]:
    condition = target.milestone.hypotheses[ablation.hypothesis]
    yield f"{ablation.hypothesis} ({condition}): {ablation.meaning}"
    if ablation.counterexample is not None:
        yield f"  {ablation.counterexample.clause} fails at {_instance(ablation.counterexample.instance)}"


def _instance(instance: dict[str, object]) -> str:
    values = {key: str(value).replace("'", "") for key, value in instance.items()}
    clipped = {
        key: text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
        for key, text in values.items()
    }
    return ", ".join(f"{key} = {text}" for key, text in clipped.items()) or "(no variables)"


def _short(number: str, digits: int = _DIGITS) -> str:
    mantissa, mark, exponent = number.partition("e")
    return f"{float(mantissa):.{digits}g}{mark}{exponent}"


def _with_error(value: str, error: str) -> str:
    known = known_digits(value, error, _DIGITS)
    return _short(value) if known is None else f"{_short(value, known)} ± {error}"


def _quantity(quantity: Measured) -> str:
    return quantity.value + ("" if quantity.error == "0" else f" ± {quantity.error}")


def print_evaluation(evaluation: "Evaluation") -> None:
    admissible = {True: "admissible", False: "not admissible", None: "admissibility not established"}
    typer.echo(f"{evaluation.id}: {admissible[evaluation.admissible]}")
    for words, names in (
        ("fails", evaluation.failed_hypotheses),
        ("not established", evaluation.unestablished_hypotheses),
    ):
        if names:
            typer.echo(f"  {words}: {'; '.join(names)}")
    for clause in evaluation.clauses:
        outcome = {True: "holds", False: typer.style("FAILS", fg="red", bold=True), None: "undecided"}[
            clause.holds
        ]
        if clause.least_constant is not None:
            outcome = f"needs a constant of at least {_short(clause.least_constant.value)} (it is 1 below)"
        typer.echo(f"{clause.label}: {outcome}" + (f": {clause.note}" if clause.note else ""))
        for name, side in (("lhs", clause.lhs), ("rhs", clause.rhs)):
            if side is not None:
                typer.echo(f"  {name} = {_quantity(side)}  ({side.grade})")
        for words, names in (("method", clause.methods), ("junk values", clause.junk)):
            if names:
                typer.echo(f"  {words}: {'; '.join(names)}")
    for label, keys in evaluation.lacking.items():
        typer.echo(f"{label}: not evaluated, for lack of {', '.join(keys)}")
