"""What is known about Mathlib's constants: the lemmas that compute them, and the steps that prove them."""

import re
from collections.abc import Iterable
from functools import cache

from lemmalab.lean_bridge.templating import static_text


def lemmas_for(constants: Iterable[str]) -> list[str]:
    """They make `norm_num` compute these constants on explicit values."""
    present = set(constants)
    rows = _rows("computing_lemmas.txt")
    return [lemma for keys, text in rows if present.issuperset(keys) for lemma in text.split()]


def recipes_for(head: str) -> list[str]:
    """Tactics for a goal with this head, which starts with ¬ if the goal is a negation."""
    return [text for keys, text in _rows("recipes.txt") if head in keys]


def rewrites_for(constants: Iterable[str], *, is_closed: bool) -> list[tuple[str, str]]:
    """Tactics that take a constant out of a goal, each with that constant."""
    present = {*constants, "closed" if is_closed else "open"}
    return [(keys[0], text) for keys, text in _rows("rewrites.txt") if present.issuperset(keys)]


@cache
def _rows(file: str) -> list[tuple[list[str], str]]:
    """A row is `keys: text`, and goes on over the indented lines below it."""
    rows = re.findall(r"(?m)^([^#\s].*?):[ \n](.*(?:\n  .*)*)", static_text(file))
    return [(keys.split(), text.replace("\n  ", "\n").strip()) for keys, text in rows]
