"""A tactic proof as a tree, and as text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import indent

from lemmalab.lean_bridge.printing.line_breaks import WIDTH, Fill, render

SORRY = "sorry"
_WORD = re.compile(r"(?:\{ .* \}|\(by |[^ ])+")
"""No line may break inside one: Lean wants a structure's fields to the right of the first."""
_INTRO = re.compile(r"intro( \w+)+")


@dataclass(frozen=True)
class Proof:
    """A tactic, and a proof for each goal that it leaves."""

    tactic: str
    branches: Sequence["Proof"] = ()
    heartbeats: int = 0
    labels: Sequence[str] = ()
    """For `case`: the tag of each goal, or nothing where it has none worth writing."""

    def steps(self) -> Iterator["Proof"]:
        yield self
        for branch in self.branches:
            yield from branch.steps()

    @property
    def is_complete(self) -> bool:
        return all(step.tactic != SORRY for step in self.steps())

    def text(self, depth: int = 1) -> str:
        """Not indented, but wrapped for a place that is `depth` levels in."""
        if len(self.branches) == 1 and all(map(_INTRO.fullmatch, (self.tactic, self.branches[0].tactic))):
            (rest,) = self.branches
            return replace(rest, tactic=self.tactic + rest.tactic.removeprefix("intro")).text(depth)
        return "\n".join([_wrapped(self.tactic, depth), *self._branches(depth)])

    def _branches(self, depth: int) -> Iterator[str]:
        labels = self.labels or [""] * len(self.branches)
        if len(self.branches) == 1 and not labels[0]:
            yield self.branches[0].text(depth)
            return
        texts = [branch.text(depth + 1) for branch in self.branches]
        if len(set(texts)) == 1 and len(texts) > 1 and not any(labels):
            yield _after("all_goals", texts[0], depth)
            return
        for label, text in zip(labels, texts, strict=True):
            yield _after(f"case {label} =>", text, depth) if label else "· " + indent(text, "  ")[2:]


def _after(opening: str, text: str, depth: int) -> str:
    fits = "\n" not in text and 2 * depth + len(opening) + len(text) < WIDTH
    return f"{opening} {text}" if fits else f"{opening}\n{indent(text, '  ')}"


def _wrapped(tactic: str, depth: int) -> str:
    lines = []
    for line in tactic.split("\n"):
        words = line.lstrip(" ")
        lines += render(Fill(*_WORD.findall(words)), 2 * depth + len(line) - len(words)).split("\n")
    return "\n".join(line[2 * depth :] for line in lines)
