"""The lemmas that make `norm_num` compute with each of Mathlib's constants on explicit values."""

from collections.abc import Iterable
from functools import cache

from lemmalab.lean_bridge.templating import static_text


def lemmas_for(constants: Iterable[str]) -> list[str]:
    present = set(constants)
    return [lemma for triggers, lemmas in _table() if triggers <= present for lemma in lemmas]


@cache
def _table() -> list[tuple[frozenset[str], list[str]]]:
    """A row is `constants: lemmas`, and applies to a goal that has all of these constants."""
    text = static_text("computing_lemmas.txt").replace("\n  ", " ")
    rows = (line.partition(": ") for line in text.splitlines() if line and not line.startswith("#"))
    return [(frozenset(triggers.split()), lemmas.split()) for triggers, _, lemmas in rows]
