"""What is known about Mathlib's constants: the lemmas that compute them, and the steps that prove them."""

import re
from functools import cache

from lemmalab.lean_bridge.disproof.prover import Goal
from lemmalab.lean_bridge.templating import static_text

_VECTORS = ("EuclideanSpace", "PiLp", "WithLp.toLp", "WithLp.ofLp")


def lemmas_for(goal: Goal) -> list[str]:
    """They make `norm_num` compute its constants on explicit values."""
    present = _keys_of(goal)
    rows = _rows("computing_lemmas.txt")
    return list(
        dict.fromkeys(lemma for keys, text in rows if present.issuperset(keys) for lemma in text.split())
    )


def recipes_for(head: str) -> list[str]:
    """Tactics for a goal with this head, which starts with ¬ if the goal is a negation."""
    return [text for keys, text in _rows("recipes.txt") if head in keys]


def rewrites_for(goal: Goal, *, is_early: bool) -> list[tuple[str, str]]:
    """Tactics that take a constant out of it, each with that constant."""
    present = _keys_of(goal) | {"early"}
    rows = (row for row in _rows("rewrites.txt") if ("early" in row[0]) == is_early)
    return [(keys[0], text) for keys, text in rows if present.issuperset(keys)]


def _keys_of(goal: Goal) -> set[str]:
    keys = {*goal.constants, "closed" if goal.is_closed else "open", f"in-{goal.subject}"}
    if goal.has_quantifier or goal.definitions or goal.rules:
        keys.add("quantified")
    if goal.is_closed and not goal.has_quantifier:
        keys.add("ground")
    if goal.head in ("Eq", "LE.le", "LT.lt"):
        keys.add("compared")
    if not keys.isdisjoint(_VECTORS):
        keys.add("WithLp")
    return keys - {"Fin"} if goal.is_large else keys


@cache
def _rows(file: str) -> list[tuple[list[str], str]]:
    """A row is `keys: text`, and goes on over the indented lines below it."""
    rows = re.findall(r"(?m)^([^#\s].*?):[ \n](.*(?:\n  .*)*)", static_text(file))
    return [(keys.split(), text.replace("\n  ", "\n").strip()) for keys, text in rows]
